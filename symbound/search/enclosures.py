"""Rational bounds, good to about six digits, on the exponentials, logarithms and square roots of numbers."""

import math
from collections.abc import Iterator
from fractions import Fraction

from symbound.kernel import terms as t
from symbound.kernel.algebra import Poly, Rational, constant

from .forms import magnitude, single
from .order import added
from .workspace import Node, Workspace

HALVINGS = 24
MAX_EXPONENT = 100


def enclosures(ws: Workspace, polys: list[Poly]) -> Iterator[Node | None]:
    for atom, exponent in sorted({factor for poly in polys for scalars, _ in poly for factor in scalars}):
        entry = ws.atoms[atom]
        if entry.op == "exp" and entry.data == () and magnitude(exponent) <= MAX_EXPONENT:
            yield from _exponential(ws, exponent)
        elif entry.op == "log" and (value := constant(ws.argument(atom)[0])) and value > 0:
            yield from _logarithm(ws, value)
        elif entry.op == "whole" and exponent == Fraction(1, 2) and (value := constant(ws.wholes[atom])) and value > 0:
            root, scale = ws.term(single(((atom, exponent),))), 10**7
            below = Fraction(math.isqrt(int(value * scale**2)), scale)
            yield ws.apply("le_of_mul_self_le", root, t.number(below))
            yield ws.apply("le_of_mul_self_le", t.number(below + Fraction(1, scale)), root)


def _rounded_down(value: Fraction) -> Fraction:
    unit = Fraction(2) ** (value.numerator.bit_length() - value.denominator.bit_length() - 60)
    return value // unit * unit


def _from_below(ws: Workspace, power: Rational) -> Node:
    """e^q ≥ (1 + q/n)ⁿ, by squaring again and again."""
    exponent = Fraction(power) / 2**HALVINGS
    node, bound = ws.derive("add_one_le_exp", [t.number(exponent)]), 1 + exponent
    for _ in range(HALVINGS):
        terms = [t.exp(t.number(exponent)), t.number(bound), t.TWO]
        node = ws.derive("pow_le_pow", terms, node, *(ws.of_constant(single(value=k)) for k in (bound, 2)))
        exponent, square, bound = 2 * exponent, bound**2, _rounded_down(bound**2)
        node = added(ws, node, ws.of_constant(single(value=square - bound))) if square != bound else node
    return node


def _exponential(ws: Workspace, power: Rational) -> Iterator[Node]:
    yield _from_below(ws, power)
    yield ws.times(ws.derive("exp_pos", [t.number(power)]), _from_below(ws, -power))


def _logarithm(ws: Workspace, value: Rational) -> Iterator[Node | None]:
    """From the tangents at e^r, for an r near the logarithm."""
    near = Fraction(math.log(value.numerator) - math.log(value.denominator)).limit_denominator(10**4)
    if 0 < abs(near) <= MAX_EXPONENT:
        point = t.exp(t.number(near))
        yield from (ws.apply("log_det_le", t.number(value), point), ws.apply("log_det_le", point, t.number(value)))
        yield from _exponential(ws, near)
        yield from _exponential(ws, -near)
