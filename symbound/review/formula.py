"""The verdict on one fact. `check`, a `Derivation` and a document all come through `judge`."""

from collections.abc import Callable, Sequence

from symbound.checking.goals import check
from symbound.elaborate.reading import Reading
from symbound.elaborate.substitution import replace
from symbound.goal import Goal
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact
from symbound.review import constants, densities, functions, guesses, hints, member_needs, random_counts
from symbound.verdict import Status, Verdict

Rule = Callable[[Verdict, Goal, Reading], Verdict]

GUESSES: tuple[Rule, ...] = (
    guesses.hidden_mismatch,
    guesses.inferred_shapes,
    guesses.equal_sizes,
    random_counts.held_fixed_by_a_proof,
    member_needs.within_their_ranges,
    guesses.witness_in_range,
    guesses.proof_in_range,
    guesses.whole_domain_of_gamma,
    guesses.missing_values,
    functions.missing_derivatives,
    guesses.one_shape_in_a_chain,
    guesses.variable_among_members,
    guesses.undeclared_letters,
    guesses.presumed_constants,
    constants.presumed_under_means,
)
HINTS: tuple[Rule, ...] = (
    hints.unsaid_symmetry_or_size,
    hints.other_member_of_a_sequence,
    functions.failing_start,
    hints.unknown_terms,
    hints.slip_round_unknown_terms,
)
_AT_A_GLANCE = 0.01  # of the work budget
_OTHER_LAYOUT = (
    "by convention a derivative has the shape of its variable (denominator layout), "
    "and these shapes fit only in the numerator layout: transpose the derivative"
)


def judge(goal: Goal, reading: Reading, *, own_layout: bool = True) -> Verdict:
    """A document may follow another layout of derivatives than our own."""
    if not goal.claim.fits and _fits_with_row_gradients(goal.claim):
        if own_layout:
            return review(Verdict(Status.MALFORMED, goal.claim, message=_OTHER_LAYOUT), goal, reading)
        return Verdict(Status.OPEN, goal.claim, message=_OTHER_LAYOUT, inferred=reading.inferred)
    goal = prepared(goal, reading)
    outcome = check(goal._replace(effort=min(goal.effort, _worth(goal, is_in_a_document=not own_layout))))
    outcome = densities.one_joint_law(outcome, goal, reading)
    outcome = outcome if own_layout else densities.table_in_a_document(outcome, goal)
    return review(outcome, goal, reading, GUESSES + HINTS)


def prepared(goal: Goal, reading: Reading) -> Goal:
    """With what the reading presumes."""
    goal = functions.with_presumed_derivatives(goal)
    return constants.with_constants(guesses.with_presumed_limits(goal, reading), reading)


def review(verdict: Verdict, goal: Goal, reading: Reading, rules: Sequence[Rule] = GUESSES) -> Verdict:
    for rule in rules:
        verdict = rule(verdict, goal, reading)
    return verdict


def _worth(goal: Goal, is_in_a_document: bool) -> float:
    """Most inequalities of a document are false without their context, which samples show sooner than a search."""
    if is_in_a_document and goal.claim.fits:
        from symbound.checking.prospects import is_hopeless  # brings in NumPy

        if is_hopeless(goal.claim, [premise.fact for premise in (*goal.premises, *goal.reserve)]):
            return _AT_A_GLANCE
    return hints.LONG_SHOT if _has_lone_unknowns(goal) else 1.0


def _has_lone_unknowns(goal: Goal) -> bool:
    """Whether the sides differ in opaque terms, of which no premise speaks."""
    lone = hints.lone_unknowns(goal.claim)
    sides = [side for premise in (*goal.premises, *goal.reserve) for side in premise.fact[1:]] if lone else []
    is_general = any(variable.op in t.EVERY for side in sides for variable in side.free)
    return bool(lone) and not is_general and set(t.subterms(*sides)).isdisjoint(lone)


def _fits_with_row_gradients(fact: Fact) -> bool:
    """Many authors use the other layout, in which a gradient has the shape of its variable's transpose."""
    relation, *sides = fact
    gradients = [part for part in t.subterms(*sides) if part.op == "diff" and part.args[1].shape != t.SCALAR]
    for gradient in hints.outermost(gradients):
        sides = [replace(side, gradient, t.transpose(gradient)) for side in sides]
    return Fact(relation, *sides).fits
