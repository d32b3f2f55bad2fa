"""The assumptions on a SymPy symbol, as hypotheses."""

from typing import Any

from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.verdict import Premise

SIGNS = {"zero": "=", "positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}
NUMBER_KINDS = ("integer", "even", "odd", "prime", "composite", "algebraic")


def implied_by(symbol: Any, term: Term) -> list[Premise]:
    """What the assumptions of a Symbol or an IndexedBase say of its term."""
    assumptions = symbol.assumptions0
    require_real(symbol, assumptions)
    for word in ("prime", "composite", "irrational", "transcendental", "noninteger"):
        if assumptions.get(word):  # dropping it would let a witness refute a true claim
            raise Unread(f"the assumption that {symbol} is {word} is not read")
    for word, value in getattr(symbol, "_assumptions_orig", {}).items():
        if (word == "rational" and not assumptions.get("integer")) or (word in NUMBER_KINDS and value is False):
            raise Unread(f"the assumption {word}={value} on {symbol} is not read")
    holds = {word for word in SIGNS if assumptions.get(word) or assumptions.get(f"extended_{word}")}
    if not holds:  # every value is real, so "not positive" is a sign too
        opposites = {"zero": "nonzero", "positive": "nonpositive", "negative": "nonnegative"}
        holds = {opposite for word, opposite in opposites.items() if assumptions.get(word) is False}
    strongest = sorted(holds & {"zero", "positive", "negative"})
    stated = {word: t.sign(SIGNS[word], term) for word in strongest or sorted(holds)}
    if assumptions.get("integer"):
        stated["an integer"] = is_whole(term)
    if assumptions.get("even") and not assumptions.get("zero"):
        stated["even"] = is_whole(t.div(term, t.TWO))
    if assumptions.get("odd"):
        stated["odd"] = is_whole(t.div(t.add(term, t.ONE), t.TWO))
    built_in = ("positive", "nonzero", "an integer") if term.op == "dimension" else ()
    return [Premise(fact, f"{symbol} is {word}") for word, fact in stated.items() if word not in built_in]


def require_real(owner: Any, assumptions: dict[str, bool]) -> None:
    if assumptions.get("commutative") is False:
        raise Unread(f"{owner} is noncommutative and has no shape: make it a MatrixSymbol")
    if assumptions.get("real") is False or (assumptions.get("complex") and not assumptions.get("real")):
        raise Unread(f"{owner} is not real, and only real values are checked")


def require_plain_index(symbol: Any) -> None:
    """A free subscript stands for each of 1, 2, 3, ..., so it may not be assumed to be only some of them."""
    for word in ("even", "odd", "prime", "composite", "nonpositive", "noninteger"):
        if symbol.assumptions0.get(word):
            raise Unread(f"the subscript {symbol} stands for each of 1, 2, 3, ..., and cannot be {word}")


def is_whole(term: Term) -> Fact:
    return Fact("integer", term, term)
