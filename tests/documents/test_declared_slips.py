"""Once its symbols are declared, a slip is an error and no longer a warning."""

from pathlib import Path

import pytest

from symbound.documents import check_document, check_text

CORPUS = Path(__file__).parents[3] / "shared" / "corpus"
SIZES = [r"X \in \mathbb{R}^{n \times p}", "s > 0"]
SQUARE = r"Let $$h(x) = x^2 + 2 c x$$ We rewrite it as $$h(x) = (x - c)^2 - c^2.$$ "


def statuses(text, given):
    return [str(step.verdict.status) for step in check_text(text, given).steps]


def test_a_later_result_that_repeats_the_slip_does_not_excuse_it():
    text = SQUARE + r"The slope is given by $\partial_x h(x) = 2 (x - c)$."
    assert statuses(text, [r"x, c \in \mathbb{R}"])[-1] == "refuted"


def test_a_later_condition_does():
    assert statuses(SQUARE + "Here $c = 0$.", [r"x, c \in \mathbb{R}"])[-1] != "refuted"


@pytest.mark.parametrize(("right", "status"), [("s^2 B", "proved"), ("s B", "refuted")])
def test_a_name_may_stand_to_the_right_of_its_definition(right, status):
    text = rf"We define $X^\top X / s^2 \triangleq B$. Then $$X^\top X = {right}$$"
    assert statuses(text, SIZES) == ["assumed", status]


def test_the_identity_is_not_defined_by_a_value_that_it_gives():
    assert statuses(r"Put $A^0 := I$. Then $$I v = v$$", [r"v \in \mathbb{R}^d"]) == ["proved"]


@pytest.mark.parametrize(("words", "status"), [("\n", "refuted"), (" and the other term is ", "open")])
def test_a_display_that_starts_with_a_relation_goes_on_from_the_one_next_to_it(words, status):
    text = rf"$$(a + b)^2 = (a + b)(a + b)$${words}$$= a^2 + b^2$$"
    assert statuses(text, [r"a, b \in \mathbb{R}"]) == ["proved", status]


@pytest.mark.parametrize(("right", "status"), [("2 s^n", "refuted"), ("s^n", "open"), ("s^p", "open")])
def test_an_identity_of_no_size_refutes_only_what_is_false_for_each_size(right, status):
    text = rf"$$\det(s I) + \mathrm{{tr}}(X X^\top) = {right} + \mathrm{{tr}}(X^\top X)$$"
    assert statuses(text, SIZES) == [status]


@pytest.mark.skipif(not CORPUS.is_dir(), reason="these documents are not part of the project")
@pytest.mark.parametrize(
    ("path", "given", "lines"),
    [
        (
            "slips/momentum-23d7a5a/chapter_optimization/momentum.md",
            r"\mathbf{Q} \in \mathbb{S}^d_{++}; \mathbf{x}, \mathbf{c} \in \mathbb{R}^d; b \in \mathbb{R}",
            [261],
        ),
        (
            "gpflow-sgpr/doc/sphinx/notebooks/theory/SGPR_notes.md",
            r"\sigma > 0; \mathbf{y} \in \mathbb{R}^N; \mathbf{K}_{ff} \in \mathbb{R}^{N \times N};"
            r"\mathbf{K}_{uu}, \mathbf{L} \in \mathbb{R}^{M \times M}; \mathbf{L} \mathbf{L}^\top = \mathbf{K}_{uu};"
            r"\mathbf{K}_{uf} \in \mathbb{R}^{M \times N}; \mathbf{K}_{fu} \in \mathbb{R}^{N \times M};"
            r"\mathbf{K}_{fu} = \mathbf{K}_{uf}^\top",
            [104, 108],
        ),
    ],
)
def test_published_slips_are_refuted(path, given, lines):
    steps = check_document(CORPUS / path, given.split(";")).steps
    assert [step.line for step in steps if step.verdict.status == "refuted"] == lines
