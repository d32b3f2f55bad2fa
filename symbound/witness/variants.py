"""Sifting many variants of one false claim."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from flint import arb

from symbound.kernel.terms import Fact
from symbound.precision import working_precision

from . import find_counterexample
from .evaluator.matrices import Meter, Unknown, plus
from .evaluator.points import Scope
from .evaluator.truth import MAX_WORK, PRECISIONS, holds
from .search import Search
from .worlds import world_of

MAX_SLACK = 0.6  # an inequality that is looser than this at every sample is true for no reason that the author had


def surviving(claim: Fact, variants: Sequence[Fact], hypotheses: Sequence[Fact]) -> Iterator[Fact]:
    """The variants that have a value where the claim fails and that a short search does not refute, tightest first."""
    with working_precision(PRECISIONS[0]):
        try:
            slacks = _slacks(Search(claim, world_of(tuple(hypotheses))), variants) if variants else {}
        except (Unknown, RecursionError):
            return
    for variant in sorted(slacks, key=slacks.__getitem__):
        if not find_counterexample(variant, hypotheses, effort=0.1):
            yield variant


def _slacks(search: Search, variants: Sequence[Fact]) -> dict[Fact, float]:
    found = search.witness(effort=1, small=False) if search.is_possible else None
    if not found:
        return {}
    # The variants share most of their subterms, so with one scope for each point little is evaluated twice.
    meter = Meter(MAX_WORK)
    scopes = [Scope(point, meter) for point in (found[0], *search.points(6))]
    slacks = {}
    for variant in variants:
        if any(holds(variant, scope) is False for scope in scopes) or not _has_values(variant, scopes[0]):
            continue
        gaps = [_gap(variant, scope) for scope in scopes if _has_values(variant, scope) and variant.relation != "="]
        if meter.used <= meter.limit and min(gaps, default=0) <= MAX_SLACK:
            slacks[variant] = round(sum(gaps), 6)
    return slacks


def _has_values(fact: Fact, scope: Scope) -> bool:
    return fact.left in scope.known and fact.right in scope.known


def _gap(fact: Fact, scope: Scope) -> float:
    """The distance between the sides, as a share of the larger. Beside a literal 0 there is nothing to compare."""
    left, right = scope.known[fact.left], scope.known[fact.right]
    distance, *sizes = (max(arb(x).mid().abs_upper() for x in m.entries()) for m in (plus(left, -right), left, right))
    against_zero = any(side.op == "zero" or side.data == 0 for side in fact[1:])
    return min(float(distance / max(sizes)), MAX_SLACK if against_zero else 2) if max(sizes) > 0 else 0
