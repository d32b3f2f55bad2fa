"""Infinite series. One exists if its partial sums converge."""

from collections.abc import Callable

from ..algebra import Algebra
from ..calculus import Law, binder_nonneg, congruence, constant_in, defined, linearity, require
from ..domain import closed, opened
from ..rules import eq, ge, gt
from ..terms import (
    HALF,
    INFINITY,
    MISFIT,
    ONE,
    PI,
    SCALAR,
    TWO,
    Fact,
    Signature,
    Term,
    add,
    binding,
    div,
    exp,
    log,
    mul,
    neg,
    number,
    power,
    sub,
    substitute,
    total,
)
from ..theory import Theory
from .gamma import gamma
from .trigonometry import cos, sin

STANDARD_SERIES = "a standard series"
_KINDS = ("series",)


def series(body: Term, variable: Term, low: Term) -> Term:
    return binding("series", body, variable, low)


def _inside_unit_circle(x: Term) -> list[Fact]:
    return [gt(ONE, mul(x, x))]


def _taylor(k: Term, x: Term) -> Term:
    return div(power(x, k), gamma(add(k, ONE)))


# For k = 1, 2, ...: the term, the guards, and the sum.
TABLE: dict[str, Callable[[Term, Term], tuple[Term, list[Fact], Term]]] = {
    "geometric": lambda k, x: (power(x, k), _inside_unit_circle(x), div(x, sub(ONE, x))),
    "geometric_1": lambda k, x: (mul(k, power(x, k)), _inside_unit_circle(x), div(x, power(sub(ONE, x), TWO))),
    "geometric_2": lambda k, x: (
        mul(k, k, power(x, k)),
        _inside_unit_circle(x),
        div(mul(x, add(ONE, x)), power(sub(ONE, x), number(3))),
    ),
    "exponential": lambda k, x: (_taylor(k, x), [], sub(exp(x), ONE)),
    "exponential_1": lambda k, x: (mul(k, _taylor(k, x)), [], mul(x, exp(x))),
    "exponential_2": lambda k, x: (mul(k, k, _taylor(k, x)), [], mul(x, add(ONE, x), exp(x))),
    "cosh": lambda k, x: (_taylor(add(k, k), x), [], sub(mul(HALF, add(exp(x), exp(neg(x)))), ONE)),
    "sinh": lambda k, x: (_taylor(add(k, k, ONE), x), [], sub(mul(HALF, sub(exp(x), exp(neg(x)))), x)),
    "cos": lambda k, x: (mul(power(neg(ONE), k), _taylor(add(k, k), x)), [], sub(cos(x), ONE)),
    "sin": lambda k, x: (mul(power(neg(ONE), k), _taylor(add(k, k, ONE), x)), [], sub(sin(x), x)),
    "logarithmic": lambda k, x: (div(power(x, k), k), [ge(add(ONE, x))], neg(log(sub(ONE, x)))),
    "basel": lambda k, x: (div(x, mul(k, k)), [], div(mul(x, PI, PI), number(6))),
}


def _standard(name: str) -> Law:
    def statement(_: Algebra, binder: Term, x: Term) -> list[Fact]:
        k, body = opened(binder)
        constant_in(k, x)
        require(x.shape == SCALAR, "x is not a scalar")
        term, guards, value = TABLE[name](k, x)
        return [eq(body, term), *guards, eq(binder, value)]

    return Law(_KINDS, statement, STANDARD_SERIES)


def series_drop(_: Algebra, binder: Term, g: Term, m: Term) -> list[Fact]:
    """Its first m terms, and the series of g."""
    k, body = opened(binder)
    constant_in(k, m)
    return [eq(substitute(body, {k: add(k, m)}), g), eq(binder, add(total(body, k, ONE, m), closed(binder, g)))]


def series_extend(_: Algebra, binder: Term, g: Term, m: Term) -> list[Fact]:
    """The series of g, without its first m terms."""
    k, body = opened(binder)
    constant_in(k, m)
    return [eq(body, substitute(g, {k: add(k, m)})), eq(binder, sub(closed(binder, g), total(g, k, ONE, m)))]


def series_telescope(_: Algebra, binder: Term, F: Term) -> list[Fact]:
    k, body = opened(binder)
    after, first = (substitute(F, {k: value}) for value in (add(k, ONE), ONE))
    return [eq(body, sub(after, F)), eq(binder, sub(binding("limit", F, k, INFINITY), first))]


def series_dominated(_: Algebra, binder: Term, g: Term) -> list[Fact]:
    body = opened(binder)[1]
    return [ge(g, body), ge(g, neg(body)), defined(closed(binder, g)), Fact("exists", binder, binder)]


THEORY = Theory(
    {
        "series": Signature(
            lambda *args: args[0].shape if len(args) == 3 else MISFIT,
            lambda term: [Fact("exists", term, term)],
            binds=True,
            counts=True,
        )
    },
    laws={f"series_{name}": _standard(name) for name in TABLE}
    | {law.__name__: Law(_KINDS, law) for law in (series_drop, series_extend, series_telescope, series_dominated)}
    | {"series_congruence": Law(_KINDS, congruence), "series_linearity": Law(_KINDS, linearity)}
    | {"series_nonneg": Law(_KINDS, binder_nonneg, evaluates=False)},
)
