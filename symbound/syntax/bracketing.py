"""An operator whose reach is unclear, with the brackets that would settle it each way."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbound.errors import Unread
from symbound.syntax.formulas import Formula, related
from symbound.syntax.lexemes import Lexeme, Span, spell, unread
from symbound.syntax.trees import Node, nodes_in


class Insertion(NamedTuple):
    after: Span
    kind: str
    text: str


Bracketing = tuple[Insertion, ...]


class UnclearReach(Unread):
    bracketings: Sequence[Bracketing] = ()


def unclear(place: Lexeme, cause: str, *bracketings: Bracketing) -> UnclearReach:
    error = UnclearReach(str(unread(place, cause)))
    error.bracketings = bracketings
    return error


def _end(node: Node) -> Span:
    spans = [*(lexeme.span for lexeme in (node.lexeme, *node.marks, *node.scripts)), *map(_end, node.children)]
    return max(spans, key=lambda span: span.end)


def taking_in(operator: Node, last: Node) -> Bracketing:
    """Brackets round all from an operator on, up to the end of a node."""
    return Insertion(_end(operator), "OPEN", "("), Insertion(_end(last), "CLOSE", ")")


def ending_with(last: Node) -> Bracketing:
    return (Insertion(_end(last), "JOIN", r"\cdot"),)


def bracketed(formula: Formula, bracketing: Bracketing) -> Formula:
    lexemes = tuple(_inserted(formula.lexemes, bracketing))
    return formula if lexemes == formula.lexemes else Formula(lexemes, spell(lexemes), formula.tokens)


def with_long_sums(formula: Formula) -> Formula:
    """Σ f(xₜ) − f(x*) as Σ (f(xₜ) − f(x*)): a sum takes in another value of its function that is subtracted."""
    if formula.sides:
        left, right = map(with_long_sums, formula.sides[::2])
        return formula if (left, right) == formula.sides[::2] else related(left, formula.sides[1], right)
    if not formula.usage.indices:
        return formula
    found: Bracketing = ()
    for total in (node for node in nodes_in(formula.tree) if node.kind == "sum"):
        for term, sign, following in zip(total.children, total.marks, total.children[1:], strict=False):
            last, (head, *arguments) = term.factors[-3:], following.factors
            is_summed_call = len(last) == 3 and last[0].text == r"\sum" and last[2].is_group("(")
            if is_summed_call and sign.text == "-" and head.text == last[1].text and len(arguments) < 2:
                found += taking_in(last[0], following)
    return bracketed(formula, found) if found else formula


def _inserted(lexemes: Sequence[Lexeme], bracketing: Bracketing) -> Iterator[Lexeme]:
    """Several lexemes may have one place, and the last of them ends there."""
    for lexeme, following in zip(lexemes, (*lexemes[1:], None), strict=False):
        is_last = following is None or following.span != lexeme.span
        own = [one for one in bracketing if one.after == lexeme.span]
        others = tuple(one for one in bracketing if one not in own)
        yield lexeme._replace(inner=tuple(_inserted(lexeme.inner, others))) if lexeme.inner else lexeme
        yield from (lexeme.like(one.kind, one.text) for one in own if is_last)
