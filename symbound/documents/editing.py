"""What makes the check after an edit answer sooner for the edited rows."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from symbound.documents.fingerprints import key_of_tokens
from symbound.outline.statements import Statement
from symbound.source.blocks import Math
from symbound.syntax.rows import Row
from symbound.syntax.sentences import Display

_MAX_EARLY = 8  # statements from the first edited one on


class Edit(NamedTuple):
    path: str  # a real one
    lines: range
    scanned: dict[object, list[Row]]  # the editor keeps it from one check to the next

    def reuse_rows(self, items: Iterable[object]) -> None:
        """A formula that is unchanged, and in the same place, is not scanned again."""
        scanned: dict[object, list[Row]] = {}
        for item in items:
            if isinstance(item, Display) and isinstance(math := item.math, Math):
                key = key_of_tokens(math.tokens), repr(math[1:])
                scanned[key] = vars(item)["rows"] = self.scanned.pop(key, None) or item.rows
        self.scanned.clear()
        self.scanned.update(scanned)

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
