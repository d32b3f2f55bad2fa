"""Sizes that are not known yet, and what a product asks of them."""

from __future__ import annotations

from collections.abc import Sequence

from symbound.kernel.terms import SCALAR, Size


class Unknown:
    """A size to be found. It may come to stand for another one."""

    __slots__ = ("meaning", "is_general", "is_wide")

    def __init__(self, is_general: bool = False) -> None:
        self.meaning: Size | Unknown | None = None
        self.is_general = is_general  # it is 1 only where the formula forces that
        self.is_wide = False  # it is never 1


Slot = Size | Unknown
Form = tuple[Slot, Slot]


def find(slot: Slot) -> Slot:
    root = slot
    while isinstance(root, Unknown) and root.meaning is not None:
        root = root.meaning
    if isinstance(slot, Unknown) and slot is not root:
        slot.meaning = root
    return root


def current(form: Form) -> Form:
    return find(form[0]), find(form[1])


def is_scalar(form: Form) -> bool:
    return current(form) == SCALAR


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
        if not isinstance(first, Unknown):
            first, second = second, first
        if not isinstance(first, Unknown) or (first.is_wide and second == 1):
            self.fits = False
            return
        first.meaning = second
        if isinstance(second, Unknown):
            second.is_general |= first.is_general
            second.is_wide |= first.is_wide

    def same(self, first: Form, second: Form) -> None:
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
