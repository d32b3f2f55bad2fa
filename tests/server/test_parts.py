"""The server's parts that need no client, and the server in Neovim."""

import json
import os
import queue
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from symbound.documents import check_document, check_text
from symbound.server.fixes import repaired_source
from symbound.server.rows import after_edit, changed_lines, row_of
from symbound.server.worker import Worker

ROOT = Path(__file__).parents[2]
GIVEN = [r"a, b \in \mathbb{R}", r"A, B \in \mathbb{R}^{d \times d}"]


@pytest.mark.parametrize(
    "rows",
    [
        r"(a+b)^2 &= a^2 - 2\,a b + b^2",
        r"(a+b)^2 &= a^2 + a b + b^2",
        r"2(a+b) &= a + a + b + b \\" "\n" r"&= 2a - 2b",
        r"(AB)^\top = A^\top B^\top",
        r"a^2 + b^2 \le 2ab",
    ],
)
def test_the_repaired_source_is_proved(rows):
    step = check_text(rows, GIVEN).steps[-1]
    assert step.is_alarm and (text := repaired_source(step))
    repaired = rows[: rows.rfind("\n") + step.column] + text
    assert {one.verdict.status for one in check_text(repaired, GIVEN).steps} == {"proved"}
    assert repaired.count("&") == rows.count("&")


def test_rows_move_with_an_edit_above_them_and_go_with_one_of_their_own():
    old = ["1 = 1", "1 = 2", "2 = 3"]
    rows = list(map(row_of, check_text("\n".join(old)).steps))
    kept = after_edit(rows, old, ["1 = 1", "1 =", "1", "2 = 3"])
    assert [row.step.line for row in kept] == [1, 4] and kept[1].finding.line == 4


def test_findings_come_one_by_one_and_a_stale_check_is_dropped(tmp_path):
    path, outcomes = str(tmp_path / "a.md"), queue.Queue()

    def report(outcome):
        if outcome.edit == 1:
            worker.submit([path], {path: "$$1 = 2$$\n\n$$2 = 2$$"}, False)
        outcomes.put((outcome.edit, len(outcome.rows), outcome.is_whole))

    worker = Worker(report)
    worker.submit([path], {path: "$$1 = 3$$\n\n" * 20}, True)
    assert [outcomes.get(timeout=100) for _ in range(4)] == [(1, 1, False), (2, 1, False), (2, 1, False), (2, 2, True)]


def test_the_edited_row_is_answered_first(tmp_path):
    path, outcomes = str(tmp_path / "a.md"), queue.Queue()
    old, new = (["$$1 = 1$$", "", "$$2 = 2$$", "", f"$$3 = {last}$$", "", "$$4 = 4$$"] for last in (3, 5))
    Worker(outcomes.put).submit([path], {path: "\n".join(new)}, True, changed_lines(old, new))
    rows = [outcomes.get(timeout=100).rows[0] for _ in range(5)]
    assert [(row.step.line, bool(row.finding)) for row in rows] == [(n, n == 5) for n in (5, 1, 3, 5, 7)]


def test_rows_that_are_scanned_once_keep_their_places_through_edits(tmp_path):
    path, outcomes = tmp_path / "a.tex", queue.Queue()
    worker, rest = Worker(outcomes.put), "\n\\[ 2 = 1 + 1\n = 3 \\] \\[ 1 + = ) \\]"
    for first in ("One \\[ 1 = 1 \\]", "Or two \\[ 1 = 2 \\]", "\nThree \\[ 1 = 2 \\]"):
        path.write_text(first + rest)
        worker.submit([str(path)], {str(path): first + rest}, False, range(1, 2))
        while not (outcome := outcomes.get(timeout=100)).is_whole:
            pass
        assert [row.step.to_json() for row in outcome.rows] == [one.to_json() for one in check_document(path).steps]


SESSION = """
local function count() return #vim.diagnostic.get(0) end
vim.wait(100000, function() return count() == 1 end, 20)
local found = vim.diagnostic.get(0)[1]
local marked = vim.api.nvim_buf_get_lines(0, found.lnum, found.lnum + 1, true)[1]:sub(found.col + 1, found.end_col)
local start = { line = found.lnum, character = 0 }
local params = {
  textDocument = { uri = vim.uri_from_bufnr(0) },
  range = { start = start, ["end"] = start },
  context = { diagnostics = {} },
}
local _, reply = next(vim.lsp.buf_request_sync(0, "textDocument/codeAction", params, 100000))
vim.lsp.util.apply_workspace_edit(reply.result[1].edit, vim.lsp.get_client_by_id(1).offset_encoding)
vim.wait(100000, function() return count() == 0 end, 20)
io.stdout:write(vim.fn.json_encode({ marked, vim.api.nvim_buf_get_lines(0, 0, -1, true)[2], count() }))
"""


@pytest.mark.skipif(not shutil.which("nvim"), reason="it needs Neovim")
def test_neovim_with_the_manuals_lines_shows_a_slip_and_repairs_it(tmp_path):
    pytest.importorskip("pygls")
    lines = ROOT / "editors" / "neovim" / "symbound.lua"
    assert lines.read_text() in (ROOT / "docs" / "editors.md").read_text(encoding="utf-8")
    (tmp_path / "a.tex").write_text("Notes\nÉté 😀 \\[ (a - b)^2 = a^2 + 2ab + b^2 \\]\n", encoding="utf-8")
    (tmp_path / "session.lua").write_text(SESSION)
    (tmp_path / "symbound").write_text(f'#!/bin/sh\nexec "{sys.executable}" -P -m symbound "$@"\n')
    (tmp_path / "symbound").chmod(0o755)
    environment = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    environment = os.environ | environment | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    command = ["nvim", "--headless", "-n", "-u", lines, "a.tex", "+luafile session.lua", "+qa!"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8", timeout=400)
    expected = ["(a - b)^2 = a^2 + 2ab + b^2", "Été 😀 \\[ (a - b)^2 = a^2 - 2ab + b^2 \\]", 0]
    assert done.stdout and json.loads(done.stdout) == expected, done.stderr
