"""Indicators."""

from symbound.kernel import terms as t
from symbound.kernel.terms import Term
from symbound.kernel.theories.events import step

from .record import Record

SIGNS = {">=": r"\geq", "<=": r"\leq", ">": ">", "<": "<", "=": "=", "!=": r"\neq"}


def indicator(relation: str, left: Term, right: Term) -> Term:
    """1 where the relation holds, and 0 elsewhere."""
    above, below = step(t.sub(left, right)), step(t.sub(right, left))
    holds = {">=": above, "<=": below, "=": t.sub(t.add(above, below), t.ONE)}
    return holds.get(relation) or t.sub(t.ONE, holds[{"<": ">=", ">": "<=", "!=": "="}[relation]])


RECORDS = {"step": Record(r"\mathbb{1}\left[□ \geq 0\right]")}
