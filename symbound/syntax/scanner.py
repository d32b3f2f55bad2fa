"""From the tokens of a formula or a display to its lexemes. What changes only the look is dropped."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from symbound.errors import Unread
from symbound.source.lexer import Token, join
from symbound.syntax import spelling, vocabulary
from symbound.syntax.alphabet import ACCENTS, FONTS, GREEK
from symbound.syntax.dialects import with_usual_signs
from symbound.syntax.lexemes import LAYOUT, THIN, WIDE, Lexeme, Span, is_word, split, with_depths
from symbound.syntax.limits import MAX_NESTING
from symbound.syntax.pairing import with_unclosed_bars
from symbound.syntax.pieces import Cursor, Piece
from symbound.syntax.scripts import superscripts

_LENGTH = re.compile(r"(-?)(\d*\.?\d*)(mu|em|ex|pt|px|mm|cm|in)")
_REGISTER = re.compile(r"(-?)[\d.]*\\[a-z]*(?:skip|indent|width|sep)")
_ROW_SPACING = r"-?[\d.]*(pt|em|ex|mm|cm|in|px|\\jot|\\[a-z]*(skip|amount))"
_ASIDES = {
    r"\marginpar": "MARGIN",
    r"\label": "NAMED",
    r"\tag": "TAG",
    r"\intertext": "INTERTEXT",
    r"\shortintertext": "INTERTEXT",
}
_NESTS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_CELL_ENDS = ("&", r"\end", *vocabulary.ROW_ENDS)
_LARGE = (r"\sum", r"\prod", r"\int", r"\bigcup", r"\bigcap")
_HOPELESS = 2000  # open brackets: more than half-open intervals can leave, so nothing is scanned
_LOOSE = ("SIGN", "RELATION", "SEPARATOR", "LOGIC", "PROSE", *LAYOUT)  # they bind less tightly than a product


class Scanned(NamedTuple):
    lexemes: list[Lexeme]
    asides: list[Lexeme]  # beside the formula, of the kinds NAMED, TAG, MARGIN, INTERTEXT and NOTE


class _InPlace(list[Lexeme]):
    """Lexemes whose wrapping prints nothing, so each keeps its own span."""


def scan(tokens: Sequence[Token], is_typeset: bool = False) -> Scanned:
    """`is_typeset` says that the text is meant for TeX, where `n!=` cannot be a programmer's ≠."""
    depths = accumulate(_NESTS.get(token.text, 0) for token in tokens) if len(tokens) > _HOPELESS else ()
    if (at := next((k for k, depth in enumerate(depths) if depth > _HOPELESS), None)) is not None:
        cause = f"cannot read `{tokens[at].text}`: it is nested more than {MAX_NESTING} deep"
        return Scanned([Lexeme("FAULT", cause, Span(tokens[0], 0, len(tokens)))], [])
    scanner = _Scanner(tokens, is_typeset)
    return Scanned(with_unclosed_bars(with_usual_signs(scanner.sequence(len(scanner.pieces)))), scanner.asides)


class _Scanner(Cursor):
    def __init__(self, tokens: Sequence[Token], is_typeset: bool) -> None:
        super().__init__(tokens)
        self.is_typeset, self.depth = is_typeset, 0
        self.asides: list[Lexeme] = []
        self._layouts: set[int] = set()  # where those environments end that only lay out rows
        self._starts_row = True

    def sequence(self, end: int, stops: Sequence[str] = ()) -> list[Lexeme]:
        """The lexemes up to a position, or up to one of the `stops`."""
        lexemes: list[Lexeme] = []
        gap = width = cell = 0
        while self.position < end and self.peek() not in stops:
            piece, start = self.pieces[self.position], self.position
            self.position += 1
            try:
                space = self.space(piece, lexemes)
                new = [] if space is not None else self.unit(piece, end, lexemes, cell)
            except Unread as error:
                space, new = None, [self.fault(piece, start, error)]
            width += space or 0
            gap = max(gap, piece.gap, WIDE if width >= vocabulary.WIDE else THIN if space else 0)
            if new:
                span = new[0].span if isinstance(new, _InPlace) else self.span_from(piece)
                lexemes += [new[0]._replace(gap=gap, span=span), *new[1:]]
                cell = len(lexemes) if new[-1].kind in LAYOUT else min(cell, len(lexemes))
                gap, width, self._starts_row = 0, 0, new[-1].kind == "ROW"
        return lexemes

    def fault(self, piece: Piece, start: int, error: Unread) -> Lexeme:
        """Pass over what could not be read, with the groups that may be its arguments."""
        self.position = max(self.position, self.closers.get(start, start) + 1)
        while self.peek() == "{" and self.position in self.closers and not self.pieces[self.position].gap:
            self.position = self.closers[self.position] + 1
        return Lexeme("FAULT", str(error), piece.span)

    def space(self, piece: Piece, before: list[Lexeme]) -> int | None:
        """The width of a space, or None for anything else."""
        is_law = piece.text == "~" and self.ahead(5).startswith(("N(", r"\mathcal{N}(", r"\mathcalN("))
        if is_law and not self.depth and not any(lexeme.kind == "RELATION" for lexeme in before):
            return None
        if piece.text not in vocabulary.LENGTHS:
            return vocabulary.SPACES.get(piece.text)
        if piece.text.endswith("space"):
            length = _LENGTH.match("".join(part.text for part in self.raw_argument(piece)))
        elif length := _LENGTH.match(self.ahead(12)):
            self.position += length.end()
        elif register := _REGISTER.match(self.ahead(6)):
            self.position += register[0].index("\\") + 1
            return 0 if register[1] or "muskip" in register[0] else vocabulary.WIDE
        if length is None or not length[2].strip("."):
            return vocabulary.WIDE
        return 0 if length[1] else round(float(length[2][:9]) * vocabulary.MU_PER_UNIT[length[3]])

    def unit(self, piece: Piece, end: int, before: list[Lexeme], cell: int) -> list[Lexeme]:
        """What starts at a piece. The lexemes `before[cell:]` are those of the same cell."""
        text = piece.text
        if piece.span.token.fault:
            raise Unread(piece.span.token.fault)
        if text == r"\atop":
            rows = [before[cell:], self.nested(piece, end, _CELL_ENDS)]
            if (noted := self.stack_on_a_relation(piece, rows)) is None:
                raise piece.unread("it is read over or under a relation sign only")
            del before[cell:]
            return noted
        if text in (r"\over", r"\choose") or text in vocabulary.SWITCHES:
            if text in vocabulary.SWITCHES:
                return spelling.styled(vocabulary.SWITCHES[text], self.nested(piece, end, _CELL_ENDS), piece.span)
            cell, end = self.between_sized(before, cell, end)
            rest = self.nested(piece, end, _CELL_ENDS)
            above, before[cell:] = before[cell:], []
            span = (above[0].span if above else piece.span)._replace(end=self.span_from(piece).end)
            sign = Lexeme("FRACTION", r"\frac" if text == r"\over" else r"\binom", span)
            return _InPlace([sign, *_braced(above, piece), *_braced(rest, piece)])
        if text in ("I", "1") and (double := spelling.double_struck(self, piece)):
            return double
        if len(text) == 1 and text.isalpha() and len(word := spelling.letters_ahead(self, piece)) > 1:
            if word in vocabulary.BARE_COMMANDS and self.peek(len(word) - 1) == "(":
                self.position += len(word) - 1
                self.brace_bracket()
                return self.command(piece._replace(text=vocabulary.BARE_COMMANDS[word]))
            return spelling.bare_word(self, piece, word) or self.item(piece)
        return spelling.number(self, piece) or self.item(piece)

    def between_sized(self, before: list[Lexeme], start: int, end: int) -> tuple[int, int]:
        r"""`\left` and `\right` make a group, so an `\over` between them takes nothing from outside."""
        depths = accumulate(
            (one.text == r"\left") - (one.text == r"\right") for one in self.pieces[self.position : end]
        )
        if (closer := next((k for k, depth in enumerate(depths) if depth < 0), None)) is None:
            return start, end
        opened = accumulate((one.kind == "OPEN") - (one.kind == "CLOSE") for one in reversed(before[start:]))
        inside = next((k for k, depth in enumerate(opened) if depth > 0), None)
        return (start, end) if inside is None else (len(before) - inside, self.position + closer)

    def nested(self, piece: Piece, end: int, stops: Sequence[str] = ()) -> list[Lexeme]:
        if self.depth >= MAX_NESTING:
            self.position = end
            raise piece.unread(f"it is nested more than {MAX_NESTING} deep")
        self.depth += 1
        lexemes = self.sequence(end, stops)
        self.depth -= 1
        return lexemes

    def group(self, opener: Piece) -> list[Lexeme]:
        """The inside of the brace that has just been taken."""
        if (end := self.closers.get(self.position - 1)) is None:
            raise opener.unread("it is never closed")
        lexemes = self.nested(opener, end)
        self.position = end + 1
        return lexemes

    def argument(self, owner: Piece, keeps_rows: bool = False) -> list[Lexeme]:
        piece = self.take(owner)
        if piece.text == "{":
            return [lexeme for lexeme in self.group(piece) if keeps_rows or lexeme.kind not in LAYOUT]
        if self.depth >= MAX_NESTING:
            self.position = len(self.pieces)
            raise piece.unread(f"it is nested more than {MAX_NESTING} deep")
        if piece.span.token.fault:
            raise Unread(piece.span.token.fault)
        self.depth += 1
        try:
            return [Lexeme("NUMBER", piece.text, piece.span)] if spelling.is_digit(piece.text) else self.item(piece)
        finally:
            self.depth -= 1

    def brace_bracket(self) -> None:
        """Take the round bracket that follows for a pair of braces, as in a^(n + 1) and sqrt(a)."""
        depth = 0
        for k in range(self.position, len(self.pieces)):
            depth += (self.pieces[k].text == "(") - (self.pieces[k].text == ")")
            if depth == 0:
                self.pieces[self.position] = self.pieces[self.position]._replace(text="{")
                self.pieces[k], self.closers[self.position] = self.pieces[k]._replace(text="}"), k
                return
        opener, self.position = self.pieces[self.position], len(self.pieces)
        raise opener.unread("it is never closed")

    def item(self, piece: Piece) -> list[Lexeme]:
        text, span, _ = piece
        if text == "!=" and not piece.gap and self.pieces[self.position - 2].text not in vocabulary.SPACES:
            if not self.is_typeset:
                raise piece.unread(r"this is ≠, or a factorial before =: write `\neq`, or put a space in")
            equals = Span(self.tokens[span.end - 1], span.end - 1, span.end)
            return _InPlace([Lexeme("BANG", "!", span._replace(end=equals.first)), Lexeme("RELATION", "=", equals)])
        if text in vocabulary.LEXEMES or text == "~":
            sign = Lexeme(*vocabulary.LEXEMES.get(text, ("RELATION", r"\sim")), span)
            is_noted = sign.kind == "RELATION" and (self.peek() == "^" or self.ahead(3) == "_{(")
            return self.with_script(piece, sign) if is_noted else [sign]
        if text in vocabulary.CUSTOMARY:
            is_normal = text == r"\N" and self.peek() in ("(", r"\left")
            return [Lexeme("NAME", r"\mathcal{N}" if is_normal else vocabulary.CUSTOMARY[text], span)]
        if (text.isalpha() and text.isascii()) or (text[:1] == "\\" and text[1:] in GREEK):
            return [Lexeme("NAME", text, span)]
        if text == "{":
            return self.braces(piece)
        if text in ("_", "^", "**"):
            return self.script(piece)
        if text == "&":
            return [Lexeme("TAB", text, span)]
        if text in vocabulary.ROW_ENDS:
            self.accept("*")
            self.skip_option(_ROW_SPACING)
            return [Lexeme("ROW", r"\\", span)]
        if text in vocabulary.IGNORED or text in vocabulary.SPACES:
            return []
        if text[:1] != "\\":
            raise piece.unread("it closes nothing" if text == "}" else "the character is not known")
        return self.delimiter(piece) if vocabulary.SIZED.fullmatch(text) else self.command(piece)

    def braces(self, opener: Piece) -> list[Lexeme]:
        """Braces print nothing, so they hold no sum together. Round a product they end a script or a slash."""
        before = self.pieces[self.position - 2].text if self.position > 1 else ""
        has_switch = self.peek() in vocabulary.SWITCHES
        lexemes = self.group(opener)
        if all(lexeme.kind in ("SUB", "LABEL", "PRIME") for lexeme in lexemes[1:]) or _is_one_fraction(lexemes):
            return lexemes
        if _is_a_large_operator(lexemes):
            return _InPlace(lexemes)
        wants_operand = vocabulary.LEXEMES.get(before, ("",))[0] in ("OPERATOR", "JOIN") and self.peek() != "^"
        inside = lexemes[1:] if wants_operand and lexemes[0].kind == "SIGN" else lexemes
        depths = list(with_depths(inside))
        is_balanced = sum((lexeme.kind == "OPEN") - (lexeme.kind == "CLOSE") for lexeme in lexemes) == 0
        if is_balanced and not any(depth == 0 and lexeme.kind in _LOOSE for lexeme, depth in depths):
            return _braced(lexemes, opener)
        return lexemes if has_switch else _InPlace(lexemes)

    def script(self, piece: Piece) -> list[Lexeme]:
        if self.peek() == "(" and piece.text != "_":
            if piece.text == "^" and self.peek(2) == ")":
                raise piece.unread("this is a power or a part of a name: write `x^{i}` or `x^{(i)}`")
            self.brace_bracket()
        is_braced = self.peek() == "{"
        if is_braced and piece.text == "_":
            self.stack_lines()
        inner = self.argument(piece)
        kind, following = inner[0].kind if inner and not is_braced else "", self.glued()
        is_operand = following.lstrip("\\").isalnum() and following not in vocabulary.LEXEMES
        is_operand &= not vocabulary.SIZED.fullmatch(following) and following not in vocabulary.SPACES
        if (kind == "NUMBER" and spelling.is_digit(following)) or (kind == "SIGN" and is_operand):
            raise piece.unread("TeX takes only the next character as the script: put braces round all of it")
        if piece.text == "_":
            return [Lexeme("SUB", "_", piece.span, 0, tuple(inner))] if inner else []
        has_an_extremum = any(lexeme.text in (r"\wedge", r"\vee") for lexeme in inner[1:-1])
        return superscripts(_braced(inner, piece) if has_an_extremum else inner, piece.span)

    def stack_lines(self) -> None:
        r"""In the subscript that follows, `\atop` starts a new line, as `\\` does in a `\substack`."""
        for k in range(self.position, self.closers.get(self.position, 0)):
            if self.pieces[k].text == r"\atop":
                self.pieces[k] = self.pieces[k]._replace(text=r"\\")

    def delimiter(self, piece: Piece) -> list[Lexeme]:
        bracket = self.take(piece)
        if bracket.text == ".":
            return []
        kind, text = vocabulary.LEXEMES.get(
            {"<": r"\langle", ">": r"\rangle"}.get(bracket.text, bracket.text), ("", "")
        )
        if kind not in ("OPEN", "CLOSE", "BAR", "SEPARATOR", "JOIN"):
            raise bracket.unread(f"{piece.text} needs a bracket after it")
        if kind == "BAR":
            kind = "OPEN" if piece.text == r"\left" else "CLOSE" if piece.text == r"\right" else kind
        return [Lexeme(kind, text, piece.span)]

    def command(self, piece: Piece) -> list[Lexeme]:
        text, span, _ = piece
        if text in vocabulary.FRACTIONS or text in vocabulary.BINOMIALS:
            above, below = self.argument(piece), self.argument(piece)
            sign = Lexeme("FRACTION", r"\frac" if text in vocabulary.FRACTIONS else r"\binom", span)
            return [sign, *_braced(above, piece), *_braced(below, piece)]
        if text == r"\sqrt":
            return self.root(piece)
        if text in vocabulary.UPRIGHT or text in vocabulary.QUOTED or text in vocabulary.REFERENCES:
            return self.upright(piece)
        if text[1:] in FONTS:
            return spelling.styled(text, self.argument(piece), span)
        if text[1:] in ACCENTS:
            accent, inner = "\\" + ACCENTS[text[1:]], self.argument(piece)
            is_letter = inner and (inner[0].kind == "NAME" or accent + inner[0].text in (r"\vec0", r"\vec1"))
            if is_letter and all(lexeme.kind == "SUB" for lexeme in inner[1:]):
                return [Lexeme("NAME", f"{accent}{{{inner[0].text}}}", span), *inner[1:]]
            return [Lexeme("ACCENT", accent, span), *_braced(inner, piece)]
        if text in (r"\overset", r"\underset", r"\stackrel"):
            return self.stacked(piece)
        if text in vocabulary.DECORATIONS:
            return self.decorated(piece)
        if text in _ASIDES or text == r"\eqno":
            return self.aside(piece)
        if text in (r"\norm", r"\abs"):
            bar = r"\|" if text == r"\norm" else "|"
            return [Lexeme("OPEN", bar, span), *self.argument(piece), Lexeme("CLOSE", bar, span)]
        if text == r"\llbracket":
            return self.double_brackets(piece)
        if text in (r"\iint", r"\iiint"):
            return [Lexeme("INTEGRAL", r"\int", span)] * text.count("i")
        if text in (r"\not", r"\centernot"):
            return self.negated(piece)
        if text in (r"\begin", r"\end"):
            return self.environment(piece)
        if text in (r"\pm", r"\mp"):
            is_a_set = self.pieces[self.position - 2].text == r"\{" and self.peek() == "1" and self.position > 1
            if is_a_set and self.peek(1) in (r"\}", r"\right"):  # {±1} lists two values, and makes no two formulas
                parts = (("SIGN", "-"), ("NUMBER", "1"), ("SEPARATOR", ","))
                return [Lexeme(kind, part, span) for kind, part in parts]
            return [Lexeme("SIGN", text, span)]
        raise piece.unread("the command is not known")

    def double_brackets(self, piece: Piece) -> list[Lexeme]:
        """⟦a < b⟧ is an indicator, and ⟦1, n⟧ a range of integers."""
        inner = self.nested(piece, len(self.pieces), (r"\rrbracket", "}"))
        if not self.accept(r"\rrbracket") or not inner:
            raise piece.unread("it is never closed")
        like, ends = inner[0].like, split(inner, "SEPARATOR", ",")
        if any(one.kind == "RELATION" for one in inner):
            return [like("NAME", r"\mathbb{1}"), like("OPEN", "["), *inner, like("CLOSE", "]")]
        if len(ends) != 2:
            raise piece.unread("it is read round a relation, or round the two ends of a range")
        dots = (like("SEPARATOR", ","), like("MARK", r"\dots"), like("SEPARATOR", ","))
        return [like("OPEN", r"\{"), *ends[0], *dots, *ends[1], like("CLOSE", r"\}")]

    def root(self, piece: Piece) -> list[Lexeme]:
        degree = self.nested(piece, len(self.pieces), ("]", "}")) if self.accept("[") else []
        self.position += bool(degree) and self.peek() == "]"
        radicand = [] if self.peek() == "(" else _braced(self.argument(piece), piece)
        is_unicode = radicand and piece.span.token.text == "√" and self.pieces[self.position - 1].text != "}"
        following = self.glued()
        if is_unicode and (
            following.lstrip("\\").isalpha() and following not in vocabulary.LEXEMES or following == "^"
        ):
            raise piece.unread("it does not show how far the root reaches: add brackets")
        return [Lexeme("ROOT", piece.text, piece.span, 0, tuple(degree)), *radicand]

    def upright(self, piece: Piece) -> list[Lexeme]:
        self.accept("*")
        first = self.position
        parts = self.raw_argument(piece)
        is_reference = piece.text in vocabulary.REFERENCES
        lexemes = [Lexeme("PROSE", piece.text, piece.span)] if is_reference else spelling.upright(self, piece, parts)
        if lexemes is None:
            self.position = first
            inner = self.argument(piece)
            if piece.text == r"\mathop" and _is_one_relation(inner):
                self.accept(r"\limits")
                return (
                    self.noted(piece, inner[0], self.argument(self.take(piece))) if self.peek() in ("^", "_") else inner
                )
            return inner if piece.text == r"\mathop" else spelling.styled(r"\mathrm", inner, piece.span)
        if len(lexemes) == 1 and (piece.text in vocabulary.QUOTED or lexemes[0].kind in ("PROSE", "AND")):
            among = self.between_dollars(piece, first) if lexemes[0].kind == "PROSE" else ()
            return [lexemes[0]._replace(words=self.written(self.span_from(piece)), inner=among)]
        return lexemes

    def written(self, span: Span) -> str:
        return join(token.text for token in self.tokens[span.first : min(span.end, span.first + 500)])

    def between_dollars(self, piece: Piece, first: int) -> tuple[Lexeme, ...]:
        """The formulas in the words that have just been taken, each followed by a ROW."""
        end, found = self.position, list[Lexeme]()
        dollars = [k for k in range(first, end) if self.pieces[k].text in ("$", r"\(", r"\)")]
        for opener, closer in zip(dollars[::2], dollars[1::2], strict=False):
            self.position = opener + 1
            found += [*self.nested(piece, closer), Lexeme("ROW", r"\\", self.pieces[closer].span)]
        self.position = end
        return tuple(found)

    def aside(self, piece: Piece) -> list[Lexeme]:
        first = self.position
        if piece.text == r"\eqno":
            parts, self.position = self.pieces[first:], len(self.pieces)
        else:
            parts = self.raw_argument(piece)
        text = self.written(parts[0].span._replace(end=parts[-1].span.end)) if parts else ""
        inner = self.between_dollars(piece, first)
        self.asides.append(Lexeme(_ASIDES.get(piece.text, "TAG"), text, piece.span, 0, inner, text))
        return []

    def decorated(self, piece: Piece) -> list[Lexeme]:
        dropped, has_content = vocabulary.DECORATIONS[piece.text]
        self.accept("*")
        self.skip_option(r"[A-Za-z]+|[\d.]+")
        for _ in range(dropped):
            self.raw_argument(piece)
        inner = self.argument(piece, keeps_rows=True) if has_content else []
        if piece.text == r"\substack":
            noted = self.stack_on_a_relation(piece, list(map(list, split(inner, "ROW"))))
            inner = noted or [lexeme for lexeme in inner if lexeme.kind not in LAYOUT]
        if piece.text.endswith("brace") and self.peek() in ("_", "^"):
            mark = self.take(piece)
            self.asides.append(Lexeme("NOTE", "brace", mark.span, 0, tuple(self.argument(mark)), note=tuple(inner)))
        return _InPlace(inner)

    def negated(self, piece: Piece) -> list[Lexeme]:
        while self.peek() in (r"\!", *vocabulary.SPACES):
            self.position += 1
        inner = self.argument(piece)
        if not _is_one_relation(inner):
            raise piece.unread("it is read before a relation sign only")
        text = r"\neg" if inner[0].kind == "LOGIC" else r"\neq" if inner[0].text == "=" else rf"\not{inner[0].text}"
        return [inner[0]._replace(text=text)]

    def noted(self, piece: Piece, sign: Lexeme, note: list[Lexeme]) -> list[Lexeme]:
        """A relation with a note over it is that relation, unless the note changes what it says."""
        said = re.sub(r"\\(?:text|math)[a-z]*|[{}.\s]", "", "".join(lexeme.text for lexeme in note)).lower()
        if meant := vocabulary.NOTED.get((sign.text, said)):
            return [sign._replace(text=meant)]
        self.asides.append(Lexeme("NOTE", "over", piece.span, 0, tuple(note)))
        return [sign._replace(note=tuple(note))]

    def with_script(self, piece: Piece, sign: Lexeme) -> list[Lexeme]:
        """≤ with (a) or a word beside it gives a reason, but ≤* is another relation."""
        note = self.argument(self.take(piece))
        [noted] = self.noted(piece, sign, note)
        if noted.text == sign.text and not any(one.kind in ("OPEN", "PROSE") or is_word(one.text) for one in note):
            raise piece.unread("a superscript may make it another relation")
        return [noted]

    def stack_on_a_relation(self, piece: Piece, rows: list[list[Lexeme]]) -> list[Lexeme] | None:
        """Of two lines, one may be a relation sign and the other a note on it."""
        if len(rows) != 2 or sum(map(_is_one_relation, rows)) != 1:
            return None
        note, (sign,) = sorted(rows, key=_is_one_relation)
        return self.noted(piece, sign, note)

    def stacked(self, piece: Piece) -> list[Lexeme]:
        below = self.nested(piece, len(self.pieces), ("]", "}")) if self.accept("[") else []
        self.position += bool(below) and self.peek() == "]"
        note = self.argument(piece)
        has_a_brace = self.peek(1) in (r"\underbrace", r"\overbrace")
        inner = self.argument(piece)
        if _is_one_relation(inner):
            return self.noted(piece, inner[0], note + below)
        if has_a_brace:
            self.asides.append(Lexeme("NOTE", "brace", piece.span, 0, tuple(note), note=tuple(inner)))
            return _InPlace(inner)
        if len(inner) == 1 and inner[0].kind == "SIGN" and all(lexeme.kind == "PROSE" for lexeme in note):
            return inner  # under the number of an equation
        if (word := "".join(one.text for one in inner)) in vocabulary.SPELLED_EXTREMA:
            inner = [inner[0].like("OPERATOR", f"\\{word}")]
        is_under = piece.text == r"\underset"
        takes_one_below = inner and (inner[-1].kind == "OPERATOR" or inner[-1].text == r"\mathbb{E}")
        if not (_is_a_large_operator(inner) or (is_under and takes_one_below)):
            raise piece.unread("it is read on a relation sign or an operator only")
        limits = (("SUB", "_", note if is_under else below), ("SUP", "^", [] if is_under else note))
        return [*inner, *(Lexeme(kind, sign, piece.span, 0, tuple(own)) for kind, sign, own in limits if own)]

    def environment(self, piece: Piece) -> list[Lexeme]:
        start, starts_row = self.position - 1, self._starts_row
        name = "".join(part.text for part in self.raw_argument(piece))
        kind, end = name.rstrip("*"), self.closers.get(start)
        if piece.text == r"\end" and (kind in vocabulary.LAYOUTS or start in self._layouts):
            return []
        self.skip_option("[tbclr]")
        if piece.text == r"\begin" and kind in vocabulary.WITH_COLUMNS:
            self.raw_argument(piece)
        if piece.text == r"\begin" and (kind in vocabulary.LAYOUTS or (kind == "array" and starts_row)):
            self._layouts.add(end or start)
            return []
        if end is None or kind not in vocabulary.ARRAYS:
            raise piece._replace(text=f"{piece.text}{{{name}}}").unread("this environment is not read inside a formula")
        array = [Lexeme("ARRAY", r"\mathrm{array}", piece.span, 0, tuple(self.nested(piece, end)))]
        self.position = end + 1
        self.raw_argument(piece)
        return [array[0].like("OPEN", "|"), *array, array[0].like("CLOSE", "|")] if kind == "vmatrix" else array


def _is_one_relation(lexemes: list[Lexeme]) -> bool:
    return len(lexemes) == 1 and lexemes[0].kind in ("RELATION", "LOGIC")


def _is_a_large_operator(lexemes: list[Lexeme]) -> bool:
    """With nothing but its limits."""
    return bool(lexemes) and lexemes[0].text in _LARGE and all(one.kind in ("SUB", "SUP") for one in lexemes[1:])


def _is_one_fraction(lexemes: list[Lexeme]) -> bool:
    if lexemes[0].kind != "FRACTION" or lexemes[-1].kind != "CLOSE":
        return False
    depths = accumulate((lexeme.text == "{") - (lexeme.text == "}") for lexeme in lexemes[1:])
    return sum(depth == 0 for depth in depths) == 2


def _braced(lexemes: list[Lexeme], piece: Piece) -> list[Lexeme]:
    return [Lexeme("OPEN", "{", piece.span), *lexemes, Lexeme("CLOSE", "}", piece.span)]
