"""A vector or a matrix that is written out. With dots or gaps it is opaque: only the algebra round it is checked."""

from symbound.elaborate.builder import Builder
from symbound.elaborate.draft import Construct, Draft, Value
from symbound.elaborate.factors import Run
from symbound.elaborate.resolver import Resolver
from symbound.elaborate.shapes.unification import Form, Unifier, compound
from symbound.kernel import sizes
from symbound.kernel.terms import Term
from symbound.kernel.theories.blocks import block
from symbound.syntax.lexemes import Lexeme, spell, unread
from symbound.syntax.operators import DOTS, FUNCTION, HOLE, Template
from symbound.syntax.trees import Node, tree_of
from symbound.syntax.usage import cells_of, is_transpose

MAX_SIDE = 12  # entries or blocks in a row or a column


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
    is_full = len(cells) == len(rows) * len(rows[0]) > 1 and len(set(map(len, rows))) == 1
    if is_full and max(len(rows), len(rows[0])) <= MAX_SIDE:
        return r.raised(of_cells([[r.side(tree_of(cell)) for cell in row] for row in rows], node.lexeme), node.scripts)
    entries = [r.expression(tree_of(cell)) for cell in cells]
    text = "; ".join(", ".join(row) for row in shown)
    name = Template(rf"\left[{text}\right]", FUNCTION if len(cells) == sum(map(len, rows)) else DOTS)
    # Its entries may be blocks, so their number says only whether it has several rows and several columns.
    wide = (len(rows) > 1, any(len(row) > 1 for row in rows))
    value = Value(name, spell([node.lexeme]), is_general=True, wide=wide)
    return r.raised(Draft("apply", *entries, data=value, place=node.lexeme), node.scripts)


def is_listed_row(group: Node) -> bool:
    """(a, b)ᵀ is a vector. Without the transpose it may be a pair, an interval or an inner product."""
    inside = group.children[0]
    is_list = inside.kind == "list" and all(mark.text == "," for mark in inside.marks)
    is_short = len(inside.members) <= MAX_SIDE and all(member.text != r"\dots" for member in inside.members)
    return is_list and is_short and bool(group.scripts) and is_transpose(group.scripts[0])


def listed_row(r: Resolver, group: Node) -> Draft:
    return Draft(_ROW, *map(r.side, group.children[0].members), data=(1, False), place=group.lexeme)


def of_cells(rows: list[list[Draft]], place: Lexeme, square: bool = False) -> Draft:
    """With `square`, so is each block on the diagonal."""
    return Draft(_ARRAY, *(cell for row in rows for cell in row), data=(len(rows), square), place=place)


def _form(shapes: Unifier, draft: Draft, forms: list[Form]) -> Form:
    height, square = draft.data
    width = len(forms) // height
    for k, (rows, columns) in enumerate(forms):
        shapes.same_size(rows, forms[k - k % width][0])
        shapes.same_size(columns, forms[k % width][1])
        if square and k % (width + 1) == 0:
            shapes.same_size(rows, columns)
    heights, widths = (form[0] for form in forms[::width]), (form[1] for form in forms[:width])
    return compound(sizes.plus, *heights), compound(sizes.plus, *widths)


def _build(_: Builder, draft: Draft, *cells: Term) -> Term:
    width = len(cells) // draft.data[0]
    return block(*(cells[k : k + width] for k in range(0, len(cells), width)))


def _build_row(builder: Builder, draft: Draft, *cells: Term) -> Term:
    if any(cell.shape[0] not in (0, 1) for cell in cells):
        raise draft.unread(r"these vectors stand side by side or one above the other: write a `bmatrix`")
    return _build(builder, draft, *cells)


_ARRAY, _ROW = Construct(_build, _form), Construct(_build_row, _form)
