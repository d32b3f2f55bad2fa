"""What a step takes from the text round it: its lines, its theorem or proof, and a comment that silences it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from symbound.prose.structure import Role, role, structured
from symbound.source.blocks import Block, Boundary, Document, Ignore, Math
from symbound.steps import UNKNOWN_COMMAND, Step, check_codes

MOST_LINES = 200  # of an excerpt
_DELIMITER_LINES = 2  # between a display's tokens and its first or last delimiter
_MACROS = r"; if it is a macro, define it with \newcommand in the document, or give its file with --macros"


class _Display(NamedTuple):
    file: str
    first: int  # line
    last: int
    block: str

    def distance(self, line: int) -> int:
        return max(self.first - line, line - self.last, 0)


class Places:
    def __init__(self, document: Document) -> None:
        self._sources = document.sources
        self._blocks: dict[tuple[str, int], str] = {}
        displays: dict[str, list[_Display]] = defaultdict(list)
        for display in _displays(structured(document.blocks)):
            displays[display.file].append(display)
            self._blocks |= {(display.file, line): display.block for line in range(display.first, display.last + 1)}
        self._ignores: dict[tuple[str, int], list[Ignore]] = defaultdict(list)
        for ignore in document.ignores:
            check_codes(ignore.codes, str(ignore.place))
            for line in _lines_meant(ignore.line, displays[ignore.place.file]):
                self._ignores[ignore.place.file, line].append(ignore)

    def placed(self, step: Step) -> Step:
        verdict, lines = step.verdict, range(step.line, (step.end_line or step.line) + 1)
        if UNKNOWN_COMMAND.search(verdict.message):
            verdict = replace(verdict, message=verdict.message + _MACROS)
        # An error is certain, so a comment must name it.
        ignored = verdict.severity is not None and any(
            verdict.code in ignore.codes if ignore.codes else verdict.severity == "warning"
            for line in lines
            for ignore in self._ignores.get((step.file, line), ())
        )
        source = self._sources.get(step.file)
        excerpt = tuple(map(source.line, lines[:MOST_LINES])) if source and step.column else ()
        block = self._blocks.get((step.file, step.line), "")
        return replace(step, verdict=verdict, excerpt=excerpt, block=block, ignored=ignored)


def _lines_meant(line: int, displays: Sequence[_Display]) -> range:
    """A comment about a delimiter, such as `\\begin{align}`, is about the whole display."""
    nearest = min(displays, key=lambda display: (display.distance(line), display.last < line), default=None)
    if nearest and 0 < nearest.distance(line) <= _DELIMITER_LINES:
        return range(nearest.first, nearest.last + 1)
    return range(line, line + 1)


def _displays(blocks: Sequence[Block]) -> Iterator[_Display]:
    titles, seen = [""], defaultdict[str, dict[int, int]](dict)
    for block in blocks:
        if isinstance(block, Boundary) and block.opens:
            count = seen[block.kind].setdefault(block.number, len(seen[block.kind]) + 1)
            # The count tells one proof from the next. It is not LaTeX's number, so it is not written as one.
            title = f"{block.kind.capitalize()} #{count}"
            titles.append(titles[-1] if role(block.kind) is Role.OTHER else title)
        elif isinstance(block, Boundary):
            del titles[max(1, len(titles) - 1) :]
        elif isinstance(block, Math) and not block.is_inline:
            tokens = [token for token in block.tokens if token.text.strip()]
            if own := [token for token in tokens if token.source is tokens[0].source]:
                first, last = (end(own, key=lambda token: token.start).place for end in (min, max))
                yield _Display(first.file, first.line, last.line, titles[-1])
