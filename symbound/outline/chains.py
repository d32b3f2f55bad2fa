"""The rows of a display joined into chains, with one link for each relation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from symbound.outline.clauses import Clause, Item, Parsed, classify, formula_of, hidden_statement, parse, relations_in
from symbound.prose.remarks import Joint, Remark, for_each, is_prose, plain, weigh
from symbound.source.lexer import Place
from symbound.syntax.formulas import Formula, related
from symbound.syntax.lexemes import Lexeme, as_written, split
from symbound.syntax.ranges import Range
from symbound.syntax.rows import Row
from symbound.syntax.vocabulary import ASSIGNS, DEFINED_BY, DEFINES, DEMANDS, FACTS

NOTHING = Formula((), "")
_Column = list[tuple[Row, Sequence[Lexeme]]]
CONTINUED = "it is taken to continue the formula before it"


@dataclass(eq=False)
class Link:
    row: Row  # the one that holds the relation
    left: Formula = NOTHING
    sign: Lexeme | None = None  # None for a row that cannot be read
    right: Formula = NOTHING
    extent: tuple[Place, Place] | None = None  # from where it starts in its row to just after its right side
    equation: str | None = None
    continues: bool = False  # its left side is the right side of the link before
    reason: str = ""
    fault: str = ""
    ambiguity: str = ""  # why neither a proof nor a witness would count
    doubt: str = ""  # why a witness against it would be no reason for alarm, nor its right side a definition
    aside: str = ""  # the same for words that may be only a caption, so that it can still define
    cited: tuple[Formula, ...] = ()  # the relations in its reason
    for_all: tuple[str, ...] = ()  # the letters of a "for all i" after it
    ranges: tuple[Range, ...] = ()  # each "i = 1, ..., n" beside it
    has_words: bool = False
    is_piece: bool = False  # of a formula for some values only
    is_condition: bool = False

    @property
    def relation(self) -> str:
        return self.sign.text if self.sign else ""

    @cached_property
    def formula(self) -> Formula:
        if self.sign is None:
            return NOTHING
        is_respelled = self.relation in (DEFINES, DEFINED_BY, DEMANDS) or not self.sign.span.end
        return related(
            self.left, self.sign, self.right, "" if is_respelled else as_written([self.sign], self.row.tokens)
        )


@dataclass(eq=False)
class Chain:
    links: list[Link]
    joint: Joint
    starts_row: bool
    end: Formula = NOTHING  # its last side, or all of it if it has no relation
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
    items: list[Item] = field(default_factory=list)
    related: bool = False
    stopped: bool = False
    unread: Row | None = None
    guessed: set[int] = field(default_factory=set)  # the items at which rows were joined on a guess
    doubled: set[int] = field(default_factory=set)  # the minus signs that stand on both sides of a line break
    bridged: set[Lexeme] = field(default_factory=set)  # the relations that span steps which are left out
    spaced: set[Row] = field(default_factory=set)
    remarks: dict[Row, Parsed] = field(default_factory=dict)


def find_chains(rows: Sequence[Row], environment: str, last_side: Formula) -> list[Chain]:
    """A clause without a relation is a chain with no links. One that starts with a relation continues `last_side`."""
    chains: list[Chain] = []
    for draft in (draft for column in _columns(rows) for draft in _drafts(column, environment)):
        links = _links(_with_gaps_bridged(draft), last_side)
        end = links[-1].right if links else formula_of(draft.items)
        last_side = end if links or not chains else last_side
        for link in links if draft.joint == "not" else ():
            link.fault = link.fault or f"a negation (`{draft.words}`) is not read"
        chains.append(Chain(links, draft.joint, draft.starts_row, end, draft.titled, _doubt(draft, links)))
    return chains


def _doubt(draft: _Draft, links: list[Link]) -> str:
    if draft.joint in ("not", "unclear"):
        return f"the row says `{draft.words}`"
    if any(link.relation in (r"\to", ASSIGNS) for link in links[1:-1]):
        return "the arrow in the row may mean “implies”"
    last = draft.remarks.get(draft.items[-1].row) if draft.items else None
    return _says(last) if last and last.weight is Remark.RESTRICTS else ""


def _says(parsed: Parsed) -> str:
    return f"the row says `{parsed.remark}`"


def _columns(rows: Sequence[Row]) -> list[_Column]:
    """Chains set side by side, as in `a &= b & c &= d \\\\ &= e & &= f`, are read one after the other."""
    is_loose = bool(rows) and _with_third_tab(rows[0].lexemes, False) != rows[0].lexemes
    aligned = [_with_third_tab(row.lexemes, is_loose) for row in rows]
    cells = list(map(_cells, aligned))
    width = max(map(len, cells), default=0)
    side_by_side = width > 1 and len(cells[0]) == width
    goes_on = any(cell and cell[0].kind == "TAB" for row in cells[1:] for cell in row)
    if not (side_by_side and goes_on) or any(cell[0].kind == "TAB" for cell in cells[0]):
        return [list(zip(rows, aligned, strict=True))]
    return [[(row, cut[n]) for row, cut in zip(rows, cells, strict=True) if n < len(cut)] for n in range(width)]


def _with_third_tab(lexemes: tuple[Lexeme, ...], may_go_on: bool) -> tuple[Lexeme, ...]:
    """`a &= b & c = d` as `a &= b & c &= d`. Under such a row, the second cell may start with its relation."""
    cells = split(lexemes, "TAB")
    if len(cells) != 3 or not (cells[1][1:] and cells[2]) or cells[1][0].kind != "RELATION":
        return lexemes
    left, *others = split(cells[2], "RELATION")
    is_a_side = left[0].kind == "NAME" and not any(one.words for one in left) if left else may_go_on
    if not others or not is_a_side or cells[1][-1].kind in ("SIGN", "JOIN", "RELATION"):
        return lexemes
    cut = len(lexemes) - len(cells[2]) + len(left)
    return (*lexemes[:cut], lexemes[cut].like("TAB", "&"), *lexemes[cut:])


def _cells(lexemes: Sequence[Lexeme]) -> list[Sequence[Lexeme]]:
    """A row cut at every second tab, if a relation follows each of the others."""
    tabs = [position for position, lexeme in enumerate(lexemes) if lexeme.kind == "TAB"]
    following = [lexeme.kind for tab in tabs[::2] for lexeme in lexemes[tab + 1 : tab + 2]]
    if len(tabs) < 3 or len(tabs) % 2 == 0 or following != ["RELATION"] * len(tabs[::2]):
        return [lexemes]
    cuts = [-1, *tabs[1::2], len(lexemes)]
    return [lexemes[start + 1 : end] for start, end in zip(cuts, cuts[1:], strict=False)]


def _drafts(column: _Column, environment: str) -> list[_Draft]:
    drafts: list[_Draft] = []
    depth, indented = 0, False
    for row, lexemes in column:
        if row.fault:
            drafts.append(_Draft("", True, stopped=True, unread=row))
            continue
        inside = depth > 0
        items, depth = classify(row, lexemes, depth)
        content = [item for item in items if item.kind not in ("tab", "gap")]
        if all(item.text == r"\dots" for item in content):  # a row of dots stands for rows that are left out
            continue
        previous = _to_continue(drafts, content[0])
        has_relation = any(item.kind == "relation" for item in content)
        is_indented = items[0].kind in ("tab", "gap") and (indented or items[1].kind == "gap")
        sure = previous is not None and _continues(previous, content, inside, is_indented, environment)
        may_be_a_factor = not has_relation and content[0].kind == "term"
        joins = sure or (previous is not None and not previous.stopped and may_be_a_factor)
        indented |= items[0].kind not in ("tab", "gap")
        parsed = parse(items, continues=joins and previous is not None and previous.related)
        for number, clause in enumerate(parsed.clauses):
            if number == 0 and joins and previous is not None:
                _join(previous, content[0], sure)
                _extend(previous, clause, row, parsed)
            elif clause.items or clause.joint:
                if drafts and not (drafts[-1].items or drafts[-1].unread or clause.joint):
                    waiting = drafts.pop()  # an arrow or a word ended the row before
                    clause.joint, clause.words = waiting.joint, waiting.words
                starts_row = not any(earlier.items for earlier in parsed.clauses[:number])
                if clause.joint == "if" and starts_row and "so" in [later.joint for later in parsed.clauses[number:]]:
                    drafts.append(_Draft("", True))  # "if .. then" is a sentence of its own
                drafts.append(_Draft(clause.joint, starts_row, clause.titled, clause.words))
                _extend(drafts[-1], clause, row, parsed)
    return drafts


def _to_continue(drafts: list[_Draft], first: Item) -> _Draft | None:
    """After `a = b if c > 0`, a row that starts with a relation goes on from b."""
    if not drafts or not drafts[-1].items:
        return None
    position = len(drafts) - 1
    while position and drafts[position].joint in ("if", "where", "unclear", "and") and not drafts[position].starts_row:
        position -= 1
    aside = drafts[position + 1 :]
    relations = [item.text for item in drafts[-1].items if item.kind == "relation"] if aside else []
    is_aside = any(draft.joint in ("if", "unclear") for draft in aside) or relations[:1] not in (["="], [DEFINES])
    goes_on = first.kind == "relation" or (first.is_operator and first.text != "-")
    return drafts[position] if goes_on and is_aside and drafts[position].related else drafts[-1]


def _join(draft: _Draft, first: Item, is_sure: bool) -> None:
    """Some styles repeat the sign at which a line is broken."""
    if not is_sure:
        draft.guessed.add(len(draft.items))
    if draft.items[-1].text == first.text == "-":
        draft.doubled.add(len(draft.items))
    elif draft.items[-1].text == first.text and (first.is_operator or first.kind == "relation"):
        draft.items.pop()


def _extend(draft: _Draft, clause: Clause, row: Row, parsed: Parsed) -> None:
    draft.items += clause.items
    draft.related |= any(item.kind == "relation" for item in clause.items)
    draft.stopped = parsed.stopped
    draft.remarks[row] = parsed
    if clause.has_gap:
        draft.spaced.add(row)


def _continues(previous: _Draft, content: list[Item], inside: bool, indented: bool, environment: str) -> bool:
    first, last = content[0], previous.items[-1]
    has_relation = any(item.kind == "relation" for item in content)
    if "relation" in (first.kind, last.kind) or last.is_operator or (inside and first.lexeme.kind == "RELATION"):
        return True
    if first.kind == "arrow" or previous.stopped:
        return False
    if inside and not has_relation:
        return True
    return first.is_operator and (not has_relation or indented or environment == "multline" or first.text != "-")


def _with_gaps_bridged(draft: _Draft) -> _Draft:
    """a = … ≤ b, over several rows, claims a ≤ b. In one row, the dots of x₁ = … = xₙ stand for sides of its own."""
    items = draft.items
    for k in reversed(range(2, len(items) - 2)):
        before, dots, after = items[k - 1 : k + 2]
        is_gap = dots.text == r"\dots" and before.kind == after.kind == "relation" and items[0].row is not items[-1].row
        if is_gap and before.text in FACTS and (before.text in ("=", after.text) or after.text == "="):
            items[k - 1 : k + 2] = [after if before.text == "=" else after._replace(lexeme=before.lexeme)]
            draft.bridged.add(items[k - 1].lexeme)
            draft.guessed, draft.doubled = ({n - 2 * (n > k) for n in ns} for ns in (draft.guessed, draft.doubled))
    return draft


def _links(draft: _Draft, last_side: Formula) -> list[Link]:
    items = draft.items
    if draft.unread:
        return [Link(draft.unread, equation=draft.unread.label or draft.unread.number, fault=draft.unread.fault)]
    cuts = [position for position, item in enumerate(items) if item.kind == "relation"]
    names = _equations([item.row for item in items])
    if not cuts:
        fault = hidden_statement(items)
        return [Link(items[0].row, equation=names[items[0].row], fault=fault)] if fault else []
    bounds = [-1, *cuts, len(items)]
    sides = [formula_of(items[a + 1 : b]) for a, b in zip(bounds, bounds[1:], strict=False)]
    noted = {row: _noted(row) for row in names}
    links = []
    for number, cut in enumerate(cuts):
        _, sign, row, _ = items[cut]
        own = range(bounds[number] + 1, bounds[number + 2])
        first = items[own[0]] if not number and items[own[0]].row is row else items[cut]
        extent = first.lexeme.span.token.place, items[own[-1]].row.end_of(items[own[-1]].lexeme)
        link = Link(row, sides[number], sign, sides[number + 1], extent, names[row], continues=number > 0)
        if number == 0 and not link.left:
            link.left, link.continues = last_side, True
            link.doubt = CONTINUED
        if any(position in own for position in draft.guessed):
            link.doubt = "a row without a relation or an operator was read as a further factor"
        if draft.bridged and sign in draft.bridged:
            link.doubt = "steps are left out before it"
        if any(position in own for position in draft.doubled):
            link.ambiguity = "a minus sign on both sides of a line break may be meant once or twice"
        if any(items[position].row in draft.spaced for position in own):
            link.aside = "a wide space in the row may part two formulas"
        link.has_words = any(items[position].kind == "words" and is_prose(items[position].text) for position in own)
        for later in dict.fromkeys(item.row for item in items[cut : own.stop]):
            if (parsed := draft.remarks.get(later)) and parsed.remark:
                _attach(parsed, link, draft)
        link.doubt, link.cited = link.doubt or noted[row][0], link.cited + noted[row][1]
        links.append(link)
    return links


def _attach(parsed: Parsed, link: Link, draft: _Draft) -> None:
    link.reason = parsed.remark
    if parsed.weight is Remark.RESTRICTS:
        link.doubt = _says(parsed)
    elif parsed.weight is Remark.UNKNOWN:
        link.aside = _says(parsed)
    else:
        link.cited = parsed.cited
        if draft.items[-1] is next(reversed(parsed.clauses[-1].items), None):
            link.for_all = tuple(for_each(parsed.remark))


def _noted(row: Row) -> tuple[str, tuple[Formula, ...]]:
    """The doubt and the relations in a note over a relation, a tag in words, or a sentence between two rows."""
    said = (plain(note.words or as_written(note.inner, row.tokens)) for note in row.notes)
    doubt = next((f"the row says `{words}`" for words in said if weigh(words) is Remark.RESTRICTS), "")
    notes = [*row.notes, *filter(None, [row.intertext])]
    return doubt, tuple(cited for note in notes for cited in relations_in([note] if note.words else note.inner, row))


def _equations(rows: list[Row]) -> dict[Row, str | None]:
    """For each row of a chain, its label or number, else the next one in the chain, else the last."""
    name = next((row.label or row.number for row in reversed(rows) if row.label or row.number), None)
    names = {}
    for row in reversed(rows):
        names[row] = name = row.label or row.number or name
    return names
