"""What the hypotheses say of a single letter, read off their form. A trait is a hint: every draw is checked."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from flint import fmpq

from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term

from .evaluator.truth import meaning
from .survey import constant

ORDERS = ("<", "<=", ">", ">=")


@dataclass
class Trait:
    symmetry: int = 0  # 1 for symmetric, -1 for skew
    definite: int = 0  # 1 for positive, -1 for negative
    invertible: bool = False
    kind: str = ""  # "orthonormal", "idempotent", "involution" or "integer"
    low: fmpq | None = None
    high: fmpq | None = None
    excluded: tuple[fmpq, ...] = ()
    above: tuple[Term, ...] = ()  # scalar letters that it is at least


def read_traits(facts: Iterable[Fact]) -> tuple[dict[Term, Trait], list[Fact]]:
    """The letters' traits, and the equations that drawing by these traits does not settle."""
    traits: dict[Term, Trait] = defaultdict(Trait)
    equations = []
    for fact in facts:
        relation, left, right = fact.relation, meaning(fact.left), meaning(fact.right)
        if relation == "=":
            if not (left is right or _read_equation(traits, left, right) or _read_equation(traits, right, left)):
                equations.append(fact)
        elif relation in ORDERS:
            big, small = (left, right) if ">" in relation else (right, left)
            _read_order(traits, big, small, 1, strict="=" not in relation)
            _read_order(traits, small, big, -1, strict="=" not in relation)
        elif relation == "integer" and _is_letter(left):
            traits[left].kind = "integer"
        elif relation == "!=" and (value := constant(right)) is not None:
            if _is_letter(left):
                traits[left].excluded += (value,)
            elif left.op == "det" and value == 0:
                traits[left.args[0]].invertible = True
    return traits, equations


def rising_order(traits: dict[Term, Trait]) -> tuple[Term, ...]:
    """The letters of chains such as a < b < c < 1, from the least. Each is given the upper bounds of those above it."""
    try:
        order = tuple(TopologicalSorter({v: trait.above for v, trait in traits.items() if trait.above}).static_order())
    except CycleError:
        return ()
    for letter in reversed(order):
        for lower in traits[letter].above:
            bounds = [bound for bound in (traits[letter].high, traits[lower].high) if bound is not None]
            traits[lower].high = min(bounds, default=None)
    return order


def _is_letter(term: Term) -> bool:
    return term.op in ("symbol", "item", "generic")


def _read_order(traits: dict[Term, Trait], side: Term, other: Term, direction: int, strict: bool) -> None:
    if side.shape != t.SCALAR:
        for letter in _summands(side):
            traits[letter].symmetry = traits[letter].symmetry or 1
        if _is_letter(side) and other.op == "zero":
            traits[side].definite = direction
            traits[side].invertible |= strict
    elif _is_letter(side) and _is_letter(other) and direction > 0:
        traits[side].above += (other,)
    elif _is_letter(side) and (bound := constant(other)) is not None:
        trait = traits[side]
        trait.excluded += (bound,) * strict
        if direction > 0:
            trait.low = bound if trait.low is None else max(bound, trait.low)
        else:
            trait.high = bound if trait.high is None else min(bound, trait.high)


def _summands(term: Term) -> Iterator[Term]:
    """The letters that are best drawn symmetric if the term is to be symmetric."""
    factors = [arg for arg in term.args if arg.shape != t.SCALAR]
    if _is_letter(term) and term.shape[0] == term.shape[1]:
        yield term
    elif term.op == "add":
        for arg in term.args:
            if t.transpose(arg) not in term.args and not (arg.op == "transpose" and arg.args[0] in term.args):
                yield from _summands(arg)
    elif term.op == "mul":
        if len(factors) % 2:
            yield from _summands(factors[len(factors) // 2])
    elif factors:
        yield from _summands(factors[0])


def _read_equation(traits: dict[Term, Trait], left: Term, right: Term) -> bool:
    letter = next((node for node in t.subterms(left) if _is_letter(node)), None)
    if letter is None or letter.shape == t.SCALAR:
        return False
    mirrored, one = t.transpose(letter), right.op == "identity" or right is t.ONE
    squared = left in (t.mul(letter, letter), t.power(letter, t.TWO))
    if left is mirrored and right is letter:
        traits[letter].symmetry = 1
    elif (left, right) in ((mirrored, t.neg(letter)), (letter, t.neg(mirrored))) or (
        right.op == "zero" and left in (t.add(letter, mirrored), t.add(mirrored, letter))
    ):
        traits[letter].symmetry = -1
    elif (
        (one and left in (t.mul(mirrored, letter), t.mul(letter, mirrored)))
        or (left, right)
        == (
            mirrored,
            t.inv(letter),
        )
        or one
        and 1 in letter.shape
        and left in (t.norm(letter), t.power(t.norm(letter), t.TWO))
    ):
        traits[letter].kind = "orthonormal"
    elif squared and (one or right is letter):
        traits[letter].kind = "involution" if one else "idempotent"
    else:
        return False
    return True
