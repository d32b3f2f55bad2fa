"""What each lemma is built from."""

from collections import Counter
from collections.abc import Callable, Iterator, Set
from fractions import Fraction
from typing import NamedTuple

from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.prose.topics import Topic


class Lemma(NamedTuple):
    name: str
    fact: Fact
    conditions: tuple[Fact, ...] = ()


class Words(NamedTuple):
    reason: str  # that the step gives, in lower case
    topics: Set[Topic]  # that the text has come to
    convex: Set[str]  # the functions that are said to be so


Rule = Callable[[Term, Fact, Words], Iterator[Lemma]]  # of a part of a claim
Powers = dict[Term, Fraction]


def powers(term: Term) -> Powers:
    """The scalar factors of a product or a quotient, each with its exponent. A root is not taken of a product."""
    found = Counter[Term]()

    def add(part: Term, exponent: Fraction) -> None:
        is_whole = exponent.denominator == 1
        if part.op == "mul" and is_whole and all(arg.shape == SCALAR for arg in part.args):
            for arg in part.args:
                add(arg, exponent)
        elif part.op == "div" and is_whole:
            add(part.args[0], exponent)
            add(part.args[1], -exponent)
        elif part.op in ("sqrt", "inv") and is_whole and part.shape == SCALAR:
            add(part.args[0], exponent / 2 if part.op == "sqrt" else -exponent)
        elif part.op == "pow" and is_whole and part.shape == SCALAR and (own := t.literal(part.args[1])):
            add(part.args[0], exponent * own)
        elif part is not t.ONE:
            found[part] += exponent  # type: ignore[assignment]

    add(term, Fraction(1))
    return {base: Fraction(exponent) for base, exponent in found.items() if exponent}


def over(above: Powers, below: Powers) -> Powers:
    left = {base: above.get(base, Fraction(0)) - below.get(base, Fraction(0)) for base in {**above, **below}}
    return {base: exponent for base, exponent in left.items() if exponent}


def product(factors: Powers) -> Term:
    return t.mul(*[base if k == 1 else t.power(base, t.number(k)) for base, k in factors.items()] or [t.ONE])


def factors_of(term: Term) -> list[Term]:
    return [one for arg in term.args for one in factors_of(arg)] if term.op == "mul" else [term]


def summands_of(term: Term) -> list[Term]:
    return [one for arg in term.args for one in summands_of(arg)] if term.op == "add" else [term]


def squared(term: Term) -> Term:
    """The square of its size."""
    return t.power(term if term.shape == SCALAR else t.norm(term), t.TWO)


def base_of_a_square(term: Term) -> Term | None:
    """The x of x², |x|² or ‖x‖²."""
    if term.op != "pow" or term.args[1] is not t.TWO or term.shape != SCALAR:
        return None
    return term.args[0].args[0] if term.args[0].op in ("norm", "abs") else term.args[0]


def undrawn(term: Term, variable: Term) -> Term:
    """With a variable in the place of the letter of its name that a mean runs over."""
    drawn = (x for x in term.free if x.data == variable.data + " " and x.shape == variable.shape)
    return t.substitute(term, dict.fromkeys(drawn, variable))


def scaled_sum(term: Term) -> tuple[list[Term], Term] | None:
    """The scalar factors before a sum, and that sum."""
    if term.op == "div" and (above := scaled_sum(term.args[0])):
        return [*above[0], t.div(t.ONE, term.args[1])], above[1]
    *scales, total = factors_of(term)
    return (scales, total) if total.op == "sum" and all(one.shape == SCALAR for one in scales) else None
