"""What a fact mentions: its letters, dimensions and constants."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple, TypeVar

from flint import fmpq

from symbound.kernel import terms as t
from symbound.kernel.sizes import names
from symbound.kernel.terms import Fact, Term

from .evaluator.points import member

T = TypeVar("T")


class Survey(NamedTuple):
    variables: tuple[Term, ...]  # the free ones, in order of appearance
    items: tuple[Term, ...]
    dimensions: tuple[str, ...]
    shapes: tuple[t.Shape, ...]
    constants: tuple[fmpq, ...]
    opaque: tuple[str, ...]

    @property
    def names(self) -> tuple[Hashable, ...]:
        """What ties two facts together, other than a dimension."""
        families = [("family", item.data) for item in self.items]
        return *[v for v in self.variables if v.op == "symbol"], *families, *[("call", name) for name in self.opaque]


def unique(things: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(things))


@lru_cache(maxsize=8192)
def survey(fact: Fact) -> Survey:
    nodes, free = list(t.subterms(fact.left, fact.right)), fact.free
    shapes = unique(node.shape for node in nodes)
    sizes = names(*(size for shape in shapes for size in shape))
    return Survey(
        tuple(node for node in nodes if node in free and node.op != "dimension"),
        tuple(node for node in nodes if node.op == "item"),
        unique(sizes + [node.data for node in nodes if node.op == "dimension"]),
        shapes,
        unique(value for node in nodes if (value := constant(node)) is not None),
        unique(node.data for node in nodes if node.op == "apply"),
    )


def constant(term: Term) -> fmpq | None:
    """The value of a literal, or of a modest power of one."""
    value = t.literal(term)
    if term.op == "pow" and (base := t.literal(term.args[0])) and (n := t.literal(term.args[1])) in range(-400, 400):
        value = base ** int(n or 0)
    return None if value is None else fmpq(value.numerator, value.denominator)


def members(item: Term, period: int) -> list[Term]:
    """The letters that an item may stand for."""
    ranges = [[int(k.data)] if k.op == "number" else range(1, period + 1) for k in item.args]
    return [member(item, subscripts, period) for subscripts in product(*ranges)]


@lru_cache(maxsize=8192)
def letters(fact: Fact, period: int) -> tuple[Term, ...]:
    found = survey(fact)
    return unique([*found.variables, *[letter for item in found.items for letter in members(item, period)]])


@lru_cache(maxsize=8192)
def is_affine(fact: Fact, unknowns: frozenset[Term], period: int) -> bool:
    """Whether both sides are of degree at most 1 in all the unknowns together."""

    @cache
    def degree(term: Term) -> int:
        if term.op == "item":
            return int(not unknowns.isdisjoint(members(term, period)))
        if not term.args:
            return int(term in unknowns)
        first, *rest = degrees = [degree(arg) for arg in term.args]
        if term.op == "mul":
            return sum(degrees)
        if term.op in ("add", "neg", "transpose", "trace"):
            return max(degrees)
        if term.op == "named" or (term.op in ("div", *t.BINDERS) and term.op != "binding" and not any(rest)):
            return first
        if term.op == "pow" and term.args[1] is t.ONE:
            return first
        return 2 * any(degrees)

    return max(degree(fact.left), degree(fact.right)) <= 1


def connected(marked: Iterable[tuple[T, Iterable[Hashable]]]) -> list[list[T]]:
    """The things in groups, so that two that share a mark are in one group. The order is kept."""
    pairs = list(marked)
    parent = list(range(len(pairs)))

    def root(k: int) -> int:
        while parent[k] != k:
            parent[k] = k = parent[parent[k]]
        return k

    first: dict[Hashable, int] = {}
    for k, (_, marks) in enumerate(pairs):
        for mark in marks:
            parent[root(k)] = root(first.setdefault(mark, k))
    groups: dict[int, list[T]] = {}
    for k, (thing, _) in enumerate(pairs):
        groups.setdefault(root(k), []).append(thing)
    return list(groups.values())
