"""Linear arithmetic: a sign as a sum of known signs and equations, each times a monomial."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT, Frozen, Poly, Rational, frozen, merged, scaled
from symbound.kernel.terms import SCALAR, Shape

from .evident import Evident
from .forms import Key, raised, ratio, single
from .multiples import reshaped
from .order import added, scaled_by, traced
from .simplex import weights
from .workspace import Node, Workspace

MAX_COLUMNS = 120
STRICTNESS = "strictness"  # a row of the program that counts the weight of the strict summands


def summing_to(ws: Workspace, poly: Poly, shape: Shape, strict: bool, facts: Sequence[Node]) -> Node | None:
    """From the facts as they stand, with rational weights."""
    signed = [(1, ws.of_constant(UNIT, shape))]
    for node in facts:
        if node.shape == shape and node.relation != "!=":
            signed += [(1, node), (-1, node)] if node.relation == "=" else [(1, node)]
    columns: list[dict[Any, Rational]] = [scaled(node.poly, sign) for sign, node in signed]
    target: dict[Any, Rational] = dict(poly)
    if strict:  # some multiple of the goal, at least the goal itself, takes a strict weight of at least 1
        for column, (_, node) in zip(columns, signed, strict=True):
            column.update({STRICTNESS: 1} if node.strict else {})
        columns += [{STRICTNESS: -1}, {key: -value for key, value in target.items()}]
        target[STRICTNESS] = 1
    if (found := weights(target, columns, ws.spend)) is None:
        return None
    total = 1 + found.get(len(signed) + 1, 0)
    chosen = [(ratio(signed[k][0] * value, total), signed[k][1]) for k, value in found.items() if k < len(signed)]
    summands = [scaled_by(ws, value, node) for value, node in chosen if node.relation != "="]
    parts = [node.times(value) for value, node in chosen if node.relation == "="]
    return ws.transport(added(ws, *summands) if summands else ws.of_constant({}, shape), poly, parts)


def _linked(ws: Workspace, poly: Poly, facts: list[Node]) -> list[Node]:
    """The facts that a chain of shared atoms ties to the goal."""
    reached, waiting = set(ws.atoms_in(poly)), {node: ws.atoms_of(node) for node in facts}
    while linked := [node for node, atoms in waiting.items() if not reached.isdisjoint(atoms)]:
        reached.update(*map(waiting.pop, linked))
    return [node for node in facts if node not in waiting]


class Linear:
    def __init__(self, evident: Evident) -> None:
        self.ws, self.evident = evident.ws, evident

    def prove(self, poly: Poly, shape: Shape, strict: bool, facts: Sequence[Node], rounds: int) -> Node | None:
        """Each round adds the multiples of facts that meet a term that the last round brought in."""
        ws = self.ws
        facts = _linked(ws, poly, [node for node in facts if node.relation != "!="])
        if not facts:
            return None
        facts += self._from_matrices(poly, shape, facts)
        facts = [node for node in facts if node.shape in (shape, SCALAR)]
        columns: dict[tuple[Frozen, str], Node] = {
            (frozen(node.poly), node.relation): node for node in facts if node.shape == shape
        }
        if found := summing_to(ws, poly, shape, strict, list(columns.values())):
            return found
        sums = [node for node in facts if len(node.poly) > 1]
        atoms, seen, frontier = set(ws.atoms_in(poly)), set(poly), list(poly)
        if not sums:
            return None
        tried: set[tuple[Node, Key]] = set()
        for _ in range(rounds):
            for key in frontier:
                for fact in sums if len(columns) < MAX_COLUMNS else ():
                    for node in self._multiples(fact, key, shape, atoms, tried):
                        columns.setdefault((frozen(node.poly), node.relation), node)
            reached = [node for node in columns.values() if not seen.isdisjoint(node.poly)]
            frontier = list(dict.fromkeys(key for node in reached for key in node.poly if key not in seen))
            seen.update(frontier)
            if found := summing_to(ws, poly, shape, strict, list(columns.values())):
                return found
            for key in sorted(seen) if not ws.literal else ():
                if own := self._signed(key, shape):
                    columns.setdefault((frozen(own.poly), own.relation), own)
            if not ws.literal and (found := summing_to(ws, poly, shape, strict, list(columns.values()))):
                return found
        return None

    def _from_matrices(self, poly: Poly, shape: Shape, facts: list[Node]) -> list[Node]:
        """What matrix facts say of the goal's words and traces, and of the scalars that bound them."""
        ws, found = self.ws, []
        matrices = [node for node in facts if node.shape != SCALAR and node.relation != "="]
        for fact in matrices:
            found += [node for key in poly for node in reshaped(self.evident, fact, key, shape) if node is not fact]
        bounds = {fact.shape for fact in matrices for scalars, word in fact.poly if scalars and not word}
        for fact in matrices:
            if fact.shape in bounds and (share := ws.positive(ws.normal(t.inv(t.dimension(fact.shape[0]))))):
                found.append(ws.times(share, traced(ws, fact)))
        return list({(frozen(node.poly), node.shape, node.relation): node for node in found}.values())

    def _signed(self, key: Key, shape: Shape) -> Node | None:
        return self.evident.of_term(*key, 1, shape) or self.evident.of_term(*key, -1, shape)

    def _multiples(
        self, fact: Node, key: Key, shape: Shape, atoms: set[int], tried: set[tuple[Node, Key]]
    ) -> Iterator[Node]:
        ws, (scalars, word) = self.ws, key
        present = dict(scalars).keys()
        for own, own_word in fact.poly:
            if (own_word != word and fact.shape == shape) or not ((own or own_word) and dict(own).keys() <= present):
                continue
            quotient = merged(scalars, raised(own, -1))
            factor = (quotient, word if fact.shape != shape else ())
            if factor == ((), ()) and fact.shape == shape or (fact, factor) in tried:
                continue
            tried.add((fact, factor))
            if not all(atom in atoms for atom, _ in quotient) or not ws.is_defined(quotient):
                continue
            outer = SCALAR if fact.shape == shape else shape
            if fact.relation == "=":
                yield ws.mapped(fact, partial(t.mul, ws.term(single(*factor), outer)))
            elif node := self._signed(factor, outer):
                yield ws.times(node, fact) if outer == SCALAR else ws.times(fact, node)
