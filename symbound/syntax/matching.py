"""Whether one formula is another with values put for some of its letters, by their trees alone."""

from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from typing import NamedTuple

from symbound.errors import Unread
from symbound.syntax.lexemes import Lexeme, spell
from symbound.syntax.trees import Node, tree_of
from symbound.syntax.usage import is_transpose, name_of

BRACKETS = ("(", "[", "{", r"\{")
_INDICES = {*"ijk,"}


class Summand(NamedTuple):
    is_taken_away: bool
    factors: tuple[Node, ...]


Sum = tuple[Summand, ...]


def is_bracketed(node: Node) -> bool:
    """Whether it is in brackets that only group. Those of a pair or an interval do more."""
    return node.is_group(*BRACKETS) and not node.scripts and node.children[0].kind != "list"


def summands(node: Node) -> Sum:
    while is_bracketed(node):
        node = node.children[0]
    signs, terms = (("+", *(x.text for x in node.marks)), node.children) if node.kind == "sum" else (("+",), (node,))
    found = []
    for sign, term in zip(signs, terms, strict=True):
        own, term = ([x.text for x in term.marks], term.children[0]) if term.kind == "signed" else ([], term)
        factors = tuple(one for one in term.factors if not one.lexeme.is_("JOIN", r"\cdot"))
        found.append(Summand([sign, *own].count("-") % 2 == 1, factors))
    return tuple(found)


def product(factors: Sequence[Node]) -> Sum:
    return summands(factors[0]) if len(factors) == 1 else (Summand(False, tuple(factors)),)


def script_tree(script: Lexeme) -> Node | None:
    with suppress(Unread):
        return tree_of(script.inner)
    return None


def powers(node: Node) -> tuple[Lexeme, ...]:
    """Its superscripts that can only be a power or a transpose. The k of xᵏ may be an index."""
    return tuple(
        one
        for one in node.scripts
        if is_transpose(one)
        or (one.kind == "SUP" and spell(one.inner) in ("2", "3", "4", "-1", "-2", "1/2", "-1/2", r"\frac{1}{2}"))
    )


def letter_of(node: Node) -> str:
    """The x or x′ that it is, is a power of, or is an entry of. x₀ and x* are other letters, so they give none."""
    if node.kind != "NAME":
        return ""
    scripts = [one for one in node.scripts if one not in powers(node)]
    primes = "".join(one.text for one in scripts if one.kind == "PRIME")
    others = [one for one in scripts if one.kind != "PRIME"]
    is_an_entry = len(others) == 1 and others[0].kind == "SUB" and {x.text for x in others[0].inner} <= _INDICES
    return node.text + primes if is_an_entry or not others else ""


class Matcher:
    """With no variables it tells whether two formulas are the same but for their brackets and dots."""

    def __init__(self, variables: Set[str] = frozenset()) -> None:
        self._variables = variables
        self.values: dict[str, Sum] = {}

    def sums(self, pattern: Sum, other: Sum) -> bool:
        (is_taken_away, (first, *rest)), *more = pattern
        is_alone = not (is_taken_away or rest or more) and all(one.kind == "PRIME" for one in first.scripts)
        if is_alone and letter_of(first) in self._variables:
            return self._bind(letter_of(first), other)
        return len(pattern) == len(other) and all(
            one.is_taken_away == two.is_taken_away and self.runs(one.factors, two.factors)
            for one, two in zip(pattern, other, strict=True)
        )

    def runs(self, pattern: Sequence[Node], other: Sequence[Node]) -> bool:
        return len(pattern) == len(other) and all(map(self._factors, pattern, other))

    def scripts(self, pattern: Sequence[Lexeme], other: Sequence[Lexeme]) -> bool:
        ordered = (sorted(scripts, key=lambda one: one.kind != "SUB") for scripts in (pattern, other))
        return len(pattern) == len(other) and all(map(self._marks, *ordered))

    def _bind(self, letter: str, value: Sum) -> bool:
        is_a_term = all(one.kind not in ("list", "chain", "OPERATOR", "JOIN") for one in value[0].factors[-1:])
        return is_a_term and Matcher().sums(self.values.setdefault(letter, value), value)

    def _factors(self, pattern: Node, other: Node) -> bool:
        pattern, other = _unwrapped(pattern), _unwrapped(other)
        if (letter := letter_of(pattern)) in self._variables:
            own = [one for one in pattern.scripts if one.kind != "PRIME"]
            taken = [*powers(other)] * bool(powers(pattern)) + [*_below(other)] * bool(pattern.script("SUB"))
            value = other.without(*taken)
            is_whole = not pattern.script("SUB") or (value.kind == "NAME" and not name_of(value).rest)
            return is_whole and self.scripts(own, taken) and self._bind(letter, product([value]))
        if pattern.kind != other.kind or len(pattern.children) != len(other.children):
            return False
        if pattern.kind == "group":
            is_alike = pattern.text == other.text and pattern.marks[-1].text == other.marks[-1].text
            is_alike = is_alike or all(is_bracketed(x.without(*powers(x))) for x in (pattern, other))
        else:
            is_alike = pattern.kind in ("list", "chain") or self._marks(pattern.lexeme, other.lexeme)
            is_alike = is_alike and self.scripts(pattern.marks, other.marks)
        pairs = zip(pattern.children, other.children, strict=True)
        return is_alike and self.scripts(pattern.scripts, other.scripts) and all(self._parts(*pair) for pair in pairs)

    def _parts(self, pattern: Node, other: Node) -> bool:
        return self.sums(summands(pattern), summands(other))

    def _marks(self, pattern: Lexeme, other: Lexeme) -> bool:
        if pattern.text != other.text and {pattern.text, other.text} != {"|", r"\mid"}:
            return False
        if not (pattern.inner or other.inner):
            return True
        trees = [script_tree(one) for one in (pattern, other) if one.inner and one.kind != "ARRAY"]
        if len(trees) == 2 and trees[0] and trees[1]:
            return is_an_index(pattern) == is_an_index(other) and self._parts(trees[0], trees[1])
        is_fixed = self._variables.isdisjoint(_texts(pattern.inner))
        return is_fixed and spell(pattern.inner) == spell(other.inner)


def _texts(lexemes: Sequence[Lexeme]) -> Iterator[str]:
    for one in lexemes:
        yield one.text
        yield from _texts(one.inner)


def _below(node: Node) -> Iterator[Lexeme]:
    return (one for one in node.scripts if one.kind == "SUB")


def is_an_index(script: Lexeme) -> bool:
    """x⁽²⁾ is not x²."""
    return script.kind == "SUP" and script.inner[0].text in "([" and script.inner[-1].text in ")]"


def _unwrapped(factor: Node) -> Node:
    while is_bracketed(factor) and factor.children[0].kind not in ("sum", "signed", "run", "chain"):
        factor = factor.children[0]
    return factor
