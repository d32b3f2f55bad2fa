"""Every notation that is read, in the order in which they are tried."""

from symbound.elaborate.context import Context
from symbound.elaborate.notation import (
    arrays,
    brackets,
    calls,
    declared_functions,
    derivatives,
    differentials,
    dots,
    events,
    extrema,
    functions,
    gaussians,
    information,
    integrals,
    letters,
    limits,
    linear_algebra,
    means,
    numbers,
    operator_scope,
    special_functions,
    sums,
    weighted_means,
)
from symbound.elaborate.resolver import Notations, Resolver
from symbound.syntax.usage import Usage

NOTATIONS = Notations(
    factors=(
        declared_functions.call,
        derivatives.derivative,
        weighted_means.weighted,
        information.under_masses,
        events.mean_given_event,
        means.statistic,
        events.probability_or_indicator,
        gaussians.density_or_divergence,
        limits.limit,
        extrema.extremum,
        sums.sum_or_extremum,
        functions.function,
        special_functions.special_function,
        linear_algebra.matrix_function,
        calls.increment,
        calls.call,
        letters.letter,
        numbers.number,
        integrals.integral,
        arrays.array,
        brackets.enclosed,
    ),
    wholes=(sums.require_indices_inside, dots.dotted, operator_scope.running_on),
    juxtaposed=differentials.note,
    joined=linear_algebra.joined,
)


def resolver_for(context: Context, usage: Usage, in_hypotheses: bool = False) -> Resolver:
    return Resolver(NOTATIONS, context, usage, in_hypotheses)
