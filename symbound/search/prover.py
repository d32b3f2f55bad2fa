"""The strategies, wired together and tried from the cheapest up."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from symbound.function_classes import universals
from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT, Atom, Poly, minus, scaled
from symbound.kernel.domain import canonical, necessary, opened
from symbound.kernel.replay import IMPLIES, oriented, symmetric_symbol
from symbound.kernel.terms import SCALAR, Fact, Shape, Term
from symbound.kernel.theories.entries import outrunning

from . import binders, theories
from .completion import Completion
from .general_facts import GeneralFacts, is_general
from .inequalities import Inequalities
from .last_resorts import last_resort
from .nonzero import Nonzero
from .rewriting import Rewriter
from .samples import Samples
from .substitution import by_adding_up, substitutions
from .workspace import Node, Part, Reduction, Spelled, Workspace, itself, within

ASSUMED = "assumed"  # the rule of a node that is a hypothesis or a need, and so no step
UNSAMPLED = 6  # questions about signs that are pursued before it pays to draw samples
PATIENCE, SIDE_PATIENCE = 0.5, 0.15  # the share of the remaining budget for one try at a goal, and at a condition
ORDER_WORK = 5_000  # with less than this left, an equation is not sought as two inequalities
ROUNDS = (3, 4, 6)  # the longest word that each round of completion considers


class Prover(Workspace):
    def __init__(
        self, assumptions: Sequence[Fact], written: Sequence[Term], budget: int, doubt: Callable[[], None] | None = None
    ) -> None:
        super().__init__(filter(None, map(symmetric_symbol, assumptions)), budget, doubt)
        self.written = list(written)
        self.rewriter = Rewriter(self)
        self.inequalities = Inequalities(self)
        self.completion = Completion(self, self.rewriter)
        self._nonzero = Nonzero(self, self.rewriter.equations)
        self.assumptions: dict[Fact, Node] = {}
        self._held_back: list[Node] | None = []  # equations, which are used only once the rest has failed
        self._families: list[tuple[Node, Term]] = []  # hypotheses for every value of an index
        self._seen_atoms = 0
        self._patience = PATIENCE
        self._samples: Samples | None = None
        self._doubts = 0
        self.is_hasty = False  # whether a condition gets only the routine means
        self._general_facts = GeneralFacts(self.inequalities, self._take_instance)
        for fact in assumptions:
            self.assume(fact)
        if self.general:
            self._general_facts.specialise([side for fact in assumptions if not is_general(fact) for side in fact[1:]])

    def close(self) -> None:
        """Its nodes refer back to it. Undoing that frees them at once, which is far cheaper than a collection."""
        for part in (self.rewriter, self.inequalities, self):
            vars(part).clear()

    def assume(self, fact: Fact) -> None:
        if fact in self.assumptions:
            return
        self.given += () if universals(fact) else fact[1:]
        node = self.assumptions[fact] = self.stated(Spelled(ASSUMED, (), (), fact))
        for position, condition in enumerate(necessary(fact)):
            self._take(self.stated(Spelled("domain", (t.number(position),), (node,), condition)))
        self._take(node)
        for size in (side for side in fact[1:] if side.op == "abs" and side.args[0].op == "symbol"):
            for side in (size.args[0], t.neg(size.args[0])):  # so that |r| < 1 bounds r
                self.known += filter(None, [self.apply("le_of_mul_self_le", size, side)])
        self._samples = None
        self.version += 1

    def _take_instance(self, node: Node) -> None:
        self._take(node, False)
        self.version += 1

    def _take(self, node: Node, instantiable: bool = True) -> None:
        fact = node.spelled.fact
        indices = [variable for variable in fact.free if variable.op in t.EVERY]
        is_family = len(indices) == 1 and indices[0].op == "index" and _only_as_subscript(fact, indices[0])
        if instantiable and indices and not is_family and is_general(fact):
            self.general += [node] if node.poly or node.relation == "exists" else []
            is_written = all(any(index in side.free for side in self.written) for index in indices)
            is_on_bound_variable = node.relation != "exists" and all(index.data[0] == "#" for index in indices)
            if (universals(fact) or not is_written) and not is_on_bound_variable:
                return
        if node.relation in ("exists", "integer"):
            self.granted[node.relation, canonical(fact.left)] = node
        elif node.relation == "=":
            self.given_equations += [node] if node.poly else []
            self._hold(node)
        elif all(
            node.poly != old.poly or node.relation != old.relation or node.shape != old.shape for old in self.known
        ):
            self.known.append(self.remember(node))
            if node.relation != "!=" and self.transposed(node.poly) != node.poly:
                self._hold(self.derive("symmetric_of_nonneg", [self.term(node.poly, node.shape)], node))
        atoms = [atom for atom in self.atoms_of(node) if theories.has_hook("consequences", self, atom)]
        for other in theories.of_atom("consequences", self, atoms[0], node) if atoms else ():
            self._take(other, False)
        if instantiable and is_family:
            self._families.append((node, indices[0]))

    def _hold(self, node: Node) -> None:
        if node.poly and self._held_back is None:
            self.rewriter.add(node)
        elif node.poly and self._held_back is not None:
            self._held_back.append(node)

    def use_equations(self) -> None:
        held, self._held_back = self._held_back or [], None
        self._samples = None if held else self._samples
        for node in sorted(held, key=lambda node: node.shape != SCALAR):
            self.rewriter.add(node)
        if held:
            self.rewriter.reconsider()

    def _instantiate(self) -> None:
        """State the hypotheses about x_i for the subscripts that have come up."""
        while self._families and self._seen_atoms < len(self.atoms):
            entry = self.atoms[self._seen_atoms]
            self._seen_atoms += 1
            for subscript in self._subscripts(self._seen_atoms - 1):
                for node, index in self._families if t.is_integer(subscript, positive=True) else ():
                    relation, *sides = node.spelled.fact
                    if subscript is not index and any(_may_meet(s, entry) for s in t.subterms(*sides)):
                        fact = Fact(relation, *(t.substitute(side, {index: subscript}) for side in sides))
                        self._take(self.stated(Spelled("rename", (index, subscript), (node,), fact)), False)
                        self.version += 1

    def _subscripts(self, atom: int) -> tuple[Term, ...]:
        entry = self.atoms[atom]
        is_unit = entry.op == "operator" and entry.data == "unit"
        return self.atom_term(atom).args[is_unit:] if entry.op == "item" or is_unit else ()

    def reduce(self, poly: Poly, shape: Shape) -> Reduction:
        self._instantiate()
        return Reduction(poly, []) if self.literal else self.rewriter.reduce(poly, shape)

    def is_implausible(self, poly: Poly, shape: Shape, strict: bool) -> bool:
        if self.literal:
            return False
        self._doubts += 1
        if self._doubts <= UNSAMPLED:
            return False
        if not self._samples:
            unused = ("exists",) if self._held_back is None else ("exists", "=")
            in_use = [fact for fact in self.assumptions if fact.relation not in unused]
            self._samples = Samples(self, in_use, [*self.written, *(side for fact in in_use for side in fact[1:])])
        return self._samples.refute(poly, shape, strict)

    def existing(self) -> list[Term]:
        return [binder for relation, binder in self.granted if relation == "exists"]

    def pursue(self, fact: Fact) -> Node | None:
        self.written += fact[1:]
        try:
            return self.establish(fact) or self._attempt(fact)
        finally:
            del self.written[-2:]

    def bearing_on(self, goal: Poly) -> list[Node]:
        reached = self.all_inside(goal)
        for equation in self.rewriter.equations:
            if not reached.isdisjoint(inside := self.all_inside(equation.poly)):
                reached |= inside
        return [fact for fact in self.known if any(reached & self.inside(atom) for atom in self.atoms_of(fact))]

    def equal(self, poly: Poly, shape: Shape) -> list[Part] | None:
        if self.is_zero(poly):
            return []
        rest, parts = self.reduce(poly, shape)
        if rest and shape != SCALAR and not self.literal:
            atom = next((atom for atom in self.atoms_in(rest) if theories.has_hook("vanishes", self, atom)), None)
            for node in () if atom is None else theories.of_atom("vanishes", self, atom, rest, shape):
                return [*parts, itself(node)]
        return None if rest else parts

    def nonneg(self, poly: Poly, shape: Shape = SCALAR, strict: bool = False) -> Node | None:
        self._instantiate()
        return self.inequalities.prove(poly, shape, strict)

    def nonzero(self, poly: Poly) -> Node | None:
        self._instantiate()
        return self._nonzero.prove(poly)

    def establish(self, fact: Fact) -> Node | None:
        relation, left, right = oriented(fact)
        if relation == "exists":
            return self.granted.get((relation, canonical(left))) or self._existence(canonical(left))
        if relation == "integer":
            own = self.stated(Spelled("integer", (left,), (), fact)) if t.is_integer(left) else None
            return self.granted.get((relation, left), own)
        poly, shape = self.difference(fact), left.shape
        if relation == "=":
            parts = self.equal(poly, shape)
            return None if parts is None else self.equation(left, right, shape, parts)
        if relation != "!=":
            return self.nonneg(poly, shape, relation == ">")
        if shape == SCALAR:
            return self.nonzero(poly)
        return next(
            (k for k in self.known if k.relation == "!=" and k.shape == shape and k.poly in (poly, scaled(poly, -1))),
            None,
        )

    def _existence(self, binder: Term) -> Node | None:
        if binder.op == "operator" or not binders.is_core(binder):
            return theories.first("existence", self, binder)
        is_smooth = binder.op == "diff" and not any(term.op == "apply" for term in t.subterms(binder))
        for relation, other in () if is_smooth else list(self.granted):
            alike = (t.kind(other), other.args[1:], other.shape) == (t.kind(binder), binder.args[1:], binder.shape)
            if relation == "exists" and alike and (node := binders.congruent(self, binder, opened(other)[1])):
                return node
        node = binders.existence(self, binder) or theories.first("existence", self, binder)
        return node or (binders.as_multiple(self, binder) if binder.op == "binding" else None)

    def prove(self, fact: Fact, exhaustive: bool = True) -> Node | None:
        """A goal, with all the means there are. A condition gets only the cheaper ones, unless `exhaustive`."""
        sides = (side.args[0] if side.op == "named" else side for side in fact[1:])
        glances = (node for side in sides for node in theories.nodes("glance", self, side, fact))
        if node := self.literally(fact) or next(glances, None) or self._as_written(fact):
            return node
        if exhaustive and fact.relation != "=":
            self.hesitate()
            if self._looks_false(fact):
                self.use_equations()
                return None
        if exhaustive and self.general:
            self.use_equations()
            if node := self._general_facts.prove(fact):
                return node
        if self.is_hasty and not exhaustive and fact.relation in (">", ">=", "<", "<="):
            self.use_equations()
            return self.establish(fact)
        for _ in self._stages(fact, exhaustive):
            if node := self._attempt(fact):
                return node
        if fact.relation == "=" and exhaustive and self._looks_false(fact):
            return None
        if fact.relation == "=" and exhaustive and self.budget > ORDER_WORK and (node := self._by_order(fact)):
            return node
        atoms = self.atoms_in(self.reduce(self.difference(fact), fact.left.shape).poly) if exhaustive else []
        node = next((node for atom in atoms for node in theories.of_atom("goal", self, atom, fact)), None)
        return node or (last_resort(self, fact) if exhaustive else None)

    def _looks_false(self, fact: Fact) -> bool:
        from symbound.witness import looks_false

        is_goal = self.written == [*fact[1:]] and fact.relation in IMPLIES
        return is_goal and looks_false(fact, tuple(one for one in self.assumptions if one.relation != "exists"))

    def simplest(self, poly: Poly, shape: Shape) -> Poly:
        """Reduced, and further if that removes an integral, as A ∫e^{−tA} dt = I does once A is cancelled."""
        poly = self.reduce(poly, shape).poly
        if any(map(self.binder, self.all_inside(poly))):
            self.completion.round(poly, shape, ROUNDS[0])
        return self.reduce(poly, shape).poly

    def literally(self, fact: Fact) -> Node | None:
        """A sign from the signs and equations that are given, with no term worked out."""
        relation, left, _ = oriented(fact)
        if relation not in (">", ">=") or len(poly := self.difference(fact)) < 2:
            return None
        self._instantiate()
        self.literal = True
        try:
            return self.inequalities.literally(poly, left.shape, relation == ">", self.given_equations)
        finally:
            self.literal = False
            self.version += 1  # what failed just now may succeed with rewriting

    def _as_written(self, fact: Fact) -> Node | None:
        """Without the equations, or with them in the form in which they were given."""
        relation, left, right = oriented(fact)
        if relation not in IMPLIES:
            return self.establish(fact)
        poly, shape = self.difference(fact), left.shape
        if relation in (">", ">=") and (node := self.inequalities.at_a_glance(poly, shape, relation == ">")):
            return node
        if node := by_adding_up(self, fact, self.given_equations):
            return node
        forms = [Reduction(poly, [])]
        for rest, parts in chain(forms[:], substitutions(self, t.sub(left, right), self.given_equations)):
            forms += [Reduction(rest, parts)] if parts else []
            if relation == "=" and (more := self.equal(rest, shape)) is not None:
                return self.equation(left, right, shape, parts + more)
            for reduce in (self.rewriter.worked_out, self.reduce) if relation in (">", ">=") else ():
                simpler, more = reduce(rest, shape)
                if node := self.inequalities.at_a_glance(simpler, shape, relation == ">"):
                    return self.transport(node, poly, parts + more)
            if relation == "!=" and (node := self.establish(t.sign(relation, self.term(rest, shape)))):
                return self.transport(node, poly, parts)
        for rest, parts in forms[-1:] if self._held_back else ():
            reduced = self.reduce(rest, shape)
            goal = t.sign(relation, self.term(reduced.poly, shape))
            for facts in (self.given_equations, map(self.reduced, self.given_equations)):
                if node := by_adding_up(self, goal, list(facts)):
                    if relation == "=":
                        return self.equation(left, right, shape, [*parts, *reduced.parts, itself(node)])
                    return self.transport(node, poly, parts + reduced.parts)
        for rest, parts in forms[:3] if self._held_back and relation in (">", ">=") and not self.general else ():
            self.hesitate()
            if node := self.inequalities.prove_goal(rest, shape, relation == ">", 0.08):
                return self.transport(node, poly, parts)
        return None

    def _stages(self, fact: Fact, exhaustive: bool) -> Iterator[None]:
        """Pause each time that more has become known."""
        self._patience = PATIENCE if exhaustive else SIDE_PATIENCE
        self.use_equations()
        yield
        if not exhaustive:
            return
        self.hesitate()
        poly, shape = self.difference(fact), fact.left.shape
        if any(entry.op == "inv" for entry in self.atoms) and not self.thorough:
            self.thorough = True
            self.version += 1
            yield
        for length in ROUNDS:
            version = self.version
            self.completion.round(self.reduce(poly, shape).poly, shape, length)
            if version != self.version:
                yield

    def _attempt(self, fact: Fact) -> Node | None:
        relation, left, right = oriented(fact)
        if relation in (">", ">="):
            return self.inequalities.prove_goal(self.difference(fact), left.shape, relation == ">", self._patience)
        if relation == "=":
            parts = self._clearing_inverses(self.difference(fact), left.shape, 2)
            return None if parts is None else self.equation(left, right, left.shape, parts)
        if (node := self.establish(fact)) or relation != "!=" or left.shape != SCALAR:
            return node
        poly = self.difference(fact)
        for side in (poly, scaled(poly, -1)) if self._patience > SIDE_PATIENCE or self._has_nonzero_matrix() else ():
            if node := self.inequalities.prove_goal(side, SCALAR, True, SIDE_PATIENCE):
                return node
        return None

    def _has_nonzero_matrix(self) -> bool:
        return any(fact.relation == "!=" and fact.shape != SCALAR for fact in self.known)

    def _clearing_inverses(self, poly: Poly, shape: Shape, depth: int) -> list[Part] | None:
        """G = 0, from M G = 0 where M⁻¹ opens a word of G, or likewise on the right."""
        rest, parts = self.reduce(poly, shape)
        if (
            more := self.equal(rest, shape) if self.stated_parts(*theories.BY_ENTRIES) or not rest else None
        ) is not None:
            return parts + more
        goal = self.term(rest, shape)
        for end in (0, -1) if depth else ():
            for letter in sorted({w[end] for _, w in rest if w and self.atoms[w[end] >> 2].op == "inv"}):
                order, inverse = slice(None, None, -1 if end else 1), self.letter_term(letter)
                matrix = self.term(self.inverse(self.normal(inverse), inverse.shape), inverse.shape)
                inner = self._clearing_inverses(self.normal(t.mul(*[matrix, goal][order])), shape, depth - 1)
                if inner is not None:
                    unit = self.derive("mul_inv" if end else "inv_mul", [matrix])
                    parts += within(lambda x: t.mul(*[inverse, x][order]), inner)  # noqa: B023
                    return [*parts, lambda holes: t.neg(t.mul(*[holes(unit), goal][order]))]  # noqa: B023
        return None

    def _by_order(self, fact: Fact) -> Node | None:
        """An equation, from inequalities in both directions or from a norm that is not positive."""
        shape = fact.left.shape
        poly, parts = self.reduce(self.difference(fact), shape)
        gap, node = self.term(poly, shape), None
        if shape[0] == shape[1] and self.nonneg(poly, shape):
            node = self.apply("le_antisymm", gap)
        if not node and shape != SCALAR and self._may_be_forced_to_vanish(poly):
            node = self._by_norm(gap)
        return node and self.equation(fact.left, fact.right, shape, [*parts, itself(node)])

    def _may_be_forced_to_vanish(self, poly: Poly) -> bool:
        """Strict signs hold on an open set, so they add no equation, but for the choice of a matrix's root."""
        atoms = (self.atoms[atom] for atom in self.all_inside(poly))
        has_root = any(atom.op in ("sqrt", "pow") and atom.shape != SCALAR for atom in atoms)
        return has_root or any(fact.relation in ("=", "<=", ">=") for fact in self.assumptions)

    def _by_norm(self, gap: Term) -> Node | None:
        size, poly = gap.shape[0], self.normal(gap)
        for equation in [rewrite.node for rewrite in self.rewriter.rewrites]:
            if equation.shape == gap.shape:
                self.rewriter.add(self.mapped(equation, lambda side: t.trace(t.mul(t.transpose(gap), side))))
        definite = [k.poly for k in self.known if k.strict and k.shape == (size, size)]
        for weight in [UNIT, *definite] if self.rewriter.equations or self.known else ():
            norm = self.trace(self.product(self.transposed(poly), weight, poly), gap.shape[1])
            if self.inequalities.prove_goal(minus({}, norm), SCALAR, False, 0.2):
                return self.apply("eq_zero_of_gram", gap, self.term(weight, (size, size)))
        return None


def _only_as_subscript(fact: Fact, index: Term) -> bool:
    """x_i > 0 is meant for every i, and i ≤ n is not."""
    holders = [term for term in t.subterms(fact.left, fact.right) if index in term.args]
    if index in (fact.left, fact.right):
        return False
    return all(t.kind(term) in ("item", "entry") for term in holders) and index not in outrunning(fact)


def _may_meet(part: Term, atom: Atom) -> bool:
    """Whether a hypothesis with this part bears on a member of a family, or on the entries that a unit vector picks."""
    if atom.op == "item":
        return bool(part.data == atom.data)
    return t.kind(part) == "entry" and atom.shape[0] in part.args[0].shape
