"""Two measures as their densities: dQ/dP at h is Q(h)/P(h), and dQ(h) is Q(h) dh."""

import re
from collections.abc import Sequence

from symbound.syntax.formulas import Formula, parse
from symbound.syntax.lexemes import ANY_D, UPRIGHT_D

_LETTER = r"(?:[PQ]|\\(?:rho|pi|mu|nu))"
_MEASURE = rf"(?:{_LETTER}|\\(?:hat|mathbb|mathcal)\{{{_LETTER}\}})(?:_\{{[^{{}}]+\}})?"
_POINT = r"(?:[a-z]|\\(?:theta|omega)|\\mathbf\{[a-z]\})"
_RATIO = re.compile(rf"\\frac\{{{ANY_D}({_MEASURE})\}}\{{{ANY_D}({_MEASURE})\}}(?:\(({_POINT})\))?")
_DIFFERENTIAL = re.compile(rf"{ANY_D}({_MEASURE})(?:\(({_POINT})\))?")
_DRAWN = re.compile(rf"_\{{({_POINT})\\sim")
_FUNCTIONS = ("f", "g", r"\phi", r"\varphi", r"\psi")
_NUMBERS = (r"\lambda", r"\delta", "n", "m")


def unplaced_ratio(formula: Formula) -> bool:
    """Whether it has a dQ/dP that does not show the point at which it is taken."""
    return any(not point for *_, point in _RATIO.findall(formula.spelling))


def with_densities(sides: Sequence[Formula]) -> list[Formula] | None:
    """The measures are then those of one variable. Where that is not shown, each function is taken at it."""
    whole = " ".join(side.spelling for side in sides)
    ratios = _RATIO.findall(whole)
    points = {*(point for *_, point in (*ratios, *_DIFFERENTIAL.findall(whole))), *_DRAWN.findall(whole)} - {""}
    if not ratios or len(points) > 1 or any(one.kind == "ARRAY" for side in sides for one in side.lexemes):
        return None
    point = min(points, default=r"\omega")

    def respelled(text: str) -> Formula:
        text = _RATIO.sub(lambda x: rf"\frac{{{x[1]}({point})}}{{{x[2]}({point})}}", text)
        text = _DIFFERENTIAL.sub(lambda x: rf" \cdot {x[1]}({point}) \, {UPRIGHT_D} {point}", text)
        for name in _FUNCTIONS:
            text = re.sub(rf"(?<![A-Za-z\\]){re.escape(name)}(?![A-Za-z(_])", lambda x: f"{x[0]}({point})", text)
        return parse(text)

    formulas = [respelled(side.spelling) for side in sides]
    laws = {name for one, other, _ in ratios for name in (one, other)}
    is_shown = points or all(one.usage.bare <= {point, "e", *laws, *_NUMBERS} for one in formulas)
    return formulas if is_shown and not any(one.fault for one in formulas) else None
