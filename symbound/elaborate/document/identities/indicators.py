"""Sums from which an indicator picks one term."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from symbound.elaborate.document.identities.common import Identity, equation, factors_above, joined, operands
from symbound.printing import name_text
from symbound.syntax.binding import names_in
from symbound.syntax.formulas import Formula, parse
from symbound.syntax.index_sets import may_hold
from symbound.syntax.indices import at_member
from symbound.syntax.lexemes import is_word, spell, split
from symbound.syntax.trees import Node, lexemes_of, written
from symbound.syntax.usage import plain_name

_ESTIMATES = (r"\hat", r"\widehat", r"\tilde", r"\bar")  # which are random
_INDICATORS = (r"\mathbb{1}", r"\mathbf{1}", r"\mathbb{I}", r"\mathrm{I}", "I", "1")


def of_indicators(step: Formula) -> Iterator[Identity]:
    for sign, operand in operands(step):
        if sign.text == r"\sum":
            yield from (*_sifted(sign, operand, step), *_sifted_over_times(sign, operand, step))


def importance_weights(step: Formula, given: Sequence[tuple[str, Formula]]) -> Iterator[Identity]:
    """Σᵢ pᵢ ℓ̂ᵢ has one term, if the text gives ℓ̂ᵢ an indicator for a factor. `given` has the name of each place."""
    for place, formula in given if r"\sum" in step.spelling else ():
        if not formula.sides or formula.sides[1].text != "=" or formula.fault or not formula.sides[0].head:
            continue
        name, value = formula.sides[0].spelling, formula.sides[2]
        factors = factors_above(value.tree)
        events = [joined(pair) for pair in pairwise(factors) if pair[0].text in _INDICATORS and pair[1].kind == "group"]
        for sign, operand in operands(step) if len(events) == 1 else ():
            own = next((one for one in operand if written(one) in (name, name + "^{2}")), None)
            others = [one for one in operand if one is not own and one.text not in (r"\cdot", r"\times")]
            if sign.text == r"\sum" and own and all(plain_name(one) and not is_word(one.text) for one in others):
                rest = f"({value.spelling.replace(events[0], ' 1 ')}){written(own).removeprefix(name)}"
                terms = r" \cdot ".join([joined(others) or "1", rest, events[0]])
                for words, sifted in _sifted(sign, parse(terms).tree.factors, step):
                    picked = sifted.sides[2].spelling if sifted.sides else ""
                    yield f"{place} and {words}", equation(joined([sign, *operand]), picked)


def _sifted(sign: Node, operand: Sequence[Node], step: Formula) -> Iterator[Identity]:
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
        event = group.children[0] if head.text in _INDICATORS and group.kind == "group" and not group.scripts else group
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
        for words, identity in _sifted(sign, [node for node in factors if node is not sums[0]], step):
            total = f"{written(sums[0])} ({identity.sides[2].spelling})" if identity.sides else ""
            yield words, equation(joined([sign, *operand]), rf"\mathbb{{E}}[{total}]" if has_a_mean else total)
