"""Text from files, however an editor saved them."""

import os
import re

from symbound.errors import InputError
from symbound.files import decode
from symbound.source.limits import MAX_TEXT_BYTES

PathLike = str | os.PathLike[str]

TEX = (".tex", ".ltx", ".latex")
MARKDOWN = (".md", ".markdown", ".qmd", ".rmd", ".mdx", ".txt")
EXTENSIONS = (*TEX, *MARKDOWN, ".ipynb")
NOT_CHECKED = ", so it is not checked"  # ends the message on a file that is not found
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u2060\u00ad\x1a]")
_BLANK = re.compile("[\u00a0\u2000-\u200a\u202f\u3000\f\v]")


class Located(str):
    """A hypothesis that remembers where it was written."""

    place: str


def read_text(path: PathLike, limit: int = MAX_TEXT_BYTES) -> str:
    try:
        with open(path, "rb") as file:
            data = file.read(limit + 1) if os.fstat(file.fileno()).st_size <= limit else None
    except (OSError, ValueError) as error:
        raise InputError(f"{os.fspath(path)}: {getattr(error, 'strerror', None) or error}") from None
    return text_of_bytes(path, data, limit)


def text_of_bytes(path: PathLike, data: bytes | None, limit: int) -> str:
    """`data` is None for a file that was too large to read."""
    if data is None or len(data) > limit:
        raise InputError(f"{os.fspath(path)}: the file is larger than the limit of {limit // 10**6} MB")
    if (text := decode(data)) is None:
        raise InputError(f"{os.fspath(path)}: this is not a text file")
    return tidy(text)


def tidy(text: str) -> str:
    """One kind of line end and of space, and no invisible marks."""
    return _BLANK.sub(" ", _INVISIBLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n")))


def read_given_file(path: PathLike) -> list[str]:
    """The hypotheses in a file: one a line, with `%` or `#` before a comment."""
    return given_lines(read_text(path), path)


def given_lines(content: str, path: PathLike) -> list[str]:
    hypotheses: list[str] = []
    for number, line in enumerate(content.split("\n"), 1):
        line = re.sub(r"^\s*%+\s*symbound:\s*given\b", "", line)
        if text := re.split(r"(?<!\\)[%#]", line, maxsplit=1)[0].strip():
            hypothesis = Located(text)
            hypothesis.place = f"{os.fspath(path)}:{number}"
            hypotheses.append(hypothesis)
    return hypotheses
