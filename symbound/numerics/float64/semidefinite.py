"""Eigenvalues of semidefinite float64 matrices, with exact zeros where the rank is low.

Rounding leaves an eigenvalue of 1e-16 in place of 0, and the tenth root of that is 0.025.
"""

from __future__ import annotations

import numpy as np
import scipy.linalg
from scipy.linalg import lapack

from symbound.numerics.float64.lapack import EPS, matmul


def noise(size: int) -> float:
    """What rounding can make of a zero eigenvalue, relative to the largest."""
    return EPS * (8 + 2 * size**0.5)


def spectrum(array: np.ndarray, values: np.ndarray, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvalues and eigenvectors, from those that LAPACK found. Of zero eigenvalues, some may be left out."""
    sizes = array.diagonal()
    sizes = sizes[sizes > 0]
    if values[0] < 1e-6 * values[-1] and sizes.size and sizes.min() < 1e-4 * sizes.max():
        factor = _graded_factor(array, values[-1])
        if factor is not None:
            roots, basis = _graded_svd(factor)
            return roots**2, basis
    return np.where(values > noise(len(values)) * values[-1], values, 0.0), vectors


def _graded_factor(array: np.ndarray, largest: float) -> np.ndarray | None:
    """A thin F with FFᵀ = A, for an A in mixed units: its small eigenvalues are real, and scaling shows its rank."""
    scale = np.sqrt(np.maximum(array.diagonal(), 0))
    inverse = np.divide(1, scale, out=np.zeros_like(scale), where=scale > 0)
    packed, order, rank, _ = lapack.dpstrf(array * inverse * inverse[:, None], 16 * len(array) * EPS, lower=True)
    factor = np.empty((len(array), rank))
    factor[order - 1] = np.tril(packed)[:, :rank]
    factor *= scale[:, None]
    # A small diagonal entry may itself be rounding, and then scaling has made nonsense of its row.
    return factor if np.abs(matmul(factor, factor.T) - array).max() <= 32 * len(array) * EPS * largest else None


def _graded_svd(factor: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Singular values and left vectors by Jacobi's method, which keeps the digits of the small ones."""
    values, basis, _, work, _, failed = lapack.dgejsv(factor, joba=2, jobu=0, jobv=3, jobr=0, jobp=1)
    if failed:
        raise np.linalg.LinAlgError("the singular values did not converge")
    return values * (work[0] / work[1]), basis


def gram_roots(factor: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The square roots of the eigenvalues of FFᵀ, and its eigenvectors. Forming FFᵀ would lose half of their digits."""
    if not np.isfinite(factor).all():
        raise FloatingPointError("overflow")
    basis, values, _ = scipy.linalg.svd(factor, full_matrices=False, check_finite=False)
    return np.where(values > noise(max(factor.shape)) * values[0], values, 0.0), basis


def has_mixed_units(factor: np.ndarray) -> bool:
    """Whether some rows are lost beside others, though they are not 0."""
    sizes = np.abs(factor).max(1)
    return bool(np.any((sizes > 0) & (sizes < 1e-8 * sizes.max())))
