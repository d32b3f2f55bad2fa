"""Each law of derivatives, integrals, expectations and sums, against the evaluator."""

from random import Random

import pytest
from soundness.forgeries import law_terms
from soundness.random_terms import random_binder
from soundness.theories import Diverges, gathered
from witness.shorthand import facts, term

from symbound.checking.edits import small_edits
from symbound.kernel import terms as t
from symbound.kernel.algebra import Algebra, Exhausted
from symbound.kernel.calculus import Rejected
from symbound.kernel.derivative import NoDerivative
from symbound.kernel.domain import canonical, fact_conditions
from symbound.kernel.replay import instance
from symbound.kernel.terms import Fact
from symbound.kernel.theories import LAWS as ALL_LAWS
from symbound.kernel.theories import THEORIES
from symbound.witness import draw_models, find_counterexample, truth_at, value_at

ON_MEANS = (*THEORIES["probability"].laws, *THEORIES["distributions"].laws)  # see test_means.py, test_distributions.py
LAWS = {name: law for name, law in ALL_LAWS.items() if name not in ON_MEANS}
BELL = "exp(-(x - u).T*A*(x - u)/2)"

# For each law: hypotheses, the operation, and the terms that a certificate supplies.
RIGHT = {
    "congruence": [
        ("", "integral((s + 1)**2, s, a, b)", "s*s + 2*s + 1"),
        ("A > 0", f"volume({BELL}*x.T*B*x, x)", f"{BELL}*tr(B*x*x.T)"),
        ("S >= 0", "mean(x.T*A*x, x, u, S)", "x.T*A.T*x"),
        ("", "sum(i*a[i], i, 0, n)", "(i - 1)*a[i - 1]"),
        ("", "diff(tr(A*B), A)", "tr(B*A)"),
    ],
    "linearity": [
        ("", "integral(A*exp(s*B)*C - (s*A).T + tr(s*s*B)*I + A, s, a, b)"),
        ("A > 0", f"volume(B*({BELL}*x) - {BELL}*v, x)"),
        ("S >= 0", "mean(X*(x.T*x*w) - q + tr(x*x.T*A)*r, x, u, S)"),
        ("", "sum(A*x[i] - y + (c*x[i].T).T, i, 2, n)"),
    ],
    "differentiate": [
        ("", "diff(exp(t*A)*inv(B + t*C)*log(det(A + t*t*B)), t)"),
        ("", "diff(diff(sum(a[i]*t**3, i, 1, n)*norm(t*x + y), t), t)"),
    ],
    "gradient": [
        ("", "diff(norm(X*w - q)**2, w)", "2*X.T*(X*w - q)"),
        ("", "diff(tr(X*Y) + q.T*X*w, X)", "Y.T + q*w.T"),
        ("", "diff(log(det(A)), A)", "inv(A).T"),
    ],
    "converges": [
        ("A > 0", "integral(s*exp(-s*A)*C*exp(-s*A), s, a, oo)"),
        ("c > 0", "integral(exp(c*s), s, -oo, a)"),
    ],
    "antiderivative": [
        ("", "integral(A*exp(s*A), s, a, b)", "exp(s*A)"),
        ("A > 0", "integral(exp(-s*A)*(A*C + C*A)*exp(-s*A), s, a, oo)", "-exp(-s*A)*C*exp(-s*A)"),
        ("c > 0", "integral((1 + c*s)*exp(c*s), s, -oo, a)", "s*exp(c*s)"),
    ],
    "whole_line": [("c > 0", "integral(s*s*exp(-c*s*s), s, -oo, oo)")],
    "stein": [
        ("S >= 0", "mean(x*(x.T*A*x), x, u, S)", "x.T*A*x", "x.T*(A + A.T)"),
        ("S >= 0", "mean(x*(w*v.T*x).T, x, u, S)", "w*v.T*x", "w*v.T"),
        ("c >= 0", "mean(s*s**3, s, a, c)", "s**3", "3*s**2"),
    ],
    "tilt": [("S >= 0", "mean(exp(v.T*x)*x*x.T, x, u, S)", "x*x.T", "v")],
    "gaussian_integral": [("A > 0", f"volume({BELL}*x*x.T, x)", "x*x.T", "u", "A")],
    "density": [("S > 0", "mean(x*x.T*A*x, x, u, S)")],
    "binder_nonneg": [
        ("a <= b", "integral(s*s*x*x.T, s, a, b)"),
        ("A > 0", f"volume({BELL}*x*x.T, x)"),
        ("S >= 0", "mean((v.T*x)**2, x, u, S)"),
        ("", "sum(x[i]*x[i].T, i, 2, n)"),
    ],
    "binder_pos": [
        ("a < b", "integral((1 + s*s)*I, s, a, b)"),
        ("A > 0", f"volume({BELL}, x)"),
        ("S >= 0", "mean(exp(v.T*x), x, u, S)"),
        ("n > 1", "sum(I + x[i]*x[i].T, i, 2, n)"),
    ],
    "binder_cauchy_schwarz": [
        ("S >= 0", "mean(x, x, u, S)", "A*x", "x + v"),
        ("", "sum(a[i], i, 1, n)", "A[i]", "B[i]"),
    ],
    "sum_length": [("n == p + 1", "sum(i*a[i], i, 2, n)", "p"), ("n == 1", "sum(x[i], i, 2, n)", "0")],
    "sum_last": [("", "sum(i*x[i], i, 0, n)")],
    "telescope": [("", "sum(i, i, 1, n)", "i*(i + 1)/2"), ("", "sum(A[i + 1] - A[i], i, 0, n)", "A[i]")],
    "sum_comm": [("", "sum(sum(i*a[i, j]*b[j], j, 0, p), i, 2, n)")],
}

# For each guard of a law, in order: an instance at which that guard alone fails, and the conclusion with it.
WRONG = {
    "congruence": [("s == 1", "integral(s, s, 0, 2*b)", "1")],
    "gradient": [("", "diff(x.T*A*x, x)", "2*A*x")],
    "converges": [("", "integral(1/s, s, -1, 1)"), ("c <= 0", "integral(exp(-c*s), s, 0, oo)")],
    "antiderivative": [
        ("", "integral(1/s**2, s, -1, 1)", "-1/s"),
        ("", "integral(s, s, a, b)", "s*s"),
        ("c > 0", "integral(c*exp(c*s), s, 0, oo)", "exp(c*s)"),
    ],
    "stein": [("S >= 0", "mean(x*x.T*A, x, u, S)", "x", "I"), ("S >= 0", "mean(x*(A*x).T, x, u, S)", "A*x", "A.T")],
    "tilt": [("S >= 0", "mean(exp(v.T*x), x, u, S)", "1", "-v")],
    "gaussian_integral": [("A > 0", f"volume({BELL}, x)", "1", "u", "inv(A)")],
    "binder_nonneg": [("a <= b", "integral(s, s, a, b)"), ("", "integral(s*s, s, a, b)")],
    "binder_pos": [("a < b", "integral(c*c, s, a, b)"), ("a <= b", "integral(1, s, a, b)")],
    "sum_length": [("", "sum(a[i], i, 2, n)", "n")],
    "telescope": [("", "sum(i, i, 1, n)", "i*i/2")],
}
for table in gathered("RIGHT"):
    RIGHT |= table
for table in gathered("WRONG"):
    WRONG |= table


def stated(name, given, *texts):
    *guards, conclusion = instance(name, law_terms(name, *texts), Algebra([], 10_000))
    return facts(given), guards, conclusion


def evaluated_at(fact, given):
    """The points at which both sides have a value, none of which may make the fact false."""
    points = [p for p in draw_models(given, fact[1:], 8) if all(value_at(side, p) is not None for side in fact[1:])]
    assert all(truth_at(fact, point) is not False for point in points), fact
    return points


def fails(guard, given):
    """A guard also says that it is defined."""
    return any(find_counterexample(part, given) for part in (*fact_conditions(guard), guard))


@pytest.mark.parametrize("name", LAWS)
def test_a_law_holds_on_exact_instances(name):
    assert {t.kind(term(example[1])) for example in RIGHT[name]} == set(LAWS[name].ops)
    for example in RIGHT[name]:
        given, guards, conclusion = stated(name, *example)
        assert all(evaluated_at(guard, given) for guard in guards)
        assert len(evaluated_at(conclusion, given)) >= 3
        assert find_counterexample(conclusion, given, effort=0.2) is None


@pytest.mark.parametrize("name", [name for name in LAWS if not name.endswith(("converges", "dominated"))])
def test_the_evaluator_catches_a_slip_put_into_a_law(name):
    given, _, conclusion = stated(name, *RIGHT[name][0])
    slips = [edit.fact for edit in small_edits(conclusion)]
    slips += [conclusion._replace(right=t.ONE)] * (conclusion.right is t.ZERO)
    assert any(find_counterexample(slip, given, effort=0.1) for slip in slips)


@pytest.mark.parametrize("name", LAWS)
def test_without_a_guard_a_law_is_false(name):
    most = max(len(set(stated(name, *example)[1])) for example in RIGHT[name])
    assert len(WRONG.get(name, ())) == most
    for k, example in enumerate(WRONG.get(name, ())):
        given, guards, conclusion = stated(name, *example)
        assert fails(guards[k], given)
        if isinstance(example, Diverges):
            assert not evaluated_at(conclusion, given)
        elif name in ("converges", "antiderivative") and conclusion.left.args[3] is not t.symbol("b"):
            assert not evaluated_at(conclusion, given)  # the integral diverges
        else:
            assert find_counterexample(conclusion, given)
            assert not any(fails(other, given) for other in guards if other != guards[k])


@pytest.mark.parametrize("seed", range(3))
def test_no_law_captures_a_variable(seed):
    """The terms nest binders, shadow their variables, and use the kernel's own fresh names, free and bound."""
    rng, compared = Random(seed), 0
    for _ in range(60):
        binder = random_binder(rng, depth=3)
        statements = [Fact("=", binder, canonical(binder))]
        for name in ("linearity", "differentiate", "sum_last", "sum_comm"):
            try:
                statements += instance(name, (binder,), Algebra([], 10_000))
            except (Rejected, NoDerivative, Exhausted):
                continue
        for point in draw_models([], [binder], 3):
            answers = [truth_at(statement, point) for statement in statements]
            assert False not in answers, binder
            compared += sum(answer is True for answer in answers)
    assert compared > 300


def test_substitution_captures_no_variable():
    rng, compared = Random(0), 0
    for _ in range(150):
        binder = random_binder(rng, depth=3)
        scalars = sorted((v for v in binder.free if v.op in ("symbol", "generic")), key=repr)
        if not scalars:
            continue
        bound = [node.args[1] for node in t.subterms(binder) if node.op in t.BINDERS]
        old, new = rng.choice(scalars), t.add(rng.choice(bound), t.ONE)
        for point in draw_models([], [binder, new], 3):
            moved = point._replace(values={**point.values, old: value_at(new, point)})
            expected = value_at(binder, moved)
            if expected is not None:
                assert value_at(t.substitute(binder, {old: new}), point) == expected, binder
                compared += 1
    assert compared > 200
