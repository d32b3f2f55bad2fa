"""What an author wrote, before anything is read or checked."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from symbound.steps import Citation

Kind = Literal["hypothesis", "definition", "cited", "step", "theorem", "slip", "conclusion"]  # the last, of a chain
ASSUMED = ("hypothesis", "definition", "cited")


class Place(NamedTuple):
    file: str
    line: int
    source: str = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Link(NamedTuple):
    """One relation of a chain. Each side is a SymPy expression or LaTeX."""

    left: Any
    relation: str
    right: Any


@dataclass(eq=False)
class Section:
    title: str
    place: Place
    parent: Section | None = None
    ours: bool = False
    assumed: list[Entry] = field(default_factory=list)
    described: dict[str, str] = field(default_factory=dict)  # what letters stand for

    def meanings(self) -> dict[str, str]:
        return (self.parent.meanings() if self.parent else {}) | self.described

    def in_force(self) -> tuple[Entry, ...]:
        inherited = self.parent.in_force() if self.parent else ()
        return tuple(dict.fromkeys((*inherited, *self.assumed)))

    def lies_in(self, other: Section) -> bool:
        return self is other or (self.parent is not None and self.parent.lies_in(other))


@dataclass(eq=False)
class Entry:
    kind: Kind
    name: str  # empty where the statement itself will serve
    statements: tuple[Any, ...]  # none, for what is said in words
    section: Section
    place: Place
    order: float
    in_force: tuple[Entry, ...] = ()  # the hypotheses, definitions and cited results that stood before it
    by: tuple[Entry, ...] = ()
    equation: str | None = None
    reason: str = ""
    source: str = ""
    latex: str = ""  # shown for what is said in words
    qualifier: str | None = None  # None: as its reason says
    citation: Citation = Citation()
    continues: bool = False
    ours: bool = False
    scoped: bool = True  # a hypothesis that holds only where it is in force, and does not just pass to what uses it
    repairs: tuple[Entry, ...] = ()
    repaired_by: list[Entry] = field(default_factory=list)


def closure(entries: Iterable[Entry], neighbours: Callable[[Entry], Iterable[Entry]]) -> list[Entry]:
    """The entries and all that they lead to, in the order of writing."""
    found = dict.fromkeys(entries)
    stack = list(found)
    while stack:
        for entry in neighbours(stack.pop()):
            if entry not in found:
                found[entry] = None
                stack.append(entry)
    return sorted(found, key=lambda entry: entry.order)
