"""A quadratic form with coefficients in the parameters, as a sum of squares: first at samples, and then exactly."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from symbound.kernel.algebra import TRANSPOSED, UNIT, Monomial, Poly, minus, scaled
from symbound.kernel.terms import SCALAR

from .factoring import factor, tidy
from .forms import ratio, single
from .order import added, sandwiched, traced
from .parameters import Parameters
from .workspace import Node, Workspace

Variable = tuple[int, ...]  # () for the number 1, (atom,) for a scalar, (letter, 0) for a column
Pair = tuple[Variable, Variable]
Values = Mapping[Monomial, list[float]]
T = TypeVar("T")


def pair_of(ws: Workspace, core: Monomial) -> Pair | None:
    """The two variables whose product a monomial is."""
    if len(core) == 1 and core[0][1] == 1 and (entry := ws.atoms[core[0][0]]).op == "trace" and len(entry.data) == 2:
        for first, second in ws.turns(entry.data):
            if ws.letter_shape(second)[1] == 1 or (first & TRANSPOSED and not second & TRANSPOSED):
                return (first ^ TRANSPOSED, 0), (second, 0)
    if any(k not in (1, 2) or ws.atoms[atom].op == "trace" for atom, k in core):
        return None
    factors: list[Variable] = [(atom,) for atom, k in core for _ in range(int(k))]
    return ((*factors, (), ())[0], (*factors, (), ())[1]) if len(factors) <= 2 else None


def _matrix(entries: Iterable[tuple[Pair, T]], half: Callable[[T], T]) -> dict[Variable, dict[Variable, T]]:
    rows: dict[Variable, dict[Variable, T]] = {}
    for (a, b), value in entries:
        rows.setdefault(a, {})[b] = rows.setdefault(b, {})[a] = value if a == b else half(value)
    return rows


def is_semidefinite(entries: Iterable[tuple[Pair, float]]) -> bool:
    rows = _matrix(entries, lambda x: x / 2)
    tolerance = 1e-9 * max((abs(x) for row in rows.values() for x in row.values()), default=0)
    while rows:
        pivot = max(rows, key=lambda a: rows[a].get(a, 0))
        row = rows.pop(pivot)
        if (size := row.pop(pivot, 0)) <= tolerance:
            return size >= -tolerance and all(
                abs(x) <= 30 * tolerance for r in (row, *rows.values()) for x in r.values()
            )
        for a, x in row.items():
            del rows[a][pivot]
            for b, y in row.items():
                rows[a][b] = rows[a].get(b, 0) - x * y / size
    return True


def as_squares(
    parameters: Parameters, entries: Mapping[Pair, Poly], sign: Callable[[Poly], Node | None]
) -> Node | None:
    """By completing one square after another. `sign` proves that a coefficient is not negative."""
    ws, squares = parameters.ws, list[Node]()
    rows = _matrix(entries.items(), lambda poly: scaled(poly, ratio(1, 2)))
    while rows := {a: kept for a, row in rows.items() if (kept := {b: x for b, x in row.items() if x})}:
        candidates = sorted((a for a in rows if a in rows[a]), key=lambda a: (len(rows[a]), len(rows[a][a])))
        for pivot in candidates:
            ratios = {b: quotient(ws, x, rows[pivot][pivot]) for b, x in rows[pivot].items()}
            if None not in ratios.values():
                break
        else:
            return None
        row = rows.pop(pivot)
        if not (weight := sign(row.pop(pivot))):
            return None
        squares.append(ws.times(weight, _square(ws, {b: x for b, x in ratios.items() if x})))
        for a, x in row.items():
            del rows[a][pivot]
            for b in row:
                rows[a][b] = tidy(ws, minus(rows[a].get(b, {}), ws.expanded(ws.product(x, ratios[b] or {}))))
    return added(ws, *squares) if squares else ws.of_constant({})


def quotient(ws: Workspace, top: Poly, bottom: Poly) -> Poly | None:
    """In lowest terms, if what is left below is known not to be 0."""
    if top == bottom:
        return UNIT
    result = tidy(ws, ws.expanded(ws.product(top, ws.inverse(bottom, SCALAR))))
    below = (base for base, exponent in factor(ws, result).factors if exponent < 0) if result else ()
    roots = {atom for scalars, _ in result for atom, k in scalars if k < 0 and k.denominator > 1 and atom in ws.wholes}
    return result if all(map(ws.nonzero, (*below, *(ws.wholes[atom] for atom in roots)))) else None


def _square(ws: Workspace, combination: Mapping[Variable, Poly]) -> Node:
    poly: Poly = {}
    shape = SCALAR
    for variable, weight in combination.items():
        own = single((), variable[:1]) if len(variable) == 2 else ws.of_atom(variable[0]) if variable else UNIT
        shape = ws.letter_shape(variable[0]) if len(variable) == 2 else shape
        poly |= ws.product(weight, own)
    return traced(ws, sandwiched(ws, poly, shape, ws.of_constant(UNIT, (shape[0], shape[0]))))
