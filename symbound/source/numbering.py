"""The numbers that LaTeX would print beside equations."""

from string import ascii_lowercase, ascii_uppercase

from symbound.source.blocks import Number
from symbound.source.lexer import Token

NUMBERED_ROWS = {"align", "alignat", "flalign", "gather", "eqnarray", "IEEEeqnarray"}
DISPLAYS = {*NUMBERED_ROWS, "equation", "multline", "displaymath", "dmath"}
LAYOUTS = {*DISPLAYS, "split", "aligned", "alignedat", "gathered", "multlined", "subequations"}

LEVELS = ("chapter", "section", "subsection")


class Numbering:
    def __init__(self) -> None:
        self.counters = dict.fromkeys((*LEVELS, "equation"), 0)
        self.within = ""  # the counter whose number comes before an equation's
        self.known = True  # False once the author has a scheme of their own
        self._in_appendix = False
        self._parent: str | None = None  # inside `subequations`
        self._letters = 0

    def start(self, level: str) -> None:
        if level in LEVELS:
            self.counters[level] += 1
            self.counters.update(dict.fromkeys(LEVELS[LEVELS.index(level) + 1 :], 0))
            if self.within in LEVELS[LEVELS.index(level) :]:
                self.counters["equation"] = 0

    def start_appendix(self) -> None:
        self._in_appendix = True
        self.counters.update(dict.fromkeys(LEVELS, 0))

    def start_subequations(self) -> None:
        self._parent, self._letters = self._next(), 0

    def end_subequations(self) -> None:
        self._parent = None

    def assign(self, environment: str, tokens: list[Token]) -> list[Number]:
        if environment not in (*NUMBERED_ROWS, "equation", "multline", "dmath"):
            return []
        ends, depth = [0], 0
        for at, token in enumerate(tokens if environment in NUMBERED_ROWS else ()):
            depth += (token.text in ("{", r"\begin")) - (token.text in ("}", r"\end"))
            if depth == 0 and token.text == r"\\":
                ends.append(at + 1)
        numbers = [
            Number(start, end, self._next())
            for start, end in zip(ends, [*ends[1:], len(tokens)], strict=True)
            if not any(token.text in (r"\tag", r"\nonumber", r"\notag") for token in tokens[start:end])
        ]
        return numbers if self.known else []

    def _next(self) -> str:
        if self._parent is not None:
            self._letters += 1
            return self._parent + ascii_lowercase[(self._letters - 1) % 26]
        self.counters["equation"] += 1
        levels = LEVELS[: LEVELS.index(self.within) + 1] if self.within in LEVELS else ()
        counts = [self.counters[level] for level in levels if level != "chapter" or self.counters[level]]
        parts = [str(count) for count in counts]
        if self._in_appendix and counts:
            parts[0] = ascii_uppercase[(counts[0] - 1) % 26]
        return ".".join([*parts, str(self.counters["equation"])])
