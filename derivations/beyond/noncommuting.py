"""Lemma 3 and Theorem 2 hold without Assumption 1.

The Lyapunov equation fixes the symmetric part of AΣ, and a skew part can only enlarge a determinant.
"""

from symbound.derivations.lemma1 import mcallester
from symbound.derivations.lemma2 import eq23
from symbound.derivations.setting import A, C, S, Sigma, d, eta, paper
from symbound.derivations.theorem1 import eq37

from symbound.derivations import lemma3, theorem2
from symbound.notation import Eq, det, log

noncommuting = paper.section("Without Assumption 1", ours=True)
noncommuting.assume(lemma3.full_rank)

H = noncommuting.define("H", eta / (2 * S) * C, reason="Take the symmetric part of AΣ.")
K = noncommuting.define("K", A * Sigma - H, reason="Call the rest K.")

skew = noncommuting.step(Eq(K.T, -K), by=eq23, reason="By Lemma 2, K is skew.")
squared = noncommuting.step(
    Eq((H + K).T * H.I * (H + K), H + K.T * H.I * K), by=skew, reason="The cross terms are K and Kᵀ, and cancel."
)
enlarged = (
    noncommuting.chain(det(A * Sigma) ** 2, name="the skew part enlarges")
    .equals(det(H) * det((H + K).T * H.I * (H + K)), reason="AΣ is H + K, and determinants multiply.")
    .equals(det(H) * det(H + K.T * H.I * K), by=squared, reason="Multiply out.")
    .at_least(det(H) ** 2, reason="Adding a semidefinite matrix does not lower the determinant.")
)
roots = noncommuting.step(det(A * Sigma) >= det(H), by=enlarged, reason="Both determinants are positive.")
volume = (
    noncommuting.chain(log(det(Sigma)), name="(41) as an inequality")
    .equals(log(det(A * Sigma)) - log(det(A)), reason="Determinants multiply.")
    .at_least(log(det(H)) - log(det(A)), by=roots, reason="The logarithm is increasing.")
    .equals(-d * log(2 * S / eta) + log(det(C * A.I)), reason="Write out H.")
)

divergence = noncommuting.theorem(
    "Lemma 3 without Assumption 1",
    lemma3.eq38.statement,
    by=[eq37, volume],
    reason="The divergence falls as log det Σ rises.",
)
noncommuting.assume(mcallester)
bound = noncommuting.theorem(
    "Theorem 2 without Assumption 1",
    theorem2.bound.statement,
    by=[mcallester, divergence],
    reason="Substitute the divergence into (20).",
)
