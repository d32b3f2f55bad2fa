"""The quantities that `symbound bound` evaluates, each cut out of a checked statement. Importing this proves nothing.

Where one is put together from two statements, it is by substituting a side of one for the same side in the other.
"""

from typing import Any, NamedTuple

from symbound.derivations.beyond import best_ratio as best
from symbound.derivations.beyond import discrete, exact, noncommuting, pac_bayes_kl, prior

from symbound.derivation import Result
from symbound.derivations import corollary1, lemma1, lemma2, lemma3, setting, theorem1
from symbound.notation import ordinary, scalar


class Formula(NamedTuple):
    expr: Any
    given: tuple[Any, ...]  # the hypotheses that evaluating it needs
    result: Result  # the statement that it comes from


_divergence, _distance = scalar("D"), scalar("r")

# Plain SymPy symbols, as arguments for `lambdify`. D is any divergence, and `distance` is ‖θ* − θ₀‖.
A, C, Sigma, eta, S, N, delta = (
    ordinary(symbol)
    for symbol in (setting.A, setting.C, setting.Sigma, setting.eta, setting.S, setting.N, setting.delta)
)
sigma, theta_star, theta_0 = map(ordinary, (prior.sigma, prior.theta_star, prior.theta_0))
D, distance = ordinary(_divergence), ordinary(_distance)

lyapunov, discrete_lyapunov, stable = lemma2.eq23.statement, discrete.lyapunov.statement, discrete.stable.statement

_sample = (setting.sample.statement, setting.can_fail.statement, setting.can_hold.statement)
_model = tuple(one.statement for one in (setting.minimum, setting.noise, setting.rate, setting.batch))
_closed = (*_model, lemma3.full_rank.statement)
_spread = (setting.spread.statement,)
_continuous = (*_model, *_spread, lyapunov)
_discrete = (*_model, *_spread, stable, discrete_lyapunov)
_width = (prior.width.statement,)


def _right(result: Result, *given: Any) -> Formula:
    free = {lemma1.D: _divergence, prior.distance: _distance}
    return Formula(result.statement.rhs.xreplace(free), given, result)


def _left(result: Result, *given: Any) -> Formula:
    return Formula(result.statement.lhs, given, result)


def _gap(result: Result, *given: Any) -> Formula:
    """What a bound adds to the empirical risk."""
    _, gap = _right(result).expr.args
    return Formula(gap, (*given, *_sample), result)


def _gap_at_best(bound: Result, numerator: Any, value: Result, *given: Any) -> Formula:
    return Formula(_gap(bound).expr.xreplace({numerator: value.statement.rhs}), (*given, *_sample), value)


theorem1_gap = _gap(theorem1.bound, *_continuous)
theorem2_gap = _gap(noncommuting.bound, *_closed)
mcallester_gap = _gap(lemma1.mcallester)
kl_budget = _right(pac_bayes_kl.pac_bayes_kl, *_sample)

gaussian_divergence = _right(theorem1.eq30.conclusion, *_spread)
divergence = _right(exact.divergence, *_continuous)
divergence_bound = _right(noncommuting.divergence, *_closed)

assumption1_left, assumption1_right = (side(lemma3.assumption1, *_continuous) for side in (_left, _right))
assumption2_left, assumption2_right = (side(corollary1.assumption2, *_model) for side in (_left, _right))

best_ratio = Formula(best.k_star.body, _model, best.least1)
theorem1_best_gap = _gap_at_best(theorem1.bound, best.in_sigma.statement.rhs, best.value1, *_continuous)
theorem2_best_gap = _gap_at_best(noncommuting.bound, corollary1.I.body, best.value2, *_closed)

prior_divergence = _right(prior.divergence, *_spread, *_width)
prior_divergence_bound = _right(prior.closed_divergence, *_closed, *_width)
prior_gap = _gap(prior.closed_bound, *_closed, *_width)

discrete_trace = _right(discrete.trace, *_model, stable)
discrete_divergence = _right(discrete.divergence, *_discrete)
discrete_gap = _gap(discrete.bound, *_discrete)
