"""The usual proof in optimisation: a weighted sum of known inequalities, plus squares.

Each weight is the one that cancels a term, above all a value of an unknown function. The choices are explored at
sample values of the parameters, and only a promising one is worked out exactly.
"""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from symbound.kernel import terms as t
from symbound.kernel.algebra import Monomial, Poly, frozen, minus, plus
from symbound.kernel.terms import SCALAR, Term

from .factoring import tidy
from .inequalities import Inequalities
from .order import added
from .parameters import Parameters, Split
from .quadratic_forms import Pair, Values, as_squares, is_semidefinite, pair_of, quotient
from .transforms import has_root
from .workspace import Node

MAX_FACTS_USED = 6
MAX_STATES = 2500
MAX_EXACT = 6  # choices that are worked out
MAX_HANDED_ON = 3  # remainders that are left to the general search
PATIENCE = 0.12  # for each of those, and for each coefficient

Path = tuple[tuple[int, Monomial], ...]  # each fact that was subtracted, and the term that it cancelled


class State(NamedTuple):
    rank: tuple[int, ...]
    path: Path
    rest: Values
    stuck: list[Monomial]  # the terms that no square can hold


class Elimination:
    def __init__(
        self, inequalities: Inequalities, goal: Poly, facts: Sequence[Node], all_scalars: bool = False
    ) -> None:
        self.ws, self.inequalities, self.goal = inequalities.ws, inequalities, goal
        self.parameters = Parameters(inequalities.evident, goal, facts, all_scalars)
        splits = {frozen(node.poly): (node, self.parameters.split(node.poly)) for node in facts}
        self.facts = [(node, split) for node, split in splits.values() if any(split)]
        self._pairs: dict[Monomial, Pair | None] = {}
        self._signs: dict[Monomial, Node | None] = {}
        self._order = count()
        self.operands: Sequence[Term] = ()  # of the norms in the goal and the facts

    def prove(self, strict: bool, hand_on: bool = True) -> Node | None:
        if not self.parameters.points:
            return None
        tries, remainders = 0, list[Path]()
        for state in self._states():
            if state.rank[1] == 0 and not strict:
                if node := self._exactly(state.path, strict, by_squares=True):
                    return node
                if (tries := tries + 1) == MAX_EXACT:
                    break
            if hand_on and state.path and all(has_root(self.ws, (core, ())) for core in state.stuck):
                remainders.append(state.path)
        found = (self._exactly(path, strict, by_squares=False) for path in sorted(remainders, key=len)[:MAX_HANDED_ON])
        return next(filter(None, found), None)

    def _states(self) -> Iterator[State]:
        """Those first that can be finished with few facts, and have few terms left."""
        sampled = [self._sampled(split) for _, split in self.facts]
        holders: dict[Monomial, list[int]] = {}
        for k, fact in enumerate(sampled):
            for core in filter(None, fact):
                holders.setdefault(core, []).append(k)
        waiting, seen = [self._state((), self._sampled(self.parameters.split(self.goal)))], set[object]()
        while waiting:
            yield (state := heappop(waiting))
            if len(seen) > MAX_STATES or len(state.path) == MAX_FACTS_USED or not all(map(holders.get, state.stuck)):
                continue
            for core in state.stuck or state.rest:
                for k in holders.get(core, ()):
                    weights = [a / b if b else -1.0 for a, b in zip(state.rest[core], sampled[k][core], strict=True)]
                    if min(weights) < 0 or any(k == used for used, _ in state.path):
                        continue
                    rest = _subtracted(state.rest, weights, sampled[k])
                    key = frozenset((core, f"{values[0]:.7g}") for core, values in rest.items())
                    if key not in seen:
                        seen.add(key)
                        self.ws.spend(3)
                        heappush(waiting, self._state((*state.path, (k, core)), rest))

    def _sampled(self, split: Split) -> Values:
        return {core: values for core, poly in split.items() if any(values := self.parameters.values(poly))}

    def _pair(self, core: Monomial) -> Pair | None:
        if core not in self._pairs:
            self._pairs[core] = pair_of(self.ws, core)
        return self._pairs[core]

    def _sign(self, core: Monomial) -> Node | None:
        if core not in self._signs:
            self._signs[core] = self.inequalities.evident.of_term(core, (), 1, SCALAR)
        return self._signs[core]

    def _is_quadratic(self, core: Monomial, rest: Values | Split) -> bool:
        """A scalar counts only beside its square: f(x) alone is a value to be cancelled."""
        pair = self._pair(core)
        return pair is not None and all(len(v) != 1 or ((v[0], 2),) in rest for v in pair)

    def _state(self, path: Path, rest: Values) -> State:
        form = [core for core in rest if self._is_quadratic(core, rest)]
        stuck = [core for core in rest if core not in form and not (min(rest[core]) >= 0 and self._sign(core))]
        failures = 1
        if not stuck:
            pairs = [(pair, rest[core]) for core in form if (pair := self._pair(core))]
            samples = range(len(self.parameters.points))
            failures = int(not all(is_semidefinite((pair, x[k]) for pair, x in pairs) for k in samples))
        to_go = max(failures, (len(stuck) + 1) // 2)
        return State(
            (3 * (len(path) + to_go) + len(rest) if failures else 0, failures, len(stuck), next(self._order)),
            path,
            rest,
            stuck,
        )

    def _coefficient(self, poly: Poly) -> Node | None:
        return self.ws.nonneg(poly) or self.inequalities.prove_goal(poly, SCALAR, False, PATIENCE)

    def _exactly(self, path: Path, strict: bool, by_squares: bool) -> Node | None:
        ws, rest, summands = self.ws, self.parameters.split(self.goal), list[Node]()
        for k, core in path:
            node, split = self.facts[k]
            weight = quotient(ws, rest[core], split[core]) if core in rest else None
            if not weight or not (sign := self._coefficient(weight)):
                return None
            summands.append(ws.times(sign, node))
            for own, poly in split.items():
                rest[own] = tidy(ws, minus(rest.get(own, {}), ws.expanded(ws.product(weight, poly))))
            rest = {core: poly for core, poly in rest.items() if poly}
        if by_squares:
            last = self._squares(rest)
        else:
            poly = plus(*(ws.product(poly, {(core, ()): 1}) for core, poly in rest.items()))
            self.inequalities.suggest(self._norms(poly))
            is_strict = strict and not any(node.strict for node in summands)
            last = self.inequalities.prove_goal(poly, SCALAR, is_strict, PATIENCE)
        return last and ws.transport(added(ws, last, *summands), self.goal)

    def _norms(self, poly: Poly) -> Iterator[Term]:
        """Those that a remainder holds, which its normal form no longer shows as such."""
        ws, atoms = self.ws, set(self.ws.atoms_in(poly))
        for operand in self.operands if any(has_root(ws, key) for key in poly) else ():
            norm = t.norm(ws.term(ws.reduce(ws.normal(operand), operand.shape).poly, operand.shape))
            if atoms.issuperset(ws.atoms_in(ws.normal(norm))):
                yield norm

    def _squares(self, rest: Split) -> Node | None:
        form, signed = dict[Pair, Poly](), list[Node]()
        for core, poly in rest.items():
            if (pair := self._pair(core)) and self._is_quadratic(core, rest):
                form[pair] = poly
            elif (sign := self._sign(core)) and (weight := self._coefficient(poly)):
                signed.append(self.ws.times(weight, sign))
            else:
                return None
        squares = as_squares(self.parameters, form, self._coefficient)
        return squares and added(self.ws, squares, *signed)


def _subtracted(rest: Values, weights: list[float], fact: Values) -> Values:
    result = dict(rest)
    for core, values in fact.items():
        old = result.get(core) or [0.0] * len(weights)
        new = [0.0 if abs(d := a - w * b) <= 1e-9 * abs(a) else d for a, w, b in zip(old, weights, values, strict=True)]
        if any(new):
            result[core] = new
        else:
            result.pop(core, None)
    return result
