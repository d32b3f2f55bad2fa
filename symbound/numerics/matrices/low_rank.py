"""A matrix plus one of low rank, at run time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import scipy.linalg

from symbound.numerics.failures import Failure, Undecided
from symbound.numerics.float64.lapack import EPS, singular_cause
from symbound.numerics.matrices.basic import Dense, Matrix, Scalar, indefinite
from symbound.numerics.matrices.composite import Blocks, zero_det

AMPLIFICATION = 1e8  # of rounding errors, above which a formula that needs the inverse of one summand is given up


class Update(Matrix):
    """base + U Vᵀ, for thin U and V."""

    def __init__(self, base: Matrix, left: np.ndarray, right: np.ndarray, symmetric: bool = False) -> None:
        self.base, self.left, self.right = base, left, right
        self.arithmetic, self.shape, self.rank = base.arithmetic, base.shape, left.shape[1]
        self.symmetric = symmetric or (left is right and base.symmetric)

    def apply(self, columns: np.ndarray) -> np.ndarray:
        matmul = self.arithmetic.matmul
        return self.base.apply(columns) + matmul(self.left, matmul(self.right.T, columns))

    def written_out(self) -> np.ndarray:
        return self.base.written_out() + self.arithmetic.matmul(self.left, self.right.T)

    def transposed(self) -> Matrix:
        return self if self.symmetric else Update(self.base.transposed(), self.right, self.left)

    def scaled(self, factor: Any) -> Matrix:
        return Update(self.base.scaled(factor), self.left * factor, self.right, self.symmetric)

    def diagonal(self) -> np.ndarray:
        return self.base.diagonal() + (self.left * self.right).sum(1)

    def trace(self) -> Any:
        return self.base.trace() + self.arithmetic.inner(self.left, self.right)

    @cached_property
    def _woodbury(self) -> tuple[Matrix, Dense] | None:
        """B⁻¹ and I + VᵀB⁻¹U, where the base B is regular."""
        if self.rank < self.size:
            with suppress(Failure):
                inverse = self.base.inverse()
                if isinstance(inverse, Scalar):
                    coupling = self.arithmetic.matmul(self.right.T, self.left) * inverse.value
                else:
                    coupling = self.arithmetic.matmul(self.right.T, inverse.apply(self.left))
                symmetric = self.left is self.right and inverse.symmetric
                return inverse, Dense(coupling, self.arithmetic, symmetric).shifted(1)
        return None

    @property
    def _is_thin(self) -> bool:
        return isinstance(self.base, Scalar) and self.base.value == 0 and self.rank < self.size

    def _thin_failure(self) -> Failure:
        return Undecided("singular", singular_cause(self.rank, self.size).replace("rank", "rank at most"))

    def det(self) -> Any:
        if self._is_thin:
            return zero_det(self.arithmetic)
        return self.base.det() * self._woodbury[1].det() if self._woodbury else self.dense.det()

    def inverse(self) -> Matrix:
        if self._is_thin:
            raise self._thin_failure()
        if not self._woodbury:
            return self.dense.inverse()
        inverse, capacitance = self._woodbury
        loss = 1 if self.arithmetic.CERTIFIED else np.abs(capacitance.array).max()  # what the formula cancels
        if loss > AMPLIFICATION and not isinstance(inverse, Scalar) and self.size <= self.arithmetic.SMALL:
            return self.dense.inverse()  # the sum may be better conditioned than its base
        if loss > 1 / (8 * EPS):
            raise Failure("singular", singular_cause(self.size, self.size))
        mixing = -capacitance.inverse().written_out()
        if isinstance(inverse, Scalar):  # a factor on each side, as its square may be out of range
            left, right = self.arithmetic.matmul(self.left, mixing * inverse.value), self.right * inverse.value
        else:
            left = self.arithmetic.matmul(inverse.apply(self.left), mixing)
            right = inverse.transposed().apply(self.right)
        return Update(inverse, left, right, self.symmetric)

    @cached_property
    def parted(self) -> Split | None:
        if isinstance(self.base, Scalar) and not self.arithmetic.CERTIFIED and 2 * self.rank < self.size:
            return split([self])[0]
        return None

    def exp(self) -> Matrix:
        return self.parted.mapped(lambda part: part.exp()) if self.parted else self.dense.exp()

    def root(self, exponent: Any) -> Matrix:
        return self.parted.mapped(lambda part: part.root(exponent)) if self.parted else self.dense.root(exponent)

    def symmetrised(self) -> Matrix:
        if self.symmetric or not self.parted:
            return super().symmetrised()
        return self.parted.mapped(lambda part: part.symmetrised())

    def extremes(self) -> tuple[Any, Any]:
        if self.left is self.right and isinstance(self.base, Scalar) and self.rank < self.size:
            gram = Dense(self.arithmetic.matmul(self.left.T, self.left), self.arithmetic, symmetric=True)
            return self.base.value, self.base.value + gram.extremes()[1]
        return Blocks(self.parted.parts).extremes() if self.parted else self.dense.extremes()

    def require_definite(self) -> None:
        if self._is_thin:
            raise self._thin_failure()
        if self.left is self.right:
            with suppress(Failure):
                return self.base.require_definite()
        if isinstance(self.base, Scalar) and self.rank < self.size and not self.base.value > 0:
            raise indefinite(float(self.base.value)) if self.base.value < 0 else self._thin_failure()
        (self.parted.parts[0] if self.parted else self.dense).require_definite()


class Split:
    """A matrix that acts as `parts[0]` on the span of the orthonormal `basis`, and as a number on all else."""

    def __init__(self, basis: np.ndarray, inside: Matrix, outside: Matrix) -> None:
        self.basis, self.parts = basis, (inside, outside)

    def mapped(self, function: Callable[[Matrix], Matrix]) -> Matrix:
        return Split(self.basis, *map(function, self.parts)).joined()

    def joined(self) -> Matrix:
        inside, value = self.parts[0].dense, self.parts[1].trace()
        arithmetic = inside.arithmetic
        left = arithmetic.matmul(self.basis, inside.shifted(-value).array)
        update = Update(Scalar(value, len(self.basis), arithmetic), left, self.basis, inside.symmetric)
        update.parted = self
        return update


def split(matrices: Sequence[Any]) -> list[Split]:
    """Multiples of the identity and low-rank updates of such, all on one basis. For float64."""
    updates = [matrix for matrix in matrices if isinstance(matrix, Update)]
    spanning = {id(side): side for update in updates for side in (update.left, update.right)}
    basis = scipy.linalg.qr(np.hstack(list(spanning.values())), mode="economic", check_finite=False)[0]
    splits = []
    for matrix in matrices:
        inside = Dense(matrix.arithmetic.matmul(basis.T, matrix.apply(basis)), matrix.arithmetic, matrix.symmetric)
        splits.append(Split(basis, inside, getattr(matrix, "base", matrix).part(0, 1)))
    return splits
