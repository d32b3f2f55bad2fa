"""From a claim to a certificate: prove its domain, prove it, and write out the steps in an order that replays."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT, Exhausted, Poly, constant, frozen, scaled
from symbound.kernel.domain import assumable, canonical, conditions, fact_conditions, for_each_member, necessary
from symbound.kernel.replay import IMPLIES, Certificate, ProofStep, evident, symmetric_symbol
from symbound.kernel.terms import Fact, Term
from symbound.kernel.theories import LAWS

from .order import sandwiched, traced
from .prover import ASSUMED, Prover
from .theories.chance.knowledge import keep_probabilities_as_given
from .workspace import Node

DOUBTFUL_WORK = 6_000
# Most searches with no more budget than this fail. So they take pains over a condition that may be assumed only once
# the goal is known to follow.
LONG_SHOT = 20_000
MAX_RESIDUE = 40  # terms
Doubt = Callable[[], None] | None


class Failure(NamedTuple):
    reason: str  # "budget", "domain" or "goal"
    residue: Term | None = None
    missing: tuple[Fact, ...] = ()  # conditions that could not be proved


class _Gap(Exception):
    """A term of the proof is not provably defined."""


class _Writer:
    def __init__(self, prover: Prover) -> None:
        self.prover = prover
        self.order: dict[Node, None] = {}
        self.learned: set[object] = set()
        self.covered: set[Term] = set()
        self.met: set[Fact] = set()  # conditions
        self.active: set[Node] = set()

    def write(self, node: Node) -> None:
        if node in self.order:
            return
        if node in self.active:
            raise _Gap
        self.active.add(node)
        rule, terms, premises, fact, mentioned = node.spelled
        for premise in premises:
            self.write(premise)
        if rule == ASSUMED:  # the kernel learns the domain of a hypothesis with it
            for condition in necessary(fact):
                self.learn(condition.relation, self.prover.difference(condition), condition)
        else:
            self.cover(*mentioned)
            if fact.relation == "exists" and rule in ("rename", "instantiate"):
                self.learn(fact.relation, {}, fact)
            if rule in LAWS and LAWS[rule].evaluates:
                self.cover(*[fact.right] * (fact.relation == "="))
                self.learned.add(("exists", canonical(terms[0])))
            if fact.relation == "exists" and rule in ("rename", "instantiate"):
                self.learn(fact.relation, {}, fact)
            self.cover(fact.left, fact.right)
        self.active.discard(node)
        self.order[node] = None
        self.learn(node.relation, node.poly, fact)

    def learn(self, relation: str, poly: Poly, fact: Fact) -> None:
        if relation not in IMPLIES:
            self.learned.add((relation, canonical(fact.left)))
        elif relation != "=" or fact.right.op == "transpose":
            self.learned.update((implied, fact.left.shape, frozen(poly)) for implied in IMPLIES[relation])
            if "!=" in IMPLIES[relation]:
                self.learned.add(("!=", fact.left.shape, frozen(scaled(poly, -1))))

    def cover(self, *terms: Term) -> None:
        for term in terms:
            if term not in self.covered:
                for condition in conditions(term):
                    if condition not in self.met:
                        self.need(condition)
                        self.met.add(condition)
                self.covered.add(term)

    def need(self, condition: Fact) -> None:
        if condition.relation in IMPLIES:
            poly = self.prover.difference(condition)
            if (value := constant(poly)) is not None and evident(condition.relation, value):
                return
            key: object = (condition.relation, condition.left.shape, frozen(poly))
        else:
            key = (condition.relation, canonical(condition.left))
        if key not in self.learned:
            if not (node := self.prover.establish(condition)):
                self.prover.version += 1  # it may have failed only inside a search that was itself under way
                node = self.prover.prove(condition)
            if not node:
                raise _Gap(condition)
            self.write(self._plainly(condition) or node)

    def _plainly(self, condition: Fact) -> Node | None:
        """xᵀx ≥ 0 from its form. The sign that is known may rest on ‖x‖ = 1, which needs this very condition."""
        ws = self.prover
        poly = ws.difference(condition) if condition.relation == ">=" and condition.left.shape == t.SCALAR else {}
        for atom in [atom for atom in ws.atoms_in(poly) if ws.atoms[atom].op == "trace" and poly == ws.of_atom(atom)]:
            for turn in ws.turns(ws.atoms[atom].data):
                outer = turn[len(turn) // 2 :]
                if turn == ws.flipped(outer) + outer:
                    shape = ws.word_shape(outer)
                    return traced(
                        ws, sandwiched(ws, ws.of_word(outer), shape, ws.of_constant(UNIT, (shape[0], shape[0])))
                    )
        return None

    def certificate(self, goal: Fact, last: Node, needs: Sequence[Fact]) -> Certificate:
        """With every hypothesis that is used, and those that make one of its letters symmetric."""
        self.cover(goal.left, goal.right)
        self.write(last)
        steps = [node for node in self.order if node.spelled.rule != ASSUMED]
        if goal.relation not in ("exists", "integer") and (
            not steps or steps[-1] is not last
        ):  # the goal must come last
            last = self._again(last)
            self.write(last)
            steps = [node for node in self.order if node.spelled.rule != ASSUMED]
        letters = goal.free.union(*(term.free for node in steps for term in node.spelled.terms))
        assumed = self.prover.assumptions
        used = [fact for fact, node in assumed.items() if node in self.order and fact not in needs]
        symmetric = {symmetric_symbol(fact) for fact in [*used, *needs]}
        for fact in assumed:
            if (letter := symmetric_symbol(fact)) in letters and letter not in symmetric:
                symmetric.add(letter)
                used.append(fact)
        position = {node: k for k, node in enumerate([assumed[fact] for fact in [*used, *needs]] + steps)}
        written = (
            ProofStep(s.rule, s.terms, tuple(position[p] for p in s.premises)) for s in (n.spelled for n in steps)
        )
        return Certificate(goal, tuple(used), tuple(needs), tuple(written))

    def _again(self, node: Node) -> Node:
        prover, fact = self.prover, node.spelled.fact
        if node.relation == "=":
            return prover.equation(fact.left, fact.right, node.shape, [lambda holes: holes(node)])
        rule = {">": "pos_congr", ">=": "nonneg_congr", "!=": "ne_congr"}[node.relation]
        term = prover.term(node.poly, node.shape)
        return prover.derive(rule, [term, term], node, prover.equation(term, term, node.shape, []))


def _size(fact: Fact) -> int:
    return sum(1 for _ in t.subterms(fact.left)) + (fact.relation == "exists")


def _condition(prover: Prover, condition: Fact) -> Node | None:
    return prover.literally(condition) or prover.establish(condition) or prover.prove(condition, exhaustive=False)


def _briefly(prover: Prover, condition: Fact) -> Node | None:
    if (kept := prover.budget - DOUBTFUL_WORK) <= 0:
        return _condition(prover, condition)
    prover.budget -= kept
    try:
        return _condition(prover, condition)
    except Exhausted:
        return None
    finally:
        prover.budget += kept


def _domain(
    goal: Fact, hypotheses: Sequence[Fact], budget: int, doubt: Doubt = None, is_hasty: bool = False
) -> tuple[Prover, list[Fact], list[Fact]]:
    """A prover that knows the goal to be defined, the conditions it had to assume, and those that it may not."""
    prover = Prover(hypotheses, goal[1:], budget, doubt)
    needs: list[Fact] = []
    allowed = [c for c in assumable(goal) if all(variable.op not in t.EVERY for variable in c.free)]
    allowed += for_each_member(goal)
    covariances = {t.sign(">=", part.args[3]) for part in t.subterms(*goal[1:]) if part.op == "expect"}
    for condition in sorted(fact_conditions(goal), key=_size):
        # That a mean of an unknown function is finite seldom follows, and the goal needs most of the budget.
        is_doubtful = bool(prover.general) and condition in allowed and t.kind(condition.left) == "mean"
        prover.is_hasty = is_hasty and condition in allowed
        if prover.is_hasty and condition.relation == "exists" and t.kind(condition.left) == "mean":
            node = prover.granted.get(("exists", canonical(condition.left)))
        else:
            node = _briefly(prover, condition) if is_doubtful else _condition(prover, condition)
        prover.is_hasty = False
        # The proof may go in a circle, as that of Σ ⪰ 0 does which starts from 𝔼[xxᵀ] = Σ.
        if node and (condition.relation == "exists" or condition in covariances):
            try:
                _Writer(prover).write(node)
            except _Gap:
                node = None
        if node:
            prover.remember(node)
            if condition.relation == "!=" and condition in allowed and node.poly and node not in prover.known:
                prover.known.append(node)
        elif condition not in allowed:
            return prover, needs, [condition]
        else:
            needs.append(condition)
            if symmetric_symbol(condition) or condition in covariances:
                prover = Prover([*hypotheses, *needs], goal[1:], prover.budget, doubt)
            prover.assume(condition)
    return prover, needs, []


def certify(goal: Fact, hypotheses: Sequence[Fact], budget: int, doubt: Doubt = None) -> Certificate | Failure:
    """`doubt` is called before the search turns costly, and may end it by raising."""
    is_hasty = budget <= LONG_SHOT and not doubt  # a caller with a doubt shows the user what is missing
    found = _certify(goal, hypotheses, budget, doubt, is_hasty)
    if is_hasty and isinstance(found, Certificate) and any(need.relation != "!=" for need in found.needs):
        thorough = _certify(goal, hypotheses, budget, None, False)
        return thorough if isinstance(thorough, Certificate) and len(thorough.needs) < len(found.needs) else found
    return found


def _certify(
    goal: Fact, hypotheses: Sequence[Fact], budget: int, doubt: Doubt, is_hasty: bool
) -> Certificate | Failure:
    needs: list[Fact] = []
    prover = None
    try:
        prover, needs, unproved = _domain(goal, hypotheses, budget, doubt, is_hasty)
        if unproved:
            return Failure("domain", None, tuple(unproved))
        if not (node := prover.prove(goal)):
            return Failure("goal", _residue(prover, goal), tuple(needs))
        prover.budget = max(prover.budget, budget)
        keep_probabilities_as_given(prover)
        return _Writer(prover).certificate(goal, node, needs)
    except (Exhausted, RecursionError):
        return Failure("budget", None, tuple(needs))
    except ZeroDivisionError:
        return Failure("domain", None, tuple(needs))
    except _Gap as gap:
        return Failure("domain", None, gap.args)
    finally:
        if prover:
            prover.close()


def _residue(prover: Prover, goal: Fact) -> Term | None:
    poly = t.sub(goal.left, goal.right)
    rest = prover.reduce(prover.normal(poly), poly.shape).poly
    return prover.term(rest, poly.shape) if 0 < len(rest) <= MAX_RESIDUE else None


def closed_form(term: Term, hypotheses: Sequence[Fact], budget: int) -> Term | None:
    """A guess at the term without its derivatives, integrals and expectations."""
    try:
        prover, _, _ = _domain(Fact("=", term, term), hypotheses, budget)
        return prover.term(prover.simplest(prover.normal(term), term.shape), term.shape)
    except (Exhausted, RecursionError, ZeroDivisionError):
        return None
