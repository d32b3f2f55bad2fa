"""The scalar inputs, checked before any file is read."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from symbound.bounds.decimals import exact
from symbound.bounds.foreign import plain
from symbound.bounds.limits import MAX_CALLS, MAX_DIGITS, MAX_EXACT_SWEEP, MAX_SWEEP
from symbound.bounds.spelling import option
from symbound.errors import InputError


class Range(NamedTuple):
    """The values that an input may take. `holds` works on one number and on an array of them."""

    name: str
    words: str
    holds: Callable[[Any], Any]

    def one(self, value: Any) -> Fraction:
        value = plain(value, self.name)
        number = exact(value, self.name)
        if not self.holds(number):
            raise InputError(f"{self.name} must be {self.words}, and is {value}")
        return number

    def single(self, value: Any, exactly: bool) -> Fraction:
        """One value that, unless the work is exact, a float can stand for."""
        number = self.one(value)
        if not exactly:
            self.as_float(number)
        return number

    def optional(self, value: Any, exactly: bool) -> Fraction | None:
        return None if value is None else self.single(value, exactly)

    def several(self, values: Any, exactly: bool) -> np.ndarray:
        """Fractions, or floats. One value gives an array with no axis."""
        values = plain(values, self.name)
        if isinstance(values, str) or not isinstance(values, Iterable) or getattr(values, "ndim", 1) == 0:
            return self.several([values], exactly).reshape(())
        if isinstance(values, np.ndarray) and values.dtype in (np.float64, np.int64) and not exactly:
            is_plain = values.ndim == 1 and len(values) and np.isfinite(values).all()
            if is_plain and self.holds(values).all():
                return values.astype(float)
        numbers = [self.one(value) for value in values]
        if not numbers:
            raise InputError(f"{self.name} has no values")
        return np.array(numbers, object) if exactly else np.array([self.as_float(number) for number in numbers])

    def as_float(self, number: Fraction) -> float:
        if (number and not 1e-150 < number < 1e150) or not self.holds(float(number)):
            raise InputError(f"{self.name} is too extreme for floats; {option('digits')} works at high precision")
        return float(number)


def _whole(name: str) -> Range:
    return Range(name, "a whole number of 1 or more", lambda x: (x >= 1) & (x % 1 == 0))


LR = Range("the learning rate", "positive", lambda x: x > 0)
BATCH_SIZE, SAMPLES = _whole("the batch size"), _whole("the number of samples")
DELTA = Range("delta", "a probability strictly between 0 and 1", lambda x: 0 < x < 1)
DAMPING = Range("the damping", "0 or more", lambda x: x >= 0)
RISK = Range("the empirical risk", "between 0 and 1, as the loss must be", lambda x: 0 <= x <= 1)
PRIOR_STD = Range("the prior's standard deviation", "positive", lambda x: x > 0)
DISTANCE = Range("the distance from the prior's mean", "0 or more", lambda x: x >= 0)
DRAWS = _whole("the number of draws")
SEED = Range("the seed", "a whole number of 0 or more", lambda x: x >= 0 and x % 1 == 0)
DIGITS = Range("digits", f"a whole number from 1 to {MAX_DIGITS}", lambda x: 1 <= x <= MAX_DIGITS and x % 1 == 0)


@dataclass(frozen=True)
class Settings:
    """Each array has no axis, or one for a sweep."""

    damping: np.ndarray
    prior_std: np.ndarray | None  # None: the paper's prior alone
    batch_size: np.ndarray
    lr: np.ndarray
    damped: tuple[str, ...]  # hessian, noise or both
    samples: int
    delta: Fraction
    empirical_risk: Fraction | None  # given as a number
    risk_function: Any  # or to be averaged over draws; else None
    draws: int
    seed: int
    discrete: bool
    digits: int | None  # None: floats

    def __post_init__(self) -> None:
        limit = MAX_EXACT_SWEEP if self.digits or self.has_risk or self.damping.size > 1 else MAX_SWEEP
        if (count := math.prod(self.shape)) > limit:
            raise InputError(
                f"the sweep has {count:,} settings. The limit is {MAX_SWEEP:,}, or {MAX_EXACT_SWEEP:,} with digits, "
                "an empirical risk or several dampings"
            )
        if self.is_sampled and (calls := self.posteriors * self.draws) > MAX_CALLS:
            raise InputError(f"the empirical risk would be evaluated {calls:,} times. The limit is {MAX_CALLS:,}")

    @property
    def shape(self) -> tuple[int, ...]:
        priors = () if self.prior_std is None else self.prior_std.shape
        return self.damping.shape + priors + self.batch_size.shape + self.lr.shape

    @property
    def is_sampled(self) -> bool:
        return self.risk_function is not None

    @property
    def has_risk(self) -> bool:
        return self.empirical_risk is not None or self.is_sampled

    def shifts(self) -> Iterator[dict[str, Any]]:
        """For each damping, what is added to each matrix."""
        for amount in self.damping.ravel().tolist():
            yield {role: amount * (role in self.damped) for role in ("hessian", "noise")}

    # How δ is spent. PAC-Bayes holds for all posteriors at once, so a choice among them is free. A choice among
    # priors is not, and each posterior's Monte Carlo estimate may fail on its own.

    @property
    def priors(self) -> int:
        return 0 if self.prior_std is None else len(set(self.prior_std.ravel().tolist()))

    @property
    def posteriors(self) -> int:
        return self.damping.size * self.batch_size.size * self.lr.size * (2 if self.discrete else 1)

    @property
    def delta_of_theorem(self) -> Fraction:
        return self.delta / 2 if self.is_sampled else self.delta

    @property
    def delta_per_prior(self) -> Fraction:
        return self.delta_of_theorem / max(self.priors, 1)

    @property
    def delta_per_posterior(self) -> Fraction:
        return (self.delta - self.delta_of_theorem) / self.posteriors
