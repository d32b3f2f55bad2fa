"""Scalar integrals that may be improper: an expansion at each end, and Arb's certified quadrature between them."""

from __future__ import annotations

from collections.abc import Callable
from math import prod

from flint import acb, arb, fmpq

from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Term
from symbound.precision import working_precision

from .asymptotics import approaching
from .matrices import Matrix, Unknown, scalar
from .meaning import Values, number
from .tangents import INFINITE

BITS, MAX_EVALUATIONS, TOLERANCE = 64, 2500, 2.0**-20
DELTA = fmpq(1, 2**16)
Function = Callable[[acb, bool], acb]  # where it is asked to be analytic and may not be, its value is not finite
_NAN = acb("nan")
_ENTIRE = {"exp": acb.exp, "sin": acb.sin, "cos": acb.cos, "erf": acb.erf, "neg": acb.__neg__, "named": acb}


def improper_integral(scope: Values, body: Term, variable: Term, low: Term, high: Term) -> Matrix:
    with working_precision(BITS):
        width = fmpq(1) if low in INFINITE or high in INFINITE else number(scope, t.sub(high, low))
        if width < 0:
            return -improper_integral(scope, body, variable, high, low)
        if not width > 4 * DELTA:
            raise Unknown
        function, size = _compiled(scope, body, variable), sum(1 for _ in t.subterms(body))
        (start, before), (end, after) = _end(scope, body, variable, low, 1), _end(scope, body, variable, high, -1)
        if not start < end:
            raise Unknown
        calls: list[None] = []

        def counted(x: acb, analytic: bool) -> acb:
            calls.append(None)
            return function(x, analytic)

        middle = acb.integral(counted, start, end, rel_tol=TOLERANCE, abs_tol=TOLERANCE, eval_limit=MAX_EVALUATIONS)
        scope.meter.charge(len(calls) * size // 12)
        if not middle.is_finite():
            raise Unknown
        return scalar(before + middle.real + after)


def _end(scope: Values, body: Term, variable: Term, end: Term, direction: int) -> tuple[arb, arb]:
    """Where the middle stops, and the integral beyond that."""
    expansion = approaching(scope, variable, end, direction, DELTA)
    shift = -1 if end in INFINITE else 1  # dx is dε/ε² at infinity
    series = expansion.of(body)
    if any(q + shift <= 0 for q in series):
        raise Unknown
    rest = sum((c * expansion.small(q + shift) / (q + shift) for q, c in series.items()), arb(0))
    return arb(-direction / DELTA if end in INFINITE else number(scope, end) + direction * DELTA), rest


def _compiled(scope: Values, term: Term, variable: Term) -> Function:
    scope.meter.charge(1)
    if term.shape != SCALAR:
        raise Unknown
    if variable not in term.free:
        value = acb(number(scope, term))
        return lambda x, _: value
    if term is variable:
        return lambda x, _: x
    kind = t.kind(term)
    if kind not in (*_ENTIRE, "add", "mul", "div", "inv", "pow", "log", "sqrt", "abs", "arctan"):
        raise Unknown
    f, *others = parts = [_compiled(scope, arg, variable) for arg in term.args[: 1 if kind == "named" else None]]
    match kind:
        case "add" | "mul":
            join = sum if kind == "add" else prod
            return lambda x, analytic: join([part(x, analytic) for part in parts])  # type: ignore[return-value]
        case "div":
            return lambda x, analytic: f(x, analytic) / others[0](x, analytic)
        case "inv":
            return lambda x, analytic: 1 / f(x, analytic)
        case "abs":
            return lambda x, analytic: f(x, analytic).real_abs(analytic)
        case "log":
            return lambda x, analytic: _log(f(x, analytic))
        case "sqrt":
            return lambda x, analytic: (_log(f(x, analytic)) / 2).exp()
        case "arctan":
            return lambda x, analytic: u.atan() if abs((u := f(x, analytic)).imag) < 1 or abs(u.real) > 0 else _NAN
        case "pow" if t.is_integer(term.args[1]):
            n = scope.integer(term.args[1])
            return lambda x, analytic: f(x, analytic) ** n
        case "pow":
            return lambda x, analytic: (_log(f(x, analytic)) * others[0](x, analytic)).exp()
    entire = _ENTIRE[kind]
    return lambda x, analytic: entire(f(x, analytic))  # type: ignore[operator]


def _log(x: acb) -> acb:
    """No value on the negative axis, so that the real integrand is defined wherever the integral is finite."""
    return x.log() if x.real > 0 or abs(x.imag) > 0 else _NAN
