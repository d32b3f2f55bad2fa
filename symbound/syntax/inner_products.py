"""Inner products in spellings that have other meanings too: (a, b), x'y and xᵗy."""

import re
from collections.abc import Iterator, Sequence

from symbound.syntax.formulas import Formula, parse
from symbound.syntax.trees import Node, nodes_in, written

_VECTOR = r"(?:\\mathbf\{\w\}|\\[a-z]+|[a-z])(?:_\{[^{}]+\})?"
_MARKS = {"'": "a prime", "^{t}": "a superscript t"}
_FUNCTIONS = re.compile(r"(?<![A-Za-z\\])(?:[fghF]|\\(?:ell|phi|varphi|psi|sigma))(?:_\{[^{}]+\})?'")


def as_inner_products(sides: Sequence[Formula]) -> Iterator[tuple[list[Formula], str]]:
    """The sides in the usual spelling, with words for the custom."""
    if any(side.fault or any(one.kind == "ARRAY" for one in side.lexemes) for side in sides):
        return
    texts = [written(side.tree) for side in sides]
    for mark, words in _MARKS.items():
        square = re.compile(rf"(?<![A-Za-z\\])({_VECTOR}|\([^()]+\)){re.escape(mark)} ?\1(?![_^'])")
        if any(map(square.search, texts)) and not any(r"\top" in text or _FUNCTIONS.search(text) for text in texts):
            yield [parse(text.replace(mark, r"^{\top}")) for text in texts], f"the use of {words} for a transpose"
    pairs = {written(node): node for side in sides for node in _pairs(side.tree)}
    if pairs and any(r"\|" in text for text in texts):
        for old, node in sorted(pairs.items(), key=lambda pair: -len(pair[0])):
            texts = [text.replace(old, rf"\langle {written(node.children[0])} \rangle ") for text in texts]
        yield list(map(parse, texts)), "the use of round brackets for an inner product"


def _pairs(side: Node) -> Iterator[Node]:
    """Round brackets with two members, where they are a factor of a term outside all norms and follow no function."""
    measured = {one for node in nodes_in(side) if node.is_group(r"\|", r"\langle") for one in nodes_in(node)}
    for total in (one for one in nodes_in(side) if (one.kind == "sum" or one is side) and one not in measured):
        for term in total.children if total.kind == "sum" else [total]:
            for before, node in zip((None, *term.factors), term.factors, strict=False):
                is_a_pair = node.is_group("(") and [mark.text for mark in node.children[0].marks] == [","]
                is_free = before is None or before.kind in ("NUMBER", "fraction") or before.text in (r"\eta", r"\cdot")
                yield from [node] * bool(is_a_pair and is_free and not node.scripts)
