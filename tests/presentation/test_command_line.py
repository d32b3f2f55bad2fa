import json
import os
import re
import select
import signal
import subprocess
import sys
import time
from functools import partial

import pytest

from symbound import __version__
from symbound.cli import main

GIVEN = ["--given", r"A, B \in \mathbb{R}^{d \times d}"]
RIGHT = "text\n\n$$(AB)^\\top = B^\\top A^\\top$$\n"
WRONG = RIGHT + "\n$$AB = BA$$\n"
DERIVATION = """
import os
from symbound import Derivation
from symbound.notation import Eq, dimension, matrix, tr
print("noise")
os.write(1, b"more noise")
d = dimension("d")
A, B = matrix("A", d, d), matrix("B", d, d)
paper = Derivation("Mine")
slip = paper.slip(Eq(A * B, B * A), label=1)
paper.step(Eq(tr(A * B), tr(B * A)), label=1, repairs=slip)
"""
COMMAND = [sys.executable, "-m", "symbound"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs a pseudo-terminal or signals")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "NO_COLOR", "SYMBOUND_DEBUG":
        monkeypatch.delenv(name, raising=False)
    for name, text in ("right.md", RIGHT), ("wrong.md", WRONG), ("mine.py", DERIVATION):
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.fixture
def run(capfd):
    return lambda *argv: (main(argv), *capfd.readouterr())


def test_version(run):
    assert run("--version") == (0, f"symbound {__version__}\n", "")


def test_the_exit_code_tells_right_from_wrong(run):
    assert run("check", "right.md", *GIVEN)[0] == 0
    code, out, err = run("check", "right.md", *GIVEN, "wrong.md", "--all")
    assert (code, err) == (1, "")
    assert "right.md:3: proved" in out and "wrong.md:5: refuted" in out and "\x1b" not in out


def test_a_suspicion_is_no_alarm_and_its_lines_settle_it(run, folder):
    (folder / "guess.md").write_text("$$(AB)^\\top = A^\\top B^\\top$$")
    code, out, _ = run("check", "guess.md", "--json")
    (step,) = json.loads(out)["steps"]
    assert (code, step["status"]) == (0, "open")
    (folder / "guess.given").write_text("\n".join(step["suggested_givens"]))
    assert run("check", "guess.md", "--given", "@guess.given")[0] == 1


def test_json_is_alone_on_stdout_and_a_repaired_slip_is_no_alarm(run):
    code, out, err = run("check", "mine.py", "--json")
    report = json.loads(out)
    assert (code, report["format"]) == (0, 1) and "more noise" in err
    assert [(step["status"], step["erratum"]) for step in report["steps"]] == [("refuted", True), ("proved", False)]
    promised = {"file", "line", "equation", "latex", "status", "uses", "needs", "counterexample", "erratum"}
    assert all(promised <= step.keys() and step["equation"] == "1" for step in report["steps"])


def test_the_bundled_paper_is_the_default(run):
    code, out, err = run("check")
    assert (code, err) == (0, "")
    assert "Slips, and their repairs" in out and re.search(
        r"Theorem 2 +proved on cited results, with a random sample and Assumption 1\n", out
    )


@pytest.mark.parametrize(
    ("argv", "named"),
    [
        (["check", "missing.tex"], "missing.tex"),
        (["check", "missing.py", "--json"], "missing.py"),
        (["check", "right.md", "--given", "@missing.given"], "missing.given"),
        (["check", "right.md", "--given", r"A \nonsense 0"], "nonsense"),
        (["check", "right.md", "--macros", "missing.sty"], "missing.sty"),
        (["check", "mine.py", *GIVEN], "mine.py states its own"),
        (["check", "--certificates", "wrong.md"], "wrong.md"),
        (["check", "mine.py", "--without", "Assumption 9"], "Assumption 9 cannot be withdrawn"),
        (["check", "right.md", "--without", "Assumption 1"], "--without is for derivations"),
        (["check", "--nonsense"], "--nonsense"),
        (["export", "right.md", "-o", "out.pdf"], "must end in .tex or .html"),
        (["export", "right.md", "-o", "out.html", "--fragment"], "--fragment"),
        (["export", "right.md", "-o", "missing/out.tex"], "no folder missing"),
        (["replay", "missing.json"], "missing.json"),
        (["replay", "right.md"], "right.md"),
        ([], "usage"),
    ],
)
def test_bad_input_exits_2_with_a_message_that_names_it(run, argv, named):
    code, out, err = run(*argv)
    assert (code, out) == (2, "") and named in err and "internal error" not in err


def test_a_missing_file_does_not_stop_the_others(run):
    code, out, err = run("check", "missing.md", "wrong.md", *GIVEN)
    assert code == 2 and "wrong.md:5: refuted" in out and "missing.md" in err


def test_a_fault_of_our_own_is_not_taken_for_a_wrong_step(run, monkeypatch):
    monkeypatch.setattr("symbound.documents.check_document", lambda *args, **options: 1 / 0)
    code, _, err = run("check", "right.md")
    assert code == 2 and "internal error, ZeroDivisionError" in err and "Traceback" not in err


def test_export_never_writes_over_an_input_and_a_failure_changes_nothing(run, folder):
    (folder / "main.tex").write_text(r"\input{part}")
    (folder / "part.tex").write_text(RIGHT)
    for source, output in ("main.tex", "main.tex"), ("main.tex", "part.tex"), ("missing.md", "part.tex"):
        assert run("export", source, "-o", output)[0] == 2
    assert [(folder / name).read_text() for name in ("main.tex", "part.tex")] == [r"\input{part}", RIGHT]


def test_export_writes_what_the_name_asks_for(run, folder):
    for output, options, start in ("a.tex", [], "documentclass"), ("b.tex", ["--fragment"], "begingroup"):
        assert run("export", "wrong.md", *GIVEN, "-o", output, *options)[0] == 0
        assert start in (folder / output).read_text()[:200]
    assert run("export", "mine.py", "-o", "a.html")[0] == 0
    assert "<h1>Mine</h1>" in (folder / "a.html").read_text(encoding="utf-8")


def test_replay_prints_the_statements_and_loads_no_search(run, folder):
    (folder / "inverse.md").write_text("$$A A^{-1} B = B$$")
    assert run("check", "inverse.md", *GIVEN, "--given", r"A \succ 0", "--certificates", "proofs.json")[0] == 0
    script = "import sys; from symbound.cli import main; print(main(['replay', 'proofs.json']), *sys.modules)"
    out = subprocess.run([sys.executable, "-Xutf8", "-c", script], capture_output=True, encoding="utf-8").stdout
    code, *modules = out.splitlines()[-1].split()
    assert code == "0" and "A A⁻¹ B = B" in out and "A ≻ 0" in out and "replayed 1 proof," in out
    assert not {"symbound.search", "symbound.checking.decision", "symbound.witness", "rich", "lark"} & set(modules)


def test_a_rejected_proof_exits_1(run, folder):
    run("check", "right.md", *GIVEN, "--certificates", "proofs.json")
    saved = folder / "proofs.json"
    saved.write_text(saved.read_text(encoding="utf-8").replace('"mul"', '"add"', 1), encoding="utf-8")
    code, out, err = run("replay", "proofs.json")
    assert (code, out) == (1, "") and "rejected" in err


def test_an_ascii_terminal_gets_the_signs_spelled_out():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*COMMAND, "check", "right.md", "--all", *GIVEN], capture_output=True, env=environment)
    assert (done.returncode, done.stderr) == (0, b"") and b"(A B)^T = B^T A^T" in done.stdout


def test_a_closed_pipe_is_silent_and_keeps_the_exit_code():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, "check", "wrong.md", *GIVEN], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


def on_terminal(argv, interrupt_at=None, **environment):
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm"} | environment
    seen, deadline = b"", time.monotonic() + 100
    # A background shell ignores SIGINT, and its children inherit that. At a terminal, nobody does.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        [*COMMAND, *argv], stdout=theirs, stderr=theirs, env=environment, preexec_fn=listen
    ) as process:
        while (ready := select.select([ours], [], [], 0.1)[0]) or process.poll() is None:
            seen += os.read(ours, 65536) if ready else b""
            if interrupt_at and interrupt_at in seen:
                process.send_signal(signal.SIGINT)
                interrupt_at = None
            if time.monotonic() > deadline:
                process.kill()
    os.close(ours)
    os.close(theirs)
    return process.returncode, seen


@posix_only
def test_a_terminal_gets_colour_unless_it_declines():
    assert b"\x1b[32mproved" in on_terminal(["check", "right.md", "--all", *GIVEN])[1]
    assert b"right.md:3: proved" in on_terminal(["check", "right.md", "--all", *GIVEN], NO_COLOR="1")[1]


@posix_only
def test_a_long_run_shows_a_bar_and_ctrl_c_ends_it_cleanly(folder):
    (folder / "slow.py").write_text("import time\ntime.sleep(90)")
    code, seen = on_terminal(["check", "slow.py"], interrupt_at=b"Checking slow.py")
    assert code == 130 and b"symbound: interrupted" in seen and b"Traceback" not in seen
    assert seen.rfind(b"\x1b[?25h") > seen.rfind(b"\x1b[?25l")  # the cursor is back


def test_replay_spells_out_a_defined_name(run, folder):
    (folder / "named.md").write_text("$$H := A + B$$\n\n$$H^\\top = A^\\top + B^\\top$$")
    run("check", "named.md", *GIVEN, "--certificates", "proofs.json")
    assert "where      H := A + B" in run("replay", "proofs.json")[1]


def test_a_hypothesis_can_be_withdrawn(run, folder):
    more = "paper.assume(Eq(A * B, B * A), name='Assumption 1')\npaper.step(\n    Eq(A * A * B, B * A * A),\n)"
    (folder / "mine.py").write_text(DERIVATION + more)
    assert run("check", "mine.py")[0] == 0
    code, out, _ = run("check", "mine.py", "--without", "Assumption 1")
    assert code == 1 and "Assumption 1 is withdrawn" in out and "|     Eq(A * A * B, B * A * A)," in out


def test_an_export_names_the_file_and_not_its_folder(run, folder):
    for output in "a.tex", "a.html":
        run("export", str(folder / "wrong.md"), *GIVEN, "-o", output)
        written = (folder / output).read_text(encoding="utf-8")
        assert "wrong.md" in written and folder.name not in written
