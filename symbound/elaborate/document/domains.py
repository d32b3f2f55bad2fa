"""Whether a step runs over values that the sentence of a statement leaves out, as "for all a ≠ a*" does."""

import re
from collections.abc import Sequence

from symbound.outline.statements import Statement
from symbound.syntax.binding import bound_in, names_in, variables_of
from symbound.syntax.formulas import Formula
from symbound.syntax.lexemes import spell
from symbound.syntax.trees import nodes_in

_SELECTS = re.compile(r"[:<>]|\\(mid|neq|notin|setminus)")  # some members, by a condition of its own


def leaves_the_domain(conditions: Sequence[Statement], formula: Formula, step: Formula) -> bool:
    free = set.union(*names_in(formula)) if conditions else set()
    return any(
        _goes_beyond(one, spell(below.inner), step)
        for one in conditions
        if (letter := one.link.left.spelling) in free and letter in bound_in(step)
        for node in nodes_in(step.tree)
        if letter in variables_of(node) and (below := node.script("SUB"))
    )


def _goes_beyond(condition: Statement, below: str, step: Formula) -> bool:
    """A set with another name may lie within the one that is stated."""
    relation, values = condition.link.relation, condition.link.right.spelling
    if relation in (r"\neq", r"\notin"):
        return not _SELECTS.search(below) and condition.formula.spelling not in step.spelling
    if relation == r"\in":
        is_opposite = re.search(rf"\\(notin|setminus) ?{re.escape(values)}|{re.escape(values)}\^\{{c\}}", below)
        return bool(is_opposite) or (r"\mathbb{R}" in below and r"\mathbb{R}" not in values)
    return relation in (r"\leq", "<") and f"={values}+" in below
