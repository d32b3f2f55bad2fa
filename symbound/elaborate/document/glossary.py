"""What a document says that a letter is, in words or by a formula."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from symbound.outline.statements import Statement
from symbound.syntax.lexemes import Lexeme, letters_in, spell, with_depths
from symbound.syntax.sentences import Display, Text

_LATEST = 3  # the entries of one letter that are still taken to hold
_MAX_LETTERS = 50
_MAX_FORMULAS = 3  # in the words of one entry
_VERB = re.compile(r"\s*(\w+ )?(is|be|are|denotes?|has|have|its|depends?|stands)\s+(?!given|defined|equal)\S")
_OBJECT = re.compile(r"\b(of|to|for|on|in|at|by|from|over)\s*$")
_NEXT_CLAUSE = re.compile(r"[.;]|\b(and|while|whereas|where|then|so)( let)? ?\$")
_AMONG_NUMBERS = re.compile(r"\\in(\\\{(0,|-|\\pm)|\[0,|[(\[]-)|(<|\\leq ?)(0$|-)")
_RESERVED = ("I", "E")  # the identity and the mean, unless anything else is said of them
_NOUN = re.compile(r"\b(arm|action|expert|index|interval|integral|indicator|function|energy|loss|error)\s*$")
_IN = re.compile(r"\\in(?!\\mathbb)|:")
_TRUNCATED = re.compile(r"\\l(og|n)[_^]\{\+\}")
_RANGE = re.compile(r"\[[^,\[\]]+,[^,\[\]]+\]$|\\\{(-1,\+?|\\pm ?)1\\\}$|^\|[A-Z][^|]*\|\\leq.+")
_BETWEEN = re.compile(r"(.+)\\leq(?: [A-Z]|\\ell).*\\leq ?(.+)")
_SUBGAUSSIAN = re.compile(r"sub-?(gauss|exponen)", re.I)
_BOUNDED_BY = re.compile(r"\bbounded by\s*$")
_RECENT = 6  # sentences
_SET_BEFORE = re.compile(r"\b(the|an?)( [\w-]+){1,2} ((sub)?set|cover|support|(mini-?)?batch)( of( [\w-]+){1,2})?\s*$")
_SET_AFTER = re.compile(r"\s*(for )?(the|an?)( [\w-]+){0,2} ((sub)?set|cover|support|(mini-?)?batch)\b[^.;]*")
_GIVING = ("=", ":=", r"\coloneqq", r"\triangleq", r"\equiv", r"\sim", r"\notin", r"\mapsto")


class Entry(NamedTuple):
    sentence: int
    subject: str  # as it is spelled, such as F_{S}(w)
    words: str = ""
    formula: str = ""  # from its sign on
    letters: frozenset[str] = frozenset()  # of that formula, or of those among the words
    lead: str = ""  # the words just before it


class Glossary:
    def __init__(self, text: Text) -> None:
        self._entries: defaultdict[str, list[Entry]] = defaultdict(list)
        self._sets: defaultdict[str, list[Entry]] = defaultdict(list)
        self._ranges: list[tuple[int, str]] = []
        displays = (item for item in text.items if isinstance(item, Display) and item.rows and item.rows[0].lexemes)
        for _, sentence in groupby(displays, lambda display: display.sentence):
            own = list(sentence)
            for letter, entry in _entries(own):
                self._entries[letter].append(entry)
            for one in (one for one in own if one.is_inline and len(one.rows[0].lexemes) < 4):
                if named := _SET_BEFORE.search(one.gap[-80:]) or _SET_AFTER.match(one.tail[:160]):
                    letter = one.rows[0].lexemes[0].text
                    self._sets[letter].append(Entry(one.sentence, letter, named[0]))
            self._ranges += [(one.sentence, found) for one in own if (found := _range(one))]

    def latest_range(self, at: Statement) -> str:
        """The last closed interval or class of tails in the sentences just before a step."""
        end = bisect(self._ranges, at.display.sentence, key=lambda one: one[0])
        return self._ranges[end - 1][1] if end and at.display.sentence - self._ranges[end - 1][0] <= _RECENT else ""

    def on(self, letter: str, at: Statement) -> list[Entry]:
        entries = self._entries.get(letter, [])
        end = bisect(entries, at.display.sentence, key=lambda entry: entry.sentence)
        earlier = (entries[k] for k in reversed(range(end)))
        others = (entry for entry in earlier if entry.subject + entry.formula != at.formula.spelling)
        return list(islice(others, _LATEST))[::-1]

    def as_a_set(self, letter: str, at: Statement) -> list[Entry]:
        """The latest words that call it one in passing, as "the active set $S$" and "denote by $S$ the set of" do."""
        entries = self._sets.get(letter, [])
        return entries[: bisect(entries, at.display.sentence, key=lambda entry: entry.sentence)][-1:]

    def behind(self, letters: Iterable[str], at: Statement) -> Iterator[tuple[str, Entry]]:
        """The entries of these letters, and of those that they speak of, each with the letter that led to it."""
        seen = set(letters)
        waiting = [(letter, letter) for letter in sorted(seen)]
        for first, letter in waiting:
            for entry in self.on(letter, at):
                yield first, entry
                waiting += [(first, other) for other in sorted(entry.letters - seen) if len(seen) < _MAX_LETTERS]
                seen |= entry.letters


def _entries(sentence: Sequence[Display]) -> Iterator[tuple[str, Entry]]:
    for k, display in enumerate(sentence):
        lexemes = display.rows[0].lexemes
        if lexemes[0].kind != "NAME" and not _TRUNCATED.match(spell(lexemes[:2])):
            continue
        cut = _first_sign(lexemes)
        entry = Entry(display.sentence, spell(lexemes[:cut]), lead=display.gap[-40:])
        is_reserved, sign = lexemes[0].text in _RESERVED, spell(lexemes[cut : cut + 4])
        if is_reserved and not lexemes[cut:] and (noun := _NOUN.search(entry.lead)):
            yield lexemes[0].text, entry._replace(words=noun[1])
        elif sign and (lexemes[cut].text in _GIVING or _AMONG_NUMBERS.match(sign) or is_reserved and _IN.match(sign)):
            yield (
                lexemes[0].text,
                entry._replace(formula=spell(lexemes[cut:]), letters=frozenset(letters_in(lexemes[cut:]))),
            )
        elif display.is_inline and not _OBJECT.search(entry.lead):
            words = " ".join(_NEXT_CLAUSE.split(display.tail[:160])[0].split()) if _VERB.match(display.tail) else ""
            others = sentence[k + 1 :][: min(words.count("$"), _MAX_FORMULAS)]
            letters = frozenset(letter for other in others for letter in letters_in(other.rows[0].lexemes))
            if words:
                yield lexemes[0].text, entry._replace(words=words, letters=letters)


def _range(display: Display) -> str:
    text = spell(display.rows[0].lexemes[-24:]) if display.is_inline else ""
    if ends := _BETWEEN.fullmatch(text):
        return f"[{ends[1]},{ends[2]}]"
    if text not in ("", "1") and _BOUNDED_BY.search(display.gap[-40:]):
        return f"[0,{text}]"
    found = _RANGE.search(text) or _SUBGAUSSIAN.search(display.gap[-200:])
    return found[0] if found else ""


def _first_sign(lexemes: Sequence[Lexeme]) -> int:
    """Where the subject ends: at the first sign outside brackets."""
    for k, (one, depth) in enumerate(with_depths(lexemes)):
        if not depth and one.kind in ("RELATION", "SIGN", "SEPARATOR"):
            return k
    return len(lexemes)
