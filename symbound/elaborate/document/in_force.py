"""Which hypotheses and results of a document hold at a step, and how firmly."""

from bisect import bisect
from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter

from symbound.elaborate.document.chances import Chances
from symbound.elaborate.document.domains import is_outside_a_definition, leaves_the_domain
from symbound.elaborate.document.environment import Environment
from symbound.elaborate.document.generality import (
    holds_throughout,
    is_exact,
    is_for_all_points,
    is_for_fixed_values,
    is_for_other_points,
    is_quantified,
    is_within_range,
    keeps_its_time,
)
from symbound.elaborate.document.likeness import likeness
from symbound.elaborate.document.record import TIMES, Record, Source, is_a_bound, is_a_hypothesis
from symbound.elaborate.document.relevance import is_about, subject
from symbound.outline.document import Outline
from symbound.outline.scopes import Reach, reach, scoping
from symbound.outline.statements import Note, Placed, Statement
from symbound.prose.assumptions import (
    gives_a_reason,
    is_in_a_case,
    is_plain,
    looks_back,
    names_a_constant,
    supposes,
    trails,
    turns_away,
)
from symbound.prose.cues import Cue, has_left_the_case
from symbound.prose.data import law_in_words
from symbound.prose.sentences import last_sentence
from symbound.prose.structure import Role, role
from symbound.syntax.alphabet import core
from symbound.syntax.events import has_a_chance
from symbound.syntax.formulas import Formula, with_sides
from symbound.syntax.indices import subscripts_in
from symbound.syntax.lexemes import letters_in, spell
from symbound.syntax.vocabulary import SCALAR_ORDERS

MAX_HYPOTHESES = 12
LEAST_LIKENESS = 0.45
RECENT = 24  # statements on one letter that are looked at
_LONGEST_CASE = 12  # displays
_REMEMBERED = 2048  # answers
_POSITION = attrgetter("position")


class InForce(Record):
    def __init__(self, outline: Outline) -> None:
        super().__init__(outline)
        self._chances = Chances(outline.statements)
        self._case_ends: dict[Placed, int] = {}
        self._bounds: dict[Statement, set[str]] = {}  # under which each result was stated
        # Each rule asks again for the same step, and each step for the same results.
        self._hypotheses_on = lru_cache(maxsize=_REMEMBERED)(self._hypotheses_on)  # type: ignore[method-assign]
        self._reach_of_hypothesis = lru_cache(maxsize=_REMEMBERED)(self._reach_of_hypothesis)  # type: ignore[method-assign]
        self._conditions_of = lru_cache(maxsize=_REMEMBERED)(self._conditions_of)  # type: ignore[method-assign]
        self._orders = lru_cache(maxsize=_REMEMBERED)(self._orders)  # type: ignore[method-assign]
        self._reach_of_result = lru_cache(maxsize=_REMEMBERED)(self._reach_of_result)  # type: ignore[method-assign]

    def hypotheses(self, at: Statement, formulas: Iterable[Formula]) -> list[Source]:
        """Those on the letters of the formulas, the latest first."""
        return list(self._hypotheses_on(at, tuple(formulas)))

    def _hypotheses_on(self, at: Statement, formulas: tuple[Formula, ...]) -> list[Source]:
        names = {name for formula in formulas for name in formula.mentions}
        letters, found = {letter for formula in formulas for letter in letters_in(formula.lexemes)}, set[Source]()
        for letter in letters:
            found.update(near_to(self._hypotheses.get(letter, []), at))
        chosen, subjects = list[Source](), dict[tuple[str, str], Placed]()
        bounded: dict[tuple[str, ...], Placed] = {}  # the latest bound that starts with each letter
        for source in sorted(found, key=lambda source: (-source.place.position, source.formula.written)):
            if _bounds_a_variable_of(source.formula, at.formula) or is_for_other_points(source.place, at.formula):
                continue
            if not is_about(source.formula, names) or not (extent := self._reach_of_hypothesis(source, at)):
                continue
            if (extent is not Reach.FIRM or not source.is_firm) and _is_foreign(source, at):
                continue
            # A later sentence on the same letter takes the place of an earlier one.
            latest = subjects.get(subject(source.formula), source.place)
            if source.is_firm or extent is Reach.FIRM:
                subjects[subject(source.formula)] = latest
            is_alongside = (latest.display.sentence, latest.display_number) == (
                source.place.display.sentence,
                source.place.display_number,
            )
            is_repeated = any(
                source.formula.spelling == other.formula.spelling and other.is_firm >= (extent is Reach.FIRM)
                for other in chosen
            )
            if not is_repeated and (is_alongside or (_is_in_a_theorem(latest) and scoping(at) != scoping(latest))):
                last = bounded.setdefault(source.formula.mentions[:1], latest) if is_a_bound(source.formula) else latest
                may_be_replaced = last.display.sentence != latest.display.sentence and not _is_in_a_theorem(
                    source.place
                )
                chosen.append(source._replace(is_firm=extent is Reach.FIRM and not may_be_replaced))
        return sorted(chosen, key=lambda source: not source.is_firm)[:MAX_HYPOTHESES]

    def _reach_of_hypothesis(self, source: Source, at: Statement) -> Reach:
        place = source.place
        is_beside = place.display.sentence == at.display.sentence and place.display_number <= at.display_number
        is_beside = is_beside or _explains_afterwards(place, at)
        if place is at or (place.position > at.position and not is_beside) or self._is_renewed(source, at):
            return Reach.NONE
        if not self._applies(source, at) or _restates(source, at):
            return Reach.NONE
        is_stated = isinstance(place, Note) or (isinstance(place, Statement) and source.formula is place.formula)
        extent = min(reach(place, at, is_hypothesis=is_stated), _reach_of_its_words(place))
        if _explains_afterwards(place, at):
            return min(extent, Reach.WEAK)
        if (in_case := self._reach_in_a_case(place, at)) is None:
            return extent if source.is_firm else min(extent, Reach.WEAK)
        return min(extent, in_case, Reach.FIRM if source.is_firm or is_in_a_case(place.display.lead) else Reach.WEAK)

    def _reach_in_a_case(self, place: Placed, at: Statement) -> Reach | None:
        """How far it reaches if it holds in one case only, and otherwise None."""
        display = place.display
        is_condition = is_in_a_case(display.lead) and (display.is_inline or getattr(place, "cue", None) is Cue.ASSUME)
        if not (is_condition or supposes(display.lead) or (isinstance(place, Statement) and place.is_one_case)):
            return None
        is_beside, distance = display.sentence == at.display.sentence, at.display_number - place.display_number
        if is_beside and place.position < at.position and turns_away(display.tail, at.display.lead):
            return Reach.NONE
        is_trailing = display.is_inline and trails(display.lead) and self._follows_a_display(place)
        if is_beside and distance == (not is_trailing):
            return Reach.FIRM
        if place.position > at.position:
            return Reach.NONE if is_condition else Reach.WEAK
        if _is_in_a_theorem(place) and scoping(at) != scoping(place):
            return Reach.FIRM
        if at.position >= self._end_of_case(place):
            return Reach.NONE
        return Reach.WEAK if is_condition and not is_beside else Reach.FIRM

    def _follows_a_display(self, place: Placed) -> bool:
        before = bisect(self._displayed, place.position - 1, key=lambda one: one.position)
        return before > 0 and self._displayed[before - 1].display.sentence == place.display.sentence

    def _end_of_case(self, place: Placed) -> int:
        """The position at which the text leaves the case that holds here."""
        if place not in self._case_ends:
            start = bisect(self._displayed, place.position - 1, key=lambda one: one.position)
            last, following = place.display, self._displayed[start : start + 20 * _LONGEST_CASE]
            self._case_ends[place] = following[-1].position + 1 if following else place.position
            for one in following:
                is_far = one.part != place.part or one.display_number > place.display_number + _LONGEST_CASE
                is_next = one.display is not last and (
                    last is not place.display or one.display.sentence != last.sentence
                )
                has_turned = last is place.display is not one.display and turns_away(last.tail, one.display.lead)
                if is_far or has_turned or (is_next and has_left_the_case(place.display, last, one.display)):
                    self._case_ends[place] = one.position
                    break
                last = one.display
        return self._case_ends[place]

    def _is_under_other_hypotheses(self, result: Statement, at: Statement) -> bool:
        """Whether its theorem, proof or case assumed a bound of its letters that is not assumed here."""
        if result not in self._bounds:
            own = self.hypotheses(result, [result.formula])
            self._bounds[result] = {
                one.formula.spelling
                for one in own
                if is_a_bound(one.formula) and not is_for_all_points(one.place)
                if (one.is_firm and scoping(one.place)) or supposes(one.place.display.lead)
            }
        needed = self._bounds[result]
        return bool(needed) and not needed <= {one.formula.spelling for one in self.hypotheses(at, [result.formula])}

    def _is_opposed(self, result: Statement, at: Statement) -> bool:
        """As "for x ≤ 1" is to "for x > 1", and "under the null" to "under the alternative"."""
        if result.display.sentence == at.display.sentence:
            return False
        laws = {law_in_words(one.display.lead) for one in (result, at)}
        is_turned = any((large, small) in self._orders(at) for small, large in self._orders(result))
        return is_turned or (len(laws - {""}) == 2 and has_a_chance(result.formula))

    def _orders(self, place: Statement) -> set[tuple[str, str]]:
        """The smaller and the larger side of each bound that its sentence starts from."""
        near = self._outline.statements[max(0, place.position - RECENT // 4) : place.position]
        bounds = (one for one in near if one.is_inline and one.display.sentence == place.display.sentence)
        pairs = ((one.link, [side.spelling.strip("|") for side in (one.link.left, one.link.right)]) for one in bounds)
        return {
            (left, right) if link.relation in ("<", r"\leq") else (right, left)
            for link, (left, right) in pairs
            if link.relation in SCALAR_ORDERS
        }

    def _is_for_other_members(self, result: Source, at: Statement) -> bool:
        """After "if Δᵢ ≥ Δ", a result holds under a sum over i only if that sum has the condition."""
        place, step = result.place, at.within or at.formula
        shown = " ".join(one.spelling for one in (step, *at.link.cited))
        summed = step.usage.indices.union(index for one in at.link.cited for _, index in one.usage.subscripted)
        summed = summed & set(letters_in(result.formula.lexemes)) - result.formula.usage.indices - set(TIMES)
        near = self._outline.statements[max(0, place.position - RECENT // 4) : place.position] if summed else []
        conditions = (one for one in near if one.is_inline and one.display.sentence == place.display.sentence)
        return any(
            is_in_a_case(one.display.lead) and one.formula.spelling not in shown
            for one in conditions
            if is_a_bound(one.formula) and any(letter in summed for _, letter in one.formula.usage.subscripted)
        )

    def bounded_letters(self, result: Source) -> set[str]:
        """Those that its own theorem or sentence bounds, so that it does not hold for all their values."""
        place = result.place
        own = self.hypotheses(place, [result.formula]) if isinstance(place, Statement) else []
        near = (one for one in own if one.place.display.sentence == place.display.sentence or scoping(one.place))
        bounds = (one for one in near if is_a_bound(one.formula) and not is_for_all_points(one.place))
        return {name for one in bounds for name in one.formula.mentions}

    def _is_renewed(self, source: Source, at: Statement) -> bool:
        """Whether a letter of it was assigned to since, or the one that it is about was introduced afresh."""
        is_about_all = has_a_chance(source.formula)  # whose letters decide what is random
        for k, name in enumerate(source.formula.mentions or letters_in(source.formula.lexemes) * is_about_all):
            if not (renewals := self._renewals.get(name)):
                continue
            start, end = (bisect(renewals, one.position, key=_POSITION) for one in (source.place, at))
            for other in renewals[start:end][-RECENT:]:
                is_later = other.display.sentence != source.place.display.sentence and other is not at
                is_assigned = isinstance(other, Statement) and (other.is_assignment or other.updated)
                if (is_assigned and other is not at) or (
                    is_later and (not k or is_about_all) and reach(other, at, is_hypothesis=True)
                ):
                    return True
        return False

    def _holds(self, source: Source, at: Statement, env: Environment) -> Reach:
        return self._reach_of_hypothesis(source, at) if is_an_assumption(source) else self._usable(source, at, env)

    def _usable(self, source: Source, at: Statement, env: Environment) -> Reach:
        one = source.place
        assert isinstance(one, Statement)
        head = one.link.left.head
        meaning = env.meanings.get(head.name) if head else None
        if meaning and meaning.statement is one and source.formula is one.formula and not meaning.caveat:
            return Reach.FIRM if self.definition_covers(one, at) else Reach.NONE
        extent = self._reach_of_result(source, at)
        is_outdated = meaning and one.position < meaning.statement.position and not source.is_cited
        return min(extent, Reach.WEAK) if is_outdated else extent

    def _reach_of_result(self, source: Source, at: Statement) -> Reach:
        one = source.place
        assert isinstance(one, Statement)
        head = one.link.left.head
        extent = reach(one, at, is_hypothesis=one.is_premise and not (head and one.link.right.mentions))
        if not (extent or source.is_cited):
            return Reach.NONE
        is_a_case = source.is_cited and _is_a_tested_hypothesis(one)
        is_awaited = one.is_conclusion and not is_a_case and not self._is_done(source, at)
        if one is at or (one.chain is at.chain and one.chain) or is_awaited:
            return Reach.NONE
        if not self._applies(source, at) or _restates(source, at):
            return Reach.NONE
        if source.is_cited:
            is_assumed = one.is_premise and source.formula is one.formula and not one.is_on_a_domain
            return max(Reach.WEAK, extent if is_assumed else Reach.NONE)
        is_beside = one.display.sentence == at.display.sentence
        explains = is_beside and (
            one.is_inline or one.cue is Cue.WHERE or bool(head and head.name in at.link.right.mentions)
        )
        explains = explains or _explains_afterwards(one, at)
        if (one.position > at.position and not explains) or one.link.is_piece or self._is_renewed(source, at):
            return Reach.NONE
        if (one.turns.is_in_another_case(at.turns) or self._is_opposed(one, at)) and one.cue is not Cue.DEFINE:
            return Reach.NONE
        is_value = head is not None and not head.is_call and not one.link.right.mentions and not one.is_premise
        if (is_value or one.cue is Cue.SOLVE) and at.display_number - one.display_number > 1 + (not is_value):
            return Reach.NONE
        if one.link.right.spelling == "0" and head and not head.is_call and one.part != at.part and extent < Reach.FIRM:
            return Reach.NONE  # a special case, in which too much holds
        if self._is_under_other_hypotheses(one, at) or self._is_for_other_members(source, at):
            return Reach.NONE
        in_case = self._reach_in_a_case(one, at) if one.is_inline or one.is_premise or one.is_one_case else None
        is_condition = in_case is Reach.FIRM and one.is_inline and is_in_a_case(one.display.lead)
        is_assumed = (one.is_premise or is_condition) and source.formula is one.formula
        return min(
            extent,
            _reach_of_its_words(one),
            Reach.FIRM if in_case is None else in_case,
            Reach.FIRM if is_assumed else Reach.WEAK,
        )

    def _applies(self, source: Source, at: Statement) -> bool:
        place, formula, step = source.place, source.formula, at.within or at.formula
        if not self._chances.may_use(place, formula, step) or (at.within and not holds_throughout(place, formula, at)):
            return False
        if self._picked and is_for_fixed_values(place, formula):
            names = {*step.mentions, *(spell(member) for _, member in subscripts_in(step.lexemes))}
            if names & self._picked - set(formula.mentions):
                return False
        is_on_a_set = (
            place.is_on_a_domain or source.is_general or (isinstance(place, Note) and place.annotation.is_loose)
        )
        if self._outside and self._outside & {*step.mentions, *(x for _, x in step.usage.subscripted)}:
            sets = (one.link.right for one in self._conditions_of(place) if one.link.relation == r"\in")
            if is_on_a_set or (is_quantified(place) and not all(one.is_whole_space for one in sets)):
                return False
        return is_exact(place, formula, step) and self._covers(place, formula, step)

    def definition_covers(self, definition: Statement, at: Statement) -> bool:
        """An equation that is only read as a definition keeps to its range, as any result does."""
        step = at.within or at.formula
        if definition.introduces:
            return not is_outside_a_definition(self._conditions_of(definition), definition.formula, step)
        return self._covers(definition, definition.formula, step)

    def _covers(self, place: Placed, formula: Formula, step: Formula) -> bool:
        """Whether the step keeps to the times, the range and the set for which the formula is stated."""
        is_in_range = is_within_range(place, formula, step) and keeps_its_time(place, formula, step)
        return is_in_range and not leaves_the_domain(self._conditions_of(place), place, formula, step)

    def _conditions_of(self, place: Placed) -> list[Statement]:
        """The other formulas of its sentence, and those of the one before if it starts with "then"."""
        near = self._outline.statements[max(0, place.position - RECENT // 4) : place.position + RECENT // 8]
        own = place.display.sentence
        first = own - (last_sentence(place.display.lead).strip(" ,") == "then")
        beside = [one for one in near if one.is_inline and first <= one.display.sentence <= own]
        return [one for one in (*beside, *getattr(place, "suppositions", ())) if one is not place]

    def _is_done(self, conclusion: Source, at: Statement) -> bool:
        """Whether a step may rest on a theorem without its proof resting on the step."""
        own, there = scoping(conclusion.place), scoping(at)
        if not reach(conclusion.place, at):
            return False
        proof = self._proofs.get(own[-1][1]) if own else None
        is_in_unknown_proof = bool(there) and there[0][0] is Role.PROOF
        if conclusion.is_cited:
            return proof is not None or not is_in_unknown_proof
        return proof is not None and proof < at.position


def _explains_afterwards(place: Placed, at: Statement) -> bool:
    """As "Here we used" does, after a display that may end a sentence itself."""
    is_after = isinstance(place, Statement) and place.is_inline and place.display_number == at.display_number
    return is_after and 0 < place.display.sentence - at.display.sentence <= 4 and looks_back(place.display.lead)


def _bounds_a_variable_of(hypothesis: Formula, step: Formula) -> bool:
    """t ≥ 0 says nothing of the t that a step sums over."""
    return any(side.spelling in step.usage.indices for side in hypothesis.sides[::2]) if hypothesis.sides else False


def _is_foreign(source: Source, at: Statement) -> bool:
    """A bound from another section, with letters that the step lacks, only makes each search dearer."""
    place, formula = source.place, with_sides(source.formula)
    is_around = bool(scoping(place)) and scoping(at)[: len(scoping(place))] == scoping(place)
    if place.part == at.part or is_around or not is_a_bound(formula) or is_for_all_points(place):
        return False
    letters = set(letters_in(formula.lexemes)) - set(TIMES)
    has_others = len(letters) > 1 and not letters <= set(letters_in(at.formula.lexemes))
    return has_others and likeness(formula, at.formula) < LEAST_LIKENESS


def _restates(source: Source, at: Statement) -> bool:
    return source.place.position > at.position and source.formula.spelling == at.formula.spelling


def is_an_assumption(source: Source) -> bool:
    place = source.place
    return not isinstance(place, Statement) or is_a_hypothesis(place)


@lru_cache(maxsize=_REMEMBERED)
def _reach_of_its_words(place: Placed) -> Reach:
    display = place.display
    if (
        place.is_on_a_domain
        or names_a_constant(display.lead)
        or (isinstance(place, Statement) and place.names_a_constant)
        or (isinstance(place, Note) and place.annotation.is_loose)
    ):
        return Reach.WEAK
    is_set_off = _is_in_a_theorem(place) or any(role(kind) is Role.SETTING for kind, _ in display.setting.blocks)
    is_known = is_plain("" if is_set_off else display.lead, "" if isinstance(place, Note) else display.tail)
    is_known = is_known and not (isinstance(place, Statement) and gives_a_reason(display.lead))
    gives_a_shape = isinstance(place, Statement) and place.link.right.is_whole_space
    return Reach.FIRM if is_known or gives_a_shape or not display.is_inline else Reach.WEAK


def near_to(sources: list[Source], at: Statement, ahead: int = 0) -> list[Source]:
    end = bisect(sources, at.display_number + ahead, key=lambda source: source.place.display_number)
    here = bisect(sources, at.position, key=lambda source: source.place.position)
    return sources[max(0, here - RECENT) : min(end, here + RECENT)]


def _is_a_tested_hypothesis(one: Statement) -> bool:
    """As "H₀: μ = 0" is. Under any other title, a part of a theorem is still to be proved."""
    title = next((lexeme.text for lexeme in one.link.row.lexemes if lexeme.kind == "NAME"), "")
    return one.chain is not None and one.chain.is_titled and core(title) == "H"


def _is_in_a_theorem(place: Placed) -> bool:
    return [kind for kind, _ in scoping(place)[-1:]] == [Role.THEOREM]
