"""The theorems and definitions that a step cites by their titles, as "by the descent lemma" does."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from symbound.elaborate.document.named_properties import reason_of
from symbound.elaborate.document.record import Source
from symbound.outline.scopes import scoping
from symbound.outline.statements import Statement

_FILLERS = frozenset(("the", "a", "an", "s", "of"))
_KINDS = ("lemma", "inequality", "theorem", "condition", "property", "bound", "assumption")
_AGAINST = re.compile(r"\b(no|not|non|without|absen\w+|lack|fails?|unlike|similar(ly)?|analog\w+|as in)\b")
_LONGEST = 5  # words of a title


def _words(text: str) -> tuple[str, ...]:
    return tuple(word for word in re.findall(r"[^\W\d_]+", text.lower()) if word not in _FILLERS)


def _forms(title: str) -> Iterator[tuple[str, ...]]:
    """ "Polyak-Łojasiewicz (PL) inequality" may be cited by either name, and by the long one without its last word."""
    for words in filter(None, (_words(re.sub(r"\(.*?\)", "", title)), _words(re.sub(r".*\(([A-Z]+)\)", r"\1", title)))):
        yield from (words, *[words[:-1]] * (len(words) > 2 and words[-1] in _KINDS))


class Titles:
    def __init__(self, titles: Mapping[int, str], stated: Mapping[str | int, Sequence[Source]]) -> None:
        self._blocks: defaultdict[tuple[str, ...], list[tuple[int, int]]] = defaultdict(list)  # positions and numbers
        for number, title in titles.items():
            for source in stated.get(number, [])[:1]:
                for key in dict.fromkeys(_forms(title)):
                    self._blocks[key].append((source.place.position, number))

    def cited(self, at: Statement) -> list[int]:
        """The latest block under each title. "Strong convexity" does not cite the one on convexity."""
        reason = reason_of(at).lower() if self._blocks else ""
        words, found, start = () if _AGAINST.search(reason) else _words(reason), list[int](), 0
        around = {number for _, number in scoping(at)}
        while start < len(words):
            keys = (words[start : start + length] for length in range(_LONGEST, 0, -1))
            key = next((key for key in keys if key in self._blocks), ())
            earlier = [number for position, number in self._blocks.get(key, ()) if position < at.position]
            found += [number for number in earlier if number not in around][-1:]
            start += len(key) or 1
        return found
