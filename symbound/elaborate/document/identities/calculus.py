"""The fundamental theorem, and derivatives that pass under an integral or a mean."""

import re
from collections.abc import Iterable, Iterator, Sequence

from symbound.elaborate.document.identities.common import Identity, equation, joined, operands
from symbound.elaborate.notation.derivatives import is_derivative_sign
from symbound.elaborate.notation.weighted_means import law_of
from symbound.syntax.binding import variables_of_derivatives
from symbound.syntax.formulas import Formula, parse
from symbound.syntax.lexemes import UPRIGHT_D, Lexeme, descendants, spell
from symbound.syntax.trees import Node, lexemes_of, nodes_in, written
from symbound.syntax.usage import plain_name

_JUMPS = (r"\mathbb{1}", r"\mathbf{1}", r"\mathbb{I}")
_EXCHANGE = "the exchange of a derivative and an integral"


def of_calculus(step: Formula) -> Iterator[Identity]:
    for sign, operand in operands(step):
        yield from _exchanged(sign, operand, step) if is_derivative_sign(sign) else ()
    for integral in (node for node in nodes_in(step.tree) if node.kind == "integral"):
        yield from (*_along_a_segment(integral), *_of_a_derivative(integral))


def _exchanged(sign: Node, operand: Sequence[Node], step: Formula) -> Iterator[Identity]:
    """A derivative passes under an integral or a mean. A law that has its variable adds the score."""
    whole, derivative = joined([sign, *operand]), written(sign)
    variables = variables_of_derivatives(parse(f"{derivative} x"))
    if len(operand) == 1 and operand[0].is_group("(", "[") and not operand[0].scripts:
        operand = operand[0].children[0].factors
    is_first = "^" not in derivative and not (sign.children and sign.children[0].children[0].factors[1:])
    has_a_jump = any(one.text in _JUMPS for one in descendants(parse(whole).lexemes))
    if not operand or len(variables) != 1 or not is_first or has_a_jump:
        return
    # Beside π_θ, the π of a Q^π moves with θ too.
    carriers = {
        node.text for node in nodes_in(step.tree) if node.kind == "NAME" and spell(node.scripts)[2:-1] in variables
    }

    def shows(lexemes: Iterable[Lexeme]) -> bool:
        return any(one.text in variables | carriers for one in descendants(lexemes))

    head, *groups = operand
    if head.kind == "integral" and head.children and not (groups or head.scripts or shows(head.marks)):
        *limits, differential = head.marks
        inner = rf"\int{spell(limits)} {derivative} [{written(head.children[0])}] \, {spell([differential])}"
        yield from [(_EXCHANGE, equation(whole, inner))] * shows(lexemes_of(head.children[0]))
    elif head.text == r"\mathbb{E}" and len(head.scripts) == len(groups) == 1 and groups[0].is_group("["):
        body, law = groups[0].children[0], law_of(head, step.tree) if head.script("SUB") else None
        terms = [f"{derivative} [{written(body)}]"] * shows(lexemes_of(body))
        if law and shows(head.scripts) and variables.isdisjoint(law.variables):
            terms.append(rf"({written(body)}) \cdot {derivative} \log {written(law.density)}")
        elif shows(head.scripts):
            return
        if terms and body.kind not in ("list", "chain") and not groups[0].scripts:
            yield _EXCHANGE, equation(whole, f"{written(head)}[{' + '.join(terms)}]")


def _along_a_segment(integral: Node) -> Iterator[Identity]:
    """∫₀¹ ∇f(x + t v)ᵀ v dt is f(x + v) − f(x), and the same holds one derivative higher."""
    *limits, differential = integral.marks
    variable = spell(differential.inner)
    is_a_segment = sorted(spell([limit]) for limit in limits) == ["^{1}", "_{0}"] and integral.children
    for factors in (node.children for node in nodes_in(integral) if is_a_segment and node.kind == "run"):
        for sign, head, group in zip(factors, factors[1:], factors[2:], strict=False):
            if written(sign) not in (r"\nabla", r"\nabla^{2}") or not plain_name(head) or not group.is_group("("):
                continue
            if not (line := _line(group.children[0], variable)) or variable in spell(head.scripts):
                continue
            call, (start, direction) = f"{written(sign)} {written(head)}({written(group.children[0])})", line
            lower, turned = (r"\nabla ", "") if sign.scripts else ("", r"^\top")
            change = f"{lower}{written(head)}({start} + {direction}) - {lower}{written(head)}({start})"
            whole = rf"\left(\int_0^1 {call} \, {UPRIGHT_D} {variable}\right){turned} {direction}"
            yield "the fundamental theorem of calculus", equation(whole, change)


def _of_a_derivative(integral: Node) -> Iterator[Identity]:
    """∫ₐᵇ h′(t) dt is h(b) − h(a)."""
    *limits, differential = integral.marks
    variable, ends = spell(differential.inner), [spell(one.inner) for one in sorted(limits, key=lambda x: x.kind)]
    body = written(integral.children[0]) if integral.children else ""
    found = re.fullmatch(rf"((?:[a-zA-Z]|\\[a-z]+)'*)'\({re.escape(variable)}\)", body)
    if found and len(ends) == 2 and r"\infty" not in "".join(ends) and not integral.scripts:
        change = f"{found[1]}({ends[1]}) - {found[1]}({ends[0]})"
        yield "the fundamental theorem of calculus", equation(written(integral), change)


def _line(point: Node, variable: str) -> tuple[str, str] | None:
    """The x and the v of x + t v."""
    if point.kind != "sum" or len(point.children) != 2:
        return None
    start, (first, *rest) = written(point.children[0]), point.children[1].factors
    rest = [node for node in rest if node.text != r"\cdot"]
    direction = f"({point.marks[0].text.strip('+')}{joined(rest)})"
    is_straight = written(first) == variable and rest and all(node.kind != "JOIN" for node in rest)
    is_fixed = is_straight and all(one.text != variable for one in descendants(parse(f"{start} + {direction}").lexemes))
    return (start, direction) if is_fixed else None
