"""A bound for a prior N(θ₀, σ²I) that is chosen before training.

The paper centres its prior on the minimum θ* that training finds, which Lemma 1 does not allow. A prior that does not
know θ* pays for its distance from it.
"""

from symbound.derivations.beyond.noncommuting import volume
from symbound.derivations.lemma1 import CONFIDENCE, Q, Z, excess, gap, m, p, q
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

from symbound.derivations import lemma1
from symbound.notation import (
    Eq,
    converges,
    det,
    expectation,
    for_all,
    half,
    integral,
    log,
    mean,
    norm,
    probability,
    random,
    scalar,
    tr,
    vector,
)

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

# The proof of Lemma 1 again. Here θ is measured from the origin: θ* depends on the sample, and the prior must not.
with prior.section() as sample:
    for hypothesis in (lemma1.drawn, *lemma1.fixed, lemma1.averaged, *lemma1.bounded):
        sample.assume(hypothesis)
    sample.assume(random(theta_star), reason="Training finds the minimum from the sample.")
    moved = sample.assume(for_all(theta, Eq(q(theta), gaussian(theta - theta_star, Sigma))))
    chosen = sample.assume(for_all(theta, Eq(p(theta), gaussian(theta - theta_0, sigma**2 * I))))
    positive, masses = [], []
    for density, given in ((q(theta), moved), (p(theta), chosen)):
        positive.append(sample.step(for_all(theta, density > 0), by=given, reason="A Gaussian density is positive."))
        masses.append(sample.step(Eq(integral(density, theta), 1), by=given, reason="It has mass 1."))
    same = sample.step(Eq(lemma1.divergence, D), by=[moved, chosen, *positive], reason="Shift θ by θ*.")
    finite = sample.step(converges(lemma1.divergence), by=[same, *positive], reason="So that integral exists.")
    budget = D + log(1 / delta) + log(N) + 2
    gibbs = sample.step(D >= 0, by=[same, *positive, *masses], reason="This is Gibbs's inequality.")
    rooted = sample.step(budget / m >= 0, by=gibbs, reason="So the gap is defined.")

    Z_positive = sample.step(Z > 0, by=positive, reason="Its integrand is positive.")
    inner = sample.step(lemma1.swapped <= 4 * N, by=[lemma1.hoeffding, *positive, *masses], reason="Bound each mean.")
    Z_mean = sample.step(mean(Z) <= 4 * N, by=[lemma1.fubini, lemma1.hoeffding, inner], reason="Swap the integrals.")
    jensen = (
        sample.chain(excess**2, name="Jensen's inequality for the shifted posterior")
        .equals(lemma1.first**2, by=lemma1.averaged, reason="The gap of Q is the mean of Δ.")
        .at_most(lemma1.second, by=[positive[0], masses[0]], reason="The square is convex.")
    )
    change = (
        sample.chain(m * excess**2, name="the change of measure to P₀")
        .at_most(m * lemma1.second, by=jensen, reason="Multiply by 2N − 1.")
        .at_most(
            lemma1.divergence + log(Z), by=[finite, *positive, masses[0], Z_positive], reason="Change the measure."
        )
        .equals(D + log(Z), by=[same, *positive, Z_positive], reason="This integral is the divergence.")
    )
    event = probability(risk <= empirical_risk + gap(D))
    markov = (
        sample.chain(1 - delta, name="Markov's inequality for P₀")
        .at_most(1 - delta * mean(Z) / (4 * N), by=Z_mean, reason="Use the bound on the mean.")
        .at_most(probability(Z <= 4 * N / delta), by=[Z_positive, Z_mean], reason="Apply Markov's inequality to Z.")
    )
    events = (
        sample.chain(probability(Z <= 4 * N / delta), name="from Z to the gap for P₀")
        .at_most(probability(log(Z) <= log(4 * N / delta)), by=Z_positive, reason="Take logarithms.")
        .at_most(
            probability(m * excess**2 <= budget), by=[change, lemma1.rounded, Z_positive], reason="Z bounds the gap."
        )
        .at_most(probability(excess**2 <= budget / m), reason="Divide by 2N − 1.")
        .at_most(event, by=rooted, reason="Take the root.")
    )
    confident = sample.theorem(
        "Lemma 1 for a fixed prior",
        event >= 1 - delta,
        by=[markov, events, rooted],
        reason="The proof is that of Lemma 1.",
    )

mcallester = prior.assume(
    risk <= empirical_risk + gap(D),
    name="the event of Lemma 1 for a fixed prior",
    qualifier=CONFIDENCE,
    reason="That lemma gives its probability.",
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
