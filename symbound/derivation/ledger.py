"""The state that a derivation and its sections share."""

from __future__ import annotations

import linecache
import sys
import textwrap
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path

from symbound.derivation.checking import Run
from symbound.derivation.entries import Entry, Place
from symbound.derivation.reading import Reader
from symbound.errors import InputError
from symbound.steps import Checked

BUNDLED = "symbound.derivations."
MOST_SOURCE_LINES = 8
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
        self,
        title: str,
        entries: Iterable[Entry],
        without: Iterable[Entry | str] = (),
        progress: Progress = None,
        jobs: int = 1,
    ) -> Checked:
        """A chain's conclusion is among the steps only where something rests on it."""
        wanted, run = [entry for entry in entries if entry.kind != "conclusion"], self.run(without)
        with ExitStack() as stack:
            if jobs > 1:
                from symbound.derivation.ahead import judging_ahead

                stack.enter_context(judging_ahead(run, wanted, jobs))
            for done, entry in enumerate(wanted, 1):  # from the start, since further jobs work from the end
                run.outcome(entry)
                if progress:
                    progress(done, len(wanted))
            checked = run.checked(title, wanted)
        checked.warnings += [f"{name} is withdrawn" for name in run.withdrawn_names()]
        return checked

    def _assumed(self, wanted: Entry | str) -> list[Entry]:
        reader = self._run.reader
        assumed = [entry for entry in self.entries if entry.kind in ("hypothesis", "cited")]
        if isinstance(wanted, Entry):
            found = [entry for entry in assumed if entry is wanted]
        else:
            found = [e for e in assumed if wanted == e.name or wanted in [claim.name for claim in reader.claims(e)]]
        if not found:
            name = wanted.name if isinstance(wanted, Entry) else wanted
            known = "; ".join(claim.name for entry in assumed[:30] for claim in reader.claims(entry)) or "none"
            raise InputError(f"{name} cannot be withdrawn. The hypotheses and cited results are: {known}")
        return found


# While a file is being run, the derivations that it writes in.
recordings: list[dict[Ledger, None]] = []
# While a saved notebook is being run: by the name of a cell's code, the notebook's file and the cell's lines in it.
cell_lines: dict[str, tuple[str, list[int]]] = {}


def caller() -> Place:
    """Where the author's code called this package."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    file, module = frame.f_code.co_filename, frame.f_globals.get("__name__", "")
    source = _call_at(file, frame.f_lineno)
    if file in cell_lines:
        file, lines = cell_lines[file]
        return Place(file, lines[min(frame.f_lineno, len(lines)) - 1], source)
    if module.startswith(BUNDLED):
        file = bundled_file(module)
    elif Path(file).parent.name.startswith("ipykernel_") or file.startswith("<ipython-input"):
        file = "<cell>"  # its real name changes from run to run
    return Place(file, frame.f_lineno, source)


def _call_at(file: str, line: int) -> str:
    """The line, and those that follow it until its brackets are closed."""
    source = linecache.getline(file, line)
    for following in range(line + 1, line + MOST_SOURCE_LINES):
        if source.count("(") <= source.count(")"):
            break
        source += linecache.getline(file, following)
    return textwrap.dedent(source).strip()


def bundled_file(module: str) -> str:
    return "derivations/" + module.removeprefix(BUNDLED).replace(".", "/") + ".py"
