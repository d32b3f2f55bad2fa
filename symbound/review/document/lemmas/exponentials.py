"""Elementary bounds on an exponential, a logarithm and a power."""

from collections.abc import Iterator

from symbound.checking.probe import Probe
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.review.document.lemmas.lemma import Lemma, Words, squared, summands_of

_ONES = {t.ONE, t.neg(t.ONE)}
_E, _THREE = t.exp(t.ONE), t.number(3)


def hyperbolic_cosine(part: Term, claim: Fact, _: Words) -> Iterator[Lemma]:
    """eˣ + e⁻ˣ ≤ 2 exp(x²/2)."""
    exponents = [one.args[0] for one in t.subterms(part) if one.op == "exp"] if part.op == "add" else []
    if part.shape == SCALAR and len(exponents) == 2 and all(one.free <= part.free for one in exponents):
        opposite = t.sign("=", t.add(*exponents))
        if exponents[0].free and opposite.fits and Probe(opposite).agrees(opposite):
            bound = t.mul(t.TWO, t.exp(t.div(squared(exponents[0]), t.TWO)))
            yield Lemma("the bound cosh x ≤ exp(x²/2)", Fact("<=", t.add(*map(t.exp, exponents)), bound), (opposite,))


def _has_its_square(claim: Fact, operand: Term) -> bool:
    """Whether a part of the operand is squared somewhere outside it."""
    own = set(t.subterms(operand))
    squares = (one for one in t.subterms(*claim[1:]) if one.op == "pow" and one.args[1] is t.TWO and one not in own)
    return any(not own.isdisjoint(x for x in t.subterms(one.args[0]) if x.free) for one in squares)


def exponential(part: Term, claim: Fact, _: Words) -> Iterator[Lemma]:
    """eˣ ≤ 1 + x + x²/2 for x ≤ 0, eˣ ≤ 1 + x + (e − 2)x² for x ≤ 1, and Bernstein's bound for 0 ≤ x < 3."""
    if part.op != "exp" or part.shape != SCALAR or not _has_its_square(claim, x := part.args[0]):
        return
    parts = list(t.subterms(*claim[1:]))
    if sum(one.op == "exp" and one is not _E for one in parts) == 1 and any(
        one.op == "add" and _ONES & {*one.args} for one in parts
    ):
        near_one = t.mul(t.sub(_E, t.TWO), squared(x)) if _E in parts else squared(x)
        bernstein = t.div(squared(x), t.mul(t.TWO, t.sub(t.ONE, t.div(x, _THREE))))
        for square, end in ((t.div(squared(x), t.TWO), t.ZERO), (near_one, t.ONE)):
            bound = Fact("<=", part, t.add(t.ONE, x, square))
            yield Lemma("a quadratic bound on the exponential", bound, (Fact("<=", x, end),))
        if _THREE in parts:
            bound = Fact("<=", part, t.add(t.ONE, x, bernstein))
            yield Lemma("a quadratic bound on the exponential", bound, (t.sign(">=", x), Fact("<", x, _THREE)))


def chords(part: Term, claim: Fact, _: Words) -> Iterator[Lemma]:
    """eˣ ≤ 1 + 2x on [0, 1], and eˣ ≤ 1 + x/2 on [−1, 0]."""
    parts = list(t.subterms(*claim[1:]))
    is_alone = [one for one in parts if one.op in ("exp", "log", "pow")] == [part] and t.ONE in parts
    if part.op == "exp" and part.shape == SCALAR and is_alone and t.TWO in parts:
        x = part.args[0]
        for slope, low, high in ((t.TWO, t.ZERO, t.ONE), (t.HALF, t.neg(t.ONE), t.ZERO)):
            bound = Fact("<=", part, t.add(t.ONE, t.mul(slope, x)))
            yield Lemma("a chord of the exponential", bound, (Fact(">=", x, low), Fact("<=", x, high)))


def power_of_a_sum(part: Term, claim: Fact, _: Words) -> Iterator[Lemma]:
    """(Σ aᵢ)ᵖ ≤ Σ aᵢᵖ for 0 < p ≤ 1, and (a + b)ᵖ ≤ 2ᵖ⁻¹(aᵖ + bᵖ) for p ≥ 1."""
    if part.op != "pow" or part.shape != SCALAR or t.is_integer(p := part.args[1]) and not p.free:
        return
    terms = summands_of(part.args[0])
    if not terms[1:] or any(one.op == "neg" for one in terms) or t.ONE in terms:
        return
    total, signs = t.add(*(t.power(one, p) for one in terms)), [t.sign(">=", one) for one in terms]
    words = "the bound on a power of a sum"
    yield Lemma(words, Fact("<=", part, total), (t.sign(">", p), Fact("<=", p, t.ONE), *signs))
    if len(terms) == 2 and t.TWO in t.subterms(*claim[1:]):
        yield Lemma(
            words, Fact("<=", part, t.mul(t.power(t.TWO, t.sub(p, t.ONE)), total)), (Fact(">=", p, t.ONE), *signs)
        )


def logarithm(part: Term, claim: Fact, _: Words) -> Iterator[Lemma]:
    """log(1 + x) ≥ x − x² for x ≥ −½."""
    first, *rest = summands_of(part.args[0]) if part.op == "log" and part.shape == SCALAR else [t.ZERO]
    if first is t.ONE and rest and _has_its_square(claim, x := t.add(*rest)):
        bound = Fact(">=", part, t.sub(x, squared(x)))
        yield Lemma("a quadratic bound on the logarithm", bound, (Fact(">=", x, t.neg(t.HALF)),))


RULES = (hyperbolic_cosine, exponential, chords, power_of_a_sum, logarithm)
