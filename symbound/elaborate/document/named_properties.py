"""The properties that a step gives as its reason, as in "by convexity". The step may follow from them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbound.outline.statements import Statement
from symbound.prose.sentences import last_sentence, rest_of_sentence
from symbound.syntax.formulas import Formula, parse
from symbound.syntax.sentences import FORMULA

_FUNCTIONS = ("f", "F", r"\ell", "g", "h", r"\psi", r"\phi", r"\Phi", r"\mathcal{L}")
_OF_A_FUNCTION = re.compile(r"(?! of )| of (the|each) (loss|objective|cost|function)| of (?P<letter>\$|[a-z](?![a-z]))")
_DENIED = re.compile(r"\b(no|not|non|without|lack|fails?|weak(ly)?|quasi|relative|local|one-point|star)\b")


class _Property(NamedTuple):
    words: str
    adjective: str
    constants: tuple[str, ...] = ()


_PROPERTIES = (
    _Property(r"strong[ -]convexity", "strongly convex", (r"\mu", r"\alpha", r"\lambda", r"\sigma", "m")),
    _Property(r"(?<!strong[ -])convexity", "convex"),
    _Property(r"(?<!-)concavity", "concave"),
    _Property(r"smoothness|descent lemma", "smooth", ("L", r"\beta")),
)


def reason_of(at: Statement) -> str:
    """The words beside its row, or else those of the sentence that its display stands in."""
    row, display = at.link.row, at.display
    own = " ".join([at.link.reason, *(one.text for one in (*row.notes, row.intertext) if one)]).lower()
    return (
        own
        if len(own.split()) > 1 or len(own) > 8
        else f"{last_sentence(display.lead)} {rest_of_sentence(display.tail)}"
    )


def _is_of(function: str, noun: re.Match[str], at: Statement) -> bool:
    if (owner := _OF_A_FUNCTION.match(noun.string, noun.end())) is None:
        return False
    spoken_of = {name.partition("_")[0] for name in at.spoken_of}.intersection(_FUNCTIONS)
    letter = function.partition("_")[0]
    return spoken_of == {letter} if owner["letter"] == FORMULA else owner["letter"] in (None, letter.lower())


def named_properties(at: Statement, given: Sequence[Formula]) -> Iterator[Formula]:
    """Of its one function, with the one letter of the step that is usual for the constant."""
    step, words = at.formula, reason_of(at)
    functions = [name for name in step.mentions if name in step.usage.called and name.partition("_")[0] in _FUNCTIONS]
    if len(functions) != 1 or _DENIED.search(words):
        return
    for pattern, adjective, usual in _PROPERTIES:
        own = (one.written for one in given if one.spelling.startswith(functions[0]))
        is_given = any(adjective in text or "concave" in text for text in own)
        if is_given or not any(_is_of(functions[0], match, at) for match in re.finditer(rf"\b({pattern})\b", words)):
            continue
        constants = [name for name in step.mentions if name in usual]
        is_told = f"{FORMULA}-{adjective[:6]}" in words  # with a constant, which has to be that letter
        if not usual:
            yield parse(rf"{functions[0]} \text{{ is {adjective}}}")
        elif len(constants) == 1 and (not is_told or constants[0] in at.spoken_of):
            yield parse(rf"{functions[0]} \text{{ is }} {constants[0]}\text{{-{adjective}}}")
