"""Finite products."""

from symbound.kernel.terms import Term

from .. import expansions as x
from ..matrices import Unknown, bounded, scalar
from ..meaning import Meaning, Values


def _product(scope: Values, term: Term) -> x.Value:
    body, variable, low, high = term.args
    first, last = scope.integer(low), scope.integer(high)
    if not -1 <= last - first < scope.meter.limit:
        raise Unknown
    result = scalar(1)
    for k in range(first, last + 1):
        result = x.linear(bounded, x.times(result, scope.inside(body, {variable: scalar(k)})))
    return result


MEANINGS = {"product": Meaning(_product)}
