"""Equations put into a claim, as an author does who writes "by (3)": also under binders, and at other arguments."""

from __future__ import annotations

import heapq
import re
from collections.abc import Iterator, Sequence, Set
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.syntax.alphabet import core
from symbound.syntax.operators import PROBABILITY, Template, letters_in_scripts, operator_named

MAX_CLAIMS = 40
MAX_DEPTH = 7
MAX_NODES = 1500
_PUT_IN = "{substituted}"  # names a term that took the place of another, which it keeps as its second argument
_ENTRY = re.compile(r"_\{[1-9ijdnm]")
_NAMED = ("symbol", "item", "apply", "dimension")
_WHOLES = ("symbol", "item", "apply", "named", "dimension", *t.THEORY_OPS, *t.BINDERS)


class Rewrite(NamedTuple):
    pattern: Term
    value: Term
    variables: frozenset[Term]  # of the pattern, which may stand for other terms
    source: int
    drawn: frozenset[Term] = frozenset()  # those that stand only for a bound variable of their own name


class Rewritten(NamedTuple):
    claim: Fact
    sources: tuple[int, ...] = ()
    strangers: int = 0  # letters and functions that stand on one side only
    is_general: bool = False  # an equation was used at other arguments than its own
    unshared: int = 0  # parts that stand on one side only

    @property
    def distance(self) -> float:
        return self.strangers + len(self.sources) / 4 + self.unshared / 16


def _is_whole(term: Term) -> bool:
    """Whether it is one quantity, as x, σ², A⁻¹ and log p(x) are, and no sum or product."""
    is_wrapped = term.op in ("pow", "inv", "det", "abs", "norm", "log", "exp", "sqrt", "trace", "transpose")
    return term.op in _WHOLES or (is_wrapped and bool(term.free))


def _may_be_an_entry(term: Term) -> bool:
    """As θ₁ and xᵢ may be. w₀, xₜ and a vector with a subscript are points of their own."""
    return term.op == "symbol" and term.shape == t.SCALAR and _ENTRY.search(term.data) is not None


@lru_cache(maxsize=1024)
def general_letters(fact: Fact, with_primes: bool = False) -> frozenset[Term]:
    """Those for which other values may be put.

    A letter with a subscript, an accent or a star is one particular value. Nothing can be put for one that another
    name holds, as the set Aₛ holds s and the entry θ₁ holds θ.
    """
    parts = list(t.subterms(*fact[1:]))
    in_names = {x for part in parts if part.op in _NAMED for x in letters_in_scripts(part.data.strip("|"))}
    in_names |= {core(part.data) for part in parts if part.op == "item" or _may_be_an_entry(part)}
    symbols = (v for v in fact.free if v.op == "symbol" and core(v.data) not in in_names)
    plain = (
        v
        for v in symbols
        if v.data.removeprefix(r"\mathbf").removesuffix("'" * with_primes).strip("{}") == core(v.data)
    )
    return frozenset([*plain, *(v for v in fact.free if v.op == "index")])


def rewrites_of(fact: Fact, source: int, fixed: Set[Term] = frozenset()) -> Iterator[Rewrite]:
    """The `fixed` letters stand for themselves only."""
    for pattern, value in (fact[1:], fact[:0:-1]) if fact.relation == "=" and fact.fits else ():
        if _is_whole(pattern) and pattern not in t.subterms(value):
            variables = general_letters(fact) & pattern.free & value.free if pattern.args else frozenset()
            variables |= {x for x in pattern.args if pattern.op == "apply" and _is_a_time(x) and x in value.free}
            indices = frozenset(variable for variable in pattern.free if variable.op == "index")
            drawn = frozenset(_variables_of_a_density(pattern) - variables - fixed)
            yield Rewrite(pattern, value, (variables - fixed) | indices | drawn, source, drawn)


def _is_a_time(term: Term) -> bool:
    """As the t of N(t) is, where a sum runs up to it."""
    return term.op == "dimension" and term.data in ("t", "k", "n")


def _matches(pattern: Term, term: Term, variables: frozenset[Term], found: dict[Term, Term]) -> bool:
    if pattern in variables:
        fits = pattern.shape == term.shape and (pattern.op not in ("index", "dimension") or t.is_integer(term))
        return fits and found.setdefault(pattern, term) is term
    if pattern is term and pattern.free.isdisjoint(variables):
        return True
    if term.op == "named" and term.data == _PUT_IN:
        return _matches(pattern, term.args[1], variables, found)
    if pattern.op == "symbol" and term.op == "apply":  # a letter that was taken for a function of a bound variable
        letter = term.data.letter if isinstance(term.data, Template) else term.data
        return (
            letter == pattern.data and term.shape == pattern.shape and all(arg.op in t.VARIABLES for arg in term.args)
        )
    if (pattern.op, pattern.data, len(pattern.args), pattern.shape) != (term.op, term.data, len(term.args), term.shape):
        return False
    if pattern.op in t.BINDERS:
        inner = variables | {pattern.args[1]}
        is_alike = all(_matches(one, other, inner, found) for one, other in zip(pattern.args, term.args, strict=True))
        bound = found.pop(pattern.args[1], None) if pattern.args[1] not in variables else None
        return is_alike and (term.op == "diff" or not any(bound in value.free for value in found.values()))
    return all(_matches(one, other, variables, found) for one, other in zip(pattern.args, term.args, strict=True))


def matching(pattern: Term, term: Term, variables: frozenset[Term]) -> dict[Term, Term] | None:
    found: dict[Term, Term] = {}
    return found if _matches(pattern, term, variables, found) else None


def _variables_of_a_density(pattern: Term) -> set[Term]:
    """The y₁ and y₂ of p(y₁, y₂) name random variables, and no particular points."""
    call = pattern.args[0] if pattern.op == "log" else pattern
    is_joint = call.op == "apply" and call.args[2:] and operator_named(call.data) is PROBABILITY
    return {arg for arg in call.args if arg.op == "symbol"} if is_joint else set()


def _applied(rewrite: Rewrite, claim: Fact) -> tuple[Fact, bool]:
    done, is_instance = dict[Term, Term](), False
    bound = {part.args[1] for part in t.subterms(*claim[1:]) if part.op in t.BINDERS} if rewrite.variables else ()

    def visit(term: Term) -> Term:
        nonlocal is_instance
        if term in done:
            return done[term]
        found: dict[Term, Term] = {}
        if term.op == "named":
            result = t.with_args(term, visit(term.args[0]), *term.args[1:])
        elif (
            (term.op == rewrite.pattern.op or term.op == "apply")
            and _matches(rewrite.pattern, term, rewrite.variables, found)
            and all(found[v].op == "symbol" and found[v].data.strip() == v.data for v in rewrite.drawn & found.keys())
        ):
            is_instance |= any((key is not value or key in bound) and key.op != "index" for key, value in found.items())
            # L = 0 says nothing of an L that moves with a bound variable.
            is_lost = term.op != rewrite.pattern.op and not term.free <= rewrite.value.free
            result = term if is_lost else t.named(_PUT_IN, t.substitute(rewrite.value, found), term)
        elif term.op in t.BINDERS and term.args[1] in rewrite.pattern.free - rewrite.variables:
            result = t.with_args(term, *term.args[:2], *map(visit, term.args[2:]))
        else:
            result = t.with_args(term, *map(visit, term.args)) if term.args else term
        done[term] = result
        return result

    return Fact(claim.relation, visit(claim.left), visit(claim.right)), is_instance


def as_written(term: Term) -> Term:
    """Without what was put in."""
    if term.op == "named":
        return term.args[1] if term.data == _PUT_IN else term
    return t.with_args(term, *map(as_written, term.args)) if term.args else term


def put_in(fact: Fact) -> list[Term]:
    """The formulas that stand in for something in a claim."""
    return [part.args[0] for part in t.subterms(*fact[1:]) if part.op == "named" and part.data == _PUT_IN]


def _parts(term: Term) -> set[Term]:
    seen, stack = set[Term](), [term]
    while stack:
        if (part := stack.pop()) not in seen:
            seen.add(part)
            stack += part.args[:1] if part.op == "named" else part.args
    return seen


@lru_cache(maxsize=4096)
def unnamed(term: Term) -> Term:
    if term.op == "named":
        return unnamed(term.args[0])
    return t.with_args(term, *map(unnamed, term.args)) if term.args else term


def measured(claim: Fact, sources: tuple[int, ...] = (), is_instance: bool = False) -> Rewritten | None:
    sides = [_parts(side) for side in claim[1:]]
    if not claim.fits or sum(map(len, sides)) > MAX_NODES:
        return None
    names = ({part.data.strip() for part in side if part.op in ("symbol", "item", "apply")} for side in sides)
    unshared = set.symmetric_difference(*(_parts(unnamed(side)) for side in claim[1:]))
    return Rewritten(claim, sources, len(set.symmetric_difference(*names)), is_instance, len(unshared))


def rewritten(claim: Fact, rewrites: Sequence[Rewrite]) -> Iterator[Rewritten]:
    """The claim, and then those that the rewrites make of it. Those whose sides are most alike are taken further."""
    if (start := measured(claim)) is None:
        return
    order, seen = count(), {claim}
    waiting = [(0.0, next(order), start)]
    yield start
    while waiting and len(seen) < MAX_CLAIMS:
        last = heapq.heappop(waiting)[2]
        for rewrite in rewrites if len(last.sources) < MAX_DEPTH else ():
            if rewrite.source in last.sources:
                continue
            fact, is_instance = _applied(rewrite, last.claim)
            if fact not in seen and (
                new := measured(fact, (*last.sources, rewrite.source), last.is_general or is_instance)
            ):
                seen.add(fact)
                heapq.heappush(waiting, (new.distance, next(order), new))
                yield new
