"""Where a document says that its letters lie. That declares nothing, but a proof must not rest on another guess."""

import re
from bisect import bisect
from collections.abc import Sequence
from contextlib import suppress

from symbound.documents.plan import Entry
from symbound.errors import Unread
from symbound.kernel.terms import SCALAR, Fact, Shape, subterms
from symbound.latex import Reading, Scope
from symbound.latex.reading import declaration

_COMPLEX = re.compile(r"\\mathbb ?\{?C\b|ℂ|\\CC?\b")
_OF_MATRICES = re.compile(r"\\mathbb ?\{?S\}? ?[_^](?!.*-)|(\\\w+ ?\{)?(S?O|GL|SL|Sym)\}? ?(\\left)?[(_]")
_RECENT = 20  # statements on one letter
_MEMBERSHIP = (r"\in", "∈")
_DEFINITE = (r"\succ", r"\succeq", "≻", "⪰")
_ANY_MEMBER = re.compile(r"_\{([i-nt]|\\ell)\}$")


class Spaces:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._stated: dict[str, list[Entry]] = {}  # by the name, which is `x_` for each x_i
        for entry in entries:
            if entry.link.relation in _MEMBERSHIP or (entry.link.relation in _DEFINITE and entry.link.right == "0"):
                for name in _listed_names(entry.link.left):
                    self._stated.setdefault(_ANY_MEMBER.sub("_", name), []).append(entry)

    def wider(self, entry: Entry, fact: Fact, reading: Reading) -> dict[str, Entry]:
        """A hypothesis for each undeclared letter that was taken for less than the text says, with the place."""
        found, parts = {}, list(subterms(*fact[1:]))
        guesses = {v.data: v.shape for v in fact.free if v.data in reading.undeclared}
        members = {f"{part.data}_{{i}}": part.shape for part in parts if part.op == "item" and len(part.args) == 1}
        guesses |= {name: shape for name, shape in members.items() if name in reading.undeclared}
        for part in parts:
            if part.op == "identity" and declaration("I", part.shape) in reading.inferred:
                guesses["I"] = part.shape
        for name, guess in sorted(guesses.items()):
            rows = self._stated.get(name) or self._stated.get("".join(name.partition("_")[:2]), [])
            if not (rows := rows[: bisect(rows, entry.display_number, key=lambda row: row.display_number)][-_RECENT:]):
                continue
            stated = rows[-1]
            # To call a complex z a scalar or a vector does not make it real.
            if unreal := [r for r in rows if r.display.part == stated.display.part and _COMPLEX.match(r.link.right)]:
                found[rf"{name} \in \mathbb{{C}}"] = unreal[-1]
            elif (shape := _shape(stated, guess)) != guess and (name == "I" or shape.count(1) < guess.count(1)):
                found[declaration(name, shape)] = stated
        return found


def _listed_names(text: str) -> list[str]:
    """The names of `x, y` or `x_1, ..., x_n`. Of a pair (a, b) or a formula, the set says nothing of any letter."""
    heads = [Scope().head(piece) for piece in re.split(r",(?![^{}]*\})", text) if not re.search(r"dots|\.\.|…", piece)]
    names = [head.name for head in heads if head and not head.parameters]
    return names if len(names) == len(heads) else []


def _shape(stated: Entry, guess: Shape) -> Shape:
    if stated.link.relation in _DEFINITE or _OF_MATRICES.match(stated.link.right):
        return ("d", "d") if guess == SCALAR else guess
    with suppress(Unread):
        scope = Scope()
        scope.give(rf"x \in {stated.link.right}")
        return scope.term("x").shape
    return guess
