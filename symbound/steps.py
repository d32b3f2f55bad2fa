"""A checked derivation or document, as reports and exports see it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from symbound.display import Displayed, renderers
from symbound.errors import InputError, NotProved
from symbound.letters import Letter, letters_of
from symbound.verdict import ALARMS, Status, Verdict

MOST_REPORTED = 10  # steps, in the message of NotProved
UNKNOWN_COMMAND = re.compile(r"cannot read `([^`]+)` at column [0-9]+: the command is not known")
CODES = {
    "false-step": "Exact values satisfy the hypotheses and violate the step.",
    "shape-mismatch": "The declared shapes do not fit.",
    "likely-slip": "The step is false as written, and one small edit makes it hold.",
    "odd-row-out": "The rows before and after this one agree with each other, and not with it.",
    "proof-mismatch": "A proof ends on another formula than its theorem states.",
    "miscopied-part": "A part is copied to the other side with one sign, square, half or index changed.",
    "stray-factor": "A row starts with a numerical factor that nothing in the row before it could give.",
    "unexplained-step": "The sides differ at sample points, and nothing in the document relates their letters.",
}


class Citation(NamedTuple):
    """A cited result's entry in a bibliography."""

    key: str = ""
    fields: tuple[tuple[str, str], ...] = ()  # BibTeX's names, with plain text


class _Shown(Displayed):
    def __repr__(self) -> str:
        return f"<{renderers['outline'](self)}>"


@dataclass(frozen=True, repr=False)
class Step(_Shown):
    """One link of a chain, or one hypothesis, definition or cited result."""

    name: str  # unique in its file; `uses` refers to steps by it
    verdict: Verdict
    file: str
    line: int
    latex: str
    equation: str | None = None
    kind: str = "step"  # or hypothesis, definition, cited, theorem
    section: str = ""  # such as "Lemma 2"
    source: str = ""  # the row as it stands in a document
    reason: str = ""  # the author's words, plain text
    continues: bool = False  # its left side is the right side of the step before
    erratum: bool = False  # a slip that the derivation records and repairs
    repairs: str = ""  # the name of the slip that this step repairs
    ours: bool = False  # added by the derivation's author, not in the paper that it follows
    number: str | None = None  # the one that LaTeX prints, where `equation` may be a \label
    # With `line`, its place in the file, counted from 1 in characters.
    column: int | None = None
    end_line: int | None = None
    end_column: int | None = None
    excerpt: tuple[str, ...] = ()  # the lines of the file from `line` to `end_line`
    block: str = ""  # the theorem or proof of a document that it stands in, such as "Proof, line 12"
    ignored: bool = False  # its author has silenced its error or warning
    # What only a Derivation knows.
    authored: bool = False  # it was written in one, and not read from a document
    by: tuple[str, ...] = ()  # the steps that its author named, whether or not the proof needed them
    in_force: tuple[str, ...] = ()  # for a cited result, the hypotheses under which it was cited
    local: bool = False  # it stands in a section, so that as a hypothesis it does not hold throughout
    meanings: Mapping[str, str] = field(default_factory=dict, compare=False)  # of the letters, by name
    citation: Citation = Citation()

    @property
    def letters(self) -> list[Letter]:
        return letters_of([self.verdict.claim], self.meanings) if self.verdict.claim else []

    @property
    def is_alarm(self) -> bool:
        return self.verdict.status in ALARMS and not (self.erratum or self.ignored)

    @property
    def is_finding(self) -> bool:
        """Whether it is an error or a warning for its author to look at."""
        return self.verdict.severity is not None and not (self.erratum or self.ignored)

    @property
    def is_gap(self) -> bool:
        """Whether it claims something that is not proved, and is no repaired slip."""
        return self.verdict.status not in (Status.PROVED, Status.ASSUMED) and not self.erratum

    def require(self) -> None:
        """Raise `NotProved` unless it is proved, or is a slip that has been repaired."""
        if self.verdict.status is not Status.PROVED and not self.erratum:
            raise NotProved(str(self))

    def to_json(self) -> dict[str, Any]:
        verdict = self.verdict
        return {
            "file": self.file,
            "line": self.line,
            "column": self.column,
            "end_line": self.end_line,
            "end_column": self.end_column,
            "equation": self.equation,
            "latex": self.latex,
            "status": str(verdict.status),
            "uses": list(verdict.uses),
            "needs": list(verdict.needs),
            "counterexample": verdict.counterexample and verdict.counterexample.to_json(),
            "erratum": self.erratum,
            "name": self.name,
            "kind": self.kind,
            "section": self.section,
            "ours": self.ours,
            "understood": verdict.latex,
            "message": verdict.message,
            "residue": verdict.residue,
            "suspicion": verdict.suspicion and verdict.suspicion.to_json(),
            "suggested_givens": list(verdict.suggested_givens),
            "inferred": list(verdict.inferred),
            "repair": verdict.repair,
            "repaired": verdict.repaired,
            "severity": None if self.ignored else verdict.severity,
            "code": None if self.ignored else verdict.code,
            "ignored": verdict.code if self.ignored else None,
            "follows_from": list(verdict.follows_from),
            "qualifiers": [qualifier._asdict() for qualifier in verdict.qualifiers],
            "letters": [letter.to_json() for letter in self.letters] if self.kind == "theorem" else [],
            "warnings": list(verdict.warnings),
        }


def check_codes(codes: Iterable[str], place: str) -> None:
    for code in codes:
        if code not in CODES:
            raise InputError(f"{place}: there is no code `{code[:40]}` to ignore; the codes are {', '.join(CODES)}")


@dataclass(repr=False)
class Checked(_Shown):
    """The steps of one file, in reading order."""

    title: str
    steps: list[Step] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    unfollowed: list[str] = field(default_factory=list)  # "file:line: cause", for mathematics that could not be read

    def require(self) -> None:
        """Raise `NotProved` unless all was followed, and each step is proved, assumed or a repaired slip."""
        gaps = [step for step in self.steps if step.is_gap]
        reports = [*map(str, gaps[:MOST_REPORTED]), *(f"not checked: {place}" for place in self.unfollowed)]
        if gaps:
            reports.insert(0, f"{len(gaps)} step{' is' if len(gaps) == 1 else 's are'} not proved")
        if reports or not self.steps:
            raise NotProved("\n".join(reports) or "there is no step to prove")
