"""Every single slip put into a step of the paper. `pytest -s` prints the counts."""

from collections import Counter
from functools import cache
from typing import NamedTuple

from soundness.paper_steps import steps, wide_points

from symbound.checking.decision import Status, _is_proved, prove
from symbound.checking.edits import single_slips
from symbound.dependence.ties import settle_ties
from symbound.kernel.replay import Rejected, replay
from symbound.kernel.terms import Fact
from symbound.precision import working_precision
from symbound.witness import find_counterexample
from symbound.witness.evaluator.matrices import Meter
from symbound.witness.evaluator.points import Scope
from symbound.witness.evaluator.truth import PRECISIONS, holds

EFFORTS = (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1)


class Slip(NamedTuple):
    step: str
    fact: Fact
    proved: bool  # by a new search, or by the certificate of the step as it was
    refuted: bool
    fails_somewhere: bool  # at one of the wide points
    has_a_value: bool


def own_proof(claim, problem):
    """The premises and the effort that suffice for the step itself. A search for a false claim spends all it gets."""
    for premises in (problem.premises, problem.premises + problem.reserve):
        if prove(claim.fact, premises).status is Status.PROVED:
            verdicts = ((effort, prove(claim.fact, premises, effort=effort)) for effort in EFFORTS)
            return premises, *next((e, v.certificate) for e, v in verdicts if v.status is Status.PROVED)
    raise AssertionError(f"{claim.name} is not proved")


def replays(certificate):
    try:
        return bool(replay(certificate))
    except Rejected:
        return False


def slips_of(claim, problem, scopes):
    premises, effort, certificate = own_proof(claim, problem)
    with working_precision(PRECISIONS[0]):
        scopes = [scope for scope in scopes if all(holds(fact, scope) for fact in problem.world)]
    for written in single_slips(claim.fact):
        fact = settle_ties(written, problem.premises + problem.reserve, _is_proved)
        with working_precision(PRECISIONS[0]):
            fails = any(holds(fact, scope) is False for scope in scopes)
            has_a_value = any(fact.left in scope.known and fact.right in scope.known for scope in scopes)
        proved = (
            replays(certificate._replace(goal=fact)) or prove(fact, premises, effort=effort).status is Status.PROVED
        )
        refuted = find_counterexample(fact, problem.world, effort=1 if fails else 0.05) is not None
        yield Slip(claim.name, fact, proved, refuted, fails, has_a_value or not scopes)


@cache
def slips():
    scopes = [Scope(point, Meter(10**9)) for point in wide_points()]
    return [slip for claim, problem in steps() for slip in slips_of(claim, problem, scopes)]


def test_a_slip_is_still_true_or_not_proved():
    assert len(slips()) > 900
    assert [s for s in slips() if s.proved and (s.refuted or s.fails_somewhere or not s.has_a_value)] == []


def test_nearly_all_false_slips_are_refuted():
    """A slip such as log(−det Σ) leaves a statement with no value. It has no witness, and is not counted as false."""
    kinds = Counter(
        "refuted"
        if slip.refuted
        else "false, not refuted"
        if slip.fails_somewhere
        else "true at every point"
        if slip.has_a_value
        else "without a value"
        for slip in slips()
    )
    print(dict(kinds), "proved:", sum(slip.proved for slip in slips()))
    assert kinds["refuted"] >= 0.95 * (kinds["refuted"] + kinds["false, not refuted"])


def test_the_wide_points_by_themselves_expose_most_false_slips():
    refuted = [slip for slip in slips() if slip.refuted]
    assert sum(slip.fails_somewhere for slip in refuted) >= 0.9 * len(refuted)
