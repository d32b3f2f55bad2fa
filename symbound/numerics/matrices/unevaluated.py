"""Sums and products of unlike structures at run time, which are not multiplied out."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

import numpy as np
import scipy.linalg

from symbound.numerics.failures import Failure, require_room
from symbound.numerics.matrices.basic import Dense, Diag, Matrix, Scalar
from symbound.numerics.matrices.composite import Kron, squared_entries
from symbound.numerics.matrices.low_rank import AMPLIFICATION


class Sum(Matrix):
    """A sum of unlike structures, left as it is."""

    def __init__(self, parts: Sequence[Matrix]) -> None:
        self.parts, self.arithmetic, self.shape = tuple(parts), parts[0].arithmetic, parts[0].shape
        self.symmetric = all(part.symmetric for part in parts)

    def apply(self, columns: np.ndarray) -> np.ndarray:
        return reduce(operator.add, (part.apply(columns) for part in self.parts))

    def transposed(self) -> Matrix:
        return self if self.symmetric else Sum([part.transposed() for part in self.parts])

    def scaled(self, factor: Any) -> Matrix:
        return Sum([part.scaled(factor) for part in self.parts])

    def diagonal(self) -> np.ndarray:
        return reduce(operator.add, (part.diagonal() for part in self.parts))

    def det(self) -> Any:
        """det(P + Q) = det P · det(I + P⁻¹Q), where the eigenvalues of P⁻¹Q are products of those of its factors."""
        if not self.arithmetic.CERTIFIED:
            for base, other in (self.parts, self.parts[::-1]):
                with suppress(Failure):
                    if isinstance(other, Kron) and isinstance(base, Scalar):
                        return base.det() * _det_of_shift(other.scaled(1 / base.value))
                    if isinstance(other, Kron) and isinstance(base, Kron) and base.sizes == other.sizes:
                        pairs = zip(base.inverse().parts, other.parts, strict=True)
                        ratios = [Dense(left.apply(right.dense.array), self.arithmetic) for left, right in pairs]
                        return base.det() * _det_of_shift(Kron(ratios))
        return self.dense.det()

    def inverse(self) -> Matrix:
        if self.size > self.arithmetic.SMALL and self.symmetric and not self.arithmetic.CERTIFIED:
            for base, other in (self.parts, self.parts[::-1]):
                if isinstance(other, Kron) and isinstance(base, Kron) and base.sizes == other.sizes:
                    with suppress(Failure):
                        return _inverse_of_sum(base, other)
        return self.dense.inverse()

    def require_definite(self) -> None:
        with suppress(Failure):
            if all(part.symmetric for part in self.parts):
                for part in self.parts:
                    part.require_definite()
                return
        self.dense.require_definite()


def _det_of_shift(product: Any) -> Any:
    """det(I + F₁ ⊗ F₂ ⊗ ...), for float64."""
    require_room(product.shape[:1], 2 * product.arithmetic.ENTRY_BYTES)
    values = 1 + reduce(np.multiply.outer, [scipy.linalg.eigvals(part.dense.array) for part in product.parts]).ravel()
    sizes = _sizes_if_accurate(values)
    return product.arithmetic.wide_product(np.where(values.real < 0, -sizes, sizes))  # conjugates cancel in sign


def _sizes_if_accurate(shifted_eigenvalues: np.ndarray) -> np.ndarray:
    sizes = np.abs(shifted_eigenvalues)
    if not sizes.min() * AMPLIFICATION > max(sizes.max(), 1):
        raise Failure("precision", "the eigenvalues are too far apart")
    return sizes


def _inverse_of_sum(base: Kron, other: Kron) -> Matrix:
    """(P + Q)⁻¹ = W (I + Λ)⁻¹ Wᵀ, where WᵀPW = I and WᵀQW = Λ, factor by factor. For float64."""
    arithmetic, values, bases = base.arithmetic, [], []
    require_room(base.shape[:1], arithmetic.ENTRY_BYTES)
    for first, second in zip(base.parts, other.parts, strict=True):
        first.require_definite()
        eigenvalues, vectors = scipy.linalg.eigh(second.dense.array, first.dense.array, check_finite=False)
        values.append(eigenvalues)
        bases.append(Dense(vectors, arithmetic))
    shifted = 1 + reduce(np.multiply.outer, values).ravel()
    _sizes_if_accurate(shifted)
    return Congruent(Kron(bases), Diag(1 / shifted, arithmetic))


class Congruent(Matrix):
    """W D Wᵀ for a diagonal D."""

    symmetric = True

    def __init__(self, basis: Kron, core: Matrix) -> None:
        self.basis, self.core, self.arithmetic, self.shape = basis, core, core.arithmetic, core.shape

    def apply(self, columns: np.ndarray) -> np.ndarray:
        return self.basis.apply(self.core.apply(self.basis.transposed().apply(columns)))

    def transposed(self) -> Matrix:
        return self

    def scaled(self, factor: Any) -> Matrix:
        return Congruent(self.basis, self.core.scaled(factor))

    def diagonal(self) -> np.ndarray:
        return squared_entries(self.basis).apply(self.core.diagonal()[:, None])[:, 0]


class Product(Matrix):
    """A product of unlike structures, left as it is."""

    def __init__(self, left: Matrix, right: Matrix) -> None:
        self.left, self.right, self.arithmetic, self.shape = left, right, left.arithmetic, left.shape

    def apply(self, columns: np.ndarray) -> np.ndarray:
        return self.left.apply(self.right.apply(columns))

    def transposed(self) -> Matrix:
        return Product(self.right.transposed(), self.left.transposed())

    def scaled(self, factor: Any) -> Matrix:
        return Product(self.left.scaled(factor), self.right)

    def diagonal(self) -> np.ndarray:
        if isinstance(self.left, Diag) or isinstance(self.right, Diag):
            return self.left.diagonal() * self.right.diagonal()
        return super().diagonal()

    def det(self) -> Any:
        return self.left.det() * self.right.det()

    def inverse(self) -> Matrix:
        return Product(self.right.inverse(), self.left.inverse())
