"""The way into the search. A short try is most often of a claim that is false, which a few samples show sooner."""

from collections.abc import Sequence
from functools import partial

from symbound.kernel.domain import assumable, for_each_member, necessary
from symbound.kernel.replay import Certificate
from symbound.kernel.terms import Fact

from .certify import Doubt, Failure
from .induction import certify_with_induction
from .substituted import by_new_letters

BUDGET = 60_000  # for a full search, in units that are each about one product of two terms


def search(goal: Fact, hypotheses: Sequence[Fact], budget: int, doubt: Doubt) -> Certificate | Failure:
    if budget < BUDGET and not doubt and _looks_false(goal, hypotheses):
        return Failure("goal")
    found = certify_with_induction(goal, hypotheses, budget, doubt)
    if isinstance(found, Certificate):
        return found
    again = partial(certify_with_induction, budget=min(budget, BUDGET // 4), doubt=None)
    return by_new_letters(goal, hypotheses, again) or found


def _looks_false(goal: Fact, hypotheses: Sequence[Fact]) -> bool:
    from symbound.witness import looks_false

    certain = necessary(goal)
    may_be_assumed = [need for need in (*assumable(goal), *for_each_member(goal)) if need not in certain]
    return looks_false(goal, tuple(fact for fact in (*hypotheses, *may_be_assumed) if fact.relation != "exists"))
