"""A set of hypotheses, cut into parts that share no letter, and the models of each part.

The models of a part form a fixed sequence, drawn once and then remembered. Whoever reads one is charged the work that
it took, so that no answer depends on what was asked before.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import count, islice
from random import Random
from typing import NamedTuple

from symbound.function_classes import universals
from symbound.kernel import terms as t
from symbound.kernel.domain import assumable, fact_conditions
from symbound.kernel.sizes import names as size_names
from symbound.kernel.terms import Fact, Term
from symbound.syntax.operators import COUNT, operator_named

from .draws import STYLES, Drawer
from .equations import Recipe
from .evaluator.matrices import Meter, Unknown, plus
from .evaluator.points import Point, Scope, is_whole
from .evaluator.truth import holds, instances, known_integers, meaning
from .probes import probes
from .recall import RecallingMeter
from .solver import Model, Solver, solver_for
from .survey import connected, letters, survey, unique

Sizes = dict[str, int]

ATTEMPT_WORK = 20_000
MODEL_WORK = 60_000
MODEL_ROUNDS = 80
MAX_MATRIX_ENTRIES = 2700  # for a size that is tried because it lies near a constant
MAX_PERIOD = 9


class Attempt(NamedTuple):
    model: Model | None
    work: int
    undecided: bool = False  # it failed only on what exact rationals cannot settle


class Stream:
    """The attempts at a model of one part at fixed sizes."""

    def __init__(self, solver: Solver, sizes: Sizes, work: int) -> None:
        self.solver, self.sizes, self._work = solver, sizes, work
        self._attempts: list[Attempt] = []
        self._rng = Random(repr([solver.letters, sizes]))
        self._recipes: list[Recipe] = []  # those that worked
        self._signs: dict[Fact, set[bool]] = {}

    def __getitem__(self, n: int) -> Attempt:
        if not self.solver.letters:
            n = 0
        while len(self._attempts) <= n:
            self._attempts.append(self._attempt())
        return self._attempts[n]

    def _attempt(self) -> Attempt:
        solver, rng, meter = self.solver, self._rng, RecallingMeter(self._work)
        style = STYLES[len(self._attempts) % len(STYLES)]
        if solver.equations and self._attempts and not self._attempts[-1].model and rng.random() < 0.4:
            style = rng.choice(("diagonal", "commuting"))
        recipe = rng.choice(self._recipes) if self._recipes and rng.random() < 0.75 else None
        try:
            model = solver.start(self.sizes, Drawer(rng, style), recipe, meter)
        except Unknown:
            return Attempt(None, meter.used + 1, undecided=True)
        scalars = sum(letter.shape == t.SCALAR for letter in solver.letters)
        model, unmet = solver.mend(model, rng, meter, patience=2 + scalars * min(scalars, 4))
        if unmet:
            scope = Scope(model.point, Meter(ATTEMPT_WORK))
            return Attempt(None, meter.used, all(self._may_hold(fact, scope) for fact in unmet))
        self._recipes.append(model.recipe)
        return Attempt(model, meter.used + 1)

    def _may_hold(self, fact: Fact, scope: Scope) -> bool:
        """Whether the fact cannot be evaluated, or is an equation that changes sign and may have irrational roots."""
        if holds(fact, scope) is None or _is_recurrence(fact):
            return True
        if fact.relation != "=" or fact.left.shape != t.SCALAR or len(self.solver.equations) > 1:
            return False
        if any(fact in step.equations and step.method != "entry" for step in self._typical_recipe()):
            return False
        signs = self._signs.setdefault(fact, set())
        signs.add(plus(scope.value(fact.left), -scope.value(fact.right))[0, 0] > 0)
        return len(signs) == 2 and all(fact.relation != "integer" for fact in self.solver.facts)

    def _typical_recipe(self) -> Recipe:
        return self.solver.start(self.sizes, Drawer(Random(0)), None, RecallingMeter(ATTEMPT_WORK)).recipe


def _is_recurrence(fact: Fact) -> bool:
    """Whether it ties x_{i+1} to x_i, say. The families that are drawn repeat, and few recurrences allow that."""
    return any(k.args for item in survey(fact).items for k in item.args)


@lru_cache(maxsize=2048)
def _stream(facts: tuple[Fact, ...], sizes: tuple[tuple[str, int], ...], period: int, work: int) -> Stream:
    return Stream(solver_for(facts, period), dict(sizes), work)


class Part:
    """Facts that are tied together by their letters."""

    def __init__(self, facts: Sequence[Fact]) -> None:
        self.facts = tuple(facts)
        surveys = [survey(fact) for fact in facts]
        self.names = frozenset(name for found in surveys for name in found.names)
        self.dimensions = unique(name for found in surveys for name in found.dimensions)
        self.has_items = any(found.items for found in surveys)

    def stream(self, sizes: Mapping[str, int], period: int, work: int = ATTEMPT_WORK) -> Stream:
        return _stream(self.facts, tuple((d, sizes[d]) for d in self.dimensions), period if self.has_items else 1, work)


def marks(fact: Fact) -> tuple[Hashable, ...]:
    return *survey(fact).names, *survey(fact).dimensions


def _unknowable(stated: Sequence[Fact]) -> frozenset[Hashable]:
    """An opaque hypothesis might say anything of its letters, and of all that is tied to them.

    It bears on a size only if that stands as a number in such a fact, or if it may count, as a rank does.
    """
    found: set[Hashable] = set()
    for group in connected((fact, survey(fact).names) for fact in stated):
        parts = list(t.subterms(*(side for fact in group for side in fact[1:])))
        if opaque := [part for part in parts if part.op == "apply"]:
            counts = any(map(_may_count, opaque)) or any(part.op in ("dimension", "identity") for part in parts)
            found.update(mark for fact in group for mark in (marks(fact) if counts else survey(fact).names))
    groups = connected((fact, marks(fact)) for fact in stated) if any(isinstance(mark, str) for mark in found) else []
    tied = ({mark for fact in group for mark in marks(fact)} for group in groups)
    return frozenset(found.union(*(own for own in tied if any(isinstance(m, str) for m in own & found))))


def _may_count(call: Term) -> bool:
    return operator_named(call.data) is COUNT or any(1 not in arg.shape for arg in call.args)


@lru_cache(maxsize=4096)
def _stated(fact: Fact) -> tuple[Fact, ...]:
    """A definition says only that its body is defined. An opaque function has a value wherever its arguments do."""
    if fact.relation != "=" or meaning(fact.left) is not meaning(fact.right):
        return (fact,)
    if not survey(fact).opaque:
        return (fact,)
    nodes = t.subterms(meaning(fact.left))
    parts = [arg for node in nodes if _is_opaque(node) for arg in node.args if not _is_opaque(arg) and arg.args]
    return tuple(Fact("=", part, part) for part in unique(parts) if part.free <= fact.free)


def _is_opaque(term: Term) -> bool:
    return bool(survey(Fact("=", term, term)).opaque)


@lru_cache(maxsize=4096)
def _goals(fact: Fact) -> tuple[Fact, ...]:
    """What the sampler aims at to make a hypothesis true: its domain, and itself unless the domain is all it says."""
    if universals(fact):
        return tuple(goal for probe in probes(fact) for goal in _goals(probe))
    domain = domain_of(fact)
    if fact.relation == "=" and meaning(fact.left) is meaning(fact.right) and domain == fact_conditions(fact):
        return domain
    return *domain, fact


@lru_cache(maxsize=4096)
def domain_of(fact: Fact, integers: frozenset[Term] = frozenset()) -> tuple[Fact, ...]:
    """The conditions of being defined that a sampler can work towards. A whole power may have a negative base."""
    powers = [node.args for node in t.subterms(*fact[1:]) if node.op == "pow" and not t.is_integer(node.args[1])]
    spared = [t.sign(">", base) for base, k in powers if is_whole(k, integers) or t.literal(base) is not None]
    return tuple(c for c in assumable(fact) if c.relation != "exists" and c not in spared)


@lru_cache(maxsize=64)
def world_of(hypotheses: tuple[Fact, ...]) -> World:
    return World(hypotheses)


class World:
    def __init__(self, hypotheses: Sequence[Fact]) -> None:
        stated = unique(fact for hypothesis in hypotheses for fact in _stated(hypothesis))
        self.facts = tuple(fact for fact in stated if not survey(fact).opaque)
        self.integers = known_integers(self.facts)
        self.has_opaque = len(self.facts) < len(stated)
        self.is_finite = all(fact.fits and instances(fact, 1) for fact in self.facts)
        self.unknowable = _unknowable(stated) if self.has_opaque else frozenset()
        goals = unique(goal for fact in self.facts if fact.fits for goal in _goals(fact))
        self.parts = [Part(group) for group in connected((fact, survey(fact).names) for fact in goals)]
        self.items = unique(item for fact in self.facts for item in survey(fact).items)
        self.variables = unique(v for fact in self.facts for v in survey(fact).variables if v.op == "symbol")
        self.dimensions = unique(name for fact in self.facts for name in survey(fact).dimensions)

    @cached_property
    def has_model(self) -> bool | None:
        answer = True if self.is_finite and not self.has_opaque and not any(map(universals, self.facts)) else None
        for group in connected((part, part.dimensions) for part in self.parts):
            models, doubt = find_models(group, {}, period_for(self.items, {}), RecallingMeter(MODEL_WORK), MODEL_ROUNDS)
            if models is None and not doubt:
                return False
            answer = answer if models else None
        return answer

    def complete(self, point: Point, rest: Sequence[Part], meter: RecallingMeter, rounds: int) -> Point | None:
        """The point with values added for the other parts, and for letters that only definitions mention."""
        sizes, values = dict(point.sizes), dict(point.values)
        for group in connected((part, [d for d in part.dimensions if d not in point.sizes]) for part in rest):
            models, _ = find_models(group, point.sizes, point.period, meter, rounds)
            if models is None:
                return None
            for model in models:
                sizes |= model.point.sizes
                values |= model.point.values
        whole = Point(dict.fromkeys(self.dimensions, 1) | sizes, values, point.period)
        mentioned = (v for fact in self.facts for v in letters(fact, point.period) if v.op != "generic")
        spare = unique(v for v in mentioned if v not in values)
        return whole._replace(values=values | solver_for((), 1).draw(spare, whole, Drawer(Random(0), "one")))


def period_for(items: Sequence[Term], sizes: Mapping[str, int]) -> int:
    """Long enough that x_0, ..., x_n and every member that is named are independent."""
    named = [int(k.data) for item in items for k in item.args if k.op == "number"]
    return min(MAX_PERIOD, max([2, *named, *sizes.values()]) + 1) if items else 1


def find_models(
    parts: Sequence[Part], fixed: Mapping[str, int], period: int, meter: RecallingMeter, rounds: int
) -> tuple[list[Model] | None, bool]:
    """A model of each part, at common sizes. If there is none, whether the search was inconclusive."""
    loose = unique(name for part in parts for name in part.dimensions if name not in fixed)
    seen: dict[tuple[int, ...], int] = {}
    doubt = False
    for choice in islice(size_schedule(loose, [fact for part in parts for fact in part.facts], fixed), rounds):
        key = tuple(choice.values())
        tries = seen[key] = seen.get(key, 0) + 2
        models, undecided = [], True
        for part in parts:
            stream = part.stream({**fixed, **choice}, period)
            found = next((stream[n].model for n in range(tries) if stream[n].model), None)
            if found:
                models.append(found)
                continue
            meter.used += stream[tries - 2].work + stream[tries - 1].work
            undecided = undecided and (stream[tries - 2].undecided or stream[tries - 1].undecided)
            if not undecided:
                break
        if len(models) == len(parts):
            return models, False
        doubt = doubt or undecided
        if meter.used > (meter.limit // 20 if doubt else meter.limit):  # in doubt, no warning is at stake
            break
    return None, doubt


def size_schedule(
    names: Sequence[str], hypotheses: Sequence[Fact], fixed: Mapping[str, int], claims: Sequence[Fact] = ()
) -> Iterator[Sizes]:
    """Sizes to try: small ones first and most often, and now and then one near a constant of the facts."""
    if not names:
        while True:
            yield {}
    facts, known = (*hypotheses, *claims), {*names, *fixed}
    counted = [fact for fact in facts if not survey(fact).names or any(v.op == "dimension" for v in fact.free)]
    constants = unique(abs(c) for fact in counted for c in survey(fact).constants if abs(c) > 3)
    near = unique(int(c.floor()) + k for c in constants[:6] for k in (1, 0, -1)) + (7, 12, 10**6) * bool(counted)
    shapes = unique(shape for fact in facts for shape in survey(fact).shapes)
    rules = [fact for fact in hypotheses if not survey(fact).names and known.issuperset(survey(fact).dimensions)]
    rng, refused = Random(0), 0
    for choice in _size_choices(names, near, rng):
        point = Point({**fixed, **choice}, {})
        usable = [shape for shape in shapes if known.issuperset(size_names(*shape))]
        too_large = max(choice.values()) > 5 and any(
            rows * columns > MAX_MATRIX_ENTRIES for rows, columns in map(point.shape, usable)
        )
        scope = Scope(point, Meter(ATTEMPT_WORK))
        if not too_large and all(holds(rule, scope) is not False for rule in rules):
            refused = 0
            yield choice
        elif (refused := refused + 1) > 300:
            return


def _size_choices(names: Sequence[str], near: Sequence[int], rng: Random) -> Iterator[Sizes]:
    for lap in count():
        for step, size in enumerate((1, 2, 2, 3, 1, 2, 4, 1, 2, 3, 5 if lap % 2 == 0 else 2)):
            yield dict.fromkeys(names, size)
            if len(names) > 1 and (lap or step):
                # In turn rising and falling, since many facts need n > p or fail there.
                mixed = [rng.randint(1, max(2, size)) for _ in names]
                ranks = [min(k, 4) + max(1, size - 1) for k in range(len(names))]
                yield dict(zip(names, [mixed, ranks[::-1], ranks][step % 3] if lap % 2 == 0 else mixed, strict=True))
            if near and (lap or step > 5):
                size = near[(lap * 11 + step - 6) % len(near)]
                yield {
                    name: size if len(names) == 1 else rng.choice((size, size, 1, 2, rng.choice(near)))
                    for name in names
                }
