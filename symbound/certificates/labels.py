"""How the names in one statement are shown. A file chooses them, and could call a letter `0`, `a + b` or `log`.

A plain letter is shown as it is. Any other name stands in quotes, and no two things look alike.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable
from functools import lru_cache
from string import ascii_letters, digits, punctuation

from symbound.kernel import terms as t
from symbound.printing import name_text, term_text
from symbound.printing.alphabet import ACCENTS, FONTS, LETTERS, SIGNS, SUBSCRIPTS, SUPERSCRIPTS
from symbound.printing.markup import HOLE
from symbound.printing.text import in_font

LONGEST = 80
_LETTERS = ascii_letters + "".join(letter for letter in LETTERS.values() if letter.isalpha() and letter != "ı")
_LETTERS += "".join(in_font(_LETTERS, font) for font in FONTS)
_ACCENTS = "".join(accent for accent, _ in ACCENTS.values())
_BELOW = "".join(SUBSCRIPTS.values())
_PLAIN = re.compile(rf"[{_LETTERS}][{_ACCENTS}]*′*(?P<below>[{_BELOW}]+|_[{_LETTERS}{digits}]+)?[′*∗⋆]?")
_CONSTANT = re.compile("e|π|I.*")  # as the printer writes them
# Letters of other scripts are spelled as code points, since some look the same as these.
_LEGIBLE = frozenset(f"{_LETTERS}{_ACCENTS}{_BELOW}{digits}{punctuation} −").union(
    LETTERS.values(), SIGNS.values(), SUPERSCRIPTS.values()
)


class Labels:
    """Gives each thing a name to hand to the printer. `moving` names the bound variables and the families."""

    def __init__(self, moving: Iterable[str]) -> None:
        self._moving = {_folded(_text(name))[:1] for name in moving}
        self._labels: dict[Hashable, str] = {}
        self._uses = Counter[str]()

    def label(self, thing: Hashable, name: str, takes_subscript: bool = False) -> str:
        if thing not in self._labels:
            text = _text(name)
            self._uses[look := _folded(text)] += 1
            if self._uses[look] > 1:
                self._labels[thing] = f"“{text}#{self._uses[look]}”"
            elif self._is_plain(text, takes_subscript) and HOLE not in name and not _is_made_up(name):
                self._labels[thing] = name
            else:
                self._labels[thing] = f"“{text}”"
        return self._labels[thing]

    def _is_plain(self, text: str, takes_subscript: bool) -> bool:
        """A letter that is called xᵢ would seem to move with i, or to be a member of the family x."""
        if not (plain := _PLAIN.fullmatch(text)) or _CONSTANT.fullmatch(text):
            return False
        return not plain["below"] or (not takes_subscript and self._moving.isdisjoint(_folded(text)))


def _is_made_up(name: str) -> bool:
    return re.fullmatch(r"[#@][0-9]+", name) is not None


@lru_cache(maxsize=4096)
def _text(name: str) -> str:
    if _is_made_up(name):
        return "u"
    name = name[: 3 * LONGEST]
    dots = (t.symbol(r"\cdot"),) * name.count(HOLE)
    text = " ".join((term_text(t.apply(name, dots)) if dots else name_text(name)).split())
    text = "".join(c if c in _LEGIBLE and c != "#" else f"<U+{ord(c):04X}>" for c in text)
    return text if len(text) <= LONGEST else text[:LONGEST] + "…"


def _folded(text: str) -> str:
    """Without the differences that a terminal's font may not show. Bold, script and the like stay apart."""
    kept = ("BOLD", "SCRIPT ", "DOUBLE-STRUCK", "FRAKTUR")
    return "".join(
        c if c not in _BELOW and any(f" {font}" in f" {unicodedata.name(c)}" for font in kept) else _bare(c)
        for c in text.replace(" ", "").replace("_", "")
    )


def _bare(character: str) -> str:
    return unicodedata.normalize("NFKC", character).replace("\u0305", "\u0304").replace("∗", "*")
