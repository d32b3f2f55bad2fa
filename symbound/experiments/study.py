"""Real SGD beside the theory: its covariance, and its generalization gap."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from symbound.bounds.api import bound
from symbound.experiments.logistic import Logistic, sgd
from symbound.experiments.process import predicted


@dataclass(frozen=True)
class Run:
    """One setting. `discrete` is None where that theory has no stationary covariance."""

    lr: float
    batch_size: int
    measured: np.ndarray
    continuous: np.ndarray
    discrete: np.ndarray | None
    drift: float  # from θ* to the mean iterate
    noise_growth: float  # tr C where SGD goes, over tr C at θ*

    @property
    def ratio(self) -> float:
        return self.batch_size / self.lr


def run(model: Logistic, lr: float, batch_size: int, **options: Any) -> Run:
    thetas = sgd(model, lr, batch_size, **options)
    stable = lr * np.linalg.eigvalsh(model.A)[-1] < 2
    noise = np.mean([model.gradients(theta).var(axis=0).sum() for theta in thetas[:: max(1, len(thetas) // 999)]])
    return Run(
        lr,
        batch_size,
        measured=np.cov(thetas, rowvar=False),
        continuous=predicted(model.A, model.C, lr, batch_size),
        discrete=predicted(model.A, model.C, lr, batch_size, discrete=True) if stable else None,
        drift=float(np.linalg.norm(thetas.mean(axis=0) - model.minimum)),
        noise_growth=float(noise / np.trace(model.C)),
    )


def gaps(models: Sequence[Logistic], rates: Sequence[float], batch_size: int, delta: float) -> dict[str, np.ndarray]:
    """Measured 0-1 losses and the bounds on their difference, with a row for each model and a column for each rate.

    The fixed prior is N(0, I). `kl` is the bound on the risk under that prior, less the training error.
    """
    rows = [[_gaps(model, lr, batch_size, delta) for lr in rates] for model in models]
    return {name: np.array([[cell[name] for cell in row] for row in rows]) for name in rows[0][0]}


def _gaps(model: Logistic, lr: float, batch_size: int, delta: float) -> dict[str, float]:
    train, held_out = model.errors(sgd(model, lr, batch_size, runs=16, length=2))
    theory = bound(
        model.A,
        model.C,
        lr=lr,
        batch_size=batch_size,
        samples=len(model.train),
        delta=delta,
        empirical_risk=train,
        minimum=model.minimum,
    )
    measured = {"train": train, "held_out": held_out, "measured": held_out - train}
    return measured | theory.gap | {"kl": theory.kl["theorem1_prior"] - train}


class Table:
    """Columns that a notebook typesets. Few digits are shown, so that the output is the same on every machine."""

    def __init__(self, columns: Mapping[str, Iterable[Any]], digits: int = 3) -> None:
        def cell(value: Any) -> str:
            return "none" if value is None else f"{value:.{digits}g}" if isinstance(value, float) else str(value)

        self.rows = [list(columns), *zip(*(map(cell, column) for column in columns.values()), strict=True)]

    def _repr_markdown_(self) -> str:
        head, *body = self.rows
        return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["--:"] * len(head), *body))

    def __repr__(self) -> str:
        return "\n".join("\t".join(row) for row in self.rows)


def covariance_table(runs: Sequence[Run]) -> Table:
    return Table(
        {
            "η": [run.lr for run in runs],
            "batch size": [run.batch_size for run in runs],
            "k": [run.ratio for run in runs],
            "tr Σ, measured": [np.trace(run.measured) for run in runs],
            "continuous": [np.trace(run.continuous) for run in runs],
            "discrete": [None if run.discrete is None else np.trace(run.discrete) for run in runs],
            "noise grew by": [f"{run.noise_growth:.2f}×" for run in runs],
            "mean moved by": [f"{run.drift:.2f}" for run in runs],
        }
    )


def gap_table(ratios: Sequence[float], found: Mapping[str, np.ndarray]) -> Table:
    titles = {
        "train": "training error",
        "held_out": "held-out error",
        "measured": "gap",
        "theorem1": "Theorem 1",
        "theorem2": "Theorem 2",
        "theorem1_prior": "fixed prior",
        "kl": "fixed prior, kl",
    }
    means = {title: [f"{mean:.3f}" for mean in found[name].mean(axis=0)] for name, title in titles.items()}
    return Table({"k": list(ratios), **means})
