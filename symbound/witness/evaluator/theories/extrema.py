"""Extrema of finitely many numbers, and those of a quadratic that are attained. A label s stands for [0, s]."""

from functools import reduce

from flint import arb

from symbound.kernel import terms as t
from symbound.kernel.terms import Term

from .. import expansions as x
from .. import matrices
from ..integrals import quadratic
from ..matrices import Matrix, Number, Unknown, scalar
from ..meaning import Meaning, Values, number

INFINITE = (t.INFINITY, t.neg(t.INFINITY))


def _larger(a: Number, b: Number) -> Number:
    return a if a >= b else b if b >= a else arb(a).max(arb(b))


def _finite(scope: Values, term: Term) -> Matrix:
    body, variable, low, high = term.args
    first, last, sign = scope.integer(low), scope.integer(high), 1 if term.data == "maximum" else -1
    if not 0 <= last - first < scope.meter.limit:
        raise Unknown
    values = (sign * x.plain(scope.inside(body, {variable: scalar(k)}))[0, 0] for k in range(first, last + 1))
    return scalar(sign * reduce(_larger, values))


def _attained(scope: Values, term: Term) -> Matrix:
    body, variable, *domain = term.args
    sign, (size, columns) = 1 if term.data == "supremum" else -1, scope.point.shape(variable.shape)
    if columns != 1 or (domain and size != 1):
        raise Unknown
    position = x.variable(scope.level, scope.meter, size)
    parts = dict(x.parts_of(x.scaled(scope.inside(body, {variable: position}), sign), scope.level))
    offset = x.plain(parts.pop(x.CONSTANT, scalar(0)))
    q, b = quadratic((position.like(parts.items()),), size)
    b = x.plain(b)
    if not all(map(matrices.is_exact, (q, b))):
        raise Unknown
    if domain:
        low, high, flags = domain if len(domain) == 3 else (t.ZERO, domain[0], t.number(3))
        place = scalar(_best_place(scope, q[0, 0], b[0, 0], (low, high), int(t.literal(flags) or 0)))
    elif matrices.is_definite(q, strictly=True):
        place = q.inv() * b
    else:
        raise Unknown
    return x.scaled(matrices.plus(offset, place.transpose() * (b - q * place / 2)), sign)


def _best_place(scope: Values, q: Number, b: Number, ends: tuple[Term, Term], flags: int) -> Number:
    """Where bx − qx²/2 is largest on an interval."""
    if ends[0] is INFINITE[0] or ends[1] is INFINITE[1]:
        raise Unknown
    low, high = (None if end in INFINITE else number(scope, end) for end in ends)
    if arb in (type(low), type(high)) or (low is not None and high is not None and not low < high):
        raise Unknown
    if q > 0 and (low is None or low < b / q) and (high is None or b / q < high):
        return b / q
    for end, direction in ((low, -1), (high, 1)):
        if end is None and not (q > 0 or (q == 0 and b * direction < 0)):
            raise Unknown
    _, is_closed, place = max(
        (b * e - q * e * e / 2, flags & bit, e) for e, bit in ((low, 1), (high, 2)) if e is not None
    )
    if not is_closed:
        raise Unknown
    return place


MEANINGS = dict.fromkeys(("maximum", "minimum"), Meaning(_finite))
MEANINGS |= dict.fromkeys(("supremum", "infimum"), Meaning(_attained))
