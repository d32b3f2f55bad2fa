"""Text from files, however an editor saved them."""

import codecs
import os
import re

from symbound.documents.limits import MAX_TEXT_BYTES
from symbound.errors import InputError

PathLike = str | os.PathLike[str]

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u2060\u00ad\x1a]")
_BLANK = re.compile("[\u00a0\u2000-\u200a\u202f\u3000\f\v]")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


class Located(str):
    """A hypothesis that remembers where it was written."""

    place: str


def read_text(path: PathLike, limit: int = MAX_TEXT_BYTES) -> str:
    try:
        with open(path, "rb") as file:
            data = file.read(limit + 1) if os.fstat(file.fileno()).st_size <= limit else None
    except (OSError, ValueError) as error:
        raise InputError(f"{os.fspath(path)}: {getattr(error, 'strerror', None) or error}") from None
    if data is None or len(data) > limit:
        raise InputError(f"{os.fspath(path)}: the file is larger than the limit of {limit // 10**6} MB")
    try:
        text = _decode(data)
    except UnicodeDecodeError as error:
        raise InputError(f"{os.fspath(path)}: broken {error.encoding} at byte {error.start}") from None
    if "\0" in text:
        raise InputError(f"{os.fspath(path)}: this is not a text file")
    return tidy(text)


def tidy(text: str) -> str:
    """One kind of line end and of space, and no invisible marks."""
    return _BLANK.sub(" ", _INVISIBLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n")))


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    for encoding, high, low in (("utf-16-le", data[1:400:2], data[:400:2]), ("utf-16-be", data[:400:2], data[1:400:2])):
        if high.count(0) > len(high) / 2 and 0 not in low:
            return data.decode(encoding)
    # Byte by byte, because a file that several people edited may hold both UTF-8 and Latin-1.
    return _STRAY_BYTE.sub(_windows_letter, data.decode("utf-8", "surrogateescape"))


def _windows_letter(stray: re.Match[str]) -> str:
    return bytes([ord(stray[0]) - 0xDC00]).decode("cp1252", "replace")


def read_given_file(path: PathLike) -> list[str]:
    """The hypotheses in a file: one a line, with `%` or `#` before a comment."""
    hypotheses: list[str] = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        line = re.sub(r"^\s*%+\s*symbound:\s*given\b", "", line)
        if text := re.split(r"(?<!\\)[%#]", line, maxsplit=1)[0].strip():
            hypothesis = Located(text)
            hypothesis.place = f"{os.fspath(path)}:{number}"
            hypotheses.append(hypothesis)
    return hypotheses
