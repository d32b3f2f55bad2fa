"""Straight-line code for the common small call: plain numbers, and small dense arrays that are well scaled.

It makes every check that the general code makes. Where one fails, or is close, it returns None or raises an
ArithmeticError or a ValueError, and the general code takes the call.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from symbound.kernel.sizes import is_name
from symbound.kernel.terms import SCALAR, Size, Term
from symbound.numerics.compiler.error_bounds import Logarithmic, Range, Value, Writer
from symbound.numerics.compiler.graph import Block, Node, in_order, is_arithmetic
from symbound.numerics.compiler.regions import may_cancel
from symbound.numerics.compiler.statement import Argument
from symbound.numerics.float64 import small

NAMESPACE = {name: getattr(math, name) for name in ("exp", "expm1", "log", "log1p", "sqrt", "pow")} | {
    "sign": lambda value: math.copysign(1.0, value),
    "maximum": max,
    "softplus": lambda value: max(value, 0.0) + math.log1p(math.exp(-abs(value))),
    "where": lambda test, first, second: first if test else second,
    "small": small,
    "float64": np.float64,
    "ndarray": np.ndarray,
    "vdot": np.vdot,
}


class NotCovered(Exception):
    pass


class Array(NamedTuple):
    name: str
    rows: str
    columns: str
    is_symmetric: bool = False
    is_inverted: bool = False  # the matrix is the inverse of the array


def raising(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function with NumPy's floating-point errors raised. Before NumPy 2 its decorator was not safe in threads."""
    if not np.__version__.startswith("1."):
        return np.errstate(all="raise")(function)

    def call(*values: Any) -> Any:
        with np.errstate(all="raise"):
            return function(*values)

    return call


class Translator:
    range_by: Range = "tested"
    constant: Any = float
    namespace = NAMESPACE

    def __init__(self, block: Block) -> None:
        self.block, self.writer = block, Writer(self.range_by)
        self.let, self.lines = self.writer.let, self.writer.lines
        self.values: dict[Node, Any] = {}
        self.sizes: dict[Size, str] = {}
        self.factors: dict[str, str] = {}
        self.flat = ["False"]
        self.can_overflow = False  # in NumPy, which would warn
        self.watched = set(in_order(block.outputs))

    def function(self, arguments: Sequence[Argument], outputs: Sequence[Term]) -> Callable[..., Any] | None:
        """From the values of the arguments to a tuple of results. None if an operation is not covered."""
        parameters = [f"a{number}" for number in range(len(arguments))]
        try:
            self.bind(parameters, arguments)
            for node in in_order(self.block.effects + self.block.outputs):
                if node not in self.values:
                    self.values[node] = self.translated(node)
        except NotCovered:
            return None
        results = [self.result(node, term) for node, term in zip(self.block.outputs, outputs, strict=True)]
        self.lines.append(f"return ({''.join(result + ', ' for result in results)})")
        function = self.writer.function(parameters, self.namespace, self.constant)
        return raising(function) if self.can_overflow else function

    def bind(self, parameters: list[str], arguments: Sequence[Argument]) -> None:
        nodes = iter(self.block.parameters)
        for name, argument in zip(parameters, arguments, strict=True):
            if argument.term and argument.term.op == "dimension":
                self.require(f"type({name}) is int and {name} > 0")
                self.match(argument.term.data, name)
            elif argument.term:
                self.values[next(nodes)] = self.parameter(name, argument, argument.term)
        for node in nodes:
            self.values[node] = self.sizes[node.constants[0].data]

    def require_all(self, test: str) -> None:
        """For a test of numbers."""
        self.require(test)

    def leaf(self, node: Node, *names: str) -> Value | Logarithmic:
        return self.writer.leaf(node, *names)

    def require(self, test: str) -> None:
        if test and (line := f"if not ({test}): return") not in self.lines:
            self.lines.append(line)

    def match(self, size: Size, length: str) -> str:
        if isinstance(size, str) and not is_name(size):
            raise NotCovered
        expected = str(size) if isinstance(size, int) else self.sizes.setdefault(size, length)
        self.require(f"{length} == {expected}" * (length != expected))
        return expected

    def parameter(self, name: str, argument: Argument, term: Term) -> Any:
        if term.op == "item":
            raise NotCovered
        if term.shape == SCALAR:
            self.lines += [
                f"if type({name}) is not float:",
                f"    if type({name}) is ndarray: return",
                f"    {name} = small.number({name})",
            ]
            self.require(f"-1e290 < {name} < 1e290")
            return Value(name)
        self.lines.append(f"{name} = small.argument({name})")
        if 1 in term.shape:
            self.flat.append(self.let(f"{name}.ndim == 1"))
            self.lines.append(f"if {self.flat[-1]}: {name} = {name}[{':, None' if term.shape[1] == 1 else 'None'}]")
        self.lines.append(f"{name}r, {name}c = {name}.shape")
        return Array(name, self.match(term.shape[0], f"{name}r"), self.match(term.shape[1], f"{name}c"))

    def number(self, node: Node) -> str:
        value = self.values[node]
        self.require_all(self.writer.is_accurate(value))
        return value.name

    def result(self, node: Node, term: Term) -> str:
        if term.shape == SCALAR:
            name = self.number(node)
            self.require(f"-1e300 < {name} < 1e300")
            return f"float64({name})"
        is_flat = " or ".join(self.flat) if 1 in term.shape else "False"
        return f"small.result({self.entries(self.values[node]).name}, {is_flat})"

    def array(self, code: str, rows: str, columns: str, is_symmetric: bool = False) -> Array:
        self.require(f"{rows} * {columns} <= {small.ENTRIES}" * ("1" not in (rows, columns)))
        return Array(self.let(code), rows, columns, is_symmetric)

    def identity(self, size: str) -> Array:
        return self.array(f"small.identity({size})", size, size, True)

    def factor(self, matrix: Array, is_definite: bool = False) -> str:
        if is_definite or matrix.name not in self.factors:
            self.factors[matrix.name] = self.let(f"small.{'Cholesky' if is_definite else 'LU'}({matrix.name})")
        return self.factors[matrix.name]

    def entries(self, matrix: Array) -> Array:
        return self.product([matrix, self.identity(matrix.rows)]) if matrix.is_inverted else matrix

    def symmetrised(self, matrix: Array) -> Array:
        matrix = self.entries(matrix)
        name = matrix.name if matrix.is_symmetric else self.let(f"small.symmetrised({matrix.name})")
        return matrix._replace(name=name, is_symmetric=True)

    def product(self, factors: Sequence[Array]) -> Array:
        right = self.entries(factors[-1])
        for left in factors[-2::-1]:
            code = f"{self.factor(left)}.solve({right.name})" if left.is_inverted else f"{left.name}.dot({right.name})"
            right = self.array(code, left.rows, right.columns)
        return right

    def scaled(self, number: Node, matrix: Array) -> Array:
        name, matrix = self.number(number), self.entries(matrix)
        self.require(f"1e-30 < abs({name}) < 1e30 or not {name}" * (self.values[number].constant not in (1, -1)))
        return matrix._replace(name=self.let(f"{name} * {matrix.name}"))

    def trace(self, factors: list[Array]) -> str:
        self.can_overflow |= len(factors) > 3
        if factors[-1].is_inverted:
            factors = [factors[-1], *factors[:-1]]
        if len(factors) == 1 or factors[0].is_inverted:
            return f"sum({self.product(factors).name}.diagonal().tolist())"
        first, rest = factors[0], self.product(factors[1:])
        if first.rows == "1":
            return f"{first.name}.dot({rest.name}).item()"
        return f"float(vdot({first.name}{'.T' * (not first.is_symmetric)}, {rest.name}))"

    def translated(self, node: Node) -> Any:
        if is_arithmetic(node):
            return self.writer.apply(node, [self.values[arg] for arg in node.args])
        if node.kind == "matrix" or node.op == "output":
            return self.matrix(node)
        operands = [self.values[arg] for arg in node.args]
        match node.op:
            case "integer":
                return str(node.constants[0])
            case "real":
                return self.leaf(node, self.let(f"float({operands[0]})"))
            case "trace" | "norm":
                name = self.let(
                    self.trace(operands) if node.op == "trace" else f"small.norm({self.entries(operands[0]).name})"
                )
                self.require(f"1e-100 < abs({name}) < 1e100" if node in self.watched else f"abs({name}) < 1e100")
                return self.leaf(node, name)
            case "det" | "nonzero_det":
                factor = self.factor(self.entries(operands[0]))
                return self.leaf(node, self.let(f"{factor}.sign"), self.let(f"{factor}.log_det()"))
            case "sign_of" if isinstance(operands[0], Logarithmic):
                self.require_all(self.writer.is_accurate(operands[0]))
                return operands[0].sign
            case "require":
                self.require_all(f"{self.number(node.args[0])} {node.constants[0]} {self.number(node.args[1])}")
            case "require_integer":
                self.require_all(f"{self.number(node.args[0])} % 1 == 0")
            case "require_close":
                self.require_all(f"{operands[0].name} * 1e7 <= {operands[1].name}")
            case "require_definite" | "require_semidefinite":
                for number in node.args[1:]:
                    self.require_all(f"{self.number(number)} > 0")
                self.factor(self.symmetrised(operands[0]), is_definite=True)
            case "diagonalise":
                pass
            case _:
                raise NotCovered
        return None

    def matrix(self, node: Node) -> Array:
        operands = [self.values[arg] for arg in node.args]
        first = operands[0]
        self.can_overflow |= node.op not in ("symmetrised", "solver", "transpose", "output")
        match node.op:
            case "output" | "proved_semidefinite":
                return first
            case "proved_symmetric":
                return first._replace(is_symmetric=True)
            case "symmetrised":
                return self.symmetrised(first)
            case "identity":
                return self.identity(first)
            case "transpose":
                if first.is_symmetric:
                    return first
                return first._replace(name=self.let(f"{first.name}.T"), rows=first.columns, columns=first.rows)
            case "solver":
                matrix = self.entries(first)
                self.factor(matrix)
                return matrix._replace(is_inverted=True)
            case "chain":
                return self.product(operands)
            case "scale" | "scale_to_shift":
                return self.scaled(node.args[0], operands[1])
            case "add":
                parts = list(map(self.entries, operands))
                names = [part.name for part in parts]
                total = self.let(" + ".join(names))
                if node in self.watched and may_cancel(node):
                    self.lines.append(f"small.watched({total}, {', '.join(names)})")
                return Array(total, first.rows, first.columns, all(part.is_symmetric for part in parts))
            case "expm":
                matrix = self.scaled(node.args[0], operands[1])
                return matrix._replace(name=self.let(f"small.exponential({matrix.name})"))
            case "matrix_power" | "congruence_power":
                base = self.entries(first)
                if node.op == "congruence_power":
                    base = self.product([base, operands[1], Array(f"{base.name}.T", base.columns, base.rows)])
                return base._replace(name=self.let(f"small.power({base.name}, {self.number(node.args[-1])})"))
            case "solve_in_eigenbasis" if first.is_symmetric:
                (powers, is_balanced), side = node.constants, self.entries(operands[1])
                terms = [f"({self.number(c)}, {p}, {q})" for c, (p, q) in zip(node.args[2:], powers, strict=True)]
                name = self.let(f"small.solution({self.entries(first).name}, {side.name}, {', '.join(terms)})")
                if is_balanced and side.is_symmetric:
                    return Array(self.let(f"({name} + {name}.T) * 0.5"), side.rows, side.columns, True)
                return Array(name, side.rows, side.columns)
        raise NotCovered
