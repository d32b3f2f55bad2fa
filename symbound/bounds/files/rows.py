"""From a table to rows of gradients. Any number of rows will do, so the shape cannot show a header of numbers."""

from dataclasses import replace

from symbound.bounds.decimals import shortened
from symbound.bounds.files.table import Table, counts, is_exception, whole
from symbound.errors import InputError

_SURE_RUN = 5  # so many numbers do not count up by chance
_SURE_PANDAS = 3  # nor these from 0, which is the header of any frame without names


def drop_numeric_labels(table: Table, size: int) -> list[str]:
    """Take off an index and a header that are numbers, and return what a reader should be told of it."""
    layout, notices = table.layout, []
    rows = [cells for line in table.head if (cells := table.cells(line))]
    if not table.has_header and layout.width == size and len(rows) > 1 and _is_header(table, rows[0], rows[1:]):
        notices.append(f"{layout.name} was read on the view that line {table.head[0].number} numbers the columns.")
        table.columns, table.head, rows = whole(rows[0]), table.head[1:], rows[1:]
    if counts([row[0] for row in rows]):
        if layout.width == size + 1:
            table.layout = replace(layout, first=layout.first + 1, width=size)
            table.columns = table.columns and table.columns[1:]
        elif layout.width == size and len(rows) >= _SURE_RUN:
            notices.append(f"The first column of {layout.name} counts the rows, but was read as part of the gradient.")
    return notices


def _is_header(table: Table, top: list[str], below: list[list[str]]) -> bool:
    numbers = whole(top)
    if not numbers or len(set(numbers)) < len(numbers):
        return False
    stands_out, width = is_exception(top, below), len(numbers)
    if width > 1 and counts(numbers) and (stands_out or width >= (_SURE_PANDAS if top[0] == "0" else _SURE_RUN)):
        return True
    if width > 2 and stands_out and counts(sorted(numbers, key=float)):
        return True
    if counts(numbers) or (stands_out and (width > 1 or numbers == ["1"])):
        line = table.head[0]
        raise InputError(
            f"{table.layout.name}:{line.number}: cannot tell whether {shortened(line.text.strip())} is a header or a "
            "gradient. If it is a gradient, put a line of names above it, and if not, put the names in its place"
        )
    return False
