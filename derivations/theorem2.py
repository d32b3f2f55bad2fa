"""Theorem 2: the bound in closed form."""

from symbound.derivations.lemma1 import mcallester
from symbound.derivations.lemma3 import assumption1, eq38, full_rank
from symbound.derivations.setting import A, C, N, S, d, delta, empirical_risk, eta, paper, risk

from symbound.derivations import lemma1
from symbound.notation import det, log, probability, sqrt, tr

theorem2 = paper.section("Theorem 2")
theorem2.assume(assumption1)
theorem2.assume(full_rank)

complexity = (
    eta / (2 * S) * tr(C * A.I) + d * log(2 * S / eta) - log(det(C * A.I)) - d + 2 * log(1 / delta) + 2 * log(N) + 4
)
gap = sqrt(complexity / (4 * N - 2))

sample = theorem2.section()
for hypothesis in lemma1.SAMPLE:
    sample.assume(hypothesis)
event = probability(risk <= empirical_risk + gap)
rises = sample.step(
    lemma1.gap(lemma1.D) <= gap,
    by=[eq38, lemma1.radicand],
    reason="The gap in (20) rises with the divergence, so we may substitute (38).",
)
implied = sample.step(lemma1.confident.statement.lhs <= event, by=rises, reason="So that event implies this one.")
confident = sample.theorem(
    "Theorem 2",
    event >= 1 - delta,
    by=[lemma1.confident, implied, rises],
    label=18,
    reason="Apply Lemma 1. [The statement is reconstructed.]",
)

with theorem2.section() as good_sample:
    good_sample.assume(mcallester)
    bound = good_sample.theorem(
        "Theorem 2 on the event of Lemma 1",
        risk <= empirical_risk + gap,
        by=[mcallester, eq38],
        reason="Substitute Lemma 3 into (20). [The statement is reconstructed.]",
    )
