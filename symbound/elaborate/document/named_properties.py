"""The properties that a step gives as its reason, as in "by convexity". The step may follow from them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbound.outline.statements import Statement
from symbound.prose.sentences import last_sentence, rest_of_sentence
from symbound.syntax.formulas import Formula, parse

_FUNCTIONS = ("f", "F", r"\ell", "g", "h", r"\psi", r"\phi", r"\Phi", r"\mathcal{L}")
_OF_SOMETHING_ELSE = r"(?! of (?!\$|[a-z](?![a-z])|(the|each) (loss|objective|cost|function)))"
_DENIED = re.compile(r"\b(no|not|non|without|lack|fails?|weak(ly)?|quasi|relative|local|one-point|star)\b")


class _Property(NamedTuple):
    words: str
    adjective: str
    constants: tuple[str, ...] = ()


_PROPERTIES = (
    _Property(r"strong(ly)?[ -]convex(ity)?", "strongly convex", (r"\mu", r"\alpha", r"\lambda", r"\sigma", "m")),
    _Property(r"(?<!strong[ -])(?<!strongly[ -])convex(ity)?(?! (set|comb|hull|conj))", "convex"),
    _Property(r"concav(e|ity)", "concave"),
    _Property(r"smooth(ness)?|descent lemma", "smooth", ("L", r"\beta")),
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


def named_properties(at: Statement, given: Sequence[Formula]) -> Iterator[Formula]:
    """Of its one function, with the one letter of the step that is usual for the constant."""
    step, words = at.formula, reason_of(at)
    functions = [name for name in step.mentions if name in step.usage.called and name.partition("_")[0] in _FUNCTIONS]
    if len(functions) != 1 or _DENIED.search(words):
        return
    for pattern, adjective, usual in _PROPERTIES:
        is_given = any(one.spelling.startswith(functions[0]) and adjective in one.written for one in given)
        if is_given or not re.search(rf"\b({pattern})\b{_OF_SOMETHING_ELSE}", words):
            continue
        constants = [name for name in step.mentions if name in usual]
        if not usual:
            yield parse(rf"{functions[0]} \text{{ is {adjective}}}")
        elif len(constants) == 1:
            yield parse(rf"{functions[0]} \text{{ is }} {constants[0]}\text{{-{adjective}}}")
