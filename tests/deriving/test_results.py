"""`simplify` and `solve` on the formulas of results.txt, and on what they must refuse."""

from pathlib import Path

import pytest

import symbound
from symbound import InputError, NotProved, simplify, solve
from symbound.kernel import terms as t
from symbound.kernel.replay import replay
from symbound.notation import Eq, scalar
from symbound.solving import linear
from symbound.solving.simplification import Simplifier

LETTERS = [
    r"A, B, C, \Sigma, \Lambda, W, Q \in \mathbb{R}^{d \times d}",
    r"X \in \mathbb{R}^{n \times d}, y \in \mathbb{R}^n",
    r"x, w, u, v, \mu, m, z_i \in \mathbb{R}^d",
    r"a, b, c, s, t, r, k, p, q_i, \lambda, \eta, \sigma, \gamma \in \mathbb{R}",
]
LINES = [line for line in Path(__file__).with_name("results.txt").read_text("utf-8").splitlines() if line[0] != "#"]


def derived(task):
    formula, *given = task.split(" ;; ")
    return solve(*formula.split(" @ "), LETTERS + given) if " @ " in formula else simplify(formula, LETTERS + given)


@pytest.mark.parametrize("line", LINES, ids=lambda line: line[:40])
def test_a_result_reads_well_names_its_conditions_and_has_a_proof(line):
    task, shown = line.split(" => ")
    result = derived(task)
    assert repr(result) == shown
    assert result.verdict.claim in replay(result.verdict.certificate).facts
    assert result.verdict.status == ("conditional" if "   if " in shown else "proved")


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        (r"A\Sigma + \Sigma A = C @ \Sigma", "Lyapunov"),
        ("X w = y @ w", "no solution or many"),
        (r"u u^\top x = v @ x", "rank one"),
        ("t^2 = 4 @ t", "not linear"),
        ("t (t - 1) = 0 @ t", "not linear"),
        ("W W = A @ W", "not linear"),
        ("t + 1 = t @ t", "does not depend"),
        ("a t = b @ t ;; a = 0", "does not depend"),
        (r"\frac{1}{t} = 0 @ t", "no solution"),
        ("t x = u @ t", "scalar equation"),
        ("t > 0 @ t", "only an equation"),
        ("A x + y", "shapes do not fit"),
        (r"\frac{d}{dt} a^2 ;; a^3 + a = t", "not clear what stays fixed"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(task, cause):
    with pytest.raises(InputError, match=cause):
        derived(task)


@pytest.mark.parametrize(("task", "why"), [(r"\sum_{i=1}^n \log(i - a)", "be defined"), ("(A + B)^{200}", "budget")])
def test_where_nothing_can_be_proved_the_formula_comes_back_and_says_why(task, why):
    result = derived(task)
    assert result == symbound.parse(task, LETTERS) and result.verdict.status == "open"
    assert "left as it is" in repr(result) and why in repr(result)


def test_a_wrong_guess_is_never_a_result(monkeypatch):
    a, b = scalar("a"), scalar("b")
    monkeypatch.setattr(Simplifier, "candidates", lambda self: [t.ONE])
    assert simplify(a + a) == a + a
    monkeypatch.setattr(linear, "_solutions", lambda *_: [linear.Solution(t.symbol("b"), [])])
    with pytest.raises(NotProved):
        solve(Eq(2 * a, b), a)


def test_a_value_that_does_not_meet_the_equation_is_no_solution(monkeypatch):
    """Where an equation has no solution, every value follows from it."""
    a = scalar("a")
    monkeypatch.setattr(linear, "_solutions", lambda *_: [linear.Solution(t.ZERO, [])])
    assert symbound.check(Eq(a, 0), Eq(a**2, 0)).status == "proved"
    with pytest.raises(NotProved):
        solve(Eq(a**2 + 1, 0), a)
