"""The layout of a formula. It is made once from a term, and then written as LaTeX, plain text or MathML."""

from __future__ import annotations

from typing import Literal, NamedTuple

Kind = Literal[
    "letter", "number", "binary", "relation", "sign", "function", "large", "comma", "space", "words", "bracket"
]


class Glyph(NamedTuple):
    latex: str
    text: str
    kind: Kind = "letter"


class Row(NamedTuple):
    items: tuple[Box, ...]


class Quotient(NamedTuple):
    top: Box
    bottom: Box


class Root(NamedTuple):
    body: Box


class Script(NamedTuple):
    base: Box
    below: Box | None = None
    above: Box | None = None


class Fence(NamedTuple):
    body: Box
    open: str = "("  # as in LaTeX
    close: str = ")"


class Styled(NamedTuple):
    """An accent or a font."""

    command: str
    body: Box


class Name(NamedTuple):
    """The name of a symbol: its spelling in LaTeX, known to be harmless, and its layout."""

    latex: str
    body: Box


class Table(NamedTuple):
    """A matrix that is written out, in square brackets."""

    rows: tuple[tuple[Box, ...], ...]


Box = Glyph | Row | Quotient | Root | Script | Fence | Styled | Name | Table

PLUS, MINUS, NEGATIVE = Glyph("+", "+", "binary"), Glyph("-", "−", "binary"), Glyph("-", "−", "sign")
DOT, SLASH, COMMA = Glyph(r"\cdot", "·", "binary"), Glyph("/", "/", "sign"), Glyph(",", ",", "comma")
TIMES = Glyph("", "", "space")  # between factors that stand side by side
THIN = Glyph(r"\,", " ", "space")
PRIME = Glyph("'", "′", "sign")
PARTIAL = Glyph(r"\partial", "∂")
SPACE = Glyph("\\ ", " ", "space")  # between words
DOTS = Glyph(r"\dots", "…", "sign")


def row(*items: Box) -> Box:
    flat: list[Box] = []
    for item in items:
        flat += item.items if isinstance(item, Row) else (item,)
    return flat[0] if len(flat) == 1 else Row(tuple(flat))


def items_of(box: Box) -> tuple[Box, ...]:
    return box.items if isinstance(box, Row) else (box,)


def head_of(box: Box) -> Box:
    """Without its scripts."""
    return box.base if isinstance(box, Script) else box


def is_kind(box: Box, *kinds: Kind) -> bool:
    return isinstance(box, Glyph) and box.kind in kinds


def is_tall(box: Box) -> bool:
    """Whether brackets round it have to grow."""
    match box:
        case Quotient():
            return True
        case Table(rows):
            return len(rows) > 1
        case Row(items):
            return any(map(is_tall, items))
        case Root(body) | Fence(body) | Script(body):
            return is_tall(body)
    return is_kind(box, "large")


def last_of(box: Box) -> Box:
    """The rightmost part, looking into a name."""
    items = items_of(box)
    return box if not items else last_of(items[-1].body) if isinstance(items[-1], Name) else items[-1]


def has_superscript(box: Box) -> bool:
    """Whether it ends in a superscript or a prime, so that TeX would take no other."""
    last = last_of(box)
    return last == PRIME or (isinstance(last, Script) and (last.above is not None or has_superscript(last.base)))


def has_subscript(box: Box) -> bool:
    last = last_of(box)
    return isinstance(last, Script) and (last.below is not None or has_subscript(last.base))
