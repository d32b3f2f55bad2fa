"""A bound for a prior N(θ₀, σ²I) that is chosen before training.

The paper centres its prior on the minimum θ* that training finds, which Lemma 1 does not allow. A prior that does not
know θ* pays for its distance from it.
"""

from symbound.derivations.beyond.noncommuting import volume
from symbound.derivations.lemma1 import CONFIDENCE, MCALLESTER, MCALLESTER_BIB, PROVISOS, Q, gap
from symbound.derivations.lemma3 import full_rank
from symbound.derivations.setting import (
    A,
    C,
    I,
    N,
    S,
    Sigma,
    d,
    delta,
    empirical_risk,
    eta,
    gaussian,
    paper,
    risk,
    theta,
)
from symbound.derivations.theorem1 import eq35

from symbound.notation import Eq, det, expectation, half, log, norm, scalar, tr, vector

sigma = scalar(r"\sigma")
theta_star, theta_0 = vector(r"\theta^{*}", d), vector(r"\theta_{0}", d)
distance = norm(theta_star - theta_0)

prior = paper.section("A prior chosen before training", ours=True)
prior.describe({sigma: "the prior's standard deviation", theta_0: "the prior's mean", theta_star: "the minimum"})
width = prior.assume(sigma > 0)

# θ is still measured from θ*, so the posterior is centred and the prior's mean is θ₀ − θ*.
offset = theta + theta_star - theta_0
P0 = prior.define(
    "P_{0}",
    gaussian(offset, sigma**2 * I),
    of=theta,
    reason="The prior is $\\mathcal{N}(\\theta_0, \\sigma^2 I)$, and θ is measured from θ*.",
)
D = prior.define(
    r"\mathcal{D}(Q\|P_{0})",
    expectation(log(Q / P0), theta, 0, Sigma),
    reason="The divergence is now taken from this prior.",
)

constant = d * log(sigma) - half * log(det(Sigma))
worked_out = (
    prior.chain(D, name="the divergence from P₀")
    .equals(
        expectation(constant + offset.T * offset / (2 * sigma**2) - half * theta.T * Sigma.I * theta, theta, 0, Sigma),
        reason="Take the logarithm of the ratio of the densities.",
    )
    .equals(constant + (tr(Sigma) + distance**2) / (2 * sigma**2) - half * d, reason="Use the Gaussian moments.")
)
divergence = prior.theorem(
    "Divergence from a fixed prior",
    Eq(
        D,
        tr(Sigma) / (2 * sigma**2) + distance**2 / (2 * sigma**2) + d * log(sigma) - half * log(det(Sigma)) - half * d,
    ),
    by=worked_out,
    reason="This holds for every Σ. [The second term is the one that the paper leaves out.]",
)

mcallester = prior.cite(
    "McAllester's theorem for P₀",
    risk <= empirical_risk + gap(D),
    source=MCALLESTER,
    requires=[delta > 0, delta < 1, N >= 1],
    provided=PROVISOS,
    qualifier=CONFIDENCE,
    bib=MCALLESTER_BIB,
    reason="This is Lemma 1 for the new prior.",
)
bound = prior.theorem(
    "Theorem 1 for a fixed prior",
    risk <= empirical_risk + gap(divergence.statement.rhs),
    by=[mcallester, divergence],
    reason="Substitute the divergence.",
)

with prior.section() as closed:
    closed.assume(full_rank)
    closed_divergence = closed.theorem(
        "Lemma 3 for a fixed prior",
        D
        <= eta / (4 * S * sigma**2) * tr(C * A.I)
        + distance**2 / (2 * sigma**2)
        + d * log(sigma)
        + half * d * log(2 * S / eta)
        - half * log(det(C * A.I))
        - half * d,
        by=[divergence, eq35, volume],
        reason="Substitute (35) for the trace, and bound the determinant without Assumption 1.",
    )
    closed_bound = closed.theorem(
        "Theorem 2 for a fixed prior",
        risk <= empirical_risk + gap(closed_divergence.statement.rhs),
        by=[mcallester, closed_divergence],
        reason="Substitute the bound on the divergence.",
    )
