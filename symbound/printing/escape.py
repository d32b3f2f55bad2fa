"""Any text as LaTeX that shows that text, is plain ASCII, and compiles with the standard fonts."""

import unicodedata

from .alphabet import COMMANDS, FONTS

_SPECIALS = {character: "\\" + character for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': "''",
    "[": "{[}",  # or it would open the optional argument of \item or \\
    "]": "{]}",
    "−": r"\ensuremath{-}",
    "·": r"\ensuremath{\cdot}",
    "ᵀ": r"\ensuremath{^{\top}}",
    "′": r"\ensuremath{'}",
    "…": r"\dots{}",
    "⁄": "/",
    "½": r"\ensuremath{\tfrac12}",
    "¼": r"\ensuremath{\tfrac14}",
    "–": "--",
    "—": "---",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    "§": r"\S{}",
}
_LIGATURES = dict(zip("ßæÆœŒøØłŁı", ["ss", "ae", "AE", "oe", "OE", "o", "O", "l", "L", "i"], strict=True))
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
_MATH_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar", "\u0307": "dot", "\u20d7": "vec"}
_CAPITAL_FONTS = [(command, word) for command, word in FONTS.items() if word and word != "BOLD ITALIC"]


def escape_latex(text: str) -> str:
    """A character that the standard fonts lack is written as its code, such as [U+4E2D]."""
    pieces: list[str] = []
    previous = ""
    for character in unicodedata.normalize("NFC", text):
        if character in _MATH_ACCENTS and (previous in COMMANDS or (previous.isascii() and previous.isalpha())):
            pieces[-1] = rf"\ensuremath{{\{_MATH_ACCENTS[character]}{{{COMMANDS.get(previous, previous)}}}}}"
        elif character in _MATH_ACCENTS and previous.isalpha() and pieces[-1].startswith(r"\ensuremath{\math"):
            pieces[-1] = pieces[-1].replace("{", f"{{\\{_MATH_ACCENTS[character]}{{", 1) + "}"
        else:
            pieces.append("{}-" if character == previous == "-" else _escape(character))
        previous = character
    return "".join(pieces)


def _escape(character: str) -> str:
    if character in _SPECIALS:
        return _SPECIALS[character]
    if character.isspace():
        return " "
    if character.isascii() and character.isprintable():
        return character
    if character in _LIGATURES:
        return f"\\{_LIGATURES[character]}{{}}"
    if character in COMMANDS:
        return rf"\ensuremath{{{COMMANDS[character]}}}"
    base, *marks = list(unicodedata.normalize("NFD", character))
    if base.isascii() and base.isalpha() and marks and all(mark in _ACCENTS for mark in marks):
        for mark in marks:
            base = f"\\{_ACCENTS[mark]}{{{base}}}"
        return base
    plain = unicodedata.normalize("NFKC", character)
    if plain != character and "[U+" not in (shown := "".join(map(_escape, plain))).replace("{[}", "["):
        form = unicodedata.decomposition(character)
        if form.startswith(("<super>", "<sub>")):
            return rf"\ensuremath{{{{}}{'^' if form.startswith('<super>') else '_'}{{\text{{{shown}}}}}}}"
        if form.startswith("<font>") and plain.isascii() and plain.isupper():
            for command, word in _CAPITAL_FONTS:
                if word in unicodedata.name(character):
                    return rf"\ensuremath{{{command}{{{plain}}}}}"
        return shown
    return f"{{[}}U+{ord(character):04X}{{]}}"
