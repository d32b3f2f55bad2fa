"""What there is to say about a step, in a form that each kind of report then sets in its own way."""

import re
import shlex
from typing import Any, NamedTuple

from symbound.printing.boxes import SPACE, Box, Glyph, items_of, row
from symbound.printing.layout import RELATIONS, fact_boxes
from symbound.printing.markup import parse
from symbound.printing.names import name_box, words
from symbound.steps import Step
from symbound.verdict import Counterexample, Status

from .glossary import explained, qualified
from .prose import Code, Formula
from .words import harmless, is_in_words, outcome

LONGEST_TEXT = 2000
WITNESS = ("witness", "suspicion", "gives")  # the titles of the notes that show one


class Value(NamedTuple):
    name: Box
    rows: list[list[str]]

    @property
    def is_scalar(self) -> bool:
        return len(self.rows) == len(self.rows[0]) == 1


Part = str | Formula | Code | Value


class Note(NamedTuple):
    title: str
    parts: list[Part]


class Statement(NamedTuple):
    left: Box
    relation: Box
    right: Box

    def whole(self) -> Box:
        return row(*self)

    def continued(self) -> Box:
        return row(self.relation, self.right)


def statement(step: Step) -> Statement | None:
    """The formula as it was understood. One that is only quoted is shown if it is plain mathematics."""
    claim = step.verdict.claim
    if claim is not None:
        left, relation, right = fact_boxes(claim)
        defines = step.kind == "definition" and claim.relation == "="
        return Statement(left, RELATIONS[":="] if defines else relation, right)
    if is_in_words(step):
        spaced = [part for word in harmless(step.name, 400).split() for part in (SPACE, words(word))]
        return Statement(row(), row(), row(*spaced[1:]))
    box = None if step.verdict.status is Status.UNREAD else parse(step.latex[: 10 * LONGEST_TEXT], spaced=True)
    if box is None:
        return None
    items = items_of(box)
    at = next((n for n, item in enumerate(items) if isinstance(item, Glyph) and item.kind == "relation"), None)
    if at is None:
        return Statement(row(), row(), box)
    return Statement(row(*items[:at]), items[at], row(*items[at + 1 :]))


def continues(step: Step, before: Step | None) -> bool:
    """Whether its left side can go unsaid: the row before ends with it, or is a slip that went on from it too."""
    claim, earlier = step.verdict.claim, before and before.verdict.claim
    if not (step.continues and claim and before and earlier):
        return False
    return earlier.left is claim.left and before.continues if before.erratum else earlier.right is claim.left


def formula(latex: str) -> Formula | Code:
    box = parse(latex, spaced=True) if len(latex) <= LONGEST_TEXT else None
    return Code(harmless(latex, LONGEST_TEXT)) if box is None else Formula(box)


def notes(step: Step) -> list[Note]:
    verdict = step.verdict
    found = []
    if verdict.qualifiers:
        found.append(Note("holds", [_text(qualified(verdict.qualifiers))]))
    if step.kind == "theorem" and not verdict.inferred and (letters := explained(step.letters)):
        found.append(Note("where", [_text(letters)]))
    if verdict.follows_from:
        found.append(Note("from", [_text("; ".join(verdict.follows_from))]))
    elif verdict.message and (verdict.status is not Status.ASSUMED or step.kind == "cited"):
        found.append(Note("source" if verdict.status is Status.ASSUMED else "why", [_text(verdict.message)]))
    if verdict.needs:
        found.append(Note("needs", [_text("; ".join(verdict.needs))]))
    if verdict.counterexample:
        found += _witness("witness", verdict.counterexample)
    if verdict.suspicion and verdict.severity:
        found += _witness("witness", verdict.suspicion)
    if verdict.repair and verdict.repair not in verdict.message:
        found.append(Note("repair", [_text(verdict.repair)]))
    if verdict.repaired_claim and not step.authored and step.file:
        found.append(Note("repaired", [Formula(row(*fact_boxes(verdict.repaired_claim)))]))
    has_evidence = outcome(step) == "warning"  # it says more than the residue or a hypothesis would
    if verdict.residue and not has_evidence:
        found.append(Note("residue", [formula(verdict.residue)]))
    if verdict.suspicion and not verdict.severity:
        found += _witness("suspicion", verdict.suspicion)
    if verdict.inferred:
        found.append(Note("inferred", [formula(latex) for latex in verdict.inferred]))
    if verdict.suggested_givens and not has_evidence:
        lines: list[Part] = [Code(f"--given {shlex.quote(harmless(given))}") for given in verdict.suggested_givens]
        found.append(Note("to settle", lines))
    if step.ignored:
        found.append(Note("ignored", [str(verdict.code)]))
    return found + [Note("warning", [_text(warning)]) for warning in verdict.warnings]


def _text(text: str) -> str:
    return harmless(text, LONGEST_TEXT)


def _witness(title: str, witness: Counterexample) -> list[Note]:
    values: list[Part] = [Value(name_box(name), _rows(value)) for name, value in witness.values.items()]
    sides = [(name, side) for name, side in (("left", witness.left), ("right", witness.right)) if side is not None]
    gives: list[Part] = [Value(words(name), _rows(side)) for name, side in sides]
    if witness.left == witness.right == "diverges":
        gives = ["the integral diverges"]
    return [note for note in (Note(title, values), Note("gives", gives)) if note.parts]


def _rows(value: Any) -> list[list[str]]:
    rows = value if isinstance(value, list | tuple) and value else [value]
    return [[_entry(entry) for entry in (line if isinstance(line, list | tuple) else [line])] for line in rows]


def _entry(value: Any) -> str:
    text = re.sub(r"^\[(.*)\+/- ?(.*)\]$", r"\1± \2", str(value))
    return harmless(text, 200)


def entry_box(entry: str) -> Box:
    """A value of a witness as mathematics."""
    latex = re.sub(r"(?<=[0-9.])e\+?(-?)0*([0-9]+)", r"\\cdot 10^{\1\2}", entry)
    return (parse(latex, spaced=True) if re.fullmatch(r"[-+0-9./e± ]+", entry) else None) or words(entry)
