"""Whether a step takes a statement at values that its sentence leaves out, as "for all a ≠ a*" does."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

from symbound.outline.statements import Placed, Statement
from symbound.prose.quantifiers import selects_in_words
from symbound.syntax.binding import names_in, variables_of
from symbound.syntax.formulas import Formula
from symbound.syntax.lexemes import letters_in, spell
from symbound.syntax.trees import Node, nodes_in

_SELECTS = re.compile(r"[:<>]|\\(mid|neq|notin|setminus)")  # some members, by a condition of its own
_RELATED = re.compile(r"(?P<subject>.+?)(?P<relation>[<>=]|\\(?:[lg]eq|neq|notin|in(?!f))) ?(?P<value>.+)")
_INTERVAL = re.compile(r"([(\[])([^,]+),([^,]+)([)\]])")
_NUMBER = re.compile(r"[-+]?(\d{1,9}(\.\d{1,9})?|\\infty)")
_EXCLUDING = (r"\neq", r"\notin")
_ORDERS = {"<": (1, False), r"\leq": (1, True), ">": (-1, False), r"\geq": (-1, True)}


class _End(NamedTuple):
    direction: int  # 1 for the upper end
    is_closed: bool
    value: str


class _Condition(NamedTuple):
    subject: str
    relation: str
    value: str

    @property
    def ends(self) -> list[_End]:
        if self.relation in _ORDERS:
            return [_End(*_ORDERS[self.relation], self.value)]
        found = _INTERVAL.fullmatch(self.value) if self.relation == r"\in" else None
        return [_End(-1, found[1] == "[", found[2]), _End(1, found[4] == "]", found[3])] if found else []


def leaves_the_domain(conditions: Sequence[Statement], place: Placed, formula: Formula, step: Formula) -> bool:
    """By a point that it names, or by the range of one of its sums, integrals and extrema."""
    if step.fault:
        return False
    unrepeated = (x for x in conditions if x.link.relation not in _EXCLUDING or x.formula.spelling not in step.spelling)
    stated = [*_stated(tuple(x.formula for x in unrepeated), formula), *_in_words(place, formula)]
    return any(
        _is_left_out(one, value, value != letter and _is_an_index(letter, formula))
        or any(_runs_beyond(one, node, value) for node in nodes_in(step.tree) if value in _run_over_by(node))
        for letter, one in stated
        for value in _values(letter, formula, step)
    )


def is_outside_a_definition(conditions: Sequence[Statement], formula: Formula, step: Formula) -> bool:
    """Only a number counts: a formula for Δₐ, a ≠ a*, is often meant for a* too."""
    return any(
        _NUMBER.fullmatch(value) and _is_left_out(one, value, False)
        for letter, one in _stated(tuple(x.formula for x in conditions), formula)
        for value in _values(letter, formula, step)
    )


@lru_cache(maxsize=4096)
def _stated(conditions: tuple[Formula, ...], formula: Formula) -> list[tuple[str, _Condition]]:
    free, found = set.union(*names_in(formula)) if conditions else set(), []
    for left, sign, right in (one.sides for one in conditions if one.sides):
        letters, subject = letters_in(left.lexemes), left.spelling
        is_a_list = re.sub(r"[(), ]|\\\|", "", subject) == "".join(letters)  # or the norm of one letter
        own = (letter for letter in letters if is_a_list and letter in free)
        found += [(x, _Condition(subject if r"\|" in subject else x, sign.text, right.spelling)) for x in own]
    return found


def _in_words(place: Placed, formula: Formula) -> Iterator[tuple[str, _Condition]]:
    """Words such as "for each suboptimal arm" leave out some values of its indices."""
    if isinstance(place, Statement) and selects_in_words(place.display.lead):
        for letter in (x for x in letters_in(formula.lexemes) if x in place.spoken_of or _is_an_index(x, formula)):
            yield letter, _Condition(letter, r"\notin", "")


def _is_an_index(letter: str, formula: Formula) -> bool:
    return any(index == letter for _, index in formula.usage.subscripted)


def _values(letter: str, formula: Formula, step: Formula) -> set[str]:
    """The letter itself, and what stands in its place where the step lacks a name of the statement."""
    values, place = {letter}, re.compile(rf"(?<=[{{(,]){re.escape(letter)}(?=[}}),])")
    families = [re.split(r"[_(]", name)[0] for name in formula.mentions if name[-1] in "})"]
    for name in (name for name in formula.mentions if name not in step.mentions):
        before, *after = place.split(name)
        if len(after) == 1 and families.count(re.split(r"[_(]", name)[0]) == 1:
            own = (one for one in step.mentions if one.startswith(before) and one.endswith(after[0]))
            values.update(one[len(before) : -len(after[0])] for one in own)
    return values


def _run_over_by(node: Node) -> set[str]:
    if node.kind == "integral":
        return {spell(node.marks[-1].inner)}
    below = node.script("SUB")
    is_a_tuple = below is not None and node.kind == "OPERATOR" and spell(below.inner).startswith("(")
    return set(letters_in(below.inner[:5])) if below and is_a_tuple else variables_of(node)


def _is_left_out(condition: _Condition, value: str, is_an_index: bool) -> bool:
    if condition.relation == r"\neq":
        return value == condition.value
    ends = () if r"\|" in condition.subject else condition.ends
    return any(_passes(end, end._replace(is_closed=True, value=value), is_an_index) for end in ends)


def _runs_beyond(condition: _Condition, operator: Node, variable: str) -> bool:
    """A set with another name may lie within the one that is stated."""
    is_an_integral = operator.kind == "integral"
    limits = {one.kind: spell(one.inner) for one in (operator.marks[:-1] if is_an_integral else operator.scripts)}
    below, above, value = limits.get("SUB", ""), limits.get("SUP", ""), condition.value
    if condition.relation in _EXCLUDING:
        return not (is_an_integral or _SELECTS.search(below))
    if condition.relation == r"\in" and not condition.ends:
        own = re.escape(value)
        is_larger = re.search(rf"\\(notin|setminus|cup) ?{own}(?![_^])|{own}(\^\{{c\}}|\\cup)", below)
        is_a_subset = bool(re.fullmatch(r"[A-Z](_\{.*\})?", value)) and value[0].lower() != variable
        is_all = r"\mathbb{R}" in below and r"\mathbb{R}" not in value
        return bool(is_larger) or is_all or (is_a_subset and bool(above) and not is_an_integral)
    ends = _ends_of(below, above, condition.subject != variable and r"\|" in condition.subject, is_an_integral)
    is_a_sum = bool(above) and not is_an_integral
    return any(_passes(end, own, is_a_sum) for end in condition.ends for own in ends if own.direction == end.direction)


def _ends_of(below: str, above: str, is_of_a_norm: bool, is_an_integral: bool) -> list[_End]:
    """Those of the values that an operator runs over, as far as its limits show them."""
    if is_an_integral:
        return [_End(-1, False, below), _End(1, False, above)] if above and not is_of_a_norm else []
    found = _RELATED.fullmatch(below)
    if not found or (r"\|" in found["subject"]) != is_of_a_norm:
        return []
    if found["relation"] == "=":
        return [_End(-1, True, found["value"]), _End(1, True, above)] if above else []
    is_a_half_line = found["relation"] in (">", r"\geq") and found["value"] == "0"
    return _Condition(*found.groups()).ends + [_End(1, False, r"\infty")] * is_a_half_line


def _passes(stated: _End, own: _End, is_an_index: bool) -> bool:
    """A count from 1 is taken to start before an end that is a letter, as in t > K."""
    if stated.value == own.value:
        return own.is_closed and not stated.is_closed and r"\infty" not in own.value
    first, second = (_as_a_number(end.value) for end in (stated, own))
    if second is not None and (first is not None or abs(second) == inf):
        return stated.direction * (second - (first or 0)) > 0
    if stated.direction == 1:
        return own.value.startswith(stated.value + "+") or (own.is_closed and stated.value == own.value + "-1")
    return is_an_index and first is None and own.value in ("0", "1")


def _as_a_number(text: str) -> float | None:
    return float(text.replace(r"\infty", "inf")) if _NUMBER.fullmatch(text) else None
