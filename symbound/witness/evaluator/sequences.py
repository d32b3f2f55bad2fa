"""Finitely many facts on the first members of some sequences, whose models go on to models of hypotheses for each t.

A family that one fact gives in terms of earlier members, and that no other restricts, goes on by that formula. Every
other family stays constant from some member on. A random g with a given mean goes on as that mean, with no noise.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from math import prod

from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term

from .spaces import is_statement

MAX_MEMBER = 7
_TOTAL = ("add", "mul", "neg", "transpose", "trace", "norm", "abs", "exp", "named")


class _TooLong(Exception):
    """A subscript has no value, or lies beyond the members that are kept apart."""


def _whole(term: Term) -> int:
    if not t.is_integer(term) or term.free:
        raise _TooLong
    values = [_whole(arg) for arg in term.args]
    return (
        int(term.data) if not values else prod(values) if term.op == "mul" else sum(values) * (-1) ** (term.op == "neg")
    )


def _at(fact: Fact, values: Mapping[Term, Term]) -> Fact:
    return Fact(fact.relation, *(t.substitute(side, values) for side in fact[1:]))


def _indices(fact: Fact) -> list[Term]:
    return [variable for variable in fact.free if variable.op == "index"]


def _items(*terms: Term) -> list[Term]:
    return [part for part in t.subterms(*terms) if part.op == "item"]


def _written_out(fact: Fact, place: Callable[[int], int] = int) -> Fact:
    """With each sum written out, and a number for each subscript."""
    done: dict[Term, Term] = {}

    def visit(term: Term) -> Term:
        if term not in done:
            if term.op == "item" and len(term.args) != 1:
                raise _TooLong
            if term.op == "item":
                done[term] = t.with_args(term, t.number(place(_whole(term.args[0]))))
            elif term.op == "sum" and _items(term):
                (body, index), (first, last) = term.args[:2], map(_whole, term.args[2:])
                if not -1 <= last - first <= MAX_MEMBER:
                    raise _TooLong
                terms = [visit(t.substitute(body, {index: t.number(k)})) for k in range(first, last + 1)]
                done[term] = t.add(*terms) if terms else t.zero(term.shape)
            else:
                done[term] = t.with_args(term, *map(visit, term.args)) if term.args else term
        return done[term]

    return Fact(fact.relation, visit(fact.left), visit(fact.right))


def _subscripts(*facts: Fact) -> list[int]:
    return [_whole(item.args[0]) for fact in facts for item in _items(*fact[1:])]


def _offset(item: Term, index: Term) -> int | None:
    """k, for the member t + k."""
    place = item.args[0]
    is_shift = item.free == {index} and all(part.op != "mul" for part in t.subterms(place)) and t.is_integer(place)
    values = [_whole(t.substitute(place, {index: t.number(k)})) for k in (0, 1)] if is_shift else [0, 0]
    return values[0] if values[1] == values[0] + 1 else None


def _offsets(fact: Fact) -> dict[Term, int] | None:
    """Of the members that move with its one index. None if one moves in another way, or is under a binder's."""
    (index, *more), moving = _indices(fact), [item for item in _items(*fact[1:]) if item.free]
    found = {item: k for item in moving if len(item.args) == 1 and (k := _offset(item, index)) is not None}
    is_bound = any(part.op in t.BINDERS and part.args[1] is index for part in t.subterms(*fact[1:]))
    return found if len(found) == len(moving) and not more and not is_bound else None


def _keeps_its_sign(term: Term, index: Term) -> bool:
    if index not in term.free or t.is_integer(term, positive=True):
        return True
    args = term.args[:1] if term.op == "pow" and index not in term.args[1].free else term.args
    is_product = term.op in ("mul", "div", "inv", "sqrt") or args != term.args
    return is_product and term.shape == SCALAR and all(_keeps_its_sign(arg, index) for arg in args)


def _is_total(term: Term, index: Term) -> bool:
    """Whether it has a value at each step and for all members, if it has one at the first."""
    if index not in term.free or term.op in ("item", "index"):
        return True
    if term.op == "pow" and t.is_integer(term.args[1], positive=True):
        return _is_total(term.args[0], index)
    if term.op == "div":
        return _is_total(term.args[0], index) and _keeps_its_sign(term.args[1], index)
    return _keeps_its_sign(term, index) or (term.op in _TOTAL and all(_is_total(arg, index) for arg in term.args))


def _formulas(facts: Sequence[Fact]) -> dict[Fact, Term]:
    """The facts by which a family goes on, each with the member that it gives."""
    found: dict[Fact, Term] = {}
    earlier: dict[Fact, set[str]] = {}  # the families whose member of the same step it takes
    for fact in facts:
        offsets, index = _offsets(fact) or {}, _indices(fact)[0]
        is_plain = fact.relation in ("=", "<", "<=", ">", ">=") and all(v.op != "generic" for v in fact.free)
        for member, formula in (
            (fact[1:], fact[:0:-1]) if is_plain and (fact.relation == "=" or fact.left.shape == SCALAR) else ()
        ):
            if member in offsets and offsets[member] == max(offsets.values()) and _is_total(formula, index):
                found[fact] = member
                earlier[fact] = {item.data for item in _items(formula) if offsets.get(item) == offsets[member]}
                break
    while True:
        restricted = {item.data for fact in facts if fact not in found for item in _items(*fact[1:]) if item.free}
        names = [member.data for member in found.values()]
        kept = {f: m for f, m in found.items() if m.data not in restricted and names.count(m.data) == 1}
        if kept == found:
            break
        found = kept
    try:
        TopologicalSorter({member.data: earlier[fact] for fact, member in found.items()}).prepare()
    except CycleError:
        return {}
    return found


def _constants(hypotheses: Sequence[Fact]) -> set[str]:
    stated = (fact.left for fact in hypotheses if is_statement(fact))
    return {term.args[0].data for term in stated if term.data == "known" and len(term.args) == 1}


def _without_noise(facts: Sequence[Fact], constants: set[str]) -> dict[Fact, Term]:
    """The same where 𝔼[gₜ | given] = m goes on as gₜ = m, with the facts that then hold by themselves.

    Those are a bound on 𝔼‖gₜ − m‖², or on 𝔼‖gₜ‖² if m never changes, that a mean is finite, and that xₜ is known given
    ℱₜ, which may tell everything.
    """
    for fact in facts:
        (member, *given), value = fact.left.args or (t.ZERO,), fact.right
        if (
            fact.relation != "="
            or t.kind(fact.left) != "mean"
            or member.op != "item"
            or any(x.op != "item" for x in given)
        ):
            continue
        told = [
            f
            for f in facts
            if is_statement(f)
            and f.left.data == "known"
            and given
            and f.left.args[1:] == tuple(given)
            and f.left.args[0].args == member.args
        ]
        known = {*given, *(f.left.args[0] for f in told)}
        letters = [part for part in t.subterms(value) if part.op in ("symbol", "item")]
        is_in_step = all(item.args == member.args for item in _items(*fact[1:]))
        if not is_in_step or not all(part in known or part.data in constants for part in letters):
            continue
        noises = [t.operator("mean", t.power(t.norm(gap), t.TWO), *given) for gap in (t.sub(member, value), member)]
        noises = noises[: 1 if _indices(Fact("=", value, value)) else 2]
        idle = [f for f in facts if f in told or _is_idle(f, noises)]
        others = [f for f in facts if f is not fact and f not in idle]
        mentioned = {item.data for f in others for item in _items(*f[1:])}
        plain = Fact("=", member, value)
        found = _formulas([plain, *others]) if not told or mentioned.isdisjoint(x.data for x in given) else {}
        if found.pop(plain, None) is member:
            return found | dict.fromkeys((fact, *idle), member)
    return {}


def _is_idle(fact: Fact, noises: Sequence[Term]) -> bool:
    if t.kind(fact.left) != "mean" or len(_indices(fact)) != 1:
        return False
    if fact.relation == "exists":
        return _is_total(fact.left.args[0], _indices(fact)[0])
    is_noise = fact.left.args[0] is noises[0].args[0] or fact.left in noises
    return fact.relation == "<=" and is_noise and not set(_indices(fact)) & fact.right.free


def _only_in_subscripts(term: Term, index: Term) -> bool:
    return (
        index not in term.free
        or term.op == "item"
        or (bool(term.args) and all(_only_in_subscripts(arg, index) for arg in term.args))
    )


def _first_steps(fact: Fact, horizon: int) -> Iterator[Fact]:
    """Its instances as far as they name no later member."""
    for k in range(1, MAX_MEMBER + 3):
        case = _written_out(_at(fact, dict.fromkeys(_indices(fact), t.number(k))))
        if max(_subscripts(case), default=0) > horizon and k > 1:
            return
        yield case


def unrolled(
    claim: Fact, hypotheses: Sequence[Fact], counts: Mapping[Term, int], for_ever: bool = True
) -> tuple[Fact, list[Fact]] | None:
    """At these values of some sizes, and of the claim's indices. Unless `for_ever`, a model need not go on."""
    numbers = {letter: t.number(value) for letter, value in counts.items()}
    sizes = {letter: value for letter, value in numbers.items() if letter.op == "dimension"}
    wholes = [fact for fact in hypotheses if is_statement(fact) and any(not item.args for item in _items(fact.left))]
    facts = [_at(fact, sizes) for fact in hypotheses if fact not in wholes]
    # A fact for t − 1 says all that the same for t does.
    general = [f for f in facts if _indices(f) and _at(f, {i: t.sub(i, t.ONE) for i in _indices(f)}) not in facts]
    try:
        claim = _written_out(_at(claim, numbers))
        found = [_written_out(fact) for fact in facts if not _indices(fact)]
        formulas = _without_noise(general, _constants(hypotheses)) or _formulas(general)
        on_noise = [fact for fact in formulas if t.kind(fact.left) in ("mean", "known")]
        if for_ever and not all(_stays_true(fact.left, formulas, hypotheses) for fact in wholes):
            return None
        fixed = [_whole(item.args[0]) for fact in general for item in _items(*fact[1:]) if item.args and not item.free]
        horizon = max([1, *fixed, *_subscripts(claim, *found, *(next(_first_steps(fact, 0)) for fact in general))])
        for fact in (fact for fact in general if fact not in on_noise):
            offsets, index = _offsets(fact), _indices(fact)[0]
            if fact in formulas or not for_ever:
                found += _first_steps(fact, horizon)
            elif offsets and all(_only_in_subscripts(side, index) for side in fact[1:]):
                steps = map(t.number, range(1, horizon + 2 - min(offsets.values())))
                found += [_written_out(_at(fact, {index: k}), lambda k: min(k, horizon + 1)) for k in steps]
            else:
                return None
        # The noise ends after the last g that is named, or the last ℱ.
        fields = {x.data for fact in on_noise if t.kind(fact.left) == "known" for x in fact.left.args[1:]}
        names = fields | {formulas[fact].data for fact in on_noise}
        noisy = [_whole(item.args[0]) for fact in (claim, *found) for item in _items(*fact[1:]) if item.data in names]
        found += [case for fact in on_noise for case in _first_steps(fact, max([1, *noisy]))]
    except _TooLong:
        return None
    named = _subscripts(claim, *found)
    if min(named, default=0) < 0 or max(named, default=0) > MAX_MEMBER + 1:
        return None
    return claim, list(dict.fromkeys([*(Fact("=", *pair) for pair in sizes.items()), *found, *wholes]))


def _stays_true(statement: Term, formulas: Mapping[Fact, Term], hypotheses: Sequence[Fact]) -> bool:
    """Of what is said of a whole family, only that it is random or constant does. A constant's formula must be so."""
    if statement.data != "known" or len(statement.args) > 1:
        return statement.data == "random"
    constants = _constants(hypotheses)
    own = [side for fact, member in formulas.items() if member.data == statement.args[0].data for side in fact[1:]]
    return all(part.data in constants for part in t.subterms(*own) if part.op in ("symbol", "item"))
