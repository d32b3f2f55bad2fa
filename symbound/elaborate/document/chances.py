"""What a step between probabilities may use: only what holds at every outcome, and no choice that rests on the data."""

import re
from bisect import bisect
from collections.abc import Sequence
from functools import cached_property

from symbound.outline.scopes import scoping
from symbound.outline.statements import Placed, Statement
from symbound.prose.quantifiers import is_likely_only, turns_to_an_event
from symbound.syntax.alphabet import core
from symbound.syntax.events import bound_within_chances, has_a_chance
from symbound.syntax.formulas import Formula
from symbound.syntax.lexemes import letters_in

_NEAR = 4  # displays
# An estimate, an indicator or a count of draws.
OF_THE_DATA = re.compile(r"\\(hat|check|tilde)\{|\\math(bb|bf)\{[1I]\}|[NT]_\{[^{}]+\}\(")


class Chances:
    def __init__(self, statements: Sequence[Statement]) -> None:
        self._statements = statements

    @cached_property
    def _turns(self) -> list[Statement]:
        """Those from which on the text may be on an event."""
        return [one for one in self._statements if turns_to_an_event(f"{one.display.lead} {one.link.row.source}")]

    @cached_property
    def _with_a_chance(self) -> list[Statement]:
        return [one for one in self._statements if has_a_chance(one.formula)]

    def may_use(self, place: Placed, formula: Formula, step: Formula) -> bool:
        if not has_a_chance(step):
            return True
        if has_a_chance(formula):
            return not _is_at_an_estimate(formula, step)
        if is_likely_only(place.display.lead, place.display.tail):
            return False
        if formula.sides and formula.sides[1].text == "=":
            return not self._is_an_unfit_choice(place, formula, step)
        is_a_range = len(formula.mentions) < 2 or not isinstance(place, Statement)
        return is_a_range or not _shortly_before(self._turns, place)

    def _is_an_unfit_choice(self, place: Placed, equation: Formula, step: Formula) -> bool:
        """It fixes what the step draws or quantifies, or it gives a letter of an earlier chance by the data."""
        assert equation.sides
        left, right = (set(letters_in(side.lexemes)) for side in equation.sides[::2])
        head, bound = equation.sides[0].head, bound_within_chances(step)
        if head is None or head.is_call:
            return False
        if head.name in bound or bound & right - left:
            return True
        is_used = any(
            head.name in letters_in(one.formula.lexemes) for one in _shortly_before(self._with_a_chance, place)
        )
        return is_used and OF_THE_DATA.search(equation.sides[2].spelling) is not None


def _is_at_an_estimate(formula: Formula, step: Formula) -> bool:
    """A chance for each h is none for the ĥ that the step has in its place."""
    own, others = set(letters_in(formula.lexemes)), set(letters_in(step.lexemes))
    return any(name.startswith(r"\hat{") and core(name) in own - others for name in others - own)


def _shortly_before(statements: Sequence[Statement], place: Placed) -> list[Statement]:
    """In its own proof or section. It counts itself."""
    end = bisect(statements, place.position, key=lambda one: one.position)
    near = statements[max(0, end - 4 * _NEAR) : end]
    return [
        one
        for one in near
        if place.display_number - one.display_number <= _NEAR
        and (one.part, scoping(one)) == (place.part, scoping(place))
    ]
