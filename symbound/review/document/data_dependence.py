"""What is shown of a mean or a chance for a fixed range or point does not hold for one that the data pick."""

import re
from dataclasses import replace

from symbound.elaborate.document.generality import is_for_fixed_values
from symbound.elaborate.document.glossary import Entry
from symbound.kernel import terms as t
from symbound.kernel.terms import Term
from symbound.outline.statements import Statement
from symbound.printing import name_text
from symbound.prose.data import is_fixed_in_advance, is_of_the_data
from symbound.review.document.case import Background, Case
from symbound.review.verdicts import withhold
from symbound.syntax.alphabet import core, is_capital
from symbound.syntax.events import has_a_chance
from symbound.syntax.formulas import parse
from symbound.syntax.lexemes import letters_in
from symbound.verdict import Verdict

_ESTIMATE = re.compile(r"\\(hat|check)\{")
_BY_THE_DATA = re.compile(r"\\hat\{|\\math(bb|bf)\{[1I]\}|[NT]_\{[^{}]+\}\(")  # an estimate, or a count of draws
_OUTPUT = re.compile(r"_\{(S|\\mathcal\{S\}|T|(\\mathrm\{)?ERM\}?)\}$")  # of an algorithm
_LETTER = re.compile(r"[^_^(]+")


def _latest(letter: str, at: Statement, background: Background) -> list[Entry]:
    return [*background.glossary.on(letter, at)[-1:], *background.glossary.as_a_set(letter, at)]


def is_picked(name: str, at: Statement, background: Background) -> bool:
    """By its spelling, by words, or by a formula in the step's own families and functions."""
    letter = found[0] if (found := _LETTER.match(name)) else name
    if _ESTIMATE.match(name) or _BY_THE_DATA.match(name) or background.ties.randomness(name, at):
        return True
    usage = at.formula.usage
    random = {one for one in (*usage.called, *(family for family, _ in usage.subscripted)) if core(one) != core(letter)}
    random |= {core(one) for one in random}
    return any(
        is_of_the_data(entry.words) or _BY_THE_DATA.search(entry.formula) or (entry.formula and entry.letters & random)
        for entry in _latest(letter, at, background)
        if "(" in name or entry.words or parse(entry.subject).head  # n(a − b) = c gives no n
    )


def _exchanged(case: Case) -> list[str]:
    """The sizes of the ranges that stand both under a mean and outside every mean."""
    means = [part for part in t.subterms(*case.fact[1:]) if t.kind(part) == "mean"]
    outside, waiting = set[Term](), list(case.fact[1:]) if means else []
    while waiting:
        if (term := waiting.pop()) not in outside and t.kind(term) != "mean":
            outside.add(term)
            waiting += term.args
    return sorted(size.data for size in outside.intersection(t.subterms(*means)) if size.op == "dimension")


def picked_range(verdict: Verdict, case: Case) -> Verdict | None:
    for name in (size.strip("|") for size in (_exchanged(case) if verdict.certificate else ())):
        if is_picked(name, case.statement, case.background):
            return withhold(verdict, f"it was read with {name_text(name)} fixed, but that seems to depend on the data")
    return None


def as_a_fixed_set(verdict: Verdict, case: Case) -> Verdict:
    """Any other words on a set may also make it random, so the step only follows from its being fixed."""
    sets = (size.strip("|") for size in (_exchanged(case) if verdict.certificate else ()) if size.startswith("|"))
    customs = [
        f"the use of {name_text(name)} for a set that is fixed in advance in {case.statement.name}"
        for name in sets
        if (letter := _LETTER.match(name))
        for entry in _latest(letter[0], case.statement, case.background)
        if entry.words and not is_fixed_in_advance(entry.words)
    ]
    return replace(verdict, follows_from=(*verdict.follows_from, *customs)) if customs else verdict


def picked_since(bound: Statement, at: Statement, background: Background) -> str:
    """What a step has from the data in place of the fixed values for which an earlier chance was bounded."""
    given = bound.formula
    if not (has_a_chance(given) and is_for_fixed_values(bound, given)):
        return ""

    def is_new(letter: str) -> bool:
        sentences = [entry.sentence for entry in background.glossary.on(letter, at)]
        sentences += [place.display.sentence for place in background.ties.randomness(letter, at)]
        is_renamed = not is_capital(letter) and max(sentences, default=0) > bound.display.sentence
        return is_renamed or letter not in letters_in(given.lexemes)

    outputs = (x for x in at.formula.mentions if x not in given.mentions and _OUTPUT.search(x))
    picked = (x for x in letters_in(at.formula.lexemes) if is_new(x) and is_picked(x, at, background))
    return next((x for x in outputs if x.partition("_")[0] in given.usage.bare), "") or next(picked, "")


def picked_point(verdict: Verdict, case: Case) -> Verdict | None:
    for place in (one.place for one in case.used if verdict.certificate):
        if isinstance(place, Statement) and (name := picked_since(place, case.statement, case.background)):
            return withhold(verdict, f"{place.name} is for fixed values, and {name_text(name)} seems to be random")
    return None
