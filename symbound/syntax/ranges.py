"""The many ways to write the range of an index, brought to one."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from symbound.syntax.lexemes import UPRIGHT_D, Lexeme, descendants, spell, split

Lexemes = tuple[Lexeme, ...]
_STARTS = {r"\geq 0": "0", r"\geq 1": "1", "> 0": "1", r"\in \mathbb{N}": "1", r"\in \mathbb{N}_{0}": "0"}


class Range(NamedTuple):
    """As in `i, j = 1, ..., n`, `i ∈ {1, ..., n}`, `i ∈ [n]` and `1 ≤ i ≤ n`."""

    indices: Lexemes
    low: Lexemes
    high: Lexemes  # empty for `i = 1, 2, ...`
    is_plain: bool = True  # it goes up in ones to a single end
    is_inequality: bool = False

    @property
    def start(self) -> str:
        return spell(self.low)


def index_range(lexemes: Sequence[Lexeme]) -> Range | None:
    signs = [lexeme.text for lexeme in lexemes if lexeme.kind == "RELATION"]
    parts = split(lexemes, "RELATION")
    if len(parts) != len(signs) + 1 or not all(parts):
        return None
    if signs == [r"\leq", r"\leq"]:
        is_range = [lexeme.kind for lexeme in (*parts[0], *parts[1])] == ["NUMBER", "NAME"]
        return Range(parts[1], parts[0], parts[2], len(split(parts[2], "SEPARATOR")) == 1, True) if is_range else None
    if signs not in (["="], [r"\in"]):
        return None
    names, values = split(parts[0], "SEPARATOR", ","), parts[1]
    if not all(len(name) == 1 and name[0].kind == "NAME" for name in names):
        return None
    indices, brackets = tuple(name[0] for name in names), values[0].text + values[-1].text
    if signs == [r"\in"] and brackets == "[]" and len(values) == 3:
        return Range(indices, (values[0].like("NUMBER", "1"),), values[1:2])
    members = split(values[1:-1] if brackets == r"\{\}" else values, "SEPARATOR", ",")
    dots = next((k for k, member in enumerate(members) if member[:1] and member[0].is_("MARK", r"\dots")), 0)
    if not 0 < dots <= 3:
        return None
    shown = list(map(spell, members[:dots]))
    in_ones = dots == 1 or (shown[0].isdigit() and shown == [str(int(shown[0][:9]) + k) for k in range(dots)])
    high = members[-1] if dots + 1 < len(members) else members[dots][1:]
    return Range(indices, members[0], high, in_ones and len(members) <= dots + 2)


def range_of_times(lexemes: Sequence[Lexeme]) -> Range | None:
    """As `t ≥ 1`, `t ∈ ℕ` and `t ≤ T` are, if t is known to be an index. A range with two ends is one too."""
    if len(lexemes) < 3 or lexemes[0].kind != "NAME" or lexemes[1].kind != "RELATION" or index_range(lexemes):
        return index_range(lexemes)
    sign, end = lexemes[1].text, tuple(lexemes[2:])
    if lexemes[0].text in ("t", "k") and sign + " " + spell(end) not in _STARTS:
        if sign == r"\geq" or (sign, spell(end)) == (">", "1"):
            return Range((lexemes[0],), end if sign == r"\geq" else (end[0].like("NUMBER", "2"),), ())
        if sign == "<":
            return Range((lexemes[0],), (lexemes[0].like("NUMBER", "0"),), end)
    low = "0" if sign == r"\leq" and [one.kind for one in end] == ["NAME"] else _STARTS.get(sign + " " + spell(end))
    return Range((lexemes[0],), (lexemes[0].like("NUMBER", low),), end * (sign == r"\leq")) if low else None


def with_plain_limits(lexemes: Sequence[Lexeme]) -> Iterator[Lexeme]:
    """A sum over 1 ≤ i ≤ n or i ∈ [n] runs from i = 1 to n, and an integral over [0, 1] from 0 to 1."""
    for k, lexeme in enumerate(lexemes):
        is_lone = k and lexeme.kind == "SUB" and (k + 1 == len(lexemes) or lexemes[k + 1].kind != "SUP")
        if is_lone and (limits := _limits(lexemes[k - 1].text, lexeme.inner, lexemes[k + 1 :])):
            yield from (lexeme.like("SUB", "_", *limits[0]), lexeme.like("SUP", "^", *limits[1]))
        elif is_lone and lexemes[k - 1].text == r"\sum" and _are_indices(lexeme.inner):  # Σ over ij
            commas = (part for one in lexeme.inner for part in (one.like("SEPARATOR", ","), one))
            yield lexeme._replace(inner=tuple(commas)[1:])
        elif lexeme.kind == "SUP" and k > 1 and _repeats_the_variable(lexemes[k - 1], lexeme):
            yield lexeme._replace(inner=lexeme.inner[2:])
        else:
            yield lexeme


def _are_indices(lexemes: Lexemes) -> bool:
    letters = {one.text for one in lexemes}
    return len(letters) == len(lexemes) > 1 and letters <= set("ijkl")


def with_bracketed_ends(lexemes: list[Lexeme]) -> list[Lexeme]:
    """F|_a^b is [F]_a^b, where F is all since the last relation and has no + or − to leave its start in doubt."""
    bars = [k for k, lexeme in enumerate(lexemes) if lexeme.text == "|"]
    marked = [k for k in bars if sorted(script.kind for script in lexemes[k + 1 : k + 3]) == ["SUB", "SUP"]]
    if not marked or len(bars) != len(marked):
        return lexemes
    for end in reversed(marked):
        start, depth = end, 0
        while start and (depth or lexemes[start - 1].kind not in ("OPEN", "RELATION", "SEPARATOR")):
            start -= 1
            depth += {"CLOSE": 1, "OPEN": -1}.get(lexemes[start].kind, 0)
            is_inner_sign = lexemes[start].kind == "SIGN" and start and lexemes[start - 1].kind != "RELATION"
            if lexemes[start].text == "|" or (is_inner_sign and not depth):
                return lexemes
        bar = lexemes[end]
        lexemes = [
            *lexemes[:start],
            bar.like("OPEN", "["),
            *lexemes[start:end],
            bar.like("CLOSE", "]"),
            *lexemes[end + 1 :],
        ]
    return lexemes


def with_bracketed_points(lexemes: list[Lexeme]) -> list[Lexeme]:
    """F|_{x=a} is [F]_{x=a}. F starts at the derivative in its term."""
    for end, (bar, below) in enumerate(pairwise(lexemes)):
        is_marked = bar.text == "|" and below.kind == "SUB" and is_a_point(below)
        if not is_marked or [one.kind for one in lexemes[end + 2 : end + 3]] == ["SUP"]:
            continue
        own, depth, is_in_a_norm = list[int](), 0, False
        for k in reversed(range(end)):
            is_in_a_norm ^= lexemes[k].is_("BAR", r"\|")
            if not (depth or is_in_a_norm) and lexemes[k].kind in ("OPEN", "RELATION", "SEPARATOR", "SIGN"):
                break
            depth += {"CLOSE": 1, "OPEN": -1}.get(lexemes[k].kind, 0)
            own += [k] * (not depth and not is_in_a_norm)
        signs = [k for k in own if _starts_a_derivative(lexemes[k : k + 3])]
        if signs and all(lexemes[k].text != "|" for k in own):
            start = signs[-1]
            inside = [bar.like("OPEN", "["), *lexemes[start:end], bar.like("CLOSE", "]")]
            return with_bracketed_points([*lexemes[:start], *inside, *lexemes[end + 1 :]])
    return lexemes


def is_a_point(below: Lexeme) -> bool:
    """As the subscript x = a is."""
    sides = split(below.inner, "RELATION", "=")
    return len(sides) == 2 and all(sides) and sides[0][0].kind == "NAME" and not split(below.inner, "SEPARATOR")[1:]


def _starts_a_derivative(lexemes: Sequence[Lexeme]) -> bool:
    texts = [one.text for one in lexemes]
    return texts[0] in (r"\nabla", r"\partial") or (texts[0] == r"\frac" and texts[-1] in ("d", UPRIGHT_D, r"\partial"))


def _limits(owner: str, below: Lexemes, after: Sequence[Lexeme]) -> tuple[Lexemes, Lexemes] | None:
    if owner in (r"\sum", r"\prod") and len(below) == 3 and spell(below[1:2]) == r"\geq" and below[2].kind == "NUMBER":
        return (below[0], below[1].like("RELATION", "="), below[2]), (below[1].like("MARK", r"\infty"),)
    if owner in (r"\sum", r"\prod", r"\max", r"\min", r"\bigcup", r"\bigcap") and (found := index_range(below)):
        is_counted = found.is_plain and found.start.isdigit() and len(found.indices) == 1
        if owner in (r"\max", r"\min") and found.is_inequality:  # 0 ≤ x ≤ 1 is an interval
            is_counted &= _counts(found, after)
        if is_counted and found.high and all(part.kind in ("NAME", "NUMBER", "SIGN", "SUB") for part in found.high):
            return (*found.indices, below[0].like("RELATION", "="), *found.low), found.high
    if owner == r"\int" and below[0].text in ("[", "(") and len(ends := split(below[1:-1], "SEPARATOR", ",")) == 2:
        low, high = map(spell, ends)
        if low in ("0", r"-\infty") and (high.removeprefix("+") == r"\infty" or (high.isdigit() and high != "0")):
            return ends[0], ends[1]
    return None


def _counts(span: Range, operand: Sequence[Lexeme]) -> bool:
    """Whether the letter of 1 ≤ s ≤ n is an index: by its name, or since it stands as a subscript."""
    letter = span.indices[0].text
    is_a_subscript = any(one.kind == "SUB" and spell(one.inner) == letter for one in descendants(operand))
    is_a_time = letter in "tn" and not spell(span.high).isdigit()
    return letter in "ijk" or (span.start == "1" and (is_a_time or (is_a_subscript and letter in "tnsaml")))


def _repeats_the_variable(below: Lexeme, above: Lexeme) -> bool:
    start = spell(above.inner[:2])
    return below.kind == "SUB" and len(above.inner) > 2 and start.endswith("=") and spell(below.inner[:2]) == start
