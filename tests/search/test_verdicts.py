"""Model-labelled claims beyond the sample set, through `symbound.check`."""

import json
from pathlib import Path

import pytest

import symbound
from symbound.checking.decision import SEARCH_FAILED

HERE = Path(__file__).parent
MANUAL = (HERE.parents[1] / "docs" / "benchmarks.md").read_text(encoding="utf-8")
RIGHT = {"T": "proved", "F": "refuted", "D": "conditional"}
LETTERS = {"true": "T", "false": "F", "true where defined": "D"}


def listed():
    given = []
    for number, line in enumerate((HERE / "claims.txt").read_text(encoding="utf-8").splitlines(), 1):
        line = line.replace(r"\tr", r"\operatorname{tr}")
        if line.startswith("given"):
            given = [part.strip() for part in line.removeprefix("given").split("; ") if part.strip()]
        elif line and not line.startswith("#"):
            yield pytest.param(line[0], line[2:], given, id=f"line {number}")


def allowed(claim, truth):
    """A claim may stay open only if the manual lists it."""
    return [RIGHT[truth], *["open"] * (f"`{claim}`" in MANUAL)]


def verdict_of(claim, given):
    verdict = symbound.check(claim, given)
    assert SEARCH_FAILED not in verdict.message
    assert "the kernel rejected" not in verdict.message
    return verdict


@pytest.mark.parametrize(("truth", "claim", "given"), list(listed()))
def test_listed_claim(truth, claim, given):
    assert verdict_of(claim, given).status in allowed(claim, truth.upper())


def test_claims_in_other_spellings():
    lines = (HERE.parent / "data" / "more_claims.jsonl").read_text(encoding="utf-8").splitlines()
    assert len(lines) == 520
    for claim in map(json.loads, lines):
        status = verdict_of(claim["claim"], claim["given"]).status
        assert status in allowed(claim["claim"], LETTERS[claim["truth"]]), claim
