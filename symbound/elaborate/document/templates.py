"""A stated relation as a pattern for the parts of later steps: its sides, and the letters that may take values."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from symbound.syntax.alphabet import core
from symbound.syntax.binding import bound_in, names_in
from symbound.syntax.formulas import Formula
from symbound.syntax.lexemes import descendants, is_word
from symbound.syntax.matching import Sum, letter_of, script_tree, summands
from symbound.syntax.trees import Node, nodes_in

_SIGNIFICANT = ("NAME", "OPERATOR", "INTEGRAL", "ROOT", "FRACTION")
_CONSTANTS = ("e", r"\mathbb{E}", r"\mathbb{P}", r"\mathbb{R}", r"\mathbb{1}", r"\infty")


class Template(NamedTuple):
    left: Sum
    right: Sum
    arguments: frozenset[str]  # the letters that stand in a bracket
    indices: frozenset[str]  # and in a script
    dummies: frozenset[str]
    marks: frozenset[str]  # the names and operators that every instance has

    @property
    def variables(self) -> frozenset[str]:
        return self.arguments | self.indices | self.dummies


def marks_of(formula: Formula) -> frozenset[str]:
    return frozenset(one.text for one in descendants(formula.lexemes) if one.kind in _SIGNIFICANT)


def is_a_name(side: Formula) -> bool:
    """With any scripts and arguments."""
    first, *rest = side.tree.factors
    has_its_arguments = not rest or (len(rest) == 1 and rest[0].is_group("(", "[") and not rest[0].scripts)
    return first.kind == "NAME" and first.text not in _CONSTANTS and has_its_arguments


@lru_cache(maxsize=4096)
def template(formula: Formula) -> Template | None:
    if not formula.sides or formula.fault:
        return None
    left, _, right = formula.sides
    if any(side.tree.kind == "list" for side in (left, right)):
        return None
    nodes = [node for side in (left, right) for node in nodes_in(side.tree)]
    holders = list(nodes_in(left.tree)) if is_a_name(left) else nodes
    numbered = {one.text for one in nodes if (below := one.script("SUB")) and below.inner[0].text in "123456789"}
    fixed = {*numbered, *_CONSTANTS, *(one.text for one in left.tree.factors[:1] if is_a_name(left))}

    def letters(places: Iterator[Node | None]) -> frozenset[str]:
        found = (letter_of(node) for place in places if place for node in nodes_in(place))
        return frozenset(name for name in found if name and name not in fixed and not is_word(name) and core(name))

    free, averaged = names_in(formula)
    dummies = frozenset(bound_in(formula) - free - averaged)
    indices = letters(script_tree(script) for node in holders for script in node.scripts if script.inner) - dummies
    arguments = letters(node for node in holders if node.kind == "group" and node.text != "{") - dummies - indices
    plain = {name.rstrip("'") for name in arguments | indices | dummies}
    return Template(summands(left.tree), summands(right.tree), arguments, indices, dummies, marks_of(formula) - plain)
