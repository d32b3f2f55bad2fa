"""The commands and characters that are read, each with its kind and its one spelling."""

import re

from symbound.syntax.operators import COMMANDS


def _each(kind: str, spellings: str, text: str | None = None) -> dict[str, tuple[str, str]]:
    return {spelling: (kind, text or spelling) for spelling in spellings.split()}


def _set(spellings: str) -> set[str]:
    return set(spellings.split())


LEXEMES = {
    **_each("SIGN", "+ -"),
    **_each("JOIN", r"\cdot \cdotp", r"\cdot"),
    **_each("JOIN", r"* \ast", "*"),
    **_each("JOIN", r"\times \otimes \odot \circ \oslash \star \cup \cap \setminus"),
    **_each("JOIN", r"\oplus \ominus \uplus \sqcup \sqcap \diamond \boxplus \boxtimes \circledast"),
    **_each("JOIN", r"\bmod \mod", r"\bmod"),
    **_each("JOIN", r"\backslash \smallsetminus", r"\setminus"),
    **_each("JOIN", r"/ \div \slash", "/"),
    **_each("SEPARATOR", ", ;"),
    **_each("SEPARATOR", r": \colon", ":"),
    **_each("SEPARATOR", r"\mid"),
    **_each("SEPARATOR", r"\parallel", r"\|"),
    **_each("BAR", r"| \vert", "|"),
    **_each("BAR", r"\| \Vert", r"\|"),
    **_each("OPEN", r"( [ \{ \langle \lfloor \lceil"),
    **_each("CLOSE", r") ] \} \rangle \rfloor \rceil"),
    **{r"\lbrack": ("OPEN", "["), r"\lbrace": ("OPEN", r"\{"), r"\lvert": ("OPEN", "|"), r"\lVert": ("OPEN", r"\|")},
    **{r"\rbrack": ("CLOSE", "]"), r"\rbrace": ("CLOSE", r"\}")},
    **{r"\rvert": ("CLOSE", "|"), r"\rVert": ("CLOSE", r"\|")},
    **_each("RELATION", r"= < > \succ \prec \in \sim \equiv"),
    **_each("RELATION", r"<= \le \leq \leqslant \leqq", r"\leq"),
    **_each("RELATION", r">= \ge \geq \geqslant \geqq", r"\geq"),
    **_each("RELATION", r"!= \ne \neq", r"\neq"),
    **_each("RELATION", "==", "="),
    **_each("RELATION", r"\lt", "<"),
    **_each("RELATION", r"\gt", ">"),
    **_each("RELATION", r"\succeq \succcurlyeq", r"\succeq"),
    **_each("RELATION", r"\preceq \preccurlyeq", r"\preceq"),
    **_each("RELATION", r":= \coloneqq \coloneq \triangleq \defeq \eqdef", ":="),
    **_each("RELATION", r"=: \eqqcolon \eqcolon", "=:"),
    **_each("RELATION", r"\indep \Perp", r"\perp"),
    **_each("RELATION", r"\to \rightarrow \longrightarrow", r"\to"),
    **_each("RELATION", r"\downarrow \searrow", r"\downarrow"),
    **_each("RELATION", r"\uparrow \nearrow", r"\uparrow"),
    **_each("RELATION", r"\gets \leftarrow \longleftarrow += -=", r"\leftarrow"),
    **_each("RELATION", r"\approx \approxeq \simeq \cong \propto \ll \gg \lesssim \gtrsim \asymp \doteq \mapsto"),
    **_each("RELATION", r"\notin \subset \subseteq \supset \supseteq \perp \nleq \ngeq \nless \ngtr"),
    **_each("RELATION", r"\ni \subsetneq \supsetneq \nsubseteq \nsim \models \lessapprox \gtrapprox"),
    **_each("RELATION", r"\leftrightarrow \hookrightarrow \rightharpoonup \rightsquigarrow \leadsto \longmapsto"),
    **_each("LOGIC", r"\implies \Rightarrow \Longrightarrow", r"\implies"),
    **_each("LOGIC", r"\iff \Leftrightarrow \Longleftrightarrow", r"\iff"),
    **_each("LOGIC", r"\impliedby \Leftarrow \Longleftarrow", r"\impliedby"),
    **_each("LOGIC", r"\neg \lnot \nRightarrow \nLeftarrow \nLeftrightarrow \nexists", r"\neg"),
    **_each("LOGIC", r"\forall \exists \lor \vee \therefore \because"),
    **_each("AND", r"\land \wedge"),
    **_each("MARK", r"\top \intercal", r"\top"),
    **_each("MARK", r"\dots \ldots \cdots \dotsc \dotsb \dotsm \hdots \vdots \ddots ...", r"\dots"),
    **_each("MARK", r"\bullet \sharp \flat \natural \bot \ddagger"),
    **_each("MARK", r"\infty \dagger"),
    **_each("MARK", r"\emptyset \varnothing", r"\emptyset"),
    **_each("OPERATOR", r"\log \ln"),
    **_each("OPERATOR", r"\tr \Tr \trace", r"\tr"),
    **_each("OPERATOR", rf"\exp \det \sum \partial \nabla {' '.join(COMMANDS)}"),
    **_each("OPERATOR", r"\triangledown \bigtriangledown", r"\nabla"),
    **_each("PRIME", r"' \prime", "'"),
    "!": ("BANG", "!"),
    ".": ("STOP", "."),
    r"\int": ("INTEGRAL", r"\int"),
}
DIGRAPHS = frozenset(text for text in (*LEXEMES, "**") if len(text) > 1 and text[0] != "\\")

# The relations that state a fact, with the kernel's name for each.
SCALAR_ORDERS = {"<": "<", r"\leq": "<=", ">": ">", r"\geq": ">="}
MATRIX_ORDERS = {r"\prec": "<", r"\preceq": "<=", r"\succ": ">", r"\succeq": ">="}
FACTS = {"=": "=", r"\equiv": "=", r"\neq": "!=", **SCALAR_ORDERS, **MATRIX_ORDERS}
DEFINES, DEFINED_BY, ASSIGNS, DEMANDS = ":=", "=:", r"\leftarrow", r"\overset{!}{=}"
# What a note over a relation makes of it. Any other note leaves it as it is.
NOTED = {
    **{("=", note): DEFINES for note in ("def", r"\delta", r"\triangle")},
    **{("=", note): DEMANDS for note in ("!", "?", "set")},
    # In law, in probability, or up to a constant.
    **{("=", note): r"\approx" for note in ("d", "p", "law", "approx", "c", "+c", "+", r"\cdot", r"\cald")},
    **{(r"\sim", note): r"\approx" for note in ("a", "asy", "asymp", "app", "approx", "appr", "apx", r"\cdot")},
}

# Upright words that are operators.
WORDS = {
    **{command[1:]: command for command in COMMANDS},
    **dict.fromkeys(("tr", "Tr", "TR", "trace", "Trace"), r"\tr"),
    **{"det": r"\det", "Det": r"\det", "log": r"\log", "ln": r"\ln", "exp": r"\exp"},
}
# Words that people type with no backslash: before a bracket, and before any operand.
BARE_WORD = re.compile(r"[Tt]r|[Tt]race|det|logdet|log|ln|exp|(?:sin|cos|tan)h?|max|min|diag|rank|[Vv]ar|[Cc]ov|KL|Pr")
BARE_OPERATOR = re.compile(r"[Tt]r|det|logdet|log|ln|exp")
BARE_COMMANDS = {"sqrt": r"\sqrt", "abs": r"\abs"}
# Words that end a formula wherever they stand. What they say is for the prose stage.
KEYWORD = re.compile(
    r"for|if|iff|where|with|when|or|otherwise|s\.t\.|let|is|are|then|since|thus|hence|(?-i:[Ss]o)|i\.e\."
    r"|unless|whenever|provided|except|not|else|only|given|while|until|assuming|implies",
    re.I,
)
# Macros that so many authors define alike that they are read with no definition.
CUSTOMARY = {
    **dict.fromkeys((r"\R", r"\RR", r"\Reals", r"\reals"), r"\mathbb{R}"),
    **dict.fromkeys((r"\E", r"\EE"), r"\mathbb{E}"),
    **{r"\complement": r"\mathsf{c}", r"\imath": "i", r"\jmath": "j"},
    **{r"\N": r"\mathbb{N}", r"\NN": r"\mathbb{N}", r"\Z": r"\mathbb{Z}", r"\ZZ": r"\mathbb{Z}", r"\dd": r"\mathrm{d}"},
    **{
        rf"\var{word}": f"\\{word}"
        for word in ("Gamma", "Delta", "Theta", "Lambda", "Pi", "Sigma", "Phi", "Psi", "Omega")
    },
    **{f"\\{word}": rf"\mathrm{{{word}}}" for word in ("Var", "Cov", "KL", "rank", "diag")},
}

UPRIGHT = {r"\mathrm", r"\operatorname", r"\mathop", r"\text", r"\textrm", r"\textnormal", r"\mbox", r"\textit"}
UPRIGHT |= {r"\textsf", r"\texttt", r"\textsc", r"\textup"}
SWITCHES = {r"\bf": r"\mathbf", r"\rm": r"\mathrm", r"\cal": r"\mathcal", r"\sf": r"\mathsf", r"\it": r"\mathit"}
SWITCHES |= {r"\tt": r"\mathtt"}
SIZED = re.compile(r"\\(left|right|middle|[bB]igg?[lrm]?)")
QUOTED = {r"\text", r"\textrm", r"\textnormal", r"\textit", r"\mbox", r"\hbox", r"\emph"}  # they hold words
REFERENCES = {r"\eqref", r"\ref", r"\cref", r"\Cref", r"\autoref", r"\cite", r"\citep", r"\citet"}

WIDE = 9  # in mu: a space of this width parts two formulas
SPACES = {
    **{r"\,": 3, r"\thinspace": 3, r"\:": 4, r"\>": 4, r"\medspace": 4, r"\;": 5, r"\thickspace": 5},
    **{"~": 6, "\\ ": 6, r"\space": 6},
    **dict.fromkeys((r"\quad", r"\qquad", r"\enspace", r"\enskip", r"\hfill", r"\hfil", r"\dotfill"), WIDE),
}
LENGTHS = {r"\hspace", r"\mspace", r"\hskip", r"\mskip", r"\kern", r"\mkern"}
MU_PER_UNIT = {"mu": 1.0, "em": 18.0, "ex": 8.0, "pt": 1.8, "px": 1.8, "mm": 5.0, "cm": 50.0, "in": 130.0}
ROW_ENDS = {r"\\", r"\cr", r"\newline"}
IGNORED = _set(r"""$ \( \) \[ \] \! \limits \nolimits \nonumber \notag \displaystyle \textstyle \scriptstyle
    \scriptscriptstyle \allowbreak \nobreak \mathstrut \strut \qedhere \qed \square \blacksquare \xspace \relax \protect
    \tiny \small \footnotesize \scriptsize \normalsize \large \Large \centering \noindent \par \hline \negthinspace
    \displaylimits \negmedspace \negthickspace \m@th""")
# Commands that change only the look, with the number of arguments that print nothing, and whether one more follows.
DECORATIONS = {
    **dict.fromkeys(_set(r"\MoveEqLeft \displaybreak"), (0, False)),
    **dict.fromkeys(_set(r"\phantom \hphantom \vphantom \color \vspace \footnote \noalign"), (1, False)),
    **dict.fromkeys(_set(r"\boxed \Aboxed \ensuremath \smash \lefteqn \shoveleft \shoveright \substack"), (0, True)),
    **dict.fromkeys(_set(r"\mathrel \mathbin \mathord \mathinner \mathopen \mathclose \mathclap"), (0, True)),
    **dict.fromkeys(_set(r"\underbrace \overbrace"), (0, True)),
    r"\textcolor": (1, True),
}
NUMBERED_ROWS = _set("align alignat flalign gather eqnarray IEEEeqnarray")
LAYOUTS = NUMBERED_ROWS | _set("equation multline displaymath dmath split aligned alignedat gathered multlined")
LAYOUTS |= {"subequations"}
WITH_COLUMNS = _set("alignat alignedat array IEEEeqnarray")
ARRAYS = _set("array matrix smallmatrix pmatrix psmallmatrix bmatrix bsmallmatrix Bmatrix vmatrix")
FROBENIUS = ("F", r"\mathrm{F}", r"\mathsf{F}", r"\mathcal{F}", r"\mathrm{Fro}", r"\mathrm{fro}", r"\mathrm{HS}")
FRACTIONS = {r"\frac", r"\dfrac", r"\tfrac", r"\cfrac", r"\mfrac", r"\nicefrac", r"\sfrac"}
BINOMIALS = {r"\binom", r"\dbinom", r"\tbinom"}

_SIGNS = r"""− - – - × \times · \cdot ⋅ \cdot ∙ \cdot ∗ * ÷ / ∕ / ≤ \leq ⩽ \leq ≥ \geq ⩾ \geq ≠ \neq ≻ \succ ≺ \prec
    ⪰ \succeq ≽ \succeq ⪯ \preceq ≼ \preceq ∈ \in ∼ \sim ≈ \approx ∝ \propto ≔ := ≜ := ≡ \equiv ∞ \infty ∂ \partial
    ∇ \nabla ∑ \sum ∏ \prod ∫ \int √ \sqrt ⊤ \top ‖ \| ∥ \| ∣ | ⟨ \langle ⟩ \rangle 〈 \langle 〉 \rangle ′ ' ’ '
    … \dots ⋯ \dots → \to ⇒ \Rightarrow ⇔ \iff ∀ \forall ⊗ \otimes ⊙ \odot ∘ \circ † \dagger ∧ \land
    ≝ := ≕ =: ⟹ \implies ⟺ \iff ⇐ \impliedby ⟸ \impliedby ∴ \therefore ∵ \because ⇏ \neg ⇍ \neg ⇎ \neg ∄ \neg ¬ \neg
    ∃ \exists ∨ \lor ← \gets • \bullet""".split()  # noqa: SIM905
UNICODE_SIGNS = dict(zip(_SIGNS[::2], _SIGNS[1::2], strict=True))


def has_relation(words: str) -> bool:
    """Whether a relation sign stands among words, which are not scanned."""
    pieces = (UNICODE_SIGNS.get(piece, piece) for piece in re.findall(r"\\[A-Za-z]+|\S", words))
    return any(LEXEMES.get(piece, ("",))[0] == "RELATION" for piece in pieces)


SPELLED_EXTREMA = ("max", "min", "sup", "inf", "argmax", "argmin")  # as typed without a backslash, over a subscript
