"""A vector or a matrix that is written out. It is opaque: only the algebra round it is checked."""

from symbound.elaborate.draft import Draft, Value
from symbound.elaborate.factors import Run
from symbound.elaborate.resolver import Resolver
from symbound.syntax.lexemes import spell, unread
from symbound.syntax.operators import DOTS, FUNCTION, HOLE, Template
from symbound.syntax.trees import Node, tree_of
from symbound.syntax.usage import cells_of


def array(r: Resolver, node: Node, run: Run) -> Draft | None:
    if node.kind != "ARRAY":
        return None
    rows = cells_of(node)
    if not rows:
        raise unread(node.lexeme, "it is empty")
    shown = [
        [HOLE if any(part.kind != "MARK" for part in cell) else spell(cell) or "." for cell in row] for row in rows
    ]
    cells = [cell for row, texts in zip(rows, shown, strict=True) for cell, text in zip(row, texts) if text == HOLE]  # noqa: B905
    entries = [r.expression(tree_of(cell)) for cell in cells]
    text = "; ".join(", ".join(row) for row in shown)
    name = Template(rf"\left[{text}\right]", FUNCTION if len(cells) == sum(map(len, rows)) else DOTS)
    # Its entries may be blocks, so their number says only whether it has several rows and several columns.
    wide = (len(rows) > 1, any(len(row) > 1 for row in rows))
    value = Value(name, spell([node.lexeme]), is_general=True, wide=wide)
    return r.raised(Draft("apply", *entries, data=value, place=node.lexeme), node.scripts)
