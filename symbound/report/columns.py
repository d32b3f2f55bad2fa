"""Text in the cells of a terminal: its width, where it breaks, and matrices side by side."""

import math
import re
import unicodedata
from itertools import pairwise

from symbound.printing.text import to_text

from .notes import Value

_SIGNS = frozenset("=+−≤≥<>≠≻⪰≺⪯∈") | {":="}
_DIFFERENTIAL = re.compile(r"d[^\Wo]′?\)?")
_WORD = re.compile(r"(?!log|det|exp|tr\b)[A-Za-z][a-z]+")


def cells(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def wrap(text: str, width: int, taken: int, indent: int) -> list[str]:
    """Lines of `width` cells, of which `taken` are used on the first and `indent` on the others."""
    words = text.split(" ")
    costs, sizes = _costs(words, is_prose=text.endswith(".")), list(map(cells, words))
    rows: list[str] = []
    start = 0
    while start < len(words):
        room = max(width - (indent if rows else taken), 20)
        end, used, least = start + 1, -1, math.inf
        for last in range(start, len(words)):
            if (used := used + 1 + sizes[last]) > room:
                break
            if (cost := costs[last] + (room - used) / room) <= least:
                end, least = last + 1, cost
        rows.append(" ".join(words[start:end]).strip())
        start = end
    return rows


def _costs(words: list[str], is_prose: bool) -> list[float]:
    """Of a break after each word, in empty lines. A list breaks after a semicolon, and a formula before a sign."""
    is_list = not is_prose and any(word.endswith(";") for word in words)
    costs: list[float] = []
    brackets: list[int] = []
    for word, following in pairwise(words):
        for bracket in re.findall(r"[\^_]?[(\[]|[)\]]", word):
            brackets[-1:] = [] if bracket in ")]" else [*brackets[-1:], 4 if bracket[0] in "^_" else 1]
        depth = sum(brackets)  # a script counts as several brackets
        if word.endswith(";"):
            cost = 0.0
        elif following in _SIGNS:
            cost = 0.3 if is_prose else 0.2 * depth
        elif word not in _SIGNS and (is_prose or _WORD.match(word) or _WORD.match(following)):
            cost = 0.0
        else:
            cost = 0.6 + 0.2 * depth
        costs.append(cost + 0.8 * (is_list and not word.endswith(";")))
        costs[-1] += 0.5 * bool(_DIFFERENTIAL.fullmatch(following))
    return [*costs, -1.0]


def _block(value: Value) -> list[str]:
    name = f"{to_text(value.name)} = "
    if value.is_scalar:
        return [name + value.rows[0][0]]
    widths = [max(map(len, column)) for column in zip(*value.rows, strict=False)]
    sides = ["[]"] if len(value.rows) == 1 else ["⎡⎤", *["⎢⎥"] * (len(value.rows) - 2), "⎣⎦"]
    return [
        (" " * cells(name) if n else name) + left + "  ".join(map(str.rjust, entries, widths)) + right
        for n, (entries, (left, right)) in enumerate(zip(value.rows, map(tuple, sides), strict=True))
    ]


def side_by_side(values: list[Value], room: int) -> list[str]:
    done: list[str] = []
    rows: list[str] = []
    for block in map(_block, values):
        used = max(map(cells, rows), default=-4) + 4
        if rows and used + cells(block[0]) > room:
            done, rows, used = done + rows, [], 0
        rows += [""] * (len(block) - len(rows))
        for n, text in enumerate(block):
            rows[n] += " " * (used - cells(rows[n])) + text
    return done + rows
