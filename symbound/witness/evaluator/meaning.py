"""What the evaluator knows of a theory's operator."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from flint import arb

from symbound.kernel.terms import Term

from .expansions import Value, plain
from .matrices import Meter, Number, Unknown, scalar


class Values(Protocol):
    """A scope of `points.py`."""

    point: Any
    meter: Meter
    level: int

    def value(self, term: Term) -> Value: ...
    def inside(self, body: Term, bound: dict[Term, Value]) -> Value: ...
    def integer(self, term: Term) -> int: ...


class Meaning(NamedTuple):
    value: Callable[[Values, Term], Value]  # raises `Unknown` where there is none, or none that is certain
    tangent: Callable[[Term, Callable[[Term], Term]], Term] | None = None  # given the tangent of any term


def number(scope: Values, term: Term) -> Number:
    """The value of a scalar, as a rational or a ball."""
    return plain(scope.value(term))[0, 0]


def of_numbers(function: Callable[..., Number]) -> Callable[[Values, Term], Value]:
    """The value of an operator that is a function of scalars."""

    def value(scope: Values, term: Term) -> Value:
        scope.meter.charge(4)
        result = function(*(number(scope, operand) for operand in term.args))
        if type(result) is arb and not result.is_finite():
            raise Unknown
        return scalar(result)

    return value
