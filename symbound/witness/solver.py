"""Local search for a point at which some facts hold: draw, solve the equations, then mend what is still false."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from random import Random
from typing import NamedTuple

from flint import fmpq

from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term

from .draws import Drawer, between
from .equations import Recipe, changed, follow, invent_recipe, isolated
from .evaluator.matrices import Matrix, Number, Unknown, bits, is_exact, nearby, plus, scalar
from .evaluator.points import Point
from .evaluator.truth import holds, instances, known_integers
from .recall import RecallingMeter
from .survey import letters, unique
from .traits import ORDERS, Trait, read_traits, rising_order

SCALES = (fmpq(4), fmpq(1, 4), fmpq(100), fmpq(1, 100), fmpq(-1), fmpq(10**6), fmpq(1, 10**6))
MAX_DRAWN_BITS = 2000


class Model(NamedTuple):
    point: Point
    recipe: Recipe  # restores the equations after a letter is changed


@lru_cache(maxsize=1024)
def solver_for(facts: tuple[Fact, ...], period: int) -> Solver:
    return Solver(facts, period)


class Solver:
    def __init__(self, facts: Iterable[Fact], period: int) -> None:
        self.period = period
        self.facts = unique(case for fact in facts for case in instances(fact, period) or ())
        self.letters = unique(letter for fact in self.facts for letter in letters(fact, period))
        self.traits, self.equations = read_traits(self.facts)
        self._rising = [letter for letter in rising_order(self.traits) if letter in self.letters]
        self.integers = known_integers(self.facts)
        self.in_equations = unique(letter for fact in self.equations for letter in letters(fact, period))
        self._about: dict[Term, list[Fact]] = {}
        for fact in self.facts:
            for letter in letters(fact, period):
                self._about.setdefault(letter, []).append(fact)

    def draw(self, wanted: Iterable[Term], point: Point, drawer: Drawer) -> dict[Term, Matrix]:
        return {
            letter: scalar(drawer.rng.randint(1, point.period + 1))
            if letter.op == "index"
            else drawer.draw(self.traits[letter], *point.shape(letter.shape), letter.shape == t.SCALAR)
            for letter in wanted
        }

    def start(self, sizes: Mapping[str, int], drawer: Drawer, recipe: Recipe | None, meter: RecallingMeter) -> Model:
        point = Point(sizes, {}, self.period, self.integers)
        meter.charge(4 * len(self.letters))
        values = self.draw(self.letters, point, drawer)
        for letter in self._rising:
            trait = self.traits[letter]
            lows = [values[lower][0, 0] for lower in trait.above if lower in values]
            if lows and (trait.low is None or trait.low <= max(lows)):
                values[letter] = drawer.draw(replace(trait, low=max(lows)), 1, 1, is_scalar=True)
        point = changed(point, values)
        if recipe is None:
            recipe = invent_recipe(self.equations, self.traits, self.period, drawer.rng) if self.equations else ()
        return Model(follow(recipe, point, self.traits, meter), recipe)

    def moved(self, model: Model, values: Mapping[Term, Matrix], meter: RecallingMeter) -> Model:
        point = changed(model.point, values)
        if any(letter in self.in_equations for letter in values):
            point = follow(model.recipe, point, self.traits, meter)
        return Model(point, model.recipe)

    def _moved_for(self, fact: Fact, model: Model, letter: Term, value: Matrix, meter: RecallingMeter) -> Point:
        """The moved point as far as the fact can see it. Solving the equations again is what takes the time."""
        if self._follows(fact, model):
            return self.moved(model, {letter: value}, meter).point
        return changed(model.point, {letter: value})

    def _follows(self, fact: Fact, model: Model) -> bool:
        """Whether the fact mentions a letter that is solved for."""
        return any(letter in letters(fact, self.period) for step in model.recipe for letter in step.unknowns)

    def unmet(self, point: Point, meter: RecallingMeter, among: Iterable[Fact] | None = None) -> list[Fact]:
        scope = meter.scope(point)
        return [fact for fact in (self.facts if among is None else among) if not holds(fact, scope)]

    def affected(self, letter: Term) -> Iterable[Fact]:
        return self.facts if letter in self.in_equations else self._about.get(letter, ())

    def mend(self, model: Model, rng: Random, meter: RecallingMeter, patience: int) -> tuple[Model, list[Fact]]:
        """Change one letter at a time. Returns the last model and the facts that it does not meet."""
        unmet = self.unmet(model.point, meter)
        best, waited = len(unmet), 0
        while unmet and waited < patience and meter.used < meter.limit:
            if waited and not any(holds(fact, meter.scope(model.point)) is False for fact in unmet):
                break  # too close to call, or without a value: moving a letter did not help
            if any(fact.relation == "=" and fact in self.equations for fact in unmet) and waited:
                break
            fact = rng.choice(unmet)
            solved = {step.unknowns[0] for step in model.recipe if step.solution or len(step.equations) == 1}
            movable = list(letters(fact, self.period))
            if self._follows(fact, model):
                movable = [v for v in unique([*movable, *self.in_equations]) if v not in solved] or movable
            if not movable:
                break
            model, unmet = self._best_move(model, unmet, fact, rng.choice(movable), rng, meter)
            best, waited = (len(unmet), 0) if len(unmet) < best else (best, waited + 1)
        return model, unmet

    def _best_move(
        self, model: Model, unmet: list[Fact], fact: Fact, letter: Term, rng: Random, meter: RecallingMeter
    ) -> tuple[Model, list[Fact]]:
        """Among the values of a letter that make the fact true, one that breaks the fewest others."""
        affected = self.affected(letter)
        elsewhere = [other for other in unmet if other not in affected]
        result, fewest = (model, unmet), len(self.facts) + 1
        if type(model.point.values[letter]) is Term:
            return result
        with suppress(Unknown):
            for tried, value in enumerate(self._candidates(model, fact, letter, rng, meter)):
                if bits(value) > MAX_DRAWN_BITS:
                    continue
                point = self._moved_for(fact, model, letter, value, meter)
                if holds(fact, meter.scope(point)):
                    candidate = self.moved(Model(point, model.recipe), {letter: value}, meter)
                    broken = self.unmet(candidate.point, meter, affected)
                    # A letter keeps its traits: breaking one is no progress.
                    cost = len(broken) + 9 * sum(letters(other, self.period) == (letter,) for other in broken)
                    if cost < min(fewest, 9):
                        result, fewest = (candidate, elsewhere + broken), cost
                    if not broken or (tried > 8 and fewest < 9):
                        break
        return result

    def _candidates(
        self, model: Model, fact: Fact, letter: Term, rng: Random, meter: RecallingMeter
    ) -> Iterator[Matrix]:
        current, trait = model.point.values[letter], self.traits[letter]
        if letter.shape == t.SCALAR:
            orders = unique([fact, *self._about[letter]])[:8]
            edges = {edge for other in orders for edge in self._edges(model, other, letter, meter)}
            gaps = [between(low, high) for low, high in pairwise([None, *sorted(edges), None])]
            rng.shuffle(gaps)
            for value in [*gaps, *sorted(edges)]:
                whole = trait.kind == "integer" or letter.op == "index"
                yield from map(scalar, unique((value.floor(), value.ceil())) if whole else [value])
        elif fact.relation in ORDERS:
            slack = t.make("generic", (), "slack", fact.left.shape)
            solution = isolated(Fact("=", fact.left, t.add(fact.right, slack)), self.period).get(letter)
            if solution:
                trait = Trait(
                    symmetry=1, definite=1 if ">" in fact.relation else -1, invertible="=" not in fact.relation
                )
                amount = Drawer(rng).draw(trait, *model.point.shape(slack.shape), is_scalar=False)
                with suppress(Unknown):
                    if is_exact(value := meter.scope(changed(model.point, {slack: amount})).value(solution)):
                        yield value
        if fact.relation in ORDERS and letter.op != "index" and not self.traits[letter].kind:
            yield from (current * factor for factor in SCALES)
        for _ in range(2):
            yield self.draw([letter], model.point, Drawer(rng))[letter]

    def _edges(self, model: Model, fact: Fact, letter: Term, meter: RecallingMeter) -> list[fmpq]:
        """Values of a scalar near which the two sides of a scalar fact meet."""
        if fact.left.shape != t.SCALAR or fact.relation not in ORDERS:
            return []

        def margin(value: fmpq) -> Number:
            scope = meter.scope(self._moved_for(fact, model, letter, scalar(value), meter))
            return plus(scope.value(fact.left), -scope.value(fact.right))[0, 0]

        solution = isolated(fact, self.period).get(letter)
        with suppress(Unknown):
            if solution and (
                letter not in self.in_equations
                or len(letters(fact, self.period)) == 1
                or not self._follows(fact, model)
            ):
                edge = meter.scope(model.point).value(solution)[0, 0]
                return [edge] if type(edge) is fmpq else [nearby(edge, 10**12) + k * fmpq(1, 10**9) for k in (-1, 1)]
        start = model.point.values[letter][0, 0]
        trail = [start, start + (abs(start) or 1) / fmpq(8)]
        with suppress(Unknown):
            margins = [margin(value) for value in trail]
            for _ in range(10):  # the secant method
                rise = margins[-1] - margins[-2]
                if not abs(rise) > 0 or not abs(margins[-1]) > 0:
                    break
                trail.append(nearby(trail[-1] - margins[-1] * (trail[-1] - trail[-2]) / rise, 10**6))
                margins.append(margin(trail[-1]))
                if margins[-1] * margins[0] < 0 or (len(trail) > 4 and not abs(margins[-1]) < abs(margins[-2])):
                    break
        return trail[2:][-1:]
