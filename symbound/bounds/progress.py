"""A progress bar for a call from Python, where someone is watching."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from symbound.bounds.files import Progress


@contextmanager
def bar(title: str) -> Iterator[Progress | None]:
    if "ipykernel" in sys.modules:
        from IPython.display import ProgressBar

        shown = ProgressBar(100)
        shown.display()

        def update(done: int, total: int) -> None:
            if (percent := 100 * done // total) != shown.progress:
                shown.progress = percent

        yield update
    elif sys.stderr and sys.stderr.isatty():
        import rich.console
        import rich.progress

        with rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True) as live:
            task = live.add_task(title, total=None)
            yield lambda done, total: live.update(task, completed=done, total=total)
    else:
        yield None
