"""Whether the search for a proof of an inequality is all but sure to fail. Sample points tell that far sooner."""

from collections.abc import Sequence, Set
from functools import lru_cache

from symbound.checking.decision import connected
from symbound.checking.probe import Bindings, Probe, Value
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.syntax.operators import FUNCTION, operator_named

_SAMPLES = 12
_NARROW = 4  # of them, at which all letters have much the same size
_FACTORS = (1e3, 1e-3, -1e3)
_SCALED_SAMPLES = 5
_MAX_LETTERS = 5  # that are scaled
_ORDERS = ("<", "<=", ">", ">=")
_NAMED = ("symbol", "item", "apply")


def is_hopeless(claim: Fact, premises: Sequence[Fact]) -> bool:
    if claim.relation not in _ORDERS or claim.left.shape != t.SCALAR or _has_no_true_value(claim):
        return False
    premises = connected(claim, premises)
    constants = frozenset(fact.left.args[0].data for fact in premises if t.kind(fact.left) == "known")
    facts = [fact for fact in premises if fact.relation != "exists" and t.kind(fact.left) != "known"]
    if any(variable.op == "generic" for fact in facts for variable in fact.free):
        return False  # no sample tries all points
    loose = sorted(_names(claim).difference(*map(_names, facts)))[:_MAX_LETTERS]
    return _fails_within(claim, facts, constants) or any(_turns_on(claim, name, constants) for name in loose)


def _fails_within(claim: Fact, facts: Sequence[Fact], constants: Set[str]) -> bool:
    """At a point where no premise does. No sample meets an equation, or tries all members of a family."""
    facts = [fact for fact in facts if fact.relation in (*_ORDERS, "=") and not _is_a_sign(fact)]
    if any(fact.relation == "=" or _has_no_true_value(fact) or _has_an_index(fact) for fact in facts):
        return False
    probes = (Probe(claim, seed, is_wide=seed >= _NARROW, constants=constants) for seed in range(_SAMPLES))
    return any(one.holds(claim) is False and all(map(one.holds, facts)) and not one.is_strained for one in probes)


class _Scaled(Probe):
    def __init__(self, claim: Fact, seed: int, constants: Set[str], name: str, factor: float) -> None:
        super().__init__(claim, seed, is_wide=True, constants=constants)
        self._name, self._factor = name, factor

    def _compute(self, term: Term, bound: Bindings, outcome: int) -> Value:
        value = super()._compute(term, bound, outcome)
        is_own = term.op in _NAMED and term.data == self._name and not (bound and term.op == "symbol")
        return value * self._factor if is_own else value


@lru_cache(maxsize=1024)
def _turns_on(claim: Fact, name: str, constants: frozenset[str]) -> bool:
    """Whether the size of a letter of which no premise speaks decides the claim, at every sample."""

    def turns(seed: int) -> bool:
        probes = [_Scaled(claim, seed, constants, name, factor) for factor in _FACTORS]
        both_ways = (claim, Fact(claim.relation, claim.right, claim.left))
        return all(any(one.holds(fact) is False and not one.is_strained for one in probes) for fact in both_ways)

    return all(map(turns, range(_SCALED_SAMPLES)))


def _names(fact: Fact) -> set[str]:
    """Of its letters and functions. An operator such as a norm has laws of its own, and cannot be scaled at will."""
    named = (part for part in t.subterms(*fact[1:]) if part.op in _NAMED and (part.op != "symbol" or part in fact.free))
    return {part.data for part in named if part.op != "apply" or operator_named(part.data) is FUNCTION}


def _is_a_sign(fact: Fact) -> bool:
    """Each sample meets it."""
    return fact.relation in (">", ">=") and fact.left.op in ("symbol", "item") and fact.right is t.ZERO


def _has_an_index(fact: Fact) -> bool:
    return any(variable.op == "index" for variable in fact.free)


def _has_no_true_value(fact: Fact) -> bool:
    return any(part.op in t.BINDERS and t.kind(part) not in ("sum", "product") for part in t.subterms(*fact[1:]))
