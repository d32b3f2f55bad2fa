"""Matrices at run time that are made of other matrices."""

from __future__ import annotations

import operator
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, reduce
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import scipy.linalg

from symbound.numerics.failures import Failure, Undecided, require_room
from symbound.numerics.lapack import EPS, singular_cause
from symbound.numerics.matrices import Dense, Diag, Matrix, Scalar, indefinite

AMPLIFICATION = 1e8  # of rounding errors, above which a formula that needs the inverse of one summand is given up


@contextmanager
def within(part: str) -> Iterator[None]:
    try:
        yield
    except Failure as failure:
        raise type(failure)(failure.kind, f"in {part}, {failure.cause}") from None


class Composite(Matrix):
    """A Kronecker product or a block-diagonal matrix. Most operations act on each part."""

    noun: str

    def __init__(self, parts: Sequence[Matrix], size: int) -> None:
        self.parts, self.arithmetic, self.shape = tuple(parts), parts[0].arithmetic, (size, size)
        self.sizes = [part.size for part in parts]

    @cached_property
    def symmetric(self) -> bool:  # type: ignore[override]
        return all(part.symmetric for part in self.parts)

    def each(self, function: Callable[[Matrix], Any]) -> list[Any]:
        results = []
        for number, part in enumerate(self.parts, 1):
            with within(f"{self.noun} {number}"):
                results.append(function(part))
        return results

    def rebuilt(self, parts: Sequence[Matrix]) -> Composite:
        raise NotImplementedError

    def transposed(self) -> Matrix:
        return self.rebuilt([part.transposed() for part in self.parts])

    def inverse(self) -> Composite:
        return self.rebuilt(self.each(lambda part: part.inverse()))

    def root(self, exponent: Any) -> Matrix:
        return self.rebuilt(self.each(lambda part: part.root(exponent)))

    def symmetrised(self) -> Matrix:
        return self if self.symmetric else self.rebuilt(self.each(lambda part: part.symmetrised()))

    def require_definite(self) -> None:
        self.each(lambda part: part.require_definite())

    def require_semidefinite(self) -> None:
        self.each(lambda part: part.require_semidefinite())


class Blocks(Composite):
    noun = "block"

    def __init__(self, parts: Sequence[Matrix]) -> None:
        super().__init__(parts, sum(part.size for part in parts))
        self.starts = [0, *np.cumsum(self.sizes[:-1], dtype=int).tolist()]

    def rebuilt(self, parts: Sequence[Matrix]) -> Composite:
        return Blocks(parts)

    def splits_at(self, row: int) -> bool:
        number = bisect(self.starts, row) - 1
        return self.starts[number] == row or isinstance(self.parts[number], Diag)

    def part(self, start: int, size: int) -> Matrix:
        """The block between two rows where this matrix splits."""
        pieces = []
        for number in range(bisect(self.starts, start) - 1, bisect(self.starts, start + size - 1)):
            block: Any = self.parts[number]
            low, high = max(start - self.starts[number], 0), min(start + size - self.starts[number], block.size)
            pieces.append(block if high - low == block.size else block.part(low, high - low))
        return pieces[0] if len(pieces) == 1 else Blocks(pieces)

    def apply(self, columns: np.ndarray) -> np.ndarray:
        pieces = np.split(columns, self.starts[1:])
        return np.vstack([part.apply(piece) for part, piece in zip(self.parts, pieces, strict=True)])

    def scaled(self, factor: Any) -> Matrix:
        return Blocks([part.scaled(factor) for part in self.parts])

    def diagonal(self) -> np.ndarray:
        return np.concatenate([part.diagonal() for part in self.parts])

    def trace(self) -> Any:
        return sum(part.trace() for part in self.parts)

    def det(self) -> Any:
        return reduce(operator.mul, self.each(lambda part: part.det()))

    def exp(self) -> Matrix:
        return Blocks(self.each(lambda part: part.exp()))

    def extremes(self) -> tuple[Any, Any]:
        return self.arithmetic.span(np.array(self.each(lambda part: part.extremes())))


class Kron(Composite):
    noun = "Kronecker factor"

    def __init__(self, parts: Sequence[Matrix]) -> None:
        super().__init__(parts, reduce(operator.mul, [part.size for part in parts]))
        self.rotations: WeakKeyDictionary[Matrix, Matrix] = WeakKeyDictionary()

    def rebuilt(self, parts: Sequence[Matrix]) -> Composite:
        return Kron(parts)

    def apply(self, columns: np.ndarray) -> np.ndarray:
        width = columns.shape[1]
        for part in self.parts:  # each turn acts on the first axis and moves it to the end
            columns = part.apply(columns.reshape(part.size, -1)).T
        return columns.reshape(width, self.size).T

    def scaled(self, factor: Any) -> Matrix:
        return Kron([self.parts[0].scaled(factor), *self.parts[1:]])

    def _outer(self, vectors: Sequence[np.ndarray]) -> np.ndarray:
        require_room((self.size,), self.arithmetic.ENTRY_BYTES)
        return reduce(np.multiply.outer, vectors).ravel()

    def diagonal(self) -> np.ndarray:
        return self._outer([part.diagonal() for part in self.parts])

    def trace(self) -> Any:
        return reduce(operator.mul, [part.trace() for part in self.parts])

    def det(self) -> Any:
        power, number = self.arithmetic.wide_power, self.arithmetic.number
        return reduce(operator.mul, self.each(lambda part: power(part.det(), number(self.size // part.size))))

    @cached_property
    def diagonalised(self) -> Rotated | None:
        """The same matrix in the product of its factors' eigenbases. Balls cannot hold a single eigenvector."""
        if self.arithmetic.CERTIFIED or not self.symmetric:
            return None
        values, bases = zip(*map(_eigenbasis, self.parts), strict=True)
        return Rotated(Kron(bases), Diag(self._outer(values), self.arithmetic))

    def exp(self) -> Matrix:
        return (self.diagonalised or self.dense).exp()

    def root(self, exponent: Any) -> Matrix:
        return Composite.root(self._upright(), exponent)

    def extremes(self) -> tuple[Any, Any]:
        return self.arithmetic.span(reduce(np.multiply.outer, map(np.array, self.each(lambda p: p.extremes()))))

    def _upright(self) -> Kron:
        """The same product, with pairs of negative factors turned over."""
        negative = [part.trace() < 0 for part in self.parts]
        if sum(negative) % 2 or not any(negative):
            return self
        minus = self.arithmetic.number(-1)
        return Kron([part.scaled(minus) if turn else part for part, turn in zip(self.parts, negative, strict=True)])

    def require_definite(self) -> None:
        Composite.require_definite(self._upright())

    def require_semidefinite(self) -> None:
        try:
            Composite.require_semidefinite(self._upright())
        except Failure:  # the product is still semidefinite if another factor is 0
            Matrix.require_semidefinite(self)


def _eigenbasis(matrix: Matrix) -> tuple[np.ndarray, Matrix]:
    if isinstance(matrix, Diag):
        return matrix.values, Scalar(matrix.arithmetic.number(1), matrix.size, matrix.arithmetic)
    return matrix.dense.spectrum[:2]


def _zero_det(arithmetic: Any) -> Any:
    return arithmetic.widen(arithmetic.number(0))


class Rotated(Matrix):
    """V M Vᵀ for an orthogonal V. What a rotation leaves alone is read off M. Only float64 has these."""

    def __init__(self, basis: Dense | Kron, core: Matrix) -> None:
        self.basis, self.core = basis, core
        self.arithmetic, self.shape, self.symmetric = core.arithmetic, core.shape, core.symmetric

    @cached_property
    def dense(self) -> Dense:
        if isinstance(self.basis, Dense):
            return Dense(self.written_out(), self.arithmetic, self.symmetric)
        return super().dense

    def written_out(self) -> np.ndarray:
        array = self.basis.apply(self.core.apply(self.basis.written_out().T))
        return (array + array.T) / 2 if self.symmetric else array

    def apply(self, columns: np.ndarray) -> np.ndarray:
        return self.basis.apply(self.core.apply(self.basis.transposed().apply(columns)))

    def transposed(self) -> Matrix:
        return self if self.symmetric else Rotated(self.basis, self.core.transposed())

    def scaled(self, factor: Any) -> Matrix:
        return Rotated(self.basis, self.core.scaled(factor))

    def diagonal(self) -> np.ndarray:
        if not isinstance(self.core, Diag):
            return self.dense.diagonal()
        return _squared_entries(self.basis).apply(self.core.values[:, None])[:, 0]

    def trace(self) -> Any:
        return self.core.trace()

    def det(self) -> Any:
        return self.core.det() if self.rank == self.size else _zero_det(self.arithmetic)

    @cached_property
    def rank(self) -> int:
        """Computed eigenvalues are never exactly 0."""
        if not isinstance(self.core, Diag):
            return self.size
        sizes = np.abs(self.core.values)
        return self.size if sizes.min() > 4 * EPS * sizes.max() else int(np.sum(sizes > 16 * EPS * sizes.max()))

    def _require_above_rounding(self) -> None:
        if self.rank < self.size:
            raise Failure("singular", singular_cause(self.rank, self.size))

    def inverse(self) -> Matrix:
        self._require_above_rounding()
        return Rotated(self.basis, self.core.inverse())

    def exp(self) -> Matrix:
        return Rotated(self.basis, self.core.exp())

    def root(self, exponent: Any) -> Matrix:
        return Rotated(self.basis, self.core.root(exponent))

    def symmetrised(self) -> Matrix:
        return self if self.symmetric else Rotated(self.basis, self.core.symmetrised())

    def extremes(self) -> tuple[Any, Any]:
        return self.core.extremes()

    def require_definite(self) -> None:
        self._require_above_rounding()
        self.core.require_definite()


def _squared_entries(matrix: Matrix) -> Matrix:
    if isinstance(matrix, Kron):
        return Kron([_squared_entries(part) for part in matrix.parts])
    if isinstance(matrix, Diag):
        return matrix.mapped(np.square)
    return Dense(np.square(matrix.dense.array), matrix.arithmetic)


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
            return _zero_det(self.arithmetic)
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
        return _squared_entries(self.basis).apply(self.core.diagonal()[:, None])[:, 0]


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
