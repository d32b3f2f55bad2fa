"""Jensen's inequality as a step to the operands: 𝔼[a] ≤ log 𝔼[b] holds if a ≤ log b at each outcome.

Like `congruence`, this is trusted. A norm is convex and homogeneous, so it passes under any sum or integral too.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from symbound.checking.linearity import LINEAR, kind_of, operand_of, operand_within
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term

_BELOW_ONE = re.compile(r"(?<![1-9])0|/|\\frac|\b[pqrs]\b")  # ‖·‖ₚ is not convex for p < 1


class Swapped(NamedTuple):
    operator: Term  # the one that was taken away
    claim: Fact
    conditions: tuple[Fact, ...]


def _is_a_norm(term: Term) -> bool:
    is_opaque = term.op == "apply" and term.data.startswith(r"\|") and len(term.args) == 1
    is_convex = is_opaque and not _BELOW_ONE.search(term.data.rpartition(r"\|")[2])
    return is_convex or t.kind(term) in ("abs", "norm", "spectral_norm")


def _exponent(term: Term) -> float:
    return float(t.literal(term.args[1]) or 0) if term.op == "pow" and term.shape == SCALAR else 0.0


def _is_concave(term: Term) -> bool:
    return term.shape == SCALAR and (term.op in ("log", "sqrt") or 0 < _exponent(term) < 1)


def _is_convex(term: Term) -> bool:
    is_even = _exponent(term) >= 2 and _exponent(term) % 2 == 0
    return term.shape == SCALAR and (term.op == "exp" or is_even or _is_a_norm(term))


def _peeled(side: Term, is_curved: Callable[[Term], bool]) -> tuple[Term, Callable[[Term], Term]] | None:
    """The argument of a convex or a concave function, and that function. A power of a norm is convex too."""
    if _exponent(side) >= 1 and _is_a_norm(norm := side.args[0]) and is_curved is _is_convex:
        return norm.args[0], lambda value: t.power(t.with_args(norm, value), side.args[1])
    return (side.args[0], lambda value: t.with_args(side, value, *side.args[1:])) if is_curved(side) else None


def swapped(claim: Fact) -> Swapped | None:
    """`claim` has ≤."""
    _, smaller, larger = claim
    for curved, plain, is_curved in ((smaller, larger, _is_convex), (larger, smaller, _is_concave)):
        if (peeled := _peeled(curved, is_curved)) is None:
            continue
        inside, function = peeled
        kinds = set(LINEAR) - {"antiderivative"} if _is_a_norm(curved) else ("mean", "expect")
        if kind_of(plain) not in kinds:
            continue
        (own, conditions), other = operand_within(inside, plain), operand_of(plain, plain)
        if own and other:
            sides = (function(own), other) if curved is smaller else (other, function(own))
            return Swapped(plain, Fact("<=", *sides), conditions)
    return None
