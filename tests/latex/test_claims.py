"""Model-labelled claims with known answers, through `symbound.check`."""

import json
from pathlib import Path

import symbound

CLAIMS = [json.loads(line) for line in (Path(__file__).parents[1] / "data" / "claims.jsonl").read_text().splitlines()]
RIGHT = {"true": "proved", "false": "refuted", "true where defined": "conditional"}


def test_each_claim_has_the_right_verdict():
    statuses = {claim["id"]: symbound.check(claim["claim"], claim["given"]).status for claim in CLAIMS}
    assert len(CLAIMS) == 142
    assert statuses == {claim["id"]: RIGHT[claim["truth"]] for claim in CLAIMS}
