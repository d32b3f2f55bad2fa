"""Jensen's inequality for a weighted average, with the weights of the step."""

from collections.abc import Iterator

from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.review.document.lemmas.lemma import Lemma, Words, factors_of, scaled_sum


def weighted_average(part: Term, _: Fact, words: Words) -> Iterator[Lemma]:
    """f(c Σ wₜxₜ) ≤ c Σ wₜ f(xₜ), where c Σ wₜ = 1. The search has the case with no weights."""
    if part.op != "apply" or part.data not in words.convex or len(part.args) != 1:
        return
    if (found := scaled_sum(part.args[0])) is None:
        return
    scales, total = found
    *weights, point = factors_of(total.args[0])
    if weights and all(one.shape == SCALAR for one in weights) and point.op == "item":
        scale, weight = t.mul(*scales or [t.ONE]), t.mul(*weights)
        mass, values = (
            t.with_args(total, one, *total.args[1:]) for one in (weight, t.mul(weight, t.with_args(part, point)))
        )
        conditions = Fact("=", t.mul(scale, mass), t.ONE), t.sign(">=", weight), t.sign(">=", scale)
        yield Lemma("Jensen's inequality", Fact("<=", part, t.mul(scale, values)), conditions)


RULES = (weighted_average,)
