"""All that a document states, in reading order."""

import operator
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from itertools import accumulate
from typing import Any, NamedTuple

from symbound.errors import InputError
from symbound.outline.cases import mark_pieces, mark_provisos
from symbound.outline.chains import CONTINUED, NOTHING, Chain, find_chains
from symbound.outline.passages import find_passages
from symbound.outline.scopes import mark_theorems
from symbound.outline.statements import Note, Placed, Statement, statements_of
from symbound.prose.assumptions import Turns
from symbound.prose.cues import changes_the_subject, explains_a_sign, is_proof, loosens_equality
from symbound.prose.letters import annotate
from symbound.source.blocks import Given, Math
from symbound.source.lexer import Place
from symbound.syntax.formulas import Formula
from symbound.syntax.iterates import Iterates, iterates_in, with_iterates
from symbound.syntax.lexemes import Lexeme
from symbound.syntax.mean_signs import signs_for_the_mean, with_one_sign
from symbound.syntax.ranges import range_of_times
from symbound.syntax.rows import Row
from symbound.syntax.sentences import Display, Text

MAX_STEPS = 20_000
_NEARBY = 30  # letters of prose


class Outline(NamedTuple):
    items: list[Statement | Note | Given]
    statements: list[Statement]
    notes: list[Note]
    labels: dict[str, int]  # the number of the theorem or other block that each labels
    titles: dict[int, str]  # of those blocks


def outline_of(text: Text, given: Sequence[Formula] = (), call: Callable[..., Any] = operator.call) -> Outline:
    """The user's hypotheses count among the formulas that show how a letter is used.

    The costly parts are worked out through `call`, which may remember them from the text before an edit.
    """
    displays = [item for item in text.items if isinstance(item, Display)]
    parts = [0, *accumulate(not is_proof(heading) for heading in text.headings)]
    said, iterates = defaultdict(list), iterates_in(row.lexemes for display in displays for row in display.rows)
    rows = [row for display in displays if not _explains_the_mean(display) for row in display.rows]
    means = signs_for_the_mean(one.lexemes for one in (*rows, *given))
    for annotation in annotate(displays, call):
        said[annotation.display].append(annotation)
    outline, last_side = Outline([], [], [], text.labels, text.titles), NOTHING
    at, taken, number, steps, last, turns = -1, 0, 0, 0, None, Turns()
    has_other_dots = any(map(_explains_a_dot, displays))
    is_alone = False  # the last display has one chain
    for item in text.items:
        if isinstance(item, Given):
            outline.items.append(item)
            continue
        if (at := at + 1) < taken:
            continue
        taken, turns = at + 1, turns.after(item.gap)
        while taken < len(displays) and _goes_on(displays[taken - 1], displays[taken]):
            taken += 1
        rows = [call(_respelled, row, iterates, means) for display in displays[at:taken] for row in display.rows]
        display = item if taken == at + 1 else replace(item, tail=displays[taken - 1].tail)
        display = replace(display, has_defining_dots=False) if has_other_dots else display
        environment = item.math.environment if isinstance(item.math, Math) else ""
        chains = list(map(_to_be_marked, call(find_chains, tuple(rows), environment, last_side)))
        found = statements_of(display, passages := find_passages(chains, rows))
        if not item.is_inline:
            if last and chains and not chains[0].links and _is_operator(chains[0].end.lexemes[:1], but="-"):
                last.link.ambiguity = f"the display at line {rows[0].place.line} may go on with its right side"
            if found and found[0].link.doubt == CONTINUED and is_alone and last and _is_next_to(last.display, item):
                found[0].link.doubt = ""
            elif found and found[0].link.doubt == CONTINUED and changes_the_subject(item.lead):
                found[0].link.ambiguity = "the words before it may give it another left side"
            is_alone = len(chains) == 1
            ends = [chain for passage in passages[-1:] for chain in passage.chains] or chains[-1:]
            number, steps, last = number + 1, steps + len(found), found[-1] if found else None
            last_side = ends[-1].end if ends else NOTHING
        if steps > MAX_STEPS:
            raise InputError(f"{found[-1].link.row.place}: the document has more than the limit of {MAX_STEPS:,} steps")
        for statement in found if isinstance(item.math, Math) and item.math.doubt else ():
            statement.link.doubt = statement.link.doubt or item.math.doubt  # type: ignore[union-attr]
        mark_provisos(found, displays, at)
        _add(
            outline,
            [*found, *(Note(item, annotation) for annotation in said[item])],
            number,
            parts[item.setting.headings],
            turns,
        )
    _mark_ranges(outline, displays)
    mark_theorems(outline.statements, outline.notes)
    mark_pieces(outline.statements)
    _name(outline)
    # Hypotheses after the last formula can only be meant for the whole document.
    end = max((position + 1 for position, item in enumerate(outline.items) if not isinstance(item, Given)), default=0)
    return outline._replace(items=outline.items[end:] + outline.items[:end])


def _respelled(row: Row, iterates: Iterates, means: frozenset[str]) -> Row:
    row = replace(row, lexemes=with_iterates(row.lexemes, iterates)) if iterates else row
    return replace(row, lexemes=with_one_sign(row.lexemes, means)) if means else row


def _to_be_marked(chain: Chain) -> Chain:
    """A copy, since the marks depend on the text round it. It shares the formulas, and all that is known of them."""
    links = [copy(link) for link in chain.links]
    for link, original in zip(links, chain.links, strict=True):
        link.formula = original.formula
    return replace(chain, links=links)


def _add(outline: Outline, found: Sequence[Statement | Note], number: int, part: int, turns: Turns) -> None:
    for one in found:
        one.position, one.display_number, one.part, one.turns = len(outline.statements), number, part, turns
        outline.items.append(one)
        if isinstance(one, Note):
            outline.notes.append(one)
        else:
            outline.statements.append(one)


def _mark_ranges(outline: Outline, displays: Sequence[Display]) -> None:
    in_sentence, alone = defaultdict(list), defaultdict(set)
    for display in (one for one in displays if one.is_inline and one.rows):
        if found := range_of_times(display.rows[0].lexemes):
            in_sentence[display.sentence].append(found)
        elif len(display.rows[0].lexemes) == 1:
            alone[display.sentence].add(display.rows[0].lexemes[0].text)
    for one in (*outline.statements, *outline.notes):
        own = one.link.ranges if isinstance(one, Statement) else ()
        one.spoken_of = frozenset(alone.get(one.display.sentence, ()))
        one.ranges = (*in_sentence.get(one.display.sentence, ()), *own)


def _explains_the_mean(display: Display) -> bool:
    return display.is_inline and "expect" in (display.lead[-_NEARBY:] + display.tail[:_NEARBY]).lower()


def _explains_a_dot(display: Display) -> bool:
    """As in "≐ denotes equality up to a constant"."""
    lexemes = [one for row in display.rows for one in row.lexemes] if display.is_inline else []
    if all(one.text != r"\doteq" for one in lexemes):
        return False
    is_a_pattern = all(one.kind in ("NAME", "SUB", "RELATION", "OPEN", "CLOSE") for one in lexemes)  # as aₙ ≐ bₙ is
    return loosens_equality(display.lead, display.tail) and (
        is_a_pattern or explains_a_sign(display.lead, display.tail)
    )


def _is_next_to(before: Display, display: Display) -> bool:
    return before.setting == display.setting and not (display.lead + display.gap).strip()


def _goes_on(display: Display, following: Display) -> bool:
    """Whether two displays with no words between them are one formula that is broken at a sign."""
    is_apart = (
        display.is_inline or following.is_inline or following.lead.strip() or display.setting != following.setting
    )
    before, after = ([] if is_apart else _content(one.rows) for one in (display, following))
    if not (before and after):
        return False
    has_relation = any(lexeme.kind == "RELATION" for lexeme in after)
    return _is_operator(before[-1:]) or before[-1].kind == "RELATION" or _is_operator(after[:1], "-" * has_relation)


def _content(rows: Sequence[Row]) -> list[Lexeme]:
    return [lexeme for row in rows for lexeme in row.lexemes if lexeme.kind != "TAB"]


def _is_operator(lexemes: Sequence[Lexeme], but: str = "") -> bool:
    return any(lexeme.kind in ("SIGN", "JOIN") and lexeme.text != but for lexeme in lexemes)


def _name(outline: Outline) -> None:
    places: dict[Placed, Place] = {statement: statement.link.row.place for statement in outline.statements}
    several_files = len({place.file for place in places.values()}) > 1
    places |= {note: note.display.rows[0].place for note in outline.notes}
    for one, place in places.items():
        line = f"{os.path.basename(place.file)}:{place.line}" if several_files else place.cell or f"line {place.line}"
        one.name = f"({one.link.equation})" if isinstance(one, Statement) and one.link.equation else line
    steps = [statement for statement in outline.statements if not statement.is_inline or statement.defined]
    totals, seen = Counter(statement.name for statement in steps), Counter[str]()
    for statement in steps:
        if totals[statement.name] > 1:
            seen[statement.name] += 1
            statement.name += f" step {seen[statement.name]}"
