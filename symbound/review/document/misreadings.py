"""Rules that withhold a verdict because the step that was read may not be the one that was meant."""

import re
from collections.abc import Iterator
from contextlib import suppress

from symbound import witness
from symbound.checking.goals import prove
from symbound.errors import Unread
from symbound.goal import Goal
from symbound.kernel import terms as t
from symbound.outline.scopes import is_long_before
from symbound.printing import name_text
from symbound.review.document.case import Case
from symbound.review.verdicts import withhold
from symbound.syntax.blocks import may_hold, overlapping
from symbound.syntax.formulas import parse
from symbound.syntax.measures import unplaced_ratio
from symbound.syntax.operators import EXTREME_POINT, operator_named
from symbound.syntax.respelling import with_logarithms_of_averages
from symbound.verdict import Verdict

_FONT_OF_A_MEAN = re.compile(r"\\math(bb|bf|sf) ?\{?E\}*(?:_\S+?)? ?(?:\\left|\\[bB]igg?l?)?\[")
_PLAIN_CHANCE = re.compile(r"(?<![A-Za-z{])P[(\[][^()\[\]]*([<>]|\\[lg]eq)")
_VECTOR = re.compile(r"\\mathbb\{R\}\^\{\w+\}$")
_NAMED_EVENT = re.compile(r"\\mathbb\{[1I]\}\\\{([A-Z]|\\mathcal\{[A-Z]\})(_\{[^{}]+\})?\\\}")


def ambiguous_row(verdict: Verdict, case: Case) -> Verdict | None:
    why = case.statement.link.ambiguity
    return withhold(verdict, why) if why else None


def constant_as_variable(verdict: Verdict, case: Case) -> Verdict | None:
    """π and e are constants, unless the document has introduced the letter as a variable or set it to a value."""
    scope = case.env.scope
    has_e = "e" in set(case.statement.formula.mentions) - case.statement.formula.usage.indices and not (
        scope.is_declared("e") or scope.is_defined("e")
    )
    has_pi = t.PI in t.subterms(*case.fact[1:])
    for letter in ["e"] * has_e + [r"\pi"] * has_pi:
        if case.background.survey.is_variable(letter, case.statement):
            why = f"it was read with the constant {name_text(letter)}, which the text takes for a variable"
            return withhold(verdict, why, [rf"{letter} \in \mathbb{{R}}"])
    return None


def event_held_fixed(verdict: Verdict, case: Case) -> Verdict | None:
    """An event is random, and moves with the letters that the text describes it by."""
    step = case.statement
    bound = {part.args[1].data for part in t.subterms(*case.fact[1:]) if part.op in t.BINDERS}
    for letter, scripts in _NAMED_EVENT.findall(step.formula.spelling):
        behind = {x for entry in case.background.glossary.on(letter, step) for x in entry.letters}
        name = name_text(letter + scripts)
        is_presumed = any(name in warning and "constant" in warning for warning in verdict.warnings)
        if is_presumed or any(variable in behind and variable not in scripts for variable in bound):
            return withhold(verdict, f"it was read with the event {name} held fixed")
    return None


def member_of_a_block(verdict: Verdict, case: Case) -> Verdict | None:
    """x_{1:t} and xₜ are read as two letters, so neither moves under a sum over the other."""
    block = overlapping(case.statement.formula)
    return withhold(verdict, f"{name_text(block)} is run over, and what overlaps it was held fixed") if block else None


def sequence_taken_out(verdict: Verdict, case: Case) -> Verdict | None:
    """f(𝐱) may not be taken out of a sum over xₜ, unless its argument leaves out that very member."""
    for binder in (part for part in t.subterms(*case.fact[1:]) if part.op in t.BINDERS):
        member = str(binder.args[1].data).strip()
        outside = {part for side in case.fact[1:] for part in _outside(side, binder.args[1])}
        for part in outside.intersection(t.subterms(binder.args[0])):
            is_left_out = any(member.endswith(f"_{{{one.data}}}") for one in part.args)
            bold = rf"\mathbf{{{part.data}}}"  # as it is written, though a custom may have made it plain
            name = bold if bold in case.statement.formula.mentions else part.data
            if part.op in ("symbol", "apply") and may_hold(name, member) and not is_left_out:
                return withhold(verdict, f"{name_text(member)} is run over, and its sequence was held fixed")
    return None


def _outside(term: t.Term, variable: t.Term) -> Iterator[t.Term]:
    if term.op not in t.BINDERS or term.args[1] != variable:
        yield term
        for arg in term.args:
            yield from _outside(arg, variable)


def density_held_fixed(verdict: Verdict, case: Case) -> Verdict | None:
    """dQ/dP is read as a derivative, which does not move with the variable of a mean or an integral."""
    parts = t.subterms(*case.fact[1:]) if unplaced_ratio(case.statement.formula) else ()
    if any(t.kind(part) == "mean" or t.kind(part).endswith("integral") for part in parts):
        return withhold(verdict, "it was read with a ratio of two measures held fixed")
    return None


def pairs_or_one_index(verdict: Verdict, case: Case) -> Verdict | None:
    """A sum over i ≠ j runs over both, unless the sentence fixes one of them."""
    formula, spoken_of = case.statement.formula, {*case.statement.spoken_of, *case.statement.link.for_all}
    pairs = re.findall(r"\\sum_\{([i-l])(?:<|\\leq |\\neq )([i-l])\}", formula.spelling)
    bound = {part.args[1].data for part in t.subterms(*case.fact[1:]) if part.op == "sum"}
    for letter in (letter for pair in pairs if bound >= set(pair) for letter in pair):
        is_summed = re.search(rf"\\sum_\{{{letter}(?:=|\\in|\}})", formula.spelling)
        if not is_summed and letter in spoken_of:
            return withhold(verdict, f"it was read with a sum over {letter} too, but its sentence speaks of {letter}")
    return None


def square_of_any_sign(verdict: Verdict, case: Case) -> Verdict | None:
    """‖x‖²_A := xᵀAx is the square of nothing unless A is semidefinite."""
    parts = t.subterms(*case.fact[1:]) if verdict.certificate and case.fact.relation != "=" else ()
    for name in (part.data for part in parts if part.op == "apply" and part.data.startswith(r"\|")):
        if place := case.background.context.squared_norms.get(name.rpartition(r"\|")[2]):
            return withhold(verdict, f"{place.name} gives this square as a quadratic form, which may be negative")
    return None


def short_objective(verdict: Verdict, case: Case) -> Verdict | None:
    """In argminₓ f(x) + g(x) the objective goes on as long as its terms have x, and so does the operand of a limit."""
    for total in (part for part in t.subterms(*case.fact[1:]) if part.op == "add"):
        for k, call in enumerate(total.args):
            is_optimiser = call.op == "apply" and call.args and operator_named(call.data) is EXTREME_POINT
            variables = (
                {one.data.strip() for one in call.args[0].args[1:] if one.op == "symbol"} if is_optimiser else set()
            )
            variables |= {part.args[1].data for part in t.subterms(call) if t.kind(part).startswith("limit")}
            if any(
                variables.intersection(one.data for one in term.free)
                or (r"\pi" in variables and t.PI in t.subterms(term))
                for term in total.args[k + 1 :]
            ):
                return withhold(
                    verdict, "it was read with an objective that ends before the last term with its variable"
                )
    return None


def logarithm_of_an_average(verdict: Verdict, case: Case) -> Verdict | None:
    """log (1/n) Σᵢⁿ aᵢ is first read as a product, which is seldom meant."""
    step = case.statement.formula
    if verdict.certificate and not verdict.follows_from and with_logarithms_of_averages(step) is not step:
        return withhold(verdict, "it was read with a logarithm that ends before the sum of its average: add brackets")
    return None


def two_signs_for_a_mean(verdict: Verdict, case: Case) -> Verdict | None:
    """One row with both a bold and a blackboard E, or with both P and ℙ, may speak of two laws."""
    step = case.statement.formula
    has_two = len(set(_FONT_OF_A_MEAN.findall(step.written))) > 1
    has_two = has_two or (r"\mathbb{P}" in step.spelling and _PLAIN_CHANCE.search(step.spelling) is not None)
    if verdict.certificate and has_two and any(t.kind(x) == "mean" for x in t.subterms(*case.fact[1:])):
        return withhold(verdict, "it was read with one law for two kinds of E or P")
    return None


def contradictory_suppositions(verdict: Verdict, case: Case) -> Verdict | None:
    """In "for a > 1 and a < −1" the two are cases, and together they would prove anything."""
    if verdict.certificate and case.supposed and witness.has_model(case.goal.constraints) is False:
        return withhold(verdict, "no values were found that satisfy all that the row supposes; they may be two cases")
    return None


def unproved_definition(verdict: Verdict, case: Case) -> Verdict | None:
    if verdict.certificate and (unsure := [meaning for meaning in case.env.behind(case.fact) if meaning.caveat]):
        return withhold(verdict, f"it holds if {unsure[0].caveat}", [meaning.as_hypothesis for meaning in unsure])
    return None


def beyond_its_range(verdict: Verdict, case: Case) -> Verdict | None:
    """λᵢ = μᵢ for i = 1, ..., r is read as a definition, but says nothing of the other λᵢ."""
    for place in (one.statement for one in case.env.behind(case.fact)):
        if not case.background.context.definition_covers(place, case.statement):
            return withhold(verdict, f"it was read with {place.name} at values for which that is not stated")
    return None


def wider_space(verdict: Verdict, case: Case) -> Verdict | None:
    """A proof for a guessed scalar stands only if it holds too for the vector or matrix that the text has."""
    spaces, statement = case.background.spaces, case.statement
    if not verdict.certificate or not (wider := spaces.wider(statement, case.fact, case.reading)):
        return None
    givens: tuple[str, ...] = ()
    makes_sense = False
    with suppress(Unread):
        scope = case.row.scope.given([parse(hypothesis) for hypothesis in wider])[0]
        givens, second = tuple(wider), scope.read(statement.formula)
        makes_sense = all(fact.fits for fact in second.facts) and not second.mismatch
        goals = (Goal(fact, case.env.knowledge.bearing_on(fact)) for fact in second.facts)
        is_read_so = not any(spaces.wider(statement, fact, second) for fact in second.facts)
        if is_read_so and all(prove(goal).certificate for goal in goals):
            return None
    if not makes_sense and all(
        _VECTOR.search(one) and is_long_before(place, statement) for one, place in wider.items()
    ):
        return None  # the letter has another use by now
    hypothesis, place = next(iter(wider.items()))
    why = f"it holds for the real shapes that were guessed, but {place.name} says `{hypothesis}`"
    return withhold(verdict, why, givens)
