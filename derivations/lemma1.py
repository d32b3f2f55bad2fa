"""Lemma 1: McAllester's PAC-Bayesian bound, for the posterior Q = N(0, Σ) and the prior P = N(0, I)."""

from symbound.derivations.setting import I, N, Sigma, delta, empirical_risk, gaussian, paper, risk, theta

from symbound.notation import Expression, expectation, log, sqrt

MCALLESTER = "McAllester, PAC-Bayesian model averaging, COLT 1999, Theorem 1"
MCALLESTER_BIB = {
    "author": "McAllester, David A.",
    "title": "PAC-Bayesian model averaging",
    "booktitle": "Conference on Computational Learning Theory (COLT)",
    "year": 1999,
}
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

mcallester = lemma1.cite(
    "McAllester's theorem",
    risk <= empirical_risk + gap(D),
    source=MCALLESTER,
    requires=[delta > 0, delta < 1, N >= 1],
    provided=PROVISOS,
    qualifier=CONFIDENCE,
    bib=MCALLESTER_BIB,
    label=20,
    reason="The bound holds for all posteriors at once.",
)
