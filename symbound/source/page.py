"""The blocks of a document, as its reader finds them."""

import re
from dataclasses import replace
from functools import cache

from symbound.errors import InputError
from symbound.source.blocks import Block, Document, Fault, Given, Ignore, Math, Words
from symbound.source.conditionals import Conditionals
from symbound.source.counters import Counters
from symbound.source.definitions import Definitions
from symbound.source.formulas import FormulaReader, is_all_words
from symbound.source.includes import Files, Includes, package
from symbound.source.lexer import Source, Token
from symbound.source.limits import MAX_DISPLAY
from symbound.source.macros import Macro, Macros
from symbound.source.store import DISK, Store
from symbound.source.stream import IN_PACKAGE, Stream

_IGNORE = re.compile(r"\s*ignore(?![\w-]):?((?:(?!\s--\s).)*)", re.DOTALL | re.IGNORECASE)  # a reason may follow " -- "
_COMMENTS = re.compile(r"(?:\s|%[^\n]*|<!--.*?-->)*+", re.DOTALL)


@cache
def _standard_macros() -> dict[str, Macro]:
    page = Page({})
    for name in ("latex", "common"):
        known = dict(page.macros.table)
        with page.macros.stream.opened(package(name) or Source(name, "")) as reader:
            reader.pattern = IN_PACKAGE
            list(iter(page.macros.next, None))
    table = page.macros.table
    return {name: replace(table[name], is_default=name not in known and "@" not in name) for name in table}


class Page:
    def __init__(self, table: dict[str, Macro] | None = None, store: Store = DISK) -> None:
        self.title = ""
        self.blocks: list[Block] = []
        self._ignores: list[Ignore] = []
        self.macros, self.files = Macros(Stream()), Files(store)
        self.macros.table.update(_standard_macros() if table is None else table)
        self.unfollowed = self.macros.unfollowed
        self.counters, self.includes = Counters(self.macros), Includes(self.macros, self.files)
        Definitions(self.macros)
        Conditionals(self.macros).add_test(r"\if@found", self.includes.exists)
        self._words: list[str] = []
        self.references: list[str] = []  # in the words so far
        self.labels: list[str] = []

    def document(self) -> Document:
        self.take_directives()
        self.end_words()
        unfollowed = list(dict.fromkeys(self.unfollowed))
        return Document(self.title, self.blocks, unfollowed, self.expand, self.files.sources, self._ignores)

    def add_prose(self, text: str) -> None:
        if text:
            self._words.append(text)

    def end_words(self) -> None:
        if self._words:
            self.blocks.append(Words("".join(self._words), tuple(self.references), tuple(self.labels)))
            self._words, self.references, self.labels = [], [], []

    def add(self, block: Block) -> None:
        self.end_words()
        if isinstance(block, Math) and len(block.tokens) > MAX_DISPLAY:
            block = Fault(block.tokens[0].place, "", f"this display has more than the limit of {MAX_DISPLAY:,} tokens")
        elif isinstance(block, Math) and not block.is_inline and is_all_words(block.tokens):
            self.unfollowed.append(f"{block.tokens[0].place}: a formula among the words of a box is not checked")
        self.blocks.append(block)

    def add_directive(self, text: str, source: Source, start: int) -> None:
        place = source.place(start)
        if ignore := _IGNORE.match(text):
            is_alone = not source.text[start - place.column + 1 : start].strip(" \t>")
            comments = _COMMENTS.match(source.text, start) if is_alone else None
            about = source.place(comments.end()) if comments else place
            self._ignores.append(Ignore(place, about.line, tuple(re.findall(r"[^\s,()\[\]]+", ignore[1]))))
            return
        match = re.match(r"\s*given\b:?(.*)", text, re.DOTALL | re.IGNORECASE)
        if not match or not match[1].strip():
            raise InputError(f"{place}: a comment for symbound reads `symbound: given RELATION` or `symbound: ignore`")
        for line in match[1].strip().split("\n"):
            if hypothesis := re.sub(r"^\s*(symbound\s*:\s*)?given\b", "", line).strip():
                self.add(Given(self.expand(hypothesis, str(place)), place))

    def take_directives(self, before: Token | None = None) -> None:
        """Those that have been read, but for the ones that stand after a token."""
        directives = self.macros.stream.directives
        while directives and not (
            before and directives[0].source is before.source and directives[0].start > before.start
        ):
            self.add_directive(*directives.popleft())

    def tokens(self, source: Source, start: int = 0, end: int | None = None) -> list[Token]:
        depth = len(self.macros.branches)
        with self.macros.stream.opened(source, start, end):
            tokens = FormulaReader(self.macros, self.counters).read().tokens
        self.macros.close_branches(depth)
        return tokens

    def expand(self, hypothesis: str, place: str) -> list[Token]:
        try:
            tokens = self.tokens(Source(place, hypothesis.strip().strip("$")))
        except RecursionError:
            raise InputError(f"{place}: its macros are nested too deeply") from None
        for token in tokens:
            if token.fault:
                raise InputError(f"{place}: {token.fault}")
        return tokens
