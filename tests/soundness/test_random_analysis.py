"""Seeded random limits, integrals, series and extrema: the value that the kernel proves is the evaluator's."""

import json
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random

import pytest
from soundness import test_damaged_certificates as damage
from witness.shorthand import facts, term

import symbound
from symbound.checking.decision import closed_form
from symbound.kernel import terms as t
from symbound.kernel.replay import Rejected, replay
from symbound.kernel.terms import Fact
from symbound.verdict import Premise
from symbound.witness import draw_models, find_counterexample, truth_at

GIVEN = facts("1/4 < a < 3; -3/4 < b < 3/4")
IN_S = ("s", "s", "s*s", "1 + s", "s - 1", "a*s", "-s", "1 - s", "s + b", "1 + s*s", "1/s")
FUNCTIONS = ("{}", "{}", "1/({})", "exp({})", "exp(-({}))", "log({})", "sqrt({})", "abs({})", "sin({})", "cos({})")
FUNCTIONS += ("({})**a", "({})**s", "arctan({})", "erf({})", "({})**-2")
IN_I = ("i", "1/i", "1/(i + 1)", "b**i", "a**i", "2**-i", "(-1)**i", "1/factorial(i)", "i*i", "1/(i + 2)", "exp(-a*i)")
ENDS = ("0, 1", "1, 2", "0, oo", "1, oo", "-1, 1", "a, 1", "-oo, 0", "-oo, oo", "b, a", "1, 0", "0, pi")
POINTS = ("limit({}, s, oo)", "limit({}, s, -oo)", "limit({}, s, 0)", "limit_above({}, s, 0)", "limit_below({}, s, 1)")


def formula(rng):
    parts = [rng.choice(FUNCTIONS).format(rng.choice(IN_S)) for _ in range(rng.choice((1, 2, 2)))]
    return rng.choice("***/-+").join(f"({part})" for part in parts)


def sequence(rng):
    return rng.choice("***-").join(f"({rng.choice(IN_I)})" for _ in range(rng.choice((1, 2, 2, 3))))


def parabola(rng):
    return f"{rng.choice(('a', '-a', '-1', '0'))}*s*s + {rng.choice(('b', 'a', '1', '-3'))}*s"


KINDS = {
    "limit": lambda rng: rng.choice(POINTS).format(formula(rng)),
    "integral": lambda rng: f"integral({formula(rng)}, s, {rng.choice(ENDS)})",
    "series": lambda rng: f"series({sequence(rng)}, i, {rng.choice('112')})",
    "sequence": lambda rng: f"limit({sequence(rng)}, i, oo)",
    "finite": lambda rng: (
        f"{rng.choice(('sum', 'product', 'maximum', 'minimum'))}({sequence(rng)}, i, 1, {rng.choice('n3')})"
    ),
    "extremum": lambda rng: (
        rng.choice(("supremum", "infimum"))
        + f"({parabola(rng)}, s{rng.choice(('', ', 0, 1, 3', ', -1, 2, 3', ', 0, oo, 1', ', 0, 1, 0'))})"
    ),
}


def compared(text):
    """Whether there is a proved value, and a point at which the evaluator has one too."""
    written = term(text)
    value = closed_form(written, [Premise(fact, "") for fact in GIVEN])
    if value is None or value is written:
        return "no value"
    points = draw_models(GIVEN, [written, value], 3)
    assert all(truth_at(Fact("=", written, value), point) is not False for point in points), (text, value)
    is_sharp = any(truth_at(Fact("=", written, t.add(value, t.HALF)), point) is False for point in points)
    return "compared" if is_sharp else "proved alone"


@pytest.mark.parametrize("kind", KINDS)
def test_a_proved_value_is_the_evaluators(kind):
    rng = Random(0)
    outcomes = Counter(compared(KINDS[kind](rng)) for _ in range(25))
    assert outcomes["compared"] >= 3, outcomes


@cache
def certificates():
    lines = (Path(__file__).parents[1] / "data" / "sums.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [case for case in map(json.loads, lines) if case["truth"] == "true"][::10]
    return [proof for case in cases if (proof := symbound.check(case["claim"], case["given"]).certificate)]


def test_no_proved_claim_is_refuted():
    assert [c.goal for c in certificates() if find_counterexample(c.goal, c.hypotheses, effort=0.05)] == []


@pytest.mark.parametrize(
    "change", [damage.a_slip_in_the_goal, damage.a_hypothesis_emptied, damage.a_slip_in_a_term, damage.another_rule]
)
def test_a_damaged_certificate_is_rejected_unless_it_still_proves_a_truth(change):
    rng, rejected = Random(0), 0
    for certificate in certificates():
        if (damaged := change(rng, certificate)) != certificate:
            rejected += 1
            with suppress(Rejected):
                replay(damaged)
                rejected -= 1
                assert find_counterexample(damaged.goal, damaged.hypotheses, effort=0.1) is None
    assert rejected >= 10
