"""Finite products."""

from collections.abc import Callable

from symbound.kernel import terms as t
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


def _tangent(term: Term, d: Callable[[Term], Term]) -> Term:
    return t.mul(t.total(t.div(d(term.args[0]), term.args[0]), *term.args[1:]), term)


MEANINGS = {"product": Meaning(_product, _tangent)}
