"""Integrals over a set that only has a name. A positive label s stands for the interval from 0 to s."""

from symbound.kernel import terms as t
from symbound.kernel.terms import Term

from ..expansions import Value
from ..matrices import Unknown
from ..meaning import Meaning, Values, number


def _integral(scope: Values, term: Term) -> Value:
    body, variable, label = term.args
    if variable.shape != t.SCALAR or not number(scope, label) > 0:
        raise Unknown
    return scope.value(t.integral(body, variable, t.ZERO, label))


MEANINGS = {"set_integral": Meaning(_integral)}
