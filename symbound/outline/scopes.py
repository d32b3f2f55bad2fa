"""How far what a document says reaches."""

from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import groupby, islice

from symbound.outline.statements import Note, Placed, Statement
from symbound.prose.assumptions import (
    announces,
    concludes,
    concludes_in_words,
    ends_a_claim,
    goes_on_assuming,
    is_asserted,
    is_in_a_part,
    is_in_an_item,
    is_the_subject,
    lasts,
    names_a_subject,
    opens_hypotheses,
    supposes,
)
from symbound.prose.cues import Cue
from symbound.prose.structure import Role, role
from symbound.syntax.alphabet import GREEK
from symbound.syntax.usage import squared_name

_SCOPING = (Role.THEOREM, Role.PROOF, Role.EXAMPLE)
_IN_SIGHT = 12  # displays, for which a row of a finished proof may be used without being cited
_FAR = 30  # displays
_NEAR = 2  # displays: a turn of the text further on is likely to be about something else


class Reach(IntEnum):
    NONE = 0
    WEAK = 1  # a step may follow from it
    FIRM = 2  # a step may be proved from it


def scoping(placed: Placed) -> tuple[tuple[Role, int], ...]:
    """The theorems, proofs and examples round it, from the outside in."""
    return _scoping(placed.display.setting.blocks)


@lru_cache(maxsize=1024)
def _scoping(blocks: tuple[tuple[str, int], ...]) -> tuple[tuple[Role, int], ...]:
    return tuple((role(kind), number) for kind, number in blocks if role(kind) in _SCOPING)


def reach(source: Placed, at: Statement, is_hypothesis: bool = False) -> Reach:
    own, there = scoping(source), scoping(at)
    if there[: len(own)] != own:
        is_private = is_hypothesis or any(block not in there for block in own if block[0] is Role.EXAMPLE)
        is_far = source.part != at.part or abs(at.display_number - source.display_number) > _IN_SIGHT
        is_in_another_proof = is_far and any(block[0] is Role.PROOF for block in own)
        return Reach.NONE if is_private or is_in_another_proof else Reach.WEAK
    is_near = bool(own) or source.part == at.part
    if isinstance(source, Statement) and source.is_conclusion and is_near:
        return Reach.NONE
    is_said_by_a_theorem = isinstance(source, Note) and _is_in_a_statement(own)
    if is_said_by_a_theorem and concludes_in_words(source.display.lead, source.display.tail):
        return Reach.NONE
    left = [kind for kind, number in source.display.setting.blocks if (kind, number) not in at.display.setting.blocks]
    is_setting = any(role(kind) is Role.SETTING for kind, _ in source.display.setting.blocks)
    is_set_off = is_setting or _is_in_a_statement(own)
    if is_hypothesis and any(kind.startswith("def") for kind in left):
        is_its_condition = source.display.lead.rstrip().endswith((" if", " when", " whenever"))
        return (
            Reach.WEAK if (_gives_a_set(source) or _bounds_a_parameter(source)) and not is_its_condition else Reach.NONE
        )
    if source.is_partial and (source.turns != at.turns or own != there):
        return Reach.NONE if own == there else Reach.WEAK
    if is_hypothesis and _may_have_ended(source, at, is_set_off):
        return Reach.NONE if at.display_number - source.display_number <= _NEAR else Reach.WEAK
    if asides := [kind for kind in left if role(kind) is Role.OTHER and not is_set_off]:
        is_list = all(kind.endswith(("itemize", "enumerate", "description", "list")) for kind in asides)
        return Reach.NONE if is_hypothesis and not (is_list or _bounds_a_parameter(source)) else Reach.WEAK
    is_defined = isinstance(source, Statement) and source.cue is Cue.DEFINE
    if is_hypothesis and not is_set_off and _may_be_for_an_earlier_part(source, at):
        return Reach.WEAK
    return Reach.FIRM if is_near or is_setting or is_defined or lasts(source.display.lead) else Reach.WEAK


def is_long_before(source: Placed, at: Statement) -> bool:
    """So long, and in another section, that its letters may have other uses by now."""
    return source.part != at.part and at.display_number - source.display_number > _FAR


def _is_in_a_statement(blocks: Sequence[tuple[Role, int]]) -> bool:
    return bool(blocks) and blocks[-1][0] is Role.THEOREM


def _gives_a_set(source: Placed) -> bool:
    return not isinstance(source, Statement) or source.link.right.is_whole_space


def _bounds_a_parameter(source: Placed) -> bool:
    """As γ ∈ [0, 1) does, in the definition of what γ is a parameter of."""
    names = source.formula.mentions if isinstance(source, Statement) and source.is_inline else ()
    return len(names) == 1 and names[0][1:] in GREEK and names[0][1:].islower()


def _may_have_ended(source: Placed, at: Statement, is_set_off: bool) -> bool:
    """The hypotheses of a theorem and numbered assumptions outlast a change of subject."""
    then, now = source.turns, at.turns
    if then.withdrawals < now.withdrawals:
        return True
    has_left_its_item = then.items < now.items and is_in_an_item(source.display.lead)
    return not is_set_off and (then.changes < now.changes or has_left_its_item)


def _may_be_for_an_earlier_part(source: Placed, at: Statement) -> bool:
    gives_a_shape = isinstance(source, Statement) and source.link.right.is_whole_space
    return source.turns.parts < at.turns.parts and not gives_a_shape and not lasts(source.display.lead)


def mark_theorems(statements: Sequence[Statement], notes: Sequence[Note]) -> None:
    """Tell what a theorem assumes from what it concludes, and note what the text says that it will prove."""
    noted = defaultdict(list)
    for note in notes:
        noted[scoping(note)].append(note)
    for blocks, group in groupby(statements, key=scoping):
        own = list(group)
        if _is_in_a_statement(blocks):
            _mark_theorem(own)
            _mark_parts(own, noted[blocks])
        for statement in own:
            is_claimed = not statement.is_inline and statement.cue is Cue.NONE and not statement.link.continues
            is_single = statement.chain is not None and len(statement.chain.links) == 1
            statement.is_conclusion |= (
                is_claimed and is_single and announces(statement.display.lead) and not _is_a_subject(statement)
            )


def _given_name(one: Statement) -> str:
    """The name on its left, which may be squared as a variance is."""
    left = one.link.left
    return left.head.name if left.head else (not left.fault and squared_name(left.tree)) or ""


def _is_the_converse(one: Statement, statements: Sequence[Statement]) -> bool:
    """It gives b by a, where a conclusion gives a by b."""
    others = (other for other in statements if other.is_conclusion and _given_name(other) in one.link.right.mentions)
    return any(_given_name(one) in other.link.right.mentions for other in others)


def _is_a_subject(one: Statement) -> bool:
    is_single = one.chain is None or len(one.chain.links) == 1
    return one.link.relation == "=" and is_single and bool(one.link.left.head) and names_a_subject(one.display.tail)


def _mark_theorem(statements: list[Statement]) -> None:
    displayed = [one for one in statements if not one.is_inline] or statements[-1:]
    given, tail = set[Statement](), displayed[-1].display.tail
    for one in displayed:
        if opens_hypotheses(one.display.lead) or (given and goes_on_assuming(one.display.lead, tail)):
            given.add(one)
    claimed = (one for one in displayed if one.cue is Cue.NONE and one not in given)
    concluded = (one for one in statements if concludes(one.display.lead))
    first = min((*islice(claimed, 1), *islice(concluded, 1)), key=lambda one: one.position, default=None)
    is_in_words = first is None and any(goes_on_assuming(one.display.lead, tail) for one in given)
    first = first or next((one for one in displayed if one.cue is Cue.NONE), displayed[-1])
    start = (
        len(statements) if is_in_words else next(k for k, one in enumerate(statements) if one.display is first.display)
    )
    known, awaited = {name for one in statements[:start] for name in one.formula.mentions}, set[str]()
    for one in statements[:start]:
        if one.cue in (Cue.NONE, Cue.CASE) and not one.is_inline and is_asserted(one.display.lead, one.display.tail):
            one.is_assumed = not one.link.continues
    for one in statements[start:]:
        head = one.link.left.head
        later = (other for other in displayed if other.position > one.position)
        is_named = (
            one.is_inline
            and one.link.relation == "="
            and head is not None
            and (
                (head.name not in known and any(head.name in other.formula.mentions for other in later))
                or is_the_subject(one.display.lead, one.display.tail)
            )
        )
        is_awaited = _given_name(one) in awaited - known and not _is_the_converse(one, statements[start:])
        explains = one.introduces or is_named or is_awaited or _is_a_subject(one)
        one.is_conclusion = not explains and one.cue not in (Cue.ASSUME, Cue.CASE) and not one.is_supposed
        known |= {_given_name(one)} if one.is_conclusion else set()
        awaited.update(one.link.right.mentions)
    if not any(one.is_conclusion or not one.is_inline for one in statements):
        claims = [one for one in statements if one.cue is Cue.CASE and ends_a_claim(one.display.lead, one.display.tail)]
        for one in statements:
            one.is_conclusion = bool(claims) and one.display is claims[-1].display


def _mark_parts(statements: Sequence[Statement], notes: Sequence[Note]) -> None:
    """What is supposed after the first conclusion, or within the first of several items, is not supposed for all."""
    first = next((one for one in statements if one.is_conclusion), None)
    for one in (*statements, *notes) if first else ():
        assert first
        is_later = one.position > first.position and (
            one.display.sentence != first.display.sentence or "equality" in one.display.lead
        )
        is_itemised = (
            is_in_an_item(one.display.lead) and one.turns.items == first.turns.items < statements[-1].turns.items
        )
        one.is_partial = is_itemised or (is_later and (supposes(one.display.lead) or one.turns != first.turns))
    for one in (*statements, *notes):
        one.is_partial |= is_in_a_part(one.display.lead)
