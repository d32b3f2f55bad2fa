"""What each kind of identity is built from."""

from collections.abc import Iterator, Sequence

from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.lexemes import spell
from symbound.syntax.trees import Node, lexemes_of, nodes_in

Identity = tuple[str, Formula]  # with words for where it comes from


def equation(left: str, right: str) -> Formula:
    return with_sides(parse(f"{left} = {right}"))


def joined(nodes: Sequence[Node]) -> str:
    return spell(lexeme for node in nodes for lexeme in lexemes_of(node))


def operands(step: Formula) -> Iterator[tuple[Node, Sequence[Node]]]:
    """Each factor of a step that has others after it, with those."""
    for run in (node.children for node in nodes_in(step.tree) if node.kind == "run"):
        yield from ((sign, run[k + 1 :]) for k, sign in enumerate(run[:-1]))
