"""A formula: its lexemes, its tree or its fault, and how it was written."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, wraps

from symbound.errors import Unread
from symbound.source.lexer import Token, lex
from symbound.syntax.lexemes import LAYOUT, WIDE, Lexeme, as_written, spell, split, with_depths
from symbound.syntax.limits import MAX_LENGTH
from symbound.syntax.scanner import scan
from symbound.syntax.trees import Node, chained, tree_of
from symbound.syntax.usage import Head, Usage, head_of, usage_in

FOR_ALL = r"\forall"
_QUANTIFIERS = ("for", "for all", "for each", "for every")


# After an edit, the editor has the same trees for most formulas.
_usage_of = lru_cache(maxsize=4096)(usage_in)


@dataclass(frozen=True, eq=False)
class Formula:
    """An expression, a chain of relations, or a list of them. Each part is worked out when it is first asked for."""

    lexemes: tuple[Lexeme, ...]
    written: str  # for messages and suggestions
    tokens: Sequence[Token] = ()  # that the spans count
    notes: tuple[Lexeme, ...] = ()  # over its signs, under its braces and in its tags
    sides: tuple[Formula, Lexeme, Formula] | None = None  # if it was put together from two that are parsed already

    def __bool__(self) -> bool:
        return bool(self.lexemes)

    def __str__(self) -> str:
        return self.written

    @cached_property
    def _parsed(self) -> Node | Unread:
        try:
            if self.sides:
                return chained(self.sides[0].tree, self.sides[1], self.sides[2].tree)
            if len(self.written) > MAX_LENGTH:
                raise Unread(f"the formula has {len(self.written):,} characters, and the limit is {MAX_LENGTH:,}")
            if not self.lexemes:
                raise Unread("the formula is empty")
            return tree_of(self.lexemes)
        except RecursionError:
            return Unread("the formula is nested too deeply")
        except Unread as error:
            return error

    @property
    def fault(self) -> str:
        return str(self._parsed) if isinstance(self._parsed, Unread) else ""

    @property
    def tree(self) -> Node:
        """Raises `Unread` if the formula has a fault."""
        if isinstance(self._parsed, Unread):
            raise Unread(self.fault)
        return self._parsed

    @cached_property
    def usage(self) -> Usage:
        """Shared between callers, so it must not be changed. It is empty if the formula has a fault."""
        return Usage() if self.fault else _usage_of(self.tree)

    @cached_property
    def mentions(self) -> tuple[str, ...]:
        return tuple(self.usage.mentioned)

    @cached_property
    def head(self) -> Head | None:
        """What it would define if it stood on the left of `:=`."""
        return None if self.fault else head_of(self.tree)

    @cached_property
    def spelling(self) -> str:
        """The same however it was typed."""
        return spell(self.lexemes)

    @property
    def is_whole_space(self) -> bool:
        """Whether it is ℝ, ℝᵈ or the like, so that to lie in it restricts nothing."""
        kinds = [lexeme.kind for lexeme in self.lexemes]
        return kinds in (["NAME"], ["NAME", "SUP"]) and self.lexemes[0].text == r"\mathbb{R}"

    def part(self, lexemes: Sequence[Lexeme]) -> Formula:
        return formula_of(lexemes, self.tokens)


def formula_of(lexemes: Sequence[Lexeme], tokens: Sequence[Token]) -> Formula:
    return Formula(
        tuple(lexeme for lexeme in lexemes if lexeme.kind not in LAYOUT), as_written(lexemes, tokens), tokens
    )


def related(left: Formula, sign: Lexeme, right: Formula, written_sign: str = "") -> Formula:
    written = f"{left} {written_sign or sign.text} {right}".strip()
    return Formula((*left.lexemes, sign, *right.lexemes), written, right.tokens, sides=(left, sign, right))


def on_each_side(change: Callable[[Formula], Formula]) -> Callable[[Formula], Formula]:
    """A change that keeps the sides of a relation apart. Where it changes nothing, it gives the same object back."""

    @wraps(change)
    def changed(formula: Formula) -> Formula:
        if not formula.sides:
            return change(formula)
        left, right = map(change, formula.sides[::2])
        return formula if (left, right) == formula.sides[::2] else related(left, formula.sides[1], right)

    return changed


def with_sides(formula: Formula) -> Formula:
    """The same formula, cut at its relation if it has just one."""
    sides = [] if formula.sides else split(formula.lexemes, "RELATION")
    if len(sides) != 2 or not all(sides):
        return formula
    return related(formula.part(sides[0]), formula.lexemes[len(sides[0])], formula.part(sides[1]))


@lru_cache(maxsize=2048)
def parse(text: str) -> Formula:
    """A claim, a hypothesis or an expression that stands by itself."""
    return Formula((), text) if len(text) > MAX_LENGTH else standing_alone(lex(text), text.strip())


def standing_alone(tokens: Sequence[Token], written: str) -> Formula:
    lexemes, asides = scan(tokens)
    notes = tuple(aside for aside in asides if aside.kind != "NAMED")
    return Formula(tuple(_with_commas(_without_ending(lexemes))), written, tokens, notes)


def _without_ending(scanned: list[Lexeme]) -> list[Lexeme]:
    """Without the layout, the final punctuation and the equation number. A new row is a wide space."""
    lexemes = [
        lexeme._replace(gap=WIDE) if before and before.kind == "ROW" else lexeme
        for before, lexeme in zip((None, *scanned), scanned, strict=False)
        if lexeme.kind not in LAYOUT
    ]
    if [lexeme.kind for lexeme in lexemes[1:][-3:]] == ["OPEN", "NUMBER", "CLOSE"] and lexemes[-3].gap == WIDE:
        del lexemes[-3:]
    while lexemes and lexemes[-1].kind in ("STOP", "SEPARATOR"):
        lexemes.pop()
    return lexemes


def _with_commas(lexemes: list[Lexeme]) -> Iterator[Lexeme]:
    """With a separator wherever one statement ends: a comma, or `FOR_ALL` before a quantifier."""
    has_relation, waiting, last = False, None, ""
    for lexeme, depth in with_depths(lexemes):
        is_quantifier = lexeme.is_("LOGIC", FOR_ALL) or lexeme.is_("PROSE", *_QUANTIFIERS)
        if depth == 0 and last and (is_quantifier or lexeme.kind == "AND" or lexeme.is_("SEPARATOR", ",")):
            if waiting and lexeme.kind == "SEPARATOR":
                yield waiting
            waiting, has_relation = lexeme.like("SEPARATOR", FOR_ALL if is_quantifier else ","), False
            continue
        continues = lexeme.kind in ("SIGN", "JOIN", "RELATION", "SEPARATOR") or last in ("SIGN", "JOIN", "RELATION")
        if depth == 0 and lexeme.gap == WIDE and has_relation and not continues:
            waiting, has_relation = lexeme.like("SEPARATOR", ","), False
        if depth == 0 and lexeme.kind in ("RELATION", "SEPARATOR"):
            has_relation = lexeme.kind == "RELATION"
        yield from (waiting, lexeme) if waiting else (lexeme,)
        waiting, last = None, lexeme.kind
    yield from (waiting,) if waiting else ()
