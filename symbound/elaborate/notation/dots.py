"""A sum or a product that is written with dots. It is opaque unless the terms that are shown settle the others."""

from symbound.elaborate.builder import Builder
from symbound.elaborate.draft import Construct, Draft, Value
from symbound.elaborate.factors import Run
from symbound.elaborate.patterns import filled_in
from symbound.elaborate.resolver import Resolver
from symbound.kernel import terms as t
from symbound.kernel.terms import Term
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
    opaque = Draft("apply", *operands, data=shape, place=node.lexeme)
    gaps = [k for k, child in enumerate(node.children) if _is_dots(child)]
    if len(gaps) > 1 or (node.kind == "sum" and "-" in signs[gaps[0] : gaps[0] + 2]):
        return opaque
    return Draft(DOTTED, opaque, *operands, data=(gaps[0], signs if node.kind == "sum" else None), place=node.lexeme)


def _dotted(builder: Builder, draft: Draft, opaque: Term, *operands: Term) -> Term:
    gap, signs = draft.data
    if any(term.shape != operands[0].shape or term.shape == t.MISFIT for term in operands):
        return opaque
    if signs is None:
        before, *after = (term.args if term.op == "mul" else (term,) for term in operands)
        return (opaque.shape == t.SCALAR and filled_in(before, after[0] if after else (), "mul")) or opaque
    kept = signs[:gap] + signs[gap + 1 :]
    terms = [t.neg(term) if sign == "-" else term for sign, term in zip(kept, operands, strict=True)]
    return filled_in(terms[:gap], terms[gap:], "add") or opaque


DOTTED = Construct(_dotted)  # (the opaque term, *operands); `data` is the place of the dots, and the signs of a sum


def _without_outer_signs(factors: list[Node]) -> list[Node]:
    start = bool(factors) and factors[0].text in (r"\cdot", r"\times")
    return factors[start : len(factors) - (len(factors) > start and factors[-1].text in (r"\cdot", r"\times"))]
