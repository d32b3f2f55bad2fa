"""Indicators. `step(u)` is 1 where u ≥ 0 and 0 elsewhere, and a probability is the mean of one.

The rules say at each outcome what Markov's inequality and the algebra of events say of means.
"""

from ..rules import Rule, eq, ge, gt
from ..terms import ONE, ZERO, Signature, Term, absolute, add, exp, mul, neg, operator, sqrt, sub
from ..theory import Theory, scalars


def step(u: Term) -> Term:
    return operator("step", u)


def _not(u: Term) -> Term:
    return sub(ONE, step(u))


THEORY = Theory(
    {"step": Signature(scalars(1))},
    {
        "step_nonneg": Rule("11", lambda u: [ge(step(u))]),
        "step_le_one": Rule("11", lambda u: [ge(ONE, step(u))]),
        "step_of_nonneg": Rule("11", lambda u: [ge(u), eq(step(u), ONE)]),
        "step_of_neg": Rule("11", lambda u: [gt(neg(u)), eq(step(u), ZERO)]),
        "step_subset": Rule("11 11", lambda u, v: [ge(v, u), eq(mul(step(u), step(v)), step(u))]),
        "step_disjoint": Rule("11 11", lambda u, v: [gt(neg(add(u, v))), eq(mul(step(u), step(v)), ZERO)]),
        "step_cover": Rule("11 11", lambda u, v: [ge(add(u, v)), eq(mul(_not(u), _not(v)), ZERO)]),
        "step_add_le": Rule("11 11", lambda u, v: [ge(add(step(u), step(v)), step(add(u, v)))]),
        "step_mul_le": Rule("11 11", lambda u, v: [ge(step(add(u, v)), mul(step(u), step(v)))]),
        "step_smul": Rule("11 11", lambda c, u: [gt(c), eq(step(mul(c, u)), step(u))]),
        "step_exp": Rule("11 11", lambda a, b: [eq(step(sub(exp(a), exp(b))), step(sub(a, b)))]),
        "step_square": Rule("11 11", lambda a, b: [ge(a), ge(b), eq(step(sub(a, b)), step(sub(mul(a, a), mul(b, b))))]),
        "step_sqrt": Rule("11 11", lambda a, b: [ge(step(sub(sqrt(b), a)), step(sub(b, mul(a, a))))]),
        "step_abs": Rule(
            "11 11", lambda a, b: [eq(_not(sub(absolute(a), b)), mul(_not(sub(a, b)), _not(sub(neg(a), b))))]
        ),
        "step_abs_le": Rule(
            "11 11", lambda a, b: [eq(step(sub(b, absolute(a))), mul(step(sub(b, a)), step(add(b, a))))]
        ),
        "mul_step_nonneg": Rule("11", lambda u: [ge(mul(u, step(u)))]),
        "le_mul_step": Rule("11", lambda u: [ge(mul(u, step(u)), u)]),
        "markov": Rule(
            "11 11 11 11", lambda a, b, c, u: [ge(a), ge(c), ge(sub(a, b), mul(c, u)), ge(a, mul(b, step(u)))]
        ),
    },
)
