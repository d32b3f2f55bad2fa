"""CSV and text: finding the separator, the decimal mark, the header and the row labels from the first lines."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, takewhile

import numpy as np

from symbound.bounds.decimals import shortened
from symbound.bounds.files.cells import MISSING, SPACE, Layout, is_label, is_value, spelled, split
from symbound.bounds.files.source import Line
from symbound.errors import InputError

_SAMPLE_LINES, _SAMPLE_CHARACTERS = 200, 1 << 18
_CHUNK_CHARACTERS = 1 << 22
_SEPARATORS = (";", "\t", "|", ",", SPACE)
COMMA_DECIMAL = re.compile(r"-?\d+(,\d+)?([eE][+-]?\d+)?", re.ASCII)
_EMPTY = re.compile(r"""[\s,;|"]*""")


@dataclass
class Table:
    """The lines that hold numbers. A header or an index that is itself numeric may still be among them."""

    layout: Layout
    head: list[Line]
    rest: Iterator[Line]
    has_header: bool

    def cells(self, line: Line) -> list[str]:
        return split(line.text, self.layout.separator)[self.layout.first :][: self.layout.width]

    def chunks(self, exact: bool) -> Iterator[np.ndarray]:
        lines = chain(self.head, self.rest)
        while chunk := _some(lines, 1 << 16, _CHUNK_CHARACTERS):
            yield self.layout.numbers(chunk, exact)


def counts(cells: list[str]) -> bool:
    """Whether these are the labels 0, 1, 2, ... of pandas, or 1, 2, ... of R and spreadsheets."""
    start = int(cells[:2] == ["1", "2"])
    return bool(cells) and cells == [str(n) for n in range(start, start + len(cells))]


def open_table(name: str, lines: Iterable[Line], decimal: str | None) -> Table:
    rest = (line for line in lines if not _is_comment(line.text))
    head = _some(rest, _SAMPLE_LINES, _SAMPLE_CHARACTERS)
    head += islice(rest, 4)  # however long the lines, look beyond the header
    if _is_comma_column(head, decimal):
        separator, decimal = ";", ","
    else:
        named = len(head) > 1 and head[0].text.lstrip(' \t",;|')[:1].isalpha()  # a name may hold any separator
        separator = _separator(head[named:][-8:], decimal)
    rows = [_trimmed(split(line.text, separator)) for line in head]
    if not any(is_value(cell) for row in rows for cell in row):
        raise InputError(f"{name}: found no numbers" + (f"; it starts with {shortened(head[0].text)}" if head else ""))

    margin = min(len(list(takewhile(lambda cell: not cell, row))) for row in rows if any(map(is_value, row)))
    rows = [row[margin:] for row in rows]
    widths = Counter(len(row) for row in rows if row and is_value(row[-1]))
    width = max(widths, key=lambda width: (widths[width], width), default=max(map(len, rows)))
    start = len(list(takewhile(lambda n: _is_heading(rows[n], rows[n + 1 :], width), range(len(rows) - 1))))
    if width == 1 and start > 1 and len(rows[start - 2]) == 1 and any(map(is_value, rows[start - 1])):
        start -= 1  # under the column's name, words round a number are a damaged entry and no title
    headings, body = rows[:start], rows[start:]

    labels = 0  # the columns of row labels
    while labels < width - 1 and all(len(row) <= labels or is_label(row[labels]) for row in body[:2]):
        labels += 1
    if not labels and width > 1 and any(_announces_index(row, width, separator) for row in headings[-1:]):
        labels = 1
    values = [(line.number, cell) for line, row in zip(head[start:], body, strict=True) for cell in row[labels:]]
    layout = Layout(name, separator, decimal or _decimal_mark(name, values, separator), margin + labels, width - labels)
    return Table(layout, head[start:], rest, has_header=any(len(row) >= layout.width for row in headings))


def _some(lines: Iterator[Line], count: int, characters: int) -> list[Line]:
    taken = []
    for line in islice(lines, count):
        taken.append(line)
        characters -= len(line.text)
        if characters < 0:
            break
    return taken


def _is_comment(text: str) -> bool:
    text = text.lstrip()
    if text[0] in "0123456789-":
        return False
    if text[0] == "#":  # a spreadsheet's #DIV/0! is a missing value
        first = re.split(r"[,;\s]", text, maxsplit=1)[0]
        return not (first.strip("#") and MISSING.fullmatch(first))
    if text == '""':  # how pandas writes a NaN in a single column
        return False
    return text.startswith(("%", "//", "```", "sep=", '"sep=')) or bool(_EMPTY.fullmatch(text))


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_comma_column(head: list[Line], decimal: str | None) -> bool:
    """Whether this is surely one column with decimal commas. No separator tells that from two columns of integers."""
    texts = [line.text.strip() for line in head]
    named = bool(texts) and "," not in texts[0] and is_label(texts[0])
    texts = texts[named:]
    if decimal == "." or not all(map(COMMA_DECIMAL.fullmatch, texts)) or not any("," in text for text in texts):
        return False
    if texts[0] == "0" or any(re.search(r",0\d|^-0,", text) for text in texts):  # no integer is written 05 or -0
        return True
    if len(texts) > 1 and counts([text.partition(",")[0] for text in texts]):
        return False
    whole = sum("," not in text for text in texts)
    return whole > 1 or (named and len(texts) > 2) or all(re.fullmatch(r"-?\d{1,3},\d{7,}", text) for text in texts)


def _separator(sample: list[Line], decimal: str | None) -> str:
    """The first separator under which the most lines are numbers."""

    def score(separator: str) -> tuple[int, int]:
        rows = [row for line in sample if len(row := split(line.text[:4000], separator)[:50]) > 1]
        if separator == SPACE and any(cell.endswith(",") for row in rows for cell in row):
            return 0, 0
        if separator == decimal and not any('"' in line.text for line in sample):
            return 0, 0
        values = sum(all(not cell or _is_one_value(cell) for cell in row[1:-1] or row[1:]) for row in rows)
        starts = sum(not is_value(row[0]) or _is_one_value(row[0]) for row in rows)
        return values + starts, len(rows)

    return max(_SEPARATORS, key=score)


def _is_one_value(cell: str) -> bool:
    return bool(MISSING.fullmatch(cell) or spelled(cell, ".") or spelled(cell, ","))


def _is_heading(row: list[str], below: list[list[str]], width: int) -> bool:
    """Whether a line is a title or a header. A row of numbers with a slip in it must not pass for one."""
    if not row:  # in a single column this is a NaN, unless the name is still to come
        return width > 1 or any(map(is_label, below[0][:1]))
    if not any(map(is_value, row)):
        return width > 1 or not re.search(r"^[+-]?\.?\d|\d[.,]\d", row[0])
    if len(row) != width:
        return any(map(is_label, row[:1])) and is_value(below[-1][0] if below[-1] else "") or _names_columns(row, below)
    if is_value(row[0]):
        return False
    return (not row[0] or not any(map(is_label, below[0][:1]))) and _names_columns(row[1:], below)


def _names_columns(cells: list[str], below: list[list[str]]) -> bool:
    """Whether numbers above a table with an index are its column names."""
    if len(cells) + 1 != len(below[0]):
        return False
    cells = [re.sub(r"[.,]0+(?:[eE][+-]?0+)?$", "", cell) for cell in cells]  # a spreadsheet formats labels too
    rising = len(cells) > 1 and all(map(str.isdecimal, cells)) and cells == sorted(set(cells), key=float)
    return counts(cells) or (rising and cells[: len(below)] == [row[0] for row in below if row])


def _announces_index(header: list[str], width: int, separator: str) -> bool:
    """pandas and R leave the corner empty, or leave it out."""
    if len(header) == width - 1:
        return all(header) and (width > 2 or (separator in (SPACE, "\t") and header[0] in ("0", "x", "V1")))
    return len(header) == width and (header[0] in ("", "Unnamed: 0", "index") or counts(header[1:]))


def _decimal_mark(name: str, values: list[tuple[int, str]], separator: str) -> str:
    marked = [(line, cell) for line, cell in values if "," in cell or "." in cell]
    for _, cell in marked:
        point, comma = spelled(cell, "."), spelled(cell, ",")
        if bool(point) != bool(comma):
            return "." if point else ","
    usual = "," if separator == ";" else "."
    for line, cell in marked:
        if usual not in cell and spelled(cell, usual):
            raise InputError(
                f"{name}:{line}: {cell!r} could be {spelled(cell, '.')} or {spelled(cell, ',')}. "
                "Say which mark is the decimal one with --decimal point or --decimal comma"
            )
    return usual if marked else "."
