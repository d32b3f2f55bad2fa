"""Where float64 can lose digits: each run of arithmetic on numbers, and each sum of matrices that may cancel.

A run becomes one operation, `accurately`, which bounds its own error and turns to balls where that is too large.
"""

from __future__ import annotations

from itertools import combinations

from symbound.numerics.compiler.graph import Block, Graph, Node, captured, in_order, is_arithmetic

EXACT = ("parameter", "member", "real")
FREE = ("number", "negative", "abs")  # nothing to lose
PRODUCTS = ("parameter", "matrix_member", "symmetrised", "identity", "chain", "scale", "scale_to_shift", "transpose")


def is_exact(node: Node) -> bool:
    """Whether a number is as the caller gave it."""
    return node.op in EXACT


def is_wide(node: Node) -> bool:
    """Whether float64 holds a number as a sign and a logarithm."""
    if node.op == "total":
        return is_wide(node.args[2])
    if node.op == "pick" and (block := node.args[0].block):
        return is_wide(block.outputs[node.constants[0]])
    if node.op == "accurately" and node.block:
        return is_wide(node.block.outputs[0])
    if node.op in ("+", "*", "negative", "abs", "divide", "sqrt", "power"):
        return is_wide(node.args[0])
    return node.op in ("widen", "wide_exp", "wide_power", "det", "nonzero_det")


def may_cancel(node: Node) -> bool:
    """Whether a sum of matrices can lose more than its conditioning explains. y − Xw, with no letter twice, cannot."""
    if node.op != "add":
        return False
    letters = [{leaf for leaf in part.leaves if leaf.kind != "integer"} for part in node.args]
    is_plain = all(part.op in PRODUCTS for part in in_order(node.args) if part.kind == "matrix")
    return not is_plain or any(first & second for first, second in combinations(letters, 2))


def guarded(graph: Graph, block: Block, is_watched: bool = True) -> Block:
    """The same block for float64. A loss in what `is_watched` casts doubt on the whole call.

    One term of a sum may cancel and not matter, and the residual of a hypothesis is meant to cancel.
    """
    moved = {parameter: parameter for parameter in block.parameters}
    watched = set(in_order(block.outputs, moved.__contains__)) if is_watched else set()

    def is_inside(node: Node) -> bool:
        return is_arithmetic(node) and node not in block.parameters

    def move(node: Node) -> Node:
        if node in moved:
            return moved[node]
        op, args, constants, body = node.op, node.args, node.constants, node.block
        if is_inside(node) and any(
            is_inside(n) and n.op not in FREE for n in in_order([node], lambda n: not is_inside(n))
        ):
            args = captured([node], is_inside)
            op, constants, body = "accurately", (node in watched,), Block(args, (), (node,))
        elif body:
            body = guarded(graph, body, op == "sweep" and node in watched)
        elif node in watched and node.kind == "matrix" and may_cancel(node):
            op = "watched_add"
        moved[node] = graph.node(
            op, *map(move, args), kind=node.kind, constants=constants, place=node.place, block=body
        )
        return moved[node]

    return Block(block.parameters, tuple(map(move, block.effects)), tuple(map(move, block.outputs)))
