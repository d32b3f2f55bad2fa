"""A step read together with what the document has said, so that a letter has one shape in all of them."""

from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from symbound.elaborate.document.generality import is_particular
from symbound.elaborate.document.record import Source
from symbound.elaborate.document.senses import other_senses
from symbound.elaborate.document.unnamed_sizes import custom_of, namings, resized, with_names
from symbound.elaborate.hypotheses.sequences import at_zero_too
from symbound.elaborate.reading import BadHypothesis, Reading
from symbound.elaborate.scope import Scope
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Shape
from symbound.syntax.alphabet import core, is_bold, is_capital
from symbound.syntax.formulas import Formula
from symbound.syntax.lexemes import is_word, spell
from symbound.syntax.respelling import with_usual_divisors, with_usual_logarithms
from symbound.syntax.trees import nodes_in
from symbound.syntax.usage import Usage, plain_name
from symbound.verdict import Premise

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
    own_letters = step.usage.bare - step.usage.sizes - step.usage.indices
    counts = {size: source for source in reversed(results) for size in source.formula.usage.sizes}
    counts = {size: source for size, source in counts.items() if size in own_letters}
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
        for senses, respelled, custom, shapes in other_senses(
            with_hypotheses, formulas, usual, factors, functions, seen
        ):
            with suppress(Unread):
                for first, *others in _with_widest_shapes(with_hypotheses, respelled, senses, shapes):
                    if first and first.facts not in seen:
                        seen.append(first.facts)
                        read = [(one, fact) for one, fact in zip(results, others[len(beside) :], strict=True) if fact]
                        one = Together(first, premises, read, others[: len(beside)], declarations, counts, custom)
                        yield (one := _from_zero(_at_each_index(one)))
                        yield from (_with_sizes(one, names) for names in namings(first.facts, step))
        if seen:
            return


def _at_each_index(one: Together) -> Together:
    """The p(i) ≥ 0 beside a sum over i is meant for each i, as pᵢ ≥ 0 would be."""
    parts = t.subterms(*(side for fact in one.reading.facts for side in fact[1:]))
    indices = {t.symbol(part.args[1].data): part.args[1] for part in parts if t.counts(part)}

    def at_each(source: Source, reading: Reading) -> tuple[Source, Reading]:
        relation, call, bound = reading.facts[0]
        is_a_range = relation != "=" and call.op == "apply" and bound.free.isdisjoint(indices)
        if not is_a_range or indices.keys().isdisjoint(call.args) or is_particular(source.place):
            return source, reading
        fact = Fact(relation, t.substitute(call, indices), bound)
        return source._replace(is_firm=False), replace(reading, facts=(fact,))

    return one._replace(results=[at_each(*result) for result in one.results]) if indices else one


def _from_zero(one: Together) -> Together:
    """A step that counts from 0 may follow from the bounds on xₜ there too. To the kernel an index counts from 1."""
    parts = t.subterms(*(side for fact in one.reading.facts for side in fact[1:]))
    if not any(t.counts(part) and part.args[2] is t.ZERO for part in parts):
        return one
    hypotheses = {
        premise._replace(fact=fact): source._replace(is_firm=False)
        for premise, source in one.hypotheses.items()
        if (fact := at_zero_too(premise.fact))
    }
    results = [
        (source._replace(is_firm=False), replace(reading, facts=(fact,)))
        for source, reading in one.results
        if (fact := at_zero_too(reading.facts[0]))
    ]
    return one._replace(hypotheses=hypotheses | one.hypotheses, results=one.results + results)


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
        custom=" and ".join(filter(None, (one.custom, custom_of(names)))),
    )


def _is_generalised(source: Source, step: Formula) -> bool:
    """Whether it is taken for all values of a letter that the step sums over."""
    usage = source.formula.usage
    free = {letter for _, letter in usage.subscripted | usage.counted} | usage.bare
    return bool(free & step.usage.indices - usage.indices - ({"i", "j"} - usage.sizes))


def _with_widest_shapes(
    scope: Scope, formulas: Sequence[Formula], senses: Usage, fixed: Mapping[str, Shape] | None
) -> Iterator[list[Reading | None]]:
    """If results would make a scalar of a letter that looks like a vector in the step, first go without those."""
    if fixed:
        readings = scope.together(formulas, senses, fixed)
        shapes = readings[0].shapes if readings[0] else {}
        if all(shapes.get(name) != SCALAR for name in formulas[0].usage.transposed):
            yield readings
        return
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
        plain = scope.together(formulas, senses, dict.fromkeys(scalars, SCALAR))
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
    trees = (formula.tree for formula in formulas if not formula.fault)
    terms = (
        term for tree in trees for node in nodes_in(tree) if node.kind in ("sum", "chain") for term in node.children
    )
    values = {plain_name(term.factors[-1]) for term in terms}  # a word with nothing after it is no operator
    names = (name for formula in formulas for name in formula.mentions if name[-1] not in ")]|")
    before = {name for name in names if not is_word(name) or name in values}
    before = {name for name in before if is_bold(name) or core(name) not in _NEVER_FACTORS}
    return frozenset(before.difference(*(formula.usage.called for formula in formulas)))
