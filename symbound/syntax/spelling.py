"""Lexemes for numbers, words and letters in a font, however they were typed."""

import re

from symbound.syntax import vocabulary
from symbound.syntax.alphabet import FONTS, GREEK
from symbound.syntax.lexemes import Lexeme, Span
from symbound.syntax.limits import MAX_DIGITS
from symbound.syntax.pieces import Cursor, Piece

_LONGEST_WORD = 11
_UPRIGHT = re.compile(r"\\mathrm\{([A-Za-z])\}")
_BACKSPACES = (r"\!", r"\hspace", r"\kern", r"\mkern")
_MOST_PIECES = 24
_OVERPRINTED = re.compile(
    r"(?:\\!|\\hspace\*?\{-[\d.]+[a-z]{2}\}|\\m?kern-[\d.]+[a-z]{2})+"
    r"(?:(?:\\(?:mathrm|text|textrm|mbox)\{|\{\\rm)(?P<letter>[EPRN1lI])\}|(?P<bare>[EPRN1lI]))"
)
_WORDS_IN_ANY_FONT = re.compile("[Vv]ar|[Cc]ov|KL|kl|Pr(ob)?|[Pp]ro[xj]|diag|dom|rank|si?gn|vec|Reg(ret)?")
_CALLIGRAPHIC_LAWS = ("MN", "NW", "IW", "NIW", "NG", "IG", "GP", "LN", "CN")  # one name, and no product


def is_digit(text: str) -> bool:
    return len(text) == 1 and "0" <= text <= "9"


def number(cursor: Cursor, piece: Piece) -> list[Lexeme]:
    if not (is_digit(piece.text) or (piece.text == "." and is_digit(cursor.glued()))):
        return []
    digits = piece.text
    if digits == "." and not piece.gap and cursor.position > 1 and is_digit(cursor.pieces[cursor.position - 2].text):
        raise piece.unread(r"this is a decimal point or a product: write `0.` or `\cdot`")
    while is_digit(cursor.glued()) or (cursor.glued() == "." and "." not in digits[:500] and is_digit(cursor.glued(1))):
        digits += cursor.take(piece).text
    if len(digits) > MAX_DIGITS:
        raise piece._replace(text=digits).unread(f"a number has at most {MAX_DIGITS} digits")
    if cursor.glued() in ("e", "E") and is_digit(cursor.glued(2 if cursor.glued(1) in ("+", "-") else 1)):
        raise piece.unread(r"this e is a power of ten or a factor: write `\cdot 10^{..}` or `\cdot e`")
    return [Lexeme("NUMBER", digits, piece.span)]


def double_struck(cursor: Cursor, piece: Piece) -> list[Lexeme]:
    r"""𝔼 as `I\!E` and 𝟙 as `1\!\!1`, which print one letter over another."""
    if cursor.peek() not in _BACKSPACES or not (found := _OVERPRINTED.match(cursor.ahead(_MOST_PIECES))):
        return []
    letter = found["letter"] or found["bare"]
    if (piece.text == "1") != (letter in "1lI"):
        return []
    cursor.position += next(count for count in range(_MOST_PIECES + 1) if len(cursor.ahead(count)) >= found.end())
    return [Lexeme("NAME", rf"\mathbb{{{'1' if piece.text == '1' else letter}}}", piece.span)]


def letters_ahead(cursor: Cursor, piece: Piece) -> str:
    """The letters that stand close together from this one on."""
    word = piece.text
    while len(word) < _LONGEST_WORD and cursor.glued(len(word) - 1).isalpha():
        word += cursor.peek(len(word) - 1)
    return word


def bare_word(cursor: Cursor, piece: Piece, text: str) -> list[Lexeme]:
    """An operator, a Greek letter or a keyword that is typed with no backslash."""
    after = cursor.peek(len(text) - 1)
    is_called = after in ("(", "[", r"\{") or bool(vocabulary.SIZED.fullmatch(after) and after != r"\right")
    is_whole = piece.gap or cursor.position < 2 or not cursor.pieces[cursor.position - 2].text.isalpha()
    has_operand = after.isalnum() or after[1:] in GREEK or (after == "|" and text != "tr")
    is_apart = (piece.gap or cursor.position == 1) and not cursor.glued(len(text) - 1)
    is_keyword = text.islower() and text != "so" and (text == "and" or vocabulary.KEYWORD.fullmatch(text))
    if (is_called and vocabulary.BARE_WORD.fullmatch(text)) or (
        is_whole and has_operand and vocabulary.BARE_OPERATOR.fullmatch(text)
    ):
        lexemes = word(text, piece.span)
    elif is_whole and text in GREEK and len(text) > 3:  # `mu` and `xi` may be products
        lexemes = [Lexeme("NAME", "\\" + text, piece.span)]
    elif is_apart and is_keyword and (after or (len(text) > 2 and text != "and")):
        lexemes = [Lexeme("AND" if text == "and" else "PROSE", text, piece.span, words=text)]
    else:
        return []
    cursor.position += len(text) - 1
    return lexemes


def word(text: str, span: Span) -> list[Lexeme]:
    if text == "logdet":
        return word("log", span) + word("det", span)
    if text in vocabulary.WORDS:
        return [Lexeme("OPERATOR", vocabulary.WORDS[text], span)]
    return [Lexeme("NAME", rf"\mathrm{{{text}}}", span)]


def upright(cursor: Cursor, command: Piece, parts: list[Piece]) -> list[Lexeme] | None:
    """What a command such as `\\text` has just taken. None for mathematics in an upright font."""
    parts = parts[1:] if parts[1:] and parts[0].text == r"\rm" else parts
    content = "".join(" " * part.gap + (" " if part.text in vocabulary.SPACES else part.text) for part in parts)
    text = re.sub(r"^arg\s+(?=max|min)", "arg", content.strip())
    text = re.sub(r"^\{([A-Za-z]+)\}$", r"\1", text)
    is_a_label = command.text in vocabulary.QUOTED and re.fullmatch(r"[a-z]+(,[a-z]+)+", text)
    if is_a_label or re.fullmatch(r"[A-Za-z][A-Za-z0-9]*(?:[-.][A-Za-z]+)*\.?", text):
        if (
            text == "and"
            or vocabulary.KEYWORD.fullmatch(text)
            or (len(text) > 2 and _is_spaced(cursor, command, parts))
        ):
            return [Lexeme("AND" if text == "and" else "PROSE", text, command.span)]
        is_differential = command.text == r"\mathrm" and text in ("dx", "dy", "dz", "dt", "ds", "du")
        return [lexeme for part in (text if is_differential else [text]) for lexeme in word(part, command.span)]
    if command.text in (r"\mathrm", r"\operatorname", r"\mathop") and not re.fullmatch(
        r"[a-z]{2,}( +[a-z]{2,})+", text
    ):
        return None
    if text in (",", ";"):
        return [Lexeme("SEPARATOR", text, command.span)]
    return [Lexeme("PROSE", text, command.span)] if text.strip(".,;") else []


def _is_spaced(cursor: Cursor, command: Piece, parts: list[Piece]) -> bool:
    r"""Whether blanks set the text just taken apart, as in `\text{Let } x` and `x = 0 \text{ initially}`."""
    if command.text not in (r"\text", r"\mbox", r"\textrm"):
        return False
    following, before = cursor.peek(), cursor.pieces[max(cursor.position - len(parts) - 4, 0)].text
    is_followed = cursor.pieces[cursor.position - 1].gap > 0 and (following.isalnum() or following[1:] in GREEK)
    is_after_a_value = before.isalnum() or before[1:] in GREEK or before in ")]}"
    return is_followed or (parts[0].gap > 0 and is_after_a_value and following in ("", ",", ".", *vocabulary.ROW_ENDS))


def styled(command: str, lexemes: list[Lexeme], span: Span) -> list[Lexeme]:
    """A font applies to each letter. It stands inside the accents, so that both orders give one name."""
    font = "mathrm" if command == r"\mathrm" else FONTS[command[1:]]
    letters = "".join(lexeme.text for lexeme in lexemes)
    is_text = font in ("mathrm", "mathsf", "mathtt", "") or letters in vocabulary.WORDS
    is_text |= _WORDS_IN_ANY_FONT.fullmatch(letters) is not None
    is_text |= font == "mathcal" and letters in _CALLIGRAPHIC_LAWS
    if is_text and len(letters) > 1 and letters.isalpha():
        return word(letters, span)
    result = []
    for lexeme in lexemes:
        if font == "mathbf" and lexeme.kind == "NAME" and (upright := _UPRIGHT.fullmatch(lexeme.text)):
            lexeme = lexeme._replace(text=upright[1])  # bold and upright is what \mathbf prints
        # The inner font prints.
        is_set = font == "mathrm" and lexeme.text.startswith((r"\mathbb", r"\mathcal", r"\mathbf"))
        # It leaves Greek letters as they are, and the digits of a formula.
        is_set |= font == "mathrm" and (lexeme.text[1:] in GREEK or (lexeme.kind == "NUMBER" and len(lexemes) > 2))
        if (
            font
            and not is_set
            and (lexeme.kind == "NAME" or lexeme.text in ("0", "1"))
            and f"\\{font}" not in lexeme.text
        ):
            wrapped = re.sub(r"[^{}]+(?=\}*$)", lambda match: f"\\{font}{{{match[0]}}}", lexeme.text, count=1)
            lexeme = lexeme._replace(kind="NAME", text=wrapped)
        result.append(lexeme)
    return result
