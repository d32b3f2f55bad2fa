"""The rows of a display joined into chains, with one link for each relation."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from symbound.documents.blocks import Display, share_labels
from symbound.documents.clauses import (
    DEFINES,
    Clause,
    Item,
    Parsed,
    classify,
    hides_a_relation,
    is_operator,
    parse,
    text_of,
)
from symbound.documents.rows import Row
from symbound.documents.words import Joint, Remark, cited_relation, for_each, is_prose, plain, weigh

_ARROWS = {"→", r"\to", r"\rightarrow", r"\longrightarrow", r"\leftarrow"}


@dataclass(eq=False)
class Link:
    left: str
    relation: str
    right: str
    row: Row  # the one that holds the relation
    equation: str | None = None
    continues: bool = False  # its left side is the right side of the link before
    reason: str = ""
    fault: str = ""
    doubt: str = ""  # why a witness against it would be no reason for alarm, nor its right side a definition
    aside: str = ""  # the same for words that may be only a caption, so that it can still define
    cited: str = ""  # the relation in its reason
    for_all: tuple[str, ...] = ()  # the letters of a "for all i" after it
    ranged: tuple[str, ...] = ()  # those of an "i = 1, ..., n" beside it
    has_words: bool = False
    is_piece: bool = False  # of a formula for some values only
    is_condition: bool = False

    @property
    def text(self) -> str:
        return f"{self.left} {self.relation} {self.right}".strip()


@dataclass(eq=False)
class Chain:
    links: list[Link]
    joint: Joint
    starts_row: bool
    is_titled: bool = False  # it follows a name and a colon, and so is one case among several
    doubt: str = ""  # on the whole sentence that it is part of
    is_condition: bool = False  # it seems to be laid down, and not claimed
    is_range: bool = False  # it was `i = 1, ..., n`, and has no links left

    @property
    def explains(self) -> bool:
        return self.joint == "where"


@dataclass
class _Draft:
    """A chain while its rows come in."""

    joint: Joint
    starts_row: bool
    titled: bool = False
    words: str = ""
    parts: list[tuple[Item, Row]] = field(default_factory=list)
    related: bool = False
    stopped: bool = False
    guessed: set[int] = field(default_factory=set)  # the parts at which rows were joined on a guess
    asides: dict[int, str] = field(default_factory=dict)  # what is unsure in its layout, by the row's id
    remarks: dict[int, Parsed] = field(default_factory=dict)  # by the row's id


def find_chains(display: Display, last_side: str) -> list[Chain]:
    """A clause without a relation is a chain with no links."""
    share_labels(display.environment, display.rows)
    _drop_brace(display.rows)
    for before, row in pairwise(display.rows):
        row.lead = row.lead or before.lead
    chains = []
    for draft in (draft for column in _columns(display.rows) for draft in _drafts(column, display.environment)):
        links = _links(draft, last_side)
        last_side = links[-1].right if links else last_side
        if draft.joint == "not":
            for link in links:
                link.fault = link.fault or f"a negation (`{draft.words}`) is not read"
        chains.append(Chain(links, draft.joint, draft.starts_row, draft.titled, _doubt(draft, links)))
    return chains


def _doubt(draft: _Draft, links: list[Link]) -> str:
    if draft.joint in ("not", "unclear"):
        return f"the row says `{draft.words}`"
    if any(link.relation in _ARROWS for link in links[1:-1]):
        return "the arrow in the row may mean “implies”"
    last = draft.remarks.get(id(draft.parts[-1][1])) if draft.parts else None
    return _says(last) if last and last.weight is Remark.RESTRICTS else ""


def _says(parsed: Parsed) -> str:
    return f"the row says `{parsed.remark}`"


def _drop_brace(rows: list[Row]) -> None:
    """The one that holds a system of equations together."""
    first = next((row for row in rows if "".join(row.atoms).strip()), None)
    if first and re.search(r"\\right ?\.[ .,]*$", "".join(atom for row in rows[-2:] for atom in row.atoms[-8:])):
        start = [position for position, atom in enumerate(first.atoms[:5]) if atom != " "][:2]
        if [first.atoms[position] for position in start] in ([r"\left", r"\{"], [r"\left", r"\lbrace"]):
            del first.atoms[: start[1] + 1]


def _columns(rows: list[Row]) -> list[list[tuple[Row, list[str]]]]:
    """Chains set side by side, as in `a &= b & c &= d \\\\ &= e & &= f`, are read one after the other."""
    cells = [_cells(row.atoms) for row in rows]
    width = max(map(len, cells), default=0)
    side_by_side = width > 1 and len(cells[0]) == width and any(len(row) == width for row in cells[1:])
    goes_on = any(cell[:1] == ["&"] for row in cells[1:] for cell in row)
    if not (side_by_side and goes_on) or not all(cell[0] != "&" for cell in cells[0]):
        return [[(row, row.atoms) for row in rows]]
    return [[(row, cut[n]) for row, cut in zip(rows, cells, strict=True) if n < len(cut)] for n in range(width)]


def _cells(atoms: list[str]) -> list[list[str]]:
    """A row cut at every second tab, if a relation follows each of the others."""
    tabs = [position for position, atom in enumerate(atoms) if atom == "&"]
    if len(tabs) < 3 or len(tabs) % 2 == 0:
        return [atoms]
    for tab in tabs[::2]:
        if [item.kind for item in classify(atoms[tab + 1 : tab + 5])[0][:1]] != ["relation"]:
            return [atoms]
    cuts = [-1, *tabs[1::2], len(atoms)]
    cells = [atoms[start + 1 : end] for start, end in zip(cuts, cuts[1:], strict=False)]
    return [cell[1:] if cell[0] == " " else cell for cell in cells]


def _drafts(column: list[tuple[Row, list[str]]], environment: str) -> list[_Draft]:
    drafts: list[_Draft] = []
    depth, indented = 0, False
    for row, atoms in column:
        if row.fault:
            drafts.append(_Draft("", True, parts=[(Item("relation", ""), row)], stopped=True))
            continue
        inside = depth > 0
        items, depth = classify(atoms, depth)
        content = [item for item in items if item.kind not in ("tab", "gap")]
        if not content:
            continue
        previous = _to_continue(drafts, content[0])
        has_relation = any(item.kind == "relation" for item in content)
        is_indented = items[0].kind in ("tab", "gap") and (indented or items[1].kind == "gap")
        sure = _continues(previous, content, inside, is_indented, environment)
        joins = sure or (previous is not None and not previous.stopped and _may_continue(content, has_relation))
        indented |= items[0].kind not in ("tab", "gap")
        parsed = parse(items, continues=joins and previous is not None and previous.related)
        for number, clause in enumerate(parsed.clauses):
            if number == 0 and joins and previous is not None:
                if not sure:
                    previous.guessed.add(len(previous.parts))
                if previous.parts[-1][0].text.strip() == content[0].text.strip() == "-":
                    previous.asides[id(row)] = "a minus sign on both sides of a line break may be meant once"
                _extend(previous, clause, row, parsed)
            elif clause.items or clause.joint:
                if drafts and not drafts[-1].parts and not clause.joint:  # an arrow or a word ended the row before
                    waiting = drafts.pop()
                    clause.joint, clause.words = waiting.joint, waiting.words
                starts_row = not any(earlier.items for earlier in parsed.clauses[:number])
                if clause.joint == "if" and starts_row and "so" in [later.joint for later in parsed.clauses[number:]]:
                    drafts.append(_Draft("", True))  # "if .. then" is a sentence of its own
                drafts.append(_Draft(clause.joint, starts_row, clause.titled, clause.words))
                _extend(drafts[-1], clause, row, parsed)
    return drafts


def _to_continue(drafts: list[_Draft], first: Item) -> _Draft | None:
    """After `a = b if c > 0`, a row that starts with a relation goes on from b."""
    if not drafts or not drafts[-1].parts:
        return None
    position = len(drafts) - 1
    while position and drafts[position].joint in ("if", "where", "unclear", "and") and not drafts[position].starts_row:
        position -= 1
    aside = drafts[position + 1 :]
    relations = [item.text for item, _ in drafts[-1].parts if item.kind == "relation"] if aside else []
    is_aside = any(draft.joint in ("if", "unclear") for draft in aside) or relations[:1] not in (["="], [DEFINES])
    goes_on = first.kind == "relation" or (is_operator(first) and first.text.strip() not in "-−")
    return drafts[position] if goes_on and is_aside and drafts[position].related else drafts[-1]


def _extend(draft: _Draft, clause: Clause, row: Row, parsed: Parsed) -> None:
    draft.parts += [(item, row) for item in clause.items]
    draft.related |= any(item.kind == "relation" for item in clause.items)
    draft.stopped = parsed.stopped
    draft.remarks[id(row)] = parsed
    if clause.has_gap:
        draft.asides[id(row)] = "a wide space in the row may part two formulas"


def _continues(previous: _Draft | None, content: list[Item], inside: bool, indented: bool, environment: str) -> bool:
    if previous is None:
        return False
    first, last = content[0], previous.parts[-1][0]
    has_relation = any(item.kind == "relation" for item in content)
    if first.kind == "relation" or (last.text and (last.kind == "relation" or is_operator(last))):
        return True
    if first.kind == "arrow" or previous.stopped:
        return False
    if inside and not has_relation:
        return True
    if is_operator(first):
        return not has_relation or indented or environment == "multline" or first.text.strip() not in "-−"
    return False


def _may_continue(content: list[Item], has_relation: bool) -> bool:
    """A row without a relation is a further factor, or else starts a new chain."""
    return not has_relation and content[0].kind == "term"


def _links(draft: _Draft, last_side: str) -> list[Link]:
    parts = draft.parts
    cuts = [position for position, (item, _) in enumerate(parts) if item.kind == "relation"]
    bounds = [-1, *cuts, len(parts)]
    sides = [text_of([item for item, _ in parts[a + 1 : b]]) for a, b in zip(bounds, bounds[1:], strict=False)]
    names = _equations([row for _, row in parts])
    noted = {key: _noted(row) for key, row in {id(row): row for _, row in parts}.items()}
    links = []
    if not cuts and (fault := hides_a_relation([item for item, _ in parts])):
        return [Link("", "", "", parts[0][1], names[id(parts[0][1])], fault=fault)]
    for number, cut in enumerate(cuts):
        item, row = parts[cut]
        link = Link(sides[number], item.text, sides[number + 1], row, names[id(row)], continues=number > 0)
        link.fault = row.fault or (parts[cut - 1][1].fault if cut else "")
        if number == 0 and not link.left and not row.fault:
            link.left, link.continues = last_side, True
            link.doubt = "it is taken to continue the formula before it"
        if not draft.guessed.isdisjoint(range(bounds[number] + 1, bounds[number + 2]) if draft.guessed else ()):
            link.doubt = "a row without a relation or an operator was read as a further factor"
        span = parts[bounds[number] + 1 : bounds[number + 2]]
        link.has_words = any(part.kind == "words" and is_prose(part.text) for part, _ in span)
        link.aside = next((draft.asides[id(own)] for _, own in span if id(own) in draft.asides), "")
        for own in {id(own): None for _, own in parts[cut : bounds[number + 2]]}:
            if (parsed := draft.remarks.get(own)) and parsed.remark:
                _attach(parsed, link, draft)
        doubt, cited = noted[id(row)]
        link.doubt, link.cited = link.doubt or doubt, ", ".join(filter(None, (link.cited, cited)))
        links.append(link)
    return links


def _attach(parsed: Parsed, link: Link, draft: _Draft) -> None:
    link.reason = parsed.remark
    if parsed.weight is Remark.RESTRICTS:
        link.doubt = _says(parsed)
    elif parsed.weight is Remark.UNKNOWN:
        link.aside = _says(parsed)
    else:
        link.cited = cited_relation(parsed.written)
        if draft.parts[-1][0] is next(reversed(parsed.clauses[-1].items), None):
            link.for_all = tuple(for_each(parsed.remark))


def _noted(row: Row) -> tuple[str, str]:
    """The doubt and the relations in a note over a relation, a tag in words, or a sentence between two rows."""
    limits = (plain(note) for note in row.notes if weigh(plain(note)) is Remark.RESTRICTS)
    cited = [*map(cited_relation, row.notes), cited_relation(row.lead) if "$" in row.lead else ""]
    return next((f"the row says `{words}`" for words in limits), ""), ", ".join(dict.fromkeys(filter(None, cited)))


def _equations(rows: list[Row]) -> dict[int, str | None]:
    """For each row of a chain, its label or number, else the next one in the chain, else the last."""
    name = next((row.label or row.number for row in reversed(rows) if row.label or row.number), None)
    names = {}
    for row in reversed(rows):
        names[id(row)] = name = row.label or row.number or name
    return names
