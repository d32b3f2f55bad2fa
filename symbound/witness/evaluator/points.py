"""The value of a term, as written, at a point."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from math import prod
from typing import Any, NamedTuple

from flint import arb, fmpq

from symbound.kernel import terms as t
from symbound.kernel.sizes import is_name, summands
from symbound.kernel.terms import Shape, Term

from . import expansions as x
from . import integrals, matrices
from .expansions import Value, plain
from .matrices import Matrix, Meter, Unknown, scalar
from .quadrature import improper_integral
from .tangents import INFINITE, directional
from .theories import MEANINGS

PIECES = 32  # of an integral that has no closed form


class Point(NamedTuple):
    """Values for the letters. A value that is a term defines its letter, which may then be irrational."""

    sizes: Mapping[str, int]
    values: Mapping[Term, Any]  # a matrix of rationals, or a term
    period: int = 1  # a family x_i has values for i = 1, ..., period, and then repeats
    integers: frozenset[Term] = frozenset()  # exponents that a hypothesis makes integers

    def shape(self, shape: Shape) -> tuple[int, int]:
        rows, columns = (self._size(size) if isinstance(size, str) else size for size in shape)
        return rows, columns

    def _size(self, size: str) -> int:
        if not is_name(size):
            return sum(count * prod(map(self._size, names)) for count, names in summands(size))
        if size not in self.sizes:  # that of a bound vector, which no free letter shares
            raise Unknown
        return self.sizes[size]


def member(family: Term, subscripts: tuple[int, ...], period: int) -> Term:
    """The letter under which a point holds this member of a family."""
    return t.item(family.data, tuple(t.number((k - 1) % period + 1) for k in subscripts), family.shape)


def is_whole(term: Term, integers: frozenset[Term]) -> bool:
    """Whether the form of a term makes it an integer, given that these terms are."""
    if t.is_integer(term) or term in integers:
        return True
    if term.op == "named" or (term.op == "pow" and t.is_integer(term.args[1], positive=True)):
        return is_whole(term.args[0], integers)
    return term.op in ("add", "mul", "neg") and all(is_whole(arg, integers) for arg in term.args)


class Scope:
    """Evaluates each subterm once. Inside a binder, what does not mention its variables is left to the outer scope."""

    def __init__(
        self, point: Point, meter: Meter, outer: Scope | None = None, bound: dict[Term, Value] | None = None
    ) -> None:
        self.point, self.meter, self.outer = point, meter, outer
        self.bound = frozenset(bound or ())
        self.known: dict[Term, Value] = bound or {}
        self.level: int = outer.level + 1 if outer else 1
        self.members: dict[tuple[str, tuple[int, ...]], Term] = outer.members if outer else {}  # those that were read
        self.differentiating: bool = outer.differentiating if outer else False
        self._defining: set[Term] = set()

    def value(self, term: Term) -> Value:
        result = self.known.get(term)
        if result is None:
            if self.outer and self.bound.isdisjoint(term.free):
                return self.outer.value(term)
            result = self._compute(term)
            if len(term.args) > 1 and len(self.known) > 6 and type(result) is not x.Expansion:
                result = matrices.bounded(result)  # shared subterms can double a rational's length at every node
            self.meter.charge(1 if type(result) is x.Expansion else 1 + result.nrows() * result.ncols() // 8)
            self.known[term] = result
        return result

    def inside(self, body: Term, bound: dict[Term, Value]) -> Value:
        self.meter.charge(1)
        return Scope(self.point, self.meter, self, bound).value(body)

    def _compute(self, term: Term) -> Value:
        value, args = self.value, term.args
        match term.op:
            case "symbol" | "generic" | "index":
                return self._letter(term)
            case "mul":
                return reduce(x.times, map(value, args))
            case "add":
                return reduce(x.plus, map(value, args))
            case "number":
                return scalar(fmpq(term.data.numerator, term.data.denominator))
            case "neg":
                return x.negative(value(args[0]))
            case "transpose":
                return x.transposed(value(args[0]))
            case "zero":
                return matrices.zeros(*self.point.shape(term.shape))
            case "div":
                return x.times(value(args[0]), x.inverse(value(args[1])))
            case "trace":
                return x.linear(matrices.trace, value(args[0]))
            case "inv":
                return x.inverse(value(args[0]))
            case "det":
                return x.determinant(value(args[0]))
            case "named":
                return value(args[0])
            case "pow":
                return self._power(*args)
            case "log":
                return x.logarithm(value(args[0]))
            case "exp" | "sqrt":
                operand = value(args[0])
                self.meter.charge(4 * x.rows_of(operand) ** 3)
                return x.exponential(operand) if term.op == "exp" else x.real_power(operand, value(t.HALF), True)
            case "dimension":
                return scalar(self.point.sizes[term.data])
            case "identity":
                return matrices.eye(self.point.shape(term.shape)[0])
            case "pi":
                return scalar(arb.pi())
            case "abs":
                return scalar(abs(plain(value(args[0]))[0, 0]))
            case "norm":
                return x.real_power(self._squared_norm(args[0]), value(t.HALF), True)
            case "item":
                subscripts = tuple(map(self.integer, args))
                letter = self.members[term.data, subscripts] = member(term, subscripts, self.point.period)
                self._require_distinct(term)
                return self._letter(letter)
            case "sum":
                return self._sum(*args)
            case "diff":
                return self._derivative(*args)
            case "integral":
                try:
                    return self._integral(*args)
                except Unknown:
                    if self.differentiating or args[2] is INFINITE[0] or args[3] is INFINITE[1]:
                        raise
                    return improper_integral(self, *args)
            case "volume" | "expect":
                return self._gaussian(*args)
            case "operator" | "binding" if term.data in MEANINGS:
                return MEANINGS[term.data].value(self, term)
        raise Unknown  # infinity, or an opaque function

    def _letter(self, letter: Term) -> Matrix:
        if self.outer:
            return self.outer._letter(letter)
        given = self.point.values.get(letter)
        if given is None or letter in self._defining:
            raise Unknown
        if type(given) is not Term:
            return given
        self._defining.add(letter)
        try:
            return self.value(given)
        finally:
            self._defining.remove(letter)

    def integer(self, term: Term) -> int:
        value = plain(self.value(term))
        if not matrices.is_exact(value) or value[0, 0].q != 1:
            raise Unknown
        return int(value[0, 0].p)

    def _require_distinct(self, item: Term) -> None:
        """A family S with a size |S| lists the elements of a set."""
        if size := self.point.sizes.get(f"|{item.data}|"):
            self.meter.charge(size // 4)
            values = [self.point.values.get(member(item, (k + 1,), self.point.period)) for k in range(size)]
            if len({repr(value) for value in values if matrices.is_exact(value)}) < size:
                raise Unknown

    def _squared_norm(self, term: Term) -> Value:
        operand = self.value(term)
        return x.linear(matrices.trace, x.times(x.transposed(operand), operand))

    def _power(self, base: Term, exponent: Term) -> Value:
        """An exponent counts as an integer by its form or by a hypothesis, never by the value that it happens to have.

        Where conventions differ, as for 0^a and 0^(d-1), the power has no value: no witness should rest on one.
        """
        written = t.literal(exponent)
        literal_integer = written is not None and written.denominator == 1
        if not literal_integer and not is_whole(exponent, self.point.integers):
            self.meter.charge(4 * x.rows_of(self.value(base)) ** 3)
            return x.real_power(self.value(base), self.value(exponent), written is not None and written > 0)
        n = self.integer(exponent)
        self.meter.charge(min(n.bit_length(), 64))
        if base.op == "norm" and n > 0 and n % 2 == 0:
            return x.integer_power(self._squared_norm(base.args[0]), n // 2)
        if not literal_integer and not t.is_integer(exponent, positive=True):
            x.inverse(self.value(base))
        return x.integer_power(self.value(base), n)

    def _sum(self, body: Term, variable: Term, low: Term, high: Term) -> Value:
        first, last = self.integer(low), self.integer(high)
        if not -1 <= last - first < self.meter.limit:
            raise Unknown
        summands = (self.inside(body, {variable: scalar(k)}) for k in range(first, last + 1))
        return reduce(x.plus, summands, self.value(t.zero(body.shape)))

    def _derivative(self, body: Term, variable: Term, point: Term) -> Value:
        at = Scope(self.point, self.meter, self, {variable: self.value(point)})
        at.differentiating = True
        at.value(body)  # log x has no derivative at -1, though 1/x has a value
        direction, tangent = directional(body, variable)
        rows, columns = self.point.shape(variable.shape)
        units = (matrices.unit(rows, columns, i, j) for i in range(rows) for j in range(columns))
        return reduce(x.plus, (x.times(at.inside(tangent, {direction: unit}), unit) for unit in units))

    def _gaussian(self, body: Term, variable: Term, mean: Term | None = None, spread: Term | None = None) -> Value:
        size = self.point.shape(variable.shape)[0]
        position, covariance = x.variable(self.level, self.meter, size), None
        if mean and spread:
            position, covariance = x.plus(position, self.value(mean)), plain(self.value(spread))
            if not matrices.is_definite(covariance, strictly=False):
                raise Unknown
        integrand = self.inside(body, {variable: position})
        self.meter.charge(10 * len(x.parts_of(integrand, self.level)))
        return integrals.gaussian(integrand, self.level, size, covariance)

    def _integral(self, body: Term, variable: Term, low: Term, high: Term) -> Value:
        if low is INFINITE[0] or high is INFINITE[1]:
            if low is high:
                raise Unknown
            return x.negative(self._integral(body, variable, high, low))
        if low in INFINITE and high in INFINITE:
            return self._gaussian(body, variable)
        # The new variable is the distance from a finite limit, so that e^{-A(t - t')} stays exact.
        distance = x.variable(self.level, self.meter, 1)
        if low in INFINITE or high in INFINITE:
            start, step = (high, x.negative(distance)) if low in INFINITE else (low, distance)
            integrand = self.inside(body, {variable: x.plus(self.value(start), step)})
            # A body that is 0 here may not be 0 nearby, and then the integral has no derivative.
            if type(integrand) is not x.Expansion and matrices.is_zero(integrand) and not self.differentiating:
                return integrand
            return integrals.from_zero(integrand, self.level, None, self.meter)
        origin, length = self.value(low), self.value(t.sub(high, low))
        try:
            integrand = self.inside(body, {variable: x.plus(origin, distance)})
            return integrals.from_zero(integrand, self.level, length, self.meter)
        except Unknown:
            # The mean of a function over a piece lies in any ball that holds all its values there.
            start, width = plain(origin)[0, 0], plain(length)[0, 0] / PIECES
            pieces = [arb(start + width * k).union(arb(start + width * (k + 1))) for k in range(PIECES)]
            means = [plain(self.inside(body, {variable: scalar(piece)})) for piece in pieces]
            return x.scaled(reduce(x.plus, means), width)
