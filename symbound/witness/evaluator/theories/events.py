"""Indicators."""

from symbound.kernel.terms import Term

from ..matrices import Matrix, Unknown, scalar
from ..meaning import Meaning, Values, number


def _step(scope: Values, term: Term) -> Matrix:
    u = number(scope, term.args[0])
    if not (u >= 0 or u < 0):  # a ball round 0
        raise Unknown
    return scalar(int(u >= 0))


MEANINGS = {"step": Meaning(_step)}
