"""The normal form: a sum of words in matrix letters, each with a rational and a product of scalar atoms before it.

A term equals its normal form wherever the term is defined, and every atom and power in the normal form is defined
there. That is what lets A A⁻¹ and x/x cancel; `replay` checks the domain of each term before it normalises it.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from math import floor, gcd, lcm
from typing import Any, NamedTuple

from .budget import Exhausted, arithmetic, spend
from .domain import canonical
from .terms import BINDERS, SCALAR, Shape, Size, Term, bits, dimension

Rational = int | Fraction
Monomial = tuple[tuple[int, Rational], ...]  # (atom, exponent), sorted; a fractional exponent implies atom ≥ 0
Word = tuple[int, ...]  # a letter is 4·atom + INVERTED + TRANSPOSED; the empty word is 1 or the identity
Poly = dict[tuple[Monomial, Word], Rational]  # never changed once returned
Frozen = frozenset[tuple[tuple[Monomial, Word], Rational]]

TRANSPOSED, INVERTED = 1, 2
UNIT: Poly = {((), ()): 1}
MAX_BITS = 100_000
_SMALL = 2**32


class Atom(NamedTuple):
    """What the algebra cannot look into. `whole` is a scalar sum that stands in a denominator or under a root."""

    op: str  # term trace whole log det exp inv sqrt pow apply item
    data: Any
    shape: Shape
    args: tuple[tuple[Frozen, Shape], ...] = ()


def frozen(poly: Poly) -> Frozen:
    return frozenset(poly.items())


class _Hashed(Fraction):
    """Normal forms are keys, and a plain Fraction works out a modular inverse each time that it is hashed."""

    __slots__ = ("hash",)
    hash: int

    def __hash__(self) -> int:  # type: ignore[override]
        return self.hash


@lru_cache(maxsize=4096)
def _fraction(numerator: int, denominator: int) -> Fraction:
    value = _Hashed(numerator, denominator)
    value.hash = Fraction.__hash__(value)
    return value


def rational(value: Rational) -> Rational:
    if type(value) is int or type(value) is _Hashed:
        return value
    numerator, denominator = value.as_integer_ratio()
    if denominator == 1:
        return numerator
    return _fraction(numerator, denominator) if abs(numerator) + denominator < _SMALL else value


def constant(poly: Poly) -> Rational | None:
    """c, where the normal form is c or c·I."""
    return poly.get(((), ())) if len(poly) == 1 else None if poly else 0


def scaled(poly: Poly, factor: Rational) -> Poly:
    if type(factor) is int and factor == -1:
        return {key: -value if type(value) is int else rational(-value) for key, value in poly.items()}
    return {key: rational(value * factor) for key, value in poly.items()} if factor else {}


def plus(*polys: Poly) -> Poly:
    result: Poly = polys[0].copy() if polys else {}  # a copy hashes no key again
    for poly in polys[1:]:
        for key, value in poly.items():
            result[key] = value if (before := result.get(key)) is None else before + value
    return result if all(result.values()) else {key: value for key, value in result.items() if value}


def minus(left: Poly, right: Poly) -> Poly:
    return plus(left, {key: -value for key, value in right.items()}) if right else left


def merged(left: Monomial, right: Monomial) -> Monomial:
    if not left or not right:
        return left or right
    if left[-1][0] < right[0][0]:
        return left + right
    if right[-1][0] < left[0][0]:
        return right + left
    exponents = dict(left)
    for atom, exponent in right:
        if total := rational(exponents.pop(atom) + exponent) if atom in exponents else exponent:
            exponents[atom] = total
    return tuple(sorted(exponents.items()))


def _tidied(poly: Poly) -> Poly:
    """Without zeros, and with whole numbers as integers."""
    poly = {key: rational(value) for key, value in poly.items() if value}
    for value in poly.values():
        if value.numerator.bit_length() > MAX_BITS or value.denominator.bit_length() > MAX_BITS:
            raise Exhausted
    return poly


def content(poly: Poly) -> Rational:
    """The positive rational that leaves coprime integer coefficients."""
    values = poly.values()
    return rational(Fraction(gcd(*(v.numerator for v in values)), lcm(*(v.denominator for v in values))))


class Algebra:
    """A table of atoms, and arithmetic on normal forms over it. `symmetric` lists symbols known to be so."""

    def __init__(self, symmetric: Iterable[Term], budget: int) -> None:
        self.symmetric_symbols = frozenset(symmetric)
        self.budget = budget
        self.atoms: list[Atom] = []
        self.symmetric: set[int] = set()
        self.wholes: dict[int, Poly] = {}
        self._ids: dict[Atom, int] = {}
        self._forms: dict[Term, Poly] = {}
        self._traces: dict[Word, int] = {}

    def spend(self, work: int) -> None:
        self.budget -= work
        if self.budget < 0:
            raise Exhausted

    def normal(self, term: Term) -> Poly:
        if (poly := self._forms.get(term)) is None:
            self.spend(1)
            poly = self._forms[term] = self.expanded(self._normal(term))
        return poly

    def _normal(self, term: Term) -> Poly:
        op, shape = term.op, term.shape
        if op in ("number", "identity", "zero"):
            return scaled(UNIT, term.data if op == "number" else int(op == "identity"))
        if op in BINDERS or (not term.args and op not in ("apply", "item")):
            atom = Atom("term", canonical(term), shape)
            return self.of_atom(self.intern(atom, term in self.symmetric_symbols))
        if op == "named":
            return self.normal(term.args[0])
        args = [self.normal(arg) for arg in term.args]
        match op:
            case "add":
                return plus(*args)
            case "neg":
                return scaled(args[0], -1)
            case "mul":
                return self.product(*args)
            case "div":
                return self.product(args[0], self.inverse(args[1], SCALAR))
            case "inv":
                return self.inverse(args[0], shape)
            case "transpose":
                return self.transposed(args[0])
            case "trace":
                return self.trace(args[0], term.args[0].shape[0])
            case "abs" | "norm":
                gram = self.product(self.transposed(args[0]), args[0])
                return self.power(self.expanded(self.trace(gram, term.args[0].shape[1])), Fraction(1, 2), SCALAR)
            case "sqrt":
                return self.power(args[0], Fraction(1, 2), shape)
            case "pow" if (exponent := constant(args[1])) is not None and (shape == SCALAR or 2 * exponent % 1 == 0):
                return self.power(args[0], exponent, shape)
            case "det":
                operand = term.args[0].shape
                return args[0] if operand == SCALAR else self._function("det", args[0], operand)
            case "exp":
                return self._scalar_exp(args[0]) if shape == SCALAR else self._function("exp", args[0], shape)
        keys = tuple((frozen(poly), arg.shape) for poly, arg in zip(args, term.args, strict=True))
        return self.of_atom(self.intern(Atom(op, term.data, shape, keys)))

    def intern(self, atom: Atom, symmetric: bool = False) -> int:
        if (number := self._ids.setdefault(atom, len(self.atoms))) == len(self.atoms):
            if symmetric:
                self.symmetric.add(number)
            self.atoms.append(atom)
        return number

    def of_atom(self, atom: int) -> Poly:
        return {(((atom, 1),), ()): 1} if self.atoms[atom].shape == SCALAR else {((), (4 * atom,)): 1}

    def letter_shape(self, letter: int) -> Shape:
        rows, columns = self.atoms[letter >> 2].shape
        return (columns, rows) if letter & TRANSPOSED else (rows, columns)

    def product(self, first: Poly, *factors: Poly) -> Poly:
        one = 1  # a Fraction is slow even to multiply by it
        for factor in factors:
            self.spend(len(first) * len(factor))
            result: Poly = {}
            for (left_scalars, left), a in first.items():
                for (right_scalars, right), b in factor.items():
                    key = merged(left_scalars, right_scalars), left or right
                    if left and right:
                        scalars, word = self._joined(left, right)
                        key = merged(key[0], scalars), word
                    value = a if b is one else b if a is one else a * b
                    result[key] = value if (before := result.get(key)) is None else before + value
            first = result
            for value in result.values():
                if type(value) is not int or not value or value.bit_length() > MAX_BITS:
                    first = _tidied(result)
                    break
        return first

    def _joined(self, left: Word, right: Word) -> tuple[Monomial, Word]:
        """Cancel A A⁻¹ at the joint, and take out a row times a column, which is a scalar."""
        self.spend((len(left) + len(right)) // 8)
        while left and right and left[-1] ^ right[0] == INVERTED:
            left, right = left[:-1], right[1:]
        for start, letter in enumerate(left):
            if self.letter_shape(letter)[0] == 1:
                for end, other in enumerate(right, 1):
                    if self.letter_shape(other)[1] == 1:
                        return ((self._trace_atom(left[start:] + right[:end]), 1),), left[:start] + right[end:]
        return (), left + right

    def flipped(self, word: Word) -> Word:
        return tuple([letter if letter >> 2 in self.symmetric else letter ^ TRANSPOSED for letter in reversed(word)])

    def transposed(self, poly: Poly) -> Poly:
        return {(scalars, self.flipped(word)): value for (scalars, word), value in poly.items()}

    def _trace_atom(self, word: Word) -> int:
        self.spend(len(word) ** 2 // 8)
        if (atom := self._traces.get(word)) is None:
            least = min(turn[k:] + turn[:k] for turn in (word, self.flipped(word)) for k in range(len(word)))
            atom = self._traces[word] = self.intern(Atom("trace", least, SCALAR))
        return atom

    def trace(self, poly: Poly, size: Size) -> Poly:
        parts = []
        for (scalars, word), value in poly.items():
            while word and word[0] ^ word[-1] == INVERTED:
                word = word[1:-1]
            traced = self.of_atom(self._trace_atom(word)) if word else self.normal(dimension(size))
            parts.append(self.product({(scalars, ()): value}, traced))
        return plus(*parts)

    def _function(self, op: str, poly: Poly, shape: Shape) -> Poly:
        """det, exp, inv or sqrt of a matrix, reusing the atom of the transposed or negated matrix."""
        result_shape = SCALAR if op == "det" else shape
        turned = self.transposed(poly)
        for factor in (1, -1) if op in ("exp", "inv") else (1,):
            for variant, flag in ((poly, 0), (turned, TRANSPOSED)):
                known = self._ids.get(Atom(op, None, result_shape, ((frozen(scaled(variant, factor)), shape),)))
                if known is not None and op == "det":
                    return self.of_atom(known)
                if known is not None:
                    letter = 4 * known + (0 if known in self.symmetric else flag)
                    return {((), (letter + INVERTED,)): 1} if (op, factor) == ("exp", -1) else {((), (letter,)): factor}
        atom = Atom(op, None, result_shape, ((frozen(poly), shape),))
        return self.of_atom(self.intern(atom, op == "sqrt" or turned == poly))

    def _scalar_exp(self, poly: Poly) -> Poly:
        result = UNIT
        for (scalars, _), value in poly.items():
            if len(scalars) == 1 and scalars[0][1] == 1 and (inner := self.atoms[scalars[0][0]]).op == "log":
                factor = self.power(dict(inner.args[0][0]), value, SCALAR)
            else:
                factor = {(((self.intern(Atom("exp", scalars, SCALAR)), value),), ()): 1}
            result = self.product(result, factor)
        return result

    def _whole(self, poly: Poly, exponent: Rational) -> Poly:
        atom = self.intern(Atom("whole", None, SCALAR, ((frozen(poly), SCALAR),)))
        self.wholes[atom] = poly
        return {(((atom, rational(exponent)),), ()): 1}

    def inverse(self, poly: Poly, shape: Shape) -> Poly:
        if not poly:
            raise ZeroDivisionError
        if len(poly) > 1:
            size = content(poly) * (1 if poly[min(poly)] > 0 else -1)
            primitive = scaled(poly, Fraction(1) / size)
            result = self._whole(primitive, -1) if shape == SCALAR else self._function("inv", primitive, shape)
            return scaled(result, Fraction(1) / size)
        [((scalars, word), value)] = poly.items()
        result = {(tuple((atom, rational(-exponent)) for atom, exponent in scalars), ()): rational(Fraction(1) / value)}
        if any(self.letter_shape(letter) != shape for letter in word):
            return self.product(result, self._function("inv", {((), word): 1}, shape))
        for letter in reversed(word):  # square factors of an invertible product are invertible
            atom = self.atoms[letter >> 2]
            if atom.op == "inv":
                inner = dict(atom.args[0][0])
                result = self.product(result, self.transposed(inner) if letter & TRANSPOSED else inner)
            else:
                result = self.product(result, {((), (letter ^ INVERTED,)): 1})
        return result

    def power(self, poly: Poly, exponent: Rational, shape: Shape) -> Poly:
        """A rational power of a scalar, or a whole or half-integer power of a matrix."""
        if exponent.denominator > 1:
            if shape == SCALAR:
                return self._root(poly, exponent)
            return self.power(self._function("sqrt", poly, shape), exponent.numerator, shape)
        if exponent < 0:
            return self.power(self.inverse(poly, shape), -exponent, shape)
        result = UNIT
        for bit in bin(int(exponent))[2:]:
            result = self.product(result, result, poly) if bit == "1" else self.product(result, result)
        return result

    def _root(self, poly: Poly, exponent: Rational) -> Poly:
        if not poly:
            return {}
        size = content(poly)
        poly = scaled(poly, Fraction(1) / size)
        ((scalars, _), value), *others = poly.items()
        if not others and value == 1 and (not scalars or (len(scalars) == 1 and scalars[0][1] % 2 != 0)):
            # With an exponent that is not even, a power that is not negative has a base that is not negative.
            result: Poly = {(tuple((atom, rational(inner * exponent)) for atom, inner in scalars), ()): 1}
        else:
            result = self._whole(poly, exponent)
        for rest, direction in ((size.numerator, 1), (size.denominator, -1)):
            divisor = 2
            while rest > 1:
                self.spend(1)
                if rest % divisor:
                    divisor = divisor + 1 if divisor < 200 else rest
                else:
                    rest //= divisor
                    result = self.product(result, self._whole({((), ()): divisor}, direction * exponent))
        return result

    def expanded(self, poly: Poly) -> Poly:
        """Multiply out each `whole` whose exponent has reached 1, and take roots of numbers out of denominators."""
        while wholes := self.wholes:
            due = [atom for scalars, _ in poly for atom, k in scalars if atom in wholes and self._excess(atom, k)]
            if not due:
                break
            atom, parts = max(due), []
            for (scalars, word), value in poly.items():
                times = self._excess(atom, dict(scalars).get(atom, 0))
                rest: Poly = {(merged(scalars, ((atom, -times),)) if times else scalars, word): value}
                parts.append(self.product(rest, self.power(self.wholes[atom], times, SCALAR)))
            poly = plus(*parts)
        return poly

    def _excess(self, atom: int, exponent: Rational) -> int:
        whole = floor(exponent)
        return whole if whole >= 1 or (whole and constant(self.wholes[atom])) else 0

    def denominator(self, poly: Poly) -> Monomial:
        """The power of the outermost `whole` that clears it from the denominators, if one stands there."""
        if not (wholes := self.wholes):
            return ()
        below = [(atom, -floor(e)) for scalars, _ in poly for atom, e in scalars if atom in wholes and e.numerator < 0]
        return (max(below),) if below else ()

    def is_zero(self, poly: Poly) -> bool:
        while multiplier := self.denominator(poly):
            poly = self.expanded(self.product(poly, {(multiplier, ()): 1}))
        return not self.expanded(poly)


def weight(poly: Poly) -> int:
    """The work of one pass over a normal form. Its words and numbers can be long, and denominators multiply up."""
    work = denominators = 0
    for (scalars, word), value in poly.items():
        size = bits(value) + sum([bits(exponent) for _, exponent in scalars])
        work += 1 + len(scalars) + len(word) + len(word) ** 2 // 256 + arithmetic(size)
        denominators += value.denominator.bit_length() - 1
    return work + arithmetic(denominators)


class MeteredAlgebra(Algebra):
    """`budget` counts products of terms. This also pays for their size, each time that a normal form is used."""

    def normal(self, term: Term) -> Poly:
        poly = super().normal(term)
        spend(2 * weight(poly))
        return poly

    def _normal(self, term: Term) -> Poly:
        if term.op == "add":
            forms = map(self.normal, term.args)
            spend(arithmetic(sum(value.denominator.bit_length() - 1 for form in forms for value in form.values())))
        return super()._normal(term)

    def product(self, first: Poly, *factors: Poly) -> Poly:
        for factor in factors:
            spend(4 + (len(factor) + 1) * weight(first) + len(first) * weight(factor))
            first = super().product(first, factor)
        return first
