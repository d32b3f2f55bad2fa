"""Which reader a document gets."""

import os
import re
from collections.abc import Sequence

from symbound.errors import InputError
from symbound.source.blocks import Document, Math
from symbound.source.files import PathLike, read_text, tidy
from symbound.source.lexer import PARAGRAPH, Source
from symbound.source.limits import MAX_NOTEBOOK_BYTES, MAX_TEXT_BYTES
from symbound.source.markdown import MarkdownReader
from symbound.source.notebook import markdown_cells
from symbound.source.numbering import DISPLAYS
from symbound.source.page import Page
from symbound.source.tex import TexReader, read_macro_file

TEX = (".tex", ".ltx", ".latex")
MARKDOWN = (".md", ".markdown", ".qmd", ".rmd", ".mdx", ".txt")
EXTENSIONS = (*TEX, *MARKDOWN, ".ipynb")
_DELIMITED = re.compile(rf"\$|(?<!\\)\\\[|\\begin\{{({'|'.join(sorted(DISPLAYS))})\*?\}}")


def read_file(path: PathLike, macros: Sequence[PathLike] = ()) -> Document:
    name = os.fspath(path)
    extension = os.path.splitext(name)[1].lower()
    if extension not in EXTENSIONS:
        raise InputError(f"{name}: a document is a .tex, .md or .ipynb file")
    text = read_text(name, MAX_NOTEBOOK_BYTES if extension == ".ipynb" else MAX_TEXT_BYTES)
    document = Page()
    for macro_file in macros:
        read_macro_file(document, macro_file)
    if extension in TEX:
        TexReader(document, os.path.dirname(name)).read(Source(name, text))
    else:
        for source in markdown_cells(name, text) if extension == ".ipynb" else [Source(name, text)]:
            MarkdownReader(document, source).read()
    return document.document()


def read_snippet(text: str, name: str) -> Document:
    """Text with delimiters is read as Markdown, with TeX's comments. Without any, it is the rows of one display."""
    if len(text) > MAX_TEXT_BYTES:
        raise InputError(f"{name}: the text is larger than the limit of {MAX_TEXT_BYTES // 10**6} MB")
    document, source = Page(), Source(name, tidy(text))
    if _DELIMITED.search(re.sub(r"(?<!\\)%.*|\\text\{[^{}]*\}", "", source.text)):
        MarkdownReader(document, source).read()
    else:
        tokens = document.tokens(source)
        by_lines = not any(token.text == r"\\" for token in tokens)
        rows = tokens[:0]
        for token in tokens:
            if token.text == PARAGRAPH or (by_lines and rows and token.place.line != rows[-1].place.line):
                rows.append(token._replace(text=r"\\"))
            rows.append(token)
        document.add(Math(rows, environment="gather"))
    return document.document()
