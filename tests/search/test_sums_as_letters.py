"""A bound on x − y is as good as one on a letter."""

import pytest

import symbound

SHAPES = [r"x, y, g, h \in \mathbb{R}^d", r"A, V \in \mathbb{R}^{d \times d}", r"V \succ 0", r"\eta, L, R > 0"]
FAMILIES = [r"u_t, w_t, y \in \mathbb{R}^d", r"\|u_t\| \le G", r"\|w_t - y\| \le R"]
# Each claim is true with 1 in place of the @, and false with ½.
CLAIMS = [
    (r"\|x - y\|^2 / \eta \le @ R^2 / \eta", [*SHAPES, r"\|x - y\| \le R"]),
    (r"\|g - h\|^2 \le @ L^2 \|x - y\|^2", [*SHAPES, r"\|g - h\| \le L \|x - y\|"]),
    (r"(a - b)^2 \le @ R^2", [r"a, b \in \mathbb{R}", r"|a - b| \le R"]),
    (r"(x - y)^\top A (x - y) \le @ L \|x - y\|^2", [*SHAPES, r"A \preceq L I"]),
    (r"g^\top (x - y) \le @ R \|g\|_{V^{-1}}", [*SHAPES, r"\|x - y\|_V \le R"]),
    (r"\sum_{t=1}^T \|w_t - y\|^2 \le @ T R^2", FAMILIES),
    (r"\sum_{t=1}^T u_t^\top (w_t - y) \le @ T G R", FAMILIES),
]


@pytest.mark.parametrize(("claim", "given"), CLAIMS)
def test_the_claim_is_proved_and_its_half_is_not(claim, given):
    assert symbound.check(claim.replace("@", ""), given).status == "proved"
    assert symbound.check(claim.replace("@", r"\frac12"), given).status in ("refuted", "open")


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\sum_{i=1}^n p_i (a_i - b) = \sum_{i=1}^n p_i a_i - b \sum_{i=1}^n p_i", [r"p_i, a_i, b \in \mathbb{R}"]),
        (r"g^\top (x - y) = g^\top x - g^\top y", []),
    ],
)
def test_a_member_or_a_transpose_before_a_sum_is_a_factor(claim, given):
    assert symbound.check(claim, given).status == "proved"
