"""The search for a point at which the hypotheses hold and a claim fails."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, cycle, islice
from random import Random
from typing import Any

from symbound.kernel import terms as t
from symbound.kernel.terms import Fact
from symbound.precision import working_precision

from .descent import Descent, can_descend, enlarged
from .draws import STYLES, Drawer
from .equations import Recipe, changed, follow, invent_recipe
from .evaluator.matrices import Meter, Unknown
from .evaluator.points import Point, Scope
from .evaluator.truth import PRECISIONS, holds, refutes
from .recall import RecallingMeter
from .shrinking import cropped, is_tidy, shrink, total_weight
from .solver import Model, Solver, solver_for
from .survey import letters, survey, unique
from .worlds import ATTEMPT_WORK, Sizes, World, domain_of, marks, period_for, size_schedule

WORK = 9000  # at effort 1
SAMPLES = 30  # at effort 1, tried even where they take more than WORK
SAMPLE_WORK = 60_000
DESCENT_WORK = 5000  # from each start, at effort 1
PATTERN_WORK = 8000
MAX_CROPPED = 64
OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "!=": "="}


class Search:
    def __init__(self, claim: Fact, world: World, attempt_work: int = ATTEMPT_WORK) -> None:
        self.claim, self.world, self._attempt_work = claim, world, attempt_work
        self.rng, self.work = Random(0), 0
        about = survey(claim)
        self.parts = [part for part in world.parts if not part.names.isdisjoint(about.names)]
        sized = {*about.dimensions, *[name for part in self.parts for name in part.dimensions]}
        self.parts += [part for part in world.parts if not part.names and not sized.isdisjoint(part.dimensions)]
        self.dimensions = unique([*about.dimensions, *[name for part in self.parts for name in part.dimensions]])
        self.rest = [part for part in world.parts if part not in self.parts]
        self.facts = tuple(fact for part in self.parts for fact in part.facts)
        domain = domain_of(claim, world.integers)
        self.domain = tuple(c for c in domain if c not in self.facts and not _has_open_variable(c))
        self.items = unique([*about.items, *world.items])
        self._visits: Counter[tuple[int, ...]] = Counter()
        self._successes: Counter[tuple[int, ...]] = Counter()
        self._looked_closely = self._has_values = False
        self._starts: dict[tuple[int, ...], Model] = {}  # for each size, the first model at which the claim holds

    @property
    def is_possible(self) -> bool:
        """Whether a point would mean anything: nothing opaque bears on the claim, and the letters are independent."""
        about = survey(self.claim)
        if not self.claim.fits or about.opaque or not self.world.is_finite:
            return False
        # Beside a family x_i, a symbol x or x_1 may be meant as the whole family or as a member.
        families = {_stem(item.data) for item in self.items}
        if families and any(
            _stem(v.data) in families for v in (*about.variables, *self.world.variables) if v.op == "symbol"
        ):
            return False
        return self.world.unknowable.isdisjoint(marks(self.claim))

    def solver(self, period: int, *more: Fact) -> Solver:
        return solver_for((*self.facts, *self.domain, *more), period)

    def schedule(self, effort: float) -> Iterator[Sizes]:
        """Sizes to sample at, until the budget is spent. Those at which the hypotheses keep failing are left out."""
        budget, samples = WORK * effort, max(5, SAMPLES * effort)
        choices = size_schedule(self.dimensions, self.facts, {}, [self.claim])
        for sizes in islice(choices, int(40 + 400 * effort)):
            enough = self._successes.total() >= samples
            if self.work > budget * (1 if enough else 4) and (self._visits.total() >= 3 or self.work > SAMPLE_WORK):
                return
            key = tuple(sizes.values())
            if self._successes[key] or self._visits[key] < 3 + (not self._successes) * 1000:
                yield sizes

    def sample(self, sizes: Sizes) -> Model | None:
        """The next model of the hypotheses that bear on the claim, with values for the claim's other letters."""
        key, period = tuple(sizes.values()), period_for(self.items, sizes)
        turn = self._visits[key]
        self._visits[key] += 1
        solver = self.solver(period)
        values: dict[t.Term, Any] = {}
        recipe: Recipe = ()
        for part in self.parts:
            stream = part.stream(sizes, period, self._attempt_work)
            attempt = stream[turn]
            self.work += attempt.work // 2 + 1
            # An earlier model will do: the other parts and letters still make the sample a new one.
            later = range(turn + 1, turn + 3) if stream.solver.equations else ()
            for n in (*range(turn - 1, max(-1, turn - 4), -1), *later):
                if not attempt.model:
                    attempt = stream[n]
                    self.work += attempt.work * (n > turn)
            if not attempt.model:
                return None
            values |= attempt.model.point.values
            recipe += attempt.model.recipe
        point = Point(sizes, values, period, solver.integers)
        free = [letter for letter in letters(self.claim, period) if letter not in values]
        self.work += 4 + 4 * len(free)
        try:
            point = changed(point, solver.draw(free, point, Drawer(self.rng, STYLES[turn % len(STYLES)])))
        except Unknown:
            return None
        self._successes[key] += 1
        model = Model(point, recipe)
        if self.domain:
            meter = RecallingMeter(self._attempt_work)
            if solver.unmet(point, meter, self.domain):
                mended, unmet = solver.mend(model, self.rng, meter, patience=2)
                model = model if unmet else mended
            self.work += meter.used
        return model

    def points(self, count: int) -> list[Point]:
        models = filter(None, map(self.sample, self.schedule(effort=count / 4)))
        return [model.point for model in islice(models, count)]

    def truth(self, point: Point) -> bool | None:
        meter = Meter(SAMPLE_WORK)
        scope = Scope(point, meter)
        answer = holds(self.claim, scope)
        self._has_values = self.claim.left in scope.known and self.claim.right in scope.known
        if answer is None and self._has_values and not self._looked_closely and meter.used < 1000:
            self._looked_closely = max(point.sizes.values(), default=2) > 1
            with working_precision(PRECISIONS[-1]):
                answer = holds(self.claim, Scope(point, meter))
        self.work += meter.used
        return answer

    def _variants(self, model: Model) -> Iterator[Model]:
        """Models near this one that chance would seldom give: two letters equal, or pushed to where the claim fails."""
        turn, period = self._successes.total(), model.point.period
        relation, left, right = self.claim
        if relation == "=" or turn < 2:
            return
        meter = RecallingMeter(ATTEMPT_WORK // 10)
        if turn == 2:
            descent = Descent(self.claim, self.solver(period), meter)
            yield from filter(None, [descent.failure(model, laps=0)] if descent.edges else [])
        elif turn % 4 == 0 and (mentioned := letters(self.claim, period)):
            source = self.rng.choice(mentioned)
            twins = [v for v in mentioned if v.shape == source.shape and v is not source and v.op != "index"]
            if twins and type(value := model.point.values[source]) is not t.Term:
                chosen = twins if self.rng.random() < 0.5 else [self.rng.choice(twins)]
                twinned = self.solver(period).moved(model, dict.fromkeys(chosen, value), meter)
                if not self.solver(period).unmet(twinned.point, meter):
                    yield twinned
        elif turn % 4 == 3 and relation in OPPOSITE and not _has_open_variable(self.claim):
            boundary = relation == "!=" or (relation in ("<", ">") and turn % 8 == 7)
            if boundary or left.shape == t.SCALAR:
                solver = self.solver(period, Fact("=" if boundary else OPPOSITE[relation], left, right))
                start = model
                if boundary:
                    recipe = invent_recipe(solver.equations, solver.traits, period, self.rng)
                    start = Model(follow(recipe, model.point, solver.traits, meter), recipe)
                pushed, unmet = solver.mend(start, self.rng, meter, patience=1)
                if not unmet:
                    yield pushed
        self.work += meter.used

    def _failure(self, sizes: Sizes) -> Model | None:
        model = self.sample(sizes)
        if model is None or self.truth(model.point) is False:
            return model
        if self._has_values:
            self._starts.setdefault(tuple(sizes.values()), model)
        return next((variant for variant in self._variants(model) if self.truth(variant.point) is False), None)

    def _narrow_failures(self, effort: float) -> Iterator[Model]:
        """Go downhill from the smallest samples, and then blow them up."""
        if effort < 0.5 or not can_descend(self.claim):
            return
        starts = list(self._starts.values())[:2]
        for model in starts:
            descent = Descent(self.claim, self.solver(model.point.period), RecallingMeter(int(DESCENT_WORK * effort)))
            yield from filter(None, [descent.failure(model)])
        for model in starts[:1] if not self.items else ():
            solver, meter = self.solver(model.point.period), RecallingMeter(ATTEMPT_WORK)
            for larger in enlarged(model, solver, meter):
                if holds(self.claim, meter.scope(larger.point)) is False and not solver.unmet(larger.point, meter):
                    yield larger
                if meter.used > DESCENT_WORK * effort:
                    break

    def _patterned_failures(self, effort: float) -> Iterator[Model]:
        """Draw without solving: the solver finds only the plainest solutions of A² = B² or A³ = I."""
        solver = self.solver(1)
        if effort < 0.5 or self.items or not any(letter.shape != t.SCALAR for letter in solver.in_equations):
            return
        mentioned = unique([*solver.letters, *letters(self.claim, 1)])
        meter, drawer = Meter(int(PATTERN_WORK * effort)), Drawer(self.rng)
        for size in cycle((2, 2, 3)):
            point = Point(dict.fromkeys(self.dimensions, size), {}, 1, solver.integers)
            values = solver.draw([letter for letter in mentioned if letter.shape == t.SCALAR], point, drawer)
            values |= {v: drawer.pattern(solver.traits[v], *point.shape(v.shape)) for v in mentioned if v not in values}
            scope = Scope(changed(point, values), meter)
            meter.used += 3 * len(values)
            if all(holds(f, scope) for f in (*solver.equations, *solver.facts)) and holds(self.claim, scope) is False:
                yield Model(scope.point, ())
            if meter.used > meter.limit:
                return

    def witness(self, effort: float, small: bool = True) -> tuple[Point, Point] | None:
        """A point that the evaluator confirms: the values that bear on the claim, and the values of all letters."""
        hopeless: set[tuple[int, ...]] = set()
        sampled = (self._failure(sizes) for sizes in self.schedule(effort) if tuple(sizes.values()) not in hopeless)
        for found in filter(None, chain(sampled, self._narrow_failures(effort), self._patterned_failures(effort))):
            for model in (self._simplified(found), found) if small else (found,):
                meter = RecallingMeter(ATTEMPT_WORK)
                with suppress(Unknown):
                    whole = self.world.complete(model.point, self.rest, meter, rounds=20)
                    if whole is None:
                        hopeless.add(tuple(model.point.sizes.values()))
                    elif refutes(whole, self.claim, self.world.facts):
                        return model.point, whole
                self.work += meter.used + 50
        return None

    def _simplified(self, model: Model) -> Model:
        """Lower each dimension, prefer a sample with shorter numbers, and then simplify entry by entry."""
        for name in self.dimensions:
            for size in range(1, min(model.point.sizes[name], 5 if self.items else MAX_CROPPED)):
                if smaller := self._failure_like(model, {**model.point.sizes, name: size}, afresh=size < 5):
                    model = smaller
                    break
        for _ in range(8):
            if is_tidy(model):
                break
            model = min(model, self._failure(dict(model.point.sizes)) or model, key=total_weight)
        solver = self.solver(model.point.period)
        model = shrink(model, self.claim, solver)
        for _ in range(4 if solver.equations else 1):  # solving for other letters often avoids the fractions
            if is_tidy(model):
                break
            recipe = invent_recipe(solver.equations, solver.traits, solver.period, self.rng)
            model = min(model, shrink(Model(model.point, recipe), self.claim, solver), key=total_weight)
        if not is_tidy(model) or max(model.point.sizes.values(), default=1) > 3:
            rivals = (shrink(rival, self.claim, solver) for rival in islice(self._patterned_failures(0.5), 1))
            model = min([model, *rivals], key=lambda m: (not is_tidy(m), sum(m.point.sizes.values())))
        return model

    def _failure_like(self, model: Model, sizes: Sizes, afresh: bool) -> Model | None:
        solver, meter = self.solver(model.point.period), RecallingMeter(ATTEMPT_WORK)
        corner = Model(follow(model.recipe, cropped(model.point, sizes), solver.traits, meter), model.recipe)
        if self.truth(corner.point) is False and not solver.unmet(corner.point, meter):
            return corner
        allowed = afresh and all(part.stream(sizes, 1)[0].model for part in self.parts if not part.names)
        tries = 3 - self._visits[tuple(sizes.values())] if allowed else 0
        return next(filter(None, (self._failure(sizes) for _ in range(tries))), None)


def _has_open_variable(fact: Fact) -> bool:
    """A solver would read such a fact as a statement about all values of the variable."""
    return any(variable.op in ("index", "generic") for variable in fact.free)


def _stem(name: str) -> str:
    stem = name.split("_")[0]
    for bold in (r"\mathbf{", r"\boldsymbol{", r"\bm{"):
        if stem.startswith(bold):
            return stem.removeprefix(bold).removesuffix("}")
    return stem
