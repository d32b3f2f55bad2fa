"""Boxes as MathML Core, which browsers set with no script and no network."""

import unicodedata
from html import escape

from .alphabet import ACCENTS
from .boxes import (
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
    head_of,
    is_kind,
    is_tall,
    items_of,
)
from .text import FENCES, in_font, to_text

_TIGHT = 'symmetric="true" lspace="0" rspace="0"'
_WORD_SPACE = '<mspace width="0.33em"/>'
_THIN = '<mspace width="0.17em"/>'


def to_mathml(box: Box) -> str:
    """One element."""
    match box:
        case Glyph():
            return _glyph(box)
        case Name(_, body):
            return to_mathml(body)
        case Row(items):
            return f"<mrow>{_row(items)}</mrow>"
        case Quotient(top, bottom):
            return f"<mfrac>{to_mathml(top)}{to_mathml(bottom)}</mfrac>"
        case Root(body):
            return f"<msqrt>{to_mathml(body)}</msqrt>"
        case Table(rows):
            lines = "".join(
                f"<mtr>{''.join(f'<mtd>{to_mathml(cell)}</mtd>' for cell in cells)}</mtr>" for cells in rows
            )
            return f"<mrow>{_fence('[', True)}<mtable>{lines}</mtable>{_fence(']', True)}</mrow>"
        case Styled(command, body) if command in ACCENTS:
            accent = f'<mo stretchy="false">{_ACCENT_MARKS.get(command, ACCENTS[command][1])}</mo>'
            if command == r"\underline":
                return f'<munder accentunder="true">{to_mathml(body)}{accent}</munder>'
            return f'<mover accent="true">{to_mathml(body)}{accent}</mover>'
        case Styled(command, body):
            if not all(isinstance(item, Glyph) for item in items_of(body)):
                return to_mathml(body)
            text = in_font("".join(map(to_text, items_of(body))), command)
            return f'<mi mathvariant="normal">{escape(text)}</mi>'
        case Script(base, below, above):
            stacked = isinstance(base, Glyph) and base.text in ("∑", "∏")
            tags = ("munder", "mover", "munderover") if stacked else ("msub", "msup", "msubsup")
            tag = tags[0 if above is None else 1 if below is None else 2]
            scripts = "".join(to_mathml(part) for part in (below, above) if part is not None)
            if isinstance(base, Fence) and not is_tall(base) and base.close != ".":  # as TeX does, or they sit too high
                inside = _fence(base.open, False) + to_mathml(base.body)
                return f"<mrow>{inside}<{tag}>{_fence(base.close, False)}{scripts}</{tag}></mrow>"
            return f"<{tag}>{to_mathml(base)}{scripts}</{tag}>"
        case Fence(body, opening, closing):
            grows = is_tall(body)
            return f"<mrow>{_fence(opening, grows)}{to_mathml(body)}{_fence(closing, grows)}</mrow>"


_ACCENT_MARKS = {r"\hat": "ˆ", r"\widehat": "ˆ", r"\tilde": "˜", r"\widetilde": "˜"}


def _fence(delimiter: str, grows: bool) -> str:
    text = escape(FENCES.get(delimiter, delimiter))
    return f'<mo stretchy="{str(grows).lower()}" {_TIGHT}>{text}</mo>' if text else ""


def _glyph(glyph: Glyph) -> str:
    text = escape(glyph.text)
    match glyph.kind:
        case "letter":
            upright = unicodedata.name(glyph.text[:1] or " ", "").startswith("GREEK CAPITAL")  # as TeX sets them
            return f'<mi mathvariant="normal">{text}</mi>' if upright else f"<mi>{text}</mi>"
        case "number":
            return f"<mn>{text}</mn>"
        case "function":
            return f'<mi mathvariant="normal">{text}</mi>'
        case "words":
            return f"<mtext>{text.replace(' ', '&#160;')}</mtext>"
        case "space":
            return _WORD_SPACE if glyph == SPACE else _THIN if glyph.text else "<mrow></mrow>"
        case "sign":
            return f'<mo stretchy="false" lspace="0" rspace="0">{text}</mo>'
        case "bracket":  # one half of a pair that a line break has parted
            size = "2.4em" if "igg" in glyph.latex else "1.2em"
            return f'<mo stretchy="true" {_TIGHT} minsize="{size}" maxsize="{size}">{text}</mo>'
        case "large":
            return f"<mo>{text}</mo>"
    return f'<mo form="infix" stretchy="false">{text}</mo>'


def _row(items: tuple[Box, ...]) -> str:
    pieces: list[str] = []
    previous: Box | None = None
    for item in items:
        head = head_of(item)
        if item != TIMES:
            after_function = previous is not None and is_kind(previous, "function") and not isinstance(head, Fence)
            if after_function or (previous == TIMES and is_kind(head, "function")):
                pieces.append(_THIN)
            pieces.append(to_mathml(item))
        previous = item
    return "".join(pieces)
