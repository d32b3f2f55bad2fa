"""Model-labelled claims about sums, limits, integrals and special functions, through `symbound.check`."""

import json
from pathlib import Path

import pytest

import symbound

CLAIMS = [json.loads(line) for line in (Path(__file__).parents[1] / "data" / "sums.jsonl").read_text().splitlines()]
RIGHT = {"true": ("proved",), "false": ("refuted",), "true where defined": ("conditional",)}
RIGHT["not proved"] = ("open", "refuted", "unread")
RIGHT["not refuted"] = ("open", "proved", "conditional", "unread")


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim["claim"])
@pytest.mark.claim_set
def test_a_claim_gets_its_verdict(claim):
    verdict = symbound.check(claim["claim"], claim["given"])
    assert verdict.status in (("open",) if claim.get("missed") else RIGHT[claim["truth"]])
    assert "broke off" not in verdict.message
    assert "rejected" not in verdict.message


@pytest.mark.parametrize("claim", [r"\Gamma(a) > 0", r"|\Gamma(a)| = \Gamma(a)"])
def test_gamma_may_be_negative_below_zero(claim):
    assert symbound.check(claim, r"a \in \mathbb{R}").status == "open"
    assert symbound.check(claim, "a > 0").status == "proved"
