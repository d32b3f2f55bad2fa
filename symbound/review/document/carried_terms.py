"""Evidence from the form of an equation alone, for a step whose terms are beyond the checker."""

from symbound.review.document.attempt import Attempt
from symbound.review.document.evidence import Evidence
from symbound.syntax.carried_terms import lost_square, turned_sign
from symbound.syntax.formulas import parse
from symbound.syntax.trees import written
from symbound.verdict import Verdict


def changed_on_the_way(one: Attempt, _: Verdict) -> Evidence | None:
    link = one.case.statement.link
    if link.left.head or link.left.fault or link.right.fault:
        return None
    if pair := turned_sign(link.left.tree, link.right.tree):
        before, after = map(written, pair)
        if not _has_a_negative_formula(set(parse(before).mentions) ^ set(parse(after).mentions), one):
            becomes = f", as `{after}`," * (before != after)
            return Evidence("miscopied-part", f"the term `{before}` is carried over{becomes} with the other sign")
    if part := lost_square(link.left.tree, link.right.tree):
        return Evidence("miscopied-part", f"`{written(part)}` has no square, though what it comes from has one")
    return None


def _has_a_negative_formula(names: set[str], one: Attempt) -> bool:
    """As the d of x + αd = x − α∇f(x) has."""
    sides = (source.formula.sides for source, _ in one.together.results if source.formula.sides)
    return any(left.head and left.head.name in names and "-" in right.spelling for left, _, right in sides)
