"""Hypotheses on random letters: that they are random, constant, independent, identically distributed or measurable."""

from __future__ import annotations

from collections.abc import Iterator

from symbound.elaborate.builder import Builder
from symbound.elaborate.draft import Construct, Draft, known, letters_in
from symbound.elaborate.resolver import Resolver
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Term
from symbound.kernel.theories.probability import family
from symbound.prose.properties import Property
from symbound.syntax.lexemes import Lexeme
from symbound.syntax.trees import Node

_EVENTS = (Property.EVENT, Property.INDEPENDENT_EVENTS)
PROPERTIES = (*_EVENTS, Property.RANDOM, Property.CONSTANT, Property.INDEPENDENT, Property.IDENTICAL, Property.IID)


def in_words(r: Resolver, subjects: list[Node], said: Property, place: Lexeme) -> Iterator[Draft]:
    members = [_grouped(r, subject) for subject in subjects]
    if said in _EVENTS:
        r.context.events.update(name for member in members for name in letters_in(member))
        yield from (Draft("scalar", Draft("add", member, known(t.ONE))) for member in members)
        said = Property.RANDOM if said is Property.EVENT else Property.INDEPENDENT
    if said in (Property.RANDOM, Property.CONSTANT):
        name = "random" if said is Property.RANDOM else "known"
        yield from (Draft(STATEMENT, member, data=name, place=place) for member in members)
        return
    if said is not Property.IDENTICAL:
        yield Draft(STATEMENT, *members, data="independent", place=place)
    if said is not Property.INDEPENDENT:
        yield Draft(STATEMENT, *members, data="identical", place=place)


def independence(r: Resolver, left: Node, right: Node, place: Lexeme) -> Draft:
    return Draft(STATEMENT, _grouped(r, left), _grouped(r, right), data="orthogonal or independent", place=place)


def _grouped(r: Resolver, node: Node) -> Draft:
    if node.is_group("(") and len(node.children[0].members) > 1 and not node.scripts:
        return Draft(_JOINT, *map(r.expression, node.children[0].members))
    return r.expression(node)


def _is_any_member(term: Term) -> bool:
    return term.op == "item" and len(term.args) == 1 and term.args[0].op == "index"


def _statement(builder: Builder, draft: Draft, *terms: Term) -> Term:
    name, groups = draft.data, [term.args if t.kind(term) == "joint" else (term,) for term in terms]
    members = [one for group in groups for one in group]
    if name == "known" and len(terms) > 1:
        return t.operator(name, *terms)
    if name in ("random", "known"):
        return t.operator(name, *(family(one) if _is_any_member(one) else one for one in members[:1]), *members[1:])
    if name == "orthogonal or independent":
        graph = builder.context.dependence
        if not all(term.shape == SCALAR or graph.random_in(term) for term in members):
            raise draft.unread("between vectors this is orthogonality or independence: say which letters are random")
        return t.operator("independent", *terms)
    if len(terms) == 1 and all(map(_is_any_member, members)) and len({one.args for one in members}) == 1:
        return t.operator(f"members_{name}", *map(family, members))
    if len(terms) == 1 or any(map(_is_any_member, members)):
        raise draft.unread("this is said of several letters, or of one family such as `X_i` or `(x_i, y_i)`")
    if name == "identical":
        raise draft.unread("identical laws are read for the members of a family, such as `X_i`")
    return t.operator(name, *terms)


_JOINT = Construct(lambda _, __, *terms: t.operator("joint", *terms), lambda *_: SCALAR)
STATEMENT = Construct(_statement)
