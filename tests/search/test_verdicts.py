"""Model-labelled claims beyond the sample set, through `symbound.check`."""

import json
from pathlib import Path

import pytest

import symbound
from symbound.checking.decision import SEARCH_FAILED

HERE = Path(__file__).parent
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


def verdict_of(claim, given):
    verdict = symbound.check(claim, given)
    assert SEARCH_FAILED not in verdict.message
    assert "the kernel rejected" not in verdict.message
    return verdict


@pytest.mark.parametrize(("truth", "claim", "given"), list(listed()))
def test_listed_claim(truth, claim, given):
    allowed = [RIGHT[truth]] if truth.isupper() else [RIGHT[truth.upper()], "open"]
    assert verdict_of(claim, given).status in allowed


def test_claims_in_other_spellings():
    lines = (HERE.parent / "data" / "more_claims.jsonl").read_text(encoding="utf-8").splitlines()
    undecided = []
    for claim in map(json.loads, lines):
        status = verdict_of(claim["claim"], claim["given"]).status
        if status != RIGHT[LETTERS[claim["truth"]]]:
            assert status == "open", claim
            undecided.append(claim["id"])
    assert len(lines) == 520
    assert len(undecided) <= 3, undecided
