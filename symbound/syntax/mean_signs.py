"""The letter that a document uses in place of 𝔼, as a bold or a plain E. Its use in all formulas shows that."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import takewhile
from typing import NamedTuple

from symbound.syntax.lexemes import SCRIPTS, TRANSPOSES, Lexeme, spell

MEAN = r"\mathbb{E}"
_LETTERS = (r"\mathbf{E}", r"\mathsf{E}", r"\mathrm{E}", "E")
_STARTS_AN_OPERAND = ("NAME", "OPEN", "BAR", "OPERATOR", "FRACTION", "ROOT", "INTEGRAL", "ACCENT")
_TELLING = ("[", r"\|", r"\langle", r"\sum")  # seldom after a factor
_RANDOM = (r"\xi", r"\zeta")


class _Use(NamedTuple):
    sign: Lexeme
    name: str  # with its subscript
    following: str  # the start of its operand, and empty if it stands as a value


def _uses(lexemes: Sequence[Lexeme], in_a_script: bool = False) -> Iterator[_Use]:
    for k, one in enumerate(lexemes):
        if one.inner and one.kind != "PROSE":
            yield from _uses(one.inner, one.kind == "SUB")
        if one.kind != "NAME" or one.text not in (MEAN, *_LETTERS):
            continue
        scripts = list(takewhile(lambda other: other.kind in SCRIPTS, lexemes[k + 1 :]))
        after = lexemes[k + 1 + len(scripts) :][:1]
        is_in_bars = sum(other.kind == "BAR" for other in lexemes[:k]) % 2 and after and after[0].kind == "BAR"
        is_raised = any(spell(other.inner) in (*TRANSPOSES, "T", "-1", "2") for other in scripts if other.kind == "SUP")
        is_value = in_a_script or not after or after[0].kind not in _STARTS_AN_OPERAND or is_in_bars or is_raised
        name = one.text + spell(other for other in scripts if other.kind != "SUP")
        yield _Use(one, name, "" if is_value else "[" if r"\sim" in name else after[0].text)


def _is_telling(use: _Use) -> bool:
    return (
        use.following in _TELLING or use.following in _RANDOM or bool(use.following and use.sign.text == r"\mathsf{E}")
    )


def signs_for_the_mean(formulas: Iterable[Sequence[Lexeme]]) -> frozenset[str]:
    """Each with its subscript. None of them stands anywhere as a value."""
    uses = [use for lexemes in formulas for use in _uses(lexemes)]
    counts = Counter(use.sign.text for use in uses)
    values = {use.name for use in uses if not use.following}
    told = {use.sign.text for use in uses if _is_telling(use)} - values - {MEAN}
    return (
        frozenset(use.name for use in uses if use.sign.text in told and counts[use.sign.text] > counts[MEAN]) - values
    )


def with_one_sign(lexemes: Sequence[Lexeme], signs: Set[str]) -> tuple[Lexeme, ...]:
    """A plain E before a round bracket may still be a function."""
    means = {use.sign for use in _uses(lexemes) if use.name in signs and (use.sign.text, use.following) != ("E", "(")}

    def changed(one: Lexeme) -> Lexeme:
        if one in means:
            return one._replace(text=MEAN)
        return one._replace(inner=tuple(map(changed, one.inner))) if one.inner else one

    return tuple(map(changed, lexemes)) if means else tuple(lexemes)
