"""What a formula was understood to say, and how much of that is a guess."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from symbound.elaborate.builder import FREE_SIZE, Builder
from symbound.elaborate.context import Context
from symbound.elaborate.senses import Fork
from symbound.elaborate.sizes import spelled
from symbound.elaborate.unknown_functions import UnknownFunctions
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.operators.sets import set_of
from symbound.syntax.derivative_names import differentiated
from symbound.syntax.formulas import Formula
from symbound.syntax.operators import is_deterministic

_EXTREMA = ("maximum", "minimum", "supremum", "infimum", "limit", "limit_above", "limit_below")
SIZE_OF_IDENTITY = "the size of I"


class NoClaim(Unread):
    """A statement that is no equation or inequality, such as one with ≈, ∝ or ∼."""


class BadHypothesis(Unread):
    """A hypothesis that cannot be read."""

    hypothesis: Formula | None = None


class IllShaped(BadHypothesis):
    """A hypothesis or a definition whose shapes do not fit."""

    def __init__(self, message: str, fact: Fact | None = None) -> None:
        super().__init__(message)
        self.fact = fact


@dataclass(frozen=True)
class Reading:
    facts: tuple[Fact, ...]  # one for each link of the chain
    undeclared: tuple[str, ...] = ()  # also those that a definition brings in
    inferred: tuple[str, ...] = ()  # the shapes that no hypothesis states, as hypotheses

    suggestions: tuple[str, ...] = field(default=(), repr=False)  # hypotheses that would leave nothing to guess
    varying: tuple[str, ...] = field(default=(), repr=False)  # letters that were taken for unknown functions
    has_guessed_shapes: bool = field(default=False, repr=False)
    mismatch: str = field(default="", repr=False)  # a misfit that the facts do not show
    held: dict[str, str] = field(default_factory=dict, repr=False)  # undeclared letters taken not to move with another
    shapes: dict[str, t.Shape] = field(default_factory=dict, repr=False)  # of the undeclared letters
    reshaped: tuple[str, ...] = ()  # the letters that have other shapes than in the rest of its chain
    ranges: tuple[Fact, ...] = field(default=(), repr=False)  # such as i ≤ n, for the members that it names
    counts: frozenset[str] | None = field(default=None, repr=False)  # the sizes that are declared; None for all
    declared: frozenset[str] | None = field(default=None, repr=False)  # letters, families and functions; None for all
    drawn: frozenset[str] = field(default=frozenset(), repr=False)  # the letters that have a law

    def is_fixed(self, letter: Term) -> bool:
        """Whether a letter is constant unless something makes it random. An operator such as sin is no letter."""
        is_operator = letter.op == "apply" and (not letter.data.strip() or is_deterministic(letter.data))
        name = differentiated(letter.data)[0] if letter.op == "apply" else letter.data
        return is_operator or self.declared is None or not self.declared.isdisjoint((name, letter.data))


def declaration(name: str, shape: t.Shape) -> str:
    rows, columns = map(spelled, shape)
    size = "" if shape == t.SCALAR else f"^{{{rows}}}" if shape[1] == 1 else rf"^{{{rows} \times {columns}}}"
    return rf"{name} \in \mathbb{{R}}{size}"


def finish(builder: Builder, facts: Sequence[Fact], doubts: dict[str, str], steady: Collection[str] = ()) -> Reading:
    """The reading of facts that have just been built. The `steady` variables move only what shows them."""
    context = builder.context
    sides = [side for fact in facts for side in (fact.left, fact.right)]
    present = list(t.subterms(*sides))
    free = frozenset[Term]().union(*(side.free for side in sides))
    letters = {term.data for term in present if (term in free and term.op == "symbol") or term.op == "item"}
    undeclared = {key: term for key, term in builder.undeclared.items() if term.data in letters}
    symbols = {term.data: term for term in present if term.op == "symbol" and term in free}
    symbols |= {term.data + "_{i}": term for term in present if term.op == "item"}
    undeclared |= {name: term for name, term in symbols.items() if term.data in context.guessed}
    inferred = undeclared | {name: term for name, term in symbols.items() if term.data in context.inferred}
    dependence = UnknownFunctions(context, sides, {term.data for term in undeclared.values()}, steady)
    named = [term for term in present if term.op == "named" and len(term.args) == 1 and term.data in context.defined]
    doubts = doubts | {term.data: "" for term in named if term.data in context.guessed}
    doubts |= _doubtful_sizes(present, [term for term in symbols.values() if term.data in context.unsized])
    for integral in (term for term in present if t.kind(term) == "set_integral" and term.shape != t.MISFIT):
        if integral.args[1] in free or not any(part.op == "apply" for part in t.subterms(integral)):
            doubts[f"the domain {integral.args[2].data}"] = ""  # which may be a support, or an interval up to x
    for binder in (term for term in present if t.kind(term) in _EXTREMA and term.shape != t.MISFIT):
        if binder.args[1] in free:  # the operator may reach past a + or a −
            doubts[f"how far the operator over {binder.args[1].data} reaches"] = ""
    presumed = dict.fromkeys([*builder.presumed.values(), context.presumed_size])
    identities = [term for term in present if term.op == "identity" and term.shape[0] in builder.presumed.values()]
    doubts |= _doubtful_sizes(present, identities)
    if any(t.kind(term) == "ones" and term.shape[0] in builder.sizes_of_ones for term in present):
        doubts[r"the size of \mathbf{1}"] = ""
    return Reading(
        tuple(Fact(relation, dependence.apply(left), dependence.apply(right)) for relation, left, right in facts),
        (*undeclared, *doubts),
        (
            *(declaration(name, term.shape) for name, term in inferred.items()),
            *(declaration("I", (size, size)) for size in presumed if size),
            *filter(None, doubts.values()),
            *(rf"|{name}| < \infty" for name in dict.fromkeys(map(set_of, present)) if name),
        ),
        (*_suggestions(inferred, builder, present), *filter(None, doubts.values())),
        tuple(name for name in dependence.changed if any(term.data == name for term in undeclared.values())),
        builder.is_guesswork or bool(inferred),
        builder.mismatch,
        {name: variable for name, variable in dependence.held.items() if name not in dependence.changed},
        {key: term.shape for key, term in builder.undeclared.items() if key in builder.shapes.values},
        ranges=tuple(_ranges(context, present, free)),
        counts=frozenset(context.counts),
        declared=frozenset([*context.values, *context.signatures, *dict(context.families.keys())]) - context.guessed,
        drawn=frozenset(context.drawn),
    )


def _ranges(context: Context, present: list[Term], free: frozenset[Term]) -> Iterator[Fact]:
    """A member that is named by itself lies within the range that its family is declared for, or summed over."""
    members = [term for term in present if term.op == "item" and len(term.args) == 1]
    ends = {(base, t.dimension(last)) for base, last in context.extents if t.dimension(last) in free}
    ends |= {(base, t.number(int(last[:9]))) for base, last in context.extents if last.isdigit()}
    for total in (term for term in present if t.counts(term) and term.args[3:] and term.args[3].free <= free):
        ends |= {(m.data, total.args[3]) for m in members if m.args[0] is total.args[1] and m in t.subterms(total)}
    for base, last in sorted(ends, key=repr):
        for (place,) in (member.args for member in members if member.data == base):
            if place in free or (place.op == "number" and place.data > 1 and (base, last.data) in context.extents):
                yield Fact("<=", place, last)


def _doubtful_sizes(present: list[Term], unsized: list[Term]) -> dict[str, str]:
    """A size that nothing states may be the very dimension that the formula mentions."""
    dimensions = {term.data for term in present if term.op == "dimension"}
    arrays = [term for term in present if term.op == "identity" and FREE_SIZE in term.shape]
    arrays += [term for term in unsized if term.shape != t.SCALAR and dimensions - set(term.shape)]
    return {f"the size of {term.data}" if term.op == "symbol" else SIZE_OF_IDENTITY: "" for term in arrays}


def _suggestions(inferred: dict[str, Term], builder: Builder, present: list[Term]) -> list[str]:
    """Where one size has no name and the formula has a d or an n to spare, that letter is most likely the size."""
    shapes = {name: term.shape for name, term in inferred.items()}
    for size in builder.presumed.values():
        shapes["I"] = (size, size)
    if t.identity(FREE_SIZE) in present:
        shapes["I"] = (FREE_SIZE, FREE_SIZE)
    sizes = {size for shape in shapes.values() for size in shape if isinstance(size, str)}
    unnamed = [size for size in sizes if size not in builder.context.values]
    letters = [name for name in ("d", "n") if shapes.get(name) == t.SCALAR or t.dimension(name) in present]
    if len(unnamed) == len(letters) == 1:
        shapes.pop(letters[0], None)
        for name, (rows, columns) in shapes.items():
            shapes[name] = (letters[0] if rows in unnamed else rows, letters[0] if columns in unnamed else columns)
    return [declaration(name, shape) for name, shape in shapes.items() if FREE_SIZE not in shape]


class Senses(NamedTuple):
    """The readings of one formula, by the words for each."""

    readings: dict[str, Reading]  # any of which may be meant
    remedy: str = ""  # how to write it so that one is left
    unlikely: Iterable[tuple[Fork, Reading]] = ()  # they can withhold an alarm, and are read only for that
