"""The one entry of a 1×1 product. SymPy writes `(x.T*A*x)[0, 0]` out as a sum over entries; this folds it back."""

from collections.abc import Callable
from typing import Any, NamedTuple

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from symbound.errors import Unread
from symbound.from_sympy.relations import shown
from symbound.kernel import terms as t
from symbound.kernel.terms import Term


class _Entry(NamedTuple):
    """`matrix[row, column]`. An index is None where the matrix has one row, or one column."""

    matrix: Term
    row: Any = None
    column: Any = None

    @property
    def indices(self) -> list[Any]:
        return [index for index in (self.row, self.column) if index is not None]

    def flipped(self) -> "_Entry":
        matrix = self.matrix.args[0] if self.matrix.op == "transpose" else t.transpose(self.matrix)
        return _Entry(matrix, self.column, self.row)


def entry(expr: Any, translate: Callable[[Any], Term]) -> Term:
    """The scalar that a MatrixElement, or a sum over them, stands for."""
    refusal = Unread(f"{shown(expr)} is not the one entry of a 1×1 product")

    def read(node: Any, sizes: dict[Any, Any]) -> _Entry:
        """`sizes` holds the summed indices in scope, each with the number of its values."""
        if not node.has(*sizes) and not isinstance(node, MatrixElement) and node is not expr:
            return _Entry(translate(node))
        if isinstance(node, MatrixElement | sympy.KroneckerDelta):
            is_delta = isinstance(node, sympy.KroneckerDelta)
            indices = node.args[:2] if is_delta else node.args[1:]
            parent = sympy.Identity(sizes.get(indices[0], 1)) if is_delta else node.parent
            for index, size in zip(indices, parent.shape, strict=True):
                if sizes.get(index) != size and not (index == 0 and size == 1):
                    raise refusal
            return _Entry(translate(parent), *[index if index in sizes else None for index in indices])
        if isinstance(node, sympy.Add):
            first, *rest = [read(arg, sizes) for arg in node.args]
            rest = [other if other[1:] == first[1:] else other.flipped() for other in rest]
            if any(other[1:] != first[1:] for other in rest):
                raise refusal
            return _Entry(t.add(first.matrix, *[other.matrix for other in rest]), *first[1:])
        summed = {}
        if isinstance(node, sympy.Sum):
            summed = {index: high + 1 for index, low, high in node.limits if low == 0 and index not in sizes}
            if len(summed) != len(node.limits):
                raise refusal
            node = node.function
        elif not isinstance(node, sympy.Mul | sympy.Pow):
            raise refusal
        factors = []
        for factor in sympy.Mul.make_args(node):
            if isinstance(factor, sympy.Pow) and factor.has(*sizes, *summed):
                if factor.exp != 2:
                    raise refusal
                factors += [read(factor.base, sizes | summed)] * 2
            else:
                factors.append(read(factor, sizes | summed))
        for index in summed:
            sharing = [factor for factor in factors if index in factor.indices]
            if [factor.indices.count(index) for factor in sharing] != [1, 1]:
                raise refusal
            if sharing[0].column not in (index, None):
                sharing.reverse()  # the order that needs fewer transposes
            left = sharing[0] if sharing[0].column == index else sharing[0].flipped()
            right = sharing[1] if sharing[1].row == index else sharing[1].flipped()
            factors = [factor for factor in factors if index not in factor.indices]
            factors.append(_Entry(t.mul(left.matrix, right.matrix), left.row, right.column))
        matrices = [factor for factor in factors if factor.indices]
        if len(matrices) == 2 and all(len(vector.indices) == 1 for vector in matrices):  # an outer product
            left = matrices[0] if matrices[0].column is None else matrices[0].flipped()
            right = matrices[1] if matrices[1].row is None else matrices[1].flipped()
            matrices = [_Entry(t.mul(left.matrix, right.matrix), left.row, right.column)]
        if len(matrices) > 1:
            raise refusal
        product = t.mul(*[factor.matrix for factor in factors if not factor.indices], *[m.matrix for m in matrices])
        return _Entry(product, *(matrices[0][1:] if matrices else ()))

    return read(expr, {}).matrix
