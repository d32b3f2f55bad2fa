"""float64 copies of matrices of balls, with certain bounds, for terms so small that only their first digits count."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from math import prod
from typing import Any

import numpy as np
from flint import arb, arb_mat

from symbound.numerics.certified.ball_linalg import norm_bound, unpacked
from symbound.numerics.float64.lapack import EPS

RANGE = 2.0**200  # of the largest entry, within which no product overflows, and underflow is below rounding
UNDERFLOW = 2.0**-900  # more than all operations on such entries can lose to it


class Shadow:
    """For each square M in the balls, ‖M − floats‖_F ≤ error. Also ‖floats‖_F ≤ size, and their sum is `bound`."""

    def __init__(self, matrix: Any) -> None:
        self.entries = unpacked(matrix)
        self.floats = self.entries.astype(float)
        if not 1 / RANGE < np.abs(self.floats).max() < RANGE:
            self.floats[:] = 0
        self.size = (arb(float(np.square(self.floats).sum())).sqrt() * (1 + arb(EPS) * self.floats.size)).upper()
        ones = arb_mat([[1] * len(self.floats)])
        radii = (ones * (matrix - matrix.mid()) * ones.transpose())[0, 0].abs_upper()
        rounding = EPS * self.size
        self.error = 3 * rounding if radii < rounding else norm_bound(self.entries - self.floats)
        self.bound = (self.size + self.error).upper()


def trace_of_product(factors: Sequence[Shadow]) -> Any:
    """A ball that holds it, for two or more factors, of which only the last may have a norm above 1.

    Each factor adds n roundings, in whatever order the sums are taken. `einsum` takes them without BLAS.
    """
    *first, last = (factor.floats for factor in factors)
    value = (reduce(partial(np.einsum, "ij,jk->ik"), first) * last.T).sum(1).sum()
    size: Any = prod(factor.size for factor in factors)
    moved = prod(factor.bound for factor in factors) - size
    rounded = 2 * len(factors) * len(last) * EPS * size + (UNDERFLOW * (1 + factors[-1].size) if size > 0 else 0)
    return arb(float(value)) + arb(0, (moved + rounded).abs_upper())
