"""At which values of its letters a stated relation may be put into a step."""

from collections.abc import Mapping

from symbound.elaborate.document.generality import (
    holds_at_all_times,
    is_as_written,
    is_particular,
    is_quantified,
    speaks_of_a_law,
)
from symbound.elaborate.document.record import TIMES, Source
from symbound.elaborate.document.templates import Template, is_a_name, template
from symbound.outline.statements import Statement
from symbound.prose.assumptions import is_in_a_case, supposes
from symbound.prose.cues import Cue
from symbound.review.document.case import Background
from symbound.review.document.data_dependence import is_picked, picked_since
from symbound.syntax.alphabet import is_capital
from symbound.syntax.binding import bound_in, names_in
from symbound.syntax.formulas import parse
from symbound.syntax.lexemes import letters_in
from symbound.syntax.matching import Sum, letter_of, powers
from symbound.syntax.trees import nodes_in


class Instances:
    def __init__(self, at: Statement, background: Background) -> None:
        self._at, self._background, self._bound = at, background, bound_in(at.formula)

    def holds_at(self, source: Source, pattern: Template, values: Mapping[str, Sum]) -> bool:
        place, formula = source.place, source.formula
        assert isinstance(place, Statement)
        changed = {name: value for name, value in values.items() if name != _as_a_letter(value)}
        free = set.union(*names_in(formula))
        shown = {letter for name in free for letter in (_letters(changed[name]) if name in changed else [name])}
        dummies = [_as_a_letter(values[name]) for name in pattern.dummies & values.keys()]
        if "" in dummies or len(set(dummies)) < len(dummies) or not shown.isdisjoint(dummies):
            return False
        changed = {name: value for name, value in changed.items() if name not in pattern.dummies}
        moving = free & self._bound - changed.keys()
        if picked_since(place, self._at, self._background):
            return False
        if not (changed or moving):
            return True
        if is_particular(place) or not is_as_written(place) or self._hides(source, {*changed, *moving}):
            return False
        bounded = self._background.context.bounded_letters(source) - set(TIMES)
        return (
            bounded.isdisjoint([*changed, *moving])
            and all(self._is_for_any_value(name, value, source, pattern) for name, value in changed.items())
            and all(self._may_move(name, source, pattern) for name in moving)
        )

    def _is_for_any_value(self, name: str, value: Sum, source: Source, pattern: Template) -> bool:
        place = source.place
        assert isinstance(place, Statement)
        is_defined = _gives_a_name_by(name, source)
        if is_defined and (place.introduces or is_quantified(place) or self._is_a_parameter(name, source)):
            return True
        is_random = any(is_capital(x) or is_picked(x, self._at, self._background) for x in _letters(value))
        if is_random and speaks_of_a_law(source.formula):
            return False
        if name in TIMES and name in pattern.indices:
            return holds_at_all_times(place, name) and (name != "n" or bool(_letters(value)))
        return name in place.link.for_all or (is_quantified(place) and name in place.spoken_of)

    def _is_a_parameter(self, name: str, source: Source) -> bool:
        """As the x of f(x) = x² is, unless x has a formula of its own."""
        pattern, place = template(source.formula), source.place
        assert pattern and isinstance(place, Statement)
        is_an_index = name in pattern.indices and not (is_capital(name) or name in TIMES or _is_supposed(place))
        return (is_an_index or name in pattern.arguments) and not self._background.context.has_formula(name, place)

    def _may_move(self, name: str, source: Source, pattern: Template) -> bool:
        """Whether it holds for each value of a letter that the step sums, integrates or optimises over."""
        place, sides = source.place, source.formula.sides
        assert isinstance(place, Statement) and sides
        if name in TIMES and (name in pattern.indices or not holds_at_all_times(place, name)):
            return holds_at_all_times(place, name)
        if name not in pattern.variables:
            is_drawn = name not in bound_in(self._at.formula, in_means=False)
            is_near = place.part == self._at.part and name not in self._at.formula.usage.indices
            is_short_for = _gives_a_name_by("", source) and place.introduces and name != sides[0].spelling
            return is_short_for and (is_drawn or is_near)
        if self._background.context.has_formula(name, place):
            return False
        is_on_both_sides = all(name.rstrip("'") in letters_in(side.lexemes) for side in sides[::2])
        return is_on_both_sides or is_quantified(place) or (sides[1].text != "=" and speaks_of_a_law(source.formula))

    def _hides(self, source: Source, letters: set[str]) -> bool:
        """After y = Wx, the x of L(x) = y + x cannot change without y."""
        assert source.formula.sides and isinstance(source.place, Statement)
        own, ties = set(source.formula.sides[0].mentions[:1]), self._background.ties
        for name in set(source.formula.usage.bare) - own - letters:
            shown = set(letters_in(parse(name).lexemes))
            moving = (tie.sources for tie, is_firm in ties.ties(name, source.place) if is_firm)
            if any(not sources.isdisjoint(letters - shown) for sources in moving):
                return True
        return False


def _is_supposed(place: Statement) -> bool:
    return place.cue in (Cue.ASSUME, Cue.SOLVE) or is_in_a_case(place.display.lead) or supposes(place.display.lead)


def _gives_a_name_by(letter: str, source: Source) -> bool:
    """Whether it is an equation for a name, with the letter on both sides."""
    assert source.formula.sides
    left, sign, right = source.formula.sides
    has_it = not letter or all(letter.rstrip("'") in letters_in(side.lexemes) for side in (left, right))
    return sign.text == "=" and is_a_name(left) and has_it


def _as_a_letter(value: Sum) -> str:
    (is_taken_away, (first, *rest)), *more = value
    return "" if is_taken_away or rest or more or first.script("SUB") or powers(first) else letter_of(first)


def _letters(value: Sum) -> list[str]:
    nodes = (node for one in value for factor in one.factors for node in nodes_in(factor) if node.kind == "NAME")
    return [letter_of(node) or node.text for node in nodes]
