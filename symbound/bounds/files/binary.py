"""NumPy's .npy and .npz files. The header is read first, so nothing too large is loaded and nothing is unpickled."""

import math
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from tokenize import TokenError
from typing import IO, NamedTuple

import numpy as np
from numpy.lib import format as npy

from symbound.bounds.files.market import assemble
from symbound.bounds.files.source import ADVICE, Source
from symbound.bounds.limits import require_room
from symbound.errors import InputError

_CHUNK_BYTES = 1 << 24


class Array(NamedTuple):
    """An array whose header has been read."""

    name: str
    stream: IO[bytes]
    shape: tuple[int, ...]
    by_columns: bool
    dtype: np.dtype

    def load(self) -> np.ndarray:
        require_room(self.name, math.prod(self.shape[:1]), math.prod(self.shape[1:]))
        return self._next(math.prod(self.shape)).reshape(self.shape, order="F" if self.by_columns else "C")

    def chunks(self, source: Source) -> Iterator[np.ndarray]:
        rows, columns = self.shape[0], math.prod(self.shape[1:])
        step = max(1, _CHUNK_BYTES // (8 * max(columns, 1)))
        if not self.by_columns:
            for start in range(0, rows, step):
                yield self._next(min(step, rows - start) * columns).reshape(-1, columns)
        elif self.stream is source.raw and source.raw.seekable():
            try:
                mapped = np.memmap(source.raw, self.dtype, "r", source.raw.tell(), (rows, columns), order="F")
            except ValueError:
                raise self._cut_short() from None
            for start in range(0, rows, step):
                yield np.array(mapped[start : start + step])
        else:  # columns first and compressed: no row is whole before the end
            yield self.load()

    def _next(self, count: int) -> np.ndarray:
        values = np.empty(count, self.dtype)
        if self.stream.readinto(values.view(np.uint8)) != values.nbytes:  # type: ignore[attr-defined]
            raise self._cut_short()
        return values

    def _cut_short(self) -> InputError:
        return InputError(f"{self.name}: the file is cut short: its header announces the shape {self.shape}")


@contextmanager
def array_in(source: Source, key: str | None, usual_keys: tuple[str, ...]) -> Iterator[Array | np.ndarray]:
    """The array of a .npy file, or the chosen one of an archive. A sparse matrix comes loaded."""
    if source.format == "npy":
        yield _header(source.name, source.stream)
        return
    with zipfile.ZipFile(source.stream) as archive:
        keys = [member.removesuffix(".npy") for member in archive.namelist() if member.endswith(".npy")]
        if {"format", "shape", "data"} <= set(keys):
            yield _sparse(source, diagonal="gradients" not in usual_keys)
            return
        if not keys:
            raise InputError(f"{source.name}: this archive holds no NumPy array (a workbook? a checkpoint?). {ADVICE}")
        chosen = [key] if key else keys if len(keys) == 1 else [k for k in keys if k.lower() in usual_keys]
        if len(chosen) != 1 or chosen[0] not in keys:
            raise InputError(
                f"{source.name}: it holds {', '.join(keys[:20])}. Choose one, as in {source.name}:{keys[0]}"
            )
        try:
            stream = archive.open(chosen[0] + ".npy")
        except (RuntimeError, NotImplementedError) as error:  # encrypted, or an unknown compression
            raise InputError(f"{source.name}: {error}") from None
        with stream:
            yield _header(f"{source.name}:{chosen[0]}", stream)


def _header(name: str, stream: IO[bytes]) -> Array:
    try:
        read = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
        array = Array(name, stream, *read(stream))
    except (ValueError, SyntaxError, TypeError, TokenError) as error:
        raise InputError(f"{name}: the file is damaged ({error})") from None
    if array.dtype.hasobject:
        raise InputError(f"{name}: it holds pickled Python objects, which are never loaded. Save an array of floats")
    if array.dtype.kind not in "fiub":
        raise InputError(f"{name}: its entries are {array.dtype}, and must be real numbers")
    if min(array.shape, default=1) < 1:
        raise InputError(f"{name}: the array is empty")
    return array


def _sparse(source: Source, diagonal: bool) -> np.ndarray:
    from scipy.sparse import load_npz

    try:
        source.stream.seek(0)
        matrix = load_npz(source.stream).tocoo()
    except (ValueError, KeyError, NotImplementedError) as error:
        raise InputError(f"{source.name}: this is no sparse matrix of SciPy's ({error})") from None
    shape = (matrix.shape[0], matrix.shape[1]) if matrix.ndim == 2 else (1, matrix.shape[0])
    return assemble(source.name, shape, matrix.row, matrix.col, matrix.data, mirror=False, diagonal=diagonal)
