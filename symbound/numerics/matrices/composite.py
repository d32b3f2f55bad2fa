"""Block-diagonal, Kronecker and rotated matrices at run time, whose operations pass to their parts."""

from __future__ import annotations

import operator
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, reduce
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from symbound.numerics.failures import Failure, require_room
from symbound.numerics.float64 import semidefinite
from symbound.numerics.float64.lapack import EPS, singular_cause
from symbound.numerics.matrices.basic import Dense, Diag, Matrix, Scalar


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


def zero_det(arithmetic: Any) -> Any:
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
        return squared_entries(self.basis).apply(self.core.values[:, None])[:, 0]

    def trace(self) -> Any:
        return self.core.trace()

    def det(self) -> Any:
        return self.core.det() if self.rank == self.size else zero_det(self.arithmetic)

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
        core = self.core
        if isinstance(core, Diag) and exponent > 0:
            floor = semidefinite.noise(min(self.size, 1000)) * core.extremes()[1]
            core = core.mapped(lambda values: values * (np.abs(values) > floor))
        return Rotated(self.basis, core.root(exponent))

    def symmetrised(self) -> Matrix:
        return self if self.symmetric else Rotated(self.basis, self.core.symmetrised())

    def extremes(self) -> tuple[Any, Any]:
        return self.core.extremes()

    def require_definite(self) -> None:
        self._require_above_rounding()
        self.core.require_definite()


def squared_entries(matrix: Matrix) -> Matrix:
    if isinstance(matrix, Kron):
        return Kron([squared_entries(part) for part in matrix.parts])
    if isinstance(matrix, Diag):
        return matrix.mapped(np.square)
    return Dense(np.square(matrix.dense.array), matrix.arithmetic)
