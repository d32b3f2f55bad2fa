"""Deriving with SymPy objects: `.doit()`, and operations on equations."""

import pickle

import pytest
import sympy

from symbound import Derivation, InputError, check, simplify, solve
from symbound.notation import (
    Eq,
    derivative,
    det,
    dimension,
    expectation,
    identity,
    log,
    matrix,
    named,
    norm,
    ordinary,
    scalar,
    tr,
    vector,
)

n, d = dimension("n"), dimension("d")
A, C, Sigma, X = matrix("A", d, d), matrix("C", d, d), matrix("Sigma", d, d), matrix("X", n, d)
y, w = vector("y", n), vector("w", d)
a, b, lam, eta, S = map(scalar, ("a", "b", "lambda", "eta", "|S|"))
lyapunov = Eq(A * Sigma + Sigma * A, eta / S * C)


def test_from_the_ridge_objective_to_its_minimiser():
    gradient = derivative(norm(y - X * w) ** 2 + lam * norm(w) ** 2, w).doit()
    best = solve(Eq(gradient, 0), w, [lam > 0])
    assert best == (X.T * X + lam * identity(d)).I * X.T * y and best.needs == ()
    assert solve(gradient, w).needs == ("Xᵀ X + λ I_d is invertible",)


def test_from_the_lyapunov_equation_to_the_trace():
    paper = Derivation(given=[A > 0, S > 0])
    start = paper.assume(lyapunov)
    freed = paper.step((start * A.I).expand(), by=start)
    traced = paper.step(tr(freed), by=freed)
    value = solve(traced, tr(Sigma), [A > 0, S > 0])
    assert freed.statement == Eq(A * Sigma * A.I + Sigma, eta / S * C * A.I)
    assert value == eta / (2 * S) * tr(C * A.I) and value.verdict.status == "proved"
    paper.step(Eq(tr(Sigma), value), by=traced)
    paper.check().require()
    assert "A is invertible" in solve(tr(lyapunov * A.I), tr(Sigma)).needs


@pytest.mark.parametrize(
    ("result", "left", "right"),
    [
        (lambda: C * Eq(A * w, w), C * (A * w), C * w),
        (lambda: -A * Eq(w, A * w), -A * w, -A * (A * w)),
        (lambda: Eq(a, b) * 2, 2 * a, 2 * b),
        (lambda: 1 - Eq(a, b), 1 - a, 1 - b),
        (lambda: Eq(a, b) + Eq(eta, S), a + eta, b + S),
        (lambda: Eq(A, C).T, A.T, C.T),
        (lambda: det(Eq(A, C)), det(A), det(C)),
        (lambda: Eq(a, b).apply(lambda side: side * side), a * a, b * b),
        (lambda: Eq(A * w, 0) / 2, A * w / 2, 0),
        (lambda: Eq(A * w, 0) + w, A * w + w, w),
        (lambda: Eq(C * A * Sigma * C, A).subs(Eq(A * Sigma, Sigma * A)), C * (Sigma * A) * C, A),
    ],
)
def test_an_operation_acts_on_both_sides_and_its_result_follows(result, left, right):
    assert result() == Eq(left, right) and result().verdict.status == "proved"


def test_an_operation_that_loses_the_equation_says_so():
    assert (Eq(a * b, a) / a).needs == ("a ≠ 0",)
    assert (Eq(a * b, a) / a * 2).needs == ("a ≠ 0",)
    assert Eq(a**2, 4).diff(a) == Eq(2 * a, 0) and Eq(a**2, 4).diff(a).verdict.status == "refuted"
    assert Eq(a, b).subs(a, 1).verdict.status == "refuted"
    assert Eq((a + 1) ** 2, a**2 + 2 * a + 1).diff(a).verdict.status == "proved"


def test_a_step_is_operated_on_as_its_equation_is_and_the_next_step_rests_on_it():
    paper = Derivation(given=[A > 0, S > 0])
    start = paper.cite("Lemma", lyapunov, source="elsewhere")
    freed = paper.step((start * A.I).expand(), label=1)
    traced = paper.step(tr(freed).simplify() / 2, label=2)
    value = paper.step(Eq(tr(Sigma), solve(traced, tr(Sigma))), label=3)
    assert "(1)" in traced.verdict.uses and "(2)" in value.verdict.uses
    assert (1 - value).rhs == 1 - value.rhs and freed.T.lhs == freed.lhs.T and (-value).lhs == -tr(Sigma)
    bound = paper.step(tr(Sigma) <= tr(Sigma) + 1)
    assert paper.step(bound.subs(value)).statement == (value.rhs <= value.rhs + 1)
    paper.require()
    with pytest.raises(InputError, match="only an equation"):
        bound * 2


def test_what_is_derived_from_a_false_step_is_not_proved():
    paper = Derivation()
    wrong = paper.step(Eq(tr(A * C), 2 * tr(C * A)), label=1)
    assert paper.step(2 * wrong).verdict.status == "refuted"
    assert paper.step(Eq(tr(A * C), solve(wrong, tr(A * C)))).verdict.status == "refuted"


def test_a_later_operation_does_not_hide_an_invalid_one():
    wrong_step = Derivation().step(Eq(a + a, 3 * a))
    for source in (Eq(a**2, 4).diff(a), wrong_step):
        for result in (source / 2, source.simplify(), (source / 2).expand(), solve(source, a)):
            assert result.verdict.status == "open" and "comes from" in result.verdict.message
    assert repr(solve(wrong_step, a)) == "0   not proved: it comes from Eq(a + a, 3 a), which is refuted"
    assert (2 * Derivation().step(Eq(a / a, 1))).needs == ("a ≠ 0",)


def test_steps_and_chains_in_latex_are_operated_on_too():
    paper = Derivation(given=[r"A, C, \Sigma \in \mathbb{R}^{d \times d}", r"A \succ 0"])
    start = paper.assume(r"A \Sigma + \Sigma A = C")
    assert paper.step(simplify(tr(start * A.I))).verdict.status == "proved"
    chain = paper.chain(r"\tr(AC)").equals(r"\tr(CA)").equals(r"\tr(A^\top C^\top)")
    assert str(2 * chain) == "Eq(2 tr(A C), 2 tr(Aᵀ Cᵀ))"
    assert str(ordinary(start)) == "Eq(A*Sigma + Sigma*A, C)"


def test_an_equation_about_a_name_keeps_the_name():
    mean = named("m", expectation(a**2, a, 0, b))
    assert simplify(Eq(mean, b + b - b), [b > 0]) == Eq(mean, b)


@pytest.mark.parametrize(
    ("result", "shown"),
    [
        (lambda: (norm(y - X * w) ** 2 + lam * norm(w) ** 2).diff(w, 2), "2 Xᵀ X + 2 λ I_d"),
        (lambda: (w.T * A * w).diff(w).diff(w), "A + Aᵀ"),
        (lambda: (X * w - y).diff(w), "X"),
        (lambda: (A * w).diff(w), "A"),
        (lambda: (w / norm(w)).diff(w), "(‖w‖² I − w wᵀ)/‖w‖³   if ‖w‖ ≠ 0"),
    ],
)
def test_a_jacobian_has_a_row_for_each_entry(result, shown):
    assert repr(result()) == shown and result().verdict.certificate


def test_an_equation_is_still_sympys():
    plain = sympy.Eq(*lyapunov.args, evaluate=False)
    assert lyapunov == plain == lyapunov and hash(lyapunov) == hash(plain) and isinstance(lyapunov, sympy.Equality)
    assert pickle.loads(pickle.dumps(tr(lyapunov))) == tr(lyapunov)


def test_doit_leaves_the_rest_as_written():
    assert (log(det(b * A)) + derivative(a**2, a)).doit() == log(det(b * A)) + 2 * a
    untouched = A * A.I
    assert untouched.doit() is untouched
    assert derivative(a**3, a).subs(a, 2).doit() == 12 and (a**3).diff(a, 2) == 6 * a


def test_a_result_keeps_a_defined_name():
    k = named("k", S / eta)
    slope = derivative(a / (2 * k) + d * log(2 * k), k).doit([S > 0, eta > 0])
    assert str(slope) == "d/k − a/(2 k²)" and slope.has(k)
    assert str(solve(slope, k, [a > 0])) == "a/(2 d)"


def test_conditions_pass_to_what_is_derived_next():
    slope = derivative(a * log(b), a).doit()
    assert slope.needs == ("b > 0",) and "b &#62; 0" in slope._repr_markdown_()
    assert simplify(derivative(a + b / b, a).doit()).needs == ("b ≠ 0",)


def test_a_later_hypothesis_settles_a_condition():
    slope = (y.T * X * w + w.T * Sigma.I * w / eta).diff(w)
    assert set(slope.needs) == {"Σ is invertible", "η ≠ 0"}
    assert solve(slope, w, [Sigma > 0]).needs == ("η ≠ 0",)
    assert solve(Eq(slope, 0), w, [Sigma > 0, eta > 0]).verdict.status == "proved"
    assert "Σ is invertible" in simplify(slope, [Sigma >= 0, eta > 0]).needs
    assert (Eq(a * b, a) / a).simplify([a > 0]).needs == () and (Eq(a * b, a) / a).simplify([a >= 0]).needs


def test_conditions_survive_in_a_larger_expression():
    for result in (derivative(a * eta * S + b / b, a).doit(), derivative(-a * eta + b / b, a).doit()):
        for larger in (result * 2, result / 2, result + 1, log(result**2)):
            assert "b ≠ 0" in simplify(larger).needs and "b ≠ 0" not in simplify(larger, [b > 0]).needs
        assert solve(Eq(result, lam), lam).needs == ("b ≠ 0",)


def test_an_equal_expression_does_not_get_the_hypotheses_of_another():
    assert simplify(a / b, [b > 0]).subs(lam, 1).needs == ()
    assert simplify((a / b).subs(lam, 1)).needs == ("b ≠ 0",)


def test_a_second_moment_needs_only_a_covariance():
    assert repr(expectation(w * w.T, w, 0, Sigma).doit()) == "Σ   if Σ ⪰ 0"
    assert check(Eq(expectation(a**2, a, 0, b), b)).needs == ("b ≥ 0",)


def test_plain_sympy_comes_back_in_its_own_symbols():
    m, i = sympy.Symbol("m", integer=True, positive=True), sympy.Symbol("i")
    k, t = sympy.symbols("k t", positive=True)
    H, z, q = sympy.MatrixSymbol("H", m, m), sympy.MatrixSymbol("z", m, 1), sympy.IndexedBase("q", positive=True)
    assert ordinary(simplify(sympy.Integral(sympy.exp(-k * t), (t, 0, sympy.oo)))) == 1 / k
    assert ordinary(simplify(sympy.Sum(k * q[i], (i, 1, m)))) == k * sympy.Sum(q[i], (i, 1, m))
    assert ordinary(solve(sympy.Eq(H * z, k * H.T * H * sympy.MatrixSymbol("c", m, 1)), z)).has(k, H.I)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: simplify(a == a), "not a == b"),
        (lambda: simplify(None), "cannot stand"),
        (lambda: simplify([a, b]), "one formula"),
        (lambda: simplify(0.5 * a), "float 0.5"),
        (lambda: solve(a, Eq(a, b)), "the equation first"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
