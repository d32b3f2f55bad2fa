"""The part of the search that uses facts for all points, and recurrences."""

from collections.abc import Callable, Iterator
from itertools import combinations

from symbound.function_classes import universals
from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT, Poly, frozen, minus, scaled
from symbound.kernel.domain import closed, opened
from symbound.kernel.replay import COUNTER, oriented
from symbound.kernel.terms import SCALAR, Fact, Shape, Term
from symbound.kernel.theories.probability import is_conditioning, mean

from . import transforms
from .elimination import Elimination
from .forms import single
from .function_lemmas import consequences
from .inequalities import Inequalities
from .instances import calls, instances, is_carried_along, letters_of, replaced, variables_of
from .norms import inner_le_sizes, size_of
from .order import added
from .size_bounds import size_bound, squares_of_sums, without_roots
from .theories.chance.bounds import averaged, means_in
from .theories.chance.generating_function import at_chosen_values
from .theories.chance.knowledge import stated
from .theories.chance.means import means_of
from .theories.chance.pieces import Splitter
from .workspace import Node, itself

ROUNDS = 3  # an instance can bring in members and points at which more is known
MAX_BOUNDS = 4  # on norms, that are multiplied in pairs
MAX_GAP = 3  # terms of an equation that is proved through its square
MAX_KEPT = 12  # instances at pairs of points that the rest of the search is given


def is_general(fact: Fact) -> bool:
    """Whether it is for all points, or is about a family and for each value of its index, which `i ≤ n` is not."""
    variables = variables_of(fact)
    if universals(fact):
        return True
    members = (
        [call for call in calls(fact.left, fact.right) if not call.free.isdisjoint(variables)] if variables else []
    )
    return bool(members) and all(any(variable in call.free for call in members) for variable in variables)


def _is_for_pairs(node: Node) -> bool:
    return node.relation != "=" and sum(v.op == "generic" for v in variables_of(node.spelled.fact)) > 1


def _leads_on(fact: Fact) -> bool:
    """Whether its instances could call for more of them for ever, as those of a recurrence do."""
    names = [call.data for call in calls(*fact[1:]) if not call.free.isdisjoint(variables_of(fact))]
    return len(set(names)) < len(names)


class GeneralFacts:
    def __init__(self, inequalities: Inequalities, take: Callable[[Node], None]) -> None:
        self.inequalities, self.ws, self.take = inequalities, inequalities.ws, take
        self.ground: dict[Term, None] = {}
        self.taken: dict[object, Node] = {}
        self.letters: list[Term] = []

    def specialise(self, particular: list[Term]) -> None:
        """State at once all but the facts on pairs of points, at the calls in the goal and the other hypotheses."""
        ws = self.ws
        sums = [
            part for part in t.subterms(*ws.written) if t.counts(part) and part.args[3:] and ws.is_written_free(part)
        ]
        peeled = [ws.reduce(ws.normal(one), one.shape) for one in sums if one.args[3].free <= {COUNTER}]
        last_terms = [ws.atom_term(atom) for poly, _ in peeled for atom in ws.atoms_in(poly)]
        self.ground = dict.fromkeys(calls(*ws.written, *last_terms, *particular))
        self.letters = letters_of(*ws.written)
        for node in list(consequences(ws, list(self.ground))):
            if variables_of(node.spelled.fact):
                ws.general.append(node)
            else:
                self.take(node)
        for node in list(at_chosen_values(ws)):
            self.take(node)
        ws.general += [node for one in ws.general if _is_for_pairs(one) for node in without_roots(ws, one)]
        ws.general += list(squares_of_sums(ws, [one for one in ws.general if not _is_for_pairs(one)]))
        single_points = [
            n for n in ws.general if not _is_for_pairs(n) and "diff" not in [x.op for x in n.spelled.fact[1:]]
        ]
        for lap in range(ROUNDS):
            ground = list(self.ground)
            for general in single_points:
                fact = general.spelled.fact
                if not lap or not _leads_on(fact):
                    for node in instances(ws, general, ground, self.letters):
                        self._note(node, brings_calls=not universals(fact))

    def _note(self, node: Node, brings_calls: bool) -> None:
        key = (node.relation, node.shape, frozen(node.poly) if node.poly else node.spelled.fact)
        if key not in self.taken:
            self.taken[key] = node
            self.ground.update(dict.fromkeys(calls(*node.spelled.fact[1:])) if brings_calls else {})
            self.take(node)

    def prove(self, fact: Fact) -> Node | None:
        """An inequality between scalars. If that fails, the likeliest instances are left to the rest of the search."""
        ws, (relation, left, _) = self.ws, oriented(fact)
        if node := self._by_conditioning(fact):
            return node
        goal = ws.difference(fact)
        poly, parts = ws.reduce(goal, left.shape)
        pairs = self._at_pairs(ws.term(poly, left.shape))
        if relation in (">", ">=") and left.shape == SCALAR:
            facts = self._facts(poly, pairs)

            def eliminating(rest: Poly) -> Node | None:
                first = Elimination(self.inequalities, rest, facts)
                first.operands = list(
                    dict.fromkeys(found[0] for node in (*ws.known, *pairs) if (found := size_bound(ws, node)))
                )
                first.operands += [
                    part.args[0]
                    for part in t.subterms(*ws.written)
                    if part.op in ("norm", "abs") and ws.is_written_free(part)
                ]
                if (node := first.prove(relation == ">")) or not first.parameters.has_scalar_points:
                    return node
                return Elimination(self.inequalities, rest, facts, all_scalars=True).prove(
                    relation == ">", hand_on=False
                )

            if node := eliminating(poly) or self._by_sizes(poly, eliminating):
                return ws.transport(node, goal, parts)
        elif relation == "=" and not poly:
            return ws.equation(left, fact.right, left.shape, parts)
        elif relation == "=" and (node := self._vanishing(poly, left.shape, pairs)):
            return ws.equation(left, fact.right, left.shape, [*parts, itself(node)])
        wanted = ws.all_inside(poly)
        for node in sorted(pairs, key=lambda node: len(ws.all_inside(ws.reduced(node).poly) - wanted))[:MAX_KEPT]:
            self.inequalities.suggest(node.spelled.fact[1:])
            self.take(node)
        return None

    def _by_conditioning(self, fact: Fact) -> Node | None:
        """An inequality between means, as the mean of the same between the conditional means that are known."""
        ws, (relation, left, right) = self.ws, oriented(fact)
        means = [part for part in t.subterms(left, right) if t.kind(part) == "mean"]
        if relation != ">=" or left.shape != SCALAR or not means or any(term.args[1:] for term in means):
            return None
        conditions = (term.args[1:] for term in stated(ws, "mean") if term.args[1:] and is_conditioning(term.args[1:]))
        for given in [one for one in dict.fromkeys(conditions) if all(map(ws.is_written_free, one))][:1]:
            body = replaced(t.sub(left, right), {term: mean(term.args[0], *given) for term in means})
            if means_of(ws).is_defined(body) and (inner := self.prove(t.sign(">=", body))):
                whole = averaged(ws, inner, ())
                same = ws.equal(minus(ws.difference(fact), whole.poly), SCALAR) if whole else None
                return ws.transport(whole, ws.difference(fact), same) if whole and same is not None else None
        return None

    def _vanishing(self, poly: Poly, shape: Shape, pairs: list[Node]) -> Node | None:
        """An equation, from a square that is not positive."""
        ws, gap, size = self.ws, self.ws.term(poly, shape), shape[0]
        if not pairs or len(poly) > MAX_GAP:
            return None
        square = ws.normal(t.neg(t.power(t.norm(gap), t.TWO)))
        below = Elimination(self.inequalities, square, self._facts(square, pairs)).prove(False, hand_on=False)
        return below and ws.derive(
            "eq_zero_of_gram", [gap, t.identity(size)], below, ws.of_constant(UNIT, (size, size))
        )

    def _by_sizes(self, poly: Poly, prove: Callable[[Poly], Node | None]) -> Node | None:
        evident = self.inequalities.evident
        return transforms.by_cases(evident, poly, lambda rest, _=SCALAR: prove(rest)) or transforms.squaring(
            evident, poly, prove
        )

    def _at_pairs(self, goal: Term) -> list[Node]:
        ws = self.ws
        ground = calls(goal)
        for call in self.ground:
            reduced = (ws.term(ws.reduce(ws.normal(arg), arg.shape).poly, arg.shape) for arg in call.args)
            ground += [t.with_args(call, *reduced)] if call.op == "apply" else [call]
        general = [node for node in ws.general if _is_for_pairs(node)]
        return [node for one in general for node in instances(ws, one, ground, self.letters)]

    def _facts(self, goal: Poly, pairs: list[Node]) -> list[Node]:
        ws = self.ws
        known = list(ws.known)
        given = [*known, *(node for one in known for node in without_roots(ws, one)), *self._inner_products(known)]
        facts = [ws.reduced(node) for node in (*given, *pairs) if node.shape == SCALAR and node.relation != "!="]
        facts = [node for node in facts if node.poly]
        return facts + [ws.reduced(node) for node in (*self._summed(goal, facts), *self._averaged(goal, facts))]

    def _averaged(self, goal: Poly, facts: list[Node]) -> Iterator[Node]:
        """The means of those facts that speak of a call under a mean in the goal, and of no call that is new."""
        ws = self.ws
        means = [ws.atom_term(atom) for atom in means_in(ws, goal)]
        if not means:
            return
        reduced = (ws.reduce(ws.normal(call), call.shape).poly for call in self.ground)
        mentioned = ws.all_inside(goal).union(*map(ws.all_inside, reduced))
        for given in dict.fromkeys(term.args[1:] for term in means):
            splitter, bodies = Splitter(ws, given), [term.args[0] for term in means if term.args[1:] == given]
            wanted = frozenset[int]().union(*(ws.atoms_in(ws.normal(body)) for body in bodies))
            for node in facts:
                moving = {atom for atom in ws.atoms_of(node) if ws.atoms[atom].op != "trace" and splitter.moves(atom)}
                if moving & wanted and moving <= mentioned:
                    yield from filter(None, [averaged(ws, node, given)])

    def _inner_products(self, facts: list[Node]) -> Iterator[Node]:
        """From ‖a‖ ≤ A and ‖b‖ ≤ B follows ±aᵀb ≤ AB."""
        ws = self.ws
        bounds = [(node, *found) for node in facts if (found := size_bound(ws, node)) and len(node.poly) == 2]
        for (first, a, _), (second, b, _) in combinations(bounds[:MAX_BOUNDS], 2):
            if a.shape == b.shape:
                one, other = ws.normal(a), ws.normal(b)
                larger = added(ws, second, size_of(ws, other, b.shape))
                gap = added(ws, ws.times(first, larger), ws.times(size_of(ws, one, a.shape), second))
                yield from (added(ws, gap, inner_le_sizes(ws, one, scaled(other, k), a.shape)) for k in (1, -1))

    def _summed(self, goal: Poly, facts: list[Node]) -> Iterator[Node]:
        """The facts on a term of a sum in the goal, summed with the weights that the goal gives."""
        ws, done = self.ws, set[object]()
        for binder in (binder for atom in ws.atoms_in(goal) if (binder := ws.binder(atom))):
            if binder.op not in ("sum", "expect") or is_carried_along(binder):
                continue
            variable, body = opened(binder)
            monomials = [scalars for scalars, _ in ws.normal(body)]
            weights = [tuple(f for f in scalars if ws.atoms[f[0]].op == "item") for scalars in monomials]
            for weight in dict.fromkeys([(), *weights]):
                sign = ws.nonneg(single(weight))
                if not sign or (key := (binder.args[1:], weight)) in done:
                    continue
                done.add(key)
                for node in facts:
                    if variable in ws.term(node.poly).free and len(node.poly) > 1:
                        weighted = ws.remember(ws.times(sign, node))
                        yield from filter(None, [ws.attempt("binder_nonneg", closed(binder, ws.term(weighted.poly)))])
