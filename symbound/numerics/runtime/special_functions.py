"""The special functions at run time: SciPy's for floats, and Arb's for balls. Each takes arrays as it takes numbers."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from operator import methodcaller
from typing import Any

import numpy as np

from symbound.numerics.compiler.graph import SPECIAL_FUNCTIONS
from symbound.numerics.failures import Failure, Undecided
from symbound.numerics.matrices.basic import Arithmetic

_POSITIVE = (lambda a: a > 0, lambda a: a <= 0, "is not positive")
# For the first operand: when it is certainly inside the domain, when it is certainly outside, and what is wrong then.
_DOMAINS: dict[str, tuple[Callable[[Any], Any], Callable[[Any], Any], str]] = {
    **dict.fromkeys(("gamma", "log_gamma", "digamma", "beta", "log_beta"), _POSITIVE),
    "binomial": (lambda n: n > -1, lambda n: n <= -1, "is −1 or less"),
    "arcsin": (lambda a: abs(a) <= 1, lambda a: abs(a) > 1, "is not between −1 and 1"),
}
_IN_SCIPY = {"log_gamma": "gammaln", "log_beta": "betaln", "reciprocal_gamma": "rgamma", "binomial": "binom"}
_IN_ARB = {"log_gamma": "lgamma", "reciprocal_gamma": "rgamma", "arctan": "atan", "arcsin": "asin"}
_OF_TWO_BALLS: dict[str, Callable[[Any, Any], Any]] = {
    "beta": lambda a, b: a.gamma() * b.gamma() * (a + b).rgamma(),
    "log_beta": lambda a, b: a.lgamma() + b.lgamma() - (a + b).lgamma(),
    "binomial": lambda n, k: (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma(),
}


def _step(u: Any) -> Any:
    """Of a ball. Its power 0 is the ball 1."""
    if not (u >= 0 or u < 0):
        raise Undecided("domain", "the two sides of an indicator are too close to compare")
    return u**0 * int(u >= 0)


def _in_floats(name: str, *operands: Any) -> Any:
    if name == "step":
        return np.heaviside(operands[0], 1.0)
    from scipy import special

    value = (getattr(np, name, None) or getattr(special, _IN_SCIPY.get(name, name)))(*operands)
    if not np.all(np.isfinite(value)):
        raise FloatingPointError("overflow")
    return value


def _in_balls(name: str, *operands: Any) -> Any:
    function = _step if name == "step" else _OF_TWO_BALLS.get(name) or methodcaller(_IN_ARB.get(name, name))
    return np.frompyfunc(function, len(operands), 1)(*operands)


def namespace(arithmetic: Arithmetic) -> dict[str, Callable[..., Any]]:
    def checked(name: str) -> Callable[..., Any]:
        def function(*operands: Any) -> Any:
            for operand in operands[: 1 if name == "binomial" else None] if name in _DOMAINS else ():
                inside, outside, complaint = _DOMAINS[name]
                if not np.all(inside(operand)):
                    refusal = Failure if np.any(outside(operand)) else Undecided
                    raise refusal("domain", f"the argument of {name.removeprefix('log_')} {complaint}")
            return (_in_balls if arithmetic.CERTIFIED else _in_floats)(name, *operands)

        return function

    def combined(body: Callable[..., Any], kind: str, low: int, high: int, one: Any, *taken: Any) -> Any:
        """A product, a maximum or a minimum."""
        if high < low - (kind == "product"):
            raise Failure("domain", f"the {kind} runs from {low} down to {high}")
        terms = (body(index, *taken)[0] for index in range(low, high + 1))
        if kind == "product":
            return reduce(np.multiply, terms, one)
        of_balls = np.frompyfunc(lambda a, b: getattr(a, kind[:3])(b), 2, 1)
        return reduce(of_balls if arithmetic.CERTIFIED else getattr(np, kind), terms)

    return {name: checked(name) for name in SPECIAL_FUNCTIONS} | {"combined": combined}
