"""A formula on x_t at another time: x_{t+1}, x_k or x_0. And one on μ_a for another member: μ_{a*}."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from symbound.syntax.alphabet import core
from symbound.syntax.formulas import Formula, related
from symbound.syntax.lexemes import SCRIPTS, Lexeme, spell

_POINTS = (*"uwxyz", r"\theta")
_TIME = re.compile(r"_\{(?P<below>[^{}]*)\}|\^\{[(\[](?P<above>[^{}]*)[)\]]\}")
_SHIFTED = re.compile(r"(?P<letter>[A-Za-z]|\\(?!max|min|inf|sup|star|ast)[a-z]+)?(?P<shift>(?(letter)[-+]|)\d{1,3})?")


class Time(NamedTuple):
    """`letter + shift`. The letter is empty for a number."""

    letter: str
    shift: int

    def __str__(self) -> str:
        return self.letter + f"{self.shift:+}" * bool(self.shift) if self.letter else str(self.shift)


STARTS = (Time("", 0), Time("", 1))


@lru_cache(maxsize=4096)
def timed(name: str) -> tuple[str, Time] | None:
    """A name such as x_{t+1} or w^{(k)}, as the rest of it and its time."""
    for script in reversed(list(_TIME.finditer(name))):
        if time := time_in(script["below"] or script["above"] or ""):
            return name[: script.start()] + script[0][0] + name[script.end() :], time
    return None


def time_in(index: str) -> Time | None:
    time = _SHIFTED.fullmatch(index or "?")
    return time and Time(time["letter"] or "", int(time["shift"] or 0))


@lru_cache(maxsize=1024)
def at_time(formula: Formula, letter: str, time: Time) -> Formula | None:
    """With a time in place of a letter. None if the formula binds that letter, or the time's."""
    if formula.sides is None or {letter, time.letter} & formula.usage.indices:
        return None
    left, sign, right = formula.sides
    sides = [tuple(shifted(side.lexemes, letter, time)) for side in (left, right)]
    return related(Formula(sides[0], spell(sides[0])), sign, Formula(sides[1], spell(sides[1])))


def shifted(lexemes: Sequence[Lexeme], letter: str, time: Time, in_script: bool = False) -> Iterator[Lexeme]:
    skip = 0
    for k, lexeme in enumerate(lexemes):
        before, after = lexemes[max(0, k - 1) : k], lexemes[k + 1 : k + 4]
        if skip:
            skip -= 1
        elif not lexeme.is_("NAME", letter) or (after and _is_part_of_the_name(after[0], letter)):
            yield lexeme._replace(inner=tuple(shifted(lexeme.inner, letter, time, lexeme.kind in SCRIPTS)))
        elif in_script and all(one.kind in ("OPEN", "SEPARATOR") or one.text == "+" for one in before) and _ends(after):
            is_offset = (
                [one.kind for one in after[:2]] == ["SIGN", "NUMBER"] and after[1].text.isdigit() and _ends(after[2:])
            )
            skip, shift = 2 * is_offset, int(after[0].text + after[1].text[:6]) if is_offset else 0
            yield from _spelled(time._replace(shift=time.shift + shift), lexeme)
        elif time.letter and not time.shift:
            yield from _spelled(time, lexeme)
        else:
            yield from (lexeme.like("OPEN", "("), *_spelled(time, lexeme), lexeme.like("CLOSE", ")"))


def _is_part_of_the_name(script: Lexeme, letter: str) -> bool:
    """As in xₜ and x*, and in the iterates x⁽ᵗ⁾ and xᵏ."""
    is_counted = script.kind == "SUP" and script.inner[0].text in "(kt" and core(letter) in _POINTS
    return script.kind in ("SUB", "LABEL", "PRIME") or is_counted


def _ends(after: Sequence[Lexeme]) -> bool:
    return not after or after[0].kind in ("SIGN", "CLOSE", "SEPARATOR")


def _spelled(time: Time, place: Lexeme) -> Iterator[Lexeme]:
    yield from [place.like("NAME", time.letter)] * bool(time.letter)
    yield from [place.like("SIGN", "-" if time.shift < 0 else "+")] * (
        time.shift < 0 or bool(time.letter and time.shift)
    )
    yield from [place.like("NUMBER", str(abs(time.shift)))] * bool(time.shift or not time.letter)


def at_member(formula: Formula, letter: str, member: Sequence[Lexeme]) -> Formula | None:
    """With μ_{a*} for μ_a. None if the formula binds that letter."""
    if formula.sides is None or letter in formula.usage.indices:
        return None

    def put_in(lexemes: Sequence[Lexeme]) -> Iterator[Lexeme]:
        for lexeme, after in zip(lexemes, (*lexemes[1:], None), strict=False):
            is_own = lexeme.is_("NAME", letter) and not (after and after.kind in ("SUB", "LABEL", "PRIME"))
            yield from member if is_own else [lexeme._replace(inner=tuple(put_in(lexeme.inner)))]

    left, sign, right = formula.sides
    sides = [tuple(put_in(side.lexemes)) for side in (left, right)]
    return related(Formula(sides[0], spell(sides[0])), sign, Formula(sides[1], spell(sides[1])))


def subscripts_in(lexemes: Sequence[Lexeme]) -> Iterator[tuple[str, tuple[Lexeme, ...]]]:
    """Each name that has a subscript of one name, such as a or Aₜ, with that."""
    for lexeme, after in pairwise(lexemes):
        is_one_name = after.kind == "SUB" and [one.kind for one in after.inner if one.kind not in SCRIPTS] == ["NAME"]
        yield from [(lexeme.text, after.inner)] * (lexeme.kind == "NAME" and is_one_name)
