"""A document's report: its errors and warnings, the comments that silence them, and the advice."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from presentation_samples import document

from symbound.cli import main
from symbound.documents import check_document, check_text
from symbound.errors import InputError
from symbound.export.latex import latex_document
from symbound.export.page import html_page
from symbound.report.excerpt import excerpt
from symbound.steps import CODES

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "warnings.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"^## ([^\n]+)\n.*?^```latex\n(.*?)^```", PAGE, re.M | re.S))
SLIP, RIGHT = "(a - b)^2 = a^2 + 2ab + b^2", "(x + y)^2 = x^2 + 2xy + y^2"
OTHER = SLIP.replace("a", "u").replace("b", "v")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    def run(text, *options, name="p.tex"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return main(["check", name, *options]), capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    return run


def codes(run, text, *options, name="p.tex"):
    return [step["code"] for step in json.loads(run(text, "--json", *options, name=name)[1])["steps"] if step["code"]]


@pytest.mark.parametrize("code", CODES)
def test_each_code_has_an_example_that_gives_it(run, code):
    assert codes(run, EXAMPLES[code]) == [code]
    assert f"| {CODES[code]} |" in PAGE


def test_the_example_of_silencing_is_silent(run):
    assert len(codes(run, EXAMPLES["Silencing one"].replace("symbound:", ""))) == 2
    status, report = run(EXAMPLES["Silencing one"], "--strict")
    assert status == 0 and "2 findings are ignored" in report and "warning" not in report


def test_the_report_is_what_is_wrong_unless_all_is_asked_for(run):
    text = f"\\[ {RIGHT} \\]\nÉté: \\[ {SLIP} \\] and so on\n"
    status, report = run(text)
    head, source, marks, *_ = report.splitlines()
    assert status == 0 and re.fullmatch(r"p.tex:2: warning \[[a-z-]+\]", head) and "p.tex:1" not in report
    assert "".join(letter for letter, mark in zip(source, marks, strict=False) if mark == "^") == SLIP
    assert "2 steps: 1 proved, 1 warning." in report and "p.tex:1: proved" in run(text, "--all")[1]
    assert run(text, "--strict")[0] == 1


@pytest.mark.parametrize(
    ("name", "text", "left"),
    [
        ("p.tex", "\\begin{gather}\nONE \\\\ % symbound: ignore\nTWO\n\\end{gather}", 1),
        ("p.tex", "\\begin{gather}\nONE \\\\\n  % symbound: ignore\n% why\nTWO\n\\end{gather}", 1),
        ("p.tex", "\\begin{gather} % symbound: ignore\nONE \\\\\nTWO\n\\end{gather}", 0),
        ("p.tex", "\\[ ONE \\]\n% symbound: ignore\n\\begin{equation}\nTWO\n\\end{equation}", 1),
        ("p.tex", "\\[ ONE \\] % symbound: ignore shape-mismatch\n\\[ TWO \\]", 2),
        ("p.md", "$$ ONE $$ <!-- symbound: ignore -->\n\n$$ TWO $$", 1),
        ("p.md", "$$ ONE $$\n\n<!-- symbound: ignore -->\n\n$$\nTWO\n$$", 1),
        ("p.md", "$$\nONE % symbound: ignore\n$$\n\n$$\nTWO\n$$", 1),
    ],
)
def test_a_comment_silences_its_own_line_only(run, name, text, left):
    assert len(codes(run, text.replace("ONE", SLIP).replace("TWO", OTHER), name=name)) == left


def test_an_error_is_silenced_only_by_its_code(run):
    given = ["--given", r"a, b \in \mathbb{R}"]
    assert run(f"\\[ {SLIP} \\] % symbound: ignore", *given)[0] == 1
    status, report = run(f"\\[ {SLIP} \\] % symbound: ignore false-step", "--json", *given)
    (step,) = json.loads(report)["steps"]
    assert (status, step["status"], step["severity"], step["ignored"]) == (0, "refuted", None, "false-step")


def test_an_unknown_code_is_named():
    with pytest.raises(InputError, match="<cell>:1: there is no code `slip`"):
        check_text(f"{SLIP} % symbound: ignore slip")


def test_an_unknown_macro_and_a_missing_file_are_reported(run):
    report = run("\\input{defs}\n\\[ \\risk = 1 + \\loss \\]\n\\[ \\risk > 0 \\]")[1]
    assert r"Define \risk, for 2 steps" in report and "--macros" in report and "p.tex:1: defs was not found" in report
    assert "--macros" in check_text(r"\risk = 1").steps[0].verdict.message


def test_all_suggestions_can_be_pasted_and_none_is_a_step(run, tmp_path):
    rows = [r"(AB)^\top = A^\top B^\top", r"\operatorname{tr}(BC) = \operatorname{tr}(B) \operatorname{tr}(C)"]
    rows += [r"\|x\| \le x^\top x", r"\sqrt{x} \le x^3", r"X \sim \mathcal{N}(0, 1)", "u v = 1"]
    text = "\n\n".join(rf"\[ {row} \]" for row in rows) + "\n\nSuppose that \\[ p + q = 1 . \\]"
    steps = json.loads(run(text, "--json")[1])["steps"]
    lines = {line for step in steps for line in step["suggested_givens"]}
    letters = [line.split()[0] for line in lines]
    assert "B" in letters and len(letters) == len(set(letters)) and all(r"\in" in line for line in lines)
    (tmp_path / "all.given").write_text("\n".join(sorted(lines)))
    status, report = run(text, "--given", "@all.given", "--json")
    assert status == 1 and "malformed" not in [step["status"] for step in json.loads(report)["steps"]]


def test_the_advice_is_a_comment_that_settles_its_step(run):
    text = "$$\\operatorname{tr}(A B) \\le \\det(A) + \\det(B)$$"
    (comment,) = re.findall("<!--.*-->", run(text, name="p.md")[1])
    assert run(f"{comment}\n\n{text}", name="p.md")[0] == 1


def test_a_step_that_follows_says_from_what():
    checked = document()
    step = checked.steps[4]
    checked.steps[4] = replace(step, verdict=replace(step.verdict, suspicion=None, follows_from=("(3)",)))
    assert re.search(r"notes.tex:50: follows: .*\n +from +\(3\)", str(checked)) and "1 follows," in str(checked)
    assert r"\follows" in latex_document([checked], False) and "badge follows" in html_page([checked])


def test_a_long_line_is_cut_round_its_step():
    step = replace(document().steps[1], excerpt=("w" * 300 + "a = b" + "z" * 300,), column=301)
    ((_, before, marked, after),) = excerpt(replace(step, end_line=step.line, end_column=306), 60)
    assert marked == "a = b" and len(before + marked + after) == 60


def test_the_page_opens_on_its_warnings_and_frames_each_proof(tmp_path):
    (tmp_path / "p.tex").write_text(f"\\begin{{proof}}\n\\[ {RIGHT} \\]\n<b> \\[ {SLIP} \\] % ask Jo\n\\end{{proof}}")
    body = html_page([check_document(tmp_path / "p.tex")]).partition("<body>")[2]
    order = ["Errors and warnings", f"&lt;b&gt; \\[ <mark>{SLIP}</mark>", "<h3>Proof", "step proved", "step warning"]
    assert re.search(".*".join(map(re.escape, order)), body, re.S) and "ask Jo" not in body


def test_no_suggestion_spoils_another_step():
    rows = "u v = 1", r"\det(A) = \operatorname{tr}(A)", r"w := u + \begin{pmatrix} 1 \\ 2 \end{pmatrix}"
    text = "\n\n".join(f"$${row}$$" for row in rows)
    assert check_text(f"$${rows[0]}$$").steps[0].verdict.suggested_givens
    lines = [line for step in check_text(text).steps for line in step.verdict.suggested_givens]
    assert [line.split()[0] for line in lines] == ["A"]
