"""Seeded formulas and arguments, each with its value by plain mpmath, which shares no code with `lambdify`."""

import operator
import random
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

import mpmath
import numpy as np
import scipy.linalg
import sympy
from sympy import Determinant, Identity, Inverse, MatAdd, MatMul, MatPow, MatrixSymbol, Q, Trace, Transpose

from symbound import BlockDiagonal, Diagonal, Kronecker, LowRank
from symbound.numerics import damped

d, n = sympy.symbols("d n", integer=True, positive=True)
a, b = sympy.symbols("a b")
A, B, G = (MatrixSymbol(name, d, d) for name in "ABG")
X, x = MatrixSymbol("X", n, d), MatrixSymbol("x", d, 1)
ARGS = (A, B, G, X, x, a, b)
GIVEN = (Q.positive_definite(A), Q.positive_definite(B), a > 0)
STRUCTURES = ("dense", "diagonal", "kronecker", "blocks", "other blocks", "low rank", "damped")


class Formula(NamedTuple):
    expr: Any
    value: Any  # a function of a dict from the symbols to mpmath values


def letter(symbol):
    return Formula(symbol, lambda values: values[symbol])


def joined(build, compute, *parts):
    return Formula(build(*[p.expr for p in parts]), lambda values: compute(*[p.value(values) for p in parts]))


def same(function, *parts):
    return joined(function, function, *parts)


def product(*parts):
    return joined(MatMul, lambda *factors: reduce(operator.mul, factors), *parts)


def total(*parts):
    return joined(MatAdd, lambda *summands: reduce(operator.add, summands), *parts)


def transposed(part):
    return joined(Transpose, lambda m: m.T, part)


def inverse(part):
    return joined(Inverse, lambda m: m**-1, part)


def trace(part):
    return joined(Trace, lambda m: mpmath.fsum(m[i, i] for i in range(m.rows)), part)


def det(part):
    return joined(Determinant, mpmath.det, part)


def log(part):
    return joined(sympy.log, mpmath.log, part)


def root(matrix):
    values, vectors = mpmath.eigsy(matrix)
    return vectors * mpmath.diag([mpmath.sqrt(value) for value in values]) * vectors.T


IDENTITY = Formula(Identity(d), lambda values: mpmath.eye(values[A].rows))


class Formulas:
    """A and B are definite and a is positive, so that each formula is defined."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def one_of(self, *makers):
        return self.random.choice(makers)()

    def definite(self, depth):
        if not depth:
            return letter(self.random.choice([A, B]))
        inner = self.definite(depth - 1)
        return self.one_of(
            lambda: inner,
            lambda: inverse(inner),
            lambda: product(letter(a), inner),
            lambda: total(inner, self.definite(depth - 1)),
            lambda: total(inner, product(letter(a), IDENTITY)),
            lambda: total(inner, product(letter(x), transposed(letter(x)))),
            lambda: total(inner, product(transposed(letter(X)), letter(X))),
            lambda: product(letter(G), inner, transposed(letter(G))),
            lambda: joined(lambda m: MatPow(m, sympy.S.Half), root, inner),
        )

    def regular(self, depth):
        if not depth:
            return letter(self.random.choice([A, B, G]))
        inner = self.regular(depth - 1)
        exponent = self.random.choice([-2, 2, 3])
        return self.one_of(
            lambda: self.definite(depth),
            lambda: inverse(inner),
            lambda: transposed(inner),
            lambda: product(letter(b), inner),
            lambda: product(inner, self.regular(depth - 1)),
            lambda: joined(lambda m: MatPow(m, exponent), lambda m: m**exponent, inner),
        )

    def square(self, depth):
        return self.one_of(
            lambda: self.regular(depth),
            lambda: total(self.regular(depth), product(letter(b), self.regular(0))),
            lambda: product(*[self.regular(depth - 1) for _ in range(3)]),
        )

    def scalar(self, depth):
        return self.one_of(
            lambda: trace(self.square(depth)),
            lambda: trace(product(letter(X), self.square(depth), transposed(letter(X)))),
            lambda: trace(product(transposed(letter(x)), self.square(depth), letter(x))),
            lambda: det(self.regular(depth)),
            lambda: log(det(self.definite(depth))),
            lambda: log(det(product(self.definite(depth), inverse(self.definite(depth - 1))))),
        )

    def any(self):
        depth = self.random.choice([1, 2, 2, 3])
        return self.one_of(
            lambda: self.scalar(depth),
            lambda: self.scalar(depth),
            lambda: same(lambda p, q, c: p * c - q / 3, self.scalar(1), self.scalar(depth), letter(b)),
            lambda: self.square(depth),
            lambda: product(letter(X), self.square(depth), letter(x)),
            lambda: joined(sympy.exp, mpmath.expm, product(letter(b), self.regular(0))),
        )


def eighths(rng, *shape):
    """Entries whose sums and products float64 holds exactly."""
    return rng.integers(-8, 9, shape) / 8


def definite(rng, size):
    factor = eighths(rng, size, size)
    return factor @ factor.T + np.eye(size)


def structure(rng, kind):
    """A definite 6×6 argument, and the same written out."""
    small, large, values, thin = definite(rng, 2), definite(rng, 3), 2 + eighths(rng, 6), eighths(rng, 6, 2)
    match kind:
        case "diagonal":
            return Diagonal(values), np.diag(values)
        case "kronecker":
            return Kronecker(small, large), np.kron(small, large)
        case "blocks":
            whole = scipy.linalg.block_diag(np.kron(small, large[:2, :2]), np.diag(values[:2]))
            return BlockDiagonal(Kronecker(small, large[:2, :2]), Diagonal(values[:2])), whole
        case "other blocks":
            return BlockDiagonal([[2]], large, [[3]], [[1]]), scipy.linalg.block_diag(2, large, 3, 1)
        case "low rank":
            return LowRank(thin, 0.75), thin @ thin.T + 0.75 * np.eye(6)
        case "damped":
            return damped(Kronecker(small, large), 0.5), np.kron(small, large) + np.eye(6) / 2
    whole = definite(rng, 6)
    return whole, whole


def arguments(seed, kinds=None):
    """Values for ARGS, and a dict of the same in mpmath."""
    rng = np.random.default_rng(seed)
    first = rng.choice(STRUCTURES)
    kinds = kinds or (first, rng.choice([first, rng.choice(STRUCTURES)]))
    pairs = [structure(rng, kind) for kind in kinds]
    pairs += [
        (array, array) for array in (eighths(rng, 6, 6) / 4 + 2 * np.eye(6), eighths(rng, 4, 6), eighths(rng, 6, 1))
    ]
    numbers = [Fraction(int(rng.integers(1, 20)), 8), Fraction(int(rng.choice([-5, -3, 3, 7])), 8)]
    exact = [mpmath.matrix(whole.tolist()) for _, whole in pairs] + [mpmath.mpf(float(number)) for number in numbers]
    return [given for given, _ in pairs] + numbers, dict(zip(ARGS, exact, strict=True))


def entries(value):
    """Any back end's result, as a flat list."""
    if isinstance(value, Diagonal):
        return entries(np.diag(value.values))
    if isinstance(value, Kronecker | BlockDiagonal):
        parts = [np.array(entries(part), object) for part in value.parts]
        parts = [part.reshape(round(len(part) ** 0.5), -1) for part in parts]
        return entries(reduce(np.kron, parts) if isinstance(value, Kronecker) else scipy.linalg.block_diag(*parts))
    return np.array(value.tolist() if hasattr(value, "tolist") else value, object).ravel().tolist()
