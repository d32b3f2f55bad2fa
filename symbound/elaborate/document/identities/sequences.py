"""The order of the members of a monotone sequence."""

import re
from collections.abc import Iterator
from itertools import permutations

from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.indices import STARTS, Time, timed
from symbound.syntax.trees import nodes_in, written

_LIMITS = re.compile(r"\\(?:sum|prod)_\{(\w)=(\d)\}\^\{(\w)(-1)?\}")
_ORDERS = {r"\leq": r"\leq", "<": r"\leq", r"\geq": r"\geq", ">": r"\geq"}
_TURNED = {r"\leq": r"\geq", r"\geq": r"\leq"}


def order_of_members(formula: Formula) -> str:
    """The sign between an earlier and a later member, if the formula compares two that are neighbours."""
    if not formula.sides or not (order := _ORDERS.get(formula.sides[1].text)):
        return ""
    left, right = (
        timed(side.head.name) if side.head and not side.head.is_call else None for side in formula.sides[::2]
    )
    if not (left and right) or left[0] != right[0] or left[1].letter != right[1].letter:
        return ""
    return {1: order, -1: _TURNED[order]}.get(right[1].shift - left[1].shift, "")


def ordered_members(step: Formula, letter: str, order: str) -> Iterator[Formula]:
    """For each two of the step whose times can be compared. Members that it divides by are taken to be positive."""
    members = (name for name in step.mentions if name not in step.usage.called)
    times = {name: time[1] for name in members if (time := timed(name)) and time[0] == letter + "_"}
    for first, second in permutations(times, 2):
        if _comes_before(times[first], times[second], step, set(times.values())):
            yield with_sides(parse(f"{first} {order} {second}"))
            if all(re.search(rf"\}}\{{\d*{re.escape(name)}\}}", step.spelling) for name in (first, second)):
                yield with_sides(parse(rf"\frac{{1}}{{{second}}} - \frac{{1}}{{{first}}} {order} 0"))


def _comes_before(first: Time, second: Time, step: Formula, all_times: set[Time]) -> bool:
    """What is said of an index holds for all its values, so each of its members has to be within the range."""
    if first.letter == second.letter:
        return first.shift < second.shift
    index = first.letter or second.letter
    signs = (written(node) for node in nodes_in(step.tree) if node.kind == "OPERATOR")
    limits = [_LIMITS.fullmatch(sign) for sign in signs if f"_{{{index}" in sign]
    shifts = [time.shift for time in all_times if time.letter == index]
    if first in STARTS:
        low = min((int(one[2]) if one else -1 for one in limits), default=1)
        return low + min(shifts) >= first.shift
    others = [time.shift for time in all_times if time.letter == second.letter]
    ends = [max(shifts + others) <= second.shift + (len(others) == 1 and bool(one[4])) for one in limits if one]
    return bool(limits) and all(one and one[3] == second.letter for one in limits) and all(ends)
