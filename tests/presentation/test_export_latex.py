import re
import shutil
import subprocess

import pytest
from presentation_samples import COMMUTE, awkward, derivation, document, long_rows, step

from symbound.derivation import bundled_paper
from symbound.documents import check_document
from symbound.export.latex import latex_document
from symbound.export.prose import prose
from symbound.steps import Checked

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
HOST = r"""\documentclass{article}\usepackage{amsmath,amssymb,graphicx}
\newtheorem{lemma}{Lemma}\newcommand{\why}{because}
\begin{document}\input{part}\input{part}\begin{lemma}\why\end{lemma}\end{document}"""


def faults(folder, source):
    """What pdflatex objects to, in one run."""
    (folder / "main.tex").write_text(source, encoding="ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "main.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, timeout=120, check=False)
    log = (folder / "main.log").read_text(encoding="latin-1")
    found = re.findall(r"^!.*\n.*\n.*|^Overfull.*|.*(?:Reference|references).*undefined.*|^Missing char.*", log, re.M)
    return found + ([f"exit {run.returncode}"] if run.returncode else [])


@needs_tex
def test_the_log_check_sees_a_row_that_runs_off_the_page(tmp_path):
    source = latex_document([derivation()]).replace(r"\det(A)", "W" * 80)
    assert any(fault.startswith("Overfull") for fault in faults(tmp_path, source))


@needs_tex
@pytest.mark.parametrize("sample", [bundled_paper, derivation, document, awkward, long_rows])
def test_a_document_compiles_cleanly(tmp_path, sample):
    assert faults(tmp_path, latex_document([sample()])) == []


@needs_tex
@pytest.mark.parametrize("sample", [bundled_paper, document, long_rows])
def test_a_fragment_compiles_twice_in_a_narrow_page_with_macros_of_the_same_names(tmp_path, sample):
    (tmp_path / "part.tex").write_text(latex_document([sample()], fragment=True), encoding="ascii")
    assert faults(tmp_path, HOST) == []


@needs_tex
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")
def test_a_users_commands_are_printed_and_not_run(tmp_path):
    faults(tmp_path, latex_document([awkward()]))
    printed = subprocess.run(["pdftotext", "main.pdf", "-"], cwd=tmp_path, capture_output=True, text=True, check=True)
    page = "".join(printed.stdout.split())
    assert r"\input{/etc/hostname}\end{document}" in page and "100%ofx" in page and "&#3" in page and "[U+4E2D]" in page


def test_theorems_keep_their_numbers_and_chains_their_rows():
    source = latex_document([derivation()])
    assert "\\renewcommand{\\thelemma}{3}\n\\begin{lemma}" in source and r"\det(A) > 0, \tag{9}" in source
    assert r"\operatorname{tr}(A B) &= \operatorname{tr}(B A)" in source and "{Rotate.}{(7)} \\\\\n  &= " in source
    hypotheses, cited, slips = re.split(r"\\section\*\{\\raggedright (?:Hypotheses|Cited results|Slips)", source)[1:]
    assert r"$A \succ 0$" in hypotheses and "Folklore, 1900" in cited and "The Gaussian integral" in cited
    assert "(7) as printed} is refuted" in slips and "The repair is (7) row 1" in slips


def test_a_step_that_a_proof_refers_to_gets_a_number():
    named = step("the sign", "proved", COMMUTE)
    theorem = step("Theorem 1", "proved", COMMUTE, kind="theorem", verdict={"uses": ("the sign",)})
    source = latex_document([Checked("", [named, step("step 2", "proved", COMMUTE), theorem])])
    assert "{(S1)}" in source and "This uses (S1)." in source and "S2" not in source and "step 2" not in source


def test_a_documents_rows_keep_the_numbers_that_latex_gives_them(tmp_path):
    (tmp_path / "a.tex").write_text(r"\begin{align} (a+b)c &= ac + bc \label{eq:a_1} \\ &= bc + ac \end{align}")
    source = latex_document([check_document(tmp_path / "a.tex", [r"a, b, c \in \mathbb{R}"])])
    assert r"eq:a\_1, line 1}{}{(1)}" in source and "line 1}{}{(2)}" in source


@pytest.mark.parametrize(
    ("words", "latex"),
    [
        ("So tr Σ < d.", r"So $\operatorname{tr} \Sigma < d$."),
        ("A step lies in [0, 1]", "A step lies in $[0, 1]$"),
        (r"cannot read `\oint` here", r"cannot read \texttt{\textbackslash{}oint} here"),
        ("of ℛ̂ alone", r"of $\hat{\mathcal{R}}$ alone"),
        (
            r"Since $\|x\|_2^2 \le \tfrac12$, it costs $5 and $6",
            r"Since $\|x\|_2^2 \le \tfrac12$, it costs \$5 and \$6",
        ),
        (r"not $\input{x}$", r"not \$\textbackslash{}input\{x\}\$"),
        ("[1] has it", "{[}1] has it"),
    ],
)
def test_short_formulas_in_a_reason_are_typeset(words, latex):
    assert prose(words) == latex
