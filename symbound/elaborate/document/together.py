"""A step read together with what the document has said, so that a letter has one shape in all of them."""

from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from typing import NamedTuple

from symbound.elaborate.document.context import Source
from symbound.elaborate.reading import BadHypothesis, Reading
from symbound.elaborate.scope import Scope
from symbound.errors import Unread
from symbound.kernel.terms import Fact, subterms
from symbound.syntax.alphabet import core, is_bold
from symbound.syntax.formulas import Formula
from symbound.syntax.lexemes import is_word
from symbound.syntax.operators import HOLE
from symbound.syntax.usage import Usage
from symbound.verdict import Premise

_NEVER_FACTORS = ("E", "N", "f", "p", "q", r"\Gamma")


class Together(NamedTuple):
    """None of the document's definitions is written out in the step: each is one of the results."""

    reading: Reading
    hypotheses: dict[Premise, Source]
    results: list[tuple[Source, Reading]]
    beside: list[Reading | None]  # the further formulas that were asked for
    declarations: list[Source]  # the hypotheses that give only a shape


def readings_in_context(
    scope: Scope,
    step: Formula,
    beside: Sequence[Formula],
    hypotheses: Sequence[Source],
    results: Sequence[Source],
    functions: Set[str],
) -> Iterator[Together]:
    """First as it is usually read. Then with names before brackets as factors, and with the document's own E(..)."""
    formulas = [step, *beside, *(source.formula for source in results)]
    factors = _may_be_factors([step, *beside]) - functions
    for own in dict.fromkeys((tuple(hypotheses), tuple(source for source in hypotheses if source.is_firm), ())):
        with_hypotheses, premises, declarations = _assuming(scope, own, step)
        seen: list[tuple[Fact, ...]] = []
        for senses in (Usage(), Usage(factors=set(factors), functions=set(functions))):
            if seen and "E" not in functions and not _calls_any(seen[0], factors):
                break
            with suppress(Unread):
                first, *others = with_hypotheses.together(formulas, senses)
                if first and first.facts not in seen:
                    seen.append(first.facts)
                    read = [(source, one) for source, one in zip(results, others[len(beside) :], strict=True) if one]
                    yield Together(first, premises, read, others[: len(beside)], declarations)
        if seen:
            return


def _calls_any(facts: Sequence[Fact], names: Set[str]) -> bool:
    parts = subterms(*(side for fact in facts for side in fact[1:]))
    starts = (HOLE, *(name.partition("_")[0] for name in names))
    return bool(names) and any(part.op == "apply" and part.args and part.data.startswith(starts) for part in parts)


def _assuming(
    scope: Scope, hypotheses: Sequence[Source], step: Formula
) -> tuple[Scope, dict[Premise, Source], list[Source]]:
    """With those that can be read, and that fit the ones before them."""
    sources = {source.formula.written: source for source in reversed(hypotheses)}
    while sources:
        try:
            scope, premises = scope.given([source.formula for source in reversed(sources.values())], [step])
        except Unread as error:
            blamed = error.hypothesis if isinstance(error, BadHypothesis) else None
            del sources[blamed.written if blamed and blamed.written in sources else next(iter(sources))]
            continue
        owners = {premise: sources[premise.name] for premise in premises if premise.name in sources}
        return scope, owners, [source for source in sources.values() if source not in owners.values()]
    return scope, {}, []


def _may_be_factors(formulas: Sequence[Formula]) -> frozenset[str]:
    """The names that stand before a bracket that could be a factor, and before none that could not."""
    before = {name for formula in formulas for name in formula.mentions if not is_word(name) and name[-1] not in ")]|"}
    before = {name for name in before if is_bold(name) or core(name) not in _NEVER_FACTORS}
    return frozenset(before.difference(*(formula.usage.called for formula in formulas)))
