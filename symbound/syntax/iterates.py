"""Superscripts that count iterations: x^k is read as x^{(k)} where a document shows that it is no power."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from symbound.syntax.alphabet import core, is_bold, is_capital
from symbound.syntax.formulas import Formula, related
from symbound.syntax.lexemes import SCRIPTS, UPRIGHT_D, Lexeme, descendants, spell
from symbound.syntax.vocabulary import ASSIGNS

Iterates = frozenset[tuple[str, str]]  # (x, k) for x^k

_COUNT = re.compile(r"(?P<letter>[i-nrstKN]|\\ell|\\tau) ?(?P<shift>[-+]\d)?|[01]")
_POLICY = r"\pi"
_CALCULUS = (r"\partial", r"\int", "d", UPRIGHT_D)


class _Raised(NamedTuple):
    """A letter with a superscript that could be a count."""

    start: int
    end: int
    script: Lexeme
    base: str
    letter: str  # empty for a number
    is_shifted: bool


def _raised(lexemes: Sequence[Lexeme]) -> Iterator[_Raised]:
    for start, base in enumerate(lexemes):
        end = start + 1
        while base.kind == "NAME" and end < len(lexemes) and lexemes[end].kind in SCRIPTS:
            end += 1
        for script in lexemes[start + 1 : end] if base.text not in ("e", r"\mathrm{e}") else ():
            if script.kind == "SUP" and (count := _COUNT.fullmatch(spell(script.inner))):
                yield _Raised(start, end, script, base.text, count["letter"] or "", bool(count["shift"]))
            elif script.kind == "SUP" and _is_a_policy(script.inner):
                yield _Raised(start, end, script, base.text, _POLICY, False)


def _is_a_policy(lexemes: Sequence[Lexeme]) -> bool:
    return core(lexemes[0].text) == _POLICY and all(lexeme.kind in SCRIPTS for lexeme in lexemes[1:])


def iterates_in(rows: Iterable[Sequence[Lexeme]]) -> Iterates:
    lines = ([lexeme for lexeme in row if lexeme.kind != "TAB"] for row in rows)
    return frozenset(
        (one.base, one.letter) for row in lines for one in _raised(row) if one.letter and _is_no_power(one, row)
    )


def _is_no_power(one: _Raised, row: Sequence[Lexeme]) -> bool:
    """It is a bold vector, a gradient is taken at it, it is measured from x*, or an update rule gives it."""
    before, after = row[: one.start], row[one.end :]
    if one.letter == _POLICY:  # as in V^π(s), P^{π*} and ‖v^π − v*‖, where a lone x^π may be a power
        is_decorated = [lexeme.text for lexeme in one.script.inner] != [_POLICY]
        return (
            is_decorated
            or is_capital(one.base)
            or any(lexeme.text in ("(", r"\|") for lexeme in (*before[-1:], *after[:1]))
        )
    if not is_capital(one.base) and (is_bold(one.base) or _ends_in_a_gradient(before)):
        return True
    kin = [other for other in _raised(row) if other.base == one.base and other.start != one.start]
    if [lexeme.text for lexeme in after[:2]] == ["-", one.base] and not is_capital(one.base):
        is_starred = after[2:3] and after[2].kind == "LABEL" and spell(after[2].inner) in ("*", r"\star", r"\ast")
        is_in_a_norm = before and before[-1].text == r"\|" and any(other.start == one.end + 1 for other in kin)
        if is_starred or is_in_a_norm:
            return True
    is_updated = not before and one.is_shifted and after and after[0].text in ("=", ":=", ASSIGNS)
    if is_updated and one.end - one.start > 2 and not kin:  # π_k^{l+1} = Σ w_{ik}^l
        return any(other.letter == one.letter and not other.is_shifted for other in _raised(row))
    is_always_raised = sum(lexeme.text == one.base for lexeme in descendants(row)) == len(kin) + 1
    has_others = any(lexeme.kind == "NAME" and lexeme.text != one.base for lexeme in after)
    return bool(is_updated and is_always_raised and has_others and any(other.letter == one.letter for other in kin))


def _ends_in_a_gradient(before: Sequence[Lexeme]) -> bool:
    last = [lexeme for lexeme in before[-6:] if lexeme.kind not in SCRIPTS][-3:]
    return [lexeme.kind for lexeme in last[1:]] == ["NAME", "OPEN"] and last[0].text == r"\nabla"


def with_iterates(lexemes: Sequence[Lexeme], iterates: Iterates) -> tuple[Lexeme, ...]:
    """Under a derivative or an integral by x, x^k stays a power."""
    bases = {base for base, _ in iterates}
    variables = {
        lexeme.text
        for before, lexeme in zip(lexemes, lexemes[1:], strict=False)
        if before.text in _CALCULUS and lexeme.text in bases
    }
    counts = {
        one.script
        for one in _raised(lexemes)
        if one.base not in variables and ((one.base, one.letter) in iterates or (not one.letter and one.base in bases))
    }
    counts |= _last_iterates(lexemes, {one.base for one in _raised(lexemes) if one.script in counts})

    def changed(lexeme: Lexeme) -> Lexeme:
        if lexeme in counts:
            return _bracketed(lexeme)
        return (
            lexeme._replace(inner=with_iterates(lexeme.inner, iterates)) if lexeme.inner and not variables else lexeme
        )

    return tuple(map(changed, lexemes))


def _last_iterates(lexemes: Sequence[Lexeme], bases: set[str]) -> set[Lexeme]:
    """Beside xᵏ, x^K is the last one. So is x^T, where no factor follows it."""
    ends = (
        script
        for base, script, after in zip(lexemes, lexemes[1:], lexemes[2:], strict=False)
        if base.text in bases and script.kind == "SUP" and after.kind in ("CLOSE", "SIGN")
    )
    return {script for script in ends if re.fullmatch(r"[KNT] ?([-+]1)?", spell(script.inner))}


def _bracketed(script: Lexeme) -> Lexeme:
    return script._replace(inner=(script.like("OPEN", "("), *script.inner, script.like("CLOSE", ")")))


def as_iterates(formula: Formula, iterates: Iterates) -> Formula:
    if formula.sides:
        left, right = (as_iterates(side, iterates) for side in formula.sides[::2])
        return formula if (left, right) == formula.sides[::2] else related(left, formula.sides[1], right)
    lexemes = with_iterates(formula.lexemes, iterates)
    return formula if lexemes == formula.lexemes else Formula(lexemes, formula.written, formula.tokens, formula.notes)


def read_as_iterates(formulas: Iterable[Formula]) -> Iterates:
    """Those whose brackets were not written."""
    pairs = ((one.lexemes[k - 2 : k], x) for one in formulas for k, x in enumerate(one.lexemes) if x.kind == "SUP")
    return frozenset(
        (name.text, script.inner[1].text)
        for before, script in pairs
        if script.inner[0] == script.like("OPEN", "(")
        for name in [lexeme for lexeme in before if lexeme.kind == "NAME"][-1:]
    )


def possible_iterates(formula: Formula) -> Iterates:
    """What holds for any sequence α^{(k)} holds for the powers α^k too, so long as nothing varies α."""
    if any(lexeme.text in (*_CALCULUS, r"\lim") for lexeme in formula.lexemes):
        return frozenset()
    raised = list(_raised(formula.lexemes))
    counts = Counter(lexeme.text for lexeme in descendants(formula.lexemes)) - Counter(one.base for one in raised)
    return frozenset((one.base, one.letter) for one in raised if one.letter and one.base not in counts)
