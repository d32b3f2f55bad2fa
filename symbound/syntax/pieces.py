"""A cursor over the commands and characters of a formula, with Unicode turned into the LaTeX that it stands for."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from symbound.errors import Unread
from symbound.source.lexer import Token, lex
from symbound.syntax.alphabet import COMBINING, letter
from symbound.syntax.lexemes import BLANK, Span, unread_at
from symbound.syntax.vocabulary import DIGRAPHS, UNICODE_SIGNS

_INVISIBLE = "\u200b\u2061\u2062\ufeff"
_COLONS = (":", r"\colon", r"\vcentcolon")


class Piece(NamedTuple):
    text: str
    span: Span
    gap: int = 0

    def unread(self, cause: str) -> Unread:
        return unread_at(self.text, self.span, cause)


class Cursor:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens, self.pieces, self.position = tokens, _pieces(tokens), 0
        self.closers: dict[int, int] = {}  # of each brace and \begin that is closed
        opened: dict[str, list[int]] = {"}": [], r"\end": []}
        for position, piece in enumerate(self.pieces):
            if piece.text in ("{", r"\begin"):
                opened["}" if piece.text == "{" else r"\end"].append(position)
            elif opened.get(piece.text):
                self.closers[opened[piece.text].pop()] = position

    def peek(self, offset: int = 0) -> str:
        position = self.position + offset
        return self.pieces[position].text if position < len(self.pieces) else ""

    def glued(self, offset: int = 0) -> str:
        """The same, unless a blank stands before it."""
        return self.peek(offset) if self.peek(offset) and not self.pieces[self.position + offset].gap else ""

    def ahead(self, count: int) -> str:
        return "".join(map(self.peek, range(count)))

    def accept(self, text: str) -> bool:
        found = self.peek() == text
        self.position += found
        return found

    def take(self, wanted_by: Piece) -> Piece:
        if self.peek() in ("", "}"):
            raise wanted_by.unread("its argument is missing")
        self.position += 1
        return self.pieces[self.position - 1]

    def raw_argument(self, owner: Piece) -> list[Piece]:
        """An argument that is not mathematics."""
        self.accept("*")
        first = self.position
        if self.take(owner).text != "{":
            return [self.pieces[first]]
        if first not in self.closers:
            raise owner.unread("its argument is never closed")
        self.position = self.closers[first] + 1
        return self.pieces[first + 1 : self.position - 1]

    def skip_option(self, pattern: str = r"[^]]*") -> None:
        texts = [self.peek(offset) for offset in range(24)] if self.peek() == "[" else []
        if "]" in texts and re.fullmatch(pattern, "".join(texts[1 : texts.index("]")])):
            self.position += texts.index("]") + 1

    def span_from(self, piece: Piece) -> Span:
        """From a piece to the last one that was taken."""
        return Span(piece.span.token, piece.span.first, self.pieces[self.position - 1].span.end)


def _pieces(tokens: Sequence[Token]) -> list[Piece]:
    pieces: list[Piece] = []
    gap, script = 0, ""
    for position, token in enumerate(tokens):
        text, span = token.text, Span(token, position, position + 1)
        mark, parts = ("", (text,)) if text.isascii() or len(text) > 1 else _in_ascii(text)
        if script != mark:
            pieces += [Piece(part, span) for part in ("}" if script else "") + (mark + "{" if mark else "")]
            script = mark
        if not token.fault and (text.isspace() or text in _INVISIBLE):
            gap = BLANK
            continue
        if text in COMBINING and pieces:
            pieces.insert(-1, pieces[-1]._replace(text="\\" + COMBINING[text]))
        elif text in ("=", ":", "*", ".") and (count := _joins(pieces, text, gap)):
            first, *others = pieces[-count:]
            joined = ":=" if first.text in _COLONS else "".join(piece.text for piece in (first, *others)) + text
            pieces[-count:] = [Piece(joined, first.span._replace(end=span.end), first.gap)]
        else:
            pieces += [Piece(part, span, gap) for part in parts]
        gap = 0
    return [*pieces, Piece("}", pieces[-1].span)] if script else pieces


def _joins(pieces: list[Piece], text: str, gap: int) -> int:
    """How many of the last pieces make one sign with this character, as in `<=` and `...`."""
    last = [piece.text for piece in pieces[-3:]]
    if text == "=" and last and last[-1] in _COLONS:
        return 1
    if text == "=" and last[-2:-1] and last[-2] in _COLONS and last[-1] == r"\!":
        return 2
    count = 2 if text == "." else 1
    is_script = last[-count - 1 : -count] in (["^"], ["_"])  # as in x^+= y
    is_glued = not gap and len(last) >= count and not any(piece.gap for piece in pieces[len(pieces) - count + 1 :])
    return count if is_glued and not is_script and "".join(last[-count:]) + text in DIGRAPHS else 0


@lru_cache(maxsize=1024)
def _in_ascii(character: str) -> tuple[str, tuple[str, ...]]:
    """The `^` or `_` of a raised or lowered character, and its LaTeX."""
    mark = {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(character).partition(" ")[0], "")
    plain = unicodedata.normalize("NFKC", character) if mark else character
    latex = r"\top" if character == "ᵀ" else UNICODE_SIGNS.get(plain) or letter(plain[0]) or plain
    if len(plain) == 1 and (parts := re.fullmatch(r"(\d)⁄(\d)", unicodedata.normalize("NFKC", plain))):
        latex = rf"\frac{parts[1]}{parts[2]}"
    return mark, (latex,) if latex in DIGRAPHS else tuple(token.text for token in lex(latex))
