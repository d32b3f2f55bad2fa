"""Input past a limit, loops, broken files, and seeded damage to a real document."""

import random
import re
from pathlib import Path

import pytest

from symbound import InputError
from symbound.documents import check_document, check_text
from symbound.report.words import outcome
from symbound.source import limits

EXAMPLE = Path(__file__).parents[2] / "examples" / "ridge"
GIVEN = [r"A, B \in \mathbb{R}^{d \times d}"]


@pytest.fixture(autouse=True)
def faults_are_raised(monkeypatch):
    monkeypatch.setenv("SYMBOUND_DEBUG", "1")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\def\a{\a} \[ \a = 1 \]", "expands without end"),
        (r"\def\a{\b\b} \def\b{\a\a} \[ \a = 1 \]", "expands without end"),
        (r"\def\a#1{\a{#1#1}} \[ \a x = 1 \]", "expands without end"),
        (r"\newenvironment{x}{\begin{x}}{} \begin{x}", "expands without end"),
        pytest.param(r"\[" + "(" * 20_000 + "a" + ")" * 20_000 + r"= a \]", "nested more than", id="brackets"),
        pytest.param(r"\[" + "{" * 20_000 + "a" + "}" * 20_000 + r"= a \]", "nested more than", id="braces"),
        pytest.param(r"\[" + "a+" * limits.MAX_DISPLAY + r"a = a \]", "limit of 200,000 tokens", id="long"),
        (r"\[ 9^{9^{9^9}} = 1 \]", "exponent"),
        (r"\begin{align} a &= a \section{Next}", "never closed"),
        (r"\[ __import__('os').getpid() = 1 \]", "cannot read"),
    ],
)
def test_a_row_past_a_limit_is_unread_and_the_next_is_checked(tmp_path, text, cause):
    (tmp_path / "a.tex").write_text(text + "\n\\[ A + B = B + A \\]")
    first, second = (step.verdict for step in check_document(tmp_path / "a.tex", GIVEN).steps)
    assert (first.status, second.status) == ("unread", "proved")
    assert cause in first.message
    assert len(first.message) < 300


def test_a_huge_expansion_gets_a_verdict():
    false, true = check_text("(A+B)^{200} = A^{200} + B^{200} \n (A+B)^{200} = (A+B)^{199} (B+A)", GIVEN).steps
    assert false.verdict.status == "refuted"
    assert true.verdict.status in ("proved", "open")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.tex", b"\n\\input{a}", r"a\.tex:2: \\input loop"),
        pytest.param("a.tex", b" " * (limits.MAX_TEXT_BYTES + 1), "larger than the limit of 10 MB", id="large"),
        ("a.tex", b"%PDF-1.5\0\0\0\x01", "not a text file"),
        ("a.tex", b"% symbound: assume A", r"a\.tex:1: .*`symbound: given RELATION`"),
        ("a.md", b"\n<!-- symbound: given A \\oops -->\n$$a = a$$", r"a\.md:2: .*\\oops"),
        ("a.ipynb", b'{"cells": [\n', r"a\.ipynb:2: .*JSON is broken"),
        pytest.param("a.ipynb", b"[" * 100_000, "too deep", id="deep"),
        ("a.ipynb", b'{"cells": [{"cell_type": "markdown", "source": 3}]}', "cell 1 is not text"),
        ("a.pdf", b"", r"a document is a \.tex, \.md or \.ipynb file"),
        ("a.md", None, "No such file"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_with_the_cause(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        check_document(tmp_path / name)


@pytest.mark.parametrize(
    ("limit", "text"),
    [
        ("source.stream.MAX_TOKENS", r"\def\a{1+1+1+1+1} \[ \a = \a \]"),
        ("outline.document.MAX_STEPS", r"\[ 1" + " = 1" * 21 + r"\]"),
        ("source.includes.MAX_INPUTS", r"\input{empty}" * 21),
    ],
)
def test_the_limits_on_a_whole_document(tmp_path, monkeypatch, limit, text):
    (tmp_path / "empty.tex").touch()
    (tmp_path / "a.tex").write_text(text)
    check_document(tmp_path / "a.tex")
    monkeypatch.setattr(f"symbound.{limit}", 20)
    with pytest.raises(InputError, match=r"a\.tex:1: .*limit of 20\b"):
        check_document(tmp_path / "a.tex")


def damaged(text, rng):
    pieces = re.findall(r"\\[A-Za-z]+(?:\{[a-z]+\})?|\\.|\s+|.", text)
    strays = [*"{}[]$&%#_^|'=<,.:", "$$", r"\\", r"\def", r"\left.", r"\text{if}", r"\iff", r"\fi", "<!--", "```", "Σ"]
    for _ in range(rng.randint(1, 12)):
        place = rng.randrange(len(pieces))
        pieces[place : place + rng.choice((0, 1, 1, 4))] = rng.choices(pieces + strays * 10, k=rng.randint(0, 2))
    return "".join(pieces)


@pytest.mark.parametrize("suffix", [".tex", ".md"])
def test_fuzz_gives_no_crash_and_with_nothing_declared_no_alarm(tmp_path, suffix):
    rng = random.Random(suffix)
    paper = re.sub("%.*", "", (EXAMPLE / "paper.tex").read_text())
    text = paper.replace(r"\input{macros}", (EXAMPLE / "macros.tex").read_text())
    path, seen = tmp_path / f"damaged{suffix}", set()
    for _ in range(15):
        path.write_text(damaged(text, rng), encoding="utf-8")
        for step in check_document(path).steps:
            seen.add(step.verdict.status)
            assert not (step.is_alarm and step.verdict.claim.free), path.read_text()
            assert 1 <= step.line <= path.read_text().count("\n") + 1
            assert step.to_json()["status"] == step.verdict.status and outcome(step) in str(step)
    assert {"proved", "open", "unread"} <= seen
