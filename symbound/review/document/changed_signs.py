"""A sign to which the text gives another meaning withholds a verdict, unless the proof does not depend on it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from symbound.checking.goals import prove
from symbound.outline.scopes import scoping
from symbound.outline.statements import Placed
from symbound.prose.conventions import EUCLIDEAN, Misread, Where
from symbound.review.document.any_norm import in_any_norm
from symbound.review.document.case import Case
from symbound.review.verdicts import withhold
from symbound.verdict import Premise, Verdict

_NAMED_NORM = re.compile(
    r"(\||‖|Vert|\})\s*(\^\{?\w\}?)?_\{?\s*(2|F|\\math|\\text|\\ell)|Lipschitz bound|convex set|proximal"
)


def sign_with_another_meaning(verdict: Verdict, case: Case) -> Verdict | None:
    for one in _misread(verdict, case):
        if not (one.may_have_ended and verdict.certificate and case.is_folded):
            return withhold(verdict, f"the text says “{one.words}”, but it was read as {one.reading}")
    return None


def as_a_custom(proof: Verdict, case: Case) -> Verdict:
    """Where the other meaning may have ended, a step follows from the usual one."""
    readings = (one.reading.partition(",")[0] for one in _misread(proof, case)) if proof.certificate else ()
    customs = (f"the use of {reading} in {case.statement.name}" for reading in readings)
    return replace(proof, follows_from=(*proof.follows_from, *customs))


def _misread(verdict: Verdict, case: Case) -> list[Misread]:
    facts = [case.fact, *(premise.fact for premise in (*verdict.premises, *case.supposed))]
    written = [one.formula.written for one in (case.statement, *case.statement.suppositions)]
    written += [*(premise.name for premise in verdict.premises), *verdict.follows_from]
    written += [meaning.statement.link.right.written for fact in facts for meaning in case.env.behind(fact)]
    written += [source.formula.written for source in case.used]
    found = case.background.signs.misread(written, facts, _where(case.statement))
    for source in case.used if any(one.may_have_ended for one in found) else ():
        there = case.background.signs.misread([source.formula.written], facts, _where(source.place))
        found += [one for one in there if one.reading != EUCLIDEAN]
    norms = [one for one in found if one.reading == EUCLIDEAN and re.search("norm|Banach", one.words)]
    return [one for one in found if one not in norms or not _holds_in_any_norm(verdict, case, written)]


def _where(place: Placed) -> Where:
    return Where(place.display.setting.headings, tuple(scoping(place)))


def _holds_in_any_norm(verdict: Verdict, case: Case, written: Sequence[str]) -> bool:
    if not verdict.certificate or any(one.is_instance for one in case.used) or any(map(_NAMED_NORM.search, written)):
        return False
    listed = (Premise(need, "") for need in verdict.certificate.needs if verdict.needs)
    again = prove(in_any_norm(case.fact, [*verdict.premises, *listed]))
    return again.certificate is not None and not again.needs  # the verdict would not show a further condition
