"""What a LaTeX document prints. Where pdflatex is installed, it is asked too."""

import contextlib
import random
import re
import shutil
import subprocess

import pytest

from symbound import InputError
from symbound.source.blocks import Boundary, Given, Math
from symbound.source.lexer import join
from symbound.source.standard import BUILT_IN

PREAMBLE = r"\documentclass{article}\usepackage{amsmath,amssymb,mathtools,etoolbox,ifthen}\pagestyle{empty}"
needs_pdflatex = pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="no pdflatex")

# Each prints one display, which is the digit 1.
ONES = [
    r"\def\K{1} \ifdefined\foo \def\K{2} \fi \[ \K \]",
    r"\ifx\arxiv\undefined \def\K{1} \else \def\K{2} \fi \[ \K \]",
    r"\def\arxiv{} \ifx\arxiv\undefined \[ 2 \] \else \[ 1 \] \fi",
    r"\def\x{a} \def\y{a} \[ \ifx\x\y 1 \else 2 \fi \]",
    r"\def\K#1{\ifx\relax#1\relax 2\else 1\fi} \[ \K{\aleph} \]",
    r"\def\K#1{\if\relax\detokenize{#1}\relax 1\else 2\fi} \[ \K{} \]",
    r"\expandafter\ifx\csname foo\endcsname\relax \[ 1 \] \else \[ 2 \] \fi",
    r"\ifcsname ln\endcsname \[ 1 \] \fi",
    r"\newcommand{\blind}{0} \if1\blind \[ 2 \] \fi \if0\blind \[ 1 \] \fi",
    r"\if0 \[ 2 \] \fi \[ 1 \]",
    r"\def\v{12} \ifnum\v>3 \[ 1 \] \else \[ 2 \] \fi",
    r"\newcounter{v}\setcounter{v}{2} \[ \ifcase\value{v} 3\or 2\or 1\or 4\else 5\fi \]",
    r"\[ \ifcase 7 3\or 2\else 1\fi \]",
    r"\[ \ifodd 3 1\else 2\fi \]",
    r"\newif\iflong \unless\iflong \[ 1 \] \else \[ 2 \] \fi",
    r"\newif\iflong {\longtrue} \iflong \[ 2 \] \else \[ 1 \] \fi",
    r"\newif\iflong {\global\longtrue} \iflong \[ 1 \] \else \[ 2 \] \fi",
    r"\iffalse \ifnum1=1 \[ 2 \] \else \[ 3 \] \fi $a \iff b$ \ifthenelse{1=1}{}{} \else \[ 1 \] \fi",
    r"\newtoggle{old} \iftoggle{old}{\[ 2 \]}{\[ 1 \]}",
    r"\newtoggle{old} \settoggle{old}{true} \nottoggle{old}{\[ 2 \]}{\[ 1 \]}",
    r"\newbool{old} \booltrue{old} \ifold \[ 1 \] \fi \ifbool{old}{}{\[ 2 \]}",
    r"\newboolean{b} \setboolean{b}{true} \ifthenelse{\boolean{b} \AND \NOT \equal{a}{b}}{\[ 1 \]}{\[ 2 \]}",
    r"\ifthenelse{\(1 > 2 \OR \isundefined{\foo}\) \AND \isodd{3}}{\[ 1 \]}{\[ 2 \]}",
    r"\def\K#1{\ifstrempty{#1}{1}{2}} \[ \K{} \]",
    r"\ifdef{\foo}{\[ 2 \]}{\ifnumgreater{3}{2}{\[ 1 \]}{\[ 3 \]}}",
    r"\makeatletter \@ifundefined{foo}{\def\K{1}}{\def\K{2}} \makeatother \[ \K \]",
    r"\makeatletter \def\K{\@ifstar{1}{2}} \makeatother \[ \K* \]",
    r"\makeatletter \def\K{\iftrue\expandafter\@firstoftwo\else\expandafter\@secondoftwo\fi} \[ \K{1}{2} \]",
    r"\def\K{\ifmmode 1\else 2\fi} \[ \K \]",
    r"\newcommand{\old}[1]{} \old{\[ 2 \]} \newcommand{\second}[2]{#2} \second{\[ 3 \]}{\[ 1 \]}",
    r"\def\K{1} {\def\K{2}} \begin{quote}\def\K{3}\end{quote} \textbf{\def\K{4}} \[ \K \]",
    r"\def\K{2} \edef\m{\K} \def\K{1} \let\n\K \def\K{3} \[ \ifnum\m=2 \n \fi \]",
    r"\def\make#1#2{\expandafter\newcommand\csname v#1\endcsname{#2}} \make{x}{1} \[ \vx \]",
    r"\NewDocumentCommand\K{s o m}{\IfBooleanTF{#1}{\IfNoValueTF{#2}{#3}{2}}{3}} \[ \K*{1} \]",
    r"\NewDocumentCommand\K{e{_^} D(){4}}{#1} \[ \K^2_1(3) \]",
    r"\def\K{2} \def\m{1} \csletcs{n}{m} \csedef{K}{\n} \[ \K \]",
    r"\def\K#1/#2.{#2} \[ \K 2/1. \]",
    r"\newenvironment{al}{\let\displaystyle\textstyle\csname align*\endcsname}{\endalign} \begin{al}1\end{al}",
    r"\NewDocumentEnvironment{eqs}{+b}{\begin{align*}#1\end{align*}}{} \begin{eqs} 1 \end{eqs}",
    r"\NewDocumentEnvironment{eqs}{m}{\[}{#1\]} \begin{eqs}{1} \end{eqs}",
    r"\def\[#1\]{\begin{align*}#1\end{align*}} \[ 1 \]",
    r"\renewenvironment{equation}{\[}{\]} \begin{equation} 1 \end{equation}",
    r"\newcommand{\eq}[1]{\begin{gather*}#1\end{gather*}} \eq{1}",
]
# Each ends with a numbered equation.
NUMBERS = [
    (r"\begin{align}\begin{split} a \\ b \end{split}\end{align}", "1 2"),
    (r"\begin{align} a \intertext{so} b \\ \intertext{so} c \end{align}", "1 2 3 4"),
    (r"\begin{align} a \\[2pt] \intertext{so} \intertext{and} {b} c \end{align}", "1 2 3"),
    (r"\begin{align} a \nonumber \\ b \tag{A} \\ c \\ \end{align}", "1 2 3"),
    (r"\begin{gather} a \\ b \notag \end{gather} \begin{multline} a \\ b \end{multline}", "1 2 3"),
    (r"\begin{subequations}\begin{align} a \\ b \end{align}\end{subequations}", "1a 1b 2"),
    (r"\setcounter{equation}{4} \addtocounter{equation}{-1} \refstepcounter{equation}", "5"),
    (
        r"\numberwithin{equation}{section} \section{A} \begin{equation} a \end{equation} \section*{B} \section{C}",
        "1.1 2.1",
    ),
    (r"\numberwithin{equation}{section} \section{A} \appendix \section{B} \section{C}", "B.1"),
    (r"\renewcommand{\theequation}{S\arabic{equation}}", "S1"),
    (r"\renewcommand{\theequation}{\Roman{section}-\alph{equation}} \setcounter{section}{4}", "IV-a"),
    (r"\newtheorem{lem}[equation]{Lemma} \begin{lem} a \end{lem}", "2"),
    (r"\newcounter{k} \setcounter{k}{6} \setcounter{equation}{\value{k}}", "7"),
    (r"\let\[\equation \let\]\endequation \[ a \]", "1 2"),
]
LAST = r"\begin{equation} z \end{equation}"


def document(body):
    return rf"{PREAMBLE}\begin{{document}}{body}\end{{document}}"


def typeset(folder, bodies):
    """The text that pdflatex prints for each."""
    texts = []
    for body in bodies:
        (folder / "real.tex").write_text(document(body))
        subprocess.run(["pdflatex", "-halt-on-error", "real"], cwd=folder, check=True, capture_output=True, input=b"")
        texts.append(subprocess.check_output(["pdftotext", "-layout", "real.pdf", "-"], cwd=folder, text=True))
    return texts


@pytest.mark.parametrize("body", ONES)
def test_conditionals_macros_and_environments(printed, body):
    assert printed(document(body)) == "1"


@pytest.mark.parametrize(("body", "numbers"), NUMBERS)
def test_equation_numbers(read, body, numbers):
    blocks = read(document(body + LAST)).blocks
    assert " ".join(number.text for block in blocks if isinstance(block, Math) for number in block.numbers) == numbers


@needs_pdflatex
def test_pdflatex_agrees(tmp_path):
    (text,) = typeset(tmp_path, ["\n".join(rf"\begingroup {body} \endgroup\newpage" for body in ONES)])
    assert [page.split() for page in text.split("\f")[:-1]] == [["1"]] * len(ONES)
    texts = typeset(tmp_path, [body + LAST for body, _ in NUMBERS])
    assert [" ".join(re.findall(r"\((?!A\))(\S+)\)", text)) for text in texts] == [numbers for _, numbers in NUMBERS]


@needs_pdflatex
def test_pdflatex_has_each_built_in_command(tmp_path):
    body = "\n".join(rf"\ifcsname {name[1:]}\endcsname\else {name[1:]} \fi" for name in sorted(BUILT_IN))
    assert typeset(tmp_path, [body + " done"])[0].split() == ["done"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"\ifpdf \[ a \] \else \[ b \] \fi \[ c \]", "maybe:a maybe:b c"),
        (r"\ifdim\linewidth>3cm \[ a \] \fi \[ c \]", "maybe:a c"),
        (r"\iftoggle{unset}{\[ a \]}{\[ b \]} \[ c \]", "maybe:a maybe:b c"),
        (r"\ifdimgreater{1pt}{2pt}{\[ a \]}{\[ b \]} \[ c \]", "maybe:a maybe:b c"),
        (r"\[ a \ifpdf + b \fi = c \]", "a?=c"),
        (r"\def\K{2} \ifpdf \def\K{3} \fi \[ \K a \] \def\K{4} \[ \K a \]", "?a 4a"),
        (r"\ifpdf \def\K{2} \else \def\K{3} \fi \[ \K a \]", "?a"),
        (r"\ifpdf \def\K{2} \else \def\K{2} \fi \[ \K a \]", "2a"),
        (r"\ifpdf \def\m{2} \fi \providecommand\m{3} \[ \m a \]", "?a"),
        (r"\ifpdf \renewcommand\ln{\log_2} \fi \[ \ln a \]", "?a"),
        (r"\newif\ifold \ifpdf \oldtrue \fi \ifold \[ a \] \fi \[ b \]", "maybe:a b"),
        (r"\ifpdf \def\old#1{#1} \else \def\old#1{} \fi \old{\[ a \]} \[ b \]", "maybe:a b"),
        (r"\ifpdf \def\m{2} \else \def\m{3} \fi \edef\n{\m} \ifnum\m=2 \[ a \] \fi \[ \n \]", "maybe:a ?"),
        (r"\usepackage{unheard} \ifdefined\foo \[ a \] \fi", "maybe:a"),
        (r"\input{absent} \ifx\foo\undefined \[ a \] \fi", "FAULT maybe:a"),
        (r"\def\m{2} \unheard{\def\m{3}} \[ \m \]", "?"),
        (r"\def\m{2} \pgfmathsetmacro{\m}{3} \[ \m \] \def\m{2} \appto\m{3} \[ \m \]", "? ?"),
        (r"\def\m{2} \foreach \m in {3, 4} {\[ \m \]}", "?"),
        (r"\[ \only<1>{a} = b \]", "?=b"),
        (
            r"\makeatletter \ifpdf\expandafter\@firstoftwo\else\expandafter\@secondoftwo\fi{\[a\]}{\[b\]}",
            "maybe:a maybe:b",
        ),
    ],
)
def test_what_depends_on_an_unknown_branch_is_marked(printed, text, shown):
    assert printed(text) == shown


def test_a_number_in_doubt_is_not_given(read):
    blocks = read(rf"{LAST} \ifpdf {LAST} \fi {LAST} \setcounter{{equation}}{{8}} {LAST}").blocks
    numbers = [[number.text for number in block.numbers] for block in blocks if isinstance(block, Math)]
    assert numbers == [["1"], ["2"], [], ["9"]]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"\providecommand{\ln}{\log_2} \providecommand{\m}{2} \[ \ln \m \]", r"\ln2"),
        (r"\let\ln\relax \providecommand{\ln}{x} \providecommand{\cancel}{y} \[ \ln \cancel \]", "xy"),
        (r"\usepackage{bm} \providecommand{\bm}{2} \[ \bm a \]", r"\bma"),
        (r"{\newcommandx\m[2][usedefault, addprefix=\global, 1={x}]{#1#2}} \[ \m a \m[y]b \]", "xayb"),
        (r"\let\old\log \renewcommand\log{\old_2} \[ \log a \]", r"\log_2a"),
        (r"\NewEnviron{eqs}{\begin{align}\BODY\end{align}} \begin{eqs} a = b \end{eqs}", "a=b"),
        (r"\NewEnviron{hide}{} \begin{hide} \begin{hide} \[ a \] \end{hide} \[ b \] \end{hide} \[ c \]", "c"),
        (r"\excludecomment{old} \begin{old} \[ a \] { \end{old} \[ b \]", "b"),
        (r"\makeatletter \def\equation{$$\@internal} \begin{equation} a \end{equation}", "a"),
        (r"\makeatletter \newenvironment{t*}{\start@align\@ne\st@rredtrue\m@ne}{\endalign} \begin{t*}a\end{t*}", "a"),
        (
            r"\newenvironment{m}{\begin{bmatrix}}{\end{bmatrix}} \[ \begin{m} a \end{m} \]",
            r"\begin{bmatrix}a\end{bmatrix}",
        ),
        (r"\[ \resizebox{.9\linewidth}{!}{$a = b$} \]", "{a=b}"),
        (r"\[ \scalebox{2}{\small\fbox{\(a = b\)}.} \]", r"{\small{a=b}.}"),
        (r"\def\s{a+b} \[ \frac\s2 \frac{\hat\s} \s \sqrt\s \]", r"\frac{a+b}2\frac{\hat{a+b}}{a+b}\sqrta+b"),
        (r"\[ \fbox{so $a = b$}. \]", r"\mbox{so$a=b$}. UNFOLLOWED"),
        (r"\[ a \mbox{ if $b$} \]", r"a\mbox{if$b$}"),
        (r"\resizebox{\linewidth}{!}{$a = b$} and \fbox{$c = d$} \scalebox{2}{$e$}", "a=b $c=d$ $e$"),
        (r"\begin{center} $a = b$. \end{center}", "a=b"),
        (r"$\begin{aligned} a \end{aligned}$", r"\begin{aligned}a\end{aligned}"),
        (r"\resizebox{1cm}{!}{\begin{tikzpicture} $a$ \end{tikzpicture}} \[ b \]", "b"),
        (r"\begin{empheq}[box=\fbox, left=\empheqlbrace]{alignat=2} a = b \end{empheq}", "a=b"),
        (r"\begin{empheq}[left={f = \empheqlbrace}]{align} a \end{empheq} \[ b \]", "? b"),
        (
            r"\begin{IEEEeqnarray}[c]{rCl} \IEEEeqnarraymulticol{3}{l}{a} \IEEEnonumber \end{IEEEeqnarray}",
            r"a\nonumber",
        ),
        (r"\[ \cancel{a} + \cancelto{0}{b} \cancel{=} c \]", r"{a}+{b}\not=c"),
        (
            r"\DeclarePairedDelimiterX\ip[2]{<}{>}{#1,#2} \[ \ip*{a}{b} \ip[\big]cd \]",
            r"\left<a,b\right>\left<c,d\right>",
        ),
        (r"\usepackage{physics} \[ \dv{a} \qty(b) \]", r"\frac{\mathrm{d}}{\mathrm{d}a}(b)"),
        (r"\usepackage{physics} \[ \pdv[2]{f}{x} \abs*{a} \]", r"\frac{\partial^{2}f}{\partialx^{2}}\left|a\right|"),
        (r"\usepackage{physics} \[ \exp{a + b} \sin[2](c) \]", r"\exp\left\{a+b\right\}\sin^{2}(c)"),
        (r"\usepackage{physics} \[ \mqty[a](b) \]", r"\begin{bmatrix}a\end{bmatrix}(b)"),
        (r"\usepackage[notrig]{physics} \[ \exp{a} \]", r"\exp{a}"),
        (r"\usepackage{commath} \[ \od{f}{x} \del{a} \]", r"\frac{\mathrm{d}f}{\mathrm{d}x}\left(a\right)"),
        (r"\usepackage{esdiff} \[ \diffp[2]{f}{x} \]", r"\frac{\partial^{2}f}{\partialx^{2}}"),
        (r"\usepackage{changes} \[ \replaced{a}{b} \deleted{+ c} \]", "a"),
        (r"\newglossaryentry{r}{sort=a, name={$\rho$}} \[ \gls{r} \]", r"{$\rho$}"),
        (r"\AtBeginDocument{\def\m{1}} \def\m{2} \begin{document} \[ \m \]", "1"),
        (r"\def\x{\ensuremath{y}} Let \x be", "$y$"),
        (r"\newcolumntype{C}{>{$}c<{$}} \[ a \]", "a"),
    ],
)
def test_packages_and_boxes(printed, text, shown):
    assert printed(text) == shown


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"\begin{mathpar} (a + b)^2 = c \end{mathpar}", "UNFOLLOWED"),
        (r"\beq \alpha = \beta \eeq", "UNFOLLOWED"),
        (r"\beq a = b \end{equation}", "UNFOLLOWED"),
        ("$a = b\n\n\\[ c \\]", "c UNFOLLOWED"),
        (r"\begin{tikzpicture} \node{\parbox{3cm}{\[ a \]}}; \end{tikzpicture}", "UNFOLLOWED"),
        (r"\iffalse \[ a \]", "UNFOLLOWED"),
        (r"\begin{proof} \[ a = b \end{proof} \[ c \]", "FAULT c"),
        (r"\def\m#1;{} \m \[ a \]", "FAULT a"),
        (r"\catcode`*=13 \def*{+} \[ a * b \]", "a*b UNFOLLOWED"),
        (r"\includegraphics[width=3cm]{a-b} with depth = 3, e-mail and x-axis", ""),
    ],
)
def test_what_is_not_followed_is_reported(printed, text, shown):
    assert printed(text) == shown


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"\import{app/}{proof} \input{lemma}", "inner outer"),
        (r"\inputfrom{app}{lemma} \subimport{app/}{deeper}", "inner deep"),
        (r"\InputIfFileExists{lemma}{\[ a \]}{\[ b \]} \InputIfFileExists{absent}{\[ c \]}{\[ d \]}", "a outer d"),
        (r"\IfFileExists{foo.sty}{\[ a \]}{}", "maybe:a"),
        (r"\makeatletter \def\input@path{{app/sub/}} \input{last}", "deep"),
        (r"\def\dir{app} \input \dir/lemma.tex \[ a \input{term} \]", "inner a+b"),
        (r"\documentclass{book} \subfile{app/chapter} \[ a \]", "inner a"),
        (r"\usepackage[two]{own} \[ \m \vx \]", "2x"),
        (r"\usepackage{own} \[ \m \]", "1"),
        (r"\documentclass[two]{own} \[ \m \]", "2"),
        (r"\input{ended} \[ b \]", "a b"),
    ],
)
def test_included_files(printed, text, shown):
    own = r"""\newif\if@two \DeclareOption{two}{\@twotrue} \ProcessOptions\relax
        \if@two \def\m{2} \else \def\m{1} \fi \def\@make#1{\@namedef{v#1}{#1}} \@make x"""
    files = {
        "lemma.tex": r"\[ outer \]",
        "term.tex": "+ b",
        "ended.tex": "\\[ a \\] \\endinput\n\\[ c \\]",
        "own.sty": own,
        "own.cls": own,
        "app/proof.tex": r"\input{lemma}",
        "app/lemma.tex": r"\[ inner \]",
        "app/deeper.tex": r"\subimport{sub/}{last}",
        "app/sub/last.tex": r"\[ deep \]",
        "app/chapter.tex": r"\documentclass[../main]{subfiles} \begin{document} \input{lemma} \end{document}",
    }
    assert printed(text, files=files) == shown


def test_a_subfile_has_the_preamble_of_its_main_file(printed):
    main = r"\documentclass{article} \input{macros} \begin{document} \[ a \] \end{document}"
    text = r"\documentclass[../main.tex]{subfiles} \begin{document} \[ \m \] \end{document}"
    assert printed(text, "one/a.tex", {"main.tex": main, "macros.tex": r"\def\m{1}", ".git/HEAD": ""}) == "1"


def test_input_stays_within_the_repository(printed):
    text = r"\input{../common/macros} \[ \m \] \input{../../outside} \input{../.git/config}"
    files = {"repo/common/macros.tex": r"\def\m{1}", "outside.tex": r"\[ a \]"}
    assert printed(text, "repo/paper/main.tex", files) == r"FAULT \m FAULT FAULT"
    assert printed(text, "repo/paper/main.tex", {"repo/.git/config": r"\[ b \]"}) == "1 FAULT FAULT"


def test_a_macro_file_prints_nothing(printed):
    macros = r"\def\make#1{\def#1{1}} \make\m \begin{document} \begin{equation} a \end{equation} \include{absent}"
    assert printed(r"\[ \m \]", files={"m.tex": macros}, macros=["m.tex"]) == "1"


def test_hypotheses_count_only_where_they_are_printed_and_keep_their_order(read):
    text = r"""\newtoggle{t} \def\hide#1{}
        \iftoggle{t}{% symbound: given a > 0
        }{\[ x \]
          % symbound: given b > 0
          \[ y \]}
        \hide{% symbound: given c > 0
        } \iffalse % symbound: given d > 0
        \fi"""
    blocks = [block for block in read(text).blocks if isinstance(block, Math | Given)]
    assert [join(token.text for token in block.tokens) for block in blocks] == ["x", "b > 0", "y"]


def test_a_block_has_its_printed_name_and_a_display_is_no_block(read):
    text = r"""\newtheorem{as}{Assumption} \newenvironment{eq}{\[}{\]}
        \begin{as} Let \begin{eq} a \end{eq} \end{as}"""
    boundaries = [block for block in read(text).blocks if isinstance(block, Boundary)]
    assert boundaries == [Boundary("assumption", True), Boundary("assumption", False)]


def test_a_body_keeps_its_places(read):
    blocks = read("\\NewEnviron{eqs}{\\[\\BODY\\]}\n\\begin{eqs}a\n  b\\end{eqs}").blocks
    (math,) = (block for block in blocks if isinstance(block, Math))
    assert [(token.place.line, token.place.column) for token in math.tokens if token.text != " "] == [(2, 12), (3, 3)]


def test_a_long_argument_is_no_runaway_macro(printed):
    text = r"\def\m{a+a+a+a+a} \def\new#1{#1} \new{" + r"\[ \m \]" * 6000 + "}"
    assert printed(text) == " ".join(["a+a+a+a+a"] * 6000)


@pytest.mark.parametrize("loop", [r"\def\m{\m}", r"\def\m{\ifpdf\m\fi}", r"\def\m{\iftrue\m a}", r"\def\m{\def\n{}\m}"])
def test_a_loop_stops_nothing_after_it(printed, loop):
    assert printed(loop + r"\m \[ a \]") == "FAULT a"


def test_macros_that_nest_without_end_are_refused(read):
    with pytest.raises(InputError, match=r"main\.tex: its macros are nested too deeply"):
        read(r"\def\m{\csname\m\endcsname} \m")


@pytest.mark.parametrize("name", ["main.tex", "main.md"])
def test_many_sentences_with_formulas(read, name):
    blocks = read("Let $x_i > 0$ hold.\n" * 20_000, name).blocks
    assert sum(isinstance(block, Math) for block in blocks) == 20_000


def test_the_typesetting_of_a_bundled_style_is_passed_over(printed):
    style = r"""\input{size10.clo} \def\small{\@setfontsize\small\@ixpt} \AtBeginDocument{\if@twoside \small}
        \renewenvironment{figure}{\@float{figure}$}{$\end@float} \def\be{\@nobreak\begin{equation}}"""
    text = r"\usepackage{own} \begin{document} \small \begin{figure} \be a \end{equation} \end{figure}"
    assert printed(text, files={"own.sty": style}) == "a"


@pytest.mark.parametrize("name", ["main.tex", "main.md"])
def test_damaged_documents_give_blocks_or_a_clear_error(read, name):
    rng, count = random.Random(name), 0
    pieces = re.findall(r"\\[A-Za-z@]+|\\.|\s+|.", " ".join([*ONES, *(body for body, _ in NUMBERS)]))
    strays = [*"{}[]$#", "$$", "\n\n", "\n```{math}\n", "\n```\n", "\n::: a\n", "\n> ", r"\ifpdf", r"\makeatletter"]
    for _ in range(300):
        start = rng.randrange(len(pieces))
        own = pieces[start : start + 150]
        for _ in range(5):
            own.insert(rng.randrange(len(own)), rng.choice(rng.choice((pieces, strays))))
        with contextlib.suppress(InputError):
            formulas = [block for block in read("".join(own), name).blocks if isinstance(block, Math)]
            count += len(formulas)
            assert all(token.place.line <= "".join(own).count("\n") + 1 for math in formulas for token in math.tokens)
    assert count > 300
