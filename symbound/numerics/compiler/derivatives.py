"""Derivatives by the chain rule, with nothing multiplied out. These are proposals, for the kernel to prove."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod

from symbound.kernel import terms as t
from symbound.kernel.terms import ONE, SCALAR, Shape, Term
from symbound.numerics.compiler.rewriting import grouped, is_inner_product, whole_number


class NoRule(Exception):
    pass


def derivative(body: Term, variable: Term) -> Term:
    """The gradient of a number, in the shape of the variable, or the rate of a matrix as a number moves."""
    rules = _Rules(variable)
    return rules.gradient(body) if body.shape == SCALAR else rules.rate(body)


def _is_zero(term: Term) -> bool:
    return term is t.zero(term.shape)


def _sum(parts: Iterable[Term], shape: Shape) -> Term:
    return t.add(*[part for part in parts if not _is_zero(part)] or [t.zero(shape)])


def _product(*factors: Term) -> Term:
    """Without factors of 1 or I, and with the literal ones gathered in front."""
    whole = t.mul(*factors)
    numbers, matrices = grouped(whole) if whole.op == "mul" else ([], [whole])
    parts = [part for n in numbers for part in (grouped(n)[0] if n.op == "mul" else [n])]
    literal = prod(value for part in parts if (value := t.literal(part)) is not None)
    if not literal or any(map(_is_zero, matrices)):
        return t.zero(whole.shape)
    rest = [part for part in parts if t.literal(part) is None]
    rest += [matrix for matrix in matrices if matrix.op != "identity"] or matrices[:1]
    if literal == -1 and rest:
        return t.neg(t.mul(*rest))
    return t.mul(*rest) if literal == 1 and rest else t.mul(t.number(literal), *rest)


def _negated(term: Term) -> Term:
    return term.args[0] if term.op == "neg" else _product(t.number(-1), term)


def _quotient(term: Term, divisor: Term) -> Term:
    return term if _is_zero(term) else t.div(term, divisor)


def _transposed(term: Term) -> Term:
    if term.shape == SCALAR or term.op == "identity":
        return term
    return term.args[0] if term.op == "transpose" else t.transpose(term)


def _lowered(base: Term, exponent: Term, by: int) -> Term:
    """base^(exponent − by)."""
    if (value := t.literal(exponent)) is None:
        return t.power(base, t.sub(exponent, t.number(by)))
    return ONE if value == by else base if value == by + 1 else t.power(base, t.number(value - by))


def _written_out(power: Term) -> Term:
    count = whole_number(power.args[1])
    if count is None or not 0 < abs(count) <= 8:
        raise NoRule
    return t.mul(*[power.args[0] if count > 0 else t.inv(power.args[0])] * abs(count))


class _Rules:
    def __init__(self, variable: Term) -> None:
        self.variable = variable
        self._done = {variable: ONE}

    def _total(self, parts: Iterable[Term]) -> Term:
        return _sum(parts, self.variable.shape)

    def gradient(self, number: Term) -> Term:
        if self.variable not in number.free:
            return t.zero(self.variable.shape)
        if number not in self._done:
            self._done[number] = self._gradient(number)
        return self._done[number]

    def _gradient(self, number: Term) -> Term:
        gradient = self.gradient
        match number.op, number.args:
            case "add", parts:
                return self._total(map(gradient, parts))
            case "neg", [u]:
                return _negated(gradient(u))
            case "mul", _ if is_inner_product(number):
                return self._through_product(number.args, ONE)
            case "mul", _:
                return self._through_numbers(grouped(number)[0])
            case "div", [u, v]:
                second = _quotient(_product(u, gradient(v)), t.power(v, t.TWO))
                return self._total([_quotient(gradient(u), v), _negated(second)])
            case "inv", [u]:
                return gradient(t.div(ONE, u))
            case (("trace" | "det" | "transpose"), [u]) if u.shape == SCALAR:
                return gradient(u)
            case "trace", [u]:
                return self._through(u, t.identity(u.shape[0]))
            case "det", [u]:
                return _product(number, gradient(t.log(number)))
            case "log", [u] if u.op == "det" and u.args[0].shape != SCALAR:
                return self._through(u.args[0], t.inv(_transposed(u.args[0])))
            case "log", [u]:
                return _quotient(gradient(u), u)
            case "exp", [u]:
                return _product(number, gradient(u))
            case "sqrt", [u]:
                return _quotient(gradient(u), t.mul(t.TWO, number))
            case (("norm" | "abs"), [u]):
                return _quotient(self._through(u, u), number)
            case "pow", [u, p] if self.variable in p.free:
                return _product(number, gradient(t.mul(p, t.log(u))))
            case "pow", [u, p] if u.op in ("norm", "abs"):  # smooth at 0 for a power of 2 or more
                return _product(p, _lowered(u, p, 2), self._through(u.args[0], u.args[0]))
            case "pow", [u, p]:
                return _product(p, _lowered(u, p, 1), gradient(u))
            case "sum", [body, *limits]:
                return t.total(gradient(body), *limits)
        raise NoRule

    def _through_numbers(self, numbers: Sequence[Term]) -> Term:
        return self._total(_product(*numbers[:k], *numbers[k + 1 :], self.gradient(n)) for k, n in enumerate(numbers))

    def _through_product(self, factors: Sequence[Term], weight: Term) -> Term:
        flipped = [_transposed(factor) for factor in factors]
        return self._total(
            self._through(factor, _product(*flipped[:k][::-1], weight, *flipped[k + 1 :][::-1]))
            for k, factor in enumerate(factors)
            if self.variable in factor.free
        )

    def _through(self, matrix: Term, weight: Term) -> Term:
        """The gradient of tr(WᵀM), where the weight W is held fixed."""
        if matrix is self.variable:
            return weight
        if matrix.shape == SCALAR or self.variable not in matrix.free:
            return _product(weight, self.gradient(matrix)) if matrix.shape == SCALAR else self._total([])
        match matrix.op, matrix.args:
            case "add", parts:
                return self._total(self._through(part, weight) for part in parts)
            case "neg", [u]:
                return _negated(self._through(u, weight))
            case "transpose", [u]:
                return self._through(u, _transposed(weight))
            case "div", [u, divisor]:
                return self._through(t.mul(t.div(ONE, divisor), u), weight)
            case "inv", [u]:
                return _negated(self._through(u, _product(_transposed(matrix), weight, _transposed(matrix))))
            case "pow", _:
                return self._through(_written_out(matrix), weight)
            case "mul", _:
                numbers, factors = grouped(matrix)
                overlap = _product(_transposed(weight), *factors)
                overlap = overlap if overlap.shape == SCALAR else t.trace(overlap)
                scaled = _product(*numbers, self._through_product(factors, weight))
                return self._total([scaled, _product(overlap, self._through_numbers(numbers))])
            case "sum", [body, index, *limits] if index not in weight.free:
                return t.total(self._through(body, weight), index, *limits)
        raise NoRule

    def rate(self, matrix: Term) -> Term:
        if self.variable not in matrix.free:
            return t.zero(matrix.shape)
        if matrix.shape == SCALAR:
            return self.gradient(matrix)
        match matrix.op, matrix.args:
            case "add", parts:
                return _sum(map(self.rate, parts), matrix.shape)
            case "neg", [u]:
                return _negated(self.rate(u))
            case "transpose", [u]:
                return _transposed(self.rate(u))
            case "div", [u, divisor]:
                return self.rate(t.mul(t.div(ONE, divisor), u))
            case "inv", [u]:
                return _negated(_product(matrix, self.rate(u), matrix))
            case "exp", [u]:  # where u commutes with its rate
                return _product(self.rate(u), matrix)
            case "pow", _:
                return self.rate(_written_out(matrix))
            case "mul", parts:
                terms = (_product(*parts[:k], self.rate(part), *parts[k + 1 :]) for k, part in enumerate(parts))
                return _sum(terms, matrix.shape)
            case "sum", [body, *limits]:
                return t.total(self.rate(body), *limits)
        raise NoRule
