"""Lemmas on the mean over a sample, as a bound on generalisation uses them."""

import re
from collections.abc import Iterator
from functools import reduce

from symbound.elaborate.document.identities.independence import names_independence
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.review.document.lemmas.lemma import Lemma, Words, over, powers, product, squared, undrawn
from symbound.syntax.alphabet import core

_OVER_THE_DATA = re.compile(r"[^{]*\{E\}_\{\(?(\\math\w+\{)?[SzZ]")
_EMPIRICAL = re.compile(r"\\hat|r($|\\left)|[^(]*_\{(\\math\w+\{)?[Snm]\}")
_RISK = re.compile(r"(\\math\w+\{)?[RL]\}?(_\{(\\math\w+\{)?D\}+)?($|\\left)")
_LEARNED = re.compile(r"\\hat|.*_\{S\}")
_LIKELY = re.compile(r"markov|with (a )?probability (of )?(at least|greater|no less|\$)")
_UNIFORM = re.compile(r"for (all|every)|simultaneous|uniformly")
_SIZES = ("n", "m", "N")


def _is_over_the_data(mean: Term) -> bool:
    """As 𝔼_S and 𝔼_{zᵢ} are."""
    is_plain = t.kind(mean) == "mean" and [t.kind(one) for one in mean.args[1:]] == ["law"]
    return is_plain and _OVER_THE_DATA.match(str(mean.args[1].args[0].data)) is not None


def _is_learned(term: Term) -> bool:
    """Whether it has a predictor such as ĥ or h_S, which moves with the sample."""
    return any(_LEARNED.match(x.data) for x in term.free)


def independent_examples(part: Term, claim: Fact, words: Words) -> Iterator[Lemma]:
    """𝔼_S[∏ g(zᵢ)] = ∏ 𝔼_{zᵢ}[g(zᵢ)]."""
    if t.kind(part) != "product" or not _is_over_the_data(one := part.args[0]) or not names_independence(words.reason):
        return
    inside = t.with_args(part, undrawn(one.args[0], part.args[1]), *part.args[1:])
    members = {x for x in t.subterms(inside) if x.op in ("item", "apply") and core(x.data) in "zZxy"}
    for whole in (x for x in t.subterms(*claim[1:]) if _is_over_the_data(x) and part.args[1] not in x.free):
        if members and all(x.args == part.args[1:2] for x in members) and not _is_learned(part):
            fact = Fact("=", part, t.with_args(whole, inside, *whole.args[1:]))
            yield Lemma("the independence that is given as the reason", fact)


def _sample_size(gap: Term, claim: Fact) -> Term | None:
    """The n of R(h) − R̂(h), or 1 for R(h) − ℓ(h, z)."""
    if gap.op != "add" or len(gap.args) != 2 or gap.args[1].op != "neg":
        return None
    calls = sorted((gap.args[0], gap.args[1].args[0]), key=lambda x: not _RISK.match(str(x.data)))
    if any(x.op != "apply" for x in calls) or not _RISK.match(calls[0].data) or calls[0].args != calls[1].args[:1]:
        return None
    if _is_learned(gap) or any(x.op != "symbol" for x in calls[0].args):
        return None
    if calls[1].data.startswith(r"\ell") and len(calls[1].args) == 2:
        return t.ONE
    sizes = [x for x in claim.free if x.data in _SIZES]
    return sizes[0] if len(sizes) == 1 and _EMPIRICAL.match(calls[1].data) and len(calls[1].args) == 1 else None


def hoeffdings_lemma(part: Term, claim: Fact, words: Words) -> Iterator[Lemma]:
    """𝔼_S exp(λ(R(h) − R̂(h))) ≤ exp(λ²/8n), and the same for one example."""
    if (
        "hoeffding" not in words.reason
        or not _is_over_the_data(part)
        or part.args[0].op != "exp"
        or part.shape != SCALAR
    ):
        return
    factors = powers(part.args[0].args[0])
    for gap in (gap for gap, exponent in factors.items() if exponent == 1):
        rate = product(over(factors, {gap: factors[gap]}))
        if (size := _sample_size(gap, claim)) and all(x.op not in ("item", "apply") for x in t.subterms(rate)):
            bound = t.exp(t.div(squared(rate), t.mul(t.number(8), size)))
            yield Lemma("Hoeffding's lemma for values in [0, 1]", Fact("<=", part, bound))


def maurers_bound(part: Term, claim: Fact, _: Words) -> Iterator[Lemma]:
    """𝔼_S exp(n kl(R̂(h) ‖ R(h))) ≤ 2√n, and hence ≤ n + 1 (Maurer 2004)."""
    if not _is_over_the_data(part) or part.args[0].op != "exp" or part.shape != SCALAR:
        return
    factors = powers(part.args[0].args[0])
    for kl in (one for one in factors if one.op == "apply" and one.data.startswith(r"\mathrm{kl}") and one.args[1:]):
        size = _sample_size(t.sub(kl.args[1], kl.args[0]), claim)
        drawn = re.search(r"\^\{(\w)\}", str(part.args[1].args[0].data))  # the m of S ∼ Dᵐ
        if not size or (drawn and drawn[1] != size.data) or "'" in kl.args[0].data:
            continue
        if size.free and factors == {kl: 1, size: 1} and _EMPIRICAL.match(kl.args[0].data):
            has_a_root = any(one.op == "sqrt" for one in t.subterms(*claim[1:]))
            bound = t.mul(t.TWO, t.sqrt(size)) if has_a_root else t.add(size, t.ONE)
            yield Lemma("Maurer's lemma for values in [0, 1]", Fact("<=", part, bound))


def with_confidence(part: Term, claim: Fact, words: Words) -> Iterator[Lemma]:
    """X ≤ 𝔼_S[X]/δ with probability 1 − δ."""
    if not _is_over_the_data(part) or part.shape != SCALAR or not _LIKELY.search(words.reason):
        return
    levels = [x for x in claim.free if x.data == r"\delta" and x.shape == SCALAR]
    is_for_all = _UNIFORM.search(words.reason) and any(x.data == "h" for x in part.free)
    is_alone = [x for x in t.subterms(*claim[1:]) if _is_over_the_data(x)] == [part]  # two need a union bound
    if levels and is_alone and not is_for_all:
        value = reduce(undrawn, (x for x in claim.free if core(x.data) in "SZ"), part.args[0])
        if value in t.subterms(*claim[1:]):
            bound = Fact("<=", value, t.div(part, levels[0]))
            yield Lemma("Markov's inequality, with probability 1 − δ", bound, (t.sign(">=", value),))


RULES = (independent_examples, hoeffdings_lemma, maurers_bound, with_confidence)
