"""Which reader a document gets."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from symbound.errors import InputError
from symbound.source.blocks import Document, Math
from symbound.source.files import EXTENSIONS, TEX, PathLike, tidy
from symbound.source.lexer import PARAGRAPH, Source, Token
from symbound.source.limits import MAX_NOTEBOOK_BYTES, MAX_TEXT_BYTES
from symbound.source.markdown import MarkdownReader
from symbound.source.notebook import markdown_cells
from symbound.source.page import Page
from symbound.source.standard import DISPLAYS
from symbound.source.store import DISK, Store
from symbound.source.tex import TexReader

_DELIMITED = re.compile(rf"\$|(?<!\\)\\\[|\\begin\{{({'|'.join(sorted(DISPLAYS))})\*?\}}")


def read_file(path: PathLike, macros: Sequence[PathLike] = (), store: Store = DISK) -> Document:
    name = os.fspath(path)
    extension = os.path.splitext(name)[1].lower()
    if extension not in EXTENSIONS:
        raise InputError(f"{name}: a document is a .tex, .md or .ipynb file")
    text = store.read(name, MAX_NOTEBOOK_BYTES if extension == ".ipynb" else MAX_TEXT_BYTES)
    page = Page(store=store)
    with _nesting_limited(name):
        for file in macros:
            TexReader(page).read(Source(os.fspath(file), store.read(os.fspath(file))), definitions_only=True)
        if extension in TEX:
            TexReader(page).read(Source(name, text))
        else:
            page.files.start(name)
            for source in (
                markdown_cells(name, text) if extension == ".ipynb" else [page.files.counted(Source(name, text))]
            ):
                MarkdownReader(page, source).read()
        return page.document()


def read_snippet(text: str, name: str) -> Document:
    """Text with delimiters is read as Markdown, with TeX's comments. Without any, it is the rows of one display."""
    if len(text) > MAX_TEXT_BYTES:
        raise InputError(f"{name}: the text is larger than the limit of {MAX_TEXT_BYTES // 10**6} MB")
    page, source = Page(), Source(name, tidy(text))
    page.files.sources[name] = source
    with _nesting_limited(name):
        if _DELIMITED.search(re.sub(r"(?<!\\)%.*|\\text\{[^{}]*\}", "", source.text)):
            MarkdownReader(page, source, is_snippet=True).read()
        else:
            tokens = page.tokens(source)
            page.take_directives()
            page.add(Math(_in_rows(tokens), environment="gather"))
        return page.document()


def _in_rows(tokens: list[Token]) -> list[Token]:
    by_lines = not any(token.text == r"\\" for token in tokens)
    rows: list[Token] = []
    for token in tokens:
        if token.text == PARAGRAPH or (by_lines and rows and token.place.line != rows[-1].place.line):
            rows.append(token._replace(text=r"\\"))
        rows.append(token)
    return rows


@contextmanager
def _nesting_limited(name: str) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise InputError(f"{name}: its macros are nested too deeply") from None
