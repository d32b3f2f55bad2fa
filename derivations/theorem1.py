"""Theorem 1: a generalization bound for SGD, in terms of its stationary covariance."""

from symbound.derivations.lemma1 import D, P, Q, mcallester
from symbound.derivations.lemma2 import eq23
from symbound.derivations.setting import A, C, I, N, S, Sigma, d, delta, empirical_risk, eta, paper, risk, theta

from symbound.derivations import lemma1
from symbound.notation import Eq, det, exp, expectation, half, integral, log, pi, probability, sqrt, tr, written

theorem1 = paper.section("Theorem 1")

# The two densities.

prior_bell, posterior_bell = exp(-half * theta.T * I * theta), exp(-half * theta.T * Sigma.I * theta)

printed27 = theorem1.slip(
    Eq(integral(1 / sqrt(2 * pi * det(I)) * prior_bell, theta), 1),
    label=27,
    reason="In our copy the normaliser has 2π, which makes a density only for d = 1.",
)
p = theorem1.define(
    "p", 1 / sqrt((2 * pi) ** d * det(I)) * prior_bell, of=theta, reason="Write out the prior's density."
)
eq27 = theorem1.step(
    Eq(integral(p, theta), 1), repairs=printed27, label=27, reason="Integrate it. [With (2π)ᵈ the mass is 1.]"
)

printed28 = theorem1.slip(
    Eq(integral(1 / sqrt(2 * pi * det(Sigma)) * posterior_bell, theta), 1),
    label=28,
    reason="In our copy this normaliser has 2π too.",
)
q = theorem1.define(
    "q",
    1 / sqrt((2 * pi) ** d * det(Sigma)) * posterior_bell,
    of=theta,
    reason="The posterior's density is (22), with M worked out.",
)
eq28 = theorem1.step(
    Eq(integral(q, theta), 1), repairs=printed28, label=28, reason="Integrate this too. [With (2π)ᵈ the mass is 1.]"
)

# The divergence.

prior_form, posterior_form = theta.T * I * theta, theta.T * Sigma.I * theta
constant = half * log(1 / det(Sigma))
log_ratio = constant + half * (prior_form - posterior_form)

eq29 = (
    theorem1.chain(log(q / p), label=29)
    .equals(
        log(
            sqrt(2 * pi * det(I))
            / sqrt(2 * pi * det(Sigma))
            * exp(half * theta.T * I * theta - half * theta.T * Sigma.I * theta)
        ),
        reason="The powers of 2π cancel. [So the slip in the normalisers does no harm.]",
    )
    .equals(log_ratio, reason="Split the logarithm of the product.")
)

eq30 = (
    theorem1.chain(D, label=30)
    .equals(expectation(log(Q / P), theta, 0, Sigma), reason="This is the definition (21).")
    .equals(integral(log(q / p) * q, theta), reason="A mean is an integral against the density.")
    .equals(integral(log_ratio * q, theta), by=eq29, reason="Substitute (29).")
    .slip(
        constant + half * integral(prior_form * p, theta) - half * integral(posterior_form * q, theta, size=S),
        reason="In our copy the last integral runs over a space of dimension |S|, and θ has d entries.",
    )
    .slip(
        constant + half * integral(prior_form * p, theta) - half * integral(posterior_form * q, theta),
        reason="With that mended, the first integral in our copy still has p for q.",
    )
    .equals(
        constant + half * integral(prior_form * q, theta) - half * integral(posterior_form * q, theta),
        reason="The integral is linear, and q has mass 1.",
    )
    .equals(
        constant
        + half * expectation(prior_form, theta, 0, Sigma)
        - half * expectation(posterior_form, theta, 0, Sigma),
        reason="Write the integrals as means.",
    )
    .equals(constant + half * tr(Sigma - I), reason="The mean of θᵀXθ is tr(XΣ).")
)

# The trace of Σ, which needs no more than the Lyapunov equation.

eq31 = theorem1.step(Eq(A * Sigma + Sigma * A, eta / S * C), by=eq23, label=31, reason="Start from Lemma 2.")
eq32 = theorem1.step(
    Eq(A * Sigma * A.I + Sigma, eta / S * C * A.I),
    by=eq31,
    label=32,
    reason="Multiply by A⁻¹ on the right. It exists because A is definite.",
)
eq33 = theorem1.step(
    Eq(tr(A * Sigma * A.I + Sigma), tr(eta / S * C * A.I)), by=eq32, label=33, reason="Take the trace."
)

LHS = theorem1.define(r"\mathrm{LHS}", eq33.statement.lhs, reason="Consider the left side of (33).")
eq34 = (
    theorem1.chain(LHS, label=34)
    .equals(tr(A * Sigma * A.I + Sigma), reason="By definition.")
    .equals(tr(A * Sigma * A.I) + tr(Sigma), reason="The trace is linear.")
    .equals(tr(Sigma * A.I * A) + tr(Sigma), reason="The trace is cyclic.")
    .equals(tr(Sigma) + tr(Sigma), reason="The inverse cancels.")
    .equals(2 * tr(Sigma), reason="Collect the terms.")
)
eq35 = (
    theorem1.chain(tr(Sigma), label=35)
    .equals(half * tr(eta / S * C * A.I), by=[eq33, eq34], reason="Halve (33), by (34).")
    .equals(half * (eta / S) * tr(C * A.I), reason="Take the scalar out.")
)
eq36 = theorem1.step(Eq(tr(I), d), label=36, reason="The identity matrix has d ones on its diagonal.")

eq37 = theorem1.step(
    D <= written(1) / 4 * (eta / S) * tr(C * A.I) - half * log(det(Sigma)) - half * d,
    by=[eq30, eq35, eq36],
    label=37,
    reason="Substitute (35) and (36) into (30).",
)

# The bound.

complexity = eta / S * tr(C * A.I) - 2 * log(det(Sigma)) - 2 * d + 4 * log(1 / delta) + 4 * log(N) + 8
gap = sqrt(complexity / (8 * N - 4))
sample = theorem1.section()
for hypothesis in lemma1.SAMPLE:
    sample.assume(hypothesis)
event = probability(risk <= empirical_risk + gap)
rises = sample.step(
    lemma1.gap(lemma1.D) <= gap,
    by=[eq37, lemma1.radicand],
    reason="The gap in (20) rises with the divergence, so we may substitute (37).",
)
implied = sample.step(lemma1.confident.statement.lhs <= event, by=rises, reason="So that event implies this one.")
confident = sample.theorem(
    "Theorem 1",
    event >= 1 - delta,
    by=[lemma1.confident, implied, rises],
    reason="Apply Lemma 1. [The statement is reconstructed.]",
)

with theorem1.section() as good_sample:
    good_sample.assume(mcallester)
    bound = good_sample.theorem(
        "Theorem 1 on the event of Lemma 1",
        risk <= empirical_risk + gap,
        by=[mcallester, eq37],
        reason="The bound (20) rises with the divergence, so we may substitute (37). [The statement is reconstructed.]",
    )
