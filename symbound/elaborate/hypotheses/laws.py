"""The hypothesis that a scalar has a named law."""

from __future__ import annotations

from symbound.elaborate.context import Context
from symbound.elaborate.draft import Construct, Draft
from symbound.elaborate.notation.distributions import law_named
from symbound.elaborate.resolver import Resolver
from symbound.elaborate.shapes.unification import Form, Unifier
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.operators.distributions import hypotheses, is_definable
from symbound.syntax.alphabet import is_bold, is_capital
from symbound.syntax.trees import Node


def named(r: Resolver, variable: Draft, node: Node) -> Draft | None:
    if len(node.factors) != 2:
        return None
    head, group = node.factors
    if group.scripts or not group.is_group("(", "["):
        return None
    inside = group.children[0]
    if inside.kind == "list" and any(mark.text != "," for mark in inside.marks):
        return None
    name = law_named(r, head, inside.members)
    return Draft(NAMED, variable, *map(r.expression, inside.members), data=name) if name else None


def facts(context: Context, name: str, variable: Term, *parameters: Term) -> list[Fact]:
    """None if a parameter is random, since the law is then a conditional one."""
    if variable.shape != SCALAR or any(context.dependence.random_in(one) or one.shape != SCALAR for one in parameters):
        return []
    if is_definable(name, *parameters):  # the facts say all, so a witness counts
        context.drawn.discard(variable.data)
        context.guessed.discard(variable.data)
        context.reals.add(variable.data)
    return hypotheses(name, variable, *parameters)


def _scalars(sizes: Unifier, draft: Draft, forms: list[Form]) -> Form:
    """A capital that has such a law is no matrix, unless it is declared as one."""
    variable = draft.args[0]
    is_scalar = variable.op == "unknown" and is_capital(variable.data.name) and not is_bold(variable.data.name)
    for form in forms[not is_scalar :]:
        sizes.same(form, SCALAR)
    return forms[0]


NAMED = Construct(lambda _, __, variable, *rest: variable, _scalars)
