"""The hypotheses that a document's steps suggest, made to fit together so that all of them can be pasted."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from symbound.certificates.cache import Cache
from symbound.elaborate.document.environment import Environment
from symbound.elaborate.document.given import assuming
from symbound.elaborate.scope import Scope
from symbound.errors import InputError
from symbound.source.blocks import Document, Given, Math
from symbound.source.lexer import Token, join
from symbound.steps import Step
from symbound.syntax.formulas import Formula, parse, standing_alone
from symbound.verdict import Status
from symbound.witness import has_model

_DECLARATION = re.compile(r"(?P<letter>.+?) \\in \\mathbb\{R\}(?:\^\{(?P<sizes>.+)\})?")
_UNNAMED_SIZE = re.compile(r"[mn]_\{.+\}")
_RELATION = re.compile(r"(:?=|[<>]|\\(?:[lg]eq?|succ(?:eq)?|prec(?:eq)?|sim|in)(?![a-z]))")
_LAYOUT = re.compile(r"\\(?:left|right|[bB]igg?[lr]?|q?quad)(?![a-z])|\\[,;:! ]|[\s&{}]|[.,]\s*$")
_Size = tuple[int, str]  # the step that made up its name, or -1 for one that the document has


def fitted(steps: list[Step], document: Document, given: Sequence[str], cache: Cache) -> list[Step]:
    """A step loses its suggestions if they clash with others, or would spoil another step."""
    if not any(step.verdict.suggested_givens for step in steps):
        return steps
    claimed = {_outline(step.latex) for step in steps if step.verdict.status is Status.OPEN}
    shapes = _Shapes(steps)
    wanted = {}
    for number, step in enumerate(steps):
        lines = step.verdict.suggested_givens
        is_assumed = not claimed.isdisjoint(_outline(line) for line in lines if not _declared(line))
        hides_bars = any(line.startswith("|") for line in filter(_declared, lines))  # |B| would stop being det B
        if number in shapes.agreeing and not (is_assumed or hides_bars):
            wanted[number] = list(map(shapes.respelled, lines))
    trial = _Trial(document, given, cache)
    groups = trial.accepted([], list(dict.fromkeys(map(tuple, wanted.values()))))
    others = [step for n, step in enumerate(steps) if tuple(wanted.get(n, ())) not in groups]
    kept = set(trial.harmless_to(others, groups))
    return [
        _suggesting(step, lines if (lines := tuple(wanted.get(number, ()))) in kept else ())
        for number, step in enumerate(steps)
    ]


def _suggesting(step: Step, lines: tuple[str, ...]) -> Step:
    if lines == step.verdict.suggested_givens:
        return step
    return replace(step, verdict=replace(step.verdict, suggested_givens=tuple(dict.fromkeys(lines))))


def _outline(latex: str) -> frozenset[str]:
    """The sides of a relation, whatever their order and layout."""
    return frozenset(_LAYOUT.sub("", side) for side in _RELATION.split(latex)[::2])


def _declared(line: str) -> tuple[str, list[str]] | None:
    match = _DECLARATION.fullmatch(line)
    return (match["letter"], match["sizes"].split(r" \times ") if match["sizes"] else []) if match else None


class _Shapes:
    """One shape for each letter. Each step makes up its own names for sizes, and these are unified."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self._steps = steps
        self._same: dict[_Size, _Size] = {}
        self._of: dict[str, list[_Size]] = {}
        self._names: dict[_Size, str] = {}
        waiting = [number for number, step in enumerate(steps) if step.verdict.suggested_givens]
        votes = Counter((letter, len(sizes)) for number in waiting for letter, sizes in self._declarations(number))

        def least_support(number: int) -> int:
            return min((votes[letter, len(sizes)] for letter, sizes in self._declarations(number)), default=0)

        # Where steps disagree on a letter, the shape that most of them guess goes first.
        self.agreeing = set(filter(self._unify, sorted(waiting, key=least_support, reverse=True)))
        for number, step in enumerate(steps):  # what is proved should stay well-formed
            if step.verdict.certificate:
                self._unify(number)

    def respelled(self, line: str) -> str:
        if not (declared := _declared(line)):
            return line
        sizes = r" \times ".join(map(self._name, self._of[declared[0]]))
        return rf"{declared[0]} \in \mathbb{{R}}" + f"^{{{sizes}}}" * bool(sizes)

    def _declarations(self, number: int) -> Iterator[tuple[str, list[_Size]]]:
        verdict = self._steps[number].verdict
        for letter, sizes in filter(None, map(_declared, verdict.suggested_givens or verdict.inferred)):
            yield letter, [(number if _UNNAMED_SIZE.fullmatch(size) else -1, size) for size in sizes]

    def _root(self, size: _Size) -> _Size:
        while size in self._same:
            size = self._same[size]
        return size

    def _unify(self, number: int) -> bool:
        """Nothing changes if it fails."""
        before = dict(self._same), dict(self._of)
        for letter, sizes in self._declarations(number):
            known = self._of.setdefault(letter, sizes)
            if len(known) != len(sizes) or not all(map(self._equate, known, sizes)):
                self._same, self._of = before
                return False
        return True

    def _equate(self, one: _Size, other: _Size) -> bool:
        older, newer = sorted([self._root(one), self._root(other)])
        if older != newer and newer[0] >= 0:
            self._same[newer] = older
        return older == newer or newer[0] >= 0

    def _name(self, size: _Size) -> str:
        number, name = root = self._root(size)
        if root not in self._names:
            is_taken = number >= 0 and name in self._names.values()
            self._names[root] = f"n_{{{len(self._names) + 1}}}" if is_taken else name
        return self._names[root]


class _Trial:
    """Reads suggestions as it would read them after `--given`."""

    def __init__(self, document: Document, given: Sequence[str], cache: Cache) -> None:
        self._document, self._given, self._cache = document, given, cache
        runs: list[list[Formula]] = [[]]  # the comments between one formula and the next
        for block in document.blocks:
            if isinstance(block, Given):
                runs[-1].append(_formula(block.tokens))
            elif isinstance(block, Math) and not block.is_inline and (runs[-1] or len(runs) == 1):
                runs.append([])
        self._opening, self._later = runs[0], list(filter(None, runs[1:]))
        self._scopes: dict[tuple[Formula, ...], Scope] = {}
        self._formulas: dict[str, Formula] = {}

    def accepted(self, before: list[tuple[str, ...]], groups: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
        """`before`, and as many of `groups` as can be added in order."""
        if not groups or self._fit([line for group in (*before, *groups) for line in group]):
            return [*before, *groups]
        if len(groups) == 1:
            return before
        middle = len(groups) // 2
        return self.accepted(self.accepted(before, groups[:middle]), groups[middle:])

    def harmless_to(self, steps: Sequence[Step], groups: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
        """Without those that declare a letter so that one of these steps cannot be read, or its shapes do not fit."""
        lines = dict.fromkeys(line for group in groups for line in group if _declared(line))
        for step in steps if lines else ():
            if step.verdict.status in (Status.UNREAD, Status.MALFORMED):
                continue
            formula = step.latex.replace(":=", "=").replace("=:", "=")
            with suppress(InputError):
                mentions = self._mentions(formula)
                own = [line for line in lines if not mentions.isdisjoint(self._letters(line))]
                if not own or self._reads(formula, lines) or not self._reads(formula, []):
                    continue
                own.sort(key=lambda line: sum(line in group for group in groups))
                kept = [line for line in lines if line not in own]
                for line in reversed(own):  # the one that most steps ask for first
                    kept += [line] * self._reads(formula, [*kept, line])
                groups = [group for group in groups if all(x in kept for x in group if x in own)]
                lines = dict.fromkeys(line for group in groups for line in group if line in lines)
        return groups

    def _letters(self, line: str) -> tuple[str, ...]:
        return self._read(line.partition(r" \in ")[0]).mentions

    def _mentions(self, formula: str) -> set[str]:
        return set(
            self._cache.remembered(["mentions", formula], lambda: "\n".join(parse(formula).mentions)).split("\n")
        )

    def _reads(self, formula: str, lines: Iterable[str]) -> bool:
        def answer() -> str:
            try:
                if hypotheses not in self._scopes:
                    self._scopes[hypotheses] = Scope().given(hypotheses)[0]
                readings = self._scopes[hypotheses].senses(parse(formula), {}).readings.values()
            except (InputError, RecursionError):
                return ""
            return "yes" * all(not one.mismatch and all(fact.fits for fact in one.facts) for one in readings)

        with suppress(InputError, RecursionError):
            hypotheses = (*map(self._read, (*self._given, *lines)), *self._opening)
            return bool(self._cache.remembered(["reads", formula, *map(str, hypotheses)], answer))
        return False

    def _fit(self, lines: list[str]) -> bool:
        try:
            formulas = list(map(self._read, dict.fromkeys([*self._given, *lines])))
            env = Environment(Scope())
            for hypotheses in ([*formulas, *self._opening], *self._later):
                env = assuming(env, dict.fromkeys(hypotheses, ""), [], -1)
            if all(map(_declared, lines)):
                return True
            _, premises = Scope().given([*formulas, *self._opening])
        except InputError:
            return False
        return has_model([premise.fact for premise in premises]) is not False

    def _read(self, line: str) -> Formula:
        if line not in self._formulas:
            self._formulas[line] = _formula(self._document.expand(line, "--given"))
        return self._formulas[line]


def _formula(tokens: Sequence[Token]) -> Formula:
    return standing_alone(tokens, join(token.text for token in tokens))
