import pytest
import sympy

from symbound import Derivation, InputError
from symbound.notation import Eq, converges, derivative, det, dimension, exp, integral, log, matrix, oo, scalar, tr

d = dimension("d")
A, B = matrix("A", d, d), matrix("B", d, d)
x, y, z = scalar("x"), scalar("y"), scalar("z")


def by_name(derivation, **options):
    return {step.name: step for step in derivation.check(**options).steps}


def test_the_statement_checked_is_the_statement_written():
    paper = Derivation()
    assert paper.step(Eq(x / x, 1)).verdict.status == "conditional"
    assert paper.step(Eq(A * A.I * B, B)).verdict.needs == ("A is invertible",)
    assert paper.step(Eq(A * B, B * A)).verdict.status == "refuted"
    assert paper.step(Eq(A + tr(A), A)).verdict.status == "malformed"


def test_each_link_is_a_step_with_its_own_line():
    paper = Derivation()
    (
        paper.chain(tr(A * B + A), label=7)
        .equals(tr(A * B) + tr(A), reason="linear")
        .equals(tr(A) * tr(B) + tr(A))
        .equals(tr(A) * (tr(B) + 1))
    )
    steps = paper.check().steps
    assert [step.verdict.status for step in steps] == ["proved", "refuted", "proved"]
    assert [step.line - steps[0].line for step in steps] == [0, 1, 2]
    assert [(step.name, step.equation, step.continues) for step in steps[:2]] == [
        ("(7) row 1", "7", False),
        ("(7) row 2", "7", True),
    ]
    assert (steps[0].file, steps[0].reason) == (__file__, "linear")


@pytest.mark.parametrize(
    ("links", "relation"),
    [
        ([("equals", x + 0), ("at_most", x + y**2)], "<="),
        ([("below", x + 1), ("equals", 1 + x), ("at_most", x + 1 + y**2)], "<"),
        ([("at_least", x - y**2), ("above", x - y**2 - 1)], ">"),
    ],
)
def test_a_chain_concludes_its_strongest_relation(links, relation):
    chain = Derivation().chain(x)
    for method, right in links:
        getattr(chain, method)(right)
    assert (chain.verdict.status, chain.verdict.claim.relation) == ("proved", relation)


def test_a_chain_may_not_turn_round():
    with pytest.raises(InputError, match=r"test_derivation.py:\d+: .* turns round"):
        Derivation().chain(x).at_most(y).above(z)


def test_hypotheses_need_not_be_named_but_steps_are_listed_when_used():
    paper = Derivation(given=[Eq(A * B, B * A)])
    first = paper.step(Eq(A * B * B, B * B * A), label=1)
    assert (first.verdict.status, first.verdict.uses) == ("proved", ("A B = B A",))


def test_what_rests_on_an_unproved_step_says_so():
    paper = Derivation()
    f = sympy.Function("f")(sympy.Symbol("x"))
    guess = paper.step(f > 1, label=1)
    second = paper.step(f > 0, by=guess, label=2)
    last = paper.theorem("T", f > -1, by=second)
    assert [one.verdict.status for one in (guess, second, last)] == ["open"] * 3
    assert "rests on (1), which is open" in second.verdict.message
    assert "rests on (2), which is open" in last.verdict.message


def test_a_conditional_step_does_not_lend_its_conditions():
    paper = Derivation()
    cancel = paper.step(Eq(exp(log(x)), x), label=1)
    after = paper.step(x > 0, by=cancel)
    assert (cancel.verdict.status, after.verdict.status) == ("conditional", "refuted")
    assert "which is conditional" in after.verdict.message


def test_a_definition_does_not_make_its_body_defined():
    paper = Derivation()
    paper.define("L", log(x))
    assert paper.step(x > 0).verdict.status == "refuted"


def test_an_assumption_stays_in_its_section():
    paper = Derivation()
    with paper.section("One") as one:
        positive = one.assume(x > 0, name="P")
        inside = one.step(x > -1, label=1)
    with paper.section("Two") as two:
        two.assume(x < -2)
        absurd = two.step(x > 5, by=[inside, positive])
    assert (inside.verdict.status, absurd.verdict.status) == ("proved", "refuted")
    assert "(1) and so on P, which is not assumed here" in absurd.verdict.message
    with paper.section("Three") as three:
        three.assume(positive)
        assert three.step(x > -3, by=inside).verdict.status == "proved"


def test_an_assumption_does_not_reach_back():
    paper = Derivation()
    early = paper.step(x > 0)
    paper.assume(x > 1)
    assert early.verdict.status == "refuted"


def test_an_assumption_can_be_withdrawn():
    paper = Derivation()
    commute = paper.assume(Eq(A * B, B * A), name="H")
    square = paper.step(Eq((A + B) ** 2, A**2 + 2 * A * B + B**2), label=1)
    assert [square.without(commute).status, square.verdict.status] == ["refuted", "proved"]
    assert list(by_name(paper, without="H")) == ["(1)"]
    with pytest.raises(InputError, match="G cannot be withdrawn"):
        paper.check(without="G")


def test_a_witness_satisfies_hypotheses_that_the_step_does_not_name():
    paper = Derivation(given=[Eq(x, 7), Eq(y, x + 1)])
    assert paper.step(y < 0).verdict.counterexample.values == {"x": "7", "y": "8"}


def test_a_witness_satisfies_results_brought_from_another_section():
    paper = Derivation()
    with paper.section("Lemma") as lemma:
        known = lemma.step(Eq(2 * x, 14), by=lemma.cite("Seven", Eq(x, 7), source="a book"))
    doubled = paper.step(Eq(4 * x, 28), by=known)
    assert paper.step(x < 0, by=doubled).verdict.counterexample.values == {"x": "7"}


def test_contradictory_hypotheses_draw_a_warning():
    paper = Derivation(given=[x > 1, x < 0])
    assert paper.step(x > 0).verdict.warnings


def test_a_theorem_lists_what_its_certificates_used_and_no_more():
    paper = Derivation()
    paper.assume(x > 0, name="used")
    idle = paper.assume(z > 0, name="idle")
    cited = paper.cite("Book", y >= x, source="a book", requires=x > -1, provided="the weather is fine")
    first = paper.step(y > 0, by=[cited, idle], label=1)
    uses = paper.theorem("T", y > -1, by=first).verdict.uses
    assert set(uses) == {"(1)", "used", "Book", "the weather is fine"}
    assert cited.verdict.message == "a book"


def test_a_citation_whose_premise_fails_supports_nothing():
    paper = Derivation()
    cited = paper.cite("Book", y > x, source="a book", requires=x > 0)
    named, unnamed = paper.step(y >= x, by=cited), paper.step(y >= x)
    assert [one.verdict.status for one in (cited, named, unnamed)] == ["open"] * 3
    assert by_name(paper)["Book, premise 1"].verdict.status == "refuted"


def test_a_slip_is_excused_only_if_caught_and_repaired():
    paper = Derivation()
    wrong, right = Eq(tr(A * B), tr(A) * tr(B)), Eq(tr(A * B), tr(B * A))
    paper.step(right, repairs=paper.slip(wrong, name="repaired"), name="repair")
    paper.slip(wrong, name="left alone")
    paper.step(Eq(x / x, 1), repairs=paper.slip(wrong, name="badly repaired"))
    paper.step(right, repairs=paper.slip(right, name="no slip"))
    steps = by_name(paper)
    assert [name for name, step in steps.items() if step.erratum] == ["repaired"]
    assert [name for name, step in steps.items() if step.is_alarm] == ["left alone", "badly repaired"]
    assert steps["repair"].repairs == "repaired"
    assert "finds it proved" in steps["no slip"].verdict.warnings[0]


def test_the_link_after_a_slip_repairs_it():
    paper = Derivation()
    chain = paper.chain(det(2 * A), label=3).slip(2 * det(A)).equals(2**d * det(A))
    slip, repair = paper.check().steps
    assert (slip.erratum, repair.repairs, chain.verdict.status) == (True, "(3) row 1 as printed", "proved")


def test_definitions_and_functions():
    paper = Derivation(given=[x > 0, y > 0])
    k = paper.define("k", x / y)
    h = paper.define("h", k**2 + log(k), of=k)
    slope = paper.step(Eq(derivative(h, k), 2 * k + 1 / k)).verdict
    assert slope.status == "proved" and {"k", "h"} <= set(slope.uses)
    assert paper.step(Eq(h(1), 1)).verdict.status == "proved"


def test_convergence_is_a_claim():
    paper = Derivation(given=y > 0)
    assert paper.step(converges(integral(exp(-y * x), x, 0, oo))).verdict.status == "proved"
    assert paper.step(converges(integral(y, x, 0, oo))).verdict.status == "refuted"


def test_plain_sympy_with_its_assumptions():
    n, c = sympy.Symbol("n"), sympy.Symbol("c", positive=True)
    paper = Derivation()
    early = paper.step(n + c > 1)
    assert early.verdict.status == "refuted"
    paper.step(sympy.Eq(sympy.Trace(sympy.Identity(n)), n, evaluate=False))
    assert (early.verdict.status, early.verdict.uses) == ("proved", ("c > 0",))  # n is a size after all
    assert by_name(paper)["c > 0"].kind == "hypothesis"


def test_latex():
    paper = Derivation(given=[r"A \succ 0", r"A, B \in \mathbb{R}^{d \times d}"])
    paper.define("T", r"\operatorname{tr}(B)")
    chain = paper.chain(r"\operatorname{tr}(A B A^{-1})").equals(r"\operatorname{tr}(B)").equals("T")
    assert chain.verdict.status == "proved"
    paper.step(r"(A + B)^\top = A + B^\top = A + B", label=2)
    steps = by_name(paper)
    assert [steps[f"(2) row {n}"].verdict.status for n in (1, 2)] == ["proved", "refuted"]
    assert paper.step("u v = 2 u").verdict.status == "open"  # undeclared, so no alarm


def test_latex_and_sympy_share_their_names():
    paper = Derivation(given=[r"A \in \mathbb{R}^{d \times d}", r"A \succ 0", B > 0, "k := 2 d"])
    assert paper.step(r"\det(B) > 0").verdict.status == "proved"
    assert paper.step(det(A) > 0).verdict.status == "proved"
    assert paper.step(sympy.Symbol("k") >= 2).verdict.status == "proved"
    assert paper.chain(tr(A * B)).equals(r"\operatorname{tr}(B A)").verdict.status == "proved"
    other = Derivation(given=r"A \in \mathbb{R}^{n \times m}")
    assert "two symbols have the name A" in other.step(det(A) > 0).verdict.message


@pytest.mark.parametrize(
    ("claim", "named"),
    [
        (x > 0.5, "float"),
        (sympy.Eq(1, 2), "turned the relation into False"),
        (sympy.besselj(0, x) < 2, "besselj"),
        (r"x = \frac{1}", ""),
    ],
)
def test_an_unread_step_does_not_stop_the_rest(claim, named):
    paper = Derivation()
    first, second = paper.step(claim), paper.step(x**2 >= 0)
    assert (first.verdict.status, second.verdict.status) == ("unread", "proved")
    assert named in first.verdict.message


@pytest.mark.parametrize(("hypothesis", "named"), [(x > 0.5, "float"), (A + x > 0, "shapes do not fit")])
def test_a_hypothesis_that_cannot_be_read_is_an_error(hypothesis, named):
    with pytest.raises(InputError, match=rf"test_derivation.py:\d+: .*{named}"):
        Derivation(given=hypothesis).check()


def test_misuse_is_named():
    paper = Derivation()
    step = paper.step(x**2 >= 0)
    for misuse, named in [
        (lambda: paper.step(x > 0, by="(1)"), "is not what"),
        (lambda: Derivation().step(x > 0, by=step), "another derivation"),
        (lambda: paper.step(x > 0, repairs=step), "not recorded as a slip"),
        (lambda: paper.step(x > 0, by=paper.chain(x)), "no row"),
        (lambda: paper.assume(step), "no hypothesis"),
        (lambda: paper.theorem("T", tr(A * B) == 2 * tr(B * A)), r"test_derivation.py:\d+: .*`==`.* write Eq"),
        (lambda: paper.assume(x != 0), "Ne"),
        (lambda: paper.cite("Book", x == x, source="a book"), "`==`"),
        (lambda: paper.cite("Book", x > 0, source="a book", key="a}b"), "the key"),
        (lambda: paper.describe({x + y: "a sum"}), "not a letter"),
        (lambda: paper.assume(), "nothing is stated"),
    ]:
        with pytest.raises(InputError, match=named):
            misuse()


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: Derivation(3),
        lambda: Derivation().section(3),
        lambda: Derivation().step(A > 0, reason=5),
        lambda: Derivation().theorem(A > 0, "Theorem 1"),
        lambda: Derivation().define(A * B, "H"),
        lambda: Derivation().chain(A, name=7),
    ],
)
def test_what_should_be_words_and_is_not_is_refused_at_its_line(misuse):
    with pytest.raises(InputError, match=r"test_derivation.py:\d+: the \w+ must be a string"):
        misuse()


def test_names_stay_unique():
    paper = Derivation()
    for _ in range(2):
        paper.step(x**2 >= 0, label=1)
    assert list(by_name(paper)) == ["(1)", "(1) #2"]


def test_a_long_derivation_does_not_exhaust_the_stack():
    paper = Derivation()
    last = paper.assume(x > 0)
    for n in range(1, 250):
        last = paper.step(x > -n, by=last)
    assert last.verdict.status == "proved"


def test_jupyter_shows_the_verdict():
    paper = Derivation()
    chain = paper.chain(x + x).equals(2 * x, reason="collect")
    assert all("proved" in shown._repr_markdown_() for shown in (paper, chain, chain.rows[0]))
