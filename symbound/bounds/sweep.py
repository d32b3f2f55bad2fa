"""One evaluation for each damping, joined into one result."""

from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from symbound.bounds import monte_carlo
from symbound.bounds.evaluation import Evaluation
from symbound.bounds.files import Progress
from symbound.bounds.model import Model
from symbound.bounds.progress import bar
from symbound.bounds.result import BY_DAMPING, BY_SETTING, Bound
from symbound.bounds.settings import Settings


def evaluate(model: Model, settings: Settings, distance: Fraction | None, progress: Progress | None) -> Bound:
    """All that may be refused comes before the draws, which take long."""
    parts = [Evaluation(model.damped(shifts), settings, distance) for shifts in settings.shifts()]
    if settings.is_sampled:
        with nullcontext(progress) if progress else bar("Drawing from Q") as shown:
            counter = _Counter(shown, settings.draws * sum(part.posteriors for part in parts))
            for part in parts:
                for time, rates in part.rates.items():
                    part.estimates[time] = monte_carlo.estimate(
                        part.model, settings, rates, time == "discrete", counter.advance
                    )
    is_long = settings.shape and not settings.is_sampled
    counter = _Counter(progress if is_long else None, sum(part.budgets for part in parts))
    bounds = [part.bound(counter.advance) for part in parts]
    if not settings.damping.shape:
        return bounds[0]
    names = [name for name in (*BY_SETTING, *BY_DAMPING) if _varies(name, settings)]
    joined = {name: _stacked([getattr(bound, name) for bound in bounds], settings.shape[1:]) for name in names}
    remarks = tuple(dict.fromkeys(remark for bound in bounds for remark in bound.remarks))
    return replace(bounds[0], **joined, remarks=remarks)


class _Counter:
    def __init__(self, progress: Progress | None, total: int) -> None:
        self.progress, self.done, self.total = progress, 0, total

    def advance(self, steps: int) -> None:
        self.done += steps
        if self.progress:
            self.progress(self.done, self.total)


def _varies(name: str, settings: Settings) -> bool:
    """An input that is one number stays one."""
    if name == "prior_std":
        return settings.prior_std is not None and bool(settings.prior_std.shape)
    return name != "empirical_risk" or settings.is_sampled


def _stacked(values: list[Any], shape: tuple[int, ...]) -> Any:
    """Along a new first axis. What is missing at some dampings is masked there."""
    if isinstance(values[0], dict):
        return {key: _stacked([value[key] for value in values], shape) for key in values[0]}
    present = [np.ma.asarray(value) for value in values if value is not None]
    if not present:
        return None
    whole = np.ma.masked_array(np.zeros((len(values), *shape), np.result_type(*present)), mask=True)
    for place, value in enumerate(values):
        if value is not None:
            whole[place] = value
    return whole if np.ma.is_masked(whole) else whole.data
