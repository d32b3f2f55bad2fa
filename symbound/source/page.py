"""The blocks of a document, as its reader finds them."""

import re

from symbound.errors import InputError
from symbound.source.blocks import Block, Document, Fault, Given, Math, Words
from symbound.source.lexer import Place, Source, Token
from symbound.source.limits import MAX_DISPLAY
from symbound.source.macros import Macros
from symbound.source.stream import Stream


class Page:
    def __init__(self) -> None:
        self.title = ""
        self.macros = Macros(Stream())
        self.warnings = self.macros.warnings
        self._blocks: list[Block] = []
        self._words: list[str] = []

    def document(self) -> Document:
        self.take_directives()
        self._end_words()
        return Document(self.title, self._blocks, self.warnings, self.expand)

    def add_prose(self, text: str) -> None:
        if text:
            self._words.append(text)

    def _end_words(self) -> None:
        if self._words:
            self._blocks.append(Words("".join(self._words)))
            self._words = []

    def add(self, block: Block) -> None:
        self.take_directives()
        self._end_words()
        if isinstance(block, Math) and len(block.tokens) > MAX_DISPLAY:
            block = Fault(block.tokens[0].place, "", f"this display has more than the limit of {MAX_DISPLAY:,} tokens")
        self._blocks.append(block)

    def add_directive(self, text: str, place: Place) -> None:
        match = re.match(r"\s*given\b:?(.*)", text, re.DOTALL | re.IGNORECASE)
        if not match or not match[1].strip():
            raise InputError(f"{place}: a comment for symbound reads `symbound: given RELATION`")
        for line in match[1].strip().split("\n"):
            if hypothesis := re.sub(r"^\s*(symbound\s*:\s*)?given\b", "", line).strip():
                self.add(Given(self.expand(hypothesis, str(place)), place))

    def take_directives(self) -> None:
        directives, self.macros.stream.directives = self.macros.stream.directives, []
        for text, place in directives:
            self.add_directive(text, place)

    def tokens(self, source: Source, start: int = 0, end: int | None = None) -> list[Token]:
        self.macros.stream.open(source, start, end)
        tokens = list(iter(self.macros.next, None))
        self.macros.stream.readers.pop()
        return tokens

    def expand(self, hypothesis: str, place: str) -> list[Token]:
        tokens = self.tokens(Source(place, hypothesis.strip().strip("$")))
        for token in tokens:
            if token.fault:
                raise InputError(f"{place}: {token.fault}")
        return tokens
