"""One row cut into clauses: what is claimed, what it is claimed under, and the author's remarks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal, NamedTuple

from symbound.prose.remarks import (
    Joint,
    Remark,
    conjunction,
    for_each,
    gives_a_cause,
    is_prose,
    plain,
    starts_constraint,
    weigh,
)
from symbound.syntax.formulas import FOR_ALL, Formula
from symbound.syntax.lexemes import THIN, WIDE, Lexeme, as_written, descendants, split
from symbound.syntax.rows import Row

Kind = Literal["term", "relation", "arrow", "comma", "colon", "gap", "tab", "words"]

_ARROWS: dict[str, Joint] = {
    **{r"\implies": "implies", r"\iff": "iff", r"\impliedby": "if", r"\therefore": "so", r"\land": "and"},
    **{r"\neg": "not", r"\exists": "unclear", r"\lor": "unclear"},
}
_PUNCTUATION: dict[str, Kind] = {",": "comma", ";": "comma", ":": "colon"}
_SEPARATORS = ("comma", "gap", "tab")
_MAX_REMARK = 200  # items looked at to tell whether a remark starts


class Item(NamedTuple):
    """A lexeme with its part in the row. A gap has the lexeme that follows it."""

    kind: Kind
    lexeme: Lexeme
    row: Row
    is_inside: bool = False  # a bracket

    @property
    def is_for_all(self) -> bool:
        return self.text == FOR_ALL and not self.is_inside

    @property
    def text(self) -> str:
        return "" if self.kind == "gap" else self.lexeme.words if self.kind == "words" else self.lexeme.text

    @property
    def is_operator(self) -> bool:
        return self.kind == "term" and self.lexeme.kind in ("SIGN", "JOIN")


@dataclass
class Clause:
    joint: Joint  # what ties it to the clause before
    items: list[Item] = field(default_factory=list)
    titled: bool = False  # it follows a name and a colon, as a model or a null hypothesis does
    words: str = ""  # the joint as it was written
    has_gap: bool = False  # a wide space stands where a product or a difference was read


@dataclass
class Parsed:
    clauses: list[Clause]
    remark: str = ""
    weight: Remark = Remark.HARMLESS
    cited: tuple[Formula, ...] = ()  # the relations in the remark
    stopped: bool = False  # it ends in punctuation


def classify(row: Row, lexemes: Sequence[Lexeme], depth: int = 0) -> tuple[list[Item], int]:
    """The items of a row, and how many brackets stay open."""
    items: list[Item] = []
    for k, lexeme in enumerate(lexemes):
        kind = _kind(lexeme)
        if kind == "relation" and (not items or items[-1].kind == "tab") and not _closes(lexemes[k:], depth):
            depth = 0  # a bracket left open must not swallow the rows after it
        if lexeme.gap == WIDE and not depth:
            items.append(Item("gap", lexeme, row))
        items.append(Item("term" if depth and kind != "tab" else kind, lexeme, row, depth > 0))
        depth = max(0, depth + (lexeme.kind == "OPEN") - (lexeme.kind == "CLOSE"))
    return items, depth


def _closes(lexemes: Sequence[Lexeme], depth: int) -> bool:
    """Whether the rest of a row closes that many brackets and goes on with a relation, as in P[a \\\\ ≤ b] ≥ p."""
    for k, lexeme in enumerate(lexemes if depth else ()):
        depth += (lexeme.kind == "OPEN") - (lexeme.kind == "CLOSE")
        if not depth:
            return any(one.kind == "RELATION" for one in lexemes[k:])
    return False


def _kind(lexeme: Lexeme) -> Kind:
    if lexeme.words and lexeme.kind in ("PROSE", "AND", "NAME"):
        return "words"
    match lexeme.kind:
        case "RELATION":
            return "relation"
        case "TAB":
            return "tab"
        case "SEPARATOR":
            return _PUNCTUATION.get(lexeme.text, "term")
    return "arrow" if lexeme.text in _ARROWS else "term"


def formula_of(items: Sequence[Item]) -> Formula:
    """Items that may stand in several rows. A wide space among them has been weighed already, and parts nothing."""
    rows: dict[Row, list[Lexeme]] = {}
    for kind, lexeme, row, _ in items:
        if kind != "gap":
            rows.setdefault(row, []).append(lexeme._replace(gap=THIN) if lexeme.gap == WIDE else lexeme)
    lexemes = tuple(lexeme for own in rows.values() for lexeme in own if lexeme.kind != "TAB")
    written = " ".join(as_written(own, row.tokens) for row, own in rows.items())
    return Formula(lexemes, written, items[0].row.tokens if items else ())


def hidden_statement(items: Sequence[Item]) -> str:
    """Why terms with no relation among them may state one all the same."""
    lexemes = [item.lexeme for item in items if item.kind != "gap"]
    if fault := next((lexeme.text for lexeme in lexemes if lexeme.kind == "FAULT"), ""):
        return fault
    is_open = sum((lexeme.kind == "OPEN") - (lexeme.kind == "CLOSE") for lexeme in lexemes) > 0
    if is_open and _has_relation(lexemes):
        return "a bracket is never closed"
    is_system = any(_has_relation(lexeme.inner) for lexeme in lexemes if lexeme.kind == "ARRAY")
    return "equations inside this environment are not read" if is_system else ""


def relations_in(remark: Sequence[Lexeme], row: Row) -> tuple[Formula, ...]:
    """The a > 0 of "since a > 0"."""
    found = [formula for words in remark if words.words for formula in split(words.inner, "ROW")]
    if not any(map(_has_relation, found)):
        found = [()]
        for lexeme in remark[1:-1] if remark and remark[0].text + remark[-1].text == "()" else remark:
            is_words = lexeme.words or lexeme.kind in ("AND", "STOP", "TAB") or lexeme.text == r"\because"
            found[-1:] = [found[-1], ()] if is_words else [(*found[-1], lexeme)]
    found = [tuple(takewhile(lambda lexeme: lexeme.text != r"\forall", own)) or own for own in found]
    trimmed = (own[own[0].text == "," : len(own) - (own[-1].text == ",")] for own in found if _has_relation(own))
    return tuple(map(row.formula, trimmed))


def _has_relation(lexemes: Sequence[Lexeme]) -> bool:
    return any(lexeme.kind == "RELATION" for lexeme in lexemes)


def _words(items: Sequence[Item]) -> str:
    return plain(formula_of(items).written)


def parse(items: list[Item], continues: bool) -> Parsed:
    """`continues` says that the row carries on a formula which already has its relation."""
    parsed = Parsed([Clause("")])
    while items and (items[-1].kind in _SEPARATORS or items[-1].lexeme.kind == "STOP"):
        parsed.stopped |= items.pop().kind not in ("gap", "tab")
    ahead = (position for position, item in enumerate(items) if item.kind == "relation")
    relation = next(ahead, None)  # where the next one stands
    related, position = continues, 0
    while position < len(items):
        clause, end = parsed.clauses[-1], position
        while end < len(items) and (items[end].kind in _SEPARATORS or _is_full_stop(items, end)):
            end += 1
        if end == len(items):
            break
        run, item, position = items[position:end], items[end], end + 1
        while relation is not None and relation < end:
            relation = next(ahead, None)
        last = clause.items[-1] if clause.items else None
        complete = related and last is not None and last.kind != "relation" and not last.is_operator
        is_word = item.kind == "words" or item.is_for_all
        rest = items[end : end + _MAX_REMARK] if run or is_word or item.text == "(" else [item]
        if complete and is_word and for_each(_words(rest)):
            parsed.remark = _words(rest)
            break
        if joint := _joint(item, clause, complete, relation is not None and relation != position):
            is_bare = last is None and clause.joint in ("if", "not", "unclear")  # a second word, as in "if" "not"
            parsed.clauses.append(Clause("unclear" if is_bare else joint, words=_words([item])))
            related = False
        elif complete and _starts_remark(run, rest, relation is not None):
            parsed.remark = _words(items[end:])
            parsed.weight = weigh(parsed.remark)
            parsed.cited = relations_in(formula_of(items[end:]).lexemes, item.row)
            break
        elif complete and relation is not None and _starts_clause(run, item, items[relation - 1]):
            parsed.clauses.append(Clause("and", [item]))
            related = False
        elif not related and (item.kind == "colon" or _ends_a_title(item, clause)):
            clause.titled = any(part.kind != "words" for part in clause.items)
            if clause.joint == "if" and for_each(f"{clause.words} {_words(clause.items)}"):
                clause.joint, clause.titled = "", False
            clause.items = []
        elif item.kind == "words" and last is None and relation != position and is_prose(item.text):
            if clause.joint == "if":
                clause.joint, clause.words = "unclear", f"{clause.words} {plain(item.text)}"
        else:
            is_spaced = complete and item.kind != "relation" and any(part.kind == "gap" for part in run)
            clause.has_gap |= is_spaced and (not item.is_operator or (relation is not None and item.text == "-"))
            clause.items += [part for part in run if part.kind in ("comma", "term") and last is not None] + [item]
            related |= item.kind == "relation"
    return parsed


def _joint(item: Item, clause: Clause, complete: bool, before_formula: bool) -> Joint | None:
    """What ties a new clause to this one, if the item starts one."""
    if item.kind == "arrow":
        return _ARROWS[item.text]
    if item.kind == "colon" and complete and clause.joint == "if":
        return "so"
    if item.is_for_all and (not clause.items or (complete and before_formula)):
        return "if"
    if item.kind != "words":
        return None
    joint = conjunction(item.text)
    if before_formula and (complete or not clause.items):
        return joint
    if not clause.items and is_prose(item.text) and (joint == "if" or " " in plain(item.text)):
        return "unclear" if joint in ("if", "not", "unclear") else None
    return "unclear" if not complete and starts_constraint(item.text) else None


def _ends_a_title(item: Item, clause: Clause) -> bool:
    """As the words of "‖e‖² has: a = b" do."""
    words = plain(item.text) if item.kind == "words" and clause.items and not clause.joint else ""
    return words.endswith(":") and weigh(words) is not Remark.RESTRICTS


def _is_full_stop(items: list[Item], position: int) -> bool:
    if items[position].text != "." or not (after := items[position + 1 : position + _MAX_REMARK]):
        return False
    return after[0].kind in ("gap", "tab", "words") or _is_a_bracketed_reason(after)


def _is_a_bracketed_reason(rest: list[Item]) -> bool:
    """As "(since a > 0)" is at the end of a row, however close it stands."""
    is_one_bracket = rest[3:] and rest[0].text == "(" and all(item.is_inside for item in rest[1:])
    return bool(is_one_bracket) and gives_a_cause(plain(rest[1].lexeme.words))


def _starts_remark(run: list[Item], rest: list[Item], has_relation: bool) -> bool:
    first = rest[0]
    if first.is_for_all or first.text == r"\because" or _is_a_bracketed_reason(rest):
        return True
    if first.kind == "words":
        return is_prose(first.text) or (bool(run) and not has_relation and len(rest) == 1)
    if len(rest) == 3 and rest[0].text + rest[2].text == "()" and rest[1].lexeme.kind == "PROSE":
        return " " in rest[1].lexeme.text
    if not run or has_relation or first.is_operator:
        return False
    if any(item.kind == "words" and item.text.partition("{")[2][:1] == " " for item in rest):  # A \text{ symmetric}
        return True
    inside = descendants(item.lexeme for item in rest)
    cites = first.text in ("(", "[") and any(part.words or part.kind in ("RELATION", "LOGIC") for part in inside)
    return cites or [part.kind for part in run].count("tab") > 1


def _starts_clause(run: list[Item], first: Item, before_relation: Item) -> bool:
    kinds = [part.kind for part in run]
    if not run or first.kind == "relation" or first.text == r"\dots":
        return False
    if "comma" in kinds or "term" in kinds:
        return True
    opens_column = "tab" in kinds and before_relation.kind == "tab"
    return opens_column or (not first.is_operator and ("gap" in kinds or len(run) > 1))
