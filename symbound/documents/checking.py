"""A verdict for each link of a document, in reading order."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from symbound.checking import decision
from symbound.documents.blocks import Document, Given
from symbound.documents.conditions import SECOND_EFFORT, Conditions
from symbound.documents.doubts import reason_to_doubt
from symbound.documents.hypotheses import Stated, give, release_redeclared, stated_names
from symbound.documents.knowledge import Knowledge
from symbound.documents.log_bases import log_bases
from symbound.documents.names import Names
from symbound.documents.plan import Entry, make_plan
from symbound.documents.prose import Cue
from symbound.documents.signs import Signs
from symbound.documents.spaces import Spaces
from symbound.documents.suppositions import Supposed, suppose
from symbound.documents.ties import Ties
from symbound.errors import Unread
from symbound.judging import judge, soften, worst_of
from symbound.kernel.terms import Fact
from symbound.latex import NoClaim, Reading, Scope
from symbound.latex.reading import qualify
from symbound.latex.senses import agreed, in_each_sense
from symbound.printing import name_text
from symbound.steps import Checked, Step
from symbound.verdict import ALARMS, CERTIFIED, Premise, Status, Verdict

Progress = Callable[[int, int], None]

_FORMULAS_AHEAD = 30  # that a comment in mid-document consults on the shapes which it leaves open


def check(document: Document, title: str, given: Sequence[str], progress: Progress | None = None) -> Checked:
    plan = make_plan(document)
    entries = [item for item in plan if isinstance(item, Entry)]
    texts = ["" if entry.is_passing else entry.link.text for entry in entries]
    places = [getattr(text, "place", "--given") for text in given]
    stated: list[Stated] = [(document.expand(text, place), place) for text, place in zip(given, places, strict=True)]
    checked, done = Checked(document.title or title, warnings=list(document.warnings)), 0
    wording = document.wording
    bases, signs = log_bases(wording), Signs(wording)
    conventions = {
        rf"\log = \log_{{{base}}}": f"with the base {base} (the text says “{words}”)" for base, words in bases.items()
    }
    conventions[r"\log = \ln"] = "with natural logarithms"
    runs = {words: _Run(entries, signs, convention) for convention, words in conventions.items()}
    for is_given, items in groupby([*plan, None], key=lambda item: isinstance(item, Given)):
        if is_given:
            stated += [(item.text, str(item.place)) for item in items if isinstance(item, Given)]
            continue
        ahead = texts[done : done + _FORMULAS_AHEAD] if done else texts
        for run in runs.values():
            run.assume(stated, list(filter(None, ahead)), entries[done].display.part if done < len(entries) else -1)
        stated = []
        for entry in items:
            if isinstance(entry, Entry):
                verdicts = {words: v for words, run in runs.items() if (v := run.verdict(entry)) is not None}
                if verdicts:
                    remedy = r"give the base, or write `\log_b` or `\ln`"
                    checked.steps.append(_step(entry, agreed(verdicts, remedy, list(conventions)[:1])))
                done += 1
                if progress:
                    progress(done, len(entries))
    if not checked.steps:
        checked.warnings.append(f"{title}: no displayed equation was found")
    return checked


def _step(entry: Entry, verdict: Verdict) -> Step:
    link, place = entry.link, entry.link.row.place
    return Step(
        entry.name,
        verdict,
        place.file,
        place.line,
        entry.written or link.row.source,
        link.equation,
        "step" if verdict.status != Status.ASSUMED else "hypothesis" if entry.is_supposed else "definition",
        section=place.cell.partition(",")[0] or entry.display.section,
        source=link.row.source,
        reason=link.reason,
        number=link.row.number,
        continues=link.continues and not link.doubt,
    )


class _Run:
    """The check of a document under one convention for its logarithms, which a hypothesis may overrule."""

    def __init__(self, entries: Sequence[Entry], signs: Signs, convention: str) -> None:
        self.scope, self.knowledge = Scope(), Knowledge()
        self.scope.give(convention)
        self.names = Names(self.scope, self.knowledge, entries)
        self.conditions = Conditions(self.names, entries)
        self.ties = Ties(self.names, entries)
        self.signs, self.spaces = signs, Spaces(entries)
        self.stated: set[str] = set()  # the names that the user's hypotheses mention
        self._chain: list[tuple[Entry, Verdict]] = []
        self._unproved: tuple[Entry, Fact] | None = None  # the last whole equation that was not proved

    def assume(self, stated: Sequence[Stated], ahead: Sequence[str], part: int) -> None:
        release_redeclared(self.names, stated, part)
        self.knowledge.assume(give(self.scope, stated, ahead))
        self.stated |= stated_names(self.scope, stated)

    def verdict(self, entry: Entry) -> Verdict | None:
        """None for a formula in a sentence that defines nothing."""
        try:
            verdict = self._verdict(entry)
        except Exception as error:  # a fault of ours in one row must not cost the user the others
            if os.environ.get("SYMBOUND_DEBUG"):
                raise
            verdict = Verdict(Status.OPEN, message=f"symbound failed on this step, which is a bug: {error!r:.200}")
        return None if verdict is None or (entry.is_inline and verdict.status != Status.ASSUMED) else verdict

    def _verdict(self, entry: Entry) -> Verdict | None:
        link = entry.link
        self.names.release(entry.display)
        if link.fault or not (link.left and link.right):
            side = "right" if link.left else "left"
            verdict = Verdict(Status.UNREAD, message=link.fault or f"nothing stands {side} of `{link.relation}`")
        elif fact := self.names.define(entry):
            verdict = Verdict(Status.ASSUMED, fact, message=f"the definition of `{link.left}`")
        elif entry.is_inline:
            return None
        else:
            verdict = self._judge(entry)
        if verdict.status in (Status.PROVED, Status.ASSUMED):
            self.conditions.settle(entry)
            if not entry.is_supposed and not entry.suppositions:
                self.ties.settle(entry)
        return self._follow_chain(entry, verdict)

    def _judge(self, entry: Entry) -> Verdict:
        self.names.look_ahead(entry)
        supposed = suppose(self.names, entry.suppositions)
        try:
            senses = supposed.scope.senses(entry.link.text)
        except NoClaim:
            return self._without_claim(entry)
        except Unread as error:
            if entry.link.relation == r"\sim" and "cannot stand here" in str(error):
                return self._without_claim(entry)
            return Verdict(Status.UNREAD, message=str(error))
        verdict = in_each_sense(senses, lambda reading: self._decide_all(entry, reading, supposed))
        if entry.is_supposed and verdict.status not in (Status.PROVED, Status.MALFORMED):
            return Verdict(Status.ASSUMED, verdict.claim, message="supposed for this row only")
        doubt = supposed.doubt or entry.link.doubt or entry.link.aside
        return soften(verdict, doubt) if doubt else self._after_a_fault(entry, verdict)

    def _after_a_fault(self, entry: Entry, verdict: Verdict) -> Verdict:
        """A wrong row spoils two links. Say of the second that the fault is not its own."""
        before, earlier = self._chain[-1] if self._chain else (entry, verdict)
        if before is entry or before.chain is not entry.chain or verdict.status != earlier.status:
            return verdict
        if verdict.status not in ALARMS or not before.link.relation == entry.link.relation == "=":
            return verdict
        try:
            reading = self.names.read(f"{before.link.left} = {entry.link.right}")
        except Unread:
            return verdict
        bridge = reading.facts[0]
        if verdict.status == Status.MALFORMED and bridge.fits and not reading.mismatch:
            return Verdict(Status.OPEN, verdict.claim, message=f"its left side is malformed: see {before.name}")
        if not decision.prove(bridge, self.knowledge.hypotheses(bridge), effort=SECOND_EFFORT).certificate:
            return verdict
        note = f"its right side equals the left side of {before.name}, so the only slip is in that step"
        return replace(verdict, warnings=(*verdict.warnings, note))

    def _without_claim(self, entry: Entry) -> Verdict:
        """A row with ∼, ∈, ≈ or the like is read, and there is nothing in it to prove."""
        link = entry.link
        suggested: tuple[str, ...] = ()
        try:
            Scope().give(link.text)
            suggested = (link.text,)
        except Unread:
            try:
                for side in (link.left, link.right):
                    self.scope.term(rf"p({side})" if link.relation == r"\sim" else side)  # as in x | y ∼ ..
            except Unread as error:
                return Verdict(Status.UNREAD, message=str(error))
        if entry.is_supposed:
            return Verdict(Status.ASSUMED, message="supposed for this row only")
        message = f"a statement with `{link.relation}` is neither checked nor assumed"
        return Verdict(Status.OPEN, message=message, suggested_givens=suggested)

    def _decide_all(self, entry: Entry, reading: Reading, row: Supposed) -> Verdict:
        reading = self.names.with_values(reading)
        verdicts = [self._decide(entry, fact, reading, row) for fact in reading.facts]
        return worst_of(verdicts[::-1])  # of two Gaussians, show the covariances

    def _decide(self, entry: Entry, fact: Fact, reading: Reading, row: Supposed) -> Verdict:
        known = self.knowledge.hypotheses(fact, *(premise.fact for premise in row.premises))
        supposed = row.usable(fact, known)
        premises = known + supposed
        verdict = judge(fact, reading, premises)
        if len(supposed) < len(row.premises) and verdict.status not in CERTIFIED:
            why = "the row supposes something of one member of a family, which is not taken to hold for all"
            verdict = soften(verdict, why) if verdict.status in ALARMS else replace(verdict, message=why)
        if verdict.status == Status.OPEN and not verdict.suspicion and (lemmas := self.knowledge.lemmas(fact)):
            second = decision.prove(fact, known + row.usable(fact, known + lemmas) + lemmas, effort=SECOND_EFFORT)
            if second.status in CERTIFIED:
                verdict = qualify(replace(second, warnings=verdict.warnings), reading)
        if verdict.status in (*CERTIFIED, *ALARMS) and (misread := self._misread(entry, fact, verdict, supposed)):
            message, givens = misread
            return Verdict(Status.OPEN, fact, message=message, suggested_givens=givens)
        if verdict.status in CERTIFIED and (unsure := [m for m in self.names.behind(fact) if m.caveat]):
            givens = tuple(f"{meaning.entry.link.left} := {meaning.entry.link.right}" for meaning in unsure)
            message = f"it holds if {unsure[0].caveat}"
            return Verdict(Status.OPEN, fact, message=message, inferred=verdict.inferred, suggested_givens=givens)
        if verdict.status in CERTIFIED:
            verdict = self._in_stated_spaces(entry, fact, reading, verdict, row.scope)
            if verdict.status == Status.OPEN:
                return verdict
        if verdict.status in (*CERTIFIED, Status.REFUTED):
            verdict = self._with_ties(entry, fact, verdict, supposed)
        if verdict.status == Status.REFUTED and entry.link.cited:
            verdict = self._with_reason(entry, fact, verdict, premises)
        verdict = self._with_definitions(entry, fact, verdict)
        if verdict.status in ALARMS and (doubt := reason_to_doubt(entry, fact, self.names, self.stated)):
            verdict = soften(verdict, *doubt)
        if verdict.status == Status.PROVED:
            if not supposed and not verdict.warnings:
                is_identity = all(premise.fact.relation != "=" for premise in verdict.premises)
                self.knowledge.learn(Premise(fact, entry.name, "step"), is_identity)
            return verdict
        verdict = self.conditions.review(entry, verdict, premises)
        return self._with_row_above(entry, fact, verdict, premises)

    def _misread(
        self, entry: Entry, fact: Fact, verdict: Verdict, supposed: list[Premise]
    ) -> tuple[str, tuple[str, ...]] | None:
        """Why the step, or what its verdict rests on, may not be what the text means; and what to give."""
        if letter := self.names.misread_constant(entry, fact):
            message = f"it was read with the constant {name_text(letter)}, which the text takes for a variable"
            return message, (rf"{letter} \in \mathbb{{R}}",)
        facts = [fact, *(premise.fact for premise in (*verdict.premises, *supposed))]
        texts = [other.link.text for other in (entry, *entry.suppositions)]
        texts += [premise.name for premise in verdict.premises]
        texts += [meaning.entry.link.right for known in facts for meaning in self.names.behind(known)]
        return (message, ()) if (message := self.signs.misread(texts, facts)) else None

    def _in_stated_spaces(self, entry: Entry, fact: Fact, reading: Reading, verdict: Verdict, scope: Scope) -> Verdict:
        """A proof for a guessed scalar stands only if it holds too for the vector or matrix that the text has."""
        if not (wider := self.spaces.wider(entry, fact, reading)):
            return verdict
        givens: tuple[str, ...] = ()
        with suppress(Unread):
            scope = scope.copy()
            scope.give_all(list(wider))
            givens, second = tuple(wider), scope.read(entry.link.text)
            is_read_so = not any(self.spaces.wider(entry, claim, second) for claim in second.facts)
            if is_read_so and all(decision.prove(f, self.knowledge.hypotheses(f)).certificate for f in second.facts):
                return verdict
        hypothesis, stated = next(iter(wider.items()))
        message = f"it holds for the real shapes that were guessed, but {stated.name} says `{hypothesis}`"
        return Verdict(Status.OPEN, fact, message=message, inferred=verdict.inferred, suggested_givens=givens)

    def _with_ties(self, entry: Entry, fact: Fact, verdict: Verdict, supposed: list[Premise]) -> Verdict:
        held = self.ties.held(entry, fact, {premise.name for premise in supposed})
        if held is None:
            return verdict
        letter, where = name_text(held.letter.rstrip("_")), held.entry.name
        says = f"ties it to {name_text(held.variable)}" if held.variable else "makes it random"
        if held.is_data:
            return replace(
                verdict, warnings=(*verdict.warnings, f"{letter} is held fixed as data, though {where} {says}")
            )
        message = f"it was read with {letter} held fixed, but {where} {says}, and that is not among the hypotheses"
        if held.has_other_law:
            message = f"{where} gives {letter} another law than the hypotheses do"
        givens = (held.entry.link.text,)
        return Verdict(Status.OPEN, fact, message=message, inferred=verdict.inferred, suggested_givens=givens)

    def _with_reason(self, entry: Entry, fact: Fact, verdict: Verdict, premises: list[Premise]) -> Verdict:
        """After "since a > 0", a step is an alarm only if it is false even so."""
        cited = entry.link.cited
        with suppress(Unread):
            facts = [known for known in self.names.read(cited).facts if known.fits]
            more = [*self.knowledge.hypotheses(*facts), *(Premise(known, cited) for known in facts)]
            second = decision.decide(fact, list(dict.fromkeys(premises + more)), effort=SECOND_EFFORT)
            if second.status == Status.REFUTED:
                return second
        return soften(verdict, f"its reason says `{cited}`, which is not among the hypotheses", [cited])

    def _with_definitions(self, entry: Entry, fact: Fact, verdict: Verdict) -> Verdict:
        """Say which of the document's definitions a verdict rests on, and what is unsure in them."""
        meanings = self.names.behind(fact)
        later = [meaning.entry.name for meaning in meanings if meaning.entry.position > entry.position]
        if self.names.has_stand_in(fact):
            verdict = soften(verdict, "a name in it has no formula that is known to be complete")
        if later and verdict.status == Status.MALFORMED:
            verdict = soften(verdict, f"a name in it is defined only later, in {later[0]}")
        caveats = tuple(meaning.caveat for meaning in meanings if meaning.caveat)
        if verdict.status not in CERTIFIED:
            return replace(verdict, warnings=verdict.warnings + caveats) if verdict.status in ALARMS else verdict
        uses = tuple(dict.fromkeys((*(meaning.entry.name for meaning in meanings), *verdict.uses)))
        return replace(verdict, uses=uses)

    def _with_row_above(self, entry: Entry, fact: Fact, verdict: Verdict, premises: list[Premise]) -> Verdict:
        """In a list of equations, tell the row that goes wrong from those that only carry its fault on."""
        if entry.link.continues or verdict.status not in (Status.OPEN, Status.REFUTED):
            return verdict
        above, self._unproved = self._unproved, (entry, fact)
        if (
            above is None
            or above[0].display is not entry.display
            or not above[1].fits
            or above[0].name in verdict.message
        ):
            return verdict
        second = decision.prove(fact, [*premises, Premise(above[1], above[0].name, "step")], effort=SECOND_EFFORT)
        if second.status not in CERTIFIED:
            return verdict
        note = f"it follows from {above[0].name}, which is not proved"
        if verdict.status == Status.OPEN:
            return replace(verdict, message=note)
        return replace(verdict, warnings=(*verdict.warnings, note))

    def _follow_chain(self, entry: Entry, verdict: Verdict) -> Verdict:
        """At the end of a chain of equations from a vaguely defined name, the name may take its last formula."""
        if not self._chain or self._chain[0][0].chain is not entry.chain:
            self._chain = []
        self._chain.append((entry, verdict))
        if entry.chain is None or len(self._chain) < len(entry.chain.links) or entry.cue is Cue.SOLVE:
            return verdict
        is_gapless = all(earlier.status in (*CERTIFIED, Status.ASSUMED) for _, earlier in self._chain)
        is_reached = verdict.status == Status.PROVED or (verdict.status == Status.OPEN and len(self._chain) == 1)
        if is_gapless or not is_reached or any(earlier.link.relation != "=" for earlier, _ in self._chain):
            return verdict
        if self.names.sharpen(self._chain[0][0], entry):
            note = f"from here on, `{self._chain[0][0].link.left}` stands for this formula"
            return replace(verdict, warnings=(*verdict.warnings, note))
        return verdict
