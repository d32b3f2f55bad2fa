"""Straight-line code for a small call whose numbers come in arrays: a sweep, or a sum over a whole family."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from symbound.kernel.terms import SCALAR, Term
from symbound.numerics.compiler.error_bounds import ON_ARRAYS, Logarithmic, Value
from symbound.numerics.compiler.graph import Block, Node, in_order, is_arithmetic
from symbound.numerics.compiler.small_calls import NAMESPACE, Array, NotCovered, Translator
from symbound.numerics.compiler.statement import Argument
from symbound.numerics.compiler.subscripts import Axis


class ArrayTranslator(Translator):
    """`can_sweep` says that no matrix and no sum depends on a scalar argument."""

    range_by = "raised"
    constant = np.float64
    namespace = NAMESPACE | ON_ARRAYS | {"true": np.True_, "total": np.add.reduce}

    def __init__(self, block: Block, axes: Mapping[str, Sequence[Axis]], can_sweep: bool) -> None:
        super().__init__(block)
        self.axes, self.can_sweep, self.can_overflow = axes, can_sweep, True
        self.lines.append("shape = ()")
        self.limits: tuple[str, str] = ("", "")
        self.starts: dict[Node, str] = {}  # of each family, the subscript of its first entry
        self.counter: Node | None = None

    def require_all(self, test: str) -> None:
        if test:
            passes = self.let(test)
            self.require(f"{passes} is true or 0 not in {passes}.tobytes()")  # a tenth of the time of `all`

    def parameter(self, name: str, argument: Argument, term: Term) -> Any:
        if term.op == "item":
            return self.family(name, term)
        if term.shape != SCALAR:
            return super().parameter(name, argument, term)
        self.lines.append(f"if type({name}) is float: {name} = float64({name})")
        if self.can_sweep and not argument.is_matrix_symbol:
            self.lines += [
                f"elif type({name}) is ndarray:",
                f"    {name} = small.argument({name})",
                f"    if shape and shape != {name}.shape or not {name}.ndim: return",
                f"    shape = {name}.shape",
            ]
        self.lines.append(f"else: {name} = float64(small.number({name}))")
        self.require(f"{name}.shape or -1e290 < {name} < 1e290")
        return Value(name)

    def family(self, name: str, term: Term) -> Array:
        """Numbers or vectors, along one axis."""
        axes, is_scalar = self.axes[term.data], term.shape == SCALAR
        if len(axes) != 1 or term.shape[1] != 1:
            raise NotCovered
        self.lines += [f"{name} = small.argument({name})", f"{name}n, {'' if is_scalar else name + 'r'} = {name}.shape"]
        if not is_scalar:
            self.flat.append("True")
        if axes[0].size:
            self.match(axes[0].size, self.let(f"{name}n - {axes[0].excess}"))
        return Array(name, "1" if is_scalar else self.match(term.shape[0], f"{name}r"), f"{name}n")

    def result(self, node: Node, term: Term) -> str:
        if term.shape != SCALAR:
            self.require("not shape")
            return super().result(node, term)
        name = self.number(node)
        self.require(f"{name}.shape == shape")
        return name if self.values[node].relative and len(self.block.outputs) == 1 else f"{name}.copy()"

    def leaf(self, node: Node, *names: str) -> Value | Logarithmic:
        return self.writer.leaf(node, *[self.let(f"float64({name})") for name in names])

    def translated(self, node: Node) -> Any:
        operands = [self.values[arg] for arg in node.args]
        if self.counter in node.args and node.op not in ("member", "members"):
            raise NotCovered
        if is_arithmetic(node):
            return super().translated(node)
        match node.op:
            case "total" | "require_each" if node.constants[0] and not self.counter:
                return self.repeated(node, operands)
            case "member" | "members" if node.args[1:] == (self.counter,):
                family = operands[0]
                self.require(f"{family.columns} == {self.limits[1]} - {self.limits[0]} + 1")
                self.require(f"{self.starts.setdefault(node.args[0], self.limits[0])} == {self.limits[0]} in (0, 1)")
                return Value(family.name) if node.op == "member" else self.let(f"{family.name}.T")
            case "last":
                self.require(f"{self.starts.setdefault(node.args[0], '1')} == 1")
                return operands[0].columns
            case "+" | "*" | "negative" if node.kind == "integer":
                return self.let(f"-{operands[0]}" if node.op == "negative" else f" {node.op} ".join(operands))
            case "+" | "*":  # on a batch of vectors, which are the columns of an array
                return self.let((" + " if node.op == "+" else " * ").join(map(self.columns, node.args)))
            case "apply":
                return self.product([operands[0], Array(operands[1], operands[0].columns, "1")]).name
            case "column_dots":
                return self.writer.leaf(node, self.let(f"total({operands[0]} * {operands[1]})"))
            case "column_norms":
                return self.writer.leaf(node, self.let(f"sqrt(total({operands[0]} * {operands[0]}))"))
            case "as_column":
                return self.let(f"{self.entries(operands[0]).name}.reshape(-1, 1)")
        return super().translated(node)

    def columns(self, node: Node) -> str:
        return self.number(node) if node.kind == "scalar" else self.values[node]

    def repeated(self, node: Node, operands: list[Any]) -> Any:
        """The body for all values of the index at once, where they run over whole arrays."""
        body = node.block
        assert body
        if node.kind == "matrix" or not any(
            part.op in ("member", "members") for part in in_order(body.effects + body.outputs)
        ):
            raise NotCovered
        outer, self.counter, self.limits = self.values, body.parameters[0], (operands[0], operands[1])
        self.values = outer | {self.counter: ""}
        for part in in_order(body.effects + body.outputs, self.values.__contains__):
            if part not in self.values:
                self.values[part] = self.translated(part)
        value = self.values[body.outputs[0]] if body.outputs else None
        self.values, self.counter = outer, None
        if value is None:
            return None
        self.require_all(self.writer.is_accurate(value))
        if isinstance(value, Value):
            total = self.let(f"total({value.name})")
            self.require(f"1e-100 < abs({total}) < 1e100")
            return self.writer.leaf(node, total)
        if value.sign.constant != 1:
            raise NotCovered
        top = self.let(f"{value.log.name}.max()")
        return self.writer.leaf(node, value.sign.name, self.let(f"{top} + log(total(exp({value.log.name} - {top})))"))
