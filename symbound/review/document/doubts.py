"""Reasons to downgrade a refutation to a suspicion. Each gives the reason, and the hypotheses that would remove it."""

import re
from collections.abc import Callable, Sequence
from itertools import chain

from symbound import witness
from symbound.dependence.graph import letters
from symbound.elaborate.builder import FREE_SIZE
from symbound.kernel import terms as t
from symbound.kernel.terms import Term
from symbound.printing import name_text
from symbound.prose.caveats import approximation, condition_in_words, qualifier
from symbound.prose.cues import Cue
from symbound.review.document.case import Case
from symbound.review.document.conventions import within_last_digit
from symbound.syntax.alphabet import core
from symbound.syntax.formulas import Formula
from symbound.syntax.indices import timed

Doubt = tuple[str, Sequence[str]] | None
_NUMBERED = re.compile(r"[A-Z]_\{\d\}")
_CONTRAST = re.compile(r"\b(on the other hand|otherwise|afterwards)\b[^.]*$", re.I)
_IDENTICAL = re.compile(r"i\.?i\.?d|identically", re.I)


def _parts(case: Case) -> list[Term]:
    return list(t.subterms(*case.fact[1:]))


def _sizes(case: Case) -> set[str]:
    parts = _parts(case)
    sizes = {part.data for part in parts if part.op == "dimension"}
    return sizes | {size for part in parts if part.op == "identity" for size in part.shape if isinstance(size, str)}


def _shaped(case: Case) -> set[t.Size]:
    """An alarm with an I of no size has come this far only if it stands for each size that I may have."""
    return {FREE_SIZE, *(size for letter in case.fact.free for size in letter.shape)}


def undeclared_size(case: Case) -> Doubt:
    if loose := sorted(_sizes(case) - _shaped(case) - case.env.stated):
        return f"nothing declares {', '.join(map(name_text, loose))}", [rf"{size} \in \mathbb{{N}}" for size in loose]
    return None


def identity_of_unknown_size(case: Case) -> Doubt:
    sizes = {part.shape[0] for part in _parts(case) if part.op == "identity"} - _shaped(case)
    is_bare = any(core(name) == "I" and "_" not in name for name in case.statement.formula.mentions)
    if is_bare and case.fact.free and any(t.dimension(size) not in case.fact.free for size in sizes):
        return "nothing in the row fixes the size of I", []
    return None


def incomplete_definition(case: Case) -> Doubt:
    for meaning in case.env.behind(case.fact):
        source = meaning.statement
        if meaning.constant in case.fact.left.free - case.fact.right.free:
            return f"it may only say what the constant in {source.name} is", []
        if not meaning.body.free and source.cue is not Cue.DEFINE:
            return f"`{source.formula}` in {source.name} may be one case of several", [meaning.as_hypothesis]
    return None


def constant_on_the_left(case: Case) -> Doubt:
    if case.statement.link.left.spelling in (r"\pi", "e", "e^{2}") and not case.fact.left.free:
        return "its left side may be a variable here, and not the constant", []
    return None


def superscript_as_index(case: Case) -> Doubt:
    raised = (part for part in _parts(case) if part.op == "pow" and part.args[1] is not t.TWO)
    if any(base.op == "symbol" and base.shape[1] == 1 != base.shape[0] for base, _ in (part.args for part in raised)):
        return "a superscript on a vector may be an index, which is plainly `x^{(k)}`", []
    return None


def assignment(case: Case) -> Doubt:
    return ("it may be an assignment", []) if case.statement.is_assignment else None


def function_in_new_variables(case: Case) -> Doubt:
    head = case.statement.link.left.head
    if head and case.background.survey.changes_variables(case.statement, case.env.scope.parameters(head.name)):
        return f"{name_text(head.name)} may be written in new variables here", []
    return None


def new_notation(case: Case) -> Doubt:
    if case.statement.cue is Cue.DEFINE and case.fact.relation == "=" and case.statement.link.left.head is None:
        return "it seems to define a notation, and only a name or a call can be defined", []
    return None


def words_round_it(case: Case) -> Doubt:
    link, display = case.statement.link, case.statement.display
    lead, tail = link.row.intertext.text if link.row.intertext else display.lead, display.tail
    rank = max(bool(_sizes(case)), *(2 - part.shape.count(1) for part in _parts(case)))
    if words := qualifier(lead, tail, rank) or (case.fact.relation == "=" and approximation(lead, tail)):
        return f"the sentence round it says “{words}”", []
    # Where more than shapes is given, the user has most likely put the words into a hypothesis.
    known = case.env.knowledge.bearing_on(case.fact)
    is_constrained = any(premise.kind != "definition" and letters(*premise.fact[1:]) for premise in known)
    word = condition_in_words(lead, tail, link.reason, rank)
    if word in ("small", "large") or (word and not is_constrained):
        return f"the text says “{word}”, and no hypothesis does", []
    return None


def range_in_the_row(case: Case) -> Doubt:
    """x_i ≤ x_1 + .. + x_n needs i ≤ n, and (x_i + y_i)² = x_i² + y_i² is wrong whatever i is."""
    ranged = {index.text for bounds in case.statement.link.ranges for index in bounds.indices}
    members = {part.args for part in _parts(case) if part.op == "item"}
    is_counted = not ranged.isdisjoint(case.statement.formula.mentions)
    if is_counted or (ranged and len(members) > 1 and any(variable.op == "index" for variable in case.fact.free)):
        return "the witness may lie outside the range in the row", []
    return None


def rounded_number(case: Case) -> Doubt:
    close = within_last_digit(case.fact, case.statement)
    return (
        ("it holds to the digits that are shown", []) if close and not witness.find_counterexample(close, []) else None
    )


def beyond_samples(case: Case) -> Doubt:
    """Sample points take no limit, see no tail of an integral, and know nothing of identical laws."""
    sides = [list(t.subterms(side)) for side in case.fact[1:]]
    limits = [[part for part in side if t.kind(part).startswith("limit")] for side in sides]
    free = {letter.data for letter in case.fact.free}
    if all(limits) and any(part.args[1].data.strip() in free for part in chain(*limits)):
        return "the limit may reach over further terms", []
    ends = [{t.INFINITY in part.args[2:] for part in side if part.op == "integral"} for side in sides]
    if ends in ([{True}, {False}], [{False}, {True}]):
        return "the integrand may vanish on a part of the range", []
    numbered = [{name for name in side.mentions if _NUMBERED.fullmatch(name)} for side in _sides(case)]
    if numbered[0] > numbered[1] and _IDENTICAL.search(case.statement.display.lead):
        return "the variables are said to have one law", []
    return None


def other_phase(case: Case) -> Doubt:
    """A formula for xₜ "on the other hand" is for other times than the one before."""
    head = case.statement.link.left.head
    is_timed = head is not None and timed(head.name) and not case.statement.link.continues
    return ("it may hold at other times", []) if is_timed and _CONTRAST.search(case.statement.display.lead) else None


def _sides(case: Case) -> tuple[Formula, Formula]:
    return case.statement.link.left, case.statement.link.right


# These say that the row may claim something else than was read, and so they withhold a warning too.
OTHER_SENSES = (
    constant_on_the_left,
    superscript_as_index,
    function_in_new_variables,
    new_notation,
    rounded_number,
    beyond_samples,
    other_phase,
)
DOUBTS: tuple[Callable[[Case], Doubt], ...] = (
    undeclared_size,
    identity_of_unknown_size,
    incomplete_definition,
    constant_on_the_left,
    superscript_as_index,
    assignment,
    function_in_new_variables,
    new_notation,
    words_round_it,
    range_in_the_row,
    rounded_number,
)
