"""Notation that authors use in two senses. A claim is read in each, and keeps only a verdict that they share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from symbound.syntax.lexemes import Lexeme, unread


class Fork(NamedTuple):
    first: str  # the two senses, in words that can follow "it holds"
    second: str
    remedy: str  # how to write each plainly


class Choices:
    """The senses in which one formula is being read. With `turned` None it must have one, as a hypothesis must."""

    def __init__(self, turned: Sequence[Fork] | None = None) -> None:
        self._turned = turned
        self.met: dict[Fork, bool] = {}  # and whether all that is seen of it speaks for its first sense

    def takes_second(self, fork: Fork, place: Lexeme, leans: bool) -> bool:
        if self._turned is None and not leans:
            raise unread(place, f"it can be read {fork.first} or {fork.second}: {fork.remedy}")
        self.met[fork] = self.met.get(fork, True) and leans
        return fork in (self._turned or ())
