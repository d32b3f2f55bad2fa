"""Rows that a document lays down and does not claim: a model, an assumption, an equation to be solved.

Such a row is recognised by a guess, so it never becomes a hypothesis. It only withholds the alarms that it explains.
"""

from collections.abc import Sequence

from symbound.checking.goals import check
from symbound.dependence.graph import is_opaque, letters
from symbound.elaborate.document.environment import Environment
from symbound.errors import Unread
from symbound.goal import SECOND_EFFORT, Goal
from symbound.kernel.terms import Fact
from symbound.outline.statements import Statement
from symbound.prose.cues import Cue
from symbound.review.document.case import Case
from symbound.review.verdicts import explain, soften
from symbound.verdict import CERTIFIED, Premise, Status, Verdict

NEAREST = 4  # conditions considered on each side of a step
FURTHEST = 40  # those before it that are searched for as many more on its letters


def laid_down(verdict: Verdict, case: Case) -> Verdict:
    """The verdict of a step that is not proved, in the light of the conditions round it."""
    statement, history, claim = case.statement, case.history, verdict.claim
    if claim is None or verdict.status not in (Status.REFUTED, Status.OPEN):
        return verdict
    middle = history.place_among_conditions(statement)
    if statement in history.conditions[middle - 1 : middle] or history.is_a_setting(statement, verdict, case.env):
        why = "the document seems to lay it down as a condition; if so, give it as a hypothesis"
        return _explained(verdict, why, [statement.formula.written])
    if verdict.status is Status.OPEN:
        return verdict
    given = set(case.goal.constraints)
    bearing = _bearing_on(claim, middle, case).items()
    conditions = {other: facts for other, facts in bearing if facts is None or not given.issuperset(facts)}
    if not conditions:
        return verdict
    premises = [Premise(fact, other.name) for other, facts in conditions.items() for fact in facts or ()]
    known = dict.fromkeys([*case.goal.premises, *case.env.knowledge.bearing_on(*(p.fact for p in premises))])
    second = check(Goal(claim, (*known, *premises), SECOND_EFFORT))
    if second.status in CERTIFIED and not second.warnings:
        used = [other for other in conditions if other.name in second.uses] or list(conditions)
        why = f"it follows from {_listed(used)}, which is not among the hypotheses"
    else:
        used = [other for other in conditions if _is_near(other, case)]
        read = [conditions[other] for other in used]
        is_unknown = any(facts is None or any(is_opaque(*fact[1:]) for fact in facts) for facts in read)
        if not used or (second.status is Status.REFUTED and not is_unknown):
            return second if used and second.status is Status.REFUTED and not second.warnings else verdict
        why = f"it may rest on {_listed(used)}, which is not among the hypotheses"
    givens = [other.formula.written for other in used if conditions[other] is not None or other.cue is Cue.SOLVE]
    return soften(verdict, why, givens)


def _explained(verdict: Verdict, why: str, givens: Sequence[str]) -> Verdict:
    return (explain if verdict.status is Status.OPEN else soften)(verdict, why, givens)


def _cue(other: Statement, case: Case) -> Cue:
    return Cue.CASE if other in case.history.settings else other.cue


def _is_near(other: Statement, case: Case) -> bool:
    """A whole equation soon after a condition is most likely the next stage in solving it."""
    link = case.statement.link
    is_stage = other.is_inline or other.link.row is link.row or not (link.continues or _cue(other, case) is Cue.CASE)
    return is_stage and 0 <= case.statement.display_number - other.display_number <= 1


def _bearing_on(claim: Fact, middle: int, case: Case) -> dict[Statement, list[Fact] | None]:
    """The conditions, with None for one that cannot be read."""
    conditions, found = case.history.conditions, dict[Statement, list[Fact] | None]()
    own = letters(*claim[1:]) | set(case.statement.formula.mentions)
    own |= {size for letter in claim.free for size in letter.shape if isinstance(size, str)}
    start = max(0, middle - NEAREST)
    further = [one for one in conditions[max(0, middle - FURTHEST) : start] if not own.isdisjoint(one.formula.mentions)]
    for other in further[-NEAREST:] + conditions[start : middle + NEAREST]:
        if other in case.history.settled or not _reaches(other, _cue(other, case), case.statement):
            continue
        if _is_a_later_result(other, case):
            continue
        facts = _read(other, case.env)
        if facts is None:
            is_about = not own.isdisjoint(other.link.left.mentions or own)
            found.update({other: None} if other.cue is Cue.SOLVE or is_about else {})
        elif other.is_inline and other.cue is not Cue.ASSUME and any(is_opaque(*fact[1:]) for fact in facts):
            continue
        elif any(not own.isdisjoint(letters(*fact[1:])) or other.cue is Cue.SOLVE for fact in facts):
            found[other] = facts
    return found


def _is_a_later_result(other: Statement, case: Case) -> bool:
    """A later sentence such as "the gradient is ∇h(x) = Qx" is worked out from h, and lays nothing down."""
    step, env = case.statement, case.env
    is_later = other.position > step.position and other.display.sentence != step.display.sentence
    is_of_a_function = any(name in env.meanings and env.scope.parameters(name) for name in other.link.left.mentions)
    return is_later and is_of_a_function and other.link.relation == "=" and bool(other.link.right.mentions)


def _read(other: Statement, env: Environment) -> list[Fact] | None:
    if other.link.doubt and other.is_inline:
        return None
    try:
        facts = list(env.read(other.formula).facts)
    except Unread:
        try:
            facts = [premise.fact for premise in env.scope.given([other.formula])[1]]
        except Unread:
            return None
    return facts if all(fact.fits for fact in facts) else None


def _reaches(other: Statement, cue: Cue, statement: Statement) -> bool:
    if other.display is statement.display and cue is not Cue.SOLVE:
        return True
    if other.part != statement.part or cue is Cue.NONE:
        return False
    if other.is_inline and cue is Cue.CASE:  # a value is for the display beside it, and a bound may last
        distance = statement.display_number - other.display_number
        return 0 <= distance <= 1 or (distance > 1 and other.link.relation != "=")
    if other.position < statement.position:
        return True
    # A solution may be announced before the equation that it solves, and "where" looks back.
    announces = not statement.link.continues and statement.link.left.head is not None
    return announces if cue is Cue.SOLVE else cue is Cue.WHERE


def _listed(statements: Sequence[Statement]) -> str:
    return " and ".join(dict.fromkeys(statement.name for statement in statements))
