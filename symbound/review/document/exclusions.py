"""After "let x < 0", a proof that needs x > 0 is a proof for no x that the step is about."""

import re
from collections.abc import Sequence

from symbound import witness
from symbound.checking.decision import connected
from symbound.checking.goals import prove
from symbound.dependence.graph import is_opaque
from symbound.elaborate.document.record import Source
from symbound.errors import Unread
from symbound.goal import GUESSING_EFFORT, Goal
from symbound.kernel import terms as t
from symbound.kernel.domain import fact_conditions
from symbound.kernel.terms import SCALAR, Fact
from symbound.printing import fact_text, name_text
from symbound.review.document.case import Case
from symbound.review.verdicts import withhold
from symbound.verdict import Premise, Verdict

_LOW_RANK = re.compile(r"(?!.*\b(full|invertible|non-?singular)\b).*\brank\b")
_OPPOSITES = {"!=": "=", ">": "<=", ">=": "<", "<": ">=", "<=": ">"}


def excluded_condition(verdict: Verdict, case: Case) -> Verdict | None:
    if not (verdict.certificate and verdict.needs):
        return None
    needs = dict.fromkeys(map(_as_a_bound, (*verdict.certificate.needs, *fact_conditions(case.fact))))
    plain = [need for need in needs if need.relation != "exists" and not is_opaque(*need[1:])]
    if words := next(filter(None, (_in_words(need, case) for need in plain)), ""):
        return withhold(verdict, words)
    said = {_in_its_shapes(fact, case): one for one in (_said(case) if plain else ()) for fact in _facts(one, case)}
    for need in plain:
        linked = connected(need, [fact for fact in said if fact.fits and not is_opaque(*fact[1:])])
        own = [[fact] for fact in linked if fact.free <= need.free]
        for facts in [*own, *[linked] * (len(linked) > 1)]:
            if _excludes(facts, need, is_own=facts in own):
                places = dict.fromkeys(f"{said[one].place.name} says `{said[one].formula.written}`" for one in facts)
                return withhold(verdict, f"it holds if {fact_text(need)}, but {' and '.join(places)}")
    return None


def _in_words(need: Fact, case: Case) -> str:
    """Why a need for a matrix to be invertible may not be met."""
    glossary, step = case.background.glossary, case.statement
    if need.relation == "!=" and need.left.op == "det" and (matrix := need.left.args[0]).op == "symbol":
        said = (entry.words for entry in glossary.on(matrix.data, step) if entry.subject == matrix.data)
        if any(map(_LOW_RANK.match, said)):
            return f"it holds if {fact_text(need)}, but the text gives {name_text(matrix.data)} a rank"
    return ""


def _as_a_bound(need: Fact) -> Fact:
    """A geometric series converges only if its ratio lies within ±1."""
    if need.relation != "exists" or t.kind(need.left) != "series":
        return need
    body, index = need.left.args[:2]
    power, *others = [part for part in (body.args if body.op == "mul" else [body]) if index in part.free] or [body]
    is_geometric = power.op == "pow" and power.args[1] is index and index not in power.args[0].free
    return Fact("<", t.absolute(power.args[0]), t.ONE) if is_geometric and not others and body.shape == SCALAR else need


def _excludes(facts: Sequence[Fact], need: Fact, is_own: bool) -> bool:
    """That no sample meets them counts only for a fact on the letters of the need. Otherwise the kernel decides."""
    if (has_model := witness.has_model([*facts, need])) or not witness.has_model(facts):
        return False
    if is_own and has_model is False:
        return True
    if need.relation not in _OPPOSITES or need.left.shape != SCALAR:
        return False
    opposite = need._replace(relation=_OPPOSITES[need.relation])
    return prove(Goal(opposite, tuple(Premise(fact, "") for fact in facts), GUESSING_EFFORT)).certificate is not None


def _said(case: Case) -> list[Source]:
    """What is assumed of its letters and of those that they are compared with, or is said just before the step."""
    step, context = case.statement, case.background.context
    own = context.hypotheses(step, [step.formula])
    further = context.hypotheses(step, [one.formula for one in own]) if own else []
    return [
        one
        for one in dict.fromkeys((*own, *further, *context.results(step, case.env, step.formula)))
        if one.is_firm or (one.place.part == step.part and step.display_number - one.place.display_number == 1)
    ]


def _facts(source: Source, case: Case) -> list[Fact]:
    scope, sides = case.row.scope.without(case.env.meanings), source.formula.sides
    try:
        if sides and sides[1].text == r"\in":
            return [premise.fact for premise in scope.given([source.formula])[1]]
        return list(next(iter(scope.senses(source.formula, case.reading.shapes).readings.values())).facts)
    except Unread:
        return []


def _in_its_shapes(fact: Fact, case: Case) -> Fact:
    """With the step's own letters, whose shapes the text may have given."""
    own = {letter.data: letter for letter in case.fact.free if letter.op == "symbol"}
    alike = {letter: own[letter.data] for letter in fact.free if letter.op == "symbol" and letter.data in own}
    return Fact(fact.relation, *(t.substitute(side, alike) for side in fact[1:]))
