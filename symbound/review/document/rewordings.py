"""Rows that by custom stand for another row. That one may confirm them, but only as following, and is no alarm."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice, product

from symbound.elaborate.document.glossary import Glossary
from symbound.kernel.terms import SCALAR
from symbound.outline.chains import Link
from symbound.outline.statements import Statement
from symbound.printing import name_text
from symbound.review.document.customs import described_otherwise
from symbound.review.document.following import as_following
from symbound.syntax.bare_gradients import with_variables
from symbound.syntax.blocks import in_blocks
from symbound.syntax.inner_products import as_inner_products
from symbound.syntax.measures import with_densities
from symbound.syntax.stray_marks import mended
from symbound.syntax.termwise import at_one_member, over_one_set
from symbound.verdict import Verdict

_MAX_MENDED = 4  # pairs of sides
_OVER_ONE_SET = "the use of one finite set for the members that meet a condition"


def _rewordings(link: Link) -> Iterator[tuple[Link, str]]:
    sides = [link.left, link.right]
    if any(side.fault for side in sides):
        for left, right in islice(product(*map(mended, sides)), _MAX_MENDED):
            yield replace(link, left=left, right=right), "the mending of a stray bracket or comma"
        return
    for (left, right), variable in with_variables(sides):
        yield replace(link, left=left, right=right), f"the use of ∇ for the gradient by {name_text(variable)}"
    for (left, right), words in as_inner_products(sides):
        yield replace(link, left=left, right=right), words
    if new := in_blocks(sides):
        yield replace(link, left=new[0], right=new[1]), "the use of several members of a sequence as one variable"
    if new := with_densities(sides):
        yield replace(link, left=new[0], right=new[1]), "the use of two measures as their densities"
    if link.relation in (r"\leq", r"\geq") and (found := at_one_member(sides)):
        (left, right), condition = found
        yield replace(link, left=left, right=right, cited=(condition, *link.cited)), "a comparison term by term"
    if link.relation not in ("<", ">") and (new := over_one_set(sides)):  # the set may be empty
        yield replace(link, left=new[0], right=new[1]), _OVER_ONE_SET


def _has_a_vector(verdict: Verdict) -> bool:
    return bool(verdict.claim and any(letter.shape != SCALAR for letter in verdict.claim.free))


def reworded(statement: Statement, judge: Callable[[Statement], Verdict], glossary: Glossary) -> Verdict | None:
    for link, words in _rewordings(statement.link):
        if any(described_otherwise(words, statement, glossary)):
            continue
        whole = statement.formula if words == _OVER_ONE_SET else None  # which still shows the set
        verdict = judge(replace(statement, link=link, within=statement.within or whole))
        if "for a transpose" in words and not _has_a_vector(verdict):
            continue
        if verdict.certificate or verdict.follows_from:
            unproved = (*verdict.follows_from, f"{words} in {statement.name}")
            return as_following(replace(verdict, follows_from=unproved), verdict.claim)
    return None
