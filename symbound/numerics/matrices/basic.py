"""Matrices at run time, in either arithmetic. Each keeps its factorisations, so that none is computed twice."""

from __future__ import annotations

from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from symbound.numerics.failures import Failure, Undecided, require_room
from symbound.numerics.float64 import semidefinite
from symbound.numerics.float64.lapack import EPS, TILE, eigenvalues, singular_cause
from symbound.numerics.float64.lyapunov import Torn
from symbound.numerics.float64.tridiagonal import Tridiagonal

Arithmetic = Any  # the module `floats` or `balls`

ASYMMETRY = 1e-5  # relative to the entries; float32 leaves this much after a long sum
TORN_FROM = 400  # the size from which tearing a matrix is quicker than finding its eigenvectors
TORN_CONDITION = 1e8  # the iteration grows longer with the condition number


class Matrix:
    """An operation that a structure does not serve falls back on the dense matrix, if that is small."""

    arithmetic: Arithmetic
    shape: tuple[int, int]
    symmetric = False  # known to be

    @property
    def size(self) -> int:
        return self.shape[0]

    @cached_property
    def dense(self) -> Dense:
        if self.size > self.arithmetic.SMALL:
            raise Failure(
                "memory",
                f"with these structures it needs a dense {self.size}×{self.size} matrix, and one is formed only up to "
                f"{self.arithmetic.SMALL}×{self.arithmetic.SMALL}; matrices of one structure may avoid that, and dense "
                "arguments have no such limit",
            )
        return Dense(self.written_out(), self.arithmetic, self.symmetric)

    def written_out(self) -> np.ndarray:
        return self.apply(Scalar(self.arithmetic.number(1), self.shape[1], self.arithmetic).written_out())

    def apply(self, columns: np.ndarray) -> np.ndarray:
        """The product with a dense array."""
        raise NotImplementedError

    def transposed(self) -> Matrix:
        raise NotImplementedError

    def scaled(self, factor: Any) -> Matrix:
        raise NotImplementedError

    def diagonal(self) -> np.ndarray:
        return self.dense.diagonal()

    def trace(self) -> Any:
        return self.diagonal().sum()

    def det(self) -> Any:
        """A number that cannot overflow: see `widen` in the arithmetic."""
        return self.dense.det()

    def inverse(self) -> Matrix:
        return self.dense.inverse()

    def exp(self) -> Matrix:
        return self.dense.exp()

    def root(self, exponent: Any) -> Matrix:
        """A real power of a symmetric semidefinite matrix."""
        return self.dense.root(exponent)

    def symmetrised(self) -> Matrix:
        """The symmetric part of a matrix that is symmetric but for rounding."""
        return self if self.symmetric else self.dense.symmetrised()

    def extremes(self) -> tuple[Any, Any]:
        """The least and the greatest eigenvalue. This and the next two are for a symmetric matrix."""
        return self.dense.extremes()

    def require_definite(self) -> None:
        self.dense.require_definite()

    def require_semidefinite(self) -> None:
        low, high = map(self.arithmetic.approximate, self.extremes())
        if low < -8 * EPS * min(self.size, 1000) * abs(high):
            raise indefinite(low)


def indefinite(eigenvalue: Any) -> Failure:
    return Failure(
        "indefinite", f"the matrix is not positive definite: it has the negative eigenvalue {eigenvalue:.6g}"
    )


class Dense(Matrix):
    mirror: Dense | None = None  # the matrix of which this is the transpose, which holds the factorisation
    tridiagonal: Tridiagonal | None = None  # kept from `start_spectrum` until the eigenvectors are found
    semidefinite = False  # known to be, whatever rounding has made of its eigenvalues
    uses = 0  # of operations that one eigendecomposition would make cheap

    def __init__(self, array: np.ndarray, arithmetic: Arithmetic, symmetric: bool = False) -> None:
        self.array, self.arithmetic, self.shape = array, arithmetic, array.shape
        if symmetric:
            self.symmetric = True

    @cached_property
    def symmetric(self) -> bool:  # type: ignore[override]
        return self.shape[0] == self.shape[1] and self.arithmetic.is_symmetric(self.array)

    @property
    def dense(self) -> Dense:
        return self

    @cached_property
    def factor(self) -> Any:
        return self.mirror.factor if self.mirror else self.arithmetic.factor(self.array, self.symmetric)

    @cached_property
    def spectrum(self) -> tuple[np.ndarray, Dense, Any]:
        started, self.tridiagonal = self.tridiagonal, None
        values, vectors, slack = (*started.eigh(), 0.0) if started else self.arithmetic.spectrum(self.array)
        return values, Dense(vectors, self.arithmetic), slack

    def start_spectrum(self) -> None:
        """Go as far towards the eigenvectors as every equation in this symmetric float64 matrix needs."""
        if self.size < TORN_FROM:
            _ = self.spectrum
        elif not self._knows_extremes:
            self.tridiagonal = Tridiagonal(self.array)

    @cached_property
    def torn_basis(self) -> TornBasis | None:
        """After `start_spectrum`, for a definite matrix whose eigenvectors are not at hand."""
        if self.tridiagonal and self.has_condition_below(TORN_CONDITION):
            return TornBasis(Torn(self.tridiagonal), self.arithmetic)
        return None

    @property
    def _knows_extremes(self) -> bool:
        return not self.arithmetic.CERTIFIED and ("spectrum" in vars(self) or self.tridiagonal is not None)

    def has_condition_below(self, limit: float) -> bool:
        """Whether the extreme eigenvalues are at hand, positive and that close."""
        return self._knows_extremes and bool(self.extremes()[0] > self.extremes()[1] / limit > 0)

    @property
    def has_tame_spectrum(self) -> bool:
        """Whether the eigenvalues are close enough to be as accurate as a factorisation."""
        return self.has_condition_below(1e4)

    @cached_property
    def rotations(self) -> WeakKeyDictionary[Matrix, Matrix]:
        """Where this matrix is a basis, other matrices as written in it."""
        return WeakKeyDictionary()

    @cached_property
    def diagonals(self) -> dict[tuple[Any, ...], np.ndarray]:
        """Likewise the diagonals of products, by weak references to their factors."""
        return {}

    def written_out(self) -> np.ndarray:
        return self.array

    def apply(self, columns: np.ndarray) -> np.ndarray:
        require_room((self.size, columns.shape[1]), self.arithmetic.ENTRY_BYTES, copies=2)
        return self.arithmetic.matmul(self.array, columns)

    def transposed(self) -> Matrix:
        if self.mirror or vars(self).get("symmetric"):
            return self.mirror or self
        flipped = Dense(self.array.T, self.arithmetic)
        flipped.mirror = self
        return flipped

    def scaled(self, factor: Any) -> Matrix:
        return Dense(self.array * factor, self.arithmetic, vars(self).get("symmetric", False))

    def shifted(self, diagonal: Any) -> Dense:
        array = self.array.copy()
        array[np.diag_indices(self.size)] += diagonal
        return Dense(array, self.arithmetic, vars(self).get("symmetric", False))

    def diagonal(self) -> np.ndarray:
        return self.array.diagonal()

    def det(self) -> Any:
        return self.factor.det()

    def inverse(self) -> Matrix:
        if not self.has_tame_spectrum:
            self.factor.require_regular()
        return Inverse(self)

    def exp(self) -> Matrix:
        return Dense(self.arithmetic.expm(self.array), self.arithmetic, self.symmetric)

    @cached_property
    def _semidefinite_spectrum(self) -> tuple[np.ndarray, np.ndarray]:
        values, vectors, _ = self.spectrum
        return semidefinite.spectrum(self.array, values, vectors.array)

    def root(self, exponent: Any) -> Matrix:
        arithmetic = self.arithmetic
        values, vectors, slack = self.spectrum
        low, high = arithmetic.span(values)
        if not self.semidefinite and low < -(slack if arithmetic.CERTIFIED else 8 * EPS * self.size * high):
            raise indefinite(float(low))
        if not exponent > 0:
            self.require_definite()
        if arithmetic.CERTIFIED:
            values, basis = np.maximum(values, arithmetic.number(0)), vectors.array
        else:
            values, basis = self._semidefinite_spectrum
        if not exponent > 0 and (len(values) < self.size or not np.all(values > 0)):
            raise Undecided("singular", singular_cause(self.size, self.size))
        array = arithmetic.matmul(basis * arithmetic.power(values, exponent), basis.T)
        if arithmetic.CERTIFIED:
            array = arithmetic.blurred(array, arithmetic.power_error(low, high, slack, exponent))
        return Dense(array, arithmetic, symmetric=True)

    def symmetrised(self) -> Matrix:
        if self.symmetric:
            return self
        rough, unit = self.arithmetic.rough(self.array)
        scale = np.sqrt(np.abs(rough.diagonal()))
        floor = max(rough.max(), -rough.min()) * (64 * EPS if rough.diagonal().min() > 0 else ASYMMETRY / 10)
        for start in range(0, self.size, TILE):
            rows, columns = rough[start : start + TILE], rough.T[start : start + TILE]
            allowed = ASYMMETRY * np.maximum(np.abs(rows), scale[start : start + TILE, None] * scale) + floor
            excess = np.abs(rows - columns) - allowed
            i, j = np.unravel_index(excess.argmax(), excess.shape)
            if excess[i, j] > 0:
                raise Failure(
                    "asymmetric",
                    f"the matrix is not symmetric: row {start + i + 1}, column {j + 1} holds {rows[i, j] * unit:.9g}, "
                    f"and row {j + 1}, column {start + i + 1} holds {columns[i, j] * unit:.9g}",
                )
        return Dense((self.array + self.array.T) / 2, self.arithmetic, symmetric=True)

    def extremes(self) -> tuple[Any, Any]:
        if self.tridiagonal:
            return self.tridiagonal.extremes
        values = self.spectrum[0] if self._knows_extremes else self.arithmetic.eigenvalues(self.array)
        return self.arithmetic.span(values)

    @cached_property
    def is_definite(self) -> bool:
        return self.has_tame_spectrum or self.arithmetic.is_definite(self.array, lambda: self.factor)

    def require_definite(self) -> None:
        if self.is_definite:
            return
        rough, unit = self.arithmetic.rough(self.array)
        values = eigenvalues(rough)
        noise = np.abs(values).max() * self.size * EPS
        if values[0] < -noise:
            if values[0] < -values[-1] * ASYMMETRY / 10:
                raise indefinite(values[0] * unit)
            # A singular matrix that went through float32 or a short decimal comes out just indefinite.
            cause = singular_cause(int(np.sum(values > -2 * values[0])), self.size)
            raise Failure("singular", f"{cause} (rounding has left it the eigenvalue {values[0] * unit:.3g})")
        raise Undecided("singular", singular_cause(int(np.sum(values > noise)), self.size))

    def require_semidefinite(self) -> None:
        if self.is_definite:  # a tenth of the cost of the eigenvalues, and the factor is kept
            return
        rough, unit = self.arithmetic.rough(self.array)
        values = eigenvalues(rough)
        if values[0] < -8 * EPS * self.size * abs(values[-1]):
            raise indefinite(values[0] * unit)


class TornBasis(Dense):
    """A basis in which a matrix is diagonal but for a term of low rank. It is written out only on demand."""

    def __init__(self, torn: Torn, arithmetic: Arithmetic) -> None:
        self.torn, self.arithmetic, self.shape = torn, arithmetic, (len(torn.values), len(torn.values))

    @cached_property
    def array(self) -> np.ndarray:  # type: ignore[override]
        return self.torn.basis()


class Inverse(Matrix):
    """The inverse of a dense matrix, which is applied by solving and formed only if its entries are asked for."""

    def __init__(self, matrix: Dense) -> None:
        self.matrix, self.flipped = matrix, matrix.mirror is not None
        self.arithmetic, self.shape, self.symmetric = matrix.arithmetic, matrix.shape, matrix.symmetric

    @property
    def factor(self) -> Any:
        return self.matrix.factor

    @cached_property
    def dense(self) -> Dense:
        array = self.factor.inverse()
        return Dense(array.T if self.flipped else array, self.arithmetic, self.symmetric)

    def written_out(self) -> np.ndarray:
        return self.dense.array

    def apply(self, columns: np.ndarray) -> np.ndarray:
        return self.factor.solve(columns, self.flipped)

    def transposed(self) -> Matrix:
        return self if self.symmetric else Inverse(self.matrix.transposed().dense)

    def scaled(self, factor: Any) -> Matrix:
        return self.dense.scaled(factor)

    def diagonal(self) -> np.ndarray:
        return self.factor.inverse_diagonal()

    def det(self) -> Any:
        return self.arithmetic.divide(self.arithmetic.widen(self.arithmetic.number(1)), self.matrix.det())

    def inverse(self) -> Matrix:
        return self.matrix

    def require_definite(self) -> None:
        self.matrix.require_definite()


class Diag(Matrix):
    symmetric = True

    def __init__(self, values: np.ndarray, arithmetic: Arithmetic) -> None:
        self.values, self.arithmetic, self.shape = values, arithmetic, (len(values), len(values))

    def written_out(self) -> np.ndarray:
        array = self.arithmetic.full(self.shape, 0)
        array[np.diag_indices(self.size)] = self.values
        return array

    def apply(self, columns: np.ndarray) -> np.ndarray:
        return self.values[:, None] * columns

    def transposed(self) -> Matrix:
        return self

    def mapped(self, function: Any) -> Diag:
        return Diag(function(self.values), self.arithmetic)

    def part(self, start: int, size: int) -> Diag:
        return Diag(self.values[start : start + size], self.arithmetic)

    def scaled(self, factor: Any) -> Matrix:
        return self.mapped(lambda values: values * factor)

    def diagonal(self) -> np.ndarray:
        return self.values

    def det(self) -> Any:
        return self.arithmetic.wide_product(self.values)

    def _singular(self) -> Failure:
        return Undecided("singular", singular_cause(int(np.sum(self.values != 0)), self.size))

    def inverse(self) -> Matrix:
        if not (self._is_definite or np.all(self.values != 0)):
            raise self._singular()
        return Reciprocal(self)

    def exp(self) -> Matrix:
        return self.mapped(self.arithmetic.exp)

    def root(self, exponent: Any) -> Matrix:
        return self.mapped(lambda values: self.arithmetic.power(values, exponent))

    def extremes(self) -> tuple[Any, Any]:
        return self._extremes

    @cached_property
    def _extremes(self) -> tuple[Any, Any]:
        return self.arithmetic.span(self.values)

    @property
    def _is_definite(self) -> bool:
        return bool(self.extremes()[0] > 0)

    def require_definite(self) -> None:
        if not self._is_definite:
            low = self.extremes()[0]
            raise indefinite(float(low)) if low < 0 else self._singular()

    def require_semidefinite(self) -> None:
        if not self._is_definite:
            super().require_semidefinite()


class Reciprocal(Diag):
    """The inverse of a diagonal matrix. A trace can do without its entries."""

    def __init__(self, matrix: Diag) -> None:
        self.matrix, self.arithmetic, self.shape = matrix, matrix.arithmetic, matrix.shape

    @cached_property
    def values(self) -> np.ndarray:  # type: ignore[override]
        return 1 / self.matrix.values


class Scalar(Diag):
    """A multiple of the identity."""

    def __init__(self, value: Any, size: int, arithmetic: Arithmetic) -> None:
        self.value, self.arithmetic, self.shape = value, arithmetic, (size, size)

    @property
    def values(self) -> np.ndarray:  # type: ignore[override]
        return np.broadcast_to(np.asarray(self.value), self.size)

    def mapped(self, function: Any) -> Diag:
        return Scalar(function(self.value), self.size, self.arithmetic)

    def part(self, start: int, size: int) -> Diag:
        return Scalar(self.value, size, self.arithmetic)

    def trace(self) -> Any:
        return self.value * self.size

    def det(self) -> Any:
        return self.arithmetic.wide_power(self.arithmetic.widen(self.value), self.arithmetic.number(self.size))

    def inverse(self) -> Matrix:
        if not self.value != 0:  # noqa: SIM202 (a ball round 0 is neither equal nor unequal to it)
            raise Undecided("singular", singular_cause(0, self.size))
        return self.mapped(lambda value: 1 / value)

    def extremes(self) -> tuple[Any, Any]:
        return self.value, self.value
