"""Elementary bounds that authors use without a word. A test has the kernel prove each."""

import re
from collections.abc import Iterator
from itertools import permutations

from symbound.elaborate.document.identities.common import Identity, equation, joined, operands, subscript
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.lexemes import spell
from symbound.syntax.trees import nodes_in, written
from symbound.syntax.usage import plain_name

_FROM_ONE = re.compile(r"\\sum_\{([a-z])=1\}\^\{(.+)\}")
_ALL_ARMS = re.compile(r"\\sum_\{([aik])(?:=1\}\^\{[Kk]|\\in ?(?:\[[Kk]\]|\\mathcal\{A\}))?\}")
_CONDITIONAL = re.compile(r"^\([^|]*(\||\\mid)[^|]*$")
_LAWS = ("p", "q", "P", r"\pi")
_TIMES = ("t", "k", "T", "K", "N")
_VARIABLES = tuple("xyzuab")  # which may take any value
COUNT = re.compile(r"[NTn]_\{[^{}]+\}\(\w\)")


def bounds(step: Formula) -> Iterator[Identity]:
    for sign, operand in operands(step):
        if limits := _FROM_ONE.fullmatch(written(sign)):
            yield from _of_a_sum(written(sign), limits[1], limits[2], "".join(map(written, operand)), step)
        elif written(sign) == r"\max" and operand[0].is_group("(", r"\{") and r"\frac" in step.spelling:
            pair = operand[0].children[0]
            for number in (one for one in pair.members if one.kind == "NUMBER" and pair.members[1:]):
                yield "the meaning of max", with_sides(parse(rf"\max({written(pair)}) \geq {written(number)}"))
        elif written(sign) == r"\min" and operand[0].is_group("(", r"\{") and r"\l" in step.spelling:
            pair = operand[0].children[0]
            for one, norm in permutations(pair.members) if len(pair.members) == 2 else ():
                if written(one) == "1" and norm.is_group(r"\|"):
                    bound = rf"\min({written(pair)}) \leq 2 \ln(1 + {written(norm)})"
                    yield "the bound min(1, x) ≤ 2 log(1 + x)", with_sides(parse(bound))


def _of_a_sum(sign: str, index: str, end: str, body: str, step: Formula) -> Iterator[Identity]:
    if r"\pi^{2}" in step.spelling and end != r"\infty" and (k := re.search(rf"{index}\^\{{-?([2-9])\}}", body)):
        bound = rf"{sign} \frac{{1}}{{{index}^{k[1]}}} \leq \frac{{\pi^2}}{{6}}"
        yield "the bound Σ 1/t² ≤ π²/6", with_sides(parse(bound))
    if COUNT.fullmatch(end) and body == rf"\frac{{1}}{{\sqrt{{{index}}}}}":
        yield "the bound Σ 1/√t ≤ 2√n", with_sides(parse(rf"{sign} {body} \leq 2 \sqrt{{{end}}}"))


def counts(step: Formula) -> Iterator[tuple[str, Formula]]:
    """Nₐ(t) and Tᵢ(n) count the draws of an arm. Each comes with its sign, and with that of its mean."""
    for name in dict.fromkeys(COUNT.findall(step.spelling)):
        means = (written(head) for head, (group, *_) in operands(step) if head.text == r"\mathbb{E}")
        for text in dict.fromkeys([name, *(f"{mean}[{name}]" for mean in means)]):
            yield name[0], with_sides(parse(rf"{text} \geq 0"))


def totals_of_counts(step: Formula) -> Iterator[tuple[str, Formula]]:
    """The counts of all the arms add up to the horizon, and so do their means."""
    for sign, operand in operands(step):
        arms, body = _ALL_ARMS.fullmatch(written(sign)), joined(operand)
        count = COUNT.search(body) if arms else None
        if (
            arms
            and count
            and count[0][1:-3] == f"_{{{arms[1]}}}"
            and count[0][-2] in "Tn"
            and count[0][-2] != count[0][0]
        ):
            summand = rf"\mathbb{{E}}[{count[0]}]" if r"\mathbb{E}[" in body else count[0]
            yield count[0][0], equation(f"{written(sign)} {summand}", count[0][-2])


def probabilities(step: Formula) -> Iterator[tuple[str, Formula]]:
    """A P(s′ | s, a) is not negative, and nor is the pₜ(i) or the p_{t,i} of a sum over i."""
    indices = step.usage.indices
    for head, (group, *_) in operands(step):
        if head.text in _LAWS and group.is_group("(") and not group.scripts and plain_name(head):
            if _CONDITIONAL.search(written(group)) or (head.text in "pq" and written(group.children[0]) in indices):
                yield head.text, with_sides(parse(rf"{joined([head, group])} \geq 0"))
        elif head.text == "p" and subscript(head).rpartition(",")[2] in indices - {"t", "k"} and plain_name(head):
            yield head.text, with_sides(parse(rf"{written(head)} \geq 0"))


def rates(step: Formula) -> Iterator[Formula]:
    """Neither part of (1 − x)ᵗ is negative, where the step bounds it by an exponential or sums it."""
    powers = (node for node in nodes_in(step.tree) if node.is_group("(") and node.script("SUP"))
    for power in powers if re.search(r"\\exp|e\}?\^|\\sum", step.spelling) else ():
        inside, count = power.children[0], spell(power.scripts[0].inner)
        is_a_difference = inside.kind == "sum" and spell(inside.marks) == "-" and written(inside.children[0]) == "1"
        if is_a_difference and written(inside.children[1]) not in _VARIABLES:
            yield with_sides(parse(rf"{written(inside.children[1])} \leq 1"))
            yield from [with_sides(parse(rf"{count} \geq 0"))] * (count in _TIMES)
