"""An estimate such as ℓ̂ᵢ = ℓᵢ 𝟙[Iₜ = i]/pᵢ: its sum over the arms has one term, and its mean is known."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from symbound.elaborate.document.identities.common import Identity, equation, factors_above, joined, operands
from symbound.elaborate.document.identities.draws import means_in
from symbound.elaborate.document.identities.indicators import INDICATORS, sifted
from symbound.printing import name_text
from symbound.syntax.families import letters_of
from symbound.syntax.formulas import Formula, parse
from symbound.syntax.lexemes import spell
from symbound.syntax.trees import written

_WEIGHT = r"(?:[a-zP]|\\(?:pi|eta|ell))(?:_\{[a-z,]+\})?(?:\([a-z]\))?"
_CHANCE = re.compile(r"([pqP]|\\pi)_\{[a-z,]+\}(\([a-z]\))?")
_DRAWN = re.compile(r"(?P<draw>[IAai]_\{(?P<time>[ts])\})=(?P<arm>[a-z])\b(?!_)")


class _Estimate(NamedTuple):
    name: str
    event: str  # its indicator
    rest: str  # its value where that holds
    divisors: list[str]

    def times_weights(self, text: str) -> tuple[str, str] | None:
        """The weights before it or its square in a product, and the value of that power."""
        found = re.fullmatch(rf"((?:{_WEIGHT} ?(?:\\cdot ?)?)*){re.escape(self.name)}(\^\{{2\}})?", text)
        return found and (found[1].strip().removesuffix(r"\cdot") or "1", f"({self.rest}){found[2] or ''}")


def importance_weights(step: Formula, given: Sequence[tuple[str, Formula]]) -> Iterator[Identity]:
    """`given` has the name of each place."""
    for place, formula in given if r"\sum" in step.spelling or r"\mathbb{E}" in step.spelling else ():
        if estimate := _estimate(formula):
            for words, identity in (*_summed(estimate, step), *_averaged(estimate, step)):
                yield f"{place} and {words}", identity


def _estimate(formula: Formula) -> _Estimate | None:
    if not formula.sides or formula.sides[1].text != "=" or formula.fault or not formula.sides[0].head:
        return None
    value = formula.sides[2]
    pairs = pairwise(factors_above(value.tree))
    events = [joined(pair) for pair in pairs if pair[0].text in INDICATORS and pair[1].kind == "group"]
    if len(events) != 1:
        return None
    divisors = [written(one.children[1].children[0]) for one in value.tree.factors if one.kind == "fraction"]
    return _Estimate(formula.sides[0].spelling, events[0], value.spelling.replace(events[0], " 1 "), divisors)


def _summed(estimate: _Estimate, step: Formula) -> Iterator[Identity]:
    for sign, operand in operands(step):
        if sign.text == r"\sum" and (factors := estimate.times_weights(joined(operand))):
            for words, identity in sifted(sign, parse(r" \cdot ".join([*factors, estimate.event])).tree.factors, step):
                yield words, equation(joined([sign, *operand]), identity.sides[2].spelling if identity.sides else "")


def _averaged(estimate: _Estimate, step: Formula) -> Iterator[Identity]:
    """The pᵢ that divides 𝟙[Iₜ = i] is the chance of that event, given the past."""
    chances, drawn = list(filter(_CHANCE.fullmatch, estimate.divisors)), _DRAWN.search(estimate.event)
    if len(chances) != 1 or not drawn or drawn["arm"] not in letters_of(chances[0]) or drawn["draw"] in estimate.rest:
        return
    names = (name for name in parse(estimate.rest).mentions if "_" in name and not name.startswith(r"\eta"))
    if any(drawn["arm"] not in letters_of(name) and f"{name}(" not in estimate.rest for name in names):
        return  # the loss Xₜ that is observed moves with the draw
    time, draw = drawn["time"], re.escape(drawn["draw"])
    of_the_draw = (
        rf"_\{{({time}(-1)?|{draw}(\\sim ?{re.escape(chances[0][0])}.*)?)\}}|\\mathcal\{{[FH]\}}_\{{{time}-1\}}"
    )
    words = f"the use of {name_text(chances[0])} for the chance of {name_text(drawn['draw'])} = {drawn['arm']}"
    for mean in means_in(step):
        first, *rest = mean.operand.factors
        is_summed = written(first).startswith(rf"\sum_{{{drawn['arm']}") and ":" not in written(first)
        factors = estimate.times_weights(joined(rest if is_summed else [first, *rest]))
        past = spell(mean.sign.scripts) + ",".join(map(written, mean.given))
        if factors and drawn["draw"] not in factors[0] and (mean.is_total or re.fullmatch(of_the_draw, past)):
            value = written(first) * is_summed + r" \cdot ".join([factors[0], chances[0], factors[1]])
            yield words, equation(mean.of(written(mean.operand)), mean.of(value) if mean.is_total else value)
