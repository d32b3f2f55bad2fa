"""The trigonometric functions."""

from flint import arb

from symbound.kernel import terms as t
from symbound.kernel.terms import Term

from ..matrices import Number, Unknown
from ..meaning import Meaning, of_numbers


def _arcsin(a: Number) -> Number:
    if not -1 <= a <= 1:
        raise Unknown
    return arb(a).asin()


def _square(term: Term) -> Term:
    return t.power(term.args[0], t.TWO)


MEANINGS = {
    "sin": Meaning(of_numbers(lambda a: arb(a).sin()), lambda f, d: t.mul(d(*f.args), t.operator("cos", *f.args))),
    "cos": Meaning(
        of_numbers(lambda a: arb(a).cos()), lambda f, d: t.mul(t.neg(d(*f.args)), t.operator("sin", *f.args))
    ),
    "arctan": Meaning(of_numbers(lambda a: arb(a).atan()), lambda f, d: t.div(d(*f.args), t.add(_square(f), t.ONE))),
    "arcsin": Meaning(of_numbers(_arcsin), lambda f, d: t.div(d(*f.args), t.sqrt(t.sub(t.ONE, _square(f))))),
}
