"""The notebooks derive what derivations/ does, their answers are right, and a slip makes them fail."""

import doctest
import json
import re
import subprocess
import sys
from fractions import Fraction
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from symbound import NotProved, check
from symbound.derivations import contents, setting
from symbound.kernel.terms import Fact
from symbound.verdict import CERTIFIED

FOLDER = Path(__file__).parents[2] / "notebooks"
ON_THE_PROOF = (2, 3, 4, 5)
SIGNS = [setting.A > 0, setting.C > 0, setting.Sigma > 0, setting.eta > 0, setting.S > 0, setting.delta > 0]
# For each notebook that writes a derivation, a row and a wrong version of it.
SLIPS = {
    1: ("Eq(tr(Sigma), solve(", "Eq(tr(Sigma), 2 * solve("),
    2: ("Eq(A * Sigma + Sigma * A, eta / S * C)", "Eq(A * Sigma + Sigma * A, S / eta * C)"),
    3: (".equals(tr(A * Sigma * A.I) + tr(Sigma)", ".equals(tr(A * Sigma * A.I) - tr(Sigma)"),
    4: ("paper.step(simplify(det(eq39))", "paper.step(Eq(det(Sigma), eta / (2 * S) * det(C * A.I))"),
    5: ("paper.step(slope > 0", "paper.step(slope < 0"),
    6: ("paper.step(Eq(integral(q, theta), 1)", "paper.step(Eq(integral(q, theta), 2)"),
    9: (".equals(X.T * dual.I * y", ".equals(2 * X.T * dual.I * y"),
}


def cells(number, kind):
    """Without those that only compute or draw numbers."""
    [path] = FOLDER.glob(f"{number:02}_*.ipynb")
    found = json.loads(path.read_text("utf-8"))["cells"]
    wanted = [cell for cell in found if cell["cell_type"] == kind and "figure" not in cell["metadata"].get("tags", ())]
    return ["".join(cell["source"]) for cell in wanted]


def with_slip(number):
    right, wrong = SLIPS[number]
    assert sum(cell.count(right) for cell in cells(number, "code")) == 1
    return [cell.replace(right, wrong) for cell in cells(number, "code")]


def run(sources):
    names = {}
    exec("\n".join(source for source in sources if not source.startswith("%")), names)
    return names


@cache
def steps(number):
    return run(cells(number, "code"))["paper"].check().steps


@cache
def reference():
    """Each step of the bundled paper, and each chain's conclusion."""
    modules = [import_module(f"symbound.derivations.{name}") for name in contents.PAPER]
    checked = [getattr(module, name).check() for name, module in zip(contents.PAPER[1:], modules[1:], strict=True)]
    return list({step.name: step for one in checked for step in one.steps}.values())


def is_equal(one, other):
    """A result that a notebook derives may be spelled differently, but no equation of the paper may be needed."""
    if one is other or one.shape != other.shape:
        return one is other
    is_alike = (one.op, one.data, len(one.args)) == (other.op, other.data, len(other.args))
    if is_alike and one.args and all(map(is_equal, one.args, other.args)):
        return True
    return check(Fact("=", one, other), SIGNS).status in CERTIFIED


def is_same(one, other):
    if one is None or other is None or one.relation != other.relation:
        return one == other
    return all(map(is_equal, one[1:], other[1:]))


def is_among(step, others):
    claims = sorted((other.verdict.claim for other in others), key=lambda claim: claim != step.verdict.claim)
    return any(is_same(step.verdict.claim, claim) for claim in claims)


def is_cited_from_a_notebook(step):
    return step.kind == "cited" and step.verdict.message.startswith("notebook")


@pytest.mark.parametrize("number", [*ON_THE_PROOF, 6])
def test_a_numbered_equation_is_that_of_the_bundled_paper(number):
    numbered = [step for step in steps(number) if step.equation]
    for step in numbered:
        theirs = [other for other in reference() if (other.equation, other.erratum) == (step.equation, step.erratum)]
        assert is_among(step, theirs), step
    assert numbered


def test_the_notebooks_reach_every_equation_and_theorem():
    ours = [step for number in ON_THE_PROOF for step in steps(number)]
    assert {str(n) for n in range(20, 47)} <= {step.equation for step in ours}
    theorems = {step.name: step for step in ours if step.kind == "theorem" and not step.verdict.qualifiers}
    for stated in (step for step in reference() if step.kind == "theorem" and not step.verdict.qualifiers):
        assert is_among(theorems.pop(stated.name), [stated]), stated
    assert not theorems


@pytest.mark.parametrize("number", ON_THE_PROOF)
def test_a_notebook_takes_on_trust_only_what_the_paper_does_or_an_earlier_one_proved(number):
    for step in steps(number):
        if is_cited_from_a_notebook(step):
            earlier = int(step.verdict.message.split()[1])
            results = [s for s in steps(earlier) if s.verdict.status == "proved"]
            same_name = [s for s in results if s.name == step.name]
            assert earlier < number and is_among(step, same_name), step
            assert step.verdict.qualifiers or not same_name[0].verdict.qualifiers
        elif step.kind in ("hypothesis", "cited"):
            assert step.verdict.claim in [other.verdict.claim for other in reference() if other.kind == step.kind], step


def test_the_witness_against_46_agrees_with_lemma_2():
    names = run(cells(5, "code"))
    values = names["eq46"].without("Assumption 2").counterexample.values
    A, C, Sigma, eta, S = (np.array(values[name], dtype=object) for name in ("A", "C", r"\Sigma", r"\eta", "|S|"))
    A, C, Sigma, eta, S = map(np.vectorize(lambda entry: float(Fraction(entry))), (A, C, Sigma, eta, S))
    assert np.allclose(np.dot(A, Sigma) + np.dot(Sigma, A), eta / S * C)


def test_another_formula_under_the_same_number_is_noticed():
    ours = {step.equation: step for step in steps(3)}
    assert not is_among(ours["35"], [step for step in reference() if step.equation in ("33", "37")])


@pytest.mark.parametrize("number", range(1, 11))
def test_the_answers_are_right(number):
    prose = "\n".join(cells(number, "markdown"))
    answers = re.findall(r"<details>.*?```pycon\n(.*?)```.*?</details>", prose, re.DOTALL)
    assert len(answers) == prose.count("<details>") in (2, 3)
    names = run(cells(number, "code")) if number in SLIPS else {}
    examples = doctest.DocTestParser().get_doctest("\n".join(answers), names, f"notebook {number}", None, 0)
    assert not doctest.DocTestRunner().run(examples).failed


@pytest.mark.filterwarnings("ignore:.*is not known to hold")
@pytest.mark.parametrize("number", SLIPS)
def test_a_slip_fails_the_last_cell(number):
    *before, last = with_slip(number)
    names = run(before)
    with pytest.raises(NotProved):
        exec(last, names)


def test_a_slip_fails_nbval_even_after_the_outputs_are_renewed(tmp_path):
    pytest.importorskip("nbval")
    import nbclient
    import nbformat

    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, with_slip(3))))
    nbclient.NotebookClient(notebook, kernel_name="python3", allow_errors=True).execute()
    nbformat.write(notebook, tmp_path / "slip.ipynb")
    assert "**refuted**" in (tmp_path / "slip.ipynb").read_text("utf-8")

    command = [sys.executable, "-m", "pytest", "--nbval", "slip.ipynb"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert result.returncode == 1 and "NotProved" in result.stdout
    assert f"1 failed, {len(notebook.cells) - 1} passed" in result.stdout
