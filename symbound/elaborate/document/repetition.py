"""A statement on x_t that a step applies again: once more, or at each time back to the start."""

from collections.abc import Iterable, Iterator
from itertools import chain

from symbound.elaborate.document.identities.recurrences import once_more, recurrence, unrolled
from symbound.elaborate.document.record import Source, custom, is_a_bound
from symbound.outline.statements import Statement
from symbound.syntax.formulas import parse, related, with_sides


def repeated(at: Statement, stated: Iterable[Source]) -> Iterator[Source]:
    """From the recurrence that its own chain has come to, or else from the first of the `stated` that fits."""
    if at.formula.fault or not at.formula.sides:
        return
    own = list(_so_far(at))
    for source in own:
        if again := once_more(source.formula, at.formula):
            yield _offered(at, f"{source.place.name} applied again")._replace(formula=again)
            if is_a_bound(again) and (known := recurrence(source.formula)):
                yield _offered(at, "the use of a rate that is not negative", rf"{known.rate} \geq 0")
    for source in chain(own, stated):
        if (known := recurrence(source.formula)) and (found := list(unrolled(known, at.formula))):
            words = f"{source.place.name} at each time" + " with a rate that is not negative" * is_a_bound(found[0])
            yield from (_offered(at, words)._replace(formula=formula) for formula in found)
            return


def _offered(at: Statement, words: str, text: str = "") -> Source:
    return Source(custom(at, words), with_sides(parse(text)), is_cited=True, is_only_alike=True)


def _so_far(at: Statement) -> Iterator[Source]:
    """What its chain has shown of its first side, before the step."""
    before = at.earlier_links
    signs = {link.relation: link.sign for link in before if link.relation != "="}
    if before and len(signs) < 2 and (sign := next(iter(signs.values()), before[0].sign)) and not before[0].left.fault:
        yield Source(custom(at, f"line {before[-1].row.place.line}"), related(before[0].left, sign, at.link.left))
