"""The optimality condition of a projection, a proximal step or a mirror step, at the points of a step."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from symbound.elaborate.document.identities.common import Identity, joined, signed_terms, subscript
from symbound.elaborate.document.identities.divergences import BREGMAN
from symbound.elaborate.document.identities.norms import PROXIMAL, projected
from symbound.printing import name_text
from symbound.syntax.alphabet import core
from symbound.syntax.families import with_indices
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.lexemes import spell
from symbound.syntax.trees import Node, written

_POINT = re.compile(r"([uwxyz]|\\theta|\\mathbf\{[uwxyz]\})([_^]\{(\*|\(?\w([+-]1)?\)?)\})?")
_OVER_A_SET = re.compile(r"(?:\\Pi_|roj\}_|min\}?_\{\S+?\\in(?! ?\\mathbb\{R\}))(.{0,14}?)[}(]")
_MAX_POINTS = 2


def optimality_conditions(step: Formula, updates: Sequence[Formula]) -> Iterator[Identity]:
    for left, sign, right in (one.sides for one in updates if one.sides and not one.fault):
        if sign.text not in ("=", r"\in") or not left.head or left.spelling not in step.mentions:
            continue
        new = left.spelling
        for point in islice(_points(step, new, right), _MAX_POINTS):
            if gain := _gain(right, new, point, step):
                words = f"the optimality of {name_text(new)} for a convex problem, with {name_text(point)} in its set"
                yield words, with_sides(parse(rf"{gain} \geq 0"))


def _points(step: Formula, new: str, value: Formula) -> list[str]:
    """The points with which the new one may be compared. A comparator or an optimum, such as u or x*, comes first."""
    names = [name for name in step.mentions if _POINT.fullmatch(name) and name not in (new, projected(value.tree))]
    if found := _OVER_A_SET.search(value.spelling):  # an iterate with another letter may lie outside it
        own = (name for name in names if name[0] == "u" or "*" in name or core(name) == core(new))
        names = [name for name in own if "_" not in found[1] or "_" not in name] * (r"\{" not in found[1])
    return sorted(names, key=lambda name: (name[0] != "u" and "*" not in name, f"{name}-{new}" not in step.spelling))


def _gain(value: Formula, new: str, point: str, step: Formula) -> str:
    """A lower bound on what the objective gains from the new point to another, which is not negative."""
    head, *rest = value.tree.factors
    if start := projected(value.tree):
        return rf"\langle {new} - ({start}), {point} - {new} \rangle"
    if PROXIMAL.fullmatch(head.text) and subscript(head) and len(rest) == 1 and rest[0].is_group("("):
        *scales, function = below.tree.factors if not (below := parse(subscript(head))).fault else [head]
        if function.kind != "NAME" or any(one.kind not in ("NAME", "fraction") for one in scales) or len(scales) > 1:
            return ""
        change = f"{joined(scales)} [{written(function)}({point}) - {written(function)}({new})]"
        return rf"{change} + \langle {new} - {written(rest[0])}, {point} - {new} \rangle"
    cut = next((k for k, one in enumerate(value.lexemes[:3]) if one.kind == "SUB"), None)
    if cut is None or not re.fullmatch(r"\W*(mathrm\W)?arg\W*min\W*", spell(value.lexemes[:cut])):
        return ""
    (variable, *domain), objective = value.lexemes[cut].inner, parse(spell(value.lexemes[cut + 1 :]))
    if objective.fault or variable.kind != "NAME" or (domain and domain[0].text != r"\in"):
        return ""
    whole = (
        objective.tree.children[0]
        if objective.tree.kind == "group" and objective.tree.text in r"\{(["
        else objective.tree
    )
    parts = [_of_a_term(sign, term, variable.text, new, point, step) for sign, term in signed_terms(whole, 1)]
    return "" if None in parts else " ".join(filter(None, parts))


def _of_a_term(sign: int, term: Node, variable: str, new: str, point: str, step: Formula) -> str | None:
    """Its derivative towards the point, or its change if it is linear or convex. None if it may be neither."""

    def at(text: str, value: str) -> str:
        return with_indices(text, {variable: value})

    own = [k for k, factor in enumerate(term.factors) if _moves(written(factor), variable)]
    if not own:
        return ""
    last, mark = term.factors[-1], "+" if sign > 0 else "-"
    if own != [len(term.factors) - 1] or any(one.text in ("/", r"\log", r"\ln", r"\exp") for one in term.factors):
        return None
    members = list(map(written, last.children[0].members)) if last.kind == "group" else []
    head = written(term.factors[-2]) if term.factors[1:] else ""
    change = f"{mark} [{at(written(term), point)} - {at(written(term), new)}]"
    if last.is_group(r"\|") and spell(last.scripts) in ("^{2}", "_{2}^{2}") and _is_affine(last.children[0], variable):
        inside = written(last.children[0])
        way = f"({at(inside, point)}) - ({at(inside, new)})"
        return rf"{mark} 2 \cdot {joined(term.factors[:-1])} \langle {at(inside, new)}, {way} \rangle"
    if (bregman := BREGMAN.fullmatch(head)) and members[0] == variable and not _moves(members[1], variable):
        old, scale = members[1], joined(term.factors[:-2])
        if (gradient := parse(rf"\nabla {bregman[1]}").spelling) in step.spelling:
            return rf"{mark} {scale} \langle {gradient}({new}) - {gradient}({old}), {point} - {new} \rangle"
        separator = last.children[0].marks[0].text
        calls = (f"{head}({a} {separator} {b})" for a, b in ((point, old), (point, new), (new, old)))
        return f"{mark} {scale} [{' - '.join(calls)}]"
    if last.is_group(r"\langle") and not last.scripts and len(members) == 2:
        moving = [one for one in last.children[0].members if _moves(written(one), variable)]
        return change if len(moving) == 1 and _is_affine(moving[0], variable) else None
    if head.endswith(r"^{\top}"):
        return change if _is_affine(last, variable) else None
    return change if sign > 0 and head and last.is_group("(") and members == [variable] and not last.scripts else None


def _moves(text: str, variable: str) -> bool:
    """The x of xₜ is another letter than x."""
    return with_indices(text, {variable: r"\zeta"}) != with_indices(text, {variable: r"\xi"})


def _is_affine(node: Node, variable: str) -> bool:
    """The variable, alone or with terms that lack it."""
    return not any(_moves(written(term), variable) for _, term in signed_terms(node, 1) if written(term) != variable)
