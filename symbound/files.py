"""Bytes as text, and writing files so that a failure leaves what was there."""

import math
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from symbound.errors import InputError

PathLike = str | os.PathLike[str]

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1", "utf_16_le", "utf_16_be"]  # a tie goes to the first
_CONTROLS = bytes(byte for byte in range(32) if byte not in b"\t\n\r")


def decode(data: bytes) -> str | None:
    """The text, with no BOM, or None for what is not text."""
    text = data.decode(encoding_of(data)).removeprefix("\ufeff")
    return None if "\0" in text else text


def encoding_of(data: bytes) -> str:
    """Of the encodings that fit, the one that gives the most ASCII, as markup and numbers are mostly that.

    The library's own ranking is for prose: it takes `A ≻ 0` in UTF-8 for Windows-1252, and `$x$` for Chinese.
    """
    from charset_normalizer import from_bytes

    def rank(encoding: str) -> tuple[float, int]:
        text = data.decode(encoding)
        visible = text.encode("ascii", "ignore").translate(None, _CONTROLS)
        return len(visible) / (len(text) or 1), -_ENCODINGS.index(encoding)

    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    return max((encoding for match in matches for encoding in match.could_be_from_charset), key=rank)


def write_atomically(path: PathLike, text: str | bytes) -> None:
    """Write beside the file, then rename. A link is followed, and the file's permissions are kept."""
    data = text if isinstance(text, bytes) else text.encode("utf-8", "replace")
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device must not be replaced by a file
            Path(path).write_bytes(data)
            return
        target = Path(os.path.realpath(path))
        temporary = target.with_name(f".symbound-{os.urandom(6).hex()}.tmp")
        try:
            with open(temporary, "xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, temporary)
            os.replace(temporary, target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror or error}") from error


def check_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse, before any work is done, an output that cannot be written or that is one of the inputs."""
    if os.path.isdir(path):
        raise InputError(f"{path}: cannot write it: it is a folder")
    if not os.path.isdir(os.path.dirname(path) or "."):
        raise InputError(f"{path}: cannot write it: there is no folder {os.path.dirname(path)}")
    if os.path.exists(path) and any(os.path.exists(other) and os.path.samefile(path, other) for other in inputs):
        raise InputError(f"{path}: it is an input, and would be overwritten; choose another name for the output")
