"""What factorises or adds up, where a step gives independence as its reason."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, permutations
from typing import NamedTuple

from symbound.elaborate.document.identities.chance import MEANS, PROBABILITIES, parts
from symbound.elaborate.document.identities.common import Identity, equation, joined, operands, subscript
from symbound.syntax.formulas import Formula, parse
from symbound.syntax.lexemes import spell
from symbound.syntax.trees import Node, written

_WORDS = "the independence that is given as the reason"
_NAMED = re.compile(r"(?<!linear )(?<!linearly )\b(independen(ce|t|tly)|i\.?i\.?d)\b|\\perp\b")
_DENIED = re.compile(r"\b(not?|non|without|lack|nor|pairwise|uncorrelated)\b|n't")
_CONDITIONAL = re.compile(r"conditional(ly)? independen|independen\w+ (given|conditional)")
_CENTRED = re.compile(r"zero[ -]mean|mean[ -]zero|centere?d")
_VARIANCES = (r"\mathrm{Var}", r"\mathbb{V}", r"\mathrm{var}")
_LAWS = ("p", "f", "q", *PROBABILITIES)


class _Law(NamedTuple):
    head: Node
    values: list[str]
    given: list[str]


def names_independence(reason: str) -> bool:
    return bool(_NAMED.search(reason)) and not _DENIED.search(reason)


def independence(step: Formula, reason: str) -> Iterator[Identity]:
    if not names_independence(reason):
        return
    is_conditional = _CONDITIONAL.search(reason) is not None
    found = [sides for sides in _of_laws(step) if r"\mid" in sides[0] or not is_conditional]
    for sign, operand in operands(step) if not is_conditional else ():
        operand = [node for node in operand if node.text != r"\cdot"]
        if sign.text == r"\prod" and operand[1:]:
            found += _of_a_product(sign, operand)
        elif sign.text in MEANS and (square := _squared(operand)):
            mean = partial("{}[{}]".format, written(sign))
            total = sum_of_squares(square, mean, are_centred=_CENTRED.search(reason) is not None)
            found += [(joined([sign, *operand]), total)] * bool(total)
        elif operand[2:] and written(sign) == written(operand[1]):
            found += _of_two_means(sign, operand[0], operand[2])
        elif sign.text in _VARIANCES and operand[0].is_group("(", "[") and not operand[0].scripts:
            found += _of_a_variance(sign, operand[0])
    yield from ((_WORDS, equation(*sides)) for sides in found)


def _averaged(head: Node, group: Node) -> Node | None:
    """What stands in a mean with no condition."""
    is_a_mean = head.text in MEANS and group.is_group("(", "[") and not (group.scripts or head.script("SUP"))
    return group.children[0] if is_a_mean and group.children[0].kind != "list" else None


def _are_apart(nodes: Sequence[Node]) -> bool:
    """Nothing is independent of itself."""
    return all(set(a).isdisjoint(b) for a, b in combinations((parse(written(node)).mentions for node in nodes), 2))


def _of_a_product(sign: Node, operand: Sequence[Node]) -> Iterator[tuple[str, str]]:
    head, whole = operand[0], joined([sign, *operand])
    is_one_law = head.text in MEANS and "_" not in subscript(head)  # and not that of each zᵢ
    if is_one_law and (len(operand) == 2 or operand[1].kind != "group") and r"\mid" not in whole:
        yield f"{written(head)}[{written(sign)} ({joined(operand[1:])})]", whole
    elif head.text in PROBABILITIES and len(operand) == 2 and operand[1].kind == "group" and r"\mid" not in whole:
        yield rf"{written(head)}(\bigcap{spell(sign.scripts)} {written(operand[1].children[0])})", whole


def _squared(operand: Sequence[Node]) -> Node | None:
    """The squared norm that is all of a mean's operand."""
    node = operand[0].children[0] if operand[0].is_group("[") and not operand[0].scripts else operand[0]
    return (
        node
        if len(operand) == 1 and node.is_group(r"\|") and spell(node.scripts).replace("_{2}", "") == "^{2}"
        else None
    )


def sum_of_squares(square: Node, mean: Callable[[str], str], are_centred: bool = False) -> str:
    """The mean of a squared norm. The cross terms of a sum vanish if its terms are differences, or else centred."""
    *before, sign, body = (None, None, *square.children[0].factors)[-3:]
    is_centred = body and body.is_group("(", "[") and [mark.text for mark in body.children[0].marks] == ["-"]
    is_whole = len(square.children[0].factors) <= 3 and (before[0] is None or before[0].kind == "fraction")
    if sign and body and sign.text == r"\sum" and is_whole and (is_centred or are_centred):
        weight = rf"({written(before[0])})^2 \cdot" if before[0] else ""
        inside = written(body.children[0] if is_centred else body)
        return f"{weight} {written(sign)} " + mean(rf"\|{inside}\|{spell(square.scripts)}")
    return ""


def _of_two_means(head: Node, first: Node, second: Node) -> Iterator[tuple[str, str]]:
    one, other = _averaged(head, first), _averaged(head, second)
    if one and other and _are_apart([one, other]):
        yield rf"{written(head)}[({written(one)}) \cdot ({written(other)})]", joined([head, first, head, second])


def _of_a_variance(head: Node, group: Node) -> Iterator[tuple[str, str]]:
    inside, whole = group.children[0], joined([head, group])
    if inside.kind == "sum" and _are_apart(inside.children):
        yield whole, " + ".join(f"{written(head)}({written(term)})" for term in inside.children)
    sums = [k for k, node in enumerate(inside.factors) if node.text == r"\sum"]
    if len(sums) == 1 and (below := inside.factors[sums[0]].script("SUB")):
        before, (sign, *body) = inside.factors[: sums[0]], inside.factors[sums[0] :]
        is_member = re.compile(rf"_\{{{re.escape(below.inner[0].text)}\}}$").search
        if body and all(map(is_member, parse(joined(body)).mentions)):  # a letter without the index is in each term
            yield whole, f"{written(sign)} {written(head)}({joined([*before, *body])})"


def _of_laws(step: Formula) -> Iterator[tuple[str, str]]:
    """p(x, y) beside p(x) and p(y), and p(x | y, z) beside p(x | y)."""
    calls = {
        joined([head, group]): _Law(head, *(list(map(written, some)) for some in parts(group)))
        for head, (group, *_) in operands(step)
        if head.text in _LAWS and group.is_group("(", "[") and parts(group)[0]
    }
    for (whole, (head, first, given)), (other, (like, theirs, fewer)) in permutations(calls.items(), 2):
        if written(head) == written(like) and first == theirs and set(fewer) < set(given):
            yield whole, other
    for whole, (head, first, given) in calls.items():
        margins = {
            own[0]: text
            for text, (like, own, under) in calls.items()
            if (like.text, len(own), under) == (head.text, 1, given)
        }
        if len(set(first)) == len(first) > 1 and margins.keys() >= set(first):
            yield whole, r" \cdot ".join(margins[value] for value in first)
