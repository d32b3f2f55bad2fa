"""Limits, read off an expansion. What is made of exp, log and powers and stays bounded has one."""

from flint import arb, fmpq

from symbound.kernel import terms as t
from symbound.kernel.terms import Term

from ..asymptotics import NIL, approaching
from ..matrices import Matrix, Number, Unknown, scalar
from ..meaning import Meaning, Values

INFINITE = (t.INFINITY, t.neg(t.INFINITY))
DELTA = fmpq(1, 2**48)


def _from_side(scope: Values, term: Term, direction: int) -> tuple[Number, bool]:
    body, variable, point = term.args
    expansion = approaching(scope, variable, point, direction, DELTA)
    series = expansion.of(body)
    value = series.get(NIL, NIL)
    if min(series, default=NIL) < 0 or (expansion.oscillates and type(value) is arb):
        raise Unknown
    return value, expansion.is_meromorphic and not expansion.oscillates


def _limit(scope: Values, term: Term) -> Matrix:
    value, is_meromorphic = _from_side(scope, term, -1 if term.data == "limit_below" else 1)
    if term.data != "limit" or term.args[2] in INFINITE or is_meromorphic or value == _from_side(scope, term, -1)[0]:
        return scalar(value)
    raise Unknown


MEANINGS = dict.fromkeys(("limit", "limit_above", "limit_below"), Meaning(_limit))
