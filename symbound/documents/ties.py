"""What a document says of how its letters vary, and which is no hypothesis: z = w x, or y ∼ N(0, 1).

A derivative, an integral, a sum or an expectation holds every other letter fixed. Where the document says that one
moves, the step that was read is not the one that was meant, so neither a proof nor a witness counts.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from typing import NamedTuple

from symbound.documents.knowledge import is_opaque, letters
from symbound.documents.names import Names
from symbound.documents.plan import Entry
from symbound.documents.prose import Cue, is_quantified
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.syntax.names import core, subscript_letters

_MOMENT = re.compile(r"\\math(?:bb|rm|bf|sf) ?\{? ?[EV]\b|\bE ?(?:_|\[|\\left ?\[)|\b(?:[Vv]ar|[Cc]ov)\b|\\langle")
_RATE = re.compile(
    r"\\[dt]?frac ?\{(?:d|\\partial|\\mathrm\{d\})([^{}]*(?:\{\w*\})?)\}\{(?:d|\\partial|\\mathrm\{d\})(.*)\}"
)
_LETTER = r"(?:\\[a-z]+ ?\{\\?[A-Za-z]+\}|\\[A-Za-z]+|[A-Za-z])"
_BOUND = re.compile(rf"(?:sum|prod|max|min|sup|inf|lim|limits|E)[ }}]*_\{{? ?({_LETTER})(?!\()")
_DIFFERENTIAL = re.compile(rf"(?:(?<![\\A-Za-z])d|\\mathrm\{{d\}}) ?({_LETTER})")
_DENSITY = re.compile(r"[pqf](?:_\S+? ?)? ?(?:\\left ?)?\((.+?)(?:\||\\mid|\\vert|;|(?:\\right ?)?\)$)")
_GAUSSIAN = re.compile(r"\\mathcal ?\{? ?N\b")
_ORDER = re.compile(r"[<>≤≥]|\\[gl](?:t|eq?(?:slant)?)")
_INTERVAL = re.compile(r"(\\left ?)?[\[(]")
_SWEEPS = ("integral", "volume", "expect")
_LAID_DOWN = (Cue.DEFINE, Cue.LET, Cue.WHERE, Cue.MODEL, Cue.ASSUME)
_NOISE = (r"\epsilon", r"\varepsilon")
_MAX_TIES = 8  # the latest that are followed from one letter, which keeps the work linear


class Held(NamedTuple):
    letter: str
    variable: str  # empty under an expectation
    entry: Entry  # which says that the letter moves
    is_data: bool = False  # the y of y = Xβ + ε, under a derivative of a formula that shows β
    has_other_law: bool = False


class _Tie(NamedTuple):
    entry: Entry
    sources: Set[str]
    is_firm: bool  # otherwise it may be an equation to solve, or its solution


class Ties:
    def __init__(self, names: Names, entries: Sequence[Entry]) -> None:
        self.names, self._entries, self._seen = names, entries, 0
        self._ties: defaultdict[str, list[_Tie]] = defaultdict(list)
        self._random: dict[str, Entry] = {}
        self._laws: dict[str, Entry] = {}  # the latest row with ∼ about each letter
        self._bounds: defaultdict[tuple[int, str], list[_Tie]] = defaultdict(list)  # by the part and a letter
        self._settled: set[Entry] = set()

    def settle(self, entry: Entry) -> None:
        """A row that was proved or made a definition is known to the checker."""
        self._settled.add(entry)

    def held(self, entry: Entry, fact: Fact, used: Set[str]) -> Held | None:
        """A letter that the fact holds fixed against what the document says. `used` names the suppositions in force."""
        binders = [part for part in t.subterms(*fact[1:]) if part.op in t.BINDERS]
        if binders:
            self._read_up_to(entry)
        found = [held for binder in binders for held in self._held_under(binder, entry, fact)]
        found = [held for held in found if not (held.entry.is_supposed and held.entry.name in used)]
        return min(found, key=lambda held: held.is_data, default=None)

    def _read_up_to(self, entry: Entry) -> None:
        """The words after a display speak of it too, and so does a next display that starts with "where"."""
        while self._seen < len(self._entries):
            other = self._entries[self._seen]
            if other.display_number > entry.display_number + (other.cue is Cue.WHERE or other.link.relation == r"\sim"):
                return
            self._seen += 1
            if (density := _DENSITY.match(other.link.left)) and _GAUSSIAN.search(other.link.right):
                self._random = dict.fromkeys(self._names(density[1]), other) | self._random
            if other not in self._settled:
                self._note_bound(other)
                if not other.link.continues:
                    self._note(other)

    def _note_bound(self, entry: Entry) -> None:
        """y > x may move either letter with the other, but "for t ≤ b", a ≤ t ≤ b and t ∈ [a, b] give t a range."""
        link = entry.link
        is_range = link.relation in (r"\in", "∈") and _INTERVAL.match(link.right)
        is_stated = (entry.is_condition or entry.is_supposed) and entry.cue is not Cue.NONE
        if not is_stated or not (is_range or _ORDER.fullmatch(link.relation)):
            return
        moving = names = self._names(link.text) - self._bound(link.left) - self._bound(link.right)
        goes_on = any(other.link.continues for other in self._entries[entry.position + 1 : entry.position + 2])
        if is_range or goes_on or link.continues or (entry.is_inline and is_quantified(entry.display.lead)):
            moving = names & self._names(link.right if goes_on and not link.continues else link.left)
        for name in names:
            self._bounds[entry.display.part, name].append(_Tie(entry, moving, False))

    def _note(self, entry: Entry) -> None:
        link = entry.link
        is_laid_down = entry.cue in _LAID_DOWN
        is_stated = entry.is_condition or entry.is_supposed
        if link.relation in (r"\sim", "∼"):
            self._laws.update(dict.fromkeys(self._names(link.left), entry))
        if link.relation in (r"\sim", "∼") or _is_moment_of_a_name(link.left):
            for name in self._names(re.split(r"\\mid|\\vert|\|", link.left)[0]):
                self._random.setdefault(name, entry)
        if link.relation not in ("=", r"\equiv") or entry.cue is Cue.SOLVE:
            return
        sources = self._names(link.right, with_subscripts=True) - self._bound(link.right)
        if head := self.names.scope.head(link.left):
            own = _spellings(head.name)
            self._add(own, _Tie(entry, sources | set(head.parameters), True))
            self._add(sources, _Tie(entry, {f"={name}" for name in own}, is_laid_down))
        elif rate := _RATE.fullmatch(link.left):
            moving = self.names.scope.head(rate[1])
            if moving and link.right != "0":
                self._add(_spellings(moving.name), _Tie(entry, self._names(rate[2]), True))
        elif is_stated:
            sources |= self._names(link.left)
            self._add(sources, _Tie(entry, sources, is_laid_down))

    def _bound(self, text: str) -> set[str]:
        """The variables that a formula sums, integrates, averages or optimises over."""
        names = [*_BOUND.findall(text), *(_DIFFERENTIAL.findall(text) if r"\int" in text else ())]
        bound = set[str]().union(*map(self._names, names))
        with suppress(Unread):
            term = self.names.scope.term(text)
            if _MOMENT.match(text) and term.op in ("apply", "expect", "named"):
                return bound | self._random.keys()
            bound -= {letter.data for letter in term.free if not is_opaque(term)}
        return bound

    def _add(self, names: Set[str], tie: _Tie) -> None:
        for name in names:
            self._ties[name].append(tie)

    def _names(self, text: str, with_subscripts: bool = False) -> set[str]:
        mentioned = self.names.scope.mentions(text)
        below = {letter for name in mentioned for letter in subscript_letters(name)} if with_subscripts else set()
        return below.union(*map(_spellings, mentioned))

    def _held_under(self, binder: Term, entry: Entry, fact: Fact) -> Iterator[Held]:
        body, variable = binder.args[:2]
        fixed = {part.data for part in body.free & fact.free if part.op == "symbol" and part is not variable}
        fixed |= {f"{part.data}_" for part in t.subterms(body) if part.op == "item" and variable not in part.free}
        is_mean = binder.op == "expect" and not self._states_each_law(entry, fact)
        if is_mean and (law := self._laws.get(variable.data)) and self._differs(law, variable.data):
            yield Held(variable.data, "", law, has_other_law=True)
        limits = letters(*binder.args[2:])
        for bound in self._bounds[entry.display.part, variable.data][-_MAX_TIES:] if binder.op in _SWEEPS else ():
            is_event = binder.op == "expect" and variable.data in self._names(bound.entry.link.left)  # as z > a is
            if (
                not is_event
                and self._is_in_force(bound.entry, entry)
                and not self._is_given(bound.entry, variable.data)
            ):
                yield from (Held(name, variable.data, bound.entry) for name in sorted(fixed & bound.sources - limits))
        for letter in sorted(fixed):
            if is_mean and letter in self._random:
                yield Held(letter, "", self._random[letter])
            for source, tie in self._sources(letter, entry, variable not in body.free):
                if is_mean and source in self._random:
                    yield Held(letter, "", tie.entry)
                elif source == variable.data or (source == f"={variable.data}" and binder.op == "diff"):
                    is_data = binder.op == "diff" and variable in body.free and self._has_noise(tie.entry, fixed)
                    yield Held(letter, variable.data, tie.entry, is_data)

    def _differs(self, law: Entry, letter: str) -> bool:
        """Whether the row gives the letter another Gaussian than the hypotheses do."""
        scope, mean = self.names.scope.copy(), rf"\mathbb{{E}}[{letter}]"
        with suppress(Unread):
            given = scope.term(mean)
            scope.give(law.link.text)
            return (stated := scope.term(mean)).op == "expect" and stated is not given
        return False

    def _states_each_law(self, entry: Entry, fact: Fact) -> bool:
        """A mean over x ∼ N(0, 1) leaves any other letter fixed, random or not."""
        text = " ".join([entry.link.text, *(meaning.entry.link.right for meaning in self.names.behind(fact))])
        return 0 < len(_MOMENT.findall(text)) <= text.count(r"\sim")

    def _sources(self, letter: str, entry: Entry, weak_too: bool) -> Iterator[tuple[str, _Tie]]:
        """What a letter moves with, each with the first tie on the way. `=z` says that it is in a formula for z."""
        waiting: list[tuple[str, _Tie | None]] = [(letter, None)]
        seen = {(letter, False)}
        while waiting:
            name, through = waiting.pop()
            found = [(source, through) for source in self._known_sources(name)]
            for tie in self._ties.get(name, [])[-_MAX_TIES:]:
                if (
                    (tie.is_firm or weak_too)
                    and self._is_in_force(tie.entry, entry)
                    and not self._is_given(tie.entry, name)
                ):
                    found += [(source, through or tie) for source in sorted(tie.sources)]
            for source, first in found:
                if (source, first is not None) not in seen:
                    seen.add((source, first is not None))
                    waiting.append((source, first))
                    if first:
                        yield source, first

    def _is_in_force(self, other: Entry, entry: Entry) -> bool:
        if other.is_supposed:
            return other in entry.suppositions
        return other is not entry and other not in self._settled

    def _is_given(self, other: Entry, name: str) -> bool:
        """The user has made it a hypothesis, so the checker knows of it."""
        is_equation = not _ORDER.fullmatch(other.link.relation)
        facts = (premise.fact for premise in self.names.knowledge.about(name.rstrip("_")))
        given = {fact[1:] for fact in facts if (fact.relation == "=") == is_equation}
        with suppress(Unread):
            sides = self.names.read(other.link.text).facts[0][1:] if given else ()
            return sides in given or sides[::-1] in given
        return False

    def _known_sources(self, name: str) -> list[str]:
        """Through a definition, or a hypothesis that gives the letter a formula."""
        if meaning := self.names.meanings.get(name):
            return sorted(letters(meaning.body))
        facts = (premise.fact for premise in self.names.knowledge.about(name.rstrip("_")))
        formulas = (right for relation, left, right in facts if relation == "=" and left.data == name.rstrip("_"))
        return sorted(letters(*formulas))

    def _has_noise(self, entry: Entry, fixed: Set[str]) -> bool:
        noise = self.names.scope.head(entry.link.right.rpartition("+")[2]) if "+" in entry.link.right else None
        if noise is None or not fixed.isdisjoint(_spellings(noise.name)):
            return False
        return noise.name in self._random or core(noise.name) in _NOISE


def _is_moment_of_a_name(text: str) -> bool:
    r"""Whoever assumes something of E[y] or Var(y) takes y for random."""
    return bool(_MOMENT.search(text[:20]) and re.search(r"[(\[] ?(\\[a-z]+|\w)(_\w)?(\^2)? ?(\\right)?[)\]]$", text))


def _spellings(name: str) -> set[str]:
    """x_i is a symbol, or a member of the family `x_`, or an entry of x."""
    base, _, subscript = name.partition("_")
    if not subscript:
        return {name, f"{name}_"}
    is_index = set(subscript) <= set("{},ijk")
    return {name, f"{base}_", *([base] if is_index else [])}
