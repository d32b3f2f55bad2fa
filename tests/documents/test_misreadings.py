"""Inputs with known answers that an earlier reader got wrong."""

import json
from pathlib import Path

import pytest

import symbound
from symbound.documents import check_document

CASES = Path(__file__).parents[3] / "shared" / "cases" / "misreadings.jsonl"
KNOWN = [json.loads(line) for line in CASES.read_text().splitlines()] if CASES.exists() else []
HOLDS, ALARMS = {"proved", "conditional"}, {"refuted", "malformed"}


@pytest.mark.parametrize("case", KNOWN, ids=lambda case: f"{case['id']} {case['kind']}")
def test_a_known_misreading(case, tmp_path, monkeypatch):
    monkeypatch.setenv("SYMBOUND_DEBUG", "1")
    if "claim" in case:
        steps, statuses = [], [symbound.check(case["claim"], case["given"]).status]
    else:
        for name, text in case["files"].items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        steps = check_document(next(tmp_path.glob("main.*")), case["given"]).steps
        statuses = [step.verdict.status for step in steps]
    match case["expect"].split():
        case ["proved"]:
            assert statuses[-1] in HOLDS and ALARMS.isdisjoint(statuses)
        case ["no", "proof"]:
            assert HOLDS.isdisjoint(statuses[-1:])
        case ["not", "all", "proved"]:
            assert set(statuses) - HOLDS - {"assumed"}
        case ["alarm"]:
            assert ALARMS & set(statuses)
        case ["no", "alarm"]:
            assert ALARMS.isdisjoint(statuses)
        case _:
            assert f"number {steps[-1].equation}" == case["expect"]
