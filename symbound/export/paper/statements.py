"""The words round a formula: what is supposed, and what a gap is."""

import re
from collections.abc import Sequence

from symbound.export.latex_rows import fitted
from symbound.kernel.terms import SCALAR, Fact, Term, kind, literal
from symbound.printing.boxes import Box, row
from symbound.printing.breaking import broken
from symbound.printing.layout import fact_box, fact_boxes, term_box
from symbound.report.prose import listed
from symbound.steps import Step
from symbound.verdict import Status

INLINE = 15.0  # ems of a formula in a sentence, between two places where the line may break
_REMARK = re.compile(r"(?:^|(?<=[.?!])\s+)\[[^\[\]]*\.\]$")
_STRICT = {">=": ">", "<=": "<"}  # beside which the weak one goes without saying
_TURNED = {">": "<", ">=": "<=", "<": ">", "<=": ">="}
_NOUNS = dict.fromkeys(("integral", "volume", "set_integral"), "integrals") | {"mean": "means", "series": "series"}
_GAPS = {
    Status.REFUTED: "is false",
    Status.MALFORMED: "has shapes that do not fit",
    Status.UNREAD: "was not checked",
}


def argument(step: Step) -> str:
    """The reason, without a last sentence in square brackets, which is the author's note to self."""
    return _REMARK.sub("", step.reason.strip())


def inline(box: Box) -> str:
    return " ".join(f"${'{}' * bool(n)}{fitted(line, INLINE)}$" for n, line in enumerate(broken(box, INLINE)))


def conditions(facts: Sequence[Fact]) -> list[str]:
    """Each as a formula in a sentence. A lower and an upper bound on one term become one, as in 0 < δ < 1."""
    facts = [_turned(fact) if literal(fact.left) is not None and fact.relation in _TURNED else fact for fact in facts]
    facts = [f for f in dict.fromkeys(facts) if f._replace(relation=_STRICT.get(f.relation, "")) not in facts]
    formulas: list[Box] = []
    for before, fact in zip([None, *facts], facts, strict=False):
        is_pair = before and before.left is fact.left and before.relation in (">", ">=")
        if before and is_pair and fact.relation in ("<", "<=") and literal(before.right) is not None:
            low = fact_boxes(_turned(before))
            formulas[-1] = row(*low, *fact_boxes(fact)[1:])
        else:
            formulas.append(fact_box(fact))
    return list(map(inline, formulas))


def provisos(facts: Sequence[Fact]) -> list[str]:
    """Clauses for them all: the formulas, then which letters are constant, then which terms exist."""
    constants = [f for f in facts if f.relation == "exists" and kind(f.left) == "known" and not f.left.args[1:]]
    existing = [fact for fact in facts if fact.relation == "exists" and kind(fact.left) in _NOUNS]
    constants, existing = (group if len(group) > 1 else [] for group in (constants, existing))
    found = [listed(conditions([fact for fact in facts if fact not in (*constants, *existing)]))]
    if constants:
        found.append(f"{listed([inline(term_box(fact.left.args[0])) for fact in constants])} are constant")
    if existing:
        nouns = listed(list(dict.fromkeys(_NOUNS[kind(fact.left)] for fact in existing)))
        found.append(f"the {nouns} {listed([inline(term_box(fact.left)) for fact in existing])} exist")
    return found


def _turned(fact: Fact) -> Fact:
    return Fact(_TURNED[fact.relation], fact.right, fact.left)


def is_bounded(letter: Term, facts: Sequence[Fact]) -> bool:
    """Whether one of these compares it with something, as λ > 0 does, and so says that it is a real number."""
    return letter.shape == SCALAR and any(f.relation in _TURNED and letter in (f.left, f.right) for f in facts)


def joined(parts: Sequence[str]) -> str:
    """Clauses as one sentence, with semicolons if they have commas of their own."""
    sign = ";" if any("," in re.sub(r"\$[^$]*\$", "", part) for part in parts) else ","
    return f"{sign} ".join([*parts[:-1], "and " * (len(parts) > 1) + parts[-1]]) if parts else ""


def clauses(parts: Sequence[str]) -> str:
    """Such as "that x > 0, that the samples are independent, and that Assumption 1 holds"."""
    *others, last = [f"that {part}" for part in parts if part] or [""]
    return ", ".join([*others, f"and {last}"]) if others else last


def gap(step: Step, subject: str) -> str:
    """In plain words, for an export that marks what is not proved."""
    if step.verdict.needs:
        return f"Gap: {subject} needs that {listed(list(step.verdict.needs))}."
    return f"Gap: {subject} {_GAPS.get(step.verdict.status, 'is not proved')}."
