"""The ways in which the notation of a step may be meant, in the order in which they are tried."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from symbound.elaborate.document.usual_signs import in_scalar_functions, likely_numbers
from symbound.elaborate.notation.weighted_means import may_weigh
from symbound.elaborate.scope import Scope
from symbound.kernel.terms import SCALAR, Fact, Shape, Term, subterms
from symbound.printing import name_text
from symbound.syntax.alphabet import core, is_bold
from symbound.syntax.binding import variables_of, variables_of_derivatives
from symbound.syntax.bracketing import with_long_extrema, with_long_sums
from symbound.syntax.entropies import has_entropies, with_joint_entropies
from symbound.syntax.formulas import Formula
from symbound.syntax.index_sets import differentiated_member, with_deltas, with_member_apart, with_whole_ranges
from symbound.syntax.iterates import as_iterates, possible_iterates
from symbound.syntax.lexemes import descendants
from symbound.syntax.mean_spellings import (
    holds_a_function_still,
    with_laws_as_means,
    with_means_inside,
    with_means_of_events,
    with_one_drawn_letter,
    with_one_mean,
    with_probabilities,
    with_unions,
    with_values_in_means,
)
from symbound.syntax.members import with_inner_products_as_sums
from symbound.syntax.operators import HOLE
from symbound.syntax.respelling import (
    in_two_weights,
    only_inner_product,
    with_entries_of_transposes,
    with_greek_operators,
    with_log_likelihood,
    with_logarithms_of_averages,
    with_means,
    with_partials,
    with_powers_of_values,
    with_suprema,
    without_bold,
    without_space,
)
from symbound.syntax.trees import nodes_in
from symbound.syntax.usage import Usage

AS_AN_ENTRY = "the use of two subscripts for an entry"
# For a letter that stands nowhere but before a bracket.
_MORE_OFTEN_FUNCTIONS = (*"ghkF", r"\sigma", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Psi")
_MORE_OFTEN_FACTORS = (*"abcmnABCLMNPUWX", r"\eta", r"\alpha", r"\beta", r"\gamma", r"\lambda", r"\mu", r"\tau")
_STEADY = "the use of what does not show the variable as a constant"
_BOUNDS_A_MEAN = re.compile(r"\\mathbb\{E\}.*\\leq")
_OF_MATRICES = re.compile(r"\\\|(\^\{2\})?_\{[^2]|\{tr\}|\\det|\^\{-1\}|[XYZ]\^\{2\}")


class Sense(NamedTuple):
    usage: Usage
    formulas: Sequence[Formula]
    custom: str = ""
    shapes: Mapping[str, Shape] | None = None  # in place of those that would be guessed


def other_senses(
    scope: Scope,
    formulas: Sequence[Formula],
    usual: Usage,
    factors: Set[str],
    functions: Set[str],
    seen: Sequence[Sequence[Fact]],
) -> Iterator[Sense]:
    """The readings that are worth a try, given those that were `seen`. The letters keep the step's roles in each."""
    step = formulas[0]
    yield Sense(usual, formulas)
    unseen = {x for x in factors if not scope.is_declared(x) and not any(x in one.usage.bare for one in formulas)}
    factors = factors - {name for name in unseen if core(name) in _MORE_OFTEN_FUNCTIONS}
    unsure = sorted(name for name in unseen & factors if core(name) not in _MORE_OFTEN_FACTORS)
    unsure = [name for name in unsure if name in step.mentions and not is_bold(name)]
    # Names before brackets as factors, the document's own E(..), αᵏ as α⁽ᵏ⁾, and products that end early.
    iterates = frozenset(one for one in possible_iterates(step) if not scope.is_declared(one[0]))
    products = {lexeme.text for lexeme in step.lexemes} & {r"\prod"}
    if not seen or "E" in functions or _calls_any(seen[0], factors) or iterates or products:
        respelled = [as_iterates(one, iterates & possible_iterates(one)) if iterates else one for one in formulas]
        senses = replace(usual, factors=set(factors), functions=set(functions), short_products=products)
        yield Sense(senses, respelled, f"the use of {name_text(unsure[0])} for a factor" if unsure else "")
    if (numbers := [*likely_numbers(step), *_with_any_scripts(in_scalar_functions(step), seen)]) and (
        arrays := _arrays_among(numbers, seen)
    ):
        words = f"the use of {name_text(min(arrays))} for a number"
        yield Sense(replace(usual, factors=set(factors)), formulas, words, dict.fromkeys(numbers, SCALAR))
    if vectors := sorted(_arrays_among(_random_vectors(step), seen)):
        words = f"the use of {vectors[0]} for a vector"
        yield Sense(usual, formulas, words, dict.fromkeys(vectors, (f"n_{{{vectors[0]}}}", 1)))
    if "E" in step.usage.called - functions and "E[" not in step.spelling:
        yield Sense(replace(usual, functions={*functions, "E"}), formulas, "the use of E for a function")
    if may_weigh(step):
        yield Sense(replace(usual, weighed=(step.tree,), variables=usual.variables | _laws_in(step)), formulas)
    if families := _called_with_other_scripts(formulas):
        yield Sense(replace(usual, parametrised=families, variables={r"\pi"}), formulas)
    yield from _of_reach(formulas, usual)
    yield from _of_means(formulas, usual)
    yield from _of_ranges(formulas, usual)
    if has_entropies(step) and functions.isdisjoint(("H", "h", "I")):
        respelled = [with_joint_entropies(one, step) for one in formulas]
        yield Sense(usual, respelled, "the meaning of entropy and mutual information")
    if variables := variables_of_derivatives(step):
        yield from _held_still(scope, formulas, replace(usual, factors=set(factors), steady=variables))
    yield from _of_scripts_and_fonts(formulas, usual)


def _of_reach(formulas: Sequence[Formula], usual: Usage) -> Iterator[Sense]:
    step = formulas[0]
    if with_long_sums(step) is not step:
        yield Sense(usual, list(map(with_long_sums, formulas)))
    if (beside := _beside_their_iterates(step)) or with_long_extrema(step) is not step:
        yield Sense(replace(usual, iterates=beside), list(map(with_long_extrema, formulas)))
    if (averages := list(map(with_logarithms_of_averages, formulas))) != list(formulas):
        yield Sense(usual, averages, "the use of log (1/n) Σ for the logarithm of an average")
    if (logarithmic := with_log_likelihood(step)) is not step:
        respelled = list(map(with_long_extrema, [logarithmic, *formulas[1:]]))
        yield Sense(usual, respelled, "the use of a density that is positive")


def _of_means(formulas: Sequence[Formula], usual: Usage) -> Iterator[Sense]:
    step = formulas[0]
    if (as_means := with_means(with_suprema(step, step))) is not step:
        respelled = [with_means(with_suprema(one, step)) for one in formulas]
        custom = "the use of a sum's weights as a law" * (with_means(step) is not step)
        yield Sense(replace(usual, bare=as_means.usage.bare, indices=as_means.usage.indices), respelled, custom)
    if (averaged := with_laws_as_means(step)) is not step and not holds_a_function_still(averaged):
        senses = replace(usual, bare=averaged.usage.bare, variables=usual.variables | _laws_in(averaged) | {r"\pi"})
        yield Sense(senses, list(map(with_laws_as_means, formulas)), "the use of a measure of mass 1")
    if with_means_of_events(step) is not step:
        yield Sense(
            usual, list(map(with_means_of_events, formulas)), "the use of a joint law for one draw after another"
        )
    if (united := with_unions(step, step)) is not step:
        senses = replace(usual, summed_sets=step.usage.summed_sets, sizes=usual.sizes | united.usage.sizes)
        yield Sense(senses, [united, *formulas[1:]], "the meaning of a supremum")
    if (alike := with_one_mean(step)) is not step:
        yield Sense(usual, [alike, *formulas[1:]], "the use of two subscripts for one mean")
    if (renamed := with_one_drawn_letter(step)) is not step:
        yield Sense(
            replace(usual, subscripted=renamed.usage.subscripted),
            [renamed, *formulas[1:]],
            "the use of two letters for one draw",
        )
    is_bounded = any(_BOUNDS_A_MEAN.match(one.spelling) and r"\sum" not in one.spelling for one in formulas[1:])
    if is_bounded and (inside := with_means_inside(step)) is not step:
        yield Sense(usual, [inside, *formulas[1:]], "the exchange of a mean and a sum of fixed length")
    if with_probabilities(step) is not step:
        yield Sense(usual, list(map(with_probabilities, formulas)), "the use of a letter before an event for a law")


def _of_ranges(formulas: Sequence[Formula], usual: Usage) -> Iterator[Sense]:
    step = formulas[0]
    if with_greek_operators(step, usual.indices) is not step:
        respelled = [with_greek_operators(one, usual.indices) for one in formulas]
        yield Sense(replace(usual, short_products={r"\prod"}), respelled, "the use of Σ and Π for sums and products")
    if (whole := with_whole_ranges(step, step)) is not step:
        senses = replace(usual, indices=whole.usage.indices, subscripted=usual.subscripted | whole.usage.subscripted)
        yield Sense(senses, [with_whole_ranges(one, step) for one in formulas], "the usual meaning of the ranges")
    if (summed := with_inner_products_as_sums(step, step)) is not step:
        senses = replace(usual, bare=summed.usage.bare, subscripted=usual.subscripted | summed.usage.subscripted)
        respelled = [with_inner_products_as_sums(one, step) for one in formulas]
        yield Sense(senses, respelled, "the use of a sum over all the entries of a vector")


def _of_scripts_and_fonts(formulas: Sequence[Formula], usual: Usage) -> Iterator[Sense]:
    step = formulas[0]
    if (raised := with_powers_of_values(step)) is not step:
        senses = replace(usual, bare=raised.usage.bare)
        yield Sense(senses, list(map(with_powers_of_values, formulas)), "the use of f²(x) for the square of f(x)")
    if with_deltas(step) is not step:
        yield Sense(usual, list(map(with_deltas, formulas)), "the use of δ for Kronecker's delta")
    for index in sorted(usual.indices & {"i", "j"}) if re.search(r"\\nabla(?!_)", step.spelling) else ():
        if with_partials(step, index) is not step:
            respelled = [with_partials(one, index) for one in formulas]
            yield Sense(usual, respelled, "the use of ∇ with an index for a partial derivative")
    if times := _shifted_times(step):
        yield Sense(replace(usual, sizes=usual.sizes | times), formulas, f"the use of {min(times)} as a count")
    if space := only_inner_product(step):
        respelled = [without_space(one, space) for one in formulas]
        yield Sense(usual, respelled, "the use of one inner product and its norm throughout")
    if (turned := with_entries_of_transposes(step)) is not step:
        senses = replace(usual, bare=turned.usage.bare, subscripted=turned.usage.subscripted)
        yield Sense(senses, [turned, *formulas[1:]], AS_AN_ENTRY)
    if (at_values := with_values_in_means(step)) is not step:
        senses = replace(usual, weighed=(at_values.tree,), bare=at_values.usage.bare)
        yield Sense(senses, [at_values, *formulas[1:]], "the use of a capital for the variable of a density")
    if bold := in_two_weights(formulas[:1]):
        custom = "the use of one letter both bold and plain"
        plain = [without_bold(one, bold) for one in formulas]
        yield Sense(replace(usual, bare=plain[0].usage.bare, subscripted=plain[0].usage.subscripted), plain, custom)


def _random_vectors(step: Formula) -> list[str]:
    """The X of 𝔼‖X‖², if the step has no sign of a matrix."""
    is_plain = r"\mathbb{E}" in step.spelling and r"\|" in step.spelling and not _OF_MATRICES.search(step.spelling)
    return [name for name in ("X", "Y", "Z") if is_plain and name in step.usage.bare]


def _arrays_among(names: Sequence[str], seen: Sequence[Sequence[Fact]]) -> set[str]:
    return {letter.data for letter in _letters(seen) if letter.shape != SCALAR} & set(names)


def _letters(seen: Sequence[Sequence[Fact]]) -> Iterator[Term]:
    parts = subterms(*(side for facts in seen for fact in facts for side in fact[1:]))
    return (part for part in parts if part.op in ("symbol", "item", "apply"))


def _with_any_scripts(letters: Set[str], seen: Sequence[Sequence[Fact]]) -> list[str]:
    return [one.data for one in _letters(seen) if re.split("[_^]", one.data)[0] in letters] if letters else []


def _held_still(scope: Scope, formulas: Sequence[Formula], usage: Usage) -> Iterator[Sense]:
    """Under ∂/∂wⱼ the other members of w are constants. A w that stands whole is not."""
    own = formulas[0].usage
    names = own.bare | {name for name, _ in own.subscripted} | set(formulas[0].mentions)
    stems = {name.partition("_")[0] for name in usage.steady}
    if any(core(name) in map(core, stems) and name.partition("_")[0] not in stems for name in names):
        return  # w̄ or a bold w moves with wⱼ
    if (member := differentiated_member(formulas[0])) is None:
        if any(name.partition("_")[0] in usage.steady and name not in usage.steady for name in names):
            return
        yield Sense(usage, formulas, _STEADY)
    elif not scope.is_declared(member[0]):
        usage = replace(usage, steady=set()) if member[0] in usage.bare else usage
        yield Sense(usage, [with_member_apart(one, *member) for one in formulas], _STEADY)


def _shifted_times(step: Formula) -> set[str]:
    """The t of a subscript t + k, where a sum runs over k, or of a superscript in brackets."""
    usage = step.usage
    scripts = (one.inner for one in step.lexemes if one.kind == "SUB" and any(x.kind == "SIGN" for x in one.inner))
    sums = (names for inner in scripts if (names := {x.text for x in inner if x.kind == "NAME"}) & usage.indices)
    counts = {letter for _, letter in usage.counted} & usage.bare  # as in ρᵗ x⁽ᵗ⁾
    return counts.union(*sums) & {"t", "n"} - usage.indices - usage.sizes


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


def _calls_any(facts: Sequence[Fact], names: Set[str]) -> bool:
    parts = subterms(*(side for fact in facts for side in fact[1:]))
    starts = (HOLE, *(name.partition("_")[0] for name in names))
    return bool(names) and any(part.op == "apply" and part.args and part.data.startswith(starts) for part in parts)
