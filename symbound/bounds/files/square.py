"""From a table to a square matrix or a column, where labels that are numbers leave more than one reading."""

from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from symbound.bounds.files.table import COMMA_DECIMAL, Table, counts, is_exception, whole
from symbound.bounds.labels import Labels
from symbound.bounds.limits import require_room


class Reading(NamedTuple):
    values: np.ndarray  # square, or one-dimensional
    meaning: str = ""  # what was taken for granted, if anything
    doubtful: bool = False  # taken only where the other file's size confirms it
    rows: Labels | None = None  # of a vector, the names of its entries
    columns: Labels | None = None


ROW = "its one row is a diagonal"


def readings(table: Table, exact: bool, column: bool) -> tuple[list[Reading], tuple[int, ...]]:
    """Each way to read the table as a square matrix or a column, and the shape that it has as it stands."""
    layout = table.layout
    if not column:
        require_room(layout.name, layout.width, layout.width, exact)
    found = []
    if layout.width == 2 and layout.separator == "," and not layout.first:
        table.head = list(chain(table.head, table.rest))
        if all("," in line.text and COMMA_DECIMAL.fullmatch(line.text.strip()) for line in table.head):
            commas = replace(layout, separator=";", decimal=",", width=1).numbers(table.head, exact)
            found.append(Reading(commas[:, 0], "its commas are decimal marks", doubtful=True))
    values, rows = _labelled_values(table, exact)
    columns = table.columns
    if column and len(values) == 1:
        return [Reading(values[0], rows=columns)], values.shape
    if len(values) == layout.width > 1 and not column:
        return [Reading(values, rows=rows, columns=columns)], values.shape

    top = whole(table.cells(table.head[0]))
    header = not table.has_header and len(values) > 1 and counts(top)
    index = layout.width > 1 and counts([table.cells(line)[0] for line in table.head if table.cells(line)])
    if layout.width == 1:
        header = header and table.cells(table.head[0]) == ["0"]  # 0.0 is an entry
    first = table.head[0].number
    may_be_name = header or (top == ["1"] and not table.has_header and _stands_out(table))
    for part, possible, meaning, down, across in (
        (values, layout.width == 1, f"line {first} is an entry" if may_be_name else "", rows, None),
        (values[1:], header, f"line {first} numbers the columns", rows and rows[1:], top),
        (values[:, 1:], index, "the first column numbers the rows", None, columns and columns[1:]),
    ):
        if possible and part.shape[1] == 1:
            found.append(Reading(part[:, 0], meaning, rows=down))
        elif possible and column and len(part) == 1:
            found.append(Reading(part[0], meaning, rows=across))
        elif possible and not column and len(part) == part.shape[1]:
            found.append(Reading(part, meaning, rows=down, columns=across))
    if len(values) == 1 and not found:
        found.append(Reading(values[0], ROW, rows=columns))
    if header and len(values) == 2 and top[0] == "0" and not found:
        found.append(Reading(values[1], f"line {first} numbers the columns, and {ROW}", rows=top))
    if header and len(values) == 3 and layout.width == 2 and values[1, 1] == values[2, 0]:
        found = [reading for reading in found if not reading.doubtful]  # symmetry is no coincidence
    return found, values.shape


def _labelled_values(table: Table, exact: bool) -> tuple[np.ndarray, Labels | None]:
    """Labels are kept as a range for as long as they count: a diagonal may have millions."""
    start = int(table.label(table.head[0]) == "1")
    counted, parts = range(start, start), []
    others: list[list[str]] = []
    for lines in table.batches():
        parts.append(table.layout.numbers(lines, exact))
        if table.index.start == table.index.stop:
            continue
        if not others and table.is_counted(lines, counted.stop):
            counted = range(start, counted.stop + len(lines))
        else:
            others.append(list(map(table.label, lines)))
    return np.concatenate(parts), list(chain(map(str, counted), *others)) if others else counted or None


def _stands_out(table: Table) -> bool:
    top, *below = map(table.cells, table.head)
    return top == ["1"] and is_exception(top, below)
