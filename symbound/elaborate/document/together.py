"""A step read together with what the document has said, so that a letter has one shape in all of them."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from symbound.elaborate.document.record import Source
from symbound.elaborate.document.unnamed_sizes import namings, resized, with_names
from symbound.elaborate.notation.weighted_means import may_weigh
from symbound.elaborate.reading import BadHypothesis, Reading
from symbound.elaborate.scope import Scope
from symbound.errors import Unread
from symbound.kernel.terms import SCALAR, Fact, subterms
from symbound.syntax.alphabet import core, is_bold, is_capital
from symbound.syntax.binding import variables_of, variables_of_derivatives
from symbound.syntax.bracketing import with_long_extrema, with_long_sums
from symbound.syntax.entropies import has_entropies, with_joint_entropies
from symbound.syntax.formulas import Formula
from symbound.syntax.index_sets import differentiated_member, with_deltas, with_member_apart, with_whole_ranges
from symbound.syntax.iterates import as_iterates, possible_iterates
from symbound.syntax.lexemes import descendants, is_word, spell
from symbound.syntax.mean_spellings import with_means_of_events, with_one_mean, with_probabilities, with_unions
from symbound.syntax.operators import HOLE
from symbound.syntax.respelling import (
    in_two_weights,
    only_inner_product,
    with_greek_operators,
    with_means,
    with_partials,
    with_suprema,
    with_usual_divisors,
    with_usual_logarithms,
    without_bold,
    without_space,
)
from symbound.syntax.trees import nodes_in
from symbound.syntax.usage import Usage
from symbound.verdict import Premise

_STEADY = "the use of what does not show the variable as a constant"
_NEVER_FACTORS = ("E", "N", "f", "p", "q", r"\ell", r"\Gamma", r"\Omega", r"\Theta")


class Together(NamedTuple):
    """None of the document's definitions is written out in the step: each is one of the results."""

    reading: Reading
    hypotheses: dict[Premise, Source]
    results: list[tuple[Source, Reading]]
    beside: list[Reading | None]  # the further formulas that were asked for
    declarations: list[Source]  # the hypotheses that give only a shape
    counts: dict[str, Source]  # the letters that are whole numbers only since a result sums up to them
    custom: str = ""  # that the reading rests on, so that the step only follows


class _Sense(NamedTuple):
    usage: Usage
    formulas: Sequence[Formula]
    custom: str = ""


def readings_in_context(
    scope: Scope,
    step: Formula,
    beside: Sequence[Formula],
    hypotheses: Sequence[Source],
    results: Sequence[Source],
    functions: Set[str],
    variables: Set[str],
) -> Iterator[Together]:
    """`functions` are those that the document defines, and `variables` the constants that it takes for letters."""
    results = [source._replace(is_firm=source.is_firm and not _is_generalised(source, step)) for source in results]
    results, hypotheses = (list(map(_as_usually_meant, sources)) for sources in (results, hypotheses))
    counts = {size: source for source in reversed(results) for size in source.formula.usage.sizes}
    counts = {size: source for size, source in counts.items() if size in step.usage.bare - step.usage.sizes}
    formulas = [step, *beside, *(source.formula for source in results)]
    factors = _may_be_factors([step, *beside]) - functions
    own_usage = step.usage
    usual = Usage(
        bare=own_usage.bare,
        indices=own_usage.indices,
        sizes=own_usage.sizes | set(counts),
        subscripted=own_usage.subscripted | _summed_families(step, formulas),
        counted=own_usage.counted,
        variables=set(variables),
        factors=_values_of(step, formulas) & factors,
    )
    for own in dict.fromkeys((tuple(hypotheses), tuple(source for source in hypotheses if source.is_firm), ())):
        with_hypotheses, premises, declarations = _assuming(scope, own, step)
        seen: list[tuple[Fact, ...]] = []
        for senses, respelled, custom in _senses(with_hypotheses, formulas, usual, factors, functions, seen):
            with suppress(Unread):
                for first, *others in _with_widest_shapes(with_hypotheses, respelled, senses):
                    if first and first.facts not in seen:
                        seen.append(first.facts)
                        read = [(one, fact) for one, fact in zip(results, others[len(beside) :], strict=True) if fact]
                        yield (
                            one := Together(first, premises, read, others[: len(beside)], declarations, counts, custom)
                        )
                        yield from (_with_sizes(one, names) for names in namings(first.facts, step))
        if seen:
            return


def _as_usually_meant(source: Source) -> Source:
    formula = with_usual_divisors(with_usual_logarithms(source.formula))
    return source if formula is source.formula else source._replace(formula=formula, is_firm=False)


def _values_of(step: Formula, formulas: Sequence[Formula]) -> set[str]:
    """The μ that a step only multiplies by is a factor in the 2μ(f(x) − f*) of a result."""
    own = (name for name in step.usage.bare if f"{name}(" not in step.spelling)
    return {name for name in own if not any(name in one.usage.called for one in formulas)}


def _summed_families(step: Formula, formulas: Sequence[Formula]) -> set[tuple[str, str]]:
    """The u₁ of a step that sums over t is a member of the uₜ of a result."""
    times = step.usage.indices & {"t", "k"}
    return {(name, time) for one in formulas for name, time in one.usage.subscripted if time in times}


def _with_sizes(one: Together, names: Mapping[str, str]) -> Together:
    return one._replace(
        reading=with_names(one.reading, names),
        hypotheses={p._replace(fact=resized(p.fact, names)): source for p, source in one.hypotheses.items()},
        results=[(source, with_names(reading, names)) for source, reading in one.results],
        beside=[reading and with_names(reading, names) for reading in one.beside],
    )


def _senses(
    scope: Scope,
    formulas: Sequence[Formula],
    usual: Usage,
    factors: Set[str],
    functions: Set[str],
    seen: Sequence[Sequence[Fact]],
) -> Iterator[_Sense]:
    """The readings that are worth a try, given those that were `seen`. The letters keep the step's roles in each."""
    step = formulas[0]
    yield _Sense(usual, formulas)
    # Names before brackets as factors, the document's own E(..), αᵏ as α⁽ᵏ⁾, and products that end early.
    iterates = frozenset(one for one in possible_iterates(step) if not scope.is_declared(one[0]))
    products = {lexeme.text for lexeme in step.lexemes} & {r"\prod"}
    if not seen or "E" in functions or _calls_any(seen[0], factors) or iterates or products:
        respelled = [as_iterates(one, iterates & possible_iterates(one)) if iterates else one for one in formulas]
        yield _Sense(replace(usual, factors=set(factors), functions=set(functions), short_products=products), respelled)
    if "E" in step.usage.called - functions and "E[" not in step.spelling:
        yield _Sense(replace(usual, functions={*functions, "E"}), formulas, "the use of E for a function")
    if may_weigh(step):
        yield _Sense(replace(usual, weighed=(step.tree,), variables=usual.variables | _laws_in(step)), formulas)
    if families := _called_with_other_scripts(formulas):
        yield _Sense(replace(usual, parametrised=families, variables={r"\pi"}), formulas)
    if with_long_sums(step) is not step:
        yield _Sense(usual, list(map(with_long_sums, formulas)))
    if (beside := _beside_their_iterates(step)) or with_long_extrema(step) is not step:
        yield _Sense(replace(usual, iterates=beside), list(map(with_long_extrema, formulas)))
    if (as_means := with_means(with_suprema(step, step))) is not step:
        respelled = [with_means(with_suprema(one, step)) for one in formulas]
        custom = "the use of a sum's weights as a law" * (with_means(step) is not step)
        yield _Sense(replace(usual, bare=as_means.usage.bare, indices=as_means.usage.indices), respelled, custom)
    if with_means_of_events(step) is not step:
        yield _Sense(
            usual, list(map(with_means_of_events, formulas)), "the use of a joint law for one draw after another"
        )
    if (united := with_unions(step, step)) is not step:
        senses = replace(usual, summed_sets=step.usage.summed_sets, sizes=usual.sizes | united.usage.sizes)
        yield _Sense(senses, [united, *formulas[1:]], "the meaning of a supremum")
    if (alike := with_one_mean(step)) is not step:
        yield _Sense(usual, [alike, *formulas[1:]], "the use of two subscripts for one mean")
    if with_probabilities(step) is not step:
        yield _Sense(usual, list(map(with_probabilities, formulas)), "the use of a letter before an event for a law")
    if with_greek_operators(step, usual.indices) is not step:
        respelled = [with_greek_operators(one, usual.indices) for one in formulas]
        yield _Sense(replace(usual, short_products={r"\prod"}), respelled, "the use of Σ and Π for sums and products")
    if (whole := with_whole_ranges(step, step)) is not step:
        senses = replace(usual, indices=whole.usage.indices, subscripted=usual.subscripted | whole.usage.subscripted)
        yield _Sense(senses, [with_whole_ranges(one, step) for one in formulas], "the usual meaning of the ranges")
    if has_entropies(step) and functions.isdisjoint(("H", "h", "I")):
        respelled = [with_joint_entropies(one, step) for one in formulas]
        yield _Sense(usual, respelled, "the meaning of entropy and mutual information")
    if variables := variables_of_derivatives(step):
        yield from _held_still(scope, formulas, replace(usual, factors=set(factors), steady=variables))
    if with_deltas(step) is not step:
        yield _Sense(usual, list(map(with_deltas, formulas)), "the use of δ for Kronecker's delta")
    for index in sorted(usual.indices & {"i", "j"}) if re.search(r"\\nabla(?!_)", step.spelling) else ():
        if with_partials(step, index) is not step:
            respelled = [with_partials(one, index) for one in formulas]
            yield _Sense(usual, respelled, "the use of ∇ with an index for a partial derivative")
    if times := _shifted_times(step):
        yield _Sense(replace(usual, sizes=usual.sizes | times), formulas, f"the use of {min(times)} as a count")
    if space := only_inner_product(step):
        respelled = [without_space(one, space) for one in formulas]
        yield _Sense(usual, respelled, "the use of one inner product and its norm throughout")
    if bold := in_two_weights(formulas[:1]):
        custom = "the use of one letter both bold and plain"
        plain = [without_bold(one, bold) for one in formulas]
        yield _Sense(replace(usual, bare=plain[0].usage.bare, subscripted=plain[0].usage.subscripted), plain, custom)


def _held_still(scope: Scope, formulas: Sequence[Formula], usage: Usage) -> Iterator[_Sense]:
    """Under ∂/∂wⱼ the other members of w are constants. A w that stands whole is not."""
    own = formulas[0].usage
    names = own.bare | {name for name, _ in own.subscripted} | set(formulas[0].mentions)
    stems = {name.partition("_")[0] for name in usage.steady}
    if any(core(name) in map(core, stems) and name.partition("_")[0] not in stems for name in names):
        return  # w̄ or a bold w moves with wⱼ
    if (member := differentiated_member(formulas[0])) is None:
        if any(name.partition("_")[0] in usage.steady and name not in usage.steady for name in names):
            return
        yield _Sense(usage, formulas, _STEADY)
    elif not scope.is_declared(member[0]):
        usage = replace(usage, steady=set()) if member[0] in usage.bare else usage
        yield _Sense(usage, [with_member_apart(one, *member) for one in formulas], _STEADY)


def _shifted_times(step: Formula) -> set[str]:
    """The t of a subscript t + k, where a sum runs over k."""
    usage = step.usage
    scripts = (one.inner for one in step.lexemes if one.kind == "SUB" and any(x.kind == "SIGN" for x in one.inner))
    sums = (names for inner in scripts if (names := {x.text for x in inner if x.kind == "NAME"}) & usage.indices)
    return set[str]().union(*sums) & {"t", "n"} - usage.indices - usage.sizes


def _laws_in(step: Formula) -> set[str]:
    """The π of a mean over h ∼ π, or of KL(ρ ‖ π), is no number."""
    marks = (one for before, one in pairwise(descendants(step.lexemes)) if before.text in (r"\sim", r"\|"))
    return {one.text for one in marks} & {r"\pi"}


def _beside_their_iterates(step: Formula) -> set[str]:
    """The x of minₓ ‖x − xₜ‖, of which xₜ is then no entry."""
    signs = (node for node in nodes_in(step.tree) if node.kind == "OPERATOR" and node.text != r"\sum")
    bound = {name for sign in signs for name in variables_of(sign)}
    is_a_point = bool(step.usage.transposed) or any(one.text in (r"\|", r"\langle") for one in step.lexemes)
    timed = (name for name, letter in step.usage.subscripted if letter in "tk" or is_a_point)
    return bound.intersection(timed)


def _called_with_other_scripts(formulas: Sequence[Formula]) -> set[str]:
    """The V of a step with V_y(z), beside a result on V_x(y). Q(s, a) too may be one function, and no density."""
    own, others = formulas[0].usage.scripted, {call for one in formulas[1:] for call in one.usage.scripted}
    found = {letter for letter, name in own for other, theirs in others if letter == other and name != theirs}
    return found | ({"Q"} & formulas[0].usage.called & {name for one in formulas[1:] for name in one.usage.called})


def _is_generalised(source: Source, step: Formula) -> bool:
    """Whether it is taken for all values of a letter that the step sums over."""
    usage = source.formula.usage
    free = {letter for _, letter in usage.subscripted | usage.counted} | usage.bare
    return bool(free & step.usage.indices - usage.indices - usage.sizes - {"i", "j"})


def _with_widest_shapes(scope: Scope, formulas: Sequence[Formula], senses: Usage) -> Iterator[list[Reading | None]]:
    """If results would make a scalar of a letter that looks like a vector in the step, first go without those."""
    readings = scope.together(formulas, senses)
    alone = scope.together(formulas[:1], senses)[0] if readings[0] and any(readings[1:]) else None
    if alone and readings[0] and _is_narrower(readings[0], alone):
        pairs = {
            k: scope.together([formulas[0], formulas[k]], senses)[0] for k in range(1, len(formulas)) if readings[k]
        }
        kept = [0, *(k for k, reading in pairs.items() if reading and not _is_narrower(reading, alone))]
        wide = dict(zip(kept, scope.together([formulas[k] for k in kept], senses), strict=True))
        yield [wide.get(k) for k in range(len(formulas))]
    elif alone and readings[0] and (scalars := _made_square(readings[0], alone)):
        plain = scope.together(formulas, senses, scalars)
        readings = plain if plain[0] else readings
    if alone and readings[0] and _made_square(readings[0], alone):
        yield [alone, *[None] * len(formulas[1:])]
    yield readings


def _is_narrower(reading: Reading, other: Reading) -> bool:
    vectors = {key for key, shape in other.shapes.items() if shape != SCALAR and not is_capital(key)}
    return any(reading.shapes.get(key) == SCALAR for key in vectors)


def _made_square(reading: Reading, alone: Reading) -> list[str]:
    """The small letters that are matrices only because a result gives their formula a capital name, as L = a + b."""
    scalars = (key for key, shape in alone.shapes.items() if shape == SCALAR and not is_capital(key))
    return [key for key in scalars if (shape := reading.shapes.get(key, SCALAR))[0] == shape[1] != 1]


def _calls_any(facts: Sequence[Fact], names: Set[str]) -> bool:
    parts = subterms(*(side for fact in facts for side in fact[1:]))
    starts = (HOLE, *(name.partition("_")[0] for name in names))
    return bool(names) and any(part.op == "apply" and part.args and part.data.startswith(starts) for part in parts)


def _assuming(
    scope: Scope, hypotheses: Sequence[Source], step: Formula
) -> tuple[Scope, dict[Premise, Source], list[Source]]:
    """A norm is read as weighted only once its matrix has a shape, so the hypotheses with one come second."""
    later = [source for source in hypotheses if _has_a_weight(source.formula)]
    scope, premises, declarations = _with_readable(scope, [one for one in hypotheses if one not in later], step)
    scope, more, further = _with_readable(scope, later, step)
    return scope, premises | more, declarations + further


def _has_a_weight(formula: Formula) -> bool:
    scripts = (after for bar, after in pairwise(formula.lexemes) if bar.text == r"\|" and after.kind == "SUB")
    return any(script.inner and is_capital(script.inner[0].text) and script.inner[0].text != "F" for script in scripts)


def _with_readable(
    scope: Scope, hypotheses: Sequence[Source], step: Formula
) -> tuple[Scope, dict[Premise, Source], list[Source]]:
    """With those that can be read, and that fit the ones before them."""
    sources = {source.formula.written: source for source in reversed(hypotheses)}
    while sources:
        try:
            scope, premises = scope.given([source.formula for source in reversed(sources.values())], [step])
        except Unread as error:
            blamed = error.hypothesis if isinstance(error, BadHypothesis) else None
            key = blamed.written if blamed and blamed.written in sources else next(iter(sources))
            del sources[_outdated_shape(scope, sources[key], sources, step) or key]
            continue
        owners = {premise: sources[premise.name] for premise in premises if premise.name in sources}
        return scope, owners, [source for source in sources.values() if source not in owners.values()]
    return scope, {}, []


def _outdated_shape(scope: Scope, misfit: Source, sources: Mapping[str, Source], step: Formula) -> str:
    """A ≻ 0 takes the place of an A ∈ ℝ^{m×n} that stands before an earlier display."""
    for key, (place, formula, *_) in sources.items():
        is_earlier = place.display_number < misfit.place.display_number
        if (
            is_earlier
            and formula.sides
            and formula.sides[2].is_whole_space
            and formula.sides[0].spelling == spell(misfit.formula.lexemes[: len(formula.sides[0].lexemes)])
        ):
            with suppress(Unread):
                scope.given([misfit.formula], [step])
                return key
    return ""


def _may_be_factors(formulas: Sequence[Formula]) -> frozenset[str]:
    """The names that stand before a bracket that could be a factor, and before none that could not."""
    before = {name for formula in formulas for name in formula.mentions if not is_word(name) and name[-1] not in ")]|"}
    before = {name for name in before if is_bold(name) or core(name) not in _NEVER_FACTORS}
    return frozenset(before.difference(*(formula.usage.called for formula in formulas)))
