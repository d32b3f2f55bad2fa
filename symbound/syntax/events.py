"""The events of two probabilities that differ in nothing else, each cut into its quantifiers and its conditions."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from symbound.syntax.binding import names_in, variables_of
from symbound.syntax.formulas import Formula, with_sides
from symbound.syntax.lexemes import SCRIPTS, Lexeme, enclosed, letters_in, spell, split, with_depths
from symbound.syntax.trees import nodes_in, written
from symbound.syntax.vocabulary import SCALAR_ORDERS

_ONLY_CHANCES = (r"\Pr", r"\mathbb{P}")
_CHANCES = (*_ONLY_CHANCES, "P", r"\mathrm{P}", r"\mathbf{P}")
_MEANS = (r"\mathbb{E}", r"\mathbb{V}", "E", r"\mathrm{E}", r"\mathbf{E}", r"\mathrm{Var}", *_CHANCES)
_AND = (",", ":", r"\cap")
_FOR_ALL, _EXISTS, _SUM = r"\forall", r"\exists", r"\sum"
_AS_A_QUANTIFIER = {r"\bigcup": _EXISTS, r"\bigcap": _FOR_ALL}
_LETTER = r"(?P<letter>\\?\w+?) ?"
_FROM_ONE = [
    re.compile(pattern)
    for pattern in (
        rf"{_LETTER}=1\^\{{(?P<end>.+)\}}",
        rf"{_LETTER}\\in\[(?P<end>[^,]+)\]",
        rf"{_LETTER}\\in\\\{{1,(?:2,)?\\dots,(?P<end>[^,]+)\\\}}",
        rf"(?:1\\leq )?{_LETTER}\\leq(?P<end>[^^]+)",
        rf"{_LETTER}(?:\\geq1|\\in\\mathbb\{{N\}})",
    )
]


class Range(NamedTuple):
    """Of a quantifier or a sum."""

    sign: str
    letters: frozenset[str]
    values: str  # the same for t ∈ [T], for t ≤ T and for the limits 1 and T


class Event(NamedTuple):
    frame: str  # all the rest of its side, but for `sums`
    trend: int  # 1 if the side grows with its chance, -1 if it falls, and 0 if that is not plain
    sums: frozenset[Range]  # just before its probability
    limits: frozenset[str]  # the letters in the ranges of those
    quantifiers: tuple[Range, ...]
    conditions: tuple[Formula, ...]
    drawn: frozenset[str]  # the letters under the sign of its probability

    def by_a_union(self) -> "Event":
        """With a sum for each ∃ that it starts with, which can only raise its side."""
        leading = list(takewhile(lambda one: one.sign == _EXISTS, self.quantifiers))
        sums = self.sums.union(one._replace(sign=_SUM) for one in leading)
        return self._replace(sums=sums, quantifiers=self.quantifiers[len(leading) :])


def _range(sign: str, below: Sequence[Lexeme], above: Sequence[Lexeme] = ()) -> Range:
    text = spell(below) + f"^{{{spell(above)}}}" * bool(above)
    for pattern in _FROM_ONE:
        if found := pattern.fullmatch(text):
            return Range(sign, frozenset([found["letter"]]), found.groupdict().get("end", r"\infty").strip())
    return Range(sign, frozenset(_drawn(below)), text)


def _under(sign: Lexeme, lexemes: Sequence[Lexeme]) -> tuple[Range, int]:
    """The range of a large operator, from the lexemes after it, and how many of them it takes."""
    scripts = list(takewhile(lambda one: one.kind in ("SUB", "SUP"), lexemes))
    below, above = ([x for one in scripts if one.kind == kind for x in one.inner] for kind in ("SUB", "SUP"))
    return _range(_AS_A_QUANTIFIER.get(sign.text, sign.text), below, above), len(scripts)


def _sums_at_the_end(lexemes: Sequence[Lexeme]) -> tuple[Sequence[Lexeme], frozenset[Range]]:
    sums = set[Range]()
    while (last := max((k for k, one in enumerate(lexemes) if one.text == _SUM), default=None)) is not None:
        own, length = _under(lexemes[last], lexemes[last + 1 :])
        if last + 1 + length < len(lexemes) or own in sums:
            break
        lexemes = lexemes[:last]
        sums.add(own)
    return lexemes, frozenset(sums)


def _pieces(inside: Sequence[Lexeme]) -> Iterator[Range | tuple[Lexeme, ...]]:
    """The quantifiers, and what "and" joins, without the braces of a set."""
    while inside and inside[0].text in _AS_A_QUANTIFIER:
        quantifier, length = _under(inside[0], inside[1:])
        inside = inside[1 + length :]
        yield quantifier
    runs = groupby(with_depths(inside), lambda pair: not pair[1] and (pair[0].kind == "AND" or pair[0].text in _AND))
    for piece in (tuple(one for one, _ in run) for is_joint, run in runs if not is_joint):
        if piece[0].text in (_FOR_ALL, _EXISTS):
            yield _range(piece[0].text, piece[1:])
        elif piece[0].text == r"\{" and len(enclosed(piece, 0)) == len(piece) - 2:
            yield from [piece[1:-1]] * (len(piece) > 2)
        else:
            yield piece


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
            one.text in (_FOR_ALL, _EXISTS) or (one.kind not in ("LOGIC", "PROSE", "BAR") and one.text != r"\cup")
            for one in outermost
            if one.kind != "BAR" or sum(x.text == "|" for x in outermost) % 2
        )
        may_be_a_density = lexemes[k].text not in _ONLY_CHANCES and all(one.kind != "RELATION" for one in inside)
        if is_a_conjunction and not may_be_a_density:
            pieces, (before, sums) = list(_pieces(inside)), _sums_at_the_end(lexemes[:k])
            yield Event(
                f"{spell(before)} {spell(lexemes[k:start])} □ {spell(whole[len(inside) :])} □ {spell(after)}",
                _trend(lexemes[:k], after),
                sums,
                frozenset(letters_in(lexemes[len(before) : k])).difference(*(one.letters for one in sums)),
                tuple(piece for piece in pieces if isinstance(piece, Range)),
                tuple(with_sides(side.part(piece)) for piece in pieces if not isinstance(piece, Range)),
                frozenset(x for script in scripts for part in split(script.inner, "SEPARATOR") for x in _drawn(part)),
            )


def has_a_chance(formula: Formula) -> bool:
    return any(lexeme.text in _ONLY_CHANCES for lexeme in formula.lexemes)


def bound_within_chances(formula: Formula) -> set[str]:
    """The letters that its probabilities draw or quantify."""
    events = (
        event for side in (formula.sides or (formula,))[::2] if isinstance(side, Formula) for event in events_in(side)
    )
    return {letter for event in events for letter in event.drawn.union(*(one.letters for one in event.quantifiers))}


def _drawn(law: Sequence[Lexeme]) -> set[str]:
    return set(letters_in(split(law, "RELATION")[0]))


def is_a_relation(condition: Formula) -> bool:
    return bool(condition.sides and condition.sides[1].text in (*SCALAR_ORDERS, "=") and not condition.fault)


def to_be_shown(smaller: Event, larger: Event) -> list[Formula] | None:
    """The conditions that must follow from those of the smaller event, at each outcome, if that is enough."""
    given = {one.spelling for one in smaller.conditions}
    new = [one for one in larger.conditions if one.spelling not in given]
    smaller = smaller if smaller.sums == larger.sums else smaller.by_a_union()
    own, others = smaller.quantifiers, larger.quantifiers
    letters = {letter for one in smaller.conditions for letter in letters_in(one.lexemes)}
    # A bound for each ρ apart is none for all at once.
    is_idle = bool(own) or all(one.sign == _FOR_ALL and letters.isdisjoint(one.letters) for one in others)
    # Beside a quantifier, a further condition may be its range.
    has_one_range = not others or len(smaller.conditions) == len(larger.conditions) and len(new) == 1
    if smaller.sums != larger.sums or (own and own != others):
        return None
    if not (is_idle and has_one_range and all(map(is_a_relation, new))):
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
