"""Which subscripts of a family x_i a formula uses, and so which entry of its array each one is."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from math import prod
from typing import NamedTuple

from symbound.kernel.terms import Term, is_integer


class Axis(NamedTuple):
    first: int  # the subscript of the first entry
    size: str | None = None  # a dimension that the length gives
    excess: int = 0  # the length less that dimension


def axes(family: Term, outputs: Sequence[Term]) -> list[Axis]:
    """The first entry is x_1 if sums run over the family and none reaches x_0. Otherwise it is x_0, as in SymPy."""
    found = []
    uses = [use for output in outputs for use in _uses(output, family.data, {})]
    for position in range(len(family.args)):
        spans = [(item.args[position], limits) for item, limits in uses if len(item.args) == len(family.args)]
        spans = [(subscript, limits) for subscript, limits in spans if is_integer(subscript)]
        lowest = min((_span(subscript, limits, {})[0] for subscript, limits in spans), default=0)
        first = int(lowest >= 1 and any(not subscript.free.isdisjoint(limits) for subscript, limits in spans))
        axis = Axis(first)
        for subscript, limits in spans:
            for size in sorted(
                {part.data for ends in limits.values() for end in ends for part in end.free if part.op == "dimension"}
            ):
                highest = [_span(subscript, limits, {size: n})[1] for n in (1000, 1001)]
                excess = highest[0] - 1000 + 1 - first
                if highest[1] - highest[0] == 1 and (axis.size is None or (axis.size == size and excess > axis.excess)):
                    axis = Axis(first, size, excess)
        found.append(axis)
    return found


Limits = Mapping[Term, tuple[Term, ...]]


def _uses(term: Term, name: str, limits: Limits) -> Iterator[tuple[Term, Limits]]:
    seen, stack = set(), [term]
    while stack:
        if (part := stack.pop()) not in seen:
            seen.add(part)
            if part.op == "sum":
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
