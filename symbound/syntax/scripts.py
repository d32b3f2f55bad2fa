"""What a superscript holds: primes, a label, a transpose, a power, or two of them."""

import re

from symbound.syntax.lexemes import TRANSPOSES, Lexeme, Span, is_word, split

_BEFORE_A_TRANSPOSE = re.compile(r"[0-9]|[tkn]([+-][0-9])?|-?(1/2|\\frac\{1\}\{2\})")


def superscripts(inner: list[Lexeme], span: Span) -> list[Lexeme]:
    def raised(kind: str, *parts: Lexeme) -> Lexeme:
        return Lexeme(kind, "^", span, 0, parts)

    scripts = []
    while inner and inner[0].kind == "PRIME":
        scripts.append(inner.pop(0))
    if inner and inner[0].text in ("*", r"\star", r"\dagger"):
        scripts.append(raised("LABEL", Lexeme("MARK", r"\dagger" if inner.pop(0).kind == "MARK" else "*", span)))
    elif cut := _cut([lexeme.text for lexeme in inner]):
        return [*scripts, raised("SUP", *inner[:cut]), raised("SUP", *inner[cut:])]
    inner = [one.like("RELATION", r"\perp") if one.text == r"\bot" else one for one in inner]
    is_label = all(lexeme.kind == "SIGN" or lexeme.text in (r"\perp", r"\circ") for lexeme in inner)
    is_label |= len(inner) == 1 and is_word(inner[0].text)
    is_label |= len(split(inner, "SEPARATOR", ",")) > 1 or [lexeme.text for lexeme in inner[:2]] == ["+", "/"]
    return [*scripts, raised("LABEL" if is_label else "SUP", *inner)] if inner else scripts


def _cut(texts: list[str]) -> int:
    """Where a superscript that holds a transpose and more, as in A^{-1 T} and x^{t ⊤}, is cut in two; or 0."""
    if len(texts) > 3 and texts[0] + texts[-2] == "()" and texts[-1] in (*TRANSPOSES, "T"):
        return -1
    if texts[1:] and texts[-1] in TRANSPOSES and _BEFORE_A_TRANSPOSE.fullmatch("".join(texts[:-1])):
        return -1
    if texts[:1] and texts[0] in TRANSPOSES and (texts[1:] in (["-", "1"], ["2"]) or texts[1:] == texts[:1]):
        return 1
    return -1 if texts == ["-", "1", "T"] or texts[:-1] in (["-", "1"], ["2"]) and texts[-1] in TRANSPOSES else 0
