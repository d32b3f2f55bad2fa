"""A goal about Euclidean norms, restated for an unknown norm: it is not negative, it scales, and it is subadditive."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product

from symbound.checking.goals import prove
from symbound.checking.probe import Probe
from symbound.goal import GUESSING_EFFORT, SECOND_EFFORT, Goal
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.prose.conventions import is_a_plain_norm
from symbound.verdict import Premise

_MAX_OPERANDS = 6


def in_any_norm(claim: Fact, premises: Sequence[Premise]) -> Goal:
    """Hypotheses on all values are left out: smoothness would need the dual norm."""
    usable = [one for one in premises if all(v.op != "generic" for v in one.fact.free)]
    facts = [claim, *(one.fact for one in usable)]
    letters = {letter for fact in facts for letter in fact.free}
    norms = (part for fact in facts for part in t.subterms(*fact[1:]) if is_a_plain_norm(part))
    operands = dict.fromkeys(_scaled(norm.args[0])[1] for norm in norms if norm.free <= letters)
    laws = (Premise(fact, "") for fact in _triangles(list(islice(operands, _MAX_OPERANDS))))
    restated = (one._replace(fact=_restated(one.fact)) for one in usable)
    return Goal(_restated(claim), (*restated, *laws), SECOND_EFFORT)


def _restated(fact: Fact) -> Fact:
    done: dict[Term, Term] = {}

    def visit(term: Term) -> Term:
        if term not in done:
            args = tuple(map(visit, term.args))
            done[term] = _norm(args[0]) if is_a_plain_norm(term) else t.with_args(term, *args) if args else term
        return done[term]

    return Fact(fact.relation, visit(fact.left), visit(fact.right))


def _norm(operand: Term) -> Term:
    factors, rest = _scaled(operand)
    return t.mul(*map(t.absolute, factors), t.absolute(t.apply(r"\|\cdot\|", (rest,))))


def _scaled(operand: Term) -> tuple[list[Term], Term]:
    """Its scalar factors, but for the sign, and the rest."""
    if operand.op == "neg":
        return _scaled(operand.args[0])
    arrays = [factor for factor in operand.args if factor.shape != SCALAR]
    if operand.op != "mul" or len(arrays) != 1:
        return [], operand
    factors, rest = _scaled(arrays[0])
    return [*(factor for factor in operand.args if factor.shape == SCALAR), *factors], rest


def _triangles(operands: Sequence[Term]) -> Iterator[Fact]:
    """Each operand is bounded by its own terms, and by up to three others of which it is a sum, up to their signs."""
    for whole in operands:
        others = [one for one in operands if one is not whole and one.shape == whole.shape]
        choices = (parts for count in (1, 2, 3) for parts in combinations(others, count))
        sums = [parts for parts in choices if _is_a_sum(whole, parts)] + [whole.args] * (whole.op == "add")
        for parts in sums:
            bound = _restated(Fact("<=", _norm(whole), t.add(*map(_norm, parts))))
            yield bound
            yield Fact("<=", *(t.power(side, t.number(2)) for side in bound[1:]))


def _is_a_sum(whole: Term, parts: Sequence[Term]) -> bool:
    claims = [Fact("=", whole, t.add(*signed)) for signed in product(*((part, t.neg(part)) for part in parts))]
    probe = Probe(claims[0])
    return any(probe.agrees(claim) and _is_proved(claim) for claim in claims)


def _is_proved(claim: Fact) -> bool:
    verdict = prove(Goal(claim, (), GUESSING_EFFORT))
    return verdict.certificate is not None and not verdict.needs
