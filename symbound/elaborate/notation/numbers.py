"""A number, which may be the whole part of a mixed one such as 3½."""

from __future__ import annotations

from fractions import Fraction

from symbound.elaborate.draft import Draft, known
from symbound.elaborate.factors import Run
from symbound.elaborate.resolver import Resolver
from symbound.elaborate.senses import Fork
from symbound.kernel import terms as t
from symbound.syntax.trees import Node
from symbound.syntax.usage import usage_in

_MIXED = Fork("with a product", "with a mixed number", r"write `3 \cdot \frac12` or `\frac72`, not `3\frac12`")


def number(r: Resolver, node: Node, run: Run) -> Draft | None:
    if node.kind != "NUMBER":
        return None
    value, fraction = known(t.number(Fraction(node.text))), run.peek()
    if fraction and fraction.kind == "fraction" and fraction.text == r"\frac":
        whole, above, below = map(_natural, (node, *(group.children[0] for group in fraction.children)))
        if whole and 0 < above < below:
            is_coefficient = bool(usage_in(*filter(None, map(run.peek, (1, 2, 3)))).mentioned)
            # The 2 of 2 ½ xᵀA came down from a power, and is there to cancel.
            leans = is_coefficient and (whole % below == 0 or (whole > 1 and bool(r.differentiated)))
            if r.choices.takes_second(_MIXED, node.lexeme, leans):
                part = r.expression(run.take()._replace(scripts=()))
                return r.raised(Draft("add", value, part), fraction.scripts)
    return r.raised(value, node.scripts)


def _natural(node: Node) -> int:
    """The value of a plain whole number, and 0 for anything else."""
    return int(node.text) if node.kind == "NUMBER" and node.text.isdigit() and not node.scripts else 0
