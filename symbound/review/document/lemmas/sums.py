"""Lemmas on sums and series."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations

from symbound.checking.linearity import operand_within
from symbound.checking.probe import Probe
from symbound.kernel import terms as t
from symbound.kernel.domain import length
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.review.document.lemmas.lemma import (
    Lemma,
    base_of_a_square,
    factors_of,
    over,
    powers,
    product,
    scaled_sum,
    squared,
    summands_of,
)

_ROOT, _INVERSE = Fraction(-1, 2), Fraction(-1)


def over_partial_sums(part: Term, *_: object) -> Iterator[Lemma]:
    """With Sₜ = c + a₁ + … + aₜ: Σ aₜ/√Sₜ ≤ 2√S_T, and Σ aₜ/Sₜ ≤ log(S_T/c) (Auer, Cesa-Bianchi, Gentile 2002)."""
    if part.op != "sum" or part.shape != SCALAR:
        return
    body, time, low, high = part.args
    factors = powers(body)
    for divisor, exponent in factors.items():
        moving = [term for term in summands_of(divisor) if time in term.free]
        if exponent not in (_ROOT, _INVERSE) or [(x.op, x.args[2:]) for x in moving] != [("sum", (low, time))]:
            continue
        summand, index = moving[0].args[:2]
        term = t.substitute(summand, {index: time})
        scale = product(over(factors, {**powers(term), divisor: exponent}))
        if time in scale.free or (time in summand.free and time is not index):
            continue
        start = t.add(*[x for x in summands_of(divisor) if x is not moving[0]] or [t.ZERO])
        last = t.substitute(divisor, {time: high})
        bound = t.mul(t.TWO, t.sqrt(last)) if exponent == _ROOT else t.log(t.div(last, start))
        signs = t.sign(">=", scale), t.sign(">=", term), t.sign(">=" if exponent == _ROOT else ">", start)
        yield Lemma("the bound on a sum of terms over their partial sums", Fact("<=", part, t.mul(scale, bound)), signs)


def geometric_weights(part: Term, *_: object) -> Iterator[Lemma]:
    """Σₜ Σ_{s ≤ t} βᵗ⁻ˢ aₛ ≤ Σₛ aₛ/(1 − β)."""
    if part.op != "sum" or part.shape != SCALAR:
        return
    body, time, low, high = part.args
    inner = [one for one in factors_of(body) if time in one.free]
    if len(inner) != 1 or inner[0].op != "sum" or inner[0].args[2:] != (low, time) or inner[0].args[1] is time:
        return
    summand, index = inner[0].args[:2]
    weights = [one for one in factors_of(summand) if time in one.free]
    if len(weights) == 1 and weights[0].op == "pow" and weights[0].args[1] is t.sub(time, index):
        rate = weights[0].args[0]
        term = t.mul(*[one for one in factors_of(summand) if one is not weights[0]] or [t.ONE])
        scale = t.mul(*[one for one in factors_of(body) if one is not inner[0]] or [t.ONE])
        bound = t.mul(t.div(scale, t.sub(t.ONE, rate)), t.total(term, index, low, high))
        if rate.free.isdisjoint((time, index)):
            signs = t.sign(">=", scale), t.sign(">=", term), t.sign(">=", rate), Fact("<", rate, t.ONE)
            yield Lemma("the sum of a geometric series", Fact("<=", part, bound), signs)


def square_of_a_sum(part: Term, *_: object) -> Iterator[Lemma]:
    """‖Σ xⱼ‖² ≤ n Σ ‖xⱼ‖² from any first index, and ‖Σ pⱼxⱼ‖² ≤ Σ pⱼ · Σ pⱼ‖xⱼ‖². The search has the plain case."""
    total = base_of_a_square(part)
    if total is None or total.op != "sum":
        return
    body, index, low = total.args[:3]
    weight, *rest = factors_of(body)
    if low.free:
        bound = t.mul(length(total), t.with_args(total, squared(body), *total.args[1:]))
        yield Lemma("the Cauchy–Schwarz inequality", Fact("<=", part, bound))
    if rest and weight.shape == SCALAR and index in weight.free:
        sums = (t.with_args(total, one, *total.args[1:]) for one in (weight, t.mul(weight, squared(t.mul(*rest)))))
        yield Lemma("the Cauchy–Schwarz inequality", Fact("<=", part, t.mul(*sums)), (t.sign(">=", weight),))


def _by_its_terms(term: Term, depth: int) -> Term:
    """n Σ ‖xⱼ‖² for Σ xⱼ, where several sums over one range count as one."""
    total = next((one for one in t.subterms(term) if one.op == "sum" and one.free <= term.free), None)
    body = operand_within(term, total)[0] if total and depth else None
    if not (total and body):
        return squared(term)
    return t.mul(length(total), t.with_args(total, _by_its_terms(body, depth - 1), *total.args[1:]))


def square_of_several_sums(part: Term, *_: object) -> Iterator[Lemma]:
    """The same for a difference of sums, and for a double sum."""
    base = base_of_a_square(part)
    if base and sum(one.op == "sum" for one in t.subterms(base)) > 1:
        bounds = dict.fromkeys(_by_its_terms(base, depth) for depth in (2, 1))
        yield from (Lemma("the Cauchy–Schwarz inequality", Fact("<=", part, x)) for x in bounds if x.op == "mul")


def square_of_a_spectral_norm(part: Term, *_: object) -> Iterator[Lemma]:
    """‖c Σ Xⱼ‖² ≤ c² n Σ ‖Xⱼ‖²."""
    norm = part.args[0] if part.op == "pow" and part.args[1] is t.TWO else part
    if norm is not part and t.kind(norm) == "spectral_norm" and (found := scaled_sum(norm.args[0])):
        scales, total = found
        squares = t.with_args(total, t.power(t.with_args(norm, total.args[0]), t.TWO), *total.args[1:])
        bound = t.mul(*map(squared, scales), length(total), squares)
        yield Lemma("the Cauchy–Schwarz inequality", Fact("<=", part, bound))


def roots_in_a_double_sum(part: Term, *_: object) -> Iterator[Lemma]:
    """Σᵢ Σⱼ √aᵢⱼ ≤ √(m n Σᵢ Σⱼ aᵢⱼ)."""
    inner = part.args[0]
    if part.op == inner.op == "sum" and inner.args[0].op == "sqrt" and part.args[1] not in length(inner).free:
        whole = t.with_args(part, t.with_args(inner, inner.args[0].args[0], *inner.args[1:]), *part.args[1:])
        bound = t.sqrt(t.mul(length(part), length(inner), whole))
        yield from [Lemma("the Cauchy–Schwarz inequality", Fact("<=", part, bound))] * (part.shape == SCALAR)


def discounted_differences(part: Term, *_: object) -> Iterator[Lemma]:
    """Σ γᵗ (aₜ + γ vₜ₊₁ − vₜ) = Σ γᵗ aₜ − v₀, where the vₜ are bounded."""
    if t.kind(part) != "series" or len(factors := factors_of(part.args[0])) != 2:
        return
    (weight, inside), (time, low) = factors, part.args[1:]
    if weight.op != "pow" or weight.args[1] is not time or time in (rate := weight.args[0]).free:
        return
    for later, taken in permutations(terms := summands_of(inside), 2):
        value = t.mul(weight, taken.args[0]) if taken.op == "neg" and taken.args[0].op in ("apply", "item") else t.ZERO
        shifted = Fact("=", t.mul(weight, later), t.substitute(value, {time: t.add(time, t.ONE)}))
        if value is not t.ZERO and len(set(terms)) == len(terms) and Probe(shifted).agrees(shifted):
            others = [one for one in terms if one not in (later, taken)]
            rest = t.with_args(part, t.mul(weight, t.add(*others)), time, low) if others else t.zero(part.shape)
            fact = Fact("=", part, t.sub(rest, t.substitute(value, {time: low})))
            conditions = shifted, t.sign(">=", rate), Fact("<", rate, t.ONE)
            yield Lemma("a telescoping series of discounted values that are bounded", fact, conditions)


RULES = (
    over_partial_sums,
    geometric_weights,
    square_of_a_sum,
    square_of_several_sums,
    square_of_a_spectral_norm,
    roots_in_a_double_sum,
    discounted_differences,
)
