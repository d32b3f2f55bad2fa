"""An author's sentences, in which `code` and $mathematics$ may stand. All else is text."""

import re
from typing import NamedTuple

from symbound.printing.boxes import Box
from symbound.printing.names import formula_box
from symbound.printing.text import to_text

LONGEST_FORMULA = 400
# As in Pandoc, no space stands inside the dollars and no digit after them, so "$5 and $6" is text.
_SPAN = re.compile(r"`([^`]+)`|(?<![\\$])\$(?=[^\s$])([^$]*[^\s$\\])\$(?![0-9$])")


class Formula(NamedTuple):
    box: Box
    typed: str = ""  # as the author spelled it


class Code(NamedTuple):
    """Text to read or to copy as it stands."""

    text: str


def spans(sentences: str) -> list[str | Formula | Code]:
    """A formula with a command that is not known to be harmless stays text, with its dollars."""
    found: list[str | Formula | Code] = []
    done = 0
    for match in _SPAN.finditer(sentences):
        box = formula_box(match[2]) if match[2] and len(match[2]) <= LONGEST_FORMULA else None
        if match[1] or box:
            found += [sentences[done : match.start()], Formula(box, match[2]) if box else Code(match[1])]
            done = match.end()
    return [span for span in (*found, sentences[done:]) if span]


def as_text(sentences: str) -> str:
    return "".join(
        to_text(span.box) if isinstance(span, Formula) else f"`{span.text}`" if isinstance(span, Code) else span
        for span in spans(sentences)
    )


def listed(items: list[str], comma: bool = False) -> str:
    """With `comma`, one stands before the "and" of three or more, as it should between clauses."""
    items = list(dict.fromkeys(items))
    return ("," * (comma and len(items) > 2) + " and ").join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
