"""p(x), p(x, y) and p(x | y) as ratios of sums of one positive table. Witnesses rest on this.

Each variable has two values, and one that is free stands for the first. A density has them on pieces of length 1.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import product

from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.syntax.operators import PROBABILITY, operator_named

from .matrices import Unknown

MAX_VARIABLES = 3
_CALL = re.compile(r"([^□]*)\\left\((□(?:, □)*)(?: \\mid (□(?:, □)*))?\\right\)")


def _variable(argument: Term) -> Term:
    """A letter, or the index of an element of a set."""
    is_element = argument.op == "item" and len(argument.args) == 1 and argument.args[0].op == "index"
    if not is_element and argument.op not in ("symbol", "generic"):
        raise Unknown
    return argument.args[0] if is_element else argument


def _is_total(term: Term) -> bool:
    """Over a set that only has a name. The size of S is the dimension |S|."""
    is_sum = term.op == "sum" and term.args[2] is t.ONE and str(term.args[3].data).startswith("|")
    return is_sum or t.kind(term) == "set_integral"


def joint_total(fact: Fact) -> Term | None:
    """The call p(x, y), if the fact says that it adds up to 1 over each of its variables."""
    body, bound = fact.left, list[Term]()
    while _is_total(body):
        body, bound = body.args[0], [*bound, body.args[1]]
    match = _CALL.fullmatch(body.data) if body.op == "apply" and operator_named(body.data) is PROBABILITY else None
    is_whole = match and not match[3] and 1 < len(bound) == len(body.args) - 1 and body.free <= set(bound)
    return body if is_whole and fact.relation == "=" and fact.right is t.ONE else None


class _Table:
    def __init__(self, total: Fact, call: Term) -> None:
        self.head, self.names = call.data.partition(r"\left")[0], [_variable(arg).data for arg in call.args[:-1]]
        if len(self.names) > MAX_VARIABLES or len(set(self.names)) < len(self.names):
            raise Unknown
        self.ranges = {(part.args[1].data, *part.args[2:]) for part in t.subterms(total.left) if _is_total(part)}
        self.cells = {
            cell: t.symbol(f"{self.head}({', '.join(f'{x}_{{{k}}}' for x, k in zip(self.names, cell, strict=True))})")
            for cell in product((1, 2), repeat=len(self.names))
        }

    def _mass(self, arguments: Sequence[Term], values: Mapping[Term, int]) -> Term:
        at = {_variable(arg).data.rstrip("'"): values[_variable(arg)] for arg in arguments}
        if len(at) < len(arguments) or not at.keys() <= set(self.names):
            raise Unknown
        fits = (cell for cell in self.cells if all(at.get(x, k) == k for x, k in zip(self.names, cell, strict=True)))
        return t.add(*(self.cells[cell] for cell in fits))

    def term(self, term: Term, values: Mapping[Term, int]) -> Term:
        if _is_total(term):
            if (term.args[1].data.rstrip("'"), *term.args[2:]) not in self.ranges:
                raise Unknown
            return t.add(*(self.term(term.args[0], {**values, term.args[1]: k}) for k in (1, 2)))
        if term.op == "apply" and (match := _CALL.fullmatch(term.data)) and match[1] == self.head:
            arguments, count = term.args[:-1], match[2].count("□")
            if len(arguments) != term.data.count("□") or term.shape != t.SCALAR:
                raise Unknown
            if any(_variable(arg) not in values for arg in arguments):
                raise Unknown
            joint = self._mass(arguments, values)
            return t.div(joint, self._mass(arguments[count:], values)) if arguments[count:] else joint
        if term in values or term.op in ("apply", "item", "dimension", *t.BINDERS):
            raise Unknown
        parts = term.args[:1] if term.op == "named" else term.args
        return t.with_args(term, *(self.term(arg, values) for arg in parts)) if parts else term

    def cases(self, fact: Fact) -> list[Fact]:
        """At each value of its free variables."""
        free = sorted((v for v in fact.free if v.data.rstrip("'") in self.names), key=repr)
        if len(free) > MAX_VARIABLES + 1:
            raise Unknown
        relation = "=" if fact.relation == "exists" else fact.relation
        choices = (dict(zip(free, cell, strict=True)) for cell in product((1, 2), repeat=len(free)))
        return [Fact(relation, self.term(fact.left, at), self.term(fact.right, at)) for at in choices]


def from_one_table(claim: Fact, hypotheses: Sequence[Fact]) -> tuple[Fact, list[Fact], list[Term]]:
    """For a hypothesis that says of a joint density that it adds up to 1. The entries of the table come last."""
    totals = [(fact, call) for fact in hypotheses if (call := joint_total(fact))]
    if len(totals) != 1:
        raise Unknown
    table = _Table(*totals[0])
    facts = [case for fact in hypotheses for case in table.cases(fact)]
    cells = list(table.cells.values())
    return table.cases(claim)[0], facts + [t.sign(">", cell) for cell in cells], cells
