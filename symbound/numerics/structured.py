"""Matrices too large to write out, as arguments. These only hold their parts: each back end reads them its own way."""

from __future__ import annotations

from math import prod
from typing import Any

import numpy as np

from symbound.numerics import inputs
from symbound.numerics.failures import ArgumentError, Failure, require_room
from symbound.numerics.float64 import floats
from symbound.numerics.matrices import algebra
from symbound.numerics.matrices.basic import Arithmetic, Dense, Matrix, Scalar
from symbound.numerics.matrices.composite import Blocks, Kron, within
from symbound.numerics.matrices.low_rank import Update


class Structured(inputs.MadeOfParts):
    """A square matrix that is given by its parts."""

    shape: tuple[int, int]

    def damped(self, shift: Any) -> Structured:
        """This matrix plus `shift` times the identity."""
        return Damped(self, shift)

    def toarray(self) -> np.ndarray:
        """The matrix written out, in float64."""
        try:
            require_room(self.shape, floats.ENTRY_BYTES)
            return read_matrix(self, floats).written_out()
        except Failure as failure:
            raise failure.at(repr(self), ()) from None

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return np.asarray(self.toarray(), dtype)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.shape[0]}×{self.shape[1]}>"


class Diagonal(Structured):
    """diag(values)."""

    def __init__(self, values: Any) -> None:
        shape = shape_of(values)
        if len(shape) not in (1, 2) or max(shape) != prod(shape) or 0 in shape:
            raise ArgumentError(f"Diagonal takes a vector, and got the shape {shape}", "shape")
        self.values, self.parts, self.shape = values, (values,), (max(shape), max(shape))


class Kronecker(Structured):
    """F₁ ⊗ F₂ ⊗ ..., in the order of `numpy.kron`, of square factors."""

    def __init__(self, *factors: Any) -> None:
        size = prod(_sizes("Kronecker", factors))
        self.factors, self.parts, self.shape = factors, factors, (size, size)


class BlockDiagonal(Structured):
    """Square blocks along the diagonal, each dense or structured."""

    def __init__(self, *blocks: Any) -> None:
        size = sum(_sizes("BlockDiagonal", blocks))
        self.blocks, self.parts, self.shape = blocks, blocks, (size, size)


class LowRank(Structured):
    """U Uᵀ + shift·I, for a d×r `factor` U."""

    def __init__(self, factor: Any, shift: Any = 0) -> None:
        shape = shape_of(factor)
        if len(shape) not in (1, 2) or 0 in shape:
            raise ArgumentError(f"LowRank takes a d×r matrix, and got the shape {shape}", "shape")
        self.factor, self.shift, self.shape = factor, _single(shift), (shape[0], shape[0])
        self.parts = (factor, shift)


class Damped(Structured):
    """matrix + shift·I. The sum is formed by the back end, so that it stays exact."""

    def __init__(self, matrix: Any, shift: Any) -> None:
        [size] = _sizes("damping", (matrix,))
        self.matrix, self.shift, self.shape = matrix, _single(shift), (size, size)
        self.parts = (matrix, shift)


def damped(matrix: Any, shift: Any) -> Structured:
    """A dense or structured matrix plus `shift` times the identity."""
    return Damped(matrix, shift)


def shape_of(value: Any) -> tuple[int, ...]:
    if hasattr(value, "shape"):
        return tuple(map(int, value.shape))
    if hasattr(value, "nrows"):
        return value.nrows(), value.ncols()
    if hasattr(value, "rows"):
        return value.rows, value.cols
    try:
        return np.shape(value)
    except ValueError:
        raise ArgumentError("the rows of a matrix differ in length", "shape") from None


def _sizes(owner: str, parts: tuple[Any, ...]) -> list[int]:
    shapes = [shape_of(part) for part in parts]
    if not shapes or any(len(shape) != 2 or shape[0] != shape[1] or 0 in shape for shape in shapes):
        got = ", ".join(map(str, shapes)) or "none"
        raise ArgumentError(f"{owner} takes square matrices, each as an argument of its own, and got {got}", "shape")
    return [shape[0] for shape in shapes]


def _single(shift: Any) -> Any:
    if shape_of(shift):
        raise ArgumentError(f"a shift is one number, and got the shape {shape_of(shift)}", "shape")
    return shift


def read_matrix(value: Any, arithmetic: Arithmetic) -> Matrix:
    """A two-dimensional array or a structured matrix."""
    match value:
        case Diagonal():
            return inputs.diagonal(inputs.as_array(value.values).ravel(), arithmetic)
        case Kronecker():
            parts = _parts(value.factors, Kron.noun, arithmetic)
            return Kron([factor for part in parts for factor in (part.parts if isinstance(part, Kron) else [part])])
        case BlockDiagonal():
            parts = _parts(value.blocks, Blocks.noun, arithmetic)
            return Blocks(parts) if len(parts) > 1 else parts[0]
        case LowRank():
            factor = inputs.array(value.factor, arithmetic).reshape(value.shape[0], -1)
            update = Update(_shift(value, arithmetic), factor, factor)
            return update if update.rank < update.size else Dense(update.written_out(), arithmetic, symmetric=True)
        case Damped():
            inside = read_matrix(value.matrix, arithmetic)
            if isinstance(inside, Kron | Blocks):  # an eigenbasis needs symmetric factors
                inside = _without_rounding_asymmetry(inside)
            return algebra.add(inside, _shift(value, arithmetic))
    return inputs.dense(inputs.as_array(value), arithmetic)


def _without_rounding_asymmetry(whole: Matrix) -> Matrix:
    if isinstance(whole, Blocks):
        return Blocks([_without_rounding_asymmetry(part) for part in whole.parts])
    if isinstance(whole, Kron) and whole.size > whole.arithmetic.SMALL:
        return whole.symmetrised()
    return whole


def _parts(values: tuple[Any, ...], noun: str, arithmetic: Arithmetic) -> list[Matrix]:
    parts = []
    for number, value in enumerate(values, 1):
        with within(f"{noun} {number}"):
            parts.append(read_matrix(value, arithmetic))
    return parts


def _shift(value: Any, arithmetic: Arithmetic) -> Scalar:
    with within("the shift"):
        return Scalar(inputs.array(value.shift, arithmetic)[()], value.shape[0], arithmetic)
