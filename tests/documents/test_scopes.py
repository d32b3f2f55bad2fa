"""Words that deny, limit or withdraw an assumption, and blocks that it must not leave."""

import json
from pathlib import Path

import pytest

from symbound.documents import check_document

LINES = (Path(__file__).parents[1] / "data" / "scopes.jsonl").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("case", [json.loads(line) for line in LINES], ids=lambda case: case["text"][:50])
def test_an_assumption_counts_only_where_it_holds(case, tmp_path, monkeypatch):
    monkeypatch.setenv("SYMBOUND_DEBUG", "1")
    path = tmp_path / f"paper{case['suffix']}"
    path.write_text(case["text"], encoding="utf-8")
    verdict = check_document(path, given=case["given"]).steps[-1].verdict
    if case["last step"] == "not refuted":
        assert verdict.status != "refuted"
    else:
        assert verdict.status not in ("proved", "conditional")
        assert case["last step"] == "not proved" or not verdict.follows_from
