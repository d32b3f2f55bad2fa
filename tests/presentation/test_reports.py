import shlex

import pytest
from presentation_samples import awkward, derivation, document, long_rows

from symbound.printing.text import to_text
from symbound.report import notebook
from symbound.report.basis import Dependencies
from symbound.report.columns import cells, wrap
from symbound.report.shapes import shapes
from symbound.report.terminal import Report, unstyled


def lines(checked, **options):
    return list(map(unstyled, Report(**options).everything([checked])))


def test_a_refuted_row_reads_like_a_compilers_error():
    assert str(document().steps[1]).split("\n") == [
        "notes.tex:20: refuted: (eq:swap) [false-step]",
        "      20 | row 2",
        "    read as    A B = B A",
        "    witness    d = 2    A = ⎡0     1⎤    Σ = ⎡1  0⎤",
        "                            ⎣0  -2/3⎦        ⎣0  0⎦",
        "    gives      left = 1/2    right = 0.693 ± 2e-7",
        "    repair     swap them",
        "    repaired   A B = B A",
    ]


def test_a_report_leaves_out_no_part_of_a_verdict():
    report = str(document())
    for part in "a ≠ 0", "cannot multiply", "A B − B A", "B ∈ ℝ", r"unknown \oint", "mind this", "no model":
        assert part in report
    assert "6 steps: 1 proved, 1 conditional, 1 refuted, 1 malformed, " in report and ", 1 unread." in report


def test_a_suggestion_survives_a_shell_even_on_a_narrow_terminal():
    (line,) = [line for line in lines(document(), width=40) if "--given '" in line]
    assert shlex.split(line[line.index("--given") :]) == ["--given", r"A' \in \mathbb{R}^{d \times d}"]


def test_quiet_keeps_only_what_is_wrong():
    checked = document()
    del checked.steps[4]
    places = [line.split(": ")[:2] for line in lines(checked, quiet=True) if line.startswith("notes.tex")]
    assert places == [["notes.tex:20", "refuted"], ["notes.tex:40", "malformed [shape-mismatch]"]]


def test_a_theorem_lists_what_lies_beneath_it_through_other_steps():
    checked = derivation()
    dependencies = Dependencies(checked.steps)
    hypotheses, cited, unproved = dependencies.beneath(checked.steps[-1])
    assert [one.name for one in hypotheses + cited + unproved] == ["A ≻ 0", "Folk theorem", "the Gaussian integral"]
    standings = [dependencies.standing(step) for step in checked.steps[-3:]]
    assert standings == ["proved on hypotheses", "proved", "proved on cited results"]
    assert "cites      Folk theorem; the Gaussian integral" in map(str.strip, lines(checked))


def test_a_hypothesis_from_outside_the_file_is_not_called_cited():
    steps = document().steps
    assert Dependencies(steps).standing(steps[0]) == "proved on hypotheses"


def test_a_slip_is_listed_with_its_repair():
    report = lines(derivation())
    assert report[report.index("  ! (7) as printed is refuted.") + 1] == "    ✓ (7) row 1  Rotate."


def test_lines_fit_the_terminal():
    assert max(map(cells, lines(derivation(), width=70))) <= 70


def test_control_characters_are_made_visible():
    report = "".join(lines(awkward()) + lines(awkward(), width=60, quiet=True))
    assert report.isprintable() and "<U+001B>[2J" in report and "<U+202E>" in report


def test_markdown_typesets_the_claim_and_the_witness_and_names_no_file():
    markdown = document()._repr_markdown_()
    assert r"| ❌&nbsp;**refuted** | (eq:swap) | $\displaystyle A B = B A$" in markdown
    assert r"$A = \begin{bmatrix} 0 & 1 \cr 0 & -2/3 \end{bmatrix}$" in markdown
    assert r"0.693 \pm 2 \cdot 10^{-7}" in markdown
    assert "notes.tex" not in markdown


def test_markdown_needs_no_styles_to_tell_verdicts_apart_or_to_keep_formulas_whole():
    heading, _, *rows = document()._repr_markdown_().split("\n\n")[0].split("\n")
    assert len({row[2] for row in rows}) == len(rows) == 6 and "style=" not in heading + "".join(rows)
    assert notebook.markdown(long_rows().steps[:2]).count("\u2007") > 2 * heading.count("\u2007") > 0


def test_a_chain_does_not_repeat_its_middle_but_a_lone_row_does():
    steps = derivation().steps[3:5]
    assert r"\displaystyle = \operatorname{tr}" in notebook.markdown(steps)
    assert r"\displaystyle \operatorname{tr}(B A) =" in notebook.markdown(steps[1])


@pytest.mark.parametrize("shown", [awkward(), *awkward().steps[5:10], awkward().steps[7].verdict])
def test_markup_in_a_users_text_stays_text(shown):
    markdown = notebook.markdown(shown)
    assert "script" in markdown and "<script" not in markdown and "<img" not in markdown


def test_a_list_breaks_after_a_semicolon_and_a_formula_outside_its_exponents():
    assert wrap("A ≻ 0; C ⪰ 0; N ≥ 1; δ > 0; δ < 1", 24, 0, 0) == ["A ≻ 0; C ⪰ 0; N ≥ 1;", "δ > 0; δ < 1"]
    assert wrap("x = a b + e^(−A (t − s)) C", 21, 0, 0) == ["x = a b", "+ e^(−A (t − s)) C"]


def test_shapes_are_listed_unless_they_were_guessed():
    (note,) = shapes(derivation().steps)
    assert [to_text(part.box) for part in note.parts] == ["A, B ∈ ℝ^(d × d)"]
    assert shapes(document().steps[4:5]) == []
