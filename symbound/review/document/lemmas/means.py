"""Lemmas on means."""

import re
from collections.abc import Iterator

from symbound.checking.linearity import closed_operand, kind_of, variable_of
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.prose.topics import Topic, names_orthogonal_terms
from symbound.review.document.lemmas.lemma import (
    Lemma,
    Words,
    base_of_a_square,
    factors_of,
    scaled_sum,
    squared,
    summands_of,
    undrawn,
)
from symbound.syntax.alphabet import core
from symbound.syntax.operators import HOLE, letters_in_scripts

_SIGNS = (r"\sigma", r"\epsilon", r"\varepsilon")
_ON_SIGNS = "the use of independent signs, each ±1 with probability ½"
_CONDITIONAL_LAW = re.compile(rf"(\\pi|p)(_\{{[^{{}}]*\}})?\\left\({HOLE} \\mid")
_HAS_A_LAW = re.compile(r"\\mathcal\{N\}|\\mathrm\{(?!Rad|Unif)|\\sim ?[DPQ]")


def _without_signs(term: Term, mean: Term, words: Words) -> Term | None:
    """c Σ σᵢ xᵢ as Σ c xᵢ, if the mean is over the σᵢ alone and nothing else has that letter."""
    laws = [str(one.args[0].data) for one in mean.args[1:] if t.kind(one) == "law"]
    if Topic.RADEMACHER not in words.topics or not (found := scaled_sum(term)) or len(laws) < len(mean.args[1:]):
        return None
    scales, total = found
    factors = factors_of(total.args[0])
    signs = [x for x in factors if x.op == "item" and x.data in _SIGNS and x.args == total.args[1:2]]
    if len(signs) != 1 or signs[0].shape != SCALAR:
        return None
    rest, letter = t.mul(*scales, *[x for x in factors if x is not signs[0]] or [t.ONE]), signs[0].data
    names = {part.data for part in t.subterms(rest) if part.op in ("symbol", "item", "apply")}
    is_apart = all(letter not in name and r"\hat" not in name for name in names) and not any(
        total.args[1] in x.free for x in scales
    )
    is_drawn = all(letter in law and not _HAS_A_LAW.search(law) for law in laws)
    return t.with_args(total, rest, *total.args[1:]) if is_apart and is_drawn else None


def _of_squares(total: Term) -> Term:
    return t.with_args(total, squared(total.args[0]), *total.args[1:])


def _mean_of(body: Term, like: Term) -> Term:
    return t.with_args(like, body, *like.args[1:])


def random_signs(part: Term, _: Fact, words: Words) -> Iterator[Lemma]:
    """Σ σᵢxᵢ has the mean 0 and the mean square Σ ‖xᵢ‖², and is sub-Gaussian."""
    if t.kind(part) != "mean":
        return
    body = part.args[0]
    if _without_signs(body, part, words):
        yield Lemma(_ON_SIGNS, Fact("=", part, t.zero(part.shape)))
    elif (base := base_of_a_square(body)) and (total := _without_signs(base, part, words)):
        yield Lemma(_ON_SIGNS, Fact("=", part, _mean_of(_of_squares(total), part)))
    elif body.op in ("norm", "abs") and (total := _without_signs(body.args[0], part, words)):
        yield Lemma(_ON_SIGNS, Fact("<=", part, _mean_of(t.sqrt(_of_squares(total)), part)))
    elif body.op == "exp" and body.shape == SCALAR and (total := _without_signs(body.args[0], part, words)):
        yield Lemma(_ON_SIGNS, Fact("<=", part, _mean_of(t.exp(t.div(_of_squares(total), t.TWO)), part)))


def _may_be_centred(term: Term, index: Term) -> bool:
    """A gradient is not, and nor is what has a part that does not move with the index."""
    last = factors_of(term)[-1]
    is_a_gradient = last.op in ("item", "apply") and (core(last.data) == "g" or r"\nabla" in last.data)
    return not is_a_gradient and all(index in one.free or one.op == "neg" for one in summands_of(last))


def orthogonal_terms(part: Term, _: Fact, words: Words) -> Iterator[Lemma]:
    """𝔼‖Σ Xₖ‖² = Σ 𝔼‖Xₖ‖², where the step calls them martingale differences or uncorrelated."""
    base = base_of_a_square(part.args[0]) if t.kind(part) == "mean" and names_orthogonal_terms(words.reason) else None
    if base and (found := scaled_sum(base)) and not any(found[1].args[1] in one.free for one in found[0]):
        scales, total = found
        if not _may_be_centred(*total.args[:2]):
            return
        squares = t.with_args(total, _mean_of(squared(t.mul(*scales, total.args[0])), part), *total.args[1:])
        yield Lemma("the orthogonal terms that are given as the reason", Fact("=", part, squares))


def mean_of_a_series(part: Term, claim: Fact, _: Words) -> Iterator[Lemma]:
    """Where the step also has a series of means. That they converge absolutely is left to the author."""
    terms = summands_of(part.args[0]) if t.kind(part) == "mean" else []
    series = (one for one in t.subterms(*claim[1:]) if t.kind(one) == "series")
    if any(t.kind(one) == "series" for one in terms) and any(t.kind(x) == "mean" for x in t.subterms(*series)):
        means = (
            t.with_args(one, _mean_of(one.args[0], part), *one.args[1:])
            if t.kind(one) == "series"
            else _mean_of(one, part)
            for one in terms
        )
        yield Lemma("the exchange of a mean and a series", Fact("=", part, t.add(*means)))


def supremum_of_means(part: Term, *_: object) -> Iterator[Lemma]:
    """sup 𝔼[g] ≤ 𝔼[sup g], and the same for an infimum, if the law has nothing to do with their variable."""
    if (variable := variable_of(part)) is None:
        return
    operand = closed_operand(part) if part.op == "apply" else part
    mean = operand.args[0]
    laws = [str(x.data) for x in t.subterms(*mean.args[1:]) if x.op in ("apply", "symbol")]
    drawn = {core(letter) for law in laws for letter in (law, *letters_in_scripts(law))}
    ranging = {core(letter) for letter in (variable.data, *letters_in_scripts(part.data))} - {"E"}
    ranging |= {core(letter.data) for limit in part.args[2:] for letter in limit.free}
    if t.kind(mean) == "mean" and drawn.isdisjoint(ranging):
        inner = t.with_args(operand, mean.args[0], *operand.args[1:])
        inner = t.with_args(part, *(inner if x is operand else x for x in part.args)) if part.op == "apply" else inner
        relation = "<=" if kind_of(part) == "supremum" else ">="
        yield Lemma("Jensen's inequality for an extremum", Fact(relation, part, _mean_of(inner, mean)))


def mean_within_a_supremum(part: Term, claim: Fact, _: Words) -> Iterator[Lemma]:
    """|𝔼_x g(x)| ≤ sup |g|, where the step has a supremum over all x."""
    is_a_mean = t.kind(part) == "mean" and part.shape == SCALAR and [t.kind(x) for x in part.args[1:]] == ["law"]
    suprema = (one for one in t.subterms(*claim[1:]) if t.kind(one) == "supremum" and len(one.args) == 2)
    for supremum in suprema if is_a_mean else ():
        value = undrawn(part.args[0], variable := supremum.args[1])
        if variable in value.free - part.free and not any(x.data.endswith(" ") for x in value.free):
            bound = t.with_args(supremum, t.absolute(value), variable)
            yield Lemma("the bound on a mean by a supremum", Fact("<=", t.absolute(part), bound))


def _law_in_a_rate(term: Term) -> tuple[Term, bool] | None:
    """The π(a | s) of ∇π(a | s) or of ∇ log π(a | s), and whether it has the logarithm."""
    inside = term.args[0] if term.op == "diff" else term
    law = inside.args[0] if inside.op == "log" else inside
    is_a_law = term.op == "diff" and law.op == "apply" and law.args and _CONDITIONAL_LAW.match(law.data)
    return (law, inside.op == "log") if is_a_law else None


def mean_of_the_score(part: Term, *_: object) -> Iterator[Lemma]:
    """Σₐ ∇π(a | s) = Σₐ π(a | s) ∇ log π(a | s) = 0, over all a and with any factor that has no a."""
    if part.op != "sum" or part.args[2] is not t.ONE or part.args[3].op != "dimension":
        return
    body, index, count = *part.args[:2], part.args[3]
    moving = [one for one in factors_of(body) if index in one.free]
    for rate in moving if core(count.data).lower() == index.data else ():
        law, is_a_score = _law_in_a_rate(rate) or (rate, False)
        is_over_it = law is not rate and [index in arg.free for arg in law.args].count(True) == 1
        if (
            is_over_it
            and index in law.args[0].free
            and [one for one in moving if one is not rate] == [law] * is_a_score
        ):
            yield Lemma("the use of a law of mass 1", Fact("=", part, t.zero(part.shape)))


RULES = (random_signs, orthogonal_terms, mean_of_a_series, supremum_of_means, mean_within_a_supremum, mean_of_the_score)
