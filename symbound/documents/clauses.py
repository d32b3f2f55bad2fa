"""One row cut into clauses: what is claimed, what it is claimed under, and the author's remarks."""
# ruff: noqa: SIM905

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from symbound.documents.tokens import join

Kind = Literal["term", "relation", "arrow", "comma", "colon", "gap", "tab", "words"]
Joint = Literal["", "and", "implies", "iff", "if", "where"]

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
    **dict.fromkeys(
        r"\Leftrightarrow \Longleftrightarrow \iff ⇔ ⟺ \Leftarrow \Longleftarrow \impliedby".split(), "iff"
    ),
    **dict.fromkeys(r"\therefore ∴ \land".split(), "and"),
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
_CONJUNCTIONS: list[tuple[re.Pattern[str], Joint]] = [
    (re.compile(r"(if and only if|iff|or|equivalently|or equivalently)$"), "iff"),
    (re.compile(r"(where|with)$"), "where"),
    (re.compile(r"(if|for|when|whenever|provided|given|assuming|at|on|s\.? ?t|subject to|such that)\b"), "if"),
    (re.compile(r"(and|so|so that|then|thus|hence|therefore|but|while|i\.e|and so|and thus|and hence)$"), "and"),
]
_CONSTRAINT = re.compile(r"s\.? ?t\b|subject to")
_SEPARATORS = ("comma", "gap", "tab")
_FOR_EACH = re.compile(r"(\\forall|∀|for (all|any|every|each))(?!.*(such|with|[<>≤≥]|\\[gl]e|\\succ|\\in *[\[(]))")


class Item(NamedTuple):
    kind: Kind
    text: str


@dataclass
class Clause:
    joint: Joint  # what ties it to the clause before
    items: list[Item] = field(default_factory=list)
    titled: bool = False  # it follows a name and a colon, as a model or a null hypothesis does


@dataclass
class Parsed:
    clauses: list[Clause]
    remark: str = ""
    restricted: bool = False  # the remark may narrow the claim, as "if A is symmetric" does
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
        elif atom == r"\not" or (atom in _TEXT_COMMANDS and following.startswith("{")):
            is_text = atom != r"\not" and (atom != r"\mathrm" or _conjunction(following) is not None)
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


def _words(text: str) -> str:
    return " ".join(re.sub(r"\\(text[a-z]*|mathrm|mbox|hbox|emph|q?quad)\b|\\[ ,;]|[{}$~&]", " ", text).split())


def _conjunction(text: str) -> Joint | None:
    words = _words(text).strip("(),.:; ").lower()
    return next((joint for pattern, joint in _CONJUNCTIONS if pattern.match(words)), None)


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
        joint: Joint | None = None
        if item.kind == "arrow":
            joint = _ARROWS[item.text]
        elif item.kind == "words" and relation is not None and relation != position and (complete or last is None):
            joint = _conjunction(item.text)
        elif item.kind == "words" and not related:
            joint = "if" if _CONSTRAINT.match(_words(item.text)) else None
        elif item.text.strip() in (r"\forall", "∀") and complete and not _FOR_EACH.match(text_of(items[end:])):
            joint = "if"
        if joint is not None:
            parsed.clauses.append(Clause(joint))
            related = False
        elif complete and _starts_remark(run, items[end:], relation is not None):
            parsed.remark = _words(text_of(items[end:]))
            parsed.restricted = _restricts(parsed.remark)
            break
        elif complete and relation is not None and _starts_clause(run, item, items[relation - 1]):
            parsed.clauses.append(Clause("and", [item]))
            related = False
        elif item.kind == "colon" and not related:
            clause.titled = any(part.kind != "words" for part in clause.items)
            clause.items = []
        elif item.kind == "words" and last is None and relation != position and _is_prose(item.text):
            clause.titled = _conjunction(item.text) == "if"
        else:
            clause.items += [part for part in run if part.kind in ("comma", "term") and last is not None] + [item]
            related |= item.kind == "relation"
    return parsed


def _is_full_stop(items: list[Item], position: int) -> bool:
    after = items[position + 1 : position + 2]
    return items[position].text.strip() == "." and bool(after) and after[0].kind in ("gap", "tab", "words")


def _is_prose(text: str) -> bool:
    words = _words(text)
    return bool(re.search(r"[ (:]", words)) or words.lower() in ("by", "since", "because") or bool(_conjunction(text))


def _starts_remark(run: list[Item], rest: list[Item], has_relation: bool) -> bool:
    first = rest[0]
    if first.text.strip() in (r"\forall", "∀", r"\because", "∵"):
        return True
    if first.kind == "words":
        return _is_prose(first.text) or (bool(run) and not has_relation and len(rest) == 1)
    if not run or has_relation or is_operator(first):
        return False
    cites = re.match(r"(\\left)? ?[(\[]?.*(\\text|\\mbox|ref\{|\\because|[=<>]|\\[gl]eq?\b|\\succ)", text_of(rest))
    is_bracketed = first.text.strip() in ("(", "[", r"\left", r"\eqref")
    return [part.kind for part in run].count("tab") > 1 or (cites is not None and is_bracketed)


def _restricts(remark: str) -> bool:
    if _FOR_EACH.match(remark.lstrip("( ")):
        return False
    return bool(
        re.match(r"\W*(if|for|when|whenever|provided|assuming|at|where|with|subject|such|up to|forall)\b", remark)
        or re.match(r"\W*\S{1,12} ?([=<>]|\\[gl]eq?\b|\\succ|\\neq?\b)", remark)
    )


def _starts_clause(run: list[Item], first: Item, before_relation: Item) -> bool:
    kinds = [part.kind for part in run]
    if not run or first.kind == "relation" or first.text.strip().endswith("dots"):
        return False
    if "comma" in kinds or "term" in kinds:
        return True
    opens_column = "tab" in kinds and before_relation.kind == "tab"
    return opens_column or (not is_operator(first) and ("gap" in kinds or len(run) > 1))
