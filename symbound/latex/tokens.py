"""The lexer. It drops what only affects the look of a formula, and gives each thing one spelling."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from symbound.errors import Unread
from symbound.latex import vocabulary as words
from symbound.latex.limits import MAX_DIGITS, MAX_LENGTH, MAX_NESTING
from symbound.syntax.names import ACCENTS, COMBINING, FONTS, GREEK, letter

SCRIPTS = ("SUB", "SUP", "LABEL", "PRIME", "BANG")  # a LABEL is a superscript that is part of a name, as in x^*
TRANSPOSES = (r"\top", r"\mathrm{T}", r"\mathsf{T}", r"\mathbf{T}", r"\mathtt{T}")
UPRIGHT_D = r"\mathrm{d}"
_PIECE = re.compile(
    r"(?P<blank>(?:\s|%[^\n]*|[\u200b\u2061\u2062\ufeff])+)|\\[A-Za-z]+|\\.|:=|=:|\*\*|<=|>=|==|!=|\.\.\.|.", re.S
)
_SPACED_DEFINITION = re.compile(r"(?:(?<!\\):|\\vcentcolon|\\colon)(?:\s|\\!){0,4}=")


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    gap: int = 0  # before it: 0 nothing, 1 blanks, 2 a thin space, 3 a wide one
    inner: tuple[Token, ...] = ()  # of a script or a differential


class _Piece(NamedTuple):
    text: str
    start: int
    gap: int = 0


def unread(place: Token | _Piece, cause: str) -> Unread:
    shown = spell([place]) if isinstance(place, Token) else place.text
    return Unread(f"cannot read `{shown[:40]}` at column {place.start + 1}: {cause}")


def tokenize(text: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise Unread(f"the formula has {len(text):,} characters, and the limit is {MAX_LENGTH:,}")
    return _Lexer(text).sequence(None)


def notes(text: str) -> list[str]:
    """What `tokenize` skips over a relation, under a brace and in a tag."""
    lexer = _Lexer(text)
    lexer.sequence(None)
    return ["".join(" " * part.gap + part.text for part in note).strip() for note in lexer.notes]


def spell(tokens: Iterable[Token]) -> str:
    """Tokens as LaTeX, the same however they were typed."""
    text = ""
    for token in tokens:
        piece = r"\operatorname{tr}" if token.text == r"\tr" else token.text
        if token.kind in ("SUB", "SUP", "LABEL"):
            piece += "{" + spell(token.inner) + "}"
        elif token.inner:
            piece += spell(token.inner)
        text += " " + piece if piece[:1].isalpha() and re.search(r"\\[A-Za-z]+$", text[-20:]) else piece
    return text


def join_name(base: str, scripts: Sequence[Token]) -> str:
    """A name with its subscript, primes and label in one order."""
    return base + spell(sorted(scripts, key=lambda script: ("SUB", "PRIME", script.kind).index(script.kind)))


def spell_name(text: str) -> str | None:
    tokens = tokenize(text)
    if tokens and tokens[0].kind == "NAME" and all(token.kind in SCRIPTS for token in tokens[1:]):
        return join_name(tokens[0].text, tokens[1:])
    return spell(tokens)


def _pieces(text: str) -> Iterator[_Piece]:
    """Commands and characters, with Unicode turned into the LaTeX that it stands for."""
    gap, pieces, script = 0, list[_Piece](), ""
    for match in _PIECE.finditer(text):
        piece, start = match[0], match.start()
        raised = "" if piece.isascii() or len(piece) > 1 else unicodedata.decomposition(piece).partition(" ")[0]
        mark = {"<super>": "^", "<sub>": "_"}.get(raised, "")
        if script != mark:
            pieces += [_Piece(part, start) for part in ("}" if script else "") + (mark + "{" if mark else "")]
            script = mark
        if match["blank"]:
            gap = 1
            continue
        if piece in COMBINING and pieces:
            first = len(pieces) - 1
            pieces.insert(first, _Piece("\\" + COMBINING[piece], pieces[first].start, pieces[first].gap))
        elif piece.isascii():
            pieces.append(_Piece("\\ " if piece[1:].isspace() else piece, start, gap))
        else:
            plain = unicodedata.normalize("NFKC", piece) if mark else piece
            latex = r"\top" if piece == "ᵀ" else words.UNICODE_SIGNS.get(plain) or letter(plain[0]) or plain
            if len(plain) == 1 and (parts := re.fullmatch(r"(\d)⁄(\d)", unicodedata.normalize("NFKC", plain))):
                latex = rf"\frac {parts[1]}{parts[2]}"
            pieces += [_Piece(part[0], start, gap) for part in _PIECE.finditer(latex) if not part["blank"]]
        gap = 0
    yield from pieces
    if script:
        yield _Piece("}", len(text))


class _Lexer:
    def __init__(self, text: str) -> None:
        self.pieces = list(_pieces(_SPACED_DEFINITION.sub(lambda match: ":=".ljust(len(match[0])), text)))
        self.position = self.depth = 0
        self.notes: list[list[_Piece]] = []

    def peek(self, offset: int = 0) -> str:
        position = self.position + offset
        return self.pieces[position].text if position < len(self.pieces) else ""

    def take(self, wanted_by: _Piece) -> _Piece:
        if self.peek() in ("", "}"):
            raise unread(wanted_by, "its argument is missing")
        self.position += 1
        return self.pieces[self.position - 1]

    def sequence(self, opener: _Piece | None, closer: str = "}") -> list[Token]:
        """The tokens up to the end of the text, or up to the brace that closes `opener`."""
        tokens: list[Token] = []
        gap = spaces = 0
        while (text := self.peek()) and not (opener and text == closer):
            piece = self.pieces[self.position]
            self.position += 1
            spaces = spaces + 1 if text in words.THIN_SPACES else 0
            gap = max(gap, piece.gap, 2 * bool(spaces), 3 * (text in words.WIDE_SPACES or spaces > 2))
            if text == r"\hspace":
                gap = max(gap, 3 if words.WIDE_LENGTH.match("".join(map(self.peek, range(10)))) else 2)
            if text in (r"\over", r"\choose") or text in words.SWITCHES:
                rest = self.nested(piece, opener, closer)
                if text in words.SWITCHES:
                    return tokens + _styled(words.SWITCHES[text], rest, piece)
                fraction = Token("FRACTION", r"\frac" if text == r"\over" else r"\binom", piece.start)
                return [fraction, *_braced(tokens, piece), *_braced(rest, piece)]
            if text == "~" and self.is_before_a_law() and not any(token.kind == "RELATION" for token in tokens):
                tokens.append(Token("RELATION", r"\sim", piece.start))
            if new := self.number(piece) or self.bare_word(piece) or self.item(piece):
                tokens += [new[0]._replace(gap=gap) if gap else new[0], *new[1:]]
                gap = 0
        if opener:
            if not self.peek():
                raise unread(opener, "it is never closed")
            self.position += 1
        return tokens

    def is_before_a_law(self) -> bool:
        return self.depth == 0 and "".join(map(self.peek, range(5))).startswith(("N(", r"\mathcal{N}(", r"\mathcalN("))

    def nested(self, piece: _Piece, opener: _Piece | None, closer: str = "}") -> list[Token]:
        self.descend(piece)
        tokens = self.sequence(opener, closer)
        self.depth -= 1
        return tokens

    def descend(self, piece: _Piece) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise unread(piece, f"it is nested more than {MAX_NESTING} deep")

    def argument(self, owner: _Piece) -> list[Token]:
        piece = self.take(owner)
        if piece.text == "{":
            return self.nested(piece, piece)
        self.descend(piece)
        tokens = [Token("NUMBER", piece.text, piece.start)] if _is_digit(piece.text) else self.item(piece)
        self.depth -= 1
        return tokens

    def raw_argument(self, owner: _Piece) -> list[_Piece]:
        """An argument that is not mathematics."""
        if self.peek() == "*":
            self.position += 1
        first, depth = self.position, 1
        if self.take(owner).text != "{":
            return [self.pieces[first]]
        while depth:
            if not self.peek():
                raise unread(owner, "its argument is never closed")
            depth += (self.peek() == "{") - (self.peek() == "}")
            self.position += 1
        return self.pieces[first + 1 : self.position - 1]

    def glued(self, offset: int = 0) -> str:
        return self.peek(offset) if self.peek(offset) and not self.pieces[self.position + offset].gap else ""

    def number(self, piece: _Piece) -> list[Token]:
        if not (_is_digit(piece.text) or (piece.text == "." and _is_digit(self.glued()))):
            return []
        digits = piece.text
        while _is_digit(self.glued()) or (self.glued() == "." and "." not in digits and _is_digit(self.glued(1))):
            digits += self.take(piece).text
            if len(digits) > MAX_DIGITS:
                raise unread(piece._replace(text=digits), f"a number has at most {MAX_DIGITS} digits")
        if self.glued() in ("e", "E") and _is_digit(self.glued(2 if self.glued(1) in ("+", "-") else 1)):
            raise unread(piece, r"this e is a power of ten or a factor: write `\cdot 10^{..}` or `\cdot e`")
        return [Token("NUMBER", digits, piece.start)]

    def bare_word(self, piece: _Piece) -> list[Token]:
        word = piece.text
        if len(word) > 1 or not word.isalpha():
            return []
        while len(word) < 11 and self.glued(len(word) - 1).isalpha():
            word += self.peek(len(word) - 1)
        if len(word) == 1:
            return []
        after = self.peek(len(word) - 1)
        is_called = after in ("(", "[", r"\{") or bool(words.SIZED.fullmatch(after) and after != r"\right")
        is_whole = piece.gap or self.position < 2 or not self.pieces[self.position - 2].text.isalpha()
        has_operand = after.isalnum() or after[1:] in GREEK or (after == "|" and word != "tr")
        is_apart = (piece.gap or self.position == 1) and not self.glued(len(word) - 1)
        if word in words.BARE_COMMANDS and after == "(":
            self.position += len(word) - 1
            self.brace_bracket()
            return self.command(piece._replace(text=words.BARE_COMMANDS[word]))
        if (is_called and words.BARE_WORD.fullmatch(word)) or (
            is_whole and has_operand and words.BARE_OPERATOR.fullmatch(word)
        ):
            tokens = _word(word, piece)
        elif is_whole and word in GREEK and len(word) > 3:  # `mu` and `xi` may be products
            tokens = [Token("NAME", "\\" + word, piece.start)]
        elif is_apart and (word == "and" and after or _is_prose(word, after)):
            tokens = [Token("AND" if word == "and" else "PROSE", word, piece.start)]
        else:
            return []
        self.position += len(word) - 1
        return tokens

    def brace_bracket(self) -> None:
        """Take the round bracket that follows for a pair of braces, as in a^(n + 1) and sqrt(a)."""
        depth = 0
        for k in range(self.position, len(self.pieces)):
            depth += (self.pieces[k].text == "(") - (self.pieces[k].text == ")")
            if depth == 0:
                self.pieces[self.position] = self.pieces[self.position]._replace(text="{")
                self.pieces[k] = self.pieces[k]._replace(text="}")
                return
        raise unread(self.pieces[self.position], "it is never closed")

    def item(self, piece: _Piece) -> list[Token]:
        text, start, _ = piece
        if text == "!=" and not piece.gap and self.pieces[self.position - 2].text not in words.THIN_SPACES:
            raise unread(piece, r"this is ≠, or a factorial before =: write `\neq`, or put a space in")
        if text in words.TOKENS:
            return [Token(*words.TOKENS[text], start)]
        if text in words.CUSTOMARY:
            is_normal = text == r"\N" and self.peek() in ("(", r"\left")
            return [Token("NAME", r"\mathcal{N}" if is_normal else words.CUSTOMARY[text], start)]
        if (text.isalpha() and text.isascii()) or (text[0] == "\\" and text[1:] in GREEK):
            return [Token("NAME", text, start)]
        if text == "{":
            tokens = self.nested(piece, piece)
            is_atom = all(token.kind in ("SUB", "LABEL", "PRIME") for token in tokens[1:])
            return tokens if is_atom or _is_one_fraction(tokens) else _braced(tokens, piece)
        if text in ("_", "^", "**"):
            return self.script(piece)
        if text in words.IGNORED or text in words.THIN_SPACES or text in words.WIDE_SPACES:
            return []
        if text[0] != "\\":
            raise unread(piece, "it closes nothing" if text == "}" else "the character is not known")
        return self.delimiter(piece) if words.SIZED.fullmatch(text) else self.command(piece)

    def script(self, piece: _Piece) -> list[Token]:
        if self.peek() == "(" and piece.text != "_":
            if piece.text == "^" and self.peek(2) == ")":
                raise unread(piece, "this is a power or a part of a name: write `x^{i}` or `x^{(i)}`")
            self.brace_bracket()
        is_braced = self.peek() == "{"
        inner = self.argument(piece)
        kind = inner[0].kind if inner and not is_braced else ""
        if (kind == "NUMBER" and _is_digit(self.glued())) or (
            kind == "SIGN"
            and self.glued().lstrip("\\").isalnum()
            and self.glued() not in words.TOKENS
            and self.glued() != r"\right"
        ):
            raise unread(piece, "TeX takes only the next character as the script: put braces round all of it")
        if piece.text == "_":
            return [Token("SUB", "_", piece.start, 0, tuple(inner))] if inner else []
        tokens = []
        while inner and inner[0].kind == "PRIME":
            tokens.append(inner.pop(0))
        if inner and inner[0].text in ("*", r"\star", r"\dagger"):
            mark = Token("MARK", r"\dagger" if inner.pop(0).kind == "MARK" else "*", piece.start)
            tokens.append(Token("LABEL", "^", piece.start, 0, (mark,)))
        elif len(inner) > 3 and inner[-2].text == ")" and inner[0].text == "(" and inner[-1].text in (*TRANSPOSES, "T"):
            return [*tokens, *(Token("SUP", "^", piece.start, 0, tuple(part)) for part in (inner[:-1], inner[-1:]))]
        elif cut := _stacked(inner):
            return [*tokens, *(Token("SUP", "^", piece.start, 0, tuple(part)) for part in (inner[:cut], inner[cut:]))]
        is_label = all(token.kind == "SIGN" or token.text in (r"\perp", r"\circ") for token in inner)
        is_label |= len(inner) == 1 and is_word(inner[0].text)
        if inner:
            tokens.append(Token("LABEL" if is_label else "SUP", "^", piece.start, 0, tuple(inner)))
        return tokens

    def delimiter(self, piece: _Piece) -> list[Token]:
        bracket = self.take(piece)
        if bracket.text == ".":
            return []
        spelling = {"<": r"\langle", ">": r"\rangle"}.get(bracket.text, bracket.text)
        kind, text = words.TOKENS.get(spelling, ("", ""))
        if kind not in ("OPEN", "CLOSE", "BAR", "SEPARATOR", "JOIN"):
            raise unread(bracket, f"{piece.text} needs a bracket after it")
        if kind == "BAR":
            kind = "OPEN" if piece.text == r"\left" else "CLOSE" if piece.text == r"\right" else kind
        return [Token(kind, text, piece.start)]

    def command(self, piece: _Piece) -> list[Token]:
        text, start, _ = piece
        if text in words.FRACTIONS or text in words.BINOMIALS:
            above, below = self.argument(piece), self.argument(piece)
            fraction = Token("FRACTION", r"\frac" if text in words.FRACTIONS else r"\binom", start)
            return [fraction, *_braced(above, piece), *_braced(below, piece)]
        if text == r"\sqrt":
            degree = tuple(self.nested(piece, self.take(piece), "]")) if self.peek() == "[" else ()
            radicand = [] if self.peek() == "(" else _braced(self.argument(piece), piece)
            is_unicode = radicand and self.pieces[self.position - 1].start == start + 1
            if is_unicode and (
                self.glued().lstrip("\\").isalpha() and self.glued() not in words.TOKENS or self.glued() == "^"
            ):
                raise unread(piece, "it does not show how far the root reaches: add brackets")
            return [Token("ROOT", text, start, 0, degree), *radicand]
        if text in words.UPRIGHT:
            return self.upright(piece)
        if text[1:] in FONTS:
            return _styled(text, self.argument(piece), piece)
        if text[1:] in ACCENTS:
            accent, inner = "\\" + ACCENTS[text[1:]], self.argument(piece)
            if (
                inner
                and (inner[0].kind == "NAME" or accent + inner[0].text in (r"\vec0", r"\vec1"))
                and all(token.kind == "SUB" for token in inner[1:])
            ):
                return [Token("NAME", f"{accent}{{{inner[0].text}}}", start), *inner[1:]]
            return [Token("ACCENT", accent, start), *_braced(inner, piece)]
        if text in (r"\overset", r"\underset", r"\stackrel"):
            return self.stacked(piece)
        if text in (r"\underbrace", r"\overbrace", r"\textcolor") or text in words.TRANSPARENT:
            if text == r"\textcolor":
                self.raw_argument(piece)
            inner = self.argument(piece)
            if text.endswith("brace") and self.peek() in ("_", "^"):
                self.notes.append(self.raw_argument(self.take(piece)))
            return inner
        if text in words.IGNORED_WITH_ARGUMENT:
            argument = self.raw_argument(piece)
            self.notes += [argument] if text == r"\tag" else []
            return []
        if text in (r"\norm", r"\abs"):
            bar = r"\|" if text == r"\norm" else "|"
            return [Token("OPEN", bar, start), *self.argument(piece), Token("CLOSE", bar, start)]
        if text in (r"\iint", r"\iiint"):
            return [Token("INTEGRAL", r"\int", start)] * text.count("i")
        if text == r"\not" and self.peek() == "=":
            return [Token("RELATION", r"\neq", self.take(piece).start)]
        if text in (r"\begin", r"\end"):
            name = "".join(part.text for part in self.raw_argument(piece))
            if name.rstrip("*") in words.LAYOUTS:
                return []
            raise unread(piece._replace(text=rf"\begin{{{name}}}"), "this environment is not read inside a formula")
        if text in (r"\pm", r"\mp"):
            raise unread(piece, "it stands for two formulas: write each")
        raise unread(piece, "the command is not known")

    def upright(self, piece: _Piece) -> list[Token]:
        first = self.position
        parts = self.raw_argument(piece)
        content = "".join(" " * part.gap + (" " if part.text in words.THIN_SPACES else part.text) for part in parts)
        word = re.sub(r"^arg\s+(?=max|min)", "arg", content.strip())
        if re.fullmatch(r"[A-Za-z][A-Za-z0-9]*(?:[-.][A-Za-z]+)*\.?", word):
            if word == "and" or words.PROSE.fullmatch(word) or (len(word) > 2 and self.is_spaced(piece, parts)):
                return [Token("AND" if word == "and" else "PROSE", word, piece.start)]
            is_differential = piece.text == r"\mathrm" and word in ("dx", "dy", "dz", "dt", "ds", "du")
            return [token for part in (word if is_differential else [word]) for token in _word(part, piece)]
        if piece.text not in (r"\mathrm", r"\operatorname", r"\mathop"):
            if word in (",", ";"):
                return [Token("SEPARATOR", word, piece.start)]
            return [Token("PROSE", word, piece.start)] if word.strip(".,;") else []
        self.position = first + (self.pieces[first].text == "*")
        return _styled(r"\mathrm", self.argument(piece), piece) if piece.text != r"\mathop" else self.argument(piece)

    def is_spaced(self, command: _Piece, parts: list[_Piece]) -> bool:
        r"""Whether blanks set the text just taken apart, as in `\text{Let } x` and `x = 0 \text{ initially}`."""
        if command.text not in (r"\text", r"\mbox", r"\textrm"):
            return False
        is_followed = self.pieces[self.position - 1].gap > 0 and (self.peek().isalnum() or self.peek()[1:] in GREEK)
        before = self.pieces[max(self.position - len(parts) - 4, 0)].text
        is_after_a_value = before.isalnum() or before[1:] in GREEK or before in ")]}"
        return is_followed or (parts[0].gap > 0 and is_after_a_value and self.peek() in ("", ",", "."))

    def stacked(self, piece: _Piece) -> list[Token]:
        first = self.position
        parts = self.raw_argument(piece)
        note = "".join(part.text for part in parts)
        inner = self.argument(piece)
        if [token.kind for token in inner] == ["RELATION"]:
            self.notes.append(parts)
            note = re.sub(r"\\(?:text|math)\w*|\\rm|[{}.]", "", note)
            if inner[0].text == "=" and note in ("def", r"\Delta", r"\triangle"):
                return [inner[0]._replace(text=":=")]
            # In law, demanded, up to a constant, or nearly.
            is_weaker = note in ("d", "D", "p", "P", "!", "?", "+", "c", r"\cdot", "law", "approx")
            if is_weaker or (inner[0].text == r"\sim" and note in ("a", "asy", "asymp")):
                return [inner[0]._replace(text=rf"\overset{{{note}}}{{{inner[0].text}}}")]
            return inner
        if (
            piece.text != r"\underset"
            or not inner
            or (inner[-1].kind != "OPERATOR" and inner[-1].text != r"\mathbb{E}")
        ):
            raise unread(piece, "it is read on a relation sign or an operator only")
        end, self.position = self.position, first
        below = Token("SUB", "_", piece.start, 0, tuple(self.argument(piece)))
        self.position = end
        return [*inner, below]


def is_word(name: str) -> bool:
    """Whether a name is an upright word, such as \\mathrm{KL}."""
    return name.startswith(r"\mathrm{") and len(name) > len(UPRIGHT_D)


def _is_prose(word: str, after: str) -> bool:
    """Whether letters with blanks round them are an English word, and no product such as `s o`."""
    return word.islower() and bool(words.PROSE.fullmatch(word)) and (len(word) > 2 or word != "so" and bool(after))


def _is_digit(text: str) -> bool:
    return len(text) == 1 and "0" <= text <= "9"


def _word(word: str, piece: _Piece) -> list[Token]:
    if word == "logdet":
        return _word("log", piece) + _word("det", piece)
    if word in words.WORDS:
        return [Token("OPERATOR", words.WORDS[word], piece.start)]
    return [Token("NAME", rf"\mathrm{{{word}}}", piece.start)]


def _stacked(script: list[Token]) -> int:
    """Where a superscript that holds a transpose and a power, as in A^{-1 T}, is cut in two; or 0."""
    texts = [token.text for token in script]
    if texts[:1] and texts[0] in TRANSPOSES and (texts[1:] in (["-", "1"], ["2"]) or texts[1:] == texts[:1]):
        return 1
    return -1 if texts == ["-", "1", "T"] or texts[:-1] in (["-", "1"], ["2"]) and texts[-1] in TRANSPOSES else 0


def _is_one_fraction(tokens: list[Token]) -> bool:
    if tokens[0].kind != "FRACTION" or tokens[-1].kind != "CLOSE":
        return False
    depths = accumulate((token.text == "{") - (token.text == "}") for token in tokens[1:])
    return sum(depth == 0 for depth in depths) == 2


def _braced(tokens: list[Token], piece: _Piece) -> list[Token]:
    return [Token("OPEN", "{", piece.start), *tokens, Token("CLOSE", "}", piece.start)]


def _styled(command: str, tokens: list[Token], piece: _Piece) -> list[Token]:
    """A font applies to each letter. It stands inside the accents, so that both orders give one name."""
    font = "mathrm" if command == r"\mathrm" else FONTS[command[1:]]
    letters = "".join(token.text for token in tokens)
    is_text = font in ("mathrm", "mathsf", "mathtt", "") or letters in words.WORDS
    if is_text and len(letters) > 1 and letters.isalpha():
        return _word(letters, piece)
    styled = []
    for token in tokens:
        if font and (token.kind == "NAME" or token.text in ("0", "1")) and f"\\{font}" not in token.text:
            wrapped = re.sub(r"[^{}]+(?=\}*$)", lambda match: f"\\{font}{{{match[0]}}}", token.text, count=1)
            token = token._replace(kind="NAME", text=wrapped)
        styled.append(token)
    return styled
