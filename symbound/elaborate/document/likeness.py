"""Which statements make the same change as a step: they lose and gain the same names from left to right."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile
from math import fsum, hypot

from symbound.elaborate.document.record import Source
from symbound.outline.statements import Statement
from symbound.syntax.formulas import Formula, with_sides
from symbound.syntax.lexemes import Lexeme, spell

_LATEST = 60  # statements for each word, which keeps the work linear
_ONE_SIDED = 2.0  # the weight of a word that one side lacks, beside 1 for one that it only has less often
_OF_A_NAME = ("SUB", "PRIME", "LABEL")


def _words(lexemes: Sequence[Lexeme]) -> Counter[str]:
    """Operators, norms and names. A name counts with its scripts and without, so that xₜ is somewhat like xₖ."""
    found = Counter[str]()
    for k, lexeme in enumerate(lexemes):
        if lexeme.kind in ("NAME", "OPERATOR", "INTEGRAL", "ROOT", "MARK") or lexeme.text == r"\|":
            found[lexeme.text] += 1
        if lexeme.kind == "NAME":
            found[f"{lexeme.text} {spell(takewhile(lambda one: one.kind in _OF_A_NAME, lexemes[k + 1 : k + 4]))}"] += 1
        elif lexeme.kind in ("SUP", "ARRAY"):
            found += _words(lexeme.inner)
    return found


@lru_cache(maxsize=8192)
def change(formula: Formula) -> Mapping[str, float]:
    """A unit vector: positive for each word that its left side has more of, and negative for the right."""
    sides = with_sides(formula).sides
    left, right = (_words(side.lexemes) for side in sides[::2]) if sides else (Counter[str](), Counter[str]())
    weights = {
        word: (1 if word in left and word in right else _ONE_SIDED) * (1 if left[word] > right[word] else -1)
        for word in {**left, **right}
        if left[word] != right[word]
    }
    length = hypot(*weights.values())
    return {word: weight / length for word, weight in weights.items()}


def likeness(one: Formula, step: Formula) -> float:
    """From 0 to 1. An equation may be used from right to left."""
    own, other = change(step), change(one)
    return round(abs(fsum([own[word] * other[word] for word in own.keys() & other.keys()])), 6)


class Changes:
    """The results of a document, filed by the words that they lose or gain."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self._by_word: defaultdict[str, list[Source]] = defaultdict(list)
        for source in sources:
            for word in change(source.formula):
                self._by_word[word].append(source)

    def like(self, at: Statement, least: float) -> list[Source]:
        """The likest first, and among equals the nearest."""
        found = set[Source]()
        for sources in filter(None, map(self._by_word.get, change(at.formula))):
            end = bisect(sources, at.display_number + 2, key=lambda source: source.place.display_number)
            found.update(sources[max(0, end - _LATEST) : end])
        scores = {source: score for source in found if (score := likeness(source.formula, at.formula)) >= least}
        return sorted(
            scores, key=lambda one: (-scores[one], abs(one.place.position - at.position), one.formula.written)
        )
