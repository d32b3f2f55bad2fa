"""Antiderivatives, by guessing terms whose derivatives resemble the integrand and solving for their coefficients."""

from collections.abc import Iterator

from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT, Monomial, Poly, minus, scaled
from symbound.kernel.derivative import derivative
from symbound.kernel.terms import SCALAR, Term
from symbound.kernel.theories.error_function import erf
from symbound.kernel.theories.trigonometry import arcsin, arctan, cos, sin
from symbound.search.factoring import factor, tidy
from symbound.search.forms import raised, single
from symbound.search.hooks import is_defined
from symbound.search.theories.intervals import Place

ROUNDS, MAX_GUESSES, MAX_ENTRIES = 6, 30, 12
Row = dict[Monomial, Poly]


def primitive(place: Place, integrand: Poly) -> Term | None:
    ws = place.ws
    if any(_is_eulerian(place, scalars) for scalars in place.by_moving_part(integrand)):
        return None
    slopes: dict[Term, Poly] = {}
    seen: set[Monomial] = set()
    newest = [integrand]
    for _ in range(ROUNDS):
        waiting = sorted({key for poly in newest for key in place.by_moving_part(poly)} - seen)
        seen.update(waiting)
        count = len(slopes)
        for guess in (guess for scalars in waiting for guess in _guesses(place, scalars)):
            if guess not in slopes and len(slopes) < MAX_GUESSES:
                slope = derivative(guess, place.variable, t.ONE, ws)
                if is_defined(ws, place.at(guess), place.at(slope)):
                    slopes[guess] = place.reduced(slope)
        if not (newest := list(slopes.values())[count:]):
            break
        if (weights := solve(place, list(slopes.values()), integrand)) is not None:
            guesses = list(slopes)
            return t.add(*(t.mul(ws.term(weight), guesses[k]) for k, weight in weights.items())) if weights else t.ZERO
    return None


def _is_eulerian(place: Place, scalars: Monomial) -> bool:
    """Whether it holds xᵃ(1 − x)ᵇ, xᵃeˣ or the like, which have no elementary antiderivative."""
    ws = place.ws
    exponent: Poly = {(ws.atoms[atom].data, ()): k for atom, k in scalars if ws.atoms[atom].op == "exp"}
    parts = [ws.term(single(key)) for key in place.by_moving_part(exponent)]
    return sum(part.op == "log" for part in parts) > (0 if place.point in parts and len(parts) > 1 else 1)


def _polynomial(place: Place, poly: Poly) -> list[Term] | None:
    """The coefficients of a polynomial of degree 2 at most, from the constant one up."""
    x, term = place.variable, place.term(poly)
    if any(single(key) not in (UNIT, *_powers(place)) for key in place.by_moving_part(poly)):
        return None
    a, b, c = (t.substitute(term, {x: t.number(k)}) for k in (0, 1, -1))
    found = a, t.mul(t.HALF, t.sub(b, c)), t.sub(t.mul(t.HALF, t.add(b, c)), a)
    return [place.ws.term(place.ws.normal(one)) for one in found]


def _powers(place: Place) -> list[Poly]:
    [(scalars, _)] = place.poly
    return [single(scalars), single(raised(scalars, 2))]


def _guesses(place: Place, scalars: Monomial) -> Iterator[Term]:
    ws, x = place.ws, place.variable
    powers = tuple(part for part in scalars if ws.of_atom(part[0]) == _powers(place)[0])
    exponent: Poly = {(ws.atoms[atom].data, ()): k for atom, k in scalars if ws.atoms[atom].op == "exp"}
    degree, quadratic = sum(k for _, k in powers), _polynomial(place, exponent)

    def times(poly: Poly) -> Term:
        return place.term(ws.expanded(ws.product(single(scalars), poly)))

    lowered = times(ws.inverse(_powers(place)[0], SCALAR))
    if quadratic and quadratic[2] is not t.ZERO:  # a bell curve
        _, b, a = quadratic
        yield lowered if degree else erf(t.mul(t.sqrt(t.neg(a)), t.add(x, t.div(b, t.mul(t.TWO, a)))))
    elif exponent and quadratic:
        yield times(UNIT)
    else:
        yield times(_powers(place)[0])
        yield from [times(UNIT)] * bool(exponent)
    roots = [ws.wholes[atom] for atom, k in scalars if atom in ws.wholes and k.denominator == 2]
    yield from [x] * any(k < 0 and atom in ws.wholes for atom, k in scalars)
    if len(roots) == 2:  # the root of a quadratic has been split
        yield from _transcendental(place, ws.product(*roots), True)
    for atom, k in scalars:
        base = ws.wholes.get(atom, ws.of_atom(atom))
        term = place.term(base)
        if ws.atoms[atom].op == "exp":
            inner = single(ws.atoms[atom].data)
            slope = place.reduced(derivative(place.term(inner), x, t.ONE, ws))
            yield from [times(ws.inverse(slope, SCALAR))] if len(slope) == 1 and degree and not quadratic else ()
            continue
        slope = place.reduced(derivative(term, x, t.ONE, ws))
        if t.kind(term) in ("sin", "cos"):
            turned = ws.normal(place.at((cos if term.data == "sin" else sin)(*term.args)))
            yield times(ws.product(turned, ws.inverse(base, SCALAR)))
            yield (
                times(ws.product(base, ws.inverse(turned, SCALAR)))
                if ws.all_inside(turned) <= ws.all_inside(single(scalars))
                else times(UNIT)
            )
        elif slope and (atom, k) not in powers:
            yield times(tidy(ws, ws.expanded(ws.product(base, ws.inverse(slope, SCALAR)))) if len(slope) == 1 else base)
        if k < 0 or (k.denominator == 2 and atom in ws.wholes):
            yield from _transcendental(place, base, k.denominator == 2 and atom in ws.wholes)


def _transcendental(place: Place, base: Poly, is_root: bool) -> Iterator[Term]:
    """What a denominator or a root brings: a logarithm, an arctangent or an arcsine."""
    ws, x = place.ws, place.variable
    for piece in [base] if is_root else [piece for piece, _ in factor(ws, base).factors if place.moves(piece)]:
        if not is_root and (signed := next((p for p in (piece, scaled(piece, -1)) if ws.positive(p)), None)):
            yield t.log(place.term(signed))
        if (quadratic := _polynomial(place, piece)) and quadratic[2] is not t.ZERO:
            c, b, a = quadratic
            slope, gap = t.add(t.mul(t.TWO, a, x), b), t.sub(t.mul(t.number(4), a, c), t.mul(b, b))
            if is_root:
                yield arcsin(t.div(slope, t.sqrt(t.neg(gap))))
                yield t.log(t.add(slope, t.mul(t.TWO, t.sqrt(a), t.sqrt(place.term(piece)))))
            else:
                yield arctan(t.div(slope, t.sqrt(gap)))


def _cleared(place: Place, polys: list[Poly]) -> list[Poly]:
    """All times one factor that leaves no moving denominator, so that equal functions have equal forms."""
    ws = place.ws
    while below := [
        f
        for poly in polys
        for key in place.by_moving_part(poly)
        for f in key
        if f[1] < 0 and ws.atoms[f[0]].op != "exp"
    ]:
        atom = max(atom for atom, _ in below)
        scale = single(((atom, -(min(k for other, k in below if other == atom) // 1)),))
        polys = [ws.expanded(ws.product(poly, scale)) for poly in polys]
    return [ws.reduce(poly, SCALAR).poly for poly in polys]


def solve(place: Place, slopes: list[Poly], target: Poly) -> dict[int, Poly] | None:
    """Constant weights with which the slopes add up to the target, by elimination."""
    ws = place.ws
    *rows, wanted = (place.by_moving_part(poly) for poly in _cleared(place, [*slopes, target]))

    def less(a: dict, multiple: Poly, b: dict) -> dict:  # type: ignore[type-arg]
        entries = ((key, minus(a.get(key, {}), ws.product(multiple, b.get(key, {})))) for key in a | b)
        return {key: value for key, poly in entries if (value := tidy(ws, ws.expanded(poly)))}

    pivots: list[tuple[Monomial, Poly, Row, dict[int, Poly]]] = []

    def eliminated(row: Row, weights: dict[int, Poly]) -> tuple[Row, dict[int, Poly]]:
        for key, inverse, other, theirs in pivots:
            if key in row:
                multiple = tidy(ws, ws.expanded(ws.product(row[key], inverse)))
                row, weights = less(row, multiple, other), less(weights, multiple, theirs)
        return row, weights

    for k, row in enumerate(rows):
        row, weights = eliminated(row, {k: UNIT})
        keys = sorted(row, key=lambda key: (-sum(exponent for _, exponent in key), len(row[key]), key))
        if (
            key := next((key for key in keys if len(row[key]) <= MAX_ENTRIES and ws.nonzero(row[key])), None)
        ) is not None:
            pivots.append((key, ws.inverse(row[key], SCALAR), row, weights))
    rest, weights = eliminated(wanted, {})
    return None if rest else {k: scaled(weight, -1) for k, weight in weights.items()}
