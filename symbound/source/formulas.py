"""One formula's tokens, up to what closes it, with the numbers of its rows and without its boxes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from symbound.source.blocks import Number
from symbound.source.counters import Counters
from symbound.source.lexer import PARAGRAPH, Token
from symbound.source.macros import Macros
from symbound.source.standard import DISPLAYS, NUMBERED, NUMBERED_ROWS

HEADINGS = {r"\part", r"\chapter", r"\section", r"\subsection", r"\subsubsection"}
# The forms that open a display, with its environment, and those that close one.
OPENERS = {
    form: name + star
    for name in DISPLAYS
    for star in ("", "*")
    for form in (rf"\begin{{{name}{star}}}", f"\\{name}{star}")
}
CLOSERS = {r"\]", *(form for name in OPENERS.values() for form in (rf"\end{{{name}}}", rf"\end{name}"))}
RELATIONS = {"=", "<", ">", r"\le", r"\leq", r"\ge", r"\geq"}

_ARGUMENTS = {
    **{rf"\{size}{name}": 2 for size in ("", "d", "t") for name in ("frac", "binom")},
    **dict.fromkeys((r"\cfrac", r"\nicefrac", r"\sfrac", r"\overset", r"\underset", r"\stackrel"), 2),
    **{f"\\{name}": 1 for name in ("mathbf", "mathrm", "mathcal", "mathbb", "mathsf", "boldsymbol", "bm", "text")},
    **{
        f"\\{name}": 1
        for name in (
            "hat",
            "tilde",
            "widehat",
            "widetilde",
            "bar",
            "vec",
            "dot",
            "underline",
            "underbrace",
            "boxed",
            "phantom",
        )
    },
}
_EMPTY_ROW = re.compile(r"\*?(\[[^]]*\]|\\displaybreak|\\(short)?intertext)*")
_BOXES = {r"\mbox", r"\hbox", r"\text", r"\textrm", r"\textnormal"}
_NO_WORDS_IN = {r"\ensuremath", r"\color", r"\textcolor", r"\hspace", r"\vspace", r"\label"}
_NO_WORDS = {" ", "~", ",", ".", ";", r"\,", r"\;", "\\ ", r"\quad", r"\centering", r"\displaystyle", *_NO_WORDS_IN}
_NO_WORDS |= {r"\tiny", r"\scriptsize", r"\footnotesize", r"\small", r"\normalsize", r"\large", r"\Large", PARAGRAPH}


class Formula(NamedTuple):
    tokens: list[Token]
    numbers: list[Number]
    is_closed: bool


class FormulaReader:
    """Without a closer it reads to the end of the source, and its definitions stay in force, as in MathJax."""

    def __init__(self, macros: Macros, counters: Counters, closer: str = "", environment: str = "") -> None:
        self.macros, self.counters, self.closer = macros, counters, closer
        self.is_inline = closer in ("$", r"\)", r"\end{math}")
        self._has_rows = environment.rstrip("*") in NUMBERED_ROWS
        self._numbers_all = self._is_numbered = environment in NUMBERED
        self._tokens: list[Token] = []
        self._numbers: list[Number] = []
        self._wanted: list[int] = []  # for each argument still to come, how many braces are round it
        self._start = ""  # of the row, without what is in braces
        self._row = self._braces = self._environments = 0

    def read(self) -> Formula:
        macros = self.macros
        depth, doubts, mode = len(macros.groups), macros.doubts, macros.mode
        macros.mode = "inline" if self.is_inline else "display"
        if self.closer:
            macros.enter_group("$")
        is_closed = not self.closer
        while token := self._next():
            if self.closer and (end := self._ends(token)) is not None:
                if is_closed := end:
                    self._end_row(token)
                else:
                    macros.stream.push([token])
                break
            doubt = macros.doubt
            self._add(token._replace(fault=doubt.reason) if doubt and doubt.number > doubts else token)
        macros.close_groups(depth)
        macros.mode = mode
        return Formula(_without_boxes(self._tokens), self._numbers, is_closed)

    def _next(self) -> Token | None:
        """A macro that is the argument of a command such as \\frac is all of it, though it has no braces."""
        stream, wanted = self.macros.stream, self._wanted
        while wanted and wanted[-1] > self._braces:
            wanted.pop()
        if wanted and wanted[-1] == self._braces and (following := stream.peek()):
            wanted.pop()
            stream.visible()
            macro = None if following.final else self.macros.table.get(following.text)
            is_whole = macro and len(macro.body) > 1 and not macro.parameters
            stream.push(
                [following._replace(text=text) for text in ("{", following.text, "}")] if is_whole else [following]
            )
        if (token := self.macros.next()) and token.text in _ARGUMENTS:
            wanted += [self._braces] * _ARGUMENTS[token.text]
        return token

    def _ends(self, token: Token) -> bool | None:
        """True for the closer, and False for what shows that there is none."""
        text, closer = token.text, self.closer
        if len(text) == 1 and text not in "$}":
            return None
        if self.is_inline:
            if self._braces <= 0 and text in (closer, "}", r"\)"):
                return text != "}"
        elif text == "$":
            return True if self._braces <= 0 and self.macros.stream.accept("$", spaces=False) else None
        elif text == closer or (self._environments <= 0 and text in CLOSERS):
            return True
        is_nested = text in OPENERS and closer not in ("$$", r"\]")
        is_outer = self._environments <= 0 and text.startswith(r"\end{")
        is_apart = text == PARAGRAPH and (self.is_inline or closer == "$$")
        return False if is_nested or is_outer or is_apart or text in (r"\[", r"\end{document}", *HEADINGS) else None

    def _add(self, token: Token) -> None:
        text, tokens = token.text, self._tokens
        if self._braces <= 0 and len(self._start) < 200 and text not in ("{", " ", PARAGRAPH):
            self._start += text
        if len(text) <= 1:
            self._braces += (text == "{") - (text == "}")
            tokens.append(token._replace(fault="") if token.fault and text == " " else token)
            return
        is_outside = self._braces <= 0 and self._environments <= 0
        if text.startswith((r"\begin{", r"\end{")):
            command, brace, name = text.partition("{")
            self._environments += 1 if command == r"\begin" else -1
            tokens += [token._replace(text=part) for part in (command, brace, *name)]
        elif text == r"\@numbered":
            self._is_numbered = True
        elif text in (r"\intertext", r"\shortintertext"):
            if not _EMPTY_ROW.fullmatch(self._start) and self._has_rows and is_outside:
                self._add(token._replace(text=r"\\"))
            tokens.append(token)
        elif not text.startswith((r"\begin:", r"\end:")):
            tokens.append(token)
            if text in (r"\tag", r"\nonumber", r"\notag"):
                self._is_numbered = False
            elif text == r"\\" and self._has_rows and is_outside:
                self._end_row(token)

    def _end_row(self, token: Token) -> None:
        if self._is_numbered and (number := self.counters.next_equation(token)):
            self._numbers.append(Number(self._row, len(self._tokens), number))
        self._row, self._start, self._is_numbered = len(self._tokens), "", self._numbers_all


@dataclass
class _Box:
    marks: list[int]  # where its commands and dollar signs stand
    depth: int
    in_formula: bool = False
    has_formula: bool = False
    has_words: bool = False


def is_all_words(tokens: Sequence[Token]) -> bool:
    """Whether boxes with words are all that a display has, with a relation inside one of them."""
    braces, last, has_relation = 0, "", False
    for token in tokens:
        text = token.text
        if braces:
            has_relation |= text in RELATIONS
        elif text not in _NO_WORDS and text not in _BOXES and text not in "{}":
            return False
        braces += (text == "{" and (braces > 0 or last in (*_BOXES, r"\label"))) - (text == "}" and braces > 0)
        last = last if text == " " else text
    return has_relation


def _without_boxes(tokens: list[Token]) -> list[Token]:
    """A box that holds mathematics and no words prints only that, so its command and its dollar signs become blanks."""
    around: list[_Box | None] = [None]  # for each open brace, the box whose text it is in
    last = 0
    for at, token in enumerate(tokens):
        text, box = token.text, around[-1]
        in_text = box is not None and not box.in_formula
        if text == "{":
            before = tokens[last].text
            if box and in_text:
                box.has_formula |= before == r"\ensuremath"
                around.append(None if before in _NO_WORDS_IN else box)
            else:
                around.append(_Box([last], len(around)) if before in _BOXES else None)
        elif text == "}" and len(around) > 1:
            around.pop()
            if box and box.depth == len(around) and box.has_formula and not box.has_words:
                for mark in box.marks:
                    tokens[mark] = tokens[mark]._replace(text=" ")
        elif box and (text in ("$", r"\(", r"\)") or (in_text and text in _BOXES)):
            box.marks.append(at)
            if text not in _BOXES:
                box.in_formula, box.has_formula = in_text, True
        elif box and in_text and text not in _NO_WORDS:
            box.has_words = True
        last = last if text == " " else at
    return tokens
