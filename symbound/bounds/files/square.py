"""From a table to a square matrix or a column, where labels that are numbers leave more than one reading."""

from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from symbound.bounds.files.table import COMMA_DECIMAL, Table, counts
from symbound.bounds.limits import require_room


class Reading(NamedTuple):
    values: np.ndarray  # square, or one-dimensional
    meaning: str = ""  # what was taken for granted, if anything
    doubtful: bool = False  # taken only where the other file's size confirms it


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
    values = np.concatenate(list(table.chunks(exact)))
    if column and len(values) == 1:
        return [Reading(values[0])], values.shape
    if len(values) == layout.width > 1 and not column:
        return [Reading(values)], values.shape

    header = not table.has_header and len(values) > 1 and counts(table.cells(table.head[0]))
    index = layout.width > 1 and counts([table.cells(line)[0] for line in table.head if table.cells(line)])
    first = table.head[0].number
    for part, possible, meaning in (
        (values, layout.width == 1, f"line {first} is an entry" if header else ""),
        (values[1:], header, f"line {first} numbers the columns"),
        (values[:, 1:], index, "the first column numbers the rows"),
    ):
        if possible and part.shape[1] == 1:
            found.append(Reading(part[:, 0], meaning))
        elif possible and (len(part) == 1 if column else len(part) == part.shape[1]):
            found.append(Reading(part[0] if column else part, meaning))
    if header and len(values) == 3 and layout.width == 2 and values[1, 1] == values[2, 0]:
        found = [reading for reading in found if not reading.doubtful]  # symmetry is no coincidence
    return found, values.shape
