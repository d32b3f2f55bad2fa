"""The use of the cache and of further cores. Neither changes a verdict."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from symbound.certificates.cache import Cache
from symbound.certificates.jobs import CAN_FORK
from symbound.checking.decision import SEARCH, searching_with
from symbound.documents.step_cache import StepCache
from symbound.elaborate.document.environment import Environment
from symbound.kernel.terms import Shape
from symbound.outline.statements import Statement
from symbound.review.document.case import Background
from symbound.review.document.history import History
from symbound.review.document.step import judge_step
from symbound.verdict import Verdict

LEAD = 20  # statements by which a new job starts ahead
SHARE = 60  # statements that it takes
SLOW = 0.1  # seconds for one step, after which it is worth starting one


class Judge:
    """Gives each step its verdict, but for those before `start`."""

    def __init__(self, cache: Cache | None = None, jobs: int = 1) -> None:
        self.start = 0
        self._cache, self._steps, self._jobs = cache, cache and StepCache(cache), jobs
        self._taken = 0  # the position up to which jobs have been started
        self._resting, self._worth_until = 0, -1  # between these positions a new one may start

    def __call__(
        self,
        convention: str,
        statement: Statement,
        shapes: Mapping[str, Shape],
        env: Environment,
        history: History,
        background: Background,
    ) -> Verdict:
        began = time.thread_time()
        if self._steps:
            verdict = self._steps.judge(convention, (statement, shapes, env), history, background)
        else:
            verdict = judge_step(statement, shapes, env, history, background)
        if time.thread_time() - began >= SLOW:
            self._worth_until = statement.position + LEAD + SHARE
        return verdict

    def work_ahead(self, rest: Iterator[tuple[int, object]], done: int, total: int) -> None:
        """Each job goes on with its own copy of `rest`, the suspended walk through the document."""
        if (cache := self._cache) is None or self._jobs < 2:
            return
        if cache.end_jobs(behind=done) and cache.furthest <= done - LEAD:  # it got nothing done, so no core is idle
            self._resting = done + SHARE
        self._taken = self._taken if cache.jobs else cache.furthest
        is_worth_it = self._resting <= done <= self._worth_until
        while is_worth_it and len(cache.jobs) < self._jobs - 1 and (start := max(self._taken, done + LEAD)) < total:

            def work(report: Callable[[int], None], start: int = start) -> None:
                self.start = start
                for position, _ in rest:
                    if position > start:
                        report(position)
                    if position >= start + SHARE:
                        return

            self._taken = start + SHARE
            try:
                cache.start_job(work, start)
            except OSError:  # no further process is to be had
                self._jobs = 1


@contextmanager
def sharing(file: Path | None, jobs: int) -> Iterator[Judge]:
    jobs = jobs if CAN_FORK else 1
    if not file and jobs == 1:
        yield Judge()
        return
    with closing(Cache(file, SEARCH.get())) as cache, searching_with(cache):
        yield Judge(cache, jobs)
