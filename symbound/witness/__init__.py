"""Counterexamples. A sampler that may be wrong proposes values, and `evaluator` confirms them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.precision import working_precision
from symbound.printing import term_latex
from symbound.syntax.derivative_names import differentiated
from symbound.verdict import Counterexample

from .chance import on_small_sets, problems, without_statements
from .display import describe
from .evaluator.matrices import Matrix, Meter, Unknown
from .evaluator.oracles import as_letters
from .evaluator.points import Point, Scope
from .evaluator.spaces import is_about_chance
from .evaluator.truth import MAX_WORK, PRECISIONS, holds
from .hunch import looks_false
from .search import Search
from .survey import survey
from .unknowns import cases, explained
from .worlds import domain_of, world_of

__all__ = [
    "draw_models",
    "find_counterexample",
    "find_failing_start",
    "has_model",
    "impossible_condition",
    "looks_false",
    "truth_at",
    "value_at",
]

CASE_EFFORT = 0.5  # for each way to give unknown functions and sequences finitely many letters
CASES_WORK = 200_000  # for all of them, at effort 1


def find_counterexample(claim: Fact, hypotheses: Sequence[Fact], *, effort: float = 1.0) -> Counterexample | None:
    """Small values at which every hypothesis holds, and the claim is defined and false."""
    if any(fact.left.op == "apply" for fact in hypotheses) and is_about_chance(*hypotheses):
        claim, hypotheses = as_letters(claim, hypotheses, lambda name: differentiated(name)[0], term_latex)
    return _in_some_case(claim, hypotheses, effort, True) or _sampled(claim, hypotheses, effort)


def find_failing_start(claim: Fact, hypotheses: Sequence[Fact]) -> Counterexample | None:
    """The same where the hypotheses for each t are only shown to hold for the first steps. It refutes nothing."""
    return _in_some_case(claim, hypotheses, 1.0, False)


def _in_some_case(claim: Fact, hypotheses: Sequence[Fact], effort: float, for_ever: bool) -> Counterexample | None:
    with suppress(RecursionError):
        meter = Meter(int(CASES_WORK * effort))
        for case in islice(cases(claim, hypotheses, for_ever), 2 + int(10 * effort)):
            if found := _sampled(case.claim, case.hypotheses, min(effort, CASE_EFFORT), meter):
                return explained(found, case)
    return None


def _sampled(
    claim: Fact, hypotheses: Sequence[Fact], effort: float, meter: Meter | None = None
) -> Counterexample | None:
    """A meter holds the work of several searches, and none starts once it is spent."""
    if meter and meter.used > meter.limit:
        return None
    if is_about_chance(claim, *hypotheses):
        for turn, problem in enumerate(problems(claim, hypotheses) if claim.fits else ()):
            if plain := _sampled(problem.claim, problem.hypotheses, effort / (1 + turn), meter):
                return problem.shown(plain)
        return None
    for problem in on_small_sets(claim, hypotheses) if claim.fits else ():
        if plain := _sampled(problem.claim, problem.hypotheses, effort / 2):
            return problem.shown(plain)
    with working_precision(PRECISIONS[0]):
        try:
            search = Search(claim, world_of(tuple(hypotheses)))
            found = search.witness(effort) if search.is_possible else None
            if meter:
                meter.used += search.work
            return describe(claim, *found, search.facts) if found else None
        except (Unknown, RecursionError):
            return None


def has_model(hypotheses: Sequence[Fact]) -> bool | None:
    """True if values were found that satisfy them all, False if none were, None if they cannot be evaluated."""
    if is_about_chance(*hypotheses):  # a space that is too small shows nothing
        plain = has_model([fact for fact in hypotheses if not is_about_chance(fact)])
        return False if plain is False else None
    with working_precision(PRECISIONS[0]):
        try:
            return world_of(tuple(hypotheses)).has_model
        except RecursionError:
            return None


def impossible_condition(claim: Fact, hypotheses: Sequence[Fact]) -> Fact | None:
    """A condition of the claim's being defined that no model of the hypotheses was found to meet, as in log(−det Σ)."""
    conditions = domain_of(claim) if claim.fits and not survey(claim).opaque else ()
    points = draw_models(hypotheses, claim[1:], 3) if conditions else []
    doubtful = (c for c in conditions if points and all(truth_at(c, point) is False for point in points))
    return next((c for c in doubtful if has_model([*hypotheses, c]) is False), None)


def draw_models(hypotheses: Sequence[Fact], about: Sequence[Term], count: int = 10) -> list[Point]:
    """Up to `count` points, from d = 1 upward, for the letters of some terms and the hypotheses tied to them.

    Where it can, the sampler keeps the terms defined.
    """
    hypotheses = without_statements(hypotheses)
    if is_about_chance(*hypotheses):
        return []
    bundle = t.apply("", tuple(about))
    with working_precision(PRECISIONS[0]):
        return Search(Fact("=", bundle, bundle), world_of(tuple(hypotheses))).points(count)


def truth_at(fact: Fact, point: Point) -> bool | None:
    """Whether the fact holds at the point. None where it is undefined, or where balls overlap."""
    with working_precision(PRECISIONS[0]):
        return holds(fact, Scope(point, Meter(MAX_WORK)))


def value_at(term: Term, point: Point) -> Matrix | None:
    """A python-flint matrix of rationals or of balls (1×1 for a scalar), or None where there is no certain value."""
    with working_precision(PRECISIONS[0]):
        try:
            return Scope(point, Meter(MAX_WORK)).value(term) if term.shape != t.MISFIT else None
        except Unknown:
            return None
