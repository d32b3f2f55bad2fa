"""Which earlier formulas bear on a step, by their letters and their sides."""

from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from symbound.syntax.formulas import Formula, with_sides
from symbound.syntax.lexemes import SCRIPTS, letters_in
from symbound.syntax.vocabulary import SCALAR_ORDERS

_NOTHING = Formula((), "")


def _stem(name: str) -> str:
    return name.partition("_")[0]


def is_about(hypothesis: Formula, names: set[str]) -> bool:
    """A hypothesis on x_i is about x_j too."""
    stems = {_stem(name) for name in names if "_" in name}
    if hypothesis.lexemes and hypothesis.lexemes[0].text == r"\forall":  # it is about the functions that it calls
        return any(name in names for name in hypothesis.part(hypothesis.lexemes[3:]).usage.called)
    own = hypothesis.mentions or (*_before_words(hypothesis).mentions, *letters_in(hypothesis.lexemes[:1]))
    return any(name in names or ("_" in name and _stem(name) in stems) for name in own)


def _before_words(hypothesis: Formula) -> Formula:
    """The fₜ of "fₜ is convex"."""
    return hypothesis.part(tuple(takewhile(lambda lexeme: lexeme.kind != "PROSE", hypothesis.lexemes)))


def subject(hypothesis: Formula) -> tuple[str, str]:
    """What it is about, and whether it gives a set, a sign or some other property."""
    signs = {lexeme.text for lexeme in hypothesis.lexemes if lexeme.kind == "RELATION"}
    kind = "sign" if signs & SCALAR_ORDERS.keys() else " ".join(signs) or hypothesis.written
    sides = with_sides(hypothesis).sides if kind == "sign" else None
    if sides and len(sides[0].mentions) > 1:  # a bound on ‖x − y‖ leaves one on ‖x‖ in force
        return sides[0].spelling, kind
    return next(iter(hypothesis.mentions), ""), kind


class _Side(NamedTuple):
    spelling: str  # empty for a plain name
    names: frozenset[str]  # that name, or the function that it calls, or else all its letters
    weight: float  # where it stands as written
    likeness: float  # and where only its names do


@lru_cache(maxsize=4096)
def _sides(result: Formula) -> list[_Side]:
    left, sign, right = result.sides or (result, None, result)
    found = []
    for side, weight in ((left, 1.0), (right, 0.8)):
        if side.mentions:
            is_whole = side.head is None or side.head.is_call
            names = frozenset(side.mentions if is_whole and not _is_call(side) else side.mentions[:1])
            found.append(_Side(side.spelling * is_whole, names, weight, 0.8 if side is left else 0.4))
            if _is_call(side) and side.usage.scripted:  # V_x(y) may be meant for V_z(u)
                found.append(_Side(side.spelling, frozenset([side.lexemes[0].text + "_"]), weight, 0.3))
            if sign and sign.text in SCALAR_ORDERS and side.usage.called:  # a bound on a function, at any arguments
                found.append(_Side(side.spelling, frozenset(side.usage.called), weight, 0.3))
    return found


def _is_call(side: Formula) -> bool:
    kinds = [lexeme.kind for lexeme in side.lexemes if lexeme.kind not in SCRIPTS]
    return kinds[:2] == ["NAME", "OPEN"] and len(side.tree.factors) == 2


def _names(side: Formula) -> frozenset[str]:
    return frozenset([*side.mentions, *(letter + "_" for letter, _ in side.usage.scripted)])


@lru_cache(maxsize=256)
def _both_sides(formula: Formula) -> tuple[str, str, frozenset[str], frozenset[str]]:
    left, _, right = formula.sides or (formula, None, _NOTHING)
    return left.spelling, right.spelling, _names(left), _names(right)


def match(result: Formula, formula: Formula) -> float:
    """How well a side of a result fits into a formula: best if it stands there as written, and on one side only."""
    best, (left, right, own, other) = 0.0, _both_sides(formula)
    for spelling, names, weight, likeness in _sides(result):
        alike = (names <= own) + (names <= other)
        if written := (spelling in left) + (spelling in right) if spelling else alike:
            best = max(best, weight * (3 if written == 1 else 1.5))
        elif alike:
            best = max(best, weight * (2 if alike == 1 and formula.sides else 1) * likeness)
    return best
