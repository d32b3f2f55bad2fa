"""Several members of a sequence as one variable: x₁, …, xₜ or x_{1:t}, and the differential dx₁ ⋯ dxₜ."""

import re
from collections.abc import Sequence
from itertools import pairwise

from symbound.syntax.formulas import Formula, parse
from symbound.syntax.indices import Time
from symbound.syntax.lexemes import ANY_D, UPRIGHT_D, spell

_NAME = r"((?:\\mathbf\{)?(?:[a-z]|\\[a-z]+)\}?)"
_END = r"(\d|[A-Za-z](?:[+-]\d)?)"
_DIFFERENTIALS = re.compile(rf"{ANY_D}{_NAME}_\{{{_END}\}},?\\dots,? ?{ANY_D}\1_\{{{_END}\}}")
_LISTS = re.compile(rf"(?<=[(,]){_NAME}_\{{{_END}\}},\\dots,\1_\{{{_END}\}}(?=[,)]|\\mid|\|)")
_BLOCK = re.compile(rf"(?:({ANY_D})|(?<![A-Za-z\\])){_NAME}_\{{{_END}:{_END}\}}")
_PART = re.compile(
    rf"(?:({ANY_D}|\\partial ?)|(?<![A-Za-z\\_])){_NAME}_\{{{_END}(?::{_END})?\}}"
)  # a block or one member
_UP_TO = re.compile(r"_\{(<|\\leq ?)([A-Za-z])\}")
_BEFORE_A_RANGE = re.compile(r"\||\\mid|\\sim|\\in\b|=")
_SEVERAL = re.compile(r"_\{(>|\\geq|\\setminus)|\^\{\(?\w+:")
_RUNNING = (r"\sum", r"\prod", r"\mathbb{E}", "E", r"\max", r"\min", r"\sup", r"\inf", r"\nabla")
_LAST = ("n", "N", "T")


def in_blocks(sides: Sequence[Formula]) -> list[Formula] | None:
    """Each range is cut wherever another starts or ends, so that two blocks are the same or share no member."""
    if any(one.kind == "ARRAY" for side in sides for one in side.lexemes):
        return None
    texts = [_DIFFERENTIALS.sub(r" \\mathrm{d} \1_{\2:\3}", side.spelling) for side in sides]
    texts = [_LISTS.sub(r"\1_{\2:\3}", text) for text in texts]
    whole = " ".join(texts)
    for name in dict.fromkeys(found[2] for found in _BLOCK.finditer(whole)):
        if (cuts := _cuts(name, whole)) is None:
            return None
        texts = [_cut(text, name, cuts) for text in texts]
    before, after = (" ".join(own) for own in ([side.spelling for side in sides], texts))
    is_new = any(before.count(mark) != after.count(mark) for mark in ("_", r"\dots"))
    formulas = list(map(parse, texts)) if is_new else []
    return formulas if formulas and not any(one.fault for one in formulas) else None


def overlapping(formula: Formula) -> str:
    """A block or a member that an operator runs over, where the formula has others that may share a member with it."""
    text = _from_one(formula.spelling)
    scripts = (after for sign, after in pairwise(formula.lexemes) if sign.text in _RUNNING and after.kind == "SUB")
    variables = (_BEFORE_A_RANGE.split(_from_one(spell(script.inner)))[0] for script in scripts)
    bound = [found for own in variables for found in _PART.finditer(own)]
    for found in (*bound, *(one for one in _PART.finditer(text) if one[1])):
        name, own = found[2], (found[3], found[4] or found[3])
        lists = [(first, last) for letter, first, last in _LISTS.findall(text) if letter == name]
        others = [(one[3], one[4]) for one in _BLOCK.finditer(text) if one[2] == name]
        others += [ends for ends in lists if own[0] not in ends]  # a list shows its ends
        if found[4]:
            others += [(below, below) for below in _subscripts(name, text) if ":" not in below]
        cuts = _cuts(name, f"{text} {found[0]}")
        if any(_may_meet(own, other, cuts) for other in others if other != own):
            return f"{name}_{{{':'.join(dict.fromkeys(own))}}}"
    return ""


def _from_one(text: str) -> str:
    """x_{<t} as x_{1:t-1}."""
    return _UP_TO.sub(lambda x: f"_{{1:{x[2]}{'-1' * (x[1] == '<')}}}", text)


def may_hold(whole: str, member: str) -> bool:
    """Whether a name stands for several members of the other's sequence, as 𝐱 and x_{>1} do beside xₜ."""
    letter, script = re.sub(r"[_^].*", "", member), re.sub(r"^[^_^]*", "", member)
    is_a_part = whole.startswith(letter) and _SEVERAL.match(whole, len(letter)) is not None
    return bool(script) and whole != member and (is_a_part or whole == rf"\mathbf{{{letter}}}")


def _may_meet(first: tuple[str, str], second: tuple[str, str], cuts: Sequence[Time] | None) -> bool:
    if cuts is None:
        return True
    (a, b), (c, d) = ((cuts.index(_time(start)), cuts.index(_time(end, 1))) for start, end in (first, second))
    return a < d and c < b


def _subscripts(name: str, text: str) -> list[str]:
    return re.findall(
        rf"(?:(?<![A-Za-z\\])|(?<=(?<![A-Za-z\\])d)){re.escape(name)}(?![A-Za-z])(?:_\{{([^{{}}]*)\}})?", text
    )


def _time(text: str, shift: int = 0) -> Time:
    return Time("", int(text) + shift) if text.isdigit() else Time(text[0], int(text[1:] or 0) + shift)


def _written(time: Time) -> str:
    return time.letter + f"{time.shift:+}" * bool(time.shift) if time.letter else str(time.shift)


def _cuts(name: str, text: str) -> list[Time] | None:
    """The first member of each block, in order. None if a member may lie anywhere, as the xᵢ of a product does."""
    cuts = set[Time]()
    for below in _subscripts(name, text):
        if (ends := re.fullmatch(rf"{_END}(?::{_END})?", below)) is None:
            return None
        cuts |= {_time(ends[1]), _time(ends[2] or ends[1], 1)}
    letters = {cut.letter for cut in cuts} - {""}
    if len(letters - set(_LAST)) > 1 or len(letters & set(_LAST)) > 1 or any(f"_{{{x}=" in text for x in letters):
        return None
    return sorted(cuts, key=lambda cut: (bool(cut.letter), cut.letter in _LAST, cut.shift))


def _cut(text: str, name: str, cuts: Sequence[Time]) -> str:
    def pieces(found: re.Match[str]) -> str:
        own = cuts[cuts.index(_time(found[3])) : cuts.index(_time(found[4], 1)) + 1] if found[2] == name else ()
        ends = [(_written(first), _written(Time(after.letter, after.shift - 1))) for first, after in pairwise(own)]
        names = [f"{name}_{{{first if first == last else f'{first}:{last}'}}}" for first, last in ends]
        if not names:
            return found[0]
        return "".join(rf" \, {UPRIGHT_D} {one}" for one in names) if found[1] else ", ".join(names)

    return _BLOCK.sub(pieces, text)
