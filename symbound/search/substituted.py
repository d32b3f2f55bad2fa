"""A claim about x − y, proved for one letter z and then taken at z = x − y. Expanding would hide what it is about."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from symbound.kernel import terms as t
from symbound.kernel.replay import Certificate, Rejected, replay
from symbound.kernel.terms import Fact, Term

from .certify import Failure
from .instances import replaced

Search = Callable[[Fact, Sequence[Fact]], Certificate | Failure]
_MAX_SUMS = 3


def by_new_letters(goal: Fact, hypotheses: Sequence[Fact], search: Search) -> Certificate | None:
    sums = list(_worth_a_letter(goal, hypotheses))[:_MAX_SUMS] if goal.relation not in ("=", "exists") else []
    letters = {part: t.symbol(rf"\square_{{s{k}}}", part.shape) for k, part in enumerate(sums)}
    originals = {_replaced(fact, letters): fact for fact in hypotheses} if letters else {}
    if not letters or isinstance(found := search(_replaced(goal, letters), list(originals)), Failure):
        return None
    values = {letter: part for part, letter in letters.items()}
    needs = tuple(_replaced(need, values) for need in found.needs)
    steps = tuple(step._replace(terms=tuple(replaced(term, values) for term in step.terms)) for step in found.steps)
    certificate = Certificate(goal, tuple(originals[fact] for fact in found.hypotheses), needs, steps)
    try:
        replay(certificate)  # a step that takes a term apart may give more parts now
    except Rejected:
        return None
    return certificate


def _worth_a_letter(goal: Fact, hypotheses: Sequence[Fact]) -> Iterator[Term]:
    """The sums of arrays that occur more than once, with a term that the goal has nowhere else."""
    parts = list(t.subterms(*goal[1:]))
    fixed = {variable for variable in goal.free if variable.op not in t.EVERY}
    elsewhere = (part for fact in hypotheses for part in t.subterms(*fact[1:]))
    count = Counter(arg for part in (*parts, *elsewhere) for arg in part.args if arg.op == "add")
    for part in (part for part in parts if count[part] > 1 and part.shape != t.SCALAR and part.free <= fixed):
        rest = set(t.subterms(*_replaced(goal, {part: t.symbol("", part.shape)})[1:]))
        if any(term.free and term not in rest for term in (a.args[0] if a.op == "neg" else a for a in part.args)):
            yield part


def _replaced(fact: Fact, values: dict[Term, Term]) -> Fact:
    return Fact(fact.relation, replaced(fact.left, values), replaced(fact.right, values))
