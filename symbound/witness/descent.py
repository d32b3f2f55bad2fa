"""Downhill search for a point at which an inequality between scalars fails. Chance seldom lands in a narrow gap."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from math import inf

from flint import arb, fmpq, fmpq_mat

from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term

from .equations import changed, directions, isolated
from .evaluator.matrices import Matrix, Meter, Unknown, eye, nearby, plus, scalar
from .evaluator.points import Scope
from .evaluator.truth import holds, meaning
from .recall import RecallingMeter
from .solver import Model, Solver
from .survey import letters
from .traits import ORDERS

Margin = tuple[float, float]  # by how much the claim holds: as a share of its terms, and outright
Edge = tuple[Fact, Term, Term]  # a hypothesis, a letter, and the value that makes the hypothesis tight

FACTORS = (fmpq(10), fmpq(1, 10), fmpq(2), fmpq(1, 2))
MAX_REPEATS = 4
MAX_LAPS = 12
MAX_EDGES = 4


def can_descend(claim: Fact) -> bool:
    return claim.relation in ORDERS and claim.left.shape == t.SCALAR


def _summands(term: Term) -> list[Term]:
    term = meaning(term)
    return [part for arg in term.args for part in _summands(arg)] if term.op in ("add", "neg") else [term]


class Descent:
    """A bound that follows from R ≤ f is closest to failing at R = f, so one such letter is kept at its edge."""

    def __init__(self, claim: Fact, solver: Solver, meter: RecallingMeter) -> None:
        self.claim, self.solver, self.meter = claim, solver, meter
        self.big, self.small = claim[1:] if ">" in claim.relation else claim[:0:-1]
        self.summands = _summands(claim.left) + _summands(claim.right)
        self.edges = self._edges() if can_descend(claim) else []
        self.edge: Edge | None = None

    def failure(self, model: Model, laps: int = MAX_LAPS) -> Model | None:
        with suppress(Unknown):
            margin, self.edge = min(((self._margin(model, e), e) for e in (None, *self.edges)), key=lambda p: p[0])
            for lower, is_false in self._downhill(model, margin, laps):
                if is_false and (found := self._off_the_edge(lower)):
                    return found
        return None

    def _edges(self) -> list[Edge]:
        period = self.solver.period
        return [
            (fact, letter, solution)
            for fact in self.solver.facts
            if can_descend(fact) and len(letters(fact, period)) > 1
            for letter, solution in isolated(fact, period).items()
            if letter.shape == t.SCALAR and letter in self.claim.free and letter not in self.solver.in_equations
        ][:MAX_EDGES]

    def _margin(self, model: Model, edge: Edge | None) -> Margin:
        scope = self.meter.scope(changed(model.point, {edge[1]: edge[2]}) if edge else model.point)
        if not all(holds(fact, scope) for fact in self.solver.facts if not edge or fact != edge[0]):
            return inf, inf
        try:
            gap = arb(plus(scope.value(self.big), -scope.value(self.small))[0, 0])
            size = sum(abs(arb(scope.value(part)[0, 0])) for part in self.summands)
        except Unknown:
            return inf, inf
        return (float(gap / size), float(gap)) if gap > 0 or gap < 0 else (0, 0)

    def _downhill(self, model: Model, margin: Margin, laps: int) -> Iterator[tuple[Model, bool]]:
        yield model, margin[0] <= 0
        solved = {step.unknowns[0] for step in model.recipe if step.solution} | {self.edge and self.edge[1]}
        movable = [v for v, x in model.point.values.items() if v not in solved and type(x) is not Term]
        movable.sort(key=lambda v: (v in self.solver.in_equations, v.shape != t.SCALAR))  # the cheap moves first
        for lap in range(laps):
            for letter in (v for v in movable if v.op != "index"):
                for factor, shift in self._moves(letter, model.point.values[letter], lap):
                    for _ in range(MAX_REPEATS):
                        self.meter.charge(2)
                        value = model.point.values[letter] * factor + shift
                        moved = self.solver.moved(model, {letter: value}, self.meter)
                        if not (lower := self._margin(moved, self.edge)) < margin:
                            break
                        model, margin = moved, lower
                        yield model, margin[0] <= 0

    def _moves(self, letter: Term, value: Matrix, lap: int) -> Iterator[tuple[fmpq, Matrix]]:
        """Pairs of a factor and a shift: first the letter's scale, then its entries by ever smaller steps."""
        rows, columns = value.nrows(), value.ncols()
        if lap % 4 == 0:
            yield from ((factor, value * 0) for factor in FACTORS)
            yield from [(fmpq(0), eye(rows))] * (rows == columns)
        for direction in directions(rows, columns, self.solver.traits[letter].symmetry) if lap else ():
            yield from ((fmpq(1), direction * fmpq(sign, 2 ** (lap - 1))) for sign in (1, -1))

    def _off_the_edge(self, model: Model) -> Model | None:
        """The model with a short rational in place of the edge's value, if the claim still fails there."""
        options = [model]
        if self.edge:
            _, letter, solution = self.edge
            value = nearby(self.meter.scope(model.point).value(solution)[0, 0], 10**15)
            near = [
                fmpq(k, 10**n) for n in (0, 1, 2, 3, 6, 12) for k in ((value * 10**n).floor(), (value * 10**n).ceil())
            ]
            options = [model._replace(point=changed(model.point, {letter: scalar(x)})) for x in (*near, value)]
        for option in options:
            scope = Scope(option.point, Meter(self.meter.limit))
            if holds(self.claim, scope) is False and all(holds(fact, scope) for fact in self.solver.facts):
                return option
        return None


def enlarged(model: Model, solver: Solver, meter: RecallingMeter) -> Iterator[Model]:
    """Copies of each letter along the diagonal, or one under the other. Many a constant should have been d."""
    point = model.point
    for copies in (2**k for k in count(1)):
        larger = point._replace(sizes={name: size * copies for name, size in point.sizes.items()})
        if not 1 < max(larger.sizes.values(), default=0) <= 64:
            return
        values = {v: _repeated(x, *larger.shape(v.shape)) for v, x in point.values.items() if type(x) is not Term}
        yield solver.moved(Model(larger, model.recipe), values, meter)


def _repeated(block: Matrix, rows: int, columns: int) -> Matrix:
    result, height, width = fmpq_mat(rows, columns), block.nrows(), block.ncols()
    for k in range(max(rows // height, columns // width)):
        for i in range(height):
            for j in range(width):
                result[(k * height + i) % rows, (k * width + j) % columns] = block[i, j]
    return result
