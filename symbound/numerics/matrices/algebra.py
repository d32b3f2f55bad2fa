"""Sums, products and traces of products, for each pair of structures."""

from __future__ import annotations

import operator
import weakref
from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from symbound.numerics.float64 import semidefinite
from symbound.numerics.float64.lapack import Cholesky
from symbound.numerics.matrices.basic import Dense, Diag, Inverse, Matrix, Reciprocal, Scalar, TornBasis
from symbound.numerics.matrices.composite import Blocks, Kron, Rotated
from symbound.numerics.matrices.low_rank import Update
from symbound.numerics.matrices.unevaluated import Congruent, Product, Sum

WRITTEN_OUT_FOR_NORM = 400
USES_PER_EIGENBASIS = 6  # about what an eigendecomposition costs, in shifted factorisations or exponentials


def is_dense(matrix: Matrix) -> bool:
    return isinstance(matrix, Dense | Inverse) or (isinstance(matrix, Rotated) and isinstance(matrix.basis, Dense))


def reused(matrix: Matrix) -> Matrix:
    """The matrix, or its eigendecomposition once a sweep has come back to it often enough to pay for that."""
    if isinstance(matrix, Dense) and not matrix.arithmetic.CERTIFIED:
        matrix.uses += 1
        if matrix.uses > USES_PER_EIGENBASIS and matrix.symmetric:
            values, basis, _ = matrix.spectrum
            # Eigenvalues are accurate relative to the largest only, where a factorisation respects mixed units.
            if np.abs(values).min() > 1e-6 * np.abs(values).max() or np.ptp(np.frexp(matrix.diagonal())[1]) < 14:
                return Rotated(basis, Diag(values, matrix.arithmetic))
    return matrix


def inverse(matrix: Matrix) -> Matrix:
    """By the eigenvalues if an equation has paid for them, and nothing has for a factorisation."""
    known = vars(matrix)
    if isinstance(matrix, Dense) and "spectrum" in known and "factor" not in known and matrix.has_tame_spectrum:
        values, basis, _ = matrix.spectrum
        return Rotated(basis, Diag(1 / values, matrix.arithmetic))
    return matrix.inverse()


def _in_torn_basis(matrix: Dense, other: Matrix) -> tuple[Matrix, Matrix] | None:
    """Both, if an equation has paid for that, and a solve there is as accurate as one by a factorisation."""
    basis = vars(matrix).get("torn_basis")
    if not (basis and other in basis.rotations and matrix.has_tame_spectrum):
        return None
    values, coupling = basis.torn.values, basis.torn.coupling
    return Update(Diag(values, matrix.arithmetic), -coupling, coupling, symmetric=True), basis.rotations[other]


def paired_blocks(left: Any, right: Any) -> list[tuple[Matrix, Matrix]] | None:
    """The blocks of two block-diagonal matrices, cut wherever both can be."""
    layouts = [matrix for matrix in (left, right) if isinstance(matrix, Blocks)]
    if not layouts or not all(isinstance(matrix, Blocks | Diag) for matrix in (left, right)):
        return None
    starts = {start for layout in layouts for start in layout.starts}
    shared = sorted(start for start in starts if all(layout.splits_at(start) for layout in layouts))
    if len(shared) == 1:
        return None
    spans = list(pairwise([*shared, left.size]))
    return [(left.part(start, end - start), right.part(start, end - start)) for start, end in spans]


def _paired_factors(left: Matrix, right: Matrix) -> list[tuple[Matrix, Matrix]] | None:
    if isinstance(left, Kron) and isinstance(right, Kron) and left.sizes == right.sizes:
        return list(zip(left.parts, right.parts, strict=True))
    return None


def _share_basis(left: Matrix, right: Matrix) -> bool:
    return isinstance(left, Rotated) and isinstance(right, Rotated) and left.basis is right.basis


def add(left: Any, right: Any) -> Matrix:
    arithmetic = left.arithmetic
    if isinstance(left, Diag) and not isinstance(right, Diag):
        left, right = right, left
    if isinstance(right, Scalar):
        if right.value == 0:
            return left
        left = reused(left)
        left = (left.diagonalised or left) if isinstance(left, Kron) else left
        if isinstance(left, Rotated):
            return Rotated(left.basis, add(left.core, right))
        if isinstance(left, Diag):
            return left.mapped(lambda values: values + right.value)
    if isinstance(left, Diag):
        return Diag(left.values + right.values, arithmetic)
    if _share_basis(left, right):
        return Rotated(left.basis, add(left.core, right.core))
    if is_dense(left) and isinstance(right, Diag):
        return left.dense.shifted(right.values)
    if is_dense(left) or is_dense(right):
        return Dense(left.written_out() + right.written_out(), arithmetic)
    if isinstance(left, Update) and isinstance(right, Update):
        columns = np.hstack([left.left, right.left])
        rows = (
            columns if left.left is left.right and right.left is right.right else np.hstack([left.right, right.right])
        )
        return Update(add(left.base, right.base), columns, rows, left.symmetric and right.symmetric)
    if isinstance(left, Update) or isinstance(right, Update):
        update, other = (left, right) if isinstance(left, Update) else (right, left)
        return Update(add(update.base, other), update.left, update.right, update.symmetric and other.symmetric)
    if pairs := paired_blocks(left, right):
        return Blocks([add(*pair) for pair in pairs])
    return Sum([left, right])


def multiply(left: Any, right: Any) -> Matrix:
    arithmetic = left.arithmetic
    if isinstance(left, Scalar) or isinstance(right, Scalar):
        scalar, other = (left, right) if isinstance(left, Scalar) else (right, left)
        return other if scalar.value == 1 else other.scaled(scalar.value)
    if _share_basis(left, right):
        return Rotated(left.basis, multiply(left.core, right.core))
    if isinstance(left, Dense) and isinstance(right, Dense):
        (size, rank), width = left.shape, right.shape[1]
        if size == width > max(arithmetic.SMALL, 8 * rank):  # an outer product, to meet a structured matrix perhaps
            rows = left.array if left.mirror is right or right.mirror is left else right.array.T
            return Update(Scalar(arithmetic.number(0), size, arithmetic), left.array, rows)
    if isinstance(right, Dense) or (is_dense(right) and not isinstance(left, Dense)):
        return Dense(left.apply(right.dense.array), arithmetic)
    if is_dense(left):
        return Dense(right.transposed().apply(left.dense.array.T).T, arithmetic)
    if isinstance(left, Diag) and isinstance(right, Diag):
        return Diag(left.values * right.values, arithmetic)
    if isinstance(left, Update):
        rows = right.transposed().apply(left.right)
        return add(
            multiply(left.base, right), Update(Scalar(arithmetic.number(0), left.size, arithmetic), left.left, rows)
        )
    if isinstance(right, Update):
        return Update(multiply(left, right.base), left.apply(right.left), right.right)
    if pairs := paired_blocks(left, right):
        return Blocks([multiply(*pair) for pair in pairs])
    if pairs := _paired_factors(left, right):
        return Kron([multiply(*pair) for pair in pairs])
    return Product(left, right)


def rotate(matrix: Matrix, basis: Dense | Kron) -> Matrix:
    """Vᵀ M V, which is kept for as long as M is."""
    if isinstance(matrix, Scalar):
        return matrix
    if isinstance(matrix, Rotated) and matrix.basis is basis:
        return matrix.core
    if matrix not in basis.rotations:
        rotated: Matrix
        if isinstance(matrix, Rotated) and _paired_factors(basis, matrix.basis):
            rotated = Rotated(multiply(basis.transposed(), matrix.basis), matrix.core)  # type: ignore[arg-type]
        elif isinstance(basis, TornBasis) and isinstance(matrix, Dense) and matrix.symmetric:
            rotated = Dense(basis.torn.congruence(matrix.array), matrix.arithmetic, symmetric=True)
        elif (
            isinstance(basis, Dense)
            and isinstance(factor := vars(matrix).get("factor"), Cholesky)
            and (isinstance(matrix, Dense))
        ):
            rotated = Dense(factor.congruence(basis.array), matrix.arithmetic, symmetric=True)
        else:
            rotated = multiply(basis.transposed(), multiply(matrix, basis))
            if matrix.symmetric:
                rotated.symmetric = True
        basis.rotations[matrix] = rotated
    return basis.rotations[matrix]


def trace_of_product(left: Any, right: Any) -> Any:
    """tr(XY) without XY."""
    arithmetic = left.arithmetic
    for first, second in ((left, right), (right, left)):
        if isinstance(first, Scalar):
            return first.value * second.trace()
    for first, second in ((left, right), (right, left)):
        if isinstance(first, Reciprocal):
            return arithmetic.sum_of_quotients(second.diagonal(), first.matrix.values)
    for first, second in ((left, right), (right, left)):
        if isinstance(first, Sum):
            return sum(trace_of_product(part, second) for part in first.parts)
        if isinstance(first, Update):
            return trace_of_product(first.base, second) + arithmetic.inner(first.right, second.apply(first.left))
    for first, second in ((left, right), (right, left)):
        if isinstance(first, Diag):
            return arithmetic.inner(first.values, second.diagonal())
    for first, second in ((left, right), (right, left)):
        if isinstance(first, Rotated) and (
            is_dense(first) or _paired_factors(first.basis, second.basis if isinstance(second, Rotated) else second)
        ):
            return trace_of_product(first.core, rotate(second, first.basis))
        if isinstance(first, Congruent) and _paired_factors(first.basis, second):
            return trace_of_product(first.core, chain([first.basis.transposed(), second, first.basis]))
        if isinstance(first, Inverse) and (pair := _in_torn_basis(first.matrix, second)):
            return trace_of_product(pair[0].inverse(), pair[1])
        if isinstance(first, Inverse) and arithmetic.CERTIFIED and isinstance(second, Dense):
            return first.factor.trace_of_solve(second.array.T if first.flipped else second.array)
        if isinstance(first, Inverse) and isinstance(first.factor, Cholesky) and isinstance(second, Dense):
            # Worth it only with a factorisation that a determinant or a hypothesis has already paid for.
            factor = vars(second).get("factor")
            if isinstance(factor, Cholesky):
                return first.factor.trace_of_solve(factor)
    if pairs := paired_blocks(left, right):
        return sum(trace_of_product(*pair) for pair in pairs)
    if pairs := _paired_factors(left, right):
        return reduce(operator.mul, [trace_of_product(*pair) for pair in pairs])
    if is_dense(left) or is_dense(right):
        columns = right.written_out()
        return arithmetic.inner(
            left.written_out(), columns if right.symmetric and not columns.flags.c_contiguous else columns.T
        )
    return trace_of_product(left.dense, right.dense)


def chain(factors: Sequence[Matrix], traced: bool = False) -> Any:
    """A product, or its trace, with the brackets that cost least for these sizes."""
    if len(factors) > 2 and not any(map(is_dense, factors)):
        factors = _gathered(list(factors), traced)
    if len(factors) <= 2:
        if traced:
            return trace_of_product(*factors) if len(factors) == 2 else factors[0].trace()
        return reduce(multiply, factors)
    if traced and (trace := _trace_in_eigenbasis(factors)) is not None:
        return trace
    sizes = (factors[0].size, *[factor.shape[1] for factor in factors])
    cuts = _cheapest_cuts(sizes, tuple(map(is_dense, factors)), traced)

    def product(start: int, end: int) -> Matrix:
        if end - start == 1:
            return factors[start]
        return multiply(product(start, cuts[start, end]), product(cuts[start, end], end))

    cut = cuts[0, len(factors)]
    return (trace_of_product if traced else multiply)(product(0, cut), product(cut, len(factors)))


def _trace_in_eigenbasis(factors: Sequence[Matrix]) -> Any:
    """tr(X VDVᵀ Y) needs only the diagonal of VᵀYXV, which a sweep over D finds once."""
    for at, factor in enumerate(factors):
        if isinstance(factor, Rotated) and isinstance(basis := factor.basis, Dense) and isinstance(factor.core, Diag):
            others = [*factors[at + 1 :], *factors[:at]]
            if not all(isinstance(other, Dense) for other in others):
                return None
            if (key := tuple(map(weakref.ref, others))) not in basis.diagonals:
                basis.diagonals = {old: kept for old, kept in basis.diagonals.items() if all(ref() for ref in old)}
                cut = 1 + int(np.argmin([other.shape[1] for other in others[:-1]]))
                rows, columns = chain([basis.transposed(), *others[:cut]]), chain([*others[cut:], basis])
                basis.diagonals[key] = (rows.written_out() * columns.written_out().T).sum(1)
            return factor.arithmetic.inner(factor.core.values, basis.diagonals[key])
    return None


def _gathered(factors: list[Matrix], traced: bool) -> list[Matrix]:
    """Neighbours of one structure are multiplied first, which keeps it. In a trace, the ends are neighbours."""

    def structure(matrix: Matrix) -> Any:
        return Diag if isinstance(matrix, Diag) else matrix.basis if isinstance(matrix, Rotated) else type(matrix)

    runs = [list(run) for _, run in groupby(factors, structure)]
    if len(runs) == 1:
        return factors
    if traced and structure(factors[0]) is structure(factors[-1]):
        last = runs.pop()
        runs[0] = last + runs[0]
    return [reduce(multiply, run) for run in runs]


@lru_cache(maxsize=256)
def _cheapest_cuts(sizes: tuple[int, ...], dense: tuple[bool, ...], traced: bool) -> dict[tuple[int, int], int]:
    count = len(dense)
    costs, cuts = {(start, start + 1): 0 for start in range(count)}, {}

    def cost(start: int, cut: int, end: int) -> int:
        if traced and end - start == count:
            return sizes[start] * sizes[cut]
        if any(dense[start:cut]) and any(dense[cut:end]):
            return sizes[start] * sizes[cut] * sizes[end]
        return sizes[start] * sizes[end] if any(dense[start:end]) else sizes[start] + 1

    for length in range(2, count + 1):
        for start in range(count - length + 1):
            end = start + length
            costs[start, end], cuts[start, end] = min(
                (costs[start, cut] + costs[cut, end] + cost(start, cut, end), cut) for cut in range(start + 1, end)
            )
    return cuts


def integer_power(matrix: Matrix, exponent: int) -> Matrix:
    if exponent < 0:
        return integer_power(matrix.inverse(), -exponent)
    result = matrix if exponent else Scalar(matrix.arithmetic.number(1), matrix.size, matrix.arithmetic)
    for bit in f"{exponent:b}"[1:]:
        result = multiply(result, result)
        result = multiply(result, matrix) if bit == "1" else result
    return result


def congruence_root(outer: Matrix, middle: Matrix, exponent: Any) -> Matrix:
    """(M B Mᵀ)ᵖ for a semidefinite B: in float64 from the singular values of M B^½, where that is dense."""
    arithmetic = outer.arithmetic
    if not arithmetic.CERTIFIED and exponent > 0:
        if pairs := paired_blocks(outer, middle):
            return Blocks([congruence_root(*pair, exponent) for pair in pairs])
        if (pairs := _paired_factors(outer, middle)) and all(part.trace() > 0 for _, part in pairs):
            return Kron([congruence_root(*pair, exponent) for pair in pairs])
        if is_dense(outer) or is_dense(middle):
            factor = multiply(outer, middle.symmetrised().root(0.5)).dense.array
            if not (isinstance(middle, Diag) and semidefinite.has_mixed_units(factor)):
                values, basis = semidefinite.gram_roots(factor)
                return Dense(arithmetic.matmul(basis * values ** (2 * exponent), basis.T), arithmetic, symmetric=True)
    product = chain([outer, middle, outer.transposed()])
    product.symmetric = True
    if isinstance(product, Dense) and not arithmetic.CERTIFIED:
        product.semidefinite = True
    return product.root(exponent)


def norm(matrix: Matrix) -> Any:
    """The Frobenius norm. A difference is taken before it is squared where that can be done, as squares cancel."""
    arithmetic = matrix.arithmetic
    if isinstance(matrix, Blocks):
        return arithmetic.norm(np.array([norm(part) for part in matrix.parts]))
    if isinstance(matrix, Kron):
        return reduce(operator.mul, map(norm, matrix.parts))
    if isinstance(matrix, Rotated):
        return norm(matrix.core)
    if isinstance(matrix, Scalar):
        return abs(matrix.value) * arithmetic.sqrt(arithmetic.number(matrix.size))
    if isinstance(matrix, Diag):
        return arithmetic.norm(matrix.values)
    if isinstance(matrix, Update) and matrix.parted:
        inside, outside = matrix.parted.parts
        return np.hypot(norm(inside), outside.trace() * (matrix.size - inside.size) ** 0.5)
    if is_dense(matrix) or (isinstance(matrix, Sum | Update) and matrix.size <= WRITTEN_OUT_FOR_NORM):
        return arithmetic.norm(matrix.written_out())
    return arithmetic.sqrt(abs(trace_of_product(matrix.transposed(), matrix)))
