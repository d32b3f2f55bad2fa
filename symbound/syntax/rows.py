"""A display cut into rows, each with its lexemes, its place and its label."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from symbound.source.blocks import Math
from symbound.source.lexer import Place, Token
from symbound.syntax.formulas import Formula, formula_of
from symbound.syntax.lexemes import THIN, WIDE, Lexeme, as_written, with_depths
from symbound.syntax.primes import with_transposes
from symbound.syntax.scanner import scan
from symbound.syntax.vocabulary import NUMBERED_ROWS, SPACES

_PRINTED_NUMBER = re.compile(r"(?:[A-Z]\.?)?\d+(?:\.\d+)*[a-z]?'?|[a-h]|[ivx]{1,4}|\*+|(?:\\(?:star|ast|d?dagger) ?)+")
_UNIT = re.compile(r"(\\mathrm\{)? ?bits? ?\.?\}?")
_WORD_SPACE = 5  # in mu


@dataclass(frozen=True, eq=False)
class Row:
    place: Place
    source: str = ""  # as it stands in the file
    lexemes: tuple[Lexeme, ...] = ()
    tokens: Sequence[Token] = ()  # of the whole display
    label: str | None = None  # from \label, \tag or a printed number
    is_tagged: bool = False
    keys: tuple[str, ...] = ()  # by which it may be cited, as a row with both a tag and a label is
    number: str | None = None  # the one that LaTeX would give
    fault: str = ""  # of the source stage
    intertext: Lexeme | None = None  # the latest before it
    notes: tuple[Lexeme, ...] = ()  # what stands over its relations, in its tag or in the margin
    braces: tuple[Lexeme, ...] = ()  # each with its label inside, and what it holds for its note

    def formula(self, lexemes: Sequence[Lexeme]) -> Formula:
        return formula_of(lexemes, self.tokens)

    def end_of(self, lexeme: Lexeme) -> Place:
        """The place just after a lexeme."""
        last = self.tokens[lexeme.span.end - 1]
        return last.source.place(last.end)


def rows_of(math: Math) -> list[Row]:
    if not math.tokens:
        return []
    lexemes, asides = scan(math.tokens, is_typeset=True)
    asides.sort(key=lambda aside: aside.span.first)
    starts = [aside.span.first for aside in asides]
    ends, rows, intertext = [number.end for number in math.numbers], list[Row](), None
    for own, start, end in _cut(_without_brace(with_transposes(lexemes)), len(math.tokens)):
        beside = asides[bisect_left(starts, start) : bisect_left(starts, end)]
        intertext = next((aside for aside in reversed(beside) if aside.kind == "INTERTEXT"), intertext)
        at = own[-1].span.first if own else start
        numbers = math.numbers[bisect_left(ends, at + 1) :][:1] if ends else ()
        number = next((number.text for number in numbers if number.start <= at), None)
        rows.append(replace(_row(own, beside, math.tokens, start), number=number, intertext=intertext))
    return _with_shared_label(rows, math)


def _cut(lexemes: list[Lexeme], count: int) -> Iterator[tuple[list[Lexeme], int, int]]:
    """Each row with the tokens that it spans. Words between two rows part them too."""
    row, start = list[Lexeme](), 0
    for lexeme in lexemes:
        if lexeme.kind == "ROW":
            yield row, start, lexeme.span.first
            row, start = [], lexeme.span.end
        else:
            row.append(lexeme)
    if start < count:
        yield row, start, count


def _without_brace(lexemes: list[Lexeme]) -> list[Lexeme]:
    """The one that holds a system of equations together is never closed."""
    is_open = sum(lexeme.text == r"\{" for lexeme in lexemes) > sum(lexeme.text == r"\}" for lexeme in lexemes)
    return lexemes[1:] if is_open and lexemes[0].is_("OPEN", r"\{") else lexemes


def _row(lexemes: list[Lexeme], asides: list[Lexeme], tokens: Sequence[Token], start: int) -> Row:
    tags = [aside for aside in asides if aside.kind == "TAG"]
    names = [aside.text.strip("$ ") for aside in (*tags[::-1], *asides) if aside.kind in ("TAG", "NAMED")]
    label = re.sub(r"^\((.*)\)$", r"\1", names[0]) if names else None
    notes = tuple(aside for aside in asides if aside.kind in ("TAG", "MARGIN") or aside.is_("NOTE", "over"))
    if not lexemes:
        return Row(tokens[min(start, len(tokens) - 1)].place, "", (), tokens, label, bool(tags))
    own = tokens[min(lexeme.span.first for lexeme in lexemes) : max(lexeme.span.end for lexeme in lexemes)]
    first = own[0]
    end = max(token.end for token in own if token.source is first.source)
    source = " ".join(first.source.text[first.start : end].split())
    lexemes, printed = _without_printed_number(lexemes, tokens)
    lexemes = _with_a_bare_remark(_without_a_unit(lexemes))
    fault = next((token.fault for token in own if token.fault), "")
    is_tagged = bool(tags or printed)
    braces = tuple(aside for aside in asides if aside.is_("NOTE", "brace"))
    name = printed or label
    row = Row(first.place, source, tuple(lexemes), tokens, name, is_tagged, tuple(names))
    return replace(row, fault=fault, notes=notes, braces=braces)


def _without_printed_number(lexemes: list[Lexeme], tokens: Sequence[Token]) -> tuple[list[Lexeme], str]:
    """Text taken from a PDF, or tagged by hand, has `\\quad (30)` or `\\hfill (a)` after a formula."""
    end = len(lexemes)
    while end and lexemes[end - 1].text in (".", ","):
        end -= 1
    opener = next((k for k in range(end - 1, max(end - 20, 0) - 1, -1) if lexemes[k].text == "("), None)
    if opener is None or lexemes[end - 1].text != ")" or tokens[lexemes[opener].span.first].text != "(":
        return lexemes, ""
    number, start = as_written(lexemes[opener + 1 : end - 1], tokens), opener
    while start and lexemes[start - 1].kind == "TAB":
        start -= 1
    between = tokens[lexemes[start - 1].span.end if start else 0 : lexemes[opener].span.first]
    gap = max(lexeme.gap for lexeme in lexemes[start : opener + 1])
    is_apart = gap == WIDE or (gap == THIN and any(SPACES.get(token.text, 0) >= _WORD_SPACE for token in between))
    is_operand = start > 0 and lexemes[start - 1].kind in ("SIGN", "JOIN", "RELATION", "OPERATOR")
    if _PRINTED_NUMBER.fullmatch(number) and is_apart and not is_operand and (start or number[-1].isdigit()):
        return lexemes[:start], number
    return lexemes, ""


def _without_a_unit(lexemes: list[Lexeme]) -> list[Lexeme]:
    """The "bits" after a number. Beside a logarithm it would give the base, so there it stays unread."""
    end = len(lexemes) - any(last.text in (".", ",") for last in lexemes[-1:])
    is_a_unit = end > 1 and _UNIT.fullmatch(lexemes[end - 1].text) and lexemes[end - 2].kind in ("NUMBER", "CLOSE")
    return lexemes[: end - 1] if is_a_unit and all(one.text not in (r"\log", r"\ln") for one in lexemes) else lexemes


def _with_a_bare_remark(lexemes: list[Lexeme]) -> list[Lexeme]:
    r"""A last `\text{$(a = b)$}` is the same remark as `\quad (a = b)`."""
    if [one.text for one in lexemes[-2:]] != [")", "}"]:
        return lexemes
    depths = [depth for _, depth in with_depths(lexemes)]
    start = max((k for k, depth in enumerate(depths[:-1]) if not depth), default=0)
    is_enclosed = [one.text for one in lexemes[start : start + 2]] == ["{", "("] and min(
        depths[start + 2 : -2], default=0
    ) > 1
    is_a_remark = is_enclosed and any(one.kind == "RELATION" for one in lexemes[start:])
    if not is_a_remark or not start or (lexemes[start - 1].kind != "TAB" and lexemes[start].gap < WIDE):
        return lexemes
    return [*lexemes[:start], lexemes[start + 1]._replace(gap=WIDE), *lexemes[start + 2 : -1]]


def _with_shared_label(rows: list[Row], math: Math) -> list[Row]:
    """Where the display has one number, a label anywhere in it is the label of each row."""
    labels = [row.label for row in rows if row.label]
    is_by_rows = math.environment in NUMBERED_ROWS and any(row.number or row.is_tagged for row in rows)
    shared = math.label if not labels else labels[0] if len(labels) == 1 and not is_by_rows else None
    return [replace(row, label=shared) for row in rows] if shared else rows
