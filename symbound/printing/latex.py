"""Boxes as LaTeX."""

import re

from .boxes import NEGATIVE, Box, Fence, Glyph, Name, Quotient, Root, Row, Script, Styled, is_kind, is_tall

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
        case Styled(command, body):
            return f"{command}{{{to_latex(body)}}}"
        case Script(base, below, above):
            return to_latex(base) + scripts_latex(below, above)
        case Fence(body, opening, closing):
            if is_tall(body) or opening == ".":
                return rf"\left{opening} {to_latex(body)} \right{closing}"
            space = " " if opening.startswith("\\") else ""
            return f"{opening}{space}{to_latex(body)}{space}{closing}"


def scripts_latex(below: Box | None, above: Box | None) -> str:
    return "".join(f"{mark}{{{to_latex(part)}}}" for mark, part in (("_", below), ("^", above)) if part is not None)


def _row(items: tuple[Box, ...]) -> str:
    pieces: list[str] = []
    previous: Box | None = None
    for item in items:
        if not (piece := to_latex(item)):
            previous = item
            continue
        if pieces and previous is not None:
            joined = previous == NEGATIVE or is_kind(item, "comma") or "/" in (piece, pieces[-1])
            is_call = isinstance(item.base if isinstance(item, Script) else item, Fence) and not is_kind(
                previous, "space", "binary", "relation", "comma"
            )
            if is_call and isinstance(previous, Script) and is_kind(previous.base, "large"):
                is_call = False
            if not (joined or is_call) or (piece[0].isalpha() and _ENDS_IN_COMMAND.search(pieces[-1][-20:])):
                pieces.append(" ")
        pieces.append(piece)
        previous = item
    return "".join(pieces)
