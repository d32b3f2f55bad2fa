"""Finite sums: geometric and binomial ones, those that are shifted or reversed, and facts that hold by telescoping."""

from collections.abc import Iterator

from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT, plus
from symbound.kernel.calculus import is_polynomial
from symbound.kernel.domain import length, opened
from symbound.kernel.replay import oriented
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.kernel.theories.gamma import gamma
from symbound.search import binders
from symbound.search.factoring import factor
from symbound.search.forms import common_scalars, raised, single
from symbound.search.hooks import Hooks, apply_defined, is_defined
from symbound.search.order import added
from symbound.search.theories.integral_test import rising
from symbound.search.theories.intervals import Place
from symbound.search.theories.linear_maps import learn
from symbound.search.theories.primitives import solve
from symbound.search.workspace import Node, Workspace

MAX_DEGREE, MAX_GAP = 4, 4


def affine_in(ws: Workspace, term: Term, i: Term) -> tuple[Term, Term] | None:
    """Its slope and its value at 0."""
    start = t.substitute(term, {i: t.ZERO})
    slope = ws.term(ws.normal(t.sub(t.substitute(term, {i: t.ONE}), start)))
    return (slope, ws.term(ws.normal(start))) if ws.normal(term) == ws.normal(t.add(t.mul(slope, i), start)) else None


def _binomial(ws: Workspace, binder: Term) -> Node | None:
    i, body = opened(binder)
    flat = binders.without_names(body)
    factors = [(f.args[0], -1) if f.op == "inv" else (f, 1) for f in (flat.args if flat.op == "mul" else [flat])]
    choice = next((f for f, k in factors if t.kind(f) == "binomial" and i in f.free and k == 1), None)
    if choice is None or body.shape != SCALAR:
        return None
    n, first = choice.args[0], ws.term(ws.normal(t.substitute(choice.args[1], {i: t.ONE})))
    ratios, rest = [t.ONE], [t.ONE]
    for f, k in factors:
        exponent = f.args[-1] if f.op in ("pow", "exp") and i in f.args[-1].free else None
        if exponent and (line := affine_in(ws, t.substitute(exponent, {i: t.add(i, t.sub(t.ONE, first))}), i)):
            step, start = (t.with_args(f, *f.args[:-1], part) for part in line)
            ratios, rest = [*ratios, t.power(step, t.number(k))], [*rest, t.power(start, t.number(k))]
        elif f is not choice:
            rest.append(t.power(f, t.number(k)))
    a, b, c = (t.substitute(t.mul(*rest), {i: t.sub(t.number(k + 1), first)}) for k in range(3))
    weights = a, t.sub(b, a), t.mul(t.HALF, t.add(c, a, t.mul(t.number(-2), b)))
    x, *plain = (ws.term(ws.normal(term)) for term in (t.mul(*ratios), *weights))
    return apply_defined(ws, "binomial_theorem", binder, n, first, x, *plain)


def antidifference(ws: Workspace, i: Term, body: Term) -> Term | None:
    """F with F(i + 1) − F(i) = body, among the multiples of its terms by polynomials and the shifts of its poles."""
    place = Place(ws, i, i)
    poly, guesses = place.reduced(body), dict[Term, None]()
    for scalars in place.by_moving_part(poly):
        degree = dict(scalars).get(place.atom, 0)
        own = ws.term(single(tuple(part for part in scalars if part[0] != place.atom or degree < 0)))
        if degree > MAX_DEGREE:
            return None
        guesses |= dict.fromkeys(t.mul(own, *[i] * k) for k in range(max(int(degree), 0) + 2))
        if own.op == "log" and (line := affine_in(ws, own.args[0], i)) and line[0] is t.ONE:
            guesses[t.log(gamma(own.args[0]))] = None
        for base, k in factor(ws, single(scalars)).factors:
            poles = (t.add(ws.term(base), t.number(gap)) for gap in range(MAX_GAP) if k < 0)
            guesses |= dict.fromkeys(t.power(pole, t.number(k)) for pole in poles if affine_in(ws, pole, i))
    steps = {F: t.sub(t.substitute(F, {i: t.add(i, t.ONE)}), F) for F in guesses}
    usable = [F for F, step in steps.items() if is_defined(ws, step)]
    weights = solve(place, [place.reduced(steps[F]) for F in usable], poly)
    return t.add(*(t.mul(ws.term(weight), usable[k]) for k, weight in weights.items())) if weights else None


def is_formula(body: Term, i: Term) -> bool:
    """Whether it is a scalar formula in the index itself, with no member of a family."""
    parts = (part for part in t.subterms(body) if i in part.free)
    return body.shape == SCALAR and all(part.op not in ("item", "apply", *t.BINDERS) for part in parts)


def _step(ws: Workspace, binder: Term) -> Node | None:
    i, body = opened(binder)
    if not binders.is_core(binder):
        return _binomial(ws, binder) or binders.simplify(ws, binder)
    is_ours = is_formula(body, i) and not (is_polynomial(body, i) and length(binder).free)
    if not is_ours or not (F := antidifference(ws, i, body)):
        return None
    return apply_defined(ws, "sum_antidifference", binder, F, ws.term(plus(ws.normal(length(binder)), UNIT)))


def _equations(ws: Workspace, binder: Term) -> Iterator[Node | None]:
    """A subscript that runs backwards, or starts at a letter, is brought to one that runs from 1."""
    i, body = opened(binder)
    subscripts = [arg for part in t.subterms(body) if part.op in ("item", "apply") for arg in part.args]
    lines = [affine_in(ws, arg, i) for arg in subscripts if i in arg.free and t.is_integer(arg)]
    if is_formula(body, i):
        lines = [
            affine_in(ws, part, i)
            for part in t.subterms(body)
            if part.op == "add" and t.is_integer(part) and i in part.free
        ]
    if not lines or None in lines:
        return
    slope, start = lines[0] or (t.ZERO, t.ZERO)
    if t.literal(slope) == -1:
        yield apply_defined(ws, "sum_reverse", binder)
    elif slope is t.ONE and t.literal(start) in (1, -1) and not is_formula(body, i):
        yield _shifted(ws, binder, t.substitute(body, {i: t.sub(i, t.ONE)}) if start is t.ONE else body)
    elif (
        slope is t.ONE
        and start.free
        and is_defined(ws, g := ws.term(ws.normal(t.substitute(body, {i: t.sub(i, start)})), body.shape))
    ):
        yield apply_defined(ws, "sum_split", t.total(g, i, t.ONE, t.add(length(binder), start)), start)


def _shifted(ws: Workspace, binder: Term, F: Term) -> Node | None:
    """Σ F(i + 1) − Σ F(i) telescopes."""
    i, n = opened(binder)[0], length(binder)
    steps = t.total(t.sub(t.substitute(F, {i: t.add(i, t.ONE)}), F), i, t.ONE, n)
    if opened(steps)[0] is not i or not (law := apply_defined(ws, "sum_antidifference", steps, F, t.add(n, t.ONE))):
        return None
    return ws.reduced(law)


def _goal(ws: Workspace, binder: Term, goal: Fact) -> Node | None:
    """What holds for n = 1, and loses nothing from each n to the next, holds for all n."""
    counts = sorted((v for v in length(binder).free if v.op == "dimension"), key=repr)
    if goal.relation == "!=" or not counts or ws.attempted.get(counts[0]) == goal:
        return None
    n, relation = counts[0], oriented(goal).relation
    ws.attempted[n] = goal
    gap = t.sub(*oriented(goal)[1:])
    first = t.substitute(gap, {n: t.ONE})
    if not is_defined(ws, first) or not (base := ws.pursue(t.sign(relation, first))):
        return None
    if relation == "=":
        if not (found := _steps(ws, gap, n, "=")):
            return None
        law, nothing = found[0], ws.derive("linearity", [found[1]])
        return ws.equation(goal.left, goal.right, gap.shape, [law.times(-1), nothing.times(1), base.times(1)])
    base = ws.transport(base, ws.normal(first))
    # What is left may shrink towards 0, as it does in Σ 1/k² ≤ 2. It is then compared with its first value over n.
    for share in (t.ONE, t.div(t.ONE, n)):
        if (found := _steps(ws, t.sub(gap, t.mul(share, first)), n, ">=")) and (
            rises := ws.apply("binder_nonneg", found[1])
        ):
            whole = added(ws, rises, ws.times(ws.positive(ws.normal(share)) or base, base))
            return ws.transport(whole, ws.normal(gap), [found[0].times(1)])
    return None


def _by_integral(ws: Workspace, binder: Term, goal: Fact) -> Node | None:
    """For a sum of powers or quotients on one side of an inequality. What is found stays known."""
    (i, body), n = opened(binder), length(binder)
    if goal.relation in ("=", "!=") or n.op != "dimension" or n in body.free or not is_formula(body, i):
        return None
    if is_polynomial(body, i) or not any(map(ws.binder, ws.atoms_in(ws.reduce(ws.normal(binder), SCALAR).poly))):
        return None
    gap = rising(ws, binder, t.number(1 if binder is oriented(goal).left else -1))
    if not (found := gap and _steps(ws, gap, n, ">=")) or not (rises := ws.apply("binder_nonneg", found[1])):
        return None
    learn(ws, ws.reduced(ws.transport(rises, ws.normal(found[0].right), [found[0].times(1)])))
    return ws.establish(goal)


def _steps(ws: Workspace, gap: Term, n: Term, relation: str) -> tuple[Node, Term] | None:
    """The gap at n less that at 1 is the sum of its steps, each of which has the relation to 0."""
    i = t.fresh(t.index(""), gap)
    F = t.substitute(gap, {n: i})
    step = t.sub(t.substitute(F, {i: t.add(i, t.ONE)}), F)
    if not is_defined(ws, step) or not (ws.pursue(t.sign(relation, step)) or (relation != "=" and _cleared(ws, step))):
        return None
    steps = t.total(t.zero(gap.shape) if relation == "=" else step, i, t.ONE, t.sub(n, t.ONE))
    law = apply_defined(ws, "sum_antidifference", steps, F, n) if opened(steps)[0] is i else None
    return (law, steps) if law else None


def _cleared(ws: Workspace, term: Term) -> Node | None:
    """term ≥ 0, from the same with its roots taken out of the denominators."""
    poly, parts = ws.reduce(ws.normal(term), term.shape)
    below = tuple(part for part in common_scalars(poly) if part[1] < 0)
    if not below or not (scale := ws.positive(single(below))):
        return None
    above = ws.expanded(ws.product(poly, single(raised(below, -1))))
    node = ws.pursue(t.sign(">=", ws.term(above, term.shape)))
    return node and ws.remember(ws.transport(ws.times(scale, ws.transport(node, above)), ws.normal(term), parts))


HOOKS = {"sum": Hooks(step=_step, equations=_equations, goal=_goal, glance=_by_integral)}
