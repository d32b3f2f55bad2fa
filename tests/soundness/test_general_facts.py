"""Facts for all values and induction: random claims, damaged certificates, and the evaluator's own decisions."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random

import pytest
from soundness import test_damaged_certificates as damages
from witness.shorthand import fact, facts, term

import symbound
from symbound.checking.decision import prove
from symbound.function_classes import FunctionClass, defining_facts
from symbound.kernel import terms as t
from symbound.kernel.replay import Rejected, at, replay
from symbound.kernel.terms import Fact
from symbound.syntax.derivative_names import derivative_of
from symbound.verdict import Premise
from symbound.witness import draw_models, find_counterexample, truth_at
from symbound.witness.evaluator.points import Point
from symbound.witness.evaluator.sequences import unrolled
from symbound.witness.evaluator.truth import refutes

U, V, FALSE = t.generic("u"), t.generic("v"), fact("0 == 1")
CALL = t.apply("f", (U,))
# It lies in the classes below and is no polynomial, so the search for witnesses never tries it.
CURVE, SLOPE = term("sqrt(1 + s*s) + s*s/2"), term("s/sqrt(1 + s*s) + s")
CLASSES = [(FunctionClass.SMOOTH, t.TWO), (FunctionClass.STRONGLY_CONVEX, t.ONE)]


def with_the_curve(part):
    if part.op == "apply":
        return t.substitute(CURVE if part.data == "f" else SLOPE, {term("s"): with_the_curve(part.args[0])})
    return t.with_args(part, *map(with_the_curve, part.args)) if part.args else part


def random_claim(rng):
    """A weighted sum of gaps above a tangent, and squares, at points that include a gradient step."""
    a, b = term("a"), term("b")
    p, q = rng.sample([a, b, t.sub(a, t.div(derivative_of(t.apply("f", (a,))), t.TWO))], 2)
    fp, fq = t.apply("f", (p,)), t.apply("f", (q,))
    gap = t.add(fq, t.neg(fp), t.mul(derivative_of(fp), t.sub(p, q)))
    squares = [t.power(t.sub(*pair), t.TWO) for pair in ((p, q), (derivative_of(fp), derivative_of(fq)))]
    weights = [t.number(Fraction(rng.randint(-4, 4), 4)) for _ in range(3)]
    return t.sign(">=", t.add(*(t.mul(w, part) for w, part in zip(weights, (gap, *squares), strict=True))))


def test_a_random_claim_that_is_proved_holds_for_a_function_that_is_no_quadratic():
    given = [one for kind, K in CLASSES for one in defining_facts(kind, U, CALL, derivative_of(CALL), K)]
    rng, outcomes = Random(0), Counter()
    for _ in range(40):
        claim = random_claim(rng)
        is_proved = prove(claim, [Premise(one, "") for one in given], effort=0.1).certificate is not None
        is_refuted = find_counterexample(claim, given, effort=0.2) is not None
        outcomes[is_proved, is_refuted] += 1
        if is_proved:
            plain = Fact(claim.relation, with_the_curve(claim.left), claim.right)
            assert find_counterexample(plain, [], effort=0.2) is None, claim
    assert not outcomes[True, True] and min(outcomes[True, False], outcomes[False, True]) >= 10, outcomes


@cache
def certificates():
    smooth = [r"f : \mathbb{R}^d \to \mathbb{R}", r"x, y \in \mathbb{R}^d", "L > 0", r"f \text{ is } L\text{-smooth}"]
    problems = [
        (r"f(x - \nabla f(x)/L) \leq f(x)", smooth),
        (r"\langle \nabla f(x) - \nabla f(y), x - y \rangle \leq L \|x - y\|^2", smooth),
        (r"h(a) \leq h(0) + 2|a|", [r"a \in \mathbb{R}", r"\forall u, v \in \mathbb{R}: |h(u) - h(v)| \leq 2|u - v|"]),
        (r"a_{T+1} \leq \rho^T a_1", [r"\rho > 0", r"a_{t+1} \leq \rho a_t"]),
        (r"\sum_{t=1}^T b_t \leq a_1", [r"a_t \geq 0", r"a_{t+1} \leq a_t - b_t"]),
        (r"a_T = 2^T - 1", ["a_1 = 1", "a_{t+1} = 2 a_t + 1"]),
    ]
    return [symbound.check(*problem).certificate for problem in problems]


def test_the_certificates_use_the_rules_in_question():
    assert {"instantiate", "rename", "induction", "descent_lemma"} <= {s.rule for c in certificates() for s in c.steps}


@pytest.mark.parametrize(
    "damage",
    [
        *(damages.a_slip_in_the_goal, damages.a_slip_in_a_hypothesis, damages.a_hypothesis_emptied),
        *(damages.a_slip_in_a_term, damages.another_premise, damages.a_step_lost, damages.cut_short),
    ],
)
def test_a_damaged_certificate_is_rejected_unless_it_still_proves_a_truth(damage):
    rng, rejected = Random(0), 0
    for certificate in certificates() * 6:
        damaged = damage(rng, certificate)
        try:
            replay(damaged)
        except Rejected:
            rejected += 1
        else:
            assert damaged[:2] == certificate[:2] or not find_counterexample(*damaged[:2], effort=0.1)
    assert rejected >= 15


def test_a_value_is_put_in_without_capture():
    general = Fact("=", t.integral(t.mul(U, V), V, t.ZERO, t.TWO), t.mul(t.TWO, U))
    special = at(general, U, V)
    assert all(truth_at(special, point) for point in draw_models([], special[1:], 5))


def test_the_evaluator_accepts_a_quadratic_just_where_it_is_never_negative():
    rng, grid = Random(0), [Fraction(k, 4) for k in range(-48, 49)]
    monomials, answers = (t.mul(U, U), t.mul(V, V), t.ONE, t.mul(U, V), U, V), Counter()
    for _ in range(40):
        weights = [rng.randint(0, 2) for _ in range(3)] + [rng.randint(-2, 2) for _ in range(3)]
        quadratic = t.add(*(t.mul(t.number(w), m) for w, m in zip(weights, monomials, strict=True)))
        a, b, c, m, p, q = map(float, weights)
        least = min(
            a * u * u + b * v * v + c + m * u * v + p * u + q * v for u, v in product(map(float, grid), repeat=2)
        )
        answers[accepted := refutes(Point({}, {}), FALSE, [t.sign(">=", quadratic)])] += 1
        assert accepted == (least >= 0), weights
    assert min(answers.values()) >= 3 and len(answers) == 2


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("abs(2*a - 2*b) <= 2*abs(a - b)", True),
        ("abs(2*a - 2*b) <= -2*abs(a - b)", False),
        ("abs(a*a - b*b) <= 9*abs(a - b)", False),
        ("a*a > 0", False),
        ("a*a + 1 > 0", True),
        ("exp(a) >= 0", True),
        ("exp(a) + a >= 0", False),
        ("a*(a - 1)*(a - 2) == 0", False),
        ("(a + b)**3 == a**3 + 3*a*b*(a + b) + b**3", True),
    ],
)
def test_the_evaluator_decides_for_all_values(text, holds):
    assert refutes(Point({}, {}), FALSE, [at(at(fact(text), term("a"), U), term("b"), V)]) is holds


@pytest.mark.parametrize(
    ("given", "goes_on"),
    [
        ("a[i + 1] == 2*a[i] + b[i]; b[i] == 1/i", True),
        ("a[i + 1] <= a[i]; a[i] >= 0", True),
        ("a[i + 1] == 1/a[i] - i", False),  # it may come to 0
        ("a[i + 1] == a[i]/(i - 5)", False),
        ("a[i + 1] <= a[i] - 1/i; a[i] >= 0", False),
        ("a[i] >= i; a[i] <= 9", False),
        ("a[i] == b[i] + i; b[i] == a[i]*a[i]", False),  # neither comes first
        ("a[i + 1] == a[i + 2]*a[i + 2] + i", False),
    ],
)
def test_a_sequence_is_cut_short_only_where_it_can_go_on(given, goes_on):
    assert (unrolled(fact("a[1] > a[2]"), facts(given), {}) is not None) is goes_on
