"""A derivative, an integral, a sum or an expectation holds every other letter fixed.

Where the document says that one moves, neither a proof nor a witness counts.
"""

from collections.abc import Iterator, Set
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from symbound.dependence.graph import By, Tie, letters
from symbound.elaborate.document.ties import spellings
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.outline.scopes import is_long_before
from symbound.outline.statements import Placed, Statement
from symbound.printing import name_text
from symbound.review.document.case import Case
from symbound.review.document.labels import moved_by_a_label
from symbound.review.guesses import stem_of_member
from symbound.review.verdicts import warn, withhold
from symbound.syntax.alphabet import subscript_letters
from symbound.syntax.indices import timed
from symbound.syntax.lexemes import descendants
from symbound.syntax.operators import EXTREME_POINT, EXTREMUM, HOLE, PROBABILITY, Template, operator_named
from symbound.syntax.usage import plain_name
from symbound.syntax.vocabulary import SCALAR_ORDERS
from symbound.verdict import CERTIFIED, Status, Verdict

_SWEEPS = ("integral", "volume", "expect")
_OVER_A_DUMMY = ("integral", "supremum", "infimum", "set_integral", "sum")
_NEAR = 6  # displays
_INTEGRALS = ("integral", "volume", "set_integral")


class _Held(NamedTuple):
    letter: str
    variable: str  # empty under an expectation
    where: Placed  # the document says that the letter moves
    is_data: bool = False  # the y of y = Xβ + ε, under a derivative of a formula that shows β
    has_other_law: bool = False
    is_left_behind: bool = False  # it moves only by a formula that no longer speaks of this variable


def held_letter(verdict: Verdict, case: Case) -> Verdict:
    if verdict.status not in (*CERTIFIED, Status.REFUTED):
        return verdict
    used = {premise.name for premise in case.supposed}
    binders = (part for part in t.subterms(*case.fact[1:]) if part.op in t.BINDERS)
    found = [held for binder in binders for held in _held_under(binder, binder.args[0], binder.args[1], case)]
    found += [
        held
        for operand in _objectives(case.fact)
        for v in operand.args[1:]
        for held in _held_under(operand, operand.args[0], v, case)
    ]
    found += _random_sets(case)
    found = [held for held in found if not (held.where in case.statement.suppositions and held.where.name in used)]
    if (held := min(found, key=lambda held: held.is_data, default=None)) is None:
        return verdict
    if case.is_folded and verdict.certificate and all(one.is_left_behind for one in found):
        words = f"the use of {name_text(held.variable.strip())} for another variable than in {held.where.name}"
        return replace(verdict, follows_from=(*verdict.follows_from, words))
    letter, where = name_text(held.letter.rstrip("_")), held.where.name
    says = f"ties it to {name_text(held.variable)}" if held.variable else "makes it random"
    if held.is_data:
        return warn(verdict, f"{letter} is held fixed as data, though {where} {says}")
    why = f"it was read with {letter} held fixed, but {where} {says}, and that is not among the hypotheses"
    why = f"{where} gives {letter} another law than the hypotheses do" if held.has_other_law else why
    return withhold(verdict, why, [held.where.formula.written] if isinstance(held.where, Statement) else [])


def _has_a_dummy(binder: Term) -> bool:
    return (t.kind(binder) in _OVER_A_DUMMY or binder.op == "apply") and binder.args[1] in binder.args[0].free


def _is_unrelated(where: Placed, part: int, binder: Term, case: Case) -> bool:
    """Formulas from different sections make no chain, since each section has its own use for a letter."""
    is_near = where.part in (part, case.statement.part) or case.statement.display_number - where.display_number <= _NEAR
    return _has_a_dummy(binder) and not is_near


def _is_left_behind(where: Placed, binder: Term, case: Case) -> bool:
    """The variable of an integral, a sum or an extremum is its own, whatever another section made of its letter."""
    if not _has_a_dummy(binder):
        return False
    if binder.op == "integral" and binder.args[2:] == (t.ZERO, t.ONE):  # and not the t of an iterate xₜ
        name, own = binder.args[1].data.strip(), where.formula if isinstance(where, Statement) else None
        times = (timed(one) for one in own.mentions if one not in own.usage.called and one[-1] != ")") if own else ()
        is_a_time = (
            own is not None
            and any(time and time[1].letter == name for time in times)
            and all(x.text != name for x in own.lexemes)
        )
        return where.part != case.statement.part or is_a_time
    return is_long_before(where, case.statement)


def _objectives(fact: Fact) -> Iterator[Term]:
    """Each with its variables. They count only where two are compared, since one that is copied may be anything."""
    calls = (part for part in t.subterms(*fact[1:]) if part.op == "apply" and part.args)
    operands = [one.args[0] for one in calls if operator_named(one.data) in (EXTREME_POINT, EXTREMUM)]
    return (one for one in operands if operands[1:] and one.data == Template(HOLE))


def _random_sets(case: Case) -> Iterator[_Held]:
    """A sum over a random set does not change places with a mean."""
    means = (part for part in t.subterms(*case.fact[1:]) if t.kind(part) == "mean")
    sizes = {v.data for mean in means for v in mean.free if v.op == "dimension" and v.data.startswith("|")}
    for name in sorted(size.strip("|") for size in sizes):
        if place := _made_random(name, case):
            yield _Held(name, "", place)


def _held_under(binder: Term, body: Term, variable: Term, case: Case) -> Iterator[_Held]:
    stated = case.background.ties
    fixed = {part.data for part in body.free & case.fact.free if part.op == "symbol" and part is not variable}
    fixed |= {f"{part.data}_" for part in t.subterms(body) if part.op == "item" and variable not in part.free}
    in_names = {letter for name in fixed for letter in subscript_letters(name)} if binder.op == "sum" else set()
    defined = (part.data for part in t.subterms(body) if part.op == "named" and len(part.args) == 1)
    in_names |= {name for name in defined if binder.op == "sum" and variable.data not in subscript_letters(name)}
    is_mean = binder.op == "expect" and not _states_each_law(case)
    if is_mean and (law := _other_law(variable.data, case)):
        yield _Held(variable.data, "", law, has_other_law=True)
    for bound, _ in stated.bounds(variable.data, case.statement) if binder.op in _SWEEPS else ():
        is_event = binder.op == "expect" and variable.data in bound.statement.link.left.mentions  # as z > a is
        if not is_event and _is_unused(bound.statement, variable.data, case):
            moving = fixed & bound.sources - letters(*binder.args[2:])
            yield from (_Held(name, variable.data, bound.statement) for name in sorted(moving))

    def ties(name: str) -> Iterator[Tie]:
        for tie, is_firm in (stated.under_a_derivative if binder.op == "diff" else stated.ties)(name, case.statement):
            if tie.by is By.EQUATION and (variable.op == "index" or binder.op == "apply"):  # it moves no dummy
                continue
            if (is_firm or variable not in body.free) and _is_unused(tie.statement, name, case):
                yield tie

    def own_ties(name: str, part: int | None = None) -> Iterator[Tie]:
        own = (tie for tie in ties(name) if not _is_left_behind(tie.statement, binder, case))
        return (tie for tie in own if part is None or not _is_unrelated(tie.statement, part, binder, case))

    def reached(letter: str) -> set[str]:
        parts = {case.statement.part, *(tie.statement.part for tie in own_ties(letter) if tie.statement)}
        paths = (case.env.scope.dependence.paths(letter, partial(own_ties, part=part)) for part in parts)
        return {source for own in paths for source, _ in own}

    for meaning in case.env.behind(case.fact) if variable.op == "symbol" else ():  # t(y − x), taken for a call
        calls = (part for part in t.subterms(body) if part.op == "apply" and part.data == variable.data.strip())
        if variable.data.strip() in meaning.statement.link.right.mentions and any(calls):
            yield _Held(meaning.statement.link.left.spelling, variable.data, meaning.statement)
    for letter, where in moved_by_a_label(body, variable, case) if variable.op == "symbol" else ():
        yield _Held(letter, variable.data, where, is_left_behind=_is_left_behind(where, binder, case))
    for letter in sorted(in_names - fixed):  # the A of μ_A, or a u that was defined at one time t
        formulas = (tie for tie, is_firm in stated.ties(letter, case.statement) if is_firm and tie.by is By.FORMULA)
        yield from (_Held(letter, variable.data, tie.statement) for tie in formulas if variable.data in tie.sources)
    apart = _beside_in_a_density(body, variable) if t.kind(binder) in _INTEGRALS else set()
    for letter in sorted(fixed - apart):
        if is_mean and (place := _made_random(letter, case)):
            yield _Held(letter, "", place)
        for source, tie in case.env.scope.dependence.paths(letter, ties):
            if tie.statement and is_mean and tie.by is not By.PART and _made_random(source, case):
                yield _Held(letter, "", tie.statement)
            elif (
                tie.statement
                and source in (variable.data.strip(), stem_of_member(variable) + "_")
                and (tie.by is not By.PART or binder.op in ("diff", "apply"))
            ):
                is_data = binder.op == "diff" and variable in body.free and _has_noise(tie.statement, fixed, case)
                yield _Held(letter, variable.data, tie.statement, is_data, is_left_behind=source not in reached(letter))


def _beside_in_a_density(body: Term, variable: Term) -> set[str]:
    """The y of p(y | β) is an argument of its own, whatever the model says, if it stands in densities alone."""
    calls = [x for x in t.subterms(body) if x.op == "apply" and operator_named(x.data) is PROBABILITY]
    beside = {arg for call in calls if variable in call.args for arg in call.args if arg.op == "symbol"}
    gaussians = [x for x in t.subterms(body) if x.op == "named" and x.data == r"\mathcal{N}"]
    beside |= {law.args[1] for law in gaussians if law.args[1].op == "symbol" and variable in law.args[2].free}
    calls += (part for law in gaussians for part in t.subterms(law.args[0]))
    others = (part for part in t.subterms(body) if part not in calls and part.op not in t.BINDERS)
    elsewhere = {arg for part in others for arg in part.args[2 * (part in gaussians) :]}
    return {letter.data for letter in beside - elsewhere}


def _made_random(letter: str, case: Case) -> Placed | None:
    places = case.background.ties.randomness(letter, case.statement)
    is_idle = (_is_settled(one, case) and not (isinstance(one, Statement) and one.defined) for one in places)
    return next((place for place, idle in zip(places, is_idle, strict=True) if not idle), None)


def _is_settled(other: Placed, case: Case) -> bool:
    is_local = isinstance(other, Statement) and (other.is_supposed or other.suppositions)
    if any(source.place is other for source in case.used):
        return True
    is_folded = case.is_folded and isinstance(other, Statement) and other.defined
    has_ended = isinstance(other, Statement) and other.defined and other.defined.name not in case.env.meanings
    return other in case.history.settled and not (is_local or is_folded or has_ended)


def _is_unused(other: Placed, name: str, case: Case) -> bool:
    """Whether a statement is in force, and the checker does not know of it."""
    if not isinstance(other, Statement):
        return True
    is_in_force = other in case.statement.suppositions if other.is_supposed else other is not case.statement
    if not is_in_force or _is_settled(other, case):
        return False
    is_equation = other.link.relation not in SCALAR_ORDERS
    facts = (premise.fact for premise in case.env.knowledge.about(name.rstrip("_")))
    given = {fact[1:] for fact in facts if (fact.relation == "=") == is_equation}
    with suppress(Unread):
        sides = case.env.read(other.formula).facts[0][1:] if given else ()
        return sides not in given and sides[::-1] not in given
    return True


def _other_law(letter: str, case: Case) -> Placed | None:
    """The latest row with ∼ on a letter, if it gives another Gaussian than the hypotheses do."""
    places, scope = case.background.ties.randomness(letter, case.statement), case.env.scope
    laws = [one for one in places if isinstance(one, Statement) and one.link.relation == r"\sim"]
    if laws and any(source.place is laws[-1] for source in case.used):
        return None
    for law in laws[-1:]:
        with suppress(Unread):
            stated = scope.given([law.formula])[0].dependence.laws.get(letter)
            return law if stated and stated != scope.dependence.laws.get(letter) else None
    return None


def _states_each_law(case: Case) -> bool:
    """A mean over x ∼ N(0, 1) leaves any other letter fixed, random or not."""
    formulas = [case.statement.formula, *(meaning.statement.link.right for meaning in case.env.behind(case.fact))]
    texts = [lexeme.text for formula in formulas for lexeme in descendants(formula.lexemes)]
    means = sum(operator_named(text).is_standard or text in ("E", r"\mathrm{E}", r"\langle") for text in texts)
    return 0 < means <= texts.count(r"\sim")


def _has_noise(other: Placed, fixed: Set[str], case: Case) -> bool:
    if not isinstance(other, Statement) or other.link.right.fault or (right := other.link.right.tree).kind != "sum":
        return False
    noise = plain_name(right.children[-1]) if right.marks[-1].text == "+" else None
    if noise is None or not fixed.isdisjoint(spellings([noise])):
        return False
    return bool(_made_random(noise, case)) or case.env.scope.dependence.is_noise(noise)
