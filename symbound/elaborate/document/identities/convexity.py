"""Jensen's inequality for a weighted sum."""

import re
from collections.abc import Iterator, Sequence

from symbound.elaborate.document.identities.common import Identity, joined, operands
from symbound.printing import name_text
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.lexemes import spell
from symbound.syntax.trees import Node, written
from symbound.syntax.usage import plain_name

_INDEX = re.compile(r"_\{([a-z])(?:=[01]|\\in.*)?\}")
_WHOLE = re.compile(r"_\{\w(=[01]\}\^\{\w|\\in\[\w\])?\}")
_CURVED = re.compile(r"(\\?[A-Za-z]+) ?is ?(?:\S+-strongly )?(convex|concave)")
_PROBABILITIES = ("p", "q", "u", r"\pi", r"\lambda", r"\alpha", r"\theta")
_LOGARITHMS = (r"\log", r"\ln")


def weighted_means(step: Formula, given: Sequence[Formula]) -> Iterator[Identity]:
    """f(Σ wᵢxᵢ / Σ wᵢ) ≤ Σ wᵢ f(xᵢ) / Σ wᵢ, for each such sum in a step. Probabilities need no divisor."""
    curved = {match[1]: match[2] for one in given if (match := _CURVED.fullmatch(one.spelling))}
    curved |= dict.fromkeys(_LOGARITHMS, "concave")
    for sign, operand in operands(step):
        index = _INDEX.match(spell(sign.scripts)) if sign.text == r"\sum" and operand[2:] else None
        if not index or not _is_a_weight(operand[0], index[1]) or written(operand[1]) not in curved:
            continue
        weight, function, argument = written(operand[0]), written(operand[1]), joined(operand[2:])
        if len(operand) > 3 or not (function in _LOGARITHMS or operand[2].is_group("(") and not operand[2].scripts):
            continue
        total, relation = f"{written(sign)} {weight}", r"\leq" if curved[function] == "convex" else r"\geq"
        mean, values = rf"{total} \cdot {argument}", joined([sign, *operand])
        if step.spelling.count(parse(total).spelling) > 2:
            mean, values = (rf"\frac{{{one}}}{{{total}}}" for one in (mean, values))
            words = f"Jensen's inequality with the use of {name_text(weight)} as a weight"
        elif operand[0].text in _PROBABILITIES and index[1] != "t" and _may_add_up(sign, total, given):
            words = f"Jensen's inequality with the use of {name_text(weight)} as a weight for probabilities"
        else:
            continue
        yield words, with_sides(parse(f"{function}({mean}) {relation} {values}"))


def weighted_squares(step: Formula, given: Sequence[Formula]) -> Iterator[Identity]:
    """‖Σ pᵢxᵢ‖² ≤ Σ pᵢ‖xᵢ‖², where the step has the right side, perhaps with a mean of each square."""
    for sign, (weight, *rest) in operands(step):
        index = _INDEX.match(spell(sign.scripts)) if sign.text == r"\sum" and weight.text == "p" and rest else None
        norm = rest[-1].children[0] if rest and rest[-1].is_group("[") else rest[-1] if rest else weight
        is_a_square = norm.is_group(r"\|") and spell(norm.scripts) in ("^{2}", "_{2}^{2}")
        if index and is_a_square and _is_a_weight(weight, index[1]) and joined(rest[:-1]) in ("", r"\mathbb{E}"):
            total = f"{written(sign)} {written(weight)}"
            if _may_add_up(sign, total, given):
                words = (
                    f"Jensen's inequality with the use of {name_text(written(weight))} as a weight for probabilities"
                )
                mean = rf"\|{total} \cdot ({written(norm.children[0])})\|^2"
                yield words, with_sides(parse(rf"{mean} \leq {total} \cdot {written(norm)}"))


def _may_add_up(sign: Node, total: str, given: Sequence[Formula]) -> bool:
    """Over a whole range, with no other total in the text."""
    own = parse(total).spelling
    totals = (one.spelling for one in given if one.sides and one.sides[0].spelling == own)
    return _WHOLE.fullmatch(spell(sign.scripts)) is not None and all(one == own + "=1" for one in totals)


def _is_a_weight(node: Node, index: str) -> bool:
    return bool(plain_name(node)) and spell(node.scripts) == f"_{{{index}}}"
