"""The Gamma function of a positive number."""

from ..rules import Rule, eq, gt
from ..terms import HALF, ONE, PI, Signature, Term, add, mul, operator, sqrt
from ..theory import Theory, scalars

GAMMA = "properties of the Gamma function"


def gamma(a: Term) -> Term:
    return operator("gamma", a)


THEORY = Theory(
    {"gamma": Signature(scalars(1), lambda term: [gt(term.args[0])])},
    {
        "gamma_add_one": Rule("11", lambda a: [eq(gamma(add(a, ONE)), mul(a, gamma(a)))], GAMMA),
        "gamma_one": Rule("", lambda: [eq(gamma(ONE), ONE)], GAMMA),
        "gamma_half": Rule("", lambda: [eq(gamma(HALF), sqrt(PI))], GAMMA),
        "gamma_pos": Rule("11", lambda a: [gt(gamma(a))], GAMMA),
    },
)
