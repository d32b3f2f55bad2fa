"""Consequences of the known equations that reduction alone misses."""

from collections.abc import Iterator
from itertools import product

from symbound.kernel import terms as t
from symbound.kernel.algebra import INVERTED, Poly, Word, frozen, merged, minus
from symbound.kernel.terms import SCALAR, Shape, Term

from .forms import raised, single
from .matrices import determinant_equation, determinant_products, is_invertible
from .rewriting import Rewrite, Rewriter
from .squares import inverse_letters
from .workspace import Node, Workspace

MAX_REWRITES = 60


class Completion:
    """Buchberger's procedure for words, a round at a time and up to a length."""

    def __init__(self, ws: Workspace, rewriter: Rewriter) -> None:
        self.ws, self.rewriter = ws, rewriter
        self._done: set[tuple[object, ...]] = set()

    def round(self, goal: Poly, shape: Shape, length: int) -> None:
        for node in self._consequences(goal, shape, length):
            if len(self.rewriter.rewrites) < MAX_REWRITES:
                self.rewriter.add(node)

    def _is_new(self, *key: object) -> bool:
        new = key not in self._done
        self._done.add(key)
        return new

    def _consequences(self, goal: Poly, shape: Shape, length: int) -> Iterator[Node]:
        ws, rewrites = self.ws, list(self.rewriter.rewrites)
        for rewrite in rewrites:
            yield from self._cancellations(rewrite, length)
        for first, second in product(rewrites, repeat=2):
            ws.spend(1)
            yield from self._overlaps(first, second, length)
        ops = {ws.atoms[atom].op for atom in ws.all_inside(goal)}
        for equation in list(self.rewriter.equations):
            if "det" in ops and self._is_new("det", equation) and (node := determinant_equation(ws, equation)):
                yield node
            if equation.shape == SCALAR and self._is_new("injective", equation):
                yield from self._inverted(equation)
        if "det" in ops and self._is_new("products", frozen(goal)):
            yield from determinant_products(ws, goal)
        if "trace" in ops:
            yield from self._traces(goal, rewrites)

    def _combined(self, shape: Shape, *summands: tuple[Poly, Word, Node, Word]) -> Node:
        ws = self.ws
        poly: Poly = {}
        for coefficient, before, node, after in summands:
            poly = minus(poly, ws.product(coefficient, single((), before), node.poly, single((), after)))
        return ws.equation(ws.expanded(poly), {}, shape, [self.rewriter.multiple(*s, shape) for s in summands])

    def _cancellations(self, rewrite: Rewrite, length: int) -> Iterator[Node]:
        """A rule overlaps with A⁻¹A = I at an invertible end."""
        word, node = rewrite.word, rewrite.node
        if word and len(word) <= length and self._is_new("cancel", node):
            if is_invertible(self.ws, word[0]):
                yield self._combined(node.shape, (single(), (word[0] ^ INVERTED,), node, ()))
            if is_invertible(self.ws, word[-1]):
                yield self._combined(node.shape, (single(), (), node, (word[-1] ^ INVERTED,)))

    def _overlaps(self, first: Rewrite, second: Rewrite, length: int) -> Iterator[Node]:
        a, b = first.word, second.word
        common = tuple(
            sorted(
                (dict(first.scalars) | {k: max(e, dict(first.scalars).get(k, 0)) for k, e in second.scalars}).items()
            )
        )
        up, down = (
            single(merged(common, raised(first.scalars, -1))),
            single(merged(common, raised(second.scalars, -1)), (), -1),
        )
        shares_scalars = common != merged(first.scalars, second.scalars)
        if a == b and first is not second and shares_scalars and self._is_new(first.node, second.node):
            yield self._combined(first.node.shape, (up, (), first.node, ()), (down, (), second.node, ()))
        for k in range(1, min(len(a), len(b))):
            if a[-k:] == b[:k] and len(a) + len(b) - k <= length and self._is_new(first.node, second.node, k):
                shape = (first.node.shape[0], second.node.shape[1])
                yield self._combined(shape, (up, (), first.node, b[k:]), (down, a[:-k], second.node, ()))

    def _traces(self, goal: Poly, rewrites: list[Rewrite]) -> Iterator[Node]:
        """tr(equation · w) for short words w."""
        ws = self.ws
        letters = {4 * atom for atom in ws.all_inside(goal) if ws.atoms[atom].shape != SCALAR}
        letters |= set(inverse_letters(ws, goal))
        letters |= {ws.flipped((letter,))[0] for letter in letters}
        words: list[Word] = [(), *((letter,) for letter in sorted(letters))]
        words += [(a, b) for a, b in product(sorted(letters), repeat=2) if len(letters) <= 4 and a ^ b != INVERTED]
        for rewrite, word in product(rewrites, words):
            if rewrite.word and self._is_new("trace", rewrite.node, word):
                factor = ws.word_term(word, rewrite.node.shape[1])
                if factor.shape == rewrite.node.shape[::-1]:
                    yield ws.mapped(rewrite.node, lambda side, w=factor: t.trace(t.mul(side, w)))  # type: ignore[misc]

    def _inverted(self, equation: Node) -> Iterator[Node]:
        """exp, log and squaring applied to both sides."""
        ws = self.ws
        ops = {ws.atoms[atom].op for atom in ws.atoms_in(equation.poly)}
        left = {key: value for key, value in equation.poly.items() if value > 0}
        right = minus(left, equation.poly)
        functions = [t.exp] if "log" in ops else []
        functions += [t.log] if "exp" in ops and ws.positive(left) and ws.positive(right) else []
        same = ws.equation(left, right, SCALAR, [lambda holes: holes(equation)])
        for function in functions:
            sides: list[Term] = [function(ws.term(side)) for side in (left, right)]
            yield ws.equation(sides[0], sides[1], SCALAR, [lambda holes, f=function: f(holes(same))])  # type: ignore[misc]
