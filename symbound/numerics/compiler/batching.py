"""The body of a sum over vectors, for many values of its index at once: the vectors are the columns of one array."""

from __future__ import annotations

from collections.abc import Sequence

from symbound.kernel.terms import Term
from symbound.numerics.compiler.graph import BROADCASTING, Graph, Kind, Node


class NotBatched(Exception):
    pass


def _is_thin(node: Node, axis: int) -> bool:
    return isinstance(node.place, Term) and node.place.shape[axis] == 1


class Batch:
    def __init__(self, graph: Graph, counter: Node) -> None:
        self._graph, self._counter = graph, counter
        self._done: dict[Node, Node] = {}

    def body(self, node: Node) -> Node:
        """A number for each value of the index, or the sum of a matrix over them."""
        return self._total(node, ()) if node.kind == "matrix" else self._batched(node)

    def _varies(self, *nodes: Node) -> bool:
        return any(self._counter in node.leaves for node in nodes)

    def _op(self, op: str, of: Node | None, *args: Node, kind: Kind = "other") -> Node:
        return self._graph.node(op, *args, kind=kind, place=of.place if of else None)

    def _batched(self, node: Node) -> Node:
        if node not in self._done:
            self._done[node] = self._columns(node) if node.kind == "matrix" else self._numbers(node)
        return self._done[node]

    def _numbers(self, node: Node) -> Node:
        if not self._varies(node) or node is self._counter:
            return node
        if node.op in BROADCASTING:
            args = map(self._batched, node.args)
            return self._graph.node(node.op, *args, kind=node.kind, constants=node.constants, place=node.place)
        if node.op == "norm":
            return self._op("column_norms", node, self._batched(node.args[0]), kind="scalar")
        if node.op == "trace" and len(node.args) > 1 and _is_thin(node.args[0], 0):
            cut = 1 if self._varies(node.args[0]) else len(node.args) - 1  # fixed factors stay together
            return self._op("column_dots", node, *self._sides(node.args, cut, rows_first=True), kind="scalar")
        raise NotBatched

    def _columns(self, node: Node) -> Node:
        """A row and a column alike."""
        if not (_is_thin(node, 0) or _is_thin(node, 1)):
            raise NotBatched
        if not self._varies(node):
            return self._op("as_column", node, node)
        match node.op:
            case "matrix_member":
                return self._op("members", node, *node.args)
            case "transpose":
                return self._batched(node.args[0])
            case "add" | "scale":
                return self._op("+" if node.op == "add" else "*", node, *map(self._batched, node.args))
            case "chain":
                return self._product(node.args, is_row=_is_thin(node, 0))
        raise NotBatched

    def _sides(self, factors: Sequence[Node], cut: int, rows_first: bool) -> tuple[Node, Node]:
        return self._product(factors[:cut], rows_first), self._product(factors[cut:], not rows_first)

    def _product(self, factors: Sequence[Node], is_row: bool) -> Node:
        if len(factors) > 1 and not self._varies(*factors):
            return self._op("as_column", None, self._op("chain", None, *factors, kind="matrix"))
        vector, *matrices = factors if is_row else factors[::-1]
        if self._varies(*matrices) or not _is_thin(vector, int(not is_row)):
            raise NotBatched
        columns = self._batched(vector)
        for matrix in matrices:
            operator = self._op("transpose", None, matrix, kind="matrix") if is_row else matrix
            columns = self._op("apply", None, operator, columns)
        return columns

    def _total(self, node: Node, weights: tuple[Node, ...]) -> Node:
        def weighted(columns: Node) -> Node:
            """Not by "*", which would be lifted out of the sum if it is fixed, and broadcast with a sweep."""
            return self._op("weighted", None, columns, *weights) if weights else columns

        if not self._varies(node, *weights):
            raise NotBatched
        if _is_thin(node, 0) or _is_thin(node, 1):
            total = self._op("sum_of_columns", node, weighted(self._batched(node)), kind="matrix")
            return self._op("transpose", None, total, kind="matrix") if _is_thin(node, 0) else total
        if node.op == "scale":
            return self._total(node.args[1], (*weights, self._batched(node.args[0])))
        if node.op == "add":
            return self._op("add", node, *[self._total(part, weights) for part in node.args], kind="matrix")
        for cut in range(1, len(node.args) if node.op == "chain" else 0):
            if _is_thin(node.args[cut], 0):
                left, right = self._sides(node.args, cut, rows_first=False)
                return self._op("sum_of_outer_products", node, weighted(left), right, kind="matrix")
        raise NotBatched
