"""Seeded random claims under random hypotheses: nothing is both proved and refuted."""

import json
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from soundness.random_terms import random_claim, random_hypotheses

import symbound
from symbound.checking.decision import SEARCH_FAILED, prove
from symbound.verdict import Premise, Status
from symbound.witness import find_counterexample


def outcome(claim, hypotheses):
    verdict = prove(claim, [Premise(fact, str(k)) for k, fact in enumerate(hypotheses)], effort=0.03)
    assert SEARCH_FAILED not in verdict.message and "kernel rejected" not in verdict.message, (claim, hypotheses)
    if verdict.status in (Status.PROVED, Status.CONDITIONAL):
        assert find_counterexample(claim, [*hypotheses, *verdict.certificate.needs], effort=0.15) is None
        return "proved"
    return "refuted" if find_counterexample(claim, hypotheses, effort=0.05) else "open"


@pytest.mark.parametrize("seed", range(3))
def test_nothing_is_both_proved_and_refuted(seed):
    rng = Random(seed)
    outcomes = Counter(outcome(random_claim(rng), random_hypotheses(rng)) for _ in range(120))
    assert outcomes["proved"] >= 25 and outcomes["refuted"] >= 25, outcomes


def test_no_proved_claim_of_the_sample_set_is_refuted():
    """`check` looks for no witness once it has a proof, so a wrong evaluator or kernel would not show there."""
    lines = (Path(__file__).parents[1] / "data" / "claims.jsonl").read_text(encoding="utf-8").splitlines()
    verdicts = [symbound.check(case["claim"], case["given"]) for case in map(json.loads, lines)]
    proofs = [verdict.certificate for verdict in verdicts if verdict.certificate]
    assert len(proofs) > 70
    assert [proof.goal for proof in proofs if find_counterexample(proof.goal, proof.hypotheses, effort=0.5)] == []
