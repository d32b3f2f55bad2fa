"""`symbound.bound`."""

from collections.abc import Callable
from typing import Any, Literal

from symbound.bounds import settings as ranges
from symbound.bounds.evaluation import evaluate
from symbound.bounds.model import Model
from symbound.bounds.result import Bound
from symbound.errors import InputError

_DAMPED = {"both": ("hessian", "noise"), "hessian": ("hessian",), "noise": ("noise",)}
_DECIMAL_MARKS = {None: None, "point": ".", "comma": ","}


def bound(
    hessian: Any,
    noise: Any = None,
    *,
    lr: Any,
    batch_size: Any,
    delta: Any,
    samples: Any = None,
    gradients: Any = None,
    damping: Any = 0,
    damping_on: Literal["both", "hessian", "noise"] = "both",
    empirical_risk: Any = None,
    discrete: bool = False,
    prior_std: Any = None,
    distance: Any = None,
    minimum: Any = None,
    prior_mean: Any = None,
    digits: int | None = None,
    decimal: Literal["point", "comma"] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Bound:
    """The proved generalization bounds for SGD near a minimum with this Hessian and this gradient noise.

    A matrix is a path, an array, a vector (its diagonal) or a structured matrix. `gradients` stands in for `noise`:
    a path, an array with a row for each example, or an iterable of such arrays; `samples` then defaults to their
    number. Sequences for `lr` and `batch_size` make a sweep over all pairs. `damping` adds that multiple of I.

    `empirical_risk` adds the bounds on the risk itself, by PAC-Bayes-kl too, and `discrete` those of discrete time.
    `distance`, or else the vectors `minimum` and `prior_mean` (the origin by default), add those for a prior that is
    chosen before training, with the standard deviation `prior_std` (1 by default).

    `progress(done, total)` is called as a file of gradients is read, and then as the kl bounds of a sweep are found.

    With `digits`, inputs are exact and each result has that many right digits. A float in an array is then its
    binary value, and a scalar such as 0.1 is the decimal. Bad input raises `InputError`.
    """
    if hessian is None:
        raise InputError("the Hessian is missing")
    if (noise is None) == (gradients is None):
        raise InputError("give either the noise covariance or per-example gradients, and not both")
    if samples is None and gradients is None:
        raise InputError("the number of samples is missing (--samples)")
    if distance is not None and minimum is not None:
        raise InputError("give either the distance from the prior's mean or the minimum, and not both")
    if minimum is None and prior_mean is not None:
        raise InputError("the prior's mean needs the minimum to be measured against (--minimum)")
    fixed_prior = distance is not None or minimum is not None
    if prior_std is not None and not fixed_prior:
        raise InputError("a fixed prior needs its distance from the minimum (--distance, or --minimum)")
    if damping_on not in _DAMPED or decimal not in _DECIMAL_MARKS:
        raise InputError("damping_on is 'both', 'hessian' or 'noise', and decimal is 'point', 'comma' or None")

    exact = digits is not None
    checked: dict[str, Any] = {
        "digits": int(ranges.DIGITS.one(digits)) if exact else None,
        "lr": ranges.LR.several(lr, exact),
        "batch_size": ranges.BATCH_SIZE.several(batch_size, exact),
        "delta": ranges.DELTA.single(delta, exact),
        "empirical_risk": ranges.RISK.optional(empirical_risk, exactly=True),
        "prior_std": ranges.PRIOR_STD.single(1 if prior_std is None else prior_std, exact) if fixed_prior else None,
    }
    samples, distance = ranges.SAMPLES.optional(samples, exact), ranges.DISTANCE.optional(distance, exact)
    damping = ranges.DAMPING.single(damping, exact)
    shifts = {role: damping * (role in _DAMPED[damping_on]) for role in _DAMPED["both"]}

    model = Model(exact, _DECIMAL_MARKS[decimal])
    sources = {"hessian": hessian, "noise": noise, "gradients": gradients, "minimum": minimum, "prior_mean": prior_mean}
    try:
        model.load(sources, shifts, progress)
        settings = ranges.Settings(samples=int(samples or model.examples or 0), discrete=discrete, **checked)
        return evaluate(model, settings, distance, progress)
    except MemoryError:
        raise InputError(
            "the matrices are too large for memory. Give their diagonals as single columns, or structured matrices"
        ) from None
