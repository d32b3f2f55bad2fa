"""Formulas as fast, stable and certified numbers.

Compiling: `function` → `statement` → `rewriting`, `unknowns` → `lowering`, `hypotheses` → `program` → `codegen`.
Running: `function` → `inputs` → `runtime` → `algebra`, `equations` → `matrices`, `factored` → `floats` or `balls`.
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
