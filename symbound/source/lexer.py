"""The one lexer: text to TeX's tokens, each with the place where it was written."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

PARAGRAPH = "\n\n"

TOKEN = re.compile(r"\\[A-Za-z]+|\\.|%[^\n]*(?:\n[ \t]*(?![ \t\n]))?|\s+|.", re.DOTALL)


class Place(NamedTuple):
    """Lines and columns count from 1, in characters."""

    file: str
    line: int
    cell: str = ""  # in a notebook, such as "cell 3, line 2"
    column: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" + (f" ({self.cell})" if self.cell else "")


class Source:
    """The text of a file, or of a notebook's cell with the line of the file on which each of its lines stands."""

    def __init__(self, file: str, text: str, cell: int = 0, lines: Sequence[int] = ()) -> None:
        self.file, self.text, self._cell, self._lines = file, text, cell, lines
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def line(self, number: int) -> str:
        starts = self.line_starts
        return self.text[starts[number - 1] : starts[number] - 1 if number < len(starts) else None]

    def place(self, offset: int) -> Place:
        line = bisect_right(self.line_starts, offset)
        column = offset - self.line_starts[line - 1] + 1
        if self._cell:
            return Place(self.file, self._lines[line - 1], f"cell {self._cell}, line {line}", column)
        return Place(self.file, line, "", column)


class Token(NamedTuple):
    """A command, a character, a blank or a `PARAGRAPH`. What a macro produced has the span of the macro's use."""

    text: str
    source: Source
    start: int
    end: int
    final: bool = False  # never expanded again
    fault: str = ""  # why what stands here could not be followed

    @property
    def place(self) -> Place:
        return self.source.place(self.start)


def token_of(match: re.Match[str], source: Source) -> Token:
    text = match[0]
    if text.isspace():
        text = PARAGRAPH if text.count("\n") > 1 else " "
    elif text[0] == "\\" and text[1:].isspace():
        text = "\\ "
    return Token(text, source, match.start(), match.end())


def lex(text: str) -> list[Token]:
    """The tokens of a text that has no macros, without its comments."""
    source = Source("", text)
    return [token_of(match, source) for match in TOKEN.finditer(text) if match[0][0] != "%"]


def join(pieces: Iterable[str]) -> str:
    """Tokens as text to show. A command is kept apart from a letter after it."""
    text: list[str] = []
    for piece in pieces:
        if not piece or (piece.isspace() and (not text or text[-1] == " ")):
            continue
        if text and piece[0].isalpha() and text[-1][0] == "\\" and text[-1][1:].isalpha():
            text.append(" ")
        text.append(" " if piece.isspace() else piece)
    return "".join(text[:-1] if text and text[-1] == " " else text)
