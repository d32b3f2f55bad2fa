"""What makes the check after an edit answer sooner for the edited rows."""

import os
from collections.abc import Callable, Hashable, Sequence
from contextvars import ContextVar
from dataclasses import fields
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

from symbound.documents.fingerprints import key_of_tokens
from symbound.outline.statements import Statement
from symbound.source.blocks import Math
from symbound.syntax.sentences import Display, Text

_MAX_EARLY = 8  # statements from the first edited one on


class Memory:
    """What the editor keeps from one check to the next. What a check does not ask for is forgotten by the one after."""

    def __init__(self) -> None:
        self._earlier: dict[Hashable, Any] = {}
        self._kept: dict[Hashable, Any] = {}

    def _once(self, key: Hashable, make: Callable[[], Any]) -> Any:
        if key not in self._kept:
            self._kept[key] = self._earlier.pop(key) if key in self._earlier else make()
        return self._kept[key]

    def __call__(self, work: Callable[..., Any], *arguments: Hashable) -> Any:
        return self._once((work, *arguments), partial(work, *arguments))

    def begin(self, text: Text) -> Text:
        """The text of a new check, with the same object for each display that is as it was, in the same place."""
        self._earlier, self._kept = self._kept, {}
        return text._replace(
            items=[self._as_before(item) if isinstance(item, Display) else item for item in text.items]
        )

    def _as_before(self, display: Display) -> Display:
        if not isinstance(math := display.math, Math):
            return display
        formula = key_of_tokens(math.tokens), repr(math[1:])
        vars(display)["rows"] = rows = self._once(formula, lambda: display.rows)
        around = (getattr(display, field.name) for field in fields(display) if field.name != "math")
        return self._once((*rows[:1], *around), lambda: display) if rows else display


class Edit(NamedTuple):
    path: str  # a real one
    lines: range
    memory: Memory

    def positions(self, statements: Sequence[Statement]) -> list[int]:
        """Of the first few displayed links with a part in its lines."""
        real, found = lru_cache(os.path.realpath), []
        for one in (one for one in statements if not one.is_inline):
            place = one.link.row.place
            last = one.link.extent[1].line if one.link.extent else place.line
            if place.line < self.lines.stop and self.lines.start <= last and real(place.file) == self.path:
                found.append(one.position)
        return [position for position in found if position < found[0] + _MAX_EARLY]


# While it is set, `each` first gets a verdict on the edited steps, which is reached without the steps above them.
EDIT: ContextVar[Edit | None] = ContextVar("edit", default=None)


class _Later:
    def __init__(self, make: Callable[[], object]) -> None:
        self._make = make

    @cached_property
    def _made(self) -> object:
        return self._make()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._made, name)


def when_first_used(make: Callable[[], object]) -> Any:
    return _Later(make)
