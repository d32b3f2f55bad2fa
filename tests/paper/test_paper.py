import json
import subprocess
import sys
from collections import Counter

import pytest
import sympy
from symbound.derivations.beyond import discrete, noncommuting, prior

from symbound.derivation import bundled_paper
from symbound.derivations import corollary1, formulas, lemma1, lemma2, lemma3, theorem1, theorem2
from symbound.kernel.replay import replay
from symbound.notation import ordinary

SGD = {"SGD is an Ornstein–Uhlenbeck process", "the solution of the Ornstein–Uhlenbeck equation", "Itô's isometry"}
PROVISOS = {"the loss lies in [0, 1]", "the samples are independent", "the prior is chosen before the data"}
SETTING = {"A ≻ 0", "C ⪰ 0", "Σ ≻ 0", "η > 0", "|S| > 0", "N ≥ 1", "δ > 0", "δ < 1"}
GAUSSIAN = {"the Gaussian integral", "Gaussian moments"}
CITED_IN_LEMMA_1, MEANS = {"Hoeffding's inequality", "Fubini's theorem"}, {"properties of the mean"}
CALCULUS = {"the fundamental theorem of calculus", "properties of the matrix exponential"}


@pytest.fixture(scope="module")
def steps():
    return {step.name: step for step in bundled_paper().steps}


def basis(result, steps):
    """The hypotheses and cited results that a theorem lists."""
    return {name for name in result.verdict.uses if name not in steps or steps[name].kind in ("hypothesis", "cited")}


def test_every_step_is_proved_or_a_repaired_slip(steps):
    unsettled = [s.name for s in steps.values() if s.verdict.status not in ("proved", "assumed") and not s.erratum]
    assert unsettled == []
    assert [step.name for step in steps.values() if step.verdict.warnings] == []


def test_every_equation_is_there_with_a_step_for_each_row(steps):
    assert {str(n) for n in range(20, 47)} <= {step.equation for step in steps.values()}
    rows = Counter(s.equation for s in steps.values() if " row " in s.name and s.verdict.status == "proved")
    printed = {"26": 3, "29": 2, "30": 6, "34": 5, "39": 3, "41": 2, "44": 3}
    assert {equation: rows[equation] for equation in printed} == printed


def test_the_slips_are_caught(steps):
    assert {step.name: step.verdict.status for step in steps.values() if step.erratum} == {
        "(24) as printed": "malformed",
        "(26) row 1 as printed": "refuted",
        "(26) row 2 as printed": "refuted",
        "(26) row 3 as printed": "refuted",
        "(27) as printed": "refuted",
        "(28) as printed": "refuted",
        "(30) row 4 as printed": "malformed",
        "(30) row 4 as printed, slip 2": "refuted",
    }
    assert all(int(steps[f"({n}) as printed"].verdict.counterexample.values["d"]) > 1 for n in (27, 28))


def test_each_certificate_proves_its_step_from_what_came_before(steps):
    established = set()
    for step in steps.values():
        verdict = step.verdict
        if verdict.status == "proved":
            replay(verdict.certificate)
            assert verdict.certificate.goal == verdict.claim and not verdict.certificate.needs
            assert set(verdict.certificate.hypotheses) <= established, step.name
        if verdict.status in ("proved", "assumed") and step.kind != "definition":
            established.add(verdict.claim)


def test_only_what_is_no_algebra_is_cited(steps):
    cited = {step.name for step in steps.values() if step.kind == "cited"}
    ours = {"the discrete-time model of SGD", "the PAC-Bayes-kl theorem"}
    assert cited == {*CITED_IN_LEMMA_1, *SGD, *ours}
    assert {
        name for step in steps.values() for name in step.verdict.uses if name not in steps
    } == GAUSSIAN | CALCULUS | MEANS


def test_what_the_theorems_rest_on(steps):
    first = SETTING - {"δ > 0", "δ < 1"} | SGD | GAUSSIAN | CALCULUS | {"the event of Lemma 1"}
    assert basis(theorem1.bound, steps) == first
    assert basis(theorem2.bound, steps) == first | {"Assumption 1", "C ≻ 0"}
    assert basis(noncommuting.bound, steps) == first | {"C ≻ 0"}
    assert "Assumption 2" in basis(corollary1.rises, steps)
    assert not basis(lemma2.eq23, steps) & (PROVISOS | {*CITED_IN_LEMMA_1, "N ≥ 1"})
    assert not basis(discrete.bound, steps) & SGD


def test_the_probability_is_part_of_the_statements(steps):
    for result in (lemma1.confident, theorem1.confident, theorem2.confident, prior.confident):
        assert result.verdict.status == "proved" and not result.verdict.qualifiers
        assert result.verdict.latex.startswith(r"\Pr") and result.verdict.latex.endswith(r"\geq 1 - \delta")
        assert basis(result, steps) >= PROVISOS | CITED_IN_LEMMA_1
        assert "the event of Lemma 1" not in result.verdict.uses
    assert not basis(lemma1.confident, steps) & SGD


def test_39_needs_assumption_1():
    assert [row.without("Assumption 1").status for row in (lemma3.lyapunov, lemma3.doubled, lemma3.eq39)] == [
        "proved",
        "refuted",
        "refuted",
    ]
    values = lemma3.eq39.without("Assumption 1").counterexample.values
    A, C, Sigma = (sympy.Matrix(values[name]).applyfunc(sympy.Rational) for name in ("A", "C", r"\Sigma"))
    assert A * Sigma + Sigma * A == sympy.Rational(values[r"\eta"]) / sympy.Rational(values["|S|"]) * C
    assert all(M.is_positive_definite and M.is_symmetric() for M in (A, C, Sigma))
    assert theorem2.bound.without("Assumption 1").status == "open"
    assert noncommuting.bound.without("Assumption 1").status == "proved"


def test_46_needs_assumption_2():
    assert corollary1.eq46.without(corollary1.assumption2).status == "refuted"
    assert corollary1.rises.without(corollary1.assumption2).status in ("refuted", "open")


def test_a_witness_agrees_with_lemma_2_although_its_step_does_not_rest_on_it():
    values = corollary1.eq46.without("Assumption 2").counterexample.values
    A, C, Sigma, eta, S = (
        sympy.Rational(str(values[name]).strip("[']")) for name in ("A", "C", r"\Sigma", r"\eta", "|S|")
    )
    assert values["d"] == "1" and 2 * A * Sigma == eta / S * C


def test_every_bound_on_the_risk_holds_only_with_a_probability(steps):
    results = [step for step in steps.values() if step.kind in ("theorem", "cited") and step.verdict.claim]
    bounds = [step.name for step in results if r"\mathcal{R}(Q)" in [letter.term.data for letter in step.letters]]
    qualified = [s.name for s in results if "probability at least 1 − δ" in str(s.to_json()["qualifiers"])]
    stated = ["Lemma 1", "Theorem 1", "Theorem 2", "Lemma 1 for a fixed prior"]  # the claim holds the probability
    assert [name for name in bounds if name not in stated] == qualified and set(stated) < set(bounds)
    assert all(
        letter.meaning or letter.term.op == "named" for s in results if s.kind == "theorem" for letter in s.letters
    )


def test_41_needs_a_definite_c():
    assert lemma3.eq41.rows[1].without(lemma3.full_rank).status == "conditional"


def test_our_results_are_marked_and_come_last(steps):
    paper = bundled_paper(beyond=False).steps
    assert not any(step.ours for step in paper) and paper[-1].name == "Corollary 1"
    assert all(step.ours == step.file.startswith("derivations/beyond/") for step in steps.values())


FORMULAS = {name: value for name, value in vars(formulas).items() if isinstance(value, formulas.Formula)}


@pytest.mark.parametrize("name", FORMULAS)
def test_each_formula_comes_from_a_statement_that_holds(name):
    assert FORMULAS[name].result.verdict.status in ("proved", "assumed")


def by_hand(formula, **more):
    """With SymPy's explicit matrices, so that neither the translator nor `lambdify` has a part in it."""
    ratio, half, third = sympy.Rational(1, 1280), sympy.Rational(1, 2), sympy.Rational(1, 3)
    matrices = {
        "A": [[1, 0], [0, 2]],
        "C": [[2, 1], [1, 2]],
        r"\Sigma": ratio * sympy.Matrix([[1, third], [third, half]]),
    }
    values = {r"\eta": sympy.Rational(1, 10), "|S|": 128, "N": 50000, r"\delta": sympy.Rational(1, 20), "d": 2, **more}
    expr = ordinary(formula.expr)
    given = {M: sympy.ImmutableMatrix(matrices[M.name]) for M in expr.atoms(sympy.MatrixSymbol)}
    given |= {s: sympy.S(values[s.name]) for s in expr.atoms(sympy.Symbol)}
    return expr.xreplace(given).doit().evalf(50)


def test_the_formulas_give_the_values_computed_by_hand():
    assert str(by_hand(formulas.theorem1_gap)).startswith("0.01498104371813567845983283105655384383536194644419")
    assert str(by_hand(formulas.theorem2_gap)).startswith("0.01498711149367840127689672780008581416363629735844")
    assert float(by_hand(formulas.best_ratio)) == 0.75
    at_best = {r"\eta": sympy.Rational(4, 3), "|S|": 1}
    for one, other in [
        (by_hand(formulas.theorem2_best_gap), by_hand(formulas.theorem2_gap, **at_best)),
        (by_hand(formulas.mcallester_gap, D=by_hand(formulas.divergence)), by_hand(formulas.theorem1_gap)),
        (by_hand(formulas.prior_gap, r=0, **{r"\sigma": 1}), by_hand(formulas.theorem2_gap)),
        (by_hand(formulas.prior_divergence, r=2, **{r"\sigma": 1}), by_hand(formulas.gaussian_divergence) + 2),
    ]:
        assert abs(one - other) < 1e-45
    assert by_hand(formulas.theorem1_best_gap) < by_hand(formulas.theorem2_best_gap)


def test_further_jobs_change_no_verdict():
    """Each report comes from a new process, which has no verdicts yet."""
    command = [sys.executable, "-m", "symbound", "check", "--json", "--jobs"]
    alone, shared = (subprocess.run([*command, jobs], capture_output=True, check=True).stdout for jobs in "13")
    assert json.loads(shared) == json.loads(alone)
