"""Lemma 1: McAllester's PAC-Bayesian bound, for the posterior Q = N(0, Σ) and the prior P = N(0, I).

Only Hoeffding's inequality and Fubini's theorem are cited. Σ may depend on the sample in any way, and the event that
Markov's inequality gives does not mention it, so the bound holds for all such posteriors at once.
"""

from symbound.derivations.setting import A, C, I, N, Sigma, delta, empirical_risk, gaussian, paper, risk, theta

from symbound.notation import (
    Eq,
    Expression,
    constant,
    converges,
    exp,
    expectation,
    for_all,
    function,
    integral,
    log,
    mean,
    probability,
    random,
    sqrt,
)

CONFIDENCE = "with probability at least 1 − δ over the sample"
PROVISOS = ["the loss lies in [0, 1]", "the samples are independent", "the prior is chosen before the data"]


def gap(divergence: Expression) -> Expression:
    """How far the risk can exceed the empirical risk."""
    return sqrt((divergence + log(1 / delta) + log(N) + 2) / (2 * N - 1))


lemma1 = paper.section("Lemma 1")

Q = lemma1.define(
    "Q", gaussian(theta, Sigma), of=theta, reason="The posterior is the distribution that SGD settles in."
)
P = lemma1.define("P", gaussian(theta, I), of=theta, reason="The prior is the standard Gaussian.")
D = lemma1.define(
    r"\mathcal{D}(Q\|P)",
    expectation(log(Q / P), theta, 0, Sigma),
    label=21,
    reason="Their distance is measured by the Kullback–Leibler divergence.",
)
paper.describe({D: "the Kullback–Leibler divergence"})

# The setting. Δ(θ) is the risk of θ less its empirical risk.

Delta, q, p = function(r"\Delta"), function("q_{Q}"), function("q_{P}")
m, excess = 2 * N - 1, risk - empirical_risk
moment = exp(m * Delta(theta) ** 2)
first, second = integral(Delta(theta) * q(theta), theta), integral(Delta(theta) ** 2 * q(theta), theta)
swapped, divergence = integral(mean(moment) * p(theta), theta), integral(log(q(theta) / p(theta)) * q(theta), theta)

proof = lemma1.section()
Z = proof.define("Z", integral(moment * p(theta), theta), reason="This depends on the sample, and not on Q.")
drawn = proof.assume(
    random(Delta, q, Sigma, A, C, risk, empirical_risk),
    name="a random sample",
    reason="Δ(θ) is the risk of θ less its empirical risk.",
)
fixed = [proof.assume(constant(N)), proof.assume(constant(delta))]
posterior = proof.assume(for_all(theta, Eq(q(theta), Q)), reason="This names the posterior's density.")
prior = proof.assume(for_all(theta, Eq(p(theta), P)), reason="This names the prior's.")

# All that the proof needs of the two densities.

q_positive = proof.step(for_all(theta, q(theta) > 0), by=posterior, reason="A Gaussian density is positive.")
p_positive = proof.step(for_all(theta, p(theta) > 0), by=prior, reason="So is the prior's.")
q_mass = proof.step(Eq(integral(q(theta), theta), 1), by=posterior, reason="The posterior has mass 1.")
p_mass = proof.step(Eq(integral(p(theta), theta), 1), by=prior, reason="So has the prior.")
positive = [q_positive, p_positive]
as_integral = proof.step(Eq(divergence, D), by=[posterior, prior, *positive], reason="Write (21) as an integral.")
is_finite = proof.step(converges(divergence), by=[as_integral, *positive], reason="So that integral exists.")
gibbs = proof.step(D >= 0, by=[as_integral, *positive, q_mass, p_mass], reason="This is Gibbs's inequality.")

# For most samples Z is small.

hoeffding = proof.cite(
    "Hoeffding's inequality",
    for_all(theta, mean(moment) <= 4 * N),
    source="Hoeffding, Probability inequalities for sums of bounded random variables, 1963",
    requires=[N >= 1],
    provided=PROVISOS[:2],
    by=drawn,
    bib={
        "author": "Hoeffding, Wassily",
        "title": "Probability inequalities for sums of bounded random variables",
        "journal": "Journal of the American Statistical Association",
        "year": 1963,
    },
    reason="Integrate its tail bound $2e^{-2Ns^2}$ on the gap of one θ.",
)
fubini = proof.cite(
    "Fubini's theorem",
    Eq(mean(Z), swapped),
    source="Williams, Probability with Martingales, chapter 8",
    provided=PROVISOS[2:],
    by=drawn,
    bib={"author": "Williams, David", "title": "Probability with Martingales", "year": 1991},
    reason="The integrand is not negative.",
)
averaged = proof.assume(Eq(excess, first), reason="The risks of Q are means over θ.")
bounded = [proof.assume(converges(one), reason="Δ lies between −1 and 1.") for one in (first, second, Z.body, swapped)]
SAMPLE = (drawn, *fixed, posterior, prior, averaged, *bounded)

Z_positive = proof.step(Z > 0, by=p_positive, reason="Its integrand is positive.")
Z_mean = (
    proof.chain(mean(Z), name="the mean of Z")
    .equals(swapped, by=[fubini, hoeffding], reason="Swap the two integrals.")
    .at_most(4 * N, by=[hoeffding, p_positive, p_mass], reason="Bound the inner one.")
)
markov = (
    proof.chain(1 - delta, name="Markov's inequality")
    .at_most(1 - delta * mean(Z) / (4 * N), by=Z_mean, reason="Use the bound on the mean.")
    .at_most(probability(Z <= 4 * N / delta), by=[Z_positive, Z_mean], reason="Apply Markov's inequality to Z.")
)

# For every sample, Z bounds the gap of every posterior.

jensen = (
    proof.chain(excess**2, name="Jensen's inequality")
    .equals(first**2, by=averaged, reason="The gap of Q is the mean of Δ.")
    .at_most(second, by=[q_positive, q_mass], reason="The square is convex.")
)
change = (
    proof.chain(m * excess**2, name="the change of measure")
    .at_most(m * second, by=jensen, reason="Multiply by 2N − 1.")
    .at_most(divergence + log(Z), by=[is_finite, *positive, q_mass, Z_positive], reason="Change the measure to P.")
    .equals(D + log(Z), by=[as_integral, *positive, Z_positive], reason="This integral is the divergence.")
)

# The two together.

budget = D + log(1 / delta) + log(N) + 2
rounded = proof.step(log(4 * N / delta) <= log(1 / delta) + log(N) + 2, reason="Use log 4 ≤ 2.")
radicand = proof.step(budget / m >= 0, by=gibbs, name="the radicand of (20)", reason="So its root is defined.")
events = (
    proof.chain(probability(Z <= 4 * N / delta), name="from Z to the gap")
    .at_most(probability(log(Z) <= log(4 * N / delta)), by=Z_positive, reason="Take logarithms.")
    .at_most(probability(m * excess**2 <= budget), by=[change, rounded, Z_positive], reason="Z bounds the gap.")
    .at_most(probability(excess**2 <= budget / m), reason="Divide by 2N − 1.")
    .at_most(probability(risk <= empirical_risk + gap(D)), by=radicand, reason="Take the root.")
)
confident = proof.theorem(
    "Lemma 1",
    probability(risk <= empirical_risk + gap(D)) >= 1 - delta,
    by=[markov, events, radicand],
    label=20,
    reason="The bound holds whenever Z ≤ 4N/δ, whatever Q is.",
)

with lemma1.section() as good_sample:
    mcallester = good_sample.assume(
        risk <= empirical_risk + gap(D),
        name="the event of Lemma 1",
        qualifier=CONFIDENCE,
        reason="Lemma 1 gives its probability.",
    )
