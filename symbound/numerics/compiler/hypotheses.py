"""Hypotheses as run-time checks."""

from __future__ import annotations

from symbound.kernel import terms as t
from symbound.kernel.terms import ONE, SCALAR, Fact, Term
from symbound.numerics.compiler.graph import Node
from symbound.numerics.compiler.lowering import Lowering
from symbound.numerics.compiler.rewriting import grouped

ORDERS = ("<", "<=", ">", ">=")


def symmetric_letter(fact: Fact) -> Term | None:
    """The matrix letter of which a fact says only that it is symmetric, or definite."""
    for letter, other in ((fact.left, fact.right), (fact.right, fact.left)):
        if letter.op != "symbol" or letter.shape == SCALAR:
            continue
        if (fact.relation in ORDERS and other.op == "zero") or (fact.relation == "=" and other is t.transpose(letter)):
            return letter
    return None


def is_checked_exactly(fact: Fact) -> bool:
    """Equations are checked to a tolerance, so no proof of a rewrite may rest on one."""
    return symmetric_letter(fact) is not None or (fact.left.shape == SCALAR and fact.relation != "=")


def check(lowering: Lowering, fact: Fact, stated: Fact) -> Node | None:
    """The check of `fact`, which is `stated` with the solved letters put in."""
    relation, left, right = fact
    improved = lowering.rewriter.improved

    def op(name: str, *args: Node, **constants: str) -> Node:
        return lowering.op(name, *args, of=stated, kind="other", **constants)  # type: ignore[arg-type]

    if relation == "exists":
        return None
    if relation == "integer":
        return op("require_integer", lowering.value(improved(left)))
    if relation == "=":
        if symmetric_letter(fact):
            return None  # the letter has been made symmetric
        gap, scale = (lowering.value(improved(term)) for term in _residual(left, right))
        return op("require_close", gap, scale)
    if left.shape == SCALAR:
        if right is t.ZERO and left.op == "det":
            det = lowering.wide(improved(left), nonzero=relation in ("<", ">", "!="))
            sign = lowering.op("sign_of", det, of=stated)
            return op("require", sign, lowering.value(right), relation=relation)
        return op("require", lowering.value(improved(left)), lowering.value(improved(right)), relation=relation)
    if relation == "!=":
        return op("require", lowering.value(improved(t.norm(t.sub(left, right)))), lowering.value(t.ZERO), relation=">")
    larger, smaller = (left, right) if relation in (">", ">=") else (right, left)
    gap_term = larger if smaller.op == "zero" else t.neg(smaller) if larger.op == "zero" else t.sub(larger, smaller)
    numbers, matrices = grouped(improved(gap_term))
    name = "require_definite" if relation in ("<", ">") else "require_semidefinite"
    return op(name, lowering.factorable(t.mul(*matrices)), *[lowering.value(t.mul(*numbers))] if numbers else [])


def _residual(left: Term, right: Term) -> tuple[Term, Term]:
    """How far two sides are apart, and the size of what was added up to give that."""
    summands = [part for side in (left, right) for part in (side.args if side.op == "add" else [side])]
    summands = [part for part in summands if part.op != "zero" and part is not t.ZERO]
    if len(summands) == 1:
        factors = summands[0].args if summands[0].op == "mul" else summands
        return t.norm(summands[0]), t.mul(*[t.norm(factor) for factor in factors])
    return t.norm(t.sub(left, right)), t.add(*[t.norm(summand) for summand in summands or [ONE]])
