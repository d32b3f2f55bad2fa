"""The terms of a random sum, each as known coefficients round one random core."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from symbound.kernel import terms as t
from symbound.kernel.algebra import TRANSPOSED, Monomial, Poly, Rational, Word, merged
from symbound.kernel.terms import SCALAR, Shape, Term
from symbound.kernel.theories.probability import known
from symbound.search.forms import raised, ratio, single
from symbound.search.workspace import Workspace

from .knowledge import is_known


class Piece(NamedTuple):
    """scale · before · core · after, or the scale times the trace of the rest."""

    scale: Term
    core: Term | None = None
    before: Term | None = None
    after: Term | None = None
    is_traced: bool = False
    is_flipped: bool = False  # the core stands there transposed

    def round(self, middle: Term, given: tuple[Term, ...]) -> Term:
        """With something else for the core, and the coefficients marked as `mean_linear` wants them."""
        before, after = ([known(side, *given)] if side else [] for side in (self.before, self.after))
        inner = t.mul(*before, t.transpose(middle) if self.is_flipped else middle, *after)
        inner = t.trace(inner) if self.is_traced else inner
        return inner if self.scale is t.ONE else t.mul(known(self.scale, *given), inner)


class Splitter:
    def __init__(self, ws: Workspace, given: tuple[Term, ...]) -> None:
        self.ws, self.given = ws, given
        self._moves: dict[int, bool] = {}

    def moves(self, atom: int) -> bool:
        if atom not in self._moves:
            self._moves[atom] = not is_known(self.ws, self.ws.atom_term(atom), self.given)
        return self._moves[atom]

    def is_random(self, poly: Poly) -> bool:
        return any(map(self.moves, self.ws.atoms_in(poly)))

    def _ends(self, word: Word) -> tuple[Word, Word, Word]:
        spots = [k for k, letter in enumerate(word) if self.moves(letter >> 2)] or [len(word), len(word) - 1]
        return word[: spots[0]], word[spots[0] : spots[-1] + 1], word[spots[-1] + 1 :]

    def _order(self, core: Word) -> tuple[object, ...]:
        return self.ws.letter_shape(core[0])[0] == 1, core[0] & TRANSPOSED, core

    def pieces(self, scalars: Monomial, word: Word, value: Rational, shape: Shape) -> Iterator[Piece]:
        """The ways to write one term, the one with the smallest core first."""
        moving = tuple(part for part in scalars if self.moves(part[0]))
        fixed = tuple(part for part in scalars if part not in moving)
        before, core, after = self._ends(word)
        scale = self.ws.term(single(fixed, () if core else word, value), SCALAR if core else shape)
        if not core and not moving:
            yield Piece(scale)
            return
        before = before if core else ()
        if cut := self._cut(moving, before, core, after):
            yield self._piece(scale, *cut)
        yield self._piece(scale, moving, before, core, after, False)

    def _cut(
        self, moving: Monomial, before: Word, core: Word, after: Word
    ) -> tuple[Monomial, Word, Word, Word, bool] | None:
        """Open the traces, so that known letters come out of them too: (aᵀg)(bᵀg) is aᵀ ggᵀ b."""
        ws, traced, rest = self.ws, False, moving
        for atom, exponent in moving:
            for _ in range(int(exponent) if ws.atoms[atom].op == "trace" and 1 <= exponent <= 2 else 0):
                turns = [self._ends(turn) for turn in ws.turns(ws.atoms[atom].data) if self.moves(turn[-1] >> 2)]
                left, middle, _after = min(turns, key=lambda e: (-len(e[0]), self._order(e[1]), e))
                rows, columns = ws.word_shape(middle)
                is_form = bool(left) and columns == 1 and rows != 1
                if not core:
                    before, core, traced = left, middle, True
                elif is_form and not after and ws.word_shape(before + core)[1] == 1:
                    core, after = core + ws.flipped(middle), ws.flipped(left)
                else:
                    break
                rest = merged(rest, ((atom, -1),))
        return (rest, before, core, after, traced) if rest != moving else None

    def _piece(self, scale: Term, moving: Monomial, before: Word, core: Word, after: Word, traced: bool) -> Piece:
        ws = self.ws
        flip = bool(core) and self._order(ws.flipped(core)) < self._order(core)
        middle = t.mul(*ws.factor_terms(moving), *map(ws.letter_term, ws.flipped(core) if flip else core))
        left, right = (ws.word_term(side) if side else None for side in (before, after))
        return Piece(scale, middle, left, right, traced, flip)


def halves(ws: Workspace, core: Term) -> Iterator[tuple[Term, Term]]:
    """Ways to write a product as one of two factors."""
    poly = ws.normal(core)
    if len(poly) != 1 or next(iter(poly.values())) != 1:
        return
    [(scalars, word)] = poly
    letters = list(map(ws.letter_term, word))

    def joined(part: Monomial, more: list[Term]) -> Term:
        return t.mul(*ws.factor_terms(part), *more) if part or more else t.ONE

    for k in range(1, len(word)):
        yield joined(scalars, letters[:k]), joined((), letters[k:])
    if word and scalars:
        yield joined(scalars, []), joined((), letters)
    for atom, exponent in scalars if not word else ():
        if ws.atoms[atom].op == "trace" and len(scalars) == exponent == 1:
            continue
        for share in dict.fromkeys([exponent, *([exponent // 2] if exponent >= 2 else [])]):
            if rest := merged(scalars, ((atom, -share),)):
                yield joined(((atom, share),), []), joined(rest, [])


def parted(ws: Workspace, core: Term, is_first: Callable[[Term], bool]) -> tuple[Term, Term] | None:
    """A product as the factors of one kind times all the others, if their order allows it."""
    poly = ws.normal(core)
    if len(poly) != 1 or next(iter(poly.values())) != 1:
        return None
    [(scalars, word)] = poly
    first = tuple(part for part in scalars if is_first(ws.atom_term(part[0])))
    letters = list(map(ws.letter_term, word))
    count = next((k for k, letter in enumerate(letters) if not is_first(letter)), len(letters))
    a = [*ws.factor_terms(first), *letters[:count]]
    b = [*ws.factor_terms(merged(scalars, raised(first, -1))), *letters[count:]]
    return (t.mul(*a), t.mul(*b)) if a and b else None


def square_root(ws: Workspace, body: Term) -> Term | None:
    """u, where the body is u², ‖u‖², uᵀu or uuᵀ."""
    while body.op == "named":
        body = body.args[0]
    if body.op == "pow" and body.args[1] is t.TWO and body.shape == SCALAR:
        base = body.args[0]
        return base.args[0] if base.op in ("norm", "abs") else base
    product = body.args[0] if body.op == "trace" else body
    if product.op == "mul" and len(product.args) == 2:
        a, b = product.args
        if (a is b and a.shape == SCALAR) or a is t.transpose(b) or b is t.transpose(a):
            return a if b is t.transpose(a) else b
    poly = ws.normal(body)
    if len(poly) != 1 or body.shape != SCALAR or next(iter(poly.values())) != 1:
        return None
    [(scalars, _)] = poly
    is_square = scalars and all(k % 2 == 0 or ws.atoms[atom].op == "exp" for atom, k in scalars)
    return ws.term(single(raised(scalars, ratio(1, 2)))) if is_square else None
