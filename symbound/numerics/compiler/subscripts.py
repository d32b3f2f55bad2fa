"""Which subscripts of a family x_i a formula uses, and so which entry of its array each one is.

The first entry is x_0, as in SymPy. It is x_1 where no subscript is below 1 and the greatest is the array's length.
The rule looks at the whole family, so it is the same for x_1 + x_2 and for the sum that equals it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from math import prod
from typing import NamedTuple

from symbound.kernel import terms as t
from symbound.kernel.terms import Term, is_integer

Limits = Mapping[Term, tuple[Term, ...]]


class Axis(NamedTuple):
    uses: list[tuple[Term, Limits]]  # each subscript, with the limits of the sums round it
    lowest: int  # 1 if no subscript is below that, or else 0
    size: str | None = None  # a dimension that the length gives, unless it is an argument
    excess: int = 0  # the length less that dimension

    def first(self, length: int, sizes: Mapping[str, int]) -> int:
        """The subscript of the first entry of an array."""
        spans = [_span(subscript, limits, sizes) for subscript, limits in self.uses]
        return int(bool(spans) and min(low for low, _ in spans) >= 1 and max(high for _, high in spans) == length)


def axes(family: Term, terms: Sequence[Term]) -> list[Axis]:
    items = [use for term in terms for use in _uses(term, family.data, {}) if len(use[0].args) == len(family.args)]
    return [_axis([(item.args[n], limits) for item, limits in items]) for n in range(len(family.args))]


def _axis(subscripts: list[tuple[Term, Limits]]) -> Axis:
    uses = [
        (subscript, limits)
        for subscript, limits in subscripts
        if is_integer(subscript) and all(part in limits for part in subscript.free if part.op == "index")
    ]
    axis = Axis(uses, int(min((_span(*use, {})[0] for use in uses), default=0) >= 1))
    in_sums = {part.data for _, limits in uses for ends in limits.values() for end in ends for part in end.free}
    for subscript, limits in uses:
        for size in sorted(in_sums):
            highest = [_span(subscript, limits, {size: n})[1] for n in (1000, 1001)]
            excess = highest[0] - 1000 + 1 - axis.lowest
            if highest[1] - highest[0] == 1 and (axis.size is None or (axis.size == size and excess > axis.excess)):
                axis = axis._replace(size=size, excess=excess)
    return axis


def _uses(term: Term, name: str, limits: Limits) -> Iterator[tuple[Term, Limits]]:
    seen, stack = set(), [term]
    while stack:
        if (part := stack.pop()) not in seen:
            seen.add(part)
            if t.counts(part) and len(part.args) == 4:
                yield from _uses(part.args[0], name, {**limits, part.args[1]: part.args[2:]})
            elif part.op == "item" and part.data == name:
                yield part, limits
            else:
                stack += part.args


def _span(term: Term, limits: Limits, sizes: Mapping[str, int]) -> tuple[int, int]:
    """The least and the greatest value of an integer term. A dimension that is not in `sizes` counts as 100."""
    if term.op == "index" and term in limits:
        outer = {index: ends for index, ends in limits.items() if index is not term}
        return _span(limits[term][0], outer, sizes)[0], _span(limits[term][1], outer, sizes)[1]
    if not term.args:
        value = int(term.data) if term.op == "number" else sizes.get(term.data, 100)
        return value, value
    lows, highs = zip(*[_span(arg, limits, sizes) for arg in term.args], strict=True)
    ends = {"add": (sum(lows), sum(highs)), "mul": (prod(lows), prod(highs)), "neg": (-lows[0], -highs[0])}[term.op]
    return min(ends), max(ends)
