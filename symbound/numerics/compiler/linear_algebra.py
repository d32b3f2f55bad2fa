"""The operators of linear algebra as run-time operations of the same names."""

from __future__ import annotations

from typing import Protocol

from symbound.errors import InputError
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Size, Term
from symbound.numerics.compiler.graph import Kind, Node
from symbound.operators.linear_algebra import RECORDS
from symbound.printing import term_text

OPERATORS = frozenset(RECORDS)


class Lowers(Protocol):
    def op(self, op: str, *args: Node, of: Term | Fact | None = None, kind: Kind = "scalar") -> Node: ...
    def value(self, term: Term) -> Node: ...
    def factorable(self, term: Term) -> Node: ...
    def integer(self, term: Term) -> Node: ...
    def size(self, size: Size) -> Node: ...


def lowered(lowering: Lowers, term: Term) -> Node:
    def matrix(operand: Term) -> Node:
        node = (lowering.factorable if term.data.endswith("eigenvalue") else lowering.value)(operand)
        return lowering.op("as_matrix", node, of=operand, kind="matrix") if operand.shape == SCALAR else node

    name, (whole, *places) = term.data, term.args
    if name in ("unit", "entry") and not all(map(t.is_integer, places)):
        raise InputError(f"the subscripts of {term_text(term)} are not integers")
    if name == "entry":
        node, subscripts = matrix(whole), map(lowering.integer, [*places, t.ONE][:2])
        if node.op in ("parameter", "symmetrised") and whole.op == "symbol" and len(node.leaves) == 1:
            # A sum takes all entries of an argument at once.
            return lowering.op("member", lowering.op("entries", node, of=whole, kind="other"), *subscripts, of=term)
        return lowering.op("entry", node, *subscripts, of=term)
    if name in ("unit", "ones"):
        operands = [lowering.size(whole.shape[0]), *map(lowering.integer, places)]
    else:
        operands = list(map(matrix, term.args))
    if name.endswith(("norm", "eigenvalue")):
        return lowering.op(name, *operands, of=term)
    node = lowering.op(name, *operands, of=term, kind="matrix")
    return lowering.op("trace", node, of=term) if term.shape == SCALAR else node
