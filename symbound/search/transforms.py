"""Trading an inequality for another that gives it: by factors, squares, logarithms, cases or matrices."""

from collections.abc import Callable
from typing import Protocol

from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT, Monomial, Poly, Rational, Word, constant, merged, minus, plus, scaled
from symbound.kernel.terms import SCALAR, Shape

from .evident import Evident
from .factoring import factor
from .forms import Key, magnitude, ratio, single
from .order import added, sandwiched, scaled_by, traced
from .workspace import Node, Workspace

MAX_EXPONENT = 8
EIGENVALUE = t.symbol("#eigenvalue")


class Search(Protocol):
    def __call__(self, poly: Poly, shape: Shape = ..., /) -> Node | None: ...


def has_root(ws: Workspace, key: Key) -> bool:
    return any(exponent.denominator == 2 and ws.atoms[atom].op != "exp" for atom, exponent in key[0])


def by_factors(evident: Evident, poly: Poly, strict: bool, prove: Callable[[Poly], Node | None]) -> Node | None:
    ws = evident.ws
    value, factors = factor(ws, poly) if len(poly) > 1 else (0, [])
    if not value or (len(factors) == 1 and factors[0][1] == 1):
        return None
    node, unknown = ws.of_constant(UNIT), single(value=value)
    for base, exponent in factors:
        power = ws.expanded(ws.power(base, exponent, SCALAR))
        if exponent % 2 == 0:
            part: Node | None = sandwiched(ws, ws.power(base, exponent // 2, SCALAR), SCALAR, ws.of_constant(UNIT))
            if part and strict and (nonzero := ws.nonzero(power)):
                part = ws.derive("pos_of_invertible", [ws.term(power)], part, nonzero)
        elif (part := evident.best(base)) or (part := evident.best(scaled(base, -1))):
            unknown = unknown if part.poly == base else scaled(unknown, -1)
            if exponent != 1:
                part = ws.derive(
                    "pow_pos" if part.strict else "pow_nonneg", [ws.term(part.poly), t.number(exponent)], part
                )
        if part:
            node = ws.times(node, part)
        else:
            unknown = ws.expanded(ws.product(unknown, power))
    rest = prove(unknown) if node.poly != UNIT else None
    return rest and ws.times(node, rest)


def commuting(ws: Workspace, poly: Poly, shape: Shape) -> Node | None:
    """A product of semidefinite matrices that commute."""
    for end in (0, -1):
        letters = {word[end] if word else None for _, word in poly}
        if len(letters) == 1 and (letter := letters.pop()) is not None and ws.letter_shape(letter) == shape:
            rest = {(scalars, word[:-1] if end else word[1:]): value for (scalars, word), value in poly.items()}
            pair = [ws.letter_term(letter), ws.term(rest, shape)]
            if constant(rest) is None and (node := ws.apply("mul_nonneg", *pair[:: -1 if end else 1])):
                return node
    return None


def by_spectrum(ws: Workspace, poly: Poly, shape: Shape, prove: Search) -> Node | None:
    """A polynomial in one symmetric matrix factors as the same polynomial in an eigenvalue does."""
    letters = {letter for _, word in poly for letter in word}
    if len(letters) != 1 or ws.flipped((letter := min(letters),)) != (letter,) or max(len(w) for _, w in poly) < 2:
        return None
    [x] = ws.atoms_in(ws.normal(EIGENVALUE))
    value, factors = factor(ws, {(merged(s, ((x, len(w)),) if w else ()), ()): v for (s, w), v in poly.items()})
    if sum(exponent for base, exponent in factors if x in ws.atoms_in(base)) < 2:
        return None
    node, scalar = ws.of_constant(UNIT, shape), single(value=value)
    for base, exponent in factors:
        if x not in ws.atoms_in(base):
            scalar = ws.expanded(ws.product(scalar, ws.power(base, exponent, SCALAR)))
            continue
        matrix = {
            (tuple(f for f in s if f[0] != x), (letter,) * int(dict(s).get(x, 0))): v for (s, _), v in base.items()
        }
        node = sandwiched(ws, ws.power(matrix, exponent // 2, shape), shape, node) if exponent > 1 else node
        if exponent % 2:
            if not (part := ws.nonneg(matrix, shape) or prove(scaled(matrix, -1)) or prove(matrix)):
                return None
            scalar = scalar if part.poly == matrix else scaled(scalar, -1)
            one, other = ws.term(node.poly, shape), ws.term(part.poly, shape)
            swap = ws.equation(t.mul(one, other), t.mul(other, one), shape, [])
            node = ws.derive("mul_nonneg", [one, other], node, part, swap)
    sign = ws.nonneg(scalar)
    return sign and ws.times(sign, node)


def _from_squares(ws: Workspace, larger: Node, smaller: Poly, gap: Node) -> Node:
    rule = "lt_of_mul_self_lt" if gap.strict else "le_of_mul_self_le"
    return ws.derive(rule, [ws.term(larger.poly), ws.term(smaller)], larger, gap)


def squaring(evident: Evident, poly: Poly, prove: Callable[[Poly], Node | None]) -> Node | None:
    """P ≥ N, from P ≥ 0 and P² ≥ N²."""
    ws = evident.ws
    if len(poly) == 1 or not any(has_root(ws, key) for key in poly):
        return None
    larger = {key: poly[key] for key in evident.sorted_terms(poly, SCALAR)[0]}
    smaller = minus(larger, poly)
    if not (larger and smaller and (base := evident.of_sum(larger, SCALAR))):
        return None
    gap = prove(ws.expanded(minus(ws.product(larger, larger), ws.product(smaller, smaller))))
    return gap and _from_squares(ws, base, smaller, gap)


def by_cases(evident: Evident, poly: Poly, prove: Search) -> Node | None:
    """P ≥ |u|, from P ≥ u and P ≥ −u."""
    ws = evident.ws
    for term in t.subterms(*ws.written):
        if term.op != "abs" or not ws.is_written_free(term) or len(size := ws.normal(term)) != 1:
            continue
        [(key, own)] = size.items()
        if (multiple := ratio(poly.get(key, 0), -own)) > 0:
            inner, size = scaled(ws.normal(term.args[0]), multiple), scaled(size, multiple)
            rest = plus(poly, size)
            if (above := prove(minus(rest, inner))) and (below := prove(plus(rest, inner))):
                return _from_squares(
                    ws, scaled_by(ws, ratio(1, 2), added(ws, above, below)), size, ws.times(above, below)
                )
    return None


def exponentiating(ws: Workspace, poly: Poly, prove: Callable[[Poly], Node | None]) -> Node | None:
    """P ≥ N, from e^P ≥ e^N, where that takes the logarithms away."""
    logs = [key for key in poly if any(ws.atoms[atom].op == "log" for atom, _ in key[0])]
    if not logs or any(len(scalars) > 1 or scalars[0][1] != 1 for scalars, _ in logs):
        return None
    unit = min(magnitude(poly[key]) for key in logs)
    if any(magnitude(poly[key]) > MAX_EXPONENT * unit for key in logs):
        return None
    goal = scaled(poly, ratio(1, unit))
    larger = ws.term({key: value for key, value in goal.items() if value > 0})
    smaller = ws.term({key: -value for key, value in goal.items() if value < 0})
    if not (gap := prove(ws.normal(t.sub(t.exp(larger), t.exp(smaller))))):
        return None
    tangent = ws.derive("add_one_le_exp", [t.sub(smaller, larger)])
    total = scaled_by(ws, unit, added(ws, ws.times(ws.derive("exp_pos", [t.neg(larger)]), gap), tangent))
    return ws.transport(total, poly) if ws.is_zero(minus(total.poly, poly)) else None


def by_logarithms(evident: Evident, poly: Poly, prove: Search) -> Node | None:
    """P ≥ N, from log P ≥ log N, where that takes the exponentials away."""
    ws = evident.ws
    if len(poly) != 2 or not any(ws.atoms[atom].op == "exp" for scalars, _ in poly for atom, _ in scalars):
        return None
    larger = {key: value for key, value in poly.items() if value > 0}
    smaller = minus(larger, poly)
    if not (below := ws.positive(smaller)) or not (
        tangent := ws.apply("log_det_le", ws.term(larger), ws.term(smaller))
    ):
        return None
    gap = prove(ws.normal(tangent.right))
    return gap and ws.times(below, added(ws, tangent, gap))


def lifting(evident: Evident, poly: Poly, prove: Search) -> Node | None:
    """xᵀGx ≥ 0 or tr G ≥ 0, from G ⪰ 0."""
    ws = evident.ws
    traces = [ws.atoms[atom].data for atom in ws.atoms_in(poly) if ws.atoms[atom].op == "trace"]
    letters = sorted({letter for word in traces[:1] for letter in (*word, *ws.flipped(word))})
    outers: list[Word] = [(letter,) for letter in letters if ws.letter_shape(letter)[1] == 1]
    for outer in [*outers, ()] if traces else ():
        size = ws.letter_shape((outer or traces[0])[0])[0]
        pieces = [_between(ws, scalars, value, outer, size) for (scalars, _), value in poly.items()]
        if None not in pieces:
            matrix = plus(*filter(None, pieces))
            if node := prove(scaled(plus(matrix, ws.transposed(matrix)), ratio(1, 2)), (size, size)):
                return sandwiched(ws, single((), outer), (size, 1), node) if outer else traced(ws, node)
    return None


def _between(ws: Workspace, scalars: Monomial, value: Rational, outer: Word, size: t.Size) -> Poly | None:
    """G, where a term is outerᵀ · G · outer, or tr G for no outer."""
    for atom, exponent in scalars:
        entry, rest = ws.atoms[atom], merged(scalars, ((atom, -1),))
        if exponent == 1 and not outer and entry.data is t.dimension(size):
            return single(rest, (), value)
        for turn in ws.turns(entry.data) if exponent == 1 and entry.op == "trace" else ():
            if outer and turn[:1] == ws.flipped(outer) and turn[-1:] == outer:
                return single(rest, turn[1:-1], value)
            if not outer and turn == ws.flipped(turn) and ws.word_shape(turn) == (size, size) and size != 1:
                return single(rest, turn, value)
    return None


EQUIVALENTS: tuple[Callable[[Evident, Poly, Search], Node | None], ...] = (
    lifting,
    by_cases,
    squaring,
    by_logarithms,
    lambda evident, poly, prove: exponentiating(evident.ws, poly, prove),
)
