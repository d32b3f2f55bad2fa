"""Letters that are no arguments, and that a linear equation among the hypotheses determines."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from symbound.kernel import terms as t
from symbound.kernel.terms import ONE, SCALAR, Fact, Term
from symbound.numerics.compiler.rewriting import Rewriter, grouped, pulled_apart, times
from symbound.verdict import Premise


class Sandwich(NamedTuple):
    """number · left · X · right."""

    number: Term
    left: tuple[Term, ...] = ()
    right: tuple[Term, ...] = ()

    def around(self, middle: Term) -> Term:
        return times(self.number, *self.left, middle, *self.right)


class Equation(NamedTuple):
    """The sum of the `terms` in `letter` equals `side`."""

    letter: Term
    terms: tuple[Sandwich, ...]
    side: Term
    source: Fact


class NotLinear(Exception):
    pass


def solve_for(
    letter: Term, fact: Fact, rewriter: Rewriter, symmetric: Collection[Term], taken: Collection[str]
) -> tuple[Term, Equation | None] | None:
    """A term for the letter, and the equation for a new letter in that term if there is no closed form.

    The new letter's equation is free of the numbers that only scale it, so a sweep over those solves it once. The
    kernel proves that the term satisfies `fact`. That no other value does is checked at run time.
    """
    first, second = (fact.left, fact.right) if letter in fact.left.free else (fact.right, fact.left)
    try:
        terms, constants = _linear(first, letter)
        more_terms, side = _linear(second, letter)
    except NotLinear:
        return None
    terms += [term._replace(number=t.neg(term.number)) for term in more_terms]
    side = [part for part in side if part.op != "zero" and part is not t.ZERO] + [t.neg(part) for part in constants]
    if not side or first.shape != letter.shape:
        return None
    terms = [Sandwich(term.number, *[_untransposed(run, symmetric) for run in term[1:]]) for term in terms]
    equation, right = None, t.add(*side)
    if not any(term.left or term.right for term in terms):
        total = t.add(*[term.number for term in terms])
        value = right if total is ONE else t.div(right, total)
    elif len(terms) == 1:
        number, before, after = terms[0]
        value = t.mul(*[t.inv(t.mul(*before))] if before else [], right, *[t.inv(t.mul(*after))] if after else [])
        value = value if number is ONE else t.div(value, number)
    else:
        scale, factors = pulled_apart(right)
        if len({term.number for term in terms}) == 1 and terms[0].number is not ONE:
            scale, terms = t.div(scale, terms[0].number), [term._replace(number=ONE) for term in terms]
        name = rf"\tilde{{{letter.data}}}"
        while name in taken:
            name += "'"
        unscaled = letter if scale is ONE else t.symbol(name, letter.shape)
        equation, value = Equation(unscaled, tuple(terms), t.mul(*factors), fact), times(scale, unscaled)
    claim = Fact("=", *[t.substitute(side, {letter: value}) for side in (fact.left, fact.right)])
    solved = []
    if equation:
        solved = [Premise(Fact("=", t.add(*[term.around(equation.letter) for term in terms]), equation.side), "solved")]
    return (value, equation) if claim.left is claim.right or rewriter.proves(claim, *solved, effort=1.0) else None


def _untransposed(factors: Sequence[Term], symmetric: Collection[Term]) -> tuple[Term, ...]:
    plain = [f.args[0] if f.op == "transpose" and f.args[0] in symmetric else f for f in factors]
    return tuple(factor for factor in plain if factor.op != "identity")


def _linear(term: Term, letter: Term) -> tuple[list[Sandwich], list[Term]]:
    """The summands that hold the letter, and those that do not."""
    if letter not in term.free:
        return [], [term]
    if term is letter:
        return [Sandwich(ONE)], []
    if term.op == "add":
        parts = [_linear(summand, letter) for summand in term.args]
        return [s for sandwiches, _ in parts for s in sandwiches], [c for _, constants in parts for c in constants]
    if term.op == "neg":
        inner, outer = term.args[0], Sandwich(t.neg(ONE))
    elif term.op == "div" and letter not in term.args[1].free:
        inner, outer = term.args[0], Sandwich(t.div(ONE, term.args[1]))
    elif term.op == "mul":
        inner, outer = _surroundings(term, letter)
    else:
        raise NotLinear
    sandwiches, constants = _linear(inner, letter)
    joined = [Sandwich(times(outer.number, s.number), outer.left + s.left, s.right + outer.right) for s in sandwiches]
    return joined, [outer.around(constant) for constant in constants]


def _surroundings(product: Term, letter: Term) -> tuple[Term, Sandwich]:
    numbers, matrices = grouped(product)
    holders = [factor for factor in numbers + matrices if letter in factor.free]
    if len(holders) != 1 or holders[0] is product or (holders[0].shape == SCALAR and matrices):
        raise NotLinear
    others = [number for number in numbers if number is not holders[0]]
    if not matrices:
        return holders[0], Sandwich(times(*others))
    at = matrices.index(holders[0])
    sides = [[pulled_apart(factor) for factor in run] for run in (matrices[:at], matrices[at + 1 :])]
    number = times(*others, *[number for side in sides for number, _ in side])
    return holders[0], Sandwich(number, *[tuple(f for _, factors in side for f in factors) for side in sides])
