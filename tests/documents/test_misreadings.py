"""Inputs with known answers that an earlier reader got wrong."""

import json
from pathlib import Path

import pytest
from confirming import is_confirmed

import symbound
from symbound.documents import check_document, check_text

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


@pytest.mark.parametrize(
    "text",
    [
        r"$$\sigma(a - b) + \sigma(b - a) = 0$$",
        r"$$\phi_{\mathrm{relu}}(a + b) + \phi_{\mathrm{relu}}(-a - b) = 0$$",
        r"$$h(x + y) + h(x - y) = h(x + x)$$",
        r"In an MDP, $$T_\pi u - T_\pi v = T_\pi (u - v)$$",
        r"In an MDP, $$\mathcal{T}^\pi (2 V) = 2 \mathcal{T}^\pi V$$",
        r"In an MDP, $$T_\pi \mathbf{0} + v = v$$",
    ],
)
def test_a_function_is_not_taken_for_a_factor(text):
    assert not is_confirmed(text)


@pytest.mark.parametrize(("letter", "status"), [(r"\eta", "proved"), (r"\rho", "open")])
def test_a_letter_that_stands_only_before_brackets_may_be_a_factor(letter, status):
    text = f"$$x - {letter}(a - b) = x + {letter}(b - a)$$"
    assert is_confirmed(text) and check_text(text).steps[-1].verdict.status == status


def test_a_letter_that_is_also_a_value_is_a_factor():
    assert check_text(r"$$\sigma(a - b) = \sigma a - \sigma b$$").steps[-1].verdict.status == "proved"
