"""A cursor over the factors of a product, from which each operator takes its operand."""

from collections.abc import Sequence

from symbound.syntax.lexemes import unread
from symbound.syntax.trees import Node, written

BRACKETS = ("(", "[", r"\{", "{")


class Run:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self.nodes, self.position = nodes, 0

    def peek(self, offset: int = 0) -> Node | None:
        position = self.position + offset
        return self.nodes[position] if position < len(self.nodes) else None

    def previous(self) -> Node:
        return self.nodes[self.position - 1]

    def take(self) -> Node:
        if self.position == len(self.nodes):
            raise unread(self.previous().lexeme, "its operand is missing")
        self.position += 1
        return self.previous()

    def take_bracket(self, *openers: str) -> Node | None:
        node = self.peek()
        return self.take() if node and node.is_group(*openers or BRACKETS) else None

    def rest(self) -> Sequence[Node]:
        return self.nodes[self.position :]

    def written(self) -> str:
        return " ".join(map(written, self.nodes))
