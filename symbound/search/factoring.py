"""Scalar normal forms as products of irreducible factors."""

from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import NamedTuple

from symbound.kernel.algebra import Poly, Rational, content, frozen, merged, rational, scaled
from symbound.kernel.terms import SCALAR

from .forms import Forms, Key, common_scalars, magnitude, raised, ratio, single

MAX_DEGREE = 64


class Factored(NamedTuple):
    value: Rational
    factors: list[tuple[Poly, Rational]]  # each an atom or a sum, with its exponent


def factor(forms: Forms, poly: Poly) -> Factored:
    """Equal to `poly` once denominators are cleared."""
    exponents: dict[object, tuple[Poly, Rational]] = {}
    value = _collect(forms, poly, 1, exponents)
    return Factored(value, [entry for entry in exponents.values() if entry[1]])


def _collect(forms: Forms, poly: Poly, times: int, found: dict[object, tuple[Poly, Rational]]) -> Rational:
    def note(base: Poly, exponent: Rational) -> None:
        key = frozen(base)
        found[key] = (base, rational(found.get(key, (base, 0))[1] + exponent * times))

    value: Rational = 1
    while multiplier := forms.denominator(poly):
        [(atom, exponent)] = multiplier
        poly = forms.expanded(forms.product(poly, single(multiplier)))
        value *= _collect(forms, forms.wholes[atom], -int(exponent) * times, found)
    if not poly:
        return 0
    common = common_scalars(poly)
    for atom, exponent in common:
        if atom in forms.wholes or forms.atoms[atom].op == "exp":
            note(single(((atom, exponent),)), 1)
        else:
            note(single(((atom, 1),)), exponent)
    divisor = raised(common, -1)
    rest: Poly = {(merged(scalars, divisor), ()): v for (scalars, _), v in poly.items()}
    size, pieces, work = _irreducible(tuple(rest.items()))
    forms.spend(work)
    for piece, exponent in pieces:
        note(piece, exponent)
    return rational(value * (size if times == 1 else Fraction(size) ** times))


def _primitive(poly: Poly) -> tuple[Rational, Poly]:
    size = content(poly) * (1 if poly[min(poly)] > 0 else -1)
    return size, scaled(poly, ratio(1, size))


@lru_cache(maxsize=2048)
def _irreducible(terms: tuple[tuple[Key, Rational], ...]) -> tuple[Rational, list[tuple[Poly, int]], int]:
    """The content, the factors and the work that they cost."""
    size, poly = _primitive(dict(terms))
    if len(poly) == 1:
        return size, [], 0
    monomials = [dict(scalars) for scalars, _ in poly]
    atoms = sorted({atom for monomial in monomials for atom in monomial})
    units = [lcm(*(monomial.get(atom, 0).denominator for monomial in monomials)) for atom in atoms]
    rows = [tuple(int(m.get(atom, 0) * unit) for atom, unit in zip(atoms, units, strict=True)) for m in monomials]
    columns = list(zip(*rows, strict=True))
    linear_in_one_term = any(sum(column) == 1 for column in columns)
    if linear_in_one_term or max(map(max, rows)) > MAX_DEGREE or len(poly) > 400:
        return size, [(poly, 1)], 0

    from flint import fmpz_mpoly_ctx

    work = len(poly) * len(atoms)
    ring = fmpz_mpoly_ctx.get(("x", len(atoms)), "lex")
    if max(map(magnitude, poly.values())) >= 2**31:  # beyond this, python-flint fails to sort the factors
        return size, [(poly, 1)], work
    unit_factor, pieces = ring.from_dict({row: int(v) for row, v in zip(rows, poly.values(), strict=True)}).factor()
    size *= int(unit_factor)
    result = []
    for piece, exponent in pieces:
        back: Poly = {}
        for row, value in piece.to_dict().items():
            powers = zip(atoms, row, units, strict=True)
            back[tuple((atom, ratio(int(k), unit)) for atom, k, unit in powers if k), ()] = int(value)
        scale, back = _primitive(back)
        size *= scale ** int(exponent)
        result.append((back, int(exponent)))
    return size, result, work


def multiplied(forms: Forms, value: Rational, factors: list[tuple[Poly, Rational]]) -> Poly:
    powers = (forms.power(base, exponent, SCALAR) for base, exponent in factors)
    return forms.expanded(forms.product(scaled(single(), value), *powers))


def tidy(forms: Forms, poly: Poly) -> Poly:
    """One fraction in lowest terms, so that equal arguments give the same atom."""
    return multiplied(forms, *factor(forms, poly)) if forms.denominator(poly) else poly
