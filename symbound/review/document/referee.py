"""A step that its own row does not settle, read as a referee would: in the light of what the document has said."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain

from symbound import witness
from symbound.dependence.graph import is_opaque, letters
from symbound.elaborate.document.record import Source
from symbound.elaborate.document.senses import AS_AN_ENTRY
from symbound.elaborate.document.side_facts import side_facts
from symbound.elaborate.document.together import readings_in_context
from symbound.elaborate.document.usual_facts import usual_facts
from symbound.elaborate.document.usual_hypotheses import usual_hypotheses
from symbound.elaborate.document.usual_signs import likely_numbers
from symbound.elaborate.reading import Reading
from symbound.kernel.terms import SCALAR, Fact, Shape, subterms
from symbound.review.document import chains_of_bounds, changed_part, evidence, explanations, following
from symbound.review.document.attempt import Attempt, attempt
from symbound.review.document.carried_terms import changed_on_the_way
from symbound.review.document.case import Case
from symbound.review.document.conventions import has_constant_term
from symbound.review.document.doubts import OTHER_SENSES
from symbound.review.document.lemmas import with_lemmas
from symbound.review.guesses import less_what_the_text_declares
from symbound.review.verdicts import soften
from symbound.syntax.formulas import Formula, parse, related, with_sides
from symbound.syntax.operators import DERIVATIVE, operator_named
from symbound.verdict import ALARMS, Status, Verdict

Accept = Callable[[Verdict, Case], Verdict]  # the rules that may withhold a proof


def in_context(verdict: Verdict, case: Case, accept: Accept) -> Verdict:
    statement, context = case.statement, case.background.context
    results = context.results(statement, case.env, statement.formula)
    updates = context.at_other_times(statement, case.env, [statement.formula])
    results += [one for one in updates if all(one.formula is not other.formula for other in results)]
    results += context.bounds_on_calls(statement, case.env, updates) if statement.link.relation != "=" else []
    results += context.at_other_members(statement, case.env)
    results += context.end_of_proof(statement)
    results += side_facts(statement, case.env, results, context)
    results += usual_facts(statement, context) if verdict.status not in ALARMS else ()
    results += context.bounds_at_other_times(statement, case.env) if statement.link.relation != "=" else []
    results = [source for source in results if not case.history.rests_on(source.place, statement)]
    hypotheses = context.hypotheses(statement, [statement.formula, *(source.formula for source in results[:3])])
    hypotheses += usual_hypotheses(statement, hypotheses, context) + _stated_shapes(case)
    scope = case.row.scope.without(case.env.meanings)
    functions = {name for name in case.env.meanings if case.env.scope.parameters(name)} & set(
        statement.formula.mentions
    )
    functions |= set(context.called_functions(statement))
    assumed = {source.place.name for source in hypotheses} - {source.place.name for source in results}
    attempts: list[Attempt] = []
    withheld: list[str] = []  # why each proof that was found does not count
    variables = {r"\pi"} if case.background.survey.is_variable(r"\pi", statement) else set()
    beside = _beside(case)
    for together in readings_in_context(scope, statement.formula, beside, hypotheses, results, functions, variables):
        attempts.append(one := with_lemmas(attempt(case, together)))
        for proof, proved in (
            chain(
                following.proofs(one),
                changed_part.proofs(one),
                changed_part.rearrangements(one),
                chains_of_bounds.proofs(one),
            )
            if len(together.reading.facts) == 1 and _is_as_general(together.reading, case)
            else ()
        ):
            if together.custom:
                proof = replace(proof, follows_from=(*proof.follows_from, f"{together.custom} in {statement.name}"))
            # A gap excuses no error, but a hypothesis that may still be in force does.
            is_enough = verdict.status not in ALARMS or set(proof.follows_from) <= assumed
            if is_enough and (accepted := accept(proof, proved)).certificate:
                return following.as_following(accepted, one.case.fact)
            withheld += [accepted.message] if is_enough else []
    if verdict.status in ALARMS:
        return _within_assumptions(verdict, attempts[0]) if attempts and verdict.status is Status.REFUTED else verdict
    undeclared = (attempts[0].case if attempts else case).reading.undeclared
    scalars = case.background.spaces.scalars(statement, undeclared)
    verdict = less_what_the_text_declares(verdict, case.reading, set(undeclared).difference(scalars))
    verdict = _with_warning(verdict, case, attempts)
    return replace(verdict, message=withheld[0]) if withheld and not verdict.code else verdict


def _stated_shapes(case: Case) -> list[Source]:
    """Of the letters that the row alone takes for less than the text says, as C for a scalar after "the matrix C"."""
    wider = case.background.spaces.wider(case.statement, case.fact, case.reading)
    return [Source(place, with_sides(parse(text))) for text, place in wider.items() if r"\mathbb{R}" in text]


def _is_as_general(reading: Reading, case: Case) -> bool:
    """A proof for a scalar or a square matrix says nothing of the other shape that a letter has along its chain."""

    def freedom(shape: Shape) -> int:
        return len({size for size in shape if size != 1}) + (1 not in shape)

    undeclared = set(reading.undeclared).difference(likely_numbers(case.statement.formula))
    guessed = (key for key in undeclared if reading.shapes.get(key) == SCALAR != case.reading.shapes.get(key, SCALAR))
    if r"\nabla" in case.statement.formula.spelling and any(guessed):
        return False
    pairs = ((reading.shapes.get(key), case.shapes[key]) for key in case.reading.reshaped if key in undeclared)
    return all(own and (freedom(own) > freedom(other) or freedom(own) == freedom(other) > 1) for own, other in pairs)


def _within_assumptions(verdict: Verdict, one: Attempt) -> Verdict:
    """A witness counts only if there is one that also meets the bounds which the document assumes."""
    facts = [(premise.fact, source) for premise, source in one.together.hypotheses.items()]
    facts += [(reading.facts[0], source) for source, reading in one.together.results if source.is_custom]
    bounds = {fact: source for fact, source in facts if fact.relation in ("<", "<=", ">", ">=") and fact.fits}
    bounds = {fact: source for fact, source in bounds.items() if fact.free <= one.case.fact.free}
    if (
        not bounds
        or not verdict.claim
        or witness.find_counterexample(verdict.claim, [*one.case.goal.constraints, *bounds])
    ):
        return verdict
    places = " and ".join(dict.fromkeys(source.place.name for source in bounds.values()))
    written = [source.formula.written for source in bounds.values()]
    return soften(verdict, f"no witness was found within the bounds of {places}", written)


def _beside(case: Case) -> list[Formula]:
    """What a warning may compare the step with: the chain without this row, and the theorem that it ends on."""
    link, following_link, conclusion = case.statement.link, case.statement.next_link, case.conclusion
    formulas = [related(link.left, link.sign, following_link.right)] if following_link and link.sign else []
    return formulas + ([related(conclusion.link.right, link.sign, link.right)] if conclusion and link.sign else [])


def _has_unknown_derivatives(claim: Fact) -> bool:
    """Sample points know no product rule for a derivative that is read as an unknown function."""
    unknown = (part for part in subterms(*claim[1:]) if part.op == "apply" and operator_named(part.data) is DERIVATIVE)
    return any(inner.op in ("mul", "inv", "log") for part in unknown for inner in subterms(part.args[0]))


def _is_sampled_amiss(one: Attempt) -> bool:
    """Sample points ignore that y is ±1 or negative, so a witness has to show that the step fails even so."""
    claim = one.case.fact
    facts = [premise.fact for premise in one.together.hypotheses]
    facts = [fact for fact in facts if len(own := letters(*fact[1:])) == 1 and own <= letters(*claim[1:]) and fact.fits]
    broken = [fact for fact in facts if fact.left.shape == SCALAR and one.probe.holds(fact) is False]
    return bool(broken) and not is_opaque(*claim[1:]) and not witness.find_counterexample(claim, broken)


def _with_warning(verdict: Verdict, case: Case, attempts: list[Attempt]) -> Verdict:
    """One slip gives one warning, though it spoils the link after it too."""
    statement, before = case.statement, case.history.link_before(case.statement)
    is_excused = statement.link.ambiguity or statement.is_supposed or statement.is_premise or case.is_doubted
    is_excused = is_excused or bool(statement.within)  # no warning is about a part alone
    if is_excused or (before and before[1].severity):
        return verdict
    if any(doubt(case) for doubt in OTHER_SENSES):
        return verdict
    rules = (evidence.small_edit,) if has_constant_term(statement) else (*evidence.RULES, changed_on_the_way)
    rules = rules if case.fact.relation == "=" else (evidence.failing_bound,)
    if any(one.agreeing or explanations.holds_at_a_fixed_point(one.case.fact, one.probe) for one in attempts):
        return verdict
    if any(map(explanations.holds_in_a_case, attempts)):
        return verdict
    sampled = [one for one in attempts if not (_has_unknown_derivatives(one.case.fact) or _is_sampled_amiss(one))]
    sampled = [one for one in sampled if one.together.custom != AS_AN_ENTRY]  # its entries may be read as blocks
    for rule in rules:
        for one in sampled:
            if found := rule(one, verdict):
                return evidence.with_evidence(verdict, found, one.case.fact)
    return verdict
