"""Certain determinants, inverses and definiteness of a dense matrix of balls."""

from __future__ import annotations

from functools import cached_property
from math import ceil, log2, prod
from typing import Any

import numpy as np
import scipy.linalg
from flint import arb, arb_mat, ctx

from symbound.numerics.certified.ball_linalg import blurred, inner, matmul, normalised, packed, unpacked
from symbound.numerics.certified.float_bounds import Shadow, trace_of_product
from symbound.numerics.failures import Undecided
from symbound.numerics.float64 import lapack
from symbound.precision import working_precision

LEAST_SIZE = 16  # below this, and above MOST_TERMS, Arb's own elimination is the faster
MOST_TERMS = 7
SHADOW_BITS = 42  # that are right in a trace from float64


class Factorisation:
    def __init__(self, array: np.ndarray) -> None:
        self.array, self.matrix = array, packed(array)

    @cached_property
    def _preconditioned(self) -> Preconditioned | None:
        return Preconditioned.attempt(self.array, self.matrix)

    @property
    def _series(self) -> Preconditioned | None:
        near = self._preconditioned if len(self.array) >= LEAST_SIZE else None
        return near if near and near.terms <= MOST_TERMS else None

    @cached_property
    def _det(self) -> Any:
        return (self._series or self.matrix).det()

    @cached_property
    def _inverse(self) -> np.ndarray:
        try:
            return unpacked(self.matrix.inv())
        except ZeroDivisionError:
            size = len(self.array)
            why = lapack.LU(normalised(self.array)).why_singular or lapack.singular_cause(size, size)
            raise Undecided("singular", why) from None

    def det(self) -> Any:
        return self._det

    def inverse(self) -> np.ndarray:
        return self._inverse

    def require_regular(self) -> None:
        if not self._series:
            self.inverse()

    def trace_of_solve(self, right: np.ndarray) -> Any:
        if self._series and "_inverse" not in vars(self):
            return self._series.trace_of_solve(packed(right))
        return inner(self._inverse, right.T)

    def solve(self, right: np.ndarray, transposed: bool = False) -> np.ndarray:
        # The inverse is accurate to the working precision, so a product with it loses nothing to a solve.
        return matmul(self._inverse.T if transposed else self._inverse, right)

    def inverse_diagonal(self) -> np.ndarray:
        return self._inverse.diagonal()

    def is_definite(self) -> bool:
        """Whether a symmetric matrix is certain to be positive definite."""
        array, half = self.array, len(self.array) // 2
        if not all(entry > 0 for entry in array.diagonal()):
            return False
        if not half or (self._preconditioned and self._preconditioned.is_congruence):
            return True
        top, corner = Factorisation(array[:half, :half]), packed(array[:half, half:])
        if not top.is_definite():
            return False
        try:
            solved = top.matrix.solve(corner)
        except ZeroDivisionError:
            return False
        return Factorisation(array[half:, half:] - unpacked(corner.transpose() * solved)).is_definite()


class Preconditioned:
    """R L A = I − N with ‖N‖_F ≤ ν < 1/2, for exact L and R that come from a float64 factorisation.

    Series in N then give det A and tr(A⁻¹B) from a few products, which Arb does faster than it eliminates.
    No bound relies on the quality of L and R. Where R = Lᵀ, a symmetric A is definite: it is congruent to L A R,
    which has the eigenvalues of I − N.
    """

    def __init__(self, matrix: Any, left: np.ndarray, right: np.ndarray | None, scale: Any) -> None:
        self.is_congruence, self.scale = right is None, scale  # det L · det R
        lower = arb_mat(left.tolist())
        self.near_inverse = (lower.transpose() if right is None else arb_mat(right.tolist())) * lower
        self.defect = -self.near_inverse * matrix
        for i in range(len(left)):
            self.defect[i, i] += 1
        self.shadow = Shadow(self.defect)
        self.bound = self.shadow.bound

    @staticmethod
    def attempt(array: np.ndarray, matrix: Any) -> Preconditioned | None:
        rough = array.astype(float)
        if not np.isfinite(rough).all():
            return None
        invert = scipy.linalg.lapack.dtrtri
        if lapack.is_symmetric(rough) and (cholesky := lapack.Cholesky.attempt(rough)):
            left, right = np.tril(invert(cholesky.lower, lower=True)[0]), None
            scale = _product(left.diagonal()) ** 2
        else:
            factors, swaps, _ = scipy.linalg.lapack.dgetrf(rough)
            left = np.tril(invert(factors, lower=True, unitdiag=True)[0], -1) + np.eye(len(rough))
            right = np.triu(invert(factors)[0])
            scale = _product(right.diagonal())
            for row, other in reversed(list(enumerate(swaps))):
                if row != other:
                    left[:, [row, other]], scale = left[:, [other, row]], -scale
        near = Preconditioned(matrix, left, right, scale)
        return near if near.bound < 0.5 else None

    @cached_property
    def _bits_per_power(self) -> int:
        return int(-log2(max(float(self.bound), 1e-300)))

    @cached_property
    def terms(self) -> int:
        """The last power of N that needs balls. The next is taken in float64, and the rest are below rounding."""
        bits = ctx.prec - self.shadow.floats.size.bit_length() - min(self._bits_per_power, SHADOW_BITS)
        return max(1, ceil(bits / self._bits_per_power) - 1)

    def _times_defect(self, matrix: Any, degree: int) -> Any:
        """N times it, to the bits that count in a term of this degree in N, as short numbers multiply faster."""
        with working_precision(max(16, ctx.prec - degree * self._bits_per_power)):
            left, right = self.defect * 1, matrix * 1
        return left * right

    def det(self) -> Any:
        """By log det(I − N) = −Σ tr(Nᵏ)/k, where |tr Nᵏ| ≤ νᵏ for k ≥ 2."""
        powers, highest = [self.shadow.entries], self.defect
        while 2 * len(powers) < self.terms:
            highest = self._times_defect(highest, len(powers) + 1)
            powers.append(unpacked(highest))
        traces = [power.trace() for power in powers]
        traces += [inner(power, powers[-1].T) for power in powers[: self.terms - len(powers)]]
        traces.append(trace_of_product([self.shadow] * (self.terms + 1)))
        tail = blurred(0, (2 * self.bound ** (self.terms + 2)).upper())
        return (tail - sum(trace / k for k, trace in enumerate(traces, 1))).exp() / self.scale

    def trace_of_solve(self, right: Any) -> Any:
        """tr X for X = A⁻¹B = (I − N)⁻¹G, where G = R L B.

        The first m terms of the series are H = (I − Nᵐ)X, so tr X = tr G + tr NH + tr Nᵐ⁺¹H + tr N²ᵐ⁺¹X, ‖X‖ ≤ 2‖H‖.
        """
        partial_sum = whitened = self.near_inverse * right
        for degree in range(self.terms, 1, -1):
            partial_sum = whitened + self._times_defect(partial_sum, degree)
        last = Shadow(partial_sum)
        total = whitened.trace() + inner(self.shadow.entries, last.entries.T)
        total += trace_of_product([*[self.shadow] * (self.terms + 1), last])
        return blurred(total, (2 * last.bound * self.bound ** (2 * self.terms + 1)).upper())


def _product(floats: np.ndarray) -> Any:
    return prod(arb(value) for value in floats.tolist())
