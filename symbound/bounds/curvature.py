"""The largest eigenvalue of the Hessian, which limits the learning rate."""

from contextlib import suppress
from typing import Any

import numpy as np

from symbound.numerics import Damped, largest_eigenvalue

_ITERATE_FROM = 1000  # below this size, finding all the eigenvalues is as quick
_VECTORS, _RESTARTS = 40, 10  # at most about a third of that work is lost where the iteration does not settle


def sharpness(hessian: Any, backend: str) -> Any:
    """Of a Hessian that has been found symmetric and definite."""
    inner, shift = (hessian.matrix, hessian.shift) if isinstance(hessian, Damped) else (hessian, 0)
    if backend == "numpy" and isinstance(inner, np.ndarray) and len(inner) >= _ITERATE_FROM:
        from scipy.sparse.linalg import ArpackError, eigsh

        matrix = np.asarray(inner, float) + float(shift) * np.eye(len(inner))
        unit = matrix.diagonal().max()  # ARPACK's tolerance is not relative for small eigenvalues
        matrix /= 2 * unit
        start = np.random.default_rng(0).normal(size=len(inner))
        with suppress(ArpackError):
            return unit * eigsh(matrix + matrix.T, 1, which="LA", v0=start, ncv=_VECTORS, maxiter=_RESTARTS)[0][0]
    return largest_eigenvalue(hessian, backend=backend)
