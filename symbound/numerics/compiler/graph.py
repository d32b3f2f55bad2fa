"""A formula as a graph of run-time operations, in which equal operations are one node."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from symbound.kernel.terms import Fact, Term

Kind = Literal["scalar", "matrix", "integer", "other"]

# These take arrays of numbers as they take numbers. Any other operation is repeated for each value of a sweep.
NUMBER_FUNCTIONS = (
    "divide",
    "log",
    "log1p",
    "exp",
    "expm1",
    "sqrt",
    "power",
    "widen",
    "narrow",
    "wide_exp",
    "wide_power",
    "sign_of",
)
SPECIAL_FUNCTIONS: tuple[str, ...] = ("sin", "cos", "arctan", "arcsin", "erf", "step")
SPECIAL_FUNCTIONS += ("gamma", "log_gamma", "digamma", "reciprocal_gamma", "beta", "log_beta", "binomial")
ARITHMETIC = frozenset(("number", "pi", "+", "*", "negative", "abs", *NUMBER_FUNCTIONS)) - {"sign_of"}
CHECKS = ("require", "require_integer", "require_definite", "require_semidefinite", "require_close")
BROADCASTING = frozenset(
    ("+", "*", "negative", "abs", "real", "member", *NUMBER_FUNCTIONS, *SPECIAL_FUNCTIONS, *CHECKS)
)


@dataclass(eq=False)
class Node:
    op: str
    args: tuple[Node, ...]
    kind: Kind
    constants: tuple[Any, ...]  # printed after the arguments
    place: Term | Fact | None  # what it computes or checks, for messages
    leaves: frozenset[Node] = frozenset()  # the parameters that it depends on
    block: Block | None = None


class Block(NamedTuple):
    """A function: the body of a sum or a sweep, or the whole formula."""

    parameters: tuple[Node, ...]
    effects: tuple[Node, ...]  # run first, in order
    outputs: tuple[Node, ...]


def is_arithmetic(node: Node) -> bool:
    """Whether it makes a number from numbers."""
    return node.kind == "scalar" and node.op in ARITHMETIC


class Graph:
    def __init__(self) -> None:
        self._nodes: dict[tuple[Any, ...], Node] = {}

    def node(
        self,
        op: str,
        *args: Node,
        kind: Kind,
        constants: tuple[Any, ...] = (),
        place: Term | Fact | None = None,
        block: Block | None = None,
    ) -> Node:
        key = (op, args, constants, block)
        if key not in self._nodes:
            leaves = frozenset[Node]().union(*[arg.leaves for arg in args])
            self._nodes[key] = Node(op, args, kind, constants, place, leaves, block)
        return self._nodes[key]

    def parameter(self, place: Term, kind: Kind) -> Node:
        node = self.node("parameter", kind=kind, constants=(place,), place=place)
        node.leaves = frozenset([node])
        return node


def in_order(roots: Iterable[Node], stop: Callable[[Node], bool] = lambda node: False) -> list[Node]:
    """Each node once, after its arguments. Those of a node where it is told to `stop` are left out."""
    ordered: dict[Node, None] = {}
    stack = [(root, False) for root in reversed(list(roots))]
    while stack:
        node, is_ready = stack.pop()
        if is_ready or stop(node):
            ordered.setdefault(node)
        elif node not in ordered:
            stack += [(node, True), *[(arg, False) for arg in reversed(node.args)]]
    return list(ordered)


def captured(roots: Sequence[Node], is_inside: Callable[[Node], bool]) -> tuple[Node, ...]:
    """What a body takes from outside, and is therefore computed once. Literals are not worth passing."""
    return tuple(
        node
        for node in in_order(roots, lambda node: not is_inside(node))
        if not is_inside(node) and (node.leaves or node.args)
    )


def with_sweeps(graph: Graph, whole: Block) -> Block:
    """Put the matrix work that depends on a scalar argument into loops, and leave all else outside them."""
    swept = {node for node in whole.parameters if node.kind == "scalar"}
    nodes = in_order(whole.effects + whole.outputs)
    groups = _loops(nodes, swept)
    used_outside = {arg for node in nodes for arg in node.args if groups.get(arg) is not groups.get(node)}
    used_outside.update(whole.outputs)
    moved: dict[Node, Node] = {}

    def move(node: Node) -> Node:
        if node in moved:
            return moved[node]
        if node not in groups:
            args = map(move, node.args)
            return moved.setdefault(
                node,
                graph.node(
                    node.op, *args, kind=node.kind, constants=node.constants, place=node.place, block=node.block
                ),
            )
        members = groups[node]
        effects = tuple(effect for effect in whole.effects if effect in members)
        outputs = tuple(member for member in members if member in used_outside)
        taken = sorted(captured(effects + outputs, members.__contains__), key=lambda arg: swept.isdisjoint(arg.leaves))
        varying = sum(not swept.isdisjoint(arg.leaves) for arg in taken)
        body = Block(tuple(taken), effects, outputs)
        loop = graph.node("sweep", *map(move, taken), kind="other", constants=(varying,), block=body)
        moved.update(dict.fromkeys(effects, loop))
        for number, output in enumerate(outputs):
            moved[output] = graph.node("pick", loop, kind=output.kind, constants=(number,), place=output.place)
        return moved[node]

    effects = sorted(whole.effects, key=lambda effect: any(node in groups for node in in_order([effect])))
    return Block(whole.parameters, tuple(map(move, effects)), tuple(map(move, whole.outputs)))


def _loops(nodes: Sequence[Node], swept: Collection[Node]) -> dict[Node, dict[Node, None]]:
    """For each node that needs a loop, all the nodes of that loop."""
    needy = set()
    for node in nodes:
        varying = [arg for arg in node.args if not arg.leaves.isdisjoint(swept)]
        if varying and (node.op not in BROADCASTING or any(arg.kind == "matrix" for arg in varying)):
            needy.add(node)
    # Numbers on the way from one such node to another stay in the loop too.
    before, after = set(in_order(node for node in nodes if node in needy)), set(needy)
    for node in nodes:
        if any(arg in after for arg in node.args):
            after.add(node)
    groups: dict[Node, dict[Node, None]] = {}
    for node in nodes:
        if node in before and node in after:
            merged = {member: None for arg in node.args for member in groups.get(arg, ())} | {node: None}
            groups.update(dict.fromkeys(merged, merged))
    return groups
