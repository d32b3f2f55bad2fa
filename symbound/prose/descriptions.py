"""Descriptions that hold further formulas, as in "f is convex and L-smooth" and "X is random with mean μ"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbound.prose.sentences import unmarked
from symbound.syntax.alphabet import is_capital
from symbound.syntax.lexemes import spell, split
from symbound.syntax.sentences import FORMULA, Display


class Description(NamedTuple):
    hypotheses: tuple[str, ...]  # as a user would write them
    is_loose: bool  # they leave out a condition, such as a domain, so a step can only follow from them


_WITH = r"with (?:an? |the )?(?:\w+ )?(?:parameter|constant|modulus) \$"
_LIPSCHITZ = r"lipschitz(?:ian|[ -]continuous)?"
_SMOOTH, _STRONG = r"{0} \text{{ is }} {1}\text{{-smooth}}", r"{0} \text{{ is }} {1}\text{{-strongly convex}}"
# What each part says of its subject {0}, with the formula {1} in it. The first that fits is taken.
_OF_FUNCTIONS = {
    rf"(?:has|with) (?:an? )?\$-{_LIPSCHITZ} gradients?": (_SMOOTH, r"{1} \geq 0"),
    rf"(?:has|with) (?:an? )?{_LIPSCHITZ} gradients? {_WITH}": (_SMOOTH, r"{1} \geq 0"),
    rf"(?:that )?its gradient is (?:\$-{_LIPSCHITZ}|{_LIPSCHITZ} {_WITH})": (_SMOOTH, r"{1} \geq 0"),
    rf"\$-(?:lipschitz[ -])?smooth|smooth {_WITH}": (_SMOOTH, r"{1} \geq 0"),
    rf"\$-strongly[ -]convex|strongly[ -]convex {_WITH}": (_STRONG, r"{1} \geq 0"),
    rf"\$-{_LIPSCHITZ}(?! (?:continuous )?(?:grad|hess|differentiable))|{_LIPSCHITZ} {_WITH}": (
        r"{0} \text{{ is }} {1}\text{{-Lipschitz}}",
        r"{1} \geq 0",
    ),
    r"(?:bounded (?:from )?below|lower[ -]bounded) by \$": (r"\forall u: {0}(u) \geq {1}",),
    r"bounded (?:from )?(?:below|above)|(?:lower|upper)[ -]bounded": ("",),
    r"(?:strictly )?convex": (r"{0} \text{{ is convex}}",),
    r"(?:strictly )?concave": (r"{0} \text{{ is concave}}",),
    r"(?:twice[ -])?(?:continuously )?differentiable": (r"{0} \text{{ is differentiable}}",),
}
_OF_RANDOM_VARIABLES = {
    r"(?:with|has|have) (?:an? |the )?(?:common |finite )?(?:mean|expectation|expected value) \$": (
        r"\mathbb{{E}}[{0}] = {1}",
    ),
    r"(?:(?:with|has|have) )?(?:common |finite )?variance \$": (r"\operatorname{{Var}}({0}) = {1}",),
    r"(?:with|has|have) (?:zero mean|mean zero)|zero-mean|centere?d": (r"\mathbb{{E}}[{0}] = 0",),
    r"(?:(?:with|has|have) )?(?:unit variance|variance one)": (r"\operatorname{{Var}}({0}) = 1",),
    r"standard (?:normal|gaussian)(?: gaussian)?": (r"\mathbb{{E}}[{0}] = 0", r"\operatorname{{Var}}({0}) = 1"),
    r"i\.?i\.?d\.?|independent,? (?:and )?identically distributed": (r"{0} \text{{ are i.i.d.}}",),
    r"(?:mutually |statistically |stochastically )?independent": (r"{0} \text{{ are independent}}",),
}
_OF_POINTS = {
    r"(?:an? |the |any )(?:unique |global )?(?:minimi[sz]er|minimum point) of \$": (
        r"\forall u: {1}({0}) \leq {1}(u)",
    ),
}
_OF_MATRICES = {
    r"(?:orthogonal|orthonormal)(?: matrix)?|(?:has|with) orthonormal columns": (r"{0}^\top {0} = I",),
}
_PARTS = [
    (re.compile(rf"(?:{words})(?![\w-])"), hypotheses, table is not _OF_FUNCTIONS)
    for table in (_OF_FUNCTIONS, _OF_RANDOM_VARIABLES, _OF_POINTS, _OF_MATRICES)
    for words, hypotheses in table.items()
]
_FILLER = re.compile(
    r"[ ,]+|(?:and|an?|is|be|also|both|smooth|continuous|proper|closed|bounded|real-valued|objective|loss|functions?"
    r"|random|variables?|samples?)(?![\w-])"
)
_VERB = re.compile(r",? (?:each |both |all |that |which )?(?:is|be|are|denotes?|(?=ha(?:s|ve) ))")
_A_FUNCTION = re.compile(r"\s*(?:be|is|denotes?) (?:an?|the) (?:[\w-]+ ){0,3}(?:function|map|mapping|loss)\b")
_LEARNED = re.compile(
    r"\s*(?:be|is|denotes?) (?:an?|the) (?:(?:empirical(?: risk)? minimi[sz]er|ERM|output of)\b"
    r"|[\w -]{0,30}\b(?:learn(?:ed|t)|trained|returned|chosen) (?:from|on|by)\b)"
)
_IN_A_REMARK = re.compile(r"\b(?:since|because|as) ((?:\\[A-Za-z]+|[A-Za-z])(?:_\w)?)( [A-Za-z\s-]+)(?=[).]|$)")
_ARTICLE = re.compile(r"\b(?:an?|any|every) ")
_NOUN = re.compile(r" (?:function|objective|loss) $")
_ENDS = re.compile(r"$|[.;:)]|(?:then|with(?! respect| high| prob)|where|such that|let|we|that|satisf\w+)\b")
_FOR_EACH = re.compile(r"for (?:all |every |each |any |(?=\$[.,]))\$")
_EVERY_MEMBER = re.compile(
    r"([ijktmz]|\\xi|\\zeta)(\\in ?(\[\w\]|\\math(cal|bb)\{\w\}|Z|\\Xi)"
    r"|(=|\\in\\\{)1,(2,)?\\dots,\w(\\\})?|\\geq[01]|>0)?"
)
_BOUNDED = re.compile(r"[<>]|\\[lg]eq|\\neq|\\in ?[(\[][^,]+,")
_ON_A_DOMAIN = re.compile(r"(?:on|over|in|with respect to|w\.r\.t)\b|\$")
_ANOTHER_NORM = re.compile(r"bregman|_\{?(1|\\infty)")
_DENIAL = re.compile(
    r"\b(?:not|or|nor|if|when|unless|only|given|conditional\w*"
    r"|in (?:each|every|its(?! (?:first|second) argument)|absolute|norm))\b"
)


def after_subject(subjects: Sequence[str], display: Display, following: Sequence[Display]) -> Iterator[Description]:
    """`following` are the formulas that come next."""
    words = " " + " ".join(unmarked(display.tail).split())
    if verb := _VERB.match(words) or (re.match("", words) if is_denoted(display) else None):
        found, end = _parts(words, verb.end(), following)
        is_whole = _ENDS.match(words, end) is not None or _is_for_each_member(words, end, following)
        may_be_limited = _ON_A_DOMAIN.match(words, end) or words[:end].endswith((", ", "and "))
        domain = following[words.count(FORMULA, 0, end) :][:1] if _ON_A_DOMAIN.match(words, end) else ()
        is_explicit = any(lexeme.text in ("[", "(") for one in domain for row in one.rows for lexeme in row.lexemes[:1])
        norm = " ".join([words[end : end + 60].partition(".")[0], *(row.source for one in domain for row in one.rows)])
        is_explicit |= words.startswith(("with respect", "w.r.t"), end) and _ANOTHER_NORM.search(norm) is not None
        if (is_whole or may_be_limited) and not is_explicit and not _DENIAL.match(words, end):
            yield from _stated(found, subjects, not is_whole)


def _is_for_each_member(words: str, end: int, following: Sequence[Display]) -> bool:
    """As "for all i ∈ [n]" and "for every z" say."""
    rest = following[words.count(FORMULA, 0, end) :]
    return bool(_FOR_EACH.match(words, end)) and any(_EVERY_MEMBER.fullmatch(text) for text in _first(rest))


def holds_on_a_range(words: str, following: Sequence[Display]) -> bool:
    """As in "is convex for all x > 0" and "is positive for η < 1". The words reach up to the next formula."""
    ranges = (text for text in _first(following) if _BOUNDED.search(text) and not _EVERY_MEMBER.fullmatch(text))
    return re.search(r"^[^.;]* for (all |every |each |any )?$", words) is not None and any(ranges)


def _first(formulas: Sequence[Display]) -> list[str]:
    return [spell(row.lexemes).rstrip(".,") for one in formulas[:1] for row in one.rows[:1]]


def in_a_remark(remark: str) -> Iterator[str]:
    """The hypotheses of words beside a row, such as "since x has zero mean"."""
    for match in _IN_A_REMARK.finditer(remark):
        words = match[2].lower().rstrip()
        found, end = _parts(words, verb.end(), ()) if (verb := _VERB.match(words)) else ([], 0)
        for description in _stated(found, [match[1]], True) if end == len(words) else ():
            yield from description.hypotheses


def is_called_a_function(tail: str) -> bool:
    return _A_FUNCTION.match(tail) is not None


def is_learned(tail: str) -> bool:
    return _LEARNED.match(tail) is not None


def is_denoted(display: Display) -> bool:
    """As in "denote by x a minimiser of f", which has no verb after its subject."""
    return unmarked(display.lead).endswith("denote by ")


def before_subject(subjects: Sequence[str], display: Display, preceding: Sequence[Display]) -> Iterator[Description]:
    """As in "an L-smooth function f". `preceding` are the formulas that come before."""
    words = " ".join(unmarked(display.lead).split()) + " "
    for article in list(_ARTICLE.finditer(words))[-1:] if _NOUN.search(words) else ():
        count = words.count(FORMULA, article.end())
        found, end = _parts(words, article.end(), preceding[len(preceding) - count :] if count else ())
        if end == len(words):
            yield from _stated(found, subjects, False)


_Part = tuple[Sequence[str], str, bool]  # the hypotheses, the formula for them, and whether they are loose


def _parts(words: str, start: int, formulas: Sequence[Display]) -> tuple[list[_Part], int]:
    """Those up to the first word that is not known, and where that stands."""
    found, waiting = list[_Part](), iter(formulas)
    while True:
        for pattern, hypotheses, is_loose in _PARTS:
            if match := pattern.match(words, start):
                if FORMULA in match[0] and not (value := _value(next(waiting, None))):
                    return found, start
                found.append((hypotheses, value if FORMULA in match[0] else "", is_loose))
                break
        else:
            if (match := _FILLER.match(words, start)) is None:
                return found, start
        start = match.end()


def _value(display: Display | None) -> str:
    """The L of `L` or of `L > 0`."""
    if display is None or not display.is_inline or len(display.rows) != 1:
        return ""
    first, *rest = split(display.rows[0].lexemes, "RELATION")
    is_one = first and not any(lexeme.kind == "SEPARATOR" for lexeme in first) and (not rest or first[0].kind == "NAME")
    return display.rows[0].formula(first).spelling if is_one else ""


def _stated(parts: Sequence[_Part], subjects: Sequence[str], is_limited: bool) -> Iterator[Description]:
    for hypotheses, value, is_loose in parts:
        if not hypotheses[0] or (hypotheses in _OF_MATRICES.values() and (subjects[1:] or not is_capital(subjects[0]))):
            continue
        if "are i" not in hypotheses[0] or all(subject.endswith("_{i}") for subject in subjects):
            stated = (_filled(hypothesis, subject, value) for subject in subjects for hypothesis in hypotheses)
            yield Description(tuple(dict.fromkeys(filter(None, stated))), is_loose or is_limited)
        elif len(subjects) == 2:
            yield Description((rf"{subjects[0]} \perp {subjects[1]}",), True)


def _filled(hypothesis: str, subject: str, value: str) -> str:
    """Of a gradient, only that it is Lipschitz is understood."""
    if subject.startswith(r"\nabla") and "{0}" in hypothesis:
        return _SMOOTH.format(subject.removeprefix(r"\nabla").strip(), value) if "-Lipschitz" in hypothesis else ""
    return hypothesis.format(subject, value)
