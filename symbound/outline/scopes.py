"""How far what a document says reaches."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import groupby

from symbound.outline.statements import Placed, Statement
from symbound.prose.assumptions import announces, concludes, is_asserted
from symbound.prose.cues import Cue
from symbound.prose.structure import Role, role

_NAMING = (Cue.DEFINE, Cue.LET, Cue.WHERE)
_SCOPING = (Role.THEOREM, Role.PROOF, Role.EXAMPLE)


class Reach(IntEnum):
    NONE = 0
    WEAK = 1  # a step may follow from it
    FIRM = 2  # a step may be proved from it


def scoping(placed: Placed) -> tuple[tuple[Role, int], ...]:
    """The theorems, proofs and examples round it, from the outside in."""
    blocks = ((role(kind), number) for kind, number in placed.display.setting.blocks)
    return tuple(block for block in blocks if block[0] in _SCOPING)


def reach(source: Placed, at: Statement, is_hypothesis: bool = False) -> Reach:
    own, there = scoping(source), scoping(at)
    if there[: len(own)] != own:
        is_private = is_hypothesis or any(block not in there for block in own if block[0] is Role.EXAMPLE)
        return Reach.NONE if is_private else Reach.WEAK
    is_near = bool(own) or source.part == at.part
    if isinstance(source, Statement) and source.is_conclusion and is_near:
        return Reach.NONE
    is_setting = any(role(kind) is Role.SETTING for kind, _ in source.display.setting.blocks)
    is_lasting = is_setting or (isinstance(source, Statement) and source.cue is Cue.DEFINE)
    return Reach.FIRM if is_near or is_lasting else Reach.WEAK


def mark_theorems(statements: Sequence[Statement]) -> None:
    """Tell what a theorem assumes from what it concludes, and note what the text says that it will prove."""
    for blocks, group in groupby(statements, key=scoping):
        own = list(group)
        if blocks and blocks[-1][0] is Role.THEOREM:
            _mark_theorem(own)
        for statement in own:
            is_claimed = not statement.is_inline and statement.cue is Cue.NONE and not statement.link.continues
            is_single = statement.chain is not None and len(statement.chain.links) == 1
            statement.is_conclusion |= is_claimed and is_single and announces(statement.display.lead)


def _mark_theorem(statements: list[Statement]) -> None:
    displayed = [one for one in statements if not one.is_inline] or statements[-1:]
    first = next((one for one in statements if concludes(one.display.lead)), None)
    first = first or next((one for one in displayed if one.cue is Cue.NONE), displayed[-1])
    start = next(k for k, one in enumerate(statements) if one.display is first.display)
    known, awaited = {name for one in statements[:start] for name in one.formula.mentions}, set[str]()
    for one in statements[:start]:
        if one.cue in (Cue.NONE, Cue.CASE) and not one.is_inline and is_asserted(one.display.lead, one.display.tail):
            one.is_assumed = not one.link.continues
    for one in statements[start:]:
        head = one.link.left.head
        explains = one.cue in _NAMING or (head is not None and head.name in awaited - known)
        one.is_conclusion = not explains and one.cue not in (Cue.ASSUME, Cue.CASE) and not one.is_supposed
        known |= {head.name} if head and one.is_conclusion else set()
        awaited.update(one.link.right.mentions)
