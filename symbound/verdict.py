"""What a check returns."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from symbound.display import Displayed
from symbound.errors import NotProved
from symbound.kernel.terms import Fact

if TYPE_CHECKING:
    from symbound.kernel.replay import Certificate


class Status(StrEnum):
    PROVED = "proved"
    CONDITIONAL = "conditional"
    REFUTED = "refuted"
    MALFORMED = "malformed"
    ASSUMED = "assumed"
    OPEN = "open"
    UNREAD = "unread"


ALARMS = (Status.REFUTED, Status.MALFORMED)
CERTIFIED = (Status.PROVED, Status.CONDITIONAL)
BY_A_PART = "it is shown by the part that changes"  # starts a note that weakens no verdict
_ERROR_CODES = {Status.REFUTED: "false-step", Status.MALFORMED: "shape-mismatch"}


class Premise(NamedTuple):
    """A fact that a proof may rest on, with the name under which `uses` lists it."""

    fact: Fact
    name: str
    kind: Literal["hypothesis", "definition", "cited", "step"] = "hypothesis"


class Qualifier(NamedTuple):
    """The sense in which a result holds, which passes to all that rests on it."""

    words: str  # such as "with probability at least 1 − δ"
    source: str  # the name of the cited result or hypothesis that has it


class Repair(NamedTuple):
    description: str  # such as "holds with ½ before the second trace"
    claim: Fact  # after the edit


@dataclass(frozen=True)
class Counterexample:
    """Exact values that satisfy the hypotheses and violate the claim.

    A value is a rational written as text, such as "-2/3", or a list of rows of them. A side that is not rational is
    written as an enclosure, such as "[0.693147 +/- 2e-7]".
    """

    values: dict[str, Any]  # by the symbol's name, dimensions first
    left: Any
    right: Any

    def to_json(self) -> dict[str, Any]:
        return {"values": self.values, "left": self.left, "right": self.right}


@dataclass(frozen=True)
class Verdict(Displayed):
    """The outcome of one check. Compare `status`; a verdict has no truth value."""

    status: Status
    claim: Fact | None = field(default=None, repr=False)
    uses: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    counterexample: Counterexample | None = None
    message: str = ""  # why it is malformed, unread or open, or the source of what is assumed
    residue: str = ""  # in LaTeX, what is left of left - right after normalising
    suspicion: Counterexample | None = None  # a witness that rests on a guess about undeclared symbols
    suggested_givens: tuple[str, ...] = ()  # hypotheses, in LaTeX, that would settle an open step
    inferred: tuple[str, ...] = ()  # shapes that were not declared, in LaTeX
    warnings: tuple[str, ...] = ()
    certificate: Certificate | None = field(default=None, repr=False, compare=False)
    premises: tuple[Premise, ...] = field(default=(), repr=False, compare=False)  # the certificate's hypotheses
    qualifiers: tuple[Qualifier, ...] = ()  # of the results beneath it
    follows_from: tuple[str, ...] = ()  # unproved statements from which the kernel proved this open step
    _warning: str = field(default="", repr=False)  # the code of the evidence against an open step
    _find_repair: Callable[[], Repair | None] | None = field(default=None, repr=False, compare=False)

    def __bool__(self) -> bool:
        raise TypeError(f"a verdict is neither true nor false: compare its status, which is '{self.status}'")

    def require(self) -> None:
        """Raise `NotProved` unless the status is `proved`."""
        if self.status is not Status.PROVED:
            raise NotProved(str(self))

    @property
    def severity(self) -> Literal["error", "warning"] | None:
        """An error is wrong for certain. A warning is where the author should look."""
        return "error" if self.status in ALARMS else "warning" if self._warning else None

    @property
    def code(self) -> str | None:
        """A stable name for the kind of error or warning."""
        return self._warning if self.severity == "warning" else _ERROR_CODES.get(self.status)

    @cached_property
    def _repair(self) -> Repair | None:
        return self._find_repair() if self._find_repair and (self.status is Status.REFUTED or self._warning) else None

    @property
    def repair(self) -> str:
        """In words, a small edit after which a refuted step is proved. It is looked for when first asked for."""
        return self._repair.description if self._repair else ""

    @property
    def repaired_claim(self) -> Fact | None:
        return self._repair.claim if self._repair else None

    @property
    def repaired(self) -> str:
        """The claim after its repair, in LaTeX."""
        return _latex(self.repaired_claim)

    @property
    def latex(self) -> str:
        """The claim as it was understood."""
        return _latex(self.claim)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def _latex(claim: Fact | None) -> str:
    from symbound.printing import fact_latex

    return fact_latex(claim) if claim else ""
