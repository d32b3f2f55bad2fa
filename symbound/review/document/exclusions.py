"""After "let x < 0", a proof that needs x > 0 is a proof for no x that the step is about."""

from symbound import witness
from symbound.dependence.graph import is_opaque
from symbound.elaborate.document.record import Source
from symbound.errors import Unread
from symbound.kernel.domain import fact_conditions
from symbound.kernel.terms import Fact
from symbound.printing import fact_text
from symbound.review.document.case import Case
from symbound.review.verdicts import withhold
from symbound.verdict import Verdict


def excluded_condition(verdict: Verdict, case: Case) -> Verdict | None:
    if not (verdict.certificate and verdict.needs):
        return None
    needs = [one for one in (*verdict.certificate.needs, *fact_conditions(case.fact)) if not is_opaque(*one[1:])]
    if not needs:
        return None
    names = {letter.data for need in needs for letter in need.free}
    for source in _said_of(names, case):
        said = _facts(source, case)
        for need in dict.fromkeys(needs) if said else ():
            if witness.has_model([*said, need]) is False and witness.has_model(said):
                why = f"it holds if {fact_text(need)}, but {source.place.name} says `{source.formula.written}`"
                return withhold(verdict, why)
    return None


def _said_of(names: set[str], case: Case) -> list[Source]:
    """What is assumed of these letters alone, or is said of them just before the step."""
    step, context = case.statement, case.background.context
    sources = (*context.hypotheses(step, [step.formula]), *context.results(step, case.env, step.formula))
    return [
        one
        for one in sources
        if names.issuperset(one.formula.mentions)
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
