"""One term of a normal form as a person writes it: η/(2|S|) tr(CA⁻¹), and not ½ η |S|⁻¹ tr(A⁻¹C)."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction

from symbound.kernel import terms as t
from symbound.kernel.algebra import (
    INVERTED,
    TRANSPOSED,
    Exhausted,
    Frozen,
    Monomial,
    Poly,
    Rational,
    Word,
    constant,
    frozen,
    merged,
    plus,
    scaled,
)
from symbound.kernel.terms import SCALAR, Shape, Term
from symbound.search.factoring import factor as factorised
from symbound.search.factoring import multiplied
from symbound.search.forms import Forms, magnitude, single
from symbound.solving.length import is_plain, length

BUDGET = 20_000  # for one normal form, in the units of the search
HALF = Fraction(1, 2)


def has_binder(term: Term) -> bool:
    return any(part.op in t.BINDERS for part in t.subterms(term))


def negated(term: Term) -> Term:
    return term.args[0] if term.op == "neg" else t.neg(term)


def summed(summands: Iterable[Term]) -> Term:
    """Without inner brackets, and opening with a positive term if there is one."""
    flat = [part for term in summands for part in (term.args if term.op == "add" else [term])]
    first = next((n for n, term in enumerate(flat) if term.op != "neg"), 0)
    return t.add(flat[first], *flat[:first], *flat[first + 1 :])


@dataclass
class Product:
    value: Rational = 1
    above: list[Term] = field(default_factory=list)  # scalars
    below: list[Term] = field(default_factory=list)
    matrices: list[Term] = field(default_factory=list)

    def put(self, base: Term, exponent: Rational = 1) -> None:
        if base.op == "neg" and exponent.denominator == 1:
            base, self.value = base.args[0], -self.value if exponent % 2 else self.value
        size = magnitude(exponent)
        if size == 1 and base.op == "number" and base.data:
            self.value *= base.data**exponent
            return
        if size == 1 and base.op in ("mul", "div") and all(part.shape == SCALAR for part in base.args):
            for position, part in enumerate(base.args):
                self.put(part, -exponent if position and base.op == "div" else exponent)
            return
        power = base if size == 1 else t.sqrt(base) if size == HALF else t.power(base, t.number(size))
        (self.above if exponent > 0 else self.below).append(power)

    def append(self, matrix: Term) -> None:
        if matrix.op == "neg":
            matrix, self.value = matrix.args[0], -self.value
        parts = matrix.args if matrix.op == "mul" else (matrix,)
        for scalar in (part for part in parts if part.shape == SCALAR):
            self.put(scalar)
        self.matrices += [part for part in parts if part.shape != SCALAR]

    def term(self) -> Term:
        top, bottom = ([t.number(n)] * (n != 1) for n in (abs(self.value.numerator), self.value.denominator))
        above, below = sorted(self.above, key=_place), sorted(self.below, key=_place)
        matrices = [m for m in self.matrices if m.op != "identity"] or self.matrices[:1]
        plain = [factor for factor in above if is_plain(factor)]
        rest = [factor for factor in above if not is_plain(factor)]
        if not below and not bottom:
            factors = [*top, *above]
        elif not matrices and all(_is_short_bracket(factor) for factor in rest):
            factors = [t.div(_joined(top + above), _joined(bottom + below))]
            factors = factors if above or below else [t.number(magnitude(self.value))]
        elif not below and not plain:
            factors = [t.number(magnitude(self.value)), *rest]
        elif all(map(is_plain, below)) and (plain or matrices or sum(map(length, rest)) > 60):
            factors = [t.div(_joined(top + plain), _joined(bottom + below)), *rest]
        elif not top and not above and len(matrices) == 1:
            factors, matrices = [t.div(matrices[0], _joined(bottom + below))], []
        else:
            factors = [t.div(_joined(top + above), _joined(bottom + below))]
        result = _joined(factors, matrices)
        return t.neg(result) if self.value < 0 else result


def _is_short_bracket(factor: Term) -> bool:
    base = factor.args[0] if factor.op == "pow" else factor
    return base.op == "add" and len(base.args) <= 3 and all(map(is_plain, base.args))


def _joined(scalars: Sequence[Term], matrices: Sequence[Term] = ()) -> Term:
    """A product such as xᵀAx needs brackets only beside another, or before a matrix."""
    if not matrices and sum(factor.op == "mul" for factor in scalars) == 1:
        scalars = [part for factor in scalars for part in (factor.args if factor.op == "mul" else [factor])]
    return t.mul(*scalars, *matrices) if scalars or matrices else t.ONE


def _place(factor: Term) -> int:
    """Numbers, π, letters and brackets come before functions, and what would swallow its neighbour comes last."""
    if factor.op == "pow" and t.literal(factor.args[1]) is not None:
        return _place(factor.args[0])
    if is_plain(factor) and factor.op != "sqrt":
        return {"number": 0, "pi": 1, "dimension": 2, "item": 4}.get(factor.op, 3)
    return {"add": 5, "sqrt": 6, "log": 8, "exp": 9, "mul": 10, "sum": 11}.get(factor.op, 7)


class Products(Forms, ABC):
    """Spells single terms. Where a part has the normal form of a part of the `sources`, it is spelled as there."""

    def __init__(self, symmetric: Iterable[Term], sources: Sequence[Term]) -> None:
        super().__init__(symmetric, BUDGET)
        self.parts = list(t.subterms(*sources))
        self.uses_norms = any(part.op == "norm" for part in self.parts)
        self.spelled: dict[Term, Term] = {}  # for an atom that is a term
        self.written: dict[tuple[Frozen, Shape], Term] = {}
        for part in sorted(self.parts, key=lambda part: bool(part.args) and part.op != "item"):
            if not has_binder(part):
                self.note(part)  # letters first, which numbers them in order of appearance

    @abstractmethod
    def express(self, poly: Poly, shape: Shape = SCALAR) -> Term: ...

    def note(self, term: Term) -> None:
        self.budget = BUDGET // 10
        with suppress(Exhausted, ZeroDivisionError):
            key = frozen(self.normal(term)), term.shape
            self.written[key] = min(self.written.get(key, term), term, key=length)
        self.budget = BUDGET

    def is_written(self, poly: Poly) -> bool:
        return any((frozen(scaled(poly, sign)), SCALAR) in self.written for sign in (1, -1))

    def signed(self, poly: Poly, shape: Shape = SCALAR) -> Term:
        """The sum, or minus its opposite where that is how it was written or is shorter."""
        opposite = scaled(poly, -1)
        if len(poly) == 1 or (frozen(poly), shape) in self.written and (frozen(opposite), shape) not in self.written:
            return self.express(poly, shape)
        straight, turned = self.express(poly, shape), self.express(opposite, shape)
        is_written = (frozen(opposite), shape) in self.written and (frozen(poly), shape) not in self.written
        return negated(turned) if length(turned) < length(straight) + is_written else straight

    def monomial(self, value: Rational, scalars: Monomial, word: Word = ()) -> Product:
        product, powers = Product(value), dict(scalars)
        self._put_general_powers(product, powers)
        radicands: dict[int, list[Term]] = {1: [], -1: []}
        for atom, exponent in powers.items():
            root = self.written.get((frozen(single(((atom, HALF),))), SCALAR))
            number = constant(self.wholes[atom]) if atom in self.wholes else None
            if number and exponent == HALF and product.value.denominator % number == 0:
                product.value, exponent = product.value * number, -HALF  # √2/2 is 1/√2
            if (root and root.op in ("norm", "abs")) or (root := self._norm(atom, exponent)):
                product.put(root, 2 * exponent)
            elif magnitude(exponent) == HALF:
                radicands[int(2 * exponent)].append(self._scalar(atom))
            elif atom in self.wholes and exponent.denominator == 1:
                product.put(self.signed(self.wholes[atom]), exponent)
            else:
                product.put(self._scalar(atom), exponent)
        if radicands[1]:
            product.put(Product(1, radicands[1], radicands[-1]).term(), HALF)
        elif radicands[-1]:
            product.put(Product(1, radicands[-1]).term(), -HALF)
        self.put_word(product, word)
        return product

    def _put_general_powers(self, product: Product, powers: dict[int, Rational]) -> None:
        """The normal form has exp(k log a) for aᵏ, and one factor for each term of an exponent."""
        exponents: dict[Frozen, Poly] = {}
        of_e: Poly = {}
        for atom in [atom for atom in powers if self.atoms[atom].op in ("exp", "pow")]:
            entry, times = self.atoms[atom], powers.pop(atom)
            logs = [inner for inner, k in entry.data or () if self.atoms[inner].op == "log" and k == 1]
            if entry.op == "pow":
                base, exponent = entry.args[0][0], scaled(self.argument(atom, 1)[0], times)
            elif len(logs) == 1:
                base, exponent = self.atoms[logs[0]].args[0][0], single(merged(entry.data, ((logs[0], -1),)), (), times)
            else:
                of_e[entry.data, ()] = times
                continue
            exponents[base] = plus(exponents.get(base, {}), exponent)
        bases: dict[Frozen, Product] = {}
        for base, exponent in exponents.items():
            same = [atom for atom in powers if frozen(self.wholes.get(atom) or self.of_atom(atom)) == base]
            exponent = plus(exponent, *(single(value=powers.pop(atom)) for atom in same))
            number = constant(dict(base)) or 0
            while number > 1 and product.value.denominator % number == 0 and exponent.get(((), ()), 0) > 0:
                product.value, exponent = product.value * number, plus(exponent, single(value=-1))  # 2ᵏ⁺¹/2 is 2ᵏ
            sign = -1 if exponent and exponent[max(exponent)] < 0 else 1
            bases.setdefault(frozen(scaled(exponent, sign)), Product()).put(self.express(dict(base)), sign)
        for key, base_parts in bases.items():
            is_below = not base_parts.above and base_parts.value.numerator == 1
            whole = Product(base_parts.value.denominator, base_parts.below) if is_below else base_parts
            product.put(t.power(whole.term(), self.express(dict(key))), -1 if is_below else 1)
        if of_e:
            product.put(t.exp(self.express(of_e)))

    def _norm(self, atom: int, exponent: Rational) -> Term | None:
        """‖x‖ where the atom is xᵀx and reads better so, and |a| where it is a² under a root."""
        op, word = self.atoms[atom][:2]
        if op == "whole" and exponent.denominator == 2:
            value, factors = factorised(self, self.wholes[atom])
            if value == 1 and factors and all(k % 2 == 0 for _, k in factors):
                return t.absolute(self.express(multiplied(self, 1, [(base, k // 2) for base, k in factors])))
        if op != "trace" or len(word) % 2:
            return None
        for turn in sorted(self.turns(word), key=lambda turn: (self.letter_shape(turn[-1])[1] != 1, _flips(turn[1:]))):
            half = turn[len(turn) // 2 :]
            if turn == self.flipped(half) + half and turn != half + half:
                operand = self._word(half)
                is_column = operand.shape[1] == 1
                if self.uses_norms or (is_column and (magnitude(exponent) != 1 or operand.op == "add")):
                    return t.norm(operand)
        return None

    def _scalar(self, atom: int) -> Term:
        entry = self.atoms[atom]
        if entry.op == "whole":
            return self.express(self.wholes[atom])
        own = self._trace(entry.data) if entry.op == "trace" else self._function_of(atom)
        return min(self.written.get((frozen(self.of_atom(atom)), SCALAR), own), own, key=length)

    def _function_of(self, atom: int) -> Term:
        op, data, shape, args = self.atoms[atom]
        if op == "term":
            return self.spelled.get(data, data)
        operands = tuple(self.express(dict(key), operand_shape) for key, operand_shape in args)
        if op == "det":
            turned = self.express(self.transposed(dict(args[0][0])), args[0][1])
            return min(t.det(operands[0]), t.det(turned), key=length)
        return t.make(op, operands, data, shape if op in ("apply", "item") else SCALAR)

    def _trace(self, word: Word) -> Term:
        """A product that is a scalar as it stands, if there is one. An inverse does not open a trace."""

        def awkwardness(turn: Word) -> tuple[object, ...]:
            is_scalar = self.word_shape(turn) == SCALAR
            return not is_scalar, _flips(turn), bool(turn[0] & INVERTED), not turn[0] & TRANSPOSED, turn

        product = self._word(min(self.turns(word), key=awkwardness))
        if product.op == "neg":
            return t.neg(product.args[0] if product.shape == SCALAR else t.trace(product.args[0]))
        return product if product.shape == SCALAR else t.trace(product)

    def _word(self, word: Word) -> Term:
        product = Product()
        self.put_word(product, word)
        return product.term()

    def put_word(self, product: Product, word: Word) -> None:
        is_turned = len(word) > 1 and self.word_shape(word) != SCALAR and not _flips(self.flipped(word))
        if is_turned and any(letter % 4 == INVERTED + TRANSPOSED for letter in word):  # (A⁻¹ B A⁻¹)ᵀ
            return product.append(t.transpose(self._word(self.flipped(word))))
        position = 0
        while position < len(word):
            letter = word[position]
            run = next((k for k, other in enumerate(word[position:]) if other != letter), len(word) - position)
            position += run
            product.append(self._letter(letter, run))

    def _letter(self, letter: int, times: int) -> Term:
        atom, exponent, sign = letter >> 2, Fraction(-times if letter & INVERTED else times), 1
        op, _, shape, _ = self.atoms[atom]
        if op == "exp":
            operand = scaled(self.argument(atom)[0], exponent)
            return t.exp(self.express(self.transposed(operand) if letter & TRANSPOSED else operand, shape))
        if op == "inv":
            base, exponent = self.signed(*self.argument(atom)), -exponent
            base, sign = (base.args[0], (-1) ** times) if base.op == "neg" else (base, 1)
        elif op == "sqrt":
            base, exponent = self.express(*self.argument(atom)), exponent / 2
        else:
            base = self._function_of(atom)
        if exponent != 1:
            power = t.number(exponent) if exponent > 0 else t.neg(t.number(-exponent))
            base = t.inv(base) if exponent == -1 else t.power(base, power)
        base = t.transpose(base) if letter & TRANSPOSED else base
        return base if sign == 1 else t.neg(base)


def _flips(word: Word) -> int:
    return sum(letter & TRANSPOSED for letter in word)
