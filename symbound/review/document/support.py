"""Rules that look at what else a step may rest on: its suppositions, its reason, definitions, and earlier rows."""

from contextlib import suppress
from dataclasses import replace

from symbound.checking.goals import check, prove
from symbound.errors import Unread
from symbound.goal import GUESSING_EFFORT, SECOND_EFFORT, Goal
from symbound.review.document.case import Case
from symbound.review.formula import prepared, review
from symbound.review.verdicts import explain, soften, warn, withhold
from symbound.syntax.formulas import related
from symbound.verdict import ALARMS, CERTIFIED, Premise, Status, Verdict


def supposition_on_one_member(verdict: Verdict, case: Case) -> Verdict:
    if len(case.supposed) == len(case.row.premises) or verdict.status in CERTIFIED:
        return verdict
    why = "the row supposes something of one member of a family, which is not taken to hold for all"
    return (soften if verdict.status in ALARMS else explain)(verdict, why)


def earlier_steps(verdict: Verdict, case: Case) -> Verdict:
    """An open step is tried again with the proved steps that share its terms."""
    is_open = verdict.status is Status.OPEN and not verdict.suspicion
    if not is_open or not (lemmas := case.history.lemmas(case.fact, case.env)):
        return verdict
    premises = case.known + case.row.usable(case.fact, case.known + lemmas)
    goal = prepared(Goal(case.fact, premises + lemmas, SECOND_EFFORT), case.reading)
    second = prove(goal)
    return review(replace(second, warnings=verdict.warnings), goal, case.reading) if second.certificate else verdict


def cited_reason(verdict: Verdict, case: Case) -> Verdict:
    """After "since a > 0", a step is an alarm only if it is false even so."""
    cited = case.statement.link.cited
    if verdict.status is not Status.REFUTED or not cited:
        return verdict
    with suppress(Unread):
        more = [Premise(fact, one.written) for one in cited for fact in case.env.read(one).facts if fact.fits]
        premises = (*case.goal.premises, *case.env.knowledge.bearing_on(*(premise.fact for premise in more)), *more)
        if (second := check(Goal(case.fact, tuple(dict.fromkeys(premises)), SECOND_EFFORT))).status is Status.REFUTED:
            return second
    written = [one.written for one in cited]
    return soften(verdict, f"its reason says `{', '.join(written)}`, which is not among the hypotheses", written)


def definitions_used(verdict: Verdict, case: Case) -> Verdict:
    """Say which of the document's definitions a verdict rests on, and what is unsure in them."""
    meanings = case.env.behind(case.fact)
    if verdict.status in CERTIFIED:
        return replace(verdict, uses=tuple(dict.fromkeys((*(one.statement.name for one in meanings), *verdict.uses))))
    if case.env.has_stand_in(case.fact):
        verdict = soften(verdict, "a name in it has no formula that is known to be complete")
    later = [one.statement.name for one in meanings if one.statement.position > case.statement.position]
    if later and verdict.status is Status.MALFORMED:
        verdict = soften(verdict, f"a name in it is defined only later, in {later[0]}")
    return warn(verdict, *(one.caveat for one in meanings if one.caveat)) if verdict.status in ALARMS else verdict


def row_above(verdict: Verdict, case: Case) -> Verdict:
    """In a list of equations, tell the row that goes wrong from those that only carry its fault on."""
    if (
        case.statement.link.continues
        or verdict.status not in (Status.OPEN, Status.REFUTED)
        or not case.history.unproved
    ):
        return verdict
    above, fact = case.history.unproved
    if above.display is not case.statement.display or not fact.fits or above.name in verdict.message:
        return verdict
    if not prove(
        Goal(case.fact, (*case.goal.premises, Premise(fact, above.name, "step")), GUESSING_EFFORT)
    ).certificate:
        return verdict
    note = f"it follows from {above.name}, which is not proved"
    if verdict.status is Status.REFUTED:
        return warn(verdict, note)
    return replace(withhold(verdict, f"it follows from {above.name}"), follows_from=(above.name,))


def doubt_on_the_row(verdict: Verdict, case: Case) -> Verdict:
    link = case.statement.link
    doubt = case.row.doubt or link.doubt or link.aside
    return soften(verdict, doubt) if doubt else verdict


def slip_in_the_link_before(verdict: Verdict, case: Case) -> Verdict:
    """A wrong row spoils two links. Say of the second that the fault is not its own."""
    link, previous = case.statement.link, case.history.link_before(case.statement)
    if verdict.status not in ALARMS or previous is None or previous[1].status is not verdict.status or not link.sign:
        return verdict
    before = previous[0]
    if not before.link.relation == link.relation == "=":
        return verdict
    with suppress(Unread):
        reading = case.env.read(related(before.link.left, link.sign, link.right))
        bridge = reading.facts[0]
        if verdict.status is Status.MALFORMED and bridge.fits and not reading.mismatch:
            return Verdict(Status.OPEN, verdict.claim, message=f"its left side is malformed: see {before.name}")
        if prove(Goal(bridge, case.env.knowledge.bearing_on(bridge), SECOND_EFFORT)).certificate:
            return warn(
                verdict, f"its right side equals the left side of {before.name}, so the only slip is in that step"
            )
    return verdict
