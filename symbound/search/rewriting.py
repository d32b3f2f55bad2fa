"""Reduction of normal forms by the equations that are known.

An equation that can be solved for a letter eliminates it. Any other rewrites its greatest word into smaller ones.
"""

from collections import deque
from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT, Exhausted, Monomial, Poly, Word, constant, merged, minus, plus
from symbound.kernel.terms import SCALAR, Shape, Term

from . import binders, functions, matrices, theories
from .factoring import factor, multiplied
from .forms import Factor, by_word, common_scalars, raised, ratio, single
from .theories.chance.knowledge import is_kept
from .words import Words
from .workspace import Holes, Node, Part, Reduction, Workspace, itself

MAX_LETTERS = 40  # inverses, exponentials and integrals that bring equations, which may bring more of them
MAX_EXPONENT_BITS = 256  # under x² = |x| each round halves an exponent, and the budget does not count its digits


class Rewrite(NamedTuple):
    """The equation `node`, whose greatest term is scalars · word with the coefficient 1."""

    scalars: Monomial
    word: Word
    node: Node


def _divides(small: Monomial, large: Monomial) -> bool:
    return not small or all(dict(large).get(atom, 0) >= exponent for atom, exponent in small)


def find(part: Word, word: Word) -> int | None:
    return next((k for k in range(len(word) - len(part) + 1) if word[k : k + len(part)] == part), None)


class Rewriter:
    def __init__(self, ws: Workspace) -> None:
        self.ws = ws
        self.rewrites: list[Rewrite] = []
        self.words = Words(ws, self.multiple)
        self.solved: dict[int, Node] = {}
        self.equations: list[Node] = []  # every equation that was taken up, as it stood then
        self._pending: deque[Node] = deque()
        self._absorbing = False
        self._steps: dict[int | Factor, Node] = {}
        self._canonical: dict[int | Factor, object] = {}  # with the state of knowledge under which that was found
        self._introduced: set[int] = set()
        self._working_on: set[int | Factor] = set()

    def reconsider(self) -> None:
        """New equations may split an exponential, or let more letters past it or past a root."""
        for atom in sorted(self._introduced):
            op = self.ws.atoms[atom].op
            if op in ("exp", "pow", "operator") and atom not in self._steps and (node := self._find_step(atom)):
                self._steps[atom] = node
            elif op in ("exp", "sqrt", "pow") and atom not in self.solved:
                self._introduce(atom)

    def worked_out(self, poly: Poly, shape: Shape) -> Reduction:
        """With the derivatives taken, and no more, since rewriting may hide a sign."""
        ws, parts = self.ws, []
        while keys := [atom for atom in ws.atoms_in(poly) if (binder := ws.binder(atom)) and binder.op == "diff"]:
            if not (step := self._replace(poly, shape, [*keys])):
                break
            poly = step.poly
            parts += step.parts
        return Reduction(poly, parts)

    def weight(self, word: Word) -> tuple[int, Word]:
        """Integrals and sums weigh more than letters, so that their equations move letters past them."""
        return sum(4 if self.ws.binder(letter >> 2) else 1 for letter in word), word

    def reduce(self, poly: Poly, shape: Shape) -> Reduction:
        parts: list[Part] = []
        while poly:
            self.ws.spend(len(poly))
            version = self.ws.version
            if (
                step := self._replace_atoms(poly, shape)
                or self._rewrite_words(poly, shape)
                or self.words.step(poly, shape)
            ):
                poly = step.poly
                parts += step.parts
                if any(t.bits(exponent) > MAX_EXPONENT_BITS for scalars, _ in poly for _, exponent in scalars):
                    raise Exhausted
            elif version == self.ws.version:
                break
        if self.ws.denominator(poly):
            vanishing = {word for word, coefficient in by_word(poly).items() if self.ws.is_zero(coefficient)}
            poly = {key: value for key, value in poly.items() if key[1] not in vanishing}
        return Reduction(poly, parts)

    def _replace_atoms(self, poly: Poly, shape: Shape) -> Reduction | None:
        ws = self.ws
        keys: list[int | Factor] = [a for a in ws.atoms_in(poly) if not self._goes_by_power(a)]
        keys += sorted({factor for scalars, _ in poly for factor in scalars if self._goes_by_power(factor[0])})
        return self._replace(poly, shape, keys)

    def _replace(self, poly: Poly, shape: Shape, keys: list[int | Factor]) -> Reduction | None:
        ws = self.ws
        steps = {key: node for key in keys if (node := self._step(key))}
        if not steps:
            return None
        result = ws.normal(ws.term(poly, shape, {key: node.right for key, node in steps.items()}))
        if result == poly:
            return None
        return Reduction(result, [lambda holes: ws.term(poly, shape, {k: holes(n) for k, n in steps.items()})])

    def _goes_by_power(self, atom: int) -> bool:
        entry = self.ws.atoms[atom]
        return entry.op == "whole" or (entry.op == "exp" and not entry.args)

    def _step(self, key: int | Factor) -> Node | None:
        """An equation that replaces an atom by something nearer to canonical."""
        ws = self.ws
        if key in self.solved:
            return self.solved[key]  # type: ignore[index]
        if key in self._steps:
            return self._steps[key]
        # A letter with equations of its own stays as it is, or they would rewrite its own argument.
        state = (len(self.solved), ws.thorough) if key in self._introduced else ws.version
        if self._canonical.get(key) == state or key in self._working_on:
            return None
        self._working_on.add(key)
        try:
            node = self._find_step(key)
        finally:
            self._working_on.discard(key)
        if node:
            self._steps[key] = node
            return node
        if isinstance(key, int) and key not in self._introduced and self._introduce(key):
            state = (len(self.solved), ws.thorough)
        self._canonical[key] = state
        return self.solved.get(key)  # type: ignore[arg-type]

    def _find_step(self, key: int | Factor) -> Node | None:
        ws = self.ws
        if isinstance(key, tuple):
            return (functions.power_of_sum if key[0] in ws.wholes else functions.exponential)(ws, *key)
        op = ws.atoms[key].op
        if op == "term":
            own = binders.simplify(ws, binder) if (binder := ws.binder(key)) and binders.is_core(binder) else None
            return own or next(theories.of_atom("step", ws, key), None)
        if op == "trace":
            return self._rewrite_trace(key) or self.words.in_trace(key) or self.words.of_trace(key)
        if node := next(theories.of_atom("expansion", ws, key), None):
            return node
        if op == "operator" and t.SIGNATURES[ws.atoms[key].data].averages:  # it may not exist once they are reduced
            return next(theories.of_atom("step", ws, key), None)
        return _STEPS.get(op, functions.arguments)(ws, key) or next(theories.of_atom("step", ws, key), None)

    def _introduce(self, atom: int) -> bool:
        ws, entry = self.ws, self.ws.atoms[atom]
        if len(self._introduced) >= MAX_LETTERS:
            return False
        if binder := ws.binder(atom):
            equations = binders.equations(ws, binder) if binders.is_core(binder) else iter([])
        elif entry.op in ("operator", "apply") and theories.has_hook("equations", ws, atom):
            equations = iter([])
        elif entry.op in ("inv", "sqrt", "exp"):
            equations = matrices.letter_equations(ws, atom)
        elif entry.op == "pow":
            equations = iter([node] if entry.shape == SCALAR and (node := functions.sign_squared(ws, atom)) else [])
        else:
            return False
        self._introduced.add(atom)
        self._canonical[atom] = (len(self.solved), ws.thorough)
        for node in chain(equations, theories.of_atom("equations", ws, atom)):
            if node.relation == "=":
                self.add(node)
            else:
                ws.known.append(ws.remember(node))
                ws.version += 1
        return True

    def _rewrite_words(self, poly: Poly, shape: Shape) -> Reduction | None:
        ws, changes, parts = self.ws, [], []
        for (scalars, word), value in poly.items() if self.rewrites else ():
            ws.spend(len(self.rewrites) // 4)
            for rewrite in self.rewrites:
                if _divides(rewrite.scalars, scalars) and (start := find(rewrite.word, word)) is not None:
                    coefficient = single(merged(scalars, raised(rewrite.scalars, -1)), (), value)
                    before, after = word[:start], word[start + len(rewrite.word) :]
                    changes.append(ws.product(coefficient, single((), before), rewrite.node.poly, single((), after)))
                    parts.append(self.multiple(coefficient, before, rewrite.node, after, shape))
                    break
        return Reduction(ws.expanded(minus(poly, plus(*changes))), parts) if parts else None

    def multiple(self, coefficient: Poly, before: Word, node: Node, after: Word, shape: Shape) -> Part:
        def part(holes: Holes) -> Term:
            ws = self.ws
            left, right = map(ws.letter_term, before), map(ws.letter_term, after)
            product = t.mul(ws.term(coefficient), *left, holes(node), *right)
            return product if product.shape == shape else t.mul(product, t.identity(shape[0]))

        return part

    def _rewrite_trace(self, atom: int) -> Node | None:
        ws, word = self.ws, self.ws.atoms[atom].data
        for rewrite in self.rewrites:
            if rewrite.scalars or not rewrite.word or not {k >> 2 for k in rewrite.word} <= {k >> 2 for k in word}:
                continue
            for turn in ws.turns(word):
                if turn[: len(rewrite.word)] != rewrite.word:
                    continue
                rest = turn[len(rewrite.word) :]
                relation = ws.trace(ws.product(rewrite.node.poly, ws.of_word(rest)), rewrite.node.shape[0])
                own = relation.get((((atom, 1),), ()))
                others = {key: value for key, value in relation.items() if key != (((atom, 1),), ())}
                traces = (ws.atoms[a].data for scalars, _ in others for a, _ in scalars if ws.atoms[a].op == "trace")
                if own and all(self.weight(other) < self.weight(word) for other in traces):
                    scale = single(value=ratio(1, own))
                    part = self.multiple(scale, (), rewrite.node, rest, (rewrite.node.shape[0],) * 2)
                    result = ws.expanded(ws.product(single(value=ratio(-1, own)), others))
                    return ws.equation(ws.of_atom(atom), result, SCALAR, [lambda holes: t.trace(part(holes))])  # noqa: B023
        return None

    def add(self, node: Node) -> None:
        self._pending.append(node)
        if self._absorbing:
            return
        self._absorbing = True
        try:
            while self._pending:
                self._absorb(self._pending.popleft())
        finally:
            self._absorbing = False

    def _absorb(self, node: Node) -> None:
        ws = self.ws
        node = ws.reduced(node)
        if not node.poly:
            return
        if node.shape == SCALAR:
            node = self._without_nonzero_factors(node)
        elif ws.transposed(node.poly) != node.poly:
            self._pending.append(ws.mapped(node, t.transpose))
        if constant(node.poly) is not None:
            return  # the hypotheses contradict each other, which proves nothing of interest
        self.equations.append(node)
        ws.version += 1
        if solution := self._solve(node):
            atom, self.solved[solution[0]] = solution
            self._retire(lambda rewrite: atom in ws.all_inside(rewrite.node.poly))
        else:
            new = self._orient(node)
            self._retire(lambda old: _divides(new.scalars, old.scalars) and find(new.word, old.word) is not None)
            self.rewrites.append(new)
            ws.has_equations = True
        ws.version += 1

    def _retire(self, outdated: Callable[[Rewrite], bool]) -> None:
        self._pending.extend(rewrite.node for rewrite in self.rewrites if outdated(rewrite))
        self.rewrites = [rewrite for rewrite in self.rewrites if not outdated(rewrite)]

    def _without_nonzero_factors(self, node: Node) -> Node:
        ws = self.ws
        value, factors = factor(ws, node.poly)
        kept = [(base, exponent) for base, exponent in factors if exponent > 0]
        kept = [(base, exponent) for base, exponent in kept if len(kept) == 1 or not ws.nonzero(base)]
        dropped = [entry for entry in factors if entry not in kept]
        scale = ws.term(multiplied(ws, ratio(1, value), [(base, -exponent) for base, exponent in dropped]))
        result = ws.equation(multiplied(ws, 1, kept), {}, SCALAR, [lambda holes: t.mul(scale, holes(node))])
        if len(kept) == 1 and kept[0][1] == 2:  # a square is zero only where its base is
            below = ws.transport(ws.of_constant({}), ws.product(single(value=-1), result.poly), [itself(result)])
            return ws.derive("eq_zero_of_gram", [ws.term(kept[0][0]), t.ONE], below, ws.of_constant(UNIT))
        return result

    def _solve(self, node: Node) -> tuple[int, Node] | None:
        ws, options = self.ws, []
        for atom in ws.atoms_in(node.poly):
            entry = ws.atoms[atom]
            kind = entry.data.op if entry.op == "term" else entry.op
            if entry.shape != node.shape or kind not in _PREFERENCE or (kind == "exp" and not entry.args):
                continue
            [(scalars, word)] = ws.of_atom(atom)
            own = {(s, w): v for (s, w), v in node.poly.items() if w == word and all(f in s for f in scalars)}
            coefficient: Poly = {(merged(s, raised(scalars, -1)), ()): value for (s, _), value in own.items()}
            rest = minus(node.poly, own)
            if own and atom not in ws.all_inside(rest) | ws.all_inside(coefficient):
                rank = _PREFERENCE[kind] + 4 * (constant(coefficient) is None and kind not in t.BINDERS)
                rank += 8 * is_kept(ws, atom) - 2 * (entry[:2] == ("operator", "mean"))
                # An update rule gives the next iterate, and is of no use the other way round.
                is_given = bool(ws.general) and any(
                    ws.normal(e.spelled.fact.left) == ws.of_atom(atom) for e in ws.given_equations
                )
                options.append(((rank, not is_given, -atom), coefficient, rest))
        for (*_, negated_atom), coefficient, rest in sorted(options, key=lambda option: option[0]):
            if ws.nonzero(coefficient):
                scale = ws.inverse(coefficient, SCALAR)
                value = ws.expanded(ws.product(single(value=-1), scale, rest))
                part = self.multiple(scale, (), node, (), node.shape)
                return -negated_atom, ws.equation(ws.of_atom(-negated_atom), value, node.shape, [part])
        return None

    def _orient(self, node: Node) -> Rewrite:
        ws = self.ws
        groups = by_word(node.poly)
        word = max(groups, key=self.weight)
        if node.shape != SCALAR and ws.nonzero(groups[word]):
            scale, scalars = ws.inverse(groups[word], SCALAR), ()
            others = {key: value for key, value in node.poly.items() if key[1] != word}
            poly = plus(single((), word), ws.expanded(ws.product(scale, others)))
        else:
            below = raised(tuple(factor for factor in common_scalars(node.poly) if factor[1] < 0), -1)
            cleared = by_word(ws.expanded(ws.product(single(below), node.poly)))[word]
            (scalars, _), value = max(cleared.items(), key=lambda item: _degree_order(item[0][0]))  # type: ignore[assignment]
            scale = single(below, (), ratio(1, value))
            poly = ws.expanded(ws.product(scale, node.poly))
        part = self.multiple(scale, (), node, (), node.shape)
        return Rewrite(scalars, word, node if poly == node.poly else ws.equation(poly, {}, node.shape, [part]))


def _degree_order(scalars: Monomial) -> tuple[object, ...]:
    return sum(exponent for _, exponent in scalars), scalars[::-1]


_STEPS: dict[str, Callable[[Workspace, int], Node | None]] = {
    "log": functions.logarithm,
    "pow": functions.power,
    "det": matrices.determinant,
    "inv": matrices.inverse,
    "exp": matrices.exponential,
    "sqrt": matrices.root,
}
# Which kind of atom an equation is solved for, if it has a choice. Sizes come last: they stand in exponents.
_PREFERENCE = {
    "symbol": 0,
    "item": 1,
    "apply": 1,
    "operator": 1,
    "trace": 3,
    "det": 2,
    "log": 2,
    "pow": 2,
    "dimension": 9,
}
_PREFERENCE |= dict.fromkeys(t.BINDERS, -1)
