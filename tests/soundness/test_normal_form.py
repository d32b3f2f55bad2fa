"""The normaliser and the kernel's derivative, against the evaluator on random terms."""

from random import Random

import pytest
from soundness.random_terms import LETTERS, A, S, X, a, random_shape, random_term, rewritten, x

from symbound.kernel import terms as t
from symbound.kernel.algebra import INVERTED, TRANSPOSED, Algebra, Exhausted, minus
from symbound.kernel.derivative import NoDerivative, derivative
from symbound.kernel.domain import conditions
from symbound.kernel.terms import SCALAR, Fact
from symbound.witness import draw_models, truth_at, value_at

SYMMETRIC = [Fact("=", t.transpose(S), S)]


def as_term(algebra, poly, shape):
    """What a normal form means, written out with no simplifying."""
    summands = [t.zero(shape)]
    for (monomial, word), coefficient in poly.items():
        matrix = _word(algebra, word) if word else [t.identity(shape[0])]
        summands.append(t.mul(t.number(coefficient), *_monomial(algebra, monomial), *matrix))
    return t.add(*summands)


def _monomial(algebra, monomial):
    return [t.power(_atom(algebra, atom), t.number(exponent)) for atom, exponent in monomial]


def _word(algebra, word):
    factors = []
    for letter in word:
        factor = _atom(algebra, letter >> 2)
        factor = t.inv(factor) if letter & INVERTED else factor
        factors.append(t.transpose(factor) if letter & TRANSPOSED else factor)
    return factors


def _atom(algebra, position):
    op, data, shape, args = algebra.atoms[position]
    operands = tuple(as_term(algebra, dict(poly), of) for poly, of in args)
    if op == "term":
        return data
    if op == "trace":
        return t.trace(t.mul(*_word(algebra, data)))
    if op == "exp" and shape == SCALAR:
        return t.exp(t.mul(t.ONE, *_monomial(algebra, data)))
    return operands[0] if op == "whole" else t.make(op, operands, data)


def compare(left, right, count=5):
    """Fails if the sides differ at a point. Returns at how many both had a value, and at how many only the left."""
    both = only_left = 0
    for point in draw_models(SYMMETRIC, [left, t.mul(t.ZERO, right)], count):
        if value_at(left, point) is not None:
            assert truth_at(Fact("=", left, right), point) is not False, (left, point)
            defined = value_at(right, point) is not None
            both, only_left = both + defined, only_left + (not defined)
    return both, only_left


@pytest.mark.parametrize("seed", range(4))
def test_a_term_equals_its_normal_form(seed):
    rng, compared, lost = Random(seed), 0, 0
    for _ in range(150):
        term, algebra = random_term(rng, random_shape(rng), 3), Algebra([S], 5000)
        try:
            algebra.normal(rewritten(rng, term))  # so that atoms are there to be reused
            poly = algebra.normal(term)
        except (ZeroDivisionError, Exhausted):
            continue
        both, only_left = compare(term, as_term(algebra, poly, term.shape))
        compared, lost = compared + both, lost + only_left
    assert compared > 350
    assert lost < 0.03 * compared  # the normal form is defined where the term is, though balls cannot always show it


@pytest.mark.parametrize("seed", range(2))
def test_what_normalises_to_zero_is_zero(seed):
    rng, zeros = Random(seed), 0
    for _ in range(400):
        left, algebra = random_term(rng, random_shape(rng), 3), Algebra([S], 5000)
        right = rewritten(rng, left)
        try:
            vanishes = left is not right and algebra.is_zero(minus(algebra.normal(left), algebra.normal(right)))
        except (ZeroDivisionError, Exhausted):
            continue
        zeros += vanishes and compare(left, right)[0] > 0
    assert zeros > 80


@pytest.mark.parametrize("variable", [a, x, A, X], ids=repr)
def test_the_derivative_is_the_evaluators(variable):
    rng, compared = Random(repr(variable)), 0
    direction, step = t.make("generic", (), "#h", variable.shape), t.symbol("step")
    for _ in range(200):
        term = random_term(rng, random_shape(rng), 3)
        if variable not in term.free:
            continue
        try:
            formula = derivative(term, variable, direction, Algebra([], 5000))
        except (NoDerivative, ZeroDivisionError, Exhausted):
            continue
        along = t.substitute(term, {variable: t.add(variable, t.mul(step, direction))})
        compared += compare(t.diff(along, step, t.ZERO), formula, count=4)[0]
    assert compared > 100


def test_a_term_has_a_value_wherever_its_conditions_hold():
    rng, defined, without_value = Random(0), 0, 0
    points = draw_models([], LETTERS, 40)
    for _ in range(400):
        term = random_term(rng, random_shape(rng), 3)
        for point in rng.sample(points, 5):
            if conditions(term) and all(truth_at(condition, point) for condition in conditions(term)):
                defined += 1
                without_value += value_at(term, point) is None
    assert defined > 300
    assert without_value < 0.01 * defined  # the evaluator takes no root of an irrational matrix


def test_a_wrong_normal_form_is_caught():
    algebra = Algebra([A], 100)  # which wrongly takes A to be symmetric
    term = t.mul(t.transpose(A), x)
    with pytest.raises(AssertionError):
        compare(term, as_term(algebra, algebra.normal(term), term.shape))
