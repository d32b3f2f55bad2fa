"""The events of two probabilities that differ in nothing else, each cut into its quantifiers and its conditions."""

from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from symbound.syntax.binding import names_in, variables_of
from symbound.syntax.formulas import Formula, with_sides
from symbound.syntax.lexemes import SCRIPTS, Lexeme, enclosed, letters_in, spell, split, with_depths
from symbound.syntax.trees import nodes_in, written
from symbound.syntax.vocabulary import SCALAR_ORDERS

_CHANCES = (r"\Pr", r"\mathbb{P}", "P", r"\mathrm{P}", r"\mathbf{P}")
_MEANS = (r"\mathbb{E}", r"\mathbb{V}", "E", r"\mathrm{E}", r"\mathbf{E}", r"\mathrm{Var}", *_CHANCES)
_AND = (",", ":", r"\cap")
_QUANTIFIERS = (r"\forall", r"\exists")


class Event(NamedTuple):
    frame: str  # all the rest of its side
    trend: int  # 1 if the side grows with its chance, -1 if it falls, and 0 if that is not plain
    quantifiers: tuple[tuple[Lexeme, ...], ...]
    conditions: tuple[Formula, ...]
    drawn: frozenset[str]  # the letters under the sign of its probability


def _pieces(inside: Sequence[Lexeme]) -> Iterator[tuple[Lexeme, ...]]:
    """What "and" joins, without the braces of a set."""
    runs = groupby(with_depths(inside), lambda pair: not pair[1] and (pair[0].kind == "AND" or pair[0].text in _AND))
    for piece in (tuple(one for one, _ in run) for is_joint, run in runs if not is_joint):
        yield piece[1:-1] if piece[0].text == r"\{" and len(enclosed(piece, 0)) == len(piece) - 2 else piece


def _trend(before: Sequence[Lexeme], after: Sequence[Lexeme]) -> int:
    """It is plain for a term that has only sums and numbers before its probability."""
    own = split(before, "SIGN")[-1]
    is_plain = all(one.kind in ("NUMBER", "SUB", "SUP") or one.text == r"\sum" for one in own)
    if not is_plain or (after and after[0].kind != "SIGN"):
        return 0
    signs = [one.text for one in before if one.kind == "SIGN"]
    if signs[-1:] == ["-"]:
        return -1 if len(signs) == 1 and all(one.text != r"\sum" for one in before) else 0
    return 1 if signs[-1:] in ([], ["+"]) and not ("-" in signs and any(x.text == r"\sum" for x in before)) else 0


def events_in(side: Formula) -> Iterator[Event]:
    """Those of the probabilities that stand outside all brackets."""
    lexemes = side.lexemes
    for k in (k for k, (one, depth) in enumerate(with_depths(lexemes)) if one.text in _CHANCES and not depth):
        scripts = list(takewhile(lambda one: one.kind in SCRIPTS, lexemes[k + 1 :]))
        start = k + 1 + len(scripts)
        if not lexemes[start:] or lexemes[start].text not in ("(", "[", r"\{"):
            continue
        whole = enclosed(lexemes, start)
        inside, after = split(whole, "SEPARATOR", r"\mid")[0], lexemes[start + len(whole) + 2 :]
        outermost = [one for one, depth in with_depths(inside) if not depth]
        is_a_conjunction = all(
            one.text in _QUANTIFIERS or (one.kind not in ("LOGIC", "PROSE", "BAR") and one.text != r"\cup")
            for one in outermost
            if one.kind != "BAR" or sum(x.text == "|" for x in outermost) % 2
        )
        if is_a_conjunction and any(one.kind == "RELATION" for one in inside):
            pieces = [piece for piece in _pieces(inside) if piece]
            yield Event(
                f"{spell(lexemes[:start])} □ {spell(whole[len(inside) :])} □ {spell(after)}",
                _trend(lexemes[:k], after),
                tuple(piece for piece in pieces if piece[0].text in _QUANTIFIERS),
                tuple(with_sides(side.part(piece)) for piece in pieces if piece[0].text not in _QUANTIFIERS),
                frozenset(x for script in scripts for part in split(script.inner, "SEPARATOR") for x in _drawn(part)),
            )


def _drawn(law: Sequence[Lexeme]) -> set[str]:
    return set(letters_in(split(law, "RELATION")[0]))


def is_a_relation(condition: Formula) -> bool:
    return bool(condition.sides and condition.sides[1].text in (*SCALAR_ORDERS, "=") and not condition.fault)


def to_be_shown(smaller: Event, larger: Event) -> list[Formula] | None:
    """The conditions that must follow from those of the smaller event, at each outcome, if that is enough."""
    given = {one.spelling for one in smaller.conditions}
    new = [one for one in larger.conditions if one.spelling not in given]
    own, others = ([spell(piece) for piece in one.quantifiers] for one in (smaller, larger))
    further = larger.quantifiers if not own else ()
    letters = {letter for one in smaller.conditions for letter in letters_in(one.lexemes)}
    # A bound for each ρ apart is none for all at once.
    is_idle = all(piece[0].text == r"\forall" and letters.isdisjoint(_drawn(piece)) for piece in further)
    # Beside a quantifier, a further condition may be its range.
    has_one_range = not others or len(smaller.conditions) == len(larger.conditions) and len(new) == 1
    if (own and own != others) or not (is_idle and has_one_range and all(map(is_a_relation, new))):
        return None
    return None if any(_averages_anew(one, smaller) or _has_other_members(one, smaller) for one in new) else new


def _free(event: Event) -> set[str]:
    return {name for condition in event.conditions for names in names_in(condition) for name in names}


def _has_other_members(condition: Formula, given: Event) -> bool:
    """What is given of xᵢ is given of that member alone."""
    names, free = {name for one in given.conditions for name in one.mentions}, _free(given)
    families = {name.partition("_")[0] for name in names if "_" in name}.difference(_MEANS)
    is_run_over = any(not free.isdisjoint(variables_of(node)) for node in nodes_in(condition.tree))
    return is_run_over or any("_" in x and x.partition("_")[0] in families for x in set(condition.mentions) - names)


def _averages_anew(condition: Formula, given: Event) -> bool:
    """What holds at one outcome does not pass under a mean, unless that is over a letter of its own."""
    stated = " ".join(one.spelling for one in given.conditions)
    taken = given.drawn | _free(given)
    for run in (node.children for node in nodes_in(condition.tree) if node.kind == "run"):
        for k, sign in enumerate(run[:-1]):
            if sign.text in _MEANS and "".join(map(written, run[k:])).replace(" ", "") not in stated.replace(" ", ""):
                below = sign.script("SUB")
                over = _drawn(below.inner) if below and any(one.text == r"\sim" for one in below.inner) else set()
                if not (over and given.drawn and over.isdisjoint(taken)):
                    return True
    return False
