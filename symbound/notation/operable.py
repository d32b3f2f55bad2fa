"""A step of a derivation is operated on as its statement is."""

import operator
from collections.abc import Callable
from typing import Any

import sympy

from symbound import _methods
from symbound.errors import InputError
from symbound.notation.derivable import equation_in, has_equation, stated
from symbound.notation.equations import Equality, on_both_sides, substituted, times
from symbound.notation.functions import relation


def _both(operation: Callable[..., Any], reflected: bool = False) -> Callable[..., Equality]:
    return lambda step, *others: on_both_sides(operation, *(*others, step._equation())[:: 1 if reflected else -1])


class Operable:
    """What it gives remembers the step, and the hypotheses that were in force for it."""

    _op_priority = Equality._op_priority

    __add__, __radd__ = _both(operator.add), _both(operator.add, True)
    __sub__, __rsub__ = _both(operator.sub), _both(operator.sub, True)
    __mul__, __rmul__ = __matmul__, __rmatmul__ = _both(times), _both(times, True)
    __truediv__, __rtruediv__ = _both(operator.truediv), _both(operator.truediv, True)
    __pow__, __neg__ = _both(operator.pow), _both(operator.neg)

    @property
    def lhs(self) -> Any:
        return self._relation().lhs

    @property
    def rhs(self) -> Any:
        return self._relation().rhs

    @property
    def T(self) -> Equality:
        return self.apply(operator.attrgetter("T"))

    @property
    def I(self) -> Equality:  # noqa: E743
        return self.apply(operator.attrgetter("I"))

    def apply(self, function: Callable[[Any], Any]) -> Equality:
        return on_both_sides(function, self._equation())

    def diff(self, *variables: Any) -> Equality:
        return self.apply(lambda side: side.diff(*variables))

    def subs(self, *arguments: Any, **options: Any) -> Any:
        """An inequality is substituted into as well. It has no verdict until it is recorded as a step."""
        if has_equation(self):
            return substituted(self, *arguments, **options)
        statement = self._relation()
        sides = Equality(*statement.args).subs(*arguments, **options).args
        return relation(sides[0], statement.rel_op, sides[1])

    def doit(self, given: Any = ()) -> Any:
        return _methods["work_out"](self, given)

    def simplify(self, given: Any = ()) -> Any:
        return _methods["simplify"](self, given)

    def expand(self, given: Any = ()) -> Any:
        return _methods["expand"](self, given)

    def _relation(self) -> Any:
        if not isinstance(statement := stated(self), sympy.Rel):
            raise InputError(f"{self!r} does not state one relation that can be operated on")
        return statement

    def _equation(self) -> Any:
        if equation_in(self._relation()) is None:
            raise InputError(f"only an equation can be operated on, and {self!r} is none: continue a chain")
        return self
