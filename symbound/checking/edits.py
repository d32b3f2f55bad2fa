"""The small slips that people make in a formula, as edits. Each is also the repair of the opposite slip."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import islice, product
from typing import NamedTuple

from symbound.checking.rewriting import as_written
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.printing import term_text
from symbound.syntax.operators import HOLE
from symbound.witness.variants import surviving

MAX_NODES = 400  # a larger formula is not edited
MAX_QUOTED = 40  # characters

_MADE_UP = ("n_{", "m_{")  # the sizes of undeclared letters
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_NOUNS = {"trace": "trace", "det": "determinant", "log": "logarithm", "sqrt": "square root", "exp": "exponential"}
_NOUNS |= {"sum": "sum", "integral": "integral", "volume": "integral", "expect": "expectation", "diff": "derivative"}
_REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_SIGNS = {"<": "<", "<=": "≤", ">": ">", ">=": "≥"}
_MATRIX_SIGNS = {"<": "≺", "<=": "⪯", ">": "≻", ">=": "⪰"}


class Edit(NamedTuple):
    fact: Fact
    description: str  # such as "holds with ½ before the second trace"


class _Place(NamedTuple):
    """One occurrence of a subterm."""

    side: int  # 0 for the left
    path: tuple[int, ...]
    node: Term
    parent: Term | None


# What an edit puts at a place, and its description, in which {} stands for the place.
_Change = tuple[Term, str]
_Kind = Callable[[_Place, Fact], Iterator[_Change]]


def small_edits(fact: Fact) -> Iterator[Edit]:
    """Each well-shaped fact that one small edit makes of this one, the likeliest first and right side before left."""
    for edited, describe in _edits(fact, _EVERY_KIND):
        yield Edit(edited, describe())


def single_slips(fact: Fact) -> Iterator[Fact]:
    """The fact with one wrong sign or constant, two factors swapped, or one transpose, inverse or power lost."""
    return (edited for edited, _ in _edits(fact, _SLIPS))


def common_edits(fact: Fact, thorough: bool = False) -> Iterator[tuple[Fact, Callable[[], str]]]:
    """The edits that undo the slips that people make most, each with a way to describe it."""
    yield from _edits(fact, _COMMON, into_calls=True)
    repeated = Counter(
        arg for part in t.subterms(fact.right) if part.op != "named" for arg in part.args if arg.op == "add"
    )
    for total in (total for total, count in repeated.items() if count > 1):
        last = total.args[-1]
        turned = t.add(*total.args[:-1], last.args[0] if last.op == "neg" else t.neg(last))
        yield (
            fact._replace(right=_everywhere(fact.right, total, turned)),
            partial("holds with {} in place of each {}".format, _quoted(turned), _quoted(total)),
        )
    yield from _edits(fact, (_added_operations, _lost_matrices, _stray_factors)) if thorough else ()


def without_a_term(fact: Fact) -> Iterator[Fact]:
    """The fact with one term of a sum on its left side left out."""
    for place in islice(_places(0, (), fact.left, None, False), MAX_NODES):
        if place.parent and place.parent.op == "add":
            yield fact._replace(left=_replaced(fact.left, place.path, t.zero(place.node.shape)))


def _everywhere(term: Term, old: Term, new: Term) -> Term:
    if term is old or not term.args or term.op == "named":
        return new if term is old else term
    return t.with_args(term, *(_everywhere(arg, old, new) for arg in term.args))


def likely_repairs(claim: Fact, hypotheses: Sequence[Fact]) -> Iterator[Edit]:
    """The edits that no sample refutes. That proves nothing: they are worth an attempt at a proof."""
    edits = dict(_edits(claim, _EVERY_KIND)) if claim.relation != "!=" else {}
    for edited in surviving(claim, list(edits), hypotheses):
        if edited.left is not edited.right and edited.free >= _letters_to_keep(claim):
            yield Edit(edited, edits[edited]())


def _letters_to_keep(claim: Fact) -> set[Term]:
    """A bound that has lost a matrix altogether is another statement: B ⪰ 0 does not repair AB ⪰ 0."""
    return {letter for letter in claim.free if letter.shape != SCALAR and claim.relation != "="}


def _edits(fact: Fact, kinds: Sequence[_Kind], into_calls: bool = False) -> Iterator[tuple[Fact, Callable[[], str]]]:
    if not fact.fits or fact.relation in ("integer", "exists"):
        return
    places = list(
        islice(
            (place for side in (1, 0) for place in _places(side, (), fact[1:][side], None, into_calls)), MAX_NODES + 1
        )
    )
    if len(places) > MAX_NODES:
        return
    seen = {fact}
    if fact.relation in ("<", ">"):
        yield from _with_relation(fact, fact.relation + "=")
    for side, changes in product((1, 0), kinds):  # in a chain, the left side has been checked by the link before
        for place in (place for place in places if place.side == side):
            for replacement, wording in changes(place, fact):
                sides = [fact.left, fact.right]
                sides[place.side] = _replaced(sides[place.side], place.path, replacement)
                edited = Fact(fact.relation, *sides)
                if edited.fits and edited not in seen:
                    seen.add(edited)
                    yield edited, partial(_describe, wording, place, places)
        if side and changes is _signs and fact.relation in _REVERSED:
            yield from _with_relation(fact, _REVERSED[fact.relation])


def _with_relation(fact: Fact, relation: str) -> Iterator[tuple[Fact, Callable[[], str]]]:
    signs = _SIGNS if fact.left.shape == SCALAR else _MATRIX_SIGNS
    yield fact._replace(relation=relation), lambda: f"holds with {signs[relation]} in place of {signs[fact.relation]}"


def _places(side: int, path: tuple[int, ...], node: Term, parent: Term | None, into_calls: bool) -> Iterator[_Place]:
    """A name, a subscript, a limit and a distribution are left as they are."""
    yield _Place(side, path, node, parent)
    if node.op not in ("named", "item", "apply") or (into_calls and node.op == "apply"):
        shown = node.data.count(HOLE) or None if node.op == "apply" else 1 if node.op in t.BINDERS else None
        for k, arg in enumerate(node.args[:shown]):
            yield from _places(side, (*path, k), arg, node, into_calls)


def _replaced(term: Term, path: tuple[int, ...], replacement: Term) -> Term:
    if not path:
        return replacement
    k, args = path[0], term.args
    return t.with_args(term, *args[:k], _replaced(args[k], path[1:], replacement), *args[k + 1 :])


def _is_summand(place: _Place) -> bool:
    """Whether a sign or a factor may stand before it: it is a side, a term of a sum, or an exponent."""
    if place.node.op == "zero" or place.node is t.ZERO:
        return False
    return place.parent is None or place.parent.op in ("add", "exp", "log", "sqrt", "apply", "operator", *t.BINDERS)


def _takes_factor(place: _Place) -> bool:
    negated = place.parent is not None and place.parent.op == "neg"
    return (_is_summand(place) or negated) and place.node.op not in ("neg", "number")


def _signs(place: _Place, fact: Fact) -> Iterator[_Change]:
    node = place.node
    if node.op == "neg":
        yield node.args[0], "with + in place of − before {}"
    elif _is_summand(place) or (place.parent and place.parent.op == "pow" and place.path[-1] == 1):
        yield t.neg(node), "with a minus sign before {}"


def _lost_operations(place: _Place, fact: Fact) -> Iterator[_Change]:
    node = place.node
    if node.op in ("transpose", "inv"):
        yield node.args[0], f"without the {'transpose' if node.op == 'transpose' else 'inverse'} in {{}}"
    elif node.op == "sqrt":
        yield node.args[0], "without the root in {}"
    elif node.op == "pow":
        yield node.args[0], "without the exponent in {}"


def _lost_plain_operations(place: _Place, fact: Fact) -> Iterator[_Change]:
    """A letter as a superscript may be a label."""
    if place.node.op != "pow" or place.node.args[1].op != "symbol":
        yield from _lost_operations(place, fact)


def _constants(place: _Place, fact: Fact) -> Iterator[_Change]:
    node = place.node
    if node.op == "number" and node.data:
        n: Fraction = node.data
        others = [2 * n, n / 2, *([n + 1, n - 1] if n.denominator == 1 else [])]
        replacements = [t.number(other) for other in others if other and other.denominator in (1, 2 * n.denominator)]
        replacements += [t.ONE] * (n.denominator > 1) + _dimensions(fact) * (n == 1)
    elif node.op == "dimension":
        replacements = [other for other in (t.ONE, *_dimensions(fact)) if other is not node]
    else:
        return
    for other in replacements:
        yield other, f"with {_literally(other)} in place of {{}}"


def _factors(place: _Place, fact: Fact) -> Iterator[_Change]:
    if _takes_factor(place):
        for factor, shown in ((t.HALF, "½"), (t.TWO, "2")):
            yield _scaled(factor, place.node), f"with {shown} before {{}}"


def _orders(place: _Place, fact: Fact) -> Iterator[_Change]:
    node, args = place.node, place.node.args
    if node.op == "mul":
        positions = [k for k, arg in enumerate(args) if arg.shape != SCALAR]
        for first, second in zip(positions, positions[1:], strict=False):
            swapped = list(args)
            swapped[first], swapped[second] = args[second], args[first]
            yield t.mul(*swapped), f"with {_literally(args[first])} and {_literally(args[second])} swapped in {{}}"
        if len(positions) > 2:
            scalars = [arg for arg in args if arg.shape == SCALAR]
            yield t.mul(*scalars, *[args[k] for k in reversed(positions)]), "with the order reversed in {}"
    elif node.op == "div" and t.literal(node) is None:
        yield t.div(args[1], args[0]), "with {} turned upside down"


def _added_operations(place: _Place, fact: Fact) -> Iterator[_Change]:
    node, above = place.node, place.parent.op if place.parent else ""
    if node.op in ("symbol", "named", "item", "inv") or (node.op == "add" and above == "mul"):
        if node.shape != SCALAR and above != "transpose":
            yield t.transpose(node), "with {} transposed"
        if node.op != "inv" and above != "inv":
            yield t.inv(node), "with {} inverted"
    if node.shape == SCALAR and above == "mul" and (node.op != "number" or node.data > 1):
        yield t.power(node, t.TWO), "with {} squared"
        for size in _dimensions(fact):
            yield t.power(node, size), f"with {{}} raised to the power {_literally(size)}"
    if node.op == "mul" and len(node.args) > 2 and all(arg.shape == SCALAR for arg in node.args[:-1]):
        leading = t.mul(*node.args[:-1])
        for size in _dimensions(fact):
            raised = t.mul(t.power(leading, size), node.args[-1])
            yield raised, f"with {_literally(leading)} raised to the power {_literally(size)} in {{}}"


def _missing_factors(place: _Place, fact: Fact) -> Iterator[_Change]:
    node, args = place.node, place.node.args
    if node.op in ("mul", "add"):
        for k, arg in enumerate(args):
            rest = (*args[:k], *args[k + 1 :])
            kind = "factor" if node.op == "mul" else "term"
            if rest:
                shorter = rest[0] if len(rest) == 1 else t.with_args(node, *rest)
                yield shorter, f"without the {kind} {_literally(arg)} in {{}}"
    elif node.op == "div":
        yield args[0], "without the denominator of {}"
    yield from _lost_matrices(place, fact)
    if _takes_factor(place):
        for factor in (*_dimensions(fact), t.number(Fraction(1, 4)), t.number(4)):
            yield _scaled(factor, node), f"with {_literally(factor)} before {{}}"


def _stray_factors(place: _Place, fact: Fact) -> Iterator[_Change]:
    """A scalar that was taken out of a bracket, and is still in it."""
    args = place.node.args if place.node.op == "mul" and place.side else ()
    for k, arg in enumerate(args):
        if arg.shape == SCALAR and arg.free and arg.op != "add" and len(place.path) > 1:
            yield t.mul(*args[:k], *args[k + 1 :]), f"without the factor {_literally(arg)} in {{}}"


def _lost_matrices(place: _Place, fact: Fact) -> Iterator[_Change]:
    node = place.node
    if place.parent and place.parent.op == "mul" and node.shape != SCALAR:
        for factor in _square_factors(fact):
            yield t.mul(factor, node), f"with {_literally(factor)} before {{}}"
            if place.path[-1] == len(place.parent.args) - 1:
                yield t.mul(node, factor), f"with {_literally(factor)} after {{}}"


def _lost_squares(place: _Place, fact: Fact) -> Iterator[_Change]:
    if place.node.shape == SCALAR and place.node.op not in ("number", "neg", "mul", "pow", "div") and place.parent:
        yield t.power(place.node, t.TWO), "with {} squared"


def _differ(letter: Term, other: Term) -> bool:
    """A bound variable keeps its letter, with a space after it."""
    return letter.data.strip() != other.data.strip()


def _other_letters(place: _Place, fact: Fact) -> Iterator[_Change]:
    """A related letter, as σ₁ for σ₂ or x for x̄, or any other where both sides have the same."""
    node, is_balanced = place.node, fact.left.free == fact.right.free
    for other in sorted(fact.free - {node}, key=repr) if node.op == "symbol" else ():
        is_kin = "_" in node.data and other.data.partition("_")[:2] == node.data.partition("_")[:2]
        is_kin = is_kin or (other.op == "symbol" and node.data.endswith(f"{{{other.data}}}") and "_" not in node.data)
        if other.op == "symbol" and other.shape == node.shape and (is_kin or is_balanced) and _differ(node, other):
            yield other, f"with {_literally(other)} in place of {{}}"


_COMMON = (_signs, _lost_squares, _constants, _factors, _lost_plain_operations, _orders, _other_letters)
_SLIPS = (_signs, _lost_operations, _constants, _orders)
_EVERY_KIND = (_signs, _lost_operations, _constants, _factors, _orders, _added_operations, _missing_factors)


def _scaled(factor: Term, term: Term) -> Term:
    return t.mul(factor, *term.args) if term.op == "mul" else t.mul(factor, term)


def _dimensions(fact: Fact) -> list[Term]:
    nodes = t.subterms(fact.left, fact.right)
    names = [size for node in nodes for size in ((node.data,) if node.op == "dimension" else node.shape)]
    return [t.dimension(name) for name in dict.fromkeys(names) if isinstance(name, str) and name[:3] not in _MADE_UP][
        :3
    ]


def _square_factors(fact: Fact) -> list[Term]:
    """What may have been left out of a product: a square letter of the fact, or an inverse of one."""
    nodes = t.subterms(fact.left, fact.right)
    simple = [node for node in nodes if (node.args[0] if node.op == "inv" else node).op in ("symbol", "named")]
    return [node for node in simple if node.shape[0] == node.shape[1] != 1 and node.free <= fact.free][:6]


def _literally(term: Term) -> str:
    return _quoted(term).replace("{", "{{").replace("}", "}}")


def _quoted(term: Term) -> str:
    text = term_text(as_written(term))
    return text if len(text) <= MAX_QUOTED else text[: MAX_QUOTED - 1] + "…"


def _describe(wording: str, place: _Place, places: Sequence[_Place]) -> str:
    node, side = place.node, ("left", "right")[place.side]
    if node.op == "neg":
        place = _Place(place.side, (*place.path, 0), node.args[0], node) if "−" in wording else place
        node = place.node
    noun = _NOUNS.get(node.op) if "before" in wording else None
    if not place.path and not noun and len(term_text(node)) > MAX_QUOTED // 2:
        return "holds " + wording.format(f"the {side} side")
    alike = [other for other in places if (_NOUNS.get(other.node.op) == noun if noun else other.node is node)]
    counts = Counter(other.side for other in alike)
    name = noun or _quoted(node)
    around = Counter(other.side for other in alike if other.parent is place.parent)
    if node.op == "number" and place.parent and counts[place.side] > around[place.side] == 1:
        name, counts = f"the {name} in {_quoted(place.parent)}", around
    elif counts[place.side] > 1:
        rank = [other.path for other in alike if other.side == place.side].index(place.path)
        name = f"the {_ORDINALS[rank] if rank < len(_ORDINALS) else f'{rank + 1}.'} {name}"
    elif noun or node.op == "number":
        name = f"the {name}"
    return "holds " + wording.format(name) + f" on the {side}" * (len(counts) > 1)
