"""SGD in discrete time, with no limit of small steps. Here the ratio |S|/η alone no longer decides.

Σ is now the stationary covariance of the iteration itself, so nothing here rests on Lemma 2.
"""

from symbound.derivations.lemma1 import D, gap, mcallester
from symbound.derivations.lemma3 import full_rank
from symbound.derivations.setting import A, C, I, S, Sigma, d, empirical_risk, eta, paper, risk
from symbound.derivations.theorem1 import eq30

from symbound.notation import Eq, Ne, derivative, det, half, log, scalar, tr, vector

TITLE = "SGD in discrete time"
discrete = paper.section(TITLE, ours=True)
discrete.describe({Sigma: "the stationary covariance of the discrete iteration"})

# Stability. One step multiplies the distance from the minimum by I − ηA.

step, margin = I - eta * A, 2 * I - eta * A

with discrete.section() as small_steps:
    stable = small_steps.assume(eta * A < 2 * I, reason="That is, η λ_max(A) < 2.")
    contraction = (
        small_steps.chain(I - step**2, name="the contraction")
        .equals(
            half * (eta * A * margin * eta * A + margin * eta * A * margin),
            reason="It is the product of ηA and 2I − ηA, which commute and add up to 2I.",
        )
        .above(0, reason="Both summands are congruent to definite matrices.")
    )
    stability = small_steps.theorem(
        "Stability", step**2 < I, by=contraction, reason="So without noise, each step brings θ closer to the minimum."
    )

# The stationary covariance.

model = discrete.cite(
    "the discrete-time model of SGD",
    Eq(Sigma, step * Sigma * step + eta**2 / S * C),
    source="Liu, Ziyin and Ueda, Noise and fluctuation of finite learning rate stochastic gradient descent, ICML 2021",
    bib={
        "author": "Liu, Kangqiao and Ziyin, Liu and Ueda, Masahito",
        "title": "Noise and fluctuation of finite learning rate stochastic gradient descent",
        "booktitle": "International Conference on Machine Learning (ICML)",
        "year": 2021,
    },
    requires=[eta > 0, S > 0, C >= 0],
    reason="A step is θ ← (I − ηA)θ plus independent noise of covariance η²C/|S|, and leaves Σ as it was.",
)
lyapunov = discrete.theorem(
    "Lemma 2 in discrete time",
    Eq(A * Sigma + Sigma * A - eta * A * Sigma * A, eta / S * C),
    by=model,
    reason="Multiply out and divide by η. [The paper drops the third term.]",
)

with discrete.section() as converse:
    v, eigenvalue = vector("v", d), scalar(r"\lambda")
    converse.describe({eigenvalue: "an eigenvalue of A", v: "its eigenvector"})
    converse.assume(full_rank)
    converse.assume(Ne(v, 0))
    eigenvector = converse.assume(Eq(A * v, eigenvalue * v), reason="Any eigenvalue of A.")
    balance = converse.step(
        Eq(eigenvalue * (2 - eta * eigenvalue) * (v.T * Sigma * v), eta / S * (v.T * C * v)),
        by=[lyapunov, eigenvector],
        reason="Multiply the Lyapunov equation by vᵀ on the left and by v on the right.",
    )
    curved = (
        converse.chain(eigenvalue, name="λ is positive")
        .equals(v.T * A * v / (v.T * v), by=eigenvector, reason="This is Rayleigh's quotient.")
        .above(0, reason="A is definite.")
    )
    room = (
        converse.chain(2 - eta * eigenvalue, name="the margin along v")
        .equals(
            eta / S * (v.T * C * v) / (eigenvalue * (v.T * Sigma * v)), by=[balance, curved], reason="Solve for it."
        )
        .above(0, by=curved, reason="Each factor is positive.")
    )
    necessity = converse.theorem(
        "Stability is necessary",
        eta * eigenvalue < 2,
        by=room,
        reason="So with a larger step there is no stationary covariance.",
    )

# The bound.

with discrete.section() as bounded:
    bounded.assume(stable)
    trace = bounded.theorem(
        "(35) in discrete time",
        Eq(tr(Sigma), eta / S * tr(C * A.I * margin.I)),
        by=lyapunov,
        reason="Multiply by A⁻¹(2I − ηA)⁻¹, which commutes with A, and take the trace.",
    )
    divergence = bounded.theorem(
        "(37) in discrete time",
        Eq(D, eta / (2 * S) * tr(C * A.I * margin.I) - half * log(det(Sigma)) - half * d),
        by=[eq30, trace],
        reason="Equation (30) holds for every Σ.",
    )
    bounded.assume(mcallester)
    bound = bounded.theorem(
        "Theorem 1 in discrete time",
        risk <= empirical_risk + gap(divergence.statement.rhs),
        by=[mcallester, divergence],
        reason="Substitute the divergence into (20).",
    )

    bounded.assume(full_rank)
    excess = bounded.step(
        Eq(tr(Sigma), eta / (2 * S) * tr(C * A.I) + eta**2 / (2 * S) * tr(C * margin.I)),
        by=trace,
        reason="The trace exceeds (35) by a positive term.",
    )

# With |S| = κη, the trace above is a function of η and κ. No equation ties them here, so κ can be held fixed.

with paper.section(TITLE, ours=True) as fixed_ratio:
    ratio = scalar(r"\kappa")
    fixed_ratio.assume(stable)
    fixed_ratio.assume(full_rank)
    fixed_ratio.describe({ratio: "a fixed value of |S|/η"})
    fixed_ratio.assume(ratio > 0)
    slope = derivative(1 / ratio * tr(C * A.I * margin.I), eta)
    rising = (
        fixed_ratio.chain(slope, name="the slope in η")
        .equals(1 / ratio * tr(margin.I * C * margin.I), reason="The derivative of the inverse brings an A.")
        .above(0, reason="The matrix is congruent to C.")
    )
    not_the_ratio_alone = fixed_ratio.theorem(
        "The ratio alone does not decide",
        slope > 0,
        by=rising,
        reason="This is tr Σ at the ratio κ. It still rises with the learning rate.",
    )
