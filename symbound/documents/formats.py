"""Which reader a document gets."""

import os
import re
from collections.abc import Sequence

from symbound.documents.blocks import Document
from symbound.documents.files import PathLike, read_text, tidy
from symbound.documents.limits import MAX_NOTEBOOK_BYTES, MAX_TEXT_BYTES
from symbound.documents.markdown import MarkdownReader
from symbound.documents.notebook import markdown_cells
from symbound.documents.rows import DISPLAYS
from symbound.documents.tex import TexReader, read_macro_file
from symbound.documents.tokens import Source
from symbound.errors import InputError

TEX = (".tex", ".ltx", ".latex")
MARKDOWN = (".md", ".markdown", ".qmd", ".rmd", ".mdx", ".txt")
_DELIMITED = re.compile(rf"\$|(?<!\\)\\\[|\\begin\{{({'|'.join(sorted(DISPLAYS))})\*?\}}")


def read_file(path: PathLike, macros: Sequence[PathLike] = ()) -> Document:
    name = os.fspath(path)
    extension = os.path.splitext(name)[1].lower()
    if extension not in (*TEX, *MARKDOWN, ".ipynb"):
        raise InputError(f"{name}: a document is a .tex, .md or .ipynb file")
    text = read_text(name, MAX_NOTEBOOK_BYTES if extension == ".ipynb" else MAX_TEXT_BYTES)
    document = Document()
    for macro_file in macros:
        read_macro_file(document, macro_file)
    if extension in TEX:
        TexReader(document, os.path.dirname(name)).read(Source(name, text))
    else:
        for source in markdown_cells(name, text) if extension == ".ipynb" else [Source(name, text)]:
            MarkdownReader(document, source).read()
    return document


def read_snippet(text: str, name: str) -> Document:
    """Text with delimiters is read as Markdown, with TeX's comments. Without any, it is the rows of one display."""
    if len(text) > MAX_TEXT_BYTES:
        raise InputError(f"{name}: the text is larger than the limit of {MAX_TEXT_BYTES // 10**6} MB")
    document, source = Document(), Source(name, tidy(text))
    if _DELIMITED.search(re.sub(r"(?<!\\)%.*|\\text\{[^{}]*\}", "", source.text)):
        MarkdownReader(document, source).read()
    else:
        document.add_bare(source)
    return document
