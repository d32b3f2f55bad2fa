"""The empirical risk of Q, from a function that gives the empirical risk of one vector of parameters."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from symbound.bounds.foreign import plain
from symbound.bounds.kl import kl_inverse_floats
from symbound.bounds.model import Model
from symbound.bounds.posterior import Posterior
from symbound.bounds.settings import Settings
from symbound.errors import InputError
from symbound.numerics import inputs
from symbound.numerics.float64 import floats


class Estimate(NamedTuple):
    """With a row for each batch size and a column for each learning rate."""

    mean: np.ndarray
    upper: np.ndarray  # wrong with a probability of at most `Settings.delta_per_posterior`


def upper_limit(mean: float, draws: int, delta: Fraction) -> float:
    """Chernoff's bound: the mean of m independent values in [0, 1] falls to q < p with probability ≤ e^(−m kl(q‖p))."""
    budget = (math.log(delta.denominator) - math.log(delta.numerator)) / draws * (1 + 1e-9)  # rounded up
    return float(kl_inverse_floats(Fraction(mean), np.array([budget]))[0])


def estimate(
    model: Model, settings: Settings, rates: np.ndarray, discrete: bool, advance: Callable[[int], None]
) -> Estimate:
    """All settings scale the same normal numbers. A union bound needs no independence, and curves come out smooth."""
    matrices = model.values["hessian"], model.values["noise"]
    centre = inputs.array(model.values["minimum"], floats).ravel()
    continuous = None if discrete else Posterior(*matrices)
    means = np.empty((settings.batch_size.size, len(rates)))
    for column, rate in enumerate(map(float, rates)):
        posterior = continuous or Posterior(*matrices, step=rate)
        scales = np.sqrt(rate / settings.batch_size.ravel().astype(float))
        risks = np.empty((settings.draws, len(scales)))
        batches = posterior.batches(settings.draws, np.random.default_rng(settings.seed))
        for number, offset in enumerate(row for batch in batches for row in batch):
            for row, scale in enumerate(scales):
                theta = (centre + scale * offset)[model.callers_order]
                risks[number, row] = _checked(settings.risk_function(theta), number)
            advance(len(scales))
        means[:, column] = [min(math.fsum(values) / settings.draws, 1) for values in risks.T]
    limits = [upper_limit(mean, settings.draws, settings.delta_per_posterior) for mean in means.flat]
    return Estimate(means, np.reshape(limits, means.shape))


def _checked(risk: Any, number: int) -> float:
    value: Any = risk if isinstance(risk, float) else plain(risk, "the empirical risk")
    try:
        if isinstance(value, str) or np.iscomplexobj(value) or np.size(value) != 1:
            raise TypeError
        value = float(np.asarray(value).item())
    except (TypeError, ValueError):
        found = f"the shape {value.shape}" if getattr(value, "ndim", 0) else f"a {type(risk).__name__}"
        raise InputError(f"the function for empirical_risk must return one number, and returned {found}") from None
    if not 0 <= value <= 1:
        raise InputError(
            f"the function for empirical_risk returned {value} at draw {number + 1}. The loss must lie in [0, 1], as "
            "an error rate does and a cross-entropy does not"
        )
    return value
