"""The warning on a row that has one index in place of another."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from symbound.elaborate.document.glossary import Glossary
from symbound.outline.statements import Statement
from symbound.printing import name_text
from symbound.review.document.evidence import Evidence, with_evidence
from symbound.syntax.stray_indices import Stray, strays
from symbound.verdict import Repair, Verdict

_MAX_TRIES = 2


def unexplained_strays(statement: Statement, glossary: Glossary) -> Iterator[Stray]:
    """One on the left of a link that goes on a chain belongs to the link before."""
    link = statement.link
    for stray in () if link.doubt or link.ambiguity or statement.is_supposed else strays(link.left, link.right):
        said = (entry for entry in glossary.on(stray.letter, statement) if entry.subject == stray.letter)
        is_explained = stray.letter in (*statement.spoken_of, *link.for_all) or any(one.formula for one in said)
        is_its_own = not link.continues or stray.sides[0] is link.left
        if is_its_own and not is_explained and (stray.is_idle or link.relation == "="):
            yield stray


def with_a_stray_index(
    verdict: Verdict, statement: Statement, judge: Callable[[Statement], Verdict], glossary: Glossary
) -> Verdict:
    """The step holds with the other index, or the terms of a sum have a free index and not their own."""
    link = statement.link
    if verdict.claim is None:
        return verdict
    for stray in islice(unexplained_strays(statement, glossary), _MAX_TRIES):
        letter, meant, (left, right) = name_text(stray.letter), name_text(str(stray.meant)), stray.sides
        mended = judge(replace(statement, link=replace(link, left=left, right=right)))
        if (mended.certificate or mended.follows_from) and mended.claim and mended.claim.left is not mended.claim.right:
            repair = Repair(f"holds with {meant} in place of the index {letter}", mended.claim)
            message = f"nothing gives {letter} a value, and it {repair.description}"
            return with_evidence(verdict, Evidence("likely-slip", message, repair), verdict.claim)
        if stray.is_evident:
            message = f"a sum or product runs over {meant}, but its terms have {letter} and no {meant}"
            return with_evidence(verdict, Evidence("miscopied-part", message), verdict.claim)
    return verdict
