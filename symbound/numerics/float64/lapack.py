"""Dense linear algebra in float64.

All of it goes through SciPy, since NumPy brings a second pool of BLAS threads and the two slow each other down.
"""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
import scipy.linalg
from scipy.linalg import blas, lapack

from symbound.numerics.failures import Failure
from symbound.numerics.float64.strided_blas import solve_lower
from symbound.numerics.float64.wide_numbers import Wide

EPS = float(np.finfo(float).eps)
TILE = 128  # a square of this side and its transpose stay in the cache
SUSPECT_PIVOT = 1e-6  # below this, singularity is worth the cost of a condition estimate
BLAS_LENGTH = 2**30  # lengths are 32-bit integers
_BELOW_DIAGONAL = np.tri(TILE, k=-1, dtype=bool)


def columnwise(array: np.ndarray) -> tuple[np.ndarray, bool]:
    """The array or its transpose, whichever LAPACK takes with no copy, and whether it is the transpose."""
    return (array, False) if array.flags.f_contiguous else (array.T, True)


def matmul(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    (a, flip_a), (b, flip_b) = columnwise(left), columnwise(right)
    return blas.dgemm(1.0, a, b, trans_a=flip_a, trans_b=flip_b)


def inner(left: np.ndarray, right: np.ndarray) -> Any:
    """The sum of the entrywise product."""
    in_rows = left.flags.c_contiguous and right.flags.c_contiguous
    in_columns = left.flags.f_contiguous and right.flags.f_contiguous
    if (in_rows or in_columns) and 0 < left.size < BLAS_LENGTH:
        return np.float64(blas.ddot(left.ravel("K"), right.ravel("K")))
    return np.einsum(left, range(left.ndim), right, range(left.ndim), [])


def is_symmetric(array: np.ndarray) -> bool:
    """Whether it is symmetric and finite: the difference of two infinities is not 0."""
    size, side = len(array), 2 * TILE
    with np.errstate(all="ignore"):
        return not any(
            blas.dasum((array[i : i + side, j : j + side] - array[j : j + side, i : i + side].T).ravel("K"))
            for i in range(0, size, side)
            for j in range(i, size, side)
        )


def mirrored(upper: np.ndarray) -> np.ndarray:
    """The same array, with its upper triangle copied onto the lower one."""
    for start in range(0, len(upper), TILE):
        rows, below = slice(start, start + TILE), slice(start + TILE, None)
        tile = upper[rows, rows]
        np.copyto(tile, tile.T, where=_BELOW_DIAGONAL[: len(tile), : len(tile)])
        upper[below, rows] = upper[rows, below].T
    return upper


def eigenvalues(array: np.ndarray) -> np.ndarray:
    return scipy.linalg.eigvalsh(columnwise(array)[0], check_finite=False)


def singular_cause(rank: int, size: int) -> str:
    of_rank = f"singular, of rank {rank} of {size}" if rank < size else "singular to within rounding"
    return f"the matrix is {of_rank}; damping (adding a small multiple of the identity) makes it regular"


class Cholesky:
    """A = L Lᵀ. What stands above the diagonal of `lower` means nothing."""

    def __init__(self, lower: np.ndarray) -> None:
        self.lower = lower

    @staticmethod
    def attempt(array: np.ndarray) -> Cholesky | None:
        """The factorisation of a symmetric matrix, if it is positive definite by more than rounding."""
        lower, failed = lapack.dpotrf(columnwise(array)[0], lower=True, clean=False)
        if failed:
            return None
        factor, scale = Cholesky(lower), np.sqrt(array.diagonal())
        if np.min(lower.diagonal() / scale) ** 2 > SUSPECT_PIVOT:
            return factor
        # Rounding lets half of all singular matrices through. Inverse iteration on the matrix scaled to a unit
        # diagonal finds them, and spares one that is merely in mixed units.
        return factor if factor.inverse_is_below(1 / (8 * EPS), scale) else None

    def inverse_is_below(self, limit: float, scale: Any) -> bool:
        """Whether ‖S A⁻¹ S‖ is, for S = diag(scale), as far as three steps of inverse iteration show."""
        vector = np.cos(np.arange(len(self.lower)) ** 2.0)
        for _ in range(3):
            halfway = blas.dtrsv(self.lower, scale * vector / blas.dnrm2(vector), lower=True)
            vector = scale * blas.dtrsv(self.lower, halfway, lower=True, trans=True)
            if not blas.dnrm2(vector) < limit:
                return False
        return True

    def det(self) -> Wide:
        return Wide(1.0, 2 * np.log(self.lower.diagonal()).sum())

    def require_regular(self) -> None:
        """There is no factorisation of any other."""

    def solve(self, right: np.ndarray, transposed: bool = False) -> np.ndarray:
        return lapack.dpotrs(self.lower, right, lower=True)[0]

    def inverse(self) -> np.ndarray:
        return mirrored(lapack.dpotri(self.lower, lower=True)[0].T)

    def inverse_diagonal(self) -> np.ndarray:
        root = np.tril(lapack.dtrtri(self.lower, lower=True)[0])
        return np.einsum("ij,ij->j", root, root)

    def trace_of_solve(self, other: Cholesky) -> Any:
        """tr(A⁻¹B) = ‖L_A⁻¹ L_B‖²: a sum of squares, in a third of the work of one triangular solve."""
        size = len(self.lower)
        width, total = max(TILE, -(-size // 10)), np.float64(0)
        above = np.tri(min(width, size), k=-1, dtype=bool).T
        for start in range(0, size, width):
            columns = np.array(other.lower[start:, start : start + width], order="F")
            np.copyto(columns[:width], 0.0, where=above[: size - start, : size - start])
            solve_lower(self.lower[start:, start:], columns)
            total += inner(columns, columns)
        return total

    def congruence(self, basis: np.ndarray) -> np.ndarray:
        """Vᵀ A V, exactly symmetric, in half the work of two products."""
        return mirrored(blas.dsyrk(1.0, blas.dtrmm(1.0, self.lower, basis.T, side=1, lower=True)))


class LU:
    """P A = L U."""

    def __init__(self, array: np.ndarray) -> None:
        if not np.isfinite(array).all():  # a product may have overflowed, which BLAS does not report
            raise FloatingPointError("overflow")
        self.array = array
        self.packed, self.pivots, self.zero_pivot = lapack.dgetrf(array)

    @cached_property
    def why_singular(self) -> str:
        """Empty for a matrix that is regular by more than rounding, once its rows and columns are scaled."""
        pivots = np.abs(self.packed.diagonal())
        if pivots.min() > SUSPECT_PIVOT * pivots.max():
            return ""
        scaled = self.array
        for axis in (1, 0):
            scaled = np.ldexp(scaled, -np.frexp(np.abs(scaled).max(axis, keepdims=True))[1])
        packed, _, zero_pivot = lapack.dgetrf(scaled)
        if not (self.zero_pivot or zero_pivot) and lapack.dgecon(packed, np.abs(scaled).sum(0).max())[0] > EPS / 2:
            return ""
        values = scipy.linalg.svdvals(scaled, check_finite=False)
        return singular_cause(int(np.sum(values > values[0] * len(values) * EPS)), len(values))

    def det(self) -> Wide:
        if self.why_singular:
            return Wide(0.0, np.float64(-np.inf))
        pivots = self.packed.diagonal()
        flips = np.count_nonzero(self.pivots != np.arange(len(pivots))) + np.count_nonzero(pivots < 0)
        return Wide(-1.0 if flips % 2 else 1.0, np.log(np.abs(pivots)).sum())

    def require_regular(self) -> None:
        if self.why_singular:
            raise Failure("singular", self.why_singular)

    def solve(self, right: np.ndarray, transposed: bool = False) -> np.ndarray:
        return lapack.dgetrs(self.packed, self.pivots, right, trans=int(transposed))[0]

    def inverse(self) -> np.ndarray:
        return self.solve(np.eye(len(self.packed), order="F"))

    def inverse_diagonal(self) -> np.ndarray:
        return self.inverse().diagonal()


def factor(array: np.ndarray, symmetric: bool) -> Cholesky | LU:
    return (symmetric and Cholesky.attempt(array)) or LU(array)
