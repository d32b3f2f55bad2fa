"""Squares to subtract from a sum: completing the square, and the Cauchy–Schwarz inequality."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from symbound.kernel import terms as t
from symbound.kernel.algebra import INVERTED, UNIT, Monomial, Poly, Word, merged, minus, plus
from symbound.kernel.calculus import is_polynomial
from symbound.kernel.terms import SCALAR, Shape

from .binders import gradient_of
from .evident import Evident
from .forms import Key, raised, ratio, single
from .order import added, sandwiched, scaled_by, traced
from .workspace import Node, Workspace

MAX_TERMS = 8
MAX_SUMMANDS = 3


class Half(NamedTuple):
    """A word, or the word of a trace, read as outerᵀ · weight · outer."""

    outer: Word
    weight: Word
    proof: Node  # of weight ⪰ 0
    shape: Shape  # of outer


def halves(evident: Evident, words: list[Word], size: t.Size | None = None) -> Iterator[Half]:
    ws = evident.ws
    for word in words:
        for k in range(len(word) // 2, -1, -1):
            outer, weight = (word[-k:], word[k:-k]) if k else ((), word)
            shape = ws.word_shape(outer or weight) if word else (size or 1, size or 1)
            if word[:k] != ws.flipped(outer) or (not outer and word and shape == SCALAR) or len(weight) > 3:
                continue
            if shape[0] == 1 and weight:
                continue
            if proof := evident.of_word(weight) if weight else ws.of_constant(UNIT, (shape[0], shape[0])):
                yield Half(outer, weight, proof, shape)


def partner(ws: Workspace, half: Half, words: list[Word]) -> Poly | None:
    """v, where one of the words is outerᵀ · weight · v."""
    head = ws.flipped(half.outer)
    for needed in (head + half.weight, head):
        for word in words:
            rest = word[len(needed) :]
            shape = ws.word_shape(word) if word else (half.shape[1],) * 2
            if word[: len(needed)] != needed or shape != (half.shape[1],) * 2:
                continue
            if needed == head + half.weight:
                return ws.of_word(rest)
            if half.proof.strict and len(half.weight) == 1:
                inverse = ws.inverse(single((), half.weight), half.proof.shape)
                return ws.product(inverse, ws.of_word(rest))
    return None


def _trace_views(ws: Workspace, scalars: Monomial) -> Iterator[tuple[list[Word], Monomial]]:
    """Each trace in a monomial as its words, with the other factors. A size is the trace of the empty word."""
    for atom, exponent in scalars:
        entry = ws.atoms[atom]
        if exponent >= 1 and (entry.op == "trace" or (entry.op == "term" and entry.data.op == "dimension")):
            yield ws.turns(entry.data) if entry.op == "trace" else [()], merged(scalars, ((atom, -1),))


def _root(evident: Evident, scalars: Monomial) -> tuple[Monomial, Monomial]:
    """scalars = root² · weight."""
    root: Monomial = tuple((atom, exponent // 2) for atom, exponent in scalars if exponent % 2 == 0)
    odd = merged(scalars, raised(root, -2))
    loose = tuple(f for f in odd if (found := evident.of_atom(f[0])) and found[0] == 1 and not found[1].strict)
    root = merged(root, raised(loose, ratio(1, 2)))
    return root, merged(scalars, raised(root, -2))


def completed_squares(evident: Evident, poly: Poly, shape: Shape, good: list[Key], bad: list[Key]) -> Iterator[Node]:
    """For each term that is a square, the square that also takes up the terms of unknown sign which it divides."""
    ws = evident.ws
    for scalars, word in good:
        value = poly[scalars, word]
        views = [([word], scalars, False)]
        views += [(words, rest, True) for words, rest in _trace_views(ws, scalars) if not word and words != [()]]
        for words, factors, in_trace in views:
            root, scale = _root(evident, factors)
            if not (scale_proof := evident.of_term(scale, (), value, SCALAR)):
                continue
            for half in halves(evident, words, shape[0]):
                crosses = []
                for key in bad:
                    others = _trace_views(ws, key[0]) if in_trace else [([key[1]], key[0])]
                    for other_words, rest in others:
                        quotient = merged(rest, raised(merged(root, scale), -1))
                        if ws.is_defined(quotient) and (v := partner(ws, half, other_words)) is not None:
                            twice = in_trace or ws.flipped(key[1]) == key[1]  # else its transpose is a term too
                            crosses.append(ws.product(single(quotient, (), ratio(poly[key], value * (1 + twice))), v))
                            break
                if crosses and (root or half.outer or scale or half.weight):
                    base = ws.expanded(plus(single(root, half.outer), *crosses))
                    square = sandwiched(ws, base, half.shape, half.proof)
                    square = traced(ws, square) if in_trace else square
                    if square.shape == shape:
                        yield ws.times(scale_proof, square)


def differences(evident: Evident, poly: Poly, shape: Shape, good: list[Key], bad: list[Key]) -> Iterator[Node]:
    """Squares of a difference of two terms, whatever their coefficients."""
    ws = evident.ws
    if len(poly) > MAX_TERMS:
        return
    for key in bad:
        for above in good:
            for sign in (2, -2):
                yield from completed_squares(evident, {above: 1, key: sign}, shape, [above], [key])
    for (one, _), (other, _) in combinations(good, 2) if shape == SCALAR else ():
        quotient = merged(other, raised(one, -1))
        if all(k % 2 == 0 for _, k in quotient):
            middle = (merged(one, raised(quotient, ratio(1, 2))), ())
            yield from completed_squares(evident, {(one, ()): 1, middle: -2}, SCALAR, [(one, ())], [middle])
    words = [word for _, word in bad if word] + [
        ws.atoms[a].data for a in ws.atoms_in(poly) if ws.atoms[a].op == "trace"
    ]
    words += [(letter,) for word in words for letter in word]
    for word in list(dict.fromkeys(words))[:MAX_TERMS] if ws.has_equations else ():  # such as P² = P
        rows, columns = ws.word_shape(word)
        for offset in (0, 1, -1) if rows == columns != 1 and ws.of_word(word) == single((), word) else ():
            base = plus(single((), word), single(value=offset))
            square = sandwiched(ws, base, (rows, rows), ws.of_constant(UNIT, (rows, rows)))
            yield from (square, traced(ws, square))


def minimum(evident: Evident, poly: Poly) -> Iterator[Node]:
    """The square that is completed by the minimum over a vector, where the quadratic form is a sum."""
    ws, term = evident.ws, evident.ws.term(poly)
    for atom in ws.atoms_in(poly):
        x = ws.atoms[atom].data
        if ws.atoms[atom].op != "term" or x.op != "symbol" or x.shape[1] != 1 or x.shape == SCALAR:
            continue
        if not is_polynomial(term, x) or not (row := gradient_of(ws, term, x)):
            continue
        slope, square = ws.term(ws.transposed(row), x.shape), (x.shape[0], x.shape[0])
        curvature = gradient_of(ws, slope, x) or {}
        if len(curvature) > 1 and atom not in ws.all_inside(curvature) and (proof := ws.positive(curvature, square)):
            inverse = ws.derive("inv_pos", [ws.term(curvature, square)], proof)
            yield scaled_by(ws, ratio(1, 2), sandwiched(ws, ws.transposed(row), x.shape, inverse))


def schur_complements(evident: Evident, poly: Poly) -> Iterator[Node]:
    """W − W Xᵀ(R + X W Xᵀ)⁻¹ X W ⪰ 0, as a sum of two congruences."""
    ws = evident.ws
    for atom in sorted({letter >> 2 for letter in inverse_letters(ws, poly) if ws.atoms[letter >> 2].op == "inv"}):
        whole, shape = ws.argument(atom)
        for (scalars, word), value in sorted(whole.items()) if 1 < len(whole) <= MAX_SUMMANDS else ():
            half = next(halves(evident, [word], shape[0]), None)
            scale = evident.of_term(scalars, (), value, SCALAR)
            if not (half and scale and (noise := evident.best(minus(whole, single(scalars, word, value)), shape))):
                continue
            prior = ws.times(scale, half.proof)
            gain = ws.product(ws.of_atom(atom), single((), ws.flipped(half.outer)), prior.poly)
            kept = minus(UNIT, ws.product(single((), half.outer), gain))
            node = added(ws, sandwiched(ws, kept, prior.shape, prior), sandwiched(ws, gain, half.shape[::-1], noise))
            node = ws.reduced(node)
            if prior.strict and noise.strict:
                W, X, R = (
                    ws.term(prior.poly, prior.shape),
                    ws.word_term(half.outer, shape[0]),
                    ws.term(noise.poly, shape),
                )
                matrix, inverse = ws.term(node.poly, node.shape), t.add(t.inv(W), t.mul(X, t.inv(R), t.transpose(X)))
                if invertible := ws.apply("invertible_of_mul_eq_one", matrix, inverse):
                    node = ws.derive("pos_of_invertible", [matrix], node, invertible)
            yield node


def cauchy_schwarz(evident: Evident, good: list[Key], bad: list[Key]) -> Iterator[Node]:
    """Bounds for the traces of unknown sign, by the squares that stand beside them."""
    ws = evident.ws
    squares = dict.fromkeys(tuple(words) for scalars, _ in good for words, _ in _trace_views(ws, scalars) if words[0])
    crosses = [words for scalars, _ in bad for f in scalars if f[1] >= 2 for words, _ in _trace_views(ws, (f,))]
    for words in squares if crosses else ():
        for half in halves(evident, list(words)):
            for cross in crosses:
                if (v := partner(ws, half, cross)) is not None:
                    outer, weight = ws.word_term(half.outer, half.shape[0]), ws.word_term(half.weight, half.shape[0])
                    yield ws.derive("cauchy_schwarz", [outer, weight, ws.term(v, half.shape)], half.proof)


def inverse_letters(ws: Workspace, poly: Poly) -> list[int]:
    words = [word for _, word in poly] + [ws.atoms[a].data for a in ws.atoms_in(poly) if ws.atoms[a].op == "trace"]
    return sorted({k for word in words for k in word if k & INVERTED or ws.atoms[k >> 2].op == "inv"})
