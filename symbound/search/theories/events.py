"""Indicators: one form for equal events, the algebra of two events, and Markov's inequality in its many guises."""

from collections.abc import Iterator
from itertools import combinations, product

from symbound.kernel import terms as t
from symbound.kernel.algebra import Monomial, Poly, constant, content, merged, minus, plus, scaled
from symbound.kernel.replay import oriented
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.kernel.theories.events import step
from symbound.kernel.theories.probability import mean
from symbound.search.forms import magnitude, raised, ratio, single
from symbound.search.hooks import Hooks
from symbound.search.order import added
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


def _written(ws: Workspace) -> list[Term]:
    parts = t.subterms(*ws.written)
    return [part.args[0] for part in parts if t.kind(part) == "step" and ws.is_written_free(part)]


def _sides(ws: Workspace, poly: Poly) -> tuple[Poly, Poly]:
    """a and b, where the sum is a − b and a holds all that is random."""
    splitter = Splitter(ws, ())
    random = {key: value for key, value in poly.items() if splitter.is_random({key: value})}
    return random, minus(random, poly)


def _by_random_part(ws: Workspace, poly: Poly) -> dict[Monomial, Poly]:
    """The constant coefficient of each product of random factors."""
    splitter, found = Splitter(ws, ()), dict[Monomial, Poly]()
    for (scalars, _), value in poly.items():
        moving = tuple(part for part in scalars if splitter.moves(part[0]))
        found.setdefault(moving, {})[merged(scalars, raised(moving, -1)), ()] = value
    return found


def _step(ws: Workspace, term: Term) -> Node | None:
    [u] = term.args
    poly = ws.normal(u)
    if node := ws.apply("step_of_nonneg", u) or ws.apply("step_of_neg", u):
        return node
    if (size := content(poly)) != 1:
        return ws.apply("step_smul", t.number(size), ws.term(scaled(poly, ratio(1, size))))
    if len(poly) == 2 and min(poly.values()) < 0 < max(poly.values()) and (node := _of_exponentials(ws, poly)):
        return node
    parts = _by_random_part(ws, poly)
    first = parts[max(parts)] if parts and max(parts) else {}
    fixed = next(iter(first))[0] if len(first) == 1 else ()
    if (
        fixed
        and not any(atom in ws.wholes for scalars, _ in poly for atom, k in scalars if k < 0)
        and ws.positive(single(fixed))
    ):
        return ws.apply("step_smul", ws.term(single(fixed)), ws.term(ws.product(single(raised(fixed, -1)), poly)))
    return _of_norm(ws, poly)


def _of_exponentials(ws: Workspace, poly: Poly) -> Node | None:
    """eᵃ ≥ eᵇ is a ≥ b."""
    sides = [ws.term({key: magnitude(value)}) for key, value in sorted(poly.items(), key=lambda item: -item[1])]
    has_logarithms = any(ws.atoms[atom].op == "log" for u in _events(ws) for atom in ws.atoms_in(ws.normal(u)))
    is_wanted = has_logarithms and all(ws.atoms[atom].op != "log" for atom in ws.atoms_in(poly))
    if (is_wanted or any(side.op == "exp" for side in sides)) and all(ws.positive(ws.normal(side)) for side in sides):
        exponents = [side.args[0] if side.op == "exp" else t.ZERO if side is t.ONE else t.log(side) for side in sides]
        return ws.derive("step_exp", exponents)
    return None


def _of_norm(ws: Workspace, poly: Poly) -> Node | None:
    """|x| ≥ b is x² ≥ b², or x ≥ b or −x ≥ b, if the claim has those."""
    roots = [key for key in poly if len(key[0]) == 1 and key[0][0][0] in ws.wholes and 2 * key[0][0][1] == 1]
    if len(roots) != 1:
        return None
    [key] = roots
    root, is_large = ws.term({key: magnitude(poly[key])}), poly[key] > 0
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
    if not ws.memory.setdefault("events as written", []):  # their canonical forms may be scaled differently
        ws.memory["events as written"].append(True)
        for v, w in combinations(_written(ws)[:4], 2):
            yield _proportional(ws, v, w) or ws.apply("step_subset", v, w) or ws.apply("step_subset", w, v)
    for v in [v for v in _events(ws) if v is not u][:MAX_EVENTS]:
        if not set(ws.atoms_in(ws.normal(u))).isdisjoint(ws.atoms_in(ws.normal(v))) or ws.known:
            yield _proportional(ws, u, v)
            yield ws.apply("step_subset", u, v) or ws.apply("step_subset", v, u)
            yield ws.apply("step_disjoint", u, v) or ws.apply("step_cover", u, v)


def _proportional(ws: Workspace, u: Term, v: Term) -> Node | None:
    """One event, where u is a positive multiple of v."""
    coefficients = [_by_random_part(ws, ws.normal(one)) for one in (u, v)]
    if coefficients[0].keys() != coefficients[1].keys() or not (key := max(coefficients[0])):
        return None
    above, below = (own[key] for own in coefficients)
    if not ws.nonzero(below):
        return None
    scale = t.div(ws.term(above), ws.term(below))
    if constant(ws.normal(scale)) is not None or not ws.is_zero(ws.normal(t.sub(u, t.mul(scale, v)))):
        return None
    same, node = ws.equation(u, t.mul(scale, v), SCALAR, []), ws.apply("step_smul", scale, v)
    return node and ws.equation(step(u), step(v), SCALAR, [lambda holes: step(holes(same)), node.times(1)])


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
    for root in (part for part in t.subterms(*ws.written) if part.op == "sqrt" and part.shape == SCALAR):
        if ws.is_written_free(root):
            yield _under_root(ws, root, u)
    yield from _truncations(ws, u, poly)
    opposite = ws.term(ws.normal(t.neg(u)))
    below = [*filter(None, _markov(ws, opposite, poly))]
    yield from [ws.derive("step_add_le", [u, opposite])] * bool(below)
    for node in filter(None, [*_markov(ws, u, poly), *below]):
        yield node
        level = node.spelled.terms[1]
        if level.free and (scale := ws.positive(ws.normal(level)) and ws.positive(ws.normal(t.inv(level)))):
            yield ws.times(scale, node)


def _under_root(ws: Workspace, root: Term, u: Term) -> Node | None:
    """a² ≤ b implies a ≤ √b, where u is a positive multiple of √b − a."""
    for event in _written(ws):
        if root in t.subterms(event) and ws.reduce(ws.normal(step(event)), SCALAR).poly == ws.normal(step(u)):
            return ws.derive("step_sqrt", [ws.term(ws.normal(t.sub(root, event))), root.args[0]])
    return None


def _cases(ws: Workspace, events: list[Term]) -> Iterator[Node]:
    """Each way in which a few events can fall has a probability."""
    signs = {u: [ws.derive(rule, [u]) for rule in ("step_nonneg", "step_le_one")] for u in events}
    for some in (some for size in (2, 3) for some in combinations(events[:4], size)):
        for first, *rest in product(*(signs[u] for u in some)):
            for other in rest:
                first = ws.times(first, other)
            yield ws.reduced(first)


def _with_unit_slope(ws: Workspace, u: Term) -> Term:
    random = _sides(ws, ws.normal(u))[0]
    return ws.term(scaled(ws.normal(u), ratio(1, content(random)))) if random and content(random) != 1 else u


def _sums(ws: Workspace, u: Term, v: Term, events: list[Term]) -> Iterator[Node | None]:
    """Where a sum is large, so is one of its terms."""
    a, b = _with_unit_slope(ws, u), _with_unit_slope(ws, v)
    yield from _by_triangle(ws, a, b, [other for other in events if other not in (u, v)])
    for parts in filter(None, (_as_parts(ws, u, v, other) for other in events if other not in (u, v))):
        yield from (ws.reduced(ws.derive(rule, parts)) for rule in ("step_add_le", "step_mul_le"))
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


def _as_parts(ws: Workspace, u: Term, v: Term, whole: Term) -> list[Term]:
    """Positive multiples of u and v that add up to the whole, if these are not u and v themselves."""
    first, second, total = map(ws.normal, (u, v, whole))
    keys = [next((key for key in own if key not in other), None) for own, other in ((first, second), (second, first))]
    scales = [ratio(total.get(key, 0), own[key]) for key, own in zip(keys, (first, second), strict=True) if key]
    if len(scales) < 2 or min(scales) <= 0 or scales == [1, 1]:
        return []
    parts = [scaled(first, scales[0]), scaled(second, scales[1])]
    return [ws.term(part) for part in parts] if plus(*parts) == total else []


def _by_triangle(ws: Workspace, u: Term, v: Term, others: list[Term]) -> Iterator[Node | None]:
    """Where |x + y| is large, so is |x| or |y|. The triangle inequality is among the signs that are known."""
    for other in (_with_unit_slope(ws, other) for other in others):
        gap = ws.normal(t.sub(t.add(u, v), other))
        if len(gap) == 3 and ws.sign_of(gap):
            yield from (ws.derive("step_add_le", [u, v]), _monotone(ws, other, t.add(u, v)))
        elif len(gap) == 3 and ws.sign_of(scaled(gap, -1)):
            yield from (ws.derive("step_mul_le", [u, v]), _monotone(ws, t.add(u, v), other))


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
    if len(random) == len(key[0]) == 1 and ws.atoms[key[0][0][0]].op == "log" and random[key] > 0:  # log Z ≥ b
        yield _by_exponential(ws, ws.of_constant(single(value=ratio(1, random[key]))), u)
    for scalars, _ in poly:
        exponent = {(ws.atoms[a].data, ()): k for a, k in scalars if ws.atoms[a].op == "exp" and not ws.atoms[a].args}
        for (inner, _), k in exponent.items():
            rate = single(merged(inner, raised(key[0], -1)), (), ratio(k, random[key]))
            if not splitter.is_random(rate) and ws.is_defined(next(iter(rate))[0]) and (sign := ws.nonneg(rate)):
                yield _by_exponential(ws, sign, u)


def _by_exponential(ws: Workspace, rate: Node, u: Term) -> Node:
    """Chernoff's: exp(cu) ≥ 1[u ≥ 0], for c ≥ 0."""
    tilt = t.mul(ws.term(rate.poly), u)
    premises = ws.derive("exp_pos", [tilt]), rate, ws.derive("add_one_le_exp", [tilt])
    return ws.derive("markov", [t.exp(tilt), t.ONE, ws.term(rate.poly), u], *premises)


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


def _implied(ws: Workspace, u: Term, v: Term, depth: int = 2) -> Node | None:
    """1[v ≥ 0] ≥ 1[u ≥ 0], with nothing worked out that need not be."""
    wanted = ws.normal(t.sub(step(v), step(u)))
    if same := _proportional(ws, u, v):
        return ws.transport(ws.of_constant({}), wanted, [same.times(1)])
    if gap := ws.literally(Fact(">=", v, u)):
        return ws.remember(gap) and _monotone(ws, u, v)
    roots = [part for part in t.subterms(v) if part.op == "sqrt" and part.shape == SCALAR and ws.is_written_free(part)]
    roots = [root for root in roots if ws.normal(root).items() <= ws.normal(v).items()]
    if roots and depth:
        last = ws.derive("step_sqrt", [ws.term(ws.normal(t.sub(roots[0], v))), roots[0].args[0]])
        if first := _implied(ws, u, last.right.args[0], depth - 1):
            return added(ws, first, last)
    if u.op == "add" and len(u.args) == 2 and u.args[1].op == "neg":
        a, b = u.args[0], u.args[1].args[0]
        if v is t.sub(t.log(a), t.log(b)):
            same = ws.derive("step_exp", [t.log(a), t.log(b)])
            return ws.transport(ws.of_constant({}), wanted, [same.times(1)])
    return _monotone(ws, u, v)


def _compared(ws: Workspace, term: Term, fact: Fact) -> Node | None:
    """Pr(A) ≤ Pr(B), where A implies B."""
    relation, *sides = oriented(fact)
    large, small = (side.args[0] if side.op == "named" else side for side in sides)
    if relation != ">=" or term is not large or t.kind(small) != "mean" or large.args[1:] != small.args[1:]:
        return None
    if any(t.kind(side.args[0]) != "step" for side in (large, small)):
        return None
    if not (each := _implied(ws, small.args[0].args[0], large.args[0].args[0])):
        return None
    whole, parts = mean(t.sub(large.args[0], small.args[0]), *large.args[1:]), t.sub(large, small)
    split = means_of(ws).note(whole, means_of(ws).law("mean_linear", whole, parts))
    return split and ws.transport(ws.derive("mean_nonneg", [whole], each), ws.normal(parts), [split.times(1)])


HOOKS = {
    "mean": Hooks(glance=_compared),
    "step": Hooks(
        step=_step, equations=_equations, sign=lambda ws, term: ws.derive("step_nonneg", term.args), bounds=_bounds
    ),
}
