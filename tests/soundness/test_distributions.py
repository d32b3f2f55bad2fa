"""The named laws of the kernel, against the evaluator's own table and against SciPy."""

from random import Random

import pytest
import scipy.stats
from flint import arb
from witness.shorthand import fact, facts, term

from symbound.checking.decision import prove
from symbound.kernel import terms as t
from symbound.kernel.algebra import Algebra
from symbound.kernel.replay import instance
from symbound.kernel.theories import THEORIES
from symbound.kernel.theories.distributions import DISTRIBUTIONS
from symbound.kernel.theories.probability import holds, mean
from symbound.operators.distributions import hypotheses
from symbound.verdict import Premise
from symbound.witness import find_counterexample, value_at
from symbound.witness.evaluator.distributions import without_laws
from symbound.witness.evaluator.points import Point

TAILS = ("mass_at_most", "mass_at_least")
LAWS = {
    "bernoulli_law(a, 1/3)": scipy.stats.bernoulli(1 / 3),
    "binomial_law(a, 4, 1/3)": scipy.stats.binom(4, 1 / 3),
    "poisson_law(a, 3/2)": scipy.stats.poisson(1.5),
    "exponential_law(a, 3)": scipy.stats.expon(scale=1 / 3),
    "gamma_law(a, 3, 2)": scipy.stats.gamma(3, scale=1 / 2),
    "beta_law(a, 3, 2)": scipy.stats.beta(3, 2),
    "laplace_law(a, 1, 1/2)": scipy.stats.laplace(1, 1 / 2),
    "uniform_law(a, -1, 3)": scipy.stats.uniform(-1, 4),
}


def value(closed):
    """A mean of a constant is that constant."""
    done = t.with_args(closed, *map(value, closed.args)) if closed.args else closed
    return done.args[0] if t.kind(closed) == "mean" else done


def is_about(closed, expected):
    ball = arb(value_at(value(closed), Point({}, {}))[0, 0])
    return ball.rad() < 0.1 and ball.overlaps(arb(expected, 1e-9))


def by_kernel(law, *terms):
    return instance(law, terms, Algebra([], 10_000))[-1].right


def by_evaluator(average, statement):
    return without_laws(t.sign("=", average), [holds(statement)])[0].left


def test_each_law_is_tried():
    assert {term(text).data for text in LAWS} == set(DISTRIBUTIONS)
    assert set(THEORIES["distributions"].laws) == {"mean_by_law", "mean_by_law_exists", "mean_two_point", *TAILS}


@pytest.mark.parametrize("text", LAWS)
def test_both_tables_give_the_moments_and_the_tails(text):
    statement, law = term(text), LAWS[text]
    for k in (1, 2, 3):
        average = term(f"Ex(a**{k})")
        assert is_about(by_kernel("mean_by_law", average, statement), law.moment(k))
        assert statement.data == "bernoulli_law" or is_about(by_evaluator(average, statement), law.moment(k))
    if statement.data != "bernoulli_law":
        top = 0.75 if statement.data == "beta_law" else 2.5
        between = by_evaluator(term(f"Ex(step({top} - a)*step(2*a - 1))"), statement)
        assert is_about(between, law.cdf(top) - law.cdf(0.5))
    for count in (0, 2, 5) if statement.data in ("binomial_law", "poisson_law") else ():
        below, above = (by_kernel(rule, term("Ex(a)"), statement, t.number(count)) for rule in TAILS)
        assert is_about(below, law.cdf(count)) and is_about(above, law.sf(count - 1))


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        ("exists(uniform_law(a, 0, 1))", "Ex(c*a) == c/2"),
        ("exists(uniform_law(a, 0, 1)); exists(known(c))", "Ex(c) == 1/2"),
        ("exists(uniform_law(a, 0, 1))", "Ex(a + c, c) == 1/2 + Ex(c)"),
        ("exists(binomial_law(a, 2, 1/2))", "Ex(step(a - 1)) == 1/4"),
        ("exists(binomial_law(a, 2, 1/2))", "Ex(step(1/2 - a)) == 3/4"),
        ("exists(poisson_law(a, 1))", "Ex(step(1 - a)) == exp(-1)"),
    ],
)
def test_a_false_claim_is_refuted_and_not_proved(given, claim):
    given, claim = facts(given), fact(claim)
    assert find_counterexample(claim, given)
    assert prove(claim, [Premise(one, "") for one in given], effort=0.2).certificate is None


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        ("exists(uniform_law(a, 0, 1))", "Ex(a, a) == a"),
        ("exists(uniform_law(a, 0, 1))", "a < 1"),
        ("exists(uniform_law(a, 0, 1)); exists(uniform_law(b, 0, 1)); a == b", "Ex(a*b) == 1/3"),
        ("exists(uniform_law(a, 0, 1)); exists(uniform_law(a, 0, 2))", "Ex(a) == 7"),
        ("exists(uniform_law(a, 0, 1)); a > 1/2", "Ex(a) == 7"),
        ("exists(uniform_law(a, 0, 1)); exists(known(a))", "Ex(a) == 7"),
        ("exists(uniform_law(a, 0, 1)); exists(independent(a, a))", "Ex(a) == 7"),
        ("exists(poisson_law(a, 1)); a > 0", "Ex(a) == 7"),
        ("exists(uniform_law(a, 0, 1)); exists(uniform_law(b, 0, a))", "Ex(b) == 1/4"),
    ],
)
def test_a_true_or_empty_claim_gets_no_witness(given, claim):
    assert find_counterexample(fact(claim), facts(given), effort=0.2) is None


def test_no_random_claim_is_both_proved_and_refuted():
    rng, proved, refuted = Random(0), 0, 0
    bodies = ["a", "a**2", "a*(1 - a)", "step(a - 1)", "step(1 - a)", "a*step(a - 1)", "exp(-a)", "(a - Ex(a))**2"]
    for text, law in LAWS.items():
        given = hypotheses(term(text).data, *term(text).args)
        for body in rng.sample(bodies, 2):
            level = t.number(round(4 * law.mean() * rng.random()))
            for relation in ("<=", ">"):
                claim = t.Fact(relation, mean(term(body)), t.div(level, t.number(4)))
                verdict = prove(claim, [Premise(one, "") for one in given], effort=0.1)
                witness = find_counterexample(claim, given, effort=0.05)
                assert "rejected" not in verdict.message and "broke off" not in verdict.message, claim
                assert not (verdict.certificate and witness), claim
                proved, refuted = proved + bool(verdict.certificate), refuted + bool(witness)
    assert proved > 8 and refuted > 8


def test_a_function_of_two_values_is_affine():
    terms = term("joint(Ex(c*a**3 + a**2, h), a, b, e)").args
    *guards, conclusion = instance("mean_two_point", terms, Algebra([], 10_000))
    assert find_counterexample(conclusion, guards, effort=0.2) is None
    assert find_counterexample(conclusion._replace(relation="<"), guards, effort=0.2)
    assert find_counterexample(conclusion, guards[1:])
    assert find_counterexample(conclusion, [guard for guard in guards if term("c") not in guard.free])
