"""What a user calls to make symbols, expressions and relations."""

from typing import Any

import sympy
from sympy.core.symbol import Str

from symbound.errors import InputError
from symbound.from_sympy import Converges
from symbound.kernel.terms import Fact, Term
from symbound.notation import expressions as nodes
from symbound.notation.equations import Equality
from symbound.notation.expressions import Expression, Leaf, Named, as_operand, as_size, build
from symbound.notation.from_terms import Builder
from symbound.notation.linear_algebra import induced_norm


def written(expr: Any) -> Any:
    """A plain SymPy expression, an equation or a number, as an operand that keeps what is built on it as written.

    A verdict's `claim` or `repaired_claim` becomes a relation.
    """
    if isinstance(expr, Term | Fact):
        return Builder().build(expr)
    if isinstance(expr, sympy.Equality):
        return Equality(*map(written, expr.args))
    return expr if isinstance(expr, Expression) else build(Leaf, expr)


def dimension(name: str | sympy.Symbol) -> Expression:
    """An integer of 1 or more."""
    return nodes.DimensionNode(sympy.Symbol(name) if isinstance(name, str) else name)


def scalar(name: str) -> Expression:
    return Leaf(sympy.Symbol(name))


def matrix(name: str, rows: Any, columns: Any) -> Expression:
    return Leaf(sympy.MatrixSymbol(name, as_size(rows), as_size(columns)))


def vector(name: str, rows: Any) -> Expression:
    return matrix(name, rows, 1)


def identity(size: Any) -> Expression:
    return Leaf(sympy.Identity(as_size(size)))


def named(name: str, body: Any, *parameters: Any) -> Named:
    return Named(Str(name), *map(as_operand, (body, *parameters)))


def tr(square: Any) -> Expression:
    return build(nodes.TraceNode, square)


def det(square: Any) -> Expression:
    return build(nodes.DeterminantNode, square)


def log(positive: Any) -> Expression:
    return build(nodes.LogNode, positive)


def exp(exponent: Any) -> Expression:
    """Of a square matrix, the matrix exponential."""
    return build(nodes.ExpNode, exponent)


def sqrt(radicand: Any) -> Expression:
    """Of a semidefinite matrix, the semidefinite root."""
    return build(nodes.RootNode, radicand)


def norm(operand: Any, order: Any = None) -> Expression:
    """Euclid's norm of a vector, Frobenius's of a matrix. With the order 1, 2 or `oo`, that norm or the induced one."""
    return build(nodes.NormNode, operand) if order is None else induced_norm(operand, order)


def derivative(body: Any, variable: Any) -> Expression:
    """The partial derivative by a symbol, or by a defined name in which `body` is written."""
    return build(nodes.DerivativeNode, body, variable)


def integral(body: Any, variable: Any, *limits: Any, size: Any = None) -> Expression:
    """The integral between two limits or, without them, over all values of a scalar or of a column of `size` rows."""
    if len(limits) not in (0, 2) or (limits and size is not None):
        raise InputError("an integral takes two limits, or none and at most a size")
    return build(
        nodes.IntegralNode if limits else nodes.VolumeNode, body, variable, *(limits if size is None else [size])
    )


def expectation(body: Any, variable: Any, mean: Any, covariance: Any) -> Expression:
    """The mean of `body` where `variable` is Gaussian."""
    return build(nodes.ExpectationNode, body, variable, mean, covariance)


def relation(left: Any, sign: str, right: Any) -> sympy.Rel:
    sides = as_operand(left), as_operand(right)
    return Equality(*sides) if sign in ("=", "==") else sympy.Rel(*sides, sign, evaluate=False)


def Eq(left: Any, right: Any) -> Equality:
    """The equation, kept even where both sides are alike. Python's `==` compares trees."""
    return relation(left, "=", right)


def Ne(left: Any, right: Any) -> sympy.Rel:
    return relation(left, "!=", right)


def converges(an_integral: Any) -> Converges:
    return Converges(as_operand(an_integral))


half, pi, oo = written(sympy.S.Half), written(sympy.pi), sympy.oo
