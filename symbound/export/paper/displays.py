"""Rows as displayed equations that fit the line, in one column or in two."""

from collections.abc import Sequence
from typing import NamedTuple

from symbound.export.latex_rows import fitted
from symbound.printing.boxes import Box, Glyph, items_of, row
from symbound.printing.breaking import broken, width
from symbound.printing.latex import to_latex
from symbound.report.notes import Statement

NARROW = 19.5  # ems. A column of the article class has 19.5 at 12 pt, and 23 at 10 pt
MOST_LINES = 14  # of a display that cannot break across pages
MARK = 0.5  # what a mark above a relation adds to its width


class Row(NamedTuple):
    statement: Statement
    continues: bool = False
    mark: str = ""  # set above the relation


def display(rows: Sequence[Row], rooms: Sequence[float], label: str, stop: str) -> str:
    r"""With two `rooms`, a formula that breaks differently in them is set both ways, and `\fitwidth` picks."""
    wide, narrow = _lines(rows, rooms[0], stop), _lines(rows, rooms[-1], stop)
    star, tag = "" if label else "*", rf"\label{{{label}}}" if label else ""
    if wide != narrow and len(narrow) <= MOST_LINES:
        body = f"\\fitwidth{{{_block(wide)}}}\n  {{{_block(narrow)}}}"
    elif len(narrow) == 1:
        body = _block(narrow)
    else:
        body = (" \\notag" * bool(label) + " \\\\" + "*" * (len(narrow) < 4) + "\n  ").join(narrow)
        return f"\\begin{{align{star}}}\n  {body}{' ' * bool(tag)}{tag}\n\\end{{align{star}}}"
    return f"\\begin{{equation{star}}}{tag}\n  {body}\n\\end{{equation{star}}}"


def _block(lines: list[str]) -> str:
    if len(lines) == 1:
        return lines[0].removeprefix("&").replace(" &", " ", 1)
    return "\\begin{aligned}[b]\n    " + " \\\\\n    ".join(lines) + "\n  \\end{aligned}"


def _lines(rows: Sequence[Row], room: float, stop: str) -> list[str]:
    """The relations stand below one another. A long left side has a line of its own."""
    room -= MARK * any(one.mark for one in rows)
    lefts = [row() if one.continues else one.statement.left for one in rows]
    margin = max(map(width, lefts))
    parts = [len(broken(_marked(one), room - margin)) for one in rows] if margin < room / 2 else []
    hangs = margin + max(width(_marked(one)) for one in rows) > room and (
        not parts or sum(parts) > sum(len(broken(_marked(one), room - 1)) for one in rows) + (margin < room / 4)
    )
    lines: list[str] = []
    for left, one in zip(lefts, rows, strict=True):
        if lines and not one.continues:
            lines[-1] += ","
        if hangs:
            lines += _stacked(left, room, "&", r"&\qquad {}") if items_of(left) else []
            lines += _stacked(_marked(one), room - 1, r"&\quad ", r"&\qquad {}")
        else:
            lines += _stacked(_marked(one), room - margin, f"{to_latex(left)} &".lstrip(), r"&\quad {}")
    return [*lines[:-1], lines[-1] + stop]


def _stacked(box: Box, room: float, first: str, others: str) -> list[str]:
    return [(others if n else first) + fitted(line, room) for n, line in enumerate(broken(box, room))]


def _marked(one: Row) -> Box:
    _, relation, right = one.statement
    if one.mark and isinstance(relation, Glyph):
        relation = relation._replace(latex=rf"\overset{{\text{{{one.mark}}}}}{{{relation.latex}}}")
    return row(relation, right)
