"""Replay of a certificate: the only code that can say "proved".

A fact is established for all values that satisfy the hypotheses, and for every value of its generic variables and
indices. A hypothesis that has such variables is assumed for all their values too. Every term of every step must be
defined by facts that came before it.
"""

from functools import cache
from typing import NamedTuple

from .algebra import Algebra, MeteredAlgebra, Poly, Rational, constant, frozen, minus, scaled
from .budget import Exhausted, limited, meters, spend
from .calculus import Rejected, citations, require
from .derivative import NoDerivative
from .domain import assumable, canonical, conditions, for_each_member, necessary
from .rules import eq, ge
from .sizes import names
from .terms import (
    EVERY,
    MISFIT,
    ONE,
    SCALAR,
    Fact,
    Shape,
    Size,
    Term,
    add,
    dimension,
    is_integer,
    kind,
    make,
    number,
    sign,
    substitute,
    subterms,
    transpose,
)
from .theories import LAWS, RULES
from .theories.entries import outrunning

__all__ = ["Certificate", "ProofStep", "Rejected", "Theorem", "replay"]

BUDGET = 3_000_000  # products of two terms
WORK = 15_000_000  # of every kind, as `budget.spend` counts it
IMPLIES = {">": (">", ">=", "!="), "=": ("=",), ">=": (">=",), "!=": ("!=",)}
COUNTER = dimension("#n")  # the number of which an induction supposes its statement


class ProofStep(NamedTuple):
    rule: str
    terms: tuple[Term, ...]
    premises: tuple[int, ...]  # positions among the hypotheses, then the needs, then the earlier steps


class Certificate(NamedTuple):
    goal: Fact
    hypotheses: tuple[Fact, ...]
    needs: tuple[Fact, ...]  # conditions of the goal's own domain that are assumed; none, for "proved"
    steps: tuple[ProofStep, ...]  # the last fact is the goal


class Theorem(NamedTuple):
    facts: tuple[Fact, ...]  # what each step established
    cited: tuple[str, ...]


def hole(position: int, shape: Shape) -> Term:
    """In the template of an `algebra` step, the place for either side of that premise."""
    return make("generic", (), f"@{position}", shape)


def oriented(fact: Fact) -> Fact:
    return Fact(fact.relation.replace("<", ">"), fact.right, fact.left) if fact.relation in ("<", "<=") else fact


def _is_multiple_of_identity(term: Term) -> bool:
    spend(len(term.args))
    matrices = [arg for arg in term.args if arg.shape != SCALAR]
    is_product = term.op in ("mul", "div", "neg") and len(matrices) == 1
    return term.op in ("zero", "identity") or (is_product and _is_multiple_of_identity(matrices[0]))


def at(fact: Fact, variable: Term, value: Term) -> Fact:
    return Fact(fact.relation, *(substitute(side, {variable: value}) for side in fact[1:]))


def _mentions_counter(*facts: Fact) -> bool:
    parts = subterms(*(side for fact in facts for side in fact[1:]))
    return any(part is COUNTER or COUNTER.data in names(*part.shape) for part in parts)


def symmetric_symbol(fact: Fact) -> Term | None:
    """A, where the fact is A = Aᵀ or compares A with a multiple of I."""
    for one, other in ((fact.left, fact.right), (fact.right, fact.left)):
        ordered = fact.relation in ("<", "<=", ">", ">=") and _is_multiple_of_identity(other)
        if one.op == "symbol" and (ordered or (fact.relation == "=" and other is transpose(one))):
            return one
    return None


def instance(name: str, terms: tuple[Term, ...], algebra: Algebra) -> list[Fact]:
    """The guards and the conclusion of a rule or law at these terms."""
    if name in LAWS:
        law = LAWS[name]
        require(terms and kind(terms[0]) in law.ops, f"it applies to {' or '.join(law.ops)}")
        require(len(terms) + 1 == law.statement.__code__.co_argcount, "the number of terms is wrong")
        return law.statement(algebra, *terms)
    require(name in RULES, "there is no such rule")
    patterns = RULES[name].shapes.split()
    require(len(patterns) == len(terms), f"it takes {len(patterns)} terms, found {len(terms)}")
    sizes: dict[str, Size] = {"1": 1}
    for pattern, term in zip(patterns, terms, strict=True):
        fits = all(sizes.setdefault(letter, size) == size for letter, size in zip(pattern, term.shape, strict=True))
        require(fits, f"expected the shape {pattern}, found {term.shape}")
    return RULES[name].statement(*terms)


class _Induction(NamedTuple):
    """One that is under way, with what was established before it."""

    statement: Fact
    variable: Term
    position: int
    known: set[object]
    defined: set[Fact]


class _Replay:
    def __init__(self, assumed: tuple[Fact, ...], algebra: type[Algebra]) -> None:
        self.algebra = algebra(filter(None, map(symmetric_symbol, assumed)), BUDGET)
        self.facts: list[Fact] = []
        self.known: set[object] = set()
        self.defined: set[Fact] = set()  # conditions that were found to hold
        self.cited: list[str] = []
        self.assumed = assumed
        self.necessary = cache(necessary)
        self.fixed = frozenset[Term]().union(*(outrunning(fact) for fact in assumed if fact.fits))
        self.induction: _Induction | None = None
        for fact in assumed:
            require(fact.fits, "a hypothesis is ill-shaped")
            for condition in self.necessary(fact):  # to assume a fact is to assume that it is defined
                self.learn(condition)
            self.learn(fact)
            self.facts.append(fact)

    def difference(self, fact: Fact) -> Poly:
        _, left, right = oriented(fact)
        return minus(self.algebra.normal(left), self.algebra.normal(right))

    def learn(self, fact: Fact) -> None:
        relation = oriented(fact).relation
        if relation not in IMPLIES:
            self.known.add((relation, canonical(fact.left)))
        elif relation != "=" or fact.right.op == "transpose":  # only symmetry is ever a condition
            difference = self.difference(fact)
            self.known.update((implied, fact.left.shape, frozen(difference)) for implied in IMPLIES[relation])
            if "!=" in IMPLIES[relation]:
                self.known.add(("!=", fact.left.shape, frozen(scaled(difference, -1))))

    def holds(self, condition: Fact) -> bool:
        if condition.relation not in IMPLIES:
            return (condition.relation, canonical(condition.left)) in self.known
        difference = self.difference(condition)
        if (value := constant(difference)) is not None and evident(condition.relation, value):
            return True
        return (condition.relation, condition.left.shape, frozen(difference)) in self.known

    def check_defined(self, *terms: Term) -> None:
        for term in terms:
            require(term.shape != MISFIT, "a term is ill-shaped")
            for condition in conditions(term):  # inner ones first, so each is defined before it is normalised
                if condition not in self.defined and not self.holds(condition):
                    raise Rejected(f"a term is not shown to be defined: missing {condition.relation} of a part")
                self.defined.add(condition)

    def check_follows(self, wanted: Fact, found: Fact) -> None:
        require(wanted.fits, "a statement is ill-shaped")
        self.check_defined(wanted.left, wanted.right)
        wanted, found = oriented(wanted), oriented(found)
        if wanted == found:
            return
        require(
            wanted.relation in IMPLIES.get(found.relation, ()), f"expected {wanted.relation}, found {found.relation}"
        )
        require(wanted.left.shape == found.left.shape, f"expected shape {wanted.left.shape}, found {found.left.shape}")
        target, source = self.difference(wanted), self.difference(found)
        signs = (1, -1) if wanted.relation in ("=", "!=") else (1,)
        matches = any(self.algebra.is_zero(minus(target, scaled(source, factor))) for factor in signs)
        require(matches, "a premise is not the statement that is needed")

    def run(self, step: ProofStep) -> None:
        require(all(0 <= k < len(self.facts) for k in step.premises), "a premise does not come before it")
        require(all(term.shape != MISFIT for term in step.terms), "a term is ill-shaped")
        fact = self.conclusion(step.rule, step.terms, [self.facts[k] for k in step.premises])
        require(fact.fits, "its conclusion is ill-shaped")
        if fact.relation == "exists" and step.rule in ("rename", "instantiate"):
            self.learn(fact)  # which is its own last condition; the others are checked next
        self.check_defined(fact.left, fact.right)
        self.learn(fact)
        self.facts.append(fact)

    def conclusion(self, rule: str, terms: tuple[Term, ...], premises: list[Fact]) -> Fact:
        if rule == "rename" or rule.startswith("suppose"):
            require(self.fixed.isdisjoint(terms[:1]), "a hypothesis on entries holds only within their size")
        match rule, terms, premises:
            case "algebra", [left, right, template], _:
                # Equal things give equal values in any template: this is congruence and linear combination at once.
                require(all(premise.relation == "=" for premise in premises), "a premise is not an equation")
                holes = [hole(k, premise.left.shape) for k, premise in enumerate(premises)]
                before = substitute(template, {h: p.left for h, p in zip(holes, premises, strict=True)})
                after = substitute(template, {h: p.right for h, p in zip(holes, premises, strict=True)})
                self.check_defined(before, after)
                self.check_follows(eq(left, right), eq(before, after))
                return eq(left, right)
            case "constant", [term], []:
                self.check_defined(term)
                value = constant(self.algebra.normal(term))
                require(value is not None, "it is not a constant")
                return sign("!=" if value and value < 0 else ">" if value else ">=", term)
            case "counting", [term], []:
                require(is_integer(term, positive=True), "it is not a positive integer")
                return ge(term, ONE)
            case "integer", [term], []:
                require(is_integer(term), "it is not an integer")
                return Fact("integer", term, term)
            case "domain", [position], [premise]:
                stated = {number(k): condition for k, condition in enumerate(self.necessary(premise))}
                require(position in stated, "the premise has no such condition")
                return stated[position]
            case "rename", [old, new], [premise]:
                require(old.op == "index" and is_integer(new, positive=True), "only an index can be given a value")
                return at(premise, old, new)
            case "rename", [old, new], [premise, counts]:
                require(old.op == "index" and is_integer(new), "only an index can be given a whole value")
                self.check_follows(ge(new, ONE), counts)
                return at(premise, old, new)
            case "instantiate", [old, new], [premise]:
                require(old.op == "generic" and old.shape == new.shape, "only a generic variable takes any value")
                return at(premise, old, new)
            case (("suppose =" | "suppose >" | "suppose >="), [index, left, right], [base]):
                return self.suppose(Fact(rule.removeprefix("suppose "), left, right), index, base)
            case "induction", [], [successor]:
                return self.discharge(successor)
        *guards, fact = instance(rule, terms, self.algebra)
        require(len(guards) == len(premises), f"it has {len(guards)} guards, found {len(premises)} premises")
        for guard, premise in zip(guards, premises, strict=True):
            self.check_follows(guard, premise)
        if rule in LAWS and LAWS[rule].evaluates:
            if fact.relation == "=":
                self.check_defined(fact.right)
            self.learn(Fact("exists", terms[0], terms[0]))
        self.cited += [LAWS[rule].cites, *citations(rule, terms[0])] if rule in LAWS else [RULES[rule].cites]
        return fact

    def suppose(self, statement: Fact, index: Term, base: Fact) -> Fact:
        """Start an induction from its first case. No hypothesis speaks of the counter, so it is any number."""
        require(index.op == "index" and self.induction is None, "an induction is on an index, and has none inside it")
        require(not _mentions_counter(statement, *self.assumed), "the counter of an induction is in use")
        self.check_follows(at(statement, index, ONE), base)
        spend(len(self.known) + len(self.defined))
        self.induction = _Induction(statement, index, len(self.facts), set(self.known), set(self.defined))
        return at(statement, index, COUNTER)

    def discharge(self, successor: Fact) -> Fact:
        """End it with the next case, and forget all that was found under the supposition."""
        if self.induction is None:
            raise Rejected("no induction is under way")
        statement, index, position, known, defined = self.induction
        self.check_follows(at(statement, index, add(COUNTER, ONE)), successor)
        self.facts[position:] = [eq(ONE, ONE)] * (len(self.facts) - position)
        self.known, self.defined, self.induction = known, defined, None
        return statement


def evident(relation: str, value: Rational) -> bool:
    """Whether `value relation 0`."""
    return {">": value > 0, ">=": value >= 0, "!=": value != 0, "=": value == 0}[relation]


def replay(certificate: Certificate) -> Theorem:
    """Check every step, or raise `Rejected`."""
    # Weighing each normal form takes time, so it is left to a caller who has set a limit, as one who reads a file does.
    algebra = MeteredAlgebra if meters.get() else Algebra
    with limited(WORK):
        return _replay(certificate, algebra)


def _replay(certificate: Certificate, algebra: type[Algebra]) -> Theorem:
    goal, hypotheses, needs, steps = certificate
    place = "the statement"
    try:
        require(goal.fits, "the goal is ill-shaped")
        for variable in goal.free.union(*(fact.free for fact in hypotheses)):
            require(variable.data[:1] != "#", "it speaks of a fresh variable")
        needs_of_one = set(needs) - set(for_each_member(goal))
        require(needs_of_one <= set(assumable(goal)), "it assumes more than its own domain")
        # As a premise it would count for every index, and the claim may be defined at only some.
        require(
            all(v.op not in EVERY for need in needs_of_one for v in need.free), "a need has a free index or generic"
        )
        state = _Replay(hypotheses + needs, algebra)
        for position, step in enumerate(steps, 1):
            place = f"step {position} ({step.rule})"
            state.run(step)
        place = "the goal"
        require(state.induction is None, "an induction was not finished")
        state.check_defined(goal.left, goal.right)
        if goal.relation in ("exists", "integer"):
            require(state.holds(goal), "it was not established")
        else:
            require(state.facts, "there is no proof")
            state.check_follows(goal, state.facts[-1])
    except Rejected as error:
        raise Rejected(f"{place}: {error}") from None
    except (Exhausted, RecursionError):
        raise Rejected(f"{place}: it takes more work than a replay may") from None
    except (NoDerivative, ZeroDivisionError):
        raise Rejected(f"{place}: a term cannot be differentiated, or divides by zero") from None
    return Theorem(tuple(state.facts[len(hypotheses + needs) :]), tuple(sorted(set(filter(None, state.cited)))))
