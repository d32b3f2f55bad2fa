"""Formulas as fast, stable and certified numbers.

Each of these imports only those after it: `function`, `runtime/`, `compiler/`, `structured`, `inputs`, `matrices/`,
`certified/`, `float64/`, `failures`.
"""

from symbound.numerics.failures import ArgumentError, TooLarge
from symbound.numerics.function import lambdify, largest_eigenvalue
from symbound.numerics.structured import BlockDiagonal, Damped, Diagonal, Kronecker, LowRank, Structured, damped

__all__ = [
    "ArgumentError",
    "BlockDiagonal",
    "Damped",
    "Diagonal",
    "Kronecker",
    "LowRank",
    "Structured",
    "TooLarge",
    "damped",
    "lambdify",
    "largest_eigenvalue",
]
