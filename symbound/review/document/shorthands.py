"""Rows that are no single claim: one with ± is two, as one with log a b is, and one with O(·) may be none."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from symbound.elaborate.notation.calls import ORDERS
from symbound.outline.chains import Link
from symbound.outline.statements import Statement
from symbound.printing import name_text
from symbound.review.document.following import as_following
from symbound.review.verdicts import soften, warn
from symbound.syntax.bracketing import UnclearReach, bracketed
from symbound.syntax.formulas import parse
from symbound.syntax.lexemes import Lexeme, descendants
from symbound.syntax.orders import added_orders, only_operand, only_remainder, truncated
from symbound.verdict import Status, Verdict

_MAX_INSERTED = 8  # lexemes that were not written, which bounds the number of readings
_MULTIPLE = 1000
_READ_AS = "an operator has no brackets round its operand, and the step is read as"
_REMAINDER = re.compile(r".*\((\\[a-z]+|[ht])\^\{\d\}\)")  # as O(ε²), which takes up no term of a lower order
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


def without_orders(statement: Statement, judge: Callable[[Statement], Verdict]) -> Verdict | None:
    """a + O(h) = b + O(h) holds if a = b. Otherwise the order may take up the difference, so it is no alarm."""
    link = statement.link
    if link.left.fault or link.right.fault or not _has(link, ORDERS):
        return None
    theirs = added_orders(link.right, ORDERS)
    remainder = only_remainder(link.formula, ORDERS) if link.relation == "=" and theirs else None
    own = theirs if remainder else added_orders(link.left, ORDERS)
    left, right = (truncated(side, ORDERS, remainder) for side in (link.left, link.right))
    plain = replace(link, left=left, right=right)
    is_shared = own <= theirs if link.relation == "=" else own == theirs and link.relation in (r"\leq", r"\geq")
    if not own or not is_shared or _has(plain, ORDERS):
        return None
    verdict = judge(replace(statement, link=plain))
    shortened = [truncated(side, ORDERS, None).spelling for side in (link.left, link.right)]
    if remainder and shortened != [left.spelling, right.spelling] and (verdict.certificate or verdict.follows_from):
        words = f"the use of {name_text(remainder.letter)} as small beside the other letters in {statement.name}"
        verdict = as_following(replace(verdict, follows_from=(*verdict.follows_from, words)), verdict.claim)
    is_copied = added_orders(link.left, ORDERS) == theirs and all(map(_REMAINDER.fullmatch, theirs))
    is_shown = verdict.certificate or verdict.follows_from or (is_copied and verdict.code == "likely-slip")
    return warn(verdict, "it is read without the orders of growth that its sides share") if is_shown else None


def within_a_constant(statement: Statement, judge: Callable[[Statement], Verdict]) -> Verdict | None:
    """a = O(b) and a ≲ b hold if a is at most a fixed multiple of b. They may hold without that, so it is no alarm."""
    link = statement.link
    smaller, larger = (link.right, link.left) if link.relation == r"\gtrsim" else (link.left, link.right)
    if link.relation in ("=", r"\leq"):
        own = only_operand(smaller, ORDERS)
        is_finer = own and smaller.tree.text.startswith(r"\tilde") and not larger.spelling.startswith(r"\tilde")
        larger = only_operand(larger, [one for one in ORDERS if one != "o" and not is_finer])
        smaller = own or smaller
    elif link.relation not in (r"\lesssim", r"\gtrsim"):
        return None
    left = parse(rf"\left|{smaller.spelling}\right|") if link.relation == "=" else smaller
    bound = replace(link, left=left, right=parse(rf"{_MULTIPLE} \cdot ({larger.spelling})"))
    if not larger or not link.sign or smaller.fault or larger.fault or _has(bound, ORDERS):
        return None
    sign = link.sign._replace(text=r"\leq", span=link.sign.span._replace(end=0))
    verdict = judge(replace(statement, link=replace(bound, sign=sign)))
    is_shown = verdict.certificate or verdict.follows_from
    return warn(verdict, f"it is read with {_MULTIPLE} for the constant that it leaves open") if is_shown else None


def with_brackets(
    statement: Statement, error: UnclearReach, judge: Callable[[Statement], Verdict], before: Verdict | None
) -> Verdict | None:
    """The reading under which it holds is the author's. If there is none, it deserves a warning at most."""
    link, verdicts = statement.link, list[Verdict]()
    notes = before.warnings if before is not None and (before.certificate or before.follows_from) else ()
    settled = next((note for note in notes if note.startswith(_READ_AS)), "")  # the side that both links share
    is_crowded = sum(a.span == b.span for a, b in pairwise(link.formula.lexemes)) > _MAX_INSERTED
    for bracketing in () if is_crowded else error.bracketings:
        left, right = (bracketed(side, bracketing) for side in (link.left, link.right))
        if (left, right) == (link.left, link.right) or left.fault or right.fault:
            continue
        changed = replace(statement, link=replace(link, left=left, right=right))
        verdict = soften(judge(changed), "its brackets are guessed")
        is_shown = any(note.startswith(_READ_AS) for note in verdict.warnings)
        if not is_shown and settled and not settled.endswith(f"{left.spelling}`"):
            continue
        verdicts.append(verdict if is_shown else warn(verdict, f"{_READ_AS} `{changed.formula.spelling}`"))
        if verdict.certificate or verdict.follows_from:
            return verdicts[-1]
    read = [verdict for verdict in verdicts if verdict.status is not Status.UNREAD]
    return max(read, key=lambda verdict: verdict.code == "likely-slip", default=None)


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
    if upper.follows_from and set(lower.follows_from) == set(upper.follows_from):
        return warn(upper, "it is shown with the upper signs, and follows with the lower ones too")
    return Verdict(Status.OPEN, message="it is not proved both with the upper signs and with the lower")
