r"""Labels, and the `\ref` and `\eqref` that take the place of the author's own numbers."""

import re
import unicodedata
from collections.abc import Sequence

from symbound.export.prose import Links, prose

from .outline import KINDS, NUMBERED, Unit

_PREFIXES = {"theorem": "thm", "lemma": "lem", "corollary": "cor", "proposition": "prop", "assumption": "asm"}
_PLURALS = {f"{kind.title()}s".replace("ys", "ies"): kind.title() for kind in (*KINDS, "assumption")}
_NUMBER = r"[0-9]+(?:\.[0-9]+)*"
_HEADING = re.compile(rf"(?:{NUMBERED.pattern}|({'|'.join(KINDS)}|assumption))\s*(?:[:.]\s+(.*)|\((.*)\))?", re.I)


def slug(words: str, most: int = 3) -> str:
    plain = unicodedata.normalize("NFKD", words.replace("Ø", "O").replace("ø", "o")).encode("ascii", "ignore").decode()
    return "-".join(word[:20] for word in re.findall(r"[a-z0-9]+", plain.lower().replace("'", ""))[:most])


def unique(wanted: str, taken: set[str]) -> str:
    name = next(name for n in range(1, len(taken) + 2) if (name := wanted + f"-{n}" * (n > 1)) not in taken)
    taken.add(name)
    return name


class References:
    """`prefix` keeps the labels apart from those of the document that takes them in."""

    def __init__(self, units: Sequence[Unit], prefix: str) -> None:
        self.prefix, self._units = prefix, list(units)
        self.environments: dict[Unit, str] = {}
        self.titles: dict[Unit, str] = {}
        self.numbered = {unit for unit in units if unit.first.equation}  # grows as displays are referred to
        self.mentioned: set[Unit] = set()  # by the text since this was last cleared
        self._labels: dict[tuple[str, Unit], str] = {}
        self._taken: set[str] = set()
        self._equations = {f"({n})": unit for unit in units for n in (unit.first.equation, unit.first.number) if n}
        self._equations |= {rf"\eqref {u.first.equation}": u for u in units if u.first.equation}  # in a document
        self._results: dict[str, Unit] = {}
        self._name_results([unit for unit in units if unit.kind in ("theorem", "cited") or unit.is_assumption])
        names = "|".join(map(re.escape, sorted({*self._equations, *self._results}, key=len, reverse=True))) or "(?!)"
        several = rf"({'|'.join(_PLURALS)}) {_NUMBER}(?:(?:,| and|, and| to) {_NUMBER})+"
        self._pattern = re.compile(rf"(?<![\w)])(?:{names}|{several}|⟦([0-9]+)⟧)(?!\w|\.[0-9])")

    def _name_results(self, results: list[Unit]) -> None:
        has_numbers = any(unit.kind == "theorem" and NUMBERED.fullmatch(unit.name) for unit in results)
        for unit in results:
            default = {"cited": "fact", "hypothesis": "assumption"}.get(unit.kind)
            kind, title = default or ("proposition" if has_numbers else "theorem"), unit.name
            if heading := _HEADING.fullmatch(unit.name):
                kind, title = (heading[1] or heading[3]).lower(), heading[4] or heading[5] or ""
                self._results |= {f"{word} {heading[2]}": unit for word in (kind, kind.title()) if heading[1]}
            elif NUMBERED.match(unit.name) or (unit.kind == "cited" and " " in unit.name):
                self._results[unit.name] = unit
            self.environments[unit], self.titles[unit] = kind, "" if title == f"({unit.first.equation})" else title
        for unit in reversed(results):  # a section called "Lemma 1" may hold nothing but a cited result
            section = NUMBERED.fullmatch(unit.first.section)
            if section and unit.kind == "cited" and section[0] not in self._results:
                self._results[section[0]], self.environments[unit] = unit, section[1].lower()

    def label(self, unit: Unit, of_equation: bool = False) -> str:
        kind = "eq" if of_equation else _PREFIXES.get(self.environments[unit], "fact")
        if (kind, unit) not in self._labels:
            name = slug(of_equation and unit.first.equation or unit.name) or "x"
            self._labels[kind, unit] = unique(f"{kind}:{self.prefix}:{name}", self._taken)
        return self._labels[kind, unit]

    def equation(self, unit: Unit) -> str:
        self.numbered.add(unit)
        return rf"\eqref{{{self.label(unit, of_equation=True)}}}"

    def to(self, unit: Unit) -> str:
        if unit not in self.environments:
            return self.equation(unit)
        return rf"{self.environments[unit].title()}~\ref{{{self.label(unit)}}}"

    def place(self, unit: Unit) -> str:
        """A stand-in for a reference, to put into text that `prose` has yet to set."""
        return f"⟦{self._units.index(unit)}⟧"

    def prose(self, sentences: str) -> str:
        return prose(sentences, Links(self._pattern, self._linked))

    def title(self, unit: Unit) -> str:
        """That of "Theorem 2 without Assumption 1" refers to both of those, and not to itself."""
        title = self.titles[unit]
        if start := NUMBERED.match(title):
            return f"{self.prose(start[0])} {self.prose(title[start.end() :])}".replace(" ,", ",")
        return prose(title) if title in self._results else self.prose(title)

    def _linked(self, match: re.Match[str]) -> str:
        if match[2]:
            return self.to(self._units[int(match[2])]) if int(match[2]) < len(self._units) else prose(match[0])
        if match[1]:
            return re.sub(_NUMBER, lambda number: self._number(f"{_PLURALS[match[1]]} {number[0]}"), match[0])
        unit = self._equations.get(match[0]) or self._results[match[0]]
        self.mentioned.add(unit)
        if match[0] in self._equations:
            return self.equation(unit)
        return self.to(unit) if NUMBERED.match(match[0]) else f"{prose(match[0])} ({self.to(unit)})"

    def _number(self, name: str) -> str:
        if name not in self._results:
            return name.partition(" ")[2]
        self.mentioned.add(self._results[name])
        return rf"\ref{{{self.label(self._results[name])}}}"
