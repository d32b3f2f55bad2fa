"""Sines and cosines become polynomials in those of the smallest angles, with one square rewritten into the other."""

from collections.abc import Iterator
from fractions import Fraction
from math import floor

from symbound.kernel import terms as t
from symbound.kernel.algebra import Poly, content, minus, scaled
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.kernel.theories.trigonometry import RIGHT_ANGLE, cos, sin
from symbound.search.factoring import tidy
from symbound.search.forms import common_scalars, raised, single
from symbound.search.hooks import Hooks, arguments_of, by_symmetry, solved_for
from symbound.search.workspace import Node, Workspace, within

MAX_MULTIPLE = 24
_KNOWN = {Fraction(1, 4): "pi_div_four", Fraction(1, 6): "pi_div_six"}
_ANGLES = [t.mul(t.number(Fraction(k, 12)), t.PI) for k in (0, 2, 3, 4, 6)]


def _split(ws: Workspace, term: Term, part: Poly) -> Node:
    return ws.derive(f"{term.data}_add", [ws.term(part), ws.term(minus(ws.normal(term.args[0]), part))])


def _step(ws: Workspace, term: Term) -> Node | None:
    [a] = term.args
    poly = ws.normal(a)
    if not poly:
        return ws.derive(f"{term.data}_zero", [])
    if t.kind(a) in ("arctan", "arcsin"):
        return ws.derive(f"{term.data}_{a.data}", a.args)
    if node := by_symmetry(ws, term):
        return node
    (scalars, _), value = max(poly.items())
    if len(poly) > 1:
        return _split(ws, term, single(scalars, (), value))
    if single(scalars) == ws.normal(t.PI):
        return _of_multiple_of_pi(ws, term, Fraction(value))
    if term.data == "cos" and t.is_integer(turns := ws.term(ws.normal(t.div(a, t.PI)))):
        return ws.derive("cos_mul_pi", [turns])
    alike = [other[scalars, ()] for other in arguments_of(ws, "sin", "cos") if (scalars, ()) in other]
    unit = content({((), (k,)): multiple for k, multiple in enumerate([1, *alike])})
    if 1 < value / unit <= MAX_MULTIPLE:
        return _split(ws, term, single(scalars, (), unit * floor(value / unit / 2)))
    return None


def _of_multiple_of_pi(ws: Workspace, term: Term, value: Fraction) -> Node | None:
    if value in _KNOWN:
        return ws.derive(f"{term.data}_{_KNOWN[value]}", [])
    if value >= Fraction(1, 2):
        part = Fraction(floor(4 * value) // 2, 4)
    elif (12 * value).denominator == 1:
        part = Fraction(1, 6 if value == Fraction(1, 3) else 4)
    else:
        return None
    return _split(ws, term, scaled(ws.normal(t.PI), part))


def _equations(ws: Workspace, term: Term) -> Iterator[Node]:
    unit = ws.derive("sin_sq_add_cos_sq", term.args)
    other = _square(ws, (cos if term.data == "sin" else sin)(*term.args))
    below_one = ws.transport(other, ws.normal(t.sub(t.ONE, t.mul(term, term))), [unit.times(1)])
    for side in (term, t.neg(term)):
        yield ws.derive("le_of_mul_self_le", [t.ONE, side], ws.of_constant(single()), below_one)
    yield unit


def _sign(ws: Workspace, term: Term) -> Node | None:
    """A cosine is the sine of the angle that is larger by π/2."""
    angle = term.args[0] if term.data == "sin" else t.add(term.args[0], RIGHT_ANGLE)
    if ws.literal or not (node := ws.apply("sin_nonneg", angle)):
        return None
    node = ws.apply("sin_pos", angle) or node
    parts = ws.equal(minus(node.poly, ws.normal(term)), SCALAR)
    return None if parts is None else ws.transport(node, ws.normal(term), parts)


def _square(ws: Workspace, term: Term) -> Node:
    return ws.derive("form_nonneg", [term, t.ONE], ws.of_constant(single()))


def _bounds(ws: Workspace, term: Term, _: Poly) -> Iterator[Node | None]:
    [a] = term.args
    yield from (_square(ws, sin(a)), _square(ws, cos(a)), ws.derive("sin_sq_le", [a]))
    for side in (term, t.neg(term)):
        yield _square(ws, t.add(sin(a), cos(a)) if side is term else t.sub(sin(a), cos(a)))
        if term.data == "sin":
            ws.remember(ws.derive("sin_sq_le", [a]))
            yield from (ws.apply("le_of_mul_self_le", bound, side) for bound in (a, t.neg(a), t.absolute(a)))


def _with_half_angle(ws: Workspace, term: Term, goal: Fact) -> Node | None:
    """cos a ≥ 1 − a²/2 is sin²(a/2) ≤ (a/2)²."""
    half = t.mul(t.HALF, term.args[0])
    if goal.relation not in ("<=", ">=") or goal.left.shape != SCALAR or term.data != "cos":
        return None
    double, unit = ws.derive("cos_add", [half, half]), ws.derive("sin_sq_add_cos_sq", [half])
    bound = ws.times(ws.of_constant(single(value=2)), ws.derive("sin_sq_le", [half]))
    poly = ws.normal(t.add(term, t.neg(t.ONE), t.mul(t.TWO, half, half)))
    ws.known.append(ws.remember(ws.transport(bound, poly, [double.times(1), unit.times(1)])))
    ws.version += 1
    return ws.establish(goal)


def _goal(ws: Workspace, term: Term, goal: Fact) -> Node | None:
    """A square is rewritten only above the line, so an equation is tried with its denominators cleared."""
    if goal.relation != "=" or goal.left.shape != SCALAR:
        return _with_half_angle(ws, term, goal)
    poly, parts = ws.reduce(ws.difference(goal), SCALAR)
    scale, cleared = t.ONE, poly
    while below := ws.denominator(cleared) or raised(tuple(f for f in common_scalars(cleared) if f[1] < 0), -1):
        scale, cleared = (
            t.mul(scale, ws.term(single(raised(below, -1)))),
            ws.expanded(ws.product(cleared, single(below))),
        )
    if cleared == poly or (more := ws.equal(cleared, SCALAR)) is None:
        return None
    return ws.equation(goal.left, goal.right, SCALAR, parts + within(lambda part: t.mul(scale, part), more))


def _inverse(ws: Workspace, term: Term) -> Node | None:
    """arctan(tan a) and arcsin(sin a), also where the tangent or the sine has been worked out."""
    [value], is_tangent = term.args, term.data == "arctan"
    if node := by_symmetry(ws, term):
        return node
    inner = [part.args[0] for part in t.subterms(value) if t.kind(part) == "sin"]
    for a in inner if value.free else _ANGLES[: len(_ANGLES) - is_tangent]:
        meant = t.div(sin(a), cos(a)) if is_tangent else sin(a)
        if same := ws.establish(Fact("=", value, meant)):
            law = ws.apply("arctan_tan" if is_tangent else "arcsin_sin", a)
            parts = [lambda holes: t.with_args(term, holes(same))]  # noqa: B023
            return law and ws.equation(term, a, SCALAR, [*parts, law.times(1)])
    if is_tangent and ws.positive(poly := ws.normal(value)):
        inverse = tidy(ws, ws.expanded(ws.inverse(poly, SCALAR)))
        known = arguments_of(ws, "arctan")
        if inverse in known[: known.index(poly)]:
            return (law := ws.apply("arctan_inv", value)) and solved_for(ws, term, law)
    return None


def _arctan_bounds(ws: Workspace, term: Term, _: Poly) -> Iterator[Node | None]:
    for a in (term.args[0], t.neg(term.args[0])):
        yield from (ws.apply(rule, a) for rule in ("arctan_lt", "arctan_le_self", "arctan_pos"))


HOOKS = {
    **dict.fromkeys(("sin", "cos"), Hooks(step=_step, equations=_equations, sign=_sign, bounds=_bounds, goal=_goal)),
    "arctan": Hooks(step=_inverse, sign=lambda ws, term: ws.apply("arctan_pos", *term.args), bounds=_arctan_bounds),
    "arcsin": Hooks(step=_inverse),
}
