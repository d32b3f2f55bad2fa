"""The style "paper": what it says, and that it compiles in other people's documents."""

import re
import shutil
import subprocess

import pytest
from presentation_samples import AWKWARD, awkward, document, long_rows

from symbound import Derivation, InputError, NotProved
from symbound.cli import main
from symbound.derivation import bundled_paper
from symbound.documents import check_document
from symbound.export import Paper
from symbound.export.paper.reasons import Form, read
from symbound.notation import Eq, dimension, identity, log, matrix, scalar, tr, vector

needs_tex = pytest.mark.skipif(
    not all(map(shutil.which, ("pdflatex", "bibtex", "pdftotext"))), reason="TeX or Poppler is not installed"
)
n, d = dimension("n"), dimension("d")
A, B, x, y = matrix("A", d, d), matrix("B", d, d), scalar("x"), scalar("y")
HOSTS = {
    "bare": r"\documentclass{article}\usepackage{amsmath,amssymb,graphicx}",
    "two columns": r"\documentclass[twocolumn,12pt]{article}\usepackage{amsmath,amssymb,amsthm,graphicx,hyperref}"
    r"\newtheorem{theorem}{Theorem}[section]\newtheorem{lemma}[theorem]{Lemma}",
    "short names": r"\documentclass{amsart}\usepackage{amssymb,graphicx}\newtheorem{thm}{Satz}",
}


def compiled(folder, source):
    """What LaTeX and BibTeX object to, and the text of the pages."""
    (folder / "main.tex").write_text(source, encoding="ascii")
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "main"]
    commands = [latex, *[["bibtex", "main"], latex] * ("\\bibliography{" in source), latex]
    runs = [subprocess.run(command, cwd=folder, capture_output=True, timeout=120) for command in commands]
    log = (folder / "main.log").read_text(encoding="latin-1")
    faults = re.findall(r"^!.*\n.*\n.*|^Overfull.*|.*Warning.*(?:undefined|multiply).*|^Missing char.*", log, re.M)
    faults += [run.args[0] for run in runs if run.returncode]
    pages = subprocess.run(["pdftotext", "main.pdf", "-"], cwd=folder, capture_output=True, text=True).stdout
    return faults, " ".join(pages.split())


def hosted(host, before="", after=""):
    return rf"{HOSTS[host]}\begin{{document}}\section{{Proofs}}{before}\input{{part}}{after}\end{{document}}"


def words(latex):
    """The body on one line, with each display as □."""
    body = re.sub(r"\\begin\{(equation|align)\*?\}.*?\\end\{\1\*?\}", "□", latex, flags=re.DOTALL)
    return " ".join(body.partition("\\relax\n")[2].replace("~", " ").split())


def ridge():
    X, t, w, lam = matrix("X", n, d), vector("y", n), vector("w", d), scalar("lambda")
    paper = Derivation("Ridge", given=[lam > 0])
    H = paper.define("H", X.T * X + lam * identity(d))
    best = paper.define("w^*", H.I * X.T * t, reason="the ridge estimator")
    loss = paper.define("L", (t - X * w).T * (t - X * w) + lam * w.T * w, of=w)
    definite = paper.theorem("Lemma 7", H > 0, reason=r"$X^\top X$ is semidefinite")
    least = t.T * t - t.T * X * best
    rows = (
        paper.chain(loss, label=41)
        .equals(t.T * t - 2 * w.T * X.T * t + w.T * H * w, reason="Expand the square.")
        .equals((w - best).T * H * (w - best) + least, reason="completing the square")
        .at_least(least, by=definite)
    )
    paper.theorem("Theorem 9 (Optimality)", loss >= least, by=rows, reason="This is (41).")
    return paper


def test_definitions_come_first_and_each_statement_before_its_proof():
    said = words(ridge().to_latex())
    expected = [
        r"We assume that $\lambda > 0$.",
        "Define the ridge estimator $w^{*} :=",
        r"\begin{lemma}\label{lem:ridge:lemma-7} Suppose that $\lambda > 0$. Then □",
        r"The claim holds because $X^{\top} X$ is semidefinite.",
        r"\begin{theorem}[{Optimality}]",
        r"\begin{proof} We have □ where in (a) we expand the square, (b) follows by completing the square, "
        r"and (c) follows from Lemma \ref{lem:ridge:lemma-7}.",
        r"\eqref{eq:ridge:41}",
    ]
    places = [said.index(part) for part in expected]
    assert places == sorted(places)
    assert not re.search(r"proved|checkmark|\\tag|\(41\)|Theorem 9", said)


def test_the_paper_has_no_slips_and_its_bounds_have_their_probability():
    latex = Paper([bundled_paper()]).latex()
    assert not re.search("In our copy|as printed|refuted|Reconstructed|Gap", latex)
    statements = re.findall(r"\\begin\{(theorem|lemma|proposition|corollary)\}(.*?)\\end\{\1\}", latex, re.DOTALL)
    bounds = [text for _, text in statements if re.search(r"\\mathcal\{R\}\(Q\)\)? (&|\\\\\s*&\\quad )?\\leq", text)]
    assert len(bounds) > 5
    assert all(r"with probability at least $1 - \delta$" in text or r"\Pr" in text for text in bounds)


def test_what_is_not_proved_is_refused_or_marked():
    paper = Derivation()
    paper.chain(tr(A * B)).equals(tr(B * A), reason="The trace is cyclic.").equals(tr(A) * tr(B), reason="Split it.")
    paper.theorem("Theorem 1", Eq(A * A.I, identity(d)))
    with pytest.raises(NotProved, match="2 steps are not proved"):
        paper.to_latex()
    said = words(paper.to_latex(mark_gaps=True))
    assert "[Gap: step (b) is false.]" in said and "[Gap: this statement needs that $A$ is invertible.]" in said
    assert "(b) holds" not in said and r"\begin{proof}" not in said
    assert "refuted" in paper.to_latex("audit") and "refuted" in paper.to_html()


@pytest.mark.parametrize("options", [{"style": "poem"}, {"columns": 3}, {"style": "audit", "mark_gaps": True}])
def test_bad_options_are_named(options):
    with pytest.raises(InputError, match="style|columns"):
        ridge().to_latex(**options)


def test_an_empty_derivation_is_not_exported():
    for export in Derivation().to_latex, Derivation().to_html:
        with pytest.raises(InputError, match="nothing to export"):
            export()


def test_every_standing_hypothesis_is_stated():
    paper = Derivation(given=[r"0 < \delta < 1", "b > 0"])
    paper.assume("c > 1", "c < 2", reason="The step is small.")
    paper.step(r"\delta b c < 2 b")
    said = words(paper.to_latex(mark_gaps=True))
    assert r"We assume that $1 < c < 2$ (the step is small), $0 < \delta < 1$ and $b > 0$." in said


def test_a_cited_result_keeps_the_hypotheses_of_its_section():
    paper = Derivation()
    with paper.section("Positive") as section:
        section.assume(x > 0)
        section.assume(y > 5)
        section.cite("Tangent", log(x) <= x - 1, source="a book", provided="the draws are i.i.d.")
    assert "Suppose that $x > 0$, and that the draws are i.i.d. Then □" in words(paper.to_latex())


def test_a_result_is_referred_to_however_its_name_is_spelled():
    paper = Derivation()
    paper.describe({x: "The step size."})
    paper.assume(x > 0, name="Assumption A1")
    half = paper.define("h", x / 2, reason="half step")
    first = paper.theorem("lemma 4", half > 0, reason="Assumption A1")
    paper.theorem("Theorem 2", half + d > 1, by=first, reason="By Lemma 4.")
    said = words(paper.to_latex())
    assert (
        r"follows from Assumption \ref{asm:proof:assumption-a1}" in said and r"by Lemma \ref{lem:proof:lemma-4}" in said
    )
    assert "$x$ is the step size" in said and "Define the half step $h" in said and "$d$ is a positive integer" in said


def test_a_documents_own_references_are_kept(tmp_path):
    rows = r"2a &= a + a \label{eq:two} \end{align} \begin{align} 4a &= 2a + 2a && \text{by \eqref{eq:two}}"
    (tmp_path / "a.tex").write_text(rf"\begin{{align}} {rows} \end{{align}}")
    assert r"By \eqref{eq:a-tex:eq-two}," in words(Paper([check_document(tmp_path / "a.tex")]).latex())


def test_the_cases_of_a_document_are_not_assumed_together(tmp_path):
    (tmp_path / "a.tex").write_text("% symbound: given x > 0\n$$|x| = x$$\n% symbound: given y < 0\n$$|y| = -y$$")
    checked = check_document(tmp_path / "a.tex")
    assert "We assume that $x > 0$ and $y < 0$." in words(Paper([checked]).latex())
    (tmp_path / "b.tex").write_text("% symbound: given x < 0\n\\[|x| = -x\\]")
    checked.steps[1:] = check_document(tmp_path / "b.tex").steps
    said = words(Paper([checked]).latex())
    assert "We assume" not in said and "Suppose that $x > 0$. Then" in said and "Suppose that $x < 0$. Then" in said


@pytest.mark.parametrize(
    ("reason", "before", "after"),
    [
        ("Take the trace.", "taking the trace, we obtain", "in (a) we take the trace"),
        ("Integrate it", "integrating it, we obtain", "in (a) we integrate it"),
        ("cancel and simplify", "cancelling and simplifying, we obtain", "in (a) we cancel and simplify"),
        ("split into mean and bound term", "splitting into mean and bound term, we obtain", None),
        ("Use that A is symmetric", "using that A is symmetric, we obtain", None),
        ("Jensen's inequality", "by Jensen's inequality,", "(a) follows from Jensen's inequality"),
        ("Woodbury", "by Woodbury,", None),
        ("Chain rule.", "by the chain rule,", "(a) follows from the chain rule"),
        ("By definition.", "by definition,", "(a) holds by definition"),
        ("A is symmetric.", "", "(a) holds because A is symmetric"),
        ("A mean is an integral.", "", "(a) holds because a mean is an integral"),
    ],
)
def test_a_reason_is_fitted_into_the_sentence(reason, before, after):
    assert read(reason).before("") == before and after in (None, read(reason).of("(a)", ""))


@pytest.mark.parametrize(
    "reason",
    [
        "Square roots are monotone",
        "Set of measure zero",
        "We use convexity.",
        "Trivial",
        "Expand. Then cancel.",
        "第一步",
    ],
)
def test_any_other_reason_is_printed_as_it_was_written(reason):
    assert read(reason).form is Form.OTHER


@needs_tex
@pytest.mark.parametrize("host", HOSTS)
def test_the_paper_fits_into_a_host(tmp_path, host):
    paper = Paper([bundled_paper()], fragment=True)
    (tmp_path / "part.tex").write_text(paper.latex(), encoding="ascii")
    (tmp_path / "cited.bib").write_text(paper.bibtex(), encoding="ascii")
    faults, pages = compiled(tmp_path, hosted(host, after=r"\bibliographystyle{plain}\bibliography{cited}"))
    assert faults == [] and "Wassily Hoeffding" in pages
    assert {"bare": "Theorem 2", "two columns": "Theorem 1.3", "short names": "Satz 2"}[host] in pages


@needs_tex
def test_latex_numbers_the_results_after_the_hosts_own(tmp_path):
    (tmp_path / "part.tex").write_text(ridge().to_latex(fragment=True), encoding="ascii")
    own = r"\begin{lemma}Ours.\end{lemma}\begin{equation}1\end{equation}"
    faults, pages = compiled(tmp_path, hosted("two columns", before=own))
    assert faults == [] and "follows from Lemma 1.2" in pages and "Theorem 1.3 (Optimality)" in pages


@needs_tex
@pytest.mark.parametrize(("sample", "columns"), [(document, 1), (awkward, None), (awkward, 2), (long_rows, 2)])
def test_a_document_with_gaps_compiles_cleanly(tmp_path, sample, columns):
    assert compiled(tmp_path, Paper([sample()], columns=columns, mark_gaps=True).latex())[0] == []


@needs_tex
def test_a_users_text_stays_text_also_in_the_bibliography(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(
        "from symbound import Derivation\n"
        "paper = Derivation()\n"
        f"for n, text in enumerate({AWKWARD!a}):\n"
        "    bib = {'author': text, 'title': text} if n % 2 else None\n"
        "    cited = paper.cite(text, f'x_{n} < y', source=text, bib=bib, qualifier=text)\n"
        "    rows = paper.chain(f'x_{n}').below('y', by=cited).below('y + 1', reason=f'use {text}')\n"
        "    paper.theorem(f'Lemma {n} ({text})', f'x_{n} < y + 1', by=rows, reason=text)\n"
    )
    (tmp_path / "main.bib").write_text("% the author's own")
    assert main(["export", "mine.py", "--style", "paper", "-o", "main.tex"]) == 0
    assert (tmp_path / "main.bib").read_text() == "% the author's own"
    faults, pages = compiled(tmp_path, (tmp_path / "main.tex").read_text())
    assert faults == [] and r"\input{/etc/hostname}\end{document}" in pages.replace(" ", "")


def test_a_long_list_of_hypotheses_is_grouped_and_then_referred_to():
    supposed = [line for line in Paper([bundled_paper(beyond=False)]).latex().splitlines() if "Suppose" in line]
    [lemma] = [line for line in supposed if "the integrals" in line]
    assert r"$N$ and $\delta$ are constant" in lemma and "exists" not in lemma
    assert sum("the hypotheses of Lemma~" in line for line in supposed) == 2
