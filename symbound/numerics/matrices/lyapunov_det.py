"""det X, where AX + XA = C for definite float64 structures, and one of them is low rank plus a multiple of I."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.linalg import blas

from symbound.numerics.float64 import floats
from symbound.numerics.float64.lapack import EPS, matmul, mirrored
from symbound.numerics.float64.lyapunov import shifts
from symbound.numerics.float64.wide_numbers import Wide
from symbound.numerics.matrices.basic import Dense, Diag, Matrix, Scalar
from symbound.numerics.matrices.composite import Blocks, Kron, Rotated
from symbound.numerics.matrices.low_rank import Update

MOST_OPERATIONS = 10**12
ROWS = 2048  # at a time, of a factor that is never stored whole


def det(matrix: Matrix, right: Matrix) -> Wide | None:
    """None where neither has low rank, or the rank is too high."""
    if isinstance(matrix, Update) and matrix.parted:
        return _for_low_rank_matrix(matrix.parted, right)
    if isinstance(right, Update) and isinstance(right.base, Scalar) and right.left is right.right:
        return _for_low_rank_side(matrix, right.left, right.base.value)
    return None


def _for_low_rank_matrix(parted: Any, right: Matrix) -> Wide:
    """A has the eigenvalues λ on the span of Q, and s on the rest, where X is C/2s.

    With M = QᵀCQ and N = QᵀC⁻¹Q, C has the determinant det C · det N on the rest. The Schur complement of that block
    in X has the entries Mᵢⱼ/(λᵢ + λⱼ) − 2s (M − N⁻¹)ᵢⱼ/((λᵢ + s)(λⱼ + s)), which are gathered so that nothing cancels.
    """
    (values, vectors, _), rest = parted.parts[0].spectrum, parted.parts[1].trace()
    basis = matmul(parted.basis, vectors.array)
    M, N = (Dense(matmul(basis.T, side.apply(basis)), floats, True) for side in (right, right.inverse()))
    excess, damped = (values - rest) / (values + rest), np.sqrt(2 * rest) / (values + rest)
    schur = M.array * np.outer(excess, excess) / np.add.outer(values, values)
    schur += N.inverse().written_out() * np.outer(damped, damped)
    scale = Wide.of(2 * rest) ** (right.size - len(values))
    return right.det() * N.det() * Dense(schur, floats, True).det() / scale


def _for_low_rank_side(matrix: Matrix, factor: np.ndarray, shift: float) -> Wide | None:
    """With C = UUᵀ + sI, the ADI iteration gives X = (s/2) A⁻¹ + ZZᵀ to rounding, for a Z with few columns."""
    low, high = matrix.extremes()
    if not (shift > 0 and low > EPS * high):
        return None
    poles = shifts(low, high)
    width = factor.shape[1] * len(poles)
    if width > min(floats.SMALL, matrix.size // 2) or matrix.size * width**2 > MOST_OPERATIONS:
        return None
    values, factor = _in_eigenbasis(matrix, factor)
    gram = np.eye(width, order="F")
    for start in range(0, matrix.size, ROWS):
        part = values[start : start + ROWS, None]
        weights = 2 * np.sqrt(part) * np.sqrt(poles) / (part + poles)
        weights[:, 1:] *= np.cumprod((part - poles) / (part + poles), axis=1)[:, :-1]
        rows = weights[:, :, None] * (factor[start : start + ROWS, None, :] / np.sqrt(shift))
        blas.dsyrk(1.0, rows.reshape(len(part), width).T, 1.0, gram, overwrite_c=True)
    if not gram.diagonal().max() * width * EPS < 1e-2:  # the identity would be lost in rounding
        return None
    scale = Wide.of(shift / 2) ** matrix.size / floats.wide_product(values)
    return scale * Dense(mirrored(gram), floats, True).det()


def _in_eigenbasis(matrix: Matrix, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvalues of a symmetric matrix, and the columns in the basis of its eigenvectors."""
    if isinstance(matrix, Diag):
        return matrix.values, columns
    if isinstance(matrix, Blocks):
        values, pieces = zip(*map(_in_eigenbasis, matrix.parts, np.split(columns, matrix.starts[1:])), strict=True)
        return np.concatenate(values), np.vstack(pieces)
    rotated = matrix.diagonalised if isinstance(matrix, Kron) else matrix
    if isinstance(rotated, Rotated):
        return _in_eigenbasis(rotated.core, rotated.basis.transposed().apply(columns))
    eigenvalues, basis, _ = matrix.dense.spectrum
    return eigenvalues, basis.transposed().apply(columns)
