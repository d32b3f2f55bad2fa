"""Inequalities between means: those that hold at each outcome, Cauchy–Schwarz, and Jensen's by a tangent."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from symbound.kernel import terms as t
from symbound.kernel.algebra import Poly, Rational, merged, minus, plus, scaled
from symbound.kernel.derivative import NoDerivative, derivative
from symbound.kernel.domain import conditions, opened
from symbound.kernel.terms import SCALAR, Term
from symbound.kernel.theories.probability import is_conditioning, mean, sources, squared_norm
from symbound.search import theories
from symbound.search.forms import Key, raised, ratio, single
from symbound.search.hooks import apply_defined, as_goal
from symbound.search.workspace import Node, Workspace

from .knowledge import is_known
from .means import means_of
from .pieces import Splitter, square_root

MAX_ROOTS, MAX_MOMENTS = 6, 2


def means_in(ws: Workspace, poly: Poly) -> list[int]:
    return [atom for atom in sorted(ws.all_inside(poly)) if ws.atoms[atom][:2] == ("operator", "mean")]


def averaged(ws: Workspace, fact: Node, given: tuple[Term, ...]) -> Node | None:
    """The mean of an inequality."""
    term = mean(ws.term(fact.poly, fact.shape), *given)
    if fact.relation not in (">", ">=") or not means_of(ws).exists(term):
        return None
    return ws.derive("mean_pos" if fact.strict else "mean_nonneg", [term], fact)


def sign(ws: Workspace, term: Term) -> Node | None:
    body = term.args[0]
    if t.kind(body) == "step":
        return ws.derive("mean_nonneg", [term], ws.derive("step_nonneg", body.args))
    if body.shape[0] != body.shape[1] or ws.literal or not (weak := ws.nonneg(ws.normal(body), body.shape)):
        return None
    strict = ws.positive(ws.normal(body), body.shape)
    return ws.derive("mean_pos" if strict else "mean_nonneg", [term], strict or weak)


def bounds(ws: Workspace, term: Term, poly: Poly) -> Iterator[Node | None]:
    """All that bears on the means of a sum. It is found once, when the first of them is asked about."""
    atoms = means_in(ws, poly)
    if means_of(ws).atom(term) != next((a for a in atoms if a in ws.atoms_in(poly)), None):
        return
    terms = [ws.atom_term(atom) for atom in atoms]
    given = _given_moments(ws, terms)
    yield from on_means(ws, [*terms, *given])
    yield from (node for moment, fact in given.items() for node in _below_logarithm(ws, moment, fact))


def _given_moments(ws: Workspace, terms: list[Term]) -> dict[Term, Node]:
    """The exponential and higher moments that a hypothesis bounds, where they can bound these means."""
    random = {part for term in terms for part in sources(term.args[0]) if not is_known(ws, part, term.args[1:])}
    has_event = any(t.kind(part) == "step" for part in t.subterms(*terms))
    found = {}
    for fact in (fact for fact in ws.known if fact.shape == SCALAR and fact.relation != "!="):
        for atom in means_in(ws, {key: value for key, value in fact.poly.items() if value < 0}):
            body = (moment := ws.atom_term(atom)).args[0]
            is_high = has_event and body.op == "pow" and (t.literal(body.args[1]) or 0) > 2
            if (body.op == "exp" or is_high) and moment not in terms and not random.isdisjoint(sources(body)):
                found[moment] = fact
    return dict(list(found.items())[:MAX_MOMENTS])


def _below_logarithm(ws: Workspace, moment: Term, fact: Node) -> Iterator[Node | None]:
    """𝔼 exp(u) ≤ B gives 𝔼u ≤ log B, by the tangent at log B."""
    (body, *given), own = moment.args, ws.normal(moment)
    bound = ws.term(plus(fact.poly, own))
    if body.op == "exp" and not means_in(ws, ws.normal(bound)) and ws.positive(ws.normal(bound)):
        tangent = ws.derive("add_one_le_exp", [t.sub(body.args[0], t.log(bound))])
        scale = ws.positive(ws.normal(t.inv(bound)))
        yield from (averaged(ws, tangent, tuple(given)), scale and ws.times(scale, fact))


def on_means(ws: Workspace, terms: list[Term]) -> Iterator[Node | None]:
    for given in dict.fromkeys(term.args[1:] for term in terms):
        bodies = [term.args[0] for term in terms if term.args[1:] == given]
        splitter = Splitter(ws, given)
        pointwise = [*_at_each_outcome(ws, bodies), *(n for body in bodies for n in _tangents(ws, body, given))]
        for fact in dict.fromkeys(filter(None, pointwise)):
            if splitter.is_random(fact.poly):
                yield (node := averaged(ws, fact, given))
                yield from _scaled_bounds(ws, node) if node and fact.spelled.rule == "markov" else ()
        yield from _spreads(ws, bodies, given)


def _scaled_bounds(ws: Workspace, node: Node) -> Iterator[Node | None]:
    """For a term c 𝔼[Z] of Markov's inequality, c times what is given of 𝔼[Z]."""
    for scalars, _ in ws.reduced(node).poly:
        own = tuple(part for part in scalars if ws.atoms[part[0]][:2] == ("operator", "mean"))
        bounds = [fact for fact in ws.known if fact.shape == SCALAR and fact.poly.get((own, ()), 0) < 0]
        if own and bounds and own != scalars and (sign := ws.positive(single(merged(scalars, raised(own, -1))))):
            yield from (ws.times(sign, fact) for fact in bounds if fact.relation != "!=")


def _at_each_outcome(ws: Workspace, bodies: list[Term]) -> Iterator[Node | None]:
    scalars = plus(*(ws.normal(body) for body in bodies if body.shape == SCALAR))
    for atom in ws.atoms_in(scalars):
        if ws.atoms[atom][:2] != ("operator", "mean"):
            yield from theories.of_atom("bounds", ws, atom, scalars)
    yield from (node for body in bodies for node in _over_members(ws, body))
    yield from ws.known[:]
    yield from _products(ws, bodies)


def _over_members(ws: Workspace, body: Term) -> Iterator[Node | None]:
    """The union bound and the maximal inequality: what happens to a maximum happens to some member."""
    for peak in [part for part in t.subterms(body) if t.kind(part) == "maximum" and part.free <= body.free][:1]:
        u = t.fresh(t.generic(""), peak)
        g = _put(body, peak, u)
        if body is peak:
            yield apply_defined(ws, "maximum_le_sum", peak, opened(peak)[1])
        elif body.shape == SCALAR and u not in body.free:
            for one in (g, *[t.sub(t.ONE, g)] * (t.kind(g) == "step")):
                yield apply_defined(ws, "maximum_attained", peak, one)


def _put(term: Term, old: Term, new: Term) -> Term:
    if term is old or not term.args or term.op in t.BINDERS:
        return new if term is old else term
    return t.with_args(term, *(_put(arg, old, new) for arg in term.args))


def _products(ws: Workspace, bodies: list[Term]) -> Iterator[Node | None]:
    """(X − a)(b − X) ≥ 0 bounds a second moment."""
    wanted = {key for body in bodies for key in ws.normal(body) if sum(k for _, k in key[0]) > 1}
    facts = [fact for fact in ws.known if fact.shape == SCALAR and fact.relation != "!="][:12] if wanted else []
    for first, second in combinations(facts, 2):
        if wanted & ws.product(first.poly, second.poly).keys():
            yield ws.times(first, second)


def _tangents(ws: Workspace, body: Term, given: tuple[Term, ...]) -> Iterator[Node | None]:
    """A convex function lies above its tangent at the mean, and a concave one below it."""
    means = means_of(ws)
    inner = body.args[0] if body.op in ("exp", "log") and body.shape == SCALAR else None
    for centre in _centres(ws, inner, given) if inner else ():
        assert inner
        if body.op == "exp":
            yield ws.times(ws.derive("exp_pos", [centre]), ws.derive("add_one_le_exp", [t.sub(inner, centre)]))
        else:
            yield ws.apply("log_det_le", inner, centre)
    for atom in ws.atoms_in(ws.normal(body)) if body.shape == SCALAR else ():
        x = ws.atom_term(atom).args[0] if ws.atoms[atom].op == "log" else None
        if x and ws.normal(body) == ws.normal(t.mul(x, t.log(x))) and means.exists(centre := mean(x, *given)):
            tangent, weight = ws.apply("log_det_le", centre, x), ws.positive(ws.normal(x))
            yield tangent and weight and ws.times(weight, tangent)
    random = [part for part in sources(body, given) if not is_known(ws, part, given)]
    if len(random) != 1 or random[0].op != "symbol" or body.shape != SCALAR or body is random[0] or inner is random[0]:
        return
    [x] = random
    for centre in _centres(ws, x, given) if x.shape == SCALAR and square_root(ws, body) is not x else ():
        try:
            slope = t.substitute(derivative(body, x, t.ONE, ws), {x: centre})
        except NoDerivative:
            return
        gap = t.sub(body, t.add(t.substitute(body, {x: centre}), t.mul(slope, t.sub(x, centre))))
        if all(map(ws.establish, conditions(gap))):
            yield ws.nonneg(ws.normal(gap)) or ws.nonneg(ws.normal(t.neg(gap)))


def _centres(ws: Workspace, x: Term, given: tuple[Term, ...]) -> list[Term]:
    """The mean of x, and a bound that a hypothesis gives for it."""
    if not means_of(ws).exists(centre := mean(x, *given)):
        return []
    [key] = ws.normal(centre)
    facts = [fact.poly for fact in ws.known if key in fact.poly and len(fact.poly) > 1 and fact.shape == SCALAR]
    bounds = [ws.term(minus({key: 1}, scaled(poly, ratio(1, poly[key])))) for poly in facts[:1]]
    return [centre, *(bound for bound in bounds if is_known(ws, bound, given))]


def _spreads(ws: Workspace, bodies: list[Term], given: tuple[Term, ...]) -> Iterator[Node | None]:
    """A variance is not negative, and the inequalities of Cauchy and Schwarz and of the triangle."""
    means = means_of(ws)
    own = [root for body in bodies if (root := square_root(ws, body) or _any_root(ws, body))]
    written = [root for root, other in means.roots if other == given]
    roots = _distinct(ws, [*own, *written])[:MAX_ROOTS]
    for root in roots:
        yield means.law("mean_cauchy_schwarz", mean(root, *given), root, t.ONE)
        yield _square(ws, root, given)
        if root.shape[1] == 1 and means.exists(mean(root, *given)):
            yield _square(ws, t.sub(root, mean(root, *given)), given)
    for a, b in combinations(roots, 2):
        if a.shape == b.shape and a.shape[1] == 1:
            yield means.law("mean_cauchy_schwarz", mean(t.mul(t.transpose(a), b), *given), t.transpose(a), b)
            yield from (_square(ws, combined, given) for combined in (t.add(a, b), t.sub(a, b)))
    sizes = (part for part in ws.stated_parts("abs", among=ws.written) if ws.is_written_free(part))
    inside = [size.args[0] for size in sizes if any(ws.normal(size) == ws.normal(body) for body in bodies)]
    for body in dict.fromkeys([*bodies, *(one for one in inside if means.exists(mean(one, *given)))]):
        if means.exists(mean(t.norm(body), *given)) if _has_norm(ws, bodies) else False:
            yield ws.derive("mean_norm", [mean(body, *given)])
    for other, _ in list(means.existing.values()) if is_conditioning(given) and not given else ():
        if len(other.args) > 1 and is_conditioning(other.args[1:]) and other.shape[1] == 1:
            yield _square(ws, t.sub(other.args[0], other), given)


def _has_norm(ws: Workspace, bodies: list[Term]) -> bool:
    return any(k.denominator > 1 for body in bodies for scalars, _ in ws.normal(body) for _, k in scalars)


def _any_root(ws: Workspace, body: Term) -> Term | None:
    if _has_norm(ws, [body]) and body.shape == SCALAR:
        return body
    return t.sqrt(body) if body.shape == SCALAR and body.op == "symbol" and ws.nonneg(ws.normal(body)) else None


def _square(ws: Workspace, root: Term, given: tuple[Term, ...]) -> Node | None:
    """𝔼[uuᵀ] ⪰ 0 would say more, but linear arithmetic takes its trace."""
    fact = ws.derive("form_nonneg", [root, t.identity(root.shape[0])], ws.of_constant({((), ()): 1}, _square_of(root)))
    return averaged(ws, fact, given) if ws.normal(squared_norm(root)) else None


def _square_of(root: Term) -> t.Shape:
    return root.shape[0], root.shape[0]


def _distinct(ws: Workspace, terms: Iterable[Term]) -> list[Term]:
    return list({frozenset(ws.normal(term).items()): term for term in terms}.values())


def symmetry(ws: Workspace, term: Term, hypothesis: Node) -> Iterator[Node | None]:
    """𝔼[xxᵀ] = Σ makes Σ symmetric and semidefinite."""
    body = ws.normal(term.args[0])
    is_square = term.shape != SCALAR and term.shape[0] == term.shape[1]
    if (
        hypothesis.relation == "="
        and is_square
        and ws.transposed(body) == body
        and hypothesis.spelled.rule != "mean_linear"
    ):
        yield ws.apply("mean_linear", term, t.transpose(term))
        yield sign(ws, term)


def _by_covariance(ws: Workspace, fact: t.Fact, given: tuple[Term, ...]) -> Iterator[Node | None]:
    """A covariance matrix is semidefinite."""
    for root, other in means_of(ws).roots[:MAX_ROOTS]:
        if other == given and root.shape == (fact.left.shape[0], 1) and means_of(ws).exists(mean(root, *given)):
            row = t.transpose(t.sub(root, mean(root, *given)))
            node = averaged(ws, ws.derive("form_nonneg", [row, t.ONE], ws.of_constant({((), ()): 1})), given)
            yield node and as_goal(ws, fact, node)


def as_one_mean(ws: Workspace, term: Term, fact: t.Fact) -> Node | None:
    """A sum of means is not negative if the sum of their bodies is not, by any means."""
    shape, given = fact.left.shape, term.args[1:]
    if fact.relation in ("=", "!=") or shape[0] != shape[1]:
        return None
    if shape != SCALAR and (node := next(filter(None, _by_covariance(ws, fact, given)), None)):
        return node
    poly, parts = ws.reduce(ws.difference(fact), shape)
    alike = {atom: one.args[0] for atom in means_in(ws, poly) if (one := ws.atom_term(atom)).args[1:] == given}
    if means_of(ws).atom(term) != next((atom for atom in alike if atom in ws.atoms_in(poly)), None):
        return None
    for body in _bodies(ws, poly, shape, alike, given):
        whole = mean(body, *given)
        if not all(map(ws.establish, conditions(whole))):
            continue
        same = ws.equal(plus(ws.normal(t.neg(whole)), poly), shape)
        if same is not None and (node := ws.prove(t.sign(">" if "=" not in fact.relation else ">=", body))):
            lifted = ws.derive("mean_pos" if node.strict else "mean_nonneg", [whole], node)
            return ws.transport(ws.transport(lifted, poly, same), ws.difference(fact), parts)
    return None


def _bodies(ws: Workspace, poly: Poly, shape: t.Shape, alike: dict[int, Term], given: tuple[Term, ...]) -> list[Term]:
    """Terms whose mean may be the sum: with each lone mean opened, or each letter as its deviation from its mean."""
    linear = {key: value for key, value in poly.items() if _degree(ws, key, alike) == 1}
    rest = minus(poly, linear)
    bodies = [t.add(ws.term(linear, shape, dict(alike.items())), ws.term(rest, shape))]
    centred = {
        body: t.sub(body, ws.atom_term(a)) for a, body in alike.items() if a in ws.atoms_in(rest) and not body.args
    }
    if centred:
        values = {atom: t.substitute(body, centred) for atom, body in alike.items()}
        bodies.append(ws.term(linear, shape, dict(values.items())))
    return [body for body in bodies if Splitter(ws, given).is_random(ws.normal(body))]


def _degree(ws: Workspace, key: Key, alike: dict[int, Term]) -> Rational:
    """Of one term, in the means."""
    scalars, word = key
    degree: Rational = sum(letter >> 2 in alike for letter in word)
    for atom, exponent in scalars:
        letters = [letter >> 2 for letter in ws.atoms[atom].data] if ws.atoms[atom].op == "trace" else [atom]
        degree += sum(letter in alike for letter in letters) * (1 if exponent == 1 else 2)
    return degree
