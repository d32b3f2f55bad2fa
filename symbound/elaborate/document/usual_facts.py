"""The usual signs and ranges of the letters of a step. It may follow from them, and is never proved by them."""

from collections.abc import Iterator
from itertools import islice

from symbound.elaborate.document.context import Context
from symbound.elaborate.document.identities import textbook
from symbound.elaborate.document.identities.metrics import KNOWN_NORMS
from symbound.elaborate.document.record import Source, custom
from symbound.outline.statements import Statement
from symbound.printing import name_text
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.lexemes import spell
from symbound.syntax.trees import nodes_in, written

MAX_REASONS = 3  # of one kind
_TIMES = {"t", "k", "n", "s", "T", "K"}
_ROUNDED = (r"\lceil", r"\lfloor")
_COUNTS = ("T", "K", "N", "n", "m", "d")
_WITH_SIGNS = (r"\sqrt", r"\max", r"\min", r"\sup", r"\inf")  # even an equation with one of these needs them


def usual_ranges(at: Statement, put_in: Formula, context: Context) -> list[Source]:
    """`put_in` is the step with the formulas of its letters."""
    found = [*_times(at, context), *_step_sizes(at, context), *_roundings(at, put_in), *_norms(at)]
    return [*found, *counts(at, context), *_radii(at, context)]


def usual_facts(at: Statement, context: Context) -> Iterator[Source]:
    """The usual signs of constants, and what is usual of an optimum. They may confirm a step, and excuse no error."""
    if at.formula.fault:
        return
    has_signs = at.link.relation != "=" or any(one.text in _WITH_SIGNS for one in at.formula.lexemes)
    has_signs = has_signs or r"^{\infty}" in at.formula.spelling  # a series has to converge
    if at.link.relation != "=":
        for letter, fact in islice(textbook.counts(at.formula), MAX_REASONS):
            yield Source(custom(at, f"the use of {letter} as a count in {at.name}"), fact)
        for letter, fact in islice(textbook.probabilities(at.formula), MAX_REASONS):
            yield Source(custom(at, f"the use of {name_text(letter)} for probabilities in {at.name}"), fact)
        for fact in islice(textbook.rates(at.formula), MAX_REASONS):
            yield Source(custom(at, f"the use of (1 − x)ᵗ for a rate that is not negative in {at.name}"), fact)
    for letter, fact in islice(textbook.totals_of_counts(at.formula), MAX_REASONS):
        yield Source(custom(at, f"the use of {letter} as a count of draws in {at.name}"), fact)
    yield from (Source(custom(at, words), fact) for words, fact in context.on_optima(at))
    for name in at.formula.mentions if has_signs else ():
        for words, bounds in context.usual_bounds(name, at):
            place = custom(at, f"the use of {name_text(name)} {words}")
            yield from (Source(place, with_sides(parse(f"{name} {bound}"))) for bound in bounds)


def _times(at: Statement, context: Context) -> Iterator[Source]:
    """The t of x_t counts from 0."""
    usage = at.formula.usage
    for letter in sorted(_TIMES & usage.bare - usage.sizes - usage.indices):
        if first := context.times.get((at.part, letter)):
            yield Source(custom(at, f"the use of {letter} as an index in {first.name}"), parse(rf"{letter} \geq 0"))


def _step_sizes(at: Statement, context: Context) -> Iterator[Source]:
    """The η of an update x − η∇f(x) is positive."""
    for name in at.formula.mentions:
        if update := context.updates.get(name.partition("_")[0]):
            yield Source(
                custom(at, f"the use of {name_text(name)} as a step size in {update.name}"), parse(f"{name} > 0")
            )


def _roundings(at: Statement, step: Formula) -> Iterator[Source]:
    groups = (node for node in nodes_in(step.tree) if node.is_group(*_ROUNDED) and not node.scripts)
    for node in islice(groups, MAX_REASONS):
        whole, inside = written(node), written(node.children[0])
        place = custom(at, f"the meaning of {'⌈·⌉' if node.text == _ROUNDED[0] else '⌊·⌋'}")
        bounds = (r"\geq", "<", "+") if node.text == _ROUNDED[0] else (r"\leq", ">", "-")
        for text in (f"{whole} {bounds[0]} {inside}", f"{whole} {bounds[1]} {inside} {bounds[2]} 1"):
            yield Source(place, with_sides(parse(text)))


def _norms(at: Statement) -> Iterator[Source]:
    """Whichever norm a subscript stands for, it is not negative."""
    norms = (node for node in nodes_in(at.formula.tree) if node.is_group(r"\|"))
    plain = (node._replace(scripts=(below,)) for node in norms if (below := node.script("SUB")))
    for text in dict.fromkeys(written(node) for node in plain if spell(node.scripts[0].inner) not in KNOWN_NORMS):
        yield Source(custom(at, "the meaning of ‖·‖"), with_sides(parse(rf"{text} \geq 0")))


def counts(at: Statement, context: Context) -> Iterator[Source]:
    """The T up to which the document sums is at least 1."""
    usage = at.formula.usage
    for letter in sorted(usage.bare - usage.sizes - usage.indices):
        if (first := context.counts.get(letter)) and first.position < at.position and letter in _COUNTS:
            yield Source(
                custom(at, f"the use of {letter} as a count in {first.name}"), with_sides(parse(rf"{letter} \geq 1"))
            )


def _radii(at: Statement, context: Context) -> Iterator[Source]:
    """The B of ‖w‖ ≤ B is not negative."""
    for name in at.formula.mentions:
        if (first := context.radii.get((at.part, name))) and first.position <= at.position:
            place = custom(at, f"the use of {name_text(name)} as a bound on a norm in {first.name}")
            yield Source(place, with_sides(parse(rf"{name} \geq 0")))
