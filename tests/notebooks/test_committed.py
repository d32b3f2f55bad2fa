"""What nbval does not see: it passes a cell that was never run, and does not read prose or metadata."""

import ast
import json
import re
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def cells(path, kind):
    return [cell for cell in json.loads(path.read_text("utf-8"))["cells"] if cell["cell_type"] == kind]


def typeset(path):
    outputs = [out for cell in cells(path, "code") for out in cell["outputs"]]
    return "".join("".join(out.get("data", {}).get("text/markdown", "")) for out in outputs)


def has_a_value(cell):
    source = "".join(cell["source"])
    if source.startswith("%"):
        return source.startswith("%%")
    return isinstance(ast.parse(source).body[-1], ast.Expr) and not source.endswith(".require()")


def faults(code_cells):
    """Cells must have run once, in order, and shown their value, with no error or warning."""
    for number, cell in enumerate(code_cells, 1):
        if cell["execution_count"] != number:
            yield f"cell {number} was not run in its turn"
        elif not cell["outputs"] and has_a_value(cell):
            yield f"cell {number} shows nothing"
        elif any(out["output_type"] == "error" or out.get("name") == "stderr" for out in cell["outputs"]):
            yield f"cell {number} failed or warned"


def test_they_are_numbered_in_reading_order():
    assert [path.name[:2] for path in NOTEBOOKS] == [f"{n:02}" for n in range(1, max(len(NOTEBOOKS), 10) + 1)]


@each_notebook
def test_every_cell_was_run(path):
    assert cells(path, "code") and not list(faults(cells(path, "code")))


@pytest.mark.parametrize(
    "damage", [{"execution_count": None, "outputs": []}, {"outputs": []}, {"outputs": [{"output_type": "error"}]}]
)
def test_a_cell_that_was_never_run_is_refused(damage):
    first, *rest = cells(NOTEBOOKS[0], "code")
    assert len(list(faults([first | damage, *rest]))) == 1


@pytest.mark.parametrize("path", NOTEBOOKS[:10], ids=lambda path: path.stem)  # the rest only compute
def test_the_last_cell_requires_the_proofs(path):
    assert "".join(cells(path, "code")[-1]["source"]).endswith(".require()")


@pytest.mark.parametrize("path", NOTEBOOKS[:5], ids=lambda path: path.stem)
def test_a_first_reading_meets_no_slip(path):
    assert not re.findall("slip|as printed", typeset(path))


@each_notebook
def test_nothing_tells_of_the_machine_that_ran_it(path):
    text = re.sub(r'"image/png": "[^"]*"', "", path.read_text("utf-8"))
    assert json.loads(path.read_text("utf-8"))["metadata"]["kernelspec"]["name"] == "python3"
    assert not re.findall(r"(?<![\w.])/(?:home|tmp|usr|Users|work|root)/|\d{4}-\d\d-\d\dT| at 0x", text)
    assert path.stat().st_size < 400_000


@each_notebook
def test_no_output_is_exempt_from_comparison(path):
    assert not re.search("nbval[-_]|pytest_", path.read_text("utf-8"), re.IGNORECASE)


@each_notebook
def test_links_lead_somewhere(path):
    prose = "".join(line for cell in cells(path, "markdown") for line in cell["source"])
    links = re.findall(r"\]\(([^)]+)\)", prose)
    assert links and [link for link in links if not (FOLDER / link).exists()] == []


def test_the_index_lists_them_in_order():
    assert re.findall(r"\(([^)]+\.ipynb)\)", (FOLDER / "README.md").read_text("utf-8")) == [p.name for p in NOTEBOOKS]


def test_the_whole_paper_shows_every_equation():
    assert set(map(str, range(20, 47))) <= set(re.findall(r"\((\d+)\)", typeset(NOTEBOOKS[9])))


@pytest.mark.parametrize("path", [path for path in NOTEBOOKS if "your_own" not in path.name], ids=lambda p: p.stem)
def test_no_step_of_the_paper_is_shown_open(path):
    assert not re.findall(r"\*\*(?:slip, )?(?:open|unread)", typeset(path))
