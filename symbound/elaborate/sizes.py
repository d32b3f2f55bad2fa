r"""Sizes as they are written: `n`, `3`, `2n`, `(n + m) \times k`."""

from functools import reduce

from symbound.kernel import sizes
from symbound.kernel.sizes import Size
from symbound.syntax.lexemes import Lexeme, unread
from symbound.syntax.trees import Node, tree_of
from symbound.syntax.usage import value_name

_WHAT = r"a size is a name, a positive integer, or a sum or a product of those, with `\times` between two sizes"


def sizes_in(script: Lexeme) -> list[Size]:
    """× parts the sizes, also in `n + 1 \times n + 1`."""
    groups: list[list[Lexeme]] = [[]]
    for lexeme in script.inner:
        groups += [[]] if lexeme.text == r"\times" else []
        groups[-1] += [] if lexeme.text == r"\times" else [lexeme]
    found = [_size(tree_of(tuple(group))) if group else 0 for group in groups]
    if not all(found):
        raise unread(script, _WHAT)
    return found


def _size(node: Node) -> Size:
    """0 if it is none."""
    if name := value_name(node):
        return name
    if node.kind == "NUMBER" and node.text.isdigit() and not node.scripts:
        return int(node.text)
    if node.is_group("(") and not node.scripts:
        return _size(node.children[0])
    if node.kind == "NAME" and [[x.text for x in s.inner] for s in node.scripts if s.kind == "SUP"] == [["2"]]:
        base = _size(node.without(node.script("SUP")))
        return base and sizes.times(base, base)
    parts = [_size(child) for child in node.children if child.text != r"\cdot"] if node.kind in ("sum", "run") else [0]
    if not all(parts) or any(mark.text != "+" for mark in node.marks):
        return 0
    return sizes.plus(*parts) if node.kind == "sum" else reduce(lambda a, b: a and sizes.times(a, b), parts)


def spelled(size: Size) -> str:
    if isinstance(size, int) or sizes.is_name(size):
        return str(size)
    text = size.replace(sizes.TIMES, " ").replace(sizes.PLUS, " + ")
    return f"({text})" if sizes.PLUS in size else text
