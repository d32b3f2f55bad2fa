"""Text in the cells of a terminal: its width, where it breaks, and matrices side by side."""

import textwrap
import unicodedata

from symbound.printing.text import to_text

from .notes import Value

_GLUE = "\u00a0"


def cells(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def wrap(text: str, width: int, taken: int, indent: int) -> list[str]:
    """Lines of `width` cells, of which `taken` are used on the first and `indent` on the others."""
    rows = textwrap.wrap(
        _glued(text, width - max(taken, indent) - 2),
        max(width, indent + 20),
        initial_indent=" " * taken,
        subsequent_indent=" " * indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [row.replace(_GLUE, " ")[indent if n else taken :] for n, row in enumerate(rows)]


def _glued(text: str, room: int) -> str:
    """So that a formula breaks before a sign, and a list after a semicolon, wherever the pieces are short enough."""
    for sign in "=+−≤≥<>":
        text = text.replace(f" {sign} ", f"\0{sign} ")
    pieces = text.replace("; ", ";\0").split("\0")
    if text.rstrip().endswith("."):  # prose
        return " ".join(pieces)
    return " ".join(piece.replace(" ", _GLUE) if len(piece) < room else piece for piece in pieces)


def _block(value: Value) -> list[str]:
    name = f"{to_text(value.name)} = "
    if value.is_scalar:
        return [name + value.rows[0][0]]
    widths = [max(map(len, column)) for column in zip(*value.rows, strict=False)]
    sides = ["[]"] if len(value.rows) == 1 else ["⎡⎤", *["⎢⎥"] * (len(value.rows) - 2), "⎣⎦"]
    return [
        (" " * cells(name) if n else name) + left + "  ".join(map(str.rjust, entries, widths)) + right
        for n, (entries, (left, right)) in enumerate(zip(value.rows, map(tuple, sides), strict=True))
    ]


def side_by_side(values: list[Value], room: int) -> list[str]:
    done: list[str] = []
    rows: list[str] = []
    for block in map(_block, values):
        used = max(map(cells, rows), default=-4) + 4
        if rows and used + cells(block[0]) > room:
            done, rows, used = done + rows, [], 0
        rows += [""] * (len(block) - len(rows))
        for n, text in enumerate(block):
            rows[n] += " " * (used - cells(rows[n])) + text
    return done + rows
