"""Looking into normal forms, and turning them back into terms."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from symbound.kernel import terms as t
from symbound.kernel.algebra import (
    INVERTED,
    TRANSPOSED,
    Algebra,
    Frozen,
    Monomial,
    Poly,
    Rational,
    Word,
    frozen,
    rational,
)
from symbound.kernel.terms import BINDERS, SCALAR, Shape, Size, Term

Key = tuple[Monomial, Word]
Factor = tuple[int, Rational]  # an atom with its exponent
Values = Mapping[int | Factor, Term]  # terms to put for atoms, or for particular powers of atoms
MAX_ALIKE = 4  # how many logarithms, determinants or roots of one sum are paired with each other


def single(scalars: Monomial = (), word: Word = (), value: Rational = 1) -> Poly:
    return {(scalars, word): rational(value)}


def raised(scalars: Monomial, exponent: Rational) -> Monomial:
    return tuple([(atom, rational(inner * exponent)) for atom, inner in scalars])


def magnitude(value: Rational) -> Rational:
    return -value if value < 0 else value


def ratio(a: Rational, b: Rational) -> Rational:
    if type(a) is int and type(b) is int:
        return Fraction(a, b) if a % b else a // b
    return rational(a / b)  # type: ignore[arg-type]


def by_word(poly: Poly) -> dict[Word, Poly]:
    """The scalar coefficient of each word."""
    groups: dict[Word, Poly] = {}
    for (scalars, word), value in poly.items():
        groups.setdefault(word, {})[scalars, ()] = value
    return groups


def common_scalars(poly: Poly) -> Monomial:
    """The monomial whose removal leaves every atom with a least exponent of 0."""
    if len(poly) == 1:
        return next(iter(poly))[0]
    monomials = [dict(scalars) for scalars, _ in poly]
    atoms = sorted({atom for monomial in monomials for atom in monomial})
    least = ((atom, min(monomial.get(atom, 0) for monomial in monomials)) for atom in atoms)
    return tuple(factor for factor in least if factor[1])


class Forms(Algebra):
    def __init__(self, symmetric: Iterable[Term], budget: int) -> None:
        super().__init__(symmetric, budget)
        self._terms: dict[tuple[Frozen, Shape], Term] = {}
        self._atom_terms: dict[int, Term] = {}
        self.spellings: dict[int, Term] = {}  # atoms as they were written, where rebuilding them would lose the domain
        self._inner: dict[int, frozenset[int]] = {}

    def argument(self, atom: int, position: int = 0) -> tuple[Poly, Shape]:
        key, shape = self.atoms[atom].args[position]
        return dict(sorted(key)), shape

    def word_shape(self, word: Word) -> Shape:
        return self.letter_shape(word[0])[0], self.letter_shape(word[-1])[1]

    def of_word(self, word: Word) -> Poly:
        """The normal form of any run of letters whose sizes fit, such as a rotation of a trace."""
        return self.product(single(), *(single((), (letter,)) for letter in word))

    def turns(self, word: Word) -> list[Word]:
        """Every word with the same trace by rotation and transposition."""
        sides = (word, self.flipped(word))
        return list(dict.fromkeys(side[k:] + side[:k] for side in sides for k in range(len(word))))

    def binder(self, atom: int) -> Term | None:
        entry = self.atoms[atom]
        return entry.data if entry.op == "term" and entry.data.op in BINDERS else None

    def atoms_in(self, poly: Poly) -> list[int]:
        """The atoms and letters of a normal form, with the letters inside its traces."""
        found: set[int] = set()
        for scalars, word in poly:
            for letter in word:
                found.add(letter >> 2)
            for atom, _ in scalars:
                if atom not in found:
                    found.add(atom)
                    if (entry := self.atoms[atom]).op == "trace":
                        found.update([letter >> 2 for letter in entry.data])
        return sorted(found)

    def inside(self, atom: int) -> frozenset[int]:
        """The atom, and all that it depends on at any depth."""
        if atom not in self._inner:
            entry = self.atoms[atom]
            polys = [dict(key) for key, _ in entry.args]
            if entry.op == "trace":
                polys = [single((), entry.data)]
            elif entry.op == "exp" and not entry.args:
                polys = [single(entry.data)]
            elif binder := self.binder(atom):
                polys = [self.normal(variable) for variable in sorted(binder.free, key=lambda v: v.data)]
            self._inner[atom] = frozenset([atom]).union(*map(self.all_inside, polys))
        return self._inner[atom]

    def all_inside(self, poly: Poly) -> frozenset[int]:
        return frozenset().union(*map(self.inside, self.atoms_in(poly)))

    def term(self, poly: Poly, shape: Shape = SCALAR, values: Values | None = None) -> Term:
        """A term with this normal form."""
        if not poly:
            return t.zero(shape)
        key = (frozen(poly), shape)
        if values is None and key in self._terms:
            return self._terms[key]
        self.spend(len(poly))
        summands = []
        for (scalars, word), value in sorted(poly.items(), key=lambda item: (item[1] < 0, item[0])):
            factors = self.factor_terms(scalars, values) + [self.letter_term(letter, values) for letter in word]
            if not word and shape != SCALAR:
                factors.append(t.identity(shape[0]))
            if abs(value) != 1 or not factors:
                factors.insert(0, t.number(abs(value)))
            summands.append(t.mul(*factors) if value > 0 else t.neg(t.mul(*factors)))
        result = t.add(*summands)
        if values is None:
            self._terms[key] = result
        return result

    def factor_terms(self, scalars: Monomial, values: Values | None = None) -> list[Term]:
        factors: list[Term] = []
        exponent_of_e: Poly = {}
        for atom, exponent in scalars:
            entry = self.atoms[atom]
            if values and (atom, exponent) in values:
                factors.append(values[atom, exponent])
            elif entry.op == "exp":
                exponent_of_e[entry.data, ()] = exponent
            elif entry.op == "whole" and exponent.denominator == 1 and not self.is_plain_denominator(atom):
                factors.append(t.power(t.sqrt(self.atom_term(atom)), t.number(2 * exponent)))
            elif entry.op == "term" and t.is_integer(entry.data) and exponent in (2, 3, 4) and not values:
                factors += [entry.data] * int(exponent)  # stays an integer by its form
            else:
                base = self.atom_term(atom, values)
                factors.append(base if exponent == 1 else t.power(base, t.number(exponent)))
        return [*factors, t.exp(self.term(exponent_of_e))] if exponent_of_e else factors

    def is_plain_denominator(self, atom: int) -> bool:
        """Whether dividing by this `whole` gives the same atom back."""
        poly = self.wholes[atom]
        return len(poly) > 1 and poly[min(poly)] > 0

    def letter_term(self, letter: int, values: Values | None = None) -> Term:
        result = self.atom_term(letter >> 2, values)
        if letter & INVERTED:
            is_exp = self.atoms[letter >> 2].op == "exp" and not (values and letter >> 2 in values)
            result = t.exp(t.neg(result.args[0])) if is_exp else t.inv(result)
        return t.transpose(result) if letter & TRANSPOSED else result

    def word_term(self, word: Word, size: Size = 1) -> Term:
        return t.mul(*map(self.letter_term, word)) if word else t.identity(size)

    def atom_term(self, atom: int, values: Values | None = None) -> Term:
        if values and atom in values:
            return values[atom]
        if atom in self.spellings:
            return self.spellings[atom]
        op, data, shape, args = self.atoms[atom]
        if op == "term":
            return data
        if op == "trace":
            return t.trace(t.mul(*(self.letter_term(letter, values) for letter in data)))
        if op == "exp" and not args:
            return t.exp(self.term(single(data)))
        if atom not in self._atom_terms:
            operands = tuple(self.term(dict(key), operand_shape) for key, operand_shape in args)
            stated = shape if op in ("apply", "item") else SCALAR
            self._atom_terms[atom] = operands[0] if op == "whole" else t.make(op, operands, data, stated)
        return self._atom_terms[atom]
