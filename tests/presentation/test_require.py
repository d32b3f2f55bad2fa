from dataclasses import replace

import pytest
from presentation_samples import document

import symbound
from symbound import Derivation, NotProved
from symbound.export import Paper
from symbound.export.latex import latex_document
from symbound.export.page import html_page
from symbound.notation import Eq, dimension, matrix, tr
from symbound.steps import Checked

GIVEN = [r"A, B \in \mathbb{R}^{d \times d}"]
d = dimension("d")
A, B = matrix("A", d, d), matrix("B", d, d)


@pytest.mark.parametrize(
    ("claim", "status", "severity", "code"),
    [
        ("AB = BA", "refuted", "error", "false-step"),
        ("A = \\operatorname{tr}(A) + B", "malformed", "error", "shape-mismatch"),
        ("A A^{-1} B = B", "conditional", None, None),
        (r"(XY)^\top = X^\top Y^\top", "open", None, None),
        (r"A = \nonsense", "unread", None, None),
    ],
)
def test_only_a_proof_satisfies_require(claim, status, severity, code):
    verdict = symbound.check(claim, GIVEN)
    assert (verdict.status, verdict.severity, verdict.code, verdict.follows_from) == (status, severity, code, ())
    with pytest.raises(NotProved, match=status):
        verdict.require()


def test_a_repair_comes_as_a_formula_that_is_proved():
    verdict = symbound.check(r"\det(2A) = 2 \det(A)", GIVEN)
    assert verdict.repaired == r"\det(2 A) = 2^{d} \det(A)"
    repaired = symbound.check(verdict.repaired, GIVEN)
    assert repaired.require() is None and (repaired.repaired, repaired.severity) == ("", None)


def test_a_slip_fails_a_chain_and_its_derivation_until_it_is_repaired():
    paper = Derivation()
    chain = paper.chain(tr(A * B)).equals(tr(B * A)).slip(2 * tr(A * B))
    for whole in chain, paper:
        with pytest.raises(AssertionError, match="1 step is not proved"):
            whole.require()
    chain.equals(tr(A.T * B.T))
    assert chain.require() is paper.require() is chain.rows[0].require() is None
    wrong = paper.step(Eq(A * B, B * A))
    for whole in wrong, paper, paper.check().steps[-1]:
        with pytest.raises(NotProved, match="A B = B A"):
            whole.require()


def test_an_empty_derivation_proves_nothing():
    with pytest.raises(NotProved, match="no step"):
        Derivation().require()


def test_mathematics_that_was_not_followed_is_in_every_output():
    whole = Checked("notes.tex", document().steps[:1])
    partial = replace(whole, unfollowed=["home/notes.tex:7: an unknown box"])
    assert whole.require() is None and "Every step" in str(whole) and "Every step" not in str(partial)
    for output in str(partial), partial._repr_markdown_(), latex_document([partial]), html_page([partial]):
        assert "notes.tex:7: an unknown box" in output and "Mathematics in 1 place was not checked" in output
    with pytest.raises(NotProved, match="notes.tex:7"):
        partial.require()
    with pytest.raises(NotProved, match="notes.tex:7"):
        Paper([partial])
    assert "Gap: not checked: notes.tex:7: an unknown box" in Paper([partial], mark_gaps=True).latex()
