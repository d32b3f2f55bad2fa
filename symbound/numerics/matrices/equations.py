"""Linear equations in one matrix: Σₖ cₖ Lₖ X Rₖ = B."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, reduce
from typing import Any

import numpy as np
import scipy.linalg

from symbound.numerics.failures import Failure, Undecided
from symbound.numerics.float64.lapack import EPS
from symbound.numerics.matrices import algebra, lyapunov_det
from symbound.numerics.matrices.basic import Dense, Diag, Matrix, Scalar
from symbound.numerics.matrices.composite import Blocks, Kron, Rotated, within
from symbound.numerics.matrices.low_rank import Split, Update, split

Power = tuple[Any, int, int]  # (c, p, q) for the term c Aᵖ X A^q
Sandwich = tuple[Any, Matrix, Matrix]  # (c, L, R) for the term c L X R

NOT_UNIQUE = "the equation does not have exactly one solution"
GRADING = 1e3  # by how much a solution that is found without eigenvectors may be worse conditioned than the matrix


def solve_in_powers(matrix: Matrix, terms: Sequence[Power], right: Matrix, balanced: bool) -> Matrix:
    """Where each Lₖ and Rₖ is a power of one matrix. A `balanced` equation is its own transpose."""
    arithmetic = matrix.arithmetic
    if isinstance(matrix, Scalar):
        return right.scaled(1 / _divisors(terms, matrix.values[:1], matrix.values[:1], arithmetic)[0])
    if isinstance(matrix, Diag) and isinstance(right, Diag):
        return _diagonal_solution(terms, matrix, right.diagonal())
    if pairs := algebra.paired_blocks(matrix, right):
        blocks = []
        for number, (block, side) in enumerate(pairs, 1):
            with within(f"block {number}"):
                blocks.append(solve_in_powers(block, terms, side, balanced))
        return Blocks(blocks)
    if _is_low_rank(matrix) and _is_low_rank(right) and not arithmetic.CERTIFIED:
        first, second = split([matrix, right])
        if first.basis.shape[1] < matrix.size:
            parts = [solve_in_powers(a, terms, b, balanced) for a, b in zip(first.parts, second.parts, strict=True)]
            return Split(first.basis, *parts).joined()
    if (diagonalised := _in_one_eigenbasis(matrix, right)) is not None:
        basis, values, diagonal = diagonalised
        return Rotated(basis, _diagonal_solution(terms, values, diagonal))
    if matrix.symmetric and not algebra.is_dense(matrix) and not algebra.is_dense(right) and _is_stable(terms, matrix):
        return Deferred(matrix, terms, right, balanced)
    return _dense_solution(matrix, terms, right, balanced)


class Deferred(Matrix):
    """A solution that has no structure. Its trace needs no dense matrix, nor does its determinant in some cases."""

    def __init__(self, matrix: Matrix, terms: Sequence[Power], right: Matrix, balanced: bool) -> None:
        self.matrix, self.terms, self.right, self.balanced = matrix, terms, right, balanced
        self.arithmetic, self.shape, self.symmetric = right.arithmetic, right.shape, balanced and right.symmetric

    @cached_property
    def _solution(self) -> Matrix:
        """In the eigenbasis of A, where its small eigenvalues are not lost among the large."""
        return _dense_solution(self.matrix, self.terms, self.right, self.balanced)

    @cached_property
    def dense(self) -> Dense:
        return self._solution.dense

    def inverse(self) -> Matrix:
        return self._solution.inverse()

    def apply(self, columns: np.ndarray) -> np.ndarray:
        return self.dense.apply(columns)

    def transposed(self) -> Matrix:
        return self if self.symmetric else self.dense.transposed()

    def scaled(self, factor: Any) -> Matrix:
        return Deferred(self.matrix, self.terms, self.right.scaled(factor), self.balanced)

    def trace(self) -> Any:
        """With P = Σ c A^(p+q), which commutes with A, the trace of P⁻¹ times the equation is tr X = tr(P⁻¹B)."""
        weights: dict[int, Any] = {}
        for c, p, q in self.terms:
            weights[p + q] = weights.get(p + q, 0) + c
        if len(weights) > 1:
            return self.dense.trace()
        [(power, weight)] = weights.items()
        return algebra.trace_of_product(algebra.integer_power(self.matrix, -power), self.right) / weight

    @cached_property
    def _is_definite_multiple(self) -> bool:
        """Whether cX is known to be positive definite: it is where cAX + cXA = B, and A and B are."""
        if self.symmetric and _lyapunov_weight(self.terms) is not None:
            with suppress(Failure):
                self.matrix.require_definite()
                self.right.require_definite()
                return True
        return False

    def require_definite(self) -> None:
        if not (self._is_definite_multiple and _lyapunov_weight(self.terms) > 0):
            self._solution.require_definite()

    def require_semidefinite(self) -> None:
        if not (self._is_definite_multiple and _lyapunov_weight(self.terms) > 0):
            self.dense.require_semidefinite()

    def det(self) -> Any:
        arithmetic = self.arithmetic
        if (
            not arithmetic.CERTIFIED
            and self._is_definite_multiple
            and (det := lyapunov_det.det(self.matrix, self.right))
        ):
            return det / arithmetic.widen(_lyapunov_weight(self.terms)) ** self.size
        return self._solution.det()


def _lyapunov_weight(terms: Sequence[Power]) -> Any:
    """c, if the terms are cAX + cXA."""
    is_lyapunov = sorted((p, q) for _, p, q in terms) == [(0, 1), (1, 0)] and terms[0][0] == terms[1][0] != 0
    return terms[0][0] if is_lyapunov else None


def _in_one_eigenbasis(matrix: Matrix, right: Matrix) -> tuple[Any, Diag, np.ndarray] | None:
    """A basis, and the eigenvalues of both matrices, where two Kronecker products share it to within rounding."""
    rotated = matrix.diagonalised if isinstance(matrix, Kron) else matrix
    if not (isinstance(rotated, Rotated) and isinstance(rotated.basis, Kron) and isinstance(rotated.core, Diag)):
        return None
    side = algebra.rotate(right, rotated.basis)
    is_shared = rotated.rank == rotated.size and _is_diagonal(side)
    return (rotated.basis, rotated.core, side.diagonal()) if is_shared else None


def _is_diagonal(matrix: Matrix) -> bool:
    if isinstance(matrix, Kron | Rotated):
        return all(map(_is_diagonal, matrix.parts if isinstance(matrix, Kron) else (matrix.basis, matrix.core)))
    if isinstance(matrix, Dense):
        sizes = np.abs(matrix.array)
        noise = 8 * matrix.size * EPS * sizes.max()
        np.fill_diagonal(sizes, 0)
        return bool(sizes.max() <= noise)
    return isinstance(matrix, Diag)


def _dense_solution(matrix: Matrix, terms: Sequence[Power], right: Matrix, balanced: bool) -> Matrix:
    arithmetic = matrix.arithmetic
    if not matrix.symmetric and not _may_be_symmetric(matrix):
        power = algebra.integer_power
        return solve([(c, power(matrix, p), power(matrix, q)) for c, p, q in terms], right)
    symmetric = balanced and right.symmetric
    if isinstance(matrix, Diag):
        array = right.dense.array
        return Dense(array / _divisors(terms, matrix.values[:, None], matrix.values, arithmetic), arithmetic, symmetric)
    if arithmetic.CERTIFIED:
        return Dense(_enclosure(matrix.dense, terms, right), arithmetic, symmetric)
    if symmetric and (solution := _without_eigenvectors(matrix.dense, terms, right)):
        return solution
    values, basis, _ = matrix.dense.spectrum
    divisors = _divisors(terms, values[:, None], values, arithmetic, noise=np.abs(values).max() * EPS)
    return Rotated(basis, Dense(algebra.rotate(right, basis).dense.array / divisors, arithmetic, symmetric))


def _without_eigenvectors(matrix: Dense, terms: Sequence[Power], right: Matrix) -> Matrix | None:
    """The solution of cAX + cXA = B for large definite A and B, unless it is much worse conditioned than A.

    An eigenbasis keeps the small eigenvalues of such a solution apart from the large ones, and this basis does not.
    """
    if (weight := _lyapunov_weight(terms)) is None:
        return None
    matrix.start_spectrum()
    if not (matrix.tridiagonal and isinstance(right, Dense) and right.is_definite and (basis := matrix.torn_basis)):
        return None
    core = Dense(basis.torn.solve(algebra.rotate(right, basis).dense.array), matrix.arithmetic, symmetric=True)
    low, high = matrix.extremes()
    limit, size = GRADING * max(high / low, GRADING), matrix.arithmetic.norm(core.array)
    if not (np.isfinite(size) and core.is_definite and core.factor.inverse_is_below(limit, np.sqrt(size))):
        return None
    return Rotated(basis, core if weight == 1 else core.scaled(1 / weight))


def _may_be_symmetric(matrix: Matrix) -> bool:
    """Balls from decimals such as 0.1 cannot be seen to be equal. `_enclosure` does not rely on the answer."""
    if not matrix.arithmetic.CERTIFIED:
        return False
    array = matrix.dense.array
    return bool(matrix.arithmetic.holds("=", array, array.T).all())


def _is_low_rank(matrix: Matrix) -> bool:
    return isinstance(matrix.base if isinstance(matrix, Update) else matrix, Scalar)


def _power(values: np.ndarray, exponent: int) -> Any:
    return reduce(operator.mul, [values] * exponent) if exponent else 1


def _divisors(
    terms: Sequence[Power], rows: np.ndarray, columns: np.ndarray, arithmetic: Any, noise: float = 0
) -> np.ndarray:
    """The eigenvalues of the operator X ↦ Σ c Aᵖ X A^q, from those of A, which are in doubt by `noise`."""
    divisors = reduce(operator.add, [c * _power(rows, p) * _power(columns, q) for c, p, q in terms])
    if arithmetic.CERTIFIED:
        if not np.all(divisors != 0):
            raise Undecided("singular", NOT_UNIQUE)
        return divisors
    largest = max(rows.max(), -rows.min())
    floor = noise * sum(abs(c) * (p + q) * largest ** max(p + q - 1, 0) for c, p, q in terms)
    if not divisors.min() > floor and not np.abs(divisors).min() > floor:
        raise Failure("singular", NOT_UNIQUE + (", to within rounding" if noise else ""))
    return divisors


def _diagonal_solution(terms: Sequence[Power], matrix: Diag, right: np.ndarray) -> Matrix:
    """The entries off the diagonal are 0 in one solution. It is the only one unless two eigenvalues cancel."""
    arithmetic, step = matrix.arithmetic, 2**15
    _require_no_cancelling_pair(terms, matrix)
    solution = np.empty(matrix.size, right.dtype)
    for start in range(0, matrix.size, step):
        values = matrix.values[start : start + step]
        solution[start : start + step] = right[start : start + step] / _divisors(terms, values, values, arithmetic)
    return Diag(solution, arithmetic)


def _is_stable(terms: Sequence[Power], matrix: Matrix) -> bool:
    """Whether all divisors have one sign. One that is linear in each eigenvalue has its extremes at theirs."""
    ends = np.array(matrix.extremes())
    corners = reduce(operator.add, [c * _power(ends[:, None], p) * _power(ends, q) for c, p, q in terms])
    return bool(max(max(p, q) for _, p, q in terms) <= 1 and (np.all(corners > 0) or np.all(corners < 0)))


def _require_no_cancelling_pair(terms: Sequence[Power], matrix: Diag) -> None:
    if _is_stable(terms, matrix):
        return
    if matrix.size > matrix.arithmetic.SMALL:
        raise Failure("singular", "the equation is not stable, and too large to tell whether it has one solution")
    _divisors(terms, matrix.values[:, None], matrix.values, matrix.arithmetic)


def _enclosure(matrix: Dense, terms: Sequence[Power], right: Matrix) -> np.ndarray:
    """An approximate solution X̃, widened by ‖X − X̃‖_F ≤ ‖residual‖_F / (the operator's least singular value).

    With A = Q(Λ + E)Qᵀ, the operator differs from a diagonal one by at most Σ|c|((‖Λ‖ + ‖E‖)^(p+q) − ‖Λ‖^(p+q)).
    """
    arithmetic = matrix.arithmetic
    values, basis, slack = matrix.spectrum
    divisors = _divisors(terms, values[:, None], values, arithmetic)
    largest = arithmetic.span(abs(values))[1].upper()
    drift = sum(abs(c) * (_power(largest + slack, p + q) - _power(largest, p + q)) for c, p, q in terms)
    least = arithmetic.span(abs(divisors))[0] - drift
    if not least > 0:
        raise Undecided("singular", NOT_UNIQUE)
    core = Dense(algebra.rotate(right, basis).dense.array / divisors, arithmetic)
    guess = Dense(arithmetic.midpoints(algebra.chain([basis, core, basis.transposed()]).array), arithmetic)
    residual = right.written_out()
    for c, p, q in terms:
        residual = residual - algebra.chain([*[matrix] * p, guess, *[matrix] * q]).array * c
    return arithmetic.blurred(guess.array, arithmetic.norm_bound(residual) / least)


def solve(terms: Sequence[Sandwich], right: Matrix) -> Matrix:
    """Sylvester's equation by Schur forms, and any other as one system in all the entries."""
    arithmetic, (rows, columns) = right.arithmetic, right.shape
    if all(isinstance(side, Scalar) for _, _, side in terms):
        total = reduce(algebra.add, [left.scaled(c * side.trace() / columns) for c, left, side in terms])
        return algebra.multiply(total.inverse(), right)
    if all(isinstance(side, Scalar) for _, side, _ in terms):
        return solve([(c, b.transposed(), a) for c, a, b in terms], right.transposed()).transposed()
    if not arithmetic.CERTIFIED and all(isinstance(a, Scalar) or isinstance(b, Scalar) for _, a, b in terms):
        on_left = sum(c * b.value * a.dense.array for c, a, b in terms if isinstance(b, Scalar))
        on_right = sum(c * a.trace() / rows * b.dense.array for c, a, b in terms if not isinstance(b, Scalar))
        return Dense(_sylvester(on_left, on_right, right.dense.array), arithmetic)
    if rows * columns > arithmetic.SMALL:
        raise Failure(
            "memory",
            f"an equation of this form is solved as one system in all {rows * columns} entries, and the limit is "
            f"{arithmetic.SMALL}; there is none where it holds one symmetric matrix and its powers",
        )
    system = Dense(reduce(operator.add, (np.kron(a.dense.array, b.dense.array.T) * c for c, a, b in terms)), arithmetic)
    try:
        inverse = system.inverse()
    except Failure as failure:
        raise type(failure)("singular", NOT_UNIQUE) from None
    return Dense(inverse.apply(right.dense.array.reshape(-1, 1)).reshape(rows, columns), arithmetic)


def _sylvester(left: Any, right: Any, side: np.ndarray) -> np.ndarray:
    (a, u), (b, v) = scipy.linalg.schur(left), scipy.linalg.schur(right)
    core, scale, nearly_singular = scipy.linalg.lapack.dtrsyl(a, b, u.T @ side @ v)
    if nearly_singular:
        raise Failure("singular", f"{NOT_UNIQUE}, to within rounding")
    return u @ (core / scale) @ v.T
