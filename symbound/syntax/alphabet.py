"""The letters, fonts and accents that names are made of."""

import re
import unicodedata
from functools import lru_cache

GREEK = frozenset(
    re.findall(
        r"\w+",
        """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi pi
        varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma
        Upsilon Phi Psi Omega ell hbar""",
    )
)
# Each command that decorates a letter, with the spelling that names use. An empty one changes nothing.
FONTS = {
    **dict.fromkeys(("mathbf", "textbf", "bm", "boldsymbol", "pmb", "mathbfit", "symbf", "bold"), "mathbf"),
    **dict.fromkeys(("mathbb", "mathds", "Bbb", "mathbbm"), "mathbb"),
    **dict.fromkeys(("mathit", "mathnormal"), ""),
    **{font: font for font in ("mathcal", "mathscr", "mathfrak", "mathsf", "mathtt")},
}
ACCENTS = {
    "widehat": "hat",
    "widetilde": "tilde",
    "overline": "bar",
    "widebar": "bar",
    "widecheck": "check",
    "overrightarrow": "vec",
    **{a.capitalize(): a for a in ("hat", "tilde", "bar", "vec", "dot", "ddot", "check", "breve")},  # of amsmath
    **{a: a for a in ("hat", "tilde", "bar", "vec", "dot", "ddot", "check", "breve", "underline", "mathring")},
}
COMBINING = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar", "\u0307": "dot", "\u20d7": "vec"}
_IRREGULAR = {"ε": r"\varepsilon", "ϵ": r"\epsilon", "φ": r"\varphi", "ϕ": r"\phi", "ϑ": r"\vartheta", "ℓ": r"\ell"}
_UNICODE_FONTS = {"DOUBLE-STRUCK": "mathbb", "SCRIPT": "mathcal", "FRAKTUR": "mathfrak", "BOLD": "mathbf"}


def letter(character: str) -> str | None:
    """The LaTeX for a Unicode letter: Greek, accented, or in one of the mathematical alphabets."""
    if character in _IRREGULAR:
        return _IRREGULAR[character]
    if character.isascii():
        return character if character.isalnum() else None
    description = unicodedata.name(character, "")
    parts = unicodedata.normalize("NFD", character)
    if len(parts) == 2 and parts[1] in COMBINING and (base := letter(parts[0])):
        return rf"\{COMBINING[parts[1]]}{{{base}}}"
    plain = unicodedata.normalize("NFKC", character)
    if plain != character:
        if len(plain) > 1 or re.search("SUBSCRIPT|SUPERSCRIPT|MODIFIER", description) or not (base := letter(plain)):
            return None
        font = next((font for word, font in _UNICODE_FONTS.items() if word in description), None)
        return rf"\{font}{{{base}}}" if font else base
    if match := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", description):
        word = match[2].lower().replace("lamda", "lambda")
        word = word if match[1] == "SMALL" else word.capitalize()
        return "\\" + word if word in GREEK else None
    return None


@lru_cache(maxsize=8192)
def core(name: str) -> str:
    """The letter or word of a name, without its font, accents and scripts: `\\beta` for `\\hat{\\beta}_{1}`."""
    for piece in re.findall(r"\\[A-Za-z]+|[A-Za-z]+|\d", name):
        if piece[0] != "\\" or piece[1:] in GREEK:
            return piece
    return name


def is_capital(name: str) -> bool:
    return core(name).lstrip("\\")[:1].isupper()


def is_bold(name: str) -> bool:
    return any(mark in name.partition("_")[0] for mark in (r"\mathbf", r"\vec"))


def subscript_letters(name: str) -> list[str]:
    """The letters in the scripts of a name: `t` for `\\theta_{t+1}`."""
    scripts = re.sub(r"\\mathrm\{[^{}]*\}", "", "".join(re.split(r"[_^]", name)[1:]))
    return re.findall(r"\\[A-Za-z]+|[A-Za-z]", scripts)
