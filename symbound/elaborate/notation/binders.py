"""The variables of an operator of which nothing else is known, such as a product, a maximum or an unknown mean.

A subscript such as `a ≤ y ≤ b` or `q(z)` does not show which letters it binds. Each is then both hidden from the
hypotheses in the operand and passed on as a value, which is right whether it is bound or not.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from symbound.elaborate.context import Context
from symbound.elaborate.draft import Construct, Draft, Value, known
from symbound.elaborate.resolver import Resolver
from symbound.elaborate.substitution import replace
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.domain import fact_conditions
from symbound.kernel.terms import MISFIT, Fact, Term
from symbound.syntax.lexemes import Lexeme, spell, unread
from symbound.syntax.operators import HOLE, Template
from symbound.syntax.trees import Node, tree_of, written
from symbound.syntax.usage import plain_name, script_usage

_MARK = " "  # ends the name of a bound variable, which no text can then name
_CONDITIONAL = re.compile(r"[pq](?:_\{[^{}]+\})?\(([^()|]+)(?:\||\\mid) ?([^()|]+)\)")  # what is given is not drawn
_DRAW = re.compile(r"(?:\\[a-z]+|[A-Za-z])_\{([tk])\}")  # the mean over one draw does not run over its time


class Binding(NamedTuple):
    """The `data` of a draft `BINDING (body, *variables)`."""

    undeclared: tuple[str, ...] = ()  # further letters that may be bound
    counts: bool = False  # an index runs through 1, 2, 3, ... at most


class Binder:
    """`names_variables` says that a subscript of bare letters lists the variables, as under max and not under E."""

    def __init__(
        self,
        r: Resolver,
        scripts: Sequence[Lexeme],
        names_variables: bool = False,
        sums: bool = False,
        is_a_mean: bool = False,
    ):
        below = next((script for script in scripts if script.kind == "SUB"), None)
        names, start, is_complete = _listed(below, names_variables) if below else ([], "", True)
        self.variables = {name: _variable(r, name, sums) for name in names}
        others = [name for script in scripts for name in _names(script) if name not in names or script is not below]
        values = {name: draft for name in dict.fromkeys(others) if (draft := _value(r, name))}
        # The last one tells which letters the values are for.
        self.parameters = [*values.values(), *[known(t.apply(" ".join(values), ()))] * bool(values)]
        doubtful = [name for name in _names(below) if name not in names] if below and not is_complete else []
        if is_a_mean and below and (draw := _DRAW.fullmatch(spell(below.inner))):
            doubtful = [name for name in doubtful if name != draw[1]]
        if is_a_mean and below and (law := _CONDITIONAL.fullmatch(spell(below.inner))):
            doubtful = [name for name in doubtful if name not in law[2].split(",") or name in law[1].split(",")]
        self._doubtful = [values[name] for name in doubtful if name in values]
        self.letters, self.start = [*names, *doubtful], start
        counts = not start or (start.isdigit() and int(start) > 0)
        self._binding = Binding(tuple(name for name in doubtful if name not in values), counts)

    def over(self, body: Draft) -> Draft:
        return Draft(BINDING, body, *self.variables.values(), *self._doubtful, data=self._binding)


def _listed(below: Lexeme, names_variables: bool) -> tuple[list[str], str, bool]:
    """The letters that are surely bound, where they start, and whether no other letter can be bound."""
    with suppress(Unread):
        members = tree_of(below.inner).members
        count = next((k for k, member in enumerate(members) if member.kind == "chain"), None)
        if count is None:
            names = [name for member in members if (name := plain_name(member))]
            return (names, "", True) if names_variables and len(names) == len(members) else ([], "?", False)
        chain = members[count]
        names = [name for member in (*members[:count], chain.children[0]) if (name := plain_name(member))]
        if len(names) > count and [mark.text for mark in chain.marks] in (["="], [r"\in"], [r"\to"], [r"\sim"]):
            is_complete = count + 1 == len(members)
            return names, written(chain.children[1]) if chain.marks[0].text == "=" and is_complete else "?", is_complete
    return [], "?", False


def _names(script: Lexeme) -> Iterator[str]:
    """Whole names, and the letters in their scripts."""
    yield from script_usage(script).mentioned if script.kind != "NAME" and script.inner else ()
    for lexeme in script.inner:
        yield from [lexeme.text] if lexeme.kind == "NAME" else _names(lexeme)


def _variable(r: Resolver, name: str, sums: bool) -> Draft:
    if sums and r.is_index(name):
        return known(t.index(name))
    term = r.context.term(name)
    return r.context.values[name] if term and term.op == "symbol" else Draft("unknown", data=Value(name, name))


def _value(r: Resolver, name: str) -> Draft | None:
    draft = r.bound.get(name) or r.context.values.get(name)
    return draft or (known(t.index(name)) if r.is_index(name) else None)


def closed(body: Term, variables: Sequence[Term], binding: Binding) -> Term:
    """The operand as a function of its variables, which are renamed so that nothing outside can reach them."""
    loose = sorted((v for v in body.free if v.op == "symbol" and v.data in binding.undeclared), key=lambda v: v.data)
    shape, hidden = body.shape, list[Term]()
    for variable in dict.fromkeys([*variables, *loose]):
        if variable.op not in ("symbol", "index", "named") or shape == MISFIT:
            continue
        name, taken = variable.data + _MARK, {other.data for other in (*body.free, *hidden)}
        while name in taken:
            name += _MARK
        is_index = variable.op == "index" and binding.counts
        hidden.append(t.index(name) if is_index else t.symbol(name, variable.shape))
        if variable.op == "named":
            body = replace(body, variable, hidden[-1])
        else:  # a defined name that mentions the letter of an index moves with it
            twins = [t.symbol(variable.data)] if variable.op == "index" else []
            body = t.substitute(body, dict.fromkeys([variable, *twins], hidden[-1]))
        if body.shape == MISFIT:
            raise Unread(f"{variable.data} is the limit of a sum, and is not known to run through 1, 2, 3, ...")
    return t.apply(Template(HOLE), (body, *hidden, *loose), shape) if hidden else body


BINDING = Construct(lambda _, draft, body, *variables: closed(body, variables, draft.data), averages=True)


def over_all_letters(r: Resolver, body: Node, names: Sequence[str]) -> list[Draft]:
    """An operand in which any of these letters may be bound, and then the values of those letters."""
    values = {name: draft for name in dict.fromkeys(names) if (draft := _value(r, name))}
    undeclared = tuple(name for name in dict.fromkeys(names) if name not in values)
    return [Draft(BINDING, r.expression(body), *values.values(), data=Binding(undeclared)), *values.values()]


def kept_apart(context: Context, hypothesis: Fact) -> Fact:
    """To assume a maximum of log y is to assume y > 0, which must not reach the y of any other maximum."""
    hidden = {v for v in hypothesis.free if v.data.endswith(_MARK)}
    restricted = hidden and {v for condition in fact_conditions(hypothesis) for v in condition.free & hidden}
    if not restricted:
        return hypothesis
    context.draws += 1
    own = {v: t.symbol(" " * context.draws + v.data, v.shape) for v in restricted}
    return Fact(hypothesis.relation, *(t.substitute(side, own) for side in hypothesis[1:]))


def bound_symbol(r: Resolver, node: Node) -> tuple[str, Draft]:
    """The variable of an integral or an expectation. It has the shape of the symbol of that name, if there is one."""
    name = plain_name(node)
    if name is None:
        raise unread(node.lexeme, "a variable is expected here")
    term = r.context.term(name)
    if term and term.op == "symbol":
        return name, r.context.values[name]
    if name in r.context.defined and not (term and not term.free):  # an earlier x = 0 was one case
        raise unread(node.lexeme, "it is a defined name, so it cannot be a bound variable too")
    return name, Draft("unknown", data=Value(name, name), place=node.lexeme)
