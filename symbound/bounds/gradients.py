"""The covariance of per-example gradients, in one pass over chunks of them."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat
from scipy.linalg import blas

from symbound.bounds.limits import require_room
from symbound.errors import InputError
from symbound.numerics import LowRank

_CHUNK_ENTRIES = 1 << 21
_LOW_RANK_FROM = 4096  # with more parameters than this, and fewer examples, C is kept as a factor


def covariance(chunks: Iterable[Any], size: int, name: str, exact: bool = False) -> tuple[Any, int]:
    """The covariance of the gradient of an example drawn at random (so divided by n, not n − 1), and n."""
    rows = _checked(chunks, size, name, exact)
    with np.errstate(all="ignore"):  # an overflow shows in the result, which is checked as any matrix is
        return _exact(rows, size, name) if exact else _floating(rows, size, name)


def _checked(chunks: Iterable[Any], size: int, name: str, exact: bool) -> Iterator[np.ndarray]:
    count, step = 0, max(1, _CHUNK_ENTRIES // size)
    for chunk in chunks:
        if np.ma.is_masked(chunk):
            raise InputError(f"{name}: some entries are masked")
        is_sparse = hasattr(chunk, "tocsr")
        try:
            rows: Any = chunk.reshape(-1, chunk.shape[-1]).tocsr() if is_sparse else np.atleast_2d(np.asarray(chunk))
        except ValueError:
            raise InputError(f"{name}: the rows differ in length") from None
        if rows.ndim != 2:
            raise InputError(f"{name}: the shape is {rows.shape}, and must be examples × {size}: flatten each gradient")
        if rows.shape[1] != size:
            turned = ". Each example must be a row: transpose it" if rows.shape[0] == size else ""
            raise InputError(
                f"{name}: a gradient has {rows.shape[1]} {'entry' if rows.shape[1] == 1 else 'entries'}, "
                f"and the Hessian is {size} × {size}{turned}"
            )
        for start in range(0, rows.shape[0], step):
            part = rows[start : start + step]
            yield _numbers(part.toarray() if is_sparse else part, count + start, name, exact)
        count += rows.shape[0]
    if count < 2:
        raise InputError(f"{name}: a covariance needs the gradients of two examples or more, and there are {count}")


def _numbers(rows: np.ndarray, before: int, name: str, exact: bool) -> np.ndarray:
    try:
        if rows.dtype.kind not in "fiubO":
            raise TypeError
        if exact and rows.dtype.kind != "f":
            return np.frompyfunc(Fraction, 1, 1)(rows.astype(object))
        rows = rows.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name}: the gradients must be finite real numbers") from None
    if not np.isfinite(rows).all():
        row, column = np.argwhere(~np.isfinite(rows))[0]
        kind = "NaN" if np.isnan(rows[row, column]) else "infinite"
        raise InputError(f"{name}: the gradient of example {before + row + 1} is {kind} in entry {column + 1}")
    return rows


def _floating(chunks: Iterator[np.ndarray], size: int, name: str) -> tuple[Any, int]:
    """Chan, Golub and LeVeque's update: each chunk is centred on its own mean, so no large sums are subtracted."""
    origin, mean, count = None, np.zeros(size), 0
    waiting: list[np.ndarray] = []  # rows whose outer products are still to be added
    scatter, held = None, 0
    for rows in chunks:
        origin = rows[0].copy() if origin is None else origin
        rows = rows - origin  # a constant entry is now exactly 0, as its variance must be
        own = rows.mean(axis=0)
        rows -= own
        # The centred rows sum to 0, so adding one vector to each of them adds just its outer product.
        rows += np.sqrt(count / (count + len(rows))) * (own - mean)
        count += len(rows)
        mean += (own - mean) * (len(rows) / count)
        waiting.append(rows)
        held += len(rows)
        if size > _LOW_RANK_FROM and count < size:
            require_room(name, count, size)
        elif held >= 256:
            scatter, waiting, held = _added(scatter, waiting, size, name), [], 0
    if size > _LOW_RANK_FROM and count < size:
        factor = np.concatenate(waiting).T
        factor /= np.sqrt(count)
        return LowRank(factor), count
    scatter = _added(scatter, waiting, size, name)
    scatter += np.triu(scatter, 1).T
    scatter /= count
    return scatter, count


def _added(scatter: np.ndarray | None, chunks: list[np.ndarray], size: int, name: str) -> np.ndarray:
    """The upper triangle of scatter + Σ row rowᵀ."""
    if scatter is None:
        require_room(name, size, size)
        scatter = np.zeros((size, size), order="F")
    if not chunks:
        return scatter
    rows = chunks[0] if len(chunks) == 1 else np.concatenate(chunks)
    return blas.dsyrk(1.0, rows.T, 1.0, scatter, overwrite_c=True)


def _exact(chunks: Iterator[np.ndarray], size: int, name: str) -> tuple[Any, int]:
    require_room(name, size, size, exact=True)
    products, sums, count = fmpq_mat(size, size), fmpq_mat(1, size), 0
    for chunk in chunks:
        rows = fmpq_mat(len(chunk), size, [fmpq(*entry.as_integer_ratio()) for entry in chunk.ravel().tolist()])
        products += rows.transpose() * rows
        sums += fmpq_mat(1, len(chunk), [1] * len(chunk)) * rows
        count += len(chunk)
    return (products - sums.transpose() * sums / count) / count, count
