"""Ordinary SymPy symbols and sample arrays."""

import numpy as np
import sympy
from sympy import Determinant, Identity, MatrixSymbol, Q

d, n = sympy.symbols("d n", integer=True, positive=True)
a, b, t = sympy.symbols("a b t")
A, B, C, S = (MatrixSymbol(name, d, d) for name in "ABCS")
X, x, y = MatrixSymbol("X", n, d), MatrixSymbol("x", d, 1), MatrixSymbol("y", n, 1)
I = Identity(d)

BACKENDS = ("numpy", "mpmath", "arb")
DEFINITE = [Q.positive_definite(A), Q.positive_definite(C)]
LYAPUNOV = [*DEFINITE, sympy.Eq(A * S + S * A, C)]
G = np.array([[1, 2], [3, 4]])


def log_det(matrix):
    return sympy.log(Determinant(matrix))


def normal(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape)


def definite(size, seed=0):
    factor = normal(size, size, seed=seed)
    return factor @ factor.T / size + np.eye(size)


def floats(result):
    """Any back end's number or dense matrix."""
    return np.array(result.tolist() if hasattr(result, "tolist") else result, object).astype(float)


def assert_close(result, expected, tolerance=1e-11):
    assert floats(result).shape == np.shape(expected)
    np.testing.assert_allclose(floats(result), expected, rtol=0, atol=tolerance * np.abs(expected).max())
