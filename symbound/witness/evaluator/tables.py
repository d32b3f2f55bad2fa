"""Unknown functions on a small set, as tables of letters. Witnesses rest on this.

The points are distinct. Anywhere else, each function has the value that it has at the first of them. The domain of an
integral is two intervals from 0 on, and there each function is a step function.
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


def in_steps(claim: Fact, hypotheses: Sequence[Fact]) -> tuple[Fact, list[Fact]]:
    """Each integral over a named set as a sum over its pieces. A point stands for a piece in the calls."""
    widths: dict[Term, None] = {}

    def in_calls(term: Term, x: Term, point: Term) -> Term:
        if x not in term.free or not term.args:
            return term
        if term.op in t.BINDERS:
            raise Unknown
        if term.op == "apply":
            return t.substitute(term, {x: point})
        return t.with_args(term, *(in_calls(arg, x, point) for arg in term.args))

    def visit(term: Term) -> Term:
        term = t.with_args(term, *map(visit, term.args)) if term.args else term
        if t.kind(term) != "set_integral":
            return term
        body, x, label = term.args
        pieces, start = [], t.ZERO
        for name in (f"{label.data}_{{{k}}}" for k in (1, 2)):
            value, width = in_calls(body, x, t.symbol(name, x.shape)), t.symbol(f"|{name}|")
            pieces.append(t.integral(value, x, start, t.add(start, width)) if x in value.free else t.mul(width, value))
            widths[width], start = None, t.add(start, width)
        return t.add(*pieces)

    claim, *facts = (
        Fact("=" if relation == "exists" and visit(left) is not left else relation, visit(left), visit(right))
        for relation, left, right in (claim, *hypotheses)
    )
    if len(widths) > 2 and any(part.op == "integral" for fact in (claim, *facts) for part in t.subterms(*fact[1:])):
        raise Unknown  # two domains would overlap
    return claim, facts + [t.sign(">", width) for width in widths]


def tabulated(claim: Fact, hypotheses: Sequence[Fact]) -> tuple[Fact, list[Fact]]:
    sides = [side for fact in (claim, *hypotheses) for side in fact[1:]]
    parts = list(t.subterms(*sides))
    calls = [part for part in parts if part.op == "apply" and part.args]
    points = list(dict.fromkeys(point for call in calls if (point := _argument(call)).op == "symbol"))
    if not points or any(v.op == "generic" for v in claim.free):
        raise Unknown
    if any(part.op in t.BINDERS and (part.op != "integral" or part.args[1] in points) for part in parts):
        raise Unknown
    if any(part.op != "apply" and any(arg.op == "generic" for arg in part.args) for part in parts):
        raise Unknown
    if any(side.op == "generic" for side in sides):
        raise Unknown
    names: dict[str, Term] = {}

    def visit(term: Term) -> Term:
        if term.op == "apply" and term.args:
            head = term.data.partition(r"\left(")[0]
            letter = t.symbol(f"{head}({_argument(term).data})", term.shape)
            if names.setdefault(letter.data, term) is not term:  # two functions that are written alike
                raise Unknown
            return letter
        return t.with_args(term, *map(visit, term.args)) if term.args else term

    def cases(fact: Fact) -> list[Fact]:
        variables = sorted((v for v in fact.free if v.op == "generic"), key=repr)
        choices = (dict(zip(variables, values, strict=True)) for values in product(points, repeat=len(variables)))
        return [Fact(fact.relation, *(visit(t.substitute(side, at)) for side in fact[1:])) for at in choices]

    apart = [Fact("!=", a, b) for a, b in combinations(points, 2)]
    return cases(claim)[0], [case for fact in hypotheses for case in cases(fact)] + apart
