"""An equation that can be operated on: what is done to it is done to both sides."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import cache
from numbers import Rational
from typing import Any

import sympy

from symbound import _methods
from symbound.notation.derivable import (
    Derivable,
    Origin,
    equation_in,
    has_equation,
    origin_of,
    steps_under,
    substitutions,
)
from symbound.notation.expressions import Expression, Leaf, as_operand, without_zero


def on_both_sides(operation: Callable[..., Any], *operands: Any, also: tuple[Any, ...] = ()) -> Equality:
    """The next equation. Its `verdict` says whether it follows, which dividing or differentiating may not."""
    equations = [equation_in(operand) for operand in operands]

    def side(k: int) -> Any:
        pairs = zip(equations, operands, strict=True)
        sides = [operand if equation is None else _side(equation, k) for equation, operand in pairs]
        return without_zero(operation(*sides))

    result = Equality(side(0), side(1))
    earlier = [*filter(has_equation, operands), *also]
    origins = list(map(origin_of, (*operands, *also)))
    given = tuple(hypothesis for origin in origins for hypothesis in origin.given)
    verdict = cache(lambda: _methods["follows"](result, earlier, given))
    needs = tuple(dict.fromkeys(need for origin in origins for need in origin.needs))
    sources = (*(one for origin in origins for one in origin.sources), *(one for one in equations if one is not None))
    conditions = tuple(fact for origin in origins for fact in origin.conditions)
    result._origin = Origin(verdict, given, needs, sources=sources, conditions=conditions, steps=steps_under(origins))
    return result


def substituted(equation: Any, *arguments: Any, **options: Any) -> Equality:
    used = tuple(substitutions(arguments))
    return on_both_sides(lambda side: side.subs(*arguments, **options), equation, also=used)


def _side(equation: Any, k: int) -> Any:
    """A bare 0 has the shape of the other side."""
    side, other = _operand(equation.args[k]), _operand(equation.args[1 - k])
    if equation.args[k] is sympy.S.Zero and other.is_Matrix and 0 not in other.shape:
        return Leaf(sympy.ZeroMatrix(*other.shape))
    return side


def _operand(side: Any) -> Expression:
    return side if isinstance(side, Expression) else Leaf(as_operand(side))


Expression.on_both_sides = staticmethod(on_both_sides)  # so that `A * equation` and `tr(equation)` work


def times(left: Any, right: Any) -> Any:
    return right * left if isinstance(right, Rational) else left * right


def _both(operation: Callable[..., Any], reflected: bool = False) -> Callable[..., Equality]:
    return lambda *operands: on_both_sides(operation, *(operands[::-1] if reflected else operands))


class Equality(Derivable, sympy.Equality):
    """It has SymPy's name for the class, by which SymPy's printers and hashes go."""

    __slots__ = ("_origin",)
    _op_priority = 101.0  # above that of an expression

    def __new__(cls, lhs: Any, rhs: Any, **_: Any) -> Equality:
        return sympy.Basic.__new__(cls, sympy.sympify(lhs, strict=True), sympy.sympify(rhs, strict=True))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, sympy.Equality) and self.args == other.args

    __hash__ = sympy.Equality.__hash__

    __add__, __radd__ = _both(operator.add), _both(operator.add, True)
    __sub__, __rsub__ = _both(operator.sub), _both(operator.sub, True)
    __mul__, __rmul__ = __matmul__, __rmatmul__ = _both(times), _both(times, True)
    __truediv__, __rtruediv__ = _both(operator.truediv), _both(operator.truediv, True)
    __pow__, __neg__ = _both(operator.pow), _both(operator.neg)
    T = property(_both(operator.attrgetter("T")))
    I = property(_both(operator.attrgetter("I")))

    @property
    def reversed(self) -> Equality:
        return Equality(self.rhs, self.lhs)

    def apply(self, function: Callable[[Any], Any]) -> Equality:
        return on_both_sides(function, self)

    def diff(self, *variables: Any, **_: Any) -> Equality:
        return on_both_sides(lambda side: side.diff(*variables), self)

    def subs(self, *arguments: Any, **options: Any) -> Equality:
        """As SymPy's. An equation, or a step that states one, puts its right side for its left."""
        return substituted(self, *arguments, **options)
