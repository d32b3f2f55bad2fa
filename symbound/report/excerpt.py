"""A step's lines as they stand in its file, with the step itself marked."""

from collections.abc import Iterator
from typing import NamedTuple

from symbound.steps import Step

from .words import harmless

MOST_LINES = 8
_CONTEXT = 16  # characters that stay before a step in a line that is cut


class Excerpt(NamedTuple):
    number: int
    before: str
    marked: str
    after: str


def excerpt(step: Step, width: int) -> Iterator[Excerpt]:
    """Where the columns are not known, as in a notebook, the row is shown with nothing marked."""
    if not (step.excerpt and step.column):
        source = step.source or ("" if step.verdict.claim else step.latex)
        for offset, text in enumerate(source.strip("\r\n").split("\n")[:MOST_LINES] if source else []):
            yield Excerpt(step.line + offset, harmless(text.rstrip(), 400), "", "")
        return
    for number, text in enumerate(step.excerpt[:MOST_LINES], step.line):
        start = step.column - 1 if number == step.line else len(text) - len(text.lstrip())
        end = step.end_column - 1 if step.end_column and number == step.end_line else len(text.rstrip())
        before, marked, after = map(harmless, (text[:start], text[start:end], text[max(start, end) :].rstrip()))
        if len(before + marked) > width and len(before) > _CONTEXT:
            before = "…" + before[1 - _CONTEXT :]
        marked = harmless(marked, width - len(before))
        room = width - len(before + marked)
        yield Excerpt(number, before, marked, harmless(after, room) if room > 0 else "")
