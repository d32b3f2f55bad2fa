"""The state that a derivation and its sections share."""

from __future__ import annotations

import linecache
import sys
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from pathlib import Path

from symbound.derivation.checking import Run
from symbound.derivation.entries import Entry, Place
from symbound.derivation.reading import Reader
from symbound.errors import InputError
from symbound.steps import Checked

BUNDLED = "symbound.derivations."
Progress = Callable[[int, int], None] | None  # called with the steps done and their number


class Ledger:
    """All that was written in one derivation and its sections, and the verdicts found so far."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.entries: list[Entry] = []
        self.provisos: dict[str, Entry] = {}
        self.unnamed: dict[str, int] = {}
        self._run = Run(Reader(self.entries))

    def run(self, without: Iterable[Entry | str] = ()) -> Run:
        if not self._run.reader.catch_up():
            self._run = Run(Reader(self.entries))
            self._run.reader.catch_up()
        withdrawn = {entry for one in without for entry in self._assumed(one)}
        return Run(self._run.reader, withdrawn) if withdrawn else self._run

    def checked(
        self, title: str, entries: Iterable[Entry], without: Iterable[Entry | str] = (), progress: Progress = None
    ) -> Checked:
        """A chain's conclusion is among the steps only where something rests on it."""
        wanted, run = [entry for entry in entries if entry.kind != "conclusion"], self.run(without)
        if progress:
            for done, entry in enumerate(wanted, 1):
                run.outcome(entry)
                progress(done, len(wanted))
        return run.checked(title, wanted)

    def _assumed(self, wanted: Entry | str) -> list[Entry]:
        reader = self._run.reader
        assumed = [entry for entry in self.entries if entry.kind in ("hypothesis", "cited")]
        if isinstance(wanted, Entry):
            found = [entry for entry in assumed if entry is wanted]
        else:
            found = [e for e in assumed if wanted == e.name or wanted in [claim.name for claim in reader.claims(e)]]
        if not found:
            name = wanted.name if isinstance(wanted, Entry) else wanted
            raise InputError(f"{name} cannot be withdrawn: it is no hypothesis or cited result of {self.title}")
        return found


# While a file is being run, the derivations that it writes in.
written_in: ContextVar[dict[Ledger, None] | None] = ContextVar("written_in", default=None)


def caller() -> Place:
    """Where the author's code called this package."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    file, module = frame.f_code.co_filename, frame.f_globals.get("__name__", "")
    source = linecache.getline(file, frame.f_lineno).strip()
    if module.startswith(BUNDLED):
        file = bundled_file(module)
    elif Path(file).parent.name.startswith("ipykernel_") or file.startswith("<ipython-input"):
        file = "<cell>"  # its real name changes from run to run
    return Place(file, frame.f_lineno, source)


def bundled_file(module: str) -> str:
    return "derivations/" + module.removeprefix(BUNDLED).replace(".", "/") + ".py"
