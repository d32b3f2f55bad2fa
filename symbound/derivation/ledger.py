"""The state that a derivation and its sections share."""

from __future__ import annotations

import linecache
import sys
from collections.abc import Iterable
from contextvars import ContextVar
from pathlib import Path

from symbound.derivation.checking import Run
from symbound.derivation.entries import Entry, Place
from symbound.derivation.reading import Reader
from symbound.errors import InputError
from symbound.steps import Checked

BUNDLED = "symbound.derivations."


class Ledger:
    """All that was written in one derivation and its sections, and the verdicts found so far."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.entries: list[Entry] = []
        self.conclusions: set[Entry] = set()  # of chains; shown only where something rests on them
        self.provisos: dict[str, Entry] = {}
        self.unnamed: dict[str, int] = {}
        self._run = Run(Reader(self.entries))

    def run(self, without: Iterable[Entry | str] = ()) -> Run:
        if not self._run.reader.catch_up():
            self._run = Run(Reader(self.entries))
            self._run.reader.catch_up()
        withdrawn = {entry for one in without for entry in self._assumed(one)}
        return Run(self._run.reader, withdrawn) if withdrawn else self._run

    def checked(self, title: str, entries: Iterable[Entry], without: Iterable[Entry | str] = ()) -> Checked:
        return self.run(without).checked(title, [entry for entry in entries if entry not in self.conclusions])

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
