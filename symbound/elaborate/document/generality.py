"""How far beyond its own letters a statement may be taken: to other arguments, other times and other indices."""

import re

from symbound.outline.scopes import scoping
from symbound.outline.statements import Placed, Statement
from symbound.prose.cues import Cue
from symbound.prose.cues import is_quantified as is_quantifier
from symbound.prose.quantifiers import (
    is_for_some_times,
    is_inductive,
    is_inexact,
    is_likely_for_each,
    is_likely_only,
    picks_out,
    quantifies,
)
from symbound.prose.structure import Role, role
from symbound.syntax.alphabet import core, is_capital
from symbound.syntax.binding import bound_in, names_in, variables_of
from symbound.syntax.events import has_a_chance
from symbound.syntax.formulas import Formula, with_sides
from symbound.syntax.indices import timed
from symbound.syntax.lexemes import letters_in, spell
from symbound.syntax.operators import operator_named
from symbound.syntax.ranges import Range
from symbound.syntax.trees import Node, nodes_in

_COUNTING = (r"\sum", r"\prod", r"\max", r"\min")


def is_quantified(place: Placed) -> bool:
    is_marked = isinstance(place, Statement) and bool(place.link.for_all)
    return is_marked or place.is_on_a_domain or quantifies(place.display.lead, place.display.tail)


def is_for_all_points(one: Placed) -> bool:
    """Whether an assumption on f(x) is meant for other points too."""
    is_in_a_setting = any(role(kind) is Role.SETTING for kind, _ in one.display.setting.blocks[-1:])
    has_a_call = isinstance(one, Statement) and any(name.endswith(")") for name in one.formula.mentions)
    return has_a_call and (is_quantified(one) or is_in_a_setting) and not is_particular(one)


def is_for_all_members(one: Statement) -> bool:
    """Whether a statement on μ_a is meant for every a: it says so, or it defines μ_a."""
    head = one.link.left.head
    defines = head is not None and "_" in head.name and one.introduces
    return (is_quantified(one) or (defines and one.link.relation == "=")) and not is_particular(one) and not one.ranges


def is_for_other_points(place: Placed, step: Formula) -> bool:
    """Whether it is about a quantified x that the step lacks. That x is to take its shape from the step."""
    if not isinstance(place, Statement) or not is_quantified(place):
        return False
    if place.link.right.is_whole_space:
        points = set(place.link.left.mentions) if is_quantifier(place.display.lead) else set()
    else:
        calls = (name for name in place.formula.mentions if name.endswith(")"))
        arguments = (one for name in calls for one in name[name.index("(") + 1 : -1].split(","))
        points = {name for name in arguments if name == core(name)} if is_for_all_points(place) else set()
    return bool(points) and points.isdisjoint(step.mentions)


def is_particular(place: Placed) -> bool:
    """Whether it is about values that its sentence picks out, as after "let w be such that"."""
    if isinstance(place, Statement) and place.names_a_constant:
        return False
    if isinstance(place, Statement) and (head := place.link.left.head):
        is_fixed_point = place.cue is Cue.ASSUME and place.link.right.spelling in head.parameters
        is_at_a_time = head.parameters == ("t",) and is_for_some_times(place.display.lead)
        if is_fixed_point or is_at_a_time or place.cue is Cue.SOLVE:
            return True
    return picks_out(place.display.lead, place.display.tail)


def holds_at_all_times(place: Placed, letter: str) -> bool:
    """A bound at the horizon T does not, nor does the hypothesis of an induction."""
    is_supposed = isinstance(place, Statement) and place.cue is Cue.ASSUME and place.link.relation != "="
    is_in_a_proof = any(kind is Role.PROOF for kind, _ in scoping(place))
    if isinstance(place, Statement) and place.link.doubt and place.cue is Cue.ASSUME:
        return False
    if is_inductive(place.display.lead) or picks_out(place.display.lead, place.display.tail):
        return False
    if letter in ("t", "k") and is_for_some_times(place.display.lead):
        return False
    return not letter.isupper() and (is_quantified(place) or not (is_supposed and is_in_a_proof))


def holds_throughout(place: Placed, formula: Formula, part: Statement) -> bool:
    """Whether it is meant for each value of the variables that the step round a part runs over."""
    assert part.within
    free, sides = set.union(*names_in(formula)), with_sides(formula).sides
    variables = bound_in(part.within) & free
    if not variables or not sides or sides[2].is_whole_space:
        return True
    if is_particular(place) or any(side.spelling in variables for side in sides[::2]):
        return False
    if not all(holds_at_all_times(place, letter) for letter in variables & {"t", "k"}):
        return False
    indices = {index for _, index in formula.usage.subscripted} | {*"ijtk"}
    is_supposed = isinstance(place, Statement) and place.cue in (Cue.ASSUME, Cue.CASE, Cue.SOLVE)
    is_on_each_side = all(variables - indices <= set(letters_in(side.lexemes)) for side in sides[::2])
    return is_quantified(place) or variables <= indices or (is_on_each_side and not is_supposed)


def keeps_its_time(place: Placed, formula: Formula, step: Formula) -> bool:
    """A free i, or a letter that the step sums over, would count for every value."""
    for family, letter in formula.usage.subscripted:
        is_index = letter in step.usage.indices or letter in ("i", "j")
        if is_index and letter not in formula.usage.indices and not holds_at_all_times(place, letter):
            others = {name for name in step.mentions if name.startswith(family + "_")} - set(formula.mentions)
            if others or (letter in step.usage.indices and (family, letter) in step.usage.subscripted):
                return False
    return True


def _statistics(formula: Formula) -> set[str]:
    return {name.partition("_")[0] for name in formula.mentions if operator_named(name).is_standard}


def is_as_written(place: Placed) -> bool:
    """Whether it holds outright, and not only on average or with some probability."""
    lead, tail = place.display.lead, place.display.tail
    return not (is_inexact(lead, tail) or is_likely_only(lead, tail))


def is_exact(place: Placed, formula: Formula, step: Formula) -> bool:
    """What holds in expectation does not hold as written, and what is only likely does not hold under a mean."""
    lead, tail, own = place.display.lead, place.display.tail, _statistics(formula)
    if is_inexact(lead, tail) and not own:
        return False
    if is_likely_for_each(lead, tail) and (_run_over(step) - _run_over(formula)) & set(letters_in(formula.lexemes)):
        return False  # that takes a union bound
    return not (is_likely_only(lead, tail) and _statistics(step) - own)


def _run_over(formula: Formula) -> set[str]:
    signs = () if formula.fault else (node for node in nodes_in(formula.tree) if node.kind == "OPERATOR")
    return {name for sign in signs for name in variables_of(sign)}


def speaks_of_a_law(formula: Formula) -> bool:
    return bool(_statistics(formula) or has_a_chance(formula))


def is_for_fixed_values(place: Placed, formula: Formula) -> bool:
    """What is said of a mean or a chance for each h does not hold of an h that is picked from the data."""
    lead, tail = place.display.lead, place.display.tail
    return is_quantified(place) and (speaks_of_a_law(formula) or is_likely_for_each(lead, tail))


def picked_from_data(one: Statement) -> str:
    """The name of an optimiser that is random, as a hat or a capital shows."""
    head = one.link.left.head
    is_random = any(name.startswith((r"\hat", r"\tilde")) for name in one.formula.mentions)
    return head.name if head and (is_random or is_capital(head.name)) else ""


def is_within_range(place: Placed, formula: Formula, step: Formula) -> bool:
    """Whether a step keeps to the members for which a statement is made, as λᵢ = 1 is for i = 1, ..., r."""
    for bounds in (one for one in place.ranges if not step.fault):
        own = {index.text for index in bounds.indices}
        families = {family for family, index in formula.usage.subscripted if index in own}
        indices = {index for family, index in step.usage.subscripted if family in families}
        beyond = ["_{" + spell(bounds.high) + "+"] * bool(bounds.high) + ["_{0}"] * (bounds.start != "0")
        beyond += [f"_{{{k}}}" for k in range(1, int(bounds.start[:1]))] if bounds.start.isdigit() else []
        if any(name.startswith(family + one) for family in families for one in beyond for name in step.mentions):
            return False
        operators = (node for node in nodes_in(step.tree) if node.kind == "OPERATOR" and node.text in _COUNTING)
        moves = _moves(formula, step, families)
        if moves is None or not all(_stays_inside(node, bounds, indices, moves) for node in operators):
            return False
    return True


def _moves(formula: Formula, step: Formula, families: set[str]) -> tuple[int, int] | None:
    """How far the summed members of the step lie before and after those of the statement. None for the like of x₂ₜ."""

    def shifts(one: Formula, family: str) -> list[int | None]:
        names = (name for name in one.mentions if name.startswith(family + "_{") and not name.endswith(")"))
        is_summed = re.compile("|".join(map(re.escape, step.usage.indices)) or "$^").search
        summed = (name for name in names if one is formula or is_summed(name[len(family) :]))
        return [time[1].shift if (time := timed(name)) else 0 if _is_listed(name) else None for name in summed]

    befores, afters = [], []
    for family in families:
        own, used = [shift or 0 for shift in shifts(formula, family)] or [0], shifts(step, family)
        if None in used:
            return None
        befores += [min(own) - (shift or 0) for shift in used]
        afters += [(shift or 0) - max(own) for shift in used]
    return max(befores, default=0), max(afters, default=0)


def _is_listed(name: str) -> bool:
    """As x_{t,i} is, with nothing done to its subscripts."""
    return re.search(r"_\{[A-Za-z,]+\}", name) is not None


def _stays_inside(operator: Node, bounds: Range, indices: set[str], moves: tuple[int, int]) -> bool:
    below, above = operator.script("SUB"), operator.script("SUP")
    if below is None or below.inner[0].text not in indices:
        return True
    if above is None:
        return len(below.inner) == 1 and moves == (0, 0)
    (before, after), first, last = moves, spell(below.inner[2:]), spell(above.inner)
    lasts = (spell(bounds.high), *(index.text for index in bounds.indices))
    is_to_the_end = not bounds.high or (last.removesuffix("-1") in lasts and after <= last.endswith("-1"))
    is_counted = first.isdigit() and bounds.start.isdigit()
    is_from_there = bounds.start in ("0", "1") or first.startswith(bounds.start)
    return is_to_the_end and (
        int(first[:9]) - before >= int(bounds.start[:9]) if is_counted else before <= 0 and is_from_there
    )
