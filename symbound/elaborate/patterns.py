"""The general term of a sum or a product that is written with dots, where the terms that are shown settle it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from symbound.kernel import terms as t
from symbound.kernel.algebra import Algebra, Exhausted, minus
from symbound.kernel.terms import Term
from symbound.kernel.theories.products import product
from symbound.kernel.theories.series import series

WORK, MAX_START = 3000, 3


def filled_in(before: Sequence[Term], after: Sequence[Term], op: str) -> Term | None:
    """The "add" or "mul" of the terms before the dots, those that they stand for, and those after them."""
    if not before or (op == "mul" and (not after or any(term.shape != t.SCALAR for term in (*before, *after)))):
        return None
    taken = {part.data for part in t.subterms(*before, *after)}
    index = t.index(next((letter for letter in "ikjlm" if letter not in taken), "i'"))
    with suppress(Exhausted, ZeroDivisionError):
        algebra = Algebra((), WORK)
        for general, place in _generalisations(after[0] if after else before[-1], index, algebra):
            if found := _matched(algebra, general, index, place, before, after):
                low, high, first, last = found
                middle = (
                    series(general, index, low)
                    if high is None
                    else (t.total if op == "add" else product)(general, index, low, high)
                )
                return t.make(op, (*before[:first], middle, *after[last:])) if first or after[last:] else middle
    return None


def _generalisations(term: Term, index: Term, algebra: Algebra) -> Iterator[tuple[Term, Term]]:
    """The term with the index for an integer in it: in its subscripts and exponents alone, or everywhere."""
    scripts = [
        arg
        for part in t.subterms(term)
        for arg in (part.args if part.op == "item" else part.args[1:2] * (part.op == "pow"))
    ]
    integers = [part for part in (*scripts, *t.subterms(term)) if t.is_integer(part)]
    for place in sorted(dict.fromkeys(integers), key=lambda part: not part.free):
        if not any(v.op == "index" for v in place.free):
            both = (_replaced(term, place, index, everywhere) for everywhere in (False, True))
            yield from (
                (general, place)
                for general in dict.fromkeys(both)
                if general.shape == term.shape and general is not term
            )


def _replaced(term: Term, old: Term, new: Term, everywhere: bool) -> Term:
    if term is old and everywhere:
        return new
    if term.op in t.BINDERS or not term.args:
        return term
    args = (
        _replaced(arg, old, new, everywhere or term.op == "item" or (term.op == "pow" and k == 1))
        for k, arg in enumerate(term.args)
    )
    return t.with_args(term, *args)


def _matched(
    algebra: Algebra, general: Term, index: Term, place: Term, before: Sequence[Term], after: Sequence[Term]
) -> tuple[Term, Term | None, int, int] | None:
    """The limits, how many of the terms before the dots stand apart, and how many after them belong to the run."""

    def gives(position: Term, term: Term) -> bool:
        with suppress(ZeroDivisionError):
            value = t.substitute(general, {index: position})
            return value.shape == term.shape and algebra.is_zero(minus(algebra.normal(value), algebra.normal(term)))
        return False

    is_member = any(part.op in ("item", "apply") and index in part.free for part in t.subterms(general))
    for next_to_dots in range(len(before) + MAX_START) if after else [int(t.literal(place) or 0)]:
        count = next(
            (
                k
                for k in range(len(before))
                if k > next_to_dots or not gives(t.number(next_to_dots - k), before[-1 - k])
            ),
            len(before),
        )
        # 1 + ... + n² and 1 + 1/2 + ... can each go on in two ways.
        if count >= (1 if is_member else 2) + (not after) and (is_member or count == len(before)):
            extra = next(
                (k for k in range(1, len(after)) if not gives(t.add(place, t.number(k)), after[k])), len(after)
            )
            high = (t.add(place, t.number(extra - 1)) if extra > 1 else place) if after else None
            apart = {
                part.data for part in t.subterms(*before[: len(before) - count], *after[extra:]) if part.op == "item"
            }
            if any(part.op == "item" and part.data in apart for part in t.subterms(general)):
                continue  # x_1 + x_3 + ... is not x_1 beside x_3, x_4, ...
            if high is None or (value := t.literal(high)) is None or value > next_to_dots:
                return t.number(next_to_dots - count + 1), high, len(before) - count, extra
    return None
