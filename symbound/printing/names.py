"""The layout of a name. Names come from users: one that is not plain, harmless mathematics is shown as text."""

import re
from functools import lru_cache

from .alphabet import ACCENTS, COMMANDS, FONTS, FUNCTIONS, LETTERS, SIGNS, SPACES
from .boxes import COMMA, Box, Glyph, Name, Script, Styled, is_kind, items_of, row
from .escape import escape_latex

LONGEST_NAME = 200
_TOKEN = re.compile(r"\\text(?:rm|bf|it|sf)?\{[A-Za-z0-9 .,:+()/-]*\}|\\[A-Za-z]+|\\.|[^ ]", re.DOTALL)
_PRIME = Glyph("'", "′", "sign")


class _NotMathematics(Exception):
    pass


def words(text: str) -> Glyph:
    shown = "".join(character if character.isprintable() else "\ufffd" for character in text)
    return Glyph(rf"\text{{{escape_latex(shown)}}}", shown, "words")


@lru_cache(maxsize=4096)
def name_box(name: str) -> Box:
    if re.fullmatch(r"#[0-9]+", name):  # a variable that the kernel made up
        name = rf"\check{{u}}_{{{name[1:]}}}"
    if len(name) > LONGEST_NAME:
        return words(name[:LONGEST_NAME] + "…")
    spelled = "".join(c if c.isascii() or c not in COMMANDS else COMMANDS[c] + " " for c in name).strip()
    # Side by side, the letters of a word would read as a product.
    spelled = re.sub(r"^[A-Za-z][A-Za-z0-9]+", lambda word: rf"\mathrm{{{word[0]}}}", spelled)
    tokens = _TOKEN.findall(spelled)[::-1]
    try:
        if not tokens or tokens[-1] in "^_'" or spelled.count("{") > 12:
            raise _NotMathematics
        body = _sequence(tokens)
        if tokens or not items_of(body):
            raise _NotMathematics
    except _NotMathematics:
        return words(name)
    return Name(spelled, body)


def has_superscript(box: Box) -> bool:
    """Whether a name ends in a superscript or a prime, so that TeX would take no other."""
    last = items_of(box.body if isinstance(box, Name) else box)[-1]
    return isinstance(last, Script) and (last.above is not None or items_of(last.base)[-1] == _PRIME) or last == _PRIME


def has_script(box: Box) -> bool:
    return has_superscript(box) or isinstance(items_of(box.body if isinstance(box, Name) else box)[-1], Script)


def _sequence(tokens: list[str]) -> Box:
    items: list[Box] = []
    while tokens and tokens[-1] != "}":
        base = _atom(tokens)
        scripts: dict[str, Box] = {}
        primed = False
        while tokens and tokens[-1] in ("^", "_", "'"):
            mark = tokens.pop()
            if mark in scripts or (mark == "^" and primed) or (mark == "'" and "^" in scripts):
                raise _NotMathematics
            if mark != "'":
                scripts[mark] = _argument(tokens)
                continue
            if primed:
                raise _NotMathematics
            primed, base = True, row(base, _PRIME)
            while tokens and tokens[-1] == "'":
                base = row(base, _PRIME)
                tokens.pop()
        items.append(Script(base, scripts.get("_"), scripts.get("^")) if scripts else base)
    return row(*items)


def _argument(tokens: list[str]) -> Box:
    if tokens and tokens[-1] != "{" and not (tokens[-1].isalnum() or tokens[-1] in (*LETTERS, *"*+-")):
        raise _NotMathematics
    return _atom(tokens)


def _atom(tokens: list[str]) -> Box:
    token = tokens.pop() if tokens else ""
    if token == "{":
        body = _sequence(tokens)
        if not tokens or not items_of(body):
            raise _NotMathematics
        tokens.pop()
        return body
    if token in ACCENTS or token in FONTS:
        body = _argument(tokens)
        if token == r"\operatorname" and not all(is_kind(item, "letter", "number") for item in items_of(body)):
            raise _NotMathematics
        return Styled(token, body)
    if token.startswith(r"\text") and token.endswith("}"):
        return Glyph(token, token[token.index("{") + 1 : -1], "words")
    if token in LETTERS:
        return Glyph(token, LETTERS[token])
    if token in SIGNS:
        return Glyph(token, SIGNS[token], "sign")
    if token in FUNCTIONS:
        return Glyph(token, token[1:], "words")
    if token in SPACES:
        return Glyph(token, "", "space")
    if len(token) == 1 and token.isascii() and token.isalnum():
        return Glyph(token, token, "number" if token.isdigit() else "letter")
    if len(token) == 1 and token in ",|()[]+-*/.:;=!":
        return COMMA if token == "," else Glyph(token, "−" if token == "-" else token, "sign")
    raise _NotMathematics
