"""The bounds for one model, at one setting or over a sweep."""

from __future__ import annotations

import csv
import io
from dataclasses import dataclass, fields
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from symbound.bounds.decimals import as_text

BOUNDS = {
    "theorem1": "Theorem 1",
    "theorem2": "Theorem 2",
    "discrete": "discrete time",
    "theorem1_prior": "Theorem 1, fixed prior",
    "theorem2_prior": "Theorem 2, fixed prior",
    "discrete_prior": "discrete time, fixed prior",
}
_BY_SETTING = (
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
)


@dataclass(frozen=True, repr=False, eq=False)
class Bound:
    """Computed numbers are floats or, with `digits`, Decimals. A value that does not exist is None, or masked.

    In a sweep, what depends on the setting is an array with an axis for the batch sizes, then one for the learning
    rates. The dictionaries from `gap` to `vacuous` have the keys of `BOUNDS`.
    """

    gap: dict[str, Any]  # the square-root terms
    divergence: dict[str, Any]  # from the prior; for Theorem 2, an upper bound on it
    risk: dict[str, Any]  # the empirical risk plus the gap
    kl: dict[str, Any]  # the bounds on the risk by PAC-Bayes-kl, rounded up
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
    empirical_risk: Fraction | None
    prior_std: Fraction | None
    distance: Any
    digits: int | None
    remarks: tuple[str, ...]  # on how the input was read, and on what was left out

    @property
    def is_sweep(self) -> bool:
        return isinstance(self.stable, np.ndarray)

    @property
    def notices(self) -> list[str]:
        """All that a reader should know before quoting a number."""
        from symbound.bounds.text import notices

        return notices(self)

    def columns(self) -> dict[str, list[Any]]:
        """What depends on the setting, with an entry for each. `pandas.DataFrame` takes it."""
        count = np.size(self.stable)
        found: dict[str, list[Any]] = {}
        for name in _BY_SETTING:
            value = getattr(self, name)
            parts = {f"{name}_{key}": part for key, part in value.items()} if isinstance(value, dict) else {name: value}
            for title, part in parts.items():
                found[title] = [None] * count if part is None else np.ravel(part).tolist()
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
        values = {field.name: getattr(self, field.name) for field in fields(self) if field.name != "remarks"}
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


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(part) for key, part in value.items()}
    if isinstance(value, np.ndarray | list):
        return [_plain(part) for part in (value if isinstance(value, list) else value.ravel().tolist())]
    return as_text(value) if isinstance(value, float | Decimal | Fraction) else value
