"""A progress bar for a call from Python, where someone is watching."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from symbound.bounds.files import Progress

_EMPTY = {"text/plain": ""}


@contextmanager
def bar(title: str) -> Iterator[Progress | None]:
    if "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel"):
        from IPython.display import display

        # It starts as it ends, since nbval compares the first state with the stored one.
        handle, shown = display(_EMPTY, raw=True, display_id=True), 0

        def update(done: int, total: int) -> None:
            nonlocal shown
            if (percent := 100 * done // total) != shown:
                shown, html = percent, f'{title} <progress max="100" value="{percent}"></progress>'
                handle.update({"text/plain": f"{title}: {percent}%", "text/html": html}, raw=True)

        try:
            yield update
        finally:
            handle.update(_EMPTY, raw=True)
    elif sys.stderr and sys.stderr.isatty():
        import rich.console
        import rich.progress

        with rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True) as live:
            task = live.add_task(title, total=None)
            yield lambda done, total: live.update(task, completed=done, total=total)
    else:
        yield None
