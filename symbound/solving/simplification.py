"""Working out derivatives, integrals, means and sums, and shortening what is left."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from symbound.kernel import terms as t
from symbound.kernel.algebra import frozen
from symbound.kernel.replay import symmetric_symbol
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.solving.grouping import Writer
from symbound.solving.length import CALCULUS, length
from symbound.solving.products import has_binder, summed
from symbound.solving.proof import Derived, as_meant, can_hold, hypotheses_of, verdict_on
from symbound.solving.reduction import FAULTS, Reducer, without_equations
from symbound.verdict import CERTIFIED, Premise

MOST_PROOFS = 4  # candidates for one result that the kernel is asked about
MOST_CONDITIONS = 6  # that are tried for an integral or a sum that has no closed form without one


def has_calculus(term: Term) -> bool:
    return any(part.op in CALCULUS for part in t.subterms(term))


def simplified(term: Term, premises: Sequence[Premise]) -> Derived:
    return _derived(term, premises, everywhere=True)


def worked_out(term: Term, premises: Sequence[Premise]) -> Derived:
    """A part with no derivative, integral, mean or sum in it changes only where it combines with a result."""
    return _derived(term, premises, everywhere=False)


def unchanged(term: Term, premises: Sequence[Premise]) -> Derived:
    return Derived(term, verdict_on(Fact("=", term, term), premises))


def expanded(term: Term, premises: Sequence[Premise]) -> Derived:
    term = as_meant(Fact("=", term, term), premises).left
    candidates = []
    with suppress(*FAULTS):
        candidates.append(Simplifier(term, hypotheses_of(premises)).writer.multiplied_out(term))
    return _first_proved(term, candidates, premises, [])


def _derived(term: Term, premises: Sequence[Premise], everywhere: bool) -> Derived:
    term = as_meant(Fact("=", term, term), premises).left
    hypotheses, conditions = hypotheses_of(premises), list[Fact]()
    start = term.args[0] if everywhere and term.op == "named" and term.args[1:] else term  # f(a) asks for its value
    simplifier = Simplifier(start, hypotheses, everywhere)
    plain = candidates = simplifier.candidates()
    while _binders(candidates[0]):
        for condition in simplifier.wanted():
            hopeful = Simplifier(start, [*hypotheses, *conditions, condition], everywhere)
            found = hopeful.candidates()
            if _binders(found[0]) < _binders(candidates[0]) and can_hold([*conditions, condition], premises):
                simplifier, candidates, conditions = hopeful, found, [*conditions, condition]
                break
        else:
            break
    if conditions and (derived := _first_proved(term, candidates, premises, conditions)).term is not term:
        return derived
    return _first_proved(term, plain, premises, [])


def _binders(term: Term) -> int:
    return sum(part.op in t.BINDERS for part in t.subterms(term))


def _first_proved(term: Term, candidates: list[Term], premises: Sequence[Premise], conditions: list[Fact]) -> Derived:
    """Failing all, the term as it stands."""
    for candidate in candidates[:MOST_PROOFS]:
        if candidate is term:
            break
        verdict = verdict_on(Fact("=", term, candidate), premises, conditions)
        if verdict.status in CERTIFIED:
            return Derived(candidate, verdict)
    return unchanged(term, premises)


class Simplifier:
    def __init__(self, term: Term, hypotheses: Sequence[Fact], everywhere: bool = True) -> None:
        self.term, self.hypotheses, self.everywhere = term, hypotheses, everywhere
        self._done: dict[Term, Term] = {}

    @cached_property
    def reducers(self) -> list[Reducer]:
        """An equation may lengthen a term as well as shorten it, so both are tried."""
        found = []
        for facts in dict.fromkeys(map(tuple, (without_equations(self.hypotheses), self.hypotheses))):
            with suppress(*FAULTS):
                found.append(Reducer(facts, self.term))
        return found

    @cached_property
    def writer(self) -> Writer:
        symmetric = self.reducers[0].symmetric_symbols if self.reducers else ()
        return Writer(symmetric, [self.term])

    def candidates(self) -> list[Term]:
        """The shortest first."""
        term = self.term
        found = [self.visit(term)]
        if self.everywhere or has_binder(term):
            forms = self._reduced(term)
            if self.everywhere and self.reducers:
                completed = map(self.writer.shortest, self.reducers[-1].completed_form(term))
                found = sorted([*found, *(form for form in completed if length(form) < length(term))], key=length)
            fallbacks = [*map(self.writer.shortest, forms), *forms]
            found += sorted((form for form in fallbacks if length(form) < length(term)), key=length)
        return list(dict.fromkeys(found))

    def wanted(self) -> list[Fact]:
        """The signs of free letters that the search lacked, the weakest first."""
        asked = dict.fromkeys(fact for reducer in self.reducers[:1] for fact in reducer.lacking())
        usable = [fact for fact in asked if fact.free and fact.free <= self.term.free and not has_binder(fact.left)]
        usable = [fact for fact in usable if all(variable.op != "index" for variable in fact.free)]
        usable.sort(key=lambda fact: fact.relation != "!=")
        return [self.tidy_condition(fact) for fact in usable[:MOST_CONDITIONS]]

    def tidy_condition(self, fact: Fact) -> Fact:
        """r ≠ 1 for 2r − 2 ≠ 0, and a < 0 for −a > 0."""
        writer, shape = self.writer, fact.left.shape
        poly = writer.primitive(writer.normal(fact.left))
        left, right = ({key: value * sign for key, value in poly.items() if value * sign > 0} for sign in (1, -1))
        sides = writer.express(left, shape), writer.express(right, shape)
        if sides[0].free or not sides[1].free:
            return Fact(fact.relation, *sides)
        return Fact({">": "<"}.get(fact.relation, fact.relation), *sides[::-1])

    def visit(self, term: Term) -> Term:
        if not term.args or term.op == "item" or not (self.everywhere or has_binder(term)):
            return term
        if term not in self._done:
            self._done[term] = best = min(self._options(term), key=length)
            if best is not term:
                self.writer.note(best)
        return self._done[term]

    def _options(self, term: Term) -> Iterator[Term]:
        """Of two that are equally long, the earlier is taken."""
        if term.op == "named":
            yield term
            if has_binder(term) or term is self.term:
                yield self.visit(term.args[0])
            return
        if term.op in CALCULUS:
            yield term
            if term.op == "diff" and term.args[1] is not term.args[2]:  # by a defined name, or at a point
                body, variable, point = term.args
                yield t.substitute(self.visit(t.diff(body, variable)), {variable: point})
            if term.op == "diff" and (spread := _spread(term)):
                yield self.visit(spread)
        else:
            args = [self.visit(term.args[0]), *term.args[1:]] if term.op == "sum" else list(map(self.visit, term.args))
            is_changed = args != list(term.args)
            rebuilt = summed(args) if term.op == "add" and is_changed else t.with_args(term, *args)
            yield rebuilt
            yield self.writer.shortest(rebuilt)
        if self.everywhere or term.op in t.BINDERS:
            yield from map(self.writer.shortest, self._reduced(term))
        if self.everywhere:
            yield from self._stated_equal(term)

    def _reduced(self, term: Term) -> list[Term]:
        forms = list(dict.fromkeys(form for reducer in self.reducers for form in reducer.reduced_forms(term)))
        fewest = min((sum(part.op in CALCULUS for part in t.subterms(form)) for form in forms), default=0)
        return [form for form in forms if sum(part.op in CALCULUS for part in t.subterms(form)) == fewest]

    def _stated_equal(self, term: Term) -> Iterator[Term]:
        """The other side of a hypothesis that has the term as one side."""
        writer = self.writer
        for fact in self.hypotheses:
            if fact.relation == "=" and fact.left.shape == term.shape and not symmetric_symbol(fact):
                with suppress(*FAULTS):
                    own, left, right = (frozen(writer.normal(side)) for side in (term, *fact[1:]))
                    yield from [fact.right] if own == left else [fact.left] if own == right else []


def _spread(derivative: Term) -> Term | None:
    """The derivative moved inside a sum or past a constant factor, so that each term keeps its own form."""
    body, variable, point = derivative.args

    def of(part: Term) -> Term:
        return t.diff(part, variable, point)

    moving = [arg for arg in body.args if variable in arg.free]
    if body.op == "named":
        return of(body.args[0])
    if body.op in ("add", "neg") and moving:
        return t.with_args(body, *map(of, moving)) if len(moving) > 1 or body.op == "neg" else of(moving[0])
    if body.op == "sum" and body.args[1] not in point.free:
        return t.with_args(body, of(body.args[0]), *body.args[1:])
    is_scaled = body.op == "mul" or (body.op == "div" and moving == [body.args[0]])
    if is_scaled and len(moving) == 1 and all(arg.shape == SCALAR for arg in body.args):
        return t.with_args(body, *(of(arg) if arg is moving[0] else arg for arg in body.args))
    return None
