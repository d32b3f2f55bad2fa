r"""The base of `\log`, which is e unless a subscript or the hypothesis `\log = \log_2` gives another."""

from __future__ import annotations

from contextlib import suppress

from symbound.elaborate.context import Context
from symbound.elaborate.draft import Draft
from symbound.elaborate.resolver import Resolver
from symbound.errors import Unread
from symbound.syntax.formulas import Formula
from symbound.syntax.lexemes import Lexeme, unread
from symbound.syntax.trees import Node, tree_of, written
from symbound.syntax.usage import has_lone_argument, plain_name, usage_in

LOGARITHMS = (r"\log", r"\ln")


def take_convention(context: Context, hypothesis: Formula) -> bool:
    r"""Note a hypothesis `\log = \log_b`, `\log x := \log_b x` or `\log = \ln`. False for any other."""
    with suppress(Unread):
        tree = hypothesis.tree
        if tree.kind == "chain" and [mark.text for mark in tree.marks] in (["="], [":="], [r"\equiv"]):
            (left, *operand), (right, *other) = (side.factors for side in tree.children)
            is_plain = left.kind == right.kind == "OPERATOR" and not left.scripts and left.text == r"\log"
            scripts = [script.kind for script in right.scripts]
            is_general = list(map(written, operand)) == list(map(written, other)) and all(map(_is_letter, operand))
            if is_plain and is_general and (right.text, scripts) in ((r"\log", ["SUB"]), (r"\ln", [])):
                context.log_base = right.script("SUB")
                return True
    return False


def _is_letter(node: Node) -> bool:
    return has_lone_argument(node) if node.is_group("(") else plain_name(node) is not None


def in_base_of(r: Resolver, sign: Node, natural: Draft) -> Draft:
    """What was worked out with natural logarithms, in the base of this logarithm sign."""
    if base := sign.script("SUB"):
        return _divided(r, natural, base)
    return in_given_base(r, natural) if sign.text == r"\log" else natural


def in_given_base(r: Resolver, natural: Draft) -> Draft:
    base = r.context.log_base
    if base and not r.bound.keys().isdisjoint(usage_in(tree_of(base.inner)).mentioned):
        raise unread(base, "the base of the logarithms has the name of a variable here: rename one of them")
    return _divided(r, natural, base) if base else natural


def _divided(r: Resolver, natural: Draft, base: Lexeme) -> Draft:
    return Draft("div", natural, Draft("log", r.script(base), place=base))
