"""The Ornstein–Uhlenbeck process that stands for SGD, and the covariance that the proved equations predict."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

import symbound.derivations.formulas as F
from symbound.numerics import lambdify


@cache
def _solver(discrete: bool) -> Callable[..., Any]:
    given = (F.discrete_divergence if discrete else F.divergence).given
    return lambdify((F.A, F.C, F.eta, F.S), F.Sigma, given=list(given))


def predicted(A: np.ndarray, C: np.ndarray, lr: float, batch_size: float, discrete: bool = False) -> np.ndarray:
    """Σ, by Lemma 2 or by its form in discrete time."""
    return np.asarray(_solver(discrete)(A, C, lr, batch_size))


def paths(A: np.ndarray, C: np.ndarray, ratio: float, start: Any, times: np.ndarray, count: int) -> np.ndarray:
    """Euler's scheme for dθ = −Aθ dt + √(1/ratio) B dW, which knows nothing of Σ. The axes are time, path, entry."""
    random, root = np.random.RandomState(0), np.linalg.cholesky(C)
    thetas = [np.tile(np.asarray(start, float), (count, 1))]
    for dt in np.diff(times):
        kicks = np.sqrt(dt / ratio) * random.standard_normal((count, len(A))) @ root.T
        thetas.append(thetas[-1] - dt * thetas[-1] @ A + kicks)
    return np.array(thetas)
