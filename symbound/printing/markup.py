"""From LaTeX to boxes, for names and for formulas that come as text. Only listed commands pass, so it is also the
filter that keeps a user's `\\input` or `<script>` from reaching a document as anything but text."""

import re
from collections.abc import Sequence

from .alphabet import ACCENTS, COMMANDS, FONTS, FUNCTIONS, LETTERS, SIGNS, SPACES
from .boxes import (
    COMMA,
    MINUS,
    NEGATIVE,
    PLUS,
    PRIME,
    THIN,
    TIMES,
    Box,
    Fence,
    Glyph,
    Quotient,
    Root,
    Script,
    Styled,
    head_of,
    is_kind,
    items_of,
    row,
)

HOLE = "□"
DEEPEST = 40
_TOKEN = re.compile(
    r"\\(?:text(?:rm|bf|it|sf|up)?|operatorname)\{[A-Za-z0-9 .,:+()/-]*\}|\\[A-Za-z]+|\\.|:=|\S", re.DOTALL
)
_RELATIONS = "=<>∈∉∼≤≥≠≻⪰≺⪯≈≡∝→←⇒⇐⇔↦⊂⊆≪≫∣"
_OPERATORS = "⋅×±∓∖∪∩⊗⊕⊙∧∨"
_CLOSERS = {"(": ")", "[": "]", r"\lvert": r"\rvert", r"\lVert": r"\rVert", r"\{": r"\}"}
_DELIMITERS = (*_CLOSERS, *_CLOSERS.values(), "|", r"\|", ".", r"\langle", r"\rangle")
_DIFFERENTIAL = Styled(r"\mathrm", Glyph("d", "d"))
_SYNONYMS = {r"\dfrac": r"\frac", r"\tfrac": r"\frac", r"\bm": r"\boldsymbol", r"\dots": r"\ldots"}


class _NotMathematics(Exception):
    pass


def spelled(text: str) -> str:
    """With commands in place of Greek letters and other signs."""
    return "".join(c if c.isascii() or c not in COMMANDS else COMMANDS[c] + " " for c in text).strip()


def parse(latex: str, fillers: Sequence[Box] = (), *, spaced: bool = False) -> Box | None:
    """The layout, with `fillers` in the holes; None if anything is unknown. `spaced`: it is a formula, not a name."""
    parser = _Parser(latex, fillers, spaced)
    try:
        box = parser.sequence()
    except _NotMathematics:
        return None
    return box if items_of(box) and not parser.tokens else None


class _Parser:
    def __init__(self, latex: str, fillers: Sequence[Box], spaced: bool) -> None:
        tokens = _TOKEN.findall(spelled(latex).replace(r"\not\in", r"\notin"))
        self.tokens = [_SYNONYMS.get(token, token) for token in reversed(tokens) if token != r"\ensuremath"]
        self.fillers = list(reversed(fillers))
        self.spaced = spaced
        self.depth = 0

    def peek(self) -> str:
        return self.tokens[-1] if self.tokens else ""

    def take(self, *allowed: str) -> str:
        if not self.tokens or (allowed and self.peek() not in allowed):
            raise _NotMathematics
        return self.tokens.pop()

    def sequence(self, *closers: str) -> Box:
        items: list[Box] = []
        while self.peek() not in ("", "}", r"\right", *closers):
            item = self.scripted()
            if item == NEGATIVE and items and not is_kind(items[-1], "binary", "relation", "comma"):
                item = MINUS
            elif self.spaced and items and _is_factor(items[-1]) and items[-1] != _DIFFERENTIAL and _stands_apart(item):
                items.append(TIMES)
            items.append(item)
        return row(*items)

    def scripted(self) -> Box:
        base = self.atom()
        while self.spaced and isinstance(base, Glyph) and base.kind == "number" and self.continues_number():
            digits = base.latex + self.take()
            base = Glyph(digits, digits, "number")
        scripts: dict[str, Box] = {}
        primed = False
        while self.peek() in ("^", "_", "'"):
            mark = self.take()
            if mark in scripts or (mark != "_" and primed and scripts) or (mark == "'" and "^" in scripts):
                raise _NotMathematics  # TeX would refuse the double script
            if mark != "'":
                scripts[mark] = self.argument()
                continue
            primed, base = True, row(base, PRIME)
            while self.peek() == "'":
                base = row(base, PRIME)
                self.take()
        return Script(base, scripts.get("_"), scripts.get("^")) if scripts else base

    def continues_number(self) -> bool:
        return self.peek().isdigit() or (self.peek() == "." and "".join(self.tokens[-2:-1]).isdigit())

    def argument(self) -> Box:
        token = self.peek()
        if not (token in ("{", "*", "+", "-", HOLE, *FONTS, *LETTERS, *SIGNS) or token.isalnum()):
            raise _NotMathematics
        outer, self.spaced = self.spaced, self.spaced and token == "{"
        box = self.atom()
        self.spaced = outer
        return box

    def atom(self) -> Box:
        self.depth += 1
        if self.depth > DEEPEST:
            raise _NotMathematics
        box = self.compound(self.take())
        self.depth -= 1
        return box

    def compound(self, token: str) -> Box:
        if token == "{":
            body = self.sequence()
            self.take("}")
            if not items_of(body):
                raise _NotMathematics
            return body
        if token == r"\left":
            opening, body = self.take(*_DELIMITERS), self.sequence()
            self.take(r"\right")
            return Fence(body, opening, self.take(*_DELIMITERS))
        if token in _CLOSERS and (self.spaced or token not in "(["):
            body = self.sequence(*_CLOSERS.values())
            return Fence(body, token, self.take(*_CLOSERS.values()))
        if token == "|" and self.spaced and self.tokens[-2:-1] == ["|"] and self.peek().isalpha():
            body = _glyph(self.take())
            return Fence(body, "|", self.take())
        if token == r"\frac":
            return Quotient(self.argument(), self.argument())
        if token == r"\sqrt":
            return Root(self.argument())
        if token in ACCENTS or token in FONTS:
            outer, self.spaced = self.spaced, False
            body, self.spaced = self.argument(), outer
            return Styled(token, body)
        if token == HOLE and self.fillers:
            filler = self.fillers.pop()
            is_base = self.peek() in ("^", "_") or self.tokens[-2:] in (["^", "}"], ["_", "}"])
            return Fence(filler) if is_base and len(items_of(filler)) > 1 else filler
        return _glyph(token)


def _glyph(token: str) -> Box:
    if token.endswith("}") and token.startswith((r"\text", r"\operatorname")):
        return Glyph(token, token[token.index("{") + 1 : -1], "words" if token[1] == "t" else "function")
    if token in LETTERS:
        return Glyph(token, LETTERS[token])
    if token in FUNCTIONS:
        return Glyph(token, token[1:], "function")
    if token == r"\bmod":
        return Glyph(token, "mod", "binary")
    if token in SPACES:
        return THIN if token in (r"\,", r"\!") else Glyph(token, " ", "space")
    if token in ("+", "-", ","):
        return {"+": PLUS, "-": NEGATIVE, ",": COMMA}[token]
    if len(token) == 1 and token.isascii() and token.isalnum():
        return Glyph(token, token, "number" if token.isdigit() else "letter")
    text = SIGNS.get(token, token)
    if text == ":=" or text in _RELATIONS:
        return Glyph(token, text, "relation")
    if token in SIGNS or (len(token) == 1 and token in "|()[]*/.:;!"):
        return Glyph(token, text, "binary" if text in _OPERATORS else "large" if text in "∑∏⋃⋂∫" else "sign")
    raise _NotMathematics


def _is_factor(box: Box) -> bool:
    box = head_of(box)
    return not isinstance(box, Glyph) or box.kind in ("letter", "number")


def _stands_apart(box: Box) -> bool:
    head = head_of(box)
    return head.open == "|" if isinstance(head, Fence) else _is_factor(head) or is_kind(head, "function", "large")
