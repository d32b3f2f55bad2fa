"""From a table to rows of gradients. Any number of rows will do, so the shape cannot show a header of numbers."""

from dataclasses import replace
from itertools import pairwise

from symbound.bounds.decimals import shortened
from symbound.bounds.files.cells import is_label, spelled
from symbound.bounds.files.table import Table, counts, is_exception, whole
from symbound.errors import InputError

_SURE_RUN = 5  # so many numbers do not count up by chance
_SURE_PANDAS = 3  # nor these from 0, which is the header of any frame without names
_SURE_RISE = 10  # nor do these rise, as the columns do that are left when some are dropped
_TYPED_ROWS = 20  # an example that is typed by hand often starts with 1,2,3


def drop_numeric_labels(table: Table, size: int) -> None:
    """Take off an index and a header that are numbers, with a notice of what was in doubt."""
    layout, notices = table.layout, table.notices
    rows = [cells for line in table.head if (cells := table.cells(line))]
    if not table.has_header and layout.width == size and len(rows) > 1:
        top, view = rows[0], f"{layout.name} was read on the view that line {table.head[0].number}"
        if _is_header(table, top, rows[1:]):
            notices.append(f"{view} numbers the columns.")
            table.columns, table.head, rows = whole(top) or top, table.head[1:], rows[1:]
        elif counts(whole(top)) and not _is_named(table):
            notices.append(f"{view} is a gradient. If it is a header, put names in its place.")
    if counts([row[0] for row in rows]):
        if layout.width == size + 1:
            table.layout = replace(layout, first=layout.first + 1, width=size)
            table.columns = table.columns and table.columns[1:]
        elif layout.width == size and len(rows) >= _SURE_RUN:
            notices.append(f"The first column of {layout.name} counts the rows, but was read as part of the gradient.")


def _is_header(table: Table, top: list[str], below: list[list[str]]) -> bool:
    numbers, width, is_bare = whole(top), len(top), all(map(str.isdecimal, top))
    if _is_named(table) and not is_bare:
        return False
    rising = [_rises(row, table.layout.decimal) for row in below[:8]]
    if width >= _SURE_RISE and len(below) > 3 and _rises(top, table.layout.decimal) and not any(rising):
        return True
    if not numbers or len(set(numbers)) < width:
        return False
    if width > 1 and counts(top + [cell for row in below[:3] for cell in row]):  # an example that counts on
        return False
    stands_out, is_pandas = is_exception(top, below), top[0] == "0" and counts(top)
    if is_pandas and width > 1:
        cells = [cell.lstrip("-") for row in below for cell in row]
        if width >= _SURE_PANDAS or 2 * (cells.count("0") + cells.count("1")) < len(cells):
            return True
    if width >= _SURE_RUN and counts(numbers) and not (all(rising) and all(map(whole, below))):
        return True
    if stands_out and ((width > 2 and counts(sorted(numbers, key=float))) or (width > 1 and counts(top))):
        return True
    is_odd = stands_out and (width > 2 or (is_bare and width > 1) or top == ["1"])
    is_long_run = width > 2 and counts(top) and len(below) > _TYPED_ROWS
    if is_pandas or ((is_odd or is_long_run) and not _is_named(table)):
        line = table.head[0]
        raise InputError(
            f"{table.layout.name}:{line.number}: cannot tell whether {shortened(line.text.strip())} is a header or a "
            "gradient. If it is a gradient, put a line of names above it, and if not, put the names in its place"
        )
    return False


def _is_named(table: Table) -> bool:
    """Whether a comment names the columns, as NumPy's header does."""
    return isinstance(table.columns, list) and all(map(is_label, table.columns))


def _rises(cells: list[str], decimal: str) -> bool:
    try:
        return all(a < b for a, b in pairwise(float(spelled(cell, decimal) or "nan") for cell in cells))
    except ValueError:  # a quotient
        return False
