"""What LaTeX and its usual packages provide."""

import re
from collections.abc import Callable, Iterable


def _names(words: str) -> frozenset[str]:
    return frozenset(words.split())


NUMBERED_ROWS = _names("align alignat xalignat flalign gather eqnarray IEEEeqnarray")
NUMBERED = NUMBERED_ROWS | _names("equation multline dmath")
DISPLAYS = NUMBERED | {"displaymath"}
INNER_LAYOUTS = _names("split aligned alignedat gathered multlined")
VERBATIM = re.compile(r"([BL]?[Vv]erbatim|lstlisting|minted|comment|filecontents|alltt|tikzpicture|CCSXML)\*?")

# Those of LaTeX, amsmath and amssymb that are for formulas only.
MATH_ONLY = frozenset(
    "\\" + name
    for name in _names(
        """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi pi
        varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma
        Upsilon Phi Psi Omega varGamma varDelta varTheta varLambda varPi varSigma varPhi varPsi varOmega ell hbar aleph
        imath jmath wp Re Im arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim
        liminf limsup ln log max min Pr sec sin sinh sup tan tanh mod bmod pmod sum prod coprod int iint iiint oint
        bigcup bigcap bigvee bigwedge bigoplus bigotimes frac dfrac tfrac cfrac binom dbinom tbinom sqrt over choose
        partial nabla infty top bot intercal dagger ddagger prime emptyset varnothing forall exists nexists neg lnot
        land lor wedge vee cdot cdotp times div ast star circ bullet otimes oplus ominus odot oslash pm mp cup cap
        setminus backslash mid parallel perp colon vert Vert lvert rvert lVert rVert langle rangle lfloor rfloor lceil
        rceil lbrace rbrace left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr le leq ge
        geq ne neq leqslant geqslant leqq geqq nleq ngeq nless ngtr ll gg lesssim gtrsim prec succ preceq succeq
        preccurlyeq succcurlyeq in ni notin subset subseteq supset supseteq sim simeq approx approxeq cong asymp equiv
        propto doteq triangleq to gets mapsto rightarrow leftarrow leftrightarrow longrightarrow longleftarrow
        Rightarrow Leftarrow Leftrightarrow Longrightarrow Longleftarrow Longleftrightarrow implies impliedby iff
        therefore because not cdots vdots ddots dotsc dotsb dotsm hat widehat tilde widetilde bar overline vec dot ddot
        check breve acute grave mathring overrightarrow underbrace overbrace overset underset stackrel substack
        operatorname mathop mathbf mathrm mathit mathsf mathtt mathcal mathbb mathfrak mathnormal boldsymbol pmb
        displaystyle textstyle scriptstyle limits nolimits triangle square angle diamond"""
    )
)
BUILT_IN = MATH_ONLY | {
    "\\" + name
    for name in _names(
        """a b c d i j k l o r t u v H L O P S aa AA ae AE oe OE ss dag ddag dots ldots lbrack rbrack slash span quad
        qquad hspace vspace hfill phantom boxed smash text mbox hbox vbox textbf textit textrm textsf texttt textsc
        textnormal emph underline bf it rm sf tt sc cal em bfseries itshape tiny scriptsize footnotesize small
        normalsize large Large LARGE huge Huge centering noindent par newline newpage clearpage smallskip medskip
        bigskip item footnote caption label ref eqref cite tag nonumber notag intertext section subsection paragraph
        title author date maketitle relax protect ensuremath verb align endalign equation endequation"""
    )
}
OF_THEIR_PACKAGES = (r"\bm", r"\cancel", r"\nicefrac", r"\url")  # each has the name of its package
# They define no command that a document would test for, or are among the packages that are read.
PLAIN_PACKAGES = _names(
    """article amsart report book minimal amsmath amssymb amsfonts amsthm mathtools empheq etoolbox ifthen xifthen
    xparse environ import inputenc fontenc lmodern geometry microtype graphicx cancel comment verbatim"""
)

_KEPT = re.compile(
    r"\\(begin|end|\\|label|tag|nonumber|notag|input|include|part|chapter|(sub)*section|(sub)?paragraph|left|right|text"
    r"|(short)?intertext|(eq)?ref|cite[pt]?|title|maketitle|item|par|newtheorem|(end)?(document|verbatim)|c@)"
)
_TYPESET = re.compile(
    rf"\\([][()]|frac|mbox|appendix|(end)?({'|'.join(sorted(DISPLAYS | INNER_LAYOUTS))}|subequations|array|cases"
    r"|[bpv]?matrix|comment)\*?|cal|bf|rm|it|sf|sqrt|stackrel|(over|under)(set|line|brace)|wide(bar|hat|tilde|check))"
)
_INTERNAL = re.compile(r"[@:]\w|\w[@:]|^\\([hi]align|[hv]box|setbox|catcode|futurelet|advance|afterassignment|toks)$")
_MARKS = (r"\@numbered", r"\@undefined")
_DISPLAY = re.compile(rf"(?<!\\)\\[][]|\\(begin\{{|end\{{?)?({'|'.join(sorted(DISPLAYS))})\b")


def is_kept(name: str, is_low_level: Callable[[], bool]) -> bool:
    """Whether a new definition of this is typesetting, so that its usual meaning is the one that counts."""
    return bool(_KEPT.fullmatch(name) or (_TYPESET.fullmatch(name) and is_low_level()))


def is_internal(command: str) -> bool:
    return _INTERNAL.search(command) is not None and command not in _MARKS


def shows_display(body: Iterable[str]) -> bool:
    return _DISPLAY.search("".join(body)) is not None
