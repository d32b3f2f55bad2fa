"""Where a document says that its letters lie. That declares nothing, but a proof must not rest on another guess."""

import re
from collections.abc import Sequence
from contextlib import suppress

from symbound.documents.plan import Entry
from symbound.errors import Unread
from symbound.kernel.terms import Fact, Shape
from symbound.latex import Reading, Scope
from symbound.latex.reading import declaration

_COMPLEX = re.compile(r"\\mathbb ?\{?C\b|ℂ|\\CC?\b")


class Spaces:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._stated: dict[str, list[Entry]] = {}
        for entry in entries:
            if entry.link.relation in (r"\in", "∈"):
                for name in Scope().mentions(entry.link.left):
                    self._stated.setdefault(name, []).append(entry)

    def wider(self, entry: Entry, fact: Fact, reading: Reading) -> dict[str, Entry]:
        """A hypothesis for each undeclared letter that was taken for less than the text says, with the place."""
        found = {}
        for letter in sorted((v for v in fact.free if v.data in reading.undeclared), key=lambda v: v.data):
            earlier = (
                e for e in reversed(self._stated.get(letter.data, ())) if e.display_number <= entry.display_number
            )
            if (stated := next(earlier, None)) is None:
                continue
            shape = _shape(letter.data, stated.link.right)
            if _COMPLEX.match(stated.link.right):
                found[rf"{letter.data} \in \mathbb{{C}}"] = stated
            elif shape and shape.count(1) < letter.shape.count(1):
                found[declaration(letter.data, shape)] = stated
        return found


def _shape(name: str, space: str) -> Shape | None:
    with suppress(Unread):
        scope = Scope()
        scope.give(rf"{name} \in {space}")
        return scope.term(name).shape
    return None
