"""Why a witness may be no cause for alarm, though the reader found no undeclared symbol in the step."""

import re
from collections.abc import Set
from fractions import Fraction

from symbound import witness
from symbound.documents.knowledge import letters
from symbound.documents.names import Names
from symbound.documents.plan import Entry
from symbound.documents.prose import Cue, approximation, condition_in_words, qualifier
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.printing import name_text

_DECIMAL = re.compile(r"-?\s*\d*(?:\.(\d+))?(?:\s*\\(?:times|cdot)\s*10\^\{?(-?\d{1,3})\}?)?")
_BARE_I = re.compile(r"(?<![A-Za-z])I(?![A-Za-z]|\}?_)")


def reason_to_doubt(entry: Entry, fact: Fact, names: Names, stated: Set[str]) -> tuple[str, list[str]] | None:
    """The reason, and the hypotheses that would remove it."""
    parts = list(t.subterms(fact.left, fact.right))
    sizes = {part.data for part in parts if part.op == "dimension"}
    sizes |= {size for part in parts if part.op == "identity" for size in part.shape if isinstance(size, str)}
    shaped = {size for letter in fact.free for size in letter.shape}
    if loose := sorted(sizes - shaped - stated):
        return f"nothing declares {', '.join(map(name_text, loose))}", [rf"{size} \in \mathbb{{N}}" for size in loose]
    identities = {part.shape[0] for part in parts if part.op == "identity"} - shaped
    if _BARE_I.search(entry.link.text) and fact.free and any(t.dimension(n) not in fact.free for n in identities):
        return "nothing in the row fixes the size of I", []
    for meaning in names.behind(fact):
        link = meaning.entry.link
        if meaning.constant in fact.left.free - fact.right.free:
            return f"it may only say what the constant in {meaning.entry.name} is", []
        if not meaning.body.free and meaning.entry.cue is not Cue.DEFINE:
            return f"`{link.text}` in {meaning.entry.name} may be one case of several", [f"{link.left} := {link.right}"]
    if re.fullmatch(r"\\pi|π|e(\^\{?2\}?)?", entry.link.left.strip()) and not fact.left.free:
        return "its left side may be a variable here, and not the constant", []
    if any(map(_is_indexed_vector, parts)):
        return "a superscript on a vector may be an index, which is plainly `x^{(k)}`", []
    if _is_update(entry, fact):
        return "it may be an assignment", []
    if entry.cue is Cue.DEFINE and fact.relation == "=" and names.scope.head(entry.link.left) is None:
        return "it seems to define a notation, and only a name or a call can be defined", []
    lead, tail = entry.link.row.lead or entry.display.lead, entry.display.tail
    rank = max(bool(sizes), *(2 - part.shape.count(1) for part in parts))
    if words := qualifier(lead, tail, rank) or (fact.relation == "=" and approximation(lead, tail)):
        return f"the sentence round it says “{words}”", []
    word = condition_in_words(lead, tail, entry.link.reason, rank)
    if word in ("small", "large") or (word and not _is_constrained(fact, names)):
        return f"the text says “{word}”, and no hypothesis does", []
    is_counted = not set(entry.link.ranged).isdisjoint(names.scope.mentions(entry.link.text))
    if is_counted or (entry.link.ranged and _depends_on_range(parts, fact)):
        return "the witness may lie outside the range in the row", []
    if _is_rounded(entry, fact):
        return "it holds to the digits that are shown", []
    return None


def _is_constrained(fact: Fact, names: Names) -> bool:
    """Whether more than shapes is given, so that the user has most likely put the words into a hypothesis."""
    return any(p.kind != "definition" and letters(*p.fact[1:]) for p in names.knowledge.hypotheses(fact))


def _is_indexed_vector(term: Term) -> bool:
    is_raised = term.op == "pow" and term.args[0].op == "symbol" and term.args[1] is not t.TWO
    return is_raised and term.args[0].shape[1] == 1 != term.args[0].shape[0]


def _is_update(entry: Entry, fact: Fact) -> bool:
    """w = w − ηg, as a program has it."""
    relation, left, right = fact
    is_step = left.op == "symbol" and right.op == "add" and right.args[0] is left and len(right.free) > 1
    return relation == "=" and is_step and not entry.link.continues


def _depends_on_range(parts: list[Term], fact: Fact) -> bool:
    """x_i ≤ x_1 + .. + x_n needs i ≤ n, and (x_i + y_i)² = x_i² + y_i² is wrong whatever i is."""
    members = {part.args for part in parts if part.op == "item"}
    return len(members) > 1 and any(variable.op == "index" for variable in fact.free)


def _is_rounded(entry: Entry, fact: Fact) -> bool:
    decimal = _DECIMAL.fullmatch(entry.link.right)
    if decimal is None or fact.relation != "=" or fact.left.shape != t.SCALAR:
        return False
    is_irrational = not fact.free and any(part.op in ("exp", "log", "pi") for part in t.subterms(fact.left))
    if not (decimal[1] or is_irrational):
        return False
    unit = t.number(Fraction(10) ** (int(decimal[2] or 0) - len(decimal[1] or "")))
    return witness.find_counterexample(Fact("<", t.absolute(t.sub(fact.left, fact.right)), unit), []) is None
