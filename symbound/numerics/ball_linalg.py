"""Dense linear algebra with certain error bounds. Matrices are NumPy arrays of Arb balls."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx

from symbound.numerics import lapack
from symbound.numerics.failures import Undecided

CLUSTER = 2**20  # eigenvalues closer than this many times the largest off-diagonal entry are resolved together

midpoints = np.frompyfunc(arb.mid, 1, 1)


def packed(array: np.ndarray) -> Any:
    return arb_mat(*array.shape, array.ravel().tolist())


def unpacked(matrix: Any) -> np.ndarray:
    return np.fromiter(matrix.entries(), object).reshape(matrix.nrows(), matrix.ncols())


def matmul(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return unpacked(packed(left) * packed(right))


def inner(left: np.ndarray, right: np.ndarray) -> Any:
    return np.dot(left.ravel(), right.ravel())


def norm_bound(array: np.ndarray) -> Any:
    """An exact number that is no less than the Frobenius norm."""
    return inner(array, array).abs_upper().sqrt().upper()


def blurred(array: Any, radius: Any) -> Any:
    return array + arb(0, radius)


def normalised(array: np.ndarray) -> np.ndarray:
    """A positive multiple of the midpoints, in float64."""
    largest = max(abs(entry.mid()) for entry in array.flat)
    return (array / largest if largest > 0 else array).astype(float)


def why_singular(array: np.ndarray) -> str:
    return lapack.LU(normalised(array)).why_singular or lapack.singular_cause(len(array), len(array))


class Factorisation:
    def __init__(self, array: np.ndarray) -> None:
        self.array, self.matrix = array, packed(array)

    @cached_property
    def _det(self) -> Any:
        return self.matrix.det()

    @cached_property
    def _inverse(self) -> np.ndarray:
        try:
            return unpacked(self.matrix.inv())
        except ZeroDivisionError:
            raise Undecided("singular", why_singular(self.array)) from None

    def det(self) -> Any:
        return self._det

    def inverse(self) -> np.ndarray:
        return self._inverse

    def require_regular(self) -> None:
        self.inverse()

    def solve(self, right: np.ndarray, transposed: bool = False) -> np.ndarray:
        # The inverse is accurate to the working precision, so a product with it loses nothing to a solve.
        return matmul(self._inverse.T if transposed else self._inverse, right)

    def inverse_diagonal(self) -> np.ndarray:
        return self._inverse.diagonal()


def is_definite(array: np.ndarray) -> bool:
    """Whether a symmetric matrix is certain to be positive definite."""
    if not all(entry > 0 for entry in array.diagonal()):
        return False
    if len(array) == 1 or _is_plainly_definite(array):
        return True
    half = len(array) // 2
    top, corner = array[:half, :half], array[:half, half:]
    if not is_definite(top):
        return False
    try:
        solved = packed(top).solve(packed(corner))
    except ZeroDivisionError:
        return False
    return is_definite(array[half:, half:] - unpacked(packed(corner.T) * solved))


def _is_plainly_definite(array: np.ndarray) -> bool:
    """W A Wᵀ is within less than 1 of the identity, for W from a float64 Cholesky factor. Then A is definite."""
    with np.errstate(all="ignore"):
        rough = array.astype(float)
        factor = lapack.Cholesky.attempt(rough) if np.isfinite(rough).all() else None
        if factor is None:
            return False
        whitener = arb_mat(lapack.lapack.dtrtri(factor.lower, lower=True)[0].tolist())
    with ctx.workprec(64):
        defect = whitener * packed(array) * whitener.transpose() - 1
        return bool((defect * defect.transpose()).trace() < 1)


def spectrum(array: np.ndarray) -> tuple[np.ndarray, np.ndarray, Any]:
    """Exact `values`, balls round an orthogonal Q, and `slack`, with A = Q (diag(values) + E) Qᵀ and ‖E‖_F ≤ slack.

    Repeated eigenvalues do no harm, as no single eigenvector is enclosed.
    """
    matrix = packed(array)
    basis = _eigenvectors(array)
    # The orthogonal polar factor of V is within ‖VᵀV − I‖ of V, since |σ − 1| ≤ |σ² − 1| for each singular value.
    vectors = blurred(unpacked(basis), norm_bound(unpacked(basis.transpose() * basis - 1)))
    rotated = unpacked(packed(vectors.T) * matrix * packed(vectors))
    values = midpoints(rotated.diagonal())
    rotated[np.diag_indices(len(values))] -= values
    return values, vectors, norm_bound(rotated)


def _eigenvectors(array: np.ndarray) -> Any:
    """Approximate eigenvectors to the working precision, refined from those of float64. Nothing relies on them."""
    size, matrix = len(array), packed(array).mid()
    noise = norm_bound(array) * size * arb(2) ** (4 - ctx.prec)
    basis = _orthogonalised(arb_mat(lapack.eigh(normalised(array))[1].tolist()))
    for _ in range(ctx.prec // 16):
        rotated = unpacked((basis.transpose() * matrix * basis).mid())
        values = rotated.diagonal().copy()
        np.fill_diagonal(rotated, arb(0))
        coupling = max(abs(entry) for entry in rotated.flat)
        if not coupling > noise:
            break
        order = np.argsort(values)
        apart = np.diff(values[order]) > CLUSTER * coupling
        step = np.full((size, size), arb(0))
        for cluster in np.split(order, np.flatnonzero(apart) + 1):
            others = np.setdiff1d(order, cluster)
            # Within a cluster, a shift uncovers digits for float64 to work on. Between them, first-order theory holds.
            block = rotated[np.ix_(cluster, cluster)]
            np.fill_diagonal(block, values[cluster] - values[cluster[0]])
            rotation = np.frompyfunc(arb, 1, 1)(lapack.eigh(normalised(block))[1] if len(block) > 1 else np.eye(1))
            step[np.ix_(cluster, cluster)] = rotation
            if len(others):
                mixing = rotated[np.ix_(others, cluster)] / (values[cluster] - values[others, None])
                step[np.ix_(others, cluster)] = matmul(mixing, rotation)
        basis = _orthogonalised((basis * packed(step)).mid())
    return basis


def _orthogonalised(basis: Any) -> Any:
    """Newton–Schulz steps, each of which doubles the bits to which a nearly orthogonal matrix is so."""
    for _ in range(ctx.prec.bit_length()):
        defect = (basis.transpose() * basis - 1).mid()
        basis = (basis - basis * defect / 2).mid()
        if max(map(abs, defect.entries())) < arb(2) ** (-ctx.prec // 2):
            break
    return basis
