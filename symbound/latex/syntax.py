"""The grammar, and the tree that it builds.

A product stays a flat run of factors and operators, since only the declarations can tell `f(x)` from `a(b + c)`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from symbound.errors import Unread
from symbound.latex.limits import MAX_SCRIPTS
from symbound.latex.pairing import paired
from symbound.latex.ranges import with_plain_limits
from symbound.latex.tokens import TRANSPOSES, Token, spell, tokenize, unread

GRAMMAR = """
?list: chain (SEPARATOR chain)*
?chain: sum (RELATION sum)*
?sum: signed (SIGN signed)*
?signed: SIGN* run
?run: factor (JOIN? factor)*
?factor: atom _script*
?atom: (NAME | NUMBER | OPERATOR | MARK) -> leaf
    | group
    | FRACTION group group -> fraction
    | ROOT group -> root
    | ACCENT group -> accent
    | INTEGRAL _script* sum? DIFFERENTIAL -> integral
group: OPEN list CLOSE
_script: SUB | SUP | LABEL | PRIME | BANG

%declare SEPARATOR RELATION SIGN JOIN NAME NUMBER OPERATOR MARK FRACTION ROOT ACCENT INTEGRAL DIFFERENTIAL
%declare OPEN CLOSE SUB SUP LABEL PRIME BANG
"""


class Node(NamedTuple):
    """`kind` is a rule of the grammar, or the kind of a leaf's token. In a run, a JOIN is a leaf."""

    kind: str
    token: Token  # the first one
    children: tuple[Node, ...] = ()
    marks: tuple[Token, ...] = ()  # the signs between or before the children; a group's closer; an integral's limits
    scripts: tuple[Token, ...] = ()

    @property
    def text(self) -> str:
        return self.token.text

    @property
    def factors(self) -> tuple[Node, ...]:
        return self.children if self.kind == "run" else (self,)

    @property
    def members(self) -> tuple[Node, ...]:
        return self.children if self.kind == "list" else (self,)

    def is_group(self, *openers: str) -> bool:
        return self.kind == "group" and self.text in openers

    def script(self, kind: str) -> Token | None:
        return next((script for script in self.scripts if script.kind == kind), None)

    def without(self, *scripts: Token | None) -> Node:
        return self._replace(scripts=tuple(script for script in self.scripts if script not in scripts))


@lru_cache(maxsize=2048)
def parse(text: str) -> Node:
    """The tree of a formula: a list of statements, or a single one."""
    tokens = _statements(tokenize(text))
    if not tokens:
        raise Unread("the formula is empty")
    return parse_tokens(tuple(tokens))


@lru_cache(maxsize=2048)
def parse_tokens(tokens: tuple[Token, ...]) -> Node:
    if len(tokens) == 1 and tokens[0].kind in ("NAME", "NUMBER"):  # most scripts
        return Node(tokens[0].kind, tokens[0])
    from lark import UnexpectedToken

    try:
        return _parser().parse(paired(list(with_plain_limits(tokens))))
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise unread(tokens[-1], "something is missing after it") from None
        token = error.token.value
        causes = {"PROSE": "words are not read", "LOGIC": "a formula is a chain of relations, with no logic in it"}
        raise unread(token, causes.get(token.kind, "it cannot stand here")) from None


def written(node: Node) -> str:
    """A tree as LaTeX, the same however it was typed."""
    return spell(_tokens(node))


def _tokens(node: Node) -> Iterator[Token]:
    if node.kind in ("list", "chain", "sum", "run"):
        for k, child in enumerate(node.children):
            yield from node.marks[k - 1 : k] if k else ()
            yield from _tokens(child)
        return
    before = node.marks if node.kind == "signed" else (node.token, *node.marks[:-1])
    yield from before
    for child in node.children:
        yield from _tokens(child)
    yield from node.marks[-1:] if node.kind != "signed" else ()
    yield from node.scripts


def _statements(tokens: list[Token]) -> list[Token]:
    """Drop the final punctuation and equation number, and put a comma wherever one statement ends."""
    if len(tokens) > 3 and [t.kind for t in tokens[-3:]] == ["OPEN", "NUMBER", "CLOSE"] and tokens[-3].gap == 3:
        tokens = tokens[:-3]
    while tokens and tokens[-1].kind in ("STOP", "SEPARATOR"):
        tokens.pop()
    result: list[Token] = []
    depth, has_relation = 0, False
    for token in tokens:
        last = result[-1].kind if result else "SEPARATOR"
        if depth == 0 and token.kind == "AND":
            result += [] if last == "SEPARATOR" else [token._replace(kind="SEPARATOR", text=",")]
            has_relation = False
            continue
        continues = token.kind in ("SIGN", "JOIN", "RELATION", "SEPARATOR") or last in ("SIGN", "JOIN", "RELATION")
        if depth == 0 and token.gap == 3 and has_relation and not continues:
            result.append(Token("SEPARATOR", ",", token.start))
            has_relation = False
        if depth == 0 and token.kind in ("RELATION", "SEPARATOR"):
            has_relation = token.kind == "RELATION"
        depth += (token.kind == "OPEN") - (token.kind == "CLOSE")
        result.append(token)
    return result


def _node(kind: str, parts: Sequence[Any]) -> Node:
    items = [part if isinstance(part, Node) else part.value for part in parts]
    children = tuple(item for item in items if isinstance(item, Node))
    tokens = tuple(item for item in items if isinstance(item, Token))
    if kind in ("factor", "integral") and len(tokens) > MAX_SCRIPTS:
        raise unread(tokens[MAX_SCRIPTS], f"a factor has at most {MAX_SCRIPTS} scripts")
    if kind == "integral" or (kind == "factor" and children[0].kind != "NAME"):  # only a name has a label
        tokens = tuple(t._replace(kind="SUP") if t.kind == "LABEL" and t.inner[0].kind == "NAME" else t for t in tokens)
    for first, second in pairwise(tokens) if kind == "factor" else ():
        if _is_plain_power(first) and _is_plain_power(second):
            raise unread(second, "`a^b^c` is `a^{b^c}` or `(a^b)^c`: add brackets")
    match kind:
        case "leaf":
            return Node(tokens[0].kind, tokens[0])
        case "factor":
            return children[0]._replace(scripts=tokens)
        case "run":
            return Node(kind, children[0].token, tuple(i if isinstance(i, Node) else Node("JOIN", i) for i in items))
        case "list" | "chain" | "sum":
            return Node(kind, children[0].token, children, tokens)
    return Node(kind, tokens[0], children, tokens if kind == "signed" else tokens[1:])


def _is_plain_power(script: Token) -> bool:
    """Not an inverse, a transpose, or the bracket of x^{(i)}."""
    text = spell(script.inner) if script.kind == "SUP" else ""
    return bool(text) and text[0] not in "([" and text.removeprefix("-") not in ("1", "T", *TRANSPOSES)


@cache
def _parser() -> Any:
    import lark

    class Given(lark.lexer.Lexer):
        def __init__(self, _: Any) -> None:
            pass

        def lex(self, tokens: list[Token]) -> Iterator[lark.Token]:  # type: ignore[override]
            return (lark.Token(token.kind, token) for token in map(_Wrapped._make, tokens))

    class _Wrapped(Token):
        __slots__ = ()

        def __str__(self) -> str:  # Lark's tokens are strings, and spelling a deep one out is slow
            return self.kind

    class Builder:
        def __default__(self, rule: str, parts: list[Any], _: Any) -> Any:
            return lark.Tree(rule, parts) if rule.startswith("_") else _node(str(rule), parts)

    return lark.Lark(GRAMMAR, start="list", parser="lalr", lexer=Given, transformer=Builder())  # type: ignore[arg-type]
