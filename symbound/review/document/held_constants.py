"""A letter on both sides of a mean is presumed to be constant. Where the document says otherwise, no proof counts."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from symbound.dependence.graph import By, Tie
from symbound.elaborate.document.ties import spellings
from symbound.kernel import terms as t
from symbound.kernel.terms import Term
from symbound.outline.statements import Placed, Statement
from symbound.printing import name_text
from symbound.prose.caveats import total_mean
from symbound.prose.cues import Cue
from symbound.prose.topics import Topic
from symbound.review.constants import presumed_letters
from symbound.review.document.case import Case
from symbound.review.verdicts import withhold
from symbound.syntax.indices import timed
from symbound.syntax.operators import HOLE
from symbound.verdict import Verdict

_AT_A_DRAW = re.compile(r"_\{([A-Z]_)\{")
_OF_A_BANDIT = re.compile(r"\\mu[_^]\{(\*|\\star)\}")
_OF_ITERATES = re.compile(r":?=.*\\\|.*(?<![A-Za-z])([xwg]|\\theta)\}?_\{[tks]\}")
_AVERAGED = re.compile(r"E\}|\\operatorname\{Var|\\sup|ess")
_AN_ITERATE = re.compile(r"(is|be|denotes?) (an?|the) ([\w-]+ ){0,2}iterate\b")
_OVER = re.compile(r"\\mathbb\{E\}_\{(\\[a-z]+(?:\{\w\})?|[A-Za-z])(?: ?\\sim|\})")  # the variable of a mean


def held_constant(verdict: Verdict, case: Case) -> Verdict | None:
    means = [part for part in t.subterms(*case.fact[1:]) if t.kind(part) == "mean"] if verdict.certificate else []
    held = list(presumed_letters(verdict.premises)) if means else []
    plain = [mean.args[0] for mean in means if len(mean.args) == 1]
    held += [(part,) for part in t.subterms(*plain) if part.op == "dimension" or _is_a_free_index(part, case)]
    averaged = {_name(part) for part in t.subterms(*(mean.args[0] for mean in means)) if part.op in ("symbol", "item")}
    laws = (law.args[0].data for mean in means for law in mean.args[1:] if t.kind(law) == "law")
    averaged |= {match[1] for law in laws if (match := _OVER.match(str(law)))}
    averaged |= {match[1] for part in t.subterms(*means) if (match := _AT_A_DRAW.search(str(part.data)))}
    averaged = set(spellings(averaged - {_name(letter) for letter, *_ in held}))
    topics = case.background.context.topics(case.statement) if held else ()
    for letter, *given in held:
        if not given and _OF_A_BANDIT.match(letter.data) and Topic.BAYESIAN in topics:
            return withhold(verdict, f"it was read with {name_text(letter.data)} constant, but the text has a prior")
        if not given and (subject := _of_the_iterates(letter, case)):
            return withhold(verdict, f"it was read with {subject} constant, but the text gives it by the iterates")
        is_a_size = letter.op == "symbol" and f"|{letter.data[1:-1]}|" == letter.data  # as |X| is, of the X in the mean
        own = [case.statement] if is_a_size and letter.data[1:-1] in averaged else []
        if place := next(chain(own, _movers(_name(letter), bool(given), averaged, case)), None):
            name = name_text(letter.data)
            return withhold(
                verdict, f"it was read with {name} constant under the mean, but {place.name} says otherwise"
            )
    return None


def _of_the_iterates(letter: Term, case: Case) -> str:
    """Its name, if it is called an iterate, or is given as D = maxₜ ‖xₜ − x*‖ and AdaGrad's step size are."""
    entries = case.background.glossary.on(letter.data, case.statement) if letter.op == "symbol" else []
    for entry in (entry for entry in entries[-1:] if entry.subject == letter.data):
        is_given = _OF_ITERATES.match(entry.formula) and not _AVERAGED.search(entry.formula)
        if is_given or _AN_ITERATE.match(entry.words):
            return name_text(letter.data)
    return ""


def held_iterate(verdict: Verdict, case: Case) -> Verdict | None:
    """An iterate that leaves a mean is random, so the step holds only for a mean that is conditional on it."""
    if not (found := _held_iterate(verdict, case)):
        return None
    words = total_mean(case.statement.display.lead, case.statement.link.reason)
    if case.is_folded and not words:
        return None
    why = f"the text says “{words}”" if words else f"{found[1].name} makes it an iterate"
    return withhold(verdict, f"it was read with {found[0]} constant under the mean, but {why}")


def as_a_conditional_mean(proof: Verdict, case: Case) -> Verdict:
    if not (found := _held_iterate(proof, case)):
        return proof
    custom = f"the use of a mean that is conditional on {found[0]} in {case.statement.name}"
    return replace(proof, follows_from=(*proof.follows_from, custom))


def _held_iterate(verdict: Verdict, case: Case) -> tuple[str, Placed] | None:
    """Its name, and the update that gives it."""
    held = [letter for letter, *given in presumed_letters(verdict.premises) if not given] if verdict.certificate else []
    means = [part for part in t.subterms(*case.fact[1:]) if t.kind(part) == "mean"] if held else []
    inside = {part.data for part in t.subterms(*means) if part.op == "symbol"}
    drawn = spellings(inside - {letter.data for letter in held})
    for letter in (one for one in held if one.data in inside and (time := timed(one.data)) and time[1].letter):
        family = letter.data.partition("_")[0] + "_"
        for tie, _ in case.background.ties.ties(family, case.statement):
            if tie.by is By.FORMULA and tie.statement and family in tie.sources and tie.sources & drawn - {family}:
                return name_text(letter.data), tie.statement
    return None


def _is_a_free_index(part: Term, case: Case) -> bool:
    return part.op == "index" and part in case.fact.free


def _name(letter: Term) -> str:
    """x₀ has a name of its own, since it does not move with the updates."""
    if letter.op == "item" and letter.args and (place := t.literal(letter.args[0])) is not None:
        return f"{letter.data}_{{{place}}}"
    return letter.data.rstrip().removesuffix(f"{{{HOLE}}}") + "_" * (letter.op == "item")


def _is_a_later_choice(place: Placed | None, at: Statement) -> bool:
    """As in "The best choice is λ = t/σ²", after a bound for any λ."""
    is_later = place is not None and place.display.sentence > at.display.sentence + 1
    return is_later and isinstance(place, Statement) and place.cue not in (Cue.WHERE, Cue.DEFINE)


def _movers(name: str, is_conditional: bool, averaged: set[str], case: Case) -> Iterator[Placed]:
    """Where the document makes a letter random, or gives it by a formula in what the mean runs over."""
    stated, at = case.background.ties, case.statement

    def ties(letter: str) -> Iterator[Tie]:
        formulas = (tie for tie, is_firm in stated.ties(letter, at) if is_firm and tie.by is By.FORMULA)
        return (tie for tie in formulas if not _is_a_later_choice(tie.statement, at))

    related = name.partition("_")[2][1:-1] or name.removesuffix("_")  # the A of μ_A, or the vector μ of the μₐ
    for own in () if is_conditional else (name, related):
        yield from stated.randomness(own, at)
    for source, tie in case.env.scope.dependence.paths(name, ties):
        if tie.statement and (source in averaged or (not is_conditional and stated.randomness(source, at))):
            yield tie.statement
