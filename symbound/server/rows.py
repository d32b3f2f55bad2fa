"""A checked step as an editor needs it. It is worked out beside the check, so that no other thread touches a term."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from symbound.printing.text import to_text
from symbound.report.basis import Dependencies
from symbound.report.diagnostics import Diagnostic, diagnostic
from symbound.report.notes import LONGEST_TEXT, Note, notes, statement
from symbound.report.terminal import Report, unstyled
from symbound.report.words import MARKS, MEANINGS, harmless, outcome
from symbound.steps import Step

from .fixes import repaired_source

_WIDTH = 90


class Row(NamedTuple):
    step: Step
    hover: str  # Markdown
    finding: Diagnostic | None
    repaired: str

    @property
    def key(self) -> tuple[str, int, int | None]:
        return self.step.file, self.step.line, self.step.column

    @property
    def last_line(self) -> int:
        return self.step.end_line or self.step.line

    def moved(self, lines: int) -> "Row":
        step = replace(self.step, line=self.step.line + lines, end_line=self.last_line + lines)
        return self._replace(
            step=step, finding=self.finding and self.finding._replace(line=step.line, end_line=step.end_line)
        )


def row_of(step: Step) -> Row:
    if not step.is_finding:
        return Row(step, _hover(step), None, "")
    return Row(step, _hover(step), diagnostic(step), repaired_source(step))


def _hover(step: Step) -> str:
    """All that comes from the document stands in a fence, each line behind a title or an indent."""
    kind, shown, report = outcome(step), statement(step), Report(_WIDTH)
    found = [Note("read as", [harmless(to_text(shown.whole()), LONGEST_TEXT)])] if shown else []
    found += [note for note in notes(step) if note.title != "to settle"]
    if supports := Dependencies([]).direct(step):
        found.append(Note("rests on", [harmless(support.title, 200) for support in supports]))
    lines = "\n".join(unstyled(line) for note in found for line in report.note(note, 0))
    return f"{MARKS[kind]} **{kind}**: {MEANINGS[kind]}" + f"\n\n```text\n{lines}\n```" * bool(lines)


def changed_lines(old: Sequence[str], new: Sequence[str]) -> range:
    """The numbers of the new lines, or of the line that follows what was deleted."""
    same, end = _difference(old, new)
    return range(same + 1, max(end + len(new) - len(old), same + 1) + 1)


def after_edit(rows: Sequence[Row], old: Sequence[str], new: Sequence[str]) -> list[Row]:
    """The rows of one file whose lines an edit has not touched, at their new places."""
    same, end = _difference(old, new)
    shift = len(new) - len(old)
    kept = [row for row in rows if row.last_line <= same]
    return kept + [row.moved(shift) if shift else row for row in rows if row.step.line > end]


def _difference(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """The start and the end of the slice of `old` that has been replaced."""
    same = _common(old, new)
    return same, len(old) - _common(old[same:][::-1], new[same:][::-1])


def _common(one: Sequence[str], other: Sequence[str]) -> int:
    return next((n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
