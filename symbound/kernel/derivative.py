"""Derivatives by structural recursion.

Where a term and its derivative formula are both defined, every part that moves lies in an open set on which it is
smooth, so the term is differentiable there and the formula is right.
"""

from .algebra import Algebra, minus
from .domain import closed, opened
from .terms import (
    ONE,
    SCALAR,
    SIGNATURES,
    TWO,
    ZERO,
    Term,
    add,
    diff,
    div,
    fresh,
    generic,
    inv,
    literal,
    log,
    mul,
    neg,
    number,
    power,
    substitute,
    trace,
    transpose,
    with_args,
    zero,
)


class NoDerivative(Exception):
    """No rule here differentiates the term."""


def derivative(term: Term, variable: Term, direction: Term, algebra: Algebra, chain: bool = False) -> Term:
    """The rate at which `term` changes as `variable` moves along `direction` and all other letters stay.

    `direction` is 1 or a generic variable, so no sum can capture it. With `chain`, an unknown function may move
    in one argument. The term is then differentiable where the formula is defined, but need not be smooth.
    """
    done = {variable: direction}

    def rate(node: Term) -> Term:
        if variable not in node.free:
            return zero(node.shape)
        if node not in done:
            algebra.spend(len(node.args) ** 2)
            done[node] = step(node)
        return done[node]

    def step(node: Term) -> Term:
        u = node.args[0]
        match node.op:
            case "named":
                return rate(u)
            case "add" | "neg" | "transpose" | "trace":
                return with_args(node, *map(rate, node.args))
            case "mul":
                moving = [k for k, factor in enumerate(node.args) if variable in factor.free]
                return add(*(mul(*node.args[:k], rate(node.args[k]), *node.args[k + 1 :]) for k in moving))
            case "div":
                return rate(mul(u, inv(node.args[1])))
            case "inv":
                return neg(mul(node, rate(u), node))
            case "det":
                return rate(u) if u.shape == SCALAR else mul(node, trace(mul(inv(u), rate(u))))
            case "log":
                return div(rate(u), u)
            case "sqrt" if node.shape == SCALAR:
                return div(rate(u), mul(TWO, node))
            case "abs" | "norm":
                return div(trace(mul(transpose(u), rate(u))), node)
            case "exp" if node.shape == SCALAR or _commute(u, rate(u), algebra):
                return mul(rate(u), node)
            case "pow":
                return power_step(node, u, node.args[1])
            case "sum":
                return closed(node, rate(opened(node)[1]))
            case "operator" | "binding" if formula := SIGNATURES[node.data].derivative(node, rate):
                return formula
            case "apply" if chain and sum(variable in arg.free for arg in node.args) == 1:
                [inner] = [arg for arg in node.args if variable in arg.free]
                place = fresh(generic("", inner.shape), node)
                outer = diff(with_args(node, *(place if arg is inner else arg for arg in node.args)), place, inner)
                if inner.shape == SCALAR:
                    return mul(rate(inner), outer)
                if node.shape == SCALAR:
                    return trace(mul(transpose(outer), rate(inner)))
            case "diff" if node.args[1].shape == SCALAR:
                inner = scalar_derivative(node, algebra)
                return add(rate(inner), mul(ZERO, inner))  # the second summand keeps the inner formula's domain
        raise NoDerivative

    def power_step(node: Term, base: Term, exponent: Term) -> Term:
        value = literal(exponent)
        if value is not None and value.denominator == 1:
            if value == 0:
                return mul(ZERO, rate(base))
            if value < 0:
                return rate(power(inv(base), number(-value)))
            if base.op in ("abs", "norm") and value % 2 == 0:  # smooth also where the norm is 0
                return rate(power(trace(mul(transpose(base.args[0]), base.args[0])), number(value / 2)))
            if node.shape == SCALAR:
                return mul(exponent, power(base, number(value - 1)), rate(base))
            algebra.spend(int(value) ** 2)
            return rate(mul(*[base] * int(value)))
        if node.shape != SCALAR:
            raise NoDerivative
        parts = [mul(exponent, div(rate(base), base))] if variable in base.free else []
        parts += [mul(rate(exponent), log(base))] if variable in exponent.free else []
        return mul(node, add(*parts))

    return rate(term)


def scalar_derivative(term: Term, algebra: Algebra, chain: bool = False) -> Term:
    """The formula for a `diff` by a scalar."""
    variable, body = opened(term)
    return substitute(derivative(body, variable, ONE, algebra, chain), {variable: term.args[2]})


def _commute(left: Term, right: Term, algebra: Algebra) -> bool:
    return algebra.is_zero(minus(algebra.normal(mul(left, right)), algebra.normal(mul(right, left))))
