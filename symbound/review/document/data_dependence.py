"""What is shown of a mean or a chance for a fixed range or point does not hold for one that the data pick."""

import re
from dataclasses import replace

from symbound.elaborate.document.chances import OF_THE_DATA
from symbound.elaborate.document.generality import is_for_fixed_values, speaks_of_a_law
from symbound.elaborate.document.glossary import Entry
from symbound.kernel import terms as t
from symbound.kernel.terms import Term
from symbound.outline.scopes import is_long_before
from symbound.outline.statements import Statement
from symbound.printing import name_text
from symbound.prose.data import is_fixed_in_advance, is_of_the_data
from symbound.prose.descriptions import is_learned
from symbound.review.document.case import Background, Case
from symbound.review.verdicts import withhold
from symbound.syntax.alphabet import core, is_capital
from symbound.syntax.binding import bound_in, names_in
from symbound.syntax.events import has_a_chance
from symbound.syntax.formulas import Formula, parse
from symbound.syntax.lexemes import letters_in
from symbound.verdict import Verdict

_OUTPUT = re.compile(r"_\{(S|\\mathcal\{S\}|T|(\\mathrm\{)?ERM\}?)\}$")  # of an algorithm
_OF_AN_ESTIMATE = re.compile(r"\\mathbb\{E\}(_\{[^=]*?\})?\[?\\hat\{[LR]\}")  # the mean of an empirical risk
_AFTER_ITS_DRAW = re.compile(r"_\{([tk])\}\((?P<iterate>[^(),]+_\{\1\+1\})\)")  # as in fₜ(wₜ₊₁)
_LETTER = re.compile(r"[^_^(]+")


def _latest(letter: str, at: Statement, background: Background) -> list[Entry]:
    return [*background.glossary.on(letter, at)[-1:], *background.glossary.as_a_set(letter, at)]


def is_picked(name: str, at: Statement, background: Background) -> bool:
    """By its spelling, by words, or by a formula in the step's own families and functions."""
    letter = found[0] if (found := _LETTER.match(name)) else name
    made_random = (one for one in background.ties.randomness(name, at) if not is_long_before(one, at))
    if OF_THE_DATA.match(name) or any(made_random):
        return True
    usage = at.formula.usage
    random = {one for one in (*usage.called, *(family for family, _ in usage.subscripted)) if core(one) != core(letter)}
    random |= {core(one) for one in random}
    return any(
        is_of_the_data(entry.words) or OF_THE_DATA.search(entry.formula) or (entry.formula and entry.letters & random)
        for entry in _latest(letter, at, background)
        if _is_about(entry, name)
    )


def _is_about(entry: Entry, name: str) -> bool:
    """Neither n(a − b) = c nor n₀ = c gives n."""
    return "(" in name or bool(entry.words or parse(entry.subject).head) and not entry.subject.startswith(name + "_{0")


def _is_described_as_fixed(name: str, at: Statement, background: Background) -> bool:
    words = [entry.words for entry in background.glossary.on(name, at)[-1:] if entry.words]
    return any(not (is_of_the_data(one) or is_learned(" " + one)) for one in words)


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


def _drawn_argument(given: Formula, step: Formula) -> str:
    """The wₜ₊₁ of fₜ(wₜ₊₁), or the Z of F(Z) after F(x) = 𝔼 f(x, Z)."""
    if not _AFTER_ITS_DRAW.search(given.spelling) and (found := _AFTER_ITS_DRAW.search(step.spelling)):
        return found["iterate"]
    head = given.sides[0].head if given.sides else None
    drawn = sorted(names_in(given).averaged.difference(head.parameters)) if head and head.parameters else []
    return next((x for x in drawn if head and is_capital(x) and f"{head.name}({x})" in step.spelling), "")


def picked_since(bound: Statement, at: Statement, background: Background) -> str:
    """What a step has from the data in place of the fixed values for which an earlier chance or mean is stated."""
    given = bound.formula
    if speaks_of_a_law(given) and (argument := _drawn_argument(given, at.formula)):
        return argument
    is_a_bound = has_a_chance(given) and is_for_fixed_values(bound, given)
    if not is_a_bound and not _OF_AN_ESTIMATE.search(given.spelling):
        return ""

    def is_new(letter: str) -> bool:
        sentences = [entry.sentence for entry in background.glossary.on(letter, at)]
        sentences += [place.display.sentence for place in background.ties.randomness(letter, at)]
        is_renamed = not is_capital(letter) and max(sentences, default=0) > bound.display.sentence
        return is_renamed or letter not in letters_in(given.lexemes)

    outputs = (x for x in at.formula.mentions if x not in given.mentions and _OUTPUT.search(x))
    variables = bound_in(at.within or at.formula, in_means=False)
    picked = (x for x in letters_in(at.formula.lexemes) if x not in variables and is_new(x))
    picked = (x for x in picked if is_picked(x, at, background))
    picked = (x for x in picked if is_a_bound or not _is_described_as_fixed(x, at, background))
    return next((x for x in outputs if x.partition("_")[0] in given.usage.bare), "") or next(picked, "")


def picked_point(verdict: Verdict, case: Case) -> Verdict | None:
    definitions = (one.statement for one in case.env.behind(case.fact))
    for place in (*(one.place for one in case.used), *definitions) if verdict.certificate else ():
        if isinstance(place, Statement) and (name := picked_since(place, case.statement, case.background)):
            return withhold(verdict, f"{place.name} is for fixed values, and {name_text(name)} seems to be random")
    return None
