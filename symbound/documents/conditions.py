"""Rows that a document lays down and does not claim: a model, an assumption, an equation to be solved.

Such a row is recognised by a guess, so it never becomes a hypothesis. It only withholds the alarms that it explains.
"""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace

from symbound.checking import decision
from symbound.documents.blocks import Display
from symbound.documents.knowledge import is_opaque, letters
from symbound.documents.names import Names
from symbound.documents.plan import Entry
from symbound.documents.prose import Cue
from symbound.documents.words import WHOLE_SPACE
from symbound.errors import Unread
from symbound.judging import soften
from symbound.kernel.terms import SCALAR, TWO, Fact, subterms
from symbound.verdict import CERTIFIED, Premise, Status, Verdict

NEAREST = 4  # conditions considered on each side of a step
FURTHEST = 40  # those before it that are searched for as many more on its letters
SECOND_EFFORT = 0.25  # of the work budget, for each try after the first


class Conditions:
    def __init__(self, names: Names, entries: Sequence[Entry]) -> None:
        self.names = names
        self._entries = [entry for entry in entries if self._may_limit(entry) or self._gives_a_name(entry)]
        self._positions = [entry.position for entry in self._entries]
        self._members = set(self._entries)
        self._solving: Display | None = None  # the last one with an equation that a row such as x = .. may solve

    def _may_limit(self, entry: Entry) -> bool:
        is_idle = entry.link.relation == r"\sim" or WHOLE_SPACE.fullmatch(entry.link.right)
        return entry.is_condition and not is_idle and not (entry.is_inline and entry.cue is Cue.NONE)

    def _gives_a_name(self, entry: Entry) -> bool:
        """It matters where the name is declared, so that the row cannot define it."""
        introduces = entry.cue in (Cue.DEFINE, Cue.LET, Cue.WHERE, Cue.MODEL) and entry.link.relation == "="
        return introduces and not entry.is_inline and self.names.scope.head(entry.link.left) is not None

    def settle(self, entry: Entry) -> None:
        """A row that was proved, or made a definition, explains nothing further."""
        self._members.discard(entry)

    def review(self, entry: Entry, verdict: Verdict, hypotheses: Sequence[Premise]) -> Verdict:
        """The verdict of a step that is not proved, in the light of the conditions round it."""
        claim = verdict.claim
        if claim is None or verdict.status not in (Status.REFUTED, Status.OPEN):
            return verdict
        if (verdict.counterexample or verdict.suspicion) and entry.display is not self._solving:
            if self._sets_a_free_symbol(entry, claim):
                self._admit(entry)
            else:
                self._solving = entry.display
        if entry in self._members:
            why = "the document seems to lay it down as a condition; if so, give it as a hypothesis"
            if verdict.status == Status.OPEN:
                suggested = (*verdict.suggested_givens, entry.link.text)
                return replace(verdict, message=why, suggested_givens=suggested)
            return soften(verdict, why, [entry.link.text])
        given = {premise.fact for premise in hypotheses}
        bearing = self._bearing_on(entry, claim).items()
        conditions = {other: facts for other, facts in bearing if facts is None or not given.issuperset(facts)}
        if not conditions:
            return verdict
        premises = [Premise(fact, other.name) for other, facts in conditions.items() for fact in facts or ()]
        known = [*dict.fromkeys([*hypotheses, *self.names.knowledge.hypotheses(*(p.fact for p in premises))])]
        decide = decision.decide if verdict.status == Status.REFUTED else decision.prove
        second = decide(claim, known + premises, effort=SECOND_EFFORT)
        if second.status in CERTIFIED and not second.warnings:
            used = [other for other in conditions if other.name in second.uses] or list(conditions)
            why = f"it follows from {_listed(used)}, which is not among the hypotheses"
        else:
            used = [other for other in conditions if self._is_near(entry, other)]
            read = [conditions[other] for other in used]
            unknown = any(facts is None or any(is_opaque(*fact[1:]) for fact in facts) for facts in read)
            if not used or verdict.status == Status.OPEN or (second.status == Status.REFUTED and not unknown):
                return second if used and second.status == Status.REFUTED and not second.warnings else verdict
            why = f"it may rest on {_listed(used)}, which is not among the hypotheses"
        givens = [other.link.text for other in used if conditions[other] is not None or other.cue is Cue.SOLVE]
        if verdict.status == Status.OPEN:
            return replace(verdict, message=why, suggested_givens=(*verdict.suggested_givens, *givens))
        return soften(verdict, why, givens)

    def _sets_a_free_symbol(self, entry: Entry, claim: Fact) -> bool:
        """Nothing could prove η = 0.1 or y = Xβ + ε of a symbol that no equation mentions, so neither is a claim."""
        relation, left, right = claim
        if left.op == "pow" and left.shape == SCALAR and left.args[1] is TWO:  # σ² is a name too
            left = left.args[0]
        is_name = left.op in ("symbol", "item") and right.op not in ("symbol", "item")
        is_formula = relation == "=" and is_name and left not in subterms(right)
        return is_formula and not entry.link.continues and self.names.knowledge.is_free(left.data)

    def _admit(self, entry: Entry) -> None:
        if entry not in self._members:
            entry.cue = Cue.CASE
            place = bisect(self._positions, entry.position)
            self._entries.insert(place, entry)
            self._positions.insert(place, entry.position)
            self._members.add(entry)

    def _is_near(self, entry: Entry, other: Entry) -> bool:
        """A whole equation soon after a condition is most likely the next stage in solving it."""
        is_stage = (
            other.is_inline or other.link.row is entry.link.row or not (entry.link.continues or other.cue is Cue.CASE)
        )
        return is_stage and 0 <= entry.display_number - other.display_number <= 1

    def _bearing_on(self, entry: Entry, claim: Fact) -> dict[Entry, list[Fact] | None]:
        """The conditions, with None for one that cannot be read."""
        middle, found = bisect(self._positions, entry.position), dict[Entry, list[Fact] | None]()
        own = letters(*claim[1:]) | set(self.names.scope.mentions(entry.link.text))
        own |= {size for letter in claim.free for size in letter.shape if isinstance(size, str)}
        start = max(0, middle - NEAREST)
        further = [
            other
            for other in self._entries[max(0, middle - FURTHEST) : start]
            if not own.isdisjoint(self.names.scope.mentions(other.link.text))
        ]
        for other in further[-NEAREST:] + self._entries[start : middle + NEAREST]:
            if other not in self._members or not self._reaches(other, entry):
                continue
            facts = self._read(other)
            if facts is None:
                is_about = not own.isdisjoint(self.names.scope.mentions(other.link.left) or own)
                found.update({other: None} if other.cue is Cue.SOLVE or is_about else {})
            elif other.is_inline and other.cue is not Cue.ASSUME and any(is_opaque(*fact[1:]) for fact in facts):
                continue
            elif any(not own.isdisjoint(letters(*fact[1:])) or other.cue is Cue.SOLVE for fact in facts):
                found[other] = facts
        return found

    def _read(self, other: Entry) -> list[Fact] | None:
        if other.link.doubt and other.is_inline:
            return None
        try:
            facts = list(self.names.read(other.link.text).facts)
        except Unread:
            try:
                facts = [premise.fact for premise in self.names.scope.copy().give(other.link.text)]
            except Unread:
                return None
        return facts if all(fact.fits for fact in facts) else None

    def _reaches(self, other: Entry, entry: Entry) -> bool:
        if other.display is entry.display and other.cue is not Cue.SOLVE:
            return True
        if other.display.part != entry.display.part or other.cue is Cue.NONE:
            return False
        if other.is_inline and other.cue is Cue.CASE:  # a value is for the display beside it, and a bound may last
            distance = entry.display_number - other.display_number
            return 0 <= distance <= 1 or (distance > 1 and other.link.relation != "=")
        if other.position < entry.position:
            return True
        # A solution may be announced before the equation that it solves, and "where" looks back.
        announces = not entry.link.continues and self.names.scope.head(entry.link.left) is not None
        return announces if other.cue is Cue.SOLVE else other.cue is Cue.WHERE


def _listed(entries: Sequence[Entry]) -> str:
    return " and ".join(dict.fromkeys(entry.name for entry in entries))
