"""The inequalities of probability that a step names as its reason."""

import re
from collections.abc import Iterator

from symbound.elaborate.document.identities.chance import MEANS, PROBABILITIES
from symbound.elaborate.document.identities.common import Identity, joined, operands
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.lexemes import spell
from symbound.syntax.trees import Node, nodes_in, written

_ABOVE = (r"\geq", ">")


def markov(step: Formula, reason: str) -> Iterator[Identity]:
    """Pr(X ≥ a) ≤ 𝔼[X]/a. That X is not negative is left to the author, unless it shows a minus sign."""
    if not re.search(r"\bmarkov('s|’s)? (in)?eq|\b(by|using|\()\s*markov(?![ -](prop|chain|assum|blank))", reason):
        return
    mean = next((node.text for node in nodes_in(step.tree) if node.kind == "NAME" and node.text in MEANS), MEANS[0])
    for head, (group, *_) in operands(step):
        event = (
            group.children[0] if head.text in PROBABILITIES and group.kind == "group" and not group.scripts else group
        )
        if event.kind == "chain" and len(event.marks) == 1 and event.marks[0].text in _ABOVE:
            value, level = event.children
            if not _may_be_negative(value) and level.kind != "signed":
                bound = rf"\frac{{{mean}{spell(head.scripts)}[{written(value)}]}}{{{written(level)}}}"
                yield "Markov's inequality", with_sides(parse(rf"{joined([head, group])} \leq {bound}"))


def _may_be_negative(value: Node) -> bool:
    has_a_minus = value.kind == "signed" or any(mark.text == "-" for mark in value.marks if value.kind == "sum")
    return has_a_minus or any(node.text in (r"\log", r"\ln", r"\sum") for node in value.factors[:2])
