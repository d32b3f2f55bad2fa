"""A side of a relation without its orders of growth, and without the terms that a remainder such as O(ε²) takes up."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbound.syntax.formulas import Formula
from symbound.syntax.lexemes import Lexeme, descendants, spell
from symbound.syntax.trees import Node, lexemes_of, nodes_in, written

_POWER = re.compile(r"(\\(?:var)?epsilon|\\(?:delta|eta|alpha|gamma|lambda|tau)|h)(?:\^\{([1-9])\})?")


class Remainder(NamedTuple):
    letter: str  # which tends to 0
    degree: int


def _is_an_order(term: Node, signs: Sequence[str]) -> bool:
    return len(term.factors) == 2 and term.text in signs and term.factors[1].is_group("(", "[")


def added_orders(side: Formula, signs: Sequence[str]) -> set[str]:
    """Those that are added to the whole side."""
    terms = side.tree.children[1:] if side.tree.kind == "sum" else ()
    return {written(term) for term in terms if _is_an_order(term, signs)}


def only_operand(side: Formula, signs: Sequence[str]) -> Formula:
    """The a of a side that is O(a) and no more. It is empty for any other side."""
    is_whole = not side.fault and _is_an_order(side.tree, signs) and not any(one.scripts for one in side.tree.factors)
    return side.part(side.lexemes[2:-1] if is_whole else ())


def only_remainder(formula: Formula, signs: Sequence[str]) -> Remainder | None:
    """If each order is one and the same O(εᵏ), with k > 1, and ε stands in no place where it could undo that."""
    nodes = nodes_in(formula.tree)
    sizes = {
        written(node.factors[1].children[0]) if "O" in node.text else "" for node in nodes if _is_an_order(node, signs)
    }
    match = _POWER.fullmatch(sizes.pop()) if len(sizes) == 1 else None
    if not match or not match[2] or match[2] == "1":
        return None
    return Remainder(match[1], int(match[2])) if _is_a_polynomial(formula.tree, match[1], signs) else None


def _is_a_polynomial(node: Node, letter: str, signs: Sequence[str]) -> bool:
    """Whether the letter stands only as a factor, or within a function's brackets. No divisor or logarithm has it."""
    if not any(one.text == letter for one in descendants(lexemes_of(node))) or _is_an_order(node, signs):
        return True
    if node.kind == "NAME":
        return _POWER.fullmatch(written(node)) is not None
    if node.kind == "fraction":
        above, below = node.children
        return _is_a_polynomial(above, letter, signs) and all(x.text != letter for x in descendants(lexemes_of(below)))
    has_other_signs = any(
        child.kind == "OPERATOR" and child.text != r"\tr" or child.text == "/" for child in node.factors
    )
    is_plain = node.kind in ("chain", "sum", "signed", "run") or (node.is_group("(", "[", "{") and not node.scripts)
    return is_plain and not has_other_signs and all(_is_a_polynomial(one, letter, signs) for one in node.children)


def truncated(side: Formula, signs: Sequence[str], remainder: Remainder | None) -> Formula:
    """With a remainder, also within the brackets of a product."""

    def is_dropped(term: Node) -> bool:
        powers = (_POWER.fullmatch(written(one)) for one in term.factors if remainder and one.text == remainder.letter)
        degree = sum(int(power[2] or 1) for power in powers if power)
        return _is_an_order(term, signs) or bool(remainder and degree >= remainder.degree)

    def kept(node: Node) -> Iterator[Lexeme]:
        if node.kind == "sum":
            yield from kept(node.children[0])
            for sign, term in zip(node.marks, node.children[1:], strict=True):
                yield from () if is_dropped(term) else (sign, *kept(term))
        elif remainder and node.kind == "run":
            for before, factor in zip((None, *node.children), node.children, strict=False):
                may_be_called = before is not None and before.kind == "NAME" and not before.script("SUP")
                yield from lexemes_of(factor) if may_be_called else kept(factor)
        elif remainder and node.is_group("(", "[") and not node.scripts:
            yield from (node.lexeme, *kept(node.children[0]), *node.marks)
        else:
            yield from lexemes_of(node)

    lexemes = tuple(kept(side.tree))
    return Formula(lexemes, spell(lexemes), side.tokens)
