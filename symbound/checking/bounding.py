"""Bounds put into an inequality one at a time, as an author does who writes "by (3) and the triangle inequality".

Like `congruence`, this is trusted: a larger part makes a larger whole, if the signs that it lists hold.
"""

import heapq
from collections.abc import Callable, Iterator, Sequence, Set
from itertools import count, islice
from typing import NamedTuple

from symbound.checking.congruence import Part, opened
from symbound.checking.linearity import LINEAR, closed_operand, kind_of
from symbound.checking.premises import arguments
from symbound.checking.rewriting import matching, measured, unnamed
from symbound.checking.standard_bounds import standard_bounds
from symbound.kernel import terms as t
from symbound.kernel.domain import INFINITE
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.kernel.theories.extrema import LOWER, UPPER
from symbound.syntax.alphabet import core
from symbound.syntax.operators import letters_in_scripts

_MAX_CHAINS = 40
_MAX_LINKS = 5
_MAX_PLACES = 3  # at which one bound is tried
_MAX_TERMS = 8  # of a bound that is solved for each of them
_OPERATORS = tuple(kind for kind in (*LINEAR, *UPPER, *LOWER) if kind != "antiderivative")
_NOTHING = Fact("<=", t.ZERO, t.ZERO)


class Bound(NamedTuple):
    pattern: Term
    value: Term
    is_upper: bool
    variables: frozenset[Term]  # of the pattern, which may stand for other terms
    fixed: frozenset[Term]  # no operator over one of these may stand round it
    conditions: tuple[Fact, ...]
    source: int


class Chain(NamedTuple):
    """The claim holds if the conditions of each link do, and the rest."""

    links: tuple[Part, ...]
    rest: Fact  # with ≤
    sources: tuple[int, ...] = ()


class _Change(NamedTuple):
    term: Term
    part: Part


_Rule = Callable[[Term, bool], Iterator[_Change]]  # makes a term larger, or else smaller


def _signed_terms(term: Term, is_added: bool) -> Iterator[tuple[Term, bool]]:
    if term.op in ("add", "neg"):
        for arg in term.args:
            yield from _signed_terms(arg, is_added == (term.op == "add"))
    elif term is not t.ZERO:
        yield term, is_added


def _main_factor(term: Term) -> tuple[Term, Term]:
    """The last factor that is more than a letter, and its coefficient."""
    if term.op == "div" and not term.args[1].args:
        factor, coefficient = _main_factor(term.args[0])
        return factor, t.div(coefficient, term.args[1])
    if term.op == "mul" and term.args[-1].shape == SCALAR and term.args[-1].op not in ("symbol", "div"):
        return term.args[-1], t.mul(*term.args[:-1])
    return term, t.ONE


def _has_a_mean(term: Term) -> bool:
    return any(t.kind(part) == "mean" for part in t.subterms(term))


def bounds_of(fact: Fact, source: int, general: Set[Term], is_lemma: bool) -> Iterator[Bound]:
    """On each side, and on each term of a side.

    A `general` letter may stand for another term if it is an argument, or in a lemma if both sides have it.
    """
    if fact.relation not in ("<", "<=", ">", ">=") or not fact.fits or fact.left.shape != SCALAR:
        return
    small, large = map(unnamed, fact[1:] if fact.relation in ("<", "<=") else fact[:0:-1])
    found = {small: (large, True, t.ONE), large: (small, False, t.ONE)}
    terms = [*_signed_terms(small, True), *_signed_terms(large, False)]
    for k, (term, is_upper) in enumerate(terms) if len(terms) <= _MAX_TERMS else ():
        others = [t.neg(x) if sign == is_upper else x for x, sign in terms[:k] + terms[k + 1 :]]
        (factor, coefficient), rest = _main_factor(term), t.add(*others or [t.ZERO])
        found.setdefault(factor, (rest if coefficient is t.ONE else t.div(rest, coefficient), is_upper, coefficient))
    if small.op == "abs":
        found.setdefault(small.args[0], (large, True, t.ONE))
    for_all = {one for one in fact.free if one.op in ("index", "generic")}
    for pattern, (value, is_upper, coefficient) in found.items():
        movable = set(arguments(pattern)) | (value.free if is_lemma and pattern.args else set())
        variables = frozenset((general & movable) | for_all) & pattern.free
        if _has_a_mean(value) and not _has_a_mean(pattern):  # its letters would look like constants
            continue
        if pattern.free and pattern not in (*variables, *t.subterms(value)) and for_all <= variables:
            conditions = (t.sign(">", coefficient),) * (coefficient is not t.ONE)
            yield Bound(pattern, value, is_upper, variables, fact.free - variables, conditions, source)


def _by_a_bound(bound: Bound) -> _Rule:
    def rule(term: Term, is_raised: bool) -> Iterator[_Change]:
        if is_raised != bound.is_upper:
            return
        if (found := matching(bound.pattern, term, bound.variables)) is not None:
            conditions = (t.sign(one.relation, t.substitute(one.left, found)) for one in bound.conditions)
            yield _Change(t.substitute(bound.value, found), Part(_NOTHING, tuple(conditions)))
        elif term.op == bound.pattern.op == "add" and len({*bound.pattern.args}) == len(bound.pattern.args):
            rest = [arg for arg in term.args if arg not in bound.pattern.args]
            if all(term.args.count(arg) == 1 for arg in bound.pattern.args):
                yield _Change(t.add(bound.value, *rest), Part(_NOTHING, bound.conditions))

    return rule


def _by_a_standard_bound(term: Term, is_raised: bool) -> Iterator[_Change]:
    """The kernel has to prove it."""
    for new in standard_bounds(term, is_raised):
        yield _Change(new, Part(_NOTHING, (Fact("<=", term, new) if is_raised else Fact("<=", new, term),)))


def _directions(term: Term) -> Iterator[tuple[int, bool]]:
    """The arguments in which a term of positive letters is monotone, and whether it increases."""
    match t.kind(term):
        case "add":
            yield from ((k, True) for k in range(len(term.args)))
        case "mul":
            negated = [k for k, arg in enumerate(term.args) if arg.op == "neg"]
            yield from ((k, (len(negated) - (k in negated)) % 2 == 0) for k in range(len(term.args)))
        case "div":
            yield from ((0, True), (1, term.args[0].op == "neg"))
        case "pow":
            yield from ((0, term.args[1].op != "neg"), (1, True))
        case "neg" | "inv":
            yield 0, False
        case kind if kind in ("exp", "log", "sqrt", "step", "product", *_OPERATORS):
            yield 0, True


def _signs(term: Term, k: int, increases: bool, smaller: Term) -> tuple[Fact, ...]:
    """What makes a term monotone in one argument, from the smaller of its two values upwards."""
    match t.kind(term), k:
        case "mul", _:
            others = t.mul(*term.args[:k], *term.args[k + 1 :])
            return (t.sign(">=", others if increases else t.neg(others)),)
        case "div", 0:
            return (t.sign(">=", term.args[1]),)
        case "div", 1:
            return t.sign(">=", t.neg(term.args[0]) if increases else term.args[0]), t.sign(">", smaller)
        case "pow", 0:
            exponent = term.args[1] if increases else t.neg(term.args[1])
            return t.sign(">=", exponent), t.sign(">=" if increases else ">", smaller)
        case "pow", 1:
            return (Fact(">=", term.args[0], t.ONE),)
        case "inv" | "product", 0:
            return (t.sign(">=" if increases else ">", smaller),)
        case "integral", 0 if term.args[2] is not t.neg(t.INFINITY) and term.args[3] is not t.INFINITY:
            is_endless = term.args[2] in INFINITE or term.args[3] in INFINITE
            return (Fact(">=", t.ZERO, t.ONE) if is_endless else Fact(">=", term.args[3], term.args[2]),)
    return ()


def _runs_over(term: Term, fixed: Set[Term]) -> bool:
    if term.op in t.BINDERS:
        return term.args[1] in fixed
    if t.kind(term) != "mean" or not fixed:
        return False
    laws = (str(one.args[0].data) for one in term.args[1:] if t.kind(one) == "law")
    drawn = {letter for law in laws for letter in letters_in_scripts(law.partition(r"\sim")[0] + "}")}
    outside = (letter for letter in fixed if not letter.data.endswith(" "))  # a mean marks its own letter so
    return bool(drawn) and any(core(letter.data) in drawn for letter in outside)


def _changes(term: Term, rule: _Rule, fixed: Set[Term], is_raised: bool, taken: set[str]) -> Iterator[_Change]:
    """The term with the rule at one place in it."""
    if term.shape != SCALAR:
        return
    yield from rule(term, is_raised)
    if term.op == "apply" and kind_of(term) in _OPERATORS:
        operand = closed_operand(term)
        variables = set(operand.args[1:])
        for new, part in () if variables & fixed else _changes(operand.args[0], rule, fixed, is_raised, taken):
            if all(v.op == "index" for sign in part.conditions for v in sign.free & variables):
                args = (t.with_args(one, new, *one.args[1:]) if one is operand else one for one in term.args)
                yield _Change(t.with_args(term, *args), part)
    for k, increases in () if _runs_over(term, fixed) else _directions(term):
        inner = taken | {term.args[1].data} if term.op in t.BINDERS else taken
        for new, part in _changes(term.args[k], rule, fixed, is_raised == increases, inner):
            signs = _signs(term, k, increases, term.args[k] if is_raised == increases else new)
            within: Part | None = part._replace(conditions=part.conditions + signs)
            if within and term.op in t.BINDERS:
                within = opened(term, within, taken | {v.data for sign in within.conditions for v in sign.free})
            if within:
                yield _Change(t.with_args(term, *term.args[:k], new, *term.args[k + 1 :]), within)


def _longer(chain: Chain, rule: _Rule, fixed: Set[Term], sources: tuple[int, ...]) -> Iterator[Chain]:
    taken = {variable.data for variable in chain.rest.free}
    for side, is_raised in (("left", True), ("right", False)):
        changes = _changes(getattr(chain.rest, side), rule, fixed, is_raised, taken)
        for new, part in islice(changes, _MAX_PLACES):
            rest = chain.rest._replace(left=new) if is_raised else chain.rest._replace(right=new)
            yield Chain((*chain.links, part), rest, chain.sources + sources)


def chains(claim: Fact, bounds: Sequence[Bound]) -> list[Chain]:
    """Those that leave the sides more alike than they were. The likest come first."""
    if claim.relation not in ("<=", ">=") or claim.left.shape != SCALAR:
        return []
    start = Fact("<=", *map(unnamed, claim[1:] if claim.relation == "<=" else claim[:0:-1]))
    if (own := measured(start)) is None:
        return []
    rules = [(_by_a_bound(bound), bound.fixed, (bound.source,)) for bound in bounds]
    order, found = count(), dict[Fact, tuple[float, int, Chain]]()
    waiting = [(own.distance, next(order), Chain((), start))]
    while waiting and len(found) < _MAX_CHAINS:
        distance, _, last = heapq.heappop(waiting)
        known = (chain for rule in rules for chain in _longer(last, *rule))
        standard = _longer(last, _by_a_standard_bound, frozenset(), ())
        for chain in (*known, *standard) if len(last.links) < _MAX_LINKS else ():
            rest = measured(chain.rest) if chain.rest not in found else None
            if rest and (rest.distance < distance or chain.sources == last.sources):
                heapq.heappush(waiting, entry := (rest.distance, next(order), chain))
                found[chain.rest] = entry
    return [chain for distance, _, chain in sorted(found.values()) if distance < own.distance]
