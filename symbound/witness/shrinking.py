"""Making a witness easy to check by hand."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from flint import fmpq, fmpq_mat

from symbound.kernel.terms import Fact, Term

from .evaluator.matrices import Matrix, bits, eye, is_scalar, nearby, scalar
from .evaluator.points import Point
from .evaluator.truth import holds
from .recall import RecallingMeter
from .solver import Model, Solver

WORK = 1500
MAX_ENTRIES = 36  # a larger matrix is simplified only as a whole


def shrink(model: Model, claim: Fact, solver: Solver) -> Model:
    """Replace whole letters and then single entries by simpler ones, while the claim stays false."""
    meter, trials = RecallingMeter(100 * WORK), 0
    derived = {step.unknowns[0] for step in model.recipe if step.solution}
    movable = [v for v, value in model.point.values.items() if v not in derived and type(value) is not Term]

    def attempt(letter: Term, value: Matrix) -> bool:
        nonlocal model, trials
        if (meter.used > WORK and trials > 2 * len(movable)) or _weight(value) >= _weight(model.point.values[letter]):
            return False
        trials += 1
        candidate = solver.moved(model, {letter: value}, meter)
        if model.recipe and total_weight(candidate) >= total_weight(model):
            return False
        scope = meter.scope(candidate.point)
        if all(holds(fact, scope) for fact in solver.affected(letter)) and holds(claim, scope) is False:
            model = candidate
            return True
        return False

    for letter in movable:
        any(attempt(letter, value) for value in _simpler(model.point.values[letter]))
    for letter in movable:
        rows, columns = model.point.shape(letter.shape)
        symmetry = solver.traits[letter].symmetry
        for i in range(rows if 1 < rows * columns <= MAX_ENTRIES else 0):
            for j in range(i + 1 if symmetry else columns):
                for number in (0, 1, 2) if symmetry and i == j else (0, 1):
                    value = fmpq_mat(model.point.values[letter])
                    if value[i, j] == number:
                        break
                    value[i, j] = number
                    if symmetry:
                        value[j, i] = number * symmetry
                    if attempt(letter, value):
                        break
    return model


def _simpler(value: Matrix) -> Iterator[Matrix]:
    if is_scalar(value):
        x = value[0, 0]
        yield from map(scalar, (1, 0, 2, -1, fmpq(1, 2), x.round(), nearby(x, 10), nearby(x, 100)))
    elif value.nrows() == value.ncols():
        yield eye(value.nrows())
        yield fmpq_mat(value.numer_denom()[0])
        yield fmpq_mat([[x.round() for x in row] for row in value.tolist()])
    else:
        yield value * 0


def _weight(value: Matrix) -> int:
    """Roughly the ink that it takes. The scalar 1 counts as simplest, since 0 hides what a claim is about."""
    if is_scalar(value) and value[0, 0] == 1:
        return -1
    return sum(2 * abs(x.p).bit_length() + 3 * (x.q - 1).bit_length() + (x < 0) for x in value.entries())


def total_weight(model: Model) -> int:
    return sum(_weight(value) for value in model.point.values.values() if type(value) is not Term)


def is_tidy(model: Model) -> bool:
    return all(bits(value) <= 5 for value in model.point.values.values() if type(value) is not Term)


def cropped(point: Point, sizes: Mapping[str, int]) -> Point:
    """The top left corner of each matrix."""
    smaller, values = point._replace(sizes=sizes), dict(point.values)
    for letter, value in point.values.items():
        if type(value) is not Term:
            rows, columns = smaller.shape(letter.shape)
            values[letter] = fmpq_mat([row[:columns] for row in value.tolist()[:rows]])
    return smaller._replace(values=values)
