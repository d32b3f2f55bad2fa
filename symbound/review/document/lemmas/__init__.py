"""Standard lemmas, stated for the parts of a step that they fit. The step may follow from one.

The kernel proves the conditions of each from the context. The lemma itself is cited, as an author cites it.
"""

from collections.abc import Iterator
from itertools import islice

from symbound.checking.rewriting import Rewritten, unnamed
from symbound.elaborate.document.named_properties import reason_of
from symbound.elaborate.document.record import Source, custom
from symbound.elaborate.document.sampled_losses import PROPERTY
from symbound.elaborate.document.side_facts import looks_like_its_theorem
from symbound.elaborate.reading import Reading
from symbound.goal import SECOND_EFFORT
from symbound.kernel import terms as t
from symbound.printing import fact_latex
from symbound.review.document import inequalities
from symbound.review.document.attempt import Attempt, attempt_at, proof_of
from symbound.review.document.lemmas import (
    averages,
    exponentials,
    markov_chains,
    means,
    optimisers,
    samples,
    series,
    sums,
)
from symbound.review.document.lemmas.lemma import Lemma, Rule, Words
from symbound.syntax.formulas import parse, with_sides

_FIELDS = (sums, series, averages, exponentials, means, samples, markov_chains, optimisers)
RULES: tuple[Rule, ...] = tuple(rule for field in _FIELDS for rule in field.RULES)
_MAX_LEMMAS = 4  # for one reading of a step


def with_lemmas(one: Attempt) -> Attempt:
    found = [(source, lemma) for lemma in islice(_fitting(one), _MAX_LEMMAS) if (source := _if_it_applies(lemma, one))]
    if not found:
        return one
    results = [*one.together.results, *((source, Reading((lemma.fact,))) for source, lemma in found)]
    return attempt_at(one.case, one.together._replace(results=results), one.is_another_reading)


def _fitting(one: Attempt) -> Iterator[Lemma]:
    """Also once the document's equations are put in. A part may hold the index of a sum, but no other bound letter."""
    step, seen = one.case.statement, set[t.Term]()
    said = (PROPERTY.fullmatch(source.formula.written) for source in one.together.hypotheses.values())
    convex = {found["name"] for found in said if found and "convex" in (found["shape"] or found["kind"])}
    words = Words(reason_of(step), one.case.background.context.topics(step), convex)
    for rewritten in dict.fromkeys([*one.claims[:1], *one.closest[:2]]):
        claim = t.Fact(rewritten.claim.relation, *map(unnamed, rewritten.claim[1:]))
        for part in t.subterms(*claim[1:]):
            if part.args and part not in seen and all(v in claim.free or v.op == "index" for v in part.free):
                seen.add(part)
                found = (lemma for rule in RULES for lemma in rule(part, claim, words) if lemma.fact.fits)
                yield from (lemma for lemma in found if lemma.fact.relation == "=" or claim.relation != "=")


def _if_it_applies(lemma: Lemma, one: Attempt) -> Source | None:
    """Its name goes on with all that its conditions rest on."""
    step, names = one.case.statement, [lemma.name]
    if looks_like_its_theorem(with_sides(parse(fact_latex(lemma.fact))), step, one.case.background.context):
        return None
    signs = inequalities.signs_and_facts(one)[0] if lemma.conditions else []
    for condition in dict.fromkeys(lemma.conditions):
        if (proof := next(proof_of(one, Rewritten(condition), signs, SECOND_EFFORT, one.for_all), None)) is None:
            return None
        names += [source.place.name for source in proof[1].used]
    return Source(custom(step, " and ".join(dict.fromkeys(names))), step.formula, is_instance=True)
