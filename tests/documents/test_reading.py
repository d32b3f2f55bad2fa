"""Finding the steps of a file: environments, rows, macros, inputs and encodings."""

import json

import pytest

from symbound import InputError
from symbound.documents import check_document, check_text, read_given_file

GIVEN = [r"A, B \in \mathbb{R}^{d \times d}", r"x \in \mathbb{R}^d", r"a, b \in \mathbb{R}"]
RIGHT, WRONG = "A + B = B + A", "AB = BA"


@pytest.fixture
def check(tmp_path):
    def run(text, name="paper.tex", given=GIVEN, **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return check_document(tmp_path / name, given, **options).steps

    return run


def statuses(steps):
    return " ".join(step.verdict.status for step in steps)


def lines(steps):
    return [(step.line, step.verdict.status) for step in steps]


@pytest.mark.parametrize("name", ["paper.tex", "paper.md"])
@pytest.mark.parametrize(
    "display",
    [
        r"\begin{equation} A + B = B + A = AB \end{equation}",
        r"\begin{align} A + B &= B + A \\ &= AB \end{align}",
        r"\begin{align*} A + B =& B + A \\[2pt] =& AB. \end{align*}",
        r"\begin{equation}\begin{aligned} A + B &= B + A \\ &= AB \end{aligned}\end{equation}",
        r"\begin{equation*}\begin{split} A + B &= B + A \\ &= AB \; . \end{split}\end{equation*}",
        r"\begin{gather} A + B = B + A, \\ B + A = AB \end{gather}",
        r"\begin{multline} A + B = B \\ + A = AB \end{multline}",
        r"\begin{eqnarray} A + B &=& B + A \nonumber \\ &=& AB \end{eqnarray}",
        r"\begin{alignat}{2} A + B &= B + A &\quad& \text{by (1)} \\ &= AB && \text{since } a = a \end{alignat}",
        r"\begin{align} A + B &= B + \\ &\qquad A \\ \intertext{and so} &\overset{(a)}{=} AB \end{align}",
        r"\[ A + B = \left( B \right. \\ \left. + A \right) = AB \]",
        r"\[ \left\{ \begin{aligned} A + B &= B + A \\ B + A &= AB \end{aligned} \right. \]",
        r"$$ A + B = B + A, \quad B + A = AB $$",
    ],
)
def test_each_link_of_each_environment_is_a_step(check, display, name):
    steps = check(display, name)
    assert statuses(steps) == "proved refuted"
    assert steps[1].verdict.latex == "B + A = A B"


def test_a_step_has_the_line_of_its_row_and_its_label_or_number(check):
    steps = check(
        r"""\section{One}
        \begin{align}
          A + B &= B + A \label{eq:first} \\  % a comment with & = \\ in it
                &= B \nonumber \\
                &\quad + A \\
                &= AB \tag{7a}
        \end{align}
        \[ a = a \quad (30) \]"""
    )
    assert [(step.line, step.equation) for step in steps] == [(3, "eq:first"), (4, "2"), (6, "7a"), (8, "30")]
    assert steps[2].source == "&= AB"


@pytest.mark.parametrize(
    "text",
    [
        r"\newcommand{\both}[2]{#1 + #2} \[ \both{A}{B} = \both BA \]",
        r"\newcommand{\plus}[1][B]{+ #1} \[ A \plus = B \plus[A] \]",
        r"\def\sum#1,#2;{#1 + #2} \[ \sum A,B; = B + A \]",
        r"\DeclareMathOperator{\spur}{tr} \[ \spur(AB) = \spur(BA) \]",
        r"\DeclarePairedDelimiter{\length}{\lVert}{\rVert} \[ \length*{x}^2 = x^\top x \]",
        r"\def\be{\begin{equation}} \def\ee{\end{equation}} \be a + b = b + a \ee",
        r"\newcommand{\M}{B} \renewcommand{\M}{A} \providecommand{\M}{B} \let\N\M \[ \N = A \]",
    ],
)
def test_macros(check, text):
    assert statuses(check(text)) == "proved"


def test_a_macro_file_serves_the_document_and_its_hypotheses(check, tmp_path):
    (tmp_path / "m.sty").write_text(r"\newcommand{\mM}{\mathbf{M}} \newcommand{\Square}{\mathbb{R}^{d \times d}}")
    steps = check(r"$$\mM^\top = \mM$$", "notes.md", [r"\mM \in \Square"], macros=[tmp_path / "m.sty"])
    assert statuses(steps) == "refuted"


def test_input_is_followed_within_the_folder_only(check, tmp_path):
    (tmp_path / "paper" / "parts").mkdir(parents=True)
    (tmp_path / "paper" / "parts" / "proof.tex").write_text(f"\n\\[ {WRONG} \\]")
    (tmp_path / "outside.tex").write_text(f"\\[ {WRONG} \\]")
    steps = check(r"\input{parts/proof} \input{../outside} \include{missing}", "paper/main.tex")
    assert statuses(steps) == "refuted unread unread"
    assert (steps[0].file, steps[0].line) == (str(tmp_path / "paper" / "parts" / "proof.tex"), 2)
    assert "outside the document's folder" in steps[1].verdict.message
    assert "not found" in steps[2].verdict.message


@pytest.mark.parametrize(
    ("name", "hidden"),
    [
        ("a.tex", f"% \\[ {WRONG} \\]"),
        ("a.tex", f"\\iffalse \\[ {WRONG} \\] \\fi"),
        ("a.tex", f"\\begin{{verbatim}} \\[ {WRONG} \\] \\end{{verbatim}}"),
        ("a.tex", f"We show that ${WRONG}$ fails."),
        ("a.md", f"```\n$$ {WRONG} $$\n```"),
        ("a.md", f"<!-- $$ {WRONG} $$ -->"),
        ("a.md", f"It costs $5 or `$$ {WRONG} $$`."),
    ],
)
def test_what_is_not_displayed_is_not_checked(check, name, hidden):
    assert statuses(check(f"{hidden}\n\n$$ {RIGHT} $$", name)) == "proved"


@pytest.mark.parametrize(
    "row",
    [
        r"\oops{a} = b",
        "(a + b = a",
        r"a = \frac{b",
        "a + = b",
        r"S = a_1 + \oops + a_n",
        r"\begin{cases} a = b \end{cases}",
    ],
)
def test_an_unreadable_row_is_reported_and_stops_no_other(check, row):
    steps = check(f"$$ {RIGHT} $$\n\n$$ {row} $$\n\n$$ {WRONG} $$", "a.md")
    assert lines(steps) == [(1, "proved"), (3, "unread"), (5, "refuted")]


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("latin-1", "\r\n"), ("utf-16", "\r\n"), ("mac-roman", "\r")],
)
def test_the_way_a_file_was_saved_changes_nothing(check, encoding, line_end):
    text = f"% symbound: given A \\succ 0\nCramér und Gauß:\n\\[ x^T A x \\geq 0 \\]\n\n\\[ {WRONG} \\]\n"
    assert lines(check(text.replace("\n", line_end).encode(encoding))) == [(3, "proved"), (5, "refuted")]


def test_a_notebook_gives_its_markdown_cells_with_the_lines_of_the_file(check):
    cells = [
        {"cell_type": "markdown", "source": ["<!-- symbound: given A \\succ 0 -->\n", "$$\\det A > 0$$"]},
        {"cell_type": "code", "source": [f"raise SystemExit('$$ {WRONG} $$')"]},
        {"cell_type": "markdown", "source": f"$$ {WRONG} $$"},
    ]
    text = json.dumps({"cells": cells, "nbformat": 4}, indent=1)
    steps = check(text, "notes.ipynb")
    assert statuses(steps) == "proved refuted"
    assert [step.section for step in steps] == ["cell 1", "cell 3"]
    assert "det A" in text.split("\n")[steps[0].line - 1]


def test_a_cell_may_hold_bare_rows():
    assert lines(check_text(f"{RIGHT}\n{WRONG}", GIVEN).steps) == [(1, "proved"), (2, "refuted")]


def test_a_file_of_hypotheses_has_comments_and_its_faults_have_a_line(check, tmp_path):
    path = tmp_path / "paper.given"
    path.write_bytes(b"\xef\xbb\xbf# shapes\r\n$a > 0$ % why\r\n\r\nb \\oops 0\r\n")
    assert read_given_file(path) == ["$a > 0$", r"b \oops 0"]
    with pytest.raises(InputError, match=r"paper\.given:4: .*\\oops"):
        check(r"\[ a = a \]", given=read_given_file(path))
