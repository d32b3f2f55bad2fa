"""From a model at one damping, and its settings, to every number of a `Bound`."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from symbound.bounds import quantities
from symbound.bounds.arithmetic import Balls, Floats
from symbound.bounds.curvature import sharpness
from symbound.bounds.decimals import exact
from symbound.bounds.fields import BOUNDS
from symbound.bounds.model import Model
from symbound.bounds.monte_carlo import Estimate
from symbound.bounds.result import Bound
from symbound.bounds.settings import Settings
from symbound.numerics import ArgumentError, TooLarge

_KL_SAMPLES = 8  # the premise of the PAC-Bayes-kl theorem
_LEFT_OUT = "is left out: for matrices of this form it needs Σ written out in full."


class Evaluation:
    """Arrays here have an axis each for the priors, the batch sizes and the learning rates, or broadcast to that.

    Those of discrete time have only the stable learning rates.
    """

    def __init__(self, model: Model, settings: Settings, distance: Fraction | None) -> None:
        self.model, self.settings, self.notices = model, settings, list(model.notices)
        self.arithmetic = Balls(settings.digits) if settings.digits else Floats(factored=model.is_factored)
        self.lr, self.batch_size = settings.lr.reshape(1, 1, -1), settings.batch_size.reshape(1, -1, 1)
        self.prior_std: Any = None if settings.prior_std is None else settings.prior_std.reshape(-1, 1, 1)
        self.grid = (1 if self.prior_std is None else self.prior_std.size, self.batch_size.size, self.lr.size)
        self.shape = settings.shape[settings.damping.ndim :]
        self.kl = settings.has_risk and settings.samples >= _KL_SAMPLES
        self.estimates: dict[str, Estimate] = {}  # by kind of time, where the caller has drawn from Q
        try:
            with self.arithmetic.precision():
                self.distance = distance if distance is not None else self._distance()
                self._solve()
        except ArgumentError as error:
            raise model.explain(error) from None

    def _solve(self) -> None:
        settings, arithmetic = self.settings, self.arithmetic
        # Balls give up on an exact 0 only after a thousand digits, which cost far less without Σ.
        commute = self.model.is_diagonal or (bool(settings.digits) and self._commute is True)
        self.found = ({} if commute else self._part("compared")) or self._part("solved") or self._part("closed")
        if ("gap", "theorem1") not in self.found:
            self.notices.append(f"Theorem 1 {_LEFT_OUT}")
        self.curvature = sharpness(self.model.values["hessian"], arithmetic.backend)
        self.stable = arithmetic.is_below(arithmetic.number(self.lr) * self.curvature, 2, self.model.size).ravel()
        self.rates = {"continuous": self.lr.ravel()}  # those for which there is a bound
        if settings.discrete and self.stable.any():
            self.found |= self._part("discrete", self.lr[..., self.stable])
            if ("gap", "discrete") in self.found:
                self.rates["discrete"] = self.lr.ravel()[self.stable]
            else:
                self.notices.append(f"The bound in discrete time {_LEFT_OUT}")
        if settings.has_risk and not self.kl:
            self.notices.append(f"The PAC-Bayes-kl bound is left out: it needs {_KL_SAMPLES} samples or more.")
        self.defect = 0 if commute else self._single("assumption1", "defect")
        self.holds = commute or self._assumption1(self.defect, self._single("assumption1", "rounding"))

    @property
    def posteriors(self) -> int:
        return self.batch_size.size * sum(map(len, self.rates.values()))

    @property
    def budgets(self) -> int:
        return sum(np.size(value) for (quantity, _), value in self.found.items() if quantity == "kl_budget")

    def bound(self, advance: Callable[[int], None]) -> Bound:
        """`advance` is told of each kl bound that is found."""
        with self.arithmetic.precision():
            return self._bound(advance)

    def _bound(self, advance: Callable[[int], None]) -> Bound:
        settings, arithmetic, spread = self.settings, self.arithmetic, self._spread
        wanted = ["theorem1", "theorem2", *["discrete"] * settings.discrete]
        if self.prior_std is not None:
            wanted += [f"{name}_prior" for name in wanted]

        def table(quantity: str, finish: Any = lambda value, _: arithmetic.shown(value), names: Any = BOUNDS) -> Any:
            return {
                name: spread(finish(self.found[quantity, name], self._risk(name)), name)
                if (quantity, name) in self.found
                else None
                for name in names
                if name in wanted or name == "continuous"
            }

        def shown(value: Any) -> Any:
            return None if value is None else arithmetic.shown(value).item()

        def total(gap: Any, risk: np.ndarray) -> Any:
            return gap + arithmetic.number(risk)

        def kl_inverse(budgets: Any, risks: np.ndarray) -> np.ndarray:
            if risks.size == 1:
                return arithmetic.kl_inverse(risks.item(), budgets, advance)
            budgets = np.broadcast_to(budgets, np.broadcast_shapes(np.shape(budgets), (1, *risks.shape)))
            cells = [arithmetic.kl_inverse(risk, budgets[:, *at], advance) for at, risk in np.ndenumerate(risks)]
            return np.stack(cells, axis=-1).reshape(budgets.shape)

        margin, monte_carlo = self.found["assumption2", "margin"], self._monte_carlo()
        is_one_prior = settings.prior_std is not None and not settings.prior_std.shape
        return Bound(
            dimension=self.model.size,
            samples=settings.samples,
            delta=settings.delta,
            digits=settings.digits,
            empirical_risk=monte_carlo["upper"] if monte_carlo else settings.empirical_risk,
            prior_std=exact(self.prior_std.item(), "σ") if is_one_prior else spread(self.prior_std),
            distance=None if self.prior_std is None else shown(self.distance),
            lr=spread(self.lr),
            batch_size=spread(self.batch_size),
            ratio=spread(arithmetic.shown(self.batch_size / self.lr)),
            gap=table("gap"),
            divergence=table("divergence"),
            risk=table("gap", lambda gap, risk: arithmetic.shown(total(gap, risk))) if settings.has_risk else {},
            kl=table("kl_budget", kl_inverse) if self.kl else {},
            vacuous=table("gap", lambda gap, risk: ~np.asarray(total(gap, risk) < 1, bool)),
            trace=table("trace", names=("continuous", "discrete")),
            assumption1={"holds": self.holds, "defect": shown(self.defect)},
            assumption2={"holds": spread(np.asarray(margin > 0, bool)), "margin": spread(arithmetic.shown(margin))},
            best_ratio=shown(self._single("best_ratio", "")),
            best_gap={name: shown(self._single("best_gap", name)) for name in ("theorem1", "theorem2")},
            stable=spread(self.stable),
            lr_limit=shown(2 / self.curvature),
            remarks=tuple(self.notices),
            damping=self.model.shifts,
            damping_weight={role: self._weight(role, shift) for role, shift in self.model.shifts.items()},
            priors=settings.priors,
            draws=settings.draws if monte_carlo else None,
            monte_carlo=monte_carlo,
            _matrices=self.model.undamped,
            _order=self.model.callers_order,
        )

    def _single(self, quantity: str, name: str) -> Any:
        """One that is the same in all settings."""
        return np.asarray(self.found[quantity, name]).flat[0] if (quantity, name) in self.found else None

    def _risk(self, name: str) -> np.ndarray:
        """Fractions at or above the empirical risk of this bound's Q."""
        if not self.estimates:
            return np.array(self.settings.empirical_risk or Fraction(0), object)
        return np.frompyfunc(Fraction, 1, 1)(self.estimates["discrete" if "discrete" in name else "continuous"].upper)

    def _monte_carlo(self) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for time in ("continuous", "discrete")[: 1 + self.settings.discrete] if self.estimates else ():
            for field in Estimate._fields:
                values = getattr(self.estimates.get(time), field, None)
                found[field if time == "continuous" else f"{field}_{time}"] = self._spread(values, time)
        return found

    def _weight(self, role: str, shift: Any) -> float | None:
        """The mean of shift/(λ + shift) over the eigenvalues λ of the matrix. None where it is out of reach."""
        if not shift:
            return 0.0
        with suppress(ArgumentError):
            trace = quantities.inverse_trace(self.arithmetic.backend)(self.model.values[role])
            return float(trace * self.arithmetic.number(shift)[()] / self.model.size)
        return None

    def _part(self, part: quantities.Part, lr: np.ndarray | None = None) -> dict[quantities.Key, Any]:
        """The quantities of one part, or none where its Σ is too large."""
        settings, values, lr = self.settings, self.model.values, self.lr if lr is None else lr
        function = quantities.compiled(part, settings.prior_std is not None, self.kl, self.arithmetic.backend)
        deltas = settings.delta_of_theorem, settings.delta_per_prior
        prior_std = 1 if self.prior_std is None else self.prior_std
        scalars = lr, self.batch_size, settings.samples, *deltas, prior_std, self.distance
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

    def _spread(self, values: np.ndarray | None, name: str = "") -> Any:
        """In the caller's shape. What belongs to discrete time is masked where that is unstable."""
        if values is None:
            return None
        if "discrete" not in name or self.stable.all():
            whole = np.broadcast_to(values, self.grid)
        else:
            whole = np.ma.masked_array(np.zeros(self.grid, values.dtype), mask=True)
            whole[..., self.stable] = values
        return whole.reshape(self.shape) if self.shape else whole.item()
