"""Sums from which an indicator picks one term."""

import re
from collections.abc import Iterator, Sequence

from symbound.elaborate.document.identities.common import Identity, equation, joined, operands
from symbound.printing import name_text
from symbound.syntax.binding import names_in
from symbound.syntax.formulas import Formula, parse
from symbound.syntax.index_sets import may_hold
from symbound.syntax.indices import at_member
from symbound.syntax.lexemes import spell, split
from symbound.syntax.trees import Node, lexemes_of, written
from symbound.syntax.usage import plain_name

_ESTIMATES = (r"\hat", r"\widehat", r"\tilde", r"\bar")  # which are random
INDICATORS = (r"\mathbb{1}", r"\mathbf{1}", r"\mathbb{I}", r"\mathrm{I}", "I", "1")


def of_indicators(step: Formula) -> Iterator[Identity]:
    for sign, operand in operands(step):
        if sign.text == r"\sum":
            yield from (*sifted(sign, operand, step), *_sifted_over_times(sign, operand, step))


def sifted(sign: Node, operand: Sequence[Node], step: Formula) -> Iterator[Identity]:
    """Σₐ g(a) 𝟙[A = a] is g(A), if the sum runs over all the values of A."""
    below = sign.script("SUB")
    first, *bounds = split(below.inner, "RELATION") if below else [()]
    is_whole = (
        below and len(first) == 1 and {one.text for one in below.inner if one.kind == "RELATION"} <= {"=", r"\in"}
    )
    if above := sign.script("SUP"):  # a time that is picked may lie past the horizon
        low = spell(bounds[0] if bounds else ())
        is_whole = is_whole and first[0].text != "t" and (low == "0" or (low == "1" and len(above.inner) == 1))
    for k, (head, group) in enumerate(zip(operand, operand[1:], strict=False)) if is_whole else ():
        event = group.children[0] if head.text in INDICATORS and group.kind == "group" and not group.scripts else group
        sides = event.children if event.kind == "chain" and [mark.text for mark in event.marks] == ["="] else ()
        values = [side for side in sides if plain_name(side) != first[0].text]
        if len(values) == 1 and first[0].text not in names_in(parse(written(values[0]))).free:
            if not may_hold(sign, written(values[0]), step):
                continue
            others = [node for node in (*operand[:k], *operand[k + 2 :]) if node.text != r"\cdot"]
            picked = at_member(equation(joined(others) or "1", "0"), first[0].text, tuple(lexemes_of(values[0])))
            words = f"the use of {name_text(written(values[0]))} as one of the values of {name_text(first[0].text)}"
            yield from (
                [(words, equation(joined([sign, *operand]), picked.sides[0].spelling))]
                if picked and picked.sides
                else ()
            )


def _sifted_over_times(sign: Node, operand: Sequence[Node], step: Formula) -> Iterator[Identity]:
    """Σₐ g(a) 𝔼[Σₜ 𝟙[Aₜ = a]] is 𝔼[Σₜ g(Aₜ)], and likewise without the mean."""
    factors = list(operand)
    has_a_mean = bool(factors[1:]) and written(factors[-2]) == r"\mathbb{E}" and factors[-1].is_group("[")
    if has_a_mean and not factors[-1].scripts:
        factors[-2:] = factors[-1].children[0].factors
    sums = [node for node in factors if node.text == r"\sum"]
    if has_a_mean and any(node.kind == "NAME" and node.text.startswith(_ESTIMATES) for node in factors):
        return
    if len(sums) == 1 and re.fullmatch(r"\\sum_\{[ts]=[01]\}\^\{[nT]\}", written(sums[0])):
        for words, identity in sifted(sign, [node for node in factors if node is not sums[0]], step):
            total = f"{written(sums[0])} ({identity.sides[2].spelling})" if identity.sides else ""
            yield words, equation(joined([sign, *operand]), rf"\mathbb{{E}}[{total}]" if has_a_mean else total)
