"""Mass functions and densities. Beside Σₓ p(x) = 1, the hypothesis p(x) > 0 is for every x."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symbound.elaborate.context import Context
from symbound.elaborate.hypotheses.statements import Statement
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.operators.sets import set_of
from symbound.syntax.formulas import Formula
from symbound.syntax.operators import PROBABILITY, operator_named
from symbound.syntax.trees import written
from symbound.syntax.usage import has_lone_argument, plain_name
from symbound.verdict import Premise


def note(context: Context, statements: Sequence[Statement]) -> None:
    """Each function of one variable that is said to add up to 1."""
    for statement in statements:
        left = statement.left
        if statement.sign.text != "=" or written(statement.right) != "1":
            continue
        factors = left.children[0].factors if left.kind == "integral" else left.factors[1:]
        is_total = left.kind == "integral" or left.factors[0].text == r"\sum"
        is_call = len(factors) == 2 and factors[1].is_group("(") and has_lone_argument(factors[1])
        if is_total and is_call and (name := plain_name(factors[0])):
            context.masses[name] = left


def for_every_point(context: Context, premises: Sequence[Premise], ahead: Sequence[Formula]) -> Iterator[Premise]:
    parts = list(t.subterms(*(side for premise in premises for side in premise.fact[1:])))
    bound = {part.args[1].data for part in parts if set_of(part) or t.kind(part) == "set_integral"}
    later = {name for formula in ahead for name in formula.usage.indices}
    later |= {name for formula in ahead if r"\int" in formula.written for name in formula.usage.mentioned}
    for premise in premises:
        relation, *sides = premise.fact
        calls = [part for part in t.subterms(*sides) if part.op == "apply" and part.args]
        are_densities = all(operator_named(call.data) is PROBABILITY for call in calls)
        points = {v for v in premise.fact.free if v.op == "symbol" and _is_only_an_argument(v, premise.fact)}
        points = {v for v in points if v.data in bound or (v.data in later and are_densities and t.ZERO in sides)}
        if points and premise.kind == "hypothesis" and relation in ("<", "<=", ">", ">="):
            for point in points:
                context.dependence = context.dependence.without(point.data)
            every = {v: t.generic(v.data, v.shape) for v in points}
            yield premise._replace(fact=Fact(relation, *(t.substitute(side, every) for side in sides)))
        else:
            yield premise


def _is_only_an_argument(variable: Term, fact: Fact) -> bool:
    holders = (part for part in t.subterms(*fact[1:]) if variable in part.args)
    return variable not in fact[1:] and all(part.op == "apply" for part in holders)
