"""Terms that a row carries over from one side to the other in another form, and the slips that their form shows.

Nothing here knows what a term means, so it works on steps that are far beyond the checker.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbound.syntax.alphabet import core
from symbound.syntax.lexemes import descendants, spell
from symbound.syntax.trees import Node, lexemes_of, nodes_in, written

_MAX_TERMS = 20  # of both sides
_FEW_TERMS = 2
_LEAST_LIKENESS = 0.5
_LEAST_SIZE = 2  # names in a term
_WORDS = ("NAME", "OPERATOR")
_BRACKETS = ("(", "[", "{", r"\{")
_TURNING = (r"\min", r"\max", r"\inf", r"\sup", r"\nabla", r"\partial", r"\cos", r"\sin")
_NOISE = {r"\sigma", r"\epsilon", r"\varepsilon", r"\xi", "Z"}
_CHANCE = {r"\mathbb{E}", r"\mathbb{P}", r"\Pr", "E", "P"}
_INVERTING = {r"\log", r"\ln", r"\int"}
_LOWERING = {*_INVERTING, r"\nabla", r"\partial", "d", r"\mathrm{d}", "'", r"\sqrt"}  # these can take a square away


class _Term(NamedTuple):
    is_negative: bool
    node: Node


def _terms(node: Node, is_negative: bool = False) -> Iterator[_Term]:
    if node.kind == "sum":
        for mark, term in zip((None, *node.marks), node.children, strict=True):
            yield from _terms(term, is_negative != bool(mark and mark.text == "-"))
    elif node.kind == "signed":
        yield from _terms(node.children[0], is_negative != bool(spell(node.marks).count("-") % 2))
    elif node.is_group(*_BRACKETS) and not node.scripts and node.children[0].kind != "list":
        yield from _terms(node.children[0], is_negative)
    else:
        yield _Term(is_negative, node)


def _words(node: Node) -> Counter[str]:
    return Counter(one.text for one in descendants(tuple(lexemes_of(node))) if one.kind in _WORDS)


def _likeness(one: Node, other: Node) -> float:
    first, second = _words(one), _words(other)
    return 2 * (first & second).total() / max((first + second).total(), 1)


def _signs(node: Node) -> list[str]:
    return [one.text for one in descendants(tuple(lexemes_of(node)))]


def _letters(node: Node) -> set[str]:
    """Without accents, indices and bound variables."""
    in_scripts = {one.text for part in nodes_in(node) for one in descendants(part.scripts)}
    return {core(part.text) for part in nodes_in(node) if part.kind == "NAME" and part.text not in in_scripts}


def _inner_sums(node: Node) -> Iterator[Node]:
    """The outermost sums and signed terms within it."""
    for child in node.children:
        yield from [child] if child.kind in ("sum", "signed") else _inner_sums(child)


def _matching_sums(one: Node, other: Node) -> list[tuple[Node, Node]] | None:
    """In their order. Those of a fraction or an inverse may have been cancelled or combined, so they do not match."""
    own, others = list(_inner_sums(one)), list(_inner_sums(other))
    fractions = (
        x for node in (one, other) for x in nodes_in(node) if x.kind == "fraction" or "^{-" in spell(x.scripts)
    )
    if len(own) != len(others) or any(True for fraction in fractions for _ in _inner_sums(fraction)):
        return None
    return list(zip(own, others, strict=True))


def _keeps_its_sign(one: Node, other: Node) -> bool:
    """A difference may be turned round, a logarithm's operand inverted, a minimum made a maximum."""
    if written(one) == written(other):
        return True
    own, others = _signs(one), _signs(other)
    if any(own.count(sign) != others.count(sign) for sign in _TURNING) or not _INVERTING.isdisjoint(own + others):
        return False
    if _letters(one) - _letters(other) and _letters(other) - _letters(one):  # d may be −g
        return False
    sums = (x for node in (one, other) for x in nodes_in(node) if x.kind in ("sum", "signed"))
    if not any("-" in spell(node.marks) for node in sums):
        return True
    pairs = _matching_sums(one, other)
    return pairs is not None and all(_is_term_by_term(*pair) for pair in pairs)


def _is_term_by_term(one: Node, other: Node) -> bool:
    own, others = list(_terms(one)), list(_terms(other))
    is_in_order = len(own) == len(others) and list(_partners(own, others)) == list(zip(own, others, strict=True))
    return is_in_order and all(
        x.is_negative == y.is_negative and _keeps_its_sign(x.node, y.node) for x, y in zip(own, others, strict=True)
    )


def _partners(own: Sequence[_Term], others: Sequence[_Term]) -> Iterator[tuple[_Term, _Term]]:
    """Those that are more like each other than like any third."""
    scores = {(one, other): _likeness(one.node, other.node) for one in own for other in others}
    for (one, other), score in scores.items():
        rivals = (rival for (x, y), rival in scores.items() if (x is one) != (y is other))
        if score >= _LEAST_LIKENESS and all(rival < score for rival in rivals):
            yield one, other


def _without_copies(own: list[_Term], others: list[_Term]) -> tuple[list[_Term], list[_Term]]:
    changed, left = list[_Term](), list(others)
    for term in own:
        copies = (x for x in left if x.is_negative == term.is_negative and written(x.node) == written(term.node))
        if copy := next(copies, None):
            left.remove(copy)
        else:
            changed.append(term)
    return changed, left


def _turned(left: Node, right: Node) -> Iterator[tuple[Node, Node] | None]:
    """None stands for a change that may explain a turned sign."""
    own, others = list(_terms(left)), list(_terms(right))
    is_a_sum = own[1:] or others[1:]
    own, others = _without_copies(own, others) if len(own + others) <= _MAX_TERMS else ([], [])
    turns = [x.is_negative != y.is_negative for x, y in zip(own, others, strict=False)]
    is_in_step = is_a_sum and len(own) == len(others) and sum(turns) == 1
    for one, other in _partners(own, others):
        if one.is_negative == other.is_negative:
            is_regrouped = len(own) != len(others) and len(own) > _FEW_TERMS
            for pair in () if is_regrouped else _matching_sums(one.node, other.node) or ():
                yield from _turned(*pair)
        elif not _keeps_its_sign(one.node, other.node):
            yield None
        elif is_in_step or written(one.node) == written(other.node):
            rest = [x.node for x in (*own, *others) if x is not one and x is not other]
            is_absorbed = not is_in_step and any(_words(one.node) <= _words(node) for node in rest)
            yield None if is_absorbed or _words(one.node).total() < _LEAST_SIZE else (one.node, other.node)


def turned_sign(left: Node, right: Node) -> tuple[Node, Node] | None:
    """The one term that is added on one side and subtracted on the other, as it stands on each."""
    has_an_optimiser = any("arg" in sign for side in (left, right) for sign in _signs(side))
    found = [] if has_an_optimiser else list(_turned(left, right))
    pair = found[0] if len(found) == 1 else None
    is_noise = pair and not _NOISE.isdisjoint(_letters(pair[0])) and not _CHANCE.isdisjoint(_signs(left))
    return None if is_noise else pair  # whose law may be symmetric


def _is_squared(node: Node) -> bool:
    return (above := node.script("SUP")) is not None and spell(above.inner) == "2"


def _within_powers(side: Node) -> set[Node]:
    powers = (x for x in nodes_in(side) if x.kind == "root" or (x.is_group(*_BRACKETS) and x.script("SUP")))
    return {part for power in powers for child in power.children for part in nodes_in(child)}


def _plain_norm(left: Node, right: Node) -> Node | None:
    """The one norm on the right that is not squared, where all on the left are."""
    own, others = ([node for node in nodes_in(side) if node.is_group(r"\|")] for side in (left, right))
    shown = set(lexemes_of(right))  # and not in a script, as under a supremum
    plain = [node for node in others if not node.script("SUP") and node.lexeme in shown]
    has_a_size = any(node.kind == "root" or node.is_group("|") for node in nodes_in(left)) or r"\cos" in _signs(right)
    if not own or not all(map(_is_squared, own)) or has_a_size or len(plain) != 1:
        return None
    if any(written(norm.children[0]) == written(plain[0].children[0]) for norm in own):  # a factor may be its inverse
        return None
    return plain[0] if (_within_powers(left) | _within_powers(right)).isdisjoint([*own, *plain]) else None


def _plain_factor(left: Node, right: Node) -> Node | None:
    """One that stands once on each side, and is squared on the left only, where no letter comes or goes."""
    if _words(left).keys() != _words(right).keys() or not _LOWERING.isdisjoint(_signs(left) + _signs(right)):
        return None
    for square in filter(_is_squared, nodes_in(left)):
        base = written(square.without(square.script("SUP")))
        own, others = (
            [x for x in nodes_in(side) if written(x.without(x.script("SUP"))) == base] for side in (left, right)
        )
        is_plain = (
            square.kind != "NUMBER"
            and square is not left
            and len(own) == len(others) == 1
            and not others[0].script("SUP")
        )
        if is_plain and (_within_powers(left) | _within_powers(right)).isdisjoint([*own, *others]):
            return others[0]
    return None


def lost_square(left: Node, right: Node) -> Node | None:
    """The part of the right side that lacks a square."""
    return _plain_norm(left, right) or _plain_factor(left, right)
