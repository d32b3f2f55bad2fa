"""What the evaluator knows of a theory's operator."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from symbound.kernel.terms import Term

from .expansions import Value, plain
from .matrices import Meter, Number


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
