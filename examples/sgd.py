"""The rate of stochastic gradient descent on a smooth, strongly convex function: `symbound check examples/sgd.py`."""

from symbound import Derivation

paper = Derivation(
    "Stochastic gradient descent with a constant step",
    given=[
        r"f : \mathbb{R}^d \to \mathbb{R}",
        r"x_t, g_t, x^* \in \mathbb{R}^d",
        r"x_t, g_t \text{ are random}",
        r"L, \mu, \sigma > 0",
        r"T \in \mathbb{N}",
    ],
)
paper.assume(r"f \text{ is } L\text{-smooth}", name="Smoothness")
paper.assume(r"f \text{ is } \mu\text{-strongly convex}", name="Strong convexity")
minimum = paper.assume(r"\nabla f(x^*) = 0", name="Minimum")
paper.assume(r"0 < \eta \leq 1/L", name="Step size")
update = paper.assume(r"x_{t+1} = x_t - \eta g_t", name="Update")
unbiased = paper.assume(r"\mathbb{E}[g_t \mid x_t] = \nabla f(x_t)", name="Unbiased gradients")
paper.assume(r"\mathbb{E}[\|g_t - \nabla f(x_t)\|^2 \mid x_t] \leq \sigma^2", name="Bounded noise")
paper.assume(r"\mathbb{E}\|x_t - x^*\|^2 < \infty", name="Finite moments")

contraction = paper.step(
    r"\|x_t - \eta \nabla f(x_t) - x^*\|^2 \leq (1 - \eta\mu) \|x_t - x^*\|^2",
    by=minimum,
    label=1,
    reason="An exact step contracts, by strong convexity and the co-coercivity of the gradient.",
)
one_step = (
    paper.chain(r"\mathbb{E}[\|x_{t+1} - x^*\|^2 \mid x_t]", label=2)
    .equals(
        r"\|x_t - \eta \nabla f(x_t) - x^*\|^2 + \eta^2 \mathbb{E}[\|g_t - \nabla f(x_t)\|^2 \mid x_t]",
        by=[update, unbiased],
        reason="The noise has mean 0, so the cross term vanishes.",
    )
    .at_most(r"(1 - \eta\mu) \|x_t - x^*\|^2 + \eta^2 \sigma^2", by=contraction)
)
recurrence = paper.step(
    r"\mathbb{E}\|x_{t+1} - x^*\|^2 \leq (1 - \eta\mu) \mathbb{E}\|x_t - x^*\|^2 + \eta^2 \sigma^2",
    by=one_step,
    label=3,
    reason="Take the mean of both sides.",
)
shrinks = paper.step(r"\eta\mu \leq 1", label=4, reason="No function is more strongly convex than it is smooth.")
rate = paper.theorem(
    "Theorem 1",
    r"\mathbb{E}\|x_{T+1} - x^*\|^2 \leq (1 - \eta\mu)^T \mathbb{E}\|x_1 - x^*\|^2 + \frac{\eta \sigma^2}{\mu}",
    by=[recurrence, shrinks],
    reason="By induction on T.",
)
