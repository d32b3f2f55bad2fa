"""Points that run through an open interval, so that a guard can speak of that interval alone.

As v takes all real values, `between(v, a, b)` = (a + b eᵛ)/(1 + eᵛ) takes those strictly between a and b, and
`beyond(v, a)` = a + eᵛ those above a.
"""

from ..calculus import require
from ..rules import Rule, ge, gt
from ..terms import INFINITY, Signature, Term, add, neg, operator
from ..theory import Theory, scalars


def between(v: Term, a: Term, b: Term) -> Term:
    return operator("between", v, a, b)


def beyond(v: Term, a: Term) -> Term:
    return operator("beyond", v, a)


def inside(v: Term, low: Term, high: Term) -> Term:
    """For limits that may be infinite."""
    require(low is not INFINITY and high is not neg(INFINITY), "the limits are reversed")
    if low is neg(INFINITY):
        return v if high is INFINITY else neg(beyond(v, neg(high)))
    return beyond(v, low) if high is INFINITY else between(v, low, high)


THEORY = Theory(
    {"between": Signature(scalars(3)), "beyond": Signature(scalars(2))},
    {
        "beyond_gt": Rule("11 11", lambda v, a: [gt(beyond(v, a), a)]),
        "between_gt": Rule(
            "11 11 11 11", lambda v, a, b, c: [ge(a, c), ge(b, c), gt(add(a, b), add(c, c)), gt(between(v, a, b), c)]
        ),
        "between_lt": Rule(
            "11 11 11 11", lambda v, a, b, c: [ge(c, a), ge(c, b), gt(add(c, c), add(a, b)), gt(c, between(v, a, b))]
        ),
    },
)
