"""Facts that a document gives in passing. A step may follow from them, and is never proved by them."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from symbound.elaborate.document.braces import under_braces
from symbound.elaborate.document.consequences import of_function_classes
from symbound.elaborate.document.context import Context
from symbound.elaborate.document.environment import Environment
from symbound.elaborate.document.families import of_families, with_formulas_put_in
from symbound.elaborate.document.identities import textbook
from symbound.elaborate.document.identities.bellman import bellman_operators, contractions
from symbound.elaborate.document.identities.calculus import of_calculus
from symbound.elaborate.document.identities.chance import MEANS, laws_of_chance
from symbound.elaborate.document.identities.common import Identity
from symbound.elaborate.document.identities.concentration import (
    conditional_means,
    hoeffding,
    hoeffdings_lemma,
    markov,
    of_events,
    sub_gaussian,
)
from symbound.elaborate.document.identities.convexity import weighted_means, weighted_squares
from symbound.elaborate.document.identities.densities import formulas_of_densities, marginal_of_gaussians, of_densities
from symbound.elaborate.document.identities.design_matrices import elliptical_potentials
from symbound.elaborate.document.identities.divergences import (
    BREGMAN,
    binary_divergences,
    bregman,
    changes_of_measure,
    exchanged_means,
    of_divergences,
)
from symbound.elaborate.document.identities.estimators import finite_sums, gradients_of_a_sum, unbiased
from symbound.elaborate.document.identities.first_order import optimality_conditions
from symbound.elaborate.document.identities.gaps import of_some_arms
from symbound.elaborate.document.identities.importance_weights import importance_weights
from symbound.elaborate.document.identities.independence import independence
from symbound.elaborate.document.identities.indicators import of_indicators
from symbound.elaborate.document.identities.information import of_numbers, written_out
from symbound.elaborate.document.identities.letters import moments, usual_definitions
from symbound.elaborate.document.identities.logarithms import terms_of_sums, truncated_logarithms
from symbound.elaborate.document.identities.matrices import eigenvectors, of_spectra, rotated_norms
from symbound.elaborate.document.identities.metrics import (
    KNOWN_NORMS,
    of_any_norm,
    of_distances,
    of_p_norms,
    ordered_norms,
    reversed_differences,
)
from symbound.elaborate.document.identities.norms import (
    bounded_gradients,
    conjugates,
    dual_pairs,
    of_norms,
    projections,
    proximal_points,
    within_a_set,
)
from symbound.elaborate.document.identities.posteriors import of_named_laws, of_risks
from symbound.elaborate.document.identities.sequences import ordered_members
from symbound.elaborate.document.in_force import LEAST_LIKENESS
from symbound.elaborate.document.likeness import likeness
from symbound.elaborate.document.named_properties import named_properties, reason_of
from symbound.elaborate.document.noise_bounds import at_the_iterates
from symbound.elaborate.document.record import Source, custom, is_a_bound
from symbound.elaborate.document.repetition import repeated
from symbound.elaborate.document.sampled_losses import of_sampled_losses
from symbound.elaborate.document.uniform_bounds import extreme_members
from symbound.elaborate.document.usual_signs import rates_in
from symbound.elaborate.notation.weighted_means import masses, may_weigh
from symbound.outline.statements import Statement
from symbound.printing import name_text
from symbound.prose.topics import Topic
from symbound.syntax import entropies
from symbound.syntax.formulas import Formula, parse, related, with_sides
from symbound.syntax.index_sets import with_deltas
from symbound.syntax.lexemes import spell
from symbound.syntax.mean_spellings import with_laws_as_means
from symbound.syntax.trees import nodes_in, written
from symbound.syntax.vocabulary import DEFINES, FACTS

_MAX_REASONS = 3
_NEARBY = 200  # characters before a display
_NAMED_RESULT = re.compile(r"\b(inequality|theorem|lemma|the bound|the marginal)\b")
_IN_A_NORM = re.compile(r"Lipschitz[^.,]*\b(norm|respect|w\.r\.t)")
_UNBIASED = re.compile(r"(?!.*(\bnot\b|asymptotic|almost|nearly|clip|smoothed)).*unbiased", re.S)
_NOT_CONVEX = re.compile(
    r"non-?convex|(not|necessarily|weakly) convex|sparse|sphere|manifold|Bregman proj|(arbitrary|general|any) norm"
)
_TIMES = {"t", "k", "n", "s", "T", "K"}
_ROUNDED = (r"\lceil", r"\lfloor")
_COUNTS = ("T", "K", "N", "n", "m", "d")
_WITH_SIGNS = (r"\sqrt", r"\max", r"\min", r"\sup", r"\inf")  # even an equation with one of these needs them
_ESTIMATES = ("g", r"\hat{\nabla}", r"\tilde{\nabla}")
_BARS = (r"\bar", r"\overline")


def side_facts(at: Statement, env: Environment, results: Sequence[Source], context: Context) -> list[Source]:
    found = [*_reasons(at), *_braces(at), *_averages(at, results, context), *_masses(at), *_at_points(at, results)]
    found += islice(repeated(at, context.recurrences(at, env)), _MAX_REASONS)
    found += (members := of_families(at, env, results, context))
    found += islice(_of_gradients(at, results), _MAX_REASONS)
    results = [*results, *(one for one in members if not one.is_custom)]
    heads = (source.formula.sides[0].head for source in results if source.formula.sides)
    defined = {head.name for head in heads if head}
    for given in (
        usual_definitions(at.formula, defined),
        *_of_notation(at, results, defined, context),
        *_of_learning(at, results, context, defined),
    ):
        found += [Source(custom(at, f"{words} in {at.name}"), one) for words, one in islice(given, _MAX_REASONS)]
    found += [
        Source(custom(at, f"{words} in {at.name}"), one) for words, one in of_numbers(at.formula, context.has_nats)
    ]
    uniform = (one for one in context.uniform_bounds(at, env) if at.link.relation != "=" or not is_a_bound(one.formula))
    found += islice(uniform, 2 * _MAX_REASONS)
    if at.link.relation != "=":
        put_in = with_formulas_put_in(at.formula, results)
        found += [
            *_times(at, context),
            *_step_sizes(at, context),
            *_roundings(at, put_in),
            *_norms(at),
            *_counts(at, context),
        ]
        found += _radii(at, context)
        for place, letter, order in context.monotone_sequences(at, env):
            order_in = custom(at, f"the order of the {name_text(letter)} in {place.name}")
            found += [Source(order_in, one) for one in islice(ordered_members(at.formula, letter, order), _MAX_REASONS)]
        found += islice(_extremes(at, context, defined), _MAX_REASONS)
        positive = entropies.inequalities(at.formula) if entropies.has_entropies(at.formula) else ()
        found += [Source(custom(at, "Gibbs' inequality"), with_sides(one)) for one in positive]
        updates = [source.formula for source in results]
        nearer = chain(projections(at.formula, updates), proximal_points(at.formula, updates), conjugates(at.formula))
        nearer = chain(
            nearer,
            terms_of_sums(put_in),
            of_some_arms(at.formula),
            textbook.bounds(at.formula),
        )
        reason = reason_of(at)
        nearer = chain(
            nearer,
            *(
                one(at.formula, reason)
                for one in (markov, hoeffding, hoeffdings_lemma, of_divergences, of_distances, ordered_norms)
            ),
        )
        nearer = chain(nearer, *(sub_gaussian(at.formula, *one) for one in context.tails(at)))
        if r"\|" in at.formula.spelling:
            own = context.hypotheses(at, [at.formula])
            own = own + context.hypotheses(at, [source.formula for source in own if source.formula.sides])
            assumed = [source.formula for source in own if not _IN_A_NORM.search(source.place.display.tail[:80])]
            nearer = chain(nearer, bounded_gradients(at.formula, [*assumed, *updates]))
        if r"\sum" in at.formula.spelling:
            stated = [source.formula for source in context.hypotheses(at, [at.formula])]
            nearer = chain(nearer, weighted_means(at.formula, [*stated, *updates, *named_properties(at, stated)]))
            nearer = chain(nearer, weighted_squares(at.formula, [*stated, *updates]))
        conditions = islice(
            optimality_conditions(at.formula, [one.formula for one in results if _may_be_convex(one)]), _MAX_REASONS
        )
        found += [Source(custom(at, words), one) for words, one in conditions]
        found += islice(_diameters(at, context), _MAX_REASONS)
        found += islice(_of_losses(at, context), 2 * _MAX_REASONS)
        if any(one.text in MEANS for one in at.formula.lexemes):
            bounds = [*results, *context.hypotheses(at, [at.formula])]
            found += islice(at_the_iterates(at, bounds), _MAX_REASONS)
        found += [Source(custom(at, f"{words} in {at.name}"), one) for words, one in islice(nearer, _MAX_REASONS)]
        found += [Source(custom(at, words), one) for words, one in islice(dual_pairs(at.formula), _MAX_REASONS)]
    elif any(lexeme.text == r"\sqrt" for lexeme in at.formula.lexemes):  # an equation between roots needs signs too
        found += _counts(at, context)
    return [source for source in found if not _is_being_proved(source, at, context)]


def _may_be_convex(source: Source) -> bool:
    display = source.place.display
    return not _NOT_CONVEX.search(display.gap[-_NEARBY:] + display.lead[-_NEARBY:] + display.tail[:_NEARBY])


def _of_gradients(at: Statement, results: Sequence[Source]) -> Iterator[Source]:
    for source in results if r"\nabla" in at.formula.spelling else ():
        place = custom(at, f"the gradient of {source.place.name}")
        yield from (Source(place, one) for one in gradients_of_a_sum(at.formula, source.formula))


def _of_losses(at: Statement, context: Context) -> Iterator[Source]:
    if at.formula.usage.called and not context.with_formulas(at):
        mirrors = (parse(found[1]) for found in BREGMAN.finditer(at.formula.spelling))
        stated = context.hypotheses(at, [at.formula, *mirrors])
        named = (Source(custom(at, f"the reason given for {at.name}"), one) for one in named_properties(at, []))
        least = context.least_values(at)
        found = chain(of_sampled_losses(at.formula, [*stated, *named]), of_function_classes(at.formula, stated, least))
        yield from (Source(custom(at, words), one) for words, one in found)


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
    sums, cited = with_deltas(step), (one.place.display.lead[-_NEARBY:] for one in results if one.is_cited)
    return [
        chain(of_densities(sums), of_calculus(sums), of_indicators(sums), of_norms(sums)),
        importance_weights(step, [(source.place.name, source.formula) for source in results]),
        laws_of_chance(step),
        of_any_norm(step),
        chain(of_events(step, rates), truncated_logarithms(step)),
        formulas_of_densities(step, [source.formula for source in results[:_MAX_REASONS]]),
        moments(step, given),
        written_out(step),
        chain(of_spectra(step), eigenvectors(step, context.eigenvectors(at))),
        _beside_hypotheses(at, context),
        elliptical_potentials(step, [source.formula for source in results]),
        chain(of_p_norms(step), marginal_of_gaussians(step)),
        independence(step, " ".join([reason_of(at), at.display.lead[-_NEARBY:], *cited])),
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
        for point in islice(points, _MAX_REASONS):
            text = " ".join(one.text + point * (one.kind == "NAME" and one.text in functions) for one in lexemes)
            yield Source(source.place, with_sides(parse(text)))


def _masses(at: Statement) -> Iterator[Source]:
    for formula in islice(masses(at.formula), _MAX_REASONS) if may_weigh(at.formula) else ():
        yield Source(custom(at, f"the law of a mean in {at.name}"), with_sides(formula))


def _radii(at: Statement, context: Context) -> Iterator[Source]:
    """The B of ‖w‖ ≤ B is not negative."""
    for name in at.formula.mentions:
        if (first := context.radii.get((at.part, name))) and first.position <= at.position:
            place = custom(at, f"the use of {name_text(name)} as a bound on a norm in {first.name}")
            yield Source(place, with_sides(parse(rf"{name} \geq 0")))


def _extremes(at: Statement, context: Context, defined: set[str]) -> Iterator[Source]:
    for name, formula in extreme_members(at.formula):
        if name not in defined and not context.is_given(name):
            yield Source(custom(at, f"the use of {name_text(name)} for an extreme member in {at.name}"), formula)


def usual_facts(at: Statement, context: Context) -> Iterator[Source]:
    """The usual signs of constants, and what is usual of an optimum. They may confirm a step, and excuse no error."""
    if at.formula.fault:
        return
    has_signs = at.link.relation != "=" or any(one.text in _WITH_SIGNS for one in at.formula.lexemes)
    has_signs = has_signs or r"^{\infty}" in at.formula.spelling  # a series has to converge
    if at.link.relation != "=":
        for letter, fact in islice(textbook.counts(at.formula), _MAX_REASONS):
            yield Source(custom(at, f"the use of {letter} as a count in {at.name}"), fact)
        for letter, fact in islice(textbook.probabilities(at.formula), _MAX_REASONS):
            yield Source(custom(at, f"the use of {name_text(letter)} for probabilities in {at.name}"), fact)
        for fact in islice(textbook.rates(at.formula), _MAX_REASONS):
            yield Source(custom(at, f"the use of (1 − x)ᵗ for a rate that is not negative in {at.name}"), fact)
    for letter, fact in islice(textbook.totals_of_counts(at.formula), _MAX_REASONS):
        yield Source(custom(at, f"the use of {letter} as a count of draws in {at.name}"), fact)
    yield from (Source(custom(at, words), fact) for words, fact in context.on_optima(at))
    for name in at.formula.mentions if has_signs else ():
        for words, bounds in context.usual_bounds(name, at):
            place = custom(at, f"the use of {name_text(name)} {words}")
            yield from (Source(place, with_sides(parse(f"{name} {bound}"))) for bound in bounds)


def _diameters(at: Statement, context: Context) -> Iterator[Source]:
    for name in at.formula.mentions if len(context.diameters) == 1 else ():
        if (note := context.diameters.get(name)) and note.position <= at.position:
            place = custom(at, f"the use of {name_text(name)} as a diameter in {note.name}")
            yield from (Source(place, formula) for formula in within_a_set(at.formula, name))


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


def _step_sizes(at: Statement, context: Context) -> Iterator[Source]:
    """The η of an update x − η∇f(x) is positive."""
    for name in at.formula.mentions:
        if update := context.updates.get(name.partition("_")[0]):
            yield Source(
                custom(at, f"the use of {name_text(name)} as a step size in {update.name}"), parse(f"{name} > 0")
            )


def _roundings(at: Statement, step: Formula) -> Iterator[Source]:
    groups = (node for node in nodes_in(step.tree) if node.is_group(*_ROUNDED) and not node.scripts)
    for node in islice(groups, _MAX_REASONS):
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


def _reasons(at: Statement) -> Iterator[Source]:
    """As in "(since ‖x‖ ≤ R)" beside the row."""
    place = custom(at, f"the reason given on line {at.link.row.place.line}")
    for formula in map(with_sides, at.link.cited[:_MAX_REASONS]):
        if formula.sides and formula.sides[1].text in (DEFINES, *[r"\doteq"] * at.display.has_defining_dots):
            formula = related(formula.sides[0], formula.sides[1]._replace(text="="), formula.sides[2])
        if formula.sides and formula.sides[1].text in FACTS and _has_other_sides(formula, at):
            yield Source(place, formula, is_cited=True)


def _times(at: Statement, context: Context) -> Iterator[Source]:
    """The t of x_t counts from 0."""
    usage = at.formula.usage
    for letter in sorted(_TIMES & usage.bare - usage.sizes - usage.indices):
        if first := context.times.get((at.part, letter)):
            yield Source(custom(at, f"the use of {letter} as an index in {first.name}"), parse(rf"{letter} \geq 0"))


def _counts(at: Statement, context: Context) -> Iterator[Source]:
    """The T up to which the document sums is at least 1."""
    usage = at.formula.usage
    for letter in sorted(usage.bare - usage.sizes - usage.indices):
        if (first := context.counts.get(letter)) and first.position < at.position and letter in _COUNTS:
            yield Source(
                custom(at, f"the use of {letter} as a count in {first.name}"), with_sides(parse(rf"{letter} \geq 1"))
            )
