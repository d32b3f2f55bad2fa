"""The grammar, and the tree that it builds.

A product stays a flat run of factors and operators, since only the declarations can tell `f(x)` from `a(b + c)`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from symbound.errors import Unread
from symbound.syntax.abbreviations import written_out
from symbound.syntax.lexemes import TRANSPOSES, Lexeme, descendants, spell, unread
from symbound.syntax.limits import MAX_SCRIPTS
from symbound.syntax.pairing import paired
from symbound.syntax.ranges import with_bracketed_ends, with_bracketed_points, with_plain_limits

GRAMMAR = """
?list: chain (SEPARATOR chain)*
?chain: sum (RELATION sum)*
?sum: signed (SIGN signed)*
?signed: SIGN* run
?run: factor (JOIN? factor | JOIN negative)*
negative: SIGN factor -> signed
?factor: atom _script*
?atom: (NAME | NUMBER | OPERATOR | MARK | ARRAY) -> leaf
    | group
    | FRACTION group group -> fraction
    | ROOT group -> root
    | ACCENT group -> accent
    | INTEGRAL _script* sum? DIFFERENTIAL -> integral
group: OPEN list CLOSE
_script: SUB | SUP | LABEL | PRIME | BANG

%declare SEPARATOR RELATION SIGN JOIN NAME NUMBER OPERATOR MARK FRACTION ROOT ACCENT INTEGRAL DIFFERENTIAL
%declare ARRAY OPEN CLOSE SUB SUP LABEL PRIME BANG
"""


_RUNNING_ON = (r"\sum", r"\prod", r"\max", r"\min", r"\sup", r"\inf", r"\argmax", r"\argmin")


class Node(NamedTuple):
    """`kind` is a rule of the grammar, or the kind of a leaf's lexeme. In a run, a JOIN is a leaf."""

    kind: str
    lexeme: Lexeme  # the first one
    children: tuple[Node, ...] = ()
    marks: tuple[Lexeme, ...] = ()  # the signs between or before the children; a group's closer; an integral's limits
    scripts: tuple[Lexeme, ...] = ()

    @property
    def text(self) -> str:
        return self.lexeme.text

    @property
    def factors(self) -> tuple[Node, ...]:
        return self.children if self.kind == "run" else (self,)

    @property
    def members(self) -> tuple[Node, ...]:
        return self.children if self.kind == "list" else (self,)

    def is_group(self, *openers: str) -> bool:
        return self.kind == "group" and self.lexeme.text in openers

    def script(self, kind: str) -> Lexeme | None:
        for script in self.scripts:
            if script.kind == kind:
                return script
        return None

    def without(self, *scripts: Lexeme | None) -> Node:
        return self._replace(scripts=tuple(script for script in self.scripts if script not in scripts))


def _with_signed_operands(lexemes: Iterable[Lexeme]) -> Iterator[Lexeme]:
    """The minus of `Σ_i −2 a_i` is no subtraction: it is read as the factor (−1)."""
    is_operand = False
    for lexeme in lexemes:
        if is_operand and lexeme.is_("SIGN", "-"):
            yield from (lexeme.like("OPEN", "("), lexeme, lexeme.like("NUMBER", "1"), lexeme.like("CLOSE", ")"))
            yield lexeme.like("JOIN", r"\cdot")
        else:
            yield lexeme
        is_operand = lexeme.text in (*_RUNNING_ON, r"\lim", r"\limsup", r"\liminf") or (
            is_operand and lexeme.kind in ("SUB", "SUP")
        )


@lru_cache(maxsize=4096)
def tree_of(lexemes: tuple[Lexeme, ...]) -> Node:
    if len(lexemes) == 1 and lexemes[0].kind in ("NAME", "NUMBER"):  # most scripts
        return Node(lexemes[0].kind, lexemes[0])
    if not lexemes:
        raise Unread("the formula is empty")
    for lexeme in descendants(lexemes):
        if lexeme.kind == "FAULT":
            raise Unread(lexeme.text)
        if lexeme.is_("SIGN", r"\pm", r"\mp"):
            raise unread(lexeme, "it stands for two formulas: write each")
    from lark import UnexpectedToken

    try:
        plain = _with_signed_operands(with_plain_limits(written_out(lexemes)))
        return _parser().parse(paired(with_bracketed_points(with_bracketed_ends(list(plain)))))
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise unread(lexemes[-1], "something is missing after it") from None
        lexeme = error.token.value
        causes = {"PROSE": "words are not read", "LOGIC": "a formula is a chain of relations, with no logic in it"}
        raise unread(lexeme, causes.get(lexeme.kind, "it cannot stand here")) from None


def chained(left: Node, sign: Lexeme, right: Node) -> Node:
    """The tree of `left sign right`. In `a, b > 0` the relation binds more tightly than the comma."""
    (*before, last), (first, *after) = left.members, right.members
    chain = Node("chain", last.lexeme, (last, first), (sign,))
    commas = tuple(mark for side in (left, right) if side.kind == "list" for mark in side.marks)
    return Node("list", left.lexeme, (*before, chain, *after), commas) if commas else chain


def nodes_in(node: Node) -> Iterator[Node]:
    """A tree's nodes, with those of its scripts that can be parsed."""
    waiting: list[Node | Lexeme] = [node]
    while waiting:
        if isinstance(one := waiting.pop(), Node):
            yield one
            if one.scripts or one.marks:
                waiting += [script for script in reversed((*one.scripts, *one.marks)) if script.inner]
            waiting += one.children[::-1]
        else:
            with suppress(Unread):
                waiting.append(tree_of(one.inner))


def written(node: Node) -> str:
    """A tree as LaTeX, the same however it was typed."""
    return spell(lexemes_of(node))


def lexemes_of(node: Node) -> Iterator[Lexeme]:
    if node.kind in ("list", "chain", "sum", "run"):
        for k, child in enumerate(node.children):
            yield from node.marks[k - 1 : k] if k else ()
            yield from lexemes_of(child)
        return
    before = node.marks if node.kind == "signed" else (node.lexeme, *node.marks[:-1])
    yield from before
    for child in node.children:
        yield from lexemes_of(child)
    yield from node.marks[-1:] if node.kind != "signed" else ()
    yield from node.scripts


def _node(kind: str, parts: Sequence[Any]) -> Node:
    items = [part if isinstance(part, Node) else part.value for part in parts]
    children = tuple(item for item in items if isinstance(item, Node))
    lexemes = tuple(item for item in items if isinstance(item, Lexeme))
    if kind in ("factor", "integral") and len(lexemes) > MAX_SCRIPTS:
        raise unread(lexemes[MAX_SCRIPTS], f"a factor has at most {MAX_SCRIPTS} scripts")
    if kind == "integral" or (kind == "factor" and children[0].kind != "NAME"):  # only a name has a label
        lexemes = tuple(
            t._replace(kind="SUP") if t.kind == "LABEL" and t.inner[0].kind == "NAME" else t for t in lexemes
        )
    for first, second in pairwise(lexemes) if kind == "factor" else ():
        if _is_plain_power(first) and _is_plain_power(second):
            raise unread(second, "`a^b^c` is `a^{b^c}` or `(a^b)^c`: add brackets")
    match kind:
        case "leaf":
            return Node(lexemes[0].kind, lexemes[0])
        case "factor":
            return children[0]._replace(scripts=lexemes)
        case "run":
            return Node(kind, children[0].lexeme, tuple(i if isinstance(i, Node) else Node("JOIN", i) for i in items))
        case "list" | "chain" | "sum":
            return Node(kind, children[0].lexeme, children, lexemes)
    return Node(kind, lexemes[0], children, lexemes if kind == "signed" else lexemes[1:])


def _is_plain_power(script: Lexeme) -> bool:
    """Not an inverse, a transpose, or the bracket of x^{(i)}."""
    text = spell(script.inner) if script.kind == "SUP" else ""
    return bool(text) and text[0] not in "([" and text.removeprefix("-") not in ("1", "T", *TRANSPOSES)


@cache
def _parser() -> Any:
    import lark

    class Given(lark.lexer.Lexer):
        def __init__(self, _: Any) -> None:
            pass

        def lex(self, lexemes: list[Lexeme]) -> Iterator[lark.Token]:  # type: ignore[override]
            return (lark.Token(lexeme.kind, lexeme) for lexeme in map(_Wrapped._make, lexemes))

    class _Wrapped(Lexeme):
        __slots__ = ()

        def __str__(self) -> str:  # Lark's lexemes are strings, and spelling a deep one out is slow
            return self.kind

    class Builder:
        def __default__(self, rule: str, parts: list[Any], _: Any) -> Any:
            return lark.Tree(rule, parts) if rule.startswith("_") else _node(str(rule), parts)

    return lark.Lark(GRAMMAR, start="list", parser="lalr", lexer=Given, transformer=Builder())  # type: ignore[arg-type]
