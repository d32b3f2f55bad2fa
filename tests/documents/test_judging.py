"""Definitions, hypotheses, and when a false step is an alarm."""

import pytest

from symbound.documents import check_text

GIVEN = [r"A, B \in \mathbb{R}^{d \times d}", r"x, y \in \mathbb{R}^d", r"a, b, c \in \mathbb{R}"]


def verdicts(text, given=GIVEN):
    return [step.verdict for step in check_text(text, given).steps]


def statuses(text, given=GIVEN):
    """A suspicion is told from another open step."""
    return " ".join("suspicion" if verdict.suspicion else verdict.status for verdict in verdicts(text, given))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("M = A + B \n M = B + A \n M = A - B", "assumed proved refuted"),
        ("h(x) = x^T A x \n h(2y) = 4 h(y) \n h(x) = x^T B x", "assumed proved refuted"),
        ("M^T = M \n M = A^T A", "proved assumed"),
        ("A + B =: M \n M - B = A", "assumed proved"),
        ("k := a/b \n k b = a", "assumed conditional"),
        ("x_{t+1} = x_t - a y \n y^T x_{t+1} = y^T x_t - a y^T y", "assumed proved"),
        ("k := 2 \n k a = 3 a", "assumed refuted"),
        ("Let $M = A^T A$. Then $$ M = M^T $$", "assumed proved"),
        ("u = M x \n M = A A \n u = A (A x)", "assumed assumed proved"),
        ("$$ M = A $$ We now define $$ M = B $$ and get $$ M - B = 0 $$", "assumed assumed proved"),
    ],
)
def test_a_new_name_is_defined_and_a_second_formula_is_a_claim(text, expected):
    assert statuses(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"g = \mathbb{E}_{z \sim Q}[h(z)] @ g = 7 a @ 2 g = 14 a", "assumed open open"),
        ("u = k a @ u = 5 a @ 2 u = 10 a", "assumed suspicion open"),
        ("q(a) = M e^{-a^2} @ q(a) = b e^{-a^2} @ e^{a^2} q(a) = b", "assumed suspicion proved"),
        (r"q(a) = e^{-a^2}/Z @ q(a) = e^{-a^2}/2 @ 2 q(a) = e^{-a^2}", "assumed suspicion proved"),
        ("q(a) = M e^{-a^2} @ q(a) = b e^{-a} @ e^{a} q(a) = b", "assumed suspicion open"),
        ("q(a) = M e^{-a^2} @ q(a) = a e^{-a^2} @ e^{a^2} q(a) = a", "assumed suspicion open"),
    ],
)
def test_nothing_is_proved_from_an_unproved_formula_unless_it_only_gives_a_normaliser(text, expected):
    assert statuses(text.replace("@", "\n")) == expected


def test_whole_equations_are_checked_against_the_hypotheses():
    rows = "A x - y = 0 \n A^T A x = A^T y \n x = A^{-1} y \n x = A y"
    assert statuses(rows, [*GIVEN, "A x = y", r"\det A \neq 0"]) == "proved proved proved refuted"


def test_a_comment_gives_a_hypothesis_from_there_on():
    assert statuses("$$AB = BA$$ <!-- symbound: given AB = BA --> $$A^2 B = B A^2$$") == "refuted proved"


def test_a_false_step_supports_nothing_and_an_assumption_does():
    assert statuses("AB = BA \n (A + B)^2 = A^2 + 2AB + B^2") == "refuted refuted"
    assert statuses("Assume that $$AB = BA$$ Then $$(A + B)^2 = A^2 + 2AB + B^2$$") == "assumed proved"


def test_what_a_row_supposes_holds_for_that_row_only():
    assert statuses(r"a = b \implies a^2 = b^2" + "\n a^2 = b^2") == "assumed proved refuted"
    assert statuses(r"a^2 = b^2 \implies a = b") == "assumed refuted"


def test_the_algebra_round_an_unknown_term_is_checked():
    assert statuses("p(x|y) (a + b) = a p(x|y) + b p(x|y) \n 2 p(x) + p(x) = 4 p(x)") == "proved suspicion"
    assert "p(y)" in verdicts("a p(x) = a p(y)")[0].message


def test_the_parameters_of_two_gaussians_are_compared():
    rows = r"z \sim \mathcal{N}(A x + A y, A A^T) \sim \mathcal{N}(A (x + y), A A^T) \sim \mathcal{N}(A (x + y), A^T A)"
    assert statuses(rows) == "open proved refuted"


def test_of_two_links_that_one_row_spoils_the_second_points_at_the_first():
    first, second = verdicts("(A + B)^2 = A^2 + 2AB + B^2 = (B + A)^2")
    assert (first.status, first.warnings) == ("refuted", ())
    assert "the only slip is in that step" in second.warnings[0]
    assert statuses("x^T A y = A x + 1 = y^T A^T x") == "malformed open"


@pytest.mark.parametrize(
    "text",
    [
        "UV = VU",
        "U + u^T u = v^T",
        "U = A C \n U = C A",
        r"\sum_{i=1}^n i = n",
        r"\operatorname{tr}(I_n) = p",
        "q = 0 \n q = 1",
        r"\pi = \frac{1}{2}",
        "e^2 = 0",
        r"a = 0.1, \quad b^2 = x^T x",
        r"$$ a x = x, $$ since $a = 1$.",
        r"Setting the gradient to zero, $$ A x - y = 0 $$ and so $$ A x = y $$",
        r"In general, $$ AB \neq BA $$",
        r"\min_x x^T x \quad \text{s.t.} \quad A x = y",
        r"H_0: a = b",
        r"\sqrt{a^2} = a, \qquad a > 0",
        r"a^2 \geq a \quad (a \geq 1)",
        r"q(a) = c e^{-a^2} \\ q(a) = \frac{1}{\sqrt{\pi}} e^{-a^2}",
    ],
)
def test_no_false_alarm(text):
    found = verdicts(text)
    assert not {verdict.status for verdict in found} & {"refuted", "malformed", "unread"}
    assert any(verdict.status == "open" for verdict in found)


@pytest.mark.parametrize(
    "text",
    [
        "2 + 2 = 5",
        r"\frac{1}{3} = 0.35",
        r"For $a = 1$ we get $$ a x = 2 x $$",
        r"For $b > 0$ we get $$ (a + b)^2 = a^2 + b^2 $$",
        r"For $a = 0$, $$ a x = a y. $$ Next, $$ b = b. $$ Then $$ a x = 2 a x $$",
        r"a + b = c \\ a = c + b",
    ],
)
def test_the_words_round_a_wrong_step_do_not_hide_it(text):
    assert verdicts(text)[-1].status == "refuted"


@pytest.mark.parametrize(
    ("text", "settled"),
    [
        ("UV = VU", "refuted"),
        ("u^T V w = w^T V u", "proved"),
        (r"\sum_{i=1}^n i = n", "refuted"),
        (r"\det(2U) = 2^n \det U", "proved"),
    ],
)
def test_the_suggested_hypotheses_settle_a_suspicion(text, settled):
    (verdict,) = verdicts(text)
    assert (verdict.status, verdict.counterexample, bool(verdict.suspicion)) == ("open", None, True)
    assert statuses(text, [*GIVEN, *verdict.suggested_givens]) == settled


def test_guesses_are_listed_with_a_proof():
    (verdict,) = verdicts(r"\nabla_u u^T V u = (V + V^T) u", [])
    assert verdict.status == "proved"
    assert [line.split()[0] for line in verdict.inferred] == ["u", "V"]
    assert verdict.warnings == ("V: not declared, and taken not to depend on u",)
