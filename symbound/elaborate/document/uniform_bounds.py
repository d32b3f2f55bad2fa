"""A bound on all the values of an expression, such as sup ‖x‖ ≤ R, at the points and members that a step has."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, permutations
from typing import NamedTuple

from symbound.elaborate.document.generality import is_particular, is_quantified
from symbound.outline.statements import Statement
from symbound.syntax.formulas import Formula, parse, related, with_sides
from symbound.syntax.indices import at_member, subscripts_in
from symbound.syntax.lexemes import Lexeme, letters_in, spell, split
from symbound.syntax.ranges import index_range
from symbound.syntax.trees import Node, nodes_in, written

_MAX_VALUES = 6
_MEMBERS = frozenset("ijashz")  # indices, actions, states, predictors and examples
_EXTREMA = {r"\max": r"\leq", r"\sup": r"\leq", r"\min": r"\geq", r"\inf": r"\geq"}
_WEAK = {"<": r"\leq", ">": r"\geq"}
_TURNED = {r"\leq": r"\geq", r"\geq": r"\leq"}
_SCRIPT = r"([_^]\{(\*|\\star|\w([+-]1)?|\(\w([+-]1)?\))\})?"  # no half step and no x′, which may lie outside the set
_BALL = re.compile(
    r"\\\{(\\?\w+(?:\{\w\})?)(?:\\in[^:|]+?)?(?::|\\mid|\|)(\\\|.+\\\|(?:[_^]\{\w+\})*\\leq[^,=<>]+)\\\}"
)
_INTERVAL = re.compile(r"[\[(]([^,]+),([^,]+)[\])]|\\\{(0|-1),\+?(1)\\\}")
_LIMITS = re.compile(r"\\(?:sum|prod)_\{\w=(.+?)\}\^\{(.+)\}")
_EXTREME = re.compile(r"(.+)_\{(?:\\|\\mathrm\{)m(ax|in)\}?\}")

Ends = tuple[tuple[str, str], ...]  # each with its sign


class Uniform(NamedTuple):
    """`formula` holds for all values of the `variables`, which only its left side has."""

    formula: Formula
    variables: tuple[str, ...]
    condition: str = ""  # on an index, as it is written under the extremum
    limits: tuple[str, str] | None = None  # of an index that counts


def uniform_bounds(one: Statement, sentence: Sequence[Statement]) -> Iterator[Uniform]:
    """`sentence` has the formulas round it."""
    link = one.link
    if link.continues or is_particular(one):
        return
    relation = _WEAK.get(link.relation, link.relation)
    yield from _by_an_extremum(link.left, relation, link.right)
    yield from _by_an_extremum(link.right, _TURNED.get(relation, relation), link.left)
    if relation == r"\leq" and link.left.tree.is_group(r"\|") and is_quantified(one):
        members = (other.link.left for other in sentence if other.link.relation == r"\in")
        named = {*link.for_all, *(name for listed in members for name in listed.mentions)}
        yield from _checked(one.formula, [name for name in link.left.mentions if name in named])
    if relation == "=" and (ball := _BALL.fullmatch(link.right.spelling)) and "(" not in ball[2]:
        yield from _checked(with_sides(parse(ball[2])), [ball[1]])


def _by_an_extremum(side: Formula, relation: str, bound: Formula) -> Iterator[Uniform]:
    sign, below, *operand = side.lexemes if side.lexemes[2:] else (None, None)
    if not sign or not below or below.kind != "SUB" or side.tree.kind != "run":
        return
    if (order := _EXTREMA.get(sign.text)) and relation in ("=", order):
        counted, (names, *rest) = index_range(below.inner), split(below.inner, "RELATION")
        variables = [one.text for one in (counted.indices if counted else names) if one.kind == "NAME"]
        is_whole = (
            counted.start in ("0", "1") and counted.is_plain if counted else not rest or _is_in_a_set(below.inner)
        )
        formula = related(side.part(tuple(operand)), sign.like("RELATION", order), bound)
        if counted or all(len(one) == 1 for one in split(names, "SEPARATOR", ",")) or not is_whole:
            variables = variables if is_whole else variables[:1]
            limits = (counted.start, spell(counted.high)) if counted and counted.high else None
            found = _checked(formula, variables, "" if is_whole else spell(below.inner))
            yield from (one._replace(limits=limits) for one in found)


def _is_in_a_set(lexemes: Sequence[Lexeme]) -> bool:
    *names, sign, space = lexemes
    is_plain = all(one.kind in ("NAME", "SEPARATOR") for one in names) and space.kind == "NAME"
    return is_plain and sign.text == r"\in" and not any(one.text in ("i", "j", "k", "t") for one in names)


def _checked(formula: Formula, variables: Sequence[str], condition: str = "") -> Iterator[Uniform]:
    if formula.sides and not formula.fault and 0 < len(variables) <= 2:
        letters = {lexeme.text for lexeme in formula.sides[2].lexemes}
        yield from [Uniform(formula, tuple(variables), condition)] * letters.isdisjoint(variables)


def instances(bound: Uniform, step: Formula) -> Iterator[Formula]:
    """Those whose left side the step has. A point x stands for xₜ and x*, and an index for any subscript."""
    if bound.condition and bound.condition not in step.spelling and bound.variables[0] in step.usage.indices:
        return
    if bound.limits and not all(_is_within(sign, *bound.limits) for sign in nodes_in(step.tree)):
        return
    if not bound.variables:
        own = letters_in(bound.formula.sides[0].lexemes) if bound.formula.sides else []
        letter = next((name for name in own if name not in bound.formula.usage.indices | bound.formula.usage.sizes), "")
        yield from [bound.formula] * (letter in letters_in(step.lexemes))
        return
    are_indices = set(bound.variables) <= {index for _, index in bound.formula.usage.subscripted}
    letters = "|".join(map(re.escape, bound.variables))
    points = (name for name in step.mentions if re.fullmatch(f"({letters}){_SCRIPT}", name) and not bound.condition)
    members = (spell(one) for _, one in subscripts_in(step.lexemes) if not bound.condition or spell(one) in letters)
    values = list(islice(dict.fromkeys(members if are_indices else points), _MAX_VALUES))
    is_a_size = len(bound.formula.mentions) == 2 and bound.formula.spelling.startswith(rf"\|{bound.variables[0]}\|")
    is_bounded = is_a_size and bound.formula.mentions[1] in step.mentions and r"\|" in step.spelling
    for chosen in permutations(values, len(bound.variables)):
        formula = _at_values(bound, chosen)
        if formula and formula.sides and (is_bounded or formula.sides[0].spelling in step.spelling):
            yield formula


def _is_within(sign: Node, low: str, high: str) -> bool:
    """Whether a sum, if that is what it is, keeps to a range."""
    limits = _LIMITS.fullmatch(written(sign)) if sign.kind == "OPERATOR" else None
    return not limits or (limits[1] in (low, "1", "2") and limits[2] in (high, f"{high}-1"))


def _at_values(bound: Uniform, values: Sequence[str]) -> Formula | None:
    """By way of other names, since a value may have the letter of the next variable."""
    holes = [rf"\mathrm{{hole{'x' * k}}}" for k in range(len(values))]
    formula: Formula | None = bound.formula
    for old, new in (*zip(bound.variables, holes, strict=True), *zip(holes, values, strict=True)):
        formula = formula and at_member(formula, old, parse(new).lexemes)
    return formula


def range_of_a_function(one: Statement) -> tuple[str, Ends] | None:
    """The letter and the ends of ℓ: ℋ × 𝒵 → [0, 1]."""
    name, *rest = split(one.link.row.lexemes, "SEPARATOR", ":") if one.link.relation == r"\to" else [()]
    head, ends = one.formula.part(name).head, _INTERVAL.fullmatch(one.link.right.spelling)
    if len(rest) != 1 or not head or head.is_call:
        return None
    return head.name, _ends_of(ends) if ends else ()


def range_of_values(one: Statement) -> tuple[str, Ends] | None:
    """The same of r(s, a) ∈ [0, 1], 0 ≤ r(s, a) and |r(s, a)| ≤ R, whose arguments stand for any members."""
    left, relation, right = one.link.left, one.link.relation, one.link.right
    if relation in _TURNED and not left.mentions:
        left, relation, right = right, _TURNED[relation], left
    is_a_size = left.tree.is_group("|") and not left.tree.scripts and relation == r"\leq"
    head = (left.part(left.lexemes[1:-1]) if is_a_size else left).head
    is_constant = not right.usage.called and head and set(head.parameters).isdisjoint(letters_in(right.lexemes))
    if not head or not head.parameters or not is_constant or is_particular(one) or one.ranges:
        return None
    if not (is_quantified(one) or set(head.parameters) <= _MEMBERS):
        return None
    if relation == r"\in" and (ends := _INTERVAL.fullmatch(right.spelling)):
        return head.name, _ends_of(ends)
    below = ((r"\geq", f"-({right.spelling})"),) * is_a_size
    return (head.name, ((relation, right.spelling), *below)) if relation in _TURNED else None


def _ends_of(interval: re.Match[str]) -> Ends:
    return (r"\leq", interval[2] or interval[4]), (r"\geq", interval[1] or interval[3])


def within_its_range(name: str, ends: Ends, step: Formula) -> Iterator[Formula]:
    runs = (node.children for node in nodes_in(step.tree) if node.kind == "run")
    triples = (triple for run in runs for triple in zip((None, *run), run, run[1:], strict=False))
    calls = (
        written(head) + written(group._replace(scripts=()))
        for before, head, group in triples
        if written(head) == name and group.is_group("(") and not (before and before.text in (r"\nabla", r"\partial"))
    )
    for call in dict.fromkeys(calls):
        yield from (with_sides(parse(f"{call} {sign} {end}")) for sign, end in ends if r"\infty" not in end)


def extreme_members(step: Formula) -> Iterator[tuple[str, Formula]]:
    """Lₘₐₓ is at least each Lᵢ beside it. Each bound comes with the name of the extremum."""
    for match in filter(None, map(_EXTREME.fullmatch, step.mentions)):
        sign = r"\leq" if match[2] == "ax" else r"\geq"
        own = (spell(member) for name, member in subscripts_in(step.lexemes) if name == match[1])
        members = (f"{match[1]}_{{{one}}}" for one in dict.fromkeys(own) if "m" + match[2] not in one)
        is_called = f"{match[0]}(" in step.spelling
        yield from ((match[0], with_sides(parse(f"{one} {sign} {match[0]}"))) for one in members if not is_called)
