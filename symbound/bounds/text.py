"""A `Bound` in words and columns."""

import textwrap
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from symbound.bounds.decimals import as_text, rounded
from symbound.bounds.result import BOUNDS, Bound

_WIDTH = 100
_MOST_ROWS = 400
_FLOAT_DIGITS = 6


def report(bound: Bound) -> str:
    inputs = {"d": bound.dimension, "N": bound.samples, "δ": bound.delta}
    if not bound.is_sweep:
        inputs |= {"η": bound.lr, "|S|": int(bound.batch_size), "k = |S|/η": bound.ratio}
    inputs |= {"empirical risk": bound.empirical_risk, "σ": bound.prior_std, "‖θ* − θ₀‖": bound.distance}
    heading = ", ".join(f"{name} = {_number(value)}" for name, value in inputs.items() if value is not None)
    notes = [textwrap.fill(note, _WIDTH, subsequent_indent="  ", break_on_hyphens=False) for note in notices(bound)]
    parts = heading, _sweep(bound) if bound.is_sweep else _single(bound), _aligned(_facts(bound)), "\n".join(notes)
    return "\n\n".join(part for part in parts if part)


def notices(bound: Bound) -> list[str]:
    notes = list(bound.remarks)
    if not np.all(bound.stable):
        notes.append(
            f"Unstable{_share(bound, np.logical_not(bound.stable))}: the learning rate is too large, since SGD settles "
            f"only for η < 2/λ_max(A) = {_number(bound.lr_limit)}. The theorems then describe no run of SGD."
        )
    vacuous = {name: flags for name, flags in bound.vacuous.items() if flags is not None and np.any(flags)}
    if vacuous:
        names = "; ".join(BOUNDS[name] + _share(bound, flags) for name, flags in vacuous.items())
        notes.append(f"Vacuous, as a loss in [0, 1] never exceeds 1: {names}.")
    if np.any(np.asarray(bound.batch_size) > bound.samples):
        notes.append("A batch is larger than the sample, which makes sense only if it is drawn with replacement.")
    if bound.prior_std is None:
        notes.append(
            "The paper centres its prior on the minimum that training found, which PAC-Bayes does not allow. For a "
            "prior chosen before training, give the distance from its mean (--distance or --minimum)."
        )
    return notes


def _share(bound: Bound, flags: Any) -> str:
    return f" in {int(np.sum(flags))} of {np.size(flags)} settings" if bound.is_sweep else ""


def _single(bound: Bound) -> str:
    columns = {"gap": bound.gap, "risk ≤": bound.risk, "risk ≤, by kl": bound.kl, "divergence": bound.divergence}
    columns = {title: column for title, column in columns.items() if column}

    def cell(column: dict[str, Any], name: str) -> str:
        return _number(column[name], up=column is bound.kl)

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
    titles = {"batch_size": "|S|", "lr": "η", "ratio": "k"} | {f"gap_{name}": BOUNDS[name] for name in bound.gap}
    titles |= {f"kl_{name}": f"kl: {BOUNDS[name]}" for name in bound.kl} | {"assumption2_margin": "d − tr Σ"}
    rows, count = [[*titles.values(), ""]], len(columns["lr"])
    for row in range(min(count, _MOST_ROWS)):
        flags = {
            "unstable": not columns["stable"][row],
            "vacuous": any(columns[f"vacuous_{name}"][row] for name in bound.gap),
            "Assumption 2 fails": not columns["assumption2_holds"][row],
        }
        cells = [_number(columns[name][row], up=name.startswith("kl_")) for name in titles]
        rows.append([*cells, ", ".join(flag for flag, raised in flags.items() if raised)])
    return _aligned(rows) + (f"\n... and {count - _MOST_ROWS:,} more, which the CSV has" if count > _MOST_ROWS else "")


def _facts(bound: Bound) -> list[list[str]]:
    holds, defect = bound.assumption1["holds"], bound.assumption1["defect"]
    evidence = "AC ≠ CA" if defect is None else f"‖AΣ − ΣA‖/‖AΣ‖ = {_number(defect)}"
    first = {
        True: "holds: AΣ = ΣA to the working precision",
        False: f"fails: {evidence}. Theorem 2 is proved without it",
        None: "not checked. Theorem 2 is proved without it",
    }[holds]
    best = ", ".join(f"{BOUNDS[name]} gives {_number(gap)}" for name, gap in bound.best_gap.items() if gap is not None)
    if bound.is_sweep:
        second = f"holds{_share(bound, bound.assumption2['holds'])}: those with k > k*, where the bounds rise with k"
        stability = f"stable{_share(bound, bound.stable)}"
    else:
        state, trend = ("holds", "rise") if bound.assumption2["holds"] else ("fails", "do not rise")
        second = f"{state}: d − tr Σ = {_number(bound.assumption2['margin'])}, so the bounds {trend} with k"
        stability = "stable" if bound.stable else "unstable"
    out_of_reach = bound.best_ratio * bound.lr_limit < 1
    return [
        ["Assumption 1", first],
        ["Assumption 2", second],
        ["Best ratio", f"k* = {_number(bound.best_ratio)}, where {best}"],
        *[["", "no stable run reaches it, even with |S| = 1"]] * out_of_reach,
        ["SGD", f"{stability}: η must be below {_number(bound.lr_limit)}"],
    ]


def _number(value: Any, up: bool = False) -> str:
    if value is None:
        return "none"
    if isinstance(value, Decimal | Fraction):
        return as_text(value)
    if isinstance(value, int):
        return str(value)
    return f"{float(rounded(Fraction(value), _FLOAT_DIGITS, up)):.{_FLOAT_DIGITS}g}"


def _aligned(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
