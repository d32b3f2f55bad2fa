"""All that a reader should know before quoting a number."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from symbound.bounds.decimals import as_text, rounded
from symbound.bounds.fields import BOUNDS
from symbound.bounds.spelling import is_command_line, option

if TYPE_CHECKING:
    from symbound.bounds.result import Bound

_FLOAT_DIGITS = 6
_MATRICES = {"hessian": "the Hessian", "noise": "the noise covariance"}


def notices(bound: Bound) -> list[str]:
    notes = [*bound.remarks, *_on_the_risk(bound), *_on_delta(bound), *_on_damping(bound)]
    if not np.all(bound.stable):
        notes.append(
            f"Unstable{share(bound, np.logical_not(bound.stable))}: the learning rate is too large, since SGD settles "
            f"only for η < 2/λ_max(A) = {span(bound.lr_limit)}. The theorems then describe no run of SGD."
        )
    vacuous = {name: flags for name, flags in bound.vacuous.items() if flags is not None and np.any(flags)}
    if vacuous:
        names = "; ".join(BOUNDS[name] + share(bound, flags) for name, flags in vacuous.items())
        notes.append(f"Vacuous, as a loss in [0, 1] never exceeds 1: {names}.")
    if np.any(np.asarray(bound.batch_size) > bound.samples):
        notes.append("A batch is larger than the sample, which makes sense only if it is drawn with replacement.")
    if bound.prior_std is None:
        notes.append(
            "The paper centres its prior on the minimum that training found, which PAC-Bayes does not allow. For a "
            f"prior chosen before training, give the distance from its mean ({option('distance')} or "
            f"{option('minimum')})."
        )
    elif bound.risk:
        notes.append("Quote a bound with a fixed prior. The others centre theirs on θ*, which depends on the data.")
    return notes


def _on_the_risk(bound: Bound) -> Iterator[str]:
    if not bound.risk:
        return
    yield "Each risk is that of the posterior Q, a Gaussian round the trained weights, and not that of the weights."
    if bound.monte_carlo:
        return
    yield (
        "The empirical risk that was given must be Q's too: the mean over draws from Q, which can be far above the "
        f"trained model's error. {'In Python, give' if is_command_line() else 'Give'} empirical_risk a function of "
        "the parameters to have it estimated."
    )
    if any(np.any(values != np.ravel(values)[0]) for values in (bound.ratio, *bound.damping.values())):
        yield "Q changes along this sweep, so that one empirical risk holds only in the settings whose Q it covers."


def _on_delta(bound: Bound) -> Iterator[str]:
    if bound.monte_carlo:
        yield (
            f"Q's empirical risk is bounded from {bound.draws:,} draws. Half of δ pays for the Monte Carlo error"
            f"{', in all settings at once' * bound.is_sweep}."
        )
    if bound.priors > 1:
        yield (
            f"The bounds for a fixed prior share δ among {bound.priors} values of σ, by a union bound, so the best may "
            "be quoted if the values were chosen before the data."
        )


def _on_damping(bound: Bound) -> Iterator[str]:
    outweighed = []
    for role, weights in bound.damping_weight.items():
        if weights is not None and np.any(heavy := np.ma.filled(np.ma.asarray(weights) > 0.5, False)):
            amount = share(bound, heavy) or f" (it makes up {min(weights, 1):.0%} of an eigenvalue, on average)"
            outweighed.append(_MATRICES[role] + amount)
    if outweighed:
        yield (
            f"The damping outweighs {' and '.join(outweighed)}. The bound holds for the Q that it makes, which is far "
            "from where SGD settles, and may predict much worse than the model."
        )


def share(bound: Bound, flags: Any) -> str:
    count = np.count_nonzero(np.broadcast_to(np.ma.filled(flags, False), np.shape(bound.stable)))
    return f" in {count} of {np.size(bound.stable)} settings" if bound.is_sweep else ""


def span(values: Any) -> str:
    """One number, or the range of several."""
    present = np.ma.compressed(values).tolist()
    low, high = min(present), max(present)
    return number(low) if low == high else f"{number(low)} to {number(high)}"


def number(value: Any, up: bool = False) -> str:
    if value is None:
        return "none"
    if isinstance(value, Decimal | Fraction):
        return as_text(value)
    if isinstance(value, int):
        return str(value)
    return f"{float(rounded(Fraction(value), _FLOAT_DIGITS, up)):.{_FLOAT_DIGITS}g}"
