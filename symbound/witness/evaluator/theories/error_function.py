"""The error function."""

from collections.abc import Callable

from flint import arb

from symbound.kernel import terms as t
from symbound.kernel.terms import Term

from ..meaning import Meaning, of_numbers


def _tangent(term: Term, d: Callable[[Term], Term]) -> Term:
    [a] = term.args
    return t.div(t.mul(t.TWO, d(a)), t.mul(t.sqrt(t.PI), t.exp(t.power(a, t.TWO))))


MEANINGS = {"erf": Meaning(of_numbers(lambda a: arb(a).erf()), _tangent)}
