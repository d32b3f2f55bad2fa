"""CSV and text: finding the separator, the decimal mark, the header and the row labels from the first lines."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise, takewhile

import numpy as np

from symbound.bounds.decimals import shortened
from symbound.bounds.files.cells import MISSING, SPACE, Layout, is_label, is_value, spelled, split
from symbound.bounds.files.source import Line
from symbound.bounds.labels import Labels
from symbound.bounds.spelling import option
from symbound.errors import InputError

_SAMPLE_LINES, _SAMPLE_CHARACTERS = 200, 1 << 18
_CHUNK_CHARACTERS = 1 << 22
_SEPARATORS = (";", "\t", "|", ",", SPACE)
COMMA_DECIMAL = re.compile(r"-?\d+(,\d+)?([eE][+-]?\d+)?", re.ASCII)
_EMPTY = re.compile(r"""[\s,;|"]*""")
_CORNER = re.compile(r"|Unnamed: 0(\.\d+)?|index|level_0")  # what pandas writes above an index
_UNSIGNED = re.compile(r"\d{1,15}([.,]\d*)?([eE]\+?\d\d?)?", re.ASCII)
_QUOTED_NUMBERS = re.compile(r'(?:"\d*"[\s,;|]*)+')
_QUOTED_INDEX = re.compile(r'"\d+"[\s,;|][^"]+')
_AFTER_LABELS = re.compile(r'("[^"]*" +|[^",]*[;\t|] *)[-+]?\d')  # a number, with another separator before any comma
_TOTAL = re.compile(r"(grand )?total|sum", re.IGNORECASE)
_THREE_DECIMALS = re.compile(r"-?\d+\.\d{3}")
_LABEL_CHARACTERS = 1000


@dataclass
class Table:
    """The lines that hold numbers. A header or an index that is itself numeric may still be among them."""

    layout: Layout
    head: list[Line]
    rest: Iterator[Line]
    has_header: bool
    columns: Labels | None  # their names
    index: slice  # the cells of a line that label it
    comments: deque[Line]  # the last ones that were passed
    notices: list[str]  # complete once all lines are read

    def cells(self, line: Line) -> list[str]:
        return split(line.text, self.layout.separator)[self.layout.first :][: self.layout.width]

    def label(self, line: Line) -> str:
        return " ".join(split(line.text[:_LABEL_CHARACTERS], self.layout.separator)[self.index])

    def is_counted(self, lines: list[Line], start: int) -> bool:
        """Whether the labels of these lines are start, start + 1, ..."""
        end = self.layout.separator if self.layout.first == 1 else "\n"  # only a lone label can be told so quickly
        return all(
            line.text.startswith((f"{n}{end}", f'"{n}"{end}')) or self.label(line) == str(n)
            for n, line in enumerate(lines, start)
        )

    def batches(self) -> Iterator[list[Line]]:
        lines, last = chain(self.head, self.rest), None
        while batch := _some(lines, 1 << 16, _CHUNK_CHARACTERS):
            last = batch[-1]
            yield batch
        if last and _TOTAL.fullmatch(label := self.label(last)):
            self._tell(last, f"has the label {label!r}, but was read as any other row. Delete it if it is their sum")
        for line in self.comments:
            cells = split(line.text, self.layout.separator)[self.layout.first :]
            is_row = self.index.start < self.index.stop and len(cells) == self.layout.width
            if is_row and all(map(is_value, cells)):
                self._tell(line, "was skipped as a comment. If it is a row, put its label in double quotes")
                break

    def chunks(self, exact: bool) -> Iterator[np.ndarray]:
        return (self.layout.numbers(lines, exact) for lines in self.batches())

    def _tell(self, line: Line, what: str) -> None:
        self.notices.append(f"Line {line.number} of {self.layout.name}, {shortened(line.text.strip())}, {what}.")


def counts(cells: list[str]) -> bool:
    """Whether these are the labels 0, 1, 2, ... of pandas, or 1, 2, ... of R and spreadsheets."""
    start = int(cells[:2] == ["1", "2"])
    return bool(cells) and cells == [str(n) for n in range(start, start + len(cells))]


def whole(cells: list[str]) -> list[str]:
    """The cells as labels, if all are whole numbers with no sign. A spreadsheet formats labels too: 1.0E+01 is 10."""
    numbers = [float(cell.replace(",", ".")) for cell in takewhile(_UNSIGNED.fullmatch, cells)]
    is_whole = len(numbers) == len(cells) and all(map(float.is_integer, numbers))
    return [f"{number:.0f}" for number in numbers] if is_whole else []


def is_exception(top: list[str], below: list[list[str]]) -> bool:
    """Whether a row of whole numbers stands out from those below it, by its spelling or by their having hardly any."""
    cells = [cell.lstrip("+-") for row in below for cell in row]
    if len(cells) < 8 or not whole(top):
        return False
    if all(map(str.isdecimal, top)) and not any(map(str.isdecimal, cells)):
        return True
    return 10 * sum(bool(whole([cell])) for cell in cells) < len(cells)


def open_table(name: str, lines: Iterator[Line], decimal: str | None) -> Table:
    comments: deque[Line] = deque(maxlen=_SAMPLE_LINES)
    rest = _uncommented(lines, comments)
    head = list(islice(rest, 1))
    comment = comments[-1].text.lstrip("#% ") if comments else ""  # NumPy writes its header as one
    head += _some(rest, _SAMPLE_LINES - 1, _SAMPLE_CHARACTERS - sum(len(line.text) for line in head))
    head += islice(rest, 4)  # however long the lines, look beyond the header
    if _is_comma_column(head, decimal):
        separator, decimal = ";", ","
    else:
        named = len(head) > 1 and head[0].text.lstrip(' \t",;|')[:1].isalpha()  # a name may hold any separator
        separator = _separator(head[named:][-8:], decimal)
        if separator == "," and not decimal:
            _require_whole_labels(name, head[-8:])
    rows = [_trimmed(split(line.text, separator)) for line in head]
    if not any(is_value(cell) for row in rows for cell in row):
        raise InputError(f"{name}: found no numbers" + (f"; it starts with {shortened(head[0].text)}" if head else ""))

    margin = min(len(list(takewhile(lambda cell: not cell, row))) for row in rows if any(map(is_value, row)))
    rows = [row[margin:] for row in rows]
    widths = Counter(len(row) for row in rows if row and is_value(row[-1]))
    width = max(widths, key=lambda width: (widths[width], width), default=max(map(len, rows)))
    if len(rows[0]) > width and not rows[0][0] and any(map(is_value, rows[-1][:1])):
        untrimmed = [split(line.text, separator)[margin:] for line in head]
        if all(len(row) == len(rows[0]) for row in untrimmed):  # an index must not stand in for a column of NaN
            rows, width = untrimmed, len(rows[0])
    start = len(list(takewhile(lambda n: _is_heading(rows[n], rows[n + 1 :], width), range(len(rows) - 1))))
    if width == 1 and start > 1 and len(rows[start - 2]) == 1 and any(map(is_value, rows[start - 1])):
        start -= 1  # under the column's name, words round a number are a damaged entry and no title
    if separator != SPACE and separator in head[damaged := _first_damaged_row(rows, start, width)].text:
        start = damaged
    start += _is_header_of_numbers(head[start:], rows[start:], rows[:start])
    headings, body = rows[:start], rows[start:]

    labels = 0  # the columns of row labels
    while labels < width - 1 and all(len(row) <= labels or is_label(row[labels]) for row in body[:2]):
        labels += 1
    if width > 1:
        announced = _announced_index(headings[-1], width, separator) if headings else 0
        labels = max(labels, announced, all(_QUOTED_INDEX.fullmatch(line.text) for line in head[start:]))
    values = [(line.number, cell) for line, row in zip(head[start:], body, strict=True) for cell in row[labels:]]
    notices: list[str] = []
    if not decimal and width == 1 and values and all(_THREE_DECIMALS.fullmatch(cell) for _, cell in values):
        decimal = "."  # as NumPy's %.3f. With one column there is no semicolon to speak for German thousands
        if all(spelled(cell, ",") for _, cell in values):
            notices.append(f"{name} was read on the view that its points are decimal marks.")
    layout = Layout(name, separator, decimal or _decimal_mark(name, values, separator), margin + labels, width - labels)
    headers = [row for row in headings if len(row) >= layout.width]
    columns = _names(headers or [split(comment, separator)], layout.width, width)
    return Table(layout, head[start:], rest, bool(headers), columns, slice(margin, margin + labels), comments, notices)


def _uncommented(lines: Iterator[Line], comments: deque[Line]) -> Iterator[Line]:
    for line in lines:
        if _is_comment(line.text):
            comments.append(line)
        else:
            yield line


def _first_damaged_row(rows: list[list[str]], start: int, width: int) -> int:
    """Right under the header, a label with no number beside it is a row of NaN, and no further heading."""
    header = next((n for n in range(start) if len(rows[n]) == width), start)
    if width == 1 or header + 1 >= start or not all(any(map(is_label, rows[n][:1])) for n in (header + 1, start)):
        return start
    row, labels = rows[header + 1], len(list(takewhile(is_label, rows[start])))
    has_slip = not rows[header][0] and any(re.search(r"\d[.,]\d", cell) for cell in row[labels:])
    is_last = all(len(other) <= labels for other in rows[header + 1 : start])
    return header + 1 if is_last or has_slip else start


def _names(headers: list[list[str]], count: int, width: int) -> list[str] | None:
    """Those of the last `count` columns. A line further up is added as long as they are not distinct."""
    levels = [row[-count:] for row in reversed(headers) if count <= len(row) <= width]
    for depth in range(1, len(levels) + 1):
        names = [" ".join(reversed(parts)) for parts in zip(*levels[:depth], strict=True)]
        if len(set(names)) == count or depth == len(levels):
            return names
    return None


def _is_header_of_numbers(lines: list[Line], rows: list[list[str]], above: list[list[str]]) -> bool:
    """Whether the first line is quoted, as R writes names, or is the inner level of a header whose names repeat."""
    if len(lines) < 2:
        return False
    if _QUOTED_NUMBERS.fullmatch(lines[0].text) and not any(line.text.rstrip().endswith('"') for line in lines[1:]):
        return True
    outer = [cell for cell in above[-1] if cell] if above else []
    if len(set(outer)) == len(outer) or len(above[-1]) != len(rows[0]):
        return False
    inner = rows[0][-len(outer) :]
    corner = rows[0][0] if len(inner) < len(rows[0]) else ""
    is_labelled = is_value(corner) or (corner and not above[-1][0]) or counts([row[0] for row in rows if row])
    is_distinct = len(set(zip(outer, inner, strict=True))) == len(outer)
    if is_labelled or not is_distinct or not all(map(str.isdecimal, inner)):  # then it is a row of data
        return False
    return is_exception(inner, [row[-len(outer) :] for row in rows[1:]])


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
    if named and head[0].text.startswith('"'):  # R's name for the column, and no title
        return True
    if texts[0] == "0" or any(re.search(r",0\d|^-0,", text) for text in texts):  # no integer is written 05 or -0
        return True
    if len(texts) > 1 and counts([text.partition(",")[0] for text in texts]):
        return False
    integers = sum("," not in text for text in texts)
    return integers > 1 or (named and len(texts) > 2) or all(re.fullmatch(r"-?\d{1,3},\d{7,}", text) for text in texts)


def _separator(sample: list[Line], decimal: str | None) -> str:
    """The first separator under which the most lines are numbers."""

    def score(separator: str) -> tuple[int, int]:
        rows = [row for line in sample if len(row := split(line.text[:4000], separator)[:50]) > 1]
        if separator == SPACE and any(cell.endswith(",") for row in rows for cell in row):
            return 0, 0
        if separator == decimal and not any('"' in line.text for line in sample):
            return 0, 0
        if separator == "," and all(_AFTER_LABELS.match(line.text) for line in sample):
            return 0, 0
        values = sum(all(not cell or _is_one_value(cell) for cell in row[1:-1] or row[1:]) for row in rows)
        starts = sum(not is_value(row[0]) or _is_one_value(row[0]) for row in rows)
        return values + starts, len(rows)

    return max(_SEPARATORS, key=score)


def _require_whole_labels(name: str, sample: list[Line]) -> None:
    """In `bias 1,5`, the comma may end a label or stand in a number. Labels that count leave no doubt."""
    found = [match for line in sample if (match := re.fullmatch(r"[^\W\d][^,]* (-?\d+),\d+(e[+-]?\d+)?", line.text))]
    if len(found) >= max(2, len(sample) - 1) and not all(int(b[1]) == int(a[1]) + 1 for a, b in pairwise(found)):
        raise InputError(
            f"{name}:{sample[-1].number}: cannot tell whether the comma in {shortened(sample[-1].text)} is a decimal "
            f"mark. {_say_which_mark()}"
        )


def _is_one_value(cell: str) -> bool:
    return bool(MISSING.fullmatch(cell) or spelled(cell, ".") or spelled(cell, ","))


def _is_heading(row: list[str], below: list[list[str]], width: int) -> bool:
    """Whether a line is a title or a header. A row of numbers with a slip in it must not pass for one."""
    if not row:  # in a single column this is a NaN, unless the name is still to come
        return width > 1 or any(map(is_label, below[0][:1]))
    if not any(map(is_value, row)):
        is_layer = re.match(r"\d+\.[A-Za-z_]{2}", row[0])  # as PyTorch's 0.weight
        return width > 1 or bool(is_layer) or not re.search(r"^[+-]?\.?\d|\d[.,]\d", row[0])
    if len(row) != width:
        return any(map(is_label, row[:1])) and is_value(below[-1][0] if below[-1] else "") or _names_columns(row, below)
    numbered = list(takewhile(str.isdecimal, cells := row[not row[0] :]))
    added = [len(cell) > 1 and cell.isidentifier() and is_label(cell) for cell in cells[len(numbered) :]]
    if numbered[:2] == ["0", "1"] and counts(numbered) and added and all(added):  # a frame that gained a column
        return True
    if is_value(row[0]):
        return False
    if any(row[: _corners(row)]):
        return True
    return (not row[0] or not any(map(is_label, below[0][:1]))) and _names_columns(row[1:], below, has_corner=True)


def _names_columns(cells: list[str], below: list[list[str]], has_corner: bool = False) -> bool:
    """Whether numbers above a table with an index are its column names."""
    if len(cells) + 1 not in map(len, below[:8]):
        return False
    index = [row[0] for row in below if row]
    if (
        has_corner
        and len(index) > 3
        and len(set(cells)) == len(cells) > 1
        and all(spelled(cell, ".") for cell in cells)
    ):
        has_index = len(set(whole(index))) == len(index) or all(map(is_label, index))
        if has_index and ((index[0] == "0" and counts(index)) or is_exception(cells, [row[1:] for row in below])):
            return True  # what is left of the columns when some are dropped
    cells = whole(cells)
    if cells == ["1"]:
        return len(index) > 1 and counts(index)
    rising = len(cells) > 1 and cells == sorted(set(cells), key=float)
    return counts(sorted(cells, key=float)) or (rising and cells[: len(below)] == index)


def _announced_index(header: list[str], width: int, separator: str) -> int:
    """The number of index columns. pandas and R leave the corner empty, or leave it out."""
    if len(header) == width - 1:
        return all(header) and (width > 2 or (separator in (SPACE, "\t") and header[0] in ("0", "1", "x", "V1")))
    return len(header) == width and (_corners(header) or counts(header[1:]))


def _corners(header: list[str]) -> int:
    """A frame that is saved, read and saved again gains an index each time."""
    return len(list(takewhile(_CORNER.fullmatch, header[:-1])))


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
                f"{name}:{line}: {cell!r} could be {spelled(cell, '.')} or {spelled(cell, ',')}. {_say_which_mark()}"
            )
    return usual if marked else "."


def _say_which_mark() -> str:
    return f"Say which mark is the decimal one with {option('decimal', 'point')} or {option('decimal', 'comma')}"
