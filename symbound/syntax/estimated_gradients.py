"""∇ under a hat, a tilde or a bar. It names some estimate of a gradient, which obeys no rule of calculus."""

from collections.abc import Sequence

from symbound.syntax.lexemes import SCRIPTS, Lexeme, enclosed

_NABLA = r"\nabla"


def is_an_estimate(sign: str) -> bool:
    return sign.endswith(f"{{{_NABLA}}}")


def with_accented_signs(lexemes: Sequence[Lexeme]) -> list[Lexeme]:
    """The accent and ∇ as one sign. An accent over all of ∇f, before the point, goes to the ∇ alone."""
    result = list(lexemes)
    for k in reversed([k for k, one in enumerate(lexemes[:-3]) if one.kind == "ACCENT"]):
        sign, *rest = inside = enclosed(result, k + 1) or [result[k]]
        end = k + len(inside) + 3
        is_called = [one.text for one in result[end : end + 1]] == ["("]
        operands = [one.kind for one in rest if one.kind not in SCRIPTS]
        if sign.text == _NABLA and (not operands or (operands == ["NAME"] and is_called)):
            result[k:end] = [result[k]._replace(kind="OPERATOR", text=f"{result[k].text}{{{_NABLA}}}"), *rest]
    return result
