"""Boxes as one line of Unicode."""

import unicodedata

from .alphabet import ACCENTS, FONTS, SIGNS, SUBSCRIPTS, SUPERSCRIPTS
from .boxes import (
    DOT,
    PARTIAL,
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
    head_of,
    is_kind,
    items_of,
)

FENCES = {r"\lvert": "|", r"\rvert": "|", r"\lVert": "‖", r"\rVert": "‖", ".": ""} | SIGNS
_VULGAR = {"1/2": "½", "1/4": "¼", "3/4": "¾"}


def to_text(box: Box) -> str:
    match box:
        case Glyph():
            return box.text
        case Name(_, body):
            return _spelled(body)
        case Row(items):
            return _row(items)
        case Quotient(top, bottom):
            plain = not any(is_kind(item, "binary") or _is_open_ended(item) for item in items_of(top))
            if items_of(bottom)[0] == PARTIAL:
                return f"{to_text(top)}/{to_text(bottom)}"
            text = f"{to_text(top) if plain else f'({to_text(top)})'}/{_grouped(bottom)}"
            return _VULGAR.get(text, text)
        case Root(body):
            return "√" + _grouped(body)
        case Table(rows):
            return "[" + "; ".join(", ".join(map(to_text, cells)) for cells in rows) + "]"
        case Styled(command, body):
            text = _spelled(body)
            if command in ACCENTS:
                return "".join(character + ACCENTS[command][0] for character in text)
            return in_font(text, command)
        case Script(base, below, above):
            return _spelled(base) + _script(below, "_", SUBSCRIPTS) + _script(above, "^", SUPERSCRIPTS)
        case Fence(body, opening, closing):
            return FENCES.get(opening, opening) + to_text(body) + FENCES.get(closing, closing)


def in_font(text: str, command: str) -> str:
    """The letters of a mathematical font, where Unicode has them."""
    return "".join(_letter_in_font(letter, FONTS[command]) for letter in text) if FONTS[command] else text


def _letter_in_font(letter: str, font: str) -> str:
    name = unicodedata.name(letter, "").removeprefix("LATIN ").removeprefix("GREEK ").replace("LETTER ", "")
    for candidate in (f"MATHEMATICAL {font} {name}", f"{font} {name}"):
        try:
            return unicodedata.lookup(candidate)
        except KeyError:
            continue
    return letter


def _spelled(box: Box) -> str:
    return "".join(map(to_text, items_of(box)))


def _grouped(box: Box) -> str:
    items = items_of(box)
    is_call = len(items) == 2 and isinstance(items[1], Fence) and not is_kind(items[0], "sign")
    single = is_call or (len(items) == 1 and not isinstance(box, Quotient))
    return to_text(box) if single else f"({to_text(box)})"


def _script(box: Box | None, mark: str, small: dict[str, str]) -> str:
    if box is None:
        return ""
    text = to_text(box)
    if all(character in small for character in text.replace(" ", "")):
        return "".join(small[character] for character in text.replace(" ", ""))
    if text in ("*", "∗", "⋆", "†") and mark == "^":
        return text
    return mark + (text if len(text) == 1 or (text.isalnum() and mark == "_") else f"({text})")


def _is_open_ended(box: Box) -> bool:
    return isinstance(box, Quotient) or is_kind(head_of(box), "large")


def _is_fence(box: Box | None) -> bool:
    return box is not None and isinstance(head_of(box), Fence)


def _row(items: tuple[Box, ...]) -> str:
    pieces = []
    for position, item in enumerate(items):
        before = items[position - 1] if position else None
        after = items[position + 1] if position + 1 < len(items) else None
        text = to_text(item)
        if item == TIMES:
            text = " "
        elif is_kind(item, "binary", "relation"):
            text = f" {text} "
        elif isinstance(item, Quotient):
            in_product = TIMES in (before, after) or DOT in (before, after) or isinstance(after, Fence)
            text = f"({text})" if in_product and len(text) > 1 else text
        elif is_kind(item, "comma") or _is_open_ended(item) or (is_kind(item, "function") and not _is_fence(after)):
            text += " "
        pieces.append(text)
    return "".join(pieces)
