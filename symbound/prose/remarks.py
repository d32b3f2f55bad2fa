"""What the words in a row say. Only those listed here are understood, and any others are cause for doubt."""

import re
from enum import Enum, auto
from typing import Literal

from symbound.syntax.vocabulary import has_relation

# What ties a clause to the one before. "and" may carry a condition on, and "so" never does.
Joint = Literal["", "and", "so", "implies", "iff", "if", "where", "not", "unclear"]

_EACH = "(all|any|every|each)"
_CONJUNCTIONS: dict[Joint, str] = {
    "iff": "if and only if|iff|(or,? )?equivalently",
    "where": "where|with",
    "if": rf"if|for( {_EACH})?|when|whenever|(provided|given|assuming)( that)?|(as|so) long as|at|on",
    "and": "and",
    "so": r"(and )?(so|thus|hence|therefore)|so that|then|but|while|i\.e|that is",
    "implies": "implies( that)?",
}
_NEGATION = re.compile(r"\b(not|no|never|nor|neither|cannot|false|wrong|incorrect|fails?)\b|n't\b")
_LOGIC = re.compile(
    r"\b(if|iff|for|forall|when|whenever|where|wherever|with|without|provided|providing|given|assum(e|es|ing)"
    r"|suppos(e|ing)|unless|except|only|or|either|else|otherwise|some|exists?|such|subject|s\.? ?t|long as|up to"
    r"|at|on|in case|under|almost|modulo|mod|eventually|approx\w*|a\.[se]|w\.(h\.)?p)\b"
)
_CAUSE = r"(by|since|because|because of|using|from|see|cf|via|due to|recall\w*|as)\b"
_OPERATION = re.compile(
    r"\b(\w{3,}ing|rules?|lemma|theorem|corollary|proposition|identity|inequality|definition|def|propert(y|ies)|formula"
    r"|eqn?|eqref|ref|equation|step|law|trick|algebra|\w*linearity|cyclic\w*|(associativ|distributiv)\w+|trace"
    r"|expand|expansion|simplify|rearrange|substitut\w+|factor\w*|cancel|collect|multiply|divide|transpose)\b"
)
_CITATION = re.compile(r"[\W\d]*+([a-z]|[ivx]+)?[\W\d]*+|\W*+([A-Z][\w']++\W*+)++")  # (3), (a) or (Jensen)
_NAMES = r"(\\[A-Za-z]+ ?|[A-Za-z])(\{? ?\\?[A-Za-z]+\})?'?( ?, ?(\\[A-Za-z]+|[A-Za-z])'?)*"
_FOR_EACH = re.compile(
    rf"\(? ?(\\forall|∀|for {_EACH}) ?(?P<names>{_NAMES})( ?(\\in|∈) ?(\\mathbb ?R|ℝ)( ?\^[\w\\ ]+)?)? ?\)?"
)
_CONSTRAINT = re.compile(r"s\.? ?t\b|subject to|such that")
_SUBJECT_TO = re.compile(r"subject\W{1,3}to|\bs\.\W{0,2}t\.|\\st\b")
_MARKUP = re.compile(
    r"\\(text[a-z]*|mathrm|mbox|hbox|emph|q?quad|small|tiny|(footnote|script|normal)size)\b|\\[ ,;]|[{}$~&]"
)
_OMISSION = re.compile(r"\\to\b|\\rightarrow|→|\b(neglect|ignor|dropp|omitt|discard|truncat)")


class Remark(Enum):
    """What the words after a formula do to it."""

    HARMLESS = auto()  # a reason, or "for all x"
    UNKNOWN = auto()  # perhaps a caption, and perhaps a condition
    RESTRICTS = auto()


def plain(text: str) -> str:
    """Text without its markup."""
    return " ".join(_MARKUP.sub(" ", text).split())


def conjunction(text: str) -> Joint | None:
    """None for words that join nothing, such as a name or a reason."""
    words = plain(text).strip("(),.:; ").lower()
    for joint, pattern in _CONJUNCTIONS.items():
        if re.fullmatch(pattern, words):
            return joint
    if weigh(words) is not Remark.RESTRICTS:
        return None
    return "not" if _NEGATION.search(words) else "unclear"


def is_prose(text: str) -> bool:
    r"""Whether text is more than a name such as \text{Var}."""
    words = plain(text)
    return bool(re.search(r"[ (:]", words) or re.fullmatch(_CAUSE, words.lower()) or conjunction(text))


def gives_a_cause(text: str) -> bool:
    return re.match(rf"\W*{_CAUSE}", text.lower()) is not None


def for_each(remark: str) -> list[str]:
    """The letters of a remark that says "for all x, y", with no set but the whole space."""
    match = _FOR_EACH.fullmatch(remark)
    return [name.strip() for name in match["names"].split(",")] if match else []


def weigh(remark: str) -> Remark:
    if for_each(remark):
        return Remark.HARMLESS
    words = remark.lower()
    is_reason = gives_a_cause(words) or _OPERATION.search(words) is not None
    logic = {match[0] for match in _LOGIC.finditer(words)} - (
        {"for", "with", "on", "at", "under"} if is_reason else set()
    )
    if logic or _LOGIC.match(words.lstrip("([ ")) or _NEGATION.search(words) or "∀" in words or "∃" in words:
        return Remark.RESTRICTS
    if has_relation(remark) and not is_reason:
        return Remark.RESTRICTS
    if _OMISSION.search(words):
        return Remark.UNKNOWN
    return Remark.HARMLESS if is_reason or _CITATION.fullmatch(remark) else Remark.UNKNOWN


def is_constant_term(name: str) -> bool:
    return re.fullmatch(r"\\mathrm\{(const|constants?|cst)\.?\}(_.*)?", name, re.IGNORECASE) is not None


def starts_constraint(text: str) -> bool:
    return _CONSTRAINT.match(plain(text)) is not None


def is_program(text: str) -> bool:
    """Whether a row is part of an optimisation problem, whose relations are constraints."""
    return _SUBJECT_TO.search(text) is not None
