"""A hypothesis for all values of some variables, with its quantifier before or after it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from symbound.syntax.formulas import FOR_ALL, Formula
from symbound.syntax.lexemes import SCRIPTS, Lexeme, spell, with_depths
from symbound.syntax.trees import Node, tree_of
from symbound.syntax.usage import plain_name

_WORDS = ("for all", "for each", "for every", "for any")
_FIRST = {"": None, r"\geq1": 1, ">0": 1, r"\in\mathbb{N}": 1, r"\geq0": 0, r"\in\mathbb{N}_{0}": 0}
_ENDLESS = re.compile(r",([a-z])=(0|1)(?:,1)?(?:,2)?(?:,3)?,\\dots")


class Quantified(NamedTuple):
    body: Formula
    points: dict[str, tuple[str, Node] | None]  # each real variable, with a relation to a set or to a number
    indices: dict[str, int | None]  # each subscript, with its first value


class _Group(NamedTuple):
    """`x, y ∈ ℝᵈ` or `t ≥ 1`."""

    names: list[str]
    bound: tuple[Lexeme, ...]
    end: int


def quantified(hypothesis: Formula) -> Quantified | None:
    """None also where the quantifier is one that is not read."""
    lexemes = hypothesis.lexemes
    if not lexemes:
        return None
    if _is_quantifier(lexemes[0]):
        groups = _groups(lexemes, 0)
        rest = lexemes[groups[-1].end :] if groups else ()
        has_mark = rest and (rest[0].is_("SEPARATOR", ":", ",") or rest[0].kind == "STOP")
        kept = rest[1:] if has_mark else rest if rest and rest[0].gap > 1 else ()
    else:
        outer = [k for k, (lexeme, depth) in enumerate(with_depths(lexemes)) if not depth]
        start = next((k for k in outer if _is_quantifier(lexemes[k]) or _is_endless_range(lexemes[k:])), 0)
        if start and (match := _is_endless_range(lexemes[start:])):
            groups = [_Group([match[1]], (lexemes[start].like("RELATION", rf"\geq{match[2]}"),), len(lexemes))]
        else:
            groups = _groups(lexemes, start) if start else []
        kept = lexemes[:start] if groups and groups[-1].end == len(lexemes) else ()
    if not kept:
        return None
    return _sorted(replace(hypothesis.part(kept), written=hypothesis.written, notes=hypothesis.notes), groups)


def _is_quantifier(lexeme: Lexeme) -> bool:
    return lexeme.text == FOR_ALL or (lexeme.kind == "PROSE" and lexeme.text.lower() in _WORDS)


def _is_endless_range(lexemes: Sequence[Lexeme]) -> re.Match[str] | None:
    """As in `t = 0, 1, ...`."""
    return _ENDLESS.fullmatch("," + spell(lexemes[1:])) if lexemes[0].kind == "SEPARATOR" else None


def _groups(lexemes: Sequence[Lexeme], position: int) -> list[_Group]:
    """As many as follow a quantifier. After a comma, a name goes on with the list only if a list can follow it."""
    groups = list[_Group]()
    while position < len(lexemes) and (_is_quantifier(lexemes[position]) or lexemes[position].is_("SEPARATOR", ",")):
        group = _group(lexemes, position + 1)
        if group is None or not (_is_quantifier(lexemes[position]) or _may_end(lexemes, group)):
            break
        groups.append(group)
        position = group.end
    return groups


def _may_end(lexemes: Sequence[Lexeme], group: _Group) -> bool:
    """Whether what stands after a comma is more of the quantifier, where it might start the statement."""
    after = lexemes[group.end : group.end + 1]
    is_set = bool(group.bound) and group.bound[0].text == r"\in"
    return (not after and is_set) or bool(after and (after[0].is_("SEPARATOR", ":") or is_set))


def _group(lexemes: Sequence[Lexeme], position: int) -> _Group | None:
    names = []
    while (end := _after_atom(lexemes, position)) and (name := plain_name(tree_of(lexemes[position:end]))):
        names.append(name)
        following = _after_atom(lexemes, end + 1) if lexemes[end:] and lexemes[end].is_("SEPARATOR", ",") else 0
        after = lexemes[following : following + 1]
        if following and (not after or after[0].kind in ("SEPARATOR", "STOP") or after[0].text == r"\in"):
            position = end + 1
            continue
        last = _after_atom(lexemes, end + 1) if lexemes[end:] and lexemes[end].kind == "RELATION" else 0
        last = end + 6 if spell(lexemes[end : end + 6]) == r"\in[0,1]" else last
        return _Group(names, tuple(lexemes[end:last]), last or end)
    return None


def _after_atom(lexemes: Sequence[Lexeme], position: int) -> int:
    """The end of the name or number at a position, with its scripts, or 0."""
    if position >= len(lexemes) or lexemes[position].kind not in ("NAME", "NUMBER"):
        return 0
    return next((k for k in range(position + 1, len(lexemes)) if lexemes[k].kind not in SCRIPTS), len(lexemes))


def _sorted(body: Formula, groups: list[_Group]) -> Quantified | None:
    if body.fault:
        return None
    subscripts = {letter for _, letter in body.usage.subscripted}
    found = Quantified(body, {}, {})
    is_explicit = bool(re.search(r"\\forall|∀|\b(all|each|every|any)\b", body.written))
    for names, bound, _ in groups:
        for name in names:
            # `a > b for b > 0` is a condition on one b, and so is a bound on a letter that the statement lacks.
            is_condition = bound and not spell(bound).startswith(r"\in\mathbb{R}") or "_" in spell(bound)
            if name not in subscripts and (name not in body.usage.mentioned or (is_condition and not is_explicit)):
                return None
            if name in subscripts and spell(bound) in _FIRST:
                found.indices[name] = _FIRST[spell(bound)]
            elif name not in subscripts and (not bound or bound[0].text in (r"\in", ">", r"\geq")):
                found.points[name] = (bound[0].text, tree_of(bound[1:])) if bound else None
            else:
                return None
    return found
