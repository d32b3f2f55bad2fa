"""Sums over part of a range, written as sums over all of it: Σ_{i≠j}, Σ_{i: yᵢ=1}, Σ_{i∉S} and Σ_{(s,a)∈S×A}."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from symbound.syntax.binding import variables_of_derivatives
from symbound.syntax.formulas import Formula, on_each_side, parse
from symbound.syntax.lexemes import Lexeme, descendants, spell, split
from symbound.syntax.ranges import index_range
from symbound.syntax.trees import Node, lexemes_of, nodes_in, written
from symbound.syntax.vocabulary import FACTS

Lexemes = tuple[Lexeme, ...]
_SUM = r"\sum"
_MAX_SUMS = 6
_EXTREMA = (r"\max", r"\min", r"\bigcup", r"\bigcap")
_UP_TO = re.compile(r"_\{([a-z])\\leq ?(\w)\}")
_BETWEEN = re.compile(r"_\{(\w)\\leq ([a-z])\\leq ?(.+)\}")
_LISTED = re.compile(r"([a-z])\\in ?\\\{1,(?:2,)?\\dots, ?(\w)\\\}")
_DELTA = re.compile(r"\\delta_\{([i-n]),?([i-n])\}(?![\^'])")
_WHOLE = re.compile(r"\\sum(_\{[^,<>=]+(= ?[01])?\}(\^\{.+\})?)?")
_COMPLEMENT = re.compile(r"(.+)\^\{(?:c|\\math(?:rm|sf)\{c\})\}")


class _Part(NamedTuple):
    letter: str
    whole: str = ""  # the scripts of the sum over all the range, if they are shown
    without: str = ""  # a member
    outside: str = ""  # a set
    condition: str = ""


def with_whole_ranges(formula: Formula, step: Formula) -> Formula:
    """A range that is not shown is that of another sum of the step over the same index."""

    @on_each_side
    def side(one: Formula) -> Formula:
        changed = one
        for _ in range(_MAX_SUMS):
            old, new = next(_rewritten(changed, step), ("", ""))
            if not old or (again := parse(written(changed.tree).replace(old, new))).fault:
                break
            changed = again
        return changed

    has_a_sum = any(one.text in (_SUM, *_EXTREMA) for one in formula.lexemes)
    is_plain = has_a_sum and not formula.fault and all(one.kind != "ARRAY" for one in formula.lexemes)
    return side(formula) if is_plain else formula


def _rewritten(formula: Formula, step: Formula) -> Iterator[tuple[str, str]]:
    for node in nodes_in(formula.tree):
        for k, sign in enumerate(node.children if node.kind == "run" else ()):
            operand = tuple(x for one in node.children[k + 1 :] for x in lexemes_of(one))
            if sign.text == _SUM and operand and (new := _over_pairs(sign, operand) or _over_part(sign, operand, step)):
                yield spell([*lexemes_of(sign), *operand]), new
            elif sign.text in _EXTREMA and (end := _UP_TO.fullmatch(spell(sign.scripts))):
                whole = _usual_range(end[1], step)
                yield from [(written(sign), sign.text + whole)] * whole.endswith(f"^{{{end[2]}}}")
            elif sign.text in _EXTREMA and (ends := _BETWEEN.fullmatch(spell(sign.scripts))):
                whole = _usual_range(ends[2], step)
                yield from [(written(sign), sign.text + whole)] * (whole == f"_{{{ends[2]}={ends[1]}}}^{{{ends[3]}}}")


def _over_pairs(sign: Node, operand: Lexemes) -> str:
    sides = split(sign.scripts[0].inner, "RELATION", r"\in") if [x.kind for x in sign.scripts] == ["SUB"] else []
    if len(sides) != 2 or spell(sides[0][:1] + sides[0][-1:]) != "()":
        return ""
    names, spaces = split(sides[0][1:-1], "SEPARATOR", ","), split(sides[1], "JOIN", r"\times")
    are_apart = {x.text for name in names for x in name}.isdisjoint(x.text for x in descendants(sides[1]))
    if not 1 < len(names) == len(spaces) or not are_apart:
        return ""
    signs = (rf"\sum_{{{spell(name)} \in {spell(space)}}} " for name, space in zip(names, spaces, strict=True))
    return "".join(signs) + spell(operand)


def _over_part(sign: Node, operand: Lexemes, step: Formula) -> str:
    if (part := _part(sign)) is None or _binds(operand, {part.letter, part.without}):
        return ""
    whole, body = sign.text + (part.whole or _usual_range(part.letter, step)), spell(operand)
    if part.without and not part.whole.endswith(f"^{{{part.without}}}") and not _holds(whole, part.without, step):
        return ""
    if part.condition:
        return rf"{whole} \mathbb{{1}}[{part.condition}] \cdot {body}"
    taken = (
        _at(operand, part.letter, part.without)
        if part.without
        else rf"\sum_{{{part.letter} \in {part.outside}}} {body}"
    )
    return rf"\left[{whole} {body} - {taken}\right]"


def may_hold(sign: Node, member: str, step: Formula) -> bool:
    """Whether a member can be taken to be among the values of a sum, as it cannot in Σ_{i<j} or Σ_{i∈N(j)}."""
    others = (node for node in nodes_in(step.tree) if node.text == _SUM and _variables(node.scripts)[:1] == [member])
    ranges = {spell(node.scripts).replace(member, "", 1) for node in others}
    own = spell(sign.scripts).replace(next(iter(_variables(sign.scripts)), ""), "", 1)
    return ranges <= {own} and _holds(written(sign), member, step)


def _holds(sign: str, member: str, step: Formula) -> bool:
    others = re.findall(r"\\[A-Za-z]+|[A-Za-z]", sign)[2:]
    return bool(_WHOLE.fullmatch(sign)) and {member, *step.usage.indices}.isdisjoint(others)


def _part(sign: Node) -> _Part | None:
    """A subscript in two lines has no sign between them, so the last condition starts where the index comes again."""
    below = tuple(x for script in sign.scripts if script.kind == "SUB" for x in script.inner)
    if len(below) < 3 or below[0].kind != "NAME" or below[1].kind not in ("RELATION", "SEPARATOR"):
        return None
    index, above = below[0].text, spell(script for script in sign.scripts if script.kind == "SUP")
    rest = below[2:] if below[1].text in (":", r"\mid") else below
    texts = [x.text for x in rest]
    cut = next((k for k in range(len(rest) - 2) if texts[k : k + 2] == [index, r"\neq"]), None)
    if cut is not None and (member := _member(rest[cut + 2 :], index)):
        start = rest[: cut - (cut > 0 and rest[cut - 1].kind == "SEPARATOR")]
        is_a_range = (
            not start or index_range(start) or sum(x.kind == "RELATION" for x in start) == 1 and texts[0] == index
        )
        first = spell(start) or (f"{index} = 1" if above else "")
        return _Part(index, _scripts(first, above), member) if is_a_range else None
    if above:
        return None
    if rest is not below:
        signs = [x.text for x in rest if x.kind in ("RELATION", "SEPARATOR", "PROSE", "LOGIC", "AND")]
        is_of_values = len(signs) == 1 and signs[0] in FACTS and index not in texts[:1] + texts[-1:]
        return _Part(index, condition=spell(rest)) if is_of_values else None
    if texts[1] == r"\notin":
        return _Part(index, outside=spell(rest[2:]))
    if texts[1] == r"\in" and (complement := _COMPLEMENT.fullmatch(spell(rest[2:]))):
        return _Part(index, outside=complement[1])
    space, *others = split(rest[2:], "JOIN", r"\setminus")
    is_listed = texts[1] == r"\in" and len(others) == 1 and spell(others[0][:1] + others[0][-1:]) == r"\{\}"
    member = _member(others[0][1:-1], index) if is_listed else ""
    return _Part(index, _scripts(rf"{index}\in {spell(space)}", ""), member) if member else None


def _scripts(below: str, above: str) -> str:
    """With `1 ≤ i ≤ m` and `i ∈ {1, …, m}` as the limits that another sum would have."""
    if ends := _BETWEEN.fullmatch(f"_{{{below}}}"):
        return f"_{{{ends[2]}={ends[1]}}}^{{{ends[3]}}}"
    if listed := _LISTED.fullmatch(below):
        return f"_{{{listed[1]}=1}}^{{{listed[2]}}}"
    return f"_{{{below}}}{above}" if below else ""


def _member(listed: Lexemes, index: str) -> str:
    """One member only, since two that are equal would be taken away twice."""
    is_a_name = (
        listed and listed[0].kind in ("NAME", "NUMBER") and all(x.kind in ("SUB", "PRIME", "LABEL") for x in listed[1:])
    )
    return spell(listed) if is_a_name and spell(listed) != index else ""


def _usual_range(index: str, step: Formula) -> str:
    signs = (node for node in nodes_in(step.tree) if node.text == _SUM and node.script("SUB") and not _part(node))
    own = {spell(node.scripts) for node in signs if index in _variables(node.scripts)[:1]}
    return own.pop() if len(own) == 1 else f"_{{{index}}}"


def _variables(scripts: Sequence[Lexeme]) -> list[str]:
    return [x.text for script in scripts if script.kind == "SUB" for x in script.inner if x.kind == "NAME"]


def _binds(operand: Lexemes, names: set[str]) -> bool:
    """Whether an operator in it may have one of these for its variable."""
    own = [k for k, x in enumerate(operand) if x.kind in ("OPERATOR", "DIFFERENTIAL") or x.text == r"\mathbb{E}"]
    return any(not names.isdisjoint(_variables(operand[k + 1 : k + 3])) or operand[k].inner for k in own)


def _at(operand: Lexemes, index: str, member: str) -> str:
    def put(lexemes: Sequence[Lexeme]) -> Iterator[Lexeme]:
        for one, after in zip(lexemes, (*lexemes[1:], None), strict=False):
            is_index = one.is_("NAME", index) and not (after and after.kind in ("PRIME", "SUB", "LABEL"))
            yield one._replace(text=f" {member} ") if is_index else one._replace(inner=tuple(put(one.inner)))

    return spell(put(operand))


@on_each_side
def with_deltas(formula: Formula) -> Formula:
    """δᵢⱼ as 𝟙[i = j], under a sum over one of the two."""

    def indicator(found: re.Match[str]) -> str:
        is_summed = not formula.usage.indices.isdisjoint(found.groups())
        return rf"\mathbb{{1}}[{found[1]} = {found[2]}]" if is_summed else found[0]

    is_plain = r"\delta_" in formula.spelling and not formula.fault and all(x.kind != "ARRAY" for x in formula.lexemes)
    text = _DELTA.sub(indicator, written(formula.tree)) if is_plain else ""
    return parse(text) if is_plain and text != written(formula.tree) else formula


def differentiated_member(step: Formula) -> tuple[str, str] | None:
    """The w and the j of ∂/∂wⱼ, if j is free and every other subscript of w is that of a sum."""
    names = variables_of_derivatives(step)
    found = re.fullmatch(r"(.+)_\{([a-z])\}", names.pop()) if len(names) == 1 else None
    if not found or found[2] in step.usage.indices:
        return None
    return found[1], found[2]


def with_member_apart(formula: Formula, family: str, member: str) -> Formula:
    """Each Σᵢ g(wᵢ) as g(wⱼ) and a sum over i ≠ j, with wⱼ for a letter. It is empty if some wᵢ may still be wⱼ."""

    signs: list[Node] = []

    def split_up(node: Node) -> str:
        """The operands first, so that a sum within a sum is split too."""
        text = written(node)
        for k, sign in enumerate(node.children if node.kind == "run" else ()):
            letters = _variables(sign.scripts)[:1] if sign.text == _SUM and not _part(sign) else []
            rest = node._replace(children=node.children[k + 1 :])
            if letters and f"{family}_{{{letters[0]}}}" in written(rest):
                signs.append(sign)
                body = parse(split_up(rest)).lexemes
                others = rf"\sum_{{{letters[0]} \neq {member}}} {spell(body)}"
                is_after_a_name = k > 0 and node.children[k - 1].kind == "NAME"
                before = " ".join(map(split_up, node.children[:k]))
                return before + r" \cdot" * is_after_a_name + f" [{_at(body, letters[0], member)} + {others}]"
        for child in dict.fromkeys(node.children):
            text = text.replace(written(child), split_up(child)) if _SUM in written(child) else text
        return text

    def merged(lexemes: Sequence[Lexeme]) -> Iterator[Lexeme]:
        own = {k for k, one in enumerate(lexemes) if spell(lexemes[k : k + 2]) == f"{family}_{{{member}}}"}
        for k, one in enumerate(lexemes):
            if k - 1 not in own:
                yield (
                    one._replace(text=f"{family}_{{{member}}}")
                    if k in own
                    else one._replace(inner=tuple(merged(one.inner)))
                )

    @on_each_side
    def side(one: Formula) -> Formula:
        if not any(lexeme.text == family for lexeme in descendants(one.lexemes)):
            return one
        whole = one if one.fault or any(x.kind == "ARRAY" for x in one.lexemes) else parse(split_up(one.tree))
        below = {
            spell(after.inner)
            for x, after in pairwise(descendants(whole.lexemes))
            if x.text == family and after.kind == "SUB"
        }
        lexemes = tuple(merged(whole.lexemes))
        is_apart = all(rf"\sum_{{{letter}\neq {member}}}" in whole.spelling for letter in below - {member})
        is_apart = is_apart and all(may_hold(sign, member, formula) for sign in signs)
        return Formula(lexemes, spell(lexemes), whole.tokens) if is_apart else parse("")

    return side(formula)
