"""Both bounds have one minimum in k = |S|/η, at k* = tr(CA⁻¹)/(2d). So Corollary 1 holds for Theorem 1 too."""

from symbound.derivations.corollary1 import I_of_k, assumption2, k
from symbound.derivations.lemma2 import ito, left_over, s, t
from symbound.derivations.lemma3 import full_rank
from symbound.derivations.setting import A, C, N, Sigma, d, delta, empirical_risk, paper
from symbound.derivations.theorem1 import eq35

from symbound.derivations import theorem1
from symbound.notation import Eq, Expression, derivative, det, integral, log, oo, sqrt, tr

best = paper.section("The best ratio", ours=True)

T = tr(C * A.I)
k_star = best.define("k^{*}", T / (2 * d), reason="One ratio makes tr Σ = d.")
noisy = best.step(T > 0, by=eq35, reason="By (35), tr(CA⁻¹) is a positive multiple of tr Σ.")

# Theorem 1. Σ moves with k, so it is first written through a matrix that does not.

Sigma1 = best.define(r"\Sigma_{1}", integral(left_over, s, -oo, t), reason="Consider the covariance at k = 1.")
scaling = best.step(Eq(Sigma1, k * Sigma), by=ito, reason="By Itô's isometry, Σ is proportional to 1/k.")
definite = best.step(Sigma1 > 0, by=scaling, reason="A positive multiple of Σ is definite.")
volume = (
    best.chain(log(det(Sigma1)), name="the volume at k = 1")
    .equals(log(det(k * Sigma)), by=[scaling, definite], reason="Substitute for Σ₁.")
    .equals(d * log(k) + log(det(Sigma)), reason="The scalar comes out of each of the d rows.")
)


def with_confidence(terms: Expression) -> Expression:
    return terms + 4 * log(1 / delta) + 4 * log(N) + 8


J = best.define(
    "J",
    with_confidence(T / k + 2 * d * log(k) - 2 * log(det(Sigma1)) - 2 * d),
    of=k,
    reason="Regard the numerator of Theorem 1 as a function of k.",
)
in_sigma = best.step(Eq(J, theorem1.complexity), by=[volume, definite], reason="Substitute for log det Σ₁.")
positive = (
    best.chain(J, name="J is positive")
    .equals(with_confidence(2 * (tr(Sigma) - log(det(Sigma)) - d)), by=[in_sigma, eq35], reason="By (35).")
    .at_least(4 * log(1 / delta) + 4 * log(N) + 8, reason="Use the matrix form of log x ≤ x − 1.")
    .above(0, reason="Neither logarithm is negative.")
)
same = best.step(
    Eq(sqrt(J / (8 * N - 4)), theorem1.gap),
    by=[in_sigma, positive],
    reason="The function J gives the bound of Theorem 1.",
)

slope1 = best.step(
    Eq(derivative(J, k), 2 * d * (k - k_star) / k**2),
    by=definite,
    reason="Its slope is negative below k* and positive above, so there is one minimum.",
)
excess = (
    best.chain(J - J(k_star), name="the excess over k*")
    .equals(2 * d * (k_star / k - 1 - log(k_star / k)), by=[definite, noisy], reason="Only two terms depend on k.")
    .at_least(0, by=noisy, reason="This is log x ≤ x − 1, at x = k*/k.")
)
least1 = best.theorem("Theorem 1 is best at k*", J >= J(k_star), by=excess, reason="So no ratio gives less.")
value1 = best.theorem(
    "Theorem 1 at k*",
    Eq(J(k_star), with_confidence(2 * d * log(tr(Sigma) / d) - 2 * log(det(Sigma)))),
    by=[volume, definite, noisy, eq35],
    reason="Scaling Σ does not change the right side, so Σ may be taken at any ratio.",
)

with best.section() as large:
    large.assume(assumption2)
    steep = large.step(derivative(J, k) > 0, by=slope1, reason="Assumption 2 says that k > k*.")
    rises = large.theorem(
        "Corollary 1 for Theorem 1",
        derivative(empirical_risk + sqrt(J / (8 * N - 4)), k) > 0,
        by=[steep, positive, definite],
        reason="So at a fixed empirical risk, the bound of Theorem 1 rises with k.",
    )

# Theorem 2.

with best.section() as closed:
    closed.assume(full_rank)
    slope2 = closed.step(Eq(derivative(I_of_k, k), d * (k - k_star) / k**2), reason="The slope of I is half that of J.")
    least2 = closed.theorem(
        "Theorem 2 is best at k*", I_of_k >= I_of_k(k_star), reason="Use log x ≤ x − 1, at x = k*/k."
    )
    value2 = closed.theorem(
        "Theorem 2 at k*",
        Eq(I_of_k(k_star), d * log(T / d) - log(det(C * A.I)) + 2 * log(1 / delta) + 2 * log(N) + 4),
        reason="The first two terms compare the arithmetic and geometric means of the eigenvalues of CA⁻¹.",
    )
