"""The Markdown cells of a notebook. Its code is never run."""

import json
import json.scanner
from collections.abc import Iterator
from typing import Any

from symbound.errors import InputError
from symbound.source.files import tidy
from symbound.source.lexer import Source
from symbound.source.limits import MAX_TEXT_BYTES


class _String(str):
    line: int  # of the file


class _Decoder(json.JSONDecoder):
    """Notes the line of each string, so that `file:line` leads an editor to the row."""

    def __init__(self) -> None:
        super().__init__(strict=False)
        self._offset, self._line = 0, 1
        self.parse_string = self._string
        self.scan_once = json.scanner.py_make_scanner(self)  # type: ignore[attr-defined]

    def _string(self, text: str, start: int, strict: bool) -> tuple[str, int]:
        value, end = json.decoder.scanstring(text, start, strict)  # type: ignore[attr-defined]
        self._line += text.count("\n", self._offset, start)
        self._offset = start
        string = _String(value)
        string.line = self._line
        return string, end


def markdown_cells(file: str, text: str) -> Iterator[Source]:
    size = 0
    for number, cell in enumerate(_cells(file, text), 1):
        if not isinstance(cell, dict):
            raise InputError(f"{file}: cell {number} is not a notebook cell")
        if cell.get("cell_type") != "markdown":
            continue
        pieces = cell.get("source", [])
        pieces = pieces if isinstance(pieces, list) else [pieces]
        if not all(isinstance(piece, _String) for piece in pieces):
            raise InputError(f"{file}: the source of cell {number} is not text")
        texts = [tidy(piece.encode("utf-8", "replace").decode()) for piece in pieces]
        size += sum(map(len, texts))
        if size > MAX_TEXT_BYTES:
            raise InputError(f"{file}: the Markdown cells are larger than the limit of {MAX_TEXT_BYTES // 10**6} MB")
        # A line stands where it ends, and the last one in the last string.
        lines = [piece.line for piece, tidied in zip(pieces, texts, strict=True) for _ in range(tidied.count("\n"))]
        if pieces:
            yield Source(file, "".join(texts), number, [*lines, pieces[-1].line])


def _cells(file: str, text: str) -> list[Any]:
    try:
        notebook = _Decoder().decode(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{file}:{error.lineno}: this is not a notebook: its JSON is broken ({error.msg})") from None
    except (RecursionError, ValueError):
        raise InputError(f"{file}: this is not a notebook: its JSON is too deep, or has too long a number") from None
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise InputError(f"{file}: this is not a notebook of format 4: it has no list of cells")
    return notebook["cells"]
