"""What rests on what, from the names in the verdicts' `uses`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from symbound.kernel.terms import subterms
from symbound.printing.boxes import Box
from symbound.printing.markup import parse
from symbound.printing.names import name_box
from symbound.printing.text import to_text
from symbound.steps import Step
from symbound.verdict import Status

from .words import outcome


@dataclass(frozen=True)
class Support:
    name: str
    kind: str  # hypothesis, definition, cited, step or theorem
    # None for a result that the kernel cites, or a hypothesis given outside the file.
    step: Step | None = field(compare=False)
    formula: Box | None = field(default=None, compare=False)  # where the name is LaTeX

    @property
    def title(self) -> str:
        return to_text(self.formula) if self.formula else self.name


class Basis(NamedTuple):
    hypotheses: list[Support]
    cited: list[Support]
    unproved: list[Support]

    def titled(self) -> list[tuple[str, list[Support]]]:
        """The lists that are not empty, each under the word that reports give it."""
        return [pair for pair in zip(("assumes", "cites", "unproved"), self, strict=True) if pair[1]]


class Dependencies:
    def __init__(self, steps: Sequence[Step]) -> None:
        self.steps = steps
        self.by_name = {step.name: step for step in steps}
        self._order = {name: position for position, name in enumerate(self.by_name)}
        self._direct: dict[str, list[Support]] = {}
        self._beneath: dict[str, Basis] = {}

    def direct(self, step: Step) -> list[Support]:
        if step.name not in self._direct or self.by_name.get(step.name) is not step:
            self._direct[step.name] = [self.support(name, step) for name in step.verdict.uses if name != step.name]
        return self._direct[step.name]

    def beneath(self, step: Step) -> Basis:
        if step.name not in self._beneath or self.by_name.get(step.name) is not step:
            self._beneath[step.name] = self._collect(step)
        return self._beneath[step.name]

    def _collect(self, step: Step) -> Basis:
        found = {support.name: support for support in self.direct(step)}
        stack = list(found.values())
        while stack:
            if earlier := stack.pop().step:
                new = [support for support in self.direct(earlier) if support.name not in found]
                found |= {support.name: support for support in new}
                stack += new
        supports = self.in_order(found.values())
        return Basis(
            [support for support in supports if support.kind == "hypothesis"],
            [support for support in supports if support.kind == "cited"],
            [s for s in supports if s.step and s.step.verdict.status not in (Status.PROVED, Status.ASSUMED)],
        )

    def in_order(self, supports: Iterable[Support]) -> list[Support]:
        return sorted(supports, key=lambda one: (self._order.get(one.name, len(self._order)), one.name))

    def standing(self, step: Step) -> str:
        """The outcome, and for a proof the weakest kind of thing beneath it."""
        if outcome(step) != "proved":
            return outcome(step)
        hypotheses, cited, unproved = self.beneath(step)
        if unproved:
            return "proved on unproved steps"
        return "proved on cited results" if cited else "proved on hypotheses" if hypotheses else "proved"

    def foundations(self) -> list[Support]:
        """The hypotheses and cited results, also those that are no step of the file."""
        own = [self.support(step.name, step) for step in self.steps]
        used = [support for step in self.steps for support in self.direct(step)]
        return [support for support in dict.fromkeys(own + used) if support.kind in ("hypothesis", "cited")]

    def slips(self) -> list[tuple[Step, Step | None]]:
        """Each recorded slip with its repair. Several slips in one row share the repair that names the first."""
        repairs = {step.repairs: step for step in reversed(self.steps) if step.repairs}
        pairs: list[tuple[Step, Step | None]] = []
        following = None
        for step in reversed(self.steps):
            if step.erratum:
                pairs.append((step, repairs.get(step.name, following)))
            elif step.repairs:
                following = step
        return pairs[::-1]

    def support(self, name: str, user: Step) -> Support:
        if step := self.by_name.get(name):
            is_taken = step.verdict.status is Status.ASSUMED and step.kind not in ("definition", "cited")
            return Support(name, "hypothesis" if is_taken else step.kind.replace("conclusion", "step"), step)
        if premises := [premise for premise in user.verdict.premises if premise.name == name]:
            is_spelled_out = premises[0].kind in ("hypothesis", "definition") and "\\" in name
            return Support(name, premises[0].kind, None, parse(name, spaced=True) if is_spelled_out else None)
        claim = user.verdict.claim
        is_defined = claim and any(term.op == "named" and term.data == name for term in subterms(*claim[1:]))
        return Support(name, "definition", None, name_box(name)) if is_defined else Support(name, "cited", None)
