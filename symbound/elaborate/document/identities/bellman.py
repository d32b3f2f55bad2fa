"""The Bellman operators, in a text on decision processes."""

import re
from collections.abc import Iterator, Set

from symbound.elaborate.document.identities.common import Identity, equation, joined, norms_in, operands
from symbound.printing import name_text
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.lexemes import spell
from symbound.syntax.trees import Node, written

_OPERATOR = re.compile(r"(?:T|\\mathcal\{[TB]\})(?:([_^])\{(\(?\\pi'*(?:[_^]\{[^{}]+\})?'*\)?|\*)\})?")
_VALUES = tuple("uvqUVQWJ")


def _applications(step: Formula) -> Iterator[tuple[re.Match[str], Node, Node]]:
    """Each operator before a name, with or without brackets."""
    for sign, (operand, *_) in operands(step):
        value = operand.children[0] if operand.is_group("(") and not operand.scripts else operand
        if (found := _OPERATOR.fullmatch(written(sign))) and value.kind == "NAME" and value.text in _VALUES:
            yield found, operand, value


def _words(operator: str) -> str:
    return f"the use of {name_text(operator)} for a Bellman operator"


def bellman_operators(step: Formula, given: Set[str]) -> Iterator[Identity]:
    """v^π and v* are fixed points, and T_π v is r_π + γ P_π v. An operator that is `given` by a formula has that."""
    earlier: dict[str, tuple[str, str]] = {}
    for found, operand, value in _applications(step):
        operator, script, policy = found[0], found[1], found[2] or "*"
        whole, point, words = f"{operator} {written(operand)}", written(value), _words(operator)
        if spell(value.scripts) in (f"^{{{policy}}}", f"_{{{policy}}}"):
            yield words, equation(whole, point)
        transition = f"P{script}{{{policy}}}"
        if policy == "*" or transition not in step.spelling or operator in given:
            continue
        if f"r{script}{{{policy}}}" in step.spelling:
            yield words, equation(whole, rf"r{script}{{{policy}}} + \gamma {transition} \cdot {point}")
        elif (other := earlier.setdefault(operator, (whole, point)))[1] != point:
            yield words, equation(f"{other[0]} - {whole}", rf"\gamma {transition} \cdot ({other[1]} - {point})")


def contractions(step: Formula) -> Iterator[Identity]:
    for norm in (one for one in norms_in(step) if spell(one.scripts) == r"_{\infty}"):
        inside = norm.children[0]
        terms = inside.children if inside.kind == "sum" and spell(inside.marks) == "-" else ()
        signs = {written(term.factors[0]) for term in terms}
        if len(signs) == 1 and _OPERATOR.fullmatch(operator := signs.pop()):
            operands = [term.factors[1:] for term in terms]
            if all(len(one) == 1 and (one[0].is_group("(") or one[0].kind == "NAME") for one in operands):
                first, second = map(joined, operands)
                bound = rf"{written(norm)} \leq \gamma \|{first} - {second}\|_\infty"
                yield _words(operator), with_sides(parse(bound))
