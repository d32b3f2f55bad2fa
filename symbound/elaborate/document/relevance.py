"""Which earlier formulas bear on a step, by their letters and their sides."""

from collections.abc import Sequence

from symbound.syntax.formulas import Formula
from symbound.syntax.lexemes import SCRIPTS, Lexeme, descendants
from symbound.syntax.vocabulary import SCALAR_ORDERS


def letters_in(lexemes: Sequence[Lexeme]) -> list[str]:
    return list(dict.fromkeys(lexeme.text for lexeme in descendants(lexemes) if lexeme.kind == "NAME"))


def _stem(name: str) -> str:
    return name.partition("_")[0]


def is_about(hypothesis: Formula, names: set[str]) -> bool:
    """A hypothesis on x_i is about x_j too."""
    stems = {_stem(name) for name in names if "_" in name}
    own = hypothesis.mentions or letters_in(hypothesis.lexemes[:1])
    return any(name in names or ("_" in name and _stem(name) in stems) for name in own)


def subject(hypothesis: Formula) -> tuple[str, str]:
    """What it is about, and whether it gives a set, a sign or some other property."""
    signs = {lexeme.text for lexeme in hypothesis.lexemes if lexeme.kind == "RELATION"}
    kind = "sign" if signs & SCALAR_ORDERS.keys() else " ".join(signs) or hypothesis.written
    return next(iter(hypothesis.mentions), ""), kind


def match(result: Formula, formula: Formula) -> float:
    """How well a side of a result fits into a formula: best if it stands there as written, and on one side only."""
    left, _, right = result.sides or (result,) * 3
    sides = [formula] if formula.sides is None else [formula.sides[0], formula.sides[2]]
    best = 0.0
    for side, weight in ((left, 1.0), (right, 0.8)):
        if not side.mentions:
            continue
        is_whole = side.head is None or side.head.is_call
        holds = [side.spelling in one.spelling if is_whole else side.mentions[0] in one.mentions for one in sides]
        if any(holds):
            best = max(best, weight * (3 if holds.count(True) < len(holds) or len(holds) == 1 else 1.5))
        elif is_whole:
            alike = [_is_like(side, one) for one in sides]
            best = max(
                best,
                weight * any(alike) * (2 if alike.count(True) < len(alike) else 1) * (0.8 if side is left else 0.4),
            )
    return best


def _is_like(side: Formula, formula: Formula) -> bool:
    """Whether the formula has the function that a side calls, or else all the side's letters."""
    first, *rest = (lexeme for lexeme in side.lexemes if lexeme.kind not in SCRIPTS)
    is_call = first.kind == "NAME" and bool(rest) and rest[0].kind == "OPEN" and len(side.tree.factors) == 2
    return side.mentions[0] in formula.mentions if is_call else set(side.mentions) <= set(formula.mentions)
