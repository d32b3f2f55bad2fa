"""TeX's tokens, each with the place where it was written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from symbound.errors import InputError
from symbound.source.lexer import PARAGRAPH, TOKEN, Place, Source, Token
from symbound.source.limits import MAX_TOKENS

_TOKEN_IN_PACKAGE = re.compile(r"\\[A-Za-z@]+|" + TOKEN.pattern, re.DOTALL)
_PROSE = re.compile(r"[^\\%${}]+")
_GIVEN = re.compile(r"%+\s*symbound\s*:(.*)", re.IGNORECASE)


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
        pattern = _TOKEN_IN_PACKAGE if reader.in_package else TOKEN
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
