"""The named laws of a scalar, each defined by its mass function or its density.

`gamma_law(X, a, b)` and the others are hypotheses, in the form `exists`. Each is defined just where its parameters are
constants in their range and X has that law. A density is positive strictly between its ends, and 0 beyond them.
"""

from collections.abc import Callable
from typing import NamedTuple

from ..algebra import Algebra
from ..calculus import Law, defined, require
from ..rules import eq, ge
from ..terms import (
    INFINITY,
    ONE,
    TWO,
    ZERO,
    Fact,
    Signature,
    Term,
    absolute,
    add,
    div,
    exp,
    fresh,
    generic,
    index,
    integral,
    is_integer,
    kind,
    mul,
    neg,
    operator,
    power,
    sub,
    substitute,
    total,
)
from ..theory import Theory, scalars
from .events import step
from .gamma import gamma
from .probability import holds, known, mean, replaced
from .series import series


class Distribution(NamedTuple):
    weight: Callable[..., Term]  # the mass or the density, of a point and the parameters
    ends: Callable[..., tuple[Term, Term]]  # of the parameters
    is_discrete: bool = False  # on the integers from 0


def _binomial(k: Term, n: Term, p: Term) -> Term:
    return mul(operator("binomial", n, k), power(p, k), power(sub(ONE, p), sub(n, k)))


def _poisson(k: Term, rate: Term) -> Term:
    return div(mul(power(rate, k), exp(neg(rate))), operator("factorial", k))


def _gamma(x: Term, a: Term, b: Term) -> Term:
    return mul(div(power(b, a), gamma(a)), power(x, sub(a, ONE)), exp(neg(mul(b, x))))


def _beta(x: Term, a: Term, b: Term) -> Term:
    return mul(div(ONE, operator("beta", a, b)), power(x, sub(a, ONE)), power(sub(ONE, x), sub(b, ONE)))


def _laplace(x: Term, centre: Term, b: Term) -> Term:
    return mul(div(ONE, mul(TWO, b)), exp(neg(div(absolute(sub(x, centre)), b))))


DISTRIBUTIONS = {
    "bernoulli_law": Distribution(
        lambda k, p: add(mul(k, p), mul(sub(ONE, k), sub(ONE, p))), lambda _: (ZERO, ONE), True
    ),
    "binomial_law": Distribution(_binomial, lambda n, _: (ZERO, n), True),
    "poisson_law": Distribution(_poisson, lambda _: (ZERO, INFINITY), True),
    "exponential_law": Distribution(lambda x, b: mul(b, exp(neg(mul(b, x)))), lambda _: (ZERO, INFINITY)),
    "gamma_law": Distribution(_gamma, lambda *_: (ZERO, INFINITY)),
    "beta_law": Distribution(_beta, lambda *_: (ZERO, ONE)),
    "laplace_law": Distribution(_laplace, lambda *_: (neg(INFINITY), INFINITY)),
    "uniform_law": Distribution(lambda _, a, b: div(ONE, sub(b, a)), lambda a, b: (a, b)),
}


def _distribution(term: Term, statement: Term) -> Distribution:
    require(len(term.args) == 1, "a condition changes the law")
    require(kind(statement) in DISTRIBUTIONS, "it does not state a named law")
    return DISTRIBUTIONS[kind(statement)]


def _stated(statement: Term) -> list[Fact]:
    """Whoever gives a random parameter means a conditional law, and should get no proof from this one."""
    return [holds(statement), *(holds(known(parameter)) for parameter in statement.args[1:])]


def _averaged(term: Term, statement: Term) -> tuple[list[Fact], Term]:
    """Guards under which the body is a function of the variable alone, and its sum or integral under the law."""
    law, (variable, *parameters) = _distribution(term, statement), statement.args
    x = fresh(index("") if law.is_discrete else generic(""), term, statement)
    value, constants = replaced(term.args[0], {variable: x})
    body, (low, high) = mul(value, law.weight(x, *parameters)), law.ends(*parameters)
    if law.is_discrete and high is INFINITY:
        return [*_stated(statement), *constants], add(substitute(body, {x: ZERO}), series(body, x, ONE))
    return [*_stated(statement), *constants], (total if law.is_discrete else integral)(body, x, low, high)


def mean_by_law(_: Algebra, term: Term, statement: Term) -> list[Fact]:
    guards, value = _averaged(term, statement)
    return [*guards, eq(term, value)]


def mean_by_law_exists(_: Algebra, term: Term, statement: Term) -> list[Fact]:
    """Where the sign changes, the sum or the integral may converge though the mean does not exist."""
    guards, value = _averaged(term, statement)
    return [*guards, ge(term.args[0]), defined(value), holds(term)]


def mean_two_point(_: Algebra, term: Term, x: Term, a: Term, b: Term) -> list[Fact]:
    """Where x takes two values, as a random sign does, any function of it is affine in it."""
    (at_a, constants), (at_b, _constants) = (replaced(term.args[0], {x: value}) for value in (a, b))
    centre = mean(x, *term.args[1:])
    value = div(add(mul(sub(b, centre), at_a), mul(sub(centre, a), at_b)), sub(b, a))
    return [eq(mul(sub(x, a), sub(x, b)), ZERO), holds(known(a)), holds(known(b)), *constants, eq(term, value)]


def _up_to(term: Term, statement: Term, last: Term) -> Term:
    law, k = _distribution(term, statement), fresh(index(""), term, statement, last)
    require(kind(statement) in ("binomial_law", "poisson_law"), "its mass function does not hold for every count")
    require(is_integer(last), "the count is not an integer")
    return total(law.weight(k, *statement.args[1:]), k, ZERO, last)


def mass_at_most(_: Algebra, term: Term, statement: Term, count: Term) -> list[Fact]:
    value = _up_to(term, statement, count)
    return [*_stated(statement), eq(term.args[0], step(sub(count, statement.args[0]))), eq(term, value)]


def mass_at_least(_: Algebra, term: Term, statement: Term, count: Term) -> list[Fact]:
    value = sub(ONE, _up_to(term, statement, sub(count, ONE)))
    return [*_stated(statement), eq(term.args[0], step(sub(statement.args[0], count))), eq(term, value)]


THEORY = Theory(
    {
        name: Signature(scalars(law.weight.__code__.co_argcount), lambda term: [holds(term)], averages=True)
        for name, law in DISTRIBUTIONS.items()
    },
    laws={
        law.__name__: Law(("mean",), law) for law in (mean_by_law_exists, mean_two_point, mass_at_most, mass_at_least)
    }
    | {"mean_by_law": Law(("mean",), mean_by_law, evaluates=False)},
)
