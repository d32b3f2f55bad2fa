"""TeX's tokens from a stack of sources, and the arguments that they make up."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from symbound.errors import InputError
from symbound.source.lexer import TOKEN, Source, Token, token_of
from symbound.source.limits import MAX_TOKENS

IN_PACKAGE = re.compile(r"\\[A-Za-z@]+|" + TOKEN.pattern, re.DOTALL)
IN_EXPL3 = re.compile(r"\\[A-Za-z@_:]+|" + TOKEN.pattern, re.DOTALL)
_SHORT = 2000  # tokens
_PROSE = re.compile(r"[^\\%${}]+")
_GIVEN = re.compile(r"%+\s*symbound\s*:(.*)", re.IGNORECASE)


class Directive(NamedTuple):
    """A comment that is addressed to symbound."""

    text: str
    source: Source
    start: int


@dataclass
class Reader:
    """A position in a source, and the tokens put back before it."""

    source: Source
    position: int
    end: int
    pattern: re.Pattern[str] = TOKEN
    pending: list[Token] = field(default_factory=list)
    is_included: bool = False  # what includes it goes on at its end
    is_silent: bool = False  # only its definitions count
    is_package: bool = False  # a style or a class, or a file that one includes
    folders: tuple[str, ...] = ()  # of the \import commands round it, the innermost first
    options: Sequence[str] | None = None  # of a package, where they are known
    branches: int = 0  # conditionals that were open at its start


def text_of(tokens: Sequence[Token]) -> str:
    return "".join(token.text for token in tokens).strip()


def is_word(text: str) -> bool:
    """Whether this is a command after which TeX skips spaces."""
    return text[:1] == "\\" and (text[-1].isalpha() or len(text) > 2)


class Stream:
    def __init__(self) -> None:
        self.readers: list[Reader] = []
        self.directives: deque[Directive] = deque()
        self._spent = 0
        self._reach: dict[str, int] = {}  # a closer that was once sought far in vain is sought only nearby

    @contextmanager
    def opened(self, source: Source, start: int = 0, end: int | None = None) -> Iterator[Reader]:
        depth = len(self.readers)
        is_package = bool(depth) and self.readers[-1].is_package
        self.readers.append(Reader(source, start, len(source.text) if end is None else end, is_package=is_package))
        yield self.readers[-1]
        del self.readers[depth:]

    @contextmanager
    def only(self, tokens: Sequence[Token]) -> Iterator[None]:
        """Read these tokens with nothing after them."""
        reader = self.readers[-1]
        with self.opened(reader.source, reader.position, reader.position):
            self.push(tokens)
            yield

    def take(self) -> Token | None:
        """The next token of the innermost source, or None at its end."""
        reader = self.readers[-1]
        if reader.pending:
            return reader.pending.pop()
        while match := reader.pattern.match(reader.source.text, reader.position, reader.end):
            reader.position = match.end()
            self.spend(1)
            if match[0][0] != "%":
                return token_of(match, reader.source)
            if directive := _GIVEN.match(match[0]):
                self.directives.append(Directive(directive[1], reader.source, match.start()))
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

    @property
    def position(self) -> int:
        reader = self.readers[-1]
        return reader.pending[-1].start if reader.pending else reader.position

    def forget(self, start: int, end: int) -> None:
        """Drop the hypotheses in a stretch that is not printed."""
        if self.directives and self.directives[-1].start >= start:
            source = self.readers[-1].source
            later = []
            while self.directives and self.directives[-1].source is source and self.directives[-1].start >= start:
                later.append(self.directives.pop())
            self.spend(len(later))
            self.directives.extend(directive for directive in reversed(later) if directive.start >= end)

    def prose(self) -> str:
        """The plain text that comes next, in one piece."""
        reader = self.readers[-1]
        if reader.pending or not (match := _PROSE.match(reader.source.text, reader.position, reader.end)):
            return ""
        reader.position = match.end()
        return match[0]

    def skip_to_end(self, names: Sequence[str]) -> bool:
        """Pass over raw text, as `verbatim` does, up to the \\end of one of these. False if none comes."""
        reader = self.readers[-1]
        ending = re.compile(rf"\\end\s*\{{({'|'.join(map(re.escape, names))})\}}")
        while reader.pending:
            if reader.pending[-1].text == r"\end" and ending.match(text_of(reader.pending[:-50:-1])):
                return True
            reader.pending.pop()
        match = ending.search(reader.source.text, reader.position, reader.end)
        reader.position = match.start() if match else reader.end
        return match is not None

    def peek(self) -> Token | None:
        """The token that comes next, after any spaces. Nothing is taken."""
        seen = []
        while token := self.take():
            seen.append(token)
            if token.text != " ":
                break
        self.push(seen)
        return token

    def visible(self) -> Token | None:
        while (token := self.take()) and token.text == " ":
            pass
        return token

    def accept(self, text: str, spaces: bool = True) -> Token | None:
        """Take the next token, after any spaces, if it is this one."""
        if spaces and text != " ":
            return self.visible() if (token := self.peek()) and token.text == text else None
        if (token := self.take()) and token.text != text:
            self.push([token])
            return None
        return token

    def argument(self) -> list[Token]:
        """One token, or a group without its braces."""
        token = self.visible()
        if token and token.text == "}":
            self.push([token])
        return (
            [] if token is None or token.text == "}" else self._enclosed(token, "}") if token.text == "{" else [token]
        )

    def option(self, opener: str = "[", closer: str = "]", spaces: bool = True) -> list[Token] | None:
        token = self.accept(opener, spaces)
        return self._enclosed(token, closer) if token else None

    def _enclosed(self, opener: Token, closer: str) -> list[Token]:
        tokens: list[Token] = []
        braces = brackets = 0
        nests = opener.text not in ("{", closer)
        while len(tokens) < self._reach.get(closer, MAX_TOKENS) and (token := self.take()):
            if braces == 0 and token.text == closer and brackets == 0:
                return tokens
            tokens.append(token)
            if braces == 0 and nests:
                brackets += (token.text == opener.text) - (token.text == closer)
            braces += (token.text == "{") - (token.text == "}")
            if braces < 0:
                break
        return self._unclosed(tokens, closer, opener, f"this {opener.text} is never closed")

    def until(self, use: Token, ending: Sequence[str], opening: Sequence[str] = ()) -> list[Token]:
        """The tokens up to and with an ending outside braces. Each `opening` on the way takes an ending of its own."""
        tokens: list[Token] = []
        texts: list[str] = []
        braces = depth = 0
        while braces >= 0 and len(tokens) < self._reach.get(ending[-1], MAX_TOKENS) and (token := self.take()):
            tokens.append(token)
            if token.text != " " or " " in ending:
                texts.append(token.text)
            outside = min(braces, braces := braces + (token.text == "{") - (token.text == "}")) == 0
            if outside and opening and texts[-len(opening) :] == list(opening):
                depth += 1
            elif outside and texts[-len(ending) :] == list(ending) and (depth := depth - 1) < 0:
                return tokens
        return self._unclosed(tokens, ending[-1], use, f"the argument of {use.text} never ends")

    def _unclosed(self, tokens: list[Token], closer: str, opener: Token, fault: str) -> list[Token]:
        if len(tokens) > _SHORT:
            self._reach[closer] = _SHORT
        self.spend(len(tokens))
        self.push(tokens)
        return [opener._replace(text="", fault=fault)]

    def word(self) -> str:
        """An argument as text."""
        return text_of(self.argument())

    def texts(self) -> tuple[str, ...]:
        """An argument without its places."""
        return tuple(token.text for token in self.argument())
