"""Pictures of a sweep."""

from __future__ import annotations

import io
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from symbound.bounds.fields import BOUNDS
from symbound.errors import InputError

if TYPE_CHECKING:
    from symbound.bounds.result import Bound

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay apart for colour-blind readers. A fixed prior dashes the line.
BLUE, ORANGE, GREEN, RED, GREY = "#0072b2", "#e69f00", "#009e73", "#d55e00", "#555555"
_COLOURS = {"theorem1": BLUE, "theorem2": ORANGE, "discrete": GREEN}
_FORMATS = {".png": {"Software": None}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}  # and no time stamps
_GAP = "bound on Q's generalization gap"
_NO_SWEEP = "a plot needs a sweep: give several learning rates, batch sizes, dampings or widths of the prior"


def check_request(path: str, is_sweep: bool) -> None:
    if Path(path).suffix.lower() not in _FORMATS:
        raise InputError(f"{path}: a plot is written as {', '.join(_FORMATS)}")
    if not is_sweep:
        raise InputError(_NO_SWEEP)
    _require_matplotlib()


def rendered(figure: Figure, path: str) -> bytes:
    suffix, output = Path(path).suffix.lower(), io.BytesIO()
    figure.savefig(output, format=suffix[1:], dpi=150, metadata=_FORMATS[suffix])
    return output.getvalue()


def new_figure(panels: int = 1, width: float = 6.8, height: float = 3.9) -> tuple[Figure, list[Any]]:
    """Not through pyplot, so that no window opens and no global state is touched. A notebook shows it as a PNG."""
    _require_matplotlib()
    from matplotlib.figure import Figure

    class Shown(Figure):
        def _repr_png_(self) -> bytes:
            output = io.BytesIO()
            self.savefig(output, format="png", dpi=100, metadata=_FORMATS[".png"])
            return output.getvalue()

        def __repr__(self) -> str:
            return f"<figure: {'; '.join(title for axes in self.axes if (title := axes.get_title('left')))}>"

    figure = Shown((width, height), layout="constrained", facecolor="white")
    all_axes = list(figure.subplots(1, panels, squeeze=False)[0])
    for axes in all_axes:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, all_axes


def title(axes: Any, text: str) -> None:
    axes.set_title(text, loc="left", fontsize=11)


def sweep_figure(bound: Bound) -> Figure:
    if np.size(bound.stable) < 2:
        raise InputError(_NO_SWEEP)
    if bound.monte_carlo or np.ndim(bound.prior_std) or np.ndim(bound.lr_limit):
        return profiles_figure(bound)
    if np.ndim(bound.stable) == 2 and min(np.shape(bound.stable)) > 1:
        figure, (left, right) = new_figure(2, width=10.5, height=4.4)
        draw_map(right, bound)
    else:
        figure, (left,) = new_figure(height=4.2)
    draw_curves(left, bound)
    return figure


def profiles_figure(bound: Bound) -> Figure:
    """The tightest bounds against each swept setting, with the other settings at their best."""
    swept = {r"$k = |S|/\eta$": bound.ratio, r"the prior's $\sigma$": bound.prior_std}
    swept["damping"] = np.maximum(*map(_floats, bound.damping.values()))
    swept = {label: _floats(values) for label, values in swept.items() if np.ndim(values) and np.ptp(_floats(values))}
    if not swept:
        raise InputError(_NO_SWEEP)
    figure, all_axes = new_figure(len(swept), width=max(6.8, 3.3 * len(swept)), height=3.6)
    for axes, (label, values) in zip(all_axes, swept.items(), strict=True):
        places = np.unique(values)
        for name, bounds in bound.tightest().items():
            least = [np.ma.filled(_floats(bounds)[values == x], np.inf).min() for x in places]
            family = name.partition("_")[0]
            width = 3.2 if family == "theorem1" else 1.5  # the curves often coincide
            axes.plot(places, least, marker=".", color=_COLOURS[family], linewidth=width, label=BOUNDS[name])
        if places[0]:
            axes.set_xscale("log")
        else:
            axes.set_xscale("symlog", linthresh=places[1])
        if len(places) <= 8:  # a logarithmic axis of a short range has hardly a label
            axes.set_xticks(places, [f"{place:.3g}" for place in places], rotation=45 * (len(places) > 4))
            axes.set_xticks([], minor=True)
        axes.set_xlabel(label)
        axes.tick_params(axis="x", which="minor", labelbottom=False)
    all_axes[0].set_ylabel("bound on Q's risk" if bound.risk else _GAP)
    figure.legend(*all_axes[0].get_legend_handles_labels(), frameon=False, loc="outside lower center", ncols=3)
    title(all_axes[0], "The least bound at each value")
    return figure


def draw_curves(axes: Any, bound: Bound) -> None:
    """The gaps against k, with k* and the region of Assumption 2."""
    ratios = _floats(bound.ratio).ravel()
    order = np.argsort(ratios, kind="stable")
    for name, gaps in bound.gap.items():
        if gaps is None:
            continue
        family, _, prior = name.partition("_")
        style: dict[str, Any] = {"color": _COLOURS[family], "label": BOUNDS[name], "linestyle": "--" if prior else "-"}
        if family == "discrete" and min(np.shape(gaps)) > 1 and np.ndim(gaps) == 2:  # no function of the ratio
            style |= {"linestyle": "none", "marker": "x" if prior else ".", "markersize": 3}
        width = 3.2 if family == "theorem1" else 1.5  # the curves often coincide
        axes.plot(ratios[order], _floats(gaps).ravel()[order], linewidth=width, **style)
    low, high, best = ratios.min(), ratios.max(), float(bound.best_ratio)
    if best < high:
        axes.axvspan(max(low, best), high, color="#f0f0f0", zorder=0, label="Assumption 2 holds")
    if low <= best <= high:
        axes.axvline(best, color=GREY, linestyle=":", label=f"$k^* = {best:.3g}$")
    if axes.get_ylim()[1] > 1:
        axes.axhline(1, color=RED, linewidth=1, label="vacuous above")
    if not (stable := np.ravel(bound.stable)).all():
        gaps = _floats(bound.gap["theorem2"]).ravel()
        axes.plot(ratios[~stable], gaps[~stable], "|", color=RED, markersize=7, label="SGD is unstable")
    axes.set(xscale="log", xlabel=r"$k = |S|/\eta$", ylabel=_GAP)
    axes.margins(x=0)
    handles, labels = axes.get_legend_handles_labels()  # below the figure, since the curves may lie anywhere
    columns = 3 if bound.prior_std is not None and len(axes.figure.axes) == 1 else 4  # a fixed prior has long names
    axes.figure.legend(handles, labels, frameon=False, fontsize=9, loc="outside lower center", ncols=columns)
    title(axes, "The bounds against the ratio")


def draw_map(axes: Any, bound: Bound) -> None:
    """One gap over learning rate and batch size: that of discrete time if it is there, or else the tightest."""
    name = next(name for name in ("discrete", "theorem1", "theorem2") if bound.gap.get(name) is not None)
    rates, columns = np.unique(_floats(bound.lr)[0], return_index=True)
    sizes, rows = np.unique(_floats(bound.batch_size)[:, 0], return_index=True)
    gaps = _floats(bound.gap[name])[np.ix_(rows, columns)]
    # In discrete time the bound grows without limit at the edge of stability, and would take up all the colours.
    top = np.quantile(gaps.compressed(), 0.93) if name == "discrete" else gaps.max()
    mesh = axes.pcolormesh(_edges(rates), _edges(sizes), gaps, cmap="viridis", vmax=top, rasterized=True)
    extend = "max" if top < gaps.max() else "neither"
    axes.figure.colorbar(mesh, ax=axes, label=_GAP, extend=extend)
    limits = {"xlim": _edges(rates)[[0, -1]], "ylim": _edges(sizes)[[0, -1]]}
    if min(gaps.shape) >= 8 and gaps[:, :2].count() == 2 * len(gaps):
        levels = np.unique(np.linspace(gaps.min(), top, 9)[1:-1])
        axes.contour(rates, sizes, gaps, levels=levels, colors="white", linewidths=0.5, alpha=0.7)
    best = float(bound.best_ratio)
    if sizes[0] / rates[-1] <= best <= sizes[-1] / rates[0]:
        axes.plot(limits["xlim"], best * limits["xlim"], color=ORANGE, linestyle="--", label="$k = k^*$")
    if (limit := float(bound.lr_limit)) < limits["xlim"][1]:
        axes.axvspan(limit, limits["xlim"][1], facecolor="none", edgecolor=RED, hatch="//", label="SGD is unstable")
    axes.set(xscale="log", yscale="log", xlabel=r"learning rate $\eta$", ylabel="batch size $|S|$", **limits)
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="upper left", fontsize=9, framealpha=0.9)
    title(axes, BOUNDS[name].capitalize() + " over both settings")


def _edges(centres: np.ndarray) -> np.ndarray:
    """Halfway between neighbours, on a logarithmic axis."""
    logs = np.log(centres)
    padded = np.pad(logs, 1, mode="reflect", reflect_type="odd") if len(logs) > 1 else logs[0] + np.array([-1, 0, 1])
    return np.exp((padded[1:] + padded[:-1]) / 2)


def _floats(values: Any) -> Any:
    """A masked array."""
    return np.ma.asarray(values).astype(float)


def _require_matplotlib() -> None:
    if not find_spec("matplotlib"):
        raise InputError("a plot needs Matplotlib: pip install matplotlib")
