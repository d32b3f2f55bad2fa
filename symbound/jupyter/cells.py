"""The code cells of a saved notebook. Those that start with `%%symbound` are read as the magic reads them."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from symbound.documents import check_text, read_given_file
from symbound.errors import InputError
from symbound.source.files import read_text
from symbound.source.limits import MAX_NOTEBOOK_BYTES
from symbound.source.notebook import _cells
from symbound.steps import Checked, Step

# Not a shell's rules: a backslash belongs to the LaTeX, and so does a prime.
_GIVEN = re.compile(r"""--given[ =]\s*(?:"([^"]*)"|'(.*?)'(?=\s+--given|\s*$)|([^'"\s].*?))(?:\s+(?=--given)|\s*$)""")
_MAGIC = re.compile(r"\s*%%symbound(?!\S)([^\n]*)\n?")


class Cell(NamedTuple):
    number: int  # among all cells, from 1
    kind: str
    source: str  # without blank lines at its start, which IPython drops too
    lines: list[int]  # for each of its lines, that of the notebook's file
    tags: list[str]

    @property
    def is_magic(self) -> bool:
        return self.kind == "code" and bool(_MAGIC.match(self.source))

    def line(self, own: int) -> int:
        return self.lines[min(max(own, 1), len(self.lines)) - 1]


def read_cells(path: str) -> list[Cell]:
    cells = []
    for number, cell in enumerate(_cells(path, read_text(path, MAX_NOTEBOOK_BYTES)), 1):
        if not isinstance(cell, dict):
            raise InputError(f"{path}: cell {number} is not a notebook cell")
        pieces = cell.get("source", [])
        pieces = pieces if isinstance(pieces, list) else [pieces]
        if not all(isinstance(piece, str) for piece in pieces):
            raise InputError(f"{path}: the source of cell {number} is not text")
        if (source := "".join(pieces).replace("\r\n", "\n")).strip():
            lines = [piece.line for piece in pieces for _ in range(piece.count("\n"))] + [pieces[-1].line]
            blank = source[: len(source) - len(source.lstrip())].count("\n")
            tags = cell["metadata"].get("tags") if isinstance(cell.get("metadata"), dict) else None
            tags = list(map(str, tags)) if isinstance(tags, list) else []
            cells.append(Cell(number, str(cell.get("cell_type")), source.split("\n", blank)[-1], lines[blank:], tags))
    return cells


def given_in(options: str, folder: str = "") -> list[str]:
    """The hypotheses on the magic's first line. A file's name is taken from `folder`."""
    given: list[str] = []
    rest = options.strip()
    while rest:
        if not (match := _GIVEN.match(rest)):
            raise InputError(f'cannot read the options at {rest[:40]!r}: write --given "LATEX" or --given @FILE')
        value = next(group for group in match.groups() if group is not None).replace("'\"'\"'", "'")
        given += read_given_file(os.path.join(folder, value[1:])) if value.startswith("@") else [value]
        rest = rest[match.end() :]
    return given


def check_magic(path: str, cell: Cell, given: Sequence[str]) -> Checked:
    """With the places of the notebook's file, and names that no other cell has."""
    name, (_, options, text) = f"<cell {cell.number}>", _MAGIC.split(cell.source, maxsplit=1)

    def placed(message: str) -> str:
        return re.sub(rf"{name}(?::([0-9]+))?", lambda at: f"{path}:{cell.line(int(at[1] or 0) + 1)}", message)

    try:
        checked = check_text(text, [*given, *given_in(options, os.path.dirname(path))], name)
    except InputError as error:
        raise InputError(placed(f"{error}" if name in str(error) else f"{name}: {error}")) from None
    names = {step.name: f"cell {cell.number}, {placed(step.name)}" for step in checked.steps}

    def moved(step: Step) -> Step:
        verdict = step.verdict
        verdict = replace(
            verdict,
            uses=tuple(names.get(used) or placed(used) for used in verdict.uses),
            follows_from=tuple(names.get(used, used) for used in verdict.follows_from),
            premises=tuple(p._replace(name=names.get(p.name) or placed(p.name)) for p in verdict.premises),
            message=placed(verdict.message),
            warnings=tuple(map(placed, verdict.warnings)),
        )
        end = step.end_line and cell.line(step.end_line + 1)
        step = replace(step, name=names[step.name], verdict=verdict, section=f"cell {cell.number}", file=path)
        return replace(step, line=cell.line(step.line + 1), end_line=end, column=None, end_column=None)

    steps = list(map(moved, checked.steps))
    return Checked(path, steps, list(map(placed, checked.warnings)), list(map(placed, checked.unfollowed)))
