"""A symmetric float64 matrix as Q T Qᵀ with T tridiagonal, which is the first step to its eigenvectors."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import scipy.linalg
from scipy.linalg import blas, lapack

from symbound.numerics.float64.lapack import columnwise
from symbound.numerics.float64.strided_blas import add_both_products, add_product, set_product, set_symmetric_product

REFLECTIONS = 96  # applied together, as matrix products. LAPACK's own blocks are narrow, and take twice as long
LARGE = 2 * REFLECTIONS  # a smaller matrix is left to LAPACK
_ABOVE_DIAGONAL = np.tri(REFLECTIONS, k=-1, dtype=bool).T


def eigh(array: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ascending eigenvalues and the eigenvectors of a symmetric matrix."""
    if len(array) > LARGE:
        return Tridiagonal(array).eigh()
    return scipy.linalg.eigh(columnwise(array)[0], driver="evd", check_finite=False)


class Tridiagonal:
    """Q is kept as a product of reflections I − τvvᵀ."""

    def __init__(self, array: np.ndarray) -> None:
        self.size = len(array)
        self._packed, self.diagonal, self.beside, self._weights, _ = lapack.dsytrd(
            columnwise(array)[0], lower=True, lwork=16 * self.size
        )
        if not (np.isfinite(self.diagonal).all() and np.isfinite(self.beside).all()):
            raise FloatingPointError("overflow")

    @cached_property
    def extremes(self) -> tuple[float, float]:
        """The least and the greatest eigenvalue, by bisection."""
        unit = max(np.abs(self.diagonal).max(), np.abs(self.beside).max()) or 1.0  # bisection squares the entries
        bands = self.diagonal / unit, self.beside / unit
        try:
            values = [scipy.linalg.eigvalsh_tridiagonal(*bands, "i", (at, at))[0] for at in (0, self.size - 1)]
        except np.linalg.LinAlgError:  # it cannot count eigenvalues that differ only by rounding
            values = scipy.linalg.eigvalsh_tridiagonal(*bands, lapack_driver="sterf")
        return min(values) * unit, max(values) * unit

    def eigh(self) -> tuple[np.ndarray, np.ndarray]:
        values, vectors = scipy.linalg.eigh_tridiagonal(self.diagonal, self.beside, check_finite=False)
        return values, self.reflected(vectors)

    def reflected(self, columns: np.ndarray) -> np.ndarray:
        """Q times the columns."""
        rows = np.array(columns.T, order="F")
        for first, vectors, triangle in self._groups(backward=True):
            part = rows[:, first:]
            mixed = blas.dtrsm(1.0, triangle, blas.dgemm(1.0, part, vectors), side=1, trans_a=True, overwrite_b=True)
            blas.dgemm(-1.0, mixed, vectors, 1.0, part, trans_b=True, overwrite_c=True)
        return rows.T

    def upper_congruence(self, array: np.ndarray) -> np.ndarray:
        """The upper triangle of Qᵀ M Q for a symmetric M, in the work of one matrix product."""
        upper = np.array(columnwise(array)[0], order="F")
        images = np.empty((self.size, REFLECTIONS), order="F")
        for first, vectors, triangle in self._groups(backward=False):
            above, corner = upper[:first, first:], upper[first:, first:]
            outside, inside = np.split(images[:, : len(triangle)], [first])
            scaled = blas.dtrmm(1.0, lapack.dtrtri(triangle)[0], vectors, side=1)
            set_product(outside, above, scaled)
            add_product(above, -1, outside, vectors.T)
            set_symmetric_product(inside, corner, scaled)
            set_product(triangle, scaled.T, inside)
            add_product(inside, -0.5, vectors, triangle)
            add_both_products(corner, -1, vectors, inside)
        return upper

    def _groups(self, backward: bool) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        """The first row that a run of reflections moves, and V and R such that their product is I − V R⁻¹Vᵀ.

        R is the upper triangle of VᵀV with 1/τ on its diagonal.
        """
        starts = range(0, self.size - 1, REFLECTIONS)
        for start in reversed(starts) if backward else starts:
            weights = self._weights[start : start + REFLECTIONS]
            count = len(weights)
            vectors = np.array(self._packed[start + 1 :, start : start + count], order="F")
            np.copyto(vectors[:count], 0, where=_ABOVE_DIAGONAL[:count, :count])
            np.fill_diagonal(vectors, weights != 0)
            triangle = blas.dsyrk(1.0, vectors, trans=True)
            np.fill_diagonal(triangle, 1 / np.where(weights == 0, 1, weights))
            yield start + 1, vectors, triangle
