"""Lemma 3: where A and Σ commute, Σ has a closed form, and so has the divergence."""

from symbound.derivations.lemma1 import D
from symbound.derivations.lemma2 import eq23
from symbound.derivations.setting import A, C, S, Sigma, d, eta, paper
from symbound.derivations.theorem1 import eq30, eq35, eq36

from symbound.notation import Eq, det, half, log, tr

lemma3 = paper.section("Lemma 3")

assumption1 = lemma3.assume(
    Eq(A * Sigma, Sigma * A),
    name="Assumption 1",
    reason="A and Σ commute. [Reconstructed, as what (39) needs. That both are symmetric is not enough.]",
)
full_rank = lemma3.assume(C > 0, reason="The logarithm in (41) needs it. [Not stated in our copy.]")

lyapunov = lemma3.step(
    Eq(Sigma * A + A * Sigma, eta / S * C), by=eq23, label=39, name="(39) row 1", reason="Start from Lemma 2."
)
doubled = lemma3.step(
    Eq(2 * Sigma * A, eta / S * C),
    by=[lyapunov, assumption1],
    label=39,
    name="(39) row 2",
    reason="By Assumption 1 the two products are equal.",
)
eq39 = lemma3.step(Eq(Sigma, eta / (2 * S) * C * A.I), by=doubled, label=39, name="(39) row 3", reason="Solve for Σ.")

eq40 = (
    lemma3.chain(det(Sigma), label=40)
    .equals(det(eta / (2 * S) * C * A.I), by=eq39, reason="Substitute (39).")
    .equals((eta / (2 * S)) ** d * det(C * A.I), reason="The scalar comes out of each of the d rows.")
)
eq41 = (
    lemma3.chain(log(det(Sigma)), label=41)
    .equals(log((eta / (2 * S)) ** d * det(C * A.I)), by=eq40, reason="Substitute (40).")
    .equals(
        -d * log(2 * S / eta) + log(det(C * A.I)),
        reason="Both factors are positive: CA⁻¹ need not be symmetric, but its determinant is det C / det A.",
    )
)

eq38 = lemma3.theorem(
    "Lemma 3",
    D <= eta / (4 * S) * tr(C * A.I) + half * d * log(2 * S / eta) - half * log(det(C * A.I)) - half * d,
    by=[eq30, eq35, eq36, eq41],
    label=38,
    reason="Substitute (35), (36) and (41) into (30). [Our copy names (39) and (36).]",
)
