"""Lemmas that bound an exponential or a logarithm by a quadratic."""

from collections.abc import Iterator

from symbound.checking.probe import Probe
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.review.document.lemmas.lemma import Lemma, Words, squared, summands_of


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
    """eˣ ≤ 1 + x + x²/2 for x ≤ 0, and eˣ ≤ 1 + x + x² for x ≤ 1."""
    if part.op != "exp" or part.shape != SCALAR or not _has_its_square(claim, x := part.args[0]):
        return
    parts = list(t.subterms(*claim[1:]))
    if sum(one.op == "exp" for one in parts) == 1 and any(one.op == "add" and t.ONE in one.args for one in parts):
        for square, end in ((t.div(squared(x), t.TWO), t.ZERO), (squared(x), t.ONE)):
            bound = Fact("<=", part, t.add(t.ONE, x, square))
            yield Lemma("a quadratic bound on the exponential", bound, (Fact("<=", x, end),))


def logarithm(part: Term, claim: Fact, _: Words) -> Iterator[Lemma]:
    """log(1 + x) ≥ x − x² for x ≥ −½."""
    first, *rest = summands_of(part.args[0]) if part.op == "log" and part.shape == SCALAR else [t.ZERO]
    if first is t.ONE and rest and _has_its_square(claim, x := t.add(*rest)):
        bound = Fact(">=", part, t.sub(x, squared(x)))
        yield Lemma("a quadratic bound on the logarithm", bound, (Fact(">=", x, t.neg(t.HALF)),))


RULES = (hyperbolic_cosine, exponential, logarithm)
