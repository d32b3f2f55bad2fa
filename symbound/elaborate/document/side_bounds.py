"""The bounds that an inequality may rest on though no statement gives them. It then only follows."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from symbound.elaborate.document.consequences import of_function_classes
from symbound.elaborate.document.context import Context
from symbound.elaborate.document.environment import Environment
from symbound.elaborate.document.families import with_formulas_put_in
from symbound.elaborate.document.identities import textbook
from symbound.elaborate.document.identities.chance import MEANS
from symbound.elaborate.document.identities.common import Identity
from symbound.elaborate.document.identities.concentration import (
    hoeffding,
    hoeffdings_lemma,
    markov,
    sub_gaussian,
)
from symbound.elaborate.document.identities.convexity import weighted_means, weighted_squares
from symbound.elaborate.document.identities.divergences import (
    BREGMAN,
    of_divergences,
)
from symbound.elaborate.document.identities.first_order import optimality_conditions
from symbound.elaborate.document.identities.gaps import of_some_arms
from symbound.elaborate.document.identities.logarithms import terms_of_sums
from symbound.elaborate.document.identities.metrics import (
    of_distances,
    ordered_norms,
)
from symbound.elaborate.document.identities.norms import (
    bounded_gradients,
    conjugates,
    dual_pairs,
    projections,
    proximal_points,
    within_a_set,
)
from symbound.elaborate.document.identities.sequences import ordered_members
from symbound.elaborate.document.named_properties import named_properties, reason_of
from symbound.elaborate.document.noise_bounds import at_the_iterates
from symbound.elaborate.document.record import Source, custom
from symbound.elaborate.document.sampled_losses import of_sampled_losses
from symbound.elaborate.document.uniform_bounds import extreme_members
from symbound.elaborate.document.usual_facts import MAX_REASONS, usual_ranges
from symbound.outline.statements import Statement
from symbound.printing import name_text
from symbound.syntax import entropies
from symbound.syntax.formulas import Formula, parse, with_sides

NEARBY = 200  # characters before a display
_IN_A_NORM = re.compile(r"Lipschitz[^.,]*\b(norm|respect|w\.r\.t)")
_NOT_CONVEX = re.compile(
    r"non-?convex|(not|necessarily|weakly) convex|sparse|sphere|manifold|Bregman proj|(arbitrary|general|any) norm"
)


def side_bounds(
    at: Statement, env: Environment, results: Sequence[Source], context: Context, defined: set[str]
) -> list[Source]:
    step, put_in = at.formula, with_formulas_put_in(at.formula, results)
    found = usual_ranges(at, put_in, context)
    for place, letter, order in context.monotone_sequences(at, env):
        order_in = custom(at, f"the order of the {name_text(letter)} in {place.name}")
        found += [Source(order_in, one) for one in islice(ordered_members(step, letter, order), MAX_REASONS)]
    found += islice(_extremes(at, context, defined), MAX_REASONS)
    positive = entropies.inequalities(step) if entropies.has_entropies(step) else ()
    found += [Source(custom(at, "Gibbs' inequality"), with_sides(one)) for one in positive]
    conditions = optimality_conditions(step, [one.formula for one in results if _may_be_convex(one)])
    found += [Source(custom(at, words), one) for words, one in islice(conditions, MAX_REASONS)]
    found += islice(_diameters(at, context), MAX_REASONS)
    found += islice(_of_losses(at, context), 2 * MAX_REASONS)
    if any(one.text in MEANS for one in step.lexemes):
        found += islice(at_the_iterates(at, [*results, *context.hypotheses(at, [step])]), MAX_REASONS)
    standard = islice(_standard(at, put_in, [source.formula for source in results], context), MAX_REASONS)
    found += [Source(custom(at, f"{words} in {at.name}"), one) for words, one in standard]
    return found + [Source(custom(at, words), one) for words, one in islice(dual_pairs(step), MAX_REASONS)]


def _standard(at: Statement, put_in: Formula, updates: Sequence[Formula], context: Context) -> Iterator[Identity]:
    """The likeliest first."""
    step, reason = at.formula, reason_of(at)
    yield from chain(projections(step, updates), proximal_points(step, updates), conjugates(step))
    yield from chain(terms_of_sums(put_in), of_some_arms(step), textbook.bounds(step))
    for named in (markov, hoeffding, hoeffdings_lemma, of_divergences, of_distances, ordered_norms):
        yield from named(step, reason)
    for variable, scale in context.tails(at):
        yield from sub_gaussian(step, variable, scale)
    if r"\|" in step.spelling:
        own = context.hypotheses(at, [step])
        own = own + context.hypotheses(at, [source.formula for source in own if source.formula.sides])
        assumed = [source.formula for source in own if not _IN_A_NORM.search(source.place.display.tail[:80])]
        yield from bounded_gradients(step, [*assumed, *updates])
    if r"\sum" in step.spelling:
        stated = [source.formula for source in context.hypotheses(at, [step])]
        yield from weighted_means(step, [*stated, *updates, *named_properties(at, stated)])
        yield from weighted_squares(step, [*stated, *updates])


def _may_be_convex(source: Source) -> bool:
    display = source.place.display
    return not _NOT_CONVEX.search(display.gap[-NEARBY:] + display.lead[-NEARBY:] + display.tail[:NEARBY])


def _of_losses(at: Statement, context: Context) -> Iterator[Source]:
    if at.formula.usage.called and not context.with_formulas(at):
        mirrors = (parse(found[1]) for found in BREGMAN.finditer(at.formula.spelling))
        stated = context.hypotheses(at, [at.formula, *mirrors])
        named = (Source(custom(at, f"the reason given for {at.name}"), one) for one in named_properties(at, []))
        least = context.least_values(at)
        found = chain(of_sampled_losses(at.formula, [*stated, *named]), of_function_classes(at.formula, stated, least))
        yield from (Source(custom(at, words), one) for words, one in found)


def _extremes(at: Statement, context: Context, defined: set[str]) -> Iterator[Source]:
    for name, formula in extreme_members(at.formula):
        if name not in defined and not context.is_given(name):
            yield Source(custom(at, f"the use of {name_text(name)} for an extreme member in {at.name}"), formula)


def _diameters(at: Statement, context: Context) -> Iterator[Source]:
    for name in at.formula.mentions if len(context.diameters) == 1 else ():
        if (note := context.diameters.get(name)) and note.position <= at.position:
            place = custom(at, f"the use of {name_text(name)} as a diameter in {note.name}")
            yield from (Source(place, formula) for formula in within_a_set(at.formula, name))
