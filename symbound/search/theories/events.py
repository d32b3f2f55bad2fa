"""Indicators: one form for equal events, the algebra of two events, and Markov's inequality in its many guises."""

from collections.abc import Iterator
from itertools import combinations, product

from symbound.kernel import terms as t
from symbound.kernel.algebra import Poly, content, merged, minus, plus, scaled
from symbound.kernel.terms import SCALAR, Term
from symbound.kernel.theories.events import step
from symbound.search.forms import raised, ratio, single
from symbound.search.hooks import Hooks
from symbound.search.theories.chance.means import means_of
from symbound.search.theories.chance.pieces import Splitter
from symbound.search.workspace import Node, Workspace

MAX_EVENTS = 8


def _events(ws: Workspace) -> list[Term]:
    """The argument of each indicator that has come up."""
    for side in ws.written:
        ws.normal(side)
    atoms = [k for k, atom in enumerate(ws.atoms) if atom[:2] == ("operator", "step")]
    return [ws.atom_term(atom).args[0] for atom in atoms]


def _sides(ws: Workspace, poly: Poly) -> tuple[Poly, Poly]:
    """a and b, where the sum is a − b and a holds all that is random."""
    splitter = Splitter(ws, ())
    random = {key: value for key, value in poly.items() if splitter.is_random({key: value})}
    return random, minus(random, poly)


def _step(ws: Workspace, term: Term) -> Node | None:
    [u] = term.args
    poly = ws.normal(u)
    if node := ws.apply("step_of_nonneg", u) or ws.apply("step_of_neg", u):
        return node
    if (size := content(poly)) != 1:
        return ws.apply("step_smul", t.number(size), ws.term(scaled(poly, ratio(1, size))))
    random, _ = _sides(ws, poly)
    fixed = tuple(part for part in min(random)[0] if not Splitter(ws, ()).moves(part[0])) if random else ()
    if len(poly) == 2 and sorted(poly.values()) == [-1, 1] and (node := _of_exponentials(ws, poly)):
        return node
    if fixed and ws.positive(single(fixed)):
        return ws.apply("step_smul", ws.term(single(fixed)), ws.term(ws.product(single(raised(fixed, -1)), poly)))
    return _of_norm(ws, poly)


def _of_exponentials(ws: Workspace, poly: Poly) -> Node | None:
    """eᵃ ≥ eᵇ is a ≥ b."""
    sides = [ws.term(single(scalars)) for (scalars, _), _value in sorted(poly.items(), key=lambda item: -item[1])]
    if any(side.op == "exp" for side in sides) and all(ws.positive(ws.normal(side)) for side in sides):
        exponents = [side.args[0] if side.op == "exp" else t.ZERO if side is t.ONE else t.log(side) for side in sides]
        return ws.derive("step_exp", exponents)
    return None


def _of_norm(ws: Workspace, poly: Poly) -> Node | None:
    """|x| ≥ b is x² ≥ b², or x ≥ b or −x ≥ b, if the claim has those."""
    roots = [key for key in poly if len(key[0]) == 1 and key[0][0][0] in ws.wholes and 2 * key[0][0][1] == 1]
    if len(roots) != 1:
        return None
    [key] = roots
    root, is_large = ws.term({key: abs(poly[key])}), poly[key] > 0  # type: ignore[dict-item]
    bound = ws.term(scaled(minus(poly, {key: poly[key]}), -1 if is_large else 1))
    a, b = (root, bound) if is_large else (bound, root)
    others = [ws.normal(u) for u in _events(ws)]
    if ws.normal(t.sub(t.mul(a, a), t.mul(b, b))) in others:
        return ws.apply("step_square", a, b)
    for other, sign in product(others, (1, -1)):
        x = ws.term(plus(other, scaled(ws.normal(bound), sign)))
        if other != poly and ws.normal(t.absolute(x)) == ws.normal(root) not in (ws.normal(x), ws.normal(t.neg(x))):
            return _two_sided(ws, x, bound, is_large)
    return None


def _two_sided(ws: Workspace, x: Term, bound: Term, is_large: bool) -> Node:
    if not is_large:
        return ws.derive("step_abs_le", [x, bound])
    node = ws.derive("step_abs", [x, bound])
    return ws.equation(step(t.sub(t.absolute(x), bound)), t.sub(t.ONE, node.right), SCALAR, [node.times(1)])


def _equations(ws: Workspace, term: Term) -> Iterator[Node | None]:
    [u] = term.args
    ws.remember(ws.derive("step_le_one", [u]))
    yield ws.apply("step_subset", u, u)
    for v in [v for v in _events(ws) if v is not u][:MAX_EVENTS]:
        if not set(ws.normal(u)).isdisjoint(ws.normal(v)) or ws.known:
            yield ws.apply("step_subset", u, v) or ws.apply("step_subset", v, u)
            yield ws.apply("step_disjoint", u, v) or ws.apply("step_cover", u, v)


def _bounds(ws: Workspace, term: Term, poly: Poly) -> Iterator[Node | None]:
    [u] = term.args
    atoms = [atom for atom in ws.atoms_in(poly) if ws.atoms[atom][:2] == ("operator", "step")]
    events = [ws.atom_term(atom).args[0] for atom in atoms]
    yield ws.derive("step_le_one", [u])
    if events[:1] == [u]:
        yield from _cases(ws, events)
    for v, w in combinations(events, 2):
        if u is v:
            yield from _sums(ws, v, w, events)
    yield from _truncations(ws, u, poly)
    for node in filter(None, _markov(ws, u, poly)):
        yield node
        level = node.spelled.terms[1]
        if level.free and (scale := ws.positive(ws.normal(level)) and ws.positive(ws.normal(t.inv(level)))):
            yield ws.times(scale, node)


def _cases(ws: Workspace, events: list[Term]) -> Iterator[Node]:
    """Each way in which a few events can fall has a probability."""
    signs = {u: [ws.derive(rule, [u]) for rule in ("step_nonneg", "step_le_one")] for u in events}
    for some in (some for size in (2, 3) for some in combinations(events[:4], size)):
        for first, *rest in product(*(signs[u] for u in some)):
            for other in rest:
                first = ws.times(first, other)
            yield ws.reduced(first)


def _sums(ws: Workspace, u: Term, v: Term, events: list[Term]) -> Iterator[Node | None]:
    """Where a sum is large, so is one of its terms."""
    total = ws.normal(t.add(u, v))
    for other in events:
        gap = minus(total, ws.normal(other))
        if other not in (u, v) and not Splitter(ws, ()).is_random(gap):
            yield ws.derive("step_add_le", [u, v])
            yield ws.derive("step_mul_le", [u, v])
        elif other not in (u, v) and len(gap) <= 3 and ws.nonneg(gap):
            yield ws.derive("step_add_le", [u, v])
            yield _monotone(ws, other, t.add(u, v))
    yield from (_monotone(ws, *pair) for pair in ((u, v), (v, u)))


def _monotone(ws: Workspace, u: Term, v: Term) -> Node | None:
    if not (subset := ws.apply("step_subset", u, v)):
        return None
    node = ws.times(ws.derive("step_le_one", [u]), ws.derive("step_nonneg", [v]))
    return ws.transport(node, ws.normal(t.sub(step(v), step(u))), [subset.times(1)])


def _truncations(ws: Workspace, u: Term, poly: Poly) -> Iterator[Node | None]:
    """For a term X·1[u ≥ 0]."""
    [atom] = ws.atoms_in(ws.normal(step(u)))
    factors = [merged(scalars, ((atom, -1),)) for scalars, _ in poly if (atom, 1) in scalars and len(scalars) > 1]
    if factors:
        yield from (ws.derive(rule, [u]) for rule in ("mul_step_nonneg", "le_mul_step"))
    for sign in filter(None, (ws.nonneg(single(scalars)) for scalars in factors)):
        yield from (ws.times(sign, ws.derive(rule, [u])) for rule in ("step_nonneg", "step_le_one"))


def _markov(ws: Workspace, u: Term, poly: Poly) -> Iterator[Node | None]:
    """For x ≥ b: by x itself, by its powers, by its exponential, and by a square of x less a constant."""
    random, threshold = _sides(ws, ws.normal(u))
    if not random or not (threshold or any(ws.atoms[atom].op == "exp" for atom in ws.atoms_in(poly))):
        return
    x, b, splitter = ws.term(random), ws.term(threshold), Splitter(ws, ())
    yield ws.apply("markov", x, b, t.ONE, u)
    for part in t.subterms(*ws.written):  # as it is written, the threshold may be another part of the sum
        if (
            t.kind(part) == "step"
            and part.args[0].op == "add"
            and ws.equal(ws.normal(t.sub(part.args[0], u)), SCALAR) is not None
        ):
            yield ws.apply("markov", part.args[0].args[0], t.sub(part.args[0].args[0], part.args[0]), t.ONE, u)
    roots = [x, *(root for root, _ in means_of(ws).roots if root.shape == SCALAR)]
    for root in dict.fromkeys([*roots, *map(t.neg, roots[1:])]):
        if not splitter.is_random(level := ws.normal(t.sub(root, u))) and ws.nonneg(level):
            yield from _by_powers(ws, root, ws.term(level), u, poly)
    for root, _ in means_of(ws).roots:
        square = t.power(t.norm(root), t.TWO)
        if not splitter.is_random(level := ws.normal(t.sub(square, u))):
            yield ws.apply("markov", square, ws.term(level), t.ONE, u)
    key = min(random)
    for scalars, _ in poly:
        exponent = {(ws.atoms[a].data, ()): k for a, k in scalars if ws.atoms[a].op == "exp" and not ws.atoms[a].args}
        for (inner, _), k in exponent.items():
            rate = single(merged(inner, raised(key[0], -1)), (), ratio(k, random[key]))
            if not splitter.is_random(rate) and ws.is_defined(next(iter(rate))[0]) and (sign := ws.nonneg(rate)):
                tilt = t.mul(ws.term(rate), u)
                premises = ws.derive("exp_pos", [tilt]), sign, ws.derive("add_one_le_exp", [tilt])
                yield ws.derive("markov", [t.exp(tilt), t.ONE, ws.term(rate), u], *premises)


def _by_powers(ws: Workspace, x: Term, b: Term, u: Term, poly: Poly) -> Iterator[Node | None]:
    for k in range(2, 7):
        power, level = t.power(x, t.number(k)), t.power(b, t.number(k))
        if k > 2 and max(ws.normal(power), key=lambda key: sum(e for _, e in key[0])) not in poly:
            continue
        if ws.nonneg(ws.normal(x)):
            slope = t.add(*(t.mul(t.power(x, t.number(j)), t.power(b, t.number(k - 1 - j))) for j in range(k)))
        else:
            slope = t.mul(t.number(k), t.power(b, t.number(k - 1)))
        yield ws.apply("markov", power, level, slope, u)


HOOKS = {
    "step": Hooks(
        step=_step, equations=_equations, sign=lambda ws, term: ws.derive("step_nonneg", term.args), bounds=_bounds
    )
}
