"""One row cut into clauses: what is claimed, what it is claimed under, and the author's remarks."""
# ruff: noqa: SIM905

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from symbound.documents.tokens import join
from symbound.documents.words import RELATION, Joint, Remark, conjunction, for_each, is_prose, plain, weigh

Kind = Literal["term", "relation", "arrow", "comma", "colon", "gap", "tab", "words"]

DEFINES, DEFINED_BY, SOLVE = ":=", "=:", r"\overset{!}{=}"
_SPELLINGS = {
    **dict.fromkeys(r"\coloneqq \coloneq \triangleq \defeq \eqdef ≔ ≜ ≝".split(), DEFINES),
    **dict.fromkeys(r"\eqqcolon \eqcolon ≕".split(), DEFINED_BY),
    **{"<=": r"\le", ">=": r"\ge", "!=": r"\neq", "==": "=", r"\not=": r"\neq", r"\vcentcolon=": DEFINES},
    r"\colon=": DEFINES,
}
_RELATIONS = {
    *r"= < > ≤ ≥ ⩽ ⩾ ≠ ≈ ∼ ∝ ∈ ≡ ≻ ≺ ⪰ ⪯ ≽ ≼ → \le \leq \leqslant \leqq \ge \geq \geqslant \geqq \lt \gt \ne".split(),
    *r"\neq \equiv \doteq \succ \succeq \succcurlyeq \prec \preceq \preccurlyeq \approx \approxeq \simeq \cong".split(),
    *r"\sim \propto \in \notin \to \rightarrow \longrightarrow \leftarrow \gets \mapsto \ll \gg \lesssim".split(),
    *r"\gtrsim \asymp \subset \subseteq \supset \supseteq \nleq \ngeq \nless \ngtr".split(),
    *(DEFINES, DEFINED_BY, SOLVE),
}
_ARROWS: dict[str, Joint] = {
    **dict.fromkeys(r"\Rightarrow \Longrightarrow \implies ⇒ ⟹".split(), "implies"),
    **dict.fromkeys(r"\Leftrightarrow \Longleftrightarrow \iff ⇔ ⟺".split(), "iff"),
    **dict.fromkeys(r"\Leftarrow \Longleftarrow \impliedby ⇐ ⟸".split(), "if"),
    **dict.fromkeys(r"\therefore ∴".split(), "so"),
    **dict.fromkeys(r"\land ∧".split(), "and"),
    **dict.fromkeys(r"\nRightarrow \nLeftarrow \nLeftrightarrow \nexists ⇏ ⇍ ⇎ ∄ \neg \lnot ¬".split(), "not"),
    **dict.fromkeys(r"\exists ∃ \lor ∨".split(), "unclear"),
}
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(_RELATIONS, "relation"),
    **dict.fromkeys(_ARROWS, "arrow"),
    **{",": "comma", ";": "comma", ":": "colon", r"\colon": "colon", r"\quad": "gap", r"\qquad": "gap", "&": "tab"},
}
OPERATORS = {*r"+ - − / * × · \times \cdot \pm \mp \circ \otimes \odot".split()}
_SPACES = {" ", "~", "\\ ", r"\,", r"\;", r"\:", r"\!", r"\>", r"\enspace", r"\thinspace", "{}"}
_OPENERS = {"(", "[", r"\{", r"\lbrace", r"\lbrack", r"\langle", "⟨", r"\lvert", r"\lVert", r"\lfloor", r"\lceil"}
_CLOSERS = {")", "]", r"\}", r"\rbrace", r"\rbrack", r"\rangle", "⟩", r"\rvert", r"\rVert", r"\rfloor", r"\rceil"}
_TEXT_COMMANDS = {r"\text", r"\textrm", r"\textnormal", r"\textit", r"\mbox", r"\hbox", r"\emph", r"\mathrm"}
_CONSTRAINT = re.compile(r"s\.? ?t\b|subject to|such that")
_SEPARATORS = ("comma", "gap", "tab")
_MAX_REMARK = 200  # items looked at to tell whether a remark starts
_FOR_ALL = (r"\forall", "∀")


class Item(NamedTuple):
    kind: Kind
    text: str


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
    written: str = ""  # the remark with its markup
    stopped: bool = False  # it ends in punctuation


def classify(atoms: list[str], depth: int = 0) -> tuple[list[Item], int]:
    """The atoms of a row with their parts in it, and how many brackets stay open. Spaces join the item before."""
    items: list[Item] = []
    position = 0
    while position < len(atoms):
        atom, following = atoms[position], "".join(atoms[position + 1 : position + 2])
        position += 1
        kind: Kind = "term"
        if atom in _SPACES:
            if items and items[-1].kind == "term":
                items[-1] = Item("term", items[-1].text.rstrip(" ") + " ")
            continue
        is_factorial = atom == "!" and bool(items) and not items[-1].text.endswith(" ")
        if atom in (r"\left", r"\right") and following == ".":
            position += 1
            continue
        if (atom + following in _SPELLINGS or atom + following in (DEFINES, DEFINED_BY)) and not is_factorial:
            atom, position = atom + following, position + bool(following)
        elif atom in (r"\not", r"\centernot") and (arrow := _arrow_at(atoms, position)):
            atom, position = r"\nRightarrow", arrow
        elif atom == r"\not" or (atom in _TEXT_COMMANDS and following.startswith("{")):
            is_text = atom != r"\not" and (atom != r"\mathrm" or conjunction(following) not in (None, "unclear"))
            kind = "words" if is_text else "relation" if atom == r"\not" else "term"
            atom, position = join([atom, following]), position + 1
        atom = _SPELLINGS.get(atom, atom)
        kind = _KINDS.get(atom, kind)
        if kind == "relation" and (not items or items[-1].kind == "tab"):
            depth = 0  # a bracket left open must not swallow the rows after it
        in_script = bool(items) and items[-1].text.strip() in ("^", "_")
        if in_script or depth:
            kind = "tab" if kind == "tab" else "term"
        depth = max(0, depth + (atom in _OPENERS) - (atom in _CLOSERS))
        items.append(Item(kind, atom))
    return items, depth


def _arrow_at(atoms: list[str], position: int) -> int:
    """Where the arrow ends that comes next but for spaces, or 0."""
    while position < len(atoms) and atoms[position] in _SPACES:
        position += 1
    return position + 1 if "".join(atoms[position : position + 1]).strip("{}") in _ARROWS else 0


def text_of(items: list[Item]) -> str:
    return join(" " if item.kind in ("tab", "gap") else item.text for item in items).strip()


def hides_a_relation(items: list[Item]) -> str:
    """Why a relation among these terms is not seen as one, if that is so."""
    texts = [item.text.strip() for item in items]
    if sum((text in _OPENERS) - (text in _CLOSERS) for text in texts) > 0 and not _RELATIONS.isdisjoint(texts):
        return "a bracket is never closed"
    return "equations inside this environment are not read" if re.match(r"\\begin\{.*=", "".join(texts)) else ""


def is_operator(item: Item) -> bool:
    return item.text.strip() in OPERATORS


def parse(items: list[Item], continues: bool) -> Parsed:
    """`continues` says that the row carries on a formula which already has its relation."""
    parsed = Parsed([Clause("")])
    while items and (items[-1].kind in _SEPARATORS or items[-1].text.strip() == "."):
        parsed.stopped |= items.pop().kind not in ("gap", "tab")
    relations = [position for position, item in enumerate(items) if item.kind == "relation"]
    ahead = iter(relations)
    relation = next(ahead, None)  # where the next one stands
    related, position = continues, 0
    while position < len(items):
        clause, item = parsed.clauses[-1], items[position]
        end = position
        while end < len(items) and (items[end].kind in _SEPARATORS or _is_full_stop(items, end)):
            end += 1
        if end == len(items):
            break
        run, item, position = items[position:end], items[end], end + 1
        while relation is not None and relation < end:
            relation = next(ahead, None)
        last = clause.items[-1] if clause.items else None
        complete = related and last is not None and last.kind != "relation" and not is_operator(last)
        is_word = item.kind == "words" or item.text.strip() in _FOR_ALL
        rest = items[end : end + _MAX_REMARK] if run or is_word else [item]
        if complete and is_word and for_each(plain(text_of(rest))):
            parsed.remark = plain(text_of(rest))
            break
        if joint := _joint(item, clause, complete, relation is not None and relation != position):
            is_bare = last is None and clause.joint in ("if", "not", "unclear")  # a second word, as in "if" "not"
            parsed.clauses.append(Clause("unclear" if is_bare else joint, words=plain(item.text)))
            related = False
        elif complete and _starts_remark(run, rest, relation is not None):
            parsed.written = text_of(items[end:])
            parsed.remark = plain(parsed.written)
            parsed.weight = weigh(parsed.remark)
            break
        elif complete and relation is not None and _starts_clause(run, item, items[relation - 1]):
            parsed.clauses.append(Clause("and", [item]))
            related = False
        elif item.kind == "colon" and not related:
            clause.titled = any(part.kind != "words" for part in clause.items)
            if clause.joint == "if" and _is_for_all(clause):
                clause.joint, clause.titled = "", False
            clause.items = []
        elif item.kind == "words" and last is None and relation != position and is_prose(item.text):
            if clause.joint == "if":
                clause.joint, clause.words = "unclear", f"{clause.words} {plain(item.text)}"
        else:
            is_spaced = complete and item.kind != "relation" and any(part.kind == "gap" for part in run)
            clause.has_gap |= is_spaced and (not is_operator(item) or (relation is not None and item.text[0] in "-−"))
            clause.items += [part for part in run if part.kind in ("comma", "term") and last is not None] + [item]
            related |= item.kind == "relation"
    return parsed


def _joint(item: Item, clause: Clause, complete: bool, before_formula: bool) -> Joint | None:
    """What ties a new clause to this one, if the item starts one."""
    if item.kind == "arrow":
        return _ARROWS[item.text]
    if item.kind == "colon" and complete and clause.joint == "if":
        return "so"
    if item.text.strip() in _FOR_ALL and (not clause.items or (complete and before_formula)):
        return "if"
    if item.kind != "words":
        return None
    joint = conjunction(item.text)
    if before_formula and (complete or not clause.items):
        return joint
    if not clause.items and is_prose(item.text) and (joint == "if" or " " in plain(item.text)):
        return "unclear" if joint in ("if", "not", "unclear") else None
    return "unclear" if not complete and _CONSTRAINT.match(plain(item.text)) else None


def _is_for_all(clause: Clause) -> bool:
    return bool(for_each(plain(f"{clause.words} {text_of(clause.items)}")))


def _is_full_stop(items: list[Item], position: int) -> bool:
    after = items[position + 1 : position + 2]
    return items[position].text.strip() == "." and bool(after) and after[0].kind in ("gap", "tab", "words")


def _starts_remark(run: list[Item], rest: list[Item], has_relation: bool) -> bool:
    first = rest[0]
    if first.text.strip() in (r"\forall", "∀", r"\because", "∵"):
        return True
    if first.kind == "words":
        return is_prose(first.text) or (bool(run) and not has_relation and len(rest) == 1)
    if not run or has_relation or is_operator(first):
        return False
    if any(item.kind == "words" and item.text.partition("{")[2][:1] == " " for item in rest):  # A \text{ symmetric}
        return True
    text = text_of(rest)
    cites = re.search(r"\\text|\\mbox|ref\{|\\because|\\forall", text) or RELATION.search(text)
    is_bracketed = first.text.strip() in ("(", "[", r"\left", r"\eqref")
    return [part.kind for part in run].count("tab") > 1 or (cites is not None and is_bracketed)


def _starts_clause(run: list[Item], first: Item, before_relation: Item) -> bool:
    kinds = [part.kind for part in run]
    if not run or first.kind == "relation" or first.text.strip().endswith("dots"):
        return False
    if "comma" in kinds or "term" in kinds:
        return True
    opens_column = "tab" in kinds and before_relation.kind == "tab"
    return opens_column or (not is_operator(first) and ("gap" in kinds or len(run) > 1))
