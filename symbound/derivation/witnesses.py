"""Of the witnesses against a step, a reader expects one that agrees with the results above it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice

from symbound.derivation.entries import Entry
from symbound.kernel.terms import Fact
from symbound.verdict import Verdict

MOST_RESULTS = 3  # each costs a search


def agreeing(
    verdict: Verdict, world: Sequence[Fact], results: Iterable[tuple[Entry, Fact]], applies: Callable[[Entry], bool]
) -> Verdict:
    """The same verdict, with a witness that also satisfies the earlier results on the letters that it shows.

    They are not in force. So where no witness satisfies one, the verdict stands with the witness found so far.
    """
    from symbound.witness import find_counterexample

    if verdict.counterexample is None or verdict.claim is None:
        return verdict
    witness, facts, shown = verdict.counterexample, list(world), set(verdict.counterexample.values)
    visible = (
        fact
        for entry, fact in results
        if fact not in world and fact.free and {letter.data for letter in fact.free} <= shown and applies(entry)
    )
    for fact in islice(visible, MOST_RESULTS):
        facts.append(fact)
        if not (found := find_counterexample(verdict.claim, facts, effort=0.3)):
            break
        witness = found
    return replace(verdict, counterexample=witness)
