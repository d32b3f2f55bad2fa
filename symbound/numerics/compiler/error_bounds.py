"""Straight-line code for arithmetic on numbers, with a running bound on its rounding error, to first order.

Errors are counted in units of the machine epsilon. The code checks no domain: where it gives NaN, raises, or has too
large a bound, its caller computes the value another way.
"""

from __future__ import annotations

import operator
import re
import sys
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce
from math import nan, pi
from typing import Any, Literal, NamedTuple

import numpy as np

from symbound.numerics.compiler.graph import Block, Node, in_order
from symbound.numerics.compiler.regions import is_exact, is_wide

LIMIT = 2.0**11  # the largest bound that is accepted, relative to the value: 4.5e-13
TINY = sys.float_info.min  # what an underflow can lose

ON_ARRAYS = {name: getattr(np, name) for name in ("exp", "expm1", "log", "log1p", "sqrt", "sign", "maximum", "where")}
ON_ARRAYS |= {"pow": operator.pow, "softplus": partial(np.logaddexp, 0.0)}

# How overflow and underflow are noticed: NumPy raises, a test follows each product, or they enter the bound.
Range = Literal["raised", "tested", "bounded"]


class Value(NamedTuple):
    """A variable of the code, whose error is at most `relative` times its size plus the variable `absolute`."""

    name: str
    relative: float = 0
    absolute: str = ""
    is_nonnegative: bool = False
    constant: float | None = None


class Logarithmic(NamedTuple):
    """sign·e^log."""

    sign: Value
    log: Value


class Writer:
    """The code runs on floats or on arrays, with the functions that `ON_ARRAYS` names."""

    def __init__(self, range_by: Range) -> None:
        self.lines: list[str] = []
        self.constants: dict[str, float] = {}
        self._range_by = range_by
        self._names: dict[str, str] = {}
        self._one = self._constant(Fraction(1))

    def let(self, code: str) -> str:
        if code.isidentifier():
            return code
        if code not in self._names:
            self._names[code] = f"v{len(self._names)}"
            self.lines.append(f"{self._names[code]} = {code}")
        return self._names[code]

    def function(self, parameters: list[str], namespace: dict[str, Any], number: Callable[[float], Any]) -> Any:
        scope = namespace | {name: number(value) for name, value in self.constants.items()}
        uses = Counter(re.findall(r"\bv\d+", "\n".join(self.lines)))
        unused = {f"{name} = {code}" for code, name in self._names.items() if code[:4] == "abs(" and uses[name] == 1}
        lines = [line for line in self.lines if line not in unused]  # sizes that no bound came to need
        source = "\n    ".join([f"def code({', '.join(parameters)}):", *lines])
        exec(compile(source, "<symbound>", "exec"), scope)  # no name or text of a user's is in it
        return scope["code"]

    def leaf(self, node: Node, name: str, log: str = "") -> Value | Logarithmic:
        """A number that other code has found: an argument, or the result of a sum or of an operation on matrices."""
        if is_wide(node):
            return Logarithmic(Value(name), Value(log, 1, self.let(f"1 + 0 * {log}")))
        return Value(name, 0 if is_exact(node) else 1, is_nonnegative=node.op in ("norm", "column_norms"))

    def is_accurate(self, value: Value | Logarithmic) -> str:
        """The test of a result, or nothing where it cannot fail. NaN does not pass."""
        floor = 2**20 * TINY * (self._range_by == "bounded")
        if isinstance(value, Logarithmic):
            value, floor = value.log, 1.0
        if not value.absolute and value.relative <= LIMIT and self._range_by != "bounded":
            return ""
        size = f"({self._size(value)} + {floor!r})" if floor else self._size(value)
        if self._range_by == "raised":
            return f"{value.absolute or 0.0} <= {size} * {LIMIT - value.relative!r}"
        # Not as a product, which could be infinite on both sides.
        return f"{value.absolute or 0.0} * {1 / LIMIT!r} - {size} * {1 - value.relative / LIMIT!r} <= 0"

    def apply(self, node: Node, operands: list[Any]) -> Value | Logarithmic:
        if node.op in ("number", "pi"):
            return self._constant(Fraction(*node.constants)) if node.constants else self._constant(Fraction(pi), 1)
        if isinstance(operands[0], Logarithmic):
            return self._logarithmic(node.op, operands)
        match node.op:
            case "+":
                return reduce(self._add, operands)
            case "*":
                return reduce(self._multiply, operands)
            case "widen":
                return self._widen(*operands)
            case "wide_exp":
                return Logarithmic(self._one, operands[0])
        return getattr(self, f"_{node.op}")(*operands)

    def _constant(self, exact: Fraction, error: int = 0) -> Value:
        value = float(exact) if not exact or TINY < abs(exact) < 1 / TINY else nan
        name = next((name for name, old in self.constants.items() if old == value), f"c{len(self.constants)}")
        self.constants[name] = value
        return Value(name, int(error or value != exact), "", exact >= 0, value)

    def _size(self, value: Value) -> str:
        return value.name if value.is_nonnegative else self.let(f"abs({value.name})")

    def error(self, value: Value) -> str:
        """All of it, as an absolute error."""
        factor = f"{value.relative!r} * " * (value.relative != 1)
        parts = [factor + self._size(value)] * bool(value.relative) + [value.absolute] * bool(value.absolute)
        return self.let(" + ".join(parts)) if parts else ""

    def _ratio(self, value: Value) -> str:
        """All of it, as a relative error."""
        if not value.absolute:
            return repr(float(value.relative)) if value.relative else ""
        return f"({value.relative!r} + {value.absolute} / {self._size(value)})"

    def _result(self, value: Value, *errors: str, zero_with: list[Value] | None = None) -> Value:
        """Where it may leave the range of float64, `zero_with` holds the operands whose being 0 makes it truly 0."""
        parts = [error for error in errors if error]
        if self._range_by == "bounded":  # NaN for an infinity, so that nothing made from one passes
            parts.append(f"({TINY * (zero_with is not None)!r} + 0 * {value.name})")
        if zero_with is not None and self._range_by == "tested":
            size = value.name if value.is_nonnegative else f"abs({value.name})"
            nonzero = "".join(f" and {operand.name}" for operand in zero_with if not operand.constant)
            self.lines.append(f"if not 1e-290 < {size} < 1e290{nonzero}: return")
        return value._replace(absolute=self.let(" + ".join(parts)) if parts else "")

    def _negative(self, a: Value) -> Value:
        constant = None if a.constant is None else -a.constant
        name = self.let(f"-{a.name}")
        if a.is_nonnegative:
            self._names.setdefault(f"abs({name})", a.name)
        return a._replace(name=name, is_nonnegative=False, constant=constant)

    def _abs(self, a: Value) -> Value:
        return a._replace(name=self._size(a), is_nonnegative=True, constant=None)

    def _add(self, a: Value, b: Value) -> Value:
        if a.constant == 0 or b.constant == 0:
            return b if a.constant == 0 else a
        name = self.let(f"{a.name} + {b.name}")
        if a.is_nonnegative and b.is_nonnegative:
            value = Value(name, max(a.relative, b.relative) + 1, "", True)
            return self._result(value, a.absolute, b.absolute)
        return self._result(Value(name, 1), self.error(a), self.error(b))

    def _multiply(self, a: Value, b: Value) -> Value:
        if self._one in (a, b):
            return b if a == self._one else a
        is_nonnegative = (a.is_nonnegative and b.is_nonnegative) or a.name == b.name
        return self._result(
            Value(self.let(f"{a.name} * {b.name}"), a.relative + b.relative + 1, "", is_nonnegative),
            a.absolute and f"{a.absolute} * {self._size(b)}",
            b.absolute and f"{b.absolute} * {self._size(a)}",
            a.absolute and b.absolute and f"{a.absolute} * {sys.float_info.epsilon!r} * {b.absolute}",
            zero_with=[a, b],
        )

    def _divide(self, a: Value, b: Value) -> Value:
        name = self.let(f"{a.name} / {b.name}")
        value = Value(name, a.relative + b.relative + 1, "", a.is_nonnegative and b.is_nonnegative)
        return self._result(
            value,
            a.absolute and f"{a.absolute} / {self._size(b)}",
            b.absolute and f"{b.absolute} / {self._size(b)} * {self._size(value)}",
            zero_with=[a],
        )

    def _sqrt(self, a: Value) -> Value:
        name = self.let(f"sqrt({a.name})")
        return self._result(Value(name, a.relative / 2 + 1, "", True), a.absolute and f"{a.absolute} / {name}")

    def _power(self, a: Value, p: Value) -> Value:
        if p.constant == 2 and not p.relative:
            return self._multiply(a, a)
        is_nonnegative = a.is_nonnegative or (p.constant is not None and p.constant % 2 != 1)
        value = Value(self.let(f"pow({a.name}, {p.name})"), 1, "", is_nonnegative)
        if p.constant is not None:
            value, a = value._replace(relative=abs(p.constant) * a.relative + 1), a._replace(relative=0)
        by_base = self._ratio(a) and f"{self._size(p)} * {self._ratio(a)} * {self._size(value)}"
        by_power = self.error(p) and f"{self.error(p)} * abs(log({self._size(a)} + 5e-324)) * {self._size(value)}"
        return self._result(value, by_base, by_power, zero_with=[a])

    def _exp(self, a: Value) -> Value:
        name = self.let(f"exp({a.name})")
        return self._result(Value(name, 1, "", True), self.error(a) and f"{self.error(a)} * {name}", zero_with=[])

    def _expm1(self, a: Value) -> Value:
        value = Value(self.let(f"expm1({a.name})"), 1, "", a.is_nonnegative)
        return self._result(value, self.error(a) and f"{self.error(a)} * ({value.name} + 1)", zero_with=[a])

    def _log(self, a: Value) -> Value:
        return self._result(Value(self.let(f"log({a.name})"), 1), self._ratio(a))

    def _log1p(self, a: Value) -> Value:
        value = Value(self.let(f"log1p({a.name})"), 1, "", a.is_nonnegative)
        return self._result(value, self.error(a) and f"{self.error(a)} / (1 + {a.name})")

    def _widen(self, a: Value) -> Logarithmic:
        if a == self._one:
            return Logarithmic(a, self._constant(Fraction(0)))
        return Logarithmic(
            self._one if a.is_nonnegative else Value(self.let(f"sign({a.name})")), self._log(self._abs(a))
        )

    def _logarithmic(self, op: str, operands: list[Any]) -> Value | Logarithmic:
        sign, log = operands[0]
        match op:
            case "*":
                return Logarithmic(self._signs(operands), reduce(self._add, [part.log for part in operands]))
            case "divide":
                divisor = operands[1].log
                return Logarithmic(self._signs(operands), self._add(log, self._negative(divisor)))
            case "negative":
                return Logarithmic(self._negative(sign), log)
            case "abs":
                return Logarithmic(self._one, log)
            case "sqrt" | "power" | "wide_power":
                exponent = self._constant(Fraction(1, 2)) if op == "sqrt" else operands[1]
                if sign != self._one:
                    sign = Value(self.let(f"pow({sign.name}, {exponent.name})"))
                return Logarithmic(sign, self._undefined_with(sign, self._multiply(log, exponent)))
            case "+":
                return reduce(self._add_logarithmic, operands)
            case "log":
                return log if sign == self._one else log._replace(name=self.let(f"{log.name} + log({sign.name})"))
            case "narrow":
                size = self._exp(log)
                return size if sign == self._one else Value(self.let(f"{sign.name} * {size.name}"), *size[1:3])
        raise AssertionError(op)

    def _undefined_with(self, sign: Value, log: Value) -> Value:
        """The sign of a root of a negative number is NaN, and only the logarithm is tested."""
        is_safe = self._range_by != "bounded" or sign == self._one
        return log if is_safe else log._replace(name=self.let(f"{log.name} + 0 * {sign.name}"))

    def _signs(self, factors: list[Logarithmic]) -> Value:
        names = [factor.sign.name for factor in factors if factor.sign != self._one]
        return Value(self.let(" * ".join(names))) if names else self._one

    def _add_logarithmic(self, a: Logarithmic, b: Logarithmic) -> Logarithmic:
        """The larger, times 1 ± e^−gap. Each logarithm passes on its error in proportion to its share of the sum."""
        x, y, signs = a.log.name, b.log.name, self._signs([a, b])
        if signs == self._one and 0 in (a.log.constant, b.log.constant):
            other = b.log if a.log.constant == 0 else a.log
            value = Value(self.let(f"softplus({other.name})"), 2, "", True)
            error = self.error(other) and f"{self.error(other)} * exp({other.name} - {value.name})"
            return Logarithmic(signs, self._result(value, error, zero_with=[]))
        larger, gap = self.let(f"maximum({x}, {y})"), self.let(f"abs({x} - {y})")
        ratio = self.let(f"exp(-{gap})")
        change = self.let(f"log1p({ratio})" if signs == self._one else f"log1p({signs.name} * {ratio})")
        total = self.let(f"{larger} + {change}")
        errors = [self.error(log) and f"{self.error(log)} * exp({log.name} - {total})" for log in (a.log, b.log)]
        own = f"abs({change}) + (1 + {gap}) * {ratio} * exp(-{change}) + {TINY!r}"
        sign = a.sign if a.sign == b.sign else Value(self.let(f"where({x} >= {y}, {a.sign.name}, {b.sign.name})"))
        return Logarithmic(sign, self._result(Value(total, 1), *errors, own))


def bounded_code(block: Block, range_by: Range, bound_only: bool = False) -> tuple[Writer, list[str]]:
    """Code for a run of arithmetic, and its parameters. It returns whether it is accurate, and then the value.

    A wide number is two parameters, or two values: its sign and its logarithm.
    """
    writer, parameters, values = Writer(range_by), [], {}
    for number, node in enumerate(block.parameters):
        names = [f"p{number}", f"l{number}"][: 1 + is_wide(node)]
        values[node] = writer.leaf(node, *names)
        parameters += names
    for node in in_order(block.outputs, block.parameters.__contains__):
        if node not in values:
            values[node] = writer.apply(node, [values[arg] for arg in node.args])
    result = values[block.outputs[0]]
    names = [part.name for part in result] if isinstance(result, Logarithmic) else [result.name]
    if bound_only and isinstance(result, Value):
        writer.lines.append(f"return {writer.error(result) or 0.0}")
    else:
        writer.lines.append(f"return {writer.is_accurate(result) or True}, {', '.join(names)}")
    return writer, parameters
