"""The layout of a name. Names come from users: one that is not plain, harmless mathematics is shown as text."""

import re
from functools import lru_cache

from .boxes import Box, Glyph, Name
from .escape import escape_latex
from .latex import to_latex
from .markup import parse, spelled

LONGEST_NAME = 300
_FRAGILE = re.compile(r"\\(?:bm|dots|frac|sqrt|ensuremath)|[\^_]\s*\\(?!math|boldsymbol)|[^ -~]|\\$|\\[a-z]+\s*\\math")


def words(text: str) -> Glyph:
    shown = "".join(character if character.isprintable() else "\ufffd" for character in text)
    return Glyph(rf"\text{{{escape_latex(shown)}}}", shown, "words")


@lru_cache(maxsize=4096)
def name_box(name: str) -> Box:
    if re.fullmatch(r"[#@][0-9]+", name):  # a variable that the kernel made up
        name = rf"\check{{{'u' if name[0] == '#' else 'h'}}}_{{{name[1:]}}}"
    name = re.sub(r"^ *\{([^{}]*|[^{}]*\{[^{}]*\}[^{}]*)\} *$", r"\1", name).strip()  # a parameter or a bound variable
    if len(name) > LONGEST_NAME:
        return words(name[:LONGEST_NAME] + "…")
    # Side by side, the letters of a word would read as a product.
    latex = re.sub(r"^[A-Za-z][A-Za-z0-9]+", lambda word: rf"\mathrm{{{word[0]}}}", spelled(name))
    body = parse(latex)
    if body is None:
        return words(name)
    # The author's spelling is kept, so that it reads back as the same name.
    return Name(spelling(latex, body), body)


def formula_box(latex: str) -> Box | None:
    """A formula that an author typed, or None if it holds anything that is not known to be harmless."""
    return parse(latex, spaced=True) or parse(latex)  # the second takes brackets that do not pair


def spelling(latex: str, box: Box) -> str:
    """The author's LaTeX for a box that was parsed from it, unless TeX might take it otherwise."""
    return to_latex(box) if _FRAGILE.search(latex) else latex
