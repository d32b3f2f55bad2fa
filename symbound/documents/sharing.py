"""The use of the cache and of further cores. Neither changes a verdict."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

MIN_SHARE = 60  # statements, below which a further process does not pay


@contextmanager
def remembering(file: Path | None) -> Iterator[None]:
    """Within it, this thread's searches go through the cache in that file."""
    from symbound.certificates.cache import Cache
    from symbound.checking.decision import SEARCH
    from symbound.search.induction import certify_with_induction

    with ExitStack() as stack:
        if file:
            cache = stack.enter_context(closing(Cache(file, certify_with_induction)))
            stack.callback(SEARCH.reset, SEARCH.set(cache))
        yield


@contextmanager
def working_ahead(check_from: Callable[[int], object], statements: int, jobs: int, file: Path | None) -> Iterator[None]:
    """Other processes start further down the document and fill the cache, while this one goes through it in order."""
    import multiprocessing

    jobs = min(jobs, statements // MIN_SHARE) if "fork" in multiprocessing.get_all_start_methods() else 1

    def work(start: int) -> None:
        os.nice(19)  # only an idle core is worth using twice for one step
        with suppress(Exception, KeyboardInterrupt), remembering(file):
            check_from(start)

    with ExitStack() as stack:
        if jobs > 1 and not file:
            file = Path(stack.enter_context(TemporaryDirectory())) / "proofs.sqlite"
        for job in range(1, jobs):
            process = multiprocessing.get_context("fork").Process(target=work, args=(statements * job // (jobs + 1),))
            process.daemon = True
            process.start()
            stack.callback(process.join)
            stack.callback(process.kill)
        with remembering(file):
            yield
