"""The verdict on a step of a document, and the order of the rules."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from symbound.checking.probe import worth_trying
from symbound.elaborate.document.environment import Environment
from symbound.elaborate.document.suppositions import suppose
from symbound.elaborate.reading import NoClaim, Reading
from symbound.elaborate.scope import Scope
from symbound.errors import Unread
from symbound.kernel.terms import Shape
from symbound.outline.chains import Link
from symbound.outline.statements import Statement
from symbound.review.document import (
    changed_signs,
    conditions,
    conventions,
    customs,
    data_dependence,
    events,
    held_constants,
    held_letters,
    misreadings,
    rewordings,
    shorthands,
    support,
)
from symbound.review.document.case import Background, Case
from symbound.review.document.doubts import DOUBTS
from symbound.review.document.exclusions import excluded_condition
from symbound.review.document.following import as_following
from symbound.review.document.history import History
from symbound.review.document.other_meanings import (
    function_as_a_factor,
    letter_with_another_meaning,
    operator_as_a_factor,
)
from symbound.review.document.parts import Parts
from symbound.review.document.referee import in_context
from symbound.review.document.replaced_parts import by_replaced_parts
from symbound.review.document.stray_indices import unexplained_strays, with_a_stray_index
from symbound.review.formula import judge
from symbound.review.senses import in_each_sense
from symbound.review.verdicts import soften, worst_of
from symbound.syntax.bracketing import UnclearReach
from symbound.syntax.lexemes import split
from symbound.verdict import ALARMS, CERTIFIED, Status, Verdict

Rule = Callable[[Verdict, Case], Verdict]


def _first_doubt(verdict: Verdict, case: Case) -> Verdict:
    doubts = (rule(case) for rule in DOUBTS if verdict.status in ALARMS)
    return soften(verdict, *doubt) if (doubt := next(filter(None, doubts), None)) else verdict


RETRIES: tuple[Rule, ...] = (support.supposition_on_one_member, support.earlier_steps, conventions.to_the_digits_shown)
# The first of these that applies to a proof or an alarm ends the review.
MISREADINGS: tuple[Callable[[Verdict, Case], Verdict | None], ...] = (
    misreadings.ambiguous_row,
    misreadings.constant_as_variable,
    changed_signs.sign_with_another_meaning,
    letter_with_another_meaning,
    function_as_a_factor,
    operator_as_a_factor,
    misreadings.event_held_fixed,
    customs.against_a_custom,
    misreadings.member_of_a_block,
    misreadings.sequence_taken_out,
    misreadings.density_held_fixed,
    misreadings.pairs_or_one_index,
    misreadings.square_of_any_sign,
    misreadings.short_objective,
    misreadings.logarithm_of_an_average,
    misreadings.two_signs_for_a_mean,
    misreadings.contradictory_suppositions,
    excluded_condition,
    misreadings.unproved_definition,
    misreadings.beyond_its_range,
    misreadings.wider_space,
    data_dependence.picked_range,
    data_dependence.picked_point,
    held_constants.held_constant,
    held_constants.held_iterate,
)
REVISIONS: tuple[Rule, ...] = (
    held_letters.held_letter,
    support.cited_reason,
    support.definitions_used,
    _first_doubt,
    conditions.laid_down,
    support.row_above,
    support.doubt_on_the_row,
    support.slip_in_the_link_before,
)
LAID_DOWN = "the document lays it down"
_SUPPOSED = "supposed for this row only"


def judge_step(
    statement: Statement,
    shapes: Mapping[str, Shape],
    env: Environment,
    history: History,
    background: Background,
    respelled: Callable[[Statement], Verdict] | None = None,
    parts: Parts | None = None,
) -> Verdict:
    """`shapes` are those of the undeclared letters along its chain. `respelled` judges another spelling of it."""
    row = suppose(env, statement.suppositions)

    def again(changed: Statement) -> Verdict:
        return respelled(changed) if respelled else judge_step(changed, shapes, env, history, background)

    def reworded(statement: Statement, again: Callable[[Statement], Verdict]) -> Verdict | None:
        own_parts = Parts(statement, again) if parts is None else parts
        ways = (
            partial(rewordings.reworded, statement, again, background.glossary),
            partial(events.by_inclusion, statement, again, background, env),
            partial(by_replaced_parts, statement, own_parts, background, env, history),
        )
        return next((verdict for way in ways if (verdict := way()) is not None), None)

    try:
        senses = row.scope.senses(statement.formula, shapes)
    except Unread as error:
        if isinstance(error, NoClaim) or statement.link.relation == r"\sim":
            bounded = shorthands.within_a_constant(statement, again) if not statement.is_premise else None
            return _without_claim(statement, env) if bounded is None else bounded
        before = history.link_before(statement)
        either = (
            shorthands.with_brackets(statement, error, again, before[1] if before else None)
            if isinstance(error, UnclearReach)
            else shorthands.with_either_sign(statement, again)
        )
        if either is not None and any(one.is_idle for one in unexplained_strays(statement, background.glossary)):
            unclear = Verdict(Status.OPEN, either.claim, message=str(error))  # no bracket mends a wrong index
            return with_a_stray_index(unclear, statement, again, background.glossary)
        for shorthand in (shorthands.without_orders, shorthands.within_a_constant, reworded):
            either = shorthand(statement, again) if either is None else either
        if either is None and (plain := _without_functions(statement, env)):
            either = soften(
                judge_step(statement, shapes, plain, history, background), "a function in it is not read as defined"
            )
        return _with_orders(statement.link, env.scope, error) if either is None else either

    def in_one_sense(reading: Reading) -> Verdict:
        reading, verdicts = env.with_values(reading), []
        for part, fact in reversed(list(enumerate(reading.facts))):  # of two Gaussians, show the covariances
            known = env.knowledge.bearing_on(fact, *(premise.fact for premise in row.premises))
            verdicts.append(
                _reviewed(
                    Case(statement, fact, reading, known, row, env, history, background, shapes=shapes, part=part)
                )
            )
        return worst_of(verdicts)

    verdict = in_each_sense(senses, in_one_sense)
    if verdict.status is Status.OPEN and not (verdict.follows_from or verdict.code):
        verdict = other if (other := reworded(statement, again)) is not None else verdict
    if verdict.status is Status.OPEN and not (verdict.follows_from or _is_warned_of(statement, verdict, history)):
        verdict = with_a_stray_index(verdict, statement, again, background.glossary)
    if statement.is_supposed and verdict.status not in (Status.PROVED, Status.MALFORMED):
        return Verdict(Status.ASSUMED, verdict.claim, message=_SUPPOSED)
    if statement.is_premise and verdict.status is Status.OPEN and not (verdict.follows_from or verdict.code):
        return Verdict(Status.ASSUMED, verdict.claim, message=LAID_DOWN)
    return verdict


def _is_warned_of(statement: Statement, verdict: Verdict, history: History) -> bool:
    before = history.link_before(statement)
    return bool(verdict.code or (before and before[1].severity))


def _without_functions(statement: Statement, env: Environment) -> Environment | None:
    """A letter that was defined as a function may come again as a value, or with other arguments."""
    functions = [name for name in statement.formula.mentions if name in env.meanings and env.scope.parameters(name)]
    return env.without(functions) if functions else None


def _reviewed(case: Case) -> Verdict:
    verdict = judge(case.goal._replace(effort=worth_trying(case.goal)), case.reading, own_layout=False)
    for rule in RETRIES:
        verdict = rule(verdict, case)
    for misreading in MISREADINGS if verdict.status in (*CERTIFIED, *ALARMS) else ():
        if (withheld := misreading(verdict, case)) is not None:
            return (
                withheld if withheld.message == case.statement.link.ambiguity else in_context(withheld, case, _accepted)
            )
    for rule in REVISIONS:
        verdict = rule(verdict, case)
    if (fixed := data_dependence.as_a_fixed_set(verdict, case)) is not verdict:
        return as_following(fixed, verdict.claim)
    is_settled = (
        verdict.certificate or verdict.follows_from or (case.statement.is_premise and verdict.status is Status.OPEN)
    )
    return verdict if is_settled else in_context(verdict, case, _accepted)


def _accepted(proof: Verdict, case: Case) -> Verdict:
    """A proof that was found in context passes the same rules as any other."""
    withheld = (misreading(proof, case) for misreading in MISREADINGS)
    if (verdict := next((verdict for verdict in withheld if verdict is not None), None)) is not None:
        return verdict
    proof = held_constants.as_a_conditional_mean(changed_signs.as_a_custom(proof, case), case)
    return held_letters.held_letter(data_dependence.as_a_fixed_set(proof, case), case)


def _without_claim(statement: Statement, env: Environment) -> Verdict:
    """A row with ∼, ∈, ≈ or the like is read, and there is nothing in it to prove."""
    link, suggested = statement.link, [statement.formula.written]
    try:
        Scope().given([link.formula])
    except Unread:
        suggested = []
        try:
            _read_sides(link, env.scope)
        except Unread as error:
            return Verdict(Status.UNREAD, message=str(error))
    if statement.is_supposed or statement.is_premise:
        return Verdict(Status.ASSUMED, message=_SUPPOSED if statement.is_supposed else LAID_DOWN)
    message = f"a statement with `{link.relation}` is neither checked nor assumed"
    return Verdict(Status.OPEN, message=message, suggested_givens=tuple(suggested))


def _with_orders(link: Link, scope: Scope, error: Unread) -> Verdict:
    if plain := shorthands.with_orders_as_terms(link):
        with suppress(Unread):
            _read_sides(plain, scope)
            return Verdict(Status.OPEN, message="a step with an order of growth is neither checked nor assumed")
    return Verdict(Status.UNREAD, message=str(error))


def _read_sides(link: Link, scope: Scope) -> None:
    for side in (link.left, link.right):
        pieces = [side.lexemes]
        if link.relation == r"\sim":  # as in x, y | z ∼ ..
            pieces = [part for piece in split(side.lexemes, "SEPARATOR") for part in split(piece, "BAR")]
        for piece in filter(None, pieces):
            scope.term(side.part(piece))
