"""Model-labelled claims of linear algebra, and readings that must give no proof."""

import json
from pathlib import Path

import pytest

import symbound

LINES = (Path(__file__).parents[1] / "data" / "matrices.jsonl").read_text(encoding="utf-8").splitlines()
CLAIMS = [json.loads(line) for line in LINES]
RIGHT = {"true": "proved", "false": "refuted", "true where defined": "conditional"}
UNDECIDED = {
    f"m{k}"
    for k in (194, 247, 277, 323, 325, 331, 332, 333, 334, 345, 362, 371, 372, 389)
    + (411, 416, 457, 458, 464, 470, 477, 488, 499, 500, 501, 516, 518, 521, 523, 589, 592)
}
GIVEN = [r"x, y \in \mathbb{R}^d", r"w \in \mathbb{R}^n", r"A, B \in \mathbb{R}^{d \times d}", r"c \in \mathbb{R}"]


@pytest.mark.claim_set
@pytest.mark.parametrize("claim", [claim for claim in CLAIMS if claim["id"] not in UNDECIDED], ids=lambda c: c["id"])
def test_each_claim_is_decided_rightly_unless_it_is_listed(claim):
    assert symbound.check(claim["claim"], claim["given"]).status == RIGHT[claim["truth"]]


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\mathbf{1}^\top x \geq 0", r"x_i \geq 0, i = 1, \dots, n"),
        (r"\mathbf{1}^\top x \geq 0", r"x_i \geq 0, i = 1, \dots, d - 1"),
        (r"\mathbf{1}^\top x \geq 0", r"x_1, \dots, x_n \geq 0"),
        (r"\mathbf{1}^\top A x \geq \mathbf{1}^\top x", r"x_i \leq (Ax)_i, i = 1, \dots, n"),
        (r"\mathbf{1}^\top x \geq 0", r"e_i^\top x \geq 0, i = 1, \dots, n"),
        (r"\|x\|_\infty \geq d + 1", "x_i = i"),
        (r"\sum_{i=1}^n w_i \leq n \|x\|_\infty", "x_i = w_i"),
        ("c = 0", "x_i < x_j"),
        (r"\|e_1\| = 1", "A e_1 = c e_1"),
        (r"\frac{\partial y}{\partial x_i} = 0", "y = Ax"),
        (r"A = A^\top", r"\lambda_{\max}(A) \leq 1"),
        (r"\|f\|_2 \leq \|f\|_1", r"f : \mathbb{R} \to \mathbb{R}"),
        (r"\|x_i\| \leq \|x\|", "c > 0"),
        (r"\sum_{t=1}^T x_t^2 \leq T \|x\|^2", "c > 0"),
        (r"A_i B_i = B_i A_i", "c > 0"),
        (r"a \otimes b = b \otimes a", "c > 0"),
    ],
)
def test_what_a_careless_reading_would_prove(claim, given):
    assert symbound.check(claim, [*GIVEN, given]).status not in ("proved", "conditional")


def test_a_bare_norm_of_a_matrix_is_spectral_but_frobeniuss_raises_no_alarm():
    assert symbound.check(r"\|A^\top A\| = \|A\|^2", GIVEN).status == "proved"
    verdict = symbound.check(r"\|A\|^2 = \operatorname{tr}(A^\top A)", GIVEN)
    assert verdict.status == "open" and "holds for Frobenius's norm" in verdict.message
    assert symbound.check(r"\|A\|_F \leq c", [*GIVEN, r"\|A\| \leq c"]).status == "open"
    assert symbound.check(r"\|A + B\| = \|A\| + \|B\|", GIVEN).status == "refuted"


@pytest.mark.parametrize(
    ("claim", "given", "status", "cause"),
    [
        ("x_3 = 0", r"x \in \mathbb{R}^2", "unread", "no such entry"),
        (r"(x, y)^\top = x", GIVEN[0], "unread", "side by side"),
        (r"\begin{bmatrix} x & 1 \end{bmatrix} = x", GIVEN[0], "malformed", "do not fit"),
        ("x = x", r"x \in \mathbb{R}^{n - 1}", "unread", "a size is"),
    ],
)
def test_bad_input_is_named(claim, given, status, cause):
    verdict = symbound.check(claim, [given])
    assert verdict.status == status and cause in verdict.message


def test_a_literal_subscript_needs_its_size():
    assert symbound.check(r"x_2^2 \leq \|x\|^2", GIVEN).needs == ("d ≥ 2",)
