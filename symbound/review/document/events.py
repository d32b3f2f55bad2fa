"""A step between two probabilities follows if the one event lies within the other."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from symbound.elaborate.document.context import Context
from symbound.elaborate.document.environment import Environment
from symbound.elaborate.document.side_facts import inclusion_in
from symbound.outline.chains import Link
from symbound.outline.statements import Statement
from symbound.review.document.case import Background
from symbound.review.document.customs import described_otherwise
from symbound.review.document.data_dependence import is_picked, picked_since
from symbound.review.document.following import as_following
from symbound.review.verdicts import warn
from symbound.syntax.events import Event, events_in, is_a_relation, to_be_shown
from symbound.syntax.formulas import Formula
from symbound.verdict import Status, Verdict

Judge = Callable[[Statement], Verdict]

_GROWTH = {r"\leq": 1, r"\geq": -1}  # from the left side to the right
_MAX_CONDITIONS = 2
_MAX_EARLIER = 2


def by_inclusion(statement: Statement, judge: Judge, background: Background, env: Environment) -> Verdict | None:
    link, context = statement.link, background.context
    if link.ambiguity or statement.suppositions or statement.is_supposed or statement.within:
        return None
    for inclusions, earlier in _inclusions(statement, context):
        is_unfit = context.has_an_unfit_definition(statement, env, (earlier or statement).formula)
        is_unfit = is_unfit or any(_has_no_union_bound(*pair, statement, background) for pair in inclusions)
        is_unfit = is_unfit or bool(earlier and picked_since(earlier, statement, background))
        if not is_unfit and (shown := _within(inclusions, statement, judge)) is not None:
            reasons = [
                *([earlier.name] if earlier else []),
                *(name for verdict in shown for name in verdict.follows_from),
                inclusion_in(statement),
            ]
            verdict = Verdict(
                Status.OPEN,
                needs=tuple(dict.fromkeys(need for one in shown for need in one.needs)),
                warnings=tuple(dict.fromkeys(words for one in shown for words in one.warnings)),
                follows_from=tuple(dict.fromkeys(reasons)),
            )
            claim = shown[0].claim if shown else None
            return as_following(warn(verdict, "it is shown by a condition of its event") if claim else verdict, claim)
    return None


def _has_no_union_bound(smaller: Event, larger: Event, at: Statement, background: Background) -> bool:
    """Its range is random, or its time is continuous."""
    if smaller.sums == larger.sums:
        return False
    names = [*larger.limits, *(one.values for one in larger.sums)]
    return any(is_picked(name, at, background) for name in names) or any(
        described_otherwise("the union bound", at, background.glossary)
    )


def _inclusions(at: Statement, context: Context) -> Iterator[tuple[list[tuple[Event, Event]], Statement | None]]:
    """Pairs of a smaller and a larger event that would be enough, with the earlier statement that they start from."""
    link, own = at.link, list(events_in(at.link.left))
    growth = _GROWTH.get(link.relation, 0)
    for left, right in _alike(own, link.right):
        if link.relation == "=":
            yield [(left, right), (right, left)], None
        elif growth * left.trend:
            yield [(left, right) if growth == left.trend else (right, left)], None
    earlier = context.with_the_same_bound(at) if own and growth and not link.continues else []
    for other in earlier[:_MAX_EARLIER]:
        for new, old in _alike(own, other.link.left):
            if new.trend:
                yield [(new, old) if growth == new.trend else (old, new)], other


def _alike(events: Sequence[Event], side: Formula) -> list[tuple[Event, Event]]:
    return [(one, other) for other in (events_in(side) if events else ()) for one in events if one.frame == other.frame]


def _within(inclusions: Sequence[tuple[Event, Event]], at: Statement, judge: Judge) -> list[Verdict] | None:
    verdicts = []
    for smaller, larger in inclusions:
        if (new := to_be_shown(smaller, larger)) is None or len(new) > _MAX_CONDITIONS:
            return None
        given = tuple(filter(is_a_relation, smaller.conditions))
        for left, sign, right in filter(None, (condition.sides for condition in new)):
            link = Link(at.link.row, left, sign, right, reason=at.link.reason, cited=given)
            verdicts.append(verdict := judge(replace(at, link=link, is_condition=False, within=at.formula)))
            if not (verdict.certificate or verdict.follows_from):
                return None
    return verdicts
