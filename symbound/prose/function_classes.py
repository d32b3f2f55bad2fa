"""A hypothesis that puts a function in a class, such as "f is convex and L-smooth"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from symbound.function_classes import FunctionClass
from symbound.syntax.formulas import FOR_ALL, Formula, parse
from symbound.syntax.lexemes import Lexeme, is_word

_LONGEST = 120  # lexemes
_OTHER = "§"  # stands for a lexeme that is no letter
_WITH = r"with(?:constant|parameter|modulus)?(?P<after>.+)"
_LIPSCHITZ = "[Ll]ipschitz(?:-?continuous)?"
_PLAIN = {
    "continuous": FunctionClass.ANY,
    "(?:continuously)?differentiable": FunctionClass.DIFFERENTIABLE,
    "convex": FunctionClass.CONVEX,
    "concave": FunctionClass.CONCAVE,
    "non-?decreasing": FunctionClass.NONDECREASING,
    "non-?increasing": FunctionClass.NONINCREASING,
    "strictlyincreasing": FunctionClass.INCREASING,
    "strictlydecreasing": FunctionClass.DECREASING,
}
_MEASURED = {
    f"(?:{_LIPSCHITZ}-?)?smooth|{_LIPSCHITZ}gradients?": FunctionClass.SMOOTH,
    "strongly-?convex": FunctionClass.STRONGLY_CONVEX,
    "strongly-?concave": FunctionClass.STRONGLY_CONCAVE,
    _LIPSCHITZ: FunctionClass.LIPSCHITZ,
}


class Membership(NamedTuple):
    kind: FunctionClass
    constant: Formula | None = None
    order: int = 0  # of the derivative that is in the class


class Classified(NamedTuple):
    subject: Formula
    classes: tuple[Membership, ...]


def classes_in_words(hypothesis: Formula) -> Classified | None:
    if len(hypothesis.lexemes) > _LONGEST or not any(lexeme.kind == "PROSE" for lexeme in hypothesis.lexemes):
        return None
    pieces = [piece for lexeme in hypothesis.lexemes for piece in _pieces(lexeme)]
    text = "".join(letter for letter, _ in pieces)
    whole = re.fullmatch(r"(.+?)(?:is|are|has|have)(.+?)(?:functions?)?(?:,?(?:∀|for(?:all|each|every))[a-z])?", text)
    if not whole:
        return None

    def formula(start: int, end: int) -> Formula:
        return hypothesis.part([lexeme for _, lexemes in pieces[start:end] for lexeme in lexemes])

    subject, order = formula(*whole.span(1)), 0
    if subject.lexemes[:1] and subject.lexemes[0].text == r"\nabla":
        subject, order = hypothesis.part(subject.lexemes[1:]), 1
    classes, start = list[Membership](), whole.start(2)
    for joint in re.finditer(r"(?:,?and|,)(?:is|has)?|$", whole[2]):
        end = whole.start(2) + joint.start()
        if not (found := _class_of(text[start:end])):
            return None
        kind, (first, last) = found
        constant = formula(start + first, start + last) if last else None
        if order and kind is not FunctionClass.LIPSCHITZ:
            return None
        classes.append(Membership(FunctionClass.SMOOTH if order else kind, constant))
        classes += [Membership(kind, order=1)] * ("twice" in text[start:end])
        start = whole.start(2) + joint.end()
    return None if subject.fault else Classified(subject, tuple(classes))


def _class_of(words: str) -> tuple[FunctionClass, tuple[int, int]] | None:
    """The class, and where its constant stands."""
    for pattern, kind in _PLAIN.items():
        twice = "(?:twice-?)?" if kind is FunctionClass.DIFFERENTIABLE else ""
        if re.fullmatch(f"(?:an?)?{twice}{pattern}", words):
            return kind, (0, 0)
    for pattern, kind in _MEASURED.items():
        if match := re.fullmatch(f"(?:an?(?=[^-]))?(?:(?P<before>.+?)-(?:{pattern})|(?:{pattern}){_WITH})", words):
            side = "before" if match["before"] else "after"
            # A word is no constant, as in "non-smooth", and nor is C¹.
            return None if re.search(f"[A-Za-z]{{3}}|^C{_OTHER}$", match[side]) else (kind, match.span(side))
    return None


def _pieces(lexeme: Lexeme) -> Iterator[tuple[str, tuple[Lexeme, ...]]]:
    """One character for each letter or formula, with the lexemes that it would be as mathematics."""
    if lexeme.kind in ("PROSE", "AND") or (lexeme.kind == "NAME" and is_word(lexeme.text)):
        words = "and" if lexeme.kind == "AND" else lexeme.text.removeprefix(r"\mathrm")
        for piece in re.findall(r"\$[^$]+\$|\\[A-Za-z]+|\d+(?:\.\d+)?|[^\s{}~.]", words):
            is_letter = len(piece) == 1 and not piece.isdigit()
            yield piece if is_letter else _OTHER, parse(piece.strip("$")).lexemes or (lexeme.like("SEPARATOR", ","),)
    else:
        is_letter = lexeme.kind in ("NAME", "SIGN", "SEPARATOR") and len(lexeme.text) == 1
        yield "∀" if lexeme.text == FOR_ALL else lexeme.text if is_letter else _OTHER, (lexeme,)
