"""Lemmas on a transition matrix P, in a text on Markov chains or decision processes."""

from collections.abc import Iterator

from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.printing import name_text
from symbound.prose.topics import Topic
from symbound.review.document.lemmas.lemma import Lemma, Words, factors_of
from symbound.syntax.alphabet import core


def _is_a_transition(term: Term) -> bool:
    return term.op == "symbol" and core(term.data) == "P" and 1 not in term.shape and r"\tilde" not in term.data


def _resolvent(term: Term) -> tuple[Term, Term] | None:
    """The γ and the P of (I − γP)⁻¹."""
    inside = term.args[0] if term.op == "inv" else term
    if term.op != "inv" or inside.op != "add" or [one.op for one in inside.args] != ["identity", "neg"]:
        return None
    *rates, matrix = factors_of(inside.args[1].args[0])
    return (rates[0], matrix) if [one.shape for one in rates] == [SCALAR] and _is_a_transition(matrix) else None


def _use_of(matrix: Term) -> str:
    return f"the use of {name_text(matrix.data)} for a transition matrix"


def _discounts(rate: Term) -> tuple[Fact, ...]:
    return t.sign(">=", rate), Fact("<", rate, t.ONE)


def uniform_norm(part: Term, _: Fact, words: Words) -> Iterator[Lemma]:
    """‖P v‖∞ ≤ ‖v‖∞, and ‖(I − γP)⁻¹ v‖∞ ≤ ‖v‖∞/(1 − γ)."""
    if t.kind(part) != "max_norm" or Topic.MARKOV not in words.topics or part.args[0].shape[1] != 1:
        return
    factors = factors_of(part.args[0])
    start = next((k for k, one in enumerate(factors) if one.shape != SCALAR), len(factors))
    if not factors[start + 1 :]:
        return
    sizes, matrix = [t.absolute(one) for one in factors[:start]], factors[start]
    bound = t.mul(*sizes, t.with_args(part, t.mul(*factors[start + 1 :])))
    if _is_a_transition(matrix):
        yield Lemma(_use_of(matrix), Fact("<=", part, bound))
    elif found := _resolvent(matrix):
        yield Lemma(_use_of(found[1]), Fact("<=", part, t.div(bound, t.sub(t.ONE, found[0]))), _discounts(found[0]))


def constant_vectors(part: Term, _: Fact, words: Words) -> Iterator[Lemma]:
    """P 𝟏 = 𝟏, and (I − γP)⁻¹ 𝟏 = 𝟏/(1 − γ)."""
    arrays = [one for one in factors_of(part) if one.shape != SCALAR] if Topic.MARKOV in words.topics else []
    if part.op == "mul" and arrays[1:] and t.kind(ones := arrays[-1]) == "ones":
        if _is_a_transition(matrix := arrays[-2]):
            yield Lemma(_use_of(matrix), Fact("=", t.mul(matrix, ones), ones))
        elif found := _resolvent(matrix):
            value = t.div(ones, t.sub(t.ONE, found[0]))
            yield Lemma(_use_of(found[1]), Fact("=", t.mul(matrix, ones), value), _discounts(found[0]))


def neumann_series(part: Term, claim: Fact, words: Words) -> Iterator[Lemma]:
    """(I − γP)⁻¹ = Σ γᵗPᵗ, in the spelling of a series of the step."""
    if Topic.MARKOV not in words.topics or not (found := _resolvent(part)):
        return
    rate, matrix = found
    for series in (one for one in t.subterms(*claim[1:]) if t.kind(one) == "series" and matrix in one.free):
        time, own = series.args[1], set(t.subterms(series.args[0]))
        whole = t.power(t.mul(rate, matrix), time)
        body = whole if whole in own else t.mul(t.power(rate, time), t.power(matrix, time))
        value = t.add(t.identity(matrix.shape[0]), t.binding("series", body, time, t.ONE))
        yield Lemma(f"the Neumann series and {_use_of(matrix)}", Fact("=", part, value), _discounts(rate))


RULES = (uniform_norm, constant_vectors, neumann_series)
