"""Boxes as LaTeX."""

import re

from .boxes import (
    NEGATIVE,
    PRIME,
    SLASH,
    Box,
    Fence,
    Glyph,
    Name,
    Quotient,
    Root,
    Row,
    Script,
    Styled,
    Table,
    has_subscript,
    has_superscript,
    head_of,
    is_kind,
    is_tall,
)

_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")


def to_latex(box: Box) -> str:
    match box:
        case Glyph() | Name():
            return box.latex
        case Row(items):
            return _row(items)
        case Quotient(top, bottom):
            return rf"\frac{{{to_latex(top)}}}{{{to_latex(bottom)}}}"
        case Root(body):
            return rf"\sqrt{{{to_latex(body)}}}"
        case Table(rows):
            lines = (" & ".join(map(to_latex, cells)) for cells in rows)
            # After a line break TeX would take a bracket or a star for an option of the break.
            return (
                r"\begin{bmatrix} " + r" \\ ".join(re.sub(r"^[\[*]", r"{}\g<0>", x) for x in lines) + r" \end{bmatrix}"
            )
        case Styled(command, body):
            return f"{command}{{{to_latex(body)}}}"
        case Script(base, below, above):
            doubled = (below is not None and has_subscript(base)) or (above is not None and has_superscript(base))
            return (f"{{{to_latex(base)}}}" if doubled else to_latex(base)) + scripts_latex(below, above)
        case Fence(body, opening, closing):
            if is_tall(body) or "." in (opening, closing):
                return rf"\left{opening} {to_latex(body)} \right{closing}"
            space = " " if opening.startswith("\\") else ""
            return f"{opening}{space}{to_latex(body)}{space}{closing}"


def scripts_latex(below: Box | None, above: Box | None) -> str:
    return "".join(f"{mark}{{{to_latex(part)}}}" for mark, part in (("_", below), ("^", above)) if part is not None)


def _row(items: tuple[Box, ...]) -> str:
    pieces: list[str] = []
    for position, item in enumerate(items):
        if piece := to_latex(item):
            runs_into_command = pieces and piece[0].isalpha() and _ENDS_IN_COMMAND.search(pieces[-1][-20:])
            if pieces and (runs_into_command or not _touch(items[position - 1], item)):
                pieces.append(" ")
            pieces.append(piece)
    return "".join(pieces)


def _touch(left: Box, right: Box) -> bool:
    """Whether a person would type no space between them."""
    if left == NEGATIVE or right == PRIME or is_kind(right, "comma") or SLASH in (left, right):
        return True
    if isinstance(head_of(right), Fence):
        return not is_kind(head_of(left), "space", "binary", "relation", "comma", "large")
    return all(isinstance(box, Glyph) and box.latex.isalnum() for box in (left, right))
