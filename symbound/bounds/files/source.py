"""Opening a file, and telling its format and encoding from its first bytes."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, NamedTuple

from symbound.bounds.limits import MAX_LINE
from symbound.errors import InputError
from symbound.files import encoding_of

_COMPRESSED: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh9": bz2.open, b"\xfd7zXZ": lzma.open}
_FOREIGN = {
    b"\x80\x02": "a pickle",
    b"\x80\x03": "a pickle",
    b"\x80\x04": "a pickle",
    b"\x80\x05": "a pickle",
    b"\x89HDF": "an HDF5 file",
    b"MATLAB ": "a MATLAB file",
    b"PAR1": "a Parquet file",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
}
_SAMPLE = 4096  # bytes
ADVICE = "Save the matrix as .npy, .npz, Matrix Market or CSV"


class Line(NamedTuple):
    number: int
    text: str


class Source(NamedTuple):
    name: str
    stream: Any  # after decompression and, for text, decoding
    format: str  # npy, zip or text
    raw: io.BufferedReader  # the file itself, whose position tells the progress


@contextmanager
def opened(path: str) -> Iterator[Source]:
    """The file, in which any fault of the disk or of an archive becomes an `InputError`."""
    try:
        with ExitStack() as stack:
            raw = stack.enter_context(open(path, "rb"))
            stream: Any = raw
            for magic, decompress in _COMPRESSED.items():
                if raw.peek(8).startswith(magic):
                    stream = stack.enter_context(decompress(raw))
            if stream.peek(4).startswith(b"PK\3\4"):
                stream = _only_text_in(stream, stack)
            head = stream.peek(8)
            for magic, kind in _FOREIGN.items():
                if head.startswith(magic):
                    raise InputError(f"{path}: this is {kind}, which is not read. {ADVICE}")
            kind = "npy" if head.startswith(b"\x93NUMPY") else "zip" if head[:4] in (b"PK\3\4", b"PK\5\6") else "text"
            if kind == "text":
                encoding = encoding_of(_sample(stream))  # not `decode`: gradients are streamed, and may exceed memory
                stream = stack.enter_context(io.TextIOWrapper(stream, encoding, errors="replace"))
            yield Source(path, stream, kind, raw)
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or f"the file is damaged or cut short ({error})"
        raise InputError(f"{path}: {cause}") from None


def _sample(stream: Any) -> bytes:
    """The start of a stream. It is not cut inside a character, and stays a multiple of four bytes long."""
    head: bytes = stream.peek(_SAMPLE)[:_SAMPLE]
    if len(head) < _SAMPLE:
        return head
    return next((head[:end] for end in range(_SAMPLE - 4, 0, -4) if not 0x80 <= head[end] < 0xC0), head)


def _only_text_in(stream: Any, stack: ExitStack) -> Any:
    """The table of a .zip as pandas writes it, or else the archive as it was."""
    archive = stack.enter_context(zipfile.ZipFile(stream))
    members = archive.namelist()
    if len(members) == 1 and not members[0].endswith((".npy", ".xml")):
        with suppress(RuntimeError, NotImplementedError):  # encrypted, or an unknown compression
            return stack.enter_context(archive.open(members[0]))
    stream.seek(0)
    return stream


def lines(source: Source) -> Iterator[Line]:
    """The lines that are not blank, with their numbers."""
    for number, line in enumerate(iter(lambda: source.stream.readline(MAX_LINE), ""), 1):
        if "\0" in line:
            raise InputError(f"{source.name}: this is not a text file. {ADVICE}")
        if len(line) == MAX_LINE:
            raise InputError(f"{source.name}:{number}: the line is longer than {MAX_LINE:,} characters")
        line = line.strip("\r\n\ufeff\x1a")
        if line.strip():
            yield Line(number, line)
