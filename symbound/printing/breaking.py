"""Breaking a long formula into lines, also inside a bracket, a root or a fraction. Widths are in ems."""

from .boxes import (
    COMMA,
    DOTS,
    MINUS,
    PLUS,
    SLASH,
    SPACE,
    TIMES,
    Box,
    Fence,
    Glyph,
    Name,
    Quotient,
    Root,
    Row,
    Script,
    Styled,
    Table,
    is_kind,
    is_tall,
    items_of,
    row,
)
from .names import words
from .text import FENCES

MOST_LINES = 40
MOST_MEASURED = 20_000
MOST_LEVELS = 6  # of brackets that are parted
INDENT = 1.0  # of each line after the first
STUB = 4.0  # a last line that is shorter looks lost
WIDEST, DEEPEST = 150.0, 40  # past these, TeX runs out of room even to measure a line

_ONE, _TWO = Glyph("1", "1", "number"), Glyph("2", "2", "number")
_CROSS = Glyph(r"\times", "×", "binary")
_SPACING = {"binary": 1.23, "relation": 1.34, "comma": 0.45, "large": 1.5, "bracket": 0.8}


# By the identity of a bracket, which the entry keeps alive. Breaking a line measures each level many times.
_measured: dict[tuple[int, bool], tuple[Fence, float]] = {}


def width(box: Box, small: bool = False) -> float:
    """An estimate for Computer Modern, a little on the wide side."""
    match box:
        case Glyph(latex, text, kind):
            if kind in _SPACING:
                return 0.8 if small and kind != "comma" else _SPACING[kind]
            if kind == "function":  # upright letters are narrower
                return sum(0.4 if letter in "rst" else min(_advance(letter), 0.85) for letter in text) + 0.17
            return sum(map(_advance, text)) + 4.5 * latex.count("U+")
        case Name(_, body) | Styled(_, body):
            return width(body, small) * (1.12 if isinstance(box, Styled) else 1)
        case Row(items):
            return sum(width(item, small) for item in items)
        case Quotient(top, bottom):
            return max(_width_in_fraction(top, small), _width_in_fraction(bottom, small)) + 0.25
        case Root(body):
            return width(body, small) + 1.05
        case Table(rows):
            return sum(max(map(width, column)) + 1 for column in zip(*rows, strict=True)) + 0.5
        case Fence():
            return _width_of_fence(box, small)
        case Script(base, below, above):
            scripts = 0.8 * max(width(part, True) for part in (below, above) if part is not None)
            if isinstance(base, Glyph) and base.text in ("∑", "∏"):
                return max(1.5, scripts) + 0.2
            return width(base, small) + scripts + (-0.4 if is_kind(base, "large") else 0.05)


def _width_of_fence(fence: Fence, small: bool) -> float:
    if not (known := _measured.get((id(fence), small))):
        if len(_measured) > MOST_MEASURED:
            _measured.clear()
        known = _measured[id(fence), small] = fence, width(fence.body, small) + (1.75 if is_tall(fence) else 0.8)
    return known[1]


def _width_in_fraction(box: Box, small: bool) -> float:
    """There TeX sets a further fraction smaller, and the brackets round it too."""
    return sum(width(item, small) * (0.85 if is_tall(item) else 1) for item in items_of(box))


def _advance(character: str) -> float:
    if character in "|′ .ilj":
        return 0.34
    if character in "mwMW∞…%&#@":
        return 1.05
    if character.isdigit() or character in "Icdeorstzηθδϵ":
        return 0.5
    return 0.8 if character.isupper() or character in "−⊤∗<>=+" else 0.56


def depth(box: Box) -> int:
    parts = box.items if isinstance(box, Row) else [part for part in box if isinstance(part, tuple)]
    return (not isinstance(box, Row)) + max(map(depth, parts), default=0)  # type: ignore[arg-type]


def broken(box: Box, room: float) -> list[Box]:
    """Lines that fit into `room` wherever the formula has a place to break."""
    pieces = _opened(box, room - INDENT - 1.3, 0) if width(box) > room else [(box, 0)]
    widths = [width(piece) for piece, _ in pieces]
    lines: list[Box] = []
    start = 0
    while start < len(pieces):
        if len(lines) == MOST_LINES:
            return [*lines, DOTS]
        lead = [_CROSS] if lines and pieces[start][0] == TIMES else []
        end = _line_end(pieces, widths, start, room - (INDENT if lines else 0) - 1.3 * len(lead))
        line = row(*lead, *(piece for piece, _ in pieces[start:end]))
        lines.append(line if width(line) < WIDEST and depth(line) < DEEPEST else words("(too large to show)"))
        start = end
    return lines


def _line_end(pieces: list[tuple[Box, int]], widths: list[float], start: int, room: float) -> int:
    """The best break is before a sign, outside brackets, and late in the line, but leaves more than a stub."""
    best, least, used, total = None, 0.0, widths[start], sum(widths[start:])
    for position in range(start + 1, len(pieces)):
        if used > room and best is not None:
            return best
        piece, level = pieces[position]
        is_sign = piece in (PLUS, MINUS, SPACE) or is_kind(piece, "relation") or pieces[position - 1][0] == COMMA
        if (is_sign or piece == TIMES or is_kind(piece, "binary")) and used > 2:
            cost = 0.25 * level + (0 if is_sign else 0.6) + abs(room - used) / room
            cost += 0.3 * (total - used < STUB)
            if best is None or cost <= least:
                best, least = position, cost
        used += widths[position]
    return best if used > room and best is not None else len(pieces)


def _opened(box: Box, room: float, level: int) -> list[tuple[Box, int]]:
    """The items with their depth in brackets. One that fits on no line is rewritten so that it can be parted."""
    pieces: list[tuple[Box, int]] = []
    for item in items_of(box):
        if level >= MOST_LEVELS or width(item) <= room - (1.6 if level else 0):
            pieces.append((item, level))
            continue
        match item:
            case Fence():
                pieces += _parted(item, room, level)
            case Script(Fence() as fence, below, above):
                *inside, (closing, _) = _parted(fence, room, level)
                pieces += [*inside, (Script(closing, below, above), level)]
            case Root(body):
                pieces += _opened(Script(Fence(body, "[", "]"), None, row(_ONE, SLASH, _TWO)), room, level)
            case Quotient(top, bottom) if width(bottom) < room / 2:
                pieces += _opened(row(Quotient(_ONE, bottom), Fence(top)), room, level)
            case Quotient(top, bottom):
                reciprocal = Script(Fence(bottom), None, row(Glyph("-", "−", "sign"), _ONE))
                pieces += _opened(row(Fence(top), TIMES, reciprocal), room, level)
            case _:
                pieces.append((item, level))
    return pieces


def _parted(fence: Fence, room: float, level: int) -> list[tuple[Box, int]]:
    size = r"\bigg" if is_tall(fence.body) else r"\big"
    opening = Glyph(f"{size}l{fence.open}", FENCES.get(fence.open, fence.open), "bracket")
    closing = Glyph(f"{size}r{fence.close}", FENCES.get(fence.close, fence.close), "bracket")
    return [(opening, level), *_opened(fence.body, room, level + 1), (closing, level)]
