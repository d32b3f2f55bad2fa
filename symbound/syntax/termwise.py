"""Sums over the members that meet one condition, as Σ_{a: Δₐ ≤ ε} is, term by term or as sums over a set."""

import re
from collections.abc import Sequence

from symbound.syntax.alphabet import core
from symbound.syntax.binding import variables_of
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.lexemes import descendants, spell
from symbound.syntax.trees import Node, lexemes_of, nodes_in, written
from symbound.syntax.vocabulary import SCALAR_ORDERS

_CONDITIONED = re.compile(r"\\sum_\{(\\[a-z]+|[a-z])(?::|\\mid ?|\\in(?=.*\\(?:setminus|cap|cup)))(.+)\}")
_SET = r"\mathcal{Q}_{0}"
_ENDLESS = re.compile(r"\\mathbb\{[NZ]\}|\\infty|[:d] ?[a-z](\\geq|>)")
_MOVING = ("E", "P", "V", "Pr", "Var", "Cov")  # with which a set may move


def at_one_member(sides: Sequence[Formula]) -> tuple[list[Formula], Formula] | None:
    """The sides without their sums, and the condition. A term with no such sum has to stand on both sides."""
    if any(side.fault or any(one.kind == "ARRAY" for one in side.lexemes) for side in sides):
        return None
    left, right = ([(written(term), term) for term in _terms(side.tree)] for side in sides)
    shared = dict(left).keys() & dict(right).keys()
    parts = [[_without_the_sum(term) for text, term in terms if text not in shared] for terms in (left, right)]
    ranges = {below for terms in parts for below, _ in terms}
    are_once = len(dict(left)) == len(left) and len(dict(right)) == len(right)
    if not (all(parts) and are_once) or len(ranges) > 1 or "" in ranges:
        return None
    condition = with_sides(parse(ranges.pop().partition(":")[2]))
    formulas = [parse(" + ".join(term for _, term in terms)) for terms in parts]
    is_a_bound = condition.sides and condition.sides[1].text in SCALAR_ORDERS and not condition.fault
    return (formulas, condition) if is_a_bound and not any(one.fault for one in formulas) else None


def _terms(side: Node) -> Sequence[Node]:
    is_added = side.kind == "sum" and {mark.text for mark in side.marks} == {"+"}
    return side.children if is_added else [side]


def _without_the_sum(term: Node) -> tuple[str, str]:
    """Its subscript, which is empty if the term is no multiple of one such sum, and the rest."""
    factors = term.factors
    k = next((k for k, node in enumerate(factors) if node.kind == "OPERATOR" or node.text == "/"), 0)
    sign = factors[k]
    below = sign.scripts[0].inner if sign.text == r"\sum" and [one.kind for one in sign.scripts] == ["SUB"] else ()
    if [one.text for one in below[1:2]] != [":"] or not factors[k + 1 :]:
        return "", ""
    before = [one for node in factors[:k] if node.kind != "JOIN" for one in lexemes_of(node)]
    is_a_factor = all(node.kind in ("NAME", "NUMBER", "fraction", "root", "JOIN") for node in factors[:k])
    if not is_a_factor or any(one.text in (below[0].text, r"\mathbb{E}", "E") for one in descendants(before)):
        return "", ""
    operand = spell(one for node in factors[k + 1 :] for one in lexemes_of(node))
    return spell(below), rf"{spell(before) or 1} \cdot ({operand})"


def over_one_set(sides: Sequence[Formula]) -> list[Formula] | None:
    """With a named set for the one condition that their sums run over, if that is neither random nor moves."""
    if any(side.fault or any(one.kind == "ARRAY" for one in side.lexemes) for side in sides):
        return None
    signs = [node for side in sides for node in nodes_in(side.tree) if node.kind == "OPERATOR" and node.scripts]
    conditioned = {written(sign): found for sign in signs if (found := _CONDITIONED.fullmatch(written(sign)))}
    texts = [written(side.tree) for side in sides]
    if len(conditioned) != 1 or any(_SET in text for text in texts):
        return None
    ((old, found),) = conditioned.items()
    if _ENDLESS.search(old) or any(_is_under_an_operator(old, side.tree) for side in sides):
        return None
    bound = {name for sign in signs if written(sign) != old for name in variables_of(sign)}
    if bound & {one.text for one in descendants(parse(found[2]).lexemes)}:
        return None
    formulas = [parse(text.replace(old, rf"\sum_{{{found[1]} \in {_SET}}} ")) for text in texts]
    return None if any(one.fault for one in formulas) else formulas


def _is_under_an_operator(sum_sign: str, side: Node) -> bool:
    """A mean, an integral, a derivative or a limit."""

    def moves(node: Node) -> bool:
        is_calculus = node.text in (r"\nabla", r"\partial", r"\lim", r"\Pr") or r"\partial" in written(node)
        return is_calculus or (node.kind == "NAME" and core(node.text) in _MOVING and not node.script("SUP"))

    runs = (node.children for node in nodes_in(side) if node.kind == "run")
    operands = (one for run in runs for k, node in enumerate(run) if moves(node) for one in run[k + 1 :])
    integrals = (node for node in nodes_in(side) if node.kind == "integral")
    return any(sum_sign in written(one) for one in (*operands, *integrals))
