"""The prime as a transpose, in a display that shows this custom by a product such as X'X or (y − b)'A(y − b)."""

from collections.abc import Iterator, Sequence

from symbound.syntax.alphabet import core, is_capital
from symbound.syntax.lexemes import SCRIPTS, TRANSPOSES, Lexeme, descendants, spell

_FACTORS = ("NAME", "OPEN", "FRACTION")
_FUNCTIONS = ("f", "g", "h", "F", r"\ell", r"\phi", r"\varphi", r"\psi", r"\sigma")
_MAX_FACTOR = 60  # lexemes


def with_transposes(lexemes: list[Lexeme]) -> list[Lexeme]:
    """A prime that stands alone, as in k(x, x'), or on a function, is left as it is."""
    primes = [k for k, one in enumerate(lexemes) if k and one.kind == "PRIME"]
    if not primes or any(one.kind == "SUP" and spell(one.inner) in (*TRANSPOSES, "T") for one in descendants(lexemes)):
        return lexemes
    found = {k for k in primes if _may_transpose(lexemes, k)}
    if not any(_starts_a_quadratic_form(lexemes, k) for k in found):
        return lexemes
    return [
        one._replace(kind="SUP", text="^", inner=(one.like("MARK", r"\top"),)) if k in found else one
        for k, one in enumerate(lexemes)
    ]


def _start(lexemes: Sequence[Lexeme], end: int) -> int:
    """Of the name or the bracket that ends, with its scripts, before a position."""
    depth = 0
    for k in reversed(range(max(end - _MAX_FACTOR, 0), end)):
        depth += (lexemes[k].kind == "CLOSE") - (lexemes[k].kind == "OPEN")
        if depth <= 0 and lexemes[k].kind not in SCRIPTS:
            return k
    return end


def _factors(lexemes: Sequence[Lexeme], start: int) -> Iterator[Sequence[Lexeme]]:
    """Those that stand side by side from a position on, each without its powers."""
    depth = 0
    for k, one in enumerate(lexemes[start : start + 3 * _MAX_FACTOR], start):
        if not depth and one.kind not in (*_FACTORS, *SCRIPTS):
            return
        start = start if depth or one.kind in SCRIPTS else k
        depth += (one.kind == "OPEN") - (one.kind == "CLOSE")
        if not depth and one.kind != "SUP" and [after.kind for after in lexemes[k + 1 : k + 2]] != ["SUB"]:
            yield lexemes[start : k + 1]


def _may_transpose(lexemes: Sequence[Lexeme], k: int) -> bool:
    start = _start(lexemes, k)
    first, following = lexemes[start], [one.kind for one in lexemes[k + 1 : k + 2]]
    if "PRIME" in (lexemes[k - 1].kind, *following) or first.kind not in ("NAME", "OPEN"):
        return False
    if first.kind == "OPEN":
        return True
    if first.text in _FUNCTIONS and following == ["OPEN"]:
        return False
    is_before_a_factor = bool(following) and following[0] in _FACTORS
    is_after_a_factor = start > 0 and lexemes[start - 1].kind in ("NAME", "CLOSE", *SCRIPTS)
    return is_before_a_factor or is_after_a_factor or is_capital(first.text)


def _starts_a_quadratic_form(lexemes: Sequence[Lexeme], k: int) -> bool:
    """The primed factor comes again in its product, and a matrix stands in it or between. So y'y shows nothing."""
    primed = lexemes[_start(lexemes, k) : k]
    has_matrix = any(_is_matrix(one) for one in primed)
    for factor in _factors(lexemes, k + 1):
        if spell(factor) == spell(primed):
            return has_matrix
        has_matrix |= any(map(_is_matrix, factor))
    return False


def _is_matrix(lexeme: Lexeme) -> bool:
    return lexeme.kind == "NAME" and is_capital(lexeme.text) and core(lexeme.text) not in _FUNCTIONS
