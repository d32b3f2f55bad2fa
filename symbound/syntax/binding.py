"""Which letters of a formula are free, and which are the variables of its derivatives, by its form alone."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from symbound.errors import Unread
from symbound.syntax.alphabet import subscript_letters
from symbound.syntax.formulas import Formula
from symbound.syntax.lexemes import UPRIGHT_D, Lexeme, descendants, join_name, letters_in, spell, split
from symbound.syntax.operators import operator_named
from symbound.syntax.trees import Node, lexemes_of, nodes_in, tree_of
from symbound.syntax.usage import DENSITIES, name_of, plain_name, script_usage, usage_in

_DIFFERENTIALS = ("d", UPRIGHT_D, r"\partial")


class Names(NamedTuple):
    """The letters in subscripts count too."""

    free: set[str]
    averaged: set[str]  # under a mean or the like, so that they are free unless they are random


def names_in(formula: Formula) -> Names:
    found = Names(set(), set())
    if formula.fault:
        found.free.update(lexeme.text for lexeme in descendants(formula.lexemes) if lexeme.kind == "NAME")
    else:
        _visit(formula.tree, frozenset(), found.free, found.averaged)
    return found


def free_in(nodes: Sequence[Node]) -> set[str]:
    """The letters that are free in some factors of a run."""
    found = set[str]()
    _visit(Node("run", nodes[0].lexeme, tuple(nodes)), frozenset(), found, found)
    return found


def _visit(node: Node, bound: frozenset[str], free: set[str], averaged: set[str]) -> None:
    if node.kind == "integral":
        bound |= {lexeme.text for lexeme in node.marks[-1].inner if lexeme.kind == "NAME"}
    if node.kind == "NAME" and (powers := [one for one in name_of(node).rest if r"\sum" in spell(one.inner)]):
        with suppress(Unread):
            for power in powers:
                _visit(tree_of(power.inner), bound, free, averaged)
            node = node.without(*powers)
    own = usage_in(node if node.kind in ("NAME", "ARRAY") else node._replace(kind="run", children=())).mentioned
    free |= {*own, *(letter for name in own for letter in subscript_letters(name))} - bound
    into, drawn = free, set[str]()
    for child, after in zip(node.children, (*node.children[1:], None), strict=False):
        inside = bound | variables_of(child) if node.kind == "run" else bound
        if node.kind == "run" and after and after.is_group("(") and child.text in DENSITIES:
            drawn = _drawn(child, after)
        _visit(child, inside | drawn, into, averaged)
        drawn = drawn if child.kind == "NAME" else set()
        is_statistic = node.kind == "run" and child.kind == "NAME" and operator_named(child.text).is_standard
        bound, into = inside, averaged if is_statistic else free


def _drawn(law: Node, group: Node) -> set[str]:
    """The p and h of p(h = k), which is a number that moves with k alone."""
    event = group.children[0].members[0]
    name = plain_name(event.children[0]) if event.kind == "chain" and event.marks[0].text == "=" else None
    return {law.text, name} if name else set()


def variables_of(node: Node) -> set[str]:
    """Those that the subscript of an operator binds."""
    below = node.script("SUB")
    if below is None or not (node.text == r"\sum" or operator_named(node.text).binds):
        return set()
    first = split(below.inner, "RELATION")[0]
    is_law = any(lexeme.kind == "OPEN" for lexeme in first)  # as in E_{q(z)}
    return set() if is_law or not first else set(script_usage(below._replace(inner=first)).mentioned)


def bound_in(formula: Formula, in_means: bool = True) -> set[str]:
    """The letters that any of its operators or integrals runs over."""
    found = set[str]()
    for node in () if formula.fault else nodes_in(formula.tree):
        if node.kind == "integral":
            found.update(one.text for one in node.marks[-1].inner if one.kind == "NAME")
        elif node.kind == "OPERATOR" or (in_means and node.kind == "NAME"):
            found |= variables_of(node)
        if node.is_group(r"\{") and node.children[0].kind == "list" and node.children[0].marks[0].text != ",":
            found.update(letters_in(tuple(lexemes_of(node.children[0].children[0]))[:1]))  # as in {x : f(x) > 0}
        if in_means and (below := node.script("SUB")) and any(one.text == r"\sim" for one in below.inner):
            found.update(letters_in(below.inner[: max(k for k, x in enumerate(below.inner) if x.text == r"\sim")]))
    return found


def differentiated(formula: Formula) -> Iterator[str]:
    """The names that stand straight after ∂, under ∇, or after the d of a fraction."""
    lexemes = formula.lexemes
    for k, lexeme in enumerate(lexemes):
        if lexeme.text == r"\partial" or (lexeme.text in _DIFFERENTIALS and k and lexemes[k - 1].text == "{"):
            yield from _first_name(lexemes[k + 1 : k + 3])
        elif lexeme.kind == "SUB" and k and lexemes[k - 1].text == r"\nabla":
            yield from _first_name(lexeme.inner)


def variables_of_derivatives(formula: Formula) -> set[str]:
    """Without the y of ∂y/∂x."""
    found = set[str]()
    for node in nodes_in(formula.tree) if not formula.fault else ():
        below = node.children[1].children[0].factors if node.kind == "fraction" else ()
        if below[1:] and below[0].text in _DIFFERENTIALS and below[0].text == node.children[0].children[0].text:
            found.update(name_of(one).text for one in below[1::2])
        elif node.text in (r"\nabla", r"\partial") and (script := node.script("SUB")):
            found.update(_first_name(script.inner))
    return found


def _first_name(lexemes: Sequence[Lexeme]) -> Iterator[str]:
    if lexemes and lexemes[0].kind == "NAME":
        yield join_name(lexemes[0].text, [script for script in lexemes[1:2] if script.kind == "SUB"])


def as_rate(formula: Formula) -> tuple[str, str] | None:
    """The y and the x of a formula that is dy/dx and no more."""
    if formula.fault or formula.tree.kind != "fraction":
        return None
    parts = [group.children[0].factors for group in formula.tree.children]
    if all(len(part) == 2 and part[0].text in _DIFFERENTIALS and part[1].kind == "NAME" for part in parts):
        function, variable = (next(iter(usage_in(part[1]).mentioned)) for part in parts)
        return function, variable
    return None
