"""Sums, products and integrals over a set that has only a name, or not even that."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress

from symbound.elaborate.builder import Builder
from symbound.elaborate.draft import Construct, Draft, Value, known
from symbound.elaborate.factors import Run
from symbound.elaborate.notation.letters import NUMBER_SETS
from symbound.elaborate.notation.product_scope import operand
from symbound.elaborate.resolver import Resolver
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.terms import MISFIT, Term
from symbound.operators.sets import element, size_of
from symbound.syntax.alphabet import core, is_capital
from symbound.syntax.lexemes import Lexeme
from symbound.syntax.trees import Node, tree_of
from symbound.syntax.usage import name_of, plain_name

COUNTING_LETTERS = ("i", "j", "k", "l", "n", "t")
Build = Callable[[Term, Term, Term, Term], Term]  # from the body, the index and the two limits


def implied_set(r: Resolver, letter: str) -> str:
    """The values of x, x' and x_1 form 𝒳, unless that name has another use."""
    stem = core(letter.rstrip("'"))
    name = rf"\mathcal{{{stem.upper()}}}"
    is_free = re.fullmatch("[a-z]", stem) and not r.is_taken(name) and name not in r.context.sets
    return name if is_free and "_" not in letter else rf"\mathcal{{S}}_{{{letter.rstrip(chr(39))}}}"


def named_set(r: Resolver, node: Node) -> str | None:
    """The name of a set of which nothing is known, and which moves with no variable."""
    name = plain_name(node)
    if name is None or node.text in NUMBER_SETS or r.is_taken(name) or name in r.context.sets:
        return None
    written = name_of(node)
    inner = [lexeme.text for script in (written.subscript, *written.labels) if script for lexeme in script.inner]
    moves = any(letter in r.bound or r.is_index(letter) for letter in inner)
    return name if is_capital(name) and not moves else None


def _ranges(r: Resolver, below: Lexeme) -> dict[str, str] | None:
    """The set of each letter in `x, y`, `x, y ∈ S` or `x ∈ X, y ∈ Y`."""
    found: dict[str, str] = {}
    waiting: list[str] = []
    for member in tree_of(below.inner).members:
        if member.kind == "chain" and [mark.text for mark in member.marks] != [r"\in"]:
            return None
        if not (letter := plain_name(member.children[0] if member.kind == "chain" else member)):
            return None
        waiting.append(letter)
        if member.kind == "chain":
            if not (name := named_set(r, member.children[1])):
                return None
            found, waiting = found | dict.fromkeys(waiting, name), []
    if any(is_capital(letter) or letter in COUNTING_LETTERS for letter in waiting):
        return None
    return found | {letter: implied_set(r, letter) for letter in waiting}


def over_sets(r: Resolver, node: Node, run: Run, build: Build) -> Draft | None:
    below, ranges = node.script("SUB"), None
    with suppress(Unread):
        ranges = _ranges(r, below) if below and len(node.scripts) == 1 else None
    if not ranges or any(letter in r.context.defined for letter in ranges):
        return None
    variables = {letter: _variable(r, letter) for letter in ranges}
    outer = r.limits
    r.limits = outer | dict.fromkeys(ranges, ("?", ""))
    with r.binding(variables):
        draft = r.product(run) if node.text == r"\sum" else operand(r, run, ranges)
    r.limits = outer
    for letter, name in reversed(ranges.items()):
        draft = Draft(OVER_SET, draft, variables[letter], data=(name, build), place=node.lexeme)
        if r.context.term(letter) in r.context.unsigned or letter in r.context.dependence.ties:
            r.doubts[f"the elements of {name}"] = ""  # what is given of the letter may be meant for them
        if r.context.term(f"|{name}|") not in (None, size_of(name)):
            r.doubts[f"that |{name}| is the size of {name}"] = ""
    return draft


def _variable(r: Resolver, letter: str) -> Draft:
    term = r.context.term(letter)
    if term and term.op == "symbol":
        return r.context.values[letter]
    return known(t.index(letter)) if letter in COUNTING_LETTERS else Draft("unknown", data=Value(letter, letter))


def _over_set(builder: Builder, draft: Draft, body: Term, variable: Term) -> Term:
    name, build = draft.data
    index, member = t.index(variable.data), element(name, t.index(variable.data), variable.shape)
    twins = [v for v in body.free if v.data == variable.data and v.shape == variable.shape]
    result = build(t.substitute(body, dict.fromkeys(twins, member)), index, t.ONE, size_of(name))
    if result.shape == MISFIT != body.shape:
        raise draft.unread(f"this is read for scalars only, and where {variable.data} is not the limit of a sum")
    return result


OVER_SET = Construct(_over_set)  # (body, variable); `data` is the name of the set, and what builds the term
SET_INTEGRAL = Construct(lambda _, __, *args: t.binding("set_integral", *args), averages=True)  # (body, variable, set)
