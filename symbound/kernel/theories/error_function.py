"""erf. The normal distribution function Φ is a formula in it."""

from collections.abc import Callable

from ..rules import Rule, eq, ge, gt
from ..terms import ONE, PI, TWO, ZERO, Signature, Term, div, exp, mul, neg, operator, sqrt, sub
from ..theory import Theory, scalars

ERF = "properties of the error function"


def erf(a: Term) -> Term:
    return operator("erf", a)


def _derivative(term: Term, rate: Callable[[Term], Term]) -> Term:
    [a] = term.args
    return mul(div(TWO, sqrt(PI)), exp(neg(mul(a, a))), rate(a))


THEORY = Theory(
    {"erf": Signature(scalars(1), derivative=_derivative)},
    {
        "erf_zero": Rule("", lambda: [eq(erf(ZERO), ZERO)], ERF),
        "erf_neg": Rule("11", lambda a: [eq(erf(neg(a)), neg(erf(a)))], ERF),
        "erf_lt_one": Rule("11", lambda a: [gt(ONE, erf(a))], ERF),
        "erf_le_erf": Rule("11 11", lambda a, b: [ge(a, b), ge(erf(a), erf(b))], ERF),
        "erf_lt_erf": Rule("11 11", lambda a, b: [gt(a, b), gt(erf(a), erf(b))], ERF),
        "erf_tail": Rule("11", lambda a: [ge(a), ge(exp(neg(mul(a, a))), sub(ONE, erf(a)))], ERF),
    },
)
