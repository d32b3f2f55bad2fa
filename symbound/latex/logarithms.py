r"""The base of `\log`, which is e unless a subscript or the hypothesis `\log = \log_2` gives another."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from symbound.errors import Unread
from symbound.latex.context import Context
from symbound.latex.draft import Draft
from symbound.latex.syntax import Node, parse

if TYPE_CHECKING:
    from symbound.latex.resolver import Resolver

LOGARITHMS = (r"\log", r"\ln")


def take_convention(context: Context, hypothesis: str) -> bool:
    r"""Note a hypothesis `\log = \log_b` or `\log = \ln`. False for any other."""
    with suppress(Unread):
        tree = parse(hypothesis)
        if tree.kind == "chain" and [mark.text for mark in tree.marks] in (["="], [":="], [r"\equiv"]):
            left, right = tree.children
            is_plain = left.kind == right.kind == "OPERATOR" and not left.scripts and left.text == r"\log"
            scripts = [script.kind for script in right.scripts]
            if is_plain and (right.text, scripts) in ((r"\log", ["SUB"]), (r"\ln", [])):
                context.log_base = right.script("SUB")
                return True
    return False


def logarithm(r: Resolver, node: Node, operand: Draft) -> Draft:
    natural = Draft("log", operand, place=node.token)
    base = node.script("SUB") or (r.context.log_base if node.text == r"\log" else None)
    return Draft("div", natural, Draft("log", r.script(base), place=base)) if base else natural
