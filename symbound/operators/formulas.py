"""Functions of scalars that the kernel does not have, as formulas in those that it has."""

from collections.abc import Callable

from symbound.kernel import terms as t
from symbound.kernel.terms import Term
from symbound.kernel.theories.error_function import erf
from symbound.kernel.theories.trigonometry import RIGHT_ANGLE, arcsin, cos, sin

MAX_MEMBERS = 4  # of a list whose largest is written out


def _odd(x: Term) -> Term:
    return t.sub(t.exp(x), t.exp(t.neg(x)))


def _even(x: Term) -> Term:
    return t.add(t.exp(x), t.exp(t.neg(x)))


FORMULAS: dict[str, Callable[[Term], Term]] = {
    r"\sinh": lambda x: t.div(_odd(x), t.TWO),
    r"\cosh": lambda x: t.div(_even(x), t.TWO),
    r"\tanh": lambda x: t.div(_odd(x), _even(x)),
    r"\coth": lambda x: t.div(_even(x), _odd(x)),
    r"\tan": lambda x: t.div(sin(x), cos(x)),
    r"\cot": lambda x: t.div(cos(x), sin(x)),
    r"\sec": lambda x: t.div(t.ONE, cos(x)),
    r"\csc": lambda x: t.div(t.ONE, sin(x)),
    r"\arccos": lambda x: t.sub(RIGHT_ANGLE, arcsin(x)),
    r"\mathrm{erfc}": lambda x: t.sub(t.ONE, erf(x)),
    r"\Phi": lambda x: t.div(t.add(t.ONE, erf(t.div(x, t.sqrt(t.TWO)))), t.TWO),
}


def call(name: str, x: Term) -> Term:
    return t.named(name, FORMULAS[name](x), x)


def extreme(name: str, *members: Term) -> Term:
    r"""`\max` or `\min` of some scalars."""
    result = members[0]
    for other in members[1:]:
        gap = t.absolute(t.sub(result, other))
        result = t.div(t.add(result, other, gap if name == r"\max" else t.neg(gap)), t.TWO)
    return t.named(name, result, *members)
