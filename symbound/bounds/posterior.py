"""Draws from the posterior Q = N(θ*, Σ), where AΣ + ΣA − step·AΣA = C/k. In continuous time the step is 0."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from symbound.errors import InputError
from symbound.numerics.failures import Failure
from symbound.numerics.float64 import floats
from symbound.numerics.float64.lyapunov import shifts
from symbound.numerics.matrices import algebra
from symbound.numerics.matrices.basic import Dense, Matrix, Scalar
from symbound.numerics.matrices.composite import Blocks, Rotated
from symbound.numerics.matrices.equations import Deferred, solve_in_powers
from symbound.numerics.structured import read_matrix

Draw = Callable[[np.random.Generator, int], np.ndarray]  # so many columns
_BATCH_ENTRIES = 1 << 22
_WRITTEN_OUT = 1000  # up to this size, a dense Σ is quicker than the iteration


class Posterior:
    """Q for k = 1. A draw for another k is one of these over √k."""

    def __init__(self, hessian: Any, noise: Any, step: float = 0) -> None:
        terms = [(1.0, 1, 0), (1.0, 0, 1), *[(-step, 1, 1)] * bool(step)]
        try:
            A, C = (read_matrix(matrix, floats).symmetrised() for matrix in (hessian, noise))
            try:
                self._draw = _from_covariance(solve_in_powers(A, terms, C, balanced=True), step)
            except Failure as failure:
                if failure.kind != "memory":
                    raise
                self._draw = _by_iteration(A, C, step)
        except Failure as failure:
            raise InputError(f"Q cannot be sampled in float64: {failure.cause}") from None
        self.size = A.size

    def batches(self, count: int, random: np.random.Generator) -> Iterator[np.ndarray]:
        """Offsets from θ*, a row each, in batches that fit in memory."""
        rows = max(1, _BATCH_ENTRIES // self.size)
        for start in range(0, count, rows):
            yield self._draw(random, min(rows, count - start)).T


def _from_covariance(covariance: Matrix, step: float) -> Draw:
    if isinstance(covariance, Blocks):
        blocks = [_from_covariance(block, step) for block in covariance.parts]
        return lambda random, count: np.vstack([draw(random, count) for draw in blocks])
    if isinstance(covariance, Rotated):
        basis, inner = covariance.basis, _from_covariance(covariance.core, step)
        return lambda random, count: basis.apply(inner(random, count))
    if isinstance(covariance, Deferred):
        if covariance.size > _WRITTEN_OUT:
            return _by_iteration(covariance.matrix, covariance.right, step)
        covariance = covariance.dense
    if isinstance(covariance, Dense):
        # Scaled to a unit diagonal first, so that a small variance is not lost beside a large one.
        scale = np.sqrt(covariance.diagonal())[:, None]
        inner = _from_root(Dense(covariance.array / scale / scale.T, floats, symmetric=True))
        return lambda random, count: scale * inner(random, count)
    return _from_root(covariance)


def _from_root(covariance: Matrix) -> Draw:
    root = covariance.root(0.5)  # unique, so that a seed gives the same draws whichever eigenvectors LAPACK picks
    return lambda random, count: root.apply(random.standard_normal((count, root.size)).T)


def _by_iteration(A: Matrix, C: Matrix, step: float) -> Draw:
    """The ADI iteration, run on draws in place of their covariance. It needs only solves with A + cI, and √C.

    With M = I − step·A/2 the equation is AΣM + MΣA = C. For any p > 0, the update
    x ← x + (A + pM)⁻¹(√(2p) √C z − 2pMx) leaves N(0, Σ) as it is, and multiplies an error in the covariance by
    (A + pM)⁻¹(A − pM) on both sides. For Wachspress's values of p the product of those factors is below rounding.
    """
    noise = _from_covariance(C, step)
    poles = shifts(*(value / (1 - step * value / 2) for value in A.extremes()))

    def draw(random: np.random.Generator, count: int) -> np.ndarray:
        x = np.zeros((A.size, count))
        for p in poles:
            weight = 1 - p * step / 2 or np.finfo(float).eps  # A + pM = weight·A + pI
            push = np.sqrt(2 * p) * noise(random, count) - 2 * p * (x - step / 2 * A.apply(x) if step else x)
            x += algebra.add(A, Scalar(p / weight, A.size, floats)).inverse().apply(push) / weight
        return x

    return draw
