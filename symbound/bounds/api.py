"""`symbound.bound`."""

from collections.abc import Callable
from typing import Any, Literal

from symbound.bounds import settings as ranges
from symbound.bounds.model import Model
from symbound.bounds.result import Bound
from symbound.bounds.spelling import option
from symbound.bounds.sweep import evaluate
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
    draws: int = 1000,
    seed: int = 0,
    discrete: bool = False,
    prior_std: Any = None,
    distance: Any = None,
    minimum: Any = None,
    prior_mean: Any = None,
    digits: int | None = None,
    decimal: Literal["point", "comma"] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Bound:
    """The proved bounds on the risk of the posterior Q, the Gaussian round a minimum that SGD settles in.

    A matrix is a path, an array, a tensor, a `LinearOperator`, a vector (its diagonal) or a structured matrix.
    `gradients` stands in for `noise`: a path, an array with a row for each example, or an iterable of such arrays;
    `samples` then defaults to their number. `damping` adds that multiple of I.

    `empirical_risk` adds the bounds on Q's risk itself, by PAC-Bayes-kl too. A number must be Q's empirical risk, and
    not the trained model's. A function takes a NumPy vector of parameters and returns their empirical risk in [0, 1].
    It is averaged over `draws` draws from Q round `minimum`, and half of δ pays for the Monte Carlo error.

    `distance`, or else the vectors `minimum` and `prior_mean` (the origin by default), add the bounds for a prior that
    is chosen before training, with the standard deviation `prior_std` (1 by default). `discrete` adds discrete time.

    Sequences for `damping`, `prior_std`, `batch_size` and `lr` make a sweep over all combinations. The priors share δ.

    `progress(done, total)` is called as a file of gradients is read, and then as Q is drawn from or the kl bounds of a
    sweep are found. Without it, the draws show a bar on a terminal or in Jupyter.

    With `digits`, inputs are exact and each result has that many right digits. A float in an array is then its
    binary value, and a scalar such as 0.1 is the decimal. Bad input raises `InputError`.
    """
    if hessian is None:
        raise InputError("the Hessian is missing")
    if (noise is None) == (gradients is None):
        raise InputError("give either the noise covariance or per-example gradients, and not both")
    if samples is None and gradients is None:
        raise InputError(f"the number of samples is missing ({option('samples')})")
    if distance is not None and minimum is not None:
        raise InputError("give either the distance from the prior's mean or the minimum, and not both")
    if minimum is None and prior_mean is not None:
        raise InputError(f"the prior's mean needs the minimum to be measured against ({option('minimum')})")
    if callable(empirical_risk) and minimum is None:
        raise InputError(f"a function for the empirical risk needs the centre of Q ({option('minimum')})")
    fixed_prior = distance is not None or minimum is not None
    if prior_std is not None and not fixed_prior:
        options = f"{option('distance')}, or {option('minimum')}"
        raise InputError(f"a fixed prior needs its distance from the minimum ({options})")
    if damping_on not in _DAMPED or decimal not in _DECIMAL_MARKS:
        raise InputError("damping_on is 'both', 'hessian' or 'noise', and decimal is 'point', 'comma' or None")

    exact = digits is not None
    checked: dict[str, Any] = {
        "digits": int(ranges.DIGITS.one(digits)) if exact else None,
        "lr": ranges.LR.several(lr, exact),
        "batch_size": ranges.BATCH_SIZE.several(batch_size, exact),
        "delta": ranges.DELTA.single(delta, exact),
        "empirical_risk": None if callable(empirical_risk) else ranges.RISK.optional(empirical_risk, exactly=True),
        "risk_function": empirical_risk if callable(empirical_risk) else None,
        "draws": int(ranges.DRAWS.one(draws)),
        "seed": int(ranges.SEED.one(seed)),
        "prior_std": ranges.PRIOR_STD.several(1 if prior_std is None else prior_std, exact) if fixed_prior else None,
        "damping": ranges.DAMPING.several(damping, exact),
        "damped": _DAMPED[damping_on],
    }
    samples, distance = ranges.SAMPLES.optional(samples, exact), ranges.DISTANCE.optional(distance, exact)
    is_damped = {role: role in checked["damped"] and bool(checked["damping"].all()) for role in _DAMPED["both"]}

    model = Model(exact, _DECIMAL_MARKS[decimal])
    sources = {"hessian": hessian, "noise": noise, "gradients": gradients, "minimum": minimum, "prior_mean": prior_mean}
    try:
        model.load(sources, is_damped, progress)
        settings = ranges.Settings(samples=int(samples or model.examples or 0), discrete=discrete, **checked)
        return evaluate(model, settings, distance, progress)
    except MemoryError:
        raise InputError(
            "the matrices are too large for memory. Give their diagonals as single columns, or structured matrices"
        ) from None
