"""Model-labelled claims with known answers, through `symbound.check`."""

import json
from pathlib import Path

import symbound

CLAIMS = [json.loads(line) for line in (Path(__file__).parents[1] / "data" / "claims.jsonl").read_text().splitlines()]
RIGHT = {"true": "proved", "false": "refuted", "true where defined": "conditional"}
TOLERATED = {"true": ("open", "conditional"), "false": ("open",), "true where defined": ("open",)}


def test_no_soundness_fault_and_nearly_all_right():
    missed = {}
    for claim in CLAIMS:
        status = symbound.check(claim["claim"], claim["given"]).status
        if status != RIGHT[claim["truth"]]:
            assert status in TOLERATED[claim["truth"]], claim
            missed[claim["id"]] = str(status)
    assert len(CLAIMS) == 142
    assert len(missed) <= 0.05 * len(CLAIMS), missed
