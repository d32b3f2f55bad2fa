"""The thread that checks papers, and gives up a check as soon as an edit has made it stale."""

import gc
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

from symbound.checking.decision import SEARCH, searching_with
from symbound.documents import check_document
from symbound.documents.editing import EDIT, Edit, Memory
from symbound.errors import InputError
from symbound.projects.papers import Finder, Paper
from symbound.projects.settings import settings_for
from symbound.report.diagnostics import NOT_CHECKED, Diagnostic, diagnostics, placed
from symbound.report.words import harmless
from symbound.source.files import EXTENSIONS
from symbound.source.store import Store
from symbound.steps import Step

from .rows import Row, row_of

_MOST_GARBAGE = 3_000_000  # objects


class Outcome(NamedTuple):
    edit: int  # the count of edits when its check began
    path: str  # the open file for which it was made
    main: str
    rows: list[Row]
    remarks: list[Diagnostic]
    is_whole: bool  # and not one more row of a check that goes on, or a failure


class _Stale(BaseException):
    """It is no fault of a step, and must pass the handlers for those."""


@contextmanager
def _collecting_later() -> Iterator[None]:
    """One collection of garbage would add a third to the wait for an edited row."""
    usual = gc.get_threshold()
    gc.set_threshold(_MOST_GARBAGE)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


class Worker:
    def __init__(self, report: Callable[[Outcome], object]) -> None:
        self.edit = 0
        self._report = report
        self._changed = threading.Condition()
        self._texts: Mapping[str, str] = {}
        self._waiting: list[str] = []  # the latest last
        self._papers: dict[str, Paper] = {}
        self._edited = Edit("", range(0), Memory())
        self._latest: Outcome | None = None
        threading.Thread(target=self._run, daemon=True).start()

    def submit(
        self, paths: Iterable[str], texts: Mapping[str, str], has_moved: bool, lines: range | None = None
    ) -> None:
        """`has_moved` says that a file may now belong to another paper. `lines` of the last path are answered first."""
        with self._changed:
            self.edit += 1
            self._texts, paths = dict(texts), list(paths)
            self._waiting = [path for path in self._waiting if path in texts and path not in paths] + paths
            self._edited = Edit(paths[-1] if lines else "", lines or range(0), self._edited.memory)
            self._papers = {} if has_moved else self._papers
            self._changed.notify()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting)
                path, edit, texts, papers = self._waiting[-1], self.edit, self._texts, self._papers
                EDIT.set(self._edited)
            try:
                self._report(self._outcome(path, edit, Store(texts), papers))
            except _Stale:
                continue
            with self._changed:
                if edit == self.edit:
                    self._waiting.remove(path)

    def _outcome(self, path: str, edit: int, store: Store, papers: dict[str, Paper]) -> Outcome:
        main = papers[path].main if path in papers else path
        try:
            paper = papers.get(path)
            if paper is None or paper.settings != settings_for(os.path.dirname(paper.main), store):
                paper = papers[path] = Finder(store).paper_of(path)
            main = paper.main
            if not (self._latest and (self._latest.edit, self._latest.main) == (edit, main)):
                self._latest = self._check(paper._replace(store=store), path, edit)
            return self._latest._replace(path=path)
        except Exception as error:  # the server outlives any document
            message = str(error) if isinstance(error, InputError) else f"internal error: {error!r:.300}"
            fault = placed(message, "error")
            if not (fault and store.is_file(fault.file)):
                fault = Diagnostic("error", NOT_CHECKED, harmless(message, 2000), path, 1)
            return Outcome(edit, path, main, [], [fault], is_whole=False)

    def _check(self, paper: Paper, path: str, edit: int) -> Outcome:
        if not paper.main.lower().endswith(EXTENSIONS):  # a style that no paper loads
            return Outcome(edit, path, paper.main, [], [], is_whole=True)
        rows: dict[str, Row] = {}

        def go_on() -> None:
            if edit != self.edit:
                raise _Stale

        def progress(*_: int) -> None:
            go_on()
            hurry.close()  # the edited rows have been answered

        def found(step: Step) -> None:
            rows[step.name] = row = row_of(paper.silenced(step))
            self._report(Outcome(edit, path, paper.main, [row], [], is_whole=False))

        def search_if_wanted(*question: Any) -> Any:
            go_on()
            return search(*question)

        settings, search = paper.settings, SEARCH.get()
        with searching_with(search_if_wanted), ExitStack() as hurry:
            hurry.enter_context(_collecting_later())
            checked = check_document(
                paper.main, settings.given, settings.macros, progress, store=paper.store, each=found, cache=True
            )
        steps = list(map(paper.silenced, checked.steps))
        final = [(rows.get(step.name) or row_of(step))._replace(step=step) for step in steps]
        remarks = [one for one in diagnostics([checked]) if one.code == NOT_CHECKED]
        return Outcome(edit, path, paper.main, final, remarks, is_whole=True)
