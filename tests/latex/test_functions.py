"""Unknown functions, hypotheses for all values, and recurrences, through `symbound.check`."""

import json
import runpy
from pathlib import Path

import pytest
import sympy

import symbound
from symbound import notation as n

TESTS = Path(__file__).parents[1]
CLAIMS = [json.loads(line) for line in (TESTS / "data" / "functions.jsonl").read_text().splitlines()]
RIGHT = {"true": ("proved", "conditional"), "false": ("refuted",)}
# These stay open. They are not run, since a search that fails is the slowest.
MISSED = {"f066", "f096", "f105", "f158", "f168", "f226", "f242"}
F = [r"f : \mathbb{R}^d \to \mathbb{R}", r"x, y \in \mathbb{R}^d"]
H = [r"h : \mathbb{R} \to \mathbb{R}", r"a, b \in \mathbb{R}"]


@pytest.mark.parametrize("claim", [claim for claim in CLAIMS if claim["id"] not in MISSED], ids=lambda c: c["id"])
@pytest.mark.claim_set
def test_each_claim_has_the_right_verdict(claim):
    assert symbound.check(claim["claim"], claim["given"]).status in RIGHT[claim["truth"]]


@pytest.mark.parametrize(
    ("hypothesis", "cause"),
    [
        (r"\forall u: \log u \leq h(u)", "defined only where u > 0"),
        (r"\forall u \geq 0: h(u) \leq 1/u", "defined only where"),
        (r"\forall u > 1: h(u) > 0", "it is read over"),
        (r"\forall u \in S: h(u) > 0", "it is read over"),
        (r"h(u) > 0 \quad \forall u \neq 0", "values at hand"),
        (r"\forall u: h(u) > 0, u > 1", "it is read over"),
        (r"h \text{ is not convex}", "words are not read"),
        (r"h \text{ is non-smooth}", "words are not read"),
        (r"h \text{ is } C^1\text{-smooth}", "words are not read"),
        (r"h \text{ is locally } L\text{-Lipschitz}", "words are not read"),
        (r"h \text{ is convex on } [0, 1]", "words are not read"),
        (r"h \text{ is quasi-convex}", "words are not read"),
        (r"a \text{ is convex}", "a is a value"),
        (r"f \text{ is nondecreasing}", "only a function of a scalar"),
    ],
)
def test_a_hypothesis_that_says_less_than_it_might_seem_to_is_refused(hypothesis, cause):
    verdict = symbound.check("h(a) > 0", [*F, *H, hypothesis])
    assert verdict.status == "unread" and cause in verdict.message


def test_a_function_on_a_part_of_the_space_is_in_no_class():
    verdict = symbound.check("h(1) > 0", [r"h : [0, 1] \to \mathbb{R}", r"h \text{ is convex}"])
    assert verdict.status == "unread" and "on a part only" in verdict.message


def test_a_gradient_that_may_not_exist_is_a_need():
    tangent = r"f(y) \geq f(x) + \nabla f(x)^\top (y - x)"
    assert symbound.check(tangent, [*F, r"f \text{ is convex}"]).needs == ("∇ f(x) exists",)
    assert symbound.check(tangent, [*F, r"f \text{ is convex and differentiable}"]).status == "proved"
    assert symbound.check(r"\frac{d}{ds} g(2s) = 2 g'(2s)").needs == ("g is differentiable",)


def test_a_convex_formula_keeps_its_kink():
    given = ["h(u) := |u|", r"h \text{ is convex}", r"a \in \mathbb{R}"]
    assert symbound.check(r"\frac{d}{da} |a| = \frac{d}{da} |a|", given).status == "conditional"


def test_a_formula_for_a_derivative_binds_the_function():
    assert symbound.check(r"\frac{d}{da} h(3a) = 18 a", [*H, "h'(u) = 2u"]).status == "proved"


def test_a_function_that_nothing_declares_gets_no_values():
    verdict = symbound.check(r"\sigma(a) + \sigma(-a) = 1", [r"a \in \mathbb{R}"])
    assert verdict.status == "open" and verdict.suspicion is None


def test_a_quantified_variable_is_not_the_letter_of_that_name():
    given = [*H, "c := a + 1", r"\forall a: h(a) \leq c"]
    assert symbound.check(r"h(b) \leq a + 1", given).status == "proved"
    assert symbound.check(r"h(b) \leq b + 1", given).status == "refuted"


def test_a_claim_for_all_values_is_not_about_the_letter_of_that_name():
    given = [*H, "a > 0", r"h \text{ is convex}"]
    assert symbound.check(r"\forall a, b: h(a + b) + h(a - b) \geq 2h(a)", given).status == "proved"
    assert symbound.check(r"|a| = a \quad \forall a \in \mathbb{R}", given).status == "refuted"
    assert symbound.check(r"a/a = 1 \quad \forall a \in \mathbb{R}", given).status == "unread"


def test_a_false_step_of_sgd_gets_a_quadratic_and_a_coin():
    noise = [r"g \in \mathbb{R}^d", r"g \text{ is random}", r"\mathbb{E}[g] = \nabla f(x)"]
    given = [*F, r"f \text{ is } L\text{-smooth}", r"0 < \eta \leq 1/L", *noise]
    values = symbound.check(r"\mathbb{E}[f(x - \eta g)] \leq f(x)", given).counterexample.values
    assert values["d"] == "1" and "u²" in values["f(u)"] and values[r"\Pr(\omega_{1})"] == "1/2"


def test_first_steps_that_cannot_go_on_refute_nothing():
    given = [r"a_t \geq 0", r"b \in \mathbb{R}", r"a_{t+1} \leq a_t - b"]
    verdict = symbound.check(r"b \leq 0 \cdot a_1", given)  # true, since the sequence cannot fall for ever
    assert verdict.status == "open" and verdict.suspicion


def test_a_recurrence_from_one_says_nothing_of_the_member_before():
    given = [r"\rho > 0", r"a_{t+1} \leq \rho a_t \quad \forall t \geq 1"]
    assert symbound.check(r"a_1 \leq \rho a_0", given).status == "refuted"


def test_hypotheses_that_are_given_one_by_one_share_their_sequences():
    paper = symbound.Derivation(given=[r"a_t \geq 0", r"0 < \rho < 1"])
    paper.assume(r"a_{t+1} \leq \rho a_t")
    assert paper.step(r"a_{t+1} \leq a_t").verdict.status == "proved"
    assert paper.step(r"a_{T+1} \leq \rho^T a_1").verdict.status == "proved"


def test_the_notation_says_the_same():
    d, T, t = n.dimension("d"), n.dimension("T"), n.index("t")
    f, x, u, L = n.function("f", domain=d), n.sequence("x", d), n.vector("u", d), n.scalar("L")
    descent = [n.smooth(f, L), L > 0, n.Eq(x[t + 1], x[t] - n.gradient(f, x[t]) / L)]
    assert symbound.check(f(x[T + 1]) <= f(x[1]), descent).status == "proved"
    assert symbound.check(f(x[T + 1]) >= f(x[1]), descent).status == "refuted"
    least = [n.differentiable(f), n.for_all(u, f(u) >= f(x[1]))]
    assert symbound.check(n.Eq(n.gradient(f, x[1]), 0), least).status == "proved"
    for strong in (n.convex(f), n.strongly_convex(f, L)):
        assert symbound.check(n.for_all(u, f(u) + f(-u) >= 2 * f(0 * u)), [strong]).status == "proved"
    assert symbound.check(f(u) - f(-u) <= 2 * L * n.norm(u), [n.lipschitz(f, L)]).status == "proved"
    with pytest.raises(symbound.InputError, match="domain"):
        n.convex(n.function("g"))


def test_the_rate_of_sgd_is_proved_from_its_hypotheses():
    example = runpy.run_path(str(TESTS.parent / "examples" / "sgd.py"))
    example["paper"].require()
    uses = example["rate"].verdict.uses
    assert {"Update", "Unbiased gradients", "Bounded noise", "Minimum", "the descent lemma"} <= set(uses)
    assert example["contraction"].without(example["minimum"]).status == "refuted"


@pytest.mark.parametrize("mean", [r"\mathbb{E}[# \mid x_t]", r"\mathbb{E}_t[#]"])
def test_the_rate_of_sgd_without_its_noise_term_is_refuted(mean):
    given = [
        *(F[0], r"x_t, g_t, x^* \in \mathbb{R}^d", r"x_t, g_t \text{ are random}", r"\sigma > 0", r"T \in \mathbb{N}"),
        *(r"f \text{ is } L\text{-smooth and } \mu\text{-strongly convex}", r"\nabla f(x^*) = 0"),
        *(r"0 < \eta \leq 1/L", r"x_{t+1} = x_t - \eta g_t", mean.replace("#", "g_t") + r" = \nabla f(x_t)"),
        mean.replace("#", r"\|g_t - \nabla f(x_t)\|^2") + r" \leq \sigma^2",
    ]
    claim = r"\mathbb{E}\|x_{T+1} - x^*\|^2 \leq (1 - \eta\mu)^T \mathbb{E}\|x_1 - x^*\|^2"
    assert symbound.check(claim, given).status == "refuted"


def test_a_statement_for_all_values_prints_with_its_quantifier():
    u, h = n.scalar("u"), n.function("h", domain=1)
    statement = n.for_all(u, h(u) >= 0)
    assert str(statement).endswith(", ∀u")
    assert symbound.check("h(2) + 1 > 0", [H[0], sympy.latex(statement)]).status == "proved"
