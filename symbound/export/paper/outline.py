"""The order in which a paper tells a derivation: each statement before the steps that prove it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from symbound.kernel.terms import subterms
from symbound.printing import fact_text
from symbound.report.notes import continues
from symbound.report.words import is_in_words
from symbound.steps import Step
from symbound.verdict import Status, Verdict

KINDS = ("theorem", "lemma", "corollary", "proposition")
NUMBERED = re.compile(rf"({'|'.join(KINDS)}|assumption)\s+((?:[A-Z]\.?)?[0-9]+(?:\.[0-9]+)*|[A-Z])\b", re.IGNORECASE)
_PART = re.compile(r"(.*?)(?: (?:row|part) ([0-9]+))?", re.DOTALL)


@dataclass(eq=False)
class Unit:
    """What is displayed together: one statement, or the rows of a chain."""

    rows: list[Step]
    supports: list[Unit] = field(default_factory=list)  # the earlier units that it names or uses
    proof: list[Unit] = field(default_factory=list)  # of a theorem

    @property
    def first(self) -> Step:
        return self.rows[0]

    @property
    def kind(self) -> str:
        is_taken = self.first.verdict.status == "assumed" and self.first.kind not in ("definition", "cited")
        return "hypothesis" if is_taken else self.first.kind.replace("conclusion", "step")

    @property
    def name(self) -> str:
        return _parted(self.first.name)[0] if self.rows[1:] else self.first.name

    @property
    def is_assumption(self) -> bool:
        """Whether it is a hypothesis with a name or a number, and so is stated on its own."""
        claim = self.first.verdict.claim
        is_named = self.first.authored and claim and not self.first.name.startswith(fact_text(claim))
        return self.kind == "hypothesis" and bool(is_named or self.first.equation)

    @property
    def is_standing(self) -> bool:
        """Whether it is a hypothesis of the whole derivation, which the opening paragraph states."""
        return self.kind == "hypothesis" and not (self.is_assumption or self.first.local or is_in_words(self.first))


class Outline:
    def __init__(self, steps: Sequence[Step]) -> None:
        self.units: list[Unit] = []
        self.by_name: dict[str, Unit] = {}
        for step in (*_given(steps), *steps):
            if not step.erratum:
                is_supposed = not step.authored and step.kind == "hypothesis" and bool(step.file)
                self._add(replace(step, local=True) if is_supposed else step)
        for unit in self.units:
            unit.supports = [other for other in self.named(unit.rows) if other is not unit]

    def named(self, rows: Iterable[Step]) -> list[Unit]:
        """What these rows name or use, in the order of writing."""
        found = {self.by_name[name] for row in rows for name in (*row.by, *row.verdict.uses) if name in self.by_name}
        return [unit for unit in self.units if unit in found]

    def sections(self) -> Iterator[tuple[str, list[Unit]]]:
        """Each run under one title, with the steps that prove a theorem moved into its `proof`."""
        told = [unit for unit in self.units if unit.kind != "hypothesis" or unit.is_assumption]
        for title, run in groupby(told, key=lambda unit: unit.first.section):
            yield title, list(_arranged(list(run)))

    def _add(self, step: Step) -> None:
        last = self.units[-1] if self.units else None
        chain = self.by_name.get(step.by[-1]) if step.kind == "conclusion" and step.by else None
        if chain and (not step.is_gap or any(row.is_gap for row in chain.rows)):  # a reader draws it unaided
            self.by_name[step.name] = chain
            return
        if last and _goes_on(step, last.rows[-1]):
            claim = step.verdict.claim
            last.rows += [step] * (step.is_gap or not claim or claim.left is not claim.right)
        else:
            self.units.append(Unit([step]))
        self.by_name[step.name] = self.units[-1]


def _given(steps: Sequence[Step]) -> Iterator[Step]:
    """A document's hypotheses that are no steps of it.

    Two on one letter that no proof takes together may belong to different cases, and are not assumed throughout.
    """
    names = {step.name for step in steps}
    taken = [{premise for premise in step.verdict.premises if premise.name not in names} for step in steps]
    premises = dict.fromkeys(p for step in steps for p in step.verdict.premises if p.name not in names)
    for one in premises:
        rivals = set(premises).difference(*(together for together in taken if one in together))
        is_local = any(one.fact.free & rival.fact.free for rival in rivals)
        yield Step(one.name, Verdict(Status.ASSUMED, one.fact), "", 0, "", kind="hypothesis", local=is_local)


def beneath(unit: Unit) -> set[Unit]:
    found, stack = set(unit.supports), list(unit.supports)
    while stack:
        new = [support for support in stack.pop().supports if support not in found]
        found.update(new)
        stack += new
    return found


def _parted(name: str) -> tuple[str, int]:
    match = _PART.fullmatch(name)
    return (match[1], int(match[2] or 0)) if match else (name, 0)


def _goes_on(step: Step, before: Step) -> bool:
    name, part = _parted(step.name)
    is_part = step.authored and step.kind != "step" and _parted(before.name) == (name, part - 1) and part > 1
    is_part = is_part or (not step.file and step.name == before.name)  # such as 0 < δ < 1, given to a document
    return step.kind == before.kind and (is_part or continues(step, before))


def _arranged(units: list[Unit]) -> Iterator[Unit]:
    """A step waits for the first theorem that needs it. One that none needs stands in the running text."""
    needs = {unit: beneath(unit) for unit in units if unit.kind == "theorem"}
    waiting: list[Unit] = []
    for unit in units:
        if unit.kind in ("step", "definition"):
            waiting.append(unit)
            continue
        under = needs.pop(unit, None) or beneath(unit)
        later = set().union(*needs.values()) - under
        unit.proof = _proof(unit, waiting, under, later) if unit.kind == "theorem" else []
        held, rest = set(unit.proof), []
        for one in (one for one in waiting if one not in unit.proof):
            if one.kind == "step" and (one in later or not held.isdisjoint(one.supports)):
                held.add(one)
                rest.append(one)
            else:
                yield one
        waiting = rest
        yield unit
    yield from waiting


def _proof(theorem: Unit, waiting: list[Unit], needed: set[Unit], needed_later: set[Unit]) -> list[Unit]:
    """A section named after the theorem is its proof, but for what its statement shows or does not suppose."""
    if theorem.first.section != theorem.name:
        return [unit for unit in waiting if unit.kind == "step" and unit in needed]
    shown = [unit for unit in theorem.supports if unit.kind == "definition"]
    shown += [unit for definition in shown for unit in waiting if _is_defined_by(definition, unit)]

    def belongs(unit: Unit) -> bool:
        supposes = {one for one in beneath(unit) if one.kind in ("hypothesis", "cited") and not one.is_standing}
        return unit in needed or (unit not in needed_later and supposes <= needed)

    return [unit for unit in waiting if unit not in shown and belongs(unit)]


def _is_defined_by(definition: Unit, other: Unit) -> bool:
    claim, inner = definition.first.verdict.claim, other.first.verdict.claim
    names = {term.data for term in subterms(claim.right) if term.op == "named"} if claim else set()
    return other.kind == "definition" and inner is not None and inner.left.data in names
