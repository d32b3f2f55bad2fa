"""Further processes search for the proofs of a derivation from its end, while this one checks it from its start."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial

from symbound.certificates.cache import Cache
from symbound.certificates.jobs import CAN_FORK
from symbound.checking.decision import SEARCH, searching_with
from symbound.derivation.checking import Outcome, Run
from symbound.derivation.entries import Entry

MAX_JOBS = 4


class _Hopeful(Run):
    """Takes it that all earlier entries hold. Only its searches are used, and never its verdicts."""

    def outcome(self, entry: Entry) -> Outcome:
        return Outcome([], (), {})

    def search(self, entries: Sequence[Entry], _: Callable[[int], None]) -> None:
        for entry in entries:
            self._check(entry)


@contextmanager
def searching_ahead(run: Run, entries: Sequence[Entry], jobs: int) -> Iterator[None]:
    further, hopeful = min(jobs, MAX_JOBS) - 1 if CAN_FORK else 0, _Hopeful(run.reader, run.withdrawn)
    with closing(Cache(None, SEARCH.get())) as cache, searching_with(cache):
        for job in range(further):
            with suppress(OSError):
                cache.start_job(partial(hopeful.search, entries[::-1][job::further]))
        yield
