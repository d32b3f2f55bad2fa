"""The results that the derivations cite, each on exact instances that are built from what it speaks of."""

from fractions import Fraction
from math import comb
from random import Random

import pytest
from soundness import paper_steps as paper
from soundness.paper_steps import BATCH, ETA, SIGMA, SQUARE, TIME, A, C, cited, definite, eye, random_matrix, scalar

from symbound.checking.edits import single_slips
from symbound.elaborate.substitution import replace
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact
from symbound.witness import truth_at, value_at
from symbound.witness.evaluator.points import Point

COLUMN = ("d", 1)


def dynamics(seed):
    rng = Random(seed)
    size = 1 + seed % 3
    values = {A: definite(rng, size), C: definite(rng, size), TIME: scalar(Fraction(rng.randint(1, 3), 2))}
    return rng, Point({"d": size}, values | {ETA: scalar(Fraction(1, 49)), BATCH: scalar(rng.randint(2, 9))})


def with_values(point, values):
    return point._replace(values=point.values | values)


def are_close(fact, point, tolerance):
    difference = value_at(t.sub(fact.left, fact.right), point)
    return difference is not None and all(abs(entry) * tolerance.denominator < 1 for entry in difference.entries())


def with_functions(term, functions):
    if term.op == "apply":
        return functions[term.data](term.args[0])
    return t.with_args(term, *(with_functions(arg, functions) for arg in term.args)) if term.args else term


def solution_holds(fact, seed):
    """Take a path, and the noise that the differential equation asks for along it."""
    rng, point = dynamics(seed)
    size, B = point.sizes["d"], t.symbol("B", SQUARE)
    u, v, w = (t.symbol(name, COLUMN) for name in "uvw")

    def path(s):
        return t.add(u, t.mul(s, v), t.mul(s, s, w))

    def noise(s):
        return t.mul(t.sqrt(t.div(BATCH, ETA)), t.inv(B), t.add(v, t.mul(t.TWO, s, w), t.mul(A, path(s))))

    point = with_values(point, {B: definite(rng, size)} | {x: random_matrix(rng, size, 1) for x in (u, v, w)})
    sides = (with_functions(side, {r"\theta": path, r"\dot{W}": noise}) for side in fact[1:])
    return are_close(Fact("=", *sides), point, Fraction(1, 10**20))


def stationary(step, noise):
    """The solution of Σ = step Σ stepᵀ + noise, entry by entry."""
    size = step.nrows()
    pairs = [(i, j) for i in range(size) for j in range(size)]
    system = eye(size**2) - type(step)([[step[i, k] * step[j, m] for k, m in pairs] for i, j in pairs])
    return type(step)(size, size, system.solve(type(step)(size**2, 1, noise.entries())).entries())


def isometry_holds(fact, seed):
    """Euler's scheme with a tiny step h has a stationary covariance within a multiple of h of the process's."""
    _, point = dynamics(seed)
    h, values = scalar(Fraction(1, 10**20))[0, 0], point.values
    noise = values[C] * (h * values[ETA][0, 0] / values[BATCH][0, 0])
    covariance = stationary(eye(point.sizes["d"]) - values[A] * h, noise)
    return are_close(fact, with_values(point, {SIGMA: covariance}), Fraction(1, 10**15))


def discrete_model_holds(fact, seed):
    """Its right side is the second moment of θ − η(Aθ + ξ), for θ ~ N(0, Σ) and ξ ~ N(0, C/|S|)."""
    rng, point = dynamics(seed)
    theta, xi, origin = paper.THETA, t.symbol("xi", COLUMN), t.zero(COLUMN)
    moved = t.sub(theta, t.mul(ETA, t.add(t.mul(A, theta), xi)))
    moment = t.expect(t.expect(t.mul(moved, t.transpose(moved)), xi, origin, t.div(C, BATCH)), theta, origin, SIGMA)
    point = with_values(point, {SIGMA: definite(rng, point.sizes["d"])})
    return fact.left is SIGMA and truth_at(Fact("=", fact.right, moment), point) is True


EQUATIONS = {
    "the solution of the Ornstein–Uhlenbeck equation": solution_holds,
    "Itô's isometry": isometry_holds,
    "the discrete-time model of SGD": discrete_model_holds,
}
BOUNDS = ("the PAC-Bayes-kl theorem",)


def test_no_cited_statement_is_left_out():
    assert {name for name, fact in cited().items() if fact} == {
        *EQUATIONS,
        *BOUNDS,
        "Hoeffding's inequality",
        "Fubini's theorem",
    }


@pytest.mark.parametrize("name", EQUATIONS)
def test_a_cited_equation_holds_and_a_slip_in_it_is_caught(name):
    assert all(EQUATIONS[name](cited()[name], seed) for seed in range(6))
    missed = [slip for slip in single_slips(cited()[name]) if all(EQUATIONS[name](slip, seed) for seed in (1, 2))]
    assert len(missed) <= 0.1 * len(list(single_slips(cited()[name])))  # A commutes with e^{tA}, for one


def chance_of_failing(bound, samples, risk, delta):
    """Where the loss is a coin that ignores θ, the posterior may be the prior, and the chance is a binomial sum."""
    values = {letter: eye(1) for letter in bound.free if letter.op == "symbol"}
    values |= {paper.N: scalar(samples), paper.RISK: scalar(risk), paper.DELTA: scalar(delta)}
    chance = 0
    for errors in range(samples + 1):
        point = Point({"d": 1}, values | {paper.EMPIRICAL_RISK: scalar(Fraction(errors, samples))})
        if truth_at(bound, point) is not True:
            chance += comb(samples, errors) * risk**errors * (1 - risk) ** (samples - errors)
    return chance


@pytest.mark.parametrize("samples", [1, 2, 10, 60])
def test_hoeffdings_bound_holds_for_coins_and_fails_with_a_larger_exponent(samples):
    fact = cited()["Hoeffding's inequality"]
    [gap] = [part for part in t.subterms(fact.left) if part.op == "apply"]

    def moment(body, risk):
        total = 0
        for errors in range(samples + 1):
            term = replace(body, gap, t.number(risk - Fraction(errors, samples)))
            value = value_at(term, Point({"d": 1}, {paper.N: scalar(samples)}))[0, 0]
            total += comb(samples, errors) * risk**errors * (1 - risk) ** (samples - errors) * Fraction(float(value))
        return total

    bound = float(value_at(fact.right, Point({}, {paper.N: scalar(samples)}))[0, 0])
    assert all(moment(fact.left.args[0], Fraction(k, 10)) <= bound for k in range(11))
    assert samples < 60 or moment(t.power(fact.left.args[0], t.TWO), Fraction(1, 2)) > bound


@pytest.mark.parametrize("name", BOUNDS)
def test_a_cited_bound_fails_with_a_chance_of_at_most_delta(name):
    bound, delta = cited()[name], Fraction(1, 20)
    assert all(chance_of_failing(bound, n, Fraction(k, 10), delta) <= delta for n in (20, 60) for k in (2, 5, 8))
    too_tight = bound._replace(right=t.div(bound.right, t.number(10)))
    assert chance_of_failing(too_tight, 60, Fraction(1, 2), delta) > delta
