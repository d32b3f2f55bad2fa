"""Entries, blocks, products of matrices, norms and extreme eigenvalues, for a user to call."""

from collections.abc import Sequence
from typing import Any

import sympy
from sympy.core.symbol import Str

from symbound.errors import InputError
from symbound.notation.expressions import Expression, Leaf, MatrixNode, as_size, build


def _node(name: str, *operands: Any) -> Expression:
    return build(MatrixNode, Str(name), *operands)


def entry(whole: Any, row: Any, column: Any = None) -> Expression:
    """xᵢ or Aᵢⱼ, counted from 1 as in print. `x[i]` and `A[i, j]` count from 0, as SymPy's do."""
    return _node("entry", whole, *(as_size(place) for place in (row, column) if place is not None))


def ones(rows: Any) -> Expression:
    return Leaf(sympy.OneMatrix(as_size(rows), 1))


def unit(rows: Any, place: Any) -> Expression:
    """The column with a 1 in this place, counted from 1."""
    return _node("unit", sympy.Identity(as_size(rows)), as_size(place))


def diag(operand: Any) -> Expression:
    """The diagonal matrix of a vector, or the diagonal of a matrix as a column."""
    return _node("diag", operand)


def block(rows: Sequence[Sequence[Any]]) -> Expression:
    """A matrix from its rows of entries or blocks. A flat list is a column, and a 0 takes the shape that is left."""
    if not isinstance(rows, list | tuple):
        raise InputError("a block matrix takes a list of rows")
    lines = [row if isinstance(row, list | tuple) else [row] for row in rows]
    if len(set(map(len, lines))) != 1 or not lines[0]:
        raise InputError("the rows of a block matrix must be equally long, and not empty")
    return _node("block", len(lines[0]), *(cell for line in lines for cell in line))


def kron(left: Any, right: Any) -> Expression:
    return _node("kron", left, right)


def hadamard(left: Any, right: Any) -> Expression:
    return _node("hadamard", left, right)


def vec(operand: Any) -> Expression:
    """The columns, one above the other."""
    return _node("vec", operand)


def max_eigenvalue(symmetric: Any) -> Expression:
    return _node("max_eigenvalue", symmetric)


def min_eigenvalue(symmetric: Any) -> Expression:
    return _node("min_eigenvalue", symmetric)


def induced_norm(operand: Any, order: Any) -> Expression:
    names = {sympy.S.One: "one_norm", sympy.Integer(2): "spectral_norm", sympy.oo: "max_norm"}
    if (name := names.get(as_size(order))) is None:
        raise InputError(f"the order of a norm is 1, 2 or oo, and this is {order}")
    return _node(name, operand)
