"""A checked derivation or document, as reports and exports see it."""

from dataclasses import dataclass, field
from typing import Any

from symbound.verdict import ALARMS, Verdict


class _Shown:
    """Prints as a report, and is typeset in Jupyter."""

    def __str__(self: Any) -> str:
        from symbound.report.terminal import plain_text

        return plain_text(self)

    def __repr__(self: Any) -> str:
        from symbound.report.terminal import outline

        return f"<{outline(self)}>"

    def _repr_markdown_(self: Any) -> str:
        from symbound.report.notebook import markdown

        return markdown(self)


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

    @property
    def is_alarm(self) -> bool:
        return self.verdict.status in ALARMS and not self.erratum

    def to_json(self) -> dict[str, Any]:
        verdict = self.verdict
        return {
            "file": self.file,
            "line": self.line,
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
            "warnings": list(verdict.warnings),
        }


@dataclass(repr=False)
class Checked(_Shown):
    """The steps of one file, in reading order."""

    title: str
    steps: list[Step] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
