"""Lemmas that bound a sum of powers, or of binomial coefficients, in closed form."""

from collections.abc import Iterator

from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.review.document.lemmas.lemma import Lemma, factors_of, powers, product, summands_of

_E = t.exp(t.ONE)


def _range(part: Term) -> tuple[Term, Term, Term | None] | None:
    """The index, the first value and the last, which a series lacks."""
    if part.shape != SCALAR or t.kind(part) not in ("sum", "series"):
        return None
    return part.args[1], part.args[2], part.args[3] if part.op == "sum" else None


def _moving_factor(part: Term) -> tuple[Term, Term] | None:
    """The one factor of a summand that has the index, as a power if it is a divisor, and the product of the others."""
    factors, index = powers(part.args[0]), part.args[1]
    moving = [base for base in factors if index in base.free]
    if len(moving) != 1:
        return None
    exponent = factors.pop(moving[0])
    if moving[0].op == "pow" and abs(exponent) == 1:
        base, own = moving[0].args
        return t.power(base, own if exponent == 1 else t.neg(own)), product(factors)
    return product({moving[0]: exponent}), product(factors)


def _direction(exponent: Term, index: Term) -> int:
    """1 for s + c, −1 for c − s, and otherwise 0."""
    moving = [term for term in summands_of(exponent) if index in term.free]
    return 1 if moving == [index] else -1 if moving == [t.neg(index)] else 0


def geometric_series(part: Term, *_: object) -> Iterator[Lemma]:
    """Σ ρˢ⁺ᶜ and Σ ρᶜ⁻ˢ are at most their largest term over 1 − ρ, between any limits."""
    if not (limits := _range(part)) or not (found := _moving_factor(part)) or found[0].op != "pow":
        return
    (index, low, high), (term, scale), (rate, exponent) = limits, found, found[0].args
    first = {1: low, -1: high, 0: None}[_direction(exponent, index)]
    if first is not None and index not in rate.free and (low.free or exponent is not index or high and high.args):
        bound = t.div(t.mul(scale, t.substitute(term, {index: first})), t.sub(t.ONE, rate))
        signs = t.sign(">=", scale), t.sign(">", rate), Fact("<", rate, t.ONE)
        yield Lemma("the sum of a geometric series", Fact("<=", part, bound), signs)


def powers_of_the_index(part: Term, *_: object) -> Iterator[Lemma]:
    """For p < −1, Σ tᵖ from a on is at most ∫ xᵖ from a − 1, and at most aᵖ + ∫ xᵖ from a."""
    if not (limits := _range(part)) or not (found := _moving_factor(part)) or found[0].op != "pow":
        return
    (index, low), (term, scale) = limits[:2], found
    if term.args[0] is not index or index in (exponent := term.args[1]).free or not (exponent.free or low.free):
        return
    raised = t.add(exponent, t.ONE)
    start = t.ONE if low in (t.ONE, t.TWO) else t.sub(low, t.ONE)
    tail = t.div(t.ONE if start is t.ONE else t.power(start, raised), t.neg(raised))
    bound = t.mul(scale, t.add(t.ONE, tail) if low is t.ONE else tail)
    signs = t.sign(">=", scale), t.sign(">", t.neg(raised)), t.sign(">", start)
    yield Lemma("the comparison of a sum with an integral", Fact("<=", part, bound), signs)


def binomial_coefficients(part: Term, claim: Fact, *_: object) -> Iterator[Lemma]:
    """C(n, d) ≤ Σ_{i ≤ d} C(n, i) ≤ (en/d)ᵈ, for 1 ≤ d ≤ n."""
    is_summed = part.op == "sum" and part.args[2] in (t.ZERO, t.ONE)
    own = part.args[0] if is_summed else part
    if t.kind(own) != "binomial" or _E not in t.subterms(*claim[1:]) or (is_summed and own.args[1] is not part.args[1]):
        return
    n, d = own.args[0], part.args[3] if is_summed else own.args[1]
    if n.free | d.free <= claim.free and n.free.isdisjoint(d.free):
        bound = t.power(t.div(t.mul(_E, n), d), d)
        yield Lemma("the bound (en/d)ᵈ, for 1 ≤ d ≤ n", Fact("<=", part, bound))


def telescoping_product(part: Term, *_: object) -> Iterator[Lemma]:
    """∏ aₜ₊₁/aₜ, where no aₜ is 0."""
    if t.kind(part) != "product" or part.shape != SCALAR or len(factors_of(body := part.args[0])) != 1:
        return
    index, low, high = part.args[1:]
    for sides in (body.args, body.args[::-1]) if body.op == "div" else ():
        for shift, first, last in ((t.ONE, low, t.add(high, t.ONE)), (t.neg(t.ONE), high, t.sub(low, t.ONE))):
            if t.substitute(sides[1], {index: t.add(index, shift)}) is sides[0] and index in sides[0].free:
                ends = [t.substitute(sides[1], {index: end}) for end in (last, first)]
                value = t.div(*(ends if sides == body.args else ends[::-1]))
                yield Lemma("a telescoping product", Fact("=", part, value))


RULES = (geometric_series, powers_of_the_index, binomial_coefficients, telescoping_product)
