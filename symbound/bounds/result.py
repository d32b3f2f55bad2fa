"""The bounds for one model, at one setting or over a sweep."""

from __future__ import annotations

import csv
import io
from dataclasses import dataclass, field, fields, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from symbound.bounds.decimals import as_text
from symbound.bounds.limits import require_room_for_draws
from symbound.bounds.posterior import Posterior
from symbound.bounds.settings import DRAWS, SEED
from symbound.errors import InputError
from symbound.numerics import damped

BY_SETTING = (
    "batch_size",
    "lr",
    "ratio",
    "gap",
    "risk",
    "kl",
    "divergence",
    "vacuous",
    "trace",
    "assumption2",
    "stable",
    "damping",
    "prior_std",
    "empirical_risk",
    "monte_carlo",
)
BY_DAMPING = ("assumption1", "best_ratio", "best_gap", "lr_limit", "damping_weight")


@dataclass(frozen=True, repr=False, eq=False)
class Bound:
    """Bounds on the risk of the posterior Q, a Gaussian round the trained weights.

    Computed numbers are floats or, with `digits`, Decimals. A value that does not exist is None, or masked. In a sweep,
    what depends on the setting is an array with an axis for each of damping, prior_std, batch_size and lr that is
    swept, in that order. The dictionaries from `gap` to `vacuous` have the keys of `BOUNDS`.
    """

    gap: dict[str, Any]  # the square-root terms
    divergence: dict[str, Any]  # from the prior; for Theorem 2, an upper bound on it
    risk: dict[str, Any]  # bounds on Q's risk: its empirical risk plus the gap
    kl: dict[str, Any]  # bounds on Q's risk by PAC-Bayes-kl, rounded up
    vacuous: dict[str, Any]  # whether the gap, with the empirical risk if there is one, reaches 1
    trace: dict[str, Any]  # of Σ, in continuous and in discrete time
    assumption1: dict[str, Any]  # holds; defect = ‖AΣ − ΣA‖/‖AΣ‖
    assumption2: dict[str, Any]  # holds; margin = d − tr Σ
    best_ratio: Any  # k*
    best_gap: dict[str, Any]  # the gaps of the two theorems at k*
    stable: Any
    lr_limit: Any  # 2/λ_max(A)
    dimension: int
    batch_size: Any
    lr: Any
    ratio: Any
    samples: int
    delta: Fraction
    empirical_risk: Any  # of Q, as given, or the upper limit from the draws
    prior_std: Any
    distance: Any
    digits: int | None
    remarks: tuple[str, ...]  # on how the input was read, and on what was left out
    damping: dict[str, Any] = field(default_factory=dict)  # of hessian and noise
    damping_weight: dict[str, Any] = field(default_factory=dict)  # its mean share of an eigenvalue of each
    priors: int = 0  # how many share δ
    draws: int | None = None
    monte_carlo: dict[str, Any] = field(default_factory=dict)  # Q's empirical risk: mean; upper; each with _discrete
    _matrices: tuple[Any, ...] = ()  # A and C before damping
    _order: Any = ...  # an index that puts their parameters in the order of the minimum

    @property
    def is_sweep(self) -> bool:
        return isinstance(self.stable, np.ndarray)

    @property
    def notices(self) -> list[str]:
        """All that a reader should know before quoting a number."""
        from symbound.bounds.notices import notices

        return notices(self)

    def at(self, *index: int) -> Bound:
        """One setting of a sweep. Its bounds keep their share of δ."""
        shape = np.shape(self.stable)
        if len(index) != len(shape) or not all(-size <= at < size for at, size in zip(index, shape, strict=True)):
            raise InputError(f"{index} is no setting of a sweep of the shape {shape}")
        return replace(self, **{name: _picked(getattr(self, name), index) for name in (*BY_SETTING, *BY_DAMPING)})

    def tightest(self) -> dict[str, Any]:
        """The best kind of bound that there is, for a fixed prior if there is one."""
        table = self.kl or self.risk or self.gap
        suffix = "" if self.prior_std is None else "_prior"
        return {name: values for name, values in table.items() if name.endswith(suffix) and values is not None}

    def best(self) -> Bound:
        """The setting that has the least of the `tightest` bounds."""
        least = np.ma.stack([np.ma.asarray(values).astype(float) for values in self.tightest().values()]).min(axis=0)
        return self.at(*map(int, np.unravel_index(np.ma.argmin(least), np.shape(self.stable))))

    def sample(self, count: int, seed: int = 0, discrete: bool = False) -> np.ndarray:
        """Draws from Q about its centre, a row each: add the minimum θ* to them to get parameters.

        With `discrete`, Q is that of the bounds in discrete time.
        """
        if self.is_sweep:
            raise InputError("each setting of a sweep has its own Q: sample from result.best() or result.at(...)")
        if discrete and not self.stable:
            raise InputError("SGD is unstable at this learning rate, so there is no Q in discrete time")
        count, random = int(DRAWS.one(count)), np.random.default_rng(int(SEED.one(seed)))
        require_room_for_draws(count, self.dimension)
        shifted = zip(self._matrices, self.damping.values(), strict=True)
        hessian, noise = (damped(matrix, shift) if shift else matrix for matrix, shift in shifted)
        posterior = Posterior(hessian, noise, float(self.lr) if discrete else 0)
        draws = np.concatenate(list(posterior.batches(count, random)))
        draws *= np.sqrt(float(self.lr / self.batch_size))
        return draws[:, self._order]

    def columns(self) -> dict[str, list[Any]]:
        """What depends on the setting, with an entry for each. `pandas.DataFrame` takes it."""
        count = np.size(self.stable)
        found: dict[str, list[Any]] = {}
        for name in BY_SETTING:
            value = getattr(self, name)
            parts = {f"{name}_{key}": part for key, part in value.items()} if isinstance(value, dict) else {name: value}
            for title, part in parts.items():
                if isinstance(part, np.ndarray):
                    found[title] = part.ravel().tolist()
                elif part is not None or name not in ("prior_std", "empirical_risk"):
                    found[title] = [float(part) if isinstance(part, Fraction) and not self.digits else part] * count
        found["batch_size"] = [int(size) for size in found["batch_size"]]
        return found

    def to_csv(self) -> str:
        columns, output = self.columns(), io.StringIO()
        writer = csv.writer(output, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(zip(*map(_plain, columns.values()), strict=True))
        return output.getvalue()

    def to_json(self) -> dict[str, Any]:
        """Real numbers are decimal strings. In a sweep, what depends on the setting is a flat list."""
        names = [one.name for one in fields(self) if one.name != "remarks" and not one.name.startswith("_")]
        values = {name: getattr(self, name) for name in names}
        sizes = self.columns()["batch_size"]
        values["batch_size"] = sizes if self.is_sweep else sizes[0]
        return {"format": 1, **_plain(values), "notices": self.notices}

    def plot(self) -> Any:
        """A Matplotlib figure: curves against the ratio or, where both settings are swept, also a map."""
        from symbound.bounds.plot import sweep_figure

        return sweep_figure(self)

    def __repr__(self) -> str:
        from symbound.bounds.text import report

        return report(self)


def _picked(value: Any, index: tuple[int, ...]) -> Any:
    if isinstance(value, dict):
        return {key: _picked(part, index) for key, part in value.items()}
    if not isinstance(value, np.ndarray):
        return value
    return None if value[index] is np.ma.masked else np.asarray(value[index]).item()


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(part) for key, part in value.items()}
    if isinstance(value, np.ndarray | list):
        return [_plain(part) for part in (value if isinstance(value, list) else value.ravel().tolist())]
    return as_text(value) if isinstance(value, float | Decimal | Fraction) else value
