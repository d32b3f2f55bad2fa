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
from symbound.numerics.wide import Wide

EPS = float(np.finfo(float).eps)
TILE = 128  # a square of this side and its transpose stay in the cache
REFLECTIONS = 96  # applied together, as two matrix products
SUSPECT_PIVOT = 1e-6  # below this, singularity is worth the cost of a condition estimate
BLAS_LENGTH = 2**30  # lengths are 32-bit integers


def _columnwise(array: np.ndarray) -> tuple[np.ndarray, bool]:
    """The array or its transpose, whichever LAPACK takes with no copy, and whether it is the transpose."""
    return (array, False) if array.flags.f_contiguous else (array.T, True)


def matmul(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    (a, flip_a), (b, flip_b) = _columnwise(left), _columnwise(right)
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
    size = len(array)
    with np.errstate(all="ignore"):
        return not any(
            (array[i : i + TILE, j : j + TILE] - array[j : j + TILE, i : i + TILE].T).any()
            for i in range(0, size, TILE)
            for j in range(i, size, TILE)
        )


def eigh(array: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ascending eigenvalues and the eigenvectors of a symmetric matrix."""
    size, array = len(array), _columnwise(array)[0]
    if size <= 2 * REFLECTIONS:
        return scipy.linalg.eigh(array, driver="evd", check_finite=False)
    # The steps of LAPACK's dsyevd, but for the last, which takes it twice as long because its blocks are narrow.
    reflectors, diagonal, beside, weights, _ = lapack.dsytrd(array, lower=True, lwork=16 * size)
    if not (np.isfinite(diagonal).all() and np.isfinite(beside).all()):
        raise FloatingPointError("overflow")
    values, vectors = scipy.linalg.eigh_tridiagonal(diagonal, beside, check_finite=False)
    rows = np.asfortranarray(vectors.T)
    for start in reversed(range(0, size - 1, REFLECTIONS)):
        block = slice(start, min(start + REFLECTIONS, size - 1))
        _reflect(rows[:, start + 1 :], reflectors[start + 1 :, block], weights[block])
    return values, rows.T


def _reflect(rows: np.ndarray, packed: np.ndarray, weights: np.ndarray) -> None:
    """Apply H₁H₂... to each row in place, where Hᵢ = I − τᵢvᵢvᵢᵀ.

    That product is I − V T⁻¹Vᵀ, where T is the upper triangle of VᵀV with 1/τ on its diagonal.
    """
    vectors, count = np.array(packed, order="F"), len(weights)
    vectors[:count] = np.tril(vectors[:count], -1) + np.diag(weights != 0)
    triangle = blas.dsyrk(1.0, vectors, trans=True)
    np.fill_diagonal(triangle, 1 / np.where(weights == 0, 1, weights))
    mixed = blas.dtrsm(1.0, triangle, blas.dgemm(1.0, rows, vectors), side=1, trans_a=True, overwrite_b=True)
    blas.dgemm(-1.0, mixed, vectors, 1.0, rows, trans_b=True, overwrite_c=True)


def eigenvalues(array: np.ndarray) -> np.ndarray:
    return scipy.linalg.eigvalsh(_columnwise(array)[0], check_finite=False)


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
        lower, failed = lapack.dpotrf(_columnwise(array)[0], lower=True, clean=False)
        if failed:
            return None
        factor, scale = Cholesky(lower), np.sqrt(array.diagonal())
        if np.min(lower.diagonal() / scale) ** 2 > SUSPECT_PIVOT:
            return factor
        # Rounding lets half of all singular matrices through. Inverse iteration on the matrix scaled to a unit
        # diagonal finds them, and spares one that is merely in mixed units.
        vector = np.cos(np.arange(len(array)) ** 2.0)[:, None]
        for _ in range(3):
            vector = scale[:, None] * factor.solve(scale[:, None] * vector / blas.dnrm2(vector))
            if not blas.dnrm2(vector) < 1 / (8 * EPS):
                return None
        return factor

    def det(self) -> Wide:
        return Wide(1.0, 2 * np.log(self.lower.diagonal()).sum())

    def require_regular(self) -> None:
        """There is no factorisation of any other."""

    def solve(self, right: np.ndarray, transposed: bool = False) -> np.ndarray:
        return lapack.dpotrs(self.lower, right, lower=True)[0]

    def inverse(self) -> np.ndarray:
        half = lapack.dpotri(self.lower, lower=True)[0]
        return np.tril(half) + np.tril(half, -1).T

    def inverse_diagonal(self) -> np.ndarray:
        root = np.tril(lapack.dtrtri(self.lower, lower=True)[0])
        return np.einsum("ij,ij->j", root, root)

    def trace_of_solve(self, other: Cholesky) -> Any:
        """tr(A⁻¹B) = ‖L_A⁻¹ L_B‖²: a sum of squares, in a third of the work of one triangular solve."""
        size = len(self.lower)
        width = max(TILE, -(-size // 10))
        total = np.float64(0)
        solved: list[np.ndarray] = []  # the block rows of L_A⁻¹ L_B so far, each as far as its diagonal
        for start in range(0, size, width):
            rows = slice(start, start + width)
            right = np.array(other.lower[rows, : start + width], order="F")
            right[:, start:] = np.tril(right[:, start:])
            for done in solved:
                end = done.shape[1]
                blas.dgemm(-1.0, self.lower[rows, end - width : end], done, 1.0, right[:, :end], overwrite_c=True)
            solved.append(blas.dtrsm(1.0, self.lower[rows, rows], right, lower=True, overwrite_b=True))
            total += inner(solved[-1], solved[-1])
        return total

    def congruence(self, basis: np.ndarray) -> np.ndarray:
        """Vᵀ A V, exactly symmetric, in half the work of two products."""
        upper = blas.dsyrk(1.0, blas.dtrmm(1.0, self.lower, basis.T, side=1, lower=True))
        diagonal = upper.diagonal().copy()
        whole = upper + upper.T
        np.fill_diagonal(whole, diagonal)
        return whole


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
