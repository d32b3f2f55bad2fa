"""Unknown functions on a small set, as tables of letters. Witnesses rest on this.

The points are distinct. Anywhere else, each function has the value that it has at the first of them.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations, product

from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term

from .matrices import Unknown


def _argument(call: Term) -> Term:
    """The one argument of a call. Any other only labels the function."""
    arguments = [arg for arg in call.args if arg.op != "apply" or arg.args]
    if len(arguments) != 1 or arguments[0].op not in ("symbol", "generic") or arguments[0].shape != t.SCALAR:
        raise Unknown
    return arguments[0]


def tabulated(claim: Fact, hypotheses: Sequence[Fact]) -> tuple[Fact, list[Fact]]:
    sides = [side for fact in (claim, *hypotheses) for side in fact[1:]]
    parts = list(t.subterms(*sides))
    calls = [part for part in parts if part.op == "apply" and part.args]
    points = list(dict.fromkeys(point for call in calls if (point := _argument(call)).op == "symbol"))
    if not points or any(part.op in t.BINDERS for part in parts) or any(v.op == "generic" for v in claim.free):
        raise Unknown
    if any(part.op != "apply" and any(arg.op == "generic" for arg in part.args) for part in parts):
        raise Unknown
    if any(side.op == "generic" for side in sides):
        raise Unknown
    names: dict[Term, Term] = {}

    def visit(term: Term) -> Term:
        if term.op == "apply" and term.args:
            head = term.data.partition(r"\left(")[0]
            letter = t.symbol(f"{head}({_argument(term).data})", term.shape)
            if names.setdefault(letter, term) is not term:  # two functions that are written alike
                raise Unknown
            return letter
        return t.with_args(term, *map(visit, term.args)) if term.args else term

    def cases(fact: Fact) -> list[Fact]:
        variables = sorted((v for v in fact.free if v.op == "generic"), key=repr)
        choices = (dict(zip(variables, values, strict=True)) for values in product(points, repeat=len(variables)))
        return [Fact(fact.relation, *(visit(t.substitute(side, at)) for side in fact[1:])) for at in choices]

    apart = [Fact("!=", a, b) for a, b in combinations(points, 2)]
    return cases(claim)[0], [case for fact in hypotheses for case in cases(fact)] + apart
