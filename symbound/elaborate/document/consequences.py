"""Textbook consequences of smoothness and strong convexity that take more than one instance of either."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from symbound.elaborate.document.identities.common import Identity, operands, pairs_called
from symbound.elaborate.document.identities.divergences import BREGMAN
from symbound.elaborate.document.record import Source
from symbound.elaborate.document.sampled_losses import PROPERTY
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.trees import written

_SMOOTH, _STRONG = "smooth", "strongly convex"
_EUCLIDEAN_SQUARE = re.compile(r"\\\|(_\{2\})?\^\{2\}")


def of_function_classes(
    step: Formula, hypotheses: Sequence[Source], least: Sequence[tuple[str, str]]
) -> Iterator[Identity]:
    """`least` has each function with its least value over the whole space."""
    known: defaultdict[str, dict[str, tuple[str, str]]] = defaultdict(dict)
    for source in hypotheses if _EUCLIDEAN_SQUARE.search(step.spelling) else ():
        if (said := PROPERTY.fullmatch(source.formula.written)) and said["kind"] in (_SMOOTH, _STRONG):
            known[said["name"]].setdefault(said["kind"], (f"({said['constant']})", source.place.name))
    for name, properties in known.items():
        constants = {kind: constant for kind, (constant, _) in properties.items()}
        values = [value for function, value in least if function == name]
        for kind, text in (*_of_gradients(step, name, constants, values), *_of_divergences(step, name, constants)):
            yield f"a standard consequence of {properties[kind][1]}", with_sides(parse(text))


def _of_gradients(
    step: Formula, name: str, constants: dict[str, str], least: Sequence[str]
) -> Iterator[tuple[str, str]]:
    calls = (operand for sign, operand in operands(step) if written(sign) == r"\nabla" and operand[1:])
    groups = (own[1] for own in calls if written(own[0]) == name and own[1].is_group("("))
    points = list(dict.fromkeys(written(one.children[0]) for one in groups if one.children[0].kind != "list"))[:2]
    smoothness, modulus = constants.get(_SMOOTH), constants.get(_STRONG)
    for point, value in ((point, value) for point in points for value in least[:1] if value != f"{name}({point})"):
        square, gap = rf"\|\nabla {name}({point})\|^2", f"[{name}({point}) - {value}]"
        yield from [(_SMOOTH, rf"{square} \leq 2 {smoothness} \cdot {gap}")] * bool(smoothness)
        yield from [(_STRONG, rf"{square} \geq 2 {modulus} \cdot {gap}")] * bool(modulus)
    for x, y in combinations(points, 2) if smoothness and modulus else ():
        change, move, total = rf"\nabla {name}({x}) - \nabla {name}({y})", f"({x}) - ({y})", f"{modulus} + {smoothness}"
        bound = rf"\frac{{{modulus} \cdot {smoothness} \cdot \|{move}\|^2 + \|{change}\|^2}}{{{total}}}"
        yield _STRONG, rf"\langle {change}, {move} \rangle \geq {bound}"


def _of_divergences(step: Formula, name: str, constants: dict[str, str]) -> Iterator[tuple[str, str]]:
    for head, (x, y), whole in pairs_called(step):
        if (found := BREGMAN.fullmatch(written(head))) and found[1] == name:
            for kind, constant in constants.items():
                relation = r"\leq" if kind == _SMOOTH else r"\geq"
                yield kind, rf"{whole} {relation} \frac{{{constant}}}{{2}} \|({x}) - ({y})\|^2"
