"""A supremum bounds its operand at each point of its set, and so does any bound on that supremum."""

from collections.abc import Iterator, Sequence
from itertools import islice

from symbound.checking.congruence import was_bound
from symbound.checking.linearity import extremum_at, is_upper, variable_of
from symbound.elaborate.document.record import Source
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.outline.statements import Placed, Statement
from symbound.printing import term_text
from symbound.syntax.alphabet import core

_MAX_POINTS = 3


def _points(variable: Term, claim: Fact) -> Iterator[Term]:
    """A point is taken to lie in the set only if it is named after the variable, as ĥ and h* are after h."""
    bound = {variable_of(part) for part in t.subterms(*claim[1:])}
    named = (part for part in t.subterms(*claim[1:]) if part.op in ("symbol", "item", "apply") and part not in bound)
    named = (part for part in named if not was_bound(part))  # it runs over another set
    own = (part for part in named if core(part.data) == core(variable.data) and part.shape == variable.shape)
    return islice((part for part in own if part.free <= claim.free and part.free.isdisjoint(bound)), _MAX_POINTS)


def _signed(bound: Fact, claim: Fact) -> list[Fact]:
    """|u| ≤ b as the one of u ≤ b and −u ≤ b that a side of the claim shows, if the claim lacks |u|."""
    size, parts = bound.left, set(t.subterms(*claim[1:]))
    if bound.relation != "<=" or size.op != "abs" or size in parts or size.args[0].op != "add":
        return [bound]
    small = claim.left if claim.relation in ("<", "<=") else claim.right
    shown = {one for part in t.subterms(small) if part.op == "add" for one in part.args}
    return [bound._replace(left=size.args[0] if size.args[0].args[0] in shown else t.neg(size.args[0])), bound]


def at_points(claim: Fact, known: Sequence[tuple[Fact, Source]], at: Statement) -> Iterator[tuple[Fact, Source]]:
    for extremum in (part for part in t.subterms(*claim[1:]) if variable_of(part) and part.free <= claim.free):
        for point in _points(variable_of(extremum) or extremum, claim):
            name = f"the use of {term_text(point)} as a point of the set in {at.name}"
            place = Placed(at.display, name=name, position=at.position, part=at.part)
            yield from ((one, Source(place, at.formula)) for one in _signed(extremum_at(extremum, point), claim))
    for (relation, left, right), source in known:
        for extremum, bound, signs in ((left, right, ("<=", "<", "=")), (right, left, (">=", ">", "="))):
            variable = variable_of(extremum)
            is_bounded = (
                variable and (relation == "=" or (relation in signs) == is_upper(extremum)) and relation != "!="
            )
            for point in _points(variable, claim) if variable and is_bounded else ():
                yield extremum_at(extremum, point)._replace(right=bound), source._replace(is_firm=False)
