"""A formula whose notation is resolved, but whose shapes are not yet known."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from symbound.elaborate.shapes.unification import Form, Unifier
from symbound.errors import Unread
from symbound.kernel.terms import SCALAR, Fact, Shape, Size, Term, subterms
from symbound.syntax.lexemes import Lexeme, unread
from symbound.syntax.limits import MAX_DEPTH


class Meaning(NamedTuple):
    """What an opaque value stands for, if the shapes allow it. It takes the last `count` arguments of the draft."""

    build: Callable[..., Term | None]  # from the value's shape and those arguments
    count: int = 0  # type: ignore[assignment]
    is_scalar: bool = False  # unless the formula says otherwise, though it is taken of a matrix
    of_array: bool = False  # its argument is presumed to be a vector or a matrix
    of_square: bool = False
    extents: tuple[Size | None, ...] = ()  # the sizes of its first argument, if it is a scalar and nothing else says


class Value(NamedTuple):
    """An undeclared symbol, a family or an unknown function. All drafts with one `key` have one shape."""

    name: str
    key: str
    shape: Shape | Literal["operand", "point", "square", "free"] = (
        "free"  # the first argument's; the last's; its square
    )
    is_general: bool = False  # it counts as a matrix unless the formula makes it a scalar
    wide: tuple[bool, bool] = (False, False)  # it has several rows, and several columns
    meaning: Meaning | None = None


@dataclass(frozen=True, eq=False)
class Construct:
    """A notation that brings its own rules, and so is unknown to the inference and to the builder."""

    build: Callable[..., Term]  # takes the builder, the draft and the terms of its arguments
    shape: Callable[[Unifier, Draft, list[Form]], Form] | None = None  # by default, that of its first argument
    relate: Callable[..., Fact | None] | None = None  # states a relation of which it is a whole side
    is_linear: bool = False  # if it is a vector, so is its first argument
    averages: bool = False  # it is a mean or an integral, or may be one


class Draft:
    """An operation is a `Construct` or one of the kernel's, or one of these, with their arguments:

    term ()                        `data` is a finished term
    unknown (), item, apply        `data` is a `Value`
    identity (), zero ()           their size comes from where they stand
    bars (x), inner (x, y)         their meaning depends on the shapes
    T (x)                          a plain T as a superscript; `data` is the symbol T if there is one
    root (x, degree)
    relation (left, right)
    """

    __slots__ = ("op", "args", "data", "place", "depth")

    def __init__(self, op: str | Construct, *args: Draft, data: Any = None, place: Lexeme | None = None) -> None:
        self.op, self.args, self.data, self.place = op, args, data, place
        self.depth: int = 1 + max([arg.depth for arg in args]) if args else 1
        if self.depth > MAX_DEPTH:
            raise self.unread(f"operations are nested more than {MAX_DEPTH} deep")

    def unread(self, cause: str) -> Unread:
        return unread(self.place, cause) if self.place else Unread(cause)


def known(term: Term) -> Draft:
    return Draft("term", data=term)


def product(*factors: Draft, signs: dict[int, Lexeme] | None = None) -> Draft:
    """`signs` are the multiplication signs, by the position of the factor after each."""
    return factors[0] if len(factors) == 1 else Draft("mul", *factors, data=signs or {})


def scalar_function(name: str, *arguments: Draft) -> Draft:
    return Draft("apply", *arguments, data=Value(name, name, SCALAR))


def parts(*roots: Draft) -> Iterator[Draft]:
    """Each distinct draft once, parents first and left to right."""
    return subterms(*roots)  # type: ignore[arg-type, return-value]  # it needs only `args`


def letters_in(draft: Draft) -> set[str]:
    """The names of its symbols and families."""
    terms = [part.data for part in parts(draft) if part.op == "term"]
    names = {part.data.name for part in parts(draft) if part.op in ("unknown", "item")}
    names |= {variable.data for term in terms for variable in term.free if variable.op == "symbol"}
    return names | {part.data for part in subterms(*terms) if part.op == "item"}
