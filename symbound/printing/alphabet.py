"""The LaTeX commands that may stand in a name, with their Unicode. A command that is not here is shown as text."""


def _table(pairs: str) -> dict[str, str]:
    return {"\\" + pair[:-1]: pair[-1] for pair in pairs.split()}


LETTERS = _table(
    "alphaα betaβ gammaγ deltaδ epsilonϵ varepsilonε zetaζ etaη thetaθ varthetaϑ iotaι kappaκ varkappaϰ lambdaλ muμ "
    "nuν xiξ piπ varpiϖ rhoρ varrhoϱ sigmaσ varsigmaς tauτ upsilonυ phiϕ varphiφ chiχ psiψ omegaω GammaΓ DeltaΔ "
    "ThetaΘ LambdaΛ XiΞ PiΠ SigmaΣ UpsilonΥ PhiΦ PsiΨ OmegaΩ ellℓ hbarℏ imathı jmathȷ infty∞ partial∂ nabla∇ "
    "emptyset∅ alephℵ"
)
SIGNS = _table(
    "ast∗ star⋆ dagger† ddagger‡ prime′ top⊤ perp⊥ circ∘ bullet∙ cdot⋅ times× pm± mp∓ mid∣ parallel∥ |‖ setminus∖ "
    "cup∪ cap∩ in∈ notin∉ sim∼ leq≤ geq≥ neq≠ succ≻ succeq⪰ prec≺ preceq⪯ approx≈ equiv≡ propto∝ to→ leftarrow← "
    "Rightarrow⇒ Leftarrow⇐ Leftrightarrow⇔ mapsto↦ subset⊂ subseteq⊆ otimes⊗ oplus⊕ odot⊙ forall∀ exists∃ neg¬ "
    "wedge∧ vee∨ langle⟨ rangle⟩ lceil⌈ rceil⌉ lfloor⌊ rfloor⌋ ll≪ gg≫ ldots… cdots⋯ "
    "sum∑ prod∏ bigcup⋃ bigcap⋂ int∫ surd√ checkmark✓"
) | {r"\le": "≤", r"\ge": "≥", r"\ne": "≠", r"\Vert": "‖", r"\vert": "|", r"\{": "{", r"\}": "}"}
_FUNCTIONS = "min max sup inf lim sin cos tan arcsin arccos arctan sinh cosh tanh arg dim ker Pr log ln exp det"
_FUNCTIONS += " cot sec csc coth lg deg gcd limsup liminf Re Im"
FUNCTIONS = frozenset("\\" + name for name in _FUNCTIONS.split())
SPACES = frozenset([r"\,", r"\;", r"\!", r"\:", "\\ ", r"\quad", r"\qquad"])

# The combining character, and the one that MathML sets above the letter.
ACCENTS = {
    r"\hat": ("\u0302", "^"),
    r"\widehat": ("\u0302", "^"),
    r"\tilde": ("\u0303", "~"),
    r"\widetilde": ("\u0303", "~"),
    r"\bar": ("\u0304", "¯"),
    r"\overline": ("\u0305", "‾"),
    r"\underline": ("\u0332", "_"),
    r"\dot": ("\u0307", "˙"),
    r"\ddot": ("\u0308", "¨"),
    r"\check": ("\u030c", "ˇ"),
    r"\breve": ("\u0306", "˘"),
    r"\vec": ("\u20d7", "→"),
}
# The word by which Unicode names the letters of each font.
FONTS = {
    r"\mathbf": "BOLD",
    r"\boldsymbol": "BOLD ITALIC",
    r"\mathcal": "SCRIPT",
    r"\mathbb": "DOUBLE-STRUCK",
    r"\mathfrak": "FRAKTUR",
    r"\mathsf": "SANS-SERIF",
    r"\mathtt": "MONOSPACE",
    r"\mathit": "",
    r"\mathrm": "",
}
COMMANDS = {character: command for command, character in reversed((LETTERS | SIGNS).items())}

SUPERSCRIPTS = dict(zip("0123456789+−-()⊤ndkti", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾ᵀⁿᵈᵏᵗⁱ", strict=True))
SUBSCRIPTS = dict(zip("0123456789+−-=ijknmpt", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌ᵢⱼₖₙₘₚₜ", strict=True))
