"""What a reader knows of x* and f*, where a text measures its progress by f(x) − f(x*) or f(x) − f*."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from symbound.elaborate.document.identities.common import Identity
from symbound.outline.statements import Statement
from symbound.printing import name_text
from symbound.syntax.alphabet import core
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.sentences import Display
from symbound.syntax.trees import nodes_in, written

_STAR = r"(?:[\^_]\{\*\})"
_POINT = rf"(?:\\?[a-z]+(?:\{{\\?[a-z]+\}})?{_STAR})"
_GAP = re.compile(
    r"(?<![A-Za-z])(?P<function>[fFL]|\\mathcal\{L\})\((?:[^(),;]|\(\w(?:[+-]1)?\))+\)\]?-(?P<value>(?P=function)"
    rf"(?:{_STAR}|[\^_]\{{\\(?:inf|min)\}}|\((?P<point>{_POINT})\)))(?![(^_])"
)
_ARGMIN = re.compile(r"\\(?:mathrm\{argmin\}|arg\\min|argmin)_\{.*\}([fFL])\(\\?\w+\)")
_AIM = re.compile(r"\b(min(?=im)|max(?=imi[sz]|imum (?:at|of|over))|reward|ascent|concave)")
_CONSTRAINED = re.compile(r"(?i)\b(subject to|constrain|project(ed|ion)|feasible|composite|proximal)")
_LEAST = re.compile(r"\b(minimi[sz]er|minimum|optimal|optimum|infimum|lower bound)")
_NOT_LEAST = re.compile(r"\b(maxim|local|largest|supremum|saddle|stationary|critical|fixed)")
_MAXIMUM = re.compile(r"max|\\sup")
_CONSTRAINT = re.compile(r"\\Pi|[Pp]ro[jx]|min\}?_\{[^=]*?(?:\\in(?! ?\\mathbb\{R\})|\\leq|:)")
_POINTS = ("x", "w", r"\theta")
_MAX_POINTS = 3


class Optimum(NamedTuple):
    function: str
    value: str  # f(x*) or f*
    point: str  # empty for f*


class Optima:
    """Those of a document, each with the first statement that has its gap."""

    def __init__(self) -> None:
        self._first: dict[Optimum, Statement] = {}
        self._functions: defaultdict[tuple[int, str], set[str]] = defaultdict(set)  # by the part and the point
        self._others: defaultdict[str, set[int]] = defaultdict(set)  # the parts in which a name is no minimum
        self._least: defaultdict[str, set[int]] = defaultdict(set)  # those that call it one
        self._introduced: defaultdict[str, set[int]] = defaultdict(set)  # and those that introduce it in other words
        self._constrained: set[int] = set()  # the parts with a projection or a minimum over a set
        self._in_a_set: dict[str, int] = {}  # the first part that puts each name in one
        self._aims: defaultdict[int, set[str]] = defaultdict(set)  # whether each part speaks of minimising or not

    def add(self, one: Statement) -> None:
        text, left, right = one.formula.spelling, one.link.left, one.link.right
        for gap in _GAP.finditer(text) if "-" in text else ():
            self._first.setdefault(Optimum(gap["function"], gap["value"], gap["point"] or ""), one)
            self._functions[one.part, gap["point"] or ""].add(gap["function"])
        if (least := _ARGMIN.fullmatch(right.spelling)) and re.fullmatch(_POINT, left.spelling):
            self._first.setdefault(Optimum(least[1], f"{least[1]}({left.spelling})", left.spelling), one)
            self._least[left.spelling].add(one.part)
        elif "argmin" in right.spelling[:16].replace("\\min", "min"):  # of something else
            self._others[left.spelling].add(one.part)
        self._aims[one.part].update(_AIM.findall(one.display.lead))
        if _CONSTRAINED.search(one.display.lead):
            self._constrained.add(one.part)
        if _CONSTRAINT.search(text):
            self._constrained.add(one.part)
            self._in_a_set.setdefault(left.spelling, one.part)
        if _MAXIMUM.search(right.spelling[:24]) and not one.link.continues:
            self._others[left.spelling].add(one.part)
        if one.link.relation == r"\in" and not right.is_whole_space and "min" not in right.spelling:
            self._in_a_set.setdefault(left.spelling, one.part)

    def add_words(self, name: str, display: Display, part: int) -> None:
        """Of a name that the text introduces."""
        words = display.lead[-60:].rpartition(".")[2] + display.tail[:80].partition(".")[0]
        said = self._others if _NOT_LEAST.search(words) else self._least if _LEAST.search(words) else self._introduced
        said[name].add(part)

    def _is_another(self, name: str, at: Statement) -> bool:
        """By the latest section that says what it is."""
        other, least, introduced = (
            max((part for part in said.get(name, ()) if part <= at.part), default=-1)
            for said in (self._others, self._least, self._introduced)
        )
        return other >= max(least, 0) or (least < 0 <= introduced)

    def _is_maximising(self, at: Statement) -> bool:
        aims = self._aims.get(at.part, set())
        return bool(aims) and "min" not in aims

    def _in(self, at: Statement) -> Iterator[tuple[Optimum, Statement]]:
        step = at.formula
        for optimum, first in self._first.items() if "*" in step.spelling or "f_" in step.spelling else ():
            function, value, point = optimum
            is_shared = point and self._functions.get((at.part, point), set()) - {function}  # as by F = f + h
            if (
                (point or value) not in step.spelling
                or is_shared
                or any(self._is_another(x, at) for x in (point, value))
            ):
                continue
            if first.part <= at.part and function in step.usage.called and not self._is_maximising(at):
                yield optimum, first

    def _is_free(self, name: str, at: Statement) -> bool:
        return at.part not in self._constrained and self._in_a_set.get(name, at.part + 1) > at.part

    def least_values(self, at: Statement) -> list[tuple[str, str]]:
        """Each function of a step with its least value, where that is over the whole space."""
        found = (one for one, _ in self._in(at) if self._is_free(one.point or one.value, at))
        return [(one.function, one.value) for one in found if one.value in at.formula.spelling]

    def facts(self, at: Statement) -> Iterator[Identity]:
        """The least value lies below each value in the step, and the gradient vanishes at a free minimiser."""
        step = at.formula
        for (function, value, point), first in self._in(at):
            words = f"the use of {name_text(point or value)} for a minimum of {name_text(function)} in {first.name}"
            for other in islice(_points(function, step, point), _MAX_POINTS) if value in step.spelling else ():
                yield words, with_sides(parse(rf"{value} \leq {function}({other})"))
            stars = [name for name in step.mentions if re.fullmatch(_POINT, name) and core(name) in _POINTS]
            stars = [star for star in stars if self._functions.get((at.part, star), {function}) == {function}]
            if not point and len(stars) == 1 and not self._is_another(stars[0], at):
                yield words, with_sides(parse(f"{value} = {function}({stars[0]})"))
            if point and self._is_free(point, at):
                yield words, with_sides(parse(rf"\nabla {value} = 0"))


def _points(function: str, step: Formula, optimum: str) -> Iterator[str]:
    runs = (node.children for node in nodes_in(step.tree) if node.kind == "run")
    groups = (run[k + 1] for run in runs for k in range(len(run) - 1) if written(run[k]) == function)
    inside = (group.children[0] for group in groups if group.is_group("("))
    return (one for one in dict.fromkeys(written(x) for x in inside if x.kind != "list") if one != optimum)
