"""The clauses that qualify a hypothesis. Each is read or refused, since without it the hypothesis would say more."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symbound.errors import Unread
from symbound.syntax.formulas import FOR_ALL, Formula
from symbound.syntax.lexemes import spell, unread
from symbound.syntax.ranges import index_range
from symbound.syntax.trees import Node, lexemes_of, written
from symbound.syntax.usage import head_of, plain_name, usage_in
from symbound.syntax.vocabulary import KEYWORD, LEXEMES

CONDITION = r"a hypothesis holds for the values at hand, with no condition but a final range `i = 1, \dots, n`"
_EVERY_INDEX = re.compile(r"([a-z])(?:\\geq1|>0|\\in\\mathbb\{N\})")
_EVERY_POINT = re.compile(r"\\mathbb\{R\}(?:\^\{[^+*-]+\})?")


def is_quantified(hypothesis: Formula) -> bool:
    return any(lexeme.is_("SEPARATOR", FOR_ALL) for lexeme in hypothesis.lexemes)


def without_clauses(hypothesis: Formula) -> tuple[list[Node], str]:
    """The members of a hypothesis that state something, and the n of a final `i = 1, ..., n`."""
    _require_idle_notes(hypothesis)
    tree = hypothesis.tree
    members = list(tree.members)
    marks = [mark.text for mark in tree.marks] if tree.kind == "list" else []
    last = _take_range(members)
    kept: list[Node] = []
    is_bound = False
    for member, mark in zip(members, (None, *marks), strict=False):
        is_bound = (is_bound or mark == FOR_ALL) and _is_idle(member, kept)
        if is_bound:
            continue
        if mark == FOR_ALL and not _declares_a_parameter(member, kept):
            raise _refused(member, CONDITION)
        if not _parameters(kept).isdisjoint(usage_in(member).mentioned) and _is_restriction(member):
            raise _refused(member, "a function is defined for all arguments: if this is no condition, give it apart")
        _require_one_statement(member)
        kept.append(member)
    return kept, last


def _refused(member: Node, cause: str) -> Unread:
    return unread(member.lexeme._replace(text=written(member), inner=()), cause)


def _require_idle_notes(hypothesis: Formula) -> None:
    """A note over a sign, under a brace or in a tag is skipped, which is right only for a remark or a number."""
    for aside in hypothesis.notes:
        note = aside.words or " ".join(lexeme.text for lexeme in aside.inner)
        pieces = re.findall(r"\\[A-Za-z]+|[A-Za-z]+|\S", note)
        if any(LEXEMES.get(piece, ("",))[0] in ("RELATION", "LOGIC") or KEYWORD.fullmatch(piece) for piece in pieces):
            raise Unread(f"the note `{note[:40]}` says something that would be lost: {CONDITION}")


def _take_range(members: list[Node]) -> str:
    for count in (1, 3, 4):
        tail = [
            part for member in members[-count:] for part in (member.lexeme.like("SEPARATOR", ","), *lexemes_of(member))
        ]
        found = index_range(tail[1:]) if len(members) > count else None
        if found and found.is_plain and found.start == "1" and found.high and len(found.indices) == 1:
            index = found.indices[0].text
            if len(index) == 1 and (index in "ij" or not found.is_inequality):
                del members[-count:]
                for member in members:
                    _require_subscript(member, index)
                return spell(found.high)
    return ""


def _require_subscript(member: Node, index: str) -> None:
    """A range is kept with the families that it is for, so there must be one."""
    if member.kind != "chain" or _is_plain_declaration(member):
        return
    usage = usage_in(member)
    is_elsewhere = index in usage.bare - usage.indices and index not in _subscripts([member])
    if is_elsewhere or re.search(rf"\^\{{[(\[]{index}\b", written(member)):
        raise _refused(member, f"a range is read for a subscript only, as in `x_{index}`")


def _subscripts(members: Sequence[Node]) -> set[str]:
    return {letter for _, letter in usage_in(*members).subscripted}


def _parameters(members: Sequence[Node]) -> set[str]:
    """The letters that a definition such as `f(x) := x^2` speaks of in general."""
    found = set[str]()
    for member in members:
        sign = member.marks[0].text if member.kind == "chain" else ""
        if sign in ("=", ":=", "=:", r"\equiv") and (head := head_of(member.children[sign == "=:"])):
            found.update(name for name in head.parameters if sign != "=" or name in usage_in(member.children[1]).bare)
    return found


def _is_idle(member: Node, before: Sequence[Node]) -> bool:
    """`∀ i` adds nothing, since a hypothesis with a free index holds for each."""
    if match := _EVERY_INDEX.fullmatch(written(member)):
        return match[1] in _subscripts(before)
    return plain_name(member) in _subscripts(before) | _parameters(before)


def _is_plain_declaration(member: Node) -> bool:
    is_membership = member.kind == "chain" and [mark.text for mark in member.marks] == [r"\in"]
    return is_membership and bool(_EVERY_POINT.fullmatch(written(member.children[1])))


def _declares_a_parameter(member: Node, before: Sequence[Node]) -> bool:
    return _is_plain_declaration(member) and plain_name(member.children[0]) in _parameters(before)


def _is_restriction(member: Node) -> bool:
    is_definition = member.kind == "chain" and (member.marks[0].text in (":=", "=:") or _parameters([member]))
    return not is_definition and not _is_plain_declaration(member)


def _require_one_statement(member: Node) -> None:
    r"""`x_i = y \; i > k` is no chain, and `x_i = y \; (i > k)` has no call in it."""
    for k, side in enumerate(member.children if member.kind == "chain" else ()):
        *others, final = (side.children[-1] if side.kind in ("sum", "signed") else side).factors
        if not k or not others or others[-1].kind in ("JOIN", "OPERATOR"):
            continue
        is_inner = k + 1 < len(member.children)
        variables = _subscripts(member.children[:k]) | _parameters([member])
        is_aside = final.is_group("(", "[") and final.children[0].kind == "chain"
        if final.lexeme.gap > 1 and (is_aside or (is_inner and plain_name(final) in variables)):
            raise _refused(final, CONDITION)
