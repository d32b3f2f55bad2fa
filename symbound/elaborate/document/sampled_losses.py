"""What convexity, smoothness and a Lipschitz constant say of the loss at one sample: f(x; ξ), ℓ(w, z) or f_{iₜ}(x)."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

from symbound.elaborate.document.identities.common import Identity
from symbound.elaborate.document.record import Source
from symbound.outline.statements import Note, Placed
from symbound.prose.quantifiers import is_inexact
from symbound.prose.sentences import rest_of_sentence
from symbound.syntax.alphabet import core
from symbound.syntax.families import letters_of
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.lexemes import enclosed, spell, split
from symbound.syntax.trees import Node, nodes_in, written
from symbound.syntax.usage import name_of

PROPERTY = re.compile(r"(?P<name>.+?) \\text\{ is (?:(?P<shape>convex)|\} (?P<constant>.+)\\text\{-(?P<kind>[\w ]+))\}")
_SAMPLES = ("z", "Z", r"\xi", r"\zeta")
_PLACEHOLDER = r"\cdot"
_ORDINAL = re.compile(r"\b(first|second) (argument|variable|coordinate)")
_IN_A_LETTER = re.compile(r"\b(in|respect to|w\.?r\.?t\.?|function of)[ ~]\$")
_MAX_POINTS = 3


class _Loss(NamedTuple):
    name: str
    samples: tuple[str, ...]  # its other arguments


class _Points(NamedTuple):
    """Each point of a step, with the call there."""

    values: dict[str, str]
    gradients: dict[str, str]


def of_sampled_losses(step: Formula, hypotheses: Sequence[Source]) -> Iterator[Identity]:
    """The kernel has these classes only for a function of one argument, with a plain index at most."""
    known: defaultdict[tuple[_Loss, int], dict[str, tuple[str, str]]] = defaultdict(dict)
    for source in hypotheses:
        if (said := PROPERTY.fullmatch(source.formula.written)) is None:
            continue
        arguments, display = _arguments_shown(source.place), source.place.display
        if (position := _position_of_the_point(arguments, source.place)) is None or is_inexact("", display.tail):
            continue
        moving = letters_of(said["constant"] or "1") & {*letters_of(said["name"]), *map(core, arguments)}
        for loss in _calls(step, position):
            is_the_same = loss.name == said["name"] and set(loss.samples) <= set(arguments)  # as Lᵢ is that of fᵢ only
            if _is_meant(said["name"], bool(arguments[1:]) or source.is_custom, loss) and (is_the_same or not moving):
                kind = said["kind"] or said["shape"]
                known[loss, position].setdefault(kind, (said["constant"], source.place.name))
    for (loss, position), properties in known.items():
        for kind, text in _instances(_calls(step, position)[loss], {x: one[0] for x, one in properties.items()}, step):
            yield f"what {properties[kind][1]} says of a loss, at one sample", with_sides(parse(text))


def _arguments_shown(place: Placed) -> list[str]:
    """Of the function that a sentence is about."""
    lexemes = place.display.rows[0].lexemes if isinstance(place, Note) and place.display.rows else ()
    opener = next((k for k, one in enumerate(lexemes) if one.text == "("), len(lexemes))
    return list(map(spell, split(enclosed(lexemes, opener), "SEPARATOR")))


def _position_of_the_point(arguments: Sequence[str], place: Placed) -> int | None:
    """That of the dot, or of the letter after "in", or else the first. None if the sentence leaves a doubt."""
    words = rest_of_sentence(place.display.tail) if isinstance(place, Note) else ""
    if _PLACEHOLDER in arguments:
        return arguments.index(_PLACEHOLDER)
    if ordinal := _ORDINAL.search(words):
        return int(ordinal[1] == "second")
    if not (arguments[1:] and _IN_A_LETTER.search(words)):
        return 0
    named = [k for k, one in enumerate(arguments) if one in place.spoken_of and core(one) not in _SAMPLES]
    return named[0] if len(named) == 1 else None


def _is_meant(subject: str, is_of_samples: bool, loss: _Loss) -> bool:
    """That f is smooth says nothing of f(·; ξ), since f may be their mean. A loss ℓ is no such mean."""
    (letter, _, members), (own, _, member) = subject.partition("_"), loss.name.partition("_")
    is_of_each = re.fullmatch(r"\{[ijkt](,?[ijkt])?\}", members) is not None
    if letter != own or not (members == member or (is_of_each and member)):
        return False
    return (is_of_samples or letter == r"\ell") if loss.samples else "_" in member


def _calls(step: Formula, position: int) -> dict[_Loss, _Points]:
    found: defaultdict[_Loss, _Points] = defaultdict(lambda: _Points({}, {}))
    for run in (node.children for node in nodes_in(step.tree) if node.kind == "run"):
        for sign, function, group in zip((None, *run), run, run[1:], strict=False):
            arguments = _arguments(function, group)
            if not arguments[position:] or core(point := arguments[position]) in _SAMPLES:
                continue
            points = found[_Loss(written(function), (*arguments[:position], *arguments[position + 1 :]))]
            call = written(function) + written(group._replace(scripts=()))
            if sign is None or r"\nabla" not in sign.text:
                points.values[point] = call
            elif _is_by(sign, point):
                points.gradients[point] = f"{written(sign)} {call}"
    return {loss: points for loss, points in found.items() if len({*points.values, *points.gradients}) <= _MAX_POINTS}


def _arguments(function: Node, group: Node) -> list[str]:
    if function.kind != "NAME" or name_of(function).rest or not group.is_group("("):
        return []
    inside = group.children[0]
    is_a_list = inside.kind != "list" or all(mark.text in ",;" for mark in inside.marks)
    return list(map(written, inside.members)) if is_a_list else []


def _is_by(sign: Node, point: str) -> bool:
    """Whether it is the first derivative by the point, and no estimate."""
    below = [core(spell(script.inner)) if script.kind == "SUB" else "" for script in sign.scripts]
    return sign.text == r"\nabla" and below in ([], [core(point)])


def _instances(points: _Points, constants: Mapping[str, str], step: Formula) -> Iterator[tuple[str, str]]:
    """Each with the property that gives it."""
    values, gradients = points
    convex = next((kind for kind in ("strongly convex", "convex") if kind in constants), "")
    modulus, smoothness, bound = (constants.get(kind) for kind in ("strongly convex", "smooth", "Lipschitz"))
    power = "^2" * (r"\|^{2}" in step.spelling or r"\|_{2}^{2}" in step.spelling)
    for x, y in permutations(values, 2):
        tangent = rf"{values[x]} + \langle {gradients.get(x)}, ({y}) - ({x}) \rangle"
        square = rf"\|({y}) - ({x})\|^2"
        if convex and x in gradients:
            yield convex, rf"{values[y]} \geq {tangent}" + rf" + \frac{{{modulus}}}{{2}} {square}" * bool(modulus)
        if smoothness and x in gradients:
            yield "smooth", rf"{values[y]} \leq {tangent} + \frac{{{smoothness}}}{{2}} {square}"
    for x, y in combinations(values, 2) if bound else ():
        yield "Lipschitz", rf"|{values[x]} - {values[y]}| \leq ({bound}) \cdot \|({x}) - ({y})\|"
    for x, y in combinations(gradients, 2):
        change, move = f"{gradients[x]} - {gradients[y]}", f"({x}) - ({y})"
        product = rf"\langle {change}, {move} \rangle"
        if smoothness:
            yield "smooth", rf"\|{change}\|{power} \leq ({smoothness}){power} \cdot \|{move}\|{power}"
        if smoothness and convex:
            yield convex, rf"({smoothness}) \cdot {product} \geq \|{change}\|^2"
        if convex:
            yield convex, rf"{product} \geq " + (rf"({modulus}) \cdot \|{move}\|^2" if modulus else "0")
    for gradient in gradients.values() if bound else ():
        yield "Lipschitz", rf"\|{gradient}\|{power} \leq ({bound}){power}"
