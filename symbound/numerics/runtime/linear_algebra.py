"""Entries, blocks, products of matrices, induced norms and extreme eigenvalues at run time."""

from __future__ import annotations

from typing import Any

import numpy as np

from symbound.numerics.failures import Failure, require_room
from symbound.numerics.matrices import algebra
from symbound.numerics.matrices.basic import Arithmetic, Dense, Diag, Matrix, Scalar
from symbound.numerics.matrices.composite import Kron
from symbound.numerics.runtime.families import Family


def _place(subscript: int, size: int) -> int:
    if not 1 <= subscript <= size:
        raise Failure("domain", f"the subscript {subscript} lies outside 1, ..., {size}")
    return subscript - 1


class LinearAlgebra:
    """Each public method is an operation. An operand that may be 1×1 comes as a matrix."""

    def __init__(self, arithmetic: Arithmetic) -> None:
        self._arithmetic = arithmetic

    def _dense(self, array: np.ndarray) -> Matrix:
        return Dense(array, self._arithmetic)

    def _full(self, shape: tuple[int, int], value: int) -> np.ndarray:
        require_room(shape, self._arithmetic.ENTRY_BYTES)
        return self._arithmetic.full(shape, value)

    def _entries(self, matrix: Matrix) -> np.ndarray:
        require_room(matrix.shape, self._arithmetic.ENTRY_BYTES)
        return matrix.written_out()

    def _finite(self, value: Any) -> Any:
        self._arithmetic.require_finite(value)
        return value

    def as_matrix(self, number: Any) -> Matrix:
        return Scalar(number, 1, self._arithmetic)

    def ones(self, size: int) -> Matrix:
        return self._dense(self._full((size, 1), 1))

    def unit(self, size: int, subscript: int) -> Matrix:
        column = self._full((size, 1), 0)
        column[_place(subscript, size), 0] = self._arithmetic.number(1)
        return self._dense(column)

    def entries(self, matrix: Matrix) -> Family:
        return Family(self._entries(matrix), [1, 1])

    def entry(self, matrix: Matrix, row: int, column: int) -> Any:
        place = _place(row, matrix.shape[0])
        return self._finite(matrix.apply(self.unit(matrix.shape[1], column).written_out())[place, 0])

    def diag(self, column: Matrix) -> Matrix:
        return Diag(self._entries(column)[:, 0], self._arithmetic)

    def diagonal(self, matrix: Matrix) -> Matrix:
        return self._dense(np.array(matrix.diagonal()).reshape(-1, 1))

    def vec(self, matrix: Matrix) -> Matrix:
        return self._dense(self._entries(matrix).T.reshape(-1, 1))

    def hadamard(self, left: Matrix, right: Matrix) -> Matrix:
        if isinstance(left, Diag) or isinstance(right, Diag):
            return Diag(self._finite(left.diagonal() * right.diagonal()), self._arithmetic)
        return self._dense(self._finite(self._entries(left) * self._entries(right)))

    def kron(self, left: Matrix, right: Matrix) -> Matrix:
        """Of square matrices it is never formed."""
        if all(part.shape[0] == part.shape[1] for part in (left, right)):
            return Kron([left, right])
        require_room(tuple(np.multiply(left.shape, right.shape).tolist()), self._arithmetic.ENTRY_BYTES)
        return self._dense(self._finite(np.kron(self._entries(left), self._entries(right))))

    def stack(self, *parts: Matrix) -> Matrix:
        return self._dense(np.vstack([self._entries(part) for part in parts]))

    def beside(self, *parts: Matrix) -> Matrix:
        return self._dense(np.hstack([self._entries(part) for part in parts]))

    def one_norm(self, matrix: Matrix) -> Any:
        sums = np.abs(matrix.diagonal()) if isinstance(matrix, Diag) else np.abs(self._entries(matrix)).sum(0)
        return self._finite(self._arithmetic.span(sums)[1])

    def max_norm(self, matrix: Matrix) -> Any:
        return self.one_norm(matrix.transposed())

    def min_eigenvalue(self, matrix: Matrix) -> Any:
        return self._finite(matrix.symmetrised().extremes()[0])

    def max_eigenvalue(self, matrix: Matrix) -> Any:
        return self._finite(matrix.symmetrised().extremes()[1])

    def spectral_norm(self, matrix: Matrix) -> Any:
        arithmetic = self._arithmetic
        if matrix.symmetric:
            return self._finite(arithmetic.span(np.abs(np.array(matrix.extremes())))[1])
        if not arithmetic.CERTIFIED:
            return self._finite(np.linalg.norm(self._finite(self._entries(matrix)), 2))
        tall = matrix if matrix.shape[0] >= matrix.shape[1] else matrix.transposed()
        gram = Dense(self._entries(algebra.chain([tall.transposed(), tall])), arithmetic, symmetric=True)
        return arithmetic.sqrt(gram.extremes()[1])
