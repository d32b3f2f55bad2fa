"""Formulas that hold in one case only, and so define nothing beyond it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from symbound.outline.chains import Link
from symbound.outline.passages import arguments_of, is_in_a_named_set, is_over_times
from symbound.outline.statements import EQUALS, Statement
from symbound.prose.assumptions import is_an_aside
from symbound.prose.caveats import approximation, is_one_case
from symbound.prose.cues import (
    Cue,
    is_among_the_quantified,
    is_for_some,
    is_quantified,
    is_unrestricted,
    names_a_parameter,
    proviso,
)
from symbound.syntax.alphabet import is_capital
from symbound.syntax.lexemes import descendants, spell
from symbound.syntax.ranges import index_range, range_of_times
from symbound.syntax.sentences import Display
from symbound.syntax.vocabulary import FACTS

_NEAR = 4  # formulas on each side in a sentence


def mark_provisos(found: Sequence[Statement], displays: Sequence[Display], at: int) -> None:
    """Note what the sentence round `displays[at]` makes of the definitions in it."""
    for statement in found:
        statement.names_a_constant = _names_a_constant(statement, displays[max(0, at - _NEAR) : at + _NEAR + 1])
        statement.link.is_piece |= len(found) == 1 and is_one_case(statement.display.tail)
        statement.link.is_piece |= statement.is_inline and is_an_aside(statement.display.lead, statement.display.tail)
        if statement.is_inline and statement.link.relation not in EQUALS:
            statement.link.is_piece |= _is_of_some(statement, displays, at)
    if not (defining := [statement for statement in found if statement.defined]):
        return
    display = found[0].display
    formulas, is_supposed = proviso(display)
    near = [(displays[at + k], is_worded) for k, is_worded in formulas.items() if 0 <= at + k < len(displays)]
    near = [(other, is_worded) for other, is_worded in near if is_worded or not _counts_time(other, defining[0])]
    near = [(other, is_worded) for other, is_worded in near if is_worded or not _describes_a_parameter(other)]
    limited = {name for other, is_worded in near if other.is_inline for name in _limited(other, is_worded)}
    is_rough = bool(approximation(display.lead, display.tail))
    for statement in defining:
        is_on_argument = not limited.isdisjoint(arguments_of(statement.link.left))
        is_call = bool(statement.defined and statement.defined.is_call)
        statement.is_one_case = is_supposed or bool(limited)
        statement.is_one_value = is_on_argument and is_call
        statement.link.is_piece |= (is_on_argument and not is_call) or (is_rough and statement.cue is not Cue.DEFINE)


def _names_a_constant(statement: Statement, near: Sequence[Display]) -> bool:
    """As in "‖x‖ ≤ R for some R > 0", where the left side has no such letter."""
    own, link = statement.display, statement.link
    named = [one for one in near if one.is_inline and one.rows and one.sentence == own.sentence and one is not own]
    firsts = [x.text for one in named if is_for_some(one.gap) for x in one.rows[0].lexemes[:1]]
    if not firsts or link.relation not in (r"\leq", "<") or link.fault:
        return False
    others = {lexeme.text for lexeme in descendants(link.left.lexemes)}
    others |= {one.text for lexeme in link.right.lexemes for one in descendants(lexeme.inner) if lexeme.kind == "SUB"}
    is_a_factor = (re.search(rf"(?<![(,]){re.escape(name)}(?![a-z]*[),])", link.right.spelling) for name in firsts)
    return others.isdisjoint(firsts) and all(is_a_factor) and all(is_capital(x) or x[0] == "\\" for x in firsts)


def _is_of_some(statement: Statement, displays: Sequence[Display], at: int) -> bool:
    """As $x_i > 0$ is in "for $i \\geq 2$" and in "fix $i$ such that"."""
    own, indices = statement.display, arguments_of(statement.link.left)
    for k in range(max(0, at - _NEAR), min(len(displays), at + _NEAR + 1)):
        other = displays[k]
        if k == at or not other.is_inline or other.sentence != own.sentence or not other.rows:
            continue
        first, *rest = other.rows[0].lexemes or [None]
        is_on_index = first is not None and first.text in indices
        is_next = k == at + 1 and is_quantified(other.gap) and len(other.gap.split()) <= 3
        if not (is_on_index or is_next) or _counts_time(other, statement):
            continue
        if is_among_the_quantified(other.lead) and not is_unrestricted(other.tail):
            return True
        if is_among_the_quantified(other.lead) and is_in_a_named_set(other.rows[0].lexemes):
            statement.is_on_a_domain = True
        elif _limited(other, False) if rest else not is_among_the_quantified(other.lead):
            return True
    return False


def _counts_time(formula: Display, statement: Statement) -> bool:
    """As t ≥ 0 does beside a formula in which t is a subscript, and no argument."""
    found = range_of_times(formula.rows[0].lexemes) if formula.is_inline and formula.rows else None
    is_for_all = is_among_the_quantified(formula.lead) and is_unrestricted(formula.tail)
    return found is not None and is_for_all and is_over_times(found, statement.formula)


def _describes_a_parameter(formula: Display) -> bool:
    """As "for a step size η > 0" does, which is no case beside others."""
    lexemes = formula.rows[0].lexemes if formula.is_inline and formula.rows else ()
    is_a_range = spell(lexemes).endswith(
        (">0", r"\geq0", r"\geq 0", r"\in(0,1)", r"\in[0,1)", r"\in(0,1]", r"\in[0,1]")
    )
    return is_a_range and names_a_parameter(formula.gap)


def _limited(formula: Display, is_worded: bool) -> set[str]:
    """The letters that a formula in a condition restricts. To lie in ℝᵈ, or to count from the start, does not."""
    lexemes = formula.rows[0].lexemes if formula.rows else ()
    signs = [k for k, lexeme in enumerate(lexemes) if lexeme.kind == "RELATION"]
    if signs and not is_worded:
        counted, sign = index_range(lexemes), lexemes[signs[-1]].text
        is_anywhere = sign == r"\in" and formula.rows[0].formula(lexemes[signs[-1] + 1 :]).is_whole_space
        if (
            is_anywhere
            or (counted and counted.is_plain and counted.start in ("0", "1"))
            or sign not in (*FACTS, r"\in")
        ):
            return set()
    return {lexeme.text for lexeme in lexemes if lexeme.kind == "NAME"} if signs or is_worded else set()


def mark_pieces(statements: Sequence[Statement]) -> None:
    """A formula for h(t) after "for t > 0" and another after "for t ≤ 0" are pieces, and neither defines h."""
    first: dict[tuple[int, str, str], tuple[Link, Link]] = {}
    for before, statement in pairwise(one for one in statements if not one.is_inline or one.cue is not Cue.NONE):
        case, link = before.link, statement.link
        if before.is_passing and before.cue is not Cue.NONE and not statement.is_inline and statement.defined:
            other_case, other = first.setdefault((statement.part, link.left.spelling, case.left.spelling), (case, link))
            if other_case.formula.spelling != case.formula.spelling and other.right.spelling != link.right.spelling:
                link.is_piece = other.is_piece = True
