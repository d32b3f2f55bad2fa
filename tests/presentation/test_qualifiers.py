"""What a theorem says beside its formula, in every output."""

from fractions import Fraction
from xml.etree import ElementTree

import pytest

from symbound import Derivation
from symbound.export.latex import latex_document
from symbound.export.page import html_page
from symbound.notation import Eq, dimension, matrix, scalar, tr

x, y, z = map(scalar, "xyz")
A = matrix("A", dimension("d"), dimension("d"))


def outputs(paper, theorem):
    """Each from the theorem's name on."""
    checked = paper.check()
    whole = [
        str(checked),
        checked._repr_markdown_(),
        latex_document([checked]),
        html_page([checked]).split("</svg>")[-1].replace('class="step proved theorem', "Main"),
    ]
    return [text[text.index("Main") :] for text in whole] + [
        theorem._repr_markdown_(),
        str(checked.steps[-1].to_json()),
    ]


@pytest.mark.parametrize(
    "said",
    [
        {"qualifier": "with probability 0.95"},
        {"reason": "A classic. With probability 0.95. It is tight."},
        {"provided": "with probability 0.95"},
    ],
)
def test_a_theorem_carries_the_qualifier_of_what_it_rests_on_and_says_what_its_letters_are(said):
    paper = Derivation()
    paper.describe({A: "the Hessian", "x": "the risk"})
    tail = paper.cite("Tail", x <= y, source="a book", **said)
    free = paper.step(Eq(tr(A), tr(A.T)))
    theorem = paper.theorem("Main", x + tr(A) <= y + 1 + tr(A), by=paper.step(x < y + 1, by=tail))
    assert [one.words for one in theorem.verdict.qualifiers] == [
        "with probability 0.95"
    ] and not free.verdict.qualifiers
    for output in outputs(paper, theorem):
        assert "ith probability 0.95" in output and "the Hessian" in output and "the risk" in output
    assert "with probability 0.95" in str(theorem.verdict)


def test_two_results_that_each_may_fail_do_not_share_one_probability():
    paper = Derivation()
    first = paper.cite("Hoeffding", x <= y, source="a book", qualifier="with probability 0.9")
    second = paper.cite("Bernstein", y <= z, source="a book", qualifier="with probability 0.9")
    said = str(paper.theorem("Main", x <= z, by=[first, second]).verdict)
    assert "on the event that Hoeffding (which holds with probability 0.9) and Bernstein (" in said


def test_a_witness_agrees_with_an_earlier_theorem_where_it_can():
    paper = Derivation()
    with paper.section("Lemma") as lemma:
        lemma.cite("Book", Eq(y, 7 * x + 5), source="a book")
    values = paper.step(x * y < 0).verdict.counterexample.values
    assert Fraction(values["y"]) == 7 * Fraction(values["x"]) + 5
    assert paper.step(Eq(y - 5, 7 * x)).verdict.status == "refuted"


def test_the_graph_is_an_image_with_no_styles():
    paper = Derivation(given=x > 1)
    assert "Nothing rests" in paper.graph().svg
    paper.theorem("Theorem <2>", x > -1, by=paper.theorem("Lemma 1", x > 0))
    svg = paper.graph()._repr_svg_()
    titles = {title.text for title in ElementTree.fromstring(svg).iterfind(".//{*}g/{*}title")}
    assert titles == {"x > 1", "Lemma 1", "Theorem <2>"} and "style" not in svg


@pytest.mark.parametrize(
    ("claim", "qualifier", "status"),
    [
        (r"\mathbb{E}[X] \leq c", "with probability at least 1 − δ", "open"),
        (r"\mathbb{E}[X] \leq c", "with probability 1 − δ", "open"),
        (r"\Pr(X > c) = 0", "with probability 0.9", "open"),
        (r"\mathbb{E}[X] \leq c", "almost surely", "proved"),
        (r"\mathbb{E}[X] \leq c", "with probability 1", "proved"),
        (r"X + \mathbb{E}[2X] \leq c + 2\mathbb{E}[X]", "with probability 0.9", "proved"),
    ],
)
def test_what_holds_on_an_event_is_not_taken_under_a_mean(claim, qualifier, status):
    paper = Derivation(given=[r"X, c \in \mathbb{R}", r"X \text{ is random}", r"\mathbb{E}[X] < \infty"])
    tail = paper.cite("Tail", r"X \leq c", source="a book", qualifier=qualifier)
    later = paper.step(r"2X \leq 2c", by=tail)
    assert paper.step(claim, by=later).verdict.status == status
