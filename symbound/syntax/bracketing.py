"""An operator whose reach is unclear, with the brackets that would settle it each way."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbound.errors import Unread
from symbound.syntax.binding import free_in, variables_of
from symbound.syntax.formulas import Formula, on_each_side
from symbound.syntax.lexemes import Lexeme, Span, spell, unread
from symbound.syntax.trees import Node, nodes_in

_EXTREMA = (r"\lim", r"\max", r"\min", r"\sup", r"\inf", r"\argmax", r"\argmin")


class Insertion(NamedTuple):
    place: Span
    kind: str
    text: str
    is_before: bool = False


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


def either_side_of_a_power(operator: Node, group: Node) -> tuple[Bracketing, Bracketing]:
    """f(a)² as f((a)²), and as (f(a))²."""
    closer = Insertion(group.marks[-1].span, "CLOSE", ")")
    inner = Insertion(_end(operator), "OPEN", "["), Insertion(_end(group), "CLOSE", "]")
    return inner, (Insertion(operator.lexeme.span, "OPEN", "(", is_before=True), closer)


def ending_with(last: Node) -> Bracketing:
    return (Insertion(_end(last), "JOIN", r"\cdot"),)


def bracketed(formula: Formula, bracketing: Bracketing) -> Formula:
    lexemes = tuple(_inserted(formula.lexemes, bracketing))
    return formula if lexemes == formula.lexemes else Formula(lexemes, spell(lexemes), formula.tokens)


@on_each_side
def with_long_extrema(formula: Formula) -> Formula:
    """minₓ f(x) + g(x) as minₓ (f(x) + g(x)): it takes in the terms up to the last one that has its variable."""
    if formula.fault or not any(lexeme.text in _EXTREMA for lexeme in formula.lexemes):
        return formula
    found: Bracketing = ()
    for total in (node for node in nodes_in(formula.tree) if node.kind == "sum"):
        for k, term in enumerate(total.children[:-1]):
            factors = (term.children[0] if term.kind == "signed" else term).factors
            for sign in (node for node in factors if node.text in _EXTREMA and node.kind == "OPERATOR"):
                is_point = _picks_a_point(sign, factors)
                later = [one for one in total.children[k + 1 :] if is_point or variables_of(sign) & free_in([one])]
                found += taking_in(sign, later[-1]) if later else ()
    return bracketed(formula, found) if found else formula


def _picks_a_point(sign: Node, factors: Sequence[Node]) -> bool:
    """Nothing is added to an argmin, so the terms without its variable are part of its objective too."""
    return sign.text.startswith(r"\arg") or any(node.text == r"\arg" for node in factors)


@on_each_side
def with_long_sums(formula: Formula) -> Formula:
    """Σ f(xₜ) − f(x*) as Σ (f(xₜ) − f(x*)): a sum takes in another value of its function that is subtracted."""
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
    waiting: defaultdict[int, list[Lexeme]] = defaultdict(list)
    for k, lexeme in enumerate(lexemes):
        own = [one for one in bracketing if one.place == lexeme.span]
        others = tuple(one for one in bracketing if one not in own)
        if own and not (k and lexemes[k - 1].span == lexeme.span):
            yield from (lexeme.like(one.kind, one.text) for one in own if one.is_before)
            waiting[_last_of(lexemes, k)] += [lexeme.like(one.kind, one.text) for one in own if not one.is_before]
        yield lexeme._replace(inner=tuple(_inserted(lexeme.inner, others))) if lexeme.inner else lexeme
        yield from waiting[k]


def _last_of(lexemes: Sequence[Lexeme], start: int) -> int:
    """The place of a fraction, a root or a pair of braces holds all that stands within them."""
    span, end = lexemes[start].span, start
    while lexemes[end + 1 :] and span.first <= lexemes[end + 1].span.first < span.end:
        end += 1
    return end
