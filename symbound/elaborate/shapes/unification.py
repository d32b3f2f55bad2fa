"""Sizes that are not known yet, and what a product asks of them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from symbound.kernel import sizes
from symbound.kernel.terms import SCALAR, Size


class Unknown:
    """A size to be found. It may come to stand for another one."""

    __slots__ = ("meaning", "is_general", "is_wide", "parts", "join")

    def __init__(self, is_general: bool = False) -> None:
        self.meaning: Size | Unknown | None = None
        self.is_general = is_general  # it is 1 only where the formula forces that
        self.is_wide = False  # it is never 1
        self.parts: tuple[Slot, ...] = ()  # it is their sum or their product
        self.join: Callable[..., Size] = sizes.plus


Slot = Size | Unknown
Form = tuple[Slot, Slot]


def find(slot: Slot) -> Slot:
    if type(slot) is not Unknown:
        return slot
    root: Slot = slot
    while type(root) is Unknown and root.meaning is not None:
        root = root.meaning
    if slot is not root:
        slot.meaning = root
    if type(root) is Unknown and root.parts:
        found = [find(part) for part in root.parts]
        if not any(isinstance(part, Unknown) for part in found):
            root.meaning = root.join(*found)
            return root.meaning
    return root


def compound(join: Callable[..., Size], *parts: Slot) -> Slot:
    """The sum or the product of sizes."""
    if len(parts) == 1:
        return parts[0]
    result = Unknown(is_general=True)
    result.parts, result.join, result.is_wide = parts, join, join is sizes.plus
    return find(result)


def unknowns_in(slot: Slot) -> Iterator[Unknown]:
    """The sizes that it waits for, and last itself."""
    if isinstance(slot := find(slot), Unknown):
        for part in slot.parts:
            yield from unknowns_in(part)
        yield slot


def current(form: Form) -> Form:
    return find(form[0]), find(form[1])


def is_scalar(form: Form) -> bool:
    return find(form[0]) == 1 and find(form[1]) == 1


def is_open(slot: Slot) -> bool:
    """Whether nothing at all is known or presumed of a size."""
    slot = find(slot)
    return isinstance(slot, Unknown) and not (slot.is_general or slot.is_wide)


def is_wide(slot: Slot) -> bool:
    slot = find(slot)
    return slot.is_wide if isinstance(slot, Unknown) else slot != 1


def is_column(form: Form) -> bool:
    return find(form[1]) == 1 and find(form[0]) != 1


class Unifier:
    """Makes sizes equal. A clash is noted and passed over, so that an ill-shaped formula still gets shapes."""

    def __init__(self) -> None:
        self.fits = True

    def same_size(self, first: Slot, second: Slot) -> None:
        first, second = find(first), find(second)
        if first == second:
            return
        if not isinstance(first, Unknown) or (first.parts and isinstance(second, Unknown) and not second.parts):
            first, second = second, first
        if isinstance(first, Unknown) and (first.parts or (isinstance(second, Unknown) and second.parts)):
            if first in unknowns_in(second) or (isinstance(second, Unknown) and second in unknowns_in(first)):
                self.fits &= sizes.plus not in [s.join for s in (first, second) if isinstance(s, Unknown) and s.parts]
                return
            if self._same_parts(first, second):
                return
        if not isinstance(first, Unknown) or (first.is_wide and second == 1):
            self.fits = False
            return
        first.meaning = second
        if isinstance(second, Unknown):
            second.is_general |= first.is_general
            second.is_wide |= first.is_wide

    def _same_parts(self, first: Unknown, second: Slot) -> bool:
        """Blocks that meet are presumed to be cut alike. Says whether that has settled it."""
        if isinstance(second, Unknown):
            is_alike = first.join is second.join and len(first.parts) == len(second.parts)
            pairs = [(find(a), find(b)) for a, b in zip(first.parts, second.parts, strict=True)] if is_alike else []
        else:
            waiting = list(dict.fromkeys(part for part in map(find, first.parts) if isinstance(part, Unknown)))
            settled = [part for part in map(find, first.parts) if not isinstance(part, Unknown)]
            pairs = []
            if first.join is sizes.plus:
                taken = [(-count, names) for part in settled for count, names in sizes.summands(part)]
                rest = sizes.of_summands([*sizes.summands(second), *taken])
                shares = [
                    sizes.of_summands([(1, names)]) for n, names in sizes.summands(rest) for _ in range(min(n, 99))
                ]
                if rest and len(waiting) == len(first.parts) - len(settled) == 1:
                    pairs = [(waiting[0], rest)]
                elif len(set(shares)) == 1 and len(shares) == len(first.parts) - len(settled):
                    pairs = [(part, shares[0]) for part in waiting]
        if not all(a == b or isinstance(a, Unknown) or isinstance(b, Unknown) for a, b in pairs):
            return False
        for a, b in pairs:
            self.same_size(a, b)
        if find(first) is not first or find(second) is not second:
            self.same_size(first, second)
            return True
        return False

    def presume_arrays(self, *drafts: Any) -> None:
        """Take these operands for vectors or matrices, unless the formula says otherwise."""

    def same(self, first: Form, second: Form) -> None:
        if first != second:
            self.same_size(first[0], second[0])
            self.same_size(first[1], second[1])

    def widen(self, slot: Slot) -> None:
        slot = find(slot)
        if isinstance(slot, Unknown):
            slot.is_wide = True
        self.fits &= slot != 1

    def multiply(self, factors: Sequence[Form]) -> Form:
        """The shape of a product. A row opens a bracket and a column closes it, as in A xᵀy."""
        waiting: list[Form | None] = []
        result: Form | None = None
        for rows, columns in map(current, factors):
            if rows == 1 and columns == 1:
                continue
            if rows == 1:
                waiting.append(result)
                result = (rows, columns)
            else:
                result = self._join(result, (rows, columns))
            if is_scalar(result):
                result = waiting.pop() if waiting else None
        for before in reversed(waiting):
            result = self._join(before, result) if result else before
        return result or SCALAR

    def _join(self, left: Form | None, right: Form) -> Form:
        if left is None:
            return right
        self.same_size(left[1], right[0])
        return left[0], right[1]


def is_dot_product(factors: Sequence[Form], position: int) -> bool:
    """Whether factors of known shapes make a column before this position, and one from there on."""
    left, right = factors[:position], factors[position:]
    if any(isinstance(slot, Unknown) for form in (*left, *right) for slot in current(form)):
        return False
    trial = Unifier()
    return is_column(trial.multiply(left)) and is_column(trial.multiply(right)) and trial.fits
