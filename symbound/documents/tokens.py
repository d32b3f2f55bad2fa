"""TeX's tokens, each with the place where it was written."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from symbound.documents.limits import MAX_TOKENS
from symbound.errors import InputError

PARAGRAPH = "\n\n"
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|%[^\n]*(?:\n[ \t]*(?![ \t\n]))?|\s+|.", re.DOTALL)
_TOKEN_IN_PACKAGE = re.compile(r"\\[A-Za-z@]+|" + _TOKEN.pattern, re.DOTALL)
_PROSE = re.compile(r"[^\\%${}]+")
_GIVEN = re.compile(r"%+\s*symbound\s*:(.*)", re.IGNORECASE)


class Place(NamedTuple):
    file: str
    line: int
    cell: str = ""  # in a notebook, such as "cell 3, line 2"

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" + (f" ({self.cell})" if self.cell else "")


class Source:
    """The text of a file, or of a notebook's cell with the line of the file on which each of its lines stands."""

    def __init__(self, file: str, text: str, cell: int = 0, lines: Sequence[int] = ()) -> None:
        self.file, self.text, self._cell, self._lines = file, text, cell, lines
        self._starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def place(self, offset: int) -> Place:
        line = bisect_right(self._starts, offset)
        if self._cell:
            return Place(self.file, self._lines[line - 1], f"cell {self._cell}, line {line}")
        return Place(self.file, line)


class Token(NamedTuple):
    """What a macro produced has the span of the macro's use."""

    text: str
    source: Source
    start: int
    end: int
    final: bool = False  # never expanded again
    fault: str = ""  # it stands for something that could not be read

    @property
    def place(self) -> Place:
        return self.source.place(self.start)


@dataclass
class Reader:
    """A position in a source, and the tokens put back before it."""

    source: Source
    position: int
    end: int
    in_package: bool = False  # @ is a letter
    pending: list[Token] = field(default_factory=list)


class Stream:
    """The tokens of a stack of sources. Comments are dropped, but for those addressed to symbound."""

    def __init__(self) -> None:
        self.readers: list[Reader] = []
        self.directives: list[tuple[str, Place]] = []
        self.pushed = 0  # tokens produced since one last came from a source
        self._spent = 0

    def open(self, source: Source, start: int = 0, end: int | None = None, in_package: bool = False) -> None:
        self.readers.append(Reader(source, start, len(source.text) if end is None else end, in_package))

    def take(self) -> Token | None:
        """The next token of the innermost source, or None at its end."""
        reader = self.readers[-1]
        if reader.pending:
            return reader.pending.pop()
        self.pushed = 0
        pattern = _TOKEN_IN_PACKAGE if reader.in_package else _TOKEN
        while match := pattern.match(reader.source.text, reader.position, reader.end):
            text, reader.position = match[0], match.end()
            self.spend(1)
            if text[0] == "%":
                if directive := _GIVEN.match(text):
                    self.directives.append((directive[1], reader.source.place(match.start())))
                continue
            if text.isspace():
                text = PARAGRAPH if text.count("\n") > 1 else " "
            return Token("\\ " if text == "\\\n" else text, reader.source, match.start(), match.end())
        return None

    def push(self, tokens: Sequence[Token]) -> None:
        self.readers[-1].pending.extend(reversed(tokens))

    def spend(self, count: int) -> None:
        self._spent += count
        if self._spent > MAX_TOKENS:
            reader = self.readers[-1]
            raise InputError(
                f"{reader.source.place(reader.position)}: with its macros expanded, the document has more than "
                f"the limit of {MAX_TOKENS:,} tokens"
            )

    def prose(self) -> str:
        """The plain text that comes next, in one piece."""
        reader = self.readers[-1]
        if reader.pending or not (match := _PROSE.match(reader.source.text, reader.position, reader.end)):
            return ""
        reader.position = match.end()
        return match[0]

    def skip_past(self, pattern: str) -> bool:
        """Pass over raw text, as `verbatim` does. False if the pattern never comes."""
        reader = self.readers[-1]
        match = re.compile(pattern).search(reader.source.text, reader.position, reader.end)
        reader.position = match.end() if match else reader.end
        return match is not None

    def accept(self, text: str, spaces: bool = True) -> Token | None:
        """Take the next token, after any spaces, if it is this one."""
        seen = []
        while token := self.take():
            if token.text == text:
                return token
            seen.append(token)
            if token.text != " " or not spaces:
                break
        self.push(seen)
        return None

    def argument(self) -> list[Token]:
        """One token, or a group without its braces."""
        while (token := self.take()) and token.text == " ":
            pass
        if token is None:
            return []
        return self._enclosed(token, "}") if token.text == "{" else [token]

    def option(self) -> list[Token] | None:
        opener = self.accept("[")
        return self._enclosed(opener, "]") if opener else None

    def _enclosed(self, opener: Token, closer: str) -> list[Token]:
        tokens: list[Token] = []
        depth = 0
        while token := self.take():
            if depth <= 0 and token.text == closer:
                return tokens
            tokens.append(token)
            depth += (token.text == "{") - (token.text == "}")
        self.spend(len(tokens))
        self.push(tokens)
        return [opener._replace(text="", fault=f"this {opener.text} is never closed")]

    def word(self) -> str:
        """An argument as text."""
        return "".join(token.text for token in self.argument()).strip()


def join(pieces: Iterable[str]) -> str:
    """Tokens as text. A command is kept apart from a letter after it."""
    text: list[str] = []
    for piece in pieces:
        if not piece or (piece.isspace() and (not text or text[-1] == " ")):
            continue
        if text and piece[0].isalpha() and text[-1][0] == "\\" and text[-1][1:].isalpha():
            text.append(" ")
        text.append(" " if piece.isspace() else piece)
    return "".join(text[:-1] if text and text[-1] == " " else text)
