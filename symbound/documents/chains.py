"""The rows of a display joined into chains, with one link for each relation."""

import re
from dataclasses import dataclass, field

from symbound.documents.blocks import Display, share_labels
from symbound.documents.clauses import (
    DEFINES,
    Clause,
    Item,
    Joint,
    Parsed,
    classify,
    hides_a_relation,
    is_operator,
    parse,
    text_of,
)
from symbound.documents.rows import Row

_RANGE = re.compile(r"(\\[A-Za-z]+|\w)( ?, ?\w)* ?(=|\\in) ?[^=,]{0,20}(,[^=,]{1,12})?, ?\\[lc]?dots[^=]*$")
_SUBJECT_TO = re.compile(r"subject\W{1,3}to|\bs\.\W{0,2}t\.|\\st\b")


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
    doubt: str = ""  # why a witness against it would be no reason for alarm

    @property
    def text(self) -> str:
        return f"{self.left} {self.relation} {self.right}".strip()


@dataclass(eq=False)
class Chain:
    links: list[Link]
    is_condition: bool = False  # it seems to be laid down, and not claimed
    is_titled: bool = False  # it follows a name and a colon, and so is one case among several
    explains: bool = False  # it follows "where"


@dataclass
class Passage:
    """Chains, and what the same row supposes for them: the left of an arrow, or what follows "if"."""

    chains: list[Chain] = field(default_factory=list)
    suppositions: list[Link] = field(default_factory=list)


@dataclass
class _Draft:
    """A chain while its rows come in."""

    joint: Joint
    starts_row: bool
    titled: bool = False
    parts: list[tuple[Item, Row]] = field(default_factory=list)
    related: bool = False
    stopped: bool = False
    guessed: set[int] = field(default_factory=set)  # the parts at which rows were joined on a guess
    remarks: dict[int, Parsed] = field(default_factory=dict)  # by the row's id


def find_passages(display: Display, last_side: str = "") -> list[Passage]:
    """`last_side` ends the display before, which this one continues if it starts with a relation."""
    share_labels(display.environment, display.rows)
    _drop_brace(display.rows)
    drafts = [draft for column in _columns(display.rows) for draft in _drafts(column, display.environment)]
    passages: list[Passage] = []
    supposing = False
    is_program = any(_SUBJECT_TO.search(row.source) for row in display.rows)
    for draft in drafts:
        chain = Chain(_links(draft, last_side), draft.titled or is_program, draft.titled, draft.joint == "where")
        if not chain.links or (len(chain.links) == 1 and _RANGE.match(chain.links[0].text)):
            continue
        last_side = chain.links[-1].right
        if not passages or not draft.joint:
            passages.append(Passage())
            supposing = False
        passage = passages[-1]
        is_equation = chain.links[0].relation in ("=", DEFINES)
        supposing = bool(passage.chains) and (
            draft.joint == "if" or (draft.joint == "where" and not is_equation) or (draft.joint == "and" and supposing)
        )
        if supposing:
            passage.suppositions += chain.links
            continue
        if draft.joint in ("implies", "iff"):
            _suppose_the_left(passage, surely=draft.joint == "implies" and not draft.starts_row)
        elif passage.chains and (draft.joint == "where" or not (is_equation or draft.starts_row)):
            chain.is_condition = True  # as in "f(x) = 1 - x, 0 < x < 1"
        passage.chains.append(chain)
    return passages


def _drop_brace(rows: list[Row]) -> None:
    """The one that holds a system of equations together."""
    first = next((row for row in rows if "".join(row.atoms).strip()), None)
    if first and re.search(r"\\right ?\.[ .,]*$", "".join(atom for row in rows[-2:] for atom in row.atoms[-8:])):
        start = [position for position, atom in enumerate(first.atoms[:5]) if atom != " "][:2]
        if [first.atoms[position] for position in start] in ([r"\left", r"\{"], [r"\left", r"\lbrace"]):
            del first.atoms[: start[1] + 1]


def _suppose_the_left(passage: Passage, surely: bool) -> None:
    """An arrow at the start of a row may only mean "therefore", so what stands before it is not taken as true."""
    if passage.suppositions or any(chain.is_condition for chain in passage.chains):
        return
    single = [chain for chain in passage.chains if len(chain.links) == 1]
    if surely and len(single) == len(passage.chains):
        passage.suppositions, passage.chains = [chain.links[0] for chain in single], []
    for chain in single:
        chain.is_condition = True


def _columns(rows: list[Row]) -> list[list[tuple[Row, list[str]]]]:
    """Chains set side by side, as in `a &= b & c &= d \\\\ &= e & &= f`, are read one after the other."""
    cells = [_cells(row.atoms) for row in rows]
    width = max(map(len, cells), default=0)
    side_by_side = width > 1 and len(cells[0]) == width and any(len(row) == width for row in cells[1:])
    if not side_by_side or not all(cell[0] != "&" for cell in cells[0]):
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
        previous = drafts[-1] if drafts and drafts[-1].parts else None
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
            elif clause.items or clause.joint:
                if drafts and not drafts[-1].parts:  # an arrow or a word ended the row before
                    clause.joint = clause.joint or drafts.pop().joint
                drafts.append(_Draft(clause.joint, not any(c.items for c in parsed.clauses[:number]), clause.titled))
            else:
                continue
            _extend(drafts[-1], clause, row, parsed)
    return drafts


def _extend(draft: _Draft, clause: Clause, row: Row, parsed: Parsed) -> None:
    draft.parts += [(item, row) for item in clause.items]
    draft.related |= any(item.kind == "relation" for item in clause.items)
    draft.stopped = parsed.stopped
    draft.remarks[id(row)] = parsed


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
        if parsed := draft.remarks.get(id(parts[bounds[number + 2] - 1][1])):
            link.reason = parsed.remark
            link.doubt = f"the row says “{parsed.remark}”" if parsed.restricted else link.doubt
        links.append(link)
    return links


def _equations(rows: list[Row]) -> dict[int, str | None]:
    """For each row of a chain, its label or number, else the next one in the chain, else the last."""
    name = next((row.label or row.number for row in reversed(rows) if row.label or row.number), None)
    names = {}
    for row in reversed(rows):
        names[id(row)] = name = row.label or row.number or name
    return names
