"""Corollary 1: in a large enough model, the bound rises with the ratio of batch size to learning rate."""

from symbound.derivations.lemma1 import mcallester
from symbound.derivations.lemma3 import assumption1, eq41, full_rank
from symbound.derivations.setting import A, C, N, S, Sigma, d, delta, empirical_risk, eta, paper, risk
from symbound.derivations.theorem1 import eq35
from symbound.derivations.theorem2 import bound, complexity

from symbound.notation import Eq, derivative, det, log, sqrt, tr

corollary1 = paper.section("Corollary 1")
corollary1.assume(assumption1)
corollary1.assume(full_rank)

I = corollary1.define("I", complexity, label=42, reason="From here on, I is a scalar and no longer the identity.")
with corollary1.section() as good_sample:
    good_sample.assume(mcallester)
    eq43 = good_sample.step(
        risk <= empirical_risk + sqrt(I / (4 * N - 2)), by=bound, label=43, reason="Write Theorem 2 in terms of I."
    )

k = corollary1.define("k", S / eta)
paper.describe({k: "the ratio of batch size to learning rate"})
in_k = 1 / (2 * k) * tr(C * A.I) + d * log(2 * k) - log(det(C * A.I)) - d + 2 * log(1 / delta) + 2 * log(N) + 4
I_of_k = corollary1.define("I", in_k, of=k, reason="Now regard I as a function of this ratio.")
only_ratio = corollary1.step(Eq(I, I_of_k), reason="The settings η and |S| enter through their ratio alone.")

eq44 = (
    corollary1.chain(derivative(I_of_k, k), label=44)
    .equals(derivative(in_k, k), reason="Write out the definition.")
    .equals(derivative(in_k, k), reason="[Our copy prints this row twice.]")
    .equals(-(1 / (2 * k**2)) * tr(C * A.I) + d / k, reason="Only the first two terms depend on k.")
)

assumption2 = corollary1.assume(
    d > eta * tr(C * A.I) / (2 * S), name="Assumption 2", reason="The model is large enough. [Reconstructed.]"
)
eq45 = (
    corollary1.chain(d, label=45)
    .above(tr(C * A.I) * eta / (2 * S), by=assumption2, reason="This is Assumption 2.")
    .equals(1 / (2 * k) * tr(C * A.I), reason="Write it in terms of the ratio.")
)
eq46 = corollary1.step(
    derivative(I_of_k, k) > 0, by=[eq44, eq45], label=46, reason="Divide (45) by k, and compare with (44)."
)

# Our copy stops at I. To pass to the bound, the square root must be differentiable there.

positive = (
    corollary1.chain(I_of_k, name="I is positive")
    .equals(
        tr(Sigma) - log(det(Sigma)) - d + 2 * log(1 / delta) + 2 * log(N) + 4,
        by=[eq35, eq41],
        reason="Return to Σ, by (35) and (41).",
    )
    .at_least(2 * log(1 / delta) + 2 * log(N) + 4, reason="Use the matrix form of log x ≤ x − 1.")
    .above(0, reason="Neither logarithm is negative.")
)
rises = corollary1.theorem(
    "Corollary 1",
    derivative(empirical_risk + sqrt(I_of_k / (4 * N - 2)), k) > 0,
    by=[eq46, positive],
    reason="So at a fixed empirical risk, the bound of Theorem 2 rises with k. [The statement is reconstructed.]",
)
