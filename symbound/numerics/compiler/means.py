"""A mean, a variance or a probability has a value where a named law gives it a closed form."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from symbound.checking import decision
from symbound.errors import InputError
from symbound.kernel import terms as t
from symbound.kernel.terms import Term
from symbound.kernel.theories.probability import family, holds, known
from symbound.printing import term_text
from symbound.verdict import Premise


def _means(term: Term) -> list[Term]:
    return [part for part in t.subterms(term) if t.kind(part) == "mean"]


def _letters(*terms: Term) -> set[Term]:
    return {family(part) for part in t.subterms(*terms) if part.op in ("symbol", "item")}


def without_means(term: Term, premises: Sequence[Premise], arguments: Collection[str]) -> Term:
    """The arguments are the constants, and each mean must be over some other letter."""
    if not (means := _means(term)):
        return term
    sides = [side for premise in premises for side in premise.fact[1:]]
    constants = {letter for letter in _letters(term, *sides) if letter.data in arguments}
    averaged = [_letters(one.args[0]) for one in (*means, *(one for side in sides for one in _means(side)))]
    if any(letters and letters <= constants for letters in averaged):
        raise InputError(f"{term_text(term)} cannot be evaluated: a random letter cannot be in args")
    given = [*premises, *(Premise(holds(known(letter)), "") for letter in sorted(constants, key=repr))]
    closed = decision.closed_form(term, given)
    if closed is None or _means(closed):
        raise InputError(f"no closed form is proved for {term_text(term)}; it may need a named law in `given`")
    return closed
