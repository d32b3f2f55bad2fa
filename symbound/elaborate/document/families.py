"""What the formula of a family says at the indices of a step: there, one time further, and over a span of time."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, product

from symbound.elaborate.document.context import Context
from symbound.elaborate.document.environment import Environment
from symbound.elaborate.document.generality import holds_at_all_times, is_for_all_members, is_for_fixed_values
from symbound.elaborate.document.identities.totals import accumulated, one_term_more
from symbound.elaborate.document.record import Source, custom
from symbound.outline.statements import Statement
from symbound.syntax.alphabet import is_capital
from symbound.syntax.binding import variables_of
from symbound.syntax.families import Member, as_a_member, letters_of, members_in, with_indices
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.indices import STARTS, Time, time_in
from symbound.syntax.trees import nodes_in

_MOST = 4  # of each kind
_TIMES = {*"tksnrTKN", r"\tau"}
_INDICES = _TIMES | {*"ijlmab", r"\ell"}
_AT_SOME_TIMES = re.compile(r"\W*(if|when|unless|except|for \$ ?(not|odd|even))\b")
_SPARE = "ujlmrv"


def of_families(at: Statement, env: Environment, results: Sequence[Source], context: Context) -> list[Source]:
    if at.formula.fault:
        return []
    shown = members_in(at.formula)
    given = islice((one.formula for one in results if _head(one.formula) in shown), _MOST)
    behind = [member for formula in given for member in _given_by(formula) if member not in shown]
    members = list(dict.fromkeys([*shown, *behind]))
    stated = context.of_families(at, env, frozenset(member.family for member in members))
    has_a_formula = {_head(one.formula) for one in results}
    wanted = [one for one in members if (one.indices[1:] or one not in shown) and one not in has_a_formula]
    said = {one.formula.spelling for one in results}
    found: list[Source] = []
    for sources in (
        (one for source in stated for one in _one_time_further(source, members, at, context)),
        (
            one
            for source in (*stated, *context.recurrences(at, env))
            for one in _over_a_span(source, stated, at, context)
        ),
        (one for source in stated for one in _at_other_indices(source, wanted, context)),
    ):
        new = {one.formula.spelling: one for one in sources if one.formula.spelling not in said}
        found += islice((one for one in new.values() if not one.formula.fault), _MOST)
    return found


def _given_by(formula: Formula) -> Sequence[Member]:
    """Those on its right side, unless it is a recurrence, which would lead back for ever."""
    head, members = _head(formula), members_in(formula.sides[2]) if formula.sides else ()
    return members if head and all(member.family != head.family for member in members) else ()


def with_formulas_put_in(step: Formula, results: Sequence[Source]) -> Formula:
    """The step with its defined names written out, for rules that look for a form such as a sum of exponentials."""
    given = (one.formula.sides for one in results if one.formula.sides and _gives_a_name_of(step, one.formula))
    values = {sides[0].spelling: sides[2].spelling for sides in given if sides and sides[1].text == "="}
    pattern = "|".join(map(re.escape, values))
    text = (
        re.sub(rf"(?<![A-Za-z\\{{,])({pattern})(?![_^'A-Za-z])", lambda x: f"({values[x[1]]})", step.spelling)
        if values
        else ""
    )
    return put_in if text and not (put_in := with_sides(parse(text))).fault else step


def _gives_a_name_of(step: Formula, formula: Formula) -> bool:
    if formula.sides and formula.sides[0].spelling in step.usage.bare and not _head(formula):
        return formula.sides[0].spelling not in formula.sides[2].mentions
    return _head(formula) in members_in(step) and bool(_given_by(formula))


def _head(formula: Formula) -> Member | None:
    return as_a_member(formula.sides[0].lexemes) if formula.sides and not formula.fault else None


def _values(head: Member, member: Member, source: Source, context: Context) -> dict[str, str] | None:
    """Those of its letters that turn the left side into the member, if it is stated for them."""
    assert source.formula.sides
    values, shown = dict[str, str](), letters_of(source.formula.sides[2].spelling)
    called = head.family.rpartition("}")[2].count("□")
    for place, (own, index) in enumerate(zip(head.indices, member.indices, strict=True)):
        pattern, time = time_in(own), time_in(index)
        if not (pattern and pattern.letter) or pattern.letter not in shown or (own == "T" and "^" in head.family):
            if own != index:
                return None
            continue
        if pattern.shift and (not time or (not time.letter and time.shift < pattern.shift)):
            return None
        value = str(Time(time.letter, time.shift - pattern.shift)) if time else index
        is_an_argument = place >= len(head.indices) - called and pattern.letter not in _TIMES
        if values.setdefault(pattern.letter, value) != value:
            return None
        if value != pattern.letter and not _is_for_any(pattern.letter, value, source, context, is_an_argument):
            return None
    return values


def _is_for_any(letter: str, value: str, source: Source, context: Context, is_an_argument: bool = False) -> bool:
    place = source.place
    is_random = is_capital(value) and value not in _TIMES and is_for_fixed_values(place, source.formula)
    if is_random or letter in context.bounded_letters(source) - _TIMES or not (letter in _INDICES or is_an_argument):
        return False
    is_defined = isinstance(place, Statement) and is_for_all_members(place)
    return is_defined or (letter in _TIMES and holds_at_all_times(place, letter))


def _instance(text: str, values: dict[str, str]) -> Formula:
    """The letters that it sums over make way for those that are put in."""
    formula, values = parse(text), {letter: value for letter, value in values.items() if letter != value}
    signs = () if formula.fault else (node for node in nodes_in(formula.tree) if node.kind == "OPERATOR")
    bound, new = {name for sign in signs for name in variables_of(sign)}, letters_of(" + ".join(values.values()))
    taken = new | letters_of(text)
    spare = [letter for letter in _SPARE if letter not in taken]
    is_a_set = r"=\{" in formula.spelling  # whose subscript may bind letters too
    if formula.fault or is_a_set or bound & values.keys() or len(spare) < len(bound & new):
        return parse("")
    return with_sides(parse(with_indices(text, values | dict(zip(sorted(bound & new), spare, strict=False)))))


def _at_other_indices(source: Source, members: Sequence[Member], context: Context) -> Iterator[Source]:
    """The aₙ of a posterior is not the a₀ of its prior at n = 0, so only a time may become a number."""
    head = _head(source.formula)
    for member in (member for member in members if head and member.family == head.family):
        values = _values(head, member, source, context) if head else None
        if values and not any(value.isdigit() and letter not in "tk" for letter, value in values.items()):
            yield Source(source.place, _instance(source.formula.spelling, values))


def _one_time_further(source: Source, members: Sequence[Member], at: Statement, context: Context) -> Iterator[Source]:
    """Where the step has a running total at two times in a row."""
    head = _head(source.formula)
    has_an_average = any(name.startswith(r"\bar") and "_" not in name for name in source.formula.mentions)
    if not head or has_an_average or not (found := one_term_more(source.formula, head)):
        return
    place, letter, text = found
    own = [member for member in members if member.family == head.family]
    times = {time_in(member.indices[place]) for member in own}
    for member in own if _is_for_any(letter, "", source, context) else ():
        time = time_in(member.indices[place])
        is_moving = time and any(time.letter in letters_of(x) for k, x in enumerate(member.indices) if k != place)
        is_next = time and Time(time.letter, time.shift - 1) in times and not is_moving
        if is_next and (values := _values(head, member, source, context)):
            yield Source(custom(at, f"{source.place.name} at two times in a row"), _instance(text, values))


def _over_a_span(source: Source, stated: Sequence[Source], at: Statement, context: Context) -> Iterator[Source]:
    """Where a step with a sum or a product has a sequence at a late time, and it or the text has its start."""
    head, step = _head(source.formula), at.formula
    if not (head and step.usage.indices) or _AT_SOME_TIMES.match(source.place.display.tail):
        return
    own = [member for member in members_in(step) if member.family == head.family]
    starts = {first: one for one in stated if (first := _head(one.formula)) and first.family == head.family}
    starts = {first: one for first, one in starts.items() if not own[1:] and _time_of(first, head) in STARTS}
    for first, last in product([*own, *starts], own):
        places = [k for k, pair in enumerate(zip(first.indices, last.indices, strict=True)) if pair[0] != pair[1]]
        if len(places) != 1 or not (time := time_in(head.indices[place := places[0]])) or not time.letter:
            continue
        values = _values(head, last.with_index(place, head.indices[place]), source, context)
        if values is None or not _is_for_any(time.letter, "", source, context):
            continue
        one_step = _instance(source.formula.spelling, values)
        for words, text in accumulated(one_step, place, first.indices[place], last.indices[place], step):
            yield Source(custom(at, f"{source.place.name} {words}"), with_sides(parse(text)), is_only_alike=True)
            yield from [starts[first]] if first in starts else ()


def _time_of(member: Member, head: Member) -> Time | None:
    """Its first index that is not that of the head."""
    return next((time_in(own) for own, other in zip(member.indices, head.indices, strict=True) if own != other), None)
