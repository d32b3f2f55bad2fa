"""AX + XA = C for a large positive definite float64 A, without its eigenvectors.

The tridiagonal form of A is torn into short pieces, and each piece is diagonalised. In that basis A = Λ − WWᵀ, where W
has one column for each tear. The equation for Λ alone is a division. What the tears add to X solves an equation whose
right side has low rank, and the ADI iteration gives it to rounding in a number of steps that is known beforehand.
"""

from __future__ import annotations

import math

import numpy as np
import scipy.linalg
import scipy.special
from scipy.linalg import blas

from symbound.numerics.float64.lapack import EPS, TILE, matmul, mirrored
from symbound.numerics.float64.strided_blas import add_both_products, set_product, set_symmetric_product
from symbound.numerics.float64.tridiagonal import Tridiagonal

BALANCE = 2.5  # more tears make the pieces cheaper, and the correction dearer


def shifts(low: float, high: float) -> np.ndarray:
    """Wachspress's p₁, p₂, ..., for which Π (λ − p)²/(λ + p)² is below rounding for all λ from low to high."""
    ratio = low / high
    count = math.ceil(math.log(4 / ratio) * math.log(8 / EPS) / math.pi**2 / 2)
    places = (np.arange(count) + 0.5) / (2 * count) * scipy.special.ellipkm1(ratio**2)
    upper_half = scipy.special.ellipj(places, 1 - ratio**2)[2]
    return high * np.concatenate([upper_half, ratio / upper_half])  # `ellipj` loses digits in the other half


class Torn:
    """A = B (Λ − WWᵀ) Bᵀ for an orthogonal B. Λ is `values`, and W is `coupling`."""

    def __init__(self, form: Tridiagonal) -> None:
        self._form, self._shifts = form, shifts(*form.extremes)
        size = form.size
        count = max(round(math.sqrt(BALANCE * size / len(self._shifts))), 2)
        edges = np.arange(count + 1) * size // count
        tears, links = edges[1:-1], form.beside[edges[1:-1] - 1]

        diagonal, coupling = form.diagonal.copy(), np.zeros((size, count - 1), order="F")
        for ends, signs in ((tears - 1, 1), (tears, -np.sign(links))):
            diagonal[ends] += np.abs(links)
            coupling[ends, np.arange(count - 1)] = signs * np.sqrt(np.abs(links))
        self.values, self.coupling = np.empty(size), np.empty_like(coupling)
        self._pieces: list[tuple[slice, np.ndarray]] = []
        for rows in map(slice, edges[:-1], edges[1:]):
            beside = form.beside[rows.start : rows.stop - 1]
            self.values[rows], vectors = scipy.linalg.eigh_tridiagonal(diagonal[rows], beside, check_finite=False)
            set_product(self.coupling[rows], vectors.T, coupling[rows])
            self._pieces.append((rows, vectors))

    def basis(self) -> np.ndarray:
        return self._form.reflected(scipy.linalg.block_diag(*[vectors for _, vectors in self._pieces]))

    def congruence(self, array: np.ndarray) -> np.ndarray:
        """Bᵀ M B for a symmetric M."""
        upper = self._form.upper_congruence(array)
        halfway = np.empty_like(upper)
        for rows, vectors in self._pieces:
            mirrored(upper[rows, rows])
            set_product(halfway[: rows.stop, rows], upper[: rows.stop, rows], vectors)
        for rows, vectors in self._pieces:
            set_product(upper[rows, rows.start :], vectors.T, halfway[rows, rows.start :])
        return mirrored(upper)

    def solve(self, right: np.ndarray) -> np.ndarray:
        """BᵀXB from BᵀCB, which is symmetric."""
        values, width = self.values, self.coupling.shape[1]
        solution = np.empty(right.shape, order="F")
        for start in range(0, len(values), TILE):
            upper = columns, rows = np.s_[start : start + TILE, : start + TILE]
            np.divide(right.T[upper], values[columns, None] + values[rows], out=solution.T[upper])
        # The correction Y solves AY + YA = WVᵀ + VWᵀ, for V = XW.
        residual = np.empty((len(values), 2 * width), order="F")
        residual[:, :width] = self.coupling
        set_symmetric_product(residual[:, width:], solution, self.coupling)
        steps = np.empty((len(values), 2, len(self._shifts) * width), order="F")
        for number, shift in enumerate(self._shifts):
            solved = self._shifted_solve(shift, residual)
            residual -= solved
            columns = slice(number * width, (number + 1) * width)
            steps[:, 0, columns], steps[:, 1, columns] = solved[:, :width] / (2 * shift), solved[:, width:]
        add_both_products(solution, 1, steps[:, 0], steps[:, 1])
        return mirrored(solution)

    def _shifted_solve(self, shift: float, columns: np.ndarray) -> np.ndarray:
        """2p (Λ + pI − WWᵀ)⁻¹ times the columns, by Woodbury's identity. The 2p keeps their scale, and so in range."""
        divisors = (self.values + shift)[:, None]
        scaled = self.coupling / divisors
        capacitance = np.eye(scaled.shape[1]) - matmul(self.coupling.T, scaled)
        weights = scipy.linalg.lapack.dposv(capacitance, matmul(scaled.T, columns))[1]
        return blas.dgemm(1.0, 2 * shift * scaled, weights, 1.0, 2 * shift / divisors * columns, overwrite_c=True)
