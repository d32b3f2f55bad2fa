"""Model-labelled claims of probability, and what their verdicts show."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from symbound import check, notation
from symbound.errors import InputError

ROWS = (Path(__file__).parents[1] / "data" / "probability.jsonl").read_text().splitlines()
RIGHT = {"true": ("proved", "conditional"), "false": ("refuted",), "unsettled": ("open", "unread")}
STILL_OPEN = (
    r"\mathbb{E}[(Y - \mathbb{E}[Y \mid X])^2] \leq \mathbb{E}[(Y - aX - b)^2]",
    r"\Pr\left((X - Z)^2 \leq \frac{Y + 2}{2t + 1}\right) = \Pr\left(|X - Z| \leq \sqrt{\frac{Y + 2}{2t + 1}}\right)",
    r"\frac{\operatorname{Cov}(X,Y)}{\sqrt{\operatorname{Var}(X) \operatorname{Var}(Y)}} \leq 1",
    r"\mathbb{E}[XY \mid Z] = \mathbb{E}[X \mid Z] \mathbb{E}[Y \mid Z]",
    r"\mathrm{Var}\left(\sum_{i=1}^n X_i\right) = \sum_{i=1}^n \sum_{j=1}^n \mathrm{Cov}(X_i, X_j)",
)
GIVEN = [r"X, Y, a \in \mathbb{R}", r"X, Y \text{ are random}"]


@pytest.mark.parametrize("row", [json.loads(row) for row in ROWS], ids=lambda row: row["id"])
@pytest.mark.claim_set
def test_a_claim_has_the_right_verdict(row):
    verdict = check(row["claim"], row["given"])
    assert verdict.status in (("open",) if row["claim"] in STILL_OPEN else RIGHT[row["truth"]])
    assert "rejected" not in verdict.message and "broke off" not in verdict.message


def test_the_needs_are_the_claims_own_means():
    verdict = check(r"\mathbb{E}[aX + Y] = a\mathbb{E}[X] + \mathbb{E}[Y]", GIVEN)
    assert verdict.needs == ("𝔼[X] is finite", "𝔼[Y] is finite")
    assert verdict.warnings == ()
    assert check(r"\Pr(X > a) \leq 1", GIVEN).status == "proved"


def test_a_letter_that_is_presumed_constant_is_named():
    verdict = check(r"\mathbb{E}[aX + b] = a\mathbb{E}[X] + b")
    assert verdict.status == "conditional"
    assert verdict.warnings == ("a, b: not declared, and taken to be constant under the mean",)
    assert check(r"\mathbb{E}[X + Y] = \mathbb{E}[X] + \mathbb{E}[Y]").warnings == ()


def test_a_witness_can_be_checked_by_hand():
    found = check(r"\mathbb{E}[XY] = \mathbb{E}[X]\mathbb{E}[Y]", GIVEN).counterexample
    p, x, y = ([Fraction(found.values[rf"{name}(\omega_{{{k}}})"]) for k in (1, 2)] for name in (r"\Pr", "X", "Y"))
    assert sum(p) == 1
    assert Fraction(found.left) == p[0] * x[0] * y[0] + p[1] * x[1] * y[1]
    assert Fraction(found.right) == (p[0] * x[0] + p[1] * x[1]) * (p[0] * y[0] + p[1] * y[1]) != Fraction(found.left)


def test_between_vectors_that_are_not_random_perp_is_not_independence():
    assert check(r"x^\top y = 0", [r"x, y \in \mathbb{R}^d", r"x \perp y"]).status == "unread"


def test_the_notation_says_the_same():
    X, Y, a = map(notation.scalar, "XYa")
    both, sample = notation.random(X, Y), notation.sequence("Z")
    scaled = notation.Eq(notation.variance(a * X + Y), a**2 * notation.variance(X) + notation.variance(Y))
    assert check(scaled, [both, notation.independent(X, Y)]).status == "conditional"
    assert check(scaled, both).status == "refuted"
    assert check(notation.Eq(notation.mean(notation.mean(X, given=Y)), notation.mean(X)), both).status == "conditional"
    assert check(notation.probability(a <= X) <= notation.mean(X) / a, [both, X > 0, a > 0]).status == "conditional"
    assert (
        check(notation.Eq(notation.covariance(sample[1], sample[2]), 0), notation.iid(sample)).status == "conditional"
    )
    with pytest.raises(InputError, match="takes a relation"):
        notation.probability(X)


def test_a_guessed_shape_under_a_mean_raises_no_suspicion():
    assert check(r"\mathrm{Cov}(X, Y) = \mathrm{Cov}(Y, X)").suspicion is None


def test_a_named_law_in_the_notation():
    X, a, b = map(notation.scalar, "Xab")
    law = notation.distributed(X, "gamma", a, b)
    assert check(notation.Eq(notation.variance(X), a / b**2), law).status == "proved"
    assert check(notation.Eq(notation.variance(X), a / b), law).status == "refuted"
    assert check(notation.Eq(notation.mean(X), a / b), [law, notation.random(a)]).certificate is None
    with pytest.raises(InputError, match="is not a named law"):
        notation.distributed(X, "cauchy", a)
    with pytest.raises(InputError, match="takes 2 parameters"):
        notation.distributed(X, "gamma", a)
