"""From a graph to Python functions, through SymPy's `lambdify`. No name that a user chose is ever part of the code."""

from __future__ import annotations

import inspect
from collections import Counter
from collections.abc import Callable
from types import TracebackType
from typing import Any

import sympy
from sympy.core.symbol import Str
from sympy.printing.pycode import PythonCodePrinter

from symbound.kernel.terms import Fact, Term
from symbound.numerics.compiler.graph import Block, Node, in_order
from symbound.printing import fact_text, term_text

INLINE = frozenset(("+", "*", "negative", "pick", "widen", "real"))
MAX_INLINE_DEPTH = 8


class Call(sympy.Expr):
    """An operation on its operands, which SymPy neither reorders nor simplifies."""

    __slots__ = ()


class Printer(PythonCodePrinter):
    def _print_Str(self, text: Str) -> str:
        return text.name

    def _print_Call(self, call: Call) -> str:
        op, *operands = call.args
        parts = [self._print(operand) for operand in operands]
        if op.name in ("+", "*", "negative"):
            loose = ("+",) if op.name == "+" else ("+", "*")
            for number, operand in enumerate(operands):
                if isinstance(operand, Call) and operand.args[0].name in loose:
                    parts[number] = f"({parts[number]})"
            return f"-{parts[0]}" if op.name == "negative" else f" {op.name} ".join(parts).replace("+ -", "- ")
        if op.name == "pick":
            return f"{parts[1]}[{parts[0]}]"
        return parts[0] if op.name == "integer" else f"{op.name}({', '.join(parts)})"


def described(place: Term | Fact) -> str:
    text = " ".join((fact_text(place) if isinstance(place, Fact) else term_text(place)).split())
    return text if len(text) <= 100 else text[:99] + "…"


def _literal(constant: Any) -> Str:
    """Constants are integers, truth values, relation signs and tuples of those. Python limits decimal literals."""
    return Str(hex(constant) if isinstance(constant, int) and constant.bit_length() > 1000 else repr(constant))


class Code:
    """The function for a block, with one more for each of its loops, and for each run of arithmetic that is guarded.

    Such a run is compiled with the operations of `exact`, and is handed to `guard` with its block.
    """

    def __init__(
        self,
        block: Block,
        operations: dict[str, Any],
        exact: dict[str, Any] | None = None,
        guard: Callable[[Block, Any], Any] = lambda block, function: function,
    ) -> None:
        self._namespace, self._exact, self._guard = dict(operations), exact or operations, guard
        self._names: dict[Node, sympy.Symbol] = {}
        self._lines: dict[str, list[Node]] = {}
        self._sources: list[str] = []
        self._loops: dict[Block, str] = {}
        self.function = self._compile(block, "formula", self._namespace)
        self.source = "\n\n".join(self._sources)

    def failing_node(self, traceback: TracebackType | None) -> Node | None:
        """The innermost generated statement that was running."""
        node = None
        while traceback:
            if lines := self._lines.get(traceback.tb_frame.f_code.co_filename):
                line = lines[min(traceback.tb_lineno - 2, len(lines) - 1)]
                node = line if line.place is not None else node
            traceback = traceback.tb_next
        return node

    def _name(self, node: Node) -> sympy.Symbol:
        prefix = {"matrix": "M", "scalar": "x", "integer": "n", "other": "v"}[node.kind]
        return self._names.setdefault(node, sympy.Symbol(f"{prefix}{len(self._names)}"))

    def _call(self, node: Node, known: dict[Node, Any]) -> Call:
        body = []
        if node.block:
            if node.block not in self._loops:
                name = self._loops[node.block] = f"body{len(self._loops)}"
                if node.op == "accurately":
                    self._namespace[name] = self._guard(node.block, self._compile(node.block, name, self._exact))
                else:
                    self._namespace[name] = self._compile(node.block, name, self._namespace)
            body = [Str(self._loops[node.block])]
        return Call(Str(node.op), *body, *map(_literal, node.constants), *[known[arg] for arg in node.args])

    def _compile(self, block: Block, name: str, namespace: dict[str, Any]) -> Callable[..., Any]:
        known: dict[Node, Any] = {parameter: self._name(parameter) for parameter in block.parameters}
        parameters, roots = list(known.values()), block.effects + block.outputs
        nodes = [node for node in in_order(roots, known.__contains__) if node not in known]
        uses = Counter([arg for node in nodes for arg in node.args] + 2 * list(roots))
        depth: Counter[Node] = Counter()
        statements, lines = [], []
        for node in nodes:
            known[node] = self._call(node, known)
            below = max((depth[arg] for arg in node.args), default=0)
            if not node.args or (node.op in INLINE and uses[node] == 1 and below < MAX_INLINE_DEPTH):
                depth[node] = below + 1
            else:
                is_check = node.op.startswith("require")
                statements.append((sympy.Symbol("_") if is_check else self._name(node), known[node]))
                known[node] = statements[-1][0]
                lines.append(node)
        function = sympy.lambdify(
            parameters,
            [known[output] for output in block.outputs],
            modules=[namespace],
            printer=Printer(),
            cse=lambda outputs: (statements, outputs),
            use_imps=False,
            docstring_limit=0,
        )
        self._lines[function.__code__.co_filename] = lines
        self._sources.append(self._annotated(inspect.getsource(function), name, block, lines))
        return function

    def _annotated(self, source: str, name: str, block: Block, lines: list[Node]) -> str:
        """The source as it is shown: the comments are added here, and were never compiled."""
        head, *body = source.splitlines()
        legend = [
            f"{self._names[node]} is {described(node.place)}" for node in block.parameters if node.place is not None
        ]
        for number, node in enumerate(lines):
            body[number] += f"  # {described(node.place)}" if node.place is not None else ""
        comment = [f"    # {', '.join(legend)}"] if legend else []
        return "\n".join([head.replace("_lambdifygenerated", name), *comment, *body]) + "\n"
