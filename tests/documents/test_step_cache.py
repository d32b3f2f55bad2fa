"""After any edit, and with any entry planted, the cache of steps gives the report of a check without it."""

import json
import re
import sqlite3
from contextlib import closing
from dataclasses import fields
from random import Random
from unittest.mock import patch

import pytest

from symbound.certificates import cache, seals
from symbound.documents import check_document, step_cache
from symbound.verdict import Verdict

PAPER = r"""\section{Setting}
% symbound: given a, b \in \mathbb{R}
Let $\eta > 0$ be a step size, and let $A$ be a symmetric matrix. We define
\[ s = u + 2 v \]
A known result is that
\[ g(u) = h(u) + 2 \]
Therefore
\[ 2 g(u) = 2 h(u) + 4 \]
and also
\begin{align}
  s^2 &= u^2 + 4 u v + 4 v^2 \\
      &= k(u, v) + 1 \\
      &= k(v, u) - 2
\end{align}
\begin{gather}
  \sin(p) + q = r + 1 \\
  \sin(p) + q - 1 = r
\end{gather}
\section{Further}
Suppose that $y = 2 x + 1$. Then
\[ y^2 = 4 x^2 + 4 x + 1 \]
\[ \eta + \frac{1}{\eta} \geq 2 \]
\[ (c + d)^2 = c^2 + d^2 \]
\[ w^\top A z = z^\top A w + m(w) \]
\[ g(u) - 2 \leq h(u) + 1 \]
\[ (a + b)^2 = a^2 + 2 a b + b^2 \]"""
CHANGES = [(r"\+", "-"), ("2", "3"), ("[uxg]", "t"), (">", "<"), ("symmetric", "square"), ("^.*$", ""), ("$", "\n")]


@pytest.fixture
def paper(tmp_path, monkeypatch):
    monkeypatch.setenv("SYMBOUND_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "paper.tex").write_text(PAPER)
    return tmp_path / "paper.tex"


def check(paper, cache=True):
    """The report, and the statements that were judged."""
    with patch.object(step_cache, "judge_step", wraps=step_cache.judge_step) as judge:
        steps = check_document(paper, cache=cache).steps
    return [step.to_json() for step in steps], [call.args[0].name for call in judge.call_args_list]


def is_open(step):
    return step["status"] == "open" and not step["severity"]


def is_plainly_open(step):
    return is_open(step) and not step["follows_from"]


def plant(change, has_the_key=True):
    with closing(sqlite3.connect(cache.usual_file(), isolation_level=None)) as database:
        entries = {key: json.loads(entry) for key, entry in database.execute("SELECT key, entry FROM entries")}
        steps = {key: entry for key, entry in entries.items() if "asked" in entry}
        for key, entry in steps.items():
            change(entry)
            if has_the_key:
                del entry["seal"]
                entry["seal"] = seals.seal([key, entry])
            text = json.dumps(entry)
            database.execute("REPLACE INTO entries VALUES (?, ?, ?)", (key, text, cache._digest(key, text)))
    assert len(steps) > 3


def test_only_the_open_steps_are_recalled(paper):
    steps, all_judged = check(paper)
    again, judged = check(paper)
    assert again == steps and sum(map(is_plainly_open, steps)) > 3 and any(step["follows_from"] for step in steps)
    assert judged == [step["name"] for step in steps if step["name"] in all_judged and not is_open(step)]


def test_an_edit_costs_no_open_step_that_it_has_no_bearing_on(paper):
    check(paper)
    _, before = check(paper)
    paper.write_text(PAPER.replace("c^2 + d^2", "c^2 - d^2"))
    assert len(set(check(paper)[1]) - set(before)) <= 2


@pytest.mark.parametrize(
    "text",
    [
        r"Let $x_{t+1} = x_t - \eta \nabla f(x_t)$. Then \[ f(x_{t+1}) \leq h(x_t) + t \]",
        r"\[ f(a) \pm b = g(a) \]",
        r"\[ \sup_x [f(x) + k(x, x)] = \sup_x [g(x) + k(x, x)] \]",
    ],
)
def test_an_open_step_is_recalled_though_the_rules_make_up_facts_or_spellings(paper, text):
    paper.write_text(text)
    steps, _ = check(paper)
    with patch("symbound.review.document.step.in_each_sense", side_effect=AssertionError):
        assert check(paper)[0] == steps and is_plainly_open(steps[-1])


def test_an_edit_reaches_a_step_through_the_part_that_it_changes(paper):
    text = r"It is known that \[ g(u) = h(u) + # \] So \[ 3 g(u) + v^{\odot 2} = 3 h(u) + 6 + v^{\odot 2} \]"
    for number, follows in (("2", True), ("5", False), ("2", True)):
        paper.write_text(text.replace("#", number))
        assert bool(check(paper)[0][-1]["follows_from"]) is follows


def test_random_edits(paper):
    rng, lines, reports = Random(0), PAPER.split("\n"), set()
    check(paper)
    edits = [(at, *change) for at, line in enumerate(lines) for change in CHANGES if re.search(change[0], line)]
    for at, pattern, new in rng.sample([edit for edit in edits if "begin" not in lines[edit[0]]], 12):
        paper.write_text("\n".join([*lines[:at], re.sub(pattern, new, lines[at], count=1), *lines[at + 1 :]]))
        steps, _ = check(paper)
        assert steps == check(paper, cache=False)[0], (lines[at], pattern)
        reports.add(json.dumps(steps))
    assert len(reports) > 6


def test_an_edit_reaches_the_open_step_that_now_follows_from_it(paper):
    paper.write_text(PAPER.replace("q = r + 1", "q = r + 5"))
    before, _ = check(paper)
    paper.write_text(PAPER)
    after, _ = check(paper)
    assert is_plainly_open(before[7]) and after[7]["follows_from"] and after == check(paper, cache=False)[0]


@pytest.mark.parametrize("status", ["proved", "conditional", "refuted", "assumed"])
def test_a_planted_status_is_not_believed(paper, status):
    steps, _ = check(paper)
    plant(lambda entry: entry["verdict"].__setitem__(1, ["Status", status]))
    assert check(paper)[0] == steps


def test_nothing_follows_from_a_planted_claim(paper):
    paper.write_text(PAPER.replace("q = r + 1", "q = r + 7"))
    steps, _ = check(paper)

    def seven_for_one(entry):
        entry["terms"] = [[op, args, "1" if data == "7" else data, *rest] for op, args, data, *rest in entry["terms"]]

    plant(seven_for_one, has_the_key=False)
    assert check(paper)[0] == steps


def test_that_a_step_follows_is_believed_only_under_the_seal(paper):
    def make_it_follow(entry):
        entry["verdict"][1 + [one.name for one in fields(Verdict)].index("follows_from")] = ["tuple", "line 1"]

    steps, _ = check(paper)
    plant(make_it_follow, has_the_key=False)
    assert check(paper)[0] == steps
    plant(make_it_follow)
    assert check(paper)[0] != steps


def test_another_user_has_only_the_searches(paper, monkeypatch):
    first = check(paper)
    monkeypatch.setattr(seals, "key_file", lambda: paper.parent / "other" / "key")
    assert check(paper) == first and check(paper)[1] != first[1]
    assert seals.key_file().stat().st_mode & 0o077 == 0


def test_a_key_that_cannot_be_stored_changes_no_verdict(paper, monkeypatch):
    monkeypatch.setattr(seals, "key_file", lambda: paper / "key")
    assert check(paper)[0] == check(paper)[0] == check(paper, cache=False)[0]


@pytest.mark.parametrize("path", [["history", "record"], ["history", "settled", "clear"], ["history", "__init__"]])
def test_a_planted_question_changes_nothing(paper, path):
    steps, judged = check(paper)
    plant(lambda entry: entry["asked"].append([path, ["tuple", ["tuple"], ["dict"]], step_cache.Fingerprints()(None)]))
    assert check(paper) == (steps, judged)
