"""A side that cannot be read for one stray bracket or comma, as it would be without that."""

from collections.abc import Iterator, Sequence
from itertools import islice

from symbound.syntax.formulas import Formula
from symbound.syntax.lexemes import SCRIPTS, Lexeme, spell

_PAIRS = {"(": ")", "[": "]"}
_MAX_CHOICES = 3


def _without(lexemes: Sequence[Lexeme], k: int) -> tuple[Lexeme, ...]:
    return *lexemes[:k], *lexemes[k + 1 :]


def _choices(lexemes: Sequence[Lexeme]) -> Iterator[tuple[Lexeme, ...]]:
    texts = [lexeme.text for lexeme in lexemes]
    for opener, closer in _PAIRS.items():
        surplus = texts.count(opener) - texts.count(closer)
        yield from [(*lexemes, lexemes[-1].like("CLOSE", closer))] * (surplus == 1)
        strays = (k for k, text in enumerate(texts) if text == {1: opener, -1: closer}.get(surplus))
        bare = (k for k in strays if not any(one.kind in SCRIPTS for one in lexemes[k + 1 : k + 2]))
        yield from (_without(lexemes, k) for k in sorted(bare, reverse=surplus < 0))
    commas = (k for k, text in enumerate(texts[:-1]) if text == "," and lexemes[k + 1].kind == "CLOSE")
    yield from (_without(lexemes, k) for k in commas)


def mended(side: Formula) -> list[Formula]:
    """The likeliest first. A side that can be read is the only one."""
    if not side or not side.fault:
        return [side]
    formulas = (Formula(lexemes, spell(lexemes), side.tokens) for lexemes in _choices(side.lexemes))
    return list(islice({one.spelling: one for one in formulas if not one.fault}.values(), _MAX_CHOICES))
