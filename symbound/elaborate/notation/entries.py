"""Entries of vectors and matrices, and the unit and ones vectors.

Each is such only if its shape comes out right: beside a vector x, an x_i that is transposed is another vector.
"""

from __future__ import annotations

from functools import partial

from symbound.elaborate.builder import Builder
from symbound.elaborate.draft import Construct, Draft, Meaning, Value, known
from symbound.elaborate.resolver import Resolver
from symbound.kernel import sizes
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Shape, Term
from symbound.kernel.theories.entries import ones, picked, unit
from symbound.syntax.lexemes import Lexeme, spell, split, unread

MAX_NAMED = 12  # a sum up to a larger number is not taken to run over the entries of a vector in R^d
_SLICES = (":", r"\cdot", r"\bullet", "*")


def with_places(r: Resolver, draft: Draft, whole: Draft, places: list[Draft] | None, subscript: Lexeme) -> Draft:
    """The draft of an opaque subscripted value, which becomes an entry of `whole` if it can be one."""
    if not places or len(places) > 2 or any(place.op == "zero" for place in places):
        return draft
    ranges = tuple(r.limits.get(lexeme.text) for lexeme in subscript.inner if lexeme.kind == "NAME")
    is_pair = len(places) == 2 or (spell(subscript.inner).isdigit() and len(spell(subscript.inner)) == 2)
    extents = tuple(_extent(r, limits) for limits in ranges) if len(ranges) == len(places) else ()
    meaning = Meaning(partial(_entry, subscript, ranges), 1 + len(places), is_scalar=is_pair, extents=extents)
    is_of_column = whole.op == "term" and whole.data.shape[1] == 1
    is_general = draft.data.is_general and whole.op in ("term", "unknown") and not (is_pair or is_of_column)
    value = draft.data._replace(meaning=meaning, is_general=is_general)
    return Draft(draft.op, *draft.args, whole, *places, data=value, place=draft.place)


def _extent(r: Resolver, limits: tuple[str, str] | None) -> t.Size | None:
    """The size over which a sum runs, if it runs over the whole of one."""
    return limits[1] if limits and limits[0] == "1" and limits[1] in r.usage.sizes - r.usage.indices else None


def _entry(
    subscript: Lexeme, ranges: tuple[tuple[str, str] | None, ...], shape: Shape, whole: Term, *places: Term
) -> Term | None:
    if shape != SCALAR or whole.shape in (SCALAR, t.MISFIT):
        return None
    if 1 not in whole.shape and len(places) == 1 and t.literal(places[0]) in range(11, 100):
        places = tuple(map(t.number, divmod(int(places[0].data), 10)))
    if len(places) == 1 and whole.shape[0] == 1:
        whole = t.transpose(whole)
    counts = whole.shape[:1] if len(places) == 1 else whole.shape
    if (len(places) == 1 and whole.shape[1] != 1) or not _stay_inside(subscript, places, counts, ranges):
        return None
    return t.operator("entry", whole, *places)


def _stay_inside(
    subscript: Lexeme, places: tuple[Term, ...], counts: tuple[t.Size, ...], ranges: tuple[tuple[str, str] | None, ...]
) -> bool:
    """θ_t, summed up to T, is an iterate and no entry of a θ in R^d."""
    for place, count in zip(places, counts, strict=True):
        if (value := t.literal(place)) is not None and isinstance(count, int) and value > count:
            raise unread(subscript, f"there is no such entry: the size is {count}")
        if value is not None and value < 1:
            return False
    names = (*sizes.names(*counts), "i", "j")
    most = max(count if isinstance(count, int) else MAX_NAMED for count in counts)
    ends = [last for _, last in filter(None, ranges)]
    is_inside = all(not last or last.startswith(names) or (last.isdigit() and int(last[:9]) <= most) for last in ends)
    return is_inside and all(first != "0" for first, _ in filter(None, ranges))


def last_place(body: Term, index: Term, high: Term) -> Term:
    """A range that is not named is that of the entries which its index picks."""
    picked_from = (part for part in t.subterms(body) if t.kind(part) == "entry" and part.shape == SCALAR)
    found = {n for part in picked_from for n, k in zip(part.args[0].shape, part.args[1:], strict=False) if k is index}
    return t.dimension(found.pop()) if len(found) == 1 and high is t.dimension(f"n_{{{index.data}}}") else high


def sliced(subscript: Lexeme) -> tuple[int, Lexeme] | None:
    """For A_{i,:} the side 0 and the subscript i, and for A_{:,j} the side 1 and j."""
    inner = subscript.inner
    for side, mark, rest in ((1, inner[0], inner[1:]), (0, inner[-1], inner[:-1])):
        rest = tuple(lexeme for lexeme in rest if lexeme.text != ",")
        if mark.text in _SLICES and len(rest) == 1 and len(split(inner, "SEPARATOR")) <= 3:
            return side, subscript._replace(inner=rest)
    return None


def line_of(matrix: Term, side: int, place: Draft) -> Draft:
    """A row or a column."""
    picker = Draft("apply", place, data=_unit_value("e", (matrix.shape[side], 1)))
    factors = (known(matrix), picker) if side else (Draft("transpose", picker), known(matrix))
    return Draft("mul", *factors, data={})


def _unit_value(name: str, shape: Shape) -> Value:
    return Value(name, name, shape, meaning=Meaning(_unit, 1))


def as_unit(draft: Draft, place: Draft) -> Draft:
    """The draft of an undeclared e_i, which becomes a unit vector if it is a column."""
    value = draft.data._replace(meaning=Meaning(_unit, 1))
    return Draft(draft.op, *draft.args, place, data=value, place=draft.place)


def _unit(shape: Shape, place: Term) -> Term | None:
    if shape[1] != 1 or shape == SCALAR or (isinstance(shape[0], int) and (t.literal(place) or 0) > shape[0]):
        return None
    return unit(shape[0], place)


def _ones(shape: Shape) -> Term | None:
    return ones(shape[0]) if shape[1] == 1 and shape != SCALAR else None


ONES = Meaning(_ones)


def partial_by(body: Draft, variable: Draft) -> Draft | None:
    """The derivative by an entry of a declared letter, with its other entries held fixed."""
    meaning = variable.data.meaning if variable.op == "apply" else None
    whole = variable.args[-meaning.count] if meaning and meaning.count > 1 else variable
    if whole.op != "term" or whole.data.op != "symbol":
        return None
    return Draft(_PARTIAL, body, variable, place=variable.place)


def _partial(builder: Builder, draft: Draft, body: Term, entry: Term) -> Term:
    if t.kind(entry) != "entry" or entry.args[0].op != "symbol":
        raise draft.unread("a derivative is read by a symbol or by one of its entries")
    whole, *places = entry.args
    if body.shape == SCALAR:
        return t.operator("entry", builder.derivative(draft, body, whole), *places)
    # One entry after another, so that each derivative is by the letter itself and sees what is tied to it.
    i = t.fresh(t.index(""), body, entry)
    j = t.fresh(i, body, entry, i)
    rate = builder.derivative(draft, picked(body, i, j), whole)
    result = t.mul(t.operator("entry", rate, *places), unit(body.shape[0], i), t.transpose(unit(body.shape[1], j)))
    for index, size in zip((i, j), body.shape, strict=True):
        result = result if size == 1 else t.total(result, index, t.ONE, t.dimension(size))
    return result


_PARTIAL = Construct(_partial)
