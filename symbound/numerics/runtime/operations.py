"""The operations that generated code calls."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import islice
from math import prod
from typing import Any

import numpy as np

from symbound.numerics.compiler.graph import NUMBER_FUNCTIONS
from symbound.numerics.failures import Failure, Undecided, require_room
from symbound.numerics.float64.lapack import singular_cause
from symbound.numerics.float64.small import CANCELLED
from symbound.numerics.float64.wide_numbers import Wide
from symbound.numerics.matrices import algebra, equations
from symbound.numerics.matrices.basic import Arithmetic, Dense, Diag, Matrix, Scalar
from symbound.numerics.runtime import special_functions
from symbound.numerics.runtime.accurate import doubt
from symbound.numerics.runtime.families import Family
from symbound.numerics.runtime.linear_algebra import LinearAlgebra

TOLERANCE = 10**6  # an equation among the hypotheses holds to one part in this many, as float32 data can
CHUNK = 2**16
BATCH_BYTES = 2**23  # of the vectors that a sum takes at once


def namespace(arithmetic: Arithmetic, watched_entries: float = 0) -> dict[str, Any]:
    runtime = Runtime(arithmetic, watched_entries)
    own = {name: getattr(runtime, name) for name in vars(Runtime) if not name.startswith("_")}
    own |= {name: getattr(LinearAlgebra(arithmetic), name) for name in vars(LinearAlgebra) if not name.startswith("_")}
    own |= special_functions.namespace(arithmetic)
    return {name: getattr(arithmetic, name) for name in ("number", "pi", *NUMBER_FUNCTIONS)} | own


class Runtime:
    def __init__(self, arithmetic: Arithmetic, watched_entries: float) -> None:
        self._arithmetic = arithmetic
        self._watched_entries = watched_entries  # a larger sum is not looked at, as nothing would be done about it

    def _finite(self, value: Any) -> Any:
        self._arithmetic.require_finite(value)
        return value

    def real(self, integer: Any) -> Any:
        return self._arithmetic.convert(np.asarray(integer))[()]

    def accurately(self, region: Callable[..., Any], *operands: Any) -> Any:
        return region(*operands)

    # Matrices

    def identity(self, size: int) -> Matrix:
        return Scalar(self._arithmetic.number(1), size, self._arithmetic)

    def zeros(self, rows: int, columns: int) -> Matrix:
        if rows == columns:
            return Scalar(self._arithmetic.number(0), rows, self._arithmetic)
        require_room((rows, columns), self._arithmetic.ENTRY_BYTES)
        return Dense(self._arithmetic.full((rows, columns), 0), self._arithmetic)

    def add(self, *summands: Matrix) -> Matrix:
        return reduce(algebra.add, summands)

    def watched_add(self, *summands: Matrix) -> Matrix:
        total = self.add(*summands)
        is_watched = isinstance(total, Dense | Diag) and prod(total.shape) <= self._watched_entries
        if is_watched and not algebra.norm(total) >= CANCELLED * max(map(algebra.norm, summands)):
            doubt("cancellation")
        return total

    def scale(self, number: Any, matrix: Matrix) -> Matrix:
        return matrix.scaled(number)

    def scale_to_shift(self, number: Any, matrix: Matrix) -> Matrix:
        return algebra.reused(matrix).scaled(number)

    def transpose(self, matrix: Matrix) -> Matrix:
        return matrix.transposed()

    def chain(self, *factors: Matrix) -> Matrix:
        return algebra.chain(factors)

    def solver(self, matrix: Matrix) -> Matrix:
        """The inverse, as something that solves when it is multiplied."""
        return algebra.inverse(matrix)

    def diagonalise(self, matrix: Matrix) -> None:
        """Ahead of an equation that needs the eigenvalues, as they also show definiteness."""
        if isinstance(matrix, Dense) and not self._arithmetic.CERTIFIED:
            matrix.start_spectrum()

    def expm(self, number: Any, matrix: Matrix) -> Matrix:
        return algebra.reused(matrix).scaled(number).exp()

    def matrix_power(self, matrix: Matrix, exponent: Any) -> Matrix:
        whole = self._arithmetic.as_integer(exponent)
        if whole is not None:
            return algebra.integer_power(matrix, whole)
        try:
            return matrix.symmetrised().root(exponent)
        except Failure as failure:
            if failure.kind == "asymmetric":
                failure.advice = ". A product of two matrices has a root if `given` says that they are definite"
            raise

    def congruence_power(self, outer: Matrix, middle: Matrix, exponent: Any) -> Matrix:
        """(M B Mᵀ)ᵖ, where B is proved semidefinite."""
        whole = self._arithmetic.as_integer(exponent)
        if whole is not None:
            return algebra.integer_power(algebra.chain([outer, middle, outer.transposed()]), whole)
        return algebra.congruence_root(outer, middle, exponent)

    def symmetrised(self, matrix: Matrix) -> Matrix:
        return matrix.symmetrised()

    def proved_symmetric(self, matrix: Matrix) -> Matrix:
        matrix.symmetric = True
        return matrix

    def proved_semidefinite(self, matrix: Matrix) -> Matrix:
        if isinstance(matrix, Dense) and not self._arithmetic.CERTIFIED:
            matrix.semidefinite = True
        return matrix

    def solve_in_eigenbasis(self, powers: Any, balanced: bool, matrix: Matrix, side: Matrix, *numbers: Any) -> Matrix:
        terms = [(number, p, q) for number, (p, q) in zip(numbers, powers, strict=True)]
        return equations.solve_in_powers(matrix, terms, side, balanced)

    def solve_equation(self, side: Matrix, *operands: Any) -> Matrix:
        count = len(operands) // 3
        return equations.solve(
            list(zip(operands[:count], operands[count::2], operands[count + 1 :: 2], strict=True)), side
        )

    def output(self, matrix: Matrix) -> Matrix:
        return matrix

    # Numbers from matrices

    def trace(self, *factors: Matrix) -> Any:
        return self._finite(algebra.chain(factors, traced=True))

    def det(self, matrix: Matrix) -> Any:
        return self._arithmetic.widen(self._finite(matrix.det()))

    def nonzero_det(self, matrix: Matrix) -> Any:
        det = self._finite(matrix.det())
        if not self._arithmetic.sign_of(det) != 0:  # noqa: SIM202 (a ball round 0 is neither equal nor unequal to it)
            matrix.inverse()  # which fails with the rank
            raise Undecided("singular", singular_cause(matrix.size, matrix.size))
        return det

    def norm(self, matrix: Matrix) -> Any:
        return self._finite(algebra.norm(matrix))

    # Hypotheses

    def require(self, relation: str, left: Any, right: Any) -> None:
        holds = self._arithmetic.holds(relation, left, right)
        if not np.all(holds):
            at = np.unravel_index(np.argmin(holds), np.shape(holds))
            first, second = (float(np.broadcast_to(side, np.shape(holds))[at]) for side in (left, right))
            raise Failure("hypothesis", f"its sides are {first:.12g} and {second:.12g}")

    def require_integer(self, value: Any) -> None:
        holds = self._arithmetic.is_integer(value)
        if not np.all(holds):
            raise Failure("hypothesis", f"it is {float(np.ravel(value)[np.argmin(holds)]):.12g}")

    def require_close(self, gap: Any, scale: Any) -> None:
        if not np.all(self._arithmetic.holds("<=", gap * TOLERANCE, scale)):
            raise Failure("hypothesis", f"its sides differ by {np.max(self._arithmetic.approximate(gap)):.3g}")

    def _signed(self, matrix: Matrix, number: Any) -> list[Matrix]:
        """The matrix with each sign that a factor before it takes."""
        matrix = matrix.symmetrised()
        negated = [matrix.scaled(self._arithmetic.number(-1))] if np.any(number < 0) else []
        return [matrix] * bool(np.any(number > 0)) + negated

    def require_definite(self, matrix: Matrix, number: Any = 1) -> None:
        if not np.all(number != 0):
            raise Undecided("singular", "the matrix is 0")
        for signed in self._signed(matrix, number):
            signed.require_definite()

    def require_semidefinite(self, matrix: Matrix, number: Any = 1) -> None:
        for signed in self._signed(matrix, number):
            signed.require_semidefinite()

    # Batches: a vector for each value of an index, as the columns of an array. One column stands for them all.

    def members(self, family: Family, *subscripts: Any) -> np.ndarray:
        vectors = family.member(subscripts)
        return vectors.reshape(len(vectors), -1).T

    def as_column(self, vector: Matrix) -> np.ndarray:
        return vector.written_out().reshape(-1, 1)

    def apply(self, matrix: Matrix, columns: np.ndarray) -> np.ndarray:
        return self._finite(matrix.apply(columns))

    def weighted(self, columns: np.ndarray, *weights: Any) -> np.ndarray:
        return columns * prod(weights)

    def column_dots(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return self._finite((left * right).sum(0))

    def column_norms(self, columns: np.ndarray) -> np.ndarray:
        return self._finite(np.array([self._arithmetic.norm(column) for column in columns.T]))

    def sum_of_columns(self, columns: np.ndarray) -> Matrix:
        return Dense(columns.sum(1, keepdims=True), self._arithmetic)

    def sum_of_outer_products(self, left: np.ndarray, right: np.ndarray) -> Matrix:
        if left.shape[1] != right.shape[1]:
            left, right = left.sum(1, keepdims=True), right.sum(1, keepdims=True)
        first = Dense(left, self._arithmetic)
        return algebra.multiply(first, (first if right is left else Dense(right, self._arithmetic)).transposed())

    # Loops

    def member(self, family: Family, *subscripts: Any) -> Any:
        return family.member(subscripts)

    def matrix_member(self, family: Family, *subscripts: int) -> Matrix:
        return Dense(family.member(subscripts), self._arithmetic)

    def last(self, axis: int, family: Family) -> int:
        return family.firsts[axis] + family.entries.shape[axis] - 1

    def total(self, body: Callable[..., Any], at_once: bool, low: int, high: int, zero: Any, *taken: Any) -> Any:
        if high < low - 1:
            raise Failure("domain", f"the sum runs from {low} down to {high}")
        if at_once:
            longest = max(map(_vector_length, taken), default=1)
            step = min(CHUNK, BATCH_BYTES // (longest * self._arithmetic.ENTRY_BYTES)) or 1
            chunks = (np.arange(start, min(start + step, high + 1)) for start in range(low, high + 1, step))
            terms = (_sum_of(body(chunk, *taken)[0], len(chunk)) for chunk in chunks)
        else:
            terms = (body(index, *taken)[0] for index in range(low, high + 1))
        return reduce(algebra.add, terms, zero) if isinstance(zero, Matrix) else sum(terms, zero)

    def require_each(self, body: Callable[..., Any], at_once: bool, low: int, high: int, _: Any, *taken: Any) -> None:
        for index in [np.arange(low, high + 1)] if at_once else range(low, high + 1):
            body(index, *taken)

    def sweep(self, body: Callable[..., Any], varying: int, *operands: Any) -> list[Any]:
        """Run a body for each distinct combination of its first `varying` operands."""
        numbers, fixed = operands[:varying], operands[varying:]
        parts = [
            part for value in numbers for part in ((value.sign, value.log) if isinstance(value, Wide) else [value])
        ]

        def run(entries: Iterator[Any]) -> list[Any]:
            values = [Wide(*islice(entries, 2)) if isinstance(value, Wide) else next(entries) for value in numbers]
            return body(*values, *fixed)

        if not any(isinstance(part, np.ndarray) and part.ndim for part in parts):
            return run(part[()] if isinstance(part, np.ndarray) else part for part in parts)
        arrays = np.broadcast_arrays(*parts)
        firsts, places = self._arithmetic.distinct([array.ravel() for array in arrays])
        rows = [run(array.flat[first] for array in arrays) for first in firsts]
        return [self._arithmetic.stacked(column)[places.reshape(arrays[0].shape)] for column in zip(*rows, strict=True)]


def _vector_length(operand: Any) -> int:
    if isinstance(operand, Family):
        return max(operand.entries.shape[len(operand.firsts) :], default=1)
    return max(operand.shape, default=1) if isinstance(operand, Matrix | np.ndarray) else 1


def _sum_of(terms: Any, count: int) -> Any:
    if isinstance(terms, Matrix):  # a batch has added them
        return terms
    return terms.sum(count) if isinstance(terms, Wide) else np.broadcast_to(terms, count).sum()
