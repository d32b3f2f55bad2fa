"""Random claims and damaged certificates of linear algebra, against the evaluator."""

import json
from collections import Counter
from functools import cache
from pathlib import Path
from random import Random

import pytest
from soundness import test_damaged_certificates as damages
from soundness.random_terms import SIZES, leaf, random_hypotheses, rewritten
from soundness.test_random_claims import outcome

import symbound
from symbound.certificates.storage import TermTable, read_terms
from symbound.kernel import sizes
from symbound.kernel import terms as t
from symbound.kernel.replay import Rejected, replay
from symbound.kernel.terms import SCALAR, Fact
from symbound.kernel.theories.blocks import beside, block, stack
from symbound.kernel.theories.entries import diag, hadamard, ones, unit
from symbound.kernel.theories.kronecker import kron, vec
from symbound.witness import find_counterexample

INDICES = (t.index("i"), t.index("j"))  # bound again and again, and free too


def random_term(rng, shape, depth):
    def part(of=shape):
        return random_term(rng, of, depth - rng.choice((1, 1, 2)))

    def place(size):
        return rng.choice((*INDICES, *INDICES, t.ONE, t.dimension(size)))

    def paired(join, first, second, inner=None):
        """A product through a size such as n + p, n·p or 2."""
        left = join(part((first, shape[0])), part((second, inner or shape[0])))
        return t.mul(t.transpose(left), join(part((first, shape[1])), part((second, inner or shape[1]))))

    rows, columns = shape
    if depth <= 0:
        special = columns == 1 != rows and rng.random() < 0.3
        return rng.choice((ones(rows), unit(rows, place(rows)))) if special else leaf(rng, shape)
    n, m = rng.choice(SIZES), rng.choice(SIZES)
    makers = [
        lambda: rng.choice((t.add, t.sub, hadamard))(part(), part()),
        lambda: t.mul(part((rows, n)), part((n, columns))),
        lambda: t.mul(part(SCALAR), part()),
        lambda: t.transpose(part(shape[::-1])),
        lambda: paired(stack, n, m),
        lambda: paired(kron, n, m, 1),
        lambda: t.total(part(), rng.choice(INDICES), t.ONE, t.dimension("n")),
    ]
    if rows == columns:
        makers += [lambda: diag(part((rows, 1))), lambda: t.power(part(), t.dimension("k"))]
    if columns == 1:
        makers += [lambda: t.operator("diagonal", part((rows, rows)))]
    if shape == SCALAR:
        makers += [
            lambda: t.operator("entry", part((n, m)), place(n), place(m)),
            lambda: t.operator("entry", part(("n", 1)), place("n")),
            lambda: t.operator(rng.choice(("one_norm", "max_norm", "spectral_norm")), part((n, m))),
            lambda: t.operator(
                rng.choice(("max_eigenvalue", "min_eigenvalue")), t.add(X := part((n, n)), t.transpose(X))
            ),
            lambda: rng.choice((t.trace, t.det))(block([part((n, n)), part((n, m))], [part((m, n)), part((m, m))])),
            lambda: rng.choice((t.trace, t.det))(kron(part((n, n)), part((m, m)))),
            lambda: t.norm(rng.choice((vec, lambda X: beside(X, X)))(part((n, m)))),
        ]
    return rng.choice(makers)()


def random_claim(rng):
    relation = rng.choice(("=", "=", "=", ">=", "<=", ">"))
    shape = rng.choice((SCALAR, SCALAR, ("n", "n"), ("n", 1) if relation == "=" else SCALAR))
    left = random_term(rng, shape, rng.choice((2, 2, 3)))
    claim = Fact(relation, left, t.zero(shape) if relation != "=" and rng.random() < 0.4 else rewritten(rng, left))
    return claim if claim.fits else random_claim(rng)


@pytest.mark.parametrize("seed", range(2))
def test_nothing_is_both_proved_and_refuted(seed):
    rng = Random(seed)
    outcomes = Counter(outcome(random_claim(rng), random_hypotheses(rng)[:3]) for _ in range(100))
    assert outcomes["proved"] >= 20 and outcomes["refuted"] >= 20, outcomes


@cache
def certificates():
    lines = (Path(__file__).parents[1] / "data" / "matrices.jsonl").read_text(encoding="utf-8").splitlines()
    verdicts = (symbound.check(case["claim"], case["given"]) for case in map(json.loads, lines[::8]))
    return [verdict.certificate for verdict in verdicts if verdict.certificate]


@pytest.mark.parametrize(
    "damage", [damages.a_slip_in_the_goal, damages.a_slip_in_a_term, damages.another_rule, damages.a_step_lost]
)
def test_a_damaged_certificate_is_rejected_unless_it_still_proves_a_truth(damage):
    rng, rejected = Random(0), 0
    for damaged in (damage(rng, certificate) for certificate in certificates()):
        try:
            replay(damaged)
        except Rejected:
            rejected += 1
        else:
            assert find_counterexample(damaged.goal, damaged.hypotheses, effort=0.2) is None
    assert rejected > len(certificates()) / 2 > 20


def test_equal_polynomials_are_one_size_and_it_is_stored():
    size = sizes.times(sizes.plus("n", 1), sizes.plus("m", "n", "m"))
    assert size == sizes.plus(sizes.times("n", "n"), sizes.times(sizes.times(2, "m"), sizes.plus(1, "n")), "n")
    assert sizes.plus("n", "m") != sizes.times("n", "m") and sizes.plus(2, 3) == 5 and sizes.times(1, "n") == "n"
    table = TermTable()
    table.fact(Fact("=", t.identity(size), t.identity(size)))
    assert read_terms(table.rows) == [t.identity(size)]


def test_a_size_that_keeps_growing_becomes_ill_shaped():
    for term in (t.symbol("x", (2, 1)), t.symbol("x", (sizes.plus("n", "m"), 1))):
        for _ in range(10):
            term = kron(term, term)
        assert term.shape == t.MISFIT
