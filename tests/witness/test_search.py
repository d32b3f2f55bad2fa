import re
import subprocess
import sys
from fractions import Fraction

import pytest
import sympy
from witness.examples import COMMUTING, FALSE, LEAST_SQUARES, LYAPUNOV, TRUE
from witness.hard_examples import HARD
from witness.shorthand import fact, facts

from symbound.kernel import terms as t
from symbound.witness import (
    draw_models,
    find_counterexample,
    has_model,
    impossible_condition,
    truth_at,
    value_at,
    worlds,
)

NEVER_EVALUATED = ("f(a) == a", "9**(9**(9**9)) > 0", "a[3] == a[1] + 2")


def witness(given, claim, **options):
    return find_counterexample(fact(claim), facts(given), **options)


@pytest.mark.parametrize(("given", "claim"), FALSE)
def test_a_false_claim_is_refuted(given, claim):
    found = witness(given, claim)
    assert found
    if fact(claim).relation == "=":
        assert found.left != found.right


@pytest.mark.parametrize(("given", "claim"), TRUE)
def test_a_true_claim_is_evaluated_and_not_refuted(given, claim):
    assert witness(given, claim) is None
    sides = fact(claim)[1:]
    points = [p for p in draw_models(facts(given), sides) if max(p.sizes.values(), default=2) > 1]
    evaluated = any(all(value_at(side, point) is not None for side in sides) for point in points)
    assert evaluated == (claim.strip() not in NEVER_EVALUATED)


def test_a_brief_search_refutes_most():
    assert sum(witness(given, claim, effort=0.05) is not None for given, claim in FALSE) >= 0.85 * len(FALSE)


def test_most_hard_claims_are_refuted_and_by_short_numbers():
    found = list(filter(None, (witness(given, claim) for given, claim in HARD)))
    assert len(found) >= 0.92 * len(HARD)
    assert sum(re.search(r"\d{3}", str(one.values)) is not None for one in found) <= 0.03 * len(found)


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        ("R <= R0 + sqrt((log(N) + 2)/(2*N - 1)); N >= 1", "R <= R0 + sqrt((log(N) + 1.999)/(2*N - 1))"),
        ("R <= R0 + sqrt((log(N) + 9)/N); N >= 1", "R <= R0 + (log(N) + 9)/N"),
        ("", "a**4 - 3*a**2 + 2.249 > 0"),
        ("", "tr(A)**2 <= 8*tr(A.T*A)"),
        ("A**3 == I", "A == I"),
        ("A*A == B*B", "A*B == B*A"),
        ("k == 3", "a**k > 0"),
        ("integer(k)", "a**(2*k + 1) > 0"),
    ],
)
def test_a_claim_that_chance_would_miss_is_refuted(given, claim):
    assert witness(given, claim)


@pytest.mark.parametrize(
    ("given", "claim", "condition"),
    [
        ("S > 0", "log(-det(S)) == log(a)", "-det(S) > 0"),
        ("A == -A.T; d == 3", "inv(A) == A", "det(A) != 0"),
        ("", "log(a - 10**9) == 0", None),
        ("a > 0; a < 0", "log(a) == 0", None),
        ("", "log(f(a)) == 0", None),
    ],
)
def test_a_condition_that_cannot_hold_is_named(given, claim, condition):
    assert impossible_condition(fact(claim), facts(given)) == (condition and fact(condition))


def test_sympy_confirms_a_witness_under_an_equation():
    found = witness(LYAPUNOV, "S == eta/(2*b)*C*inv(A)")
    A, C, S = (sympy.Matrix(found.values[name]).applyfunc(sympy.Rational) for name in "ACS")
    ratio = sympy.Rational(found.values["eta"]) / sympy.Rational(found.values["b"])
    assert found.values["d"] == "2"
    assert ratio > 0 and all(M.is_symmetric() and M.is_positive_definite for M in (A, C, S))
    assert ratio * C == A * S + S * A
    assert sympy.Matrix(found.left) == S != sympy.Matrix(found.right) == ratio / 2 * C * A.inv()


@pytest.mark.parametrize(
    ("given", "claim", "size"),
    [
        ("", "det(-A) == det(A)", 1),
        ("", "A*B == B*A", 2),
        ("", "(A*B - B*A)**2*C == C*(A*B - B*A)**2", 3),
        ("A > 0", "x.T*A*x > 0", 1),
        ("B == -B.T; det(B) != 0", "d == 2", 4),
        ("", "d <= 1000", 1001),
    ],
)
def test_the_dimension_is_the_least_that_fails(given, claim, size):
    found = witness(given, claim)
    assert next(iter(found.values.items())) == ("d", str(size))


def test_entries_are_small():
    found = witness("", "tr(A*B*C) == tr(A*C*B)")
    assert {entry for name in "ABC" for row in found.values[name] for entry in row} <= {"0", "1"}


def test_only_what_bears_on_the_claim_is_shown():
    assert list(witness("A > 0; B > 0; c > 0", "det(A) > 1").values) == ["d", "A"]
    assert list(witness("a[i] > 0", "sum(a[i]**2, i, 1, n) == sum(a[i], i, 1, n)**2").values) == ["n", "a_{1}", "a_{2}"]


def test_enclosures_are_printed_with_enough_digits_to_be_apart():
    found = witness("", "log(2) == log(2) + 1/10**30")
    (a, r), (b, s) = ([Fraction(x) for x in side.strip("[]").split(" +/- ")] for side in (found.left, found.right))
    assert abs(a - b) > r + s


def test_an_irrational_letter_is_shown_as_an_enclosure():
    assert witness("K == log(a); a == 2", "K > 1").values["K"].startswith("[0.693147")


def test_the_answer_does_not_depend_on_earlier_questions():
    question = (COMMUTING, "d*tr(A*S) == tr(A)*tr(S)")
    worlds._stream.cache_clear()
    first = witness(*question)
    worlds._stream.cache_clear()
    has_model(facts(COMMUTING))
    witness(COMMUTING, "A*C == C*A", effort=2)
    assert witness(*question) == first


def test_every_model_satisfies_the_hypotheses():
    for given in (LYAPUNOV, COMMUTING, LEAST_SQUARES):
        hypotheses = facts(given)
        points = draw_models(hypotheses, [hypotheses[-1].left], 12)
        assert len(points) == 12
        assert all(truth_at(hypothesis, point) for point in points for hypothesis in hypotheses)


@pytest.mark.parametrize("given", sorted({given for given, _ in FALSE if "f(c)" not in given}))
def test_a_model_is_found(given):
    assert has_model(facts(given)) is True


@pytest.mark.parametrize(
    "given",
    [
        "A*B - B*A == I",
        "a > 0; a < 0",
        "a < b < c < a",
        "A > 0; tr(A) < 0",
        "a**2 == -1",
        "log(-a*a) > 0",
        "X.T*X > 0; p > n",
        "A == -A.T; det(A) != 0; d == 3",
        "integer(k); 0 < k < 1",
        "a[i] > 0; sum(a[i], i, 1, n) == 0",
        "f(b) > 0; a > 0; a < 0",
    ],
)
def test_no_model_is_found_where_there_is_none(given):
    assert has_model(facts(given)) is False
    assert witness(given, "t == 1") is None


@pytest.mark.parametrize("given", ["f(a) > 0", "a[i] > i", "a[i + 1] == a[i] + 1", "a*exp(a) == 1", "a**3 + a == 1"])
def test_what_rationals_cannot_settle_draws_no_warning(given):
    assert has_model(facts(given)) is None


def test_a_huge_matrix_is_left_alone():
    M = t.symbol("M", (50_000, 50_000))
    assert find_counterexample(t.Fact("=", M, t.transpose(M)), []) is None
    assert has_model([t.sign(">", M)]) is None


def test_a_deep_term_ends_without_an_error():
    deep = t.symbol("a")
    for _ in range(5000):
        deep = t.neg(deep)
    assert find_counterexample(t.Fact("=", deep, t.symbol("a")), []) is None


def test_repeated_squaring_ends():
    big = t.add(t.symbol("a"), t.number(7))
    for _ in range(60):
        big = t.mul(big, big)
    assert find_counterexample(t.Fact(">=", big, t.ZERO), []) is None


def test_an_ill_shaped_claim_has_no_witness():
    assert find_counterexample(t.Fact("=", t.symbol("A", ("d", "d")), t.ONE), []) is None


def test_neither_sympy_nor_numpy_is_loaded():
    code = "import sys, symbound.witness; sys.exit('sympy' in sys.modules or 'numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
