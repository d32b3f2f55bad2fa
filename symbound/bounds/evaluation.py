"""From a model and its settings to every number of a `Bound`."""

from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from symbound.bounds import quantities
from symbound.bounds.arithmetic import Balls, Floats
from symbound.bounds.curvature import sharpness
from symbound.bounds.files import Progress
from symbound.bounds.model import Model
from symbound.bounds.result import BOUNDS, Bound
from symbound.bounds.settings import Settings
from symbound.numerics import ArgumentError, TooLarge

_KL_SAMPLES = 8  # the premise of the PAC-Bayes-kl theorem
_LEFT_OUT = "is left out: for matrices of this form it needs Σ written out in full."


def evaluate(model: Model, settings: Settings, distance: Fraction | None, progress: Progress | None) -> Bound:
    evaluation = _Evaluation(model, settings, progress)
    try:
        with evaluation.arithmetic.precision():
            return evaluation.run(distance)
    except ArgumentError as error:
        raise model.explain(error) from None


class _Evaluation:
    """Arrays here have a row for each batch size and a column for each learning rate, or broadcast to that."""

    def __init__(self, model: Model, settings: Settings, progress: Progress | None) -> None:
        self.model, self.settings, self.notices = model, settings, list(model.notices)
        self.arithmetic = Balls(settings.digits) if settings.digits else Floats(factored=model.is_factored)
        self.lr, self.batch_size = settings.lr.reshape(1, -1), settings.batch_size.reshape(-1, 1)
        self.grid = (self.batch_size.size, self.lr.size)
        self.kl = settings.empirical_risk is not None and settings.samples >= _KL_SAMPLES
        self.distance: Any = 0
        self.progress, self.done = progress, 0

    def run(self, distance: Fraction | None) -> Bound:
        settings, arithmetic = self.settings, self.arithmetic
        self.distance = distance if distance is not None else self._distance()
        # Balls give up on an exact 0 only after a thousand digits, which cost far less without Σ.
        commute = self.model.is_diagonal or (bool(settings.digits) and self._commute is True)
        found = ({} if commute else self._part("compared")) or self._part("solved") or self._part("closed")
        if ("gap", "theorem1") not in found:
            self.notices.append(f"Theorem 1 {_LEFT_OUT}")
        curvature = sharpness(self.model.values["hessian"], arithmetic.backend)
        stable = arithmetic.is_below(arithmetic.number(self.lr) * curvature, 2, self.model.size)
        wanted = ["theorem1", "theorem2", *["discrete"] * settings.discrete]
        if settings.prior_std is not None:
            wanted += [f"{name}_prior" for name in wanted]
        if settings.discrete and stable.any():
            found |= self._part("discrete", self.lr[:, stable[0]])
            if ("gap", "discrete") not in found:
                self.notices.append(f"The bound in discrete time {_LEFT_OUT}")
        if settings.empirical_risk is not None and not self.kl:
            self.notices.append(f"The PAC-Bayes-kl bound is left out: it needs {_KL_SAMPLES} samples or more.")

        def table(quantity: str, finish: Any = arithmetic.shown, names: Any = BOUNDS) -> dict[str, Any]:
            return {
                name: self._spread(finish(found[quantity, name]), stable[0] if "discrete" in name else None)
                if (quantity, name) in found
                else None
                for name in names
                if name in wanted or name == "continuous"
            }

        def single(key: quantities.Key) -> Any:
            """One that is the same in all settings."""
            return np.asarray(found[key]).flat[0] if key in found else None

        def shown(value: Any) -> Any:
            return None if value is None else arithmetic.shown(value).item()

        exact_risk = settings.empirical_risk or Fraction(0)
        risk = arithmetic.number(exact_risk)[()]
        has_risk = settings.empirical_risk is not None
        margin, defect = found["assumption2", "margin"], 0 if commute else single(("assumption1", "defect"))
        holds = commute or self._assumption1(defect, single(("assumption1", "rounding")))
        budgets = sum(np.size(value) for (quantity, name), value in found.items() if quantity == "kl_budget")

        def advance(steps: int) -> None:
            self.done += steps
            if self.progress and settings.shape:
                self.progress(self.done, budgets)

        return Bound(
            dimension=self.model.size,
            samples=settings.samples,
            delta=settings.delta,
            digits=settings.digits,
            empirical_risk=settings.empirical_risk,
            prior_std=settings.prior_std,
            distance=None if settings.prior_std is None else shown(self.distance),
            lr=self._spread(self.lr),
            batch_size=self._spread(self.batch_size),
            ratio=self._spread(arithmetic.shown(self.batch_size / self.lr)),
            gap=table("gap"),
            divergence=table("divergence"),
            risk=table("gap", lambda gap: arithmetic.shown(gap + risk)) if has_risk else {},
            kl=table("kl_budget", lambda x: arithmetic.kl_inverse(exact_risk, x, advance)) if self.kl else {},
            vacuous=table("gap", lambda gap: ~np.asarray(gap + risk < 1, bool)),
            trace=table("trace", names=("continuous", "discrete")),
            assumption1={"holds": holds, "defect": shown(defect)},
            assumption2={
                "holds": self._spread(np.asarray(margin > 0, bool)),
                "margin": self._spread(arithmetic.shown(margin)),
            },
            best_ratio=shown(single(("best_ratio", ""))),
            best_gap={name: shown(single(("best_gap", name))) for name in ("theorem1", "theorem2")},
            stable=self._spread(stable),
            lr_limit=shown(2 / curvature),
            remarks=tuple(self.notices),
        )

    def _part(self, part: quantities.Part, lr: np.ndarray | None = None) -> dict[quantities.Key, Any]:
        """The quantities of one part, or none where its Σ is too large."""
        settings, values, lr = self.settings, self.model.values, self.lr if lr is None else lr
        function = quantities.compiled(part, settings.prior_std is not None, self.kl, self.arithmetic.backend)
        scalars = lr, self.batch_size, settings.samples, settings.delta, settings.prior_std or 1, self.distance
        try:
            return function(values["hessian"], values["noise"], *scalars)
        except TooLarge:
            if part == "closed":
                raise
            return {}

    def _assumption1(self, defect: Any, amplification: Any) -> bool | None:
        """Where Σ is missing, or too ill-conditioned to tell its defect from rounding, A and C themselves decide."""
        is_zero, size = self.arithmetic.is_zero, self.model.size
        if defect is not None:
            return is_zero(defect, 1, size) or (is_zero(defect, amplification, size) and self._commute is not False)
        if self._commute is False:
            measure = float(self._commutator[0])
            self.notices.append(f"Without Σ, Assumption 1 is judged by ‖AC − CA‖/‖AC‖ = {measure:.6g}.")
        return self._commute

    @property
    def _commute(self) -> bool | None:
        if self._commutator is None:
            return None
        defect, amplification = self._commutator
        return self.arithmetic.is_zero(defect, amplification, self.model.size)

    @cached_property
    def _commutator(self) -> Any:
        """None where it is out of reach. Bad input is reported by the bounds."""
        with suppress(ArgumentError):
            values = self.model.values
            return quantities.commutator(self.arithmetic.backend)(values["hessian"], values["noise"])
        return None

    def _distance(self) -> Any:
        values = self.model.values
        if "minimum" not in values:
            return 0
        with self.arithmetic.precision(3):  # as an input, it must leave room to raise the precision
            origin = values.get("prior_mean", np.zeros(self.model.size))
            return quantities.distance(self.arithmetic.backend)(values["minimum"], origin)

    def _spread(self, values: np.ndarray, columns: np.ndarray | None = None) -> Any:
        """In the caller's shape. Where there are values for some `columns` only, the others are masked."""
        if columns is None or columns.all():
            whole = np.broadcast_to(values, self.grid)
        else:
            whole = np.ma.masked_array(np.zeros(self.grid, values.dtype), mask=True)
            whole[:, columns] = values
        return whole.reshape(self.settings.shape) if self.settings.shape else whole.item()
