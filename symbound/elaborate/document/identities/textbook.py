"""Elementary bounds that authors use without a word. A test has the kernel prove each."""

import re
from collections.abc import Iterator
from itertools import permutations

from symbound.elaborate.document.identities.common import Identity, operands
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.lexemes import spell
from symbound.syntax.trees import nodes_in, written

_FROM_ONE = re.compile(r"\\sum_\{([a-z])=1\}\^\{(.+)\}")
_TIMES = ("t", "k", "T", "K", "N")
_VARIABLES = tuple("xyzuab")  # which may take any value
_COUNT = re.compile(r"[NTn]_\{[^{}]+\}\(\w\)")


def bounds(step: Formula) -> Iterator[Identity]:
    for sign, operand in operands(step):
        if limits := _FROM_ONE.fullmatch(written(sign)):
            yield from _of_a_sum(written(sign), limits[1], limits[2], "".join(map(written, operand)), step)
        elif written(sign) == r"\min" and operand[0].is_group("(", r"\{") and r"\l" in step.spelling:
            pair = operand[0].children[0]
            for one, norm in permutations(pair.members) if len(pair.members) == 2 else ():
                if written(one) == "1" and norm.is_group(r"\|"):
                    bound = rf"\min({written(pair)}) \leq 2 \ln(1 + {written(norm)})"
                    yield "the bound min(1, x) ≤ 2 log(1 + x)", with_sides(parse(bound))


def _of_a_sum(sign: str, index: str, end: str, body: str, step: Formula) -> Iterator[Identity]:
    if r"\pi^{2}" in step.spelling and end != r"\infty" and re.search(rf"{index}\^\{{-?2\}}", body):
        yield "the bound Σ 1/t² ≤ π²/6", with_sides(parse(rf"{sign} \frac{{1}}{{{index}^2}} \leq \frac{{\pi^2}}{{6}}"))
    if _COUNT.fullmatch(end) and body == rf"\frac{{1}}{{\sqrt{{{index}}}}}":
        yield "the bound Σ 1/√t ≤ 2√n", with_sides(parse(rf"{sign} {body} \leq 2 \sqrt{{{end}}}"))


def counts(step: Formula) -> Iterator[tuple[str, Formula]]:
    """Nₐ(t) and Tᵢ(n) count the draws of an arm. Each comes with its sign, and with that of its mean."""
    for name in dict.fromkeys(_COUNT.findall(step.spelling)):
        means = (written(head) for head, (group, *_) in operands(step) if head.text == r"\mathbb{E}")
        for text in dict.fromkeys([name, *(f"{mean}[{name}]" for mean in means)]):
            yield name[0], with_sides(parse(rf"{text} \geq 0"))


def rates(step: Formula) -> Iterator[Formula]:
    """Neither part of (1 − x)ᵗ is negative, where the step bounds it by an exponential or sums it."""
    powers = (node for node in nodes_in(step.tree) if node.is_group("(") and node.script("SUP"))
    for power in powers if re.search(r"\\exp|e\}?\^|\\sum", step.spelling) else ():
        inside, count = power.children[0], spell(power.scripts[0].inner)
        is_a_difference = inside.kind == "sum" and spell(inside.marks) == "-" and written(inside.children[0]) == "1"
        if is_a_difference and written(inside.children[1]) not in _VARIABLES:
            yield with_sides(parse(rf"{written(inside.children[1])} \leq 1"))
            yield from [with_sides(parse(rf"{count} \geq 0"))] * (count in _TIMES)
