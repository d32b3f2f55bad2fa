"""The figures of the notebooks."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

import symbound.derivations.formulas as F
from symbound.bounds.fields import BOUNDS
from symbound.bounds.kl import kl_inverse
from symbound.bounds.plot import BLUE, GREEN, GREY, ORANGE, RED, draw_map, new_figure, title
from symbound.bounds.result import Bound
from symbound.experiments.process import paths, predicted
from symbound.experiments.study import Run
from symbound.numerics import lambdify

_RATIO = r"$k = |S|/\eta$"
_BY_ROOT = "by McAllester's square root"


def ellipse(covariance: np.ndarray, mass: float = 0.95) -> np.ndarray:
    """The two coordinates of the curve that holds this much of a centred Gaussian in the plane."""
    angles = np.linspace(0, 2 * np.pi, 200)
    return np.sqrt(-2 * np.log1p(-mass)) * np.linalg.cholesky(covariance) @ np.array([np.cos(angles), np.sin(angles)])


def _plane(axes: Any, heading: str, reach: float) -> None:
    axes.set(aspect="equal", xlim=(-reach, reach), ylim=(-reach, reach), xlabel=r"$\theta_1$", ylabel=r"$\theta_2$")
    title(axes, heading)


def _legend(axes: Any, **options: Any) -> None:
    axes.legend(frameon=False, fontsize=9, **options)


def settling(A: np.ndarray, C: np.ndarray, ratio: float, start: Sequence[float]) -> Figure:
    """Paths of the process at three times, and the ellipse that Lemma 2 predicts."""
    times = np.linspace(0, 6, 601)
    thetas, Sigma = paths(A, C, ratio, start, times, 600), predicted(A, C, 1, ratio)
    figure, panels = new_figure(3, width=10.2, height=3.6)
    for axes, step in zip(panels, (15, 80, 600), strict=True):
        now = thetas[step]
        inside = np.mean(np.sum(now * np.linalg.solve(Sigma, now.T).T, axis=1) < -2 * np.log(0.05))
        axes.plot(*now.T, ".", color=BLUE, markersize=2.5, alpha=0.6, label="600 paths, now")
        axes.plot(*thetas[: step + 1, 0].T, color="black", linewidth=0.5, label="one path, so far")
        axes.plot(*ellipse(Sigma), color=RED, label="95% of $N(0, \\Sigma)$")
        _plane(axes, f"t = {times[step]:g}: {inside:.0%} inside", 1.35 * max(map(abs, start)))
    _legend(panels[0], loc="lower left")
    return figure


def posteriors(A: np.ndarray, C: np.ndarray, ratios: Sequence[float]) -> Figure:
    """The posterior at several ratios beside the prior, and the divergence between them."""
    divergence = lambdify((F.A, F.C, F.eta, F.S), F.divergence.expr, given=list(F.divergence.given))
    figure, (left, right) = new_figure(2, width=9.2)
    dense = np.geomspace(min(ratios) / 1.5, max(ratios) * 3, 200)
    left.fill(*ellipse(np.eye(2)), color="#e3e3e3", label="prior")
    right.plot(dense, divergence(A, C, 1, dense), color=GREY)
    for ratio, colour in zip(ratios, (RED, GREEN, BLUE), strict=True):
        left.plot(*ellipse(predicted(A, C, 1, ratio)), color=colour, label=f"$k = {ratio:g}$")
        right.plot(ratio, divergence(A, C, 1, ratio), "o", color=colour)
    _plane(left, "95% of the prior and of three posteriors", 1.05 * abs(ellipse(predicted(A, C, 1, min(ratios)))).max())
    _legend(left, loc="center left", bbox_to_anchor=(1, 0.5))
    right.set(xscale="log", xlabel=_RATIO, ylabel=r"$\mathcal{D}(Q\,\Vert\,P)$", ylim=(0, None))
    title(right, "The divergence against the ratio")
    return figure


def turning_noise(A: np.ndarray, C: np.ndarray) -> Figure:
    """The exact divergence and Lemma 3's, as the axes of the noise turn against those of the Hessian."""
    exact, closed = F.divergence, F.divergence_bound
    both = lambdify((F.A, F.C, F.eta, F.S), [exact.expr, closed.expr], given=[*exact.given, *closed.given])
    angles = np.linspace(0, np.pi / 2, 46)
    turns = [np.array([[np.cos(a), -np.sin(a)], [np.sin(a), np.cos(a)]]) for a in angles]
    values = np.array([both(A, turn @ C @ turn.T, 1, 1) for turn in turns])
    figure, (axes,) = new_figure()
    axes.fill_between(np.degrees(angles), *values.T, color="#f0f0f0")
    axes.plot(np.degrees(angles), values[:, 1], color=ORANGE, label="Lemma 3")
    axes.plot(np.degrees(angles), values[:, 0], color=BLUE, label="exact")
    axes.set(xlabel="angle between the axes of C and of A, in degrees", ylabel="divergence", xticks=range(0, 91, 15))
    _legend(axes)
    title(axes, "Lemma 3 is exact where A and C share their axes, and safe elsewhere")
    return figure


def settings_map(bound: Bound) -> Figure:
    figure, (axes,) = new_figure(height=4.2)
    draw_map(axes, bound)
    return figure


def side_by_side(bound: Bound) -> Figure:
    """Each bound on the risk at one setting, by the square root and by kl."""
    names = list(bound.risk)
    figure, (axes,) = new_figure(height=1.3 + 0.48 * len(names))
    for values, shift, colour, label in (
        (bound.risk, -0.2, ORANGE, _BY_ROOT),
        (bound.kl, 0.2, BLUE, "by PAC-Bayes-kl"),
    ):
        bars = axes.barh(np.arange(len(names)) + shift, [values[n] for n in names], 0.38, color=colour, label=label)
        axes.bar_label(bars, fmt="%.3f", padding=3, fontsize=8)
    axes.axvline(float(bound.empirical_risk or 0), color="black", linestyle=":", label="empirical risk")
    axes.set_yticks(range(len(names)), [BOUNDS[name] for name in names])
    axes.set(xlabel="bound on the risk", ylim=(len(names) - 0.4, -0.6), xmargin=0.1)
    figure.legend(frameon=False, fontsize=9, loc="outside lower center", ncols=3)
    title(axes, "The bounds side by side")
    return figure


def kl_against_root(divergence: float, samples: int, delta: float) -> Figure:
    """The two PAC-Bayesian bounds for one divergence, against the empirical risk."""
    formulas = (F.mcallester_gap.expr, F.kl_budget.expr)
    gap, budget = lambdify((F.D, F.N, F.delta), list(formulas))(divergence, samples, delta)
    risks = np.linspace(0, 1, 101)
    figure, (axes,) = new_figure(height=3.6)
    axes.plot(risks, np.full_like(risks, gap), color=ORANGE, label=_BY_ROOT)
    axes.plot(risks, [float(kl_inverse(r, budget, 6)) - r for r in risks], color=BLUE, label="by PAC-Bayes-kl")
    axes.set(xlabel="empirical risk", ylabel="bound on the generalization gap", xlim=(0, 1), ylim=(0, 1.15 * gap))
    _legend(axes, loc="lower center")
    title(axes, "kl gains most where the empirical risk is near 0 or 1")
    return figure


def variances(A: np.ndarray, runs: Sequence[Run]) -> Figure:
    """Measured over predicted variance, along each eigenvector of the Hessian."""
    curvatures, basis = np.linalg.eigh(A)
    figure, panels = new_figure(len(runs), width=3.4 * len(runs), height=3.4)
    for axes, run in zip(panels, runs, strict=True):
        measured = np.diag(basis.T @ run.measured @ basis)
        theories = ((run.continuous, "o", ORANGE, "continuous time"), (run.discrete, "+", GREEN, "discrete time"))
        for Sigma, marker, colour, label in theories:
            if Sigma is not None:
                ratios = measured / np.diag(basis.T @ Sigma @ basis)
                axes.plot(curvatures, ratios, marker, color=colour, label=label, markersize=6, fillstyle="none")
        axes.axhline(1, color=GREY, linewidth=0.8)
        axes.set(xscale="log", xlabel="eigenvalue of A")
        title(axes, f"η = {run.lr:g}, |S| = {run.batch_size}")
    top = max(axes.get_ylim()[1] for axes in panels)
    for axes in panels:
        axes.set_ylim(0, top)
    panels[0].set_ylabel("variance, measured / predicted")
    _legend(panels[0])
    return figure


def measured_gaps(ratios: Sequence[float], found: Mapping[str, np.ndarray]) -> Figure:
    """The bounds and the measured gap, and the latter enlarged with each split of the data."""
    figure, (left, right) = new_figure(2, width=10.2)
    for name, colour, style, label in (
        ("theorem1", BLUE, "-", "Theorem 1"),
        ("theorem2", ORANGE, ":", "Theorem 2"),
        ("kl", GREEN, "--", "fixed prior, by kl"),
        ("measured", "black", "o-", "measured"),
    ):
        left.plot(ratios, found[name].mean(axis=0), style, color=colour, label=label, linewidth=2, markersize=4)
    left.set(xscale="log", xlabel=_RATIO, ylabel="generalization gap", ylim=(0, None))
    _legend(left, loc="center right", bbox_to_anchor=(1, 0.33))
    title(left, "The bounds hold, with much to spare")
    for line in right.plot(ratios, found["measured"].T, color="#b5b5b5", linewidth=0.8)[:1]:
        line.set_label("one split of the data")
    right.plot(ratios, found["measured"].mean(axis=0), "o-", color="black", label="their mean", markersize=4)
    right.set(xscale="log", xlabel=_RATIO, ylabel="held-out error − training error", ymargin=0.2)
    _legend(right, loc="upper center", ncols=2)
    title(right, "The measured gap, enlarged")
    return figure
