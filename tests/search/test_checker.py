import subprocess
import sys

import pytest

import symbound
from symbound.api import read_given
from symbound.checking import decision
from symbound.kernel import terms as t
from symbound.search import certify
from symbound.syntax.formulas import parse

SQUARE = r"A, B, C \in \mathbb{R}^{d \times d}"


def test_uses_lists_only_what_the_proof_needs():
    verdict = symbound.check(r"\det(A) > 0", [SQUARE, r"A \succ 0", r"B \succ 0", "AB = BA"])
    assert (verdict.status, verdict.uses) == ("proved", (r"A \succ 0",))


def test_a_cited_result_passes_its_name_on():
    verdict = symbound.check(r"\det(e^A) = e^{\operatorname{tr}(A)}", [SQUARE])
    assert verdict.uses == ("properties of the matrix exponential",)


def test_a_cancelled_inverse_is_still_needed():
    verdict = symbound.check("A A^{-1} = I", [SQUARE])
    assert (verdict.status, verdict.needs) == ("conditional", ("A is invertible",))


def test_hypotheses_without_a_model_draw_a_warning():
    assert symbound.check("A = A", [SQUARE, "AB - BA = I"]).warnings == (decision.NO_MODEL,)


def test_a_claim_that_is_defined_nowhere_is_not_conditional():
    assert symbound.check(r"\log(a) + \log(-a) = \log(-a) + \log(a)", [r"a \in \mathbb{R}"]).status == "open"


@pytest.mark.parametrize("claim", ["(A + B)^{200} = (A + B)^{100} (A + B)^{100}", "9^{9^{9^9}} > 9^{9^9}"])
def test_too_much_work_ends_without_a_wrong_verdict(claim):
    assert symbound.check(claim, [SQUARE]).status in ("open", "unread", "proved")


def test_an_exhausted_budget_is_open(monkeypatch):
    monkeypatch.setattr(decision, "BUDGET", 5)
    verdict = symbound.check("(A + B)^2 = A^2 + AB + BA + B^2", [SQUARE])
    assert verdict.status == "open"
    assert "budget" in verdict.message


def test_a_wrong_proof_from_the_search_is_not_believed(monkeypatch):
    honest = symbound.check("(AB)^T = B^T A^T", [SQUARE]).certificate
    monkeypatch.setattr(certify, "certify", lambda goal, *_: honest._replace(goal=goal))
    assert symbound.check("(AB)^T = A^T B^T", [SQUARE]).status == "refuted"


def test_a_proof_of_something_else_is_not_believed(monkeypatch):
    honest = symbound.check("(AB)^T = B^T A^T", [SQUARE]).certificate
    monkeypatch.setattr(certify, "certify", lambda *_: honest)
    assert symbound.check("(AB)^T = A^T B^T", [SQUARE]).status == "refuted"


def test_a_hypothesis_that_was_not_given_is_not_believed(monkeypatch):
    honest = symbound.check("AB = BA", [SQUARE, "BA = AB"]).certificate
    monkeypatch.setattr(certify, "certify", lambda *_: honest)
    assert symbound.check("AB = BA", [SQUARE]).status == "refuted"


def test_a_search_that_trips_leaves_the_step_open(monkeypatch):
    monkeypatch.setattr(certify, "certify", lambda *_: [][0])
    verdict = symbound.check("(AB)^T = B^T A^T", [SQUARE])
    assert verdict.status == "open"
    assert verdict.message.startswith(decision.SEARCH_FAILED)


def test_a_repair_is_offered_and_proved():
    verdict = symbound.check("(AB)^T = A^T B^T", [SQUARE])
    assert verdict.status == "refuted"
    assert verdict.repair.startswith("holds")


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        (r"\frac{\partial}{\partial k} \operatorname{tr}(\Sigma) = 0", "open"),
        (r"\frac{\partial}{\partial k} k^2 = 2k", "proved"),
    ],
)
def test_a_letter_that_moves_with_the_variable_is_never_held_fixed(claim, status):
    given = [r"A, C, \Sigma \in \mathbb{R}^{d \times d}", "k > 0", r"A \succ 0", r"A \Sigma + \Sigma A = \frac{1}{k} C"]
    assert symbound.check(claim, given).status == status


def test_a_letter_with_a_formula_moves_with_the_variable():
    given = [r"x, y \in \mathbb{R}", "y = x^2"]
    assert symbound.check(r"\frac{d}{dx} (x y) = 3 x^2", given).status == "proved"


def test_an_integral_gets_a_closed_form():
    scope, premises = read_given([SQUARE, r"A \succ 0"])
    _, integral, inverse = scope.read(parse(r"\int_0^\infty e^{-tA} \, dt = A^{-1}")).facts[0]
    assert decision.closed_form(integral, premises) is inverse


def test_the_kernel_imports_nothing_above_it():
    script = "import sys, symbound.kernel.replay; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {name.split(".")[1] for name in loaded if name.startswith("symbound.")} == {"kernel"}
    assert not {"sympy", "numpy", "flint"} & set(loaded)


def test_the_proof_does_not_depend_on_the_hash_seed():
    script = (
        "import symbound\n"
        r"given = [r'A, C, S \in \mathbb{R}^{d \times d}', r'A \succ 0', r'C \succ 0', 'AS + SA = C', 'AS = SA']"
        "\n"
        r"print(symbound.check(r'\log\det(2S) = \log\det C - \log\det A', given).certificate.steps)"
    )
    runs = [
        subprocess.run([sys.executable, "-c", script], env={"PYTHONHASHSEED": seed}, capture_output=True, check=True)
        for seed in ("1", "2")
    ]
    assert runs[0].stdout == runs[1].stdout


def test_exponents_that_are_halved_for_ever_exhaust_the_budget():
    x, y, anywhere = t.symbol("x"), t.symbol("y"), t.generic("x")
    at_x, at_y, value = (t.apply("f", (point,)) for point in (x, y, anywhere))
    premises = [t.Fact("=", value, t.absolute(anywhere)), t.Fact("=", value, t.power(anywhere, t.TWO))]
    claim = t.Fact(">=", at_y, t.add(at_x, t.mul(t.symbol("g"), t.sub(y, x))))
    assert certify.certify(claim, premises, decision.BUDGET).reason == "budget"


@pytest.mark.parametrize("budget", [certify.LONG_SHOT, decision.BUDGET])
def test_a_short_search_assumes_no_sign_that_it_can_prove(budget):
    x = t.symbol("x")
    root = t.sqrt(t.sub(t.exp(x), t.add(t.ONE, x)))
    assert certify.certify(t.Fact("=", t.add(root, root), t.mul(t.TWO, root)), [], budget).needs == ()
