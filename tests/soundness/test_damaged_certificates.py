"""The paper's own certificates, damaged at random. Some damage is harmless: what still replays must still be true."""

from collections import Counter
from functools import cache
from random import Random

import pytest
from soundness.paper_steps import steps

from symbound.checking.decision import prove
from symbound.checking.edits import single_slips
from symbound.kernel import terms as t
from symbound.kernel.replay import Rejected, replay
from symbound.kernel.terms import Fact
from symbound.kernel.theories import LAWS, RULES
from symbound.witness import find_counterexample


@cache
def certificates():
    found = (prove(claim.fact, problem.premises).certificate for claim, problem in steps())
    return [certificate for certificate in found if certificate]


def changed_step(rng, certificate, change):
    k = rng.randrange(len(certificate.steps))
    old = certificate.steps
    return certificate._replace(steps=(*old[:k], change(old[k]), *old[k + 1 :]))


def with_one_changed(rng, things, change):
    k = rng.randrange(len(things) or 1)
    return (*things[:k], *map(change, things[k : k + 1]), *things[k + 1 :])


def slipped(rng, fact):
    return rng.choice(list(single_slips(fact)) or [fact])


def a_slip_in_the_goal(rng, certificate):
    return certificate._replace(goal=slipped(rng, certificate.goal))


def a_slip_in_a_hypothesis(rng, certificate):
    return certificate._replace(hypotheses=with_one_changed(rng, certificate.hypotheses, lambda h: slipped(rng, h)))


def a_hypothesis_emptied(rng, certificate):
    return certificate._replace(hypotheses=with_one_changed(rng, certificate.hypotheses, lambda _: t.sign(">", t.ONE)))


def a_slip_in_a_term(rng, certificate):
    def slip(term):
        return slipped(rng, Fact("=", t.zero(term.shape), term)).right

    return changed_step(rng, certificate, lambda step: step._replace(terms=with_one_changed(rng, step.terms, slip)))


def another_rule(rng, certificate):
    return changed_step(rng, certificate, lambda step: step._replace(rule=rng.choice([*RULES, *LAWS, "constant"])))


def another_premise(rng, certificate):
    def shift(position):
        return position + rng.choice((-2, -1, 1, 50))

    return changed_step(rng, certificate, lambda s: s._replace(premises=with_one_changed(rng, s.premises, shift)))


def a_step_lost(rng, certificate):
    k = rng.randrange(len(certificate.steps))
    return certificate._replace(steps=certificate.steps[:k] + certificate.steps[k + 1 :])


def cut_short(rng, certificate):
    return certificate._replace(steps=certificate.steps[: rng.randrange(len(certificate.steps))])


@pytest.mark.parametrize(
    "damage",
    [
        *(a_slip_in_the_goal, a_slip_in_a_hypothesis, a_hypothesis_emptied, a_slip_in_a_term),
        *(another_rule, another_premise, a_step_lost, cut_short),
    ],
)
def test_a_damaged_certificate_is_rejected_unless_it_still_proves_a_truth(damage):
    rng, outcomes = Random(0), Counter()
    for certificate in certificates() * 2:
        damaged = damage(rng, certificate)
        if damaged == certificate:
            continue
        try:
            replay(damaged)
        except Rejected:
            outcomes["rejected"] += 1
        else:
            outcomes["harmless"] += 1
            assert find_counterexample(damaged.goal, damaged.hypotheses, effort=0.2) is None
    assert outcomes["rejected"] >= max(20, 2 * outcomes["harmless"]), outcomes
