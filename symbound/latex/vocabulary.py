"""The commands and characters that the lexer knows, each with its kind and its one spelling."""

import re


def _each(kind: str, spellings: str, text: str | None = None) -> dict[str, tuple[str, str]]:
    return {spelling: (kind, text or spelling) for spelling in spellings.split()}


# Functions of which only the name is known.
OPAQUE_FUNCTIONS = r"""\sin \cos \tan \cot \sec \csc \sinh \cosh \tanh \coth \arcsin \arccos \arctan \lg \dim \deg \gcd
    \arg \Pr \Re \Im"""
# Operators that bind the variable in their subscript, and of which nothing else is known.
OPAQUE_BINDERS = r"\prod \lim \limsup \liminf \max \min \sup \inf \argmax \argmin"

TOKENS = {
    **_each("SIGN", "+ -"),
    **_each("JOIN", r"\cdot \cdotp", r"\cdot"),
    **_each("JOIN", r"* \ast", "*"),
    **_each("JOIN", r"\times \otimes \odot \circ \oslash \star \cup \cap \setminus"),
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
    **_each("RELATION", r":= \coloneqq \coloneq \triangleq \defeq", ":="),
    **_each("RELATION", r"=: \eqqcolon", "=:"),
    **_each("RELATION", r"\indep \Perp", r"\perp"),
    **_each("RELATION", r"\to \rightarrow \longrightarrow", r"\to"),
    **_each("RELATION", r"\approx \simeq \cong \propto \ll \gg \lesssim \gtrsim \asymp \doteq \mapsto \notin"),
    **_each("RELATION", r"\subset \subseteq \leftarrow \gets \perp"),
    **_each("LOGIC", r"\Rightarrow \implies \Longrightarrow \Leftrightarrow \iff \Longleftrightarrow \Leftarrow"),
    **_each("LOGIC", r"\forall \exists \lor \vee \neg"),
    **_each("AND", r"\land \wedge"),
    **_each("MARK", r"\top \intercal", r"\top"),
    **_each("MARK", r"\dots \ldots \cdots \dotsc \dotsb ...", r"\dots"),
    **_each("MARK", r"\infty \dagger"),
    **_each("MARK", r"\emptyset \varnothing", r"\emptyset"),
    **_each("OPERATOR", r"\log \ln"),
    **_each("OPERATOR", r"\tr \Tr \trace", r"\tr"),
    **_each("OPERATOR", rf"\exp \det \sum \partial \nabla {OPAQUE_FUNCTIONS} {OPAQUE_BINDERS}"),
    **_each("PRIME", r"' \prime", "'"),
    "!": ("BANG", "!"),
    ".": ("STOP", "."),
    r"\int": ("INTEGRAL", r"\int"),
}

# Upright words that are operators.
WORDS = {
    **{command[1:]: command for command in f"{OPAQUE_FUNCTIONS} {OPAQUE_BINDERS}".split()},
    **dict.fromkeys(("tr", "Tr", "TR", "trace", "Trace"), r"\tr"),
    **{"det": r"\det", "Det": r"\det", "log": r"\log", "ln": r"\ln", "exp": r"\exp"},
}
# Words that people type with no backslash: before a bracket, and before any operand.
BARE_WORD = re.compile(r"[Tt]r|[Tt]race|det|logdet|log|ln|exp|(?:sin|cos|tan)h?|max|min|diag|rank|[Vv]ar|[Cc]ov|KL|Pr")
BARE_OPERATOR = re.compile(r"[Tt]r|det|logdet|log|ln|exp")
BARE_COMMANDS = {"sqrt": r"\sqrt", "abs": r"\abs"}
PROSE = re.compile(
    r"for|if|iff|where|with|when|or|otherwise|s\.t\.|let|is|are|then|since|thus|hence|so|i\.e\."
    r"|unless|whenever|provided|except|not|else|only|given|while|until|assuming|implies",
    re.I,
)
# Macros that so many authors define alike that they are read with no definition.
CUSTOMARY = {
    **dict.fromkeys((r"\R", r"\RR", r"\Reals", r"\reals"), r"\mathbb{R}"),
    **dict.fromkeys((r"\E", r"\EE"), r"\mathbb{E}"),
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
SIZED = re.compile(r"\\(left|right|middle|[bB]igg?[lrm]?)")
THIN_SPACES = {r"\,", r"\;", r"\:", r"\>", "\\ ", "~", r"\thinspace", r"\enspace", r"\medspace", r"\thickspace"}
WIDE_SPACES = {r"\quad", r"\qquad", r"\\", r"\hfill"}
WIDE_LENGTH = re.compile(r"\*?\{(?:[1-9][\d.]*(?:em|cm|in)|0?\.[3-9]\d*(?:cm|in)|[1-9]\d[\d.]*(?:pt|mm))")
IGNORED = {"&", "$", r"\!", r"\limits", r"\nolimits", r"\nonumber", r"\notag", r"\displaystyle", r"\textstyle"}
IGNORED |= {r"\scriptstyle", r"\scriptscriptstyle", r"\allowbreak", r"\mathstrut", r"\strut", r"\qedhere", r"\(", r"\)"}
IGNORED |= {r"\[", r"\]"}
IGNORED_WITH_ARGUMENT = {r"\label", r"\tag", r"\phantom", r"\hphantom", r"\vphantom", r"\hspace", r"\color"}
TRANSPARENT = {r"\boxed", r"\ensuremath", r"\smash", r"\mathrel", r"\mathbin", r"\mathord", r"\mathclap", r"\substack"}
TRANSPARENT |= {r"\mathinner", r"\mathopen", r"\mathclose", r"\lefteqn"}
LAYOUTS = ("equation", "align", "aligned", "split", "gather", "gathered", "multline", "eqnarray")
FROBENIUS = ("F", r"\mathrm{F}", r"\mathsf{F}", r"\mathcal{F}", r"\mathrm{Fro}", r"\mathrm{fro}", r"\mathrm{HS}")
FRACTIONS = {r"\frac", r"\dfrac", r"\tfrac", r"\cfrac", r"\nicefrac", r"\sfrac"}
BINOMIALS = {r"\binom", r"\dbinom", r"\tbinom"}

_SIGNS = r"""− - – - × \times · \cdot ⋅ \cdot ∙ \cdot ∗ * ÷ / ∕ / ≤ \leq ⩽ \leq ≥ \geq ⩾ \geq ≠ \neq ≻ \succ ≺ \prec
    ⪰ \succeq ≽ \succeq ⪯ \preceq ≼ \preceq ∈ \in ∼ \sim ≈ \approx ∝ \propto ≔ := ≜ := ≡ \equiv ∞ \infty ∂ \partial
    ∇ \nabla ∑ \sum ∏ \prod ∫ \int √ \sqrt ⊤ \top ‖ \| ∥ \| ∣ | ⟨ \langle ⟩ \rangle 〈 \langle 〉 \rangle ′ ' ’ '
    … \dots ⋯ \dots → \to ⇒ \Rightarrow ⇔ \iff ∀ \forall ⊗ \otimes ⊙ \odot ∘ \circ † \dagger ∧ \land""".split()  # noqa: SIM905
UNICODE_SIGNS = dict(zip(_SIGNS[::2], _SIGNS[1::2], strict=True))
