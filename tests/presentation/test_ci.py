"""A build fails on false mathematics: docs/ci.md as a user follows it, and notebooks on the command line."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from symbound.cli import main

nbformat = pytest.importorskip("nbformat")
pytest.importorskip("nbclient")
pytest.importorskip("ipykernel")

PAGE = (Path(__file__).parents[2] / "docs" / "ci.md").read_text(encoding="utf-8")
SETTING = """from symbound import Derivation
from symbound.notation import *
d = dimension("d")
A, B = matrix("A", d, d), matrix("B", d, d)
p = Derivation()"""
MAGIC = '%%symbound --given "A, B \\in \\mathbb{R}^{d \\times d}"\n'
TRUE, FALSE = "p.theorem('T', Eq(tr(A*B), tr(B*A)))", "p.theorem('T', Eq(tr(A*B), 2*tr(B*A)))"
CONDITIONAL = "p.step(Eq(A * A.I, identity(d)))"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    return tmp_path


@pytest.fixture
def run(capfd):
    return lambda *argv: (main(argv), *capfd.readouterr())


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)\n```$", PAGE, re.MULTILINE | re.DOTALL)


def notebook(*cells, name="proofs.ipynb"):
    nbformat.write(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells))), name)
    return name


def shell(command):
    return subprocess.run(shlex.split(command), capture_output=True, encoding="utf-8", timeout=300)


def test_the_page_leads_to_a_green_build_that_a_slip_turns_red(folder):
    pytest.importorskip("nbval")
    renew, *checks = blocks("sh")[0].splitlines()
    install, *workflow = re.findall(r"- run: (.*)", blocks("yaml")[0])
    assert install.startswith("pip install") and workflow[:-1] == checks
    notebook(*blocks("python"))
    for command in renew, *workflow:
        done = shell(command)
        assert done.returncode == 0, done.stdout + done.stderr
    assert r"\begin{lemma}" in (folder / "proofs.tex").read_text()

    (folder / "proofs.tex").unlink()
    right, wrong = re.search(r"Now change `(.*?)` to `(.*?)`", PAGE).groups()
    notebook(*(cell.replace(right, wrong) for cell in blocks("python")))
    assert shell(f"{renew} --allow-errors").returncode == 0 and "refuted" in (folder / "proofs.ipynb").read_text(
        "utf-8"
    )
    for command in workflow:
        done = shell(command)
        assert done.returncode == 1 and "witness" in done.stdout + done.stderr
    assert not (folder / "proofs.tex").exists()


def test_code_is_never_run_without_execute_and_the_report_says_so(run, folder):
    name = notebook("open('ran', 'w')", SETTING, FALSE)
    code, out, _ = run("check", name)
    assert code == 0 and "cell 2 builds a Derivation" in out and "1 place was not checked" in out
    code, out, _ = run("check", name, "--strict", "--json")
    assert code == 1 and "cell 2" in json.loads(out)["unfollowed"][0]
    code, _, err = run("export", name, "-o", "out.tex")
    assert code == 2 and "nothing to export. Add --execute" in err
    assert [path.name for path in folder.iterdir()] == [name]


def test_magic_cells_are_read_at_their_lines_without_running(run, folder):
    name = notebook("%load_ext symbound", MAGIC + r"(AB)^\top = B^\top A^\top", MAGIC + "AB = BA")
    code, out, _ = run("check", name, "--json")
    steps = json.loads(out)["steps"]
    assert code == 1 and [step["status"] for step in steps] == ["proved", "refuted"]
    assert "AB = BA" in (folder / name).read_text().splitlines()[steps[1]["line"] - 1]
    assert run("export", name, "-o", "out.html")[0] == 0 and "refuted" in (folder / "out.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("cells", "options", "code", "said"),
    [
        ([FALSE], [], 1, "refuted: T"),
        ([CONDITIONAL], [], 0, "1 conditional"),
        ([CONDITIONAL], ["--strict"], 1, "--strict: 1 step not proved"),
        ([TRUE, "%load_ext symbound", MAGIC + "A A^{-1} B = B", "_.require()"], [], 1, "cell 5: require() failed"),
        (["p.theorem('T', tr(A*B) == 2*tr(B*A))"], [], 2, "write Eq(left, right)"),
        ([TRUE, "1 / 0"], [], 2, "cell 3: ZeroDivisionError"),
    ],
)
def test_execute_checks_what_the_code_builds(run, folder, cells, options, code, said):
    name = notebook(SETTING, *cells)
    before = (folder / name).read_bytes()
    found, out, err = run("check", name, "--execute", *options)
    assert found == code and said in out + err and "Traceback" not in err
    assert (folder / name).read_bytes() == before


@pytest.mark.parametrize(
    "script",
    [
        f"{SETTING}\n{CONDITIONAL}\np.require()",
        f"{SETTING}\n{TRUE}\nimport symbound\nsymbound.check(Eq(A*B, B*A)).require()",
    ],
)
def test_a_failed_require_in_a_script_is_wrong_mathematics_and_no_crash(run, folder, script):
    (folder / "mine.py").write_text(script)
    code, out, err = run("check", "mine.py")
    assert code == 1 and "1 step: " in out and f"mine.py:{len(script.splitlines())}: require() failed" in err
    assert "Every step" not in out
    assert run("export", "mine.py", "--style", "paper", "-o", "out.tex")[0] == 1 and not (folder / "out.tex").exists()


@pytest.mark.parametrize(("name", "advice"), [("empty.md", "as displays"), ("proofs.ipynb", "--execute")])
def test_exporting_nothing_says_what_to_do(run, folder, name, advice):
    notebook("1 + 1")
    (folder / "empty.md").write_text("Only words.")
    code, _, err = run("export", name, "-o", "out.tex")
    assert code == 2 and "nothing to export" in err and advice in err and not (folder / "out.tex").exists()
