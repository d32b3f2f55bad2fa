"""Checks the entries of a derivation, and traces what each rests on."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from symbound.dependence.ties import written_into
from symbound.derivation.entries import Entry, closure
from symbound.derivation.qualifiers import is_averaged, may_fail, qualifiers
from symbound.derivation.reading import Claim, Reader
from symbound.derivation.witnesses import agreeing
from symbound.function_classes import universals
from symbound.goal import Goal
from symbound.kernel.terms import Fact, subterms
from symbound.printing import fact_latex
from symbound.steps import Checked, Step
from symbound.verdict import ALARMS, CERTIFIED, Premise, Status, Verdict

_HOLDS = (Status.PROVED, Status.ASSUMED)


class Outcome(NamedTuple):
    verdicts: list[Verdict]  # one for each claim of the entry
    used: tuple[Entry, ...]  # what its certificates rest on directly
    beneath: dict[str, Entry | None]  # the hypotheses and cited results under it; None for a rule of the kernel

    @property
    def holds(self) -> bool:
        return all(verdict.status in _HOLDS for verdict in self.verdicts)


class Problem(NamedTuple):
    """What the checker is given for a step."""

    premises: list[Premise]  # what the step names, and the signs in force
    reserve: list[Premise]  # the equations and cited results in force, tried only if those do not suffice
    world: list[Fact]  # all that a witness must satisfy
    owners: dict[str, Entry]
    obstacles: list[str]  # why something that the step names cannot be used


class Run:
    """The verdicts of one derivation, with some hypotheses withdrawn. Each entry is checked once."""

    def __init__(self, reader: Reader, withdrawn: Collection[Entry] = ()) -> None:
        self.reader = reader
        self.withdrawn = withdrawn
        self._outcomes: dict[Entry, Outcome] = {}
        self._definitions: dict[tuple[str, int], list[Entry]] = {}
        self._indexed = 0
        self.judged_elsewhere: Callable[[Claim, Goal], Verdict | None] | None = None

    def outcome(self, entry: Entry) -> Outcome:
        if entry not in self._outcomes:  # in the order of writing, since a long derivation would exhaust the stack
            for earlier in closure([entry], lambda one: () if one in self._outcomes else (*one.by, *one.in_force)):
                if earlier not in self._outcomes:
                    self._outcomes[earlier] = self.check(earlier)
        return self._outcomes[entry]

    def checked(self, title: str, entries: Iterable[Entry]) -> Checked:
        """The entries and all that they stand on, as a report."""
        shown = closure(entries, lambda e: (*e.in_force, *e.by, *e.repairs, *e.repaired_by, *self.outcome(e).used))
        return Checked(title, [step for entry in shown if entry not in self.withdrawn for step in self.steps(entry)])

    def withdrawn_names(self) -> list[str]:
        return [self._name(entry) for entry in sorted(self.withdrawn, key=lambda entry: entry.order)]

    def steps(self, entry: Entry) -> list[Step]:
        claims, verdicts = self.reader.claims(entry), self.outcome(entry).verdicts
        is_repaired = any(self.outcome(repair).holds for repair in entry.repaired_by)
        in_force = [e for e in entry.in_force if e.kind == "hypothesis"] if entry.kind == "cited" else []
        steps = []
        for n, (claim, verdict) in enumerate(zip(claims, verdicts, strict=True)):
            if entry.kind == "slip" and not any(other.status in ALARMS for other in verdicts):
                verdict = _warned(verdict, f"it is recorded as a slip, but the checker finds it {verdict.status}")
            elif entry.kind == "slip" and not is_repaired:
                verdict = _warned(verdict, "it is recorded as a slip, but no repair of it is proved")
            if verdict.status in (*CERTIFIED, Status.ASSUMED) and (
                held := qualifiers(self.outcome(entry).beneath.values())
            ):
                verdict = replace(verdict, qualifiers=held)
            before = claims[n - 1].fact if n else None
            step = Step(
                claim.name,
                verdict,
                entry.place.file,
                entry.place.line,
                fact_latex(claim.fact) if claim.fact else entry.latex,
                entry.equation,
                kind="definition" if claim.defines else "step" if entry.kind == "slip" else entry.kind,
                section=entry.section.title,
                source=entry.place.source,
                reason="" if n else entry.reason,
                continues=bool(claim.fact and before and before.right is claim.fact.left) if n else entry.continues,
                erratum=is_repaired and verdict.status in ALARMS,
                repairs=self._name(entry.repairs[0]) if entry.repairs else "",
                ours=entry.ours,
                authored=True,
                by=tuple(named.name for earlier in entry.by for named in self.reader.claims(earlier)),
                in_force=tuple(assumed.name for e in in_force for assumed in self.reader.claims(e)),
                local=entry.section.parent is not None,
                meanings=entry.section.meanings(),
                citation=entry.citation,
            )
            steps.append(step)
        return steps

    def problem(self, entry: Entry) -> Problem:
        obstacles = {earlier: self._obstacle(earlier, entry) for earlier in entry.by}
        named = [earlier for earlier in entry.by if not obstacles[earlier]]
        standing = [assumed for assumed in entry.in_force if assumed not in self.withdrawn]
        world = self._facts([e for e in standing if e.kind != "definition"] + self._imported(entry))
        usable = named + [assumed for assumed in standing if not self._obstacle(assumed, entry)]
        implied = self.reader.implied_for(self._facts([entry, *usable]) + world)
        implied = [assumed for assumed in implied if assumed not in self.withdrawn]
        problem = Problem([], [], world + self._facts(implied), {}, [text for text in obstacles.values() if text])
        for owner in dict.fromkeys(usable + implied):
            for claim in self.reader.claims(owner):
                problem.owners[claim.name] = owner
                # A definition proves nothing, not even that its body is defined: the hypotheses must do that.
                if claim.fact is None or claim.defines:
                    continue
                kind = owner.kind if owner.kind in ("hypothesis", "cited") else "step"
                is_wanted = owner in named or (kind == "hypothesis" and claim.fact.relation != "=")
                is_wanted |= kind == "hypothesis" and _names_a_gradient(claim.fact)  # a smooth f is differentiable
                (problem.premises if is_wanted else problem.reserve).append(Premise(claim.fact, claim.name, kind))
        return problem

    def _name(self, entry: Entry) -> str:
        return entry.name or ", ".join(claim.name for claim in self.reader.claims(entry))

    def _facts(self, entries: Iterable[Entry]) -> list[Fact]:
        claims = [claim for entry in entries for claim in self.reader.claims(entry)]
        return [claim.fact for claim in claims if claim.fact and not claim.defines]

    def _obstacle(self, earlier: Entry, entry: Entry) -> str:
        """Why `entry` cannot rest on `earlier`, or nothing."""
        outcome = self.outcome(earlier)
        if not outcome.holds:
            status = next(verdict.status for verdict in outcome.verdicts if verdict.status not in _HOLDS)
            return f"it rests on {self._name(earlier)}, which is {status}"
        for name, assumed in outcome.beneath.items():
            out_of_scope = assumed and assumed.kind == "hypothesis" and assumed.scoped and assumed not in entry.in_force
            if out_of_scope or assumed in self.withdrawn:
                through = "" if assumed is earlier else f"{self._name(earlier)} and so on "
                return f"it rests on {through}{name}, which is not assumed here"
        return ""

    def _imported(self, entry: Entry) -> list[Entry]:
        """What is assumed under the results from other sections that a step builds on, and so implies them."""

        def is_foreign(earlier: Entry) -> bool:
            return earlier.kind == "cited" or not entry.section.lies_in(earlier.section)

        @cache
        def is_imported(earlier: Entry) -> bool:
            return is_foreign(earlier) and not self._obstacle(earlier, entry)

        # What a failed step named still belongs to the world of those that build on it.
        reached = closure(entry.by, lambda earlier: () if is_imported(earlier) else earlier.by)
        under = closure(filter(is_imported, reached), lambda e: () if e.kind == "cited" else self.outcome(e).used)
        return [e for e in under if e.kind in ("hypothesis", "cited") and e not in entry.in_force]

    def _results_before(self, entry: Entry) -> Iterator[tuple[Entry, Fact]]:
        for earlier in self.reader.entries:
            if earlier.order < entry.order and earlier.kind in ("theorem", "cited"):
                yield from ((earlier, fact) for fact in self._facts([earlier]))

    def check(self, entry: Entry) -> Outcome:
        claims = self.reader.claims(entry)
        if entry.kind in ("hypothesis", "definition"):
            verdicts = [Verdict(Status.ASSUMED, claim.fact, message=entry.source) for claim in claims]
            return Outcome(verdicts, (), {claim.name: entry for claim in claims if not claim.defines})
        if entry.kind == "cited":
            return self._cite(entry, claims)
        problem = self.problem(entry)
        verdicts = []
        used: dict[Entry, None] = {}
        beneath: dict[str, Entry | None] = {}
        for claim in claims:
            verdict = self._decide(claim, problem, repair=entry.kind != "slip")
            verdict = agreeing(
                verdict, problem.world, self._results_before(entry), lambda e: not self._obstacle(e, entry)
            )
            if verdict.status in CERTIFIED:
                direct = self._direct(entry, claim, verdict, problem)
                under = self._beneath(direct)
                names = [*direct, *under] if entry.kind == "theorem" else direct
                verdict = replace(verdict, uses=tuple(dict.fromkeys(names)))
                used |= dict.fromkeys(filter(None, direct.values()))
                beneath |= under
            verdicts.append(verdict)
        return Outcome(verdicts, tuple(used), beneath)

    def _cite(self, entry: Entry, claims: list[Claim]) -> Outcome:
        obstacles = "; ".join(filter(None, (self._obstacle(earlier, entry) for earlier in entry.by)))
        if obstacles:
            return Outcome([Verdict(Status.OPEN, claim.fact, message=obstacles) for claim in claims], (), {})
        direct: dict[str, Entry | None] = {c.name: earlier for earlier in entry.by for c in self.reader.claims(earlier)}
        direct |= self._defined_names(entry, self.reader.facts(entry))[1]
        verdicts = [Verdict(Status.ASSUMED, claim.fact, tuple(direct), message=entry.source) for claim in claims]
        beneath = self._beneath(direct) | {claim.name: entry for claim in claims}
        return Outcome(verdicts, tuple(filter(None, direct.values())), beneath)

    def judged(self, claim: Claim, goal: Goal) -> Verdict:
        from symbound.elaborate.reading import Reading
        from symbound.review.formula import judge  # recording a derivation needs no search

        if self.judged_elsewhere and (verdict := self.judged_elsewhere(claim, goal)) is not None:
            return verdict
        return judge(goal, claim.reading or Reading((goal.claim,)))

    def _decide(self, claim: Claim, problem: Problem, repair: bool) -> Verdict:
        if claim.fact is None:
            return Verdict(Status.UNREAD, message=claim.unread)
        withdrawn = [Premise(fact, self._name(entry)) for entry in self.withdrawn for fact in self.reader.facts(entry)]
        if claim.reading and (absorbed := written_into(claim.fact, withdrawn)):
            return Verdict(Status.OPEN, claim.fact, message=f"it was read with {absorbed[0].name}, which is withdrawn")
        goal = Goal(claim.fact, tuple(problem.premises), 1.0, tuple(problem.reserve), tuple(problem.world), repair)
        verdict = self.judged(claim, goal)
        likely = self._likely(problem) if verdict.certificate else {}
        if verdict.certificate and likely and is_averaged(verdict.certificate, likely):
            names = ", ".join(dict.fromkeys(likely[p.fact] for p in verdict.premises if p.fact in likely))
            sure, reserve = (tuple(p for p in own if p.fact not in likely) for own in (goal.premises, goal.reserve))
            if (verdict := self.judged(claim, goal._replace(premises=sure, reserve=reserve))).certificate is None:
                why = f"{names} holds only on an event, and so cannot be taken under a mean or a probability"
                return Verdict(Status.OPEN, claim.fact, message=why)
        if verdict.status is Status.PROVED or not problem.obstacles:
            return verdict
        if verdict.status is Status.CONDITIONAL:
            verdict = Verdict(Status.OPEN, claim.fact)
        return replace(verdict, message="; ".join(filter(None, [*problem.obstacles, verdict.message])))

    def _likely(self, problem: Problem) -> dict[Fact, str]:
        """The premises that may fail for some outcomes, with their names."""
        owners = {owner for owner in set(problem.owners.values()) if may_fail(self.outcome(owner).beneath.values())}
        return {p.fact: p.name for p in (*problem.premises, *problem.reserve) if problem.owners[p.name] in owners}

    def _direct(self, entry: Entry, claim: Claim, verdict: Verdict, problem: Problem) -> dict[str, Entry | None]:
        """What the certificate used, and what the step names that is said in words and so can be in no certificate."""
        spelled, definitions = self._defined_names(entry, [claim.fact] if claim.fact else [])
        premises = {premise.name for premise in problem.premises + problem.reserve}
        direct = {name: problem.owners.get(name) for name in verdict.uses if name in premises or name not in spelled}
        in_words = {name: e for name, e in problem.owners.items() if e in entry.by and not self.reader.facts(e)}
        return direct | in_words | definitions

    def _defined_names(self, entry: Entry, facts: list[Fact]) -> tuple[set[str], dict[str, Entry | None]]:
        """The spellings of the defined names in some facts, and the entries that define them."""
        while self._indexed < len(self.reader.entries) and self.reader.entries[self._indexed].order <= entry.order:
            earlier = self.reader.entries[self._indexed]
            for claim in self.reader.claims(earlier):
                if claim.defines and claim.fact:
                    self._definitions.setdefault((claim.fact.left.data, len(claim.fact.left.args)), []).append(earlier)
            self._indexed += 1
        names = [term for term in subterms(*[side for fact in facts for side in fact[1:]]) if term.op == "named"]
        found: dict[str, Entry | None] = {}
        for term in names:
            candidates = [e for e in self._definitions.get((term.data, len(term.args)), ()) if e.order < entry.order]
            for owner in sorted(candidates, key=lambda e: e in entry.in_force)[-1:]:
                found |= {c.name: owner for c in self.reader.claims(owner) if c.fact and c.fact.left.data == term.data}
        return {term.data for term in names}, found

    def _beneath(self, direct: dict[str, Entry | None]) -> dict[str, Entry | None]:
        beneath: dict[str, Entry | None] = {}
        for name, owner in direct.items():
            if owner is None or (owner.kind == "hypothesis" and name in self.outcome(owner).beneath):
                beneath[name] = owner
            elif owner.kind != "hypothesis":
                beneath |= self.outcome(owner).beneath
        return dict(
            sorted(beneath.items(), key=lambda pair: (pair[1].order, "") if pair[1] else (float("inf"), pair[0]))
        )


def _warned(verdict: Verdict, warning: str) -> Verdict:
    return replace(verdict, warnings=(*verdict.warnings, warning))


def _names_a_gradient(fact: Fact) -> bool:
    return bool(universals(fact)) and "diff" in (fact.left.op, fact.right.op)
