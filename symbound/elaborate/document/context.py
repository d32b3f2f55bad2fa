"""What a document has said that bears on a step: its hypotheses, and the results that it may rest on."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

from symbound.elaborate.document.environment import Environment
from symbound.elaborate.document.generality import (
    is_exact,
    is_for_all_points,
    is_for_fixed_values,
    is_for_other_points,
    is_quantified,
    is_within_range,
    keeps_its_time,
)
from symbound.elaborate.document.likeness import Changes, likeness
from symbound.elaborate.document.record import TIMES, Record, Source, is_a_bound
from symbound.elaborate.document.relevance import is_about, letters_in, match, subject
from symbound.elaborate.document.standard_identities import Identity
from symbound.elaborate.document.usual_signs import allows, taken_out_of_roots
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
)
from symbound.prose.cues import Cue, has_left_the_case
from symbound.prose.structure import Role, role
from symbound.syntax.alphabet import is_capital
from symbound.syntax.formulas import Formula, with_sides
from symbound.syntax.indices import Time, at_member, at_time, subscripts_in, timed
from symbound.syntax.lexemes import spell

MAX_HYPOTHESES = 12
MAX_RESULTS = 10
MAX_OTHER_TIMES = 5
_MAX_ALIKE = 3  # further results, which make the same change as the step
_LEAST_LIKENESS = 0.45
_RECENT = 24  # statements on one letter that are looked at
_LONGEST_CASE = 12  # displays


class Context(Record):
    def __init__(self, outline: Outline) -> None:
        super().__init__(outline)
        self._case_ends: dict[Placed, int] = {}
        self._bounds: dict[Statement, set[str]] = {}  # under which each result was stated

    def hypotheses(self, at: Statement, formulas: Iterable[Formula]) -> list[Source]:
        """Those on the letters of the formulas, the latest first."""
        names = {name for formula in formulas for name in formula.mentions}
        letters, found = {letter for formula in formulas for letter in letters_in(formula.lexemes)}, set[Source]()
        for letter in letters:
            found.update(_near(self._hypotheses.get(letter, []), at))
        chosen, subjects = list[Source](), dict[tuple[str, str], Placed]()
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
                chosen.append(source._replace(is_firm=extent is Reach.FIRM))
        return sorted(chosen, key=lambda source: not source.is_firm)[:MAX_HYPOTHESES]

    def _reach_of_hypothesis(self, source: Source, at: Statement) -> Reach:
        place = source.place
        is_beside = place.display.sentence == at.display.sentence and place.display_number <= at.display_number
        if place is at or (place.position > at.position and not is_beside) or self._is_renewed(source, at):
            return Reach.NONE
        if not self._applies(source, at) or _restates(source, at):
            return Reach.NONE
        is_stated = isinstance(place, Note) or (isinstance(place, Statement) and source.formula is place.formula)
        extent = min(reach(place, at, is_hypothesis=is_stated), _reach_of_its_words(place))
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
                if is_far or (is_next and has_left_the_case(place.display, last, one.display)):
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

    def called_functions(self, at: Statement) -> list[str]:
        """The letters of a step that the text calls functions. E may still be a mean."""
        return [name for name in at.formula.mentions if name != "E" and _is_said(self._functions.get(name, []), at)]

    def with_formulas(self, at: Statement) -> list[str]:
        """The functions of a step that its section gives by a formula with no mean, or the text only by such."""
        given = (name for name in at.formula.mentions if _is_said(self._formulas.get(name, []), at))
        return [
            name
            for name in given
            if any(one.part == at.part for one in self._formulas[name]) or not _is_said(self._means.get(name, []), at)
        ]

    def on_optima(self, at: Statement) -> list[Identity]:
        return list(self._optima.facts(at))

    def unbiased_letters(self, at: Statement) -> list[str]:
        stems = dict.fromkeys(name.partition("_")[0] for name in at.formula.mentions)
        said = ((stem, self._unbiased.get(stem)) for stem in stems)
        return [stem for stem, place in said if place and place is not at and place.position <= at.position]

    def usual_bounds(self, name: str, at: Statement) -> list[tuple[str, tuple[str, ...]]]:
        """Those that its uses in the section suggest, at any time, unless the text differs. Each has words for it."""
        if name in at.spoken_of and is_quantified(at):
            return []
        stem = name.partition("_")[0]
        said = [one.formula for one in _near(self._hypotheses.get(stem, []), at)]
        found = [*self._uses.get((at.part, stem), {}).items(), *((use, at) for use in taken_out_of_roots(at.formula))]
        alike = {use[1:]: one for use, one in reversed(found) if _is_alike(use.name, name)}
        usual = ((f"{words} in {one.name}", bounds) for (words, bounds), one in alike.items())
        return [(words, bounds) for words, bounds in usual if all(allows(one, name, bounds) for one in said)]

    def has_formula(self, name: str, at: Statement) -> bool:
        """Whether an equation before the step, in its section, gives the letter."""
        places = (one.place for one in _near(self._results.get(name, []), at) if one.formula.mentions[:1] == (name,))
        return any(place.part == at.part and place.position < at.position for place in places)

    def bounded_letters(self, result: Source) -> set[str]:
        """Those that its own theorem or sentence bounds, so that it does not hold for all their values."""
        place = result.place
        own = self.hypotheses(place, [result.formula]) if isinstance(place, Statement) else []
        near = (one for one in own if one.place.display.sentence == place.display.sentence or scoping(one.place))
        bounds = (one for one in near if is_a_bound(one.formula) and not is_for_all_points(one.place))
        return {name for one in bounds for name in one.formula.mentions}

    def _is_renewed(self, source: Source, at: Statement) -> bool:
        """Whether a letter of it was assigned to since, or the one that it is about was introduced afresh."""
        for k, name in enumerate(source.formula.mentions):
            renewals = self._renewals.get(name, [])
            start, end = (
                bisect(renewals, one.position, key=lambda other: other.position) for one in (source.place, at)
            )
            for other in renewals[start:end][-_RECENT:]:
                is_later = other.display.sentence != source.place.display.sentence and other is not at
                is_assigned = isinstance(other, Statement) and (other.is_assignment or other.updated)
                if (is_assigned and other is not at) or (is_later and k == 0 and reach(other, at, is_hypothesis=True)):
                    return True
        return False

    def results(self, at: Statement, env: Environment, formula: Formula) -> list[Source]:
        """The likeliest first: what the step cites, then what stands on one side of it only, then the latest."""
        references = [self._outline.labels.get(label, label) for label in at.references]
        cited = [source for key in references for source in self._labelled.get(key, [])[-_RECENT:]]
        scores = {source._replace(is_cited=True): 4.0 * bool(match(source.formula, formula)) for source in cited}
        frontier, weight = [formula], 1.0
        for _ in range(3):  # a result's other side may call for a further one
            letters = {letter for one in frontier for letter in letters_in(one.lexemes)}
            near = {source for letter in letters for source in _near(self._results.get(letter, []), at, ahead=2)}
            fits = {source: max(match(source.formula, one) for one in frontier) for source in near - set(cited)}
            new = {s: weight * fit for s, fit in fits.items() if fit and s not in scores and self._usable(s, at, env)}
            scores |= new
            best = sorted(scores if weight == 1 else new, key=lambda s: (-scores[s], -s.place.position))[:4]
            frontier, weight = [s.formula.sides[2] for s in best if s.formula.sides and scores[s]], weight * 0.6
        ranked = sorted(scores, key=lambda s: (-scores[s], abs(s.place.position - at.position), s.formula.written))
        found = self._in_reach((one for one in ranked if scores[one] or one.is_cited), at, env)[:MAX_RESULTS]
        said = {one.formula.spelling for one in found}
        alike = (one for one in self._changes.like(at, _LEAST_LIKENESS)[:_RECENT] if one.formula.spelling not in said)
        return found + [one._replace(is_only_alike=True) for one in self._in_reach(alike, at, env)[:_MAX_ALIKE]]

    def _in_reach(self, sources: Iterable[Source], at: Statement, env: Environment) -> list[Source]:
        usable = ((source, self._usable(source, at, env)) for source in sources)
        return [source._replace(is_firm=extent is Reach.FIRM) for source, extent in usable if extent]

    @cached_property
    def _changes(self) -> Changes:
        return Changes(self._all_results)

    def at_other_times(self, at: Statement, env: Environment, formulas: Sequence[Formula]) -> list[Source]:
        """The latest formulas for x_t, at the times at which x stands in these."""
        found: list[Source] = []
        for rest, time in filter(None, map(timed, dict.fromkeys(name for one in formulas for name in one.mentions))):
            usable = [one for one in reversed(_near(self._recurrences.get(rest, []), at)) if self._usable(one, at, env)]
            likest = sorted(usable, key=lambda one: -likeness(one.formula, at.formula))
            for source in dict.fromkeys([*usable[:1], *likest[:2]]):
                letter, shift = timed(source.formula.mentions[0])[1]  # type: ignore[index]
                new = Time(time.letter, time.shift - shift)
                if (
                    new != (letter, 0)
                    and (time.letter or new.shift >= 0)
                    and (formula := at_time(source.formula, letter, new))
                    and not _is_circular(formula)
                ):
                    found.append(Source(source.place, formula))
        return sorted(found, key=lambda one: -likeness(one.formula, at.formula))[:MAX_OTHER_TIMES]

    def at_other_members(self, at: Statement, env: Environment) -> list[Source]:
        """What holds of μ_a for every a, for the subscripts that μ has in the step."""
        found: dict[str, Source] = {}
        for name, member in subscripts_in(at.formula.lexemes):
            stated = reversed(self._members.get(name, []))
            earlier = ((one, letter) for one, letter in stated if one.place.position < at.position)
            for source, letter in islice(earlier, _RECENT // 4):
                formula = at_member(source.formula, letter, member) if spell(member) != letter else None
                is_random = is_capital(member[0].text) and is_for_fixed_values(source.place, source.formula)
                if (
                    formula
                    and not is_random
                    and self._usable(source, at, env)
                    and letter not in self.bounded_letters(source)
                ):
                    found.setdefault(formula.spelling, Source(source.place, formula))
        return sorted(found.values(), key=lambda source: -match(source.formula, at.formula))[:MAX_OTHER_TIMES]

    def bounds_on_calls(self, at: Statement, env: Environment, updates: Sequence[Source]) -> list[Source]:
        """The latest inequalities on a function that gives an iterate, as a projection does."""
        values = (source.formula.sides[2] for source in updates if source.formula.sides)
        calls = dict.fromkeys(value.head.name for value in values if value.head and value.head.is_call)
        near = (
            (name, one) for name in calls for one in reversed(_near(self._results.get(name.partition("_")[0], []), at))
        )
        bounds = (one for name, one in near if name in one.formula.usage.called and is_a_bound(one.formula))
        return list(islice((one for one in bounds if self._usable(one, at, env)), 2))

    def bounds_at_other_times(self, at: Statement, env: Environment) -> list[Source]:
        """The inequalities on x_t, for the times at which the step has x: first those that are assumed."""
        found: dict[str, Source] = {}
        for rest, time in filter(None, map(timed, at.formula.mentions)):
            near = reversed(_near(self._timed.get(rest, []), at))
            usable = [one for one in near if self._holds(one, at, env)]
            likest = max(usable, key=lambda one: likeness(one.formula, at.formula), default=None)
            for source in [one for k, one in enumerate(usable) if k < 2 or _is_assumed(one) or one is likest]:
                letter = next(
                    own[1].letter for name in source.formula.mentions if (own := timed(name)) and own[1].letter
                )
                formula = source.formula if time == (letter, 0) else at_time(source.formula, letter, time)
                is_at_the_end = letter in at.formula.usage.sizes and not is_quantified(source.place)
                if (
                    formula
                    and (time.letter or _is_assumed(source))
                    and (formula is source.formula or not is_at_the_end)
                ):
                    found.setdefault(formula.spelling, Source(source.place, formula))
        scores = {one: 1 if _is_a_sign(one.formula) else likeness(one.formula, at.formula) for one in found.values()}
        return sorted(filter(scores.get, scores), key=lambda one: -scores[one] - _is_assumed(one) / 4)[:MAX_OTHER_TIMES]

    def _holds(self, source: Source, at: Statement, env: Environment) -> Reach:
        return self._reach_of_hypothesis(source, at) if _is_assumed(source) else self._usable(source, at, env)

    def _usable(self, source: Source, at: Statement, env: Environment) -> Reach:
        one = source.place
        assert isinstance(one, Statement)
        head = one.link.left.head
        meaning = env.meanings.get(head.name) if head else None
        if meaning and meaning.statement is one and source.formula is one.formula and not meaning.caveat:
            return Reach.FIRM
        extent = reach(one, at, is_hypothesis=one.is_premise and not (head and one.link.right.mentions))
        if one is at or (one.chain is at.chain and one.chain) or (one.is_conclusion and not self._is_done(source, at)):
            return Reach.NONE
        if not self._applies(source, at) or _restates(source, at):
            return Reach.NONE
        if source.is_cited:
            is_assumed = one.is_premise and source.formula is one.formula and not one.is_on_a_domain
            return max(Reach.WEAK, extent if is_assumed else Reach.NONE)
        if self._is_under_other_hypotheses(one, at):
            return Reach.NONE
        is_beside = one.display.sentence == at.display.sentence
        explains = is_beside and (
            one.is_inline or one.cue is Cue.WHERE or bool(head and head.name in at.link.right.mentions)
        )
        is_after = one.is_inline and one.display_number == at.display_number
        is_next = is_after and 0 < one.display.sentence - at.display.sentence <= 2  # the display may end one itself
        explains = explains or (is_next and looks_back(one.display.lead))
        if (one.position > at.position and not explains) or one.link.is_piece or self._is_renewed(source, at):
            return Reach.NONE
        is_value = head is not None and not head.is_call and not one.link.right.mentions and not one.is_premise
        if (is_value or one.cue is Cue.SOLVE) and at.display_number - one.display_number > 1 + (not is_value):
            return Reach.NONE
        if one.link.right.spelling == "0" and head and not head.is_call and one.part != at.part and extent < Reach.FIRM:
            return Reach.NONE  # a special case, in which too much holds
        in_case = self._reach_in_a_case(one, at) if one.is_inline or one.is_premise or one.is_one_case else None
        is_condition = in_case is Reach.FIRM and one.is_inline and is_in_a_case(one.display.lead)
        is_assumed = (one.is_premise or is_condition) and source.formula is one.formula
        is_outdated = meaning and one.position < meaning.statement.position
        return min(
            extent,
            _reach_of_its_words(one),
            Reach.FIRM if in_case is None else in_case,
            Reach.FIRM if is_assumed and not is_outdated else Reach.WEAK,
        )

    def _applies(self, source: Source, at: Statement) -> bool:
        place, formula, step = source.place, source.formula, at.formula
        if self._picked and is_for_fixed_values(place, formula):
            names = {*step.mentions, *(spell(member) for _, member in subscripts_in(step.lexemes))}
            if names & self._picked - set(formula.mentions):
                return False
        is_on_a_set = (
            place.is_on_a_domain or source.is_general or (isinstance(place, Note) and place.annotation.is_loose)
        )
        if self._outside and is_on_a_set and self._outside & {*step.mentions, *(x for _, x in step.usage.subscripted)}:
            return False
        return all(rule(place, formula, step) for rule in (is_exact, is_within_range, keeps_its_time))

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

    def end_of_proof(self, theorem: Statement) -> list[Source]:
        """The last formula that its proof gives for its left side."""
        blocks, left = scoping(theorem), theorem.link.left
        last = self._proofs.get(blocks[-1][1]) if theorem.is_conclusion and blocks else None
        sources = self._results.get(next(iter(letters_in(left.lexemes)), ""), []) if last else []
        end = bisect(sources, last or 0, key=lambda source: source.place.position)
        return [
            source
            for source in reversed(sources[max(0, end - _RECENT) : end])
            if scoping(source.place)[: len(blocks)] == blocks and scoping(source.place) != blocks
            if source.formula.sides
            and source.formula.sides[0].spelling == left.spelling
            and not source.place.display.is_inline
        ][:1]

    def conclusions(self, at: Statement) -> list[Statement]:
        """What the proof that a step stands in is to show."""
        blocks = scoping(at)
        sources = self._labelled.get(blocks[-2][1], []) if blocks[1:] and blocks[-1][0] is Role.PROOF else []
        return list(dict.fromkeys(source.place for source in sources if isinstance(source.place, Statement)))


def _bounds_a_variable_of(hypothesis: Formula, step: Formula) -> bool:
    """t ≥ 0 says nothing of the t that a step sums over."""
    return any(side.spelling in step.usage.indices for side in hypothesis.sides[::2]) if hypothesis.sides else False


def _is_a_sign(formula: Formula) -> bool:
    return len(formula.mentions) == 1


def _is_said(places: Sequence[Placed], at: Statement) -> bool:
    """Whether one of them is in the step's own section, or before it and in no theorem, proof or example."""
    end = bisect(places, at.part, key=lambda place: place.part)
    return any(one.part == at.part or not scoping(one) for one in places[max(0, end - _RECENT) : end])


def _is_alike(name: str, other: str) -> bool:
    times = [time[1].letter for one in (name, other) if (time := timed(one))]
    return name == other or (len(times) == 2 and all(times))


def _is_foreign(source: Source, at: Statement) -> bool:
    """A bound from another section, with letters that the step lacks, only makes each search dearer."""
    place, formula = source.place, with_sides(source.formula)
    is_around = bool(scoping(place)) and scoping(at)[: len(scoping(place))] == scoping(place)
    if place.part == at.part or is_around or not is_a_bound(formula) or is_for_all_points(place):
        return False
    letters = set(letters_in(formula.lexemes)) - set(TIMES)
    has_others = len(letters) > 1 and not letters <= set(letters_in(at.formula.lexemes))
    return has_others and likeness(formula, at.formula) < _LEAST_LIKENESS


def _restates(source: Source, at: Statement) -> bool:
    return source.place.position > at.position and source.formula.spelling == at.formula.spelling


def _is_circular(formula: Formula) -> bool:
    """As aₙ = a₀ + n/2 is at n = 0. That n is no time."""
    return bool(formula.sides and formula.mentions[0] in formula.sides[2].mentions)


def _is_assumed(source: Source) -> bool:
    place = source.place
    return not isinstance(place, Statement) or place.is_premise or (place.is_inline and place.cue is not Cue.NONE)


def _reach_of_its_words(place: Placed) -> Reach:
    display = place.display
    if (
        place.is_on_a_domain
        or names_a_constant(display.lead)
        or (isinstance(place, Note) and place.annotation.is_loose)
    ):
        return Reach.WEAK
    is_set_off = _is_in_a_theorem(place) or any(role(kind) is Role.SETTING for kind, _ in display.setting.blocks)
    is_known = is_plain("" if is_set_off else display.lead, "" if isinstance(place, Note) else display.tail)
    is_known = is_known and not (isinstance(place, Statement) and gives_a_reason(display.lead))
    gives_a_shape = isinstance(place, Statement) and place.link.right.is_whole_space
    return Reach.FIRM if is_known or gives_a_shape or not display.is_inline else Reach.WEAK


def _near(sources: list[Source], at: Statement, ahead: int = 0) -> list[Source]:
    end = bisect(sources, at.display_number + ahead, key=lambda source: source.place.display_number)
    here = bisect(sources, at.position, key=lambda source: source.place.position)
    return sources[max(0, here - _RECENT) : min(end, here + _RECENT)]


def _is_in_a_theorem(place: Placed) -> bool:
    return [kind for kind, _ in scoping(place)[-1:]] == [Role.THEOREM]
