"""SymPy's explicit and block matrices, its products, and its diagonal matrices."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import sympy
from sympy.matrices.expressions.diagonal import DiagMatrix, DiagonalOf

from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.terms import Size, Term
from symbound.kernel.theories.blocks import block
from symbound.kernel.theories.entries import MAX_LISTED, hadamard, ones
from symbound.kernel.theories.kronecker import kron

KINDS = (
    *(sympy.ImmutableMatrix, sympy.ImmutableSparseMatrix, sympy.BlockMatrix, sympy.OneMatrix),
    *(sympy.HadamardProduct, sympy.KroneckerProduct, DiagMatrix, DiagonalOf),
)


def matrix(expr: Any, part: Callable[[Any], Term], size: Callable[[Any], Size]) -> Term:
    if isinstance(expr, sympy.OneMatrix):
        sides = [ones(size(expr.rows))] * (expr.rows != 1) + [t.transpose(ones(size(expr.cols)))] * (expr.cols != 1)
        return t.mul(*sides or [t.ONE])
    if isinstance(expr, sympy.HadamardProduct | sympy.KroneckerProduct):
        return reduce(hadamard if isinstance(expr, sympy.HadamardProduct) else kron, map(part, expr.args))
    if isinstance(expr, DiagMatrix | DiagonalOf):
        return diag(part(expr.args[0]))
    rows = (expr.blocks if isinstance(expr, sympy.BlockMatrix) else expr).tolist()
    return of_blocks([list(map(part, row)) for row in rows])


def diag(operand: Term) -> Term:
    """The diagonal matrix of a vector, or the diagonal of a matrix."""
    if 1 not in operand.shape:
        return t.operator("diagonal", operand)
    return t.operator("diag", operand if operand.shape[1] == 1 else t.transpose(operand))


def of_blocks(rows: Sequence[Sequence[Term]]) -> Term:
    """A 0 takes the shape that its row and its column leave it."""
    if not rows or not rows[0] or max(len(rows), len(rows[0])) > MAX_LISTED:
        raise Unread(f"a matrix that is written out has from 1 to {MAX_LISTED} rows and columns of entries or blocks")
    heights = [next((cell.shape[0] for cell in row if cell is not t.ZERO), 1) for row in rows]
    widths = [next((cell.shape[1] for cell in column if cell is not t.ZERO), 1) for column in zip(*rows, strict=True)]
    return block(
        *(
            [t.zero((height, width)) if cell is t.ZERO else cell for cell, width in zip(row, widths, strict=True)]
            for row, height in zip(rows, heights, strict=True)
        )
    )
