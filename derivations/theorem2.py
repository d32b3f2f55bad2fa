"""Theorem 2: the bound in closed form."""

from symbound.derivations.lemma1 import mcallester
from symbound.derivations.lemma3 import assumption1, eq38, full_rank
from symbound.derivations.setting import A, C, N, S, d, delta, empirical_risk, eta, paper, risk

from symbound.notation import det, log, sqrt, tr

theorem2 = paper.section("Theorem 2")
theorem2.assume(assumption1)
theorem2.assume(full_rank)

complexity = (
    eta / (2 * S) * tr(C * A.I) + d * log(2 * S / eta) - log(det(C * A.I)) - d + 2 * log(1 / delta) + 2 * log(N) + 4
)
gap = sqrt(complexity / (4 * N - 2))

bound = theorem2.theorem(
    "Theorem 2",
    risk <= empirical_risk + gap,
    by=[mcallester, eq38],
    label=18,
    reason="Substitute Lemma 3 into (20). [The statement is reconstructed.]",
)
