"""Further processes judge the steps of a derivation from its end, while this one checks it from its start."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from symbound.certificates.jobs import CAN_FORK, Job
from symbound.derivation.checking import Outcome, Run
from symbound.derivation.entries import Entry
from symbound.derivation.reading import Claim, Reader
from symbound.goal import Goal
from symbound.verdict import Status, Verdict

MAX_JOBS = 4


class _Hopeful(Run):
    """Takes it that all earlier entries hold. So its verdict counts only where the real run comes to the same goal."""

    def __init__(self, reader: Reader, withdrawn: Collection[Entry], send: Callable[[Any], None]) -> None:
        super().__init__(reader, withdrawn)
        self._send = send

    def outcome(self, entry: Entry) -> Outcome:
        return Outcome([], (), {})

    def judged(self, claim: Claim, goal: Goal) -> Verdict:
        if (verdict := super().judged(claim, goal)).status is Status.PROVED:
            self._send((claim.name, goal, verdict))
        return Verdict(Status.OPEN)


def _work(run: Run, entries: Sequence[Entry], send: Callable[[Any], None]) -> None:
    hopeful = _Hopeful(run.reader, run.withdrawn, send)
    for entry in entries:
        hopeful.check(entry)


@contextmanager
def judging_ahead(run: Run, entries: Sequence[Entry], jobs: int) -> Iterator[None]:
    started: list[Job] = []
    verdicts: dict[tuple[str, Goal], Verdict] = {}

    def judged_elsewhere(claim: Claim, goal: Goal) -> Verdict | None:
        verdicts.update(((name, own), verdict) for job in started for name, own, verdict in job.messages())
        return verdicts.pop((claim.name, goal), None)

    # A chain's conclusion is checked where something first rests on it.
    steps = [step for entry in entries for step in (*(one for one in entry.by if one.kind == "conclusion"), entry)]
    backwards = list(dict.fromkeys(steps))[::-1]
    further = min(jobs, MAX_JOBS) - 1 if CAN_FORK else 0
    try:
        for job in range(further):
            with suppress(OSError):
                started.append(Job(partial(_work, run, backwards[job::further])))
        run.judged_elsewhere = judged_elsewhere
        yield
    finally:
        run.judged_elsewhere = None
        for one in started:
            one.end()
