"""Lemma 2: the stationary covariance of SGD solves a Lyapunov equation."""

from symbound.derivations.setting import A, C, S, Sigma, d, eta, paper, theta

from symbound.notation import (
    Eq,
    converges,
    derivative,
    exp,
    expectation,
    function,
    half,
    integral,
    matrix,
    oo,
    scalar,
    sqrt,
)

t, s, t0, M = scalar("t"), scalar("t'"), scalar("t_0"), scalar("M")
B = matrix("B", d, d)
path, white_noise = function(r"\theta", d), function(r"\dot{W}", d)  # dW is written Ẇ dt

lemma2 = paper.section("Lemma 2")

stationary = lemma2.define(
    r"q_{M}",
    M * exp(-half * theta.T * Sigma.I * theta),
    of=theta,
    label=22,
    reason="The stationary density, up to its normaliser M.",
)

# The path of the process. Only this part speaks of the noise itself.

process = lemma2.section()
kicks = sqrt(eta / S) * integral(exp(-A * (t - s)) * B * white_noise(s), s, 0, t)

model = process.cite(
    "SGD is an Ornstein–Uhlenbeck process",
    latex=r"\mathrm{d}\theta = -A \theta \, \mathrm{d}t + \sqrt{\frac{\eta}{|S|}} \, B \, \mathrm{d}W",
    source="Mandt, Hoffman and Blei, Stochastic gradient descent as approximate Bayesian inference, JMLR 2017",
    requires=[eta > 0, S > 0, C >= 0],
    label=13,
    reason="Reconstructed. The model of SGD near a minimum, for a small learning rate, with C = BBᵀ.",
)
solution = process.cite(
    "the solution of the Ornstein–Uhlenbeck equation",
    Eq(path(t) - exp(-A * t) * path(0), kicks),
    source="Gardiner, Handbook of Stochastic Methods",
    by=model,
    reason="What the decay of the starting point does not explain is the noise since then, each part decayed.",
)
printed24 = process.slip(
    Eq(path(t), path(0) * exp(-A * t) + kicks),
    label=24,
    reason="In our copy the column θ(0) stands left of the matrix.",
)
eq24 = process.step(
    Eq(path(t), exp(-A * t) * path(0) + kicks),
    by=solution,
    repairs=printed24,
    label=24,
    reason="The matrix acts from the left.",
)

eq25 = lemma2.step(
    Eq(Sigma, expectation(theta * theta.T, theta, 0, Sigma)),
    label=25,
    reason="Σ is the second moment of Q.",
)

# The noise of time t′, as much as is left of it at time t.

decay, printed_decay = exp(-A * (t - s)), exp(-A * (t - t0))
left_over, frozen = decay * C * decay, printed_decay * C * printed_decay

printed_time = lemma2.slip(
    converges(integral(frozen, s, -oo, t)),
    label=26,
    name="(26) row 1 as printed",
    reason="In our copy the integrands have t₀ for t′. They are then constant, and the row has no value.",
)
finite = lemma2.step(
    converges(integral(left_over, s, -oo, t)),
    repairs=printed_time,
    label=26,
    name="(26) converges",
    reason="With t′ the integrand dies away in the past, since A is definite.",
)

ito = lemma2.cite(
    "Itô's isometry",
    Eq(Sigma, eta / S * integral(left_over, s, -oo, t)),
    source="Øksendal, Stochastic Differential Equations, chapter 3",
    requires=[A > 0],
    by=[eq24, eq25, finite],
    reason="The second moment of (24), once the start lies infinitely far back.",
)

eq26 = (
    lemma2.chain(A * Sigma + Sigma * A, label=26)
    .equals(
        eta / S * integral(A * decay * C * decay, s, -oo, t) + eta / S * integral(left_over, s, -oo, t) * A,
        by=ito,
        reason="Put in Σ, and take the first A inside.",
    )
    .slip(eta / S * integral(derivative(A * decay * C * decay, s), s, -oo, t), reason="In our copy a stray A stays in.")
    .equals(eta / S * integral(derivative(left_over, s), s, -oo, t), reason="The integrands add up to a derivative.")
    .slip(
        eta / S * C,
        left=eta / S * integral(derivative(A * printed_decay * C * printed_decay, s), s, -oo, t),
        reason="The last link as in our copy, with t₀ and the stray A. We supply the missing dt′.",
    )
    .equals(eta / S * C, reason="At t′ = t the exponentials are I, and in the far past they vanish.")
)
eq23 = lemma2.theorem(
    "Lemma 2",
    Eq(A * Sigma + Sigma * A, eta / S * C),
    by=eq26,
    label=23,
    reason="The pull towards the minimum balances the noise.",
)
