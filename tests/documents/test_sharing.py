"""Jobs, the cache and executors change no verdict."""

import json
import math
import multiprocessing
import os
import sqlite3
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from unittest.mock import patch

import pytest

from symbound import Derivation
from symbound.certificates import cache
from symbound.checking import decision
from symbound.cli import main
from symbound.documents import check_document, sharing, step_cache

GIVEN = [r"a, b \in \mathbb{R}"]
ROWS = [
    "(a+b)^2 = a^2 + 2ab + b^2",
    "(a+b)^2 = a^2 + b^2",
    r"a^2 + b^2 \geq 2ab",
    "f(a) = f(b)",
    "(u-v)^2 = u^2+2uv+v^2",
]


@pytest.fixture
def paper(tmp_path, monkeypatch):
    monkeypatch.setenv("SYMBOUND_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "paper.tex").write_text("\n".join(rf"Then \[ {row} \]" for row in ROWS))
    return tmp_path / "paper.tex"


def report(checked):
    return [step.to_json() for step in checked.steps]


def test_a_second_check_searches_no_proof_again(paper):
    first = check_document(paper, GIVEN, cache=True)
    assert report(first) == report(check_document(paper, GIVEN))
    searched, search = [], decision.SEARCH.get()
    with decision.searching_with(lambda *args: searched.append(args[0]) or search(*args)):
        assert report(check_document(paper, GIVEN, cache=True)) == report(first)
    assert first.steps[0].verdict.claim not in searched and first.steps[2].verdict.claim not in searched


def test_a_planted_proof_proves_nothing(paper):
    expected = report(check_document(paper, GIVEN, cache=True))
    with closing(sqlite3.connect(cache.usual_file(), isolation_level=None)) as database:
        rows = database.execute("SELECT key, entry FROM entries").fetchall()
        proof = next(entry for _, entry in rows if "steps" in json.loads(entry))
        for key, _ in rows:
            database.execute("REPLACE INTO entries VALUES (?, ?, ?)", (key, proof, cache._digest(key, proof)))
    assert len(rows) > 2 and report(check_document(paper, GIVEN, cache=True)) == expected


def test_a_damaged_file_is_started_again(paper):
    expected = report(check_document(paper, GIVEN, cache=True))
    cache.usual_file().write_bytes(b"not a database" * 100)
    assert report(check_document(paper, GIVEN, cache=True)) == expected
    assert cache.usual_file().read_bytes().startswith(b"SQLite")


def test_the_older_half_goes_at_the_size_limit(paper, monkeypatch):
    def count():
        with closing(sqlite3.connect(cache.usual_file())) as database:
            return database.execute("SELECT count(*) FROM entries").fetchone()[0]

    check_document(paper, GIVEN, cache=True)
    before = count()
    monkeypatch.setattr(cache, "MAX_BYTES", 1)
    cache.Cache(cache.usual_file(), decision.SEARCH.get()).close()
    assert 0 < count() < before


def test_any_number_of_jobs_gives_one_report(paper, monkeypatch, capsys):
    for name, value in {"LEAD": 1, "SHARE": 2, "SLOW": 0}.items():
        monkeypatch.setattr(sharing, name, value)
    assert report(check_document(paper, GIVEN, jobs=3)) == report(check_document(paper, GIVEN))
    (other := paper.with_name("other.md")).write_text("$$ (a-b)^2 = a^2 + 2ab + b^2 $$")
    reports = []
    for options in (["--jobs", "1", "--no-cache"], ["--jobs", "2"], ["--jobs", "2"]):
        assert main(["check", str(paper), str(other), "--given", *GIVEN, "--json", *options]) == 1
        assert cache.usual_file().exists() == ("--no-cache" not in options)
        reports.append(capsys.readouterr().out)
    assert len(set(reports)) == 1


def check_with_an_eager_job(paper):
    """The report, and how many steps this process had to judge."""
    start = cache.Cache.start_job

    def start_and_wait(self, *arguments):
        start(self, *arguments)
        while min(self.jobs.values()) < math.inf:
            time.sleep(0.01)
            self.read("")

    with (
        patch.multiple(sharing, LEAD=0, SLOW=0),
        patch.object(cache.Cache, "start_job", start_and_wait),
        patch.object(os, "nice"),
        patch.object(step_cache, "judge_step", wraps=step_cache.judge_step) as judge,
    ):
        found = report(check_document(paper, GIVEN, jobs=2))
    return found, sum(not call.args[0].within for call in judge.call_args_list)


def test_a_second_job_takes_over_the_open_steps(paper):
    found, judged = check_with_an_eager_job(paper)
    assert found == report(check_document(paper, GIVEN)) and 0 < judged < len(ROWS)


@pytest.mark.parametrize("executor", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_documents_are_checked_on_an_executor(paper, executor):
    with executor(2) as pool:
        found = list(pool.map(check_document, [paper] * 2, [GIVEN, []]))
    assert list(map(report, found)) == [report(check_document(paper, given)) for given in (GIVEN, [])]


def test_documents_are_checked_on_a_dask_cluster(paper):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": None, "host": "127.0.0.1"}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        found = list(client.get_executor().map(check_document, [paper] * 2, [GIVEN, []]))
        with_two_jobs, judged = client.submit(check_with_an_eager_job, paper).result()  # in a daemonic process
    assert list(map(report, found)) == [report(check_document(paper, given)) for given in (GIVEN, [])]
    assert with_two_jobs == report(found[0]) and 0 < judged < len(ROWS)


def test_the_worker_of_a_pool_may_ask_for_two_jobs(paper):
    (other := paper.with_name("other.md")).write_text("$$ (a-b)^2 = a^2 + 2ab + b^2 $$")
    with multiprocessing.Pool(1) as pool:
        assert pool.apply(main, [["check", str(paper), str(other), "--given", *GIVEN, "--jobs", "2"]]) == 1
        assert report(pool.apply(check_document, [paper], {"jobs": 2})) == report(check_document(paper))


def test_a_derivation_has_the_same_report_with_further_jobs():
    def checked(jobs):
        derivation = Derivation("Squares")
        derivation.assume(r"a, b \in \mathbb{R}")
        for row in ROWS:
            derivation.step(row)
        ledger = derivation._ledger
        return report(ledger.checked("", ledger.entries, jobs=jobs))

    assert checked(3) == checked(1)
