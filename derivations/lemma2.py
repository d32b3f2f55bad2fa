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
lemma2.describe({B: "a factor of C = BBᵀ", white_noise(s): "white noise", t: "the time"})

stationary = lemma2.define(
    r"q_{M}",
    M * exp(-half * theta.T * Sigma.I * theta),
    of=theta,
    label=22,
    reason="The stationary density is Gaussian, with a normaliser M.",
)

# The path of the process. Only this part speaks of the noise itself.

process = lemma2.section()
kicks = sqrt(eta / S) * integral(exp(-A * (t - s)) * B * white_noise(s), s, 0, t)

model = process.cite(
    "SGD is an Ornstein–Uhlenbeck process",
    latex=r"\mathrm{d}\theta = -A \theta \, \mathrm{d}t + \sqrt{\frac{\eta}{|S|}} \, B \, \mathrm{d}W",
    source="Mandt, Hoffman and Blei, Stochastic gradient descent as approximate Bayesian inference, JMLR 2017",
    requires=[eta > 0, S > 0, C >= 0],
    bib={
        "author": "Mandt, Stephan and Hoffman, Matthew D. and Blei, David M.",
        "title": "Stochastic gradient descent as approximate Bayesian inference",
        "journal": "Journal of Machine Learning Research",
        "year": 2017,
    },
    label=13,
    reason="This models SGD near a minimum, for a small learning rate, with C = BBᵀ. [Reconstructed.]",
)
solution = process.cite(
    "the solution of the Ornstein–Uhlenbeck equation",
    Eq(path(t) - exp(-A * t) * path(0), kicks),
    source="Gardiner, Handbook of Stochastic Methods",
    bib={
        "author": "Gardiner, Crispin W.",
        "title": "Handbook of Stochastic Methods",
        "publisher": "Springer",
        "year": 1985,
    },
    by=model,
    reason="The starting point decays, and so does the noise of each earlier time.",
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
    reason="Solve for θ(t). [The matrix acts from the left.]",
)

eq25 = lemma2.step(
    Eq(Sigma, expectation(theta * theta.T, theta, 0, Sigma)),
    label=25,
    reason="The mean of Q is zero, so Σ is its second moment.",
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
    reason="Since A is definite, the integrand below decays exponentially in the past.",
)

ito = lemma2.cite(
    "Itô's isometry",
    Eq(Sigma, eta / S * integral(left_over, s, -oo, t)),
    source="Øksendal, Stochastic Differential Equations, chapter 3",
    bib={
        "author": "Øksendal, Bernt",
        "title": "Stochastic Differential Equations",
        "publisher": "Springer",
        "year": 2003,
    },
    requires=[A > 0],
    by=[eq24, eq25, finite],
    reason="This is the second moment of (24), with the start infinitely far in the past.",
)

eq26 = (
    lemma2.chain(A * Sigma + Sigma * A, label=26)
    .equals(
        eta / S * integral(A * decay * C * decay, s, -oo, t) + eta / S * integral(left_over, s, -oo, t) * A,
        by=ito,
        reason="Substitute Itô's isometry, and take the first A inside.",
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
    reason="So the drift towards the minimum balances the noise.",
)
