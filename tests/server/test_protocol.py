"""`symbound lsp` as a process, with pytest-lsp as its client. It needs the extra `test-lsp`."""

import asyncio
import sys

import pytest

pytest_lsp = pytest.importorskip("pytest_lsp")
pytest_asyncio = pytest.importorskip("pytest_asyncio")
lsp = pytest.importorskip("lsprotocol.types")

pytestmark = pytest.mark.asyncio(loop_scope="module")
SLIP = "(a - b)^2 = a^2 + 2ab + b^2"
CONFIG = pytest_lsp.ClientServerConfig(server_command=[sys.executable, "-m", "symbound", "lsp"])


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def client():
    lsp_client = await CONFIG.start()
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(lsp.InitializeParams(capabilities=capabilities))
    yield lsp_client
    await lsp_client.shutdown_session()
    await lsp_client.stop()


class Buffer:
    def __init__(self, client, path, text):
        self.client, self.uri, self.text, self.version = client, path.as_uri(), text, 1
        self.identifier = lsp.TextDocumentIdentifier(self.uri)
        client.text_document_did_open(lsp.DidOpenTextDocumentParams(lsp.TextDocumentItem(self.uri, "latex", 1, text)))

    def type(self, text):
        self.text, self.version = text, self.version + 1
        self.client.diagnostics.pop(self.uri, None)
        identifier = lsp.VersionedTextDocumentIdentifier(version=self.version, uri=self.uri)
        change = lsp.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(identifier, [change]))

    async def shows(self, *codes, uri=None):
        async with asyncio.timeout(100):
            while (found := self.client.diagnostics.get(uri or self.uri)) is None or codes != tuple(
                one.code for one in found
            ):
                await asyncio.sleep(0.02)
        return found

    def offset(self, position):
        lines = self.text.split("\n")
        before = lines[position.line].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le")
        return sum(len(line) + 1 for line in lines[: position.line]) + len(before)

    async def fix(self, title, line):
        place = lsp.Range(lsp.Position(line, 0), lsp.Position(line, 0))
        params = lsp.CodeActionParams(self.identifier, place, lsp.CodeActionContext([]))
        (action,) = [one for one in await self.client.text_document_code_action_async(params) if title in one.title]
        (edit,) = action.edit.changes[self.uri]
        self.type(self.text[: self.offset(edit.range.start)] + edit.new_text + self.text[self.offset(edit.range.end) :])

    async def hover(self, line, character):
        found = await self.client.text_document_hover_async(
            lsp.HoverParams(self.identifier, lsp.Position(line, character))
        )
        return found and found.contents.value

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(self.identifier))


async def test_a_warning_is_at_its_place_and_its_repair_proves_it(client, tmp_path):
    with Buffer(client, tmp_path / "é b.tex", f"\f\r\nÉté 😀\u200b \\[ {SLIP} \\] and\r\n") as buffer:
        (found,) = await buffer.shows("likely-slip")
        assert buffer.text[buffer.offset(found.range.start) : buffer.offset(found.range.end)] == SLIP
        assert found.severity == lsp.DiagnosticSeverity.Warning and await buffer.hover(1, 1) is None
        await buffer.fix("Repair", 1)
        await buffer.shows()
        assert "\\[ (a - b)^2 = a^2 - 2ab + b^2 \\] and" in buffer.text
        assert "**proved**" in (hover := await buffer.hover(1, 15)) and "(a − b)² = a² − 2 a b + b²" in hover
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "text", "line"), [("a.tex", "\\[\n  ROW\n\\]", 1), ("a.md", "$$ROW$$", 0), ("a.md", "$$\nROW\n$$", 1)]
)
async def test_fixes_that_write_a_comment(client, tmp_path, name, text, line):
    with Buffer(client, tmp_path / name, text.replace("ROW", r"\operatorname{tr}(AB) \le \det A + \det B")) as buffer:
        await buffer.shows()
        await buffer.fix("Add the hypothesis", line)
        (found,) = await buffer.shows("false-step")
        await buffer.fix("Silence", found.range.start.line)
        await buffer.shows()


async def test_a_chapter_takes_the_unsaved_macros_of_its_paper(client, tmp_path):
    main = "\\documentclass{article}\\newcommand{\\two}{2}\n% symbound: given x > 0\n\\begin{document}\\input{c/one}"
    (tmp_path / "c").mkdir()
    (tmp_path / "main.tex").write_text(main + r"\end{document}")
    (tmp_path / "c" / "one.tex").write_text("")
    with Buffer(client, tmp_path / "c" / "one.tex", r"\[ |x| + x = \two x \]") as chapter:
        await chapter.shows()
        assert "**proved**" in (hover := await chapter.hover(0, 5)) and "rests on   x > 0" in hover
        with Buffer(client, tmp_path / "main.tex", main.replace("{2}", "{3}") + r"\end{document}"):
            await chapter.shows("false-step")
        await chapter.shows()


async def test_half_typed_text_is_survived_and_the_last_edit_counts(client, tmp_path):
    text = f"% symbound: given a, b \\in \\mathbb{{R}}\n\\begin{{align}}\n{SLIP}\n\\end{{align}}\n"
    with Buffer(client, tmp_path / "a.tex", text[:24]) as buffer:
        assert (await buffer.shows("not-checked"))[0].range.start.line == 0
        for end in range(25, len(text) + 1):
            buffer.type(text[:end])
            await asyncio.sleep(0.005)
        assert (await buffer.shows("false-step"))[0].range.start.line == 2
    await buffer.shows()


async def test_the_settings_are_those_of_the_command(client, tmp_path):
    with Buffer(client, tmp_path / "a.md", f"$${SLIP}$$") as buffer:
        await buffer.shows("likely-slip")
        (tmp_path / "symbound.toml").write_text("ignore = ['likely-slip']")
        buffer.type(buffer.text + "\n")
        await buffer.shows()
