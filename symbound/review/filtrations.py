"""What the notation ℱₜ says by itself: the σ-algebras grow with time."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations

from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.kernel.theories.probability import known

FIELDS = (r"\mathcal{F}", r"\mathcal{G}")
_DRAW = re.compile(r"\\mathbb\{E\}_\{\\?[A-Za-z]+_\{([a-z])\}")
_TIMED = re.compile(r"(.+)_\{(?:([a-z])([+-]\d+)?|(\d+))\}")


def time_of(letter: Term) -> tuple[str, str, int] | None:
    """Of the symbol x_{t+1}: x, t and 1."""
    match = _TIMED.fullmatch(letter.data) if letter.op == "symbol" else None
    return (match[1], match[2] or "", int((match[3] or match[4] or "0")[:9])) if match else None


def is_later(first: Term, second: Term) -> bool:
    """Whether the subscripts of two symbols show it."""
    one, other = time_of(first), time_of(second)
    return bool(one and other and one[1] == other[1] and one[2] > other[2])


def comes_after_the_draw(letter: Term, given: Sequence[Term]) -> bool:
    """As wₖ₊₁ does, under a mean over zₖ."""
    laws = (str(one.args[0].data) for one in given if t.kind(one) == "law")
    times = {match[1] for law in laws if (match := _DRAW.match(law))}
    if letter.op == "item":
        return bool(times) and any(start is not None and shift > 0 for start, shift in map(_offset, letter.args))
    return bool((time := time_of(letter)) and time[1] in times and time[2] > 0)


def _fields(conditions: Sequence[Term]) -> list[Term]:
    return [one for one in conditions if one.op in ("symbol", "item") and one.data.startswith(FIELDS)]


def _is_one_filtration(first: Term, second: Term) -> bool:
    has_times = all(field.args or "_" in field.data for field in (first, second))
    return has_times and first.data.partition("_")[0] == second.data.partition("_")[0]


def _is_inside(coarse: Term, fine: Term, given: Sequence[Fact]) -> bool:
    if coarse.op == fine.op == "symbol":
        # `𝒢 ⊆ ℱ` was read as a statement on two events.
        is_said = any(f.relation == "=" and f.free == {coarse, fine} and _is_indicator(f.left, coarse) for f in given)
        return is_said or (_is_one_filtration(coarse, fine) and is_later(fine, coarse))
    if not (_is_one_filtration(coarse, fine) and len(coarse.args) == len(fine.args) == 1):
        return False
    (start, before), (end, after) = _offset(coarse.args[0]), _offset(fine.args[0])
    return (start is end and before < after) or (start is None and end is not None and before <= after + 1)


def _is_indicator(term: Term, letter: Term) -> bool:
    return term.free == {letter} and any(t.kind(part) == "step" for part in t.subterms(term))


def _offset(place: Term) -> tuple[Term | None, int]:
    """A subscript as something that is 1 or more, plus a number."""
    if (value := t.literal(place)) is not None:
        return None, int(value)
    if place.op == "add" and len(place.args) == 2 and (value := t.literal(place.args[1])) is not None:
        return place.args[0], int(value)
    return place, 0


def inclusions(conditions: Sequence[Term], given: Sequence[Fact]) -> Iterator[Term]:
    for coarse, fine in permutations(_fields(conditions), 2):
        is_plain = all(t.is_integer(_offset(place)[0] or t.ONE, positive=True) for place in fine.args)
        if is_plain and _is_inside(coarse, fine, given):
            yield known(coarse, fine)


def unordered(conditions: Sequence[Term], given: Sequence[Fact]) -> list[Term]:
    """Of ℱₛ and ℱₜ one holds the other, and a witness would not know which."""
    pairs = (pair for pair in permutations(_fields(conditions), 2) if _is_one_filtration(*pair))
    return [a for a, b in pairs if not (_is_inside(a, b, given) or _is_inside(b, a, given))]
