"""One verdict for a claim that has several readings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from symbound.elaborate.reading import Reading, Senses
from symbound.verdict import ALARMS, CERTIFIED, Status, Verdict

_OUTCOMES = {
    Status.PROVED: "holds",
    Status.CONDITIONAL: "holds where it is defined",
    Status.REFUTED: "is false",
    Status.MALFORMED: "has shapes that do not fit",
}


def in_each_sense(senses: Senses, decide: Callable[[Reading], Verdict]) -> Verdict:
    """The verdict on a formula that may have several readings."""
    verdict = agreed({words: decide(reading) for words, reading in senses.readings.items()}, senses.remedy)
    if verdict.status == Status.OPEN and senses.remedy not in verdict.message:
        return replace(verdict, message=f"{verdict.message}; and it has two readings: {senses.remedy}")
    for fork, reading in senses.unlikely if verdict.status in ALARMS else ():
        if (other := decide(reading)).status in CERTIFIED:
            return agreed({fork.first: verdict, fork.second: other}, fork.remedy)
    return verdict


def agreed(verdicts: Mapping[str, Verdict], remedy: str, givens: Sequence[str] = ()) -> Verdict:
    """The first of the verdicts for several readings if they all say the same, and otherwise what each says."""
    first, statuses = next(iter(verdicts.values())), {verdict.status for verdict in verdicts.values()}
    if statuses <= set(CERTIFIED):
        needs = tuple(dict.fromkeys(need for verdict in verdicts.values() for need in verdict.needs))
        return replace(first, status=Status.CONDITIONAL if needs else Status.PROVED, needs=needs)
    if statuses <= set(ALARMS) or statuses.isdisjoint(_OUTCOMES):
        return first
    outcomes = (f"{_OUTCOMES.get(verdict.status, 'is undecided')} {words}" for words, verdict in verdicts.items())
    return Verdict(
        Status.OPEN,
        first.claim,
        message=f"it {', and '.join(outcomes)}: {remedy}",
        suspicion=first.counterexample or first.suspicion,
        suggested_givens=tuple(dict.fromkeys((*first.suggested_givens, *givens))),
        inferred=first.inferred,
    )
