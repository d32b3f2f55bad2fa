"""Whether a fact holds at a point: True, False, or None where it is undefined or too close to call."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import product

from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.precision import working_precision

from . import matrices
from .for_all import conditions_for, holds_everywhere
from .matrices import Meter, Unknown
from .points import Point, Scope
from .tangents import INFINITE

PRECISIONS = (192, 4096)  # in bits
MAX_WORK = 200_000
MAX_INSTANCES = 1000
MAX_ENTRIES = 4  # the size up to which a hypothesis on each entry is checked


def refutes(point: Point, claim: Fact, hypotheses: Sequence[Fact]) -> bool:
    """Whether every hypothesis is certainly true at the point, and the claim is defined and certainly false."""
    point = point._replace(integers=known_integers(hypotheses))
    if not _is_well_formed(point):
        return False
    cases = [instances(fact, point.period) for fact in hypotheses]
    if None in cases:
        return False
    for bits in PRECISIONS:
        with working_precision(bits):
            scope = Scope(point, Meter(MAX_WORK))
            if holds(claim, scope) is False and all(_is_met(fact, scope) for facts in cases for fact in facts or ()):
                return True
    return False


def _is_met(hypothesis: Fact, scope: Scope) -> bool:
    if all(variable.op != "generic" for variable in hypothesis.free):
        return bool(holds(hypothesis, scope))
    parts = conditions_for(hypothesis)
    return parts is not None and all(
        holds_everywhere(part, scope) if any(v.op == "generic" for v in part.free) else holds(part, scope)
        for part in parts
    )


def known_integers(hypotheses: Sequence[Fact]) -> frozenset[Term]:
    """The terms that are said to be integers, or to equal one."""
    equal = [sides for relation, *sides in hypotheses if relation == "=" and any(map(t.is_integer, sides))]
    return frozenset(fact.left for fact in hypotheses if fact.relation == "integer").union(*equal)


def _is_well_formed(point: Point) -> bool:
    for letter, value in point.values.items():
        if type(value) is Term:
            fits = value.shape == letter.shape and letter.op != "index"
        else:
            fits = matrices.is_exact(value) and (value.nrows(), value.ncols()) == point.shape(letter.shape)
            fits = fits and (letter.op != "index" or (value[0, 0].q == 1 and value[0, 0] >= 1))
        if letter.op == "item":
            fits = fits and all(k.op == "number" and k.data in range(1, point.period + 1) for k in letter.args)
        if not fits:
            return False
    return point.period >= 1 and all(size >= 1 for size in point.sizes.values())


def holds(fact: Fact, scope: Scope) -> bool | None:
    if not fact.fits:
        return None
    try:
        if fact.relation == "exists" and _diverges(meaning(fact.left), scope):
            return False
        left, right = scope.value(fact.left), scope.value(fact.right)
    except (Unknown, RecursionError):
        return None
    if fact.relation == "exists":
        return True
    if fact.relation == "integer":
        return bool(left[0, 0].q == 1) if matrices.is_exact(left) and matrices.is_scalar(left) else None
    difference = matrices.plus(left, -right)
    if not matrices.is_exact(difference) and _equal_by_definition(fact, scope.point):
        difference = matrices.zeros(left.nrows(), left.ncols())
    if fact.relation in ("=", "!="):
        if matrices.is_nonzero(difference):
            return fact.relation == "!="
        return fact.relation == "=" if matrices.is_zero(difference) else None
    return matrices.is_definite(difference if ">" in fact.relation else -difference, "=" not in fact.relation)


def _diverges(term: Term, scope: Scope) -> bool:
    """Whether it is the series of a constant other than 0, or its integral over a half-line."""
    if t.kind(term) == "series" and term.args[1] not in term.args[0].free:
        return matrices.is_nonzero(scope.value(term.args[0]))
    if term.op != "integral" or term.args[1] in term.args[0].free:
        return False
    return (term.args[2] in INFINITE) != (term.args[3] in INFINITE) and matrices.is_nonzero(scope.value(term.args[0]))


def meaning(term: Term) -> Term:
    return meaning(term.args[0]) if term.op == "named" else term


def _equal_by_definition(fact: Fact, point: Point) -> bool:
    """Balls never show that two sides are equal. Their form can, given that both have values."""
    return meaning(fact.left) is meaning(fact.right) or any(
        point.values.get(letter) is solution for letter, solution in solutions(fact.left, fact.right)
    )


@lru_cache(maxsize=1024)
def solutions(left: Term, right: Term) -> tuple[tuple[Term, Term], ...]:
    """Pairs of a letter and a term: wherever they are equal and all is defined, so are the two sides."""
    found, seen, stack = [], set(), [(right, left), (left, right)]
    while stack:
        term, target = stack.pop()
        if term.shape == target.shape != t.MISFIT and term not in seen:
            seen.add(term)
            if term.op in ("symbol", "item"):
                found.append((term, target))
            stack.extend(reversed(list(_undo(term, target))))
    return tuple(found)


def _undo(term: Term, target: Term) -> Iterator[tuple[Term, Term]]:
    """For each operand, a value that would give the term the target's."""
    args = term.args
    match term.op:
        case "named":
            yield args[0], target
        case "neg" | "transpose" | "inv":
            yield args[0], t.with_args(term, target)
        case "log":
            yield args[0], t.exp(target)
        case "exp" if term.shape == t.SCALAR:
            yield args[0], t.log(target)
        case "pow" if t.literal(args[1]) in range(1, 10):
            yield args[0], t.power(target, t.div(t.ONE, args[1]))
        case "div":
            yield args[0], t.mul(target, args[1])
            if term.shape == t.SCALAR:
                yield args[1], t.div(args[0], target)
        case "add":
            for k, arg in enumerate(args):
                yield arg, t.sub(target, t.add(*args[:k], *args[k + 1 :]))
        case "mul":
            for k, arg in enumerate(args):
                before, after = ([t.inv(factor) for factor in side[::-1]] for side in (args[:k], args[k + 1 :]))
                yield arg, t.mul(*before, target, *after)


@lru_cache(maxsize=4096)
def instances(hypothesis: Fact, period: int) -> tuple[Fact, ...] | None:
    """Finitely many facts that say all that a hypothesis says of every value of its free indices, if there are such."""
    indices = sorted((v for v in hypothesis.free if v.op == "index"), key=lambda v: str(v.data))

    @cache
    def repeats(term: Term) -> bool:
        if term.free.isdisjoint(indices):
            return True
        if term.op == "item":
            return all(map(t.is_integer, term.args))
        return bool(term.args) and all(map(repeats, term.args[:1] if term.op == "named" else term.args))

    if not indices:
        return (hypothesis,)
    if by_entries := _entry_by_entry(hypothesis, indices):
        return by_entries
    relation, left, right = hypothesis
    if period ** len(indices) > MAX_INSTANCES or not repeats(left) or not repeats(right):
        return None
    numbers = [t.number(k) for k in range(1, period + 1)]
    cases = [dict(zip(indices, case, strict=True)) for case in product(numbers, repeat=len(indices))]
    return tuple(Fact(relation, t.substitute(left, case), t.substitute(right, case)) for case in cases)


def _entry_by_entry(hypothesis: Fact, indices: list[Term]) -> tuple[Fact, ...]:
    """For indices that only pick entries: the sizes are small, and it holds at each place, the last one repeated."""
    sizes: dict[Term, set[t.Size]] = {index: set() for index in indices}
    for part in t.subterms(*hypothesis[1:]):
        for position, index in enumerate(part.args):
            if index in sizes:
                sizes[index].add(part.args[0].shape[position - 1] if t.kind(part) == "entry" and position else 0)
    if len(indices) > 2 or any(len(found) != 1 or 0 in found for found in sizes.values()):
        return ()
    if any(index.op != "index" or index in hypothesis[1:] for index in indices):
        return ()

    def least(k: int, last: Term) -> Term:
        return t.div(t.sub(t.add(t.number(k), last), t.absolute(t.sub(t.number(k), last))), t.TWO) if k > 1 else t.ONE

    ends = [t.dimension(size) for [size] in sizes.values()]
    cases = product(*([least(k + 1, last) for k in range(MAX_ENTRIES)] for last in ends))
    places = [dict(zip(indices, case, strict=True)) for case in cases]
    each = (Fact(hypothesis.relation, *(t.substitute(side, at) for side in hypothesis[1:])) for at in places)
    return *(Fact("<=", last, t.number(MAX_ENTRIES)) for last in ends), *each
