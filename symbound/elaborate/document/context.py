"""What a step is given from its document: the results that it may rest on, and what is said of its letters."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import islice

from symbound.elaborate.document.environment import Environment
from symbound.elaborate.document.generality import (
    is_as_written,
    is_for_fixed_values,
    is_particular,
    is_quantified,
)
from symbound.elaborate.document.identities.common import Identity
from symbound.elaborate.document.identities.sequences import order_of_members
from symbound.elaborate.document.in_force import LEAST_LIKENESS, RECENT, InForce, is_an_assumption, near_to
from symbound.elaborate.document.likeness import Changes, likeness
from symbound.elaborate.document.record import Source, is_a_bound
from symbound.elaborate.document.relevance import match
from symbound.elaborate.document.templates import marks_of, template
from symbound.elaborate.document.titles import Titles
from symbound.elaborate.document.uniform_bounds import instances, within_its_range
from symbound.elaborate.document.usual_signs import allows, own_uses, uses
from symbound.outline.scopes import Reach, reach, scoping
from symbound.outline.statements import Note, Placed, Statement
from symbound.prose.assumptions import announces, is_doubted
from symbound.prose.structure import Role
from symbound.prose.topics import Topic
from symbound.syntax.alphabet import is_capital
from symbound.syntax.binding import bound_in
from symbound.syntax.families import Member, as_a_member
from symbound.syntax.formulas import Formula
from symbound.syntax.indices import STARTS, Time, at_member, at_time, subscripts_in, timed
from symbound.syntax.lexemes import letters_in, spell
from symbound.syntax.trees import nodes_in

MAX_RESULTS = 10
MAX_OTHER_TIMES = 5
_MAX_TEMPLATES = 24
_MAX_ALIKE = 3  # further results, which make the same change as the step


class Context(InForce):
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

    def topics(self, at: Statement) -> frozenset[Topic]:
        return frozenset(topic for topic, position in self._topics.items() if position <= at.position)

    def on_optima(self, at: Statement) -> list[Identity]:
        return list(self._optima.facts(at))

    def least_values(self, at: Statement) -> list[tuple[str, str]]:
        return self._optima.least_values(at)

    def unbiased_letters(self, at: Statement) -> list[str]:
        stems = dict.fromkeys(node.text for node in nodes_in(at.formula.tree) if node.kind in ("NAME", "OPERATOR"))
        said = ((stem, self._unbiased.get(stem)) for stem in stems)
        return [stem for stem, place in said if place and place is not at and place.position <= at.position]

    def tails(self, at: Statement) -> list[tuple[str, str]]:
        """Each variable of a step that the text in force calls sub-Gaussian, with the latest scale."""
        found = []
        for name, note in _latest_notes(self._tails, at):
            own, scale = note.annotation.name, note.annotation.others[0].spelling
            found += [(name, scale)] * (own == name or ("_" in own and "_" in name and "_" not in scale))
        return found

    def eigenvectors(self, at: Statement) -> dict[str, tuple[str, ...]]:
        """Each of a step, with the matrix and the eigenvalue that the text names."""
        notes = _latest_notes(self._eigenvectors, at)
        return {name: tuple(one.spelling for one in note.annotation.others) for name, note in notes}

    def monotone_sequences(self, at: Statement, env: Environment) -> list[tuple[Placed, str, str]]:
        """Each of a step, by words or by aₜ₊₁ ≤ aₜ: the place, its letter, and the order of aₛ and aₜ for s ≤ t."""
        notes = _latest_notes(self._monotone, at)
        orders: dict[str, tuple[Placed, str]] = {
            name.partition("_")[0]: (note, note.annotation.others[0].spelling) for name, note in notes
        }
        for rest in dict.fromkeys(time[0] for name in at.formula.mentions if (time := timed(name))):
            for source in near_to(self._timed.get(rest, []), at):
                if (order := order_of_members(source.formula)) and self._holds(source, at, env):
                    orders[rest.removesuffix("_")] = source.place, order
        return [(place, letter, order) for letter, (place, order) in orders.items() if not place.ranges]

    def usual_bounds(self, name: str, at: Statement) -> list[tuple[str, tuple[str, ...]]]:
        """Those that its uses in the section suggest, at any time, unless the text differs. Each has words for it."""
        if (name in at.spoken_of and is_quantified(at)) or (at.within and name in bound_in(at.within)):
            return []
        stem = name.partition("_")[0]
        said = [one.formula for one in near_to(self._hypotheses.get(stem, []), at)]
        unfiled = [*own_uses(at.formula), *(uses(at.formula) if at.within else ())]
        own = (use for use in unfiled if use.name.partition("_")[0] == stem)
        found = [*self._uses.get((at.part, stem), {}).items(), *((use, at) for use in own)]
        alike = {use[1:]: one for use, one in reversed(found) if _is_alike(use.name, name)}
        usual = ((f"{words} in {one.name}", bounds) for (words, bounds), one in alike.items())
        return [(words, bounds) for words, bounds in usual if all(allows(one, name, bounds) for one in said)]

    def has_formula(self, name: str, at: Statement) -> bool:
        """Whether an equation before the step, in its section, gives the letter."""
        places = (one.place for one in near_to(self._results.get(name, []), at) if one.formula.mentions[:1] == (name,))
        return any(place.part == at.part and place.position < at.position for place in places)

    def results(self, at: Statement, env: Environment, formula: Formula) -> list[Source]:
        """The likeliest first: what the step cites, then what stands on one side of it only, then the latest."""
        references, titles = [self._outline.labels.get(label, label) for label in at.references], self._titles.cited(at)
        cited = [source for key in (*references, *titles) for source in self._labelled.get(key, [])[-RECENT:]]
        scores = {source._replace(is_cited=True): 4.0 * bool(match(source.formula, formula)) for source in cited}
        frontier, weight = [formula], 1.0
        for _ in range(3):  # a result's other side may call for a further one
            letters = {letter for one in frontier for letter in letters_in(one.lexemes)}
            near = {source for letter in letters for source in near_to(self._results.get(letter, []), at, ahead=2)}
            fits = {s: max([match(s.formula, one) for one in frontier]) for s in near.difference(cited, scores)}
            new = {s: weight * fit for s, fit in fits.items() if fit and self._usable(s, at, env)}
            scores |= new
            best = sorted(scores if weight == 1 else new, key=lambda s: (-scores[s], -s.place.position))[:4]
            frontier, weight = [s.formula.sides[2] for s in best if s.formula.sides and scores[s]], weight * 0.6
        ranked = sorted(scores, key=lambda s: (-scores[s], abs(s.place.position - at.position), s.formula.written))
        found = self._in_reach((one for one in ranked if scores[one] or one.is_cited), at, env)[:MAX_RESULTS]
        named = {source.place for key in titles for source in self._labelled[key] if _is_in_a_definition(source.place)}
        found = [
            one._replace(is_firm=False) if one.place in named else one for one in found
        ]  # to name is not to assume
        said = {one.formula.spelling for one in found}
        alike = (one for one in self._changes.like(at, LEAST_LIKENESS)[:RECENT] if one.formula.spelling not in said)
        return found + [one._replace(is_only_alike=True) for one in self._in_reach(alike, at, env)[:_MAX_ALIKE]]

    def with_the_same_marks(self, at: Statement, env: Environment) -> list[Source]:
        """The relations of which a step has all the names and operators, the nearest first."""
        marks, references = marks_of(at.formula), (self._outline.labels.get(label, label) for label in at.references)
        cited = (one._replace(is_cited=True) for key in references for one in self._labelled.get(key, [])[-RECENT:])
        filed = (table.get(mark, []) for mark in marks for table in (self._results, self._named, self._hypotheses))
        near = {one for sources in filed for one in near_to(sources, at, ahead=1)}.union(cited)
        fitting = (one for one in near if (own := template(one.formula)) and own.marks <= marks and own.marks)
        ranked = sorted(fitting, key=lambda one: (abs(one.place.position - at.position), one.formula.written, one[2:]))
        stated = (one for one in ranked if isinstance(one.place, Statement))
        usable = (one for one in stated if (self._holds if is_a_bound(one.formula) else self._usable)(one, at, env))
        return list(islice(usable, _MAX_TEMPLATES))

    def _in_reach(self, sources: Iterable[Source], at: Statement, env: Environment) -> list[Source]:
        usable = ((source, self._usable(source, at, env)) for source in sources)
        return [source._replace(is_firm=extent is Reach.FIRM) for source, extent in usable if extent]

    @cached_property
    def _titles(self) -> Titles:
        return Titles(self._outline.titles, self._labelled)

    @cached_property
    def _changes(self) -> Changes:
        return Changes(self._all_results)

    def at_other_times(self, at: Statement, env: Environment, formulas: Sequence[Formula]) -> list[Source]:
        """The latest formulas for x_t, at the times at which x stands in these."""
        found: list[Source] = []
        for rest, time in filter(None, map(timed, dict.fromkeys(name for one in formulas for name in one.mentions))):
            usable = [
                one for one in reversed(near_to(self._recurrences.get(rest, []), at)) if self._usable(one, at, env)
            ]
            likest = sorted(usable, key=lambda one: -likeness(one.formula, at.formula))
            for source in dict.fromkeys([*usable[:1], *likest[:2]]):
                letter, shift = timed(source.formula.mentions[0])[1]  # type: ignore[index]
                new = Time(time.letter, time.shift - shift)
                if new == (letter, 0):
                    found += [Source(source.place, source.formula)] * (source is usable[0])
                elif (
                    (time.letter or new.shift >= 0)
                    and (formula := at_time(source.formula, letter, new))
                    and not _is_circular(formula)
                ):
                    found.append(Source(source.place, formula))
        return sorted(found, key=lambda one: -likeness(one.formula, at.formula))[:MAX_OTHER_TIMES]

    def of_families(self, at: Statement, env: Environment, families: frozenset[str]) -> list[Source]:
        """The latest two equations that give a member of each."""
        found: dict[str, list[Source]] = {}
        for letter in sorted({re.split(r"[_^(]", family)[0] for family in families}):
            for source in reversed(near_to(self._results.get(letter, []), at)):
                sides = source.formula.sides
                head = _as_a_member(sides[0]) if sides and sides[1].text == "=" else None
                if head and head.family in families and len(own := found.setdefault(head.family, [])) < 2:
                    own += [source] * bool(self._usable(source, at, env) and self._is_outright(source))
        return [source for own in found.values() for source in own]

    def at_other_members(self, at: Statement, env: Environment) -> list[Source]:
        """What holds of μ_a for every a, for the subscripts that μ has in the step."""
        found: dict[str, Source] = {}
        for name, member in subscripts_in(at.formula.lexemes):
            stated = reversed(self._members.get(name, []))
            earlier = ((one, letter) for one, letter in stated if one.place.position < at.position)
            for source, letter in islice(earlier, RECENT // 4):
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

    def uniform_bounds(self, at: Statement, env: Environment) -> list[Source]:
        """Those that hold for all values, as a supremum and the range of a function do, at the values of the step."""
        end = bisect(self._uniform, at.position, key=lambda entry: entry[0].position)
        found = [
            Source(place, formula)
            for place, bound in reversed(self._uniform[max(0, end - RECENT) : end])
            if not any(map(self._outside.__contains__, at.formula.mentions))
            for formula in instances(bound, at.formula)
        ]
        for name in at.formula.mentions:
            earlier = [entry for entry in self._ranges.get(name, [])[-RECENT:] if entry[0].position < at.position]
            for place, ends in (one for one in earlier if one[0].display is earlier[-1][0].display):
                found += [Source(place, formula) for formula in within_its_range(name, ends, at.formula)]
        return [source for source in found if self._usable(source, at, env)]

    def is_given(self, name: str) -> bool:
        """Whether an extremum in the text gives the letter."""
        return any(bound.formula.spelling.endswith(name) for _, bound in self._uniform)

    def bounds_on_calls(self, at: Statement, env: Environment, updates: Sequence[Source]) -> list[Source]:
        """The latest inequalities on a function that gives an iterate, as a projection does."""
        values = (source.formula.sides[2] for source in updates if source.formula.sides)
        calls = dict.fromkeys(value.head.name for value in values if value.head and value.head.is_call)
        near = (
            (name, one)
            for name in calls
            for one in reversed(near_to(self._results.get(name.partition("_")[0], []), at))
        )
        bounds = (one for name, one in near if name in one.formula.usage.called and is_a_bound(one.formula))
        return list(islice((one for one in bounds if self._usable(one, at, env)), 2))

    def bounds_at_other_times(self, at: Statement, env: Environment) -> list[Source]:
        """The inequalities on x_t, for the times at which the step has x: first those that are assumed."""
        found: dict[str, Source] = {}
        for rest, time in filter(None, map(timed, at.formula.mentions)):
            near = reversed(near_to(self._timed.get(rest, []), at))
            usable = [one for one in near if self._holds(one, at, env)]
            likest = max(usable, key=lambda one: likeness(one.formula, at.formula), default=None)
            for source in [one for k, one in enumerate(usable) if k < 2 or is_an_assumption(one) or one is likest]:
                times = (own for name in source.formula.mentions if (own := timed(name)) and own[1].letter)
                letter, shift = min(times, key=lambda own: (own[0] != rest, abs(own[1].shift)))[1]
                new = Time(time.letter, time.shift - shift)
                formula = source.formula if new == (letter, 0) else at_time(source.formula, letter, new)
                is_for_all = is_quantified(source.place) or (letter == "t" and self._is_standing(source, at))
                is_at_the_end = letter in at.formula.usage.sizes and not is_for_all
                if (
                    formula
                    and (time.letter or (is_an_assumption(source) and new.shift >= min(time.shift, 1)))
                    and (formula is source.formula or not is_at_the_end)
                ):
                    found.setdefault(formula.spelling, Source(source.place, formula, is_general=source.is_general))
        scores = {one: 1 if _is_a_sign(one.formula) else likeness(one.formula, at.formula) for one in found.values()}
        return sorted(filter(scores.get, scores), key=lambda one: -scores[one] - is_an_assumption(one) / 4)[
            :MAX_OTHER_TIMES
        ]

    def _is_standing(self, bound: Source, at: Statement) -> bool:
        """Whether it is assumed of a t that the text does not single out, with constants that have no formula."""
        letters = ("t", *(name for name in bound.formula.mentions if not timed(name)))
        is_plain = "t" not in self.explained and not any(self.has_formula(name, at) for name in letters)
        return is_plain and is_an_assumption(bound)

    def recurrences(self, at: Statement, env: Environment) -> list[Source]:
        """The latest statements on x_t for all t, where the step has x₀ or x₁."""
        starts = (time[0] for name in at.formula.mentions if (time := timed(name)) and time[1] in STARTS)
        found: list[Source] = []
        for rest in dict.fromkeys(starts):
            near = [*near_to(self._timed.get(rest, []), at), *near_to(self._recurrences.get(rest, []), at)]
            latest = sorted(near, key=lambda one: -one.place.position)
            outright = (one for one in latest if self._holds(one, at, env) and self._is_outright(one))
            found += islice(outright, MAX_OTHER_TIMES)
        return found

    def _is_outright(self, source: Source) -> bool:
        """Not only likely, and not only while its sentence's "if aₜ ≥ 1" holds."""
        place = source.place
        near = self._outline.statements[max(0, place.position - RECENT // 4) : place.position + RECENT // 4]
        conditions = (one for one in near if one.is_inline and one.display.sentence == place.display.sentence)
        bounds = (one.formula for one in conditions if one is not place and is_a_bound(one.formula))
        moving = (time[1].letter for one in bounds for name in one.mentions if (time := timed(name)))
        return is_as_written(place) and not any(moving)

    def end_of_proof(self, theorem: Statement) -> list[Source]:
        """The last formula that its proof gives for its left side."""
        blocks, left = scoping(theorem), theorem.link.left
        last = self._proofs.get(blocks[-1][1]) if theorem.is_conclusion and blocks else None
        sources = self._results.get(next(iter(letters_in(left.lexemes)), ""), []) if last else []
        end = bisect(sources, last or 0, key=lambda source: source.place.position)
        return [
            source
            for source in reversed(sources[max(0, end - RECENT) : end])
            if scoping(source.place)[: len(blocks)] == blocks and scoping(source.place) != blocks
            if source.formula.sides
            and source.formula.sides[0].spelling == left.spelling
            and not source.place.display.is_inline
        ][:1]

    def has_a_proof(self, at: Statement) -> bool:
        return at.is_conclusion and any(number in self._proofs for _, number in scoping(at)[-1:])

    def has_an_unfit_definition(self, at: Statement, env: Environment, other: Formula) -> bool:
        """Whether a letter of a step or of another formula has a definition that does not hold within its events."""
        meanings = filter(None, map(env.meanings.get, letters_in((*at.formula.lexemes, *other.lexemes))))
        return not all(self._chances.may_use(one.statement, one.statement.formula, at.formula) for one in meanings)

    def with_the_same_bound(self, at: Statement) -> list[Statement]:
        """The displayed statements just before a step that have its relation and its right side, the latest first."""
        end = bisect(self._displayed, at.position - 1, key=lambda one: one.position)
        bound = at.link.relation, at.link.right.spelling
        return [
            one
            for one in reversed(self._displayed[max(0, end - RECENT // 3) : end])
            if (one.link.relation, one.link.right.spelling) == bound and one.part == at.part
            if not (one.suppositions or one.is_supposed or one.link.fault or one.link.ambiguity or is_particular(one))
            if one.is_asserted and not (is_doubted(one.display.lead) or announces(one.display.lead))
            if self._reach_of_result(Source(one, one.formula), at)
        ]

    def conclusions(self, at: Statement) -> list[Statement]:
        """What the proof that a step stands in is to show."""
        blocks = scoping(at)
        sources = self._labelled.get(blocks[-2][1], []) if blocks[1:] and blocks[-1][0] is Role.PROOF else []
        return list(dict.fromkeys(source.place for source in sources if isinstance(source.place, Statement)))


@lru_cache(maxsize=4096)
def _as_a_member(side: Formula) -> Member | None:
    return as_a_member(side.lexemes)


def _latest_notes(notes: Mapping[str, Sequence[Note]], at: Statement) -> Iterator[tuple[str, Note]]:
    """On each letter of a step. They are filed without subscripts."""
    for name in at.formula.mentions:
        own = notes.get(name.partition("_")[0], ())
        end = bisect(own, at.position, key=lambda note: note.position)
        if end and reach(own[end - 1], at, is_hypothesis=True):
            yield name, own[end - 1]


def _is_in_a_definition(place: Placed) -> bool:
    return any(kind.startswith("def") for kind, _ in place.display.setting.blocks)


def _is_a_sign(formula: Formula) -> bool:
    return len(formula.mentions) == 1


def _is_said(places: Sequence[Placed], at: Statement) -> bool:
    """Whether one of them is in the step's own section, or before it and in no theorem, proof or example."""
    end = bisect(places, at.part, key=lambda place: place.part)
    return any(one.part == at.part or not scoping(one) for one in places[max(0, end - RECENT) : end])


def _is_alike(name: str, other: str) -> bool:
    times = [time[1].letter for one in (name, other) if (time := timed(one))]
    return name == other or (len(times) == 2 and all(times))


def _is_circular(formula: Formula) -> bool:
    """As aₙ = a₀ + n/2 is at n = 0. That n is no time."""
    return bool(formula.sides and formula.mentions[0] in formula.sides[2].mentions)
