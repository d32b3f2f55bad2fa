"""Making equations hold exactly. A recipe says which letters to solve for, and from which equations."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpq_poly

from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term

from .evaluator.matrices import Matrix, Unknown, is_exact, plus, unit
from .evaluator.points import Point
from .evaluator.truth import solutions
from .recall import RecallingMeter
from .survey import is_affine, letters, members
from .traits import Trait

MAX_UNKNOWNS = 200


class Solve(NamedTuple):
    unknowns: tuple[Term, ...]
    equations: tuple[Fact, ...]
    method: str  # "isolate", "pivot", "project" or "entry"
    solution: Term | None = None  # of an isolated letter


Recipe = tuple[Solve, ...]


def changed(point: Point, values: Mapping[Term, Matrix | Term]) -> Point:
    return Point(point.sizes, {**point.values, **values}, point.period, point.integers)


def isolated(fact: Fact, period: int) -> dict[Term, Term]:
    """The letters that can be brought to one side, with the other side."""
    return {
        letter: solution
        for letter, solution in solutions(fact.left, fact.right)
        if (letter.op != "item" or members(letter, period) == [letter])
        and letter not in letters(Fact("=", solution, solution), period)
    }


def invent_recipe(equations: Sequence[Fact], traits: Mapping[Term, Trait], period: int, rng: Random) -> Recipe:
    """An equation with a letter of its own is solved last, for that letter. The others are solved together."""
    core, last = list(equations), []
    uses = Counter(letter for fact in core for letter in letters(fact, period))

    def reluctance(letter: Term) -> float:
        trait = traits[letter]
        ruled = trait.symmetry or trait.kind
        return rng.random() + (0.6 if ruled else 0.3 if trait.low is not None or trait.high is not None else 0)

    peeled = True
    while peeled:
        peeled = False
        for fact in core[::-1]:
            options = {letter: term for letter, term in isolated(fact, period).items() if uses[letter] == 1}
            alone = [side for side in fact[1:] if side in options and not traits[side].kind]
            letter = alone[0] if alone and rng.random() < 0.8 else min(options, key=reluctance, default=None)
            if letter and (letter in alone or reluctance(letter) < 0.9):
                last.append(Solve((letter,), (fact,), "isolate", options[letter]))
                core.remove(fact)
                uses.subtract(letters(fact, period))
                peeled = True

    rng.shuffle(core)
    steps: list[Solve] = []
    for count, fact in enumerate(core, 1):
        unknowns: list[Term] = []
        wanted = rng.choice((1, 1, 2, 9) if count == 1 else (1, 2, 2, 9))
        candidates = sorted(letters(fact, period), key=lambda v: rng.random() + (v.shape == t.SCALAR) / 2)
        if wanted > 1:
            candidates += [letter for other in core[: count - 1] for letter in letters(other, period)]
        for letter in dict.fromkeys(candidates):
            together = frozenset([*unknowns, letter])
            usable = not traits[letter].kind or rng.random() < 0.3
            if usable and len(unknowns) < wanted and all(is_affine(e, together, period) for e in core[:count]):
                unknowns.append(letter)
        if not set(unknowns).isdisjoint(letters(fact, period)):
            touched = tuple(e for e in core[:count] if not set(unknowns).isdisjoint(letters(e, period)))
            steps = [step for step in steps if not set(step.equations) <= set(touched) or rng.random() < 0.3]
            steps.append(Solve(tuple(unknowns), touched, rng.choice(("pivot", "pivot", "project"))))
        elif candidates:
            options = isolated(fact, period)
            letter = candidates[0]
            steps.append(Solve((letter,), (fact,), "isolate" if letter in options else "entry", options.get(letter)))
    return *steps, *reversed(last)


def follow(recipe: Recipe, point: Point, traits: Mapping[Term, Trait], meter: RecallingMeter) -> Point:
    """The point with the recipe's letters solved for, as far as that can be done."""
    for step in recipe:
        try:
            if step.solution:
                value = meter.scope(point).value(step.solution)
                point = changed(point, {step.unknowns[0]: value if is_exact(value) else step.solution})
            elif any(type(point.values[letter]) is Term for letter in step.unknowns):
                continue
            elif step.method == "entry":
                point = _solve_for_an_entry(step, point, traits, meter)
            else:
                point = _solve_linear(step, point, traits, meter)
        except Unknown:
            continue
    return point


def _residual(equations: Sequence[Fact], point: Point, meter: RecallingMeter) -> list[fmpq]:
    scope = meter.scope(point)
    differences = [plus(scope.value(fact.left), -scope.value(fact.right)) for fact in equations]
    if not all(map(is_exact, differences)):
        raise Unknown
    return [entry for difference in differences for entry in difference.entries()]


def directions(rows: int, columns: int, symmetry: int) -> list[Matrix]:
    """A basis of the matrices of a shape, or of the symmetric or skew ones."""
    if not symmetry:
        return [unit(rows, columns, i, j) for i in range(rows) for j in range(columns)]
    diagonal = [unit(rows, rows, i, i) for i in range(rows) if symmetry > 0]
    return [
        unit(rows, rows, i, j) + unit(rows, rows, j, i) * symmetry for i in range(rows) for j in range(i)
    ] + diagonal


def _solve_linear(step: Solve, point: Point, traits: Mapping[Term, Trait], meter: RecallingMeter) -> Point:
    """Change few entries (pivot), or change them little (project), which tends to keep a matrix definite."""
    residual = _residual(step.equations, point, meter)
    if not any(residual):
        return point
    shapes = [point.shape(letter.shape) for letter in step.unknowns]
    if sum(rows * columns for rows, columns in shapes) > MAX_UNKNOWNS:
        raise Unknown
    moves = [
        (letter, direction)
        for letter, shape in zip(step.unknowns, shapes, strict=True)
        for direction in directions(*shape, traits[letter].symmetry)
    ]
    if not moves:
        raise Unknown
    probes = [_residual(step.equations, changed(point, {v: point.values[v] + way}), meter) for v, way in moves]
    meter.charge(len(moves) * len(residual) // 4)
    slopes = (fmpq_mat(probes) - fmpq_mat([residual] * len(moves))).transpose()
    if step.method == "project":
        amounts = slopes.transpose() * _any_solution(slopes * slopes.transpose(), residual)
    else:
        amounts = _any_solution(slopes, residual)
    values = dict(point.values)
    for (letter, direction), amount in zip(moves, amounts.entries(), strict=True):
        values[letter] = values[letter] - direction * amount
    return point._replace(values=values)


def _any_solution(a: Matrix, b: list[fmpq]) -> Matrix:
    reduced, rank = fmpq_mat([[*row, right] for row, right in zip(a.tolist(), b, strict=True)]).rref()
    result = fmpq_mat(a.ncols(), 1)
    for row in reduced.tolist()[:rank]:
        pivot = next(k for k, entry in enumerate(row) if entry)
        if pivot == a.ncols():
            raise Unknown
        result[pivot, 0] = row[-1]
    return result


def _solve_for_an_entry(step: Solve, point: Point, traits: Mapping[Term, Trait], meter: RecallingMeter) -> Point:
    """Fit a cubic to the residual along one entry, and try its rational roots. This solves det A = 1."""
    letter = step.unknowns[0]
    rows, columns = point.shape(letter.shape)
    if not any(_residual(step.equations, point, meter)) or rows * columns > MAX_UNKNOWNS:
        return point
    vandermonde = fmpq_mat([[k**n for n in range(4)] for k in range(4)])
    for direction in directions(rows, columns, traits[letter].symmetry)[:-4:-1]:

        def moved(amount: fmpq | int, direction: Matrix = direction) -> Point:
            return changed(point, {letter: point.values[letter] + direction * amount})

        samples = fmpq_mat([_residual(step.equations, moved(k), meter) for k in range(4)])
        cubic = next(filter(any, vandermonde.solve(samples).transpose().tolist()))
        for root, _ in sorted(fmpq_poly(cubic).roots(), key=lambda pair: abs(pair[0])):
            if not any(_residual(step.equations, moved(root), meter)):
                return moved(root)
    return point
