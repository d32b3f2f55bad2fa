"""A series is some of its terms, and a bound on the rest from their expansion at infinity."""

from flint import arb, fmpq

from symbound.kernel import terms as t
from symbound.kernel.terms import Term

from ..asymptotics import approaching
from ..matrices import Matrix, Unknown, scalar
from ..meaning import Meaning, Values, number

CUTS = (32, 256)


def _tail(scope: Values, body: Term, index: Term, cut: int) -> arb:
    """Σ k^(−q) over k > cut lies between the integrals of that function from cut + 1 and from cut."""
    series = approaching(scope, index, t.INFINITY, 1, fmpq(1, cut)).of(body)
    if any(q <= 1 for q in series):
        raise Unknown
    spans = (c * (arb(cut) ** arb(1 - q)).union(arb(cut + 1) ** arb(1 - q)) / (q - 1) for q, c in series.items())
    return sum(spans, arb(0))


def _series(scope: Values, term: Term) -> Matrix:
    body, index, low = term.args
    first, best = scope.integer(low), None
    for cut in (max(first, 0) + count for count in CUTS):
        try:
            best = cut, _tail(scope, body, index, cut)
        except Unknown:
            continue
        if best[1].rad() < 0.01:
            break
    if best is None:
        raise Unknown
    return scalar(number(scope, t.total(body, index, low, t.number(best[0]))) + best[1])


MEANINGS = {"series": Meaning(_series)}
