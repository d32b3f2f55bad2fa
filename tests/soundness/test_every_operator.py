"""A proof about each operator of the theories, with slips put into its claim and damage done to its certificate."""

from functools import cache
from random import Random

import pytest
from soundness import test_damaged_certificates as damage
from witness.shorthand import facts

from symbound.checking.decision import prove
from symbound.checking.edits import single_slips
from symbound.kernel import terms as t
from symbound.kernel.replay import Rejected, replay
from symbound.operators.distributions import hypotheses
from symbound.verdict import Premise
from symbound.witness import find_counterexample

SAMPLE = "exists(members_independent(every(a))); exists(members_identical(every(a))); exists(Ex(a[i]))"
# Hypotheses, and last the claim.
CLAIMS = [
    "stack(x, y).T*stack(x, y) == beside(x.T, y.T)*stack(x, y)",
    "tr(diag(x)) == ones(I).T*x",
    "entry(hadamard(x, y), 1) == unit(I, 1).T*x*entry(y, 1)",
    "diagonal(diag(x)) == x",
    "vec(A).T*vec(A) + tr(kron(A, B)) == tr(A.T*A) + tr(A)*tr(B)",
    "S > 0; max_eigenvalue(S) >= min_eigenvalue(S)",
    "spectral_norm(A*B) <= spectral_norm(A)*spectral_norm(B)",
    "max_norm(x) <= one_norm(x)",
    "erf(-a) + sin(-a) + arctan(-a) + cos(-a) == cos(a) - erf(a) - sin(a) - arctan(a)",
    "a*a <= 1; sin(arcsin(a)) == a",
    "a > 0; b > 0; beta(a, b)*gamma(a + b) == gamma(a)*gamma(b)",
    "a > 0; digamma(a + 1) == digamma(a) + 1/a",
    "binomial(n, 1)*factorial(n - 1)*reciprocal_gamma(n + 1) == 1",
    "minimum(a[i], i, 1, n) == -maximum(-a[i], i, 1, n)",
    "supremum(-s*s, s) == infimum(s*s, s)",
    "limit(1/s, s, oo) == limit_above(s, s, 0) + limit_below(s, s, 0)",
    "product(exp(a[i]), i, 1, n) == exp(sum(a[i], i, 1, n))",
    "series((1/2)**i, i, 1) == 1",
    "exists(set_integral(f(s), s, c)); set_integral(2*f(s), s, c) == 2*set_integral(f(s), s, c)",
    "integral(1/s, s, 1, 2) == log(2)",
    "exists(random(a)); exists(known(c)); c > 0; a >= 0; exists(Ex(a)); Ex(step(a - c)) <= Ex(a)/c",
    "exists(independent(joint(a, c), b)); exists(Ex(a)); exists(Ex(b)); Ex(a*b) == Ex(a)*Ex(b)",
    "exists(Ex(a)); Ex(Ex(a, b)) == Ex(a)",
    "exists(Ex(a, law(c))); Ex(2*a, law(c)) == 2*Ex(a, law(c))",
    f"{SAMPLE}; Ex(a[1]*a[2]) == Ex(a[1])**2",
    "exists(bernoulli_law(a, 1/3)); Ex(exp(a)) == 2/3 + exp(1)/3",
    "exists(binomial_law(a, 2, 1/2)); Ex(step(-a)) == 1/4",
    "exists(poisson_law(a, 2)); Ex(step(a - 1)) == 1 - exp(-2)",
    "exists(exponential_law(a, 2)); Ex(a) == 1/2",
    "exists(gamma_law(a, 3, 2)); Ex(a) == 3/2",
    "exists(beta_law(a, 3, 2)); Ex(a) == 3/5",
    "exists(laplace_law(a, 0, 2)); Ex(abs(a)) == 2",
    "exists(uniform_law(a, 0, 2)); Ex(step(a - 1/2)) == 3/4",
]
DAMAGES = (damage.a_slip_in_a_hypothesis, damage.a_hypothesis_emptied, damage.a_slip_in_a_term, damage.another_rule)
DAMAGES += (damage.a_slip_in_the_goal, damage.another_premise, damage.a_step_lost)


@cache
def proof(text):
    *given, claim = facts(text)
    laws = [fact.left for fact in given if t.kind(fact.left).endswith("_law")]
    given += [fact for law in laws for fact in hypotheses(law.data, *law.args)]
    premises = [Premise(fact, "") for fact in dict.fromkeys(given)]
    return prove(claim, premises).certificate, premises


def test_the_proofs_hold_every_operator():
    stated = [fact for text in CLAIMS for fact in facts(text)]
    terms = [term for text in CLAIMS for step in proof(text)[0].steps for term in step.terms]
    reached = {t.kind(part) for part in t.subterms(*terms, *(side for fact in stated for side in fact[1:]))}
    assert set(t.SIGNATURES) - reached <= {"between", "beyond"}  # these stand only in guards, as the integrals' do


@pytest.mark.parametrize("text", CLAIMS)
def test_what_survives_damage_or_a_slip_is_true(text):
    rng, (certificate, premises), rejected = Random(0), proof(text), 0
    for change in DAMAGES * 2:
        if (damaged := change(rng, certificate)) == certificate:
            continue
        try:
            replay(damaged)
        except Rejected:
            rejected += 1
        else:
            assert find_counterexample(damaged.goal, damaged.hypotheses, effort=0.05) is None
    assert rejected >= 3
    slip = rng.choice(list(single_slips(certificate.goal)))
    if prove(slip, premises, effort=0.05).certificate:
        assert find_counterexample(slip, [premise.fact for premise in premises], effort=0.05) is None
