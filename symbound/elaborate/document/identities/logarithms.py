"""The truncated logarithm, and the logarithm of a sum of exponentials."""

import re
from collections.abc import Iterator, Sequence

from symbound.elaborate.document.identities.common import Identity, equation, joined, operands
from symbound.elaborate.notation.functions import is_truncated_logarithm
from symbound.elaborate.notation.logarithms import LOGARITHMS
from symbound.printing import name_text
from symbound.syntax.families import as_a_member, members_in, with_indices
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.index_sets import may_hold
from symbound.syntax.lexemes import spell
from symbound.syntax.trees import Node, written

_INDEX = re.compile(r"_\{([a-z])(?:=1|\\in ?\\mathcal\{\w\})?\}")  # a plain capital may be a subset


def truncated_logarithms(step: Formula) -> Iterator[Identity]:
    for sign, (group, *_) in operands(step):
        if is_truncated_logarithm(sign) and group.is_group("(", "[") and not group.scripts:
            words = f"the use of {name_text(written(sign))} for the positive part of a logarithm"
            yield words, equation(joined([sign, group]), rf"\max({sign.text}{written(group)}, 0)")


def terms_of_sums(step: Formula) -> Iterator[Identity]:
    """A sum of exponentials or weights is at least its term at a member that the step names, or at an extreme one."""
    for sign, operand in operands(step):
        index = _INDEX.match(spell(sign.scripts)) if sign.text == r"\sum" else None
        is_a_weight = joined(operand)[:2] in ("w_", "w^") and as_a_member(parse(joined(operand)).lexemes)
        if index and (_is_an_exponential(operand) or is_a_weight):
            total, has_a_logarithm = joined([sign, *operand]), any(one.text in LOGARITHMS for one in step.lexemes)
            for words, term in _terms(sign, index[1], equation(joined(operand), "0"), step):
                text = rf"\log({total}) \geq \log({term})" if has_a_logarithm else rf"{total} \geq {term}"
                yield words + " and of w for positive weights" * bool(is_a_weight), with_sides(parse(text))


def _is_an_exponential(operand: Sequence[Node]) -> bool:
    texts = [node.text for node in operand]
    return (texts == ["e"] and operand[0].script("SUP") is not None) or (texts[0] == r"\exp" and len(texts) == 2)


def _terms(sign: Node, index: str, body: Formula, step: Formula) -> Iterator[tuple[str, str]]:
    summed = [(one, k) for one in members_in(body) for k, own in enumerate(one.indices) if own == index]
    named = (x.indices[k] for one, k in summed for x in members_in(step) if x.with_index(k, index)[:2] == one[:2])
    for text in dict.fromkeys(named):
        is_a_name = text not in step.usage.indices and parse(text).head and text != index
        if is_a_name and body.sides and may_hold(sign, text, step):
            picked = with_indices(body.sides[0].spelling, {index: text})
            yield f"the use of {name_text(text)} as one of the values of {index}", picked
    for head, (value, *rest) in operands(step):
        is_alike = head.text in (r"\min", r"\max") and _is_same_range(head, sign, index) and not rest
        others = body.spelling.replace(written(value), "")
        if is_alike and body.sides and others != body.spelling and not re.search(rf"[{{,]{index}[,}}]", others):
            extreme = f"({joined([head, value])})"
            yield "the meaning of an extremum", body.sides[0].spelling.replace(written(value), extreme)


def _is_same_range(extremum: Node, total: Node, index: str) -> bool:
    last = spell(above.inner) if (above := total.script("SUP")) else ""
    spellings = (f"_{{{index}}}", rf"_{{1\leq {index}\leq {last}}}", rf"_{{{index}\in[{last}]}}", spell(total.scripts))
    return spell(extremum.scripts) in spellings
