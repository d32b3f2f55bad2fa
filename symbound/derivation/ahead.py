"""Further processes search for the proofs of a derivation from its end, while this one checks it from its start."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial

from symbound.certificates.cache import Cache, Search
from symbound.certificates.jobs import CAN_FORK
from symbound.checking.decision import SEARCH, searching_with
from symbound.derivation.checking import Outcome, Problem, Run
from symbound.derivation.entries import Entry
from symbound.derivation.reading import Claim
from symbound.kernel.replay import Certificate
from symbound.kernel.terms import Fact
from symbound.search.certify import Doubt, Failure
from symbound.verdict import Status, Verdict

MAX_JOBS = 4


class _Hopeful(Run):
    """Takes it that all earlier entries hold. Only its searches are used, and never its verdicts."""

    def outcome(self, entry: Entry) -> Outcome:
        return Outcome([], (), {})

    def search(self, entries: Sequence[Entry], _: Callable[[int], None]) -> None:
        with searching_with(partial(_up_to_a_proof, SEARCH.get())):
            for entry in entries:
                self._check(entry)

    def _decide(self, claim: Claim, problem: Problem, repair: bool) -> Verdict:
        with suppress(_Found):
            super()._decide(claim, problem, repair)
        return Verdict(Status.OPEN)


class _Found(Exception):
    """What is left to do for this claim, the replay above all, is done by the process that gives the verdict."""


def _up_to_a_proof(
    search: Search, goal: Fact, hypotheses: Sequence[Fact], budget: int, doubt: Doubt
) -> Certificate | Failure:
    if isinstance(found := search(goal, hypotheses, budget, doubt), Certificate) and doubt and not found.needs:
        raise _Found
    return found


@contextmanager
def searching_ahead(run: Run, entries: Sequence[Entry], jobs: int) -> Iterator[None]:
    further, hopeful = min(jobs, MAX_JOBS) - 1 if CAN_FORK else 0, _Hopeful(run.reader, run.withdrawn)
    with closing(Cache(None, SEARCH.get())) as cache, searching_with(cache):
        for job in range(further):
            with suppress(OSError):
                cache.start_job(partial(hopeful.search, entries[::-1][job::further]))
        yield
