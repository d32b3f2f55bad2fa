"""Dense linear algebra with certain error bounds. Matrices are NumPy arrays of Arb balls."""

from __future__ import annotations

from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx

from symbound.numerics.float64.tridiagonal import eigh

CLUSTER = 2**20  # eigenvalues closer than this many times the largest off-diagonal entry are resolved together

midpoints = np.frompyfunc(arb.mid, 1, 1)


def packed(array: np.ndarray) -> Any:
    rows, columns = array.shape
    return arb_mat(rows, columns, array.ravel().tolist())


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
    basis = _orthogonalised(arb_mat(eigh(normalised(array))[1].tolist()))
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
            rotation: Any = np.frompyfunc(arb, 1, 1)(eigh(normalised(block))[1] if len(block) > 1 else np.eye(1))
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
