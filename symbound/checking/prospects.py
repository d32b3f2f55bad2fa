"""Whether the search for a proof of an inequality is sure to fail. Sample points tell that far sooner than it does."""

from collections.abc import Sequence

from symbound.checking.probe import Probe
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term

_SAMPLES = 12
_NARROW = 4  # of them, at which all letters have much the same size
_ORDERS = ("<", "<=", ">", ">=")


def is_hopeless(claim: Fact, premises: Sequence[Fact]) -> bool:
    """The claim fails at a point where no premise does."""
    if claim.relation not in _ORDERS or claim.left.shape != t.SCALAR:
        return False
    constants = {fact.left.args[0].data for fact in premises if t.kind(fact.left) == "known"}
    facts = [fact for fact in premises if fact.relation in (*_ORDERS, "=") and t.kind(fact.left) != "known"]
    if any(fact.relation == "=" or any(v.op in t.EVERY for v in fact.free) for fact in facts):
        return False  # no sample meets an equation, or tries all points
    if any(map(_has_no_true_value, t.subterms(*(side for fact in (claim, *facts) for side in fact[1:])))):
        return False
    for seed in range(_SAMPLES):
        probe = Probe(claim, seed, is_wide=seed >= _NARROW, constants=constants)
        if probe.holds(claim) is False and all(map(probe.holds, facts)) and not probe.is_strained:
            return True
    return False


def _has_no_true_value(term: Term) -> bool:
    return term.op in t.BINDERS and t.kind(term) not in ("sum", "product")
