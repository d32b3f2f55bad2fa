"""The named laws of a scalar, as their support and their first two moments."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from symbound.elaborate.context import Context
from symbound.elaborate.draft import Construct, Draft
from symbound.elaborate.resolver import Resolver
from symbound.elaborate.shapes.unification import Form, Unifier
from symbound.kernel import terms as t
from symbound.kernel.rules import eq, ge, gt
from symbound.kernel.terms import ONE, SCALAR, TWO, Fact, Term, add, div, mul, sub
from symbound.kernel.theories.probability import mean
from symbound.operators.probability import spread
from symbound.syntax.trees import Node, written


class Law(NamedTuple):
    names: str
    facts: Callable[..., list[Fact]]  # of the variable and the parameters
    has_rate: bool = False  # which other authors write as a scale
    is_complete: bool = False  # the facts leave no other law


def _square(x: Term) -> Term:
    return t.power(x, TWO)


def _moments(x: Term, centre: Term, variance: Term, *more: Fact) -> list[Fact]:
    return [*more, eq(mean(x), centre), eq(spread(r"\mathrm{Var}", x, x), variance)]


def _beta(x: Term, a: Term, b: Term) -> list[Fact]:
    variance = div(mul(a, b), mul(_square(add(a, b)), add(a, b, ONE)))
    return _moments(x, div(a, add(a, b)), variance, gt(a), gt(b), gt(x), gt(ONE, x))


def _uniform(x: Term, a: Term, b: Term) -> list[Fact]:
    return _moments(x, div(add(a, b), TWO), div(_square(sub(b, a)), t.number(12)), gt(b, a), ge(x, a), ge(b, x))


_LAWS = (
    Law("Ber|Bern|Bernoulli", lambda x, p: [eq(_square(x), x), ge(x), ge(ONE, x), eq(mean(x), p)], is_complete=True),
    Law("Bin|Binom|Binomial", lambda x, n, p: _moments(x, mul(n, p), mul(n, p, sub(ONE, p)), ge(x))),
    Law("Poi|Pois|Poiss|Poisson", lambda x, rate: _moments(x, rate, rate, ge(x))),
    Law("Exp|Exponential", lambda x, b: _moments(x, div(ONE, b), div(ONE, _square(b)), gt(b), gt(x)), True),
    Law("Gam|Gamma", lambda x, a, b: _moments(x, div(a, b), div(a, _square(b)), gt(a), gt(b), gt(x)), True),
    Law("Bet|Beta", _beta),
    Law("Lap|Laplace", lambda x, mu, b: _moments(x, mu, mul(TWO, _square(b)), gt(b))),
    Law("U|Unif|Uniform", _uniform),
)
_RATES = (r"\lambda", r"\beta", "b")


def named(r: Resolver, variable: Draft, node: Node) -> Draft | None:
    if len(node.factors) != 2 or any(part.scripts for part in node.factors):
        return None
    head, group = node.factors
    name = re.sub(r"\\math(?:rm|cal|sf)\{(\w+)\}", r"\1", head.text)
    law = next((law for law in _LAWS if name in law.names.split("|")), None)
    if law is None or not group.is_group("(", "[") or r.is_taken(head.text):
        return None
    inside = group.children[0]
    if len(inside.members) + 1 != law.facts.__code__.co_argcount or any(one.kind == "chain" for one in inside.members):
        return None
    if inside.kind == "list" and any(mark.text != "," for mark in inside.marks):
        return None
    rates = _RATES if len(inside.members) > 1 else _RATES[:1]
    if law.has_rate and written(inside.members[-1]).partition("_")[0] not in rates:
        return None
    return Draft(NAMED, variable, *map(r.expression, inside.members), data=law)


def facts(context: Context, law: Law, variable: Term, *parameters: Term) -> list[Fact]:
    """None if a parameter is random, since the law is then a conditional one."""
    if variable.shape != SCALAR or any(context.dependence.random_in(one) or one.shape != SCALAR for one in parameters):
        return []
    if law.is_complete:
        context.drawn.discard(variable.data)
        context.guessed.discard(variable.data)
    return law.facts(variable, *parameters)


def _scalars(sizes: Unifier, draft: Draft, forms: list[Form]) -> Form:
    for form in forms[1:]:
        sizes.same(form, SCALAR)
    return forms[0]


NAMED = Construct(lambda _, __, variable, *rest: variable, _scalars)
