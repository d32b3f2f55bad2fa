"""An index that stands where another was meant, as the j of Σᵢ aⱼ and the k of Σₖ (aₖ − aₖ₊₁) = a₀ − aₖ₊₁ do."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from symbound.syntax.binding import free_in, names_in, variables_of
from symbound.syntax.formulas import Formula
from symbound.syntax.indices import Time, shifted, time_in
from symbound.syntax.lexemes import descendants, spell
from symbound.syntax.trees import Node, lexemes_of, nodes_in

_TIMES = {*"krst", r"\tau"}
_OF_A_NAME = ("SUB", "LABEL", "PRIME")  # i* is no index
_SIGNS = (r"\sum", r"\prod")
_INDICES = {*"ijklhrst", r"\ell", r"\tau"}


class Stray(NamedTuple):
    letter: str
    meant: Time
    sides: tuple[Formula, Formula]  # with what was meant
    is_idle: bool = False  # the sum runs over the index that was meant, and no term has that
    is_evident: bool = False  # that is a slip, whether or not the step can be checked


class _Sum(NamedTuple):
    sign: Node
    variable: str
    operand: Sequence[Node]


def _sums(side: Formula) -> list[_Sum]:
    """And products."""
    if not any(one.text in _SIGNS for one in side.lexemes):
        return []
    runs = (node.children for node in nodes_in(side.tree) if node.kind == "run")
    signs = ((sign, run[k + 1 :]) for run in runs for k, sign in enumerate(run[:-1]) if sign.text in _SIGNS)
    return [_Sum(sign, min(own), rest) for sign, rest in signs if len(own := variables_of(sign)) == 1]


def _with(side: Formula, part: Sequence[Node], letter: str, meant: Time) -> Formula:
    """With another index in some factors."""
    own = [lexeme.span for node in part for lexeme in lexemes_of(node)]
    first, end = min(span.first for span in own), max(span.end for span in own)
    inside = [k for k, lexeme in enumerate(side.lexemes) if first <= lexeme.span.first < end]
    start, stop = (inside[0], inside[-1] + 1) if inside else (0, 0)
    lexemes = (*side.lexemes[:start], *shifted(side.lexemes[start:stop], letter, meant), *side.lexemes[stop:])
    return Formula(lexemes, spell(lexemes), side.tokens)


def _is_idle(one: _Sum, letter: str) -> bool:
    """Whether its terms lack its own index, and have that letter free in a script."""
    lexemes = [lexeme for node in one.operand for lexeme in lexemes_of(node)]
    scripts = ([*descendants(script.inner), None] for script in lexemes if script.kind in ("SUB", "SUP"))
    in_scripts = {
        x.text for own in scripts for x, after in pairwise(own) if x and not (after and after.kind in _OF_A_NAME)
    }
    is_own = any(lexeme.text == one.variable for lexeme in descendants(lexemes))
    return one.variable in _INDICES and not is_own and letter in in_scripts & free_in(one.operand)


def _is_evident(idle: _Sum, letter: str, sums: Sequence[_Sum]) -> bool:
    """A term may be constant on purpose, above all if it is one letter, or is taken at the time of an outer round."""
    limit = idle.sign.script("SUP")
    is_meant = any(one.variable == letter for one in sums) or bool(limit and limit.inner[0].text == letter.upper())
    return is_meant or (letter not in _TIMES and any(node.kind != "NAME" for node in idle.operand))


def strays(left: Formula, right: Formula) -> Iterator[Stray]:
    """Each is an index that only one side leaves free, and that stands in no limit of a sum."""
    if left.fault or right.fault or not (sums := [*_sums(left), *_sums(right)]):
        return
    in_limits = {x.text for one in sums for x in descendants(one.sign.scripts) if x.text != one.variable}
    for side, other in ((right, left), (left, right)):
        free, others = (set[str]().union(*names_in(one)) for one in (side, other))
        loose, own = _INDICES & free - others - in_limits, _sums(side)
        for letter in sorted(loose):
            idle = (one for one in own if one.variable not in free and _is_idle(one, letter))
            if found := next(idle, None):
                mended = _with(side, found.operand, letter, meant := Time(found.variable, 0))
                yield Stray(
                    letter,
                    meant,
                    (left, mended) if side is right else (mended, right),
                    True,
                    _is_evident(found, letter, sums),
                )
            elif side is right and all(one.variable != letter for one in own):
                limits = (one.sign.script("SUP") for one in _sums(left) if one.variable == letter)
                for last in filter(None, (time_in(spell(limit.inner)) for limit in limits if limit)):
                    yield Stray(letter, last, (left, _with(right, [right.tree], letter, last)))
