"""A normal form, which is fully multiplied out, as a short formula with its common factors taken out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from symbound.kernel import terms as t
from symbound.kernel.algebra import (
    Exhausted,
    Frozen,
    Monomial,
    Poly,
    Word,
    content,
    frozen,
    merged,
    minus,
    plus,
    scaled,
)
from symbound.kernel.domain import canonical
from symbound.kernel.terms import SCALAR, Shape, Term
from symbound.search.factoring import factor
from symbound.search.forms import Key, common_scalars, magnitude, raised, ratio, single
from symbound.solving.length import is_plain, length
from symbound.solving.products import BUDGET, Product, Products, has_binder, summed

MOST_GROUPED = 24  # terms; a longer sum only has its common factor taken out
MOST_BRACKETS = 16  # sums of the sources that are tried as letters of their own


def replaced(term: Term, old: Term, new: Term) -> Term:
    """With `new` wherever `old` stands, but not where that would capture or free a variable."""
    if old.op in t.VARIABLES:
        return t.substitute(term, {old: new})
    done = {old: new}

    def visit(node: Term) -> Term:
        if node not in done:
            is_shut = not node.args or (node.op in t.BINDERS and node.args[1] in old.free | new.free)
            done[node] = node if is_shut else t.with_args(node, *map(visit, node.args))
        return done[node]

    return visit(term)


class Writer(Products):
    def __init__(self, symmetric: Iterable[Term], sources: Sequence[Term]) -> None:
        self._best: dict[tuple[Frozen, Shape], Term] = {}
        self._indices = [part.args[1].data for part in t.subterms(*sources) if part.op == "sum"]
        self._changes: list[tuple[Term, Term]] = []
        super().__init__(symmetric, sources)
        self._changes = list(self._brackets())
        for part in sorted((part for part in self.parts if has_binder(part)), key=length):
            self.note(part)  # only now can the terms of a sum get their brackets back

    def shortest(self, term: Term) -> Term:
        """The shortest formula found that equals the term by algebra alone."""
        best, current = self._attempt(term) or term, term
        for letter, value in self._changes:
            changed = replaced(current, letter, value)
            if changed is not current and (found := self._attempt(changed)) and length(found) < length(best):
                best, current = found, changed
        return best

    def multiplied_out(self, term: Term) -> Term:
        self.budget = BUDGET
        return self._flat(self.normal(term), term.shape)

    def joined(self, factors: Sequence[Term]) -> Term:
        """The product with its scalars collected in front, and no bracket multiplied out."""
        rough = Product()
        for part in factors:
            rough.append(part)
        self.budget = BUDGET
        product = Product(matrices=rough.matrices)
        product.put(self.express(self.normal(Product(rough.value, rough.above, rough.below).term())))
        return product.term()

    def primitive(self, poly: Poly) -> Poly:
        return self._divided(poly, single(value=content(poly)))

    def _attempt(self, term: Term) -> Term | None:
        self.budget = BUDGET
        try:
            return self.express(self.normal(term), term.shape)
        except (Exhausted, ZeroDivisionError):
            return None

    def _brackets(self) -> Iterator[tuple[Term, Term]]:
        """Changes of variable that may bring a bracket back, as y = r + Xw does for r = y − Xw."""
        brackets = [part for part in self.parts if part.op in ("add", "named") and not has_binder(part)]
        for mean in (part for part in self.parts if part.op == "expect"):  # y − Xμ, once x has become its mean
            moving = [bracket for bracket in brackets if mean.args[1] in bracket.free]
            brackets = [t.substitute(bracket, {mean.args[1]: mean.args[2]}) for bracket in moving] + brackets
        columns = [part for part in self.parts if part.op == "symbol" and part.shape[1] == 1 != part.shape[0]]
        pairs = [pair for pair in combinations(columns, 2) if pair[0].shape == pair[1].shape]
        brackets += [join(*pair) for join in (t.sub, t.add) for pair in pairs]
        for number, bracket in enumerate(list(dict.fromkeys(brackets))[:MOST_BRACKETS]):
            with suppress(Exhausted, ZeroDivisionError):
                self.budget = BUDGET // 10
                poly, name = self.normal(bracket), t.symbol(f"#bracket {number}", bracket.shape)
                if len(poly) < 2 and bracket.op != "named":
                    continue
                self.spelled[name] = bracket if bracket.op == "named" else self.express(poly, bracket.shape)
                if self.transposed(poly) == poly and bracket.shape != SCALAR:
                    self.symmetric_symbols |= {name}
                yield from self._solved(poly, name)

    def _solved(self, poly: Poly, name: Term) -> list[tuple[Term, Term]]:
        """A letter in terms of name = poly, if one stands alone in it."""
        for (scalars, word), value in sorted(poly.items(), key=lambda item: len(item[0][0]) + len(item[0][1])):
            rest = minus(poly, single(scalars, word, value))
            alone = [word[0] >> 2] if len(word) == 1 and word[0] % 4 == 0 else []
            for atom in alone if name.shape != SCALAR else [atom for atom, k in scalars if k == 1]:
                letter = self.atom_term(atom)
                if letter.op in ("symbol", "item") and atom not in self.all_inside(rest):
                    coefficient = self.term(single(scalars if word else merged(scalars, ((atom, -1),)), (), value))
                    return [(letter, t.div(t.sub(name, self.term(rest, name.shape)), coefficient))]
        return []

    def _normal(self, term: Term) -> Poly:
        """A sum has its constant factors before it."""
        if term.op != "sum" or canonical(term) in self.spelled:
            return super()._normal(term)
        body, bound, low, high = term.args
        taken = {variable.data for variable in term.free}
        names = [name for name in (bound.data, *self._indices, *"ijklm") if name not in taken and name[0] != "#"]
        index = t.index(names[0]) if names else bound
        if not (poly := self.normal(t.substitute(body, {bound: index}))):
            return {}
        [moving] = self.atoms_in(self.normal(index))
        outside = single(
            tuple(part for part in self._shared(poly) if moving not in self.inside(part[0])), (), content(poly)
        )
        budget, inner = self.budget, self.shortest(self.term(self._divided(poly, outside), body.shape))
        self.budget = budget
        total = t.total(inner.args[0] if inner.op == "neg" else inner, index, low, high)
        self.spelled[canonical(total)] = total
        return self.product(outside, single(value=-1 if inner.op == "neg" else 1), super()._normal(total))

    def express(self, poly: Poly, shape: Shape = SCALAR) -> Term:
        key = frozen(poly), shape
        if key not in self._best:
            self.spend(len(poly))
            options = [self.written[key]] if key in self.written else []
            options.append(self._flat(poly, shape))
            self._best[key] = min(options, key=length)  # also ends a recursion that comes back here
            if len(poly) > 1 or self.denominator(poly):
                self._best[key] = min([*options, *self._factored(poly, shape), *self._grouped(poly, shape)], key=length)
        return self._best[key]

    def _flat(self, poly: Poly, shape: Shape) -> Term:
        if not poly:
            return t.zero(shape)
        summands = []
        for scalars, word in sorted(poly, key=self._order):
            product = self.monomial(poly[scalars, word], scalars, word)
            product.matrices += [t.identity(shape[0])] * (not word and shape != SCALAR)
            summands.append(product.term())
        return summed(summands)

    def _order(self, key: Key) -> tuple[object, ...]:
        """Long terms first and constants last, and otherwise as the letters first appeared."""
        scalars, word = key
        letters = [atom for atom in sorted(self.all_inside({key: 1})) if self.atoms[atom].op in ("term", "item")]
        sizes_only = all(self.atom_term(atom).op in ("dimension", "pi") for atom in letters)
        items = [self.atom_term(atom) for atom in letters if self.atoms[atom].op == "item"]
        subscripts = [t.literal(subscript) or 0 for item in items for subscript in item.args]
        degree = sum(k * len(self.atoms[atom].data) if self.atoms[atom].op == "trace" else k for atom, k in scalars)
        return sizes_only, -len(word), 0 if word else -degree, subscripts, [(atom, -k) for atom, k in scalars], word

    def _shared(self, poly: Poly) -> Monomial:
        """The scalar factors that stand in every term, all above or all below."""
        above = [(atom, k) for atom, k in common_scalars(poly) if k > 0]
        inverted = {(raised(scalars, -1), word): value for (scalars, word), value in poly.items()}
        return tuple(sorted(above + [(atom, -k) for atom, k in common_scalars(inverted) if k > 0]))

    def _divided(self, poly: Poly, divisor: Poly) -> Poly:
        [((scalars, _), value)] = divisor.items()
        return self.expanded(self.product(single(raised(scalars, -1), (), ratio(1, value)), poly))

    def _factored(self, poly: Poly, shape: Shape) -> Iterator[Term]:
        """The sum as one product."""
        words = [word for _, word in poly]
        left = _common_start(words)
        right = _common_start([word[len(left) :][::-1] for word in words])[::-1]
        inner = {(s, word[len(left) : len(word) - len(right)]): value for (s, word), value in poly.items()}
        rows = self.letter_shape(left[-1])[1] if left else shape[0]
        is_scalar = not any(word for _, word in inner)
        inner_shape = SCALAR if is_scalar else (rows, self.letter_shape(right[0])[0] if right else shape[1])

        def around(product: Product, middle: Term | None) -> Term:
            self.put_word(product, left)
            if middle:
                (product.put if is_scalar else product.append)(middle)
            self.put_word(product, right)
            product.matrices += [t.identity(shape[0])] * (shape != SCALAR and not product.matrices)
            return product.term()

        for scalars in dict.fromkeys([self._shared(inner), common_scalars(inner)]):
            for value in dict.fromkeys([content(inner), 1]):
                if len(poly) > 1 and (scalars or value != 1 or inner_shape != shape or left or right):
                    rest = self._divided(inner, single(scalars, (), value))
                    yield around(self.monomial(value, scalars), self.signed(rest, inner_shape))
        if is_scalar:
            value, factors = factor(self, inner)
            sums = [(base, k) for base, k in factors if len(base) > 1]
            if not value:
                yield t.zero(shape)
            elif len(sums) != 1 or sums[0][1] != 1 or self.denominator(inner):
                monomials = (raised(min(base)[0], k) for base, k in factors if len(base) == 1)
                [(scalars, _)] = self.product(single(), *map(single, monomials))
                product = self.monomial(value, scalars)
                for base, k in sums:
                    product.put(self.signed(base), k)
                for base, k in sums if product.value < 0 else ():  # 2 − a in place of a minus and a − 2
                    if k % 2 and min(base.values()) < 0 and not self.is_written(base):
                        product = self.monomial(-value, scalars)
                        for other, times in sums:
                            product.put(self.express(scaled(base, -1)) if other is base else self.signed(other), times)
                        if product.value > 0:
                            break
                yield around(product, None)
        if shape == SCALAR and len(poly) > 1:
            yield from self._inner_products(poly)

    def _rows(self, key: Key) -> dict[int, Poly]:
        """For each row xᵀ that the term can open with, the column that follows it."""
        scalars, found = key[0], dict[int, Poly]()
        for atom, k in scalars:
            for turn in self.turns(self.atoms[atom].data) if self.atoms[atom].op == "trace" and k == 1 else ():
                if self.word_shape(turn) == SCALAR:
                    found.setdefault(turn[0], single(merged(scalars, ((atom, -1),)), turn[1:]))
        return found

    def _inner_products(self, poly: Poly) -> Iterator[Term]:
        """xᵀ(A + B)y, from xᵀAy + xᵀBy."""
        rows = {key: self._rows(key) for key in poly}
        for row in sorted(set.intersection(*map(set, rows.values()))):
            column = plus(*(self.product(single(value=poly[key]), rows[key][row]) for key in poly))
            product = Product()
            self.put_word(product, (row,))
            product.append(self.signed(column, (self.letter_shape(row)[1], 1)))
            yield product.term()

    def _grouped(self, poly: Poly, shape: Shape) -> Iterator[Term]:
        """Sums in which some of the terms are taken together."""
        if len(poly) > MOST_GROUPED:
            return
        if (joined := self._with_logarithms_joined(poly)) != poly:
            yield self.express(joined, shape)
        groups: dict[object, list[Key]] = {}
        for key in sorted(poly, key=self._order):
            scalars, word = key
            marks: list[object] = [("left", word[0]), ("right", word[-1])] if word else []
            marks += [("row", row) for row in self._rows(key) if not word]
            marks += [(atom, k > 0) for atom, k in scalars]
            for mark in marks:
                groups.setdefault(mark, []).append(key)
        choices = [group for group in dict.fromkeys(map(tuple, groups.values())) if 1 < len(group) < len(poly)]
        for group in sorted(choices, key=len, reverse=True)[: 3 if len(poly) <= 6 else 1]:
            part = {key: poly[key] for key in group}
            halves = sorted([part, minus(poly, part)], key=lambda half: min(map(self._order, half)))
            yield summed(self.express(half, shape) for half in halves)

    def _with_logarithms_joined(self, poly: Poly) -> Poly:
        """d log(2|S|/η), from d log 2 + d log |S| − d log η."""
        groups: dict[tuple[Monomial, Word, object], list[tuple[Key, Term]]] = {}
        for (scalars, word), value in sorted(poly.items()):
            logs = [(atom, k) for atom, k in scalars if self.atoms[atom].op == "log"]
            if len(logs) == 1 and logs[0][1] == 1 and is_plain(operand := self.atom_term(logs[0][0]).args[0]):
                coefficient = merged(scalars, ((logs[0][0], -1),)), word, magnitude(value)
                groups.setdefault(coefficient, []).append(((scalars, word), operand))
        for (scalars, word, _), members in groups.items():
            if len(members) > 1:
                value = max(poly[key] for key, _ in members)
                argument = t.mul(*(operand if poly[key] == value else t.inv(operand) for key, operand in members))
                joined = self.product(single(scalars, word, value), self.normal(t.log(argument)))
                poly = plus(minus(poly, {key: poly[key] for key, _ in members}), joined)
        return poly


def _common_start(words: Sequence[Word]) -> Word:
    first, last = min(words), max(words)
    return first[: next((k for k, letter in enumerate(first) if letter != last[k]), len(first))]
