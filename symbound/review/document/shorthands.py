"""Rows that are no single claim: one with ± is two, and one with O(·) is none that can be checked."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from symbound.elaborate.notation.calls import ORDERS
from symbound.outline.chains import Link
from symbound.outline.statements import Statement
from symbound.review.verdicts import warn
from symbound.syntax.lexemes import Lexeme, descendants
from symbound.verdict import Status, Verdict

_UPPER, _LOWER = {r"\pm": "+", r"\mp": "-"}, {r"\pm": "-", r"\mp": "+"}


def _respelled(link: Link, texts: Mapping[str, str]) -> Link:
    def changed(lexemes: Sequence[Lexeme]) -> tuple[Lexeme, ...]:
        return tuple(one._replace(text=texts.get(one.text, one.text), inner=changed(one.inner)) for one in lexemes)

    left, right = (side.part(changed(side.lexemes)) for side in (link.left, link.right))
    return replace(link, left=left, right=right)


def _has(link: Link, texts: Sequence[str]) -> bool:
    return any(lexeme.text in texts for lexeme in descendants(link.formula.lexemes))


def with_orders_as_terms(link: Link) -> Link | None:
    """Each O(·) as Θ(·), which is read as a value of its own."""
    return _respelled(link, dict.fromkeys(ORDERS, r"\Theta")) if _has(link, ORDERS) else None


def with_either_sign(statement: Statement, judge: Callable[[Statement], Verdict]) -> Verdict | None:
    """It holds if it does with the upper signs and with the lower. It may mean only one of them, so it is no alarm."""
    if not _has(statement.link, list(_UPPER)):
        return None
    upper, lower = (judge(replace(statement, link=_respelled(statement.link, signs))) for signs in (_UPPER, _LOWER))
    if upper.status is Status.UNREAD:
        return upper
    if upper.certificate and lower.certificate and set(lower.needs) <= set(upper.needs):
        both = replace(upper, uses=tuple(dict.fromkeys(upper.uses + lower.uses)))
        return warn(both, "it is shown with the upper signs, and is proved with the lower ones too")
    return Verdict(Status.OPEN, message="it is not proved both with the upper signs and with the lower")
