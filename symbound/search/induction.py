"""Induction on a count in the goal. Each case is a search of its own, and their certificates are joined."""

from collections.abc import Iterator, Sequence

from symbound.kernel import terms as t
from symbound.kernel.algebra import Exhausted, Poly, minus, plus
from symbound.kernel.replay import COUNTER, Certificate, ProofStep, at, oriented
from symbound.kernel.terms import SCALAR, Fact, Term

from . import certify
from .certify import Doubt, Failure
from .forms import Forms, single
from .general_facts import is_general
from .instances import calls, replaced

FIRST_TRY, EACH_CASE = 0.1, 0.3  # shares of the budget
MAX_STATEMENTS = 4


def certify_with_induction(goal: Fact, hypotheses: Sequence[Fact], budget: int, doubt: Doubt) -> Certificate | Failure:
    """Under a recurrence, induction comes before a long direct search."""
    counter = _counter(goal, hypotheses)
    if counter is None:
        return certify.certify(goal, hypotheses, budget, doubt)
    # A recurrence on the goal's own sequences, such as a row above, is used best without the update rule behind it.
    own = {call.data for call in calls(*goal[1:])}
    fewer = [fact for fact in hypotheses if not _has_index(fact) or {call.data for call in calls(*fact[1:])} <= own]
    if len(fewer) < len(hypotheses) and any(map(_is_recurrence, fewer)):
        found = _either_way(goal, fewer, counter, budget, doubt, retry=False)
        if isinstance(found, Certificate):
            return found
        doubt = None
    return _either_way(goal, hypotheses, counter, budget, doubt)


def _has_index(fact: Fact) -> bool:
    return any(variable.op == "index" for variable in fact.free)


def _either_way(
    goal: Fact, hypotheses: Sequence[Fact], counter: Term, budget: int, doubt: Doubt, retry: bool = True
) -> Certificate | Failure:
    is_likely = any(map(_is_recurrence, hypotheses))
    found = certify.certify(goal, hypotheses, int(budget * FIRST_TRY) if is_likely else budget, doubt)
    if isinstance(found, Certificate) or found.reason == "domain":
        return found
    index = counter if counter.op == "index" else t.index(f"{counter.data}'")
    try:
        statements = list(dict.fromkeys(_statements(goal, hypotheses, counter, index, budget)))[:MAX_STATEMENTS]
    except (Exhausted, ZeroDivisionError):
        statements = []
    share, gap = int(budget * EACH_CASE), t.sub(goal.left, goal.right)
    domain = certify.certify(Fact("=", gap, gap), hypotheses, share)
    if isinstance(domain, Certificate):
        for statement in statements:
            if proof := _Induction(hypotheses, domain.needs, share).prove(goal, statement, index, counter):
                return proof
    return certify.certify(goal, hypotheses, budget) if is_likely and retry else found


def _is_recurrence(fact: Fact) -> bool:
    members = [call for call in calls(*fact[1:]) if call.op == "item"] if is_general(fact) else []
    moving = [call for call in members if any(v.op == "index" and v in fact.free for v in call.free)]
    return any(a.data == b.data and a is not b and a.free == b.free for a in moving for b in moving)


def _counter(goal: Fact, hypotheses: Sequence[Fact]) -> Term | None:
    """A size or a free index in a limit, an exponent or a subscript. An unknown term needs a fact for each step."""
    parts = list(t.subterms(goal.left, goal.right))
    if goal.relation not in ("=", "<", "<=", ">", ">=") or (
        calls(*goal[1:]) and not any(map(_is_recurrence, hypotheses))
    ):
        return None
    sizes = {size for part in parts for size in part.shape}
    places = [part.args[3] for part in parts if t.counts(part) and part.args[3:]]
    places += [part.args[1] for part in parts if part.op == "pow"]
    places += [arg for part in parts if part.op == "item" for arg in part.args]
    found = (v for place in places for v in t.subterms(place) if v.op in ("dimension", "index") and v in goal.free)
    return next((variable for variable in found if variable.data not in sizes), None)


def _statements(goal: Fact, hypotheses: Sequence[Fact], counter: Term, index: Term, budget: int) -> Iterator[Fact]:
    """The goal, and stronger forms of one on a sum: with the term that is left when it telescopes."""
    relation, left, right = oriented(goal)
    sums = [part for part in t.subterms(left, right) if part.op == "sum" and counter in part.args[3].free]
    is_rate = any(part.op == "div" and counter in part.args[1].free for part in t.subterms(left, right))
    if left.op == right.op == "norm" and relation == ">=":
        yield at(Fact(relation, t.power(left, t.TWO), t.power(right, t.TWO)), counter, index)
    if not (sums or is_rate) or left.shape != SCALAR or not calls(left, right):
        yield at(oriented(goal), counter, index)
        return
    yield from () if sums else [at(oriented(goal), counter, index)]
    forms = Forms((), budget)
    [own] = forms.atoms_in(forms.normal(counter))
    for gap in (t.sub(left, right), *_with_first_members(t.sub(left, right), hypotheses)):
        poly = forms.normal(gap)
        if any(dict(scalars).get(own) == -1 for scalars, _ in poly):
            poly = forms.product(poly, single(((own, 1),)))  # an average, or a rate 1/T
        moving: Poly = {key: value for key, value in poly.items() if counter in forms.term({key: value}).free}
        first = forms.term({key: x for key, x in minus(poly, moving).items() if _first_members(forms.term({key: x}))})
        if relation != "=" and (members := _first_members(first)):
            last = replaced(first, {m: t.with_args(m, t.add(counter, m.args[0])) for m in members})
            telescoped = forms.term(plus(moving, forms.normal(t.sub(first, last))))
            yield at(t.sign(">=", telescoped), counter, index)
        if sums and gap is t.sub(left, right):  # a norm as it is written hints at the triangle inequality
            yield at(oriented(goal) if right.op == "norm" else t.sign(relation, forms.term(poly)), counter, index)


def _first_members(term: Term) -> list[Term]:
    return [call for call in calls(term) if call.op == "item" and call.args in ((t.ZERO,), (t.ONE,))]


def _with_first_members(gap: Term, hypotheses: Sequence[Fact]) -> Iterator[Term]:
    """With ‖x₁ − u‖ in place of a letter D that bounds it."""
    for relation, large, small in map(oriented, hypotheses):
        small = t.substitute(small, {v: t.ONE for v in small.free if v.op == "index"})
        letter = large.args[0] if large.op == "pow" and large.args[1] is t.TWO else large
        if relation in (">", ">=") and letter.op == "symbol" and letter in gap.free and _first_members(small):
            recurring = {call.data for fact in filter(_is_recurrence, hypotheses) for call in calls(fact.left)}
            if any(member.data in recurring for member in _first_members(small)):
                yield replaced(gap, {large: small})


class _Induction:
    """Steps refer to what was assumed by the fact, and to other steps by their place."""

    def __init__(self, hypotheses: Sequence[Fact], needs: Sequence[Fact], budget: int) -> None:
        self.assumed, self.needs, self.budget = [*hypotheses, *needs], tuple(needs), budget
        self.used: dict[Fact, None] = {}
        self.steps: list[tuple[str, tuple[Term, ...], list[Fact | int]]] = []

    def prove(self, goal: Fact, statement: Fact, index: Term, counter: Term) -> Certificate | None:
        supposed, wanted = at(statement, index, COUNTER), at(statement, index, counter)
        base = self._search(at(statement, index, t.ONE))
        last = base and self._search(goal, wanted)
        successor = last and self._search(at(statement, index, t.add(COUNTER, t.ONE)), supposed)
        if not (base and last and successor):
            return None
        for fact in dict.fromkeys((statement, supposed, wanted)):
            gap = t.sub(fact.left, fact.right)
            if not (domain := self._search(Fact("=", gap, gap))):
                return None
            self._join(domain)
        place = self._add(f"suppose {statement.relation}", (index, statement.left, statement.right), self._join(base))
        place = self._add("induction", (), self._join(successor, {supposed: place}))
        self._join(last, {wanted: self._add("rename", (index, counter), place)})
        hypotheses = tuple(fact for fact in self.used if fact not in self.needs)
        position = {fact: k for k, fact in enumerate((*hypotheses, *self.needs))}
        steps = (
            ProofStep(rule, terms, tuple(len(position) + p if isinstance(p, int) else position[p] for p in premises))
            for rule, terms, premises in self.steps
        )
        return Certificate(goal, hypotheses, self.needs, tuple(steps))

    def _search(self, goal: Fact, *more: Fact) -> Certificate | None:
        found = certify.certify(goal, [*self.assumed, *more], self.budget)
        return found if isinstance(found, Certificate) and not found.needs else None

    def _add(self, rule: str, terms: tuple[Term, ...], premise: int) -> int:
        self.steps.append((rule, terms, [premise]))
        return len(self.steps) - 1

    def _join(self, proof: Certificate, derived: dict[Fact, int] | None = None) -> int:
        places: list[Fact | int] = [(derived or {}).get(fact, fact) for fact in proof.hypotheses]
        self.used.update(dict.fromkeys(fact for fact in places if not isinstance(fact, int)))
        for rule, terms, premises in proof.steps:
            self.steps.append((rule, terms, [places[k] for k in premises]))
            places.append(len(self.steps) - 1)
        return len(self.steps) - 1
