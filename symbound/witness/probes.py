"""What the sampler aims at to make a fact hold for all points: a few of its instances. The evaluator decides."""

from collections.abc import Iterator
from itertools import product

from symbound.function_classes import universals
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term

from .evaluator.polynomials import HIDDEN

FAR = t.number(30)


def _at(fact: Fact, values: dict[Term, Term]) -> Fact:
    return Fact(fact.relation, *(t.substitute(side, values) for side in fact[1:]))


def _step(variable: Term) -> Term:
    return t.ONE if variable.shape == SCALAR else t.symbol(f"{HIDDEN}step {variable.shape}", variable.shape)


def probes(fact: Fact) -> Iterator[Fact]:
    variables = universals(fact)
    if any(part.op == "diff" for part in t.subterms(*fact[1:])):
        return
    yield from (t.sign("!=", _step(variable)) for variable in variables if variable.shape != SCALAR)
    if len(variables) == 1 and fact.relation in ("<=", ">=") and (centre := _where_tight(fact, variables[0])):
        # A quadratic that is least at a point is symmetric about it.
        above, below = (_at(fact, {variables[0]: move(centre, _step(centre))}) for move in (t.add, t.sub))
        yield from (above, Fact("=", t.sub(*above[1:]), t.sub(*below[1:])))
        return
    choices: list[tuple[Term, ...]] = [(t.zero(v.shape), _step(v)) for v in variables]
    if len(variables) == 1:
        choices = [(*choices[0], t.neg(choices[0][1]), t.mul(FAR, choices[0][1]), t.neg(t.mul(FAR, choices[0][1])))]
    for values in list(product(*choices))[:8]:
        yield _at(fact, dict(zip(variables, values, strict=True)))


def _where_tight(fact: Fact, variable: Term) -> Term | None:
    """The x* of f(x*) ≤ f(u), or of gᵀ(u − x*) ≥ 0."""
    for part in t.subterms(*fact[1:]):
        if part.op == "add" and part.args[0] is variable and len(part.args) == 2 and part.args[1].op == "neg":
            if t.ZERO in fact[1:] and variable not in part.args[1].free:
                return part.args[1].args[0]
        elif part.shape == variable.shape and variable not in part.free and part.free:
            _, left, right = _at(fact, {variable: part})
            if left is right:
                return part
    return None
