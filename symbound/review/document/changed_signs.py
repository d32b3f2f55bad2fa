"""A sign to which the text gives another meaning withholds a verdict, unless the proof does not depend on it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from symbound.checking.goals import prove
from symbound.goal import SECOND_EFFORT, Goal
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.outline.scopes import scoping
from symbound.outline.statements import Placed
from symbound.prose.conventions import EUCLIDEAN, Misread, Where
from symbound.review.document.case import Case
from symbound.review.verdicts import withhold
from symbound.verdict import Verdict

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
    found = case.background.signs.misread(written, facts, _where(case.statement))
    for source in case.used if any(one.may_have_ended for one in found) else ():
        there = case.background.signs.misread([source.formula.written], facts, _where(source.place))
        found += [one for one in there if one.reading != EUCLIDEAN]
    written += [source.formula.written for source in case.used] if found else []
    norms = [one for one in found if one.reading == EUCLIDEAN and "norm" in one.words]
    return [one for one in found if one not in norms or not _holds_in_any_norm(verdict, case, written)]


def _where(place: Placed) -> Where:
    return Where(place.display.setting.headings, tuple(scoping(place)))


def _holds_in_any_norm(verdict: Verdict, case: Case, written: Sequence[str]) -> bool:
    """It is proved again with nothing known of the norm but its sign. Smoothness would need the dual norm."""
    if not verdict.certificate or any(map(_NAMED_NORM.search, written)):
        return False
    usable = (one for one in verdict.premises if all(v.op != "generic" for v in one.fact.free))
    premises = tuple(one._replace(fact=_in_any_norm(one.fact)) for one in usable)
    return prove(Goal(_in_any_norm(case.fact), premises, SECOND_EFFORT)).certificate is not None


def _in_any_norm(fact: Fact) -> Fact:
    done: dict[Term, Term] = {}

    def visit(term: Term) -> Term:
        if term not in done:
            args = tuple(map(visit, term.args))
            if t.kind(term) in ("norm", "spectral_norm"):
                done[term] = t.absolute(t.apply(r"\|\cdot\|", args))
            else:
                done[term] = t.with_args(term, *args) if args else term
        return done[term]

    return Fact(fact.relation, visit(fact.left), visit(fact.right))
