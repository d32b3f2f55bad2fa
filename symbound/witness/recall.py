"""Evaluation at a run of nearby points. The sampler uses it; a witness is confirmed without it."""

from __future__ import annotations

from symbound.kernel.terms import Term

from .evaluator.matrices import Meter
from .evaluator.points import Point, Scope


class RecallingMeter(Meter):
    """Counts the work of one attempt, and keeps the values of the terms whose letters have not moved."""

    _last: Scope | None = None

    def scope(self, point: Point) -> Scope:
        last, scope = self._last, Scope(point, self)
        if last and last.point is point:
            return last
        if last and last.point.sizes == point.sizes:
            before = last.point.values
            moved = {v for v, value in point.values.items() if value is not before.get(v) or type(value) is Term}
            if not any(letter.op == "item" for letter in moved):  # a term does not list the items that it reads
                scope.known = {term: value for term, value in last.known.items() if moved.isdisjoint(term.free)}
        self._last = scope
        return scope
