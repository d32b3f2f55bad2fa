"""The Gamma function of a positive number, and the functions that are made of it.

`reciprocal_gamma` is 1/Γ, continued to all real numbers. Through it a binomial coefficient is 0 outside its range.
"""

from ..rules import Rule, eq, ge, gt
from ..terms import HALF, ONE, PI, TWO, Fact, Signature, Term, add, div, log, mul, operator, power, sqrt, sub
from ..theory import Theory, scalars

GAMMA = "properties of the Gamma function"


def gamma(a: Term) -> Term:
    return operator("gamma", a)


def digamma(a: Term) -> Term:
    return operator("digamma", a)


def reciprocal(a: Term) -> Term:
    return operator("reciprocal_gamma", a)


def _beta(a: Term, b: Term) -> Term:
    return div(mul(gamma(a), gamma(b)), gamma(add(a, b)))


def _binomial(n: Term, k: Term) -> Term:
    return mul(gamma(add(n, ONE)), reciprocal(add(k, ONE)), reciprocal(add(sub(n, k), ONE)))


def _doubled(a: Term) -> Term:
    return div(mul(power(TWO, sub(add(a, a), ONE)), gamma(a), gamma(add(a, HALF))), sqrt(PI))


def _positive(term: Term) -> list[Fact]:
    return [gt(operand) for operand in term.args]


def _above_minus_one(term: Term) -> list[Fact]:
    return [gt(add(term.args[0], ONE))]


THEORY = Theory(
    {
        "gamma": Signature(scalars(1), _positive, lambda g, rate: mul(g, digamma(*g.args), rate(*g.args))),
        "digamma": Signature(scalars(1), _positive),
        "reciprocal_gamma": Signature(scalars(1)),
        "beta": Signature(scalars(2), _positive, lambda b, rate: rate(_beta(*b.args))),
        "factorial": Signature(scalars(1), _above_minus_one),
        "binomial": Signature(scalars(2), _above_minus_one),
    },
    {
        "gamma_add_one": Rule("11", lambda a: [eq(gamma(add(a, ONE)), mul(a, gamma(a)))], GAMMA),
        "gamma_one": Rule("", lambda: [eq(gamma(ONE), ONE)], GAMMA),
        "gamma_half": Rule("", lambda: [eq(gamma(HALF), sqrt(PI))], GAMMA),
        "gamma_pos": Rule("11", lambda a: [gt(gamma(a))], GAMMA),
        "one_le_gamma": Rule("11", lambda a: [ge(mul(sub(a, ONE), sub(a, TWO))), ge(gamma(a), ONE)], GAMMA),
        "gamma_double": Rule("11", lambda a: [eq(gamma(add(a, a)), _doubled(a))], GAMMA),
        "digamma_add_one": Rule("11", lambda a: [eq(digamma(add(a, ONE)), add(digamma(a), div(ONE, a)))], GAMMA),
        "digamma_lt_log": Rule("11", lambda a: [gt(sub(log(a), div(HALF, a)), digamma(a))], GAMMA),
        "log_lt_digamma": Rule("11", lambda a: [gt(digamma(a), sub(log(a), div(ONE, a)))], GAMMA),
        "reciprocal_gamma_eq": Rule("11", lambda a: [eq(reciprocal(a), div(ONE, gamma(a)))], GAMMA),
        "reciprocal_gamma_add_one": Rule("11", lambda a: [eq(reciprocal(a), mul(a, reciprocal(add(a, ONE))))], GAMMA),
        "beta_eq": Rule("11 11", lambda a, b: [eq(operator("beta", a, b), _beta(a, b))]),
        "factorial_eq": Rule("11", lambda n: [eq(operator("factorial", n), gamma(add(n, ONE)))]),
        "binomial_eq": Rule("11 11", lambda n, k: [eq(operator("binomial", n, k), _binomial(n, k))]),
    },
)
