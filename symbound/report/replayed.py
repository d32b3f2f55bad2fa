"""The statements that the kernel has replayed, each with all that its proof takes for granted."""

from collections.abc import Iterator, Sequence

from symbound.certificates import Replayed

from .notes import Note
from .terminal import STYLES, Line, Report
from .words import MARKS, counted, harmless


def replayed(proofs: Sequence[Replayed], report: Report) -> Iterator[Line]:
    for proof in proofs:
        kind = "conditional" if proof.needs else "proved"
        head = [(f"{MARKS[kind]} {kind} ", STYLES[kind]), (_label(proof.name), "bold")]
        yield [*head, (f"  {_label(proof.file)}", "dim")]
        yield from report.wrapped([("    ", "")], harmless(proof.text.goal), indent=6)
        for title, text in (*proof.text.notes, *(("cites", name) for name in proof.cited)):
            yield from report.note(Note(title, [harmless(text)]), 4)
    yield []
    yield [(f"The kernel replayed {counted(len(proofs), 'proof')}, each from the hypotheses listed with it.", "bold")]


def _label(text: str) -> str:
    """Runs of spaces could push the rest of it to where a statement stands."""
    return harmless(" ".join(text.split()), 200)
