"""Parts that one side of a step copies from the other, and those that it nearly copies."""

from collections import Counter
from collections.abc import Iterator

from symbound.kernel import terms as t
from symbound.kernel.terms import Term

MAX_PARTS = 24  # of a sum or a product


def _slips(one: Term, other: Term) -> int:
    """How many signs, squares or halves part two terms: 0, 1, or 2 for more."""
    if one is other:
        return 0
    for first, second in ((one, other), (other, one)):
        is_squared = first.op == "pow" and first.args == (second, t.TWO)
        if (
            is_squared
            or first is t.neg(second)
            or (t.literal(first) and t.literal(first) == 2 * (t.literal(second) or 0))
        ):
            return 1
    if not one.args or (one.op, one.data, len(one.args)) != (other.op, other.data, len(other.args)):
        return 2
    if one.op in t.BINDERS and one.args[1:] != other.args[1:]:  # a sum may start later for a good reason
        return 2
    total, pairs = 0, list(zip(one.args, other.args, strict=True))
    for first, second in pairs[1:] or pairs if one.op == "named" else pairs:
        if (total := total + _slips(first, second)) > 1:
            return 2
    return total


def near_copies(left: Term, right: Term, is_summand: bool = False) -> Iterator[tuple[Term, Term, bool]]:
    """Pairs of parts in matching places that differ by one slip, and whether they are terms of a sum."""
    if left is right or left.op == "named" or right.op == "named":
        return
    if _slips(left, right) == 1:
        yield left, right, is_summand
    elif "add" in (left.op, right.op) or "mul" in (left.op, right.op):
        op = "add" if "add" in (left.op, right.op) else "mul"
        sides = [Counter(side.args if side.op == op else [side]) for side in (left, right)]
        own, others = list(sides[0] - sides[1]), list(sides[1] - sides[0])
        for one in own[:MAX_PARTS]:
            for other in others[:MAX_PARTS]:
                if one.op == other.op or "neg" in (one.op, other.op) or _slips(one, other) == 1:
                    yield from near_copies(one, other, op == "add") if (one, other) != (left, right) else ()
    elif (left.op, left.data, len(left.args)) == (right.op, right.data, len(right.args)):
        for one, other in zip(left.args[: 1 if left.op in t.BINDERS else None], right.args, strict=False):
            yield from near_copies(one, other)
