"""A .zip or .tar.gz, read in memory. Nothing is unpacked, and its documents can include only its own files."""

import gzip
import os
import posixpath
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from symbound.errors import InputError
from symbound.source.files import text_of_bytes
from symbound.source.limits import MAX_TEXT_BYTES
from symbound.source.store import Store

MAX_MEMBERS = 10_000
MAX_UNPACKED_BYTES = 1_000_000_000  # with the pictures
MAX_KEPT_BYTES = 100_000_000  # without them
_NOT_TEXT = (".pdf", ".png", ".jpg", ".jpeg", ".gif", ".eps", ".ps", ".svg", ".tif", ".tiff", ".mp4", ".ttf", ".otf")
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, ValueError, RuntimeError)


class _Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes] | None] | None  # None for a folder, a link or a device


class Archive(Store):
    """Its files have paths as if it were a folder, such as `paper.zip/main.tex`."""

    def __init__(self, path: str) -> None:
        super().__init__()
        self.path, self._root = path, Path(os.path.abspath(path))
        self._files: dict[Path, bytes | None] = {}  # None for one that is too large
        try:
            with open(path, "rb") as file:
                self._load(_members(file, path))
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(f"{path}: cannot read the archive: {error}") from None
        except OSError as error:
            raise InputError(f"{path}: {error.strerror or error}") from None

    def _load(self, members: Iterator[_Member]) -> None:
        unpacked = kept = 0
        for count, member in enumerate(members, 1):
            if count > MAX_MEMBERS:
                raise InputError(f"{self.path}: the archive has more than the limit of {MAX_MEMBERS:,} files")
            unpacked += max(member.size, 0)
            _check_size(self.path, unpacked, MAX_UNPACKED_BYTES, "unpacked, the archive is")
            name = posixpath.normpath(member.name.replace("\\", "/"))
            if name.split("/")[0] in ("", "..") or os.path.splitdrive(name)[0]:
                raise InputError(f"{self.path}: the name {member.name[:200]} leads outside the archive")
            if member.open is None or name.lower().endswith(_NOT_TEXT):
                continue
            self._files[self._root / name] = None
            if member.size <= MAX_TEXT_BYTES and (file := member.open()):
                self._files[self._root / name] = data = file.read(MAX_TEXT_BYTES + 1)
                kept += len(data)
                _check_size(self.path, kept, MAX_KEPT_BYTES, "without its pictures, the archive is")

    def real(self, path: str) -> Path:
        return Path(os.path.abspath(path))

    def read(self, path: str, limit: int = MAX_TEXT_BYTES) -> str:
        """What lies outside is a file that the user named, since `is_file` hides the others."""
        if not self.real(path).is_relative_to(self._root):
            return super().read(path, limit)
        if not self.is_file(path):
            raise InputError(f"{path}: there is no such file in the archive")
        return text_of_bytes(path, self._files[self.real(path)], MAX_TEXT_BYTES)

    def is_file(self, path: str) -> bool:
        return self.real(path) in self._files

    def is_root(self, folder: Path) -> bool:
        return folder == self._root

    def listing(self, folder: str) -> tuple[list[str], list[str]]:
        start = self.real(folder).parts
        below = [path.parts[len(start) :] for path in self._files if path.parts[: len(start)] == start]
        return sorted({parts[0] for parts in below if parts[1:]}), sorted(p[0] for p in below if len(p) == 1)


def _check_size(path: str, size: int, limit: int, what: str) -> None:
    if size > limit:
        raise InputError(f"{path}: {what} larger than the limit of {limit // 10**6:,} MB")


def _members(file: IO[bytes], path: str) -> Iterator[_Member]:
    """The kind is told from the content, since browsers unpack a .tar.gz and leave its name."""
    magic = file.read(2)
    file.seek(0)
    if magic == b"PK" or path.lower().endswith(".zip"):
        with zipfile.ZipFile(file) as archive:
            for info in archive.infolist():
                is_plain = not (info.is_dir() or stat.S_ISLNK(info.external_attr >> 16))
                if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others unpack unbounded
                    raise ValueError(f"{info.filename[:200]} is not compressed in the usual way (deflate)")
                if info.flag_bits & 1:
                    raise ValueError("it has a password")
                yield _Member(info.filename, info.file_size, partial(archive.open, info) if is_plain else None)
        return
    is_compressed = magic == b"\x1f\x8b"
    stream: Any = _Bounded(gzip.GzipFile(fileobj=file) if is_compressed else file, path)
    is_tar = stream.read(tarfile.BLOCKSIZE)[257:262] == b"ustar"
    stream.seek(0)
    if is_compressed and not is_tar:  # arXiv packs a paper of one file so
        yield _Member("main.tex", 0, lambda: stream)
        return
    with tarfile.open(fileobj=stream, mode="r:") as tar:
        for entry in tar:
            yield _Member(entry.name, entry.size, partial(tar.extractfile, entry) if entry.isfile() else None)


class _Bounded:
    """A stream that refuses what a header claims beyond the limits, before anything is unpacked."""

    def __init__(self, stream: Any, path: str) -> None:
        self._stream, self._path = stream, path
        self.tell, self.seek = stream.tell, stream.seek

    def read(self, size: int) -> bytes:
        _check_size(self._path, abs(size) - 1, MAX_TEXT_BYTES, "a header of the archive is")
        _check_size(self._path, self.tell() + size, MAX_UNPACKED_BYTES, "unpacked, the archive is")
        return self._stream.read(max(size, 0))
