"""The PAC-Bayes-kl bound, which is tighter than Lemma 1, above all where the empirical risk is small."""

from symbound.derivations.beyond import noncommuting
from symbound.derivations.lemma1 import CONFIDENCE, PROVISOS, D
from symbound.derivations.lemma3 import full_rank
from symbound.derivations.setting import N, delta, empirical_risk, paper, risk
from symbound.derivations.theorem1 import eq37

from symbound.notation import Expression, log, sqrt


def budget(divergence: Expression) -> Expression:
    """How far the risk can be from the empirical risk, measured by kl."""
    return (divergence + log(2 * sqrt(N) / delta)) / N


tighter = paper.section("The PAC-Bayes-kl bound", ours=True)
tighter.assume(N >= 8, reason="As in the source.")
tighter.assume(
    empirical_risk > 0,
    empirical_risk < 1,
    risk > 0,
    risk < 1,
    reason="So that the logarithms below are defined. At the ends, kl is extended by its limits.",
)

kl = tighter.define(
    r"\mathrm{kl}",
    empirical_risk * log(empirical_risk / risk) + (1 - empirical_risk) * log((1 - empirical_risk) / (1 - risk)),
    of=[empirical_risk, risk],
    reason="Consider the divergence between two Bernoulli distributions.",
)
pac_bayes_kl = tighter.cite(
    "the PAC-Bayes-kl theorem",
    kl <= budget(D),
    source="Maurer, A note on the PAC Bayesian theorem, 2004",
    requires=[delta > 0, delta < 1, N >= 8],
    provided=PROVISOS,
    qualifier=CONFIDENCE,
    bib={"author": "Maurer, Andreas", "title": "A note on the PAC Bayesian theorem", "year": 2004},
    reason="The bound holds for all posteriors at once.",
)

bound = tighter.theorem(
    "Theorem 1 in kl form", kl <= budget(eq37.statement.rhs), by=[pac_bayes_kl, eq37], reason="Substitute (37)."
)

with tighter.section() as closed:
    closed.assume(full_rank)
    closed_bound = closed.theorem(
        "Theorem 2 in kl form",
        kl <= budget(noncommuting.divergence.statement.rhs),
        by=[pac_bayes_kl, noncommuting.divergence],
        reason="Substitute Lemma 3 without Assumption 1.",
    )
