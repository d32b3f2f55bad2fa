"""Folders, archives, settings and the formats for programs, through the command line."""

import gzip
import io
import json
import os
import tarfile
import zipfile
from pathlib import Path

import pytest

from symbound.cli import main
from symbound.projects import archives
from symbound.report.diagnostics import Diagnostic, concise, github, sarif

WRONG = r"\[ (\half + a)^2 = a^2 + \half \]"
PAPER = {
    "paper.tex": "\\documentclass{article}\n\\input{defs}\n% symbound: given a \\in \\mathbb{R}\n"
    "\\begin{document}\n\\input{parts/one}\n\\include{parts/two}\n\\end{document}",
    "defs.tex": r"\newcommand{\half}{\frac{1}{2}}",
    "parts/one.tex": r"\[ \half a + \half a = a \]",
    "parts/two.tex": f"Café\n  {WRONG}",
    "figure.tex": r"\documentclass{standalone}\begin{document}\[ 1 = 2 \]\end{document}",
    "README.md": "$$1 = 3$$",
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".git").mkdir()
    return lambda *argv: (main(["check", *argv]), *capsys.readouterr())


def write(files, folder="."):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text, encoding="utf-8")


def pack(name, files):
    if name.endswith(".zip"):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, text in files.items():
                archive.writestr(member, text)
        return
    with tarfile.open(name, "w:gz") as archive:
        for member, text in files.items():
            info = tarfile.TarInfo(member)
            info.size = len(text.encode())
            archive.addfile(info, io.BytesIO(text.encode()))


def verdicts(out):
    return [(step["file"], step["status"]) for step in json.loads(out)["steps"]]


@pytest.mark.parametrize("name", ["p", "p.zip", "p.tar.gz"])
def test_the_main_file_is_found_and_named(run, name):
    write(PAPER, name) if name == "p" else pack(name, PAPER)
    code, out, err = run(name, "--json")
    assert (code, verdicts(out)) == (1, [(f"{name}/parts/one.tex", "proved"), (f"{name}/parts/two.tex", "refuted")])
    assert f"Took {name}/paper.tex" in err and run(name)[1].startswith(f"Took {name}/paper.tex as the main file.\n")
    assert sorted(os.listdir()) == [".git", name]


def test_the_main_files_that_were_passed_over_are_named(run):
    write(PAPER | {"a_letter.tex": r"\documentclass{letter}\begin{document}\end{document}"})
    assert "Took paper.tex as the main file, and not a_letter.tex" in run(".")[1]


def test_a_folder_with_no_main_file_has_each_document_checked_and_no_code_run(run):
    write({"a.md": "$$1 + 1 = 2$$", "b/c.md": "$$2 = 3$$", ".hidden/d.md": "$$4 = 5$$", "e.py": "open('ran', 'w')"})
    assert verdicts(run(".", "--json")[1]) == [("a.md", "proved"), ("b/c.md", "refuted")] and not Path("ran").exists()


def test_a_paper_of_one_file_from_arxiv(run):
    Path("p.gz").write_bytes(gzip.compress(rb"\documentclass{article}\begin{document}\[1 = 2\]\end{document}"))
    assert verdicts(run("p.gz", "--json")[1]) == [("p.gz/main.tex", "refuted")]


def test_a_chapter_is_checked_within_its_paper(run):
    write(PAPER)
    code, out, err = run("parts/one.tex", "--json")
    assert (code, verdicts(out)) == (0, [("parts/one.tex", "proved")]) and "a part of paper.tex" in err
    for files in ["defs.tex"], ["parts/one.tex", "parts/two.tex"], ["parts/two.tex", "paper.tex"]:
        assert [status for _, status in verdicts(run(*files, "--json")[1])] == ["proved", "refuted"]


@pytest.mark.parametrize(("name", "head"), [("symbound.toml", ""), ("pyproject.toml", "[tool.symbound]\n")])
def test_settings_give_the_main_file_macros_hypotheses_and_ignored_codes(run, monkeypatch, name, head):
    settings = head + "main = 'all.tex'\nmacros = ['m.sty']\ngiven = ['a \\in \\mathbb{R}', '@more.given']\n"
    write({name: settings, "all.tex": r"\input{x/y}", "m.sty": PAPER["defs.tex"], "more.given": "b > 0"})
    write({"x/y.tex": WRONG + r"\[ |b| = b \]"})
    for paths in [], ["."], ["x/y.tex"], [name]:
        assert verdicts(run(*paths, "--json")[1]) == [("x/y.tex", "refuted"), ("x/y.tex", "proved")]
    write({name: settings + "ignore = ['false-step']"})
    monkeypatch.chdir("x")
    code, out, _ = run("y.tex")
    assert code == 0 and "1 finding is ignored" in out


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ("mian = 'a.md'", "no key `mian`"),
        ("ignore = ['slip']", "no code `slip`"),
        ("given = 3", "`given` must be"),
        (r'given = "\beta > 0"', "single quotes"),
        (r'given = "A \succ 0"', "single quotes"),
        (r"given = 'A \nonsense 0'", "nonsense"),
        ("main = 'b.tex'", "b.tex, which was not found"),
        ("main = 'run.py'", "must be a .tex"),
        ("macros = '../m.tex'", "outside the project"),
    ],
)
def test_bad_settings_are_named(run, settings, named):
    write({"symbound.toml": settings, "a.md": "$$1 = 1$$", "run.py": ""})
    code, out, err = run("a.md")
    assert (code, out) == (2, "") and "symbound.toml: " in err and named in err


def test_an_archive_includes_nothing_outside_itself(run):
    write({"outside.tex": r"\[ 1 = 2 \]", "m.tex": ""})
    inputs = rf"\input{{../outside}} \input{{{Path('outside').absolute()}}} \input{{link}}"
    with tarfile.open("p.tar", "w") as archive:
        write({"main.tex": rf"\documentclass{{article}}\begin{{document}}{inputs}\end{{document}}"})
        archive.add("main.tex")
        link = tarfile.TarInfo("link.tex")
        link.type, link.linkname = tarfile.SYMTYPE, "../outside.tex"
        archive.addfile(link)
    assert verdicts(run("p.tar", "--json", "--macros", "m.tex")[1]) == [("p.tar/main.tex", "unread")] * 3


@pytest.mark.parametrize("name", ["p.zip", "p.tar.gz"])
def test_archives_that_are_refused(run, monkeypatch, name):
    def refusal():
        code, out, err = run(name)
        assert (code, out) == (2, "") and name in err and "internal error" not in err
        return err

    pack(name, {"../up.tex": ""})
    assert "leads outside" in refusal()
    pack(name, {"a.png": ""})
    assert "there is no .tex" in refusal()
    pack(name, PAPER)
    for limit in "MAX_MEMBERS", "MAX_UNPACKED_BYTES", "MAX_KEPT_BYTES":
        with monkeypatch.context() as patch:
            patch.setattr(archives, limit, 3)
            assert "the limit of" in refusal()
    Path(name).write_bytes(Path(name).read_bytes()[:150])
    assert "cannot read the archive" in refusal()


def test_each_format_gives_the_same_place(run):
    write(PAPER)
    code, out, _ = run(".", "--format", "concise")
    assert code == 1 and out.startswith("parts/two.tex:2:6: error [false-step] it is false at a = ")
    place = "file=parts/two.tex,line=2,endLine=2,col=6,endColumn=33"
    assert run(".", "--format", "github")[1].startswith(f"::error title=symbound (false-step),{place}::it is false")
    (found,) = json.loads(run(".", "missing.tex", "--format", "sarif")[1])["runs"]
    ((location,),) = [result["locations"] for result in found["results"]]
    assert location["physicalLocation"] == {
        "artifactLocation": {"uri": "parts/two.tex"},
        "region": {"startLine": 2, "startColumn": 6, "endLine": 2, "endColumn": 33},
    }
    assert not found["invocations"][0]["executionSuccessful"]
    assert run(".", "--format", "json") == run(".", "--json")


def test_text_stays_text_in_each_format():
    one = Diagnostic("warning", "likely-slip", "100% of x^{0} [a](b)", "a,b:c\n::error::x y.tex", 1)
    assert "\n" not in concise(one)
    assert github(one).endswith("file=a%2Cb%3Ac %3A%3Aerror%3A%3Ax y.tex,line=1::100%25 of x^{0} [a](b)")
    (result,) = json.loads(sarif([one], []))["runs"][0]["results"]
    assert result["message"]["text"] == "100% of x^{ 0} [a] (b)"
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].startswith("a%2Cb%3Ac%0A")
