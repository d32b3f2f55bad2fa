"""An inner product or a squared norm as a sum over its entries, where a step writes them as p(i), p[i] or p_{t,i}."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from symbound.syntax.formulas import Formula, on_each_side
from symbound.syntax.lexemes import spell
from symbound.syntax.respelling import respelled
from symbound.syntax.trees import Node, nodes_in, written
from symbound.syntax.usage import is_transpose, plain_name

_OVER_ALL = re.compile(r"\\sum_\{[a-z](\}|=1\}\^\{\w\}|=0\}\^\{\w-1\}|\\in ?(\[\w\]|\\mathcal\{\w\})\})")
_SQUARED = ("^{2}", "_{2}^{2}", "^{2}_{2}")
_Style = Callable[[Node, str], str]  # a vector's name and an index, as an entry


def _in_a_subscript(name: Node, index: str) -> str:
    below = name.script("SUB")
    own = spell(below.inner) + "," if below else ""
    return f"{name.text}_{{{own}{index}}}{spell(name.without(below).scripts)}"


_STYLES: tuple[_Style, ...] = (
    lambda name, index: f"{written(name)}({index})",
    lambda name, index: f"{written(name)}[{index}]",
    _in_a_subscript,
)


def _inner_products(formula: Formula) -> Iterator[tuple[str, Node, Node]]:
    """Each as it is written, with its operands."""
    for node in nodes_in(formula.tree):
        if node.is_group(r"\langle") and not node.scripts and len(pair := node.children[0].members) == 2:
            yield written(node), pair[0], pair[1]
        if node.is_group(r"\|") and spell(node.scripts) in _SQUARED:
            yield written(node), node.children[0], node.children[0]
        for row, column in pairwise(node.factors):
            if row.scripts and is_transpose(row.scripts[-1]) and column is node.factors[-1]:
                yield written(row) + written(column), row.without(row.scripts[-1]), column


def _entry(vector: Node, style: _Style, index: str) -> str:
    """Of a sum of multiples of names. It is empty for anything else."""
    if vector.kind == "NAME":
        return style(vector, index) if plain_name(vector) else ""
    if vector.is_group("(") and not vector.scripts:
        return _entry(vector.children[0], style, index)
    if vector.kind == "sum":
        terms = [_entry(term, style, index) for term in vector.children]
        signs = ("", *(mark.text for mark in vector.marks))
        return f"({' '.join(sign + term for sign, term in zip(signs, terms, strict=True))})" if all(terms) else ""
    *scales, last = vector.factors
    are_scalars = all(one.kind in ("NUMBER", "fraction") or re.fullmatch(r"\\[a-z]+", one.text) for one in scales)
    own = _entry(last, style, index) if scales and are_scalars and last.kind == "NAME" else ""
    return own and rf"({' '.join(map(written, scales))} \cdot {own})"


def _usual_spelling(step: Formula) -> tuple[_Style, Node, str] | None:
    """How the step writes an entry of a vector of an inner product, with the sum over it and its index."""
    vectors = [x for _, *pair in _inner_products(step) for one in pair for x in nodes_in(one) if x.kind == "NAME"]
    for node in nodes_in(step.tree) if vectors else ():
        for k, sign in enumerate(node.factors):
            below = sign.script("SUB") if _OVER_ALL.fullmatch(written(sign)) else None
            index, body = below.inner[0].text if below else "", "".join(map(written, node.factors[k + 1 :]))
            named = [one for one in vectors if index and index not in re.findall(r"\\?[A-Za-z]+", written(one))]
            for style in _STYLES:
                if any(style(one, index) in body for one in named if one.scripts or style is not _in_a_subscript):
                    return style, sign, index
    return None


def with_inner_products_as_sums(formula: Formula, step: Formula) -> Formula:
    @on_each_side
    def side(one: Formula) -> Formula:
        text = written(one.tree)
        for whole, *pair in _inner_products(one):
            first, second = (_entry(vector, style, index) for vector in pair)
            if first and second and index not in re.findall(r"\\?[A-Za-z]+", whole):
                text = text.replace(whole, rf" \left[{written(sign)} {first} \cdot {second}\right] ")
        return respelled(text, one)

    if formula.fault or not step.usage.indices or (found := _usual_spelling(step)) is None:
        return formula
    style, sign, index = found
    return side(formula)
