"""A recurrence makes its subscript an index, so that the hypotheses hold for each of its values.

Where only the members of one step are named, as x_t and x_{t+1}, they stay symbols: the claim is about that step.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from symbound.elaborate.context import Context, Sequences
from symbound.elaborate.hypotheses.statements import Statement
from symbound.kernel import terms as t
from symbound.kernel.algebra import Algebra, Exhausted, constant
from symbound.kernel.domain import fact_conditions
from symbound.kernel.replay import at, evident
from symbound.kernel.terms import Fact, Term
from symbound.syntax.formulas import Formula
from symbound.syntax.lexemes import Lexeme, descendants, spell
from symbound.syntax.trees import lexemes_of, written
from symbound.syntax.usage import Usage, usage_in
from symbound.syntax.vocabulary import FACTS

_SUBSCRIPT = re.compile(r"(?:([A-Za-z])([+-]\d)?|\d+)")
_FROM_ONE = (r"\in\mathbb{N}", r"\geq1", ">0")
_TIMES = {"t", "k", "s"}
_WORK = 2000


class Member(NamedTuple):
    base: str
    letter: str  # empty for a number
    offset: int


def _members(lexemes: Iterable[Lexeme]) -> Iterator[Member]:
    lexemes = list(descendants(lexemes))
    for name, below in zip(lexemes, lexemes[1:], strict=False):
        if name.kind == "NAME" and below.kind == "SUB" and (match := _SUBSCRIPT.fullmatch(spell(below.inner)[:9])):
            yield Member(name.text, match[1] or "", int(match[2] or 0) if match[1] else int(match[0]))


def _of(statement: Statement) -> set[Member]:
    return {member for side in (statement.left, statement.right) for member in _members(lexemes_of(side))}


def is_range(statement: Statement, indices: Iterable[str]) -> bool:
    """`t ∈ ℕ` says of an index only what holds anyway."""
    return written(statement.left) in indices and statement.sign.text + written(statement.right) in _FROM_ONE


def drawn_indices(statement: Statement) -> set[str]:
    """The i of x_{t+1} = x_t − η∇f_i(x_t) is drawn for that step. The update does not hold for each i."""
    left, right = usage_in(statement.left), usage_in(statement.right)
    is_update = statement.sign.text == "=" and statement.left.kind == "NAME" and not statement.last
    if not is_update or not any(member.letter in ("t", "k") for member in _members(lexemes_of(statement.left))):
        return set()
    own, others = ({letter for _, letter in side.subscripted} for side in (left, right))
    is_free = not any(mark in written(statement.left) for mark in "ij") and not statement.indices
    return (others - own - right.indices) & {"i", "j"} if is_free else set()


def sequences(statements: Sequence[Statement], ahead: Sequence[Formula], context: Context) -> Sequences:
    """Those of the context, and those that these hypotheses add."""
    own = [(statement, _of(statement)) for statement in statements]
    steps = {
        a
        for statement, members in own
        for a in members
        if statement.sign.text in FACTS and a.letter and any(b[:2] == a[:2] and b != a for b in members)
    }
    if not steps:
        return context.sequences
    given = set[Member]().union(*(members for _, members in own))
    asked = {member for formula in ahead for member in _members(formula.lexemes)}
    signed = {m for s, members in own for m in members if s.right.kind == "NUMBER" and s.sign.text != "="}
    found = context.sequences
    for letter in sorted({member.letter for member in steps}):
        stepping = {member.base for member in steps if member.letter == letter}
        bases = {member.base for member in given if member.letter == letter}
        others = {member for member in given | asked if member.base in bases and member.letter != letter}
        is_wanted = bool(others) or any(m.base in bases for m in asked - given) or letter in context.indices
        is_wanted |= any(letter in formula.usage.bare for formula in ahead)
        is_wanted |= any(letter in dict(statement.indices) for statement in statements)
        is_wanted |= any(m.base in stepping and m.letter == letter for m in signed if m.base in {a.base for a in asked})
        bounds = [s for s, members in own if letter in (written(s.left), written(s.right)) and not members]
        is_taken = any(name.endswith(f"_{{{letter}}}") for name in context.values)  # as symbols, by earlier hypotheses
        if is_wanted and not is_taken and all(is_range(statement, [letter]) for statement in bounds):
            is_zero = any(m.base in stepping and m[1:] == ("", 0) for m in others) or any(map(_sums_from_zero, ahead))
            found = Sequences(
                found.indices | {letter},
                found.counters | {member.letter for member in others if member.letter},
                found.from_zero | ({letter} if is_zero else set()),
                found.bases | bases,
            )
    return found._replace(counters=found.counters - found.indices)


def summed_iterates(claim: Usage, given: Usage) -> set[tuple[str, str]]:
    """Where a claim sums xₜ over t, the x₀ or x₁ of a hypothesis is one of them."""
    summed = {(base, time) for base, time in claim.subscripted if time in claim.indices & _TIMES - given.bare}
    starts = {base for base, _ in summed for first in "01" if f"{base}_{{{first}}}" in given.mentioned}
    return {(base, time) for base, time in summed if base in starts - given.bare - claim.bare}


def _sums_from_zero(formula: Formula) -> bool:
    pairs = zip(formula.lexemes, formula.lexemes[1:], strict=False)
    return any(sign.text == r"\sum" and re.fullmatch(".=0", spell(below.inner)) for sign, below in pairs)


def from_zero(fact: Fact, statement: Statement, found: Sequences) -> Fact | None:
    """The fact for t − 1, if it is meant for t = 0 too. A free index counts from 1."""
    stated = dict(statement.indices)
    for index in sorted((variable for variable in fact.free if variable.op == "index"), key=lambda v: v.data):
        if stated.get(index.data) == 0:
            return at(fact, index, t.sub(index, t.ONE))
        if index.data in found.from_zero and stated.get(index.data) is None and not statement.last:
            members = [member for member in _of(statement) if member.letter == index.data]
            is_step = len({member.offset for member in members}) > 1 or fact.relation == "="
            if all(m.offset >= 0 for m in members) and (is_step or _only_in_subscripts(fact, index)):
                return at(fact, index, t.sub(index, t.ONE)) if _may_be_defined(at(fact, index, t.ZERO)) else None
    return None


def at_zero_too(fact: Fact) -> Fact | None:
    """An inequality on xₜ for t − 1, so that it covers t = 0, unless it has no meaning there."""
    indices = [variable for variable in fact.free if variable.op == "index"]
    if len(indices) != 1 or fact.relation not in ("<", "<=", ">", ">=") or not fact.fits:
        return None
    first = at(fact, indices[0], t.ZERO)
    subscripts = (arg for part in t.subterms(*first[1:]) if part.op == "item" for arg in part.args if not arg.free)
    if not _may_be_defined(first) or any((constant(Algebra((), _WORK).normal(arg)) or 0) < 0 for arg in subscripts):
        return None
    return at(fact, indices[0], t.sub(indices[0], t.ONE))


def _only_in_subscripts(fact: Fact, index: Term) -> bool:
    def is_hidden(term: Term) -> bool:
        if index not in term.free or term.op == "item":
            return True
        return bool(term.args) and all(map(is_hidden, term.args[term.op == "apply" and len(term.args) > 1 :]))

    return is_hidden(fact.left) and is_hidden(fact.right)


def _may_be_defined(fact: Fact) -> bool:
    algebra = Algebra((), _WORK)
    try:
        signs = [c for c in fact_conditions(fact) if c.relation in (">", ">=", "!=")]
        return all((value := constant(algebra.normal(c.left))) is None or evident(c.relation, value) for c in signs)
    except (ZeroDivisionError, Exhausted):
        return False
