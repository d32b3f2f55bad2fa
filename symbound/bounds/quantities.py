"""What is evaluated. Every formula is a side of a checked statement, or one of them substituted into another."""

from collections.abc import Callable
from functools import cache
from typing import Any, Literal

import symbound.derivations.formulas as F
from symbound.derivations.beyond import prior
from symbound.derivations.setting import d, noise
from symbound.notation import Eq, matrix, norm, ordinary, scalar, tr, written
from symbound.numerics import lambdify

Part = Literal["closed", "solved", "compared", "discrete"]
Key = tuple[str, str]  # a quantity, and the bound that it belongs to

_PRIOR_DELTA = scalar(r"\delta_{P}")  # the share of δ for one fixed prior
ARGUMENTS = (F.A, F.C, F.eta, F.S, F.N, F.delta, ordinary(_PRIOR_DELTA), F.sigma, F.distance)
_UNIT_SIGMA = matrix(r"\Sigma_{1}", d, d)


def formulas(part: Part, fixed_prior: bool) -> dict[Key, Any]:
    """`closed` needs no Σ, `solved` adds what needs its trace and determinant, and `compared` what needs its entries.

    `discrete` stands alone, with the Σ of discrete time.
    """
    chosen: dict[Key, Any] = {}
    if part == "discrete":
        chosen |= {("divergence", "discrete"): F.discrete_divergence, ("gap", "discrete"): F.discrete_gap}
        chosen["trace", "discrete"] = F.discrete_trace
        return chosen | (_fixed_prior("discrete_prior") if fixed_prior else {})
    if part == "compared":  # first, so that a Σ too large to write out is refused before its determinant is paid for
        left = _at_unit_ratio(F.assumption1_left)
        right = written(F.C) - left.expr  # ΣA by Lyapunov's equation, which saves a product
        chosen["assumption1", "defect"] = left._replace(expr=norm(left.expr - right) / norm(left.expr))
        chosen["assumption1", "rounding"] = left._replace(expr=norm(F.A) * tr(_UNIT_SIGMA) / norm(left.expr))
    if part != "closed":
        chosen |= {("divergence", "theorem1"): F.divergence, ("gap", "theorem1"): F.theorem1_gap}
        chosen["best_gap", "theorem1"] = F.theorem1_best_gap
        chosen |= _fixed_prior("theorem1_prior") if fixed_prior else {}
    chosen |= {("divergence", "theorem2"): F.divergence_bound, ("gap", "theorem2"): F.theorem2_gap}
    chosen |= {("best_gap", "theorem2"): F.theorem2_best_gap, ("best_ratio", ""): F.best_ratio}
    left, right = F.assumption2_left, F.assumption2_right
    chosen |= {("trace", "continuous"): right, ("assumption2", "margin"): left._replace(expr=left.expr - right.expr)}
    if fixed_prior:
        chosen |= {("divergence", "theorem2_prior"): F.prior_divergence_bound, ("gap", "theorem2_prior"): F.prior_gap}
    return chosen


def _fixed_prior(name: str) -> dict[Key, Any]:
    return {("divergence", name): F.prior_divergence, ("gap", name): _with(F.mcallester_gap, F.prior_divergence)}


def _at_unit_ratio(formula: Any) -> Any:
    """Σ is proportional to η/|S|, so what does not depend on its scale need not be computed for each setting."""
    return _renamed(formula, {written(F.Sigma): _UNIT_SIGMA, written(F.eta) / written(F.S): written(1)})


def _renamed(formula: Any, new: dict[Any, Any]) -> Any:
    return formula._replace(expr=formula.expr.xreplace(new), given=tuple(one.xreplace(new) for one in formula.given))


def _with(outer: Any, divergence: Any) -> Any:
    expr = outer.expr.xreplace({written(F.D): divergence.expr})
    return outer._replace(expr=expr, given=(*outer.given, *divergence.given))


@cache
def compiled(part: Part, fixed_prior: bool, kl: bool, backend: str) -> Callable[..., dict[Key, Any]]:
    """One function of `ARGUMENTS` for all the quantities, so that they share their factorisations."""
    chosen = formulas(part, fixed_prior)
    if kl:
        divergences = {name: formula for (quantity, name), formula in chosen.items() if quantity == "divergence"}
        chosen |= {("kl_budget", name): _with(F.kl_budget, formula) for name, formula in divergences.items()}
    shared = {written(F.delta): _PRIOR_DELTA}
    chosen |= {key: _renamed(formula, shared) for key, formula in chosen.items() if key[1].endswith("_prior")}
    given = list(dict.fromkeys(hypothesis for formula in chosen.values() for hypothesis in formula.given))
    if F.theorem2_gap in chosen.values():  # C ≻ 0 is checked, and unlike C ⪰ 0 tells singular from indefinite
        given.remove(noise.statement)
    function = lambdify(ARGUMENTS, [formula.expr for formula in chosen.values()], given=given, backend=backend)
    return lambda *values: dict(zip(chosen, function(*values), strict=True))


@cache
def commutator(backend: str) -> Callable[..., Any]:
    """‖AC − CA‖/‖AC‖, and by how much it amplifies rounding. Σ commutes with A just where C does."""
    A, C = written(F.A), written(F.C)
    measures = [norm(A * C - C * A) / norm(A * C), norm(A) * norm(C) / norm(A * C)]
    return lambdify((F.A, F.C), measures, [Eq(A, A.T), Eq(C, C.T)], backend)


@cache
def distance(backend: str) -> Callable[..., Any]:
    """‖θ* − θ₀‖."""
    return lambdify((F.theta_star, F.theta_0), prior.distance, backend=backend)


@cache
def inverse_trace(backend: str) -> Callable[..., Any]:
    A = written(F.A)
    return lambdify((F.A,), tr(A.I), [A > 0], backend)
