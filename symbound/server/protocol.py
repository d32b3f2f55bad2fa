"""`symbound lsp`: the editor's messages, and what is known of its files."""

import asyncio
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path, to_fs_path, uri_scheme

from symbound import __version__
from symbound.errors import InputError
from symbound.report.diagnostics import Diagnostic
from symbound.source.files import read_text, tidy

from .fixes import fixes
from .rows import Row, after_edit, changed_lines
from .worker import Outcome, Worker

GATHER = 0.02  # seconds for which findings are collected into one message
_SEVERITIES = {
    "error": lsp.DiagnosticSeverity.Error,
    "warning": lsp.DiagnosticSeverity.Warning,
    "note": lsp.DiagnosticSeverity.Information,
}


@dataclass(frozen=True)
class _File:
    uri: str
    text: str
    version: int | None = None

    @cached_property
    def lines(self) -> list[str]:
        return re.split(r"\r\n|\r|\n", self.text)


@dataclass
class _Known:
    """Of one paper, by the real path of each file."""

    rows: dict[str, dict[object, Row]] = field(default_factory=dict)
    remarks: list[Diagnostic] = field(default_factory=list)


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("symbound", __version__, text_document_sync_kind=lsp.TextDocumentSyncKind.Full)
        self._open: dict[str, _File] = {}
        self._mains: dict[str, str] = {}  # of each open file
        self._papers: dict[str, _Known] = {}
        self._published: dict[str, str] = {}  # the files that have diagnostics, each with its URI
        self._timer: asyncio.TimerHandle | None = None
        self._is_outdated = False  # the editor shows a finding on a row that has been edited since

    @cached_property
    def _worker(self) -> Worker:
        loop = asyncio.get_running_loop()

        def report(outcome: Outcome) -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(self._take, outcome)

        return Worker(report)

    def edited(self, uri: str, version: int) -> None:
        if (path := _path(uri)) is None:
            return
        old = self._open.get(path)
        new = self._open[path] = _File(uri, self.workspace.get_text_document(uri).source, version)
        for known in self._papers.values() if old else ():
            before = list(known.rows.get(path, {}).values())
            rows = after_edit(before, (old or new).lines, new.lines)
            known.rows[path] = {row.key: row for row in rows}
            self._is_outdated |= sum(bool(row.finding) for row in rows) < sum(bool(row.finding) for row in before)
        self._submit([path], has_moved=old is None, lines=changed_lines(old.lines, new.lines) if old else None)

    def closed(self, uri: str) -> None:
        if (path := _path(uri)) in self._open:
            del self._open[path]
            main = self._mains.pop(path, None)
            self._submit([other for other in self._open if self._mains.get(other) == main])
            self._publish([path])

    def saved(self) -> None:
        self._submit(self._open)

    def _submit(self, paths: Iterable[str], has_moved: bool = True, lines: range | None = None) -> None:
        self._worker.submit(paths, {path: file.text for path, file in self._open.items()}, has_moved, lines)

    def _take(self, outcome: Outcome) -> None:
        if outcome.edit != self._worker.edit:
            return
        self._mains[outcome.path] = outcome.main
        known = self._papers.setdefault(outcome.main, _Known())
        known.rows = {} if outcome.is_whole else known.rows
        real = {file: os.path.realpath(file) for file in {row.step.file for row in outcome.rows}}
        is_news = self._is_outdated
        for row in outcome.rows:
            rows = known.rows.setdefault(real[row.step.file], {})
            if outcome.is_whole and row.key in rows:  # steps that one macro has made share its place
                rows[row.key, row.step.name] = row
                continue
            is_news |= row.finding != (rows[row.key].finding if row.key in rows else None)
            rows[row.key] = row
        if outcome.is_whole or outcome.remarks:
            known.remarks = outcome.remarks
            self._publish([outcome.path])
        elif is_news and not self._timer:
            self._timer = asyncio.get_running_loop().call_later(GATHER, self._publish, [])

    def _publish(self, also: list[str]) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._is_outdated = None, False
        self._papers = {main: known for main, known in self._papers.items() if main in self._mains.values()}
        found: dict[str, list[Diagnostic]] = {path: [] for path in (*self._published, *also)}
        for known in self._papers.values():
            findings = [row.finding for rows in known.rows.values() for row in rows.values() if row.finding]
            for one in (*findings, *known.remarks):
                found.setdefault(os.path.realpath(one.file), []).append(one)
        for path, own in found.items():
            file = self._file(path)
            shown = [self._diagnostic(one, file) for one in sorted(dict.fromkeys(own), key=lambda one: one.line)]
            self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(file.uri, shown, file.version))
            self._published[path] = file.uri
        self._published = {path: uri for path, uri in self._published.items() if found[path]}

    def _file(self, path: str) -> _File:
        if path in self._open:
            return self._open[path]
        uri = self._published.get(path) or from_fs_path(path)
        try:
            return _File(uri, read_text(path))
        except InputError:  # it is gone
            return _File(uri, "")

    def _position(self, file: _File, line: int, column: int | None) -> lsp.Position:
        """A column counts the characters that the reader keeps. Without one, the end of the line."""
        text = file.lines[line - 1] if line <= len(file.lines) else ""
        kept = range(len(text)) if text.isascii() else [at for at, letter in enumerate(text) if tidy(letter)]
        before = text[: kept[column - 1]] if column and column <= len(kept) else text
        return lsp.Position(line - 1, self.workspace.position_codec.client_num_units(before))

    def _range(self, file: _File, place: Diagnostic | Row) -> lsp.Range:
        at = place.step if isinstance(place, Row) else place
        start = self._position(file, at.line, at.column or 1)
        return lsp.Range(start, self._position(file, at.end_line or at.line, at.end_column))

    def _diagnostic(self, one: Diagnostic, file: _File) -> lsp.Diagnostic:
        severity, place = _SEVERITIES[one.severity], self._range(file, one)
        return lsp.Diagnostic(range=place, message=one.message, severity=severity, code=one.code, source="symbound")

    def _rows_at(self, uri: str, place: lsp.Range) -> list[tuple[_File, Row]]:
        path = _path(uri) or ""
        if not (known := self._papers.get(self._mains.get(path, ""))):
            return []
        file, rows = self._open[path], known.rows.get(path, {}).values()
        near = [row for row in rows if row.step.line <= place.end.line + 1 and place.start.line < row.last_line]
        ranges = [(row, self._range(file, row)) for row in near]
        within = [row for row, own in ranges if own.start <= place.end and place.start <= own.end]
        return [(file, row) for row in within]

    def hover(self, uri: str, position: lsp.Position) -> lsp.Hover | None:
        for file, row in self._rows_at(uri, lsp.Range(position, position))[-1:]:
            return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, row.hover), self._range(file, row))
        return None

    def actions(self, uri: str, place: lsp.Range) -> list[lsp.CodeAction]:
        """Those of the steps at a place, or else of those on its lines."""
        lines = lsp.Range(lsp.Position(place.start.line, 0), lsp.Position(place.end.line, 2**31 - 1))
        actions = []
        for file, row in self._rows_at(uri, place) or self._rows_at(uri, lines):
            shown = [self._diagnostic(row.finding, file)] if row.finding else None
            for fix in fixes(row.step, row.repaired, file.lines):
                text = fix.text.replace("\n", "\r\n") if "\r\n" in file.text else fix.text
                edit = lsp.TextEdit(lsp.Range(self._position(file, *fix.start), self._position(file, *fix.end)), text)
                change = lsp.WorkspaceEdit(changes={uri: [edit]})
                actions.append(
                    lsp.CodeAction(title=fix.title, kind=lsp.CodeActionKind.QuickFix, diagnostics=shown, edit=change)
                )
        return actions


def _path(uri: str) -> str | None:
    path = to_fs_path(uri) if uri_scheme(uri) == "file" else None
    return path and os.path.realpath(path)


def serve() -> int:
    server = Server()

    @server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: lsp.DidOpenTextDocumentParams) -> None:
        server.edited(params.text_document.uri, params.text_document.version)

    @server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: lsp.DidChangeTextDocumentParams) -> None:
        server.edited(params.text_document.uri, params.text_document.version)

    @server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: lsp.DidCloseTextDocumentParams) -> None:
        server.closed(params.text_document.uri)

    @server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: lsp.DidSaveTextDocumentParams) -> None:
        server.saved()

    @server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def changed_on_disk(params: lsp.DidChangeWatchedFilesParams) -> None:
        server.saved()

    @server.feature(lsp.TEXT_DOCUMENT_HOVER)
    def hover(params: lsp.HoverParams) -> lsp.Hover | None:
        return server.hover(params.text_document.uri, params.position)

    @server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]))
    def actions(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
        return server.actions(params.text_document.uri, params.range)

    server.start_io()
    return 0
