"""The statements in a hypothesis, and the sets that declare a symbol."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from symbound.elaborate.hypotheses import chance
from symbound.elaborate.hypotheses.for_all import Quantified, quantified
from symbound.elaborate.hypotheses.quantifiers import without_clauses
from symbound.elaborate.sizes import sizes_in
from symbound.errors import Unread
from symbound.kernel.sizes import names as names_in
from symbound.kernel.terms import SCALAR, Shape
from symbound.prose.function_classes import Membership, classes_in_words
from symbound.prose.properties import Property, measurable, property_in_words
from symbound.syntax.formulas import FOR_ALL, Formula
from symbound.syntax.lexemes import Lexeme, spell, unread
from symbound.syntax.trees import Node, written
from symbound.syntax.usage import plain_name, value_name
from symbound.syntax.vocabulary import FACTS

_SIGNS = {
    "": "",
    ">0": ">",
    "++": ">",
    r"\geq0": r"\geq",
    "+": r"\geq",
    "<0": "<",
    r"\leq0": r"\leq",
    r"\neq0": r"\neq",
}
_ORDERS = {"": "=", "+": r"\succeq", r"\succeq0": r"\succeq", "++": r"\succ", r"\succ0": r"\succ"}
_WHOLE_SPACES = re.compile(r"(?:\\mathbb\{R\}(?:\^\{[^+*^_-]+?\})?(?:\\times)?)+")
_LESS, _GREATER = ("<", r"\leq"), (">", r"\geq")


class Point(NamedTuple):
    name: str
    shape: Shape | None = None
    span: str = ""  # `>0`, `\geq0` or `\in[0,1]`, for a scalar that does not run through all of ℝ


class Statement(NamedTuple):
    left: Node
    sign: Lexeme
    right: Node
    source: Formula
    last: str = ""  # n, if it is stated for i = 1, ..., n
    space: Space | None = None  # if its right side is a set such as R^d
    is_partial: bool = False  # a function that is declared on a part of the space only
    property: Property | None = None  # if it is said in words
    classes: tuple[Membership, ...] = ()  # of a function
    domain: tuple[Shape, ...] = ()  # of each argument of a function that is declared on the whole space
    points: tuple[Point, ...] = ()  # the real variables for all whose values it is stated
    indices: tuple[tuple[str, int | None], ...] = ()  # and the subscripts, each with its first value


class Space(NamedTuple):
    shape: Shape
    sign: str = ""  # the relation of a member to 0, or "=" for a symmetric matrix
    kind: str = "real"  # or dimension, integer


@lru_cache(maxsize=1024)
def statements(hypothesis: Formula) -> tuple[Statement, ...]:
    """`a, b > 0` is two statements, and so is `0 < δ < 1`."""
    if found_in := measurable(hypothesis):
        sign, field = hypothesis.lexemes[-1].like("PROSE", "is"), found_in[1].tree
        return tuple(
            Statement(x, sign, field, hypothesis, property=Property.MEASURABLE) for x in found_in[0].tree.members
        )
    if (said := property_in_words(hypothesis)) and said.property in chance.PROPERTIES:
        tree, sign = said.subject.tree, hypothesis.lexemes[-1].like("PROSE", "is")
        *earlier, final = tree.members
        subjects = _without_dots([*earlier, final])
        subject = tree._replace(children=tuple(subjects), marks=tree.marks[: len(subjects) - 1]) if earlier else tree
        return (Statement(subject, sign, subject, hypothesis, _last_member(earlier, final), property=said.property),)
    if said and all(map(plain_name, said.subject.tree.members)):
        sign = hypothesis.lexemes[-1].like("PROSE", "is")
        return tuple(
            Statement(name, sign, name, hypothesis, property=said.property) for name in said.subject.tree.members
        )
    if (told := classes_in_words(hypothesis)) and all(map(plain_name, told.subject.tree.members)):
        sign = hypothesis.lexemes[-1].like("PROSE", "is")
        return tuple(
            Statement(name, sign, name, hypothesis, classes=told.classes) for name in told.subject.tree.members
        )
    if (found_for_all := quantified(hypothesis)) and (general := _for_all(found_for_all, hypothesis)):
        return general
    if hypothesis.lexemes[:1] and hypothesis.lexemes[0].text == FOR_ALL:
        raise unread(
            hypothesis.lexemes[0],
            r"it is read over ℝᵈ, [0, 1], `> 0` or `\geq 0`, as in `\forall u \in \mathbb{R}: ..`",
        )
    tree = hypothesis.tree
    members, marks = list(tree.members), [mark.text for mark in tree.marks] if tree.kind == "list" else []
    if marks == [":"] and [mark.text for mark in members[1].marks] == [r"\to"]:
        domain, target = members[1].children
        is_partial = not _WHOLE_SPACES.fullmatch(written(domain))
        declared = Statement(members[0], members[1].marks[0], target, hypothesis, "", space_of(target), is_partial)
        return (declared if is_partial else declared._replace(domain=_domain(domain)),)
    if others := set(marks) - {",", ";", FOR_ALL}:
        raise unread(next(mark for mark in tree.marks if mark.text in others), "it cannot stand here")
    members, last = without_clauses(hypothesis)
    found: list[Statement] = []
    waiting: list[Node] = []
    for member in members:
        if member.kind != "chain":
            waiting.append(member)
            continue
        if found and _is_shared_bound(found[-1], member):
            raise unread(member.lexeme, "`0 < a, b < 1` bounds both letters on both sides, or each on one: split it")
        sides = member.children
        for k, sign in enumerate(member.marks):
            lefts = [sides[k]] if k else _without_dots([*waiting, sides[0]])
            found += [
                Statement(left, sign, sides[k + 1], hypothesis, _last_member(waiting, sides[0]) or last)
                for left in lefts
            ]
        waiting = []
    if waiting:
        raise unread(waiting[0].lexeme, "a hypothesis is a relation, such as `a > 0`, and holds for the values at hand")
    return tuple(s._replace(space=space_of(s.right, s.sign.text == r"\in")) for s in found)


def _for_all(found: Quantified, hypothesis: Formula) -> tuple[Statement, ...]:
    """Nothing if a variable runs through a set that is not read, or if a clause that is not read may restrict it."""
    if (points := points_of(found)) is None:
        return ()
    own, signs = statements(found.body), FACTS if any(point.span for point in points) else (*FACTS, ":=")
    if found.points and (found.body.tree.kind != "chain" or any(s.sign.text not in signs for s in own)):
        return ()
    return tuple(s._replace(source=hypothesis, points=points, indices=tuple(found.indices.items())) for s in own)


def points_of(found: Quantified) -> tuple[Point, ...] | None:
    points = tuple(filter(None, (_point(name, bound) for name, bound in found.points.items())))
    return points if len(points) == len(found.points) else None


def _point(name: str, bound: tuple[str, Node] | None) -> Point | None:
    if bound is None:
        return Point(name)
    if (span := bound[0] + written(bound[1])) in (">0", r"\geq0", r"\in[0,1]"):
        return Point(name, SCALAR, span)
    space = space_of(bound[1], True) if bound[0] == r"\in" else None
    is_read = space and space.kind == "real" and space.sign in ("", ">", r"\geq")
    return Point(name, space.shape, space.sign and space.sign + "0") if space and is_read else None


def _domain(product: Node) -> tuple[Shape, ...]:
    try:
        spaces = [space_of(node) for node in product.factors[::2]]
    except Unread:
        return ()
    return tuple(space.shape for space in spaces if space) if all(spaces) else ()


def _is_shared_bound(before: Statement, chain: Node) -> bool:
    signs = {before.sign.text, chain.marks[0].text}
    is_monotone = signs <= set(_LESS) or signs <= set(_GREATER)
    is_number_first = before.left.kind != "NAME" and chain.children[1].kind != "NAME"
    return is_monotone and is_number_first and bool(plain_name(before.right) and plain_name(chain.children[0]))


def _last_member(waiting: list[Node], final: Node) -> str:
    subscript = final.script("SUB")
    return spell(subscript.inner) if subscript and any(node.text == r"\dots" for node in waiting) else ""


def _without_dots(nodes: list[Node]) -> list[Node]:
    """x_1, ..., x_n is the family x_i."""
    if not any(node.text == r"\dots" for node in nodes):
        return nodes
    named = [node for node in nodes if node.text != r"\dots"] or nodes
    subscript = named[0].script("SUB")
    is_family = len({written(node.without(node.script("SUB"))) for node in named}) == 1 and named[0].kind == "NAME"
    places = [spell(below.inner) if (below := node.script("SUB")) else node.text for node in nodes[:-1]]
    is_in_order = places == [*map(str, range(1, len(places))), r"\dots"]
    if not (is_family and subscript and is_in_order and nodes[-1].script("SUB")):
        raise unread(nodes[0].lexeme, r"dots are read in `x_1, \dots, x_n` only")
    index = subscript._replace(inner=(subscript._replace(kind="NAME", text="i", inner=()),))
    return [named[0]._replace(scripts=tuple(index if script is subscript else script for script in named[0].scripts))]


def space_of(node: Node, is_membership: bool = False) -> Space | None:
    """What a set such as R^{n×p}, R_{>0}, N or S^d_{++} says of its members."""
    if (
        len(node.factors) == 3
        and written(node).endswith(r"\setminus\{0\}")
        and space_of(node.factors[0]) == Space(SCALAR)
    ):
        return Space(SCALAR, r"\neq")
    if node.kind in ("NAME", "OPERATOR") and is_membership and node.text in ("R", r"\Re"):
        node = node._replace(kind="NAME", lexeme=node.lexeme._replace(text=r"\mathbb{R}"))
    if node.kind != "NAME" or not re.fullmatch(r"\\math(bb|bf|cal)\{[RNZS]\}", node.text):
        return None
    letter, power, below, label = node.text[-2], node.script("SUP"), node.script("SUB"), node.script("LABEL")
    if "bb" not in node.text and not (letter in "RS" and power):
        return None
    restriction = spell(below.inner) if below else ""
    if label:
        is_positive = spell(label.inner) == "+" or letter + spell(label.inner) == "N*"
        restriction = ">0" if is_positive and not below else "?"
    sizes = sizes_in(power) if power else []
    match letter, sizes:
        case "R", [] if restriction in _SIGNS:
            return Space(SCALAR, _SIGNS[restriction])
        case "R", [rows, *columns] if not restriction and len(columns) < 2:
            return Space((rows, columns[0] if columns else 1))
        case "S", [rows] if restriction in _ORDERS:
            return Space((rows, rows), _ORDERS[restriction])
        case (("N" | "Z"), []) if restriction in (">0", "++", r"\geq1") or letter + restriction in ("N", "N+"):
            return Space(SCALAR, kind="dimension")
        case (("N" | "Z"), []) if restriction in ("", "0", r"\geq0", "+"):
            return Space(SCALAR, r"\geq" if restriction else "", "integer")
    raise unread(node.lexeme, f"the set `{written(node)}` is not read")


@lru_cache(maxsize=1024)
def size_names(hypothesis: Formula) -> set[str]:
    """The letters that a hypothesis makes dimensions. One that cannot be read makes none."""
    names = set[str]()
    try:
        for statement in statements(hypothesis):
            shapes = (*statement.domain, *(shape for _, shape, _ in statement.points if shape))
            names.update(names_in(*(size for shape in shapes for size in shape)))
            if space := statement.space:
                names.update(names_in(*space.shape))
                names |= {value_name(statement.left) or ""} if space.kind == "dimension" else set()
    except Unread:
        return set()
    return names - {""}
