"""Facts that a document gives in passing. A step may follow from them, and is never proved by them."""

from collections.abc import Iterator, Sequence
from itertools import islice

from symbound.elaborate.document.context import Context, Source
from symbound.elaborate.notation.weighted_means import masses, may_weigh
from symbound.outline.statements import Placed, Statement
from symbound.printing import name_text
from symbound.syntax.formulas import parse, with_sides
from symbound.syntax.vocabulary import FACTS

_MAX_REASONS = 3
_TIMES = {"t", "k", "n", "s", "T", "K"}
_BARS = (r"\bar", r"\overline")


def side_facts(at: Statement, results: Sequence[Source], context: Context) -> list[Source]:
    signs = (*_times(at, context), *_step_sizes(at, context)) if at.link.relation != "=" else ()
    return [*_reasons(at), *_averages(at, results, context), *_masses(at), *signs]


def _named(at: Statement, name: str) -> Placed:
    return Placed(at.display, name=name, position=at.position, part=at.part)


def _masses(at: Statement) -> Iterator[Source]:
    for formula in islice(masses(at.formula), _MAX_REASONS) if may_weigh(at.formula) else ():
        yield Source(_named(at, f"the law of a mean in {at.name}"), with_sides(formula))


def _averages(at: Statement, results: Sequence[Source], context: Context) -> Iterator[Source]:
    """Where the text gives no formula for x̄, it is the mean of the xᵢ beside it."""
    usage, links = at.formula.usage, at.chain.links if at.chain else [at.link]
    given = {head.name for source in results if source.formula.sides and (head := source.formula.sides[0].head)}
    counts = usage.sizes or usage.bare & {"n", "N"}
    for name in (name for name in at.formula.mentions if name.startswith(_BARS) and name not in given):
        if len(counts) == 1 and name.endswith("}") and name.count("{") == 1:
            count, letter = next(iter(counts)), name[name.index("{") + 1 : -1]
            formula = parse(rf"{name} = \frac{{1}}{{{count}}} \sum_{{i=1}}^{{{count}}} {letter}_i")
            is_beside = any(base == letter for link in links for base, _ in link.formula.usage.subscripted)
            if name in context.averages or (is_beside and name not in context.explained):
                place = context.averages.get(name) or _named(
                    at, f"the use of {name_text(name)} for a mean in {at.name}"
                )
                yield Source(place, with_sides(formula))


def _step_sizes(at: Statement, context: Context) -> Iterator[Source]:
    """The η of an update x − η∇f(x) is positive."""
    for name in at.formula.mentions:
        if update := context.updates.get(name.partition("_")[0]):
            yield Source(
                _named(at, f"the use of {name_text(name)} as a step size in {update.name}"), parse(f"{name} > 0")
            )


def _reasons(at: Statement) -> Iterator[Source]:
    """As in "(since ‖x‖ ≤ R)" beside the row."""
    place = _named(at, f"the reason given on line {at.link.row.place.line}")
    own = {at.link.left.spelling, at.link.right.spelling}
    for formula in map(with_sides, at.link.cited[:_MAX_REASONS]):
        if formula.sides and formula.sides[1].text in FACTS and {side.spelling for side in formula.sides[::2]} != own:
            yield Source(place, formula, is_cited=True)


def _times(at: Statement, context: Context) -> Iterator[Source]:
    """The t of x_t counts from 0."""
    usage = at.formula.usage
    for letter in sorted(_TIMES & usage.bare - usage.sizes - usage.indices):
        if first := context.times.get((at.part, letter)):
            yield Source(_named(at, f"the use of {letter} as an index in {first.name}"), parse(rf"{letter} \geq 0"))
