"""A `Bound` in words and columns."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from symbound.bounds.fields import BOUNDS
from symbound.bounds.notices import notices, number, share, span

if TYPE_CHECKING:
    from symbound.bounds.result import Bound

_WIDTH = 100
_MOST_ROWS = 400
_DAMPINGS = {"hessian": "damping of A", "noise": "damping of C"}


def report(bound: Bound) -> str:
    inputs = {"d": bound.dimension, "N": bound.samples, "δ": bound.delta}
    if not bound.is_sweep:
        inputs |= {"η": bound.lr, "|S|": int(bound.batch_size), "k = |S|/η": bound.ratio}
    inputs |= {title: bound.damping[role] for role, title in _DAMPINGS.items() if np.any(bound.damping[role])}
    inputs |= {} if bound.monte_carlo else {"Q's empirical risk": bound.empirical_risk}
    inputs |= {"σ": bound.prior_std, "‖θ* − θ₀‖": bound.distance}
    fixed = {name: value for name, value in inputs.items() if value is not None and not isinstance(value, np.ndarray)}
    heading = ", ".join(f"{name} = {number(value)}" for name, value in fixed.items())
    notes = [textwrap.fill(note, _WIDTH, subsequent_indent="  ", break_on_hyphens=False) for note in notices(bound)]
    parts = (
        heading,
        _sweep(bound) if bound.is_sweep else _single(bound),
        _aligned([*_risks(bound), *_facts(bound)]),
        "\n".join(notes),
    )
    return "\n\n".join(part for part in parts if part)


def _single(bound: Bound) -> str:
    columns = {
        "gap": bound.gap,
        "Q's risk ≤": bound.risk,
        "Q's risk ≤, by kl": bound.kl,
        "divergence": bound.divergence,
    }
    columns = {title: column for title, column in columns.items() if column}

    def cell(column: dict[str, Any], name: str) -> str:
        return number(column[name], up=column is bound.kl)

    if (bound.digits or 0) > 20:  # too wide for columns
        return _aligned(
            [
                [title if row == 0 else "", BOUNDS[name], cell(column, name)]
                for title, column in columns.items()
                for row, name in enumerate(column)
            ]
        )
    rows = [
        [BOUNDS[name], *(cell(column, name) for column in columns.values()), "vacuous" * bool(bound.vacuous[name])]
        for name in bound.gap
    ]
    return _aligned([["", *columns, ""], *rows])


def _sweep(bound: Bound) -> str:
    columns = bound.columns()
    titles = {f"damping_{role}": title for role, title in _DAMPINGS.items() if np.ndim(bound.damping[role])}
    titles |= {"prior_std": "σ"} if np.ndim(bound.prior_std) else {}
    titles |= {"batch_size": "|S|", "lr": "η", "ratio": "k"}
    if bound.monte_carlo:  # the gaps, which say little beside these, are in the CSV
        titles |= {"empirical_risk": "Q's empirical risk ≤"}
    titles |= {} if bound.monte_carlo and bound.kl else {f"gap_{name}": BOUNDS[name] for name in bound.gap}
    titles |= {f"kl_{name}": f"Q's risk, kl: {BOUNDS[name]}" for name in bound.kl} | {"assumption2_margin": "d − tr Σ"}
    rows, count = [[*titles.values(), ""]], len(columns["lr"])
    for row in range(min(count, _MOST_ROWS)):
        flags = {
            "unstable": not columns["stable"][row],
            "vacuous": any(columns[f"vacuous_{name}"][row] for name in bound.gap),
            "Assumption 2 fails": not columns["assumption2_holds"][row],
        }
        cells = [number(columns[name][row], up=name.startswith(("kl_", "empirical_risk"))) for name in titles]
        rows.append([*cells, ", ".join(flag for flag, raised in flags.items() if raised)])
    return _aligned(rows) + (f"\n... and {count - _MOST_ROWS:,} more, which the CSV has" if count > _MOST_ROWS else "")


def _risks(bound: Bound) -> Iterator[list[str]]:
    if not bound.monte_carlo:
        return
    if bound.is_sweep:
        best = bound.best()
        name, least = min(best.tightest().items(), key=lambda item: item[1])
        setting = {"|S|": int(best.batch_size), "η": best.lr, "σ": best.prior_std}
        setting |= {title: best.damping[role] for role, title in _DAMPINGS.items()}
        yield ["Best setting", ", ".join(f"{title} = {number(value)}" for title, value in setting.items())]
        yield ["", f"Q's risk ≤ {number(least, up=True)} ({BOUNDS[name]})"]
        return
    for title, suffix, time in (("Draws from Q", "", ""), ("", "_discrete", " in discrete time")):
        if (mean := bound.monte_carlo.get("mean" + suffix)) is not None:
            upper = number(bound.monte_carlo["upper" + suffix], up=True)
            yield [title, f"their mean empirical risk{time} is {number(mean)}, so Q's is at most {upper}"]


def _facts(bound: Bound) -> list[list[str]]:
    if np.ndim(bound.lr_limit):  # all of them depend on the damping
        return [
            ["Assumption 1", f"holds{share(bound, bound.assumption1['holds'])}. Theorem 2 is proved without it"],
            ["Assumption 2", f"holds{share(bound, bound.assumption2['holds'])}"],
            ["Best ratio", f"k* = {span(bound.best_ratio)}"],
            ["SGD", f"stable{share(bound, bound.stable)}: η must be below {span(bound.lr_limit)}"],
        ]
    holds, defect = bound.assumption1["holds"], bound.assumption1["defect"]
    evidence = "AC ≠ CA" if defect is None else f"‖AΣ − ΣA‖/‖AΣ‖ = {number(defect)}"
    first = {
        True: "holds: AΣ = ΣA to the working precision",
        False: f"fails: {evidence}. Theorem 2 is proved without it",
        None: "not checked. Theorem 2 is proved without it",
    }[holds]
    best = ", ".join(f"{BOUNDS[name]} gives {number(gap)}" for name, gap in bound.best_gap.items() if gap is not None)
    if bound.is_sweep:
        second = f"holds{share(bound, bound.assumption2['holds'])}: those with k > k*, where the bounds rise with k"
        stability = f"stable{share(bound, bound.stable)}"
    else:
        state, trend = ("holds", "rise") if bound.assumption2["holds"] else ("fails", "do not rise")
        second = f"{state}: d − tr Σ = {number(bound.assumption2['margin'])}, so the bounds {trend} with k"
        stability = "stable" if bound.stable else "unstable"
    out_of_reach = bound.best_ratio * bound.lr_limit < 1
    return [
        ["Assumption 1", first],
        ["Assumption 2", second],
        ["Best ratio", f"k* = {number(bound.best_ratio)}, where {best}"],
        *[["", "no stable run reaches it, even with |S| = 1"]] * out_of_reach,
        ["SGD", f"{stability}: η must be below {number(bound.lr_limit)}"],
    ]


def _aligned(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
