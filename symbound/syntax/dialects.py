"""Signs that some authors type otherwise, where their place in a formula leaves one meaning."""

from collections.abc import Sequence
from itertools import takewhile

from symbound.syntax.alphabet import core
from symbound.syntax.lexemes import LAYOUT, SCRIPTS, Lexeme, enclosed, split, with_depths

_BEFORE_AN_OPERAND = ("SIGN", "RELATION", "OPEN", "JOIN", "OPERATOR", *LAYOUT)
_AFTER_AN_OPERAND = ("RELATION", "CLOSE", "JOIN", "STOP", "SEPARATOR", *LAYOUT)
_LONGEST_PRODUCT = 300  # lexemes
_PROBABILITY = r"\mathbb{P}"
_MAY_BE_PROBABILITIES = (r"\mathbf{P}", r"\mathcal{P}", r"\mathscr{P}", r"\mathsf{P}", r"\mathrm{Prob}")
_SPLIT_WORDS = {("V", "ar"): "Var", ("C", "ov"): "Cov", ("P", "r"): "Pr"}


def with_usual_signs(lexemes: list[Lexeme]) -> list[Lexeme]:
    texts = {one.text for one in lexemes}
    if {"<", ">", ","} <= texts:
        lexemes = _with_angle_brackets(lexemes)
    for sign, bar in ((r"\mid", "|"), (r"\|", r"\|")):
        lexemes = _with_bars(lexemes, sign, bar) if sign in texts else lexemes
    if not texts.isdisjoint(_MAY_BE_PROBABILITIES) and texts.isdisjoint((_PROBABILITY, r"\Pr")):
        lexemes = _with_probabilities(lexemes)
    if r"\mathcal{K}" in texts:
        lexemes = [_as_a_divergence(lexemes, k) for k in range(len(lexemes))]
    return _with_whole_words(lexemes) if any(text.startswith(r"\mathbb") for text in texts) else lexemes


def _starts_an_operand(lexemes: Sequence[Lexeme], k: int) -> bool:
    return k == 0 or lexemes[k - 1].kind in _BEFORE_AN_OPERAND


def _with_angle_brackets(lexemes: list[Lexeme]) -> list[Lexeme]:
    """<a, b> is an inner product if one of its signs has nothing to compare, as neither has in 0 < a, b > 1."""
    pairs = [(k, end) for k, one in enumerate(lexemes) if one.text == "<" and (end := _closer(lexemes, k))]

    def is_sure(start: int, end: int) -> bool:
        before, after = lexemes[max(start - 1, 0) : start], lexemes[end + 1 : end + 2]
        has_no_left = _starts_an_operand(lexemes, start) and not (before and before[0].kind in LAYOUT)
        return has_no_left or all(one.kind in (*_AFTER_AN_OPERAND, "SUP") or one.text == "+" for one in after)

    result = list(lexemes)
    for start, end in pairs if any(is_sure(*pair) for pair in pairs) else ():
        result[start] = lexemes[start]._replace(kind="OPEN", text=r"\langle")
        result[end] = lexemes[end]._replace(kind="CLOSE", text=r"\rangle")
    return result


def _closer(lexemes: Sequence[Lexeme], start: int) -> int | None:
    """The > that follows a < after just one comma, within the same brackets."""
    commas = 0
    for k, (one, depth) in enumerate(with_depths(lexemes[start + 1 : start + _LONGEST_PRODUCT], 1), start + 1):
        if depth == 0 or (depth == 1 and one.kind in ("RELATION", "PROSE", "LOGIC", *LAYOUT)):
            return k if one.text == ">" and commas == 1 else None
        commas += depth == 1 and one.text == ","
    return None


def _with_bars(lexemes: list[Lexeme], sign: str, bar: str) -> list[Lexeme]:
    r"""`\mid` and `\parallel` are bars in a formula in which one of them has nothing before it to separate."""
    own = {k for k, one in enumerate(lexemes) if one.is_("SEPARATOR", sign)}
    opens = (k for k in own if _starts_an_operand(lexemes, k) and not (k and lexemes[k - 1].text in (r"\cdot", "*")))
    if len(own) < 2 or next(opens, None) is None:
        return lexemes
    return [one._replace(kind="BAR", text=bar) if k in own else one for k, one in enumerate(lexemes)]


def _arguments(lexemes: Sequence[Lexeme], k: int) -> list[Lexeme]:
    """What stands in the bracket after a name and its scripts."""
    start = k + 1 + sum(1 for _ in takewhile(lambda one: one.kind in SCRIPTS, lexemes[k + 1 :]))
    return enclosed(lexemes, start) if start < len(lexemes) and lexemes[start].kind == "OPEN" else []


def _with_probabilities(lexemes: list[Lexeme]) -> list[Lexeme]:
    """A P in any font is one, if it stands before a relation and never as a value."""
    uses = [(one.text, _arguments(lexemes, k)) for k, one in enumerate(lexemes) if one.text in _MAY_BE_PROBABILITIES]
    has_an_event = any(one.kind == "RELATION" for _, inside in uses for one in inside)
    if not has_an_event or len({letter for letter, _ in uses}) > 1 or not all(inside for _, inside in uses):
        return lexemes
    return [one._replace(text=_PROBABILITY) if one.text in _MAY_BE_PROBABILITIES else one for one in lexemes]


def _as_a_divergence(lexemes: Sequence[Lexeme], k: int) -> Lexeme:
    """𝒦(ρ, π) is the Kullback–Leibler divergence, where one of the two is named as a prior or a posterior is."""
    members = split(_arguments(lexemes, k), "SEPARATOR") if lexemes[k].text == r"\mathcal{K}" else []
    are_laws = len(members) == 2 and any(one and core(one[0].text) in (r"\rho", r"\pi") for one in members)
    return lexemes[k]._replace(text=r"\mathrm{KL}") if are_laws and lexemes[k + 1].kind == "OPEN" else lexemes[k]


def _with_whole_words(lexemes: Sequence[Lexeme]) -> list[Lexeme]:
    """𝕍ar, with only its capital in that font."""
    result: list[Lexeme] = []
    for one in lexemes:
        first = result[-1] if result and result[-1].text.startswith(r"\mathbb") else None
        word = _SPLIT_WORDS.get((core(first.text), core(one.text))) if first and r"\mathrm" in one.text else None
        if first and word:
            result[-1] = first._replace(text=rf"\mathrm{{{word}}}", span=first.span._replace(end=one.span.end))
        else:
            result.append(one)
    return result
