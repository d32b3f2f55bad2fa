"""Congruence, monotonicity and linearity are trusted, so the evaluator tries them on random claims."""

import random
from itertools import product

import pytest
from flint import fmpq, fmpq_mat

from symbound import witness
from symbound.checking import congruence, linearity
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact
from symbound.witness.evaluator.points import Point

a, b, c = LETTERS = [t.symbol(name) for name in "abc"]
i, j, THREE = t.index("i"), t.index("j"), t.number(3)
LEAVES = [a, b, c, t.ONE, t.TWO, t.neg(t.ONE), t.mul(a, b), t.sub(i, t.TWO), t.mul(c, t.sub(i, t.TWO)), t.absolute(a)]
OPERATORS = [
    lambda body: t.total(body, i, t.ONE, THREE),
    lambda body: t.total(body, i, t.ZERO, t.TWO),
    lambda body: t.total(t.total(t.mul(j, body), i, t.ONE, THREE), j, t.ONE, t.TWO),
    lambda body: t.total(t.total(t.mul(j, body), j, t.ONE, t.TWO), i, t.ONE, THREE),
    lambda body: t.total(t.total(t.mul(j, body), j, t.ONE, i), i, t.ONE, THREE),
    *(lambda body, kind=kind: t.binding(kind, body, i, t.ONE, THREE) for kind in ("maximum", "minimum", "product")),
]
CONTEXTS = [
    *(lambda u, _, f=f: f(u) for f in (t.neg, t.log, t.exp, t.sqrt, t.absolute, t.inv, *OPERATORS)),
    *(lambda u, _, k=k: t.power(u, k) for k in (t.TWO, THREE, t.HALF, t.neg(t.ONE), t.neg(t.HALF))),
    *(t.add, t.sub, t.mul, t.div, t.power),
    *(lambda u, v, f=f: f(v, u) for f in (t.sub, t.div, t.power)),
]


def combination(rng, wrap):
    terms = [t.mul(rng.choice([t.ONE, t.TWO, t.HALF, t.neg(t.ONE), c]), wrap(rng.choice(LEAVES))) for _ in range(2)]
    return t.add(*terms[: rng.randint(1, 2)], *[b] * (rng.random() < 0.2))


def random_claim(rng):
    wrap = rng.choice([t.log, *OPERATORS])
    sides = [combination(rng, wrap) for _ in range(2)] if rng.random() < 0.5 else rng.sample(LEAVES, 2)
    for _ in range(rng.randint(0, 2)):
        context, beside = rng.choice(CONTEXTS), rng.choice(LEAVES)
        sides = [context(side, beside) for side in sides]
    return Fact(rng.choice(["<=", ">=", "<=", "="]), *(t.substitute(side, {i: t.ONE}) for side in sides))


def holds_throughout(part, values):
    facts = (part.claim, *part.conditions)
    counts = sorted({v.data for fact in (*facts, *part.ranges) for v in fact.free if v.op == "dimension"})
    points = (Point(dict(zip(counts, own, strict=True)), values) for own in product((1, 2, 3), repeat=len(counts)))
    inside = (point for point in points if all(witness.truth_at(fact, point) is not False for fact in part.ranges))
    return all(witness.truth_at(fact, point) for point in inside for fact in facts)


def trials(count):
    """For each part that holds at a point, whether its whole claim does."""
    rng = random.Random(5)
    for claim in (random_claim(rng) for _ in range(count)):
        for part, _ in product(congruence.parts(claim), range(3)):
            values = {letter: fmpq_mat(1, 1, [fmpq(rng.randint(-3, 5), 2)]) for letter in LETTERS}
            if holds_throughout(part, values):
                yield claim, witness.truth_at(claim, Point({}, values))


def test_a_claim_holds_where_its_part_does():
    found = list(trials(2500))
    assert not [claim for claim, truth in found if truth is False]
    assert sum(truth is True for _, truth in found) > 1000


@pytest.mark.parametrize(
    "module, name, wrong",
    [
        (congruence, "_INCREASING", ("abs", "inv")),
        (congruence, "_monotone", lambda outer, k, inner: inner),
        (linearity, "LINEAR", ("sum", "maximum", "minimum", "product")),
    ],
)
def test_a_wrong_rule_is_caught(monkeypatch, module, name, wrong):
    monkeypatch.setattr(module, name, wrong)
    assert any(truth is False for _, truth in trials(2500))
