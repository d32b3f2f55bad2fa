"""A size or a range that nothing names may be a letter of the step, as in tr(Σ⁻¹Σ) = n."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from symbound.elaborate.reading import Reading
from symbound.kernel import terms as t
from symbound.kernel.sizes import is_name
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.syntax.alphabet import core
from symbound.syntax.formulas import Formula

_SIZES = {"n", "N", "d", "D", "p", "M"}
_RANGES = {f"n_{{{index}}}" for index in "ijklnt"}
_ARMS = "K"
_OF_SETS = {"S", "A"}  # the numbers of states and of actions
_MAX_CHOICES = 2


def _is_unnamed(size: t.Size, step: Formula) -> bool:
    return isinstance(size, str) and is_name(size) and size.startswith(("n_{", "m_{")) and size not in step.mentions


def _is_an_unnamed_set(size: str, step: Formula) -> bool:
    """As that of the a is in Σₐ Nₐ."""
    return size.startswith("|") and size.strip("|") not in step.spelling


def namings(facts: Sequence[Fact], step: Formula) -> Iterator[dict[str, str]]:
    """Two sizes of arrays may differ, so then neither is named. None is given where the step does not turn on it."""
    parts = list(t.subterms(*(side for fact in facts for side in fact[1:])))
    shown = {part.data for part in parts if part.op == "dimension" and _is_unnamed(part.data, step)}
    sizes = {str(size) for part in parts for size in part.shape if _is_unnamed(size, step)}
    is_plain = all(isinstance(size, int) or is_name(size) for part in parts for size in part.shape)
    sets = {part.data for part in parts if part.op == "dimension" and _is_an_unnamed_set(part.data, step)}
    letters = {part.data for part in parts if part.op == "symbol" and part.shape == SCALAR}
    if len(sets) == 1 and _ARMS in letters:
        yield dict.fromkeys(sets, _ARMS)
    if own := {size: core(size) for size in sorted(sets) if core(size) in letters & _OF_SETS}:
        yield own
    unnamed = sorted((shown & _RANGES) | (sizes if len(sizes) == 1 else set()))
    if not is_plain or not unnamed or not (shown or any(part.op == "identity" for part in parts)):
        return
    named = sorted(size for size in step.usage.sizes - step.usage.indices if size[0] != "|")
    scalars = sorted(_SIZES & letters)
    for size in (named or scalars or unnamed[1:])[:_MAX_CHOICES]:
        yield {old: size for old in unnamed if old != size}


def custom_of(names: Mapping[str, str]) -> str:
    sizes = " and ".join(new for old, new in names.items() if old.startswith("|"))
    return sizes and f"the use of {sizes} for the size of a set"


def resized(fact: Fact, names: Mapping[str, str]) -> Fact:
    @cache
    def visit(term: Term) -> Term:
        if term.op == "dimension" or (term.op == "symbol" and term.shape == SCALAR and term.data in names.values()):
            return t.dimension(names.get(term.data, term.data))
        rows, columns = (names.get(size, size) if isinstance(size, str) else size for size in term.shape)
        return t.make(term.op, tuple(map(visit, term.args)), term.data, (rows, columns))

    return Fact(fact.relation, visit(fact.left), visit(fact.right))


def with_names(reading: Reading, names: Mapping[str, str]) -> Reading:
    said = (f"{old} = {new}" for old, new in names.items())
    return replace(
        reading, facts=tuple(resized(fact, names) for fact in reading.facts), inferred=(*reading.inferred, *said)
    )
