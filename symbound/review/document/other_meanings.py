"""A letter that usually has one meaning withholds a verdict where the text describes it otherwise."""

import re
from collections.abc import Callable
from typing import NamedTuple

from symbound.elaborate.document.glossary import Entry
from symbound.kernel import terms as t
from symbound.kernel.terms import Term
from symbound.printing import name_text
from symbound.review.document.case import Case
from symbound.review.verdicts import withhold
from symbound.syntax.alphabet import core
from symbound.syntax.formulas import Formula
from symbound.syntax.lexemes import descendants
from symbound.verdict import Verdict

_OF_AN_IDENTITY = re.compile(
    r"[Ii]dentit|unit|eye|diag|array|delta|top|\^\{(T|-1)\}|\{T\}|^=.*I|matri(x|ces) of size|^=.*\\mathbf"
)
_OF_A_MEAN = re.compile(r"E|\\int|\\sum|[Ee]xpect|mean\b|averag|operator")
_OF_A_VALUE = re.compile(r"function|energy|loss|error|objective|matri(x|ces)")
_OF_AN_INDICATOR = re.compile(r"indicat|characteristic|Iverson|\b(1|one)\b|true|holds")
_FUNCTIONS = (*"fgh", r"\ell", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Psi", r"\sigma")
_WITH_SCRIPTS = r"(\\mathcal\{[A-Z]\}|\\Delta(?!_)|(?<![A-Za-z\\])[A-Z])(?:[_^]\{[^{}]*\})*"
_OF_A_BARRIER = re.compile(r"convex|infinit")
_TYPED = {
    "E": re.compile(r"(?<![A-Za-z{])(?<![a-z] )E\b"),
    r"\mathbf{E}": re.compile(r"bf ?\{?E"),
}  # and respelled as 𝔼


class _Meaning(NamedTuple):
    words: str
    letters: tuple[str, ...]
    is_read: Callable[[Term], bool]  # of a part of the claim
    is_against: Callable[[Entry, Formula], bool]


def _no_identity(entry: Entry, step: Formula) -> bool:
    """Iₙ may be an integral, an indicator or the Fisher information."""
    is_meant = "_" in entry.subject and entry.subject in step.mentions
    return is_meant and not _OF_AN_IDENTITY.search(entry.words or entry.formula)


def _no_mean(entry: Entry, step: Formula) -> bool:
    """E(w) may be an energy or an error, and a bold E a matrix."""
    argument = re.sub(r"^[^(\[]*[(\[]|[)\]]$", "", entry.subject)
    is_by_a_formula = argument in entry.letters and not (_OF_A_MEAN.search(entry.formula) or r"\sim" in entry.subject)
    is_in_words = _OF_A_VALUE.search(entry.words) and not _OF_A_MEAN.search(entry.words)
    is_in_the_step = "_" not in entry.subject or entry.subject in step.spelling
    return bool(is_by_a_formula or is_in_words and is_in_the_step or re.match(r":.*\\to", entry.formula))


def _no_indicator(entry: Entry, _: Formula) -> bool:
    """The χ of convex analysis is 0 or ∞."""
    words = entry.words
    return (
        bool(words) and "matri" not in words and bool(_OF_A_BARRIER.search(words) or not _OF_AN_INDICATOR.search(words))
    )


def _special(words: str, letters: tuple[str, ...], kind: str, in_words: str, in_a_formula: str) -> _Meaning:
    """A special function, whose letter a text may take for a function of its own."""

    def is_against(entry: Entry, _: Formula) -> bool:
        letter, bracket, argument = entry.subject.partition("(")
        if letter not in letters:
            return False
        if entry.words:
            return bool(bracket or letter != "B") and not re.search(in_words, entry.words, re.I)
        is_defined = bool(bracket) and set(argument[:-1].split(",")) <= entry.letters
        return is_defined and not re.search(in_a_formula, entry.formula)

    return _Meaning(words, letters, lambda part: t.kind(part) == kind, is_against)


_MEANINGS = (
    _special("the Gamma function", (r"\Gamma",), "gamma", r"gamma|euler|factorial", r"\\int|!|\\Gamma|\\prod"),
    _special("the digamma function", (r"\psi", r"\Psi"), "digamma", r"gamma|\bpsi\b", r"\\Gamma|\\[Pp]si|\\gamma"),
    _special("the Beta function", ("B",), "beta", r"beta", r"\\int|!|\\Gamma|B"),
    _special(
        "the normal law", (r"\Phi",), "erf", r"normal|gauss|c\.?d\.?f|cumulative|distribution|probit", r"\\int|erf|P"
    ),
    _Meaning("the identity", ("I",), lambda part: part.op == "identity", _no_identity),
    _Meaning("a mean", ("E", r"\mathbf{E}"), lambda part: t.kind(part) == "mean", _no_mean),
    _Meaning("an indicator", (r"\chi", r"\mathcal{I}", r"\mathbf{I}"), lambda x: t.kind(x) == "step", _no_indicator),
)


def letter_with_another_meaning(verdict: Verdict, case: Case) -> Verdict | None:
    step, parts = case.statement, list(t.subterms(*case.fact[1:]))
    written = {one.text for one in descendants(step.formula.lexemes)}
    written |= {letter for letter, typed in _TYPED.items() if typed.search(step.formula.written)}
    for meaning in _MEANINGS:
        letters = [letter for letter in meaning.letters if letter in written]
        for letter in letters if letters and any(map(meaning.is_read, parts)) else ():
            for entry in case.background.glossary.on(letter, step):
                if meaning.is_against(entry, step.formula):
                    subject = name_text(entry.subject)
                    return withhold(
                        verdict, f"it was read with {meaning.words}, but the text says otherwise of {subject}"
                    )
    return None


def function_as_a_factor(verdict: Verdict, case: Case) -> Verdict | None:
    """A φ that stands before several brackets and nowhere else is a function, whatever made a value of it before."""
    step = case.statement.formula
    products = (part for part in t.subterms(*case.fact[1:]) if part.op == "mul")
    factors = {one for part in products for one in t.subterms(*(x for x in part.args if x.op in ("symbol", "named")))}
    values = {part.data for part in factors & case.fact.free if part.op == "symbol"} - step.usage.bare
    for name in sorted(name for name in values if core(name) in _FUNCTIONS and step.spelling.count(f"{name}(") > 1):
        if name in case.reading.undeclared or not case.env.scope.is_declared(name):
            return withhold(verdict, f"it was read with {name_text(name)} as a factor, though it may be a function")
    return None


def operator_as_a_factor(verdict: Verdict, case: Case) -> Verdict | None:
    """V(s) = W(s) at one s does not give 𝒯V(s) = 𝒯W(s)."""
    step, formulas = case.statement, [one.formula for one in case.used]
    formulas += [one.statement.formula for one in case.env.behind(case.fact)]
    sides = (side for one in formulas if one.sides and verdict.certificate for side in one.sides[::2])
    for call in (side.spelling for side in sides if side.head and side.head.is_call):
        for letter in re.findall(rf"{_WITH_SCRIPTS} ?{re.escape(call)}", step.formula.spelling):
            is_called_one = any("operator" in entry.words for entry in case.background.glossary.on(letter, step))
            if is_called_one or letter.startswith((r"\mathcal", r"\Delta")):
                return withhold(
                    verdict, f"it was read with {name_text(letter)} as a factor, though it may act on a function"
                )
    return None
