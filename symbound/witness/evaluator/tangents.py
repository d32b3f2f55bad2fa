"""Forward differentiation: the term for the rate at which a term changes while its variables move.

Where a term and its tangent both have values, the term is smooth there. At a corner or at the edge of a domain the
tangent has none, since it divides by what vanishes.
"""

from __future__ import annotations

from functools import cache, lru_cache

from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Term

from .matrices import Unknown
from .theories import MEANINGS

INFINITE = (t.INFINITY, t.neg(t.INFINITY))


@lru_cache(maxsize=512)
def directional(body: Term, variable: Term) -> tuple[Term, Term]:
    """A new variable, and the derivative of the body in its direction."""
    direction = t.fresh(variable, body, variable)
    return direction, _tangent(body, {variable: direction})


def _tangent(root: Term, rates: dict[Term, Term]) -> Term:
    def moves(term: Term) -> bool:
        return not term.free.isdisjoint(rates)

    def keeps_direction(term: Term) -> bool:
        """Whether it is a scalar times a fixed matrix, and so commutes with its tangent."""
        if term.shape == SCALAR or not moves(term):
            return True
        return term.op in ("mul", "neg", "div", "transpose", "named") and all(map(keeps_direction, term.args))

    def generators(term: Term) -> set[Term]:
        """The matrices in which it is a polynomial. One in a single fixed matrix commutes with its tangent too."""
        if term.shape == SCALAR or term.op == "identity":
            return set()
        expands = moves(term) and term.op in ("add", "mul", "neg", "div")
        return set().union(*map(generators, term.args)) if expands else {term}

    @cache
    def d(term: Term) -> Term:
        if not moves(term):
            return t.zero(term.shape)
        if term in rates:
            return rates[term]
        if term.op in t.THEORY_OPS:
            if term.data not in MEANINGS or not (tangent := MEANINGS[term.data].tangent):
                raise Unknown
            if term.op == "binding":  # so that the bound variable neither moves nor captures a rate
                z = t.fresh(term.args[1], term, *rates, *rates.values())
                term = t.with_args(term, t.substitute(term.args[0], {term.args[1]: z}), z, *term.args[2:])
            return tangent(term, d)
        if term.op in t.BINDERS:
            return binder(term)
        x, *rest = term.args
        match term.op:
            case "add":
                return t.add(*map(d, filter(moves, term.args)))
            case "mul":
                args = term.args
                return t.add(*[t.mul(*args[:k], d(arg), *args[k + 1 :]) for k, arg in enumerate(args) if moves(arg)])
            case "neg" | "transpose" | "trace":
                return t.with_args(term, d(x))
            case "named":
                return d(x)
            case "div":
                return t.div(t.sub(d(x), t.mul(term, d(rest[0]))) if moves(rest[0]) else d(x), rest[0])
            case "inv":
                return t.neg(t.mul(term, d(x), term))
            case "det":
                return t.mul(term, t.trace(t.mul(t.inv(x), d(x))))
            case "log":
                return t.div(d(x), x)
            case "abs" | "norm":
                return t.div(t.trace(t.mul(t.transpose(x), d(x))), term)
            case "exp" if keeps_direction(x) or [moves(matrix) for matrix in generators(x)] in ([], [False]):
                return t.mul(d(x), term)
            case "exp":
                s = t.fresh(t.ONE, x, d(x))
                return t.integral(t.mul(t.exp(t.mul(s, x)), d(x), t.exp(t.mul(t.sub(t.ONE, s), x))), s, t.ZERO, t.ONE)
            case "sqrt" if term.shape == SCALAR:
                return t.div(d(x), t.mul(t.TWO, term))
            case "sqrt":
                s = t.fresh(t.ONE, x, d(x))
                decay = t.exp(t.neg(t.mul(s, term)))
                return t.integral(t.mul(decay, _if_symmetric(d(x)), decay), s, t.ZERO, t.INFINITY)
            case "pow":
                return power(term, x, rest[0])
        raise Unknown

    def power(term: Term, base: Term, exponent: Term) -> Term:
        n = t.literal(exponent)
        if n is not None and n.denominator == 1:
            if n < 0:
                return d(t.power(t.inv(base), t.number(-n)))
            if n == 0:
                return t.zero(term.shape)
            if base.op == "norm" and n % 2 == 0:
                square = t.trace(t.mul(t.transpose(base.args[0]), base.args[0]))
                return d(t.power(square, t.number(n / 2)))
            if term.shape == SCALAR:
                return t.mul(exponent, t.power(base, t.number(n - 1)), d(base))
            half = t.power(base, t.number(n // 2))
            return d(base if n == 1 else t.mul(half, half, *[base] * int(n % 2)))
        if term.shape == SCALAR:
            if moves(exponent):
                return t.mul(term, d(t.mul(exponent, t.log(base))))
            return t.mul(term, exponent, t.div(d(base), base))
        if n == t.HALF.data:
            return d(t.sqrt(base))
        if not t.is_integer(exponent):
            raise Unknown
        k = t.fresh(t.index(""), term, d(base))
        body = t.mul(t.power(base, t.sub(k, t.ONE)), d(base), t.power(base, t.sub(exponent, k)))
        return t.total(body, k, t.ONE, exponent)

    def binder(term: Term) -> Term:
        body, bound, *parameters = term.args
        z = t.fresh(bound, term, *rates, *rates.values())
        body = t.substitute(body, {bound: z})
        # The point of a derivative and the mean of a Gaussian carry the bound variable along.
        carried = {z: d(parameters[0])} if term.op in ("diff", "expect") and moves(parameters[0]) else {}
        inner = _tangent(body, rates | carried)
        if term.op == "expect" and moves(parameters[1]):
            mean, covariance = parameters
            change, whitened = _if_symmetric(d(covariance)), t.mul(t.inv(covariance), t.sub(z, mean))
            score = t.sub(t.mul(t.transpose(whitened), change, whitened), t.trace(t.mul(t.inv(covariance), change)))
            inner = t.add(inner, t.mul(body, score, t.HALF))
        summands = [t.with_args(term, inner, z, *parameters)] if moves(body) or term.op != "integral" else []
        if term.op == "integral":
            for limit, sign in zip(parameters, (t.neg(t.ONE), t.ONE), strict=True):
                if moves(limit):
                    summands.append(t.mul(t.substitute(body, {z: limit}), d(limit), sign))
        return t.add(*summands)

    return d(root)


def _if_symmetric(change: Term) -> Term:
    """The same matrix, with no value unless it is symmetric: no skew matrix but 0 has a root."""
    return t.add(change, t.sqrt(t.sub(change, t.transpose(change))))
