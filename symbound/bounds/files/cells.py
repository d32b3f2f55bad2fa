"""The cells of a line of text, and the numbers in them."""

import csv
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from symbound.bounds.decimals import parse, shortened
from symbound.bounds.files.source import Line
from symbound.errors import InputError

SPACE = " "  # as a separator: any run of white space
_TYPOGRAPHY = str.maketrans({"−": "-", "–": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "’": "'", "\u200b": None})
_NUMBER = re.compile(r"[+-]?[.,]?\d[\d.,' ]*(?:[eEdD][+-]?\d+|/\d+)?", re.ASCII)
MISSING = re.compile(r"[+-]?(?:nan|inf|infinity|∞)|n/?a|<na>|null|none|#[a-z/0]+[!?]|#n/a|#+|[-?.]", re.IGNORECASE)
_GROUPED = {
    ".": re.compile(r"[+-]?[1-9]\d{0,2}(?:[,' ]\d{3})+(?:\.\d*)?"),
    ",": re.compile(r"[+-]?[1-9]\d{0,2}(?:[.' ]\d{3})+(?:,\d*)?"),
}


def split(text: str, separator: str) -> list[str]:
    if '"' not in text:
        cells = text.split(None if separator == SPACE else separator)
    else:
        text = " ".join(text.split()) if separator == SPACE else text
        try:
            cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
        except csv.Error:
            cells = [text]
    return [cell.translate(_TYPOGRAPHY).strip().strip("'") for cell in cells]


def is_value(cell: str) -> bool:
    """Whether a cell is meant as a number, be it a missing one."""
    return bool(_NUMBER.fullmatch(cell) or MISSING.fullmatch(cell))


def is_label(cell: str) -> bool:
    return bool(cell) and not is_value(cell)


def spelled(cell: str, decimal: str) -> str | None:
    """The number in Python's spelling, or None if the cell is none under this decimal mark."""
    if _GROUPED[decimal].fullmatch(cell):
        cell = re.sub("[,' ]" if decimal == "." else "[.' ]", "", cell)
    elif not _NUMBER.fullmatch(cell) or ("," if decimal == "." else ".") in cell or cell.count(decimal) > 1:
        return None
    return None if " " in cell or "'" in cell else cell.replace(",", ".").lower().replace("d", "e")


@dataclass(frozen=True)
class Layout:
    """Where the numbers stand in each line of a table."""

    name: str
    separator: str
    decimal: str
    first: int  # the columns before it are empty, or label the rows
    width: int  # the number of values in a row

    def numbers(self, lines: Sequence[Line], exact: bool) -> np.ndarray:
        """A row for each line, of floats or of Fractions."""
        if not exact and (quick := self._plain(lines)) is not None:
            return quick
        rows = [self._row(line, exact) for line in lines]
        return np.array(rows, dtype=object if exact else float).reshape(len(lines), self.width)

    def _plain(self, lines: Sequence[Line]) -> np.ndarray | None:
        """NumPy's parser, for lines that hold nothing unusual. What it does not take is read cell by cell."""
        separator = None if self.separator == SPACE else self.separator
        texts = [line.text for line in lines]
        if self.first:
            texts = [text.split(separator, self.first)[-1] for text in texts]
        if self.decimal == ",":
            if separator == "," or any("." in text for text in texts):
                return None
            texts = [text.replace(",", ".") for text in texts]
        with suppress(ValueError):
            if texts and all(texts):
                values = np.loadtxt(texts, delimiter=separator, comments=None, ndmin=2)
                if values.shape == (len(lines), self.width) and np.isfinite(values).all():
                    return values
        return None

    def _row(self, line: Line, exact: bool) -> list[float | Fraction]:
        cells = split(line.text, self.separator)[self.first :]
        while len(cells) > self.width and not cells[-1]:
            cells.pop()
        if len(cells) != self.width:
            raise InputError(
                f"{self.name}:{line.number}: {shortened(line.text.strip())} has {len(cells)} "
                f"value{'s' * (len(cells) != 1)}, where {self.width} {'is' if self.width == 1 else 'are'} expected"
            )
        return [self._value(cell, exact, line.number, column) for column, cell in enumerate(cells, self.first + 1)]

    def _value(self, cell: str, exact: bool, line: int, column: int) -> float | Fraction:
        try:
            if (text := spelled(cell, self.decimal)) is None:
                if not cell or MISSING.fullmatch(cell):
                    raise ValueError("is missing, NaN or infinite: every entry must be a finite number")
                if spelled(cell, "," if self.decimal == "." else "."):
                    raise ValueError(f"has another decimal mark than the {self.decimal!r} of the file's first lines")
                raise ValueError("is not a number")
            value = parse(text) if exact else float(parse(text) if "/" in text else text)
            if not exact and math.isinf(value):
                raise OverflowError
        except OverflowError:
            cause = "is too large for a float; ask for digits to have it read exactly"
        except ValueError as error:
            cause = str(error)
        else:
            return value
        raise InputError(f"{self.name}:{line}: in column {column}, {shortened(cell) if cell else 'the entry'} {cause}")
