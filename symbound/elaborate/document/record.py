"""All that a document states, filed by letter, label and time."""

import re
from collections import defaultdict
from typing import NamedTuple

from symbound.elaborate.document.braces import under_braces
from symbound.elaborate.document.generality import (
    holds_at_all_times,
    is_for_all_members,
    is_for_all_points,
    picked_from_data,
)
from symbound.elaborate.document.identities.estimators import unbiased_letter
from symbound.elaborate.document.identities.matrices import orthogonal_factors
from symbound.elaborate.document.implied import (
    by_each_member,
    from_start_of_chain,
    is_a_mean,
    is_a_variable,
    law_as_a_density,
    may_be_an_array,
    may_order_matrices,
    of_a_usual_set,
    of_parameters,
    optimality,
    radii,
    smoothness,
    step_size,
    subgradient,
    weight_of_a_square,
)
from symbound.elaborate.document.optima import Optima
from symbound.elaborate.document.templates import is_a_name
from symbound.elaborate.document.uniform_bounds import (
    Ends,
    Uniform,
    range_of_a_function,
    range_of_values,
    uniform_bounds,
)
from symbound.elaborate.document.usual_signs import Use, uses
from symbound.outline.chains import Link
from symbound.outline.document import Outline
from symbound.outline.scopes import scoping
from symbound.outline.statements import EQUALS, Note, Placed, Statement
from symbound.prose.assumptions import (
    announces,
    is_doubted,
    lays_down,
    offers_alternatives,
    sets_the_terms,
)
from symbound.prose.cues import Cue, cue
from symbound.prose.descriptions import is_called_a_function, is_learned
from symbound.prose.letters import Said
from symbound.prose.structure import Role, role
from symbound.prose.topics import Topic, topics_in
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.indices import subscripts_in, timed
from symbound.syntax.lexemes import letters_in
from symbound.syntax.rows import Row
from symbound.syntax.vocabulary import FACTS, SCALAR_ORDERS

TIMES = ("t", "k", "n")
_A_DIAMETER = re.compile(r"diameter (at most |of )?\$$|diameter \$[ .,]|\$ (is|be|denotes?) the diameter")
_IS_UNBIASED = re.compile(r" (is|be|denotes?) (an|the) unbiased ")
_NATS = re.compile(r"\bnats\b|natural log")
_LONGEST_CHAIN = 40  # links
_LONGEST_SENTENCE = 6  # formulas on each side


class Source(NamedTuple):
    place: Placed
    formula: Formula
    is_firm: bool = (
        False  # it is assumed or defined, and in force: what rests on it is proved, and does not just follow
    )
    is_cited: bool = False
    is_general: bool = False  # it is stated for any values, as the optimality of a minimiser is
    is_only_alike: bool = False  # it may be about something else, so that it is no evidence of a slip
    is_instance: bool = False  # of a lemma, whose conditions were shown for these very letters

    @property
    def is_custom(self) -> bool:
        """Whether it is implied by how a letter is used, as the sign of a step size is."""
        return type(self.place) is Placed

    @property
    def is_lemma(self) -> bool:
        """Whether it is stated for any values of its letters."""
        place = self.place
        return self.is_cited or (isinstance(place, Statement) and (place.is_conclusion or bool(place.link.for_all)))


def custom(at: Statement, name: str) -> Placed:
    """The place of a fact that no statement gives."""
    return Placed(at.display, name=name, position=at.position, part=at.part)


class Record:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._hypotheses: defaultdict[str, list[Source]] = defaultdict(list)  # by each letter, without its scripts
        self._results: defaultdict[str, list[Source]] = defaultdict(list)  # by the first letter of each side
        self._named: defaultdict[str, list[Source]] = defaultdict(list)  # the equations for a name, by its letter
        self._all_results: list[Source] = []
        self._labelled: defaultdict[str | int, list[Source]] = defaultdict(list)  # by label, number or block
        self._renewals: defaultdict[str, list[Placed]] = defaultdict(list)  # where a name gets a new value
        self._recurrences: defaultdict[str, list[Source]] = defaultdict(list)  # for x_t, by the name without its time
        self._timed: defaultdict[str, list[Source]] = defaultdict(list)  # the inequalities on x_t, in the same way
        self._members: defaultdict[str, list[tuple[Source, str]]] = defaultdict(list)  # on μ_a for every a, by μ
        self._uniform: list[tuple[Statement, Uniform]] = []
        self._ranges: defaultdict[str, list[tuple[Statement, Ends]]] = defaultdict(list)  # of each function
        self._picked: set[str] = set()  # the optimisers that depend on the data
        self._functions: defaultdict[str, list[Placed]] = defaultdict(list)  # where a letter is called one in words
        self.counts: dict[str, Statement] = {}  # the first that sums up to each letter
        self.radii: dict[tuple[int, str], Statement] = {}  # the first that bounds a norm by a letter, by the part too
        self._uses: defaultdict[tuple[int, str], dict[Use, Statement]] = defaultdict(dict)  # by part and by stem
        self._unbiased: dict[str, Placed] = {}  # where a letter is first called unbiased, or has a gradient for a mean
        self._tails: defaultdict[str, list[Note]] = defaultdict(list)  # where a letter is called sub-Gaussian
        self._optima = Optima()
        self._outside: set[str] = set()  # the letters that are said not to lie in some set
        self.squared_norms: dict[str, Statement] = {}  # ‖x‖² with each subscript, where it is given as a quadratic form
        self._formulas: defaultdict[str, list[Placed]] = defaultdict(list)  # where a function gets one with no mean
        self._means: defaultdict[str, list[Placed]] = defaultdict(list)  # and where it is given as a mean
        self.diameters: dict[str, Note] = {}  # where each is first called one
        self.averages: dict[str, Note] = {}  # where each is first called one
        self.explained: set[str] = set()  # the letters that are introduced in words
        self.updates: dict[str, Statement] = {}  # the first in which each letter is the step size
        self._eigenvectors: defaultdict[str, list[Note]] = defaultdict(list)  # where a letter is called one
        self._monotone: defaultdict[str, list[Note]] = defaultdict(list)  # where a sequence is called so
        self.has_nats = False
        self._topics: dict[Topic, int] = {}  # the position at which the text comes to each
        self._last_chain: list[Link] = []
        self._last_row: Row | None = None
        self._carried: list[Link] = []  # the links of earlier displays that it goes on from
        self.times: dict[tuple[int, str], Statement] = {}  # the first with x_t, by part of the document and by t
        self._displayed = [statement for statement in outline.statements if not statement.is_inline]
        self._proofs: dict[int, int] = {}  # the last position in the proof of each theorem
        for item in outline.items:
            self.has_nats |= isinstance(item, Statement) and _NATS.search(item.display.gap) is not None
            if isinstance(item, Statement):
                for topic in topics_in(item.display.lead + item.display.gap + item.display.setting.section):
                    self._topics.setdefault(topic, item.position)
                self._add_statement(item)
            elif isinstance(item, Note):
                self._add_note(item)

    def _add_note(self, note: Note) -> None:
        if note.annotation.said is Said.ARBITRARY or note.introduces:
            self._renewals[note.annotation.name].append(note)
        if is_called_a_function(note.display.tail):
            self._functions[note.annotation.name].append(note)
        if _IS_UNBIASED.match(note.display.tail):
            self._unbiased.setdefault(note.annotation.name.partition("_")[0], note)
        if _A_DIAMETER.search(note.display.lead[-40:] + "$" + note.display.tail[:40]):
            self.diameters.setdefault(note.annotation.name, note)
        if is_learned(note.display.tail):
            self._picked.add(note.annotation.name)
        if note.introduces:
            self.explained.add(note.annotation.name)
        if note.introduces or note.annotation.said is Said.OPTIMUM:
            self._optima.add_words(note.annotation.name, note.display, note.part)
        if note.annotation.said is Said.SUB_GAUSSIAN:
            self._tails[note.annotation.name.partition("_")[0]].append(note)
        if note.annotation.said is Said.EIGENVECTOR:
            self._eigenvectors[note.annotation.name.partition("_")[0]].append(note)
        if note.annotation.said is Said.MONOTONE:
            self._monotone[note.annotation.name.partition("_")[0]].append(note)
        if note.annotation.said is Said.AVERAGE:
            self.averages.setdefault(note.annotation.name, note)
        for hypothesis in map(parse, note.annotation.hypotheses):
            is_sign = any(lexeme.text in SCALAR_ORDERS for lexeme in hypothesis.lexemes)
            may_be_a_matrix = may_be_an_array(note.annotation.name) and not is_a_variable(note.display)
            if not (is_sign and may_be_a_matrix):  # a nonnegative matrix need not be semidefinite
                self._add_hypothesis(Source(note, hypothesis, lays_down(note.display.lead)))

    def _add_hypothesis(self, source: Source) -> None:
        for letter in letters_in(source.formula.lexemes):
            self._hypotheses[letter].append(source)
        self._add_timed(source)

    def _add_timed(self, source: Source) -> None:
        formula = with_sides(source.formula)
        times = [time for name in formula.mentions if (time := timed(name)) and time[1].letter]
        letters = {time.letter for _, time in times}
        if is_a_bound(formula) and len(letters) == 1 and holds_at_all_times(source.place, *letters):
            for rest in dict.fromkeys(rest for rest, _ in times):
                self._timed[rest].append(source._replace(formula=formula))

    def _add_statement(self, one: Statement) -> None:
        link, blocks = one.link, scoping(one)
        if not one.is_inline and one.chain and link is one.chain.links[0]:
            goes_on = link.continues and self._last_chain[-1:] and self._last_chain[-1].right is link.left
            self._carried = [*self._carried, *self._last_chain] if goes_on else []
            self._carried = self._carried if len(self._carried) < _LONGEST_CHAIN else []
            self._last_chain = one.chain.links
        if blocks[1:] and blocks[-1][0] is Role.PROOF:
            self._proofs[blocks[-2][1]] = one.position
        for _, time in filter(None, map(timed, one.formula.mentions)):
            self.times.setdefault((one.part, time.letter), one)
        for letter in one.formula.usage.sizes:
            self.counts.setdefault(letter, one)
        for letter in radii(one.formula):
            self.radii.setdefault((one.part, letter), one)
        if link.relation == "=" and (letter := unbiased_letter(one.formula)):
            self._unbiased.setdefault(letter, one)
        self._optima.add(one)
        for use in uses(one.formula):
            self._uses[one.part, use.name.partition("_")[0]].setdefault(use, one)
        head = link.left.head if link.relation == "=" and not link.continues else None
        if head and head.is_call and len(head.parameters) == 1:
            (self._means if is_a_mean(link.right) else self._formulas)[head.name].append(one)
        if link.relation == r"\notin":
            self._outside.update(link.left.mentions)
        if (weight := weight_of_a_square(one)) is not None:
            self.squared_norms.setdefault(weight, one)
        if size := step_size(one):
            self.updates.setdefault(size, one)
        if one.updated:
            self._renewals[one.updated.name].append(one)
        if link.left.head and (one.is_assignment or _introduces(one)):
            self._renewals[link.left.head.name].append(one)
        if (
            link.fault
            or link.ambiguity
            or one.formula.fault
            or one.is_supposed
            or (one.suppositions and not one.is_on_a_domain)
            or one.is_assignment
        ):
            return
        lead, tail = one.display.lead, one.display.tail
        if is_doubted(lead) or (one.is_premise and offers_alternatives(lead)):
            return
        is_announced = announces(lead) and not (link.relation == "=" and sets_the_terms(lead, tail))
        if one.is_inline and (link.doubt or is_announced or not one.is_asserted):
            return
        if link.is_piece and link.relation not in EQUALS:
            return
        self._add_uniform(one)
        conditions = dict.fromkeys(of_parameters(one.formula), "law")
        if link.relation == "=" and not one.is_conclusion:
            conditions |= dict.fromkeys(orthogonal_factors(one.formula), "decomposition")
        for condition, kind in conditions.items():
            law = Placed(
                one.display,
                name=f"the {kind} in {one.name}",
                position=one.position,
                display_number=one.display_number,
                part=one.part,
                turns=one.turns,
            )
            self._add_hypothesis(Source(law, parse(condition)))
        for formula in optimality(one):
            self._add_result(Source(one, formula, is_general=True))
            self._add_members(Source(one, formula, is_general=True))
            self._picked.add(picked_from_data(one))
        for formula in (*law_as_a_density(one), *(under_braces(link.row) if link.row is not self._last_row else ())):
            self._add_result(Source(one, formula, is_only_alike=True))
        self._last_row = link.row
        for formula in smoothness(one) if is_for_all_points(one) and not one.is_on_a_domain else ():
            self._add_hypothesis(Source(one, formula))
        for formula in subgradient(one):
            self._add_result(Source(one, formula, is_general=True))
        if link.relation in FACTS and is_for_all_members(one) and not may_order_matrices(one):
            self._add_members(Source(one, one.formula))
        if link.relation not in EQUALS and (is_a_hypothesis(one) or link.relation == r"\in"):
            if not may_order_matrices(one):
                self._add_hypothesis(Source(one, one.formula, one.is_premise or link.right.is_whole_space))
            if link.relation in SCALAR_ORDERS and not may_order_matrices(one) and is_for_all_points(one):
                self._add_result(Source(one, one.formula, is_general=True))
            elif link.relation in SCALAR_ORDERS and not one.is_inline and not may_order_matrices(one):
                self._add_labelled(Source(one, one.formula))
        elif link.relation in FACTS and link.relation != r"\neq":
            for formula in (one.formula, *from_start_of_chain(one, self._carried)):
                self._add_result(Source(one, formula))

    def _add_uniform(self, one: Statement) -> None:
        near = self._outline.statements[max(0, one.position - _LONGEST_SENTENCE) : one.position + _LONGEST_SENTENCE]
        sentence = [other for other in near if other.display.sentence == one.display.sentence]
        self._uniform += [(one, bound) for bound in uniform_bounds(one, sentence)]
        self._uniform += [(one, Uniform(formula, ())) for formula in (*by_each_member(one), *of_a_usual_set(one))]
        if found := range_of_a_function(one) or (range_of_values(one) if is_a_hypothesis(one) else None):
            self._ranges[found[0]].append((one, found[1]))

    def _add_members(self, source: Source) -> None:
        for name, (first, *rest) in subscripts_in(source.formula.lexemes):
            if not rest and first.text.islower() and first.text not in TIMES:
                self._members[name].append((source, first.text))

    def _add_result(self, source: Source) -> None:
        one, (left, _, right) = source.place, source.formula.sides or (source.formula,) * 3
        assert isinstance(one, Statement)
        if (
            left.head
            and not left.head.is_call
            and right.mentions
            and (time := timed(left.head.name))
            and time[1].letter
            and holds_at_all_times(one, time[1].letter)
        ):
            self._recurrences[time[0]].append(source)
        self._add_timed(source)
        self._all_results.append(source)
        if one.link.relation == "=" and not left.fault and is_a_name(left):
            self._named[left.lexemes[0].text].append(source)
        for letter in {next(iter(letters_in(side.lexemes)), "") for side in (left, right)}:
            self._results[letter].append(source)
        self._add_labelled(source)

    def _add_labelled(self, source: Source) -> None:
        """It may be cited by its own number, or by that of its theorem, definition or assumption."""
        one = source.place
        assert isinstance(one, Statement)
        blocks = [number for kind, number in one.display.setting.blocks[-1:] if role(kind) is Role.SETTING]
        blocks += [number for _, number in scoping(one)[-1:] if one.is_conclusion]
        for key in {one.link.equation, one.link.row.number, *one.link.row.keys, *blocks} - {None}:
            self._labelled[key or ""].append(source)


def _introduces(one: Statement) -> bool:
    """A "define" before a display reaches each of its rows that gives a name a formula."""
    is_listed = not one.is_inline and one.link.relation == "=" and cue(one.display) is Cue.DEFINE
    return (one.cue in (Cue.DEFINE, Cue.LET) or is_listed) and not one.link.continues


def is_a_bound(formula: Formula) -> bool:
    return bool(formula.sides and formula.sides[1].text in SCALAR_ORDERS)


def is_a_hypothesis(one: Statement) -> bool:
    return one.is_premise or (one.is_inline and one.cue is not Cue.NONE)
