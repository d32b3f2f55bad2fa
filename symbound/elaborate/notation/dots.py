"""A sum or a product that is written with dots. It is opaque, since the dots do not say what they leave out."""

from symbound.elaborate.draft import Draft, Value
from symbound.elaborate.factors import Run
from symbound.elaborate.resolver import Resolver
from symbound.syntax.operators import DOTS, ENDLESS_DOTS, HOLE, Template
from symbound.syntax.trees import Node, written


def _is_dots(node: Node) -> bool:
    return node.lexeme.is_("MARK", r"\dots") and node.kind == "MARK" and not node.scripts


def dotted(r: Resolver, node: Node) -> Draft | None:
    if not any(map(_is_dots, node.children)) or _is_dots(node.children[0]):
        return None
    if node.kind == "sum":
        signs = ["", *(mark.text for mark in node.marks)]
        text = " ".join(
            f"{sign} {child.text if _is_dots(child) else HOLE}"
            for sign, child in zip(signs, node.children, strict=True)
        )  # noqa: B905
        operands = [r.expression(child) for child in node.children if not _is_dots(child)]
    elif all(child.kind not in ("OPERATOR", "integral") and child.text != "/" for child in node.children):
        stretches: list[list[Node]] = [[]]
        for child in node.children:
            stretches[-1:] = [stretches[-1], []] if _is_dots(child) else [[*stretches[-1], child]]
        trimmed = [_without_outer_signs(stretch) for stretch in stretches]
        text = r" \dots ".join(rf"\left({HOLE}\right)" if stretch else "" for stretch in trimmed)
        operands = [r.product(Run(stretch)) for stretch in trimmed if stretch]
    else:
        return None
    name = Template(rf"\left({text.strip()}\right)", ENDLESS_DOTS if _is_dots(node.children[-1]) else DOTS)
    shape = Value(name, written(node), "operand") if node.kind == "sum" else Value(name, written(node))
    return Draft("apply", *operands, data=shape, place=node.lexeme)


def _without_outer_signs(factors: list[Node]) -> list[Node]:
    start = bool(factors) and factors[0].text in (r"\cdot", r"\times")
    return factors[start : len(factors) - (len(factors) > start and factors[-1].text in (r"\cdot", r"\times"))]
