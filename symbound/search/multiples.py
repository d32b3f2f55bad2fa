"""Multiples, congruences and products of known inequalities that meet the terms of a goal."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement

from symbound.kernel.algebra import Poly, Word, merged, scaled
from symbound.kernel.terms import SCALAR, Shape

from .evident import Evident
from .forms import Key, raised, ratio, single
from .order import scaled_by, traced
from .workspace import Node, Workspace

MAX_FACTORS = 6  # how many facts are multiplied in pairs


def cancelling(evident: Evident, facts: Sequence[Node], poly: Poly, shape: Shape) -> Iterator[Node]:
    """Multiples of the facts that are not negative, and cancel one of the hardest terms."""
    ws = evident.ws
    good, bad = evident.sorted_terms(poly, shape)
    atoms = set(ws.atoms_in(poly))

    def hardness(key: Key) -> tuple[object, ...]:
        return len(key[1]), sum(len(ws.inside(atom)) for atom, _ in key[0]), len(key[0]), key

    for fact in facts:
        if (len(fact.poly) > 1 or bad or fact.strict) and not atoms.isdisjoint(ws.atoms_in(fact.poly)):
            for target in sorted(bad, key=hardness)[-2:] or good[-3:]:
                for shaped in reshaped(evident, fact, target, shape):
                    yield from _cancelling(evident, shaped, poly, shape, target, atoms)
                if len(fact.poly) == len(poly) and fact.shape == shape and poly[target] * fact.poly.get(target, 0) > 0:
                    yield scaled_by(ws, ratio(poly[target], fact.poly[target]), fact)


def _cancelling(evident: Evident, fact: Node, poly: Poly, shape: Shape, target: Key, atoms: set[int]) -> Iterator[Node]:
    ws, (scalars, word) = evident.ws, target
    for (own, own_word), value in fact.poly.items():
        quotient = merged(scalars, raised(own, -1))
        if (own_word != word and (own_word or fact.shape == shape)) or any(a not in atoms for a, _ in quotient):
            continue
        if own and not set(dict(own)) & set(dict(scalars)) and not any(k < 0 for _, k in scalars) and not word:
            continue
        if not ws.is_defined(quotient):
            continue
        base = fact
        if fact.shape != shape:  # a scalar inequality, times the target's word
            if not (matrix := evident.of_term((), word, 1, shape)):
                continue
            base = ws.times(fact, matrix)
        if multiplier := evident.of_term(quotient, (), ratio(poly[target], value), SCALAR):
            yield ws.times(multiplier, base)
        if len(own) == 1 and own[0] in scalars:  # all terms with this factor at once, as in (1 − w) log a
            whole: Poly = {
                (merged(s, raised(own, -1)), ()): v for (s, w), v in poly.items() if own[0] in s and w == word
            }
            if len(whole) > 1 and (multiplier := evident.best(scaled(whole, ratio(1, value)))):
                yield ws.times(multiplier, base)


def reshaped(evident: Evident, fact: Node, target: Key, shape: Shape) -> Iterator[Node]:
    """The fact, and what a matrix fact says inside the target's word or traces."""
    ws, (scalars, word) = evident.ws, target
    if fact.shape in (shape, SCALAR):
        yield fact
    if fact.shape == SCALAR or (len(fact.poly) == 1 and len(min(fact.poly)[1]) == 1):
        return
    inner: list[Word] = sorted({own for _, own in fact.poly})
    for k in range(1, len(word) // 2 + 1):
        outer = word[-k:]
        if word[:k] == ws.flipped(outer) and word[k:-k] in inner and ws.word_shape(outer)[0] == fact.shape[0]:
            yield evident.congruent(outer, fact)
    yield traced(ws, fact)
    turns = (turn for atom, _ in scalars if ws.atoms[atom].op == "trace" for turn in ws.turns(ws.atoms[atom].data))
    for rest in dict.fromkeys(turn[len(own) :] for turn in turns for own in inner if turn[: len(own)] == own):
        if rest and ws.word_shape(rest) == fact.shape and (other := evident.of_word(rest)):
            yield traced(ws, fact, other)


def products(ws: Workspace, facts: Sequence[Node], poly: Poly) -> Iterator[Node | None]:
    """Products of two scalar facts, or of two matrix facts that commute."""
    atoms = set(ws.atoms_in(poly))
    near = [fact for fact in facts if len(fact.poly) <= 3 and not atoms.isdisjoint(ws.atoms_in(fact.poly))]
    sums = [fact for fact in near if len(fact.poly) > 1][:MAX_FACTORS]
    matrices = [fact for fact in sums if fact.shape != SCALAR]
    letters = {(word, fact.shape) for fact in matrices for _, word in fact.poly if len(word) == 1}
    signed = [node for word, shape in sorted(letters, key=str) if (node := ws.nonneg(single((), word), shape))]
    for a, b in combinations_with_replacement(sums + signed, 2):
        if a.shape == b.shape == SCALAR:
            yield ws.times(a, b)
        elif a.shape == b.shape:
            yield ws.apply("mul_nonneg", ws.term(a.poly, a.shape), ws.term(b.poly, b.shape))
