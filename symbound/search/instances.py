"""Facts for all values, put to use at the points and subscripts that a goal speaks of."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, islice, permutations, product

from symbound.function_classes import unit_interval
from symbound.kernel import terms as t
from symbound.kernel.algebra import constant, frozen, minus
from symbound.kernel.domain import opened
from symbound.kernel.replay import COUNTER, at
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.syntax.derivative_names import differentiated

from .workspace import Node, Spelled, Workspace

MAX_POINTS = 4
MAX_SUBSCRIPTS = 8
MAX_INSTANCES = 32  # of one fact
MAX_UNROLLED = 6  # steps of a recurrence


def variables_of(fact: Fact) -> list[Term]:
    """Those for all whose values it is stated, indices first."""
    return sorted((v for v in fact.free if v.op in t.EVERY), key=lambda v: (v.op != "index", v.data))


def is_carried_along(binder: Term) -> bool:
    """A sum up to the counter of an induction stands in the supposition too, so nothing is needed of its terms."""
    return any(COUNTER in limit.free for limit in binder.args[2:])


def calls(*terms: Term) -> list[Term]:
    """The calls of unknown functions and the members of families. Those under a binder are in its fresh variable."""
    found, seen, waiting = [], set[Term](), list(reversed(terms))
    while waiting:
        if (term := waiting.pop()) not in seen:
            seen.add(term)
            found += [term] * (term.op in ("apply", "item") and bool(term.args))
            if term.op == "diff":
                waiting.append(t.substitute(term.args[0], {term.args[1]: term.args[2]}))
            elif term.op in t.BINDERS and not is_carried_along(term):
                waiting += [opened(term)[1], *term.args[2:]]
            elif term.op not in t.BINDERS:
                waiting += term.args[:1] if term.op == "named" else reversed(term.args)
    return found


def instance(ws: Workspace, node: Node, values: Mapping[Term, Term]) -> Node | None:
    """With all the values put in at once. None if a subscript is not known to be 1 or more."""
    waiting = {variable: value for variable, value in values.items() if value is not variable}
    while waiting:
        # A variable that stands in the value of another gets a fresh name first.
        captured = [v for v in waiting if any(v in waiting[other].free for other in waiting if other is not v)]
        old = captured[0] if captured else next(iter(waiting))
        new = waiting.pop(old)
        if captured:
            spare = t.fresh(old, *node.spelled.fact[1:], new, *waiting, *waiting.values())
            waiting[spare], new = new, spare
        premises = [node]
        if old.op == "index" and not t.is_integer(new, positive=True):
            if not t.is_integer(new) or not (counts := ws.nonneg(ws.normal(t.sub(new, t.ONE)))):
                return None
            premises.append(counts)
        rule = "rename" if old.op == "index" else "instantiate"
        node = ws.stated(Spelled(rule, (old, new), tuple(premises), at(node.spelled.fact, old, new)))
    return node


def instances(ws: Workspace, node: Node, ground: list[Term], letters: list[Term]) -> Iterator[Node]:
    """At the arguments of the `ground` calls. A variable that is no argument takes the `letters` of its shape."""
    fact = node.spelled.fact
    variables = variables_of(fact)
    if restricted := _restricted(fact):
        yield from _restricted_instances(ws, node, restricted, ground, letters)
        return
    choices = [_candidates(ws, variable, fact, ground, letters) for variable in variables]
    for values in islice(product(*choices), MAX_INSTANCES):
        found = instance(ws, node, dict(zip(variables, values, strict=True)))
        if found and (found.poly or found.relation == "exists"):
            yield found


def _restricted(fact: Fact) -> dict[Term, Term]:
    """The forms |u|, eᵘ and (|u| − |u − 1| + 1)/2 in which a variable with a range stands, each with the variable."""
    found, parts = {}, list(t.subterms(*fact[1:]))
    for u in (variable for variable in variables_of(fact) if variable.op == "generic" and variable.shape == SCALAR):
        for form in (unit_interval(u), t.absolute(u), t.exp(u)):
            if form in parts and all(u not in replaced(side, {form: t.ONE}).free for side in fact[1:]):
                found[form] = u
                break
    return found


def _restricted_instances(
    ws: Workspace, node: Node, restricted: dict[Term, Term], ground: list[Term], letters: list[Term]
) -> Iterator[Node]:
    """The values are chosen as if each form were the variable, and kept where they are known to lie in its range."""
    fact = node.spelled.fact
    plain = Fact(fact.relation, *(replaced(side, restricted) for side in fact[1:]))
    variables, forms = variables_of(fact), {u: form for form, u in restricted.items()}
    points = [call.args[-1] for call in ground if call.op == "apply" and call.args[-1].shape == SCALAR][:MAX_POINTS]
    gaps = [t.sub(a, b) for a, b in permutations(_distinct(ws, points), 2)]
    choices = []
    for u in variables:
        values = _candidates(ws, u, plain, ground, letters)
        if u in forms:
            more = [*gaps, *(x for x in letters if x.shape == SCALAR), *[t.HALF] * (forms[u] is unit_interval(u))]
            values = [
                t.log(x) if forms[u].op == "exp" else x
                for x in _distinct(ws, values + more)
                if _is_within(ws, x, forms[u])
            ]
        choices.append(values[:MAX_POINTS] if len(variables) > 1 else values)
    for chosen in islice(product(*choices), 2 * MAX_INSTANCES):
        if (found := instance(ws, node, dict(zip(variables, chosen, strict=True)))) and found.poly:
            yield found


def _is_within(ws: Workspace, value: Term, form: Term) -> bool:
    is_below_one = form.op != "div" or ws.nonneg(ws.normal(t.sub(t.ONE, value)))
    return bool(is_below_one and ws.nonneg(ws.normal(value), strict=form.op == "exp"))


def _name(call: Term) -> tuple[str, str, int]:
    return call.op, differentiated(call.data)[0] if call.op == "apply" else call.data, len(call.args)


def _candidates(ws: Workspace, variable: Term, fact: Fact, ground: list[Term], letters: list[Term]) -> list[Term]:
    offsets: dict[tuple[tuple[str, str, int], int], list[Term]] = {}  # what is added to the variable in an argument
    found: list[Term] = []
    for pattern in calls(fact.left, fact.right):
        for k, arg in enumerate(pattern.args):
            if variable not in arg.free or arg.shape != variable.shape:
                continue
            rest = ws.term(minus(ws.normal(arg), ws.normal(variable)), arg.shape)
            if not any(other.op in t.EVERY for other in rest.free):
                offsets.setdefault((_name(pattern), k), []).append(rest)
            elif variable.op == "generic":
                found += [part for arg in _arguments(ground, _name(pattern), k, arg.shape) for part in arg.args]
    stepping = {key: rests for key, rests in offsets.items() if len(set(rests)) > 1}
    matched: list[Term] = []
    for (name, k), rests in (stepping or offsets).items():
        arguments = _arguments(ground, name, k, variable.shape)
        numbers = [number for rest in rests if (number := constant(ws.normal(rest))) is not None]
        if stepping and variable.shape == SCALAR and len(numbers) == len(rests):
            matched += _steps(ws, arguments, t.number(max(numbers)), fact.relation == "=")
        else:
            matched += [t.sub(arg, rest) if ws.normal(rest) else arg for rest in rests for arg in arguments]
    if variable.op == "generic" and not offsets:
        found += [*letters, t.zero(variable.shape)]
    is_alone = len(variables_of(fact)) == 1
    values = (value for value in matched + found if value.shape == variable.shape)
    if variable.op == "index":
        return _distinct(ws, (ws.term(ws.normal(value)) for value in values))[:MAX_SUBSCRIPTS]
    return _distinct(ws, values)[: MAX_SUBSCRIPTS if stepping or is_alone else MAX_POINTS]


def _arguments(ground: list[Term], name: tuple[str, str, int], position: int, shape: t.Shape) -> list[Term]:
    return [call.args[position] for call in ground if _name(call) == name and call.args[position].shape == shape]


def _steps(ws: Workspace, arguments: list[Term], top: Term, rewrites: bool) -> Iterator[Term]:
    """The steps of a recurrence that lead to each of these members, from any other that is near enough.

    An equation rewrites the member. So it spares the lowest of a run, and one that stands alone under a sum.
    """
    for argument in arguments:
        distances = (constant(ws.normal(t.sub(argument, other))) for other in arguments)
        gaps = [int(gap) for gap in distances if gap and -MAX_UNROLLED <= gap <= MAX_UNROLLED]
        is_spared = rewrites and (gaps or any(v.op == "index" and v.data[0] == "#" for v in argument.free))
        depth = max([0 if is_spared else 1, *gaps])
        yield from (t.sub(argument, t.add(top, t.number(k))) for k in range(depth))


def _distinct(ws: Workspace, values: Iterable[Term]) -> list[Term]:
    found: dict[object, Term] = {}
    for value in values:
        found.setdefault(frozen(ws.normal(value)), value)
    return list(found.values())


def letters_of(*terms: Term) -> list[Term]:
    """The symbols that are free in these terms, the members of families, sums of vectors, and differences."""
    free = frozenset[Term]().union(*(term.free for term in terms))
    symbols = [part for part in t.subterms(*terms) if part.op == "symbol" and part in free]
    letters = symbols + [call for call in calls(*terms) if call.op == "item"]
    sums = [part for part in t.subterms(*terms) if part.op == "add" and part.shape != SCALAR and part.free <= free]
    pairs = [t.sub(a, b) for a, b in combinations(letters[:MAX_POINTS], 2) if a.shape == b.shape]
    return letters + sums + pairs


def replaced(term: Term, values: dict[Term, Term]) -> Term:
    """With other terms for some subterms."""
    done = dict(values)

    def visit(node: Term) -> Term:
        if node not in done:
            done[node] = t.with_args(node, *map(visit, node.args)) if node.args else node
        return done[node]

    return visit(term)
