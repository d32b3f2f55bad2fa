"""The units of a formula, each with one spelling and the place where it was written."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from operator import attrgetter
from typing import NamedTuple

from symbound.errors import Unread
from symbound.source.lexer import Token, join

SCRIPTS = ("SUB", "SUP", "LABEL", "PRIME", "BANG")  # a LABEL is a superscript that is part of a name, as in x^*
LAYOUT = ("TAB", "ROW")
TRANSPOSES = (r"\top", r"\mathrm{T}", r"\mathsf{T}", r"\mathbf{T}", r"\mathtt{T}")
UPRIGHT_D = r"\mathrm{d}"
ANY_D = rf"(?:{re.escape(UPRIGHT_D)}|(?<![A-Za-z\\])d) ?"  # a pattern for the d of a differential
BLANK, THIN, WIDE = 1, 2, 3  # the gaps before a lexeme
_TEXT = attrgetter("text")
_COMMAND_AT_END = re.compile(r"\\[A-Za-z]+$")


class Span(NamedTuple):
    """The tokens `first` to `end - 1` of a formula."""

    token: Token  # the first
    first: int
    end: int


class Lexeme(NamedTuple):
    """One of kind FAULT stands for something that could not be read, and its `text` says why."""

    kind: str
    text: str
    span: Span
    gap: int = 0
    inner: tuple[Lexeme, ...] = ()  # of a script, a differential or an array; the mathematics among words
    words: str = ""  # as written, if it was set as text
    note: tuple[Lexeme, ...] = ()  # over a relation

    def like(self, kind: str, text: str, *inner: Lexeme) -> Lexeme:
        """Another lexeme at the same place."""
        return Lexeme(kind, text, self.span, 0, inner)

    def is_(self, kind: str, *texts: str) -> bool:
        return self.kind == kind and self.text in texts


def unread(place: Lexeme, cause: str) -> Unread:
    return unread_at(spell([place]), place.span, cause)


def unread_at(shown: str, span: Span, cause: str) -> Unread:
    return Unread(f"cannot read `{shown[:40]}` at column {span.token.place.column}: {cause}")


def spell(lexemes: Iterable[Lexeme]) -> str:
    """Lexemes as LaTeX, the same however they were typed."""
    text = ""
    for lexeme in lexemes:
        piece = r"\operatorname{tr}" if lexeme.text == r"\tr" else lexeme.text
        if lexeme.kind in ("SUB", "SUP", "LABEL"):
            piece += "{" + spell(lexeme.inner) + "}"
        elif lexeme.inner:
            piece += f"[{spell(lexeme.inner)}]" if lexeme.kind == "ROOT" else spell(lexeme.inner)
        text += " " + piece if "\\" in text and piece[:1].isalpha() and _COMMAND_AT_END.search(text[-20:]) else piece
    return text


def as_written(lexemes: Iterable[Lexeme], tokens: Sequence[Token]) -> str:
    """Lexemes in the author's spelling, without what changes only their look. It is for showing, not for parsing."""
    pieces, end = list[str](), 0
    for lexeme in lexemes:
        if lexeme.span.end > end:
            start, end = max(end, lexeme.span.first), lexeme.span.end
            if lexeme.gap or lexeme.kind in LAYOUT:
                pieces.append(" ")
            if lexeme.note:
                pieces.append(lexeme.text)
            elif lexeme.kind not in LAYOUT:
                pieces += map(_TEXT, tokens[start:end])
    return join(pieces).strip()


def join_name(base: str, scripts: Sequence[Lexeme]) -> str:
    """A name with its subscript, primes and label in one order."""
    return base + spell(sorted(scripts, key=lambda script: ("SUB", "PRIME", script.kind).index(script.kind)))


def with_depths(lexemes: Iterable[Lexeme], depth: int = 0) -> Iterator[tuple[Lexeme, int]]:
    """Each lexeme with the number of brackets round it."""
    for lexeme in lexemes:
        depth = max(0, depth - (lexeme.kind == "CLOSE"))
        yield lexeme, depth
        depth += lexeme.kind == "OPEN"


def enclosed(lexemes: Sequence[Lexeme], opener: int) -> list[Lexeme]:
    """What stands between the bracket at a position and the one that closes it."""
    return [lexeme for lexeme, _ in takewhile(lambda pair: pair[1], with_depths(lexemes[opener + 1 :], 1))]


def split(lexemes: Iterable[Lexeme], kind: str, *texts: str) -> list[tuple[Lexeme, ...]]:
    """The stretches between the lexemes of a kind that stand outside all brackets."""
    parts: list[list[Lexeme]] = [[]]
    for lexeme, depth in with_depths(lexemes):
        if depth == 0 and lexeme.kind == kind and (not texts or lexeme.text in texts):
            parts.append([])
        else:
            parts[-1].append(lexeme)
    return list(map(tuple, parts))


def descendants(lexemes: Iterable[Lexeme]) -> Iterator[Lexeme]:
    for lexeme in lexemes:
        yield lexeme
        if lexeme.inner and lexeme.kind != "PROSE":
            yield from descendants(lexeme.inner)


def letters_in(lexemes: Iterable[Lexeme]) -> list[str]:
    return list(dict.fromkeys(lexeme.text for lexeme in descendants(lexemes) if lexeme.kind == "NAME"))


def is_word(name: str) -> bool:
    """Whether a name is an upright word, such as \\mathrm{KL}."""
    return name.startswith(r"\mathrm{") and len(name) > len(UPRIGHT_D)
