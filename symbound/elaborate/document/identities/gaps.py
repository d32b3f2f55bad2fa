"""Sums over the arms whose gap is below a level or above it, into which a bound on the regret is split."""

import re
from collections.abc import Iterator

from symbound.elaborate.document.identities.common import Identity, joined, operands
from symbound.elaborate.document.identities.textbook import COUNT
from symbound.printing import name_text
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.trees import written

_SOME_ARMS = re.compile(
    r"\\sum_\{(?P<arm>[aik])(?:\\in ?\[[Kk]\])?(?::|\\mid ?)(?:0<)?(?P<gap>\\Delta_\{(?P=arm)\})"
    r"(?P<sign><|\\leq ?|>|\\geq ?)(?P<level>.+)\}"
)
_ARM_COUNTS = ("K", "k")


def of_some_arms(step: Formula) -> Iterator[Identity]:
    """The arms are drawn no more often than there are rounds, and there are no more of them than K."""
    for sign, operand in operands(step):
        if (found := _SOME_ARMS.fullmatch(written(sign))) is None or parse(found["level"]).fault:
            continue
        arm, gap, level, body = found["arm"], found["gap"], found["level"], joined(operand)
        if arm in parse(level).mentions or f"_{{{arm}}}" in level or not parse(level).mentions:
            continue
        count = COUNT.search(body)
        sizes = [name for name in _ARM_COUNTS if name in step.usage.bare and name != arm]
        if count and count[0][1:-3] == f"_{{{arm}}}" and found["sign"].strip() in ("<", r"\leq"):
            draws, horizon = rf"\mathbb{{E}}[{count[0]}]" if r"\mathbb{E}" in body else count[0], count[0][-2]
            bound = rf"{gap} {draws} \leq ({level}) \cdot {horizon}" if gap in body else rf"{draws} \leq {horizon}"
            yield f"the use of {count[0][0]} as a count of draws", with_sides(parse(f"{found[0]} {bound}"))
        elif len(sizes) == 1 and found["sign"].strip() in (">", r"\geq"):
            bound = rf"{found[0]} \frac{{1}}{{{gap}}} \leq \frac{{{sizes[0]}}}{{{level}}}"
            words = f"the use of {sizes[0]} for the size of a set of arms, with {name_text(level)} positive"
            yield words, with_sides(parse(bound))
