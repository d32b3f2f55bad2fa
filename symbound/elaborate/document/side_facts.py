"""Facts that a document gives in passing. A step may follow from them, and is never proved by them."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from symbound.elaborate.document.braces import under_braces
from symbound.elaborate.document.context import Context
from symbound.elaborate.document.environment import Environment
from symbound.elaborate.document.families import of_families
from symbound.elaborate.document.identities.bellman import bellman_operators, contractions
from symbound.elaborate.document.identities.calculus import of_calculus
from symbound.elaborate.document.identities.chance import laws_of_chance
from symbound.elaborate.document.identities.common import Identity
from symbound.elaborate.document.identities.concentration import (
    conditional_means,
    of_events,
)
from symbound.elaborate.document.identities.densities import formulas_of_densities, marginal_of_gaussians, of_densities
from symbound.elaborate.document.identities.design_matrices import elliptical_potentials
from symbound.elaborate.document.identities.divergences import (
    binary_divergences,
    bregman,
    changes_of_measure,
    exchanged_means,
)
from symbound.elaborate.document.identities.estimators import finite_sums, gradients_of_a_sum, unbiased
from symbound.elaborate.document.identities.importance_weights import importance_weights
from symbound.elaborate.document.identities.independence import independence
from symbound.elaborate.document.identities.indicators import of_indicators
from symbound.elaborate.document.identities.information import of_numbers, written_out
from symbound.elaborate.document.identities.letters import moments, usual_definitions
from symbound.elaborate.document.identities.logarithms import truncated_logarithms
from symbound.elaborate.document.identities.matrices import eigenvectors, of_spectra, rotated_norms
from symbound.elaborate.document.identities.metrics import (
    of_any_norm,
    of_p_norms,
    reversed_differences,
)
from symbound.elaborate.document.identities.norms import of_norms
from symbound.elaborate.document.identities.posteriors import of_named_laws, of_risks
from symbound.elaborate.document.in_force import LEAST_LIKENESS
from symbound.elaborate.document.likeness import likeness
from symbound.elaborate.document.named_properties import reason_of
from symbound.elaborate.document.record import Source, custom, is_a_bound
from symbound.elaborate.document.repetition import repeated
from symbound.elaborate.document.side_bounds import NEARBY, side_bounds
from symbound.elaborate.document.usual_facts import MAX_REASONS, counts
from symbound.elaborate.document.usual_signs import rates_in
from symbound.elaborate.notation.weighted_means import masses, may_weigh
from symbound.outline.statements import Statement
from symbound.printing import name_text
from symbound.prose.topics import Topic
from symbound.syntax.events import has_a_chance
from symbound.syntax.formulas import Formula, parse, related, with_sides
from symbound.syntax.index_sets import with_deltas
from symbound.syntax.mean_spellings import with_laws_as_means
from symbound.syntax.vocabulary import DEFINES, FACTS

_NAMED_RESULT = re.compile(r"\b(inequality|theorem|lemma|the bound|bound on|the marginal|consequence|optimality)\b")
_UNBIASED = re.compile(r"(?!.*(\bnot\b|asymptotic|almost|nearly|clip|smoothed)).*unbiased", re.S)
_ESTIMATES = ("g", r"\hat{\nabla}", r"\tilde{\nabla}")
_BARS = (r"\bar", r"\overline")


def side_facts(at: Statement, env: Environment, results: Sequence[Source], context: Context) -> list[Source]:
    found = [*_reasons(at), *_braces(at), *_averages(at, results, context), *_masses(at), *_at_points(at, results)]
    found += islice(repeated(at, context.recurrences(at, env)), MAX_REASONS)
    found += (members := of_families(at, env, results, context))
    found += islice(_of_gradients(at, results), MAX_REASONS)
    results = [*results, *(one for one in members if not one.is_custom)]
    heads = (source.formula.sides[0].head for source in results if source.formula.sides)
    defined = {head.name for head in heads if head}
    for given in (
        usual_definitions(at.formula, defined),
        *_of_notation(at, results, defined, context),
        *_of_learning(at, results, context, defined),
    ):
        found += [Source(custom(at, f"{words} in {at.name}"), one) for words, one in islice(given, MAX_REASONS)]
    found += [
        Source(custom(at, f"{words} in {at.name}"), one) for words, one in of_numbers(at.formula, context.has_nats)
    ]
    uniform = (one for one in context.uniform_bounds(at, env) if at.link.relation != "=" or not is_a_bound(one.formula))
    found += islice(uniform, 2 * MAX_REASONS)
    if at.link.relation != "=":
        found += side_bounds(at, env, results, context, defined)
    elif any(lexeme.text == r"\sqrt" for lexeme in at.formula.lexemes):  # an equation between roots needs signs too
        found += counts(at, context)
    return [source for source in found if not _is_being_proved(source, at, context)]


def _of_gradients(at: Statement, results: Sequence[Source]) -> Iterator[Source]:
    for source in results if r"\nabla" in at.formula.spelling else ():
        place = custom(at, f"the gradient of {source.place.name}")
        yield from (Source(place, one) for one in gradients_of_a_sum(at.formula, source.formula))


def _beside_hypotheses(at: Statement, context: Context) -> Iterator[Identity]:
    step = at.formula
    if at.link.relation == "=":
        rules = [rotated_norms] * (r"\|" in step.spelling and bool(step.usage.transposed))
    else:
        rules = [reversed_differences] * (r"\|_" in step.spelling) + [conditional_means] * (r"\mid" in step.spelling)
    given = [source.formula for source in context.hypotheses(at, [step])] if rules else []
    return (identity for rule in rules for identity in rule(step, given))


def _is_being_proved(source: Source, at: Statement, context: Context) -> bool:
    """A named result is no premise in the proof of a theorem that looks like it."""
    return bool(_NAMED_RESULT.search(source.place.name)) and looks_like_its_theorem(source.formula, at, context)


def looks_like_its_theorem(formula: Formula, at: Statement, context: Context) -> bool:
    """The one that the step helps to prove, or the step itself if it is a theorem with a proof."""
    goals = [*context.conclusions(at), *[at] * context.has_a_proof(at)]
    return any(likeness(formula, goal.formula) >= LEAST_LIKENESS for goal in goals)


def _of_notation(
    at: Statement, results: Sequence[Source], given: set[str], context: Context
) -> list[Iterator[Identity]]:
    step = at.formula
    if any(one.kind == "ARRAY" for one in step.lexemes):
        return []
    rates = {name for name in rates_in(step) if context.usual_bounds(name, at)}
    sums, cited = with_deltas(step), (one.place.display.lead[-NEARBY:] for one in results if one.is_cited)
    return [
        chain(of_densities(sums), of_calculus(sums), of_indicators(sums), of_norms(sums)),
        importance_weights(step, [(source.place.name, source.formula) for source in results]),
        laws_of_chance(step),
        of_any_norm(step),
        chain(of_events(step, rates), truncated_logarithms(step)),
        formulas_of_densities(step, [source.formula for source in results[:MAX_REASONS]]),
        moments(step, given),
        written_out(step),
        chain(of_spectra(step), eigenvectors(step, context.eigenvectors(at))),
        _beside_hypotheses(at, context),
        elliptical_potentials(step, [source.formula for source in results]),
        chain(of_p_norms(step), marginal_of_gaussians(step)),
        independence(step, " ".join([reason_of(at), at.display.lead[-NEARBY:], *cited])),
    ]


def _braces(at: Statement) -> Iterator[Source]:
    """What is written under the parts of the step's left side."""
    spans = {lexeme.span for lexeme in at.link.left.lexemes}
    for row in dict.fromkeys(link.row for link in (*at.earlier_links[-1:], at.link)):
        place = custom(at, f"the brace on line {row.place.line}")
        for formula in under_braces(row):
            if any(lexeme.span in spans for lexeme in formula.lexemes) and _has_other_sides(formula, at):
                yield Source(place, formula, is_cited=True, is_only_alike=True)


def _has_other_sides(formula: Formula, at: Statement) -> bool:
    """A remark that only repeats the step is no reason for it."""
    own = {at.link.left.spelling, at.link.right.spelling}
    return formula.sides is not None and {side.spelling for side in formula.sides[::2]} != own


def _of_learning(
    at: Statement, results: Sequence[Source], context: Context, given: set[str]
) -> list[Iterator[Identity]]:
    step, defined = at.formula, set(context.with_formulas(at))
    if any(one.kind == "ARRAY" for one in step.lexemes):
        return []
    named = {*context.unbiased_letters(at), *(_ESTIMATES if _UNBIASED.match(reason_of(at)) else ())}
    estimates = [unbiased(step, defined, named), finite_sums(step, defined)]
    means = with_laws_as_means(step)
    of_means = [changes_of_measure(means), exchanged_means(means)]
    operators = [bellman_operators(step, given), contractions(step)] if Topic.MARKOV in context.topics(at) else []
    divergences = chain(bregman(step, given, [one.formula for one in results]), binary_divergences(step, given))
    posteriors = chain(of_risks(step, defined), of_named_laws(step, [one.formula for one in results]))
    return [*estimates, *of_means, divergences, posteriors, *operators]


def _at_points(at: Statement, results: Sequence[Source]) -> Iterator[Source]:
    """F = f + h holds at each point at which the step calls F."""
    called = at.formula.usage.called
    for source in (one for one in results if one.formula.sides and one.formula.lexemes[0].text in called):
        lexemes = source.formula.lexemes
        names = [one.text for one in lexemes if one.kind == "NAME"]
        if len(names) < 3 or any(one.kind not in ("NAME", "SIGN", "RELATION") for one in lexemes):
            continue
        functions = {
            one.text
            for one, after in zip(lexemes, (*lexemes[1:], None), strict=True)
            if not after or after.kind != "NAME"
        }
        points = (name.removeprefix(names[0]) for name in at.formula.mentions if name.startswith(names[0] + "("))
        for point in islice(points, MAX_REASONS):
            text = " ".join(one.text + point * (one.kind == "NAME" and one.text in functions) for one in lexemes)
            yield Source(source.place, with_sides(parse(text)))


def _masses(at: Statement) -> Iterator[Source]:
    for formula in islice(masses(at.formula), MAX_REASONS) if may_weigh(at.formula) else ():
        yield Source(custom(at, f"the law of a mean in {at.name}"), with_sides(formula))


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
                place = context.averages.get(name) or custom(
                    at, f"the use of {name_text(name)} for a mean in {at.name}"
                )
                yield Source(place, with_sides(formula))


def _reasons(at: Statement) -> Iterator[Source]:
    """As in "(since ‖x‖ ≤ R)" beside the row."""
    is_an_event = at.within is not None and has_a_chance(at.within)
    place = custom(at, inclusion_in(at) if is_an_event else f"the reason given on line {at.link.row.place.line}")
    for formula in map(with_sides, at.link.cited[:MAX_REASONS]):
        if formula.sides and formula.sides[1].text in (DEFINES, *[r"\doteq"] * at.display.has_defining_dots):
            formula = related(formula.sides[0], formula.sides[1]._replace(text="="), formula.sides[2])
        if formula.sides and formula.sides[1].text in FACTS and _has_other_sides(formula, at):
            yield Source(place, formula, is_cited=True, is_instance=bool(at.within))


def inclusion_in(at: Statement) -> str:
    return f"the inclusion of one event in another in {at.name}"
