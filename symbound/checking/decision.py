"""From a claim to its verdict. Only the kernel's replay gives "proved", and only the evaluator gives "refuted"."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice

from symbound.checking.sum_limits import with_low_limits
from symbound.dependence.ties import Ambiguous, settle_ties, written_into
from symbound.kernel import terms as t
from symbound.kernel.calculus import require
from symbound.kernel.derivative import NoDerivative
from symbound.kernel.domain import assumable, for_each_member, necessary
from symbound.kernel.replay import Certificate, Rejected, Theorem, replay, symmetric_symbol
from symbound.kernel.terms import Fact, Term
from symbound.printing import fact_text, misfit_message, term_latex
from symbound.search import certify
from symbound.search.first_look import BUDGET, search
from symbound.syntax.derivative_names import differentiated
from symbound.verdict import CERTIFIED, Premise, Repair, Status, Verdict

QUICK_LOOK = 0.05  # the share of the witness search that comes before a costly search for a proof
MAX_REPAIRS = 4
# The search is not trusted, and one step on which it trips must not stop the check of a whole paper.
SEARCH_FAULTS = (ArithmeticError, LookupError, TypeError, ValueError, Rejected, NoDerivative)
SEARCH_FAILED = "the search for a proof broke off"
NO_VALUE = "no values were found at which all of its terms are defined"
NO_MODEL = "no values were found that satisfy all the hypotheses; if they contradict each other, the verdict is empty"
# A cache may stand in for it, since whatever it returns is replayed.
SEARCH: ContextVar[Callable[..., Certificate | certify.Failure]] = ContextVar("search", default=search)


@contextmanager
def searching_with(search: Callable[..., Certificate | certify.Failure]) -> Iterator[None]:
    """Within it, this thread's searches go through that function."""
    token = SEARCH.set(search)
    try:
        yield
    finally:
        SEARCH.reset(token)


class _Refuted(Exception):
    """Carries a verdict out of a search for a proof that need not go on."""


def prove(
    claim: Fact, premises: Sequence[Premise] = (), *, effort: float = 1.0, world: Sequence[Fact] | None = None
) -> Verdict:
    """Proved, conditional, malformed or open. No witness is looked for."""
    world = [premise.fact for premise in premises] if world is None else world
    if isinstance(meant := _as_meant(claim, premises, world), Verdict):
        return meant

    def at_zero(case: Fact, given: Sequence[Premise], _: Sequence[Fact]) -> Verdict:
        return prove(case, given, effort=effort)

    return with_low_limits(_prove(meant, premises, effort), premises, world, at_zero, _is_proved)


def _as_meant(claim: Fact, ties: Sequence[Premise], world: Sequence[Fact]) -> Fact | Verdict:
    """The claim with its ties settled, or the verdict on one that is ill-shaped or has no single meaning."""
    for fact in [claim, *world]:
        if not fact.fits:
            return Verdict(Status.MALFORMED, claim, message=misfit_message(fact))
    try:
        return settle_ties(claim, ties, _is_proved)
    except Ambiguous as error:
        return Verdict(Status.OPEN, claim, message=str(error))


def _prove(claim: Fact, premises: Sequence[Premise], effort: float, doubt: certify.Doubt = None) -> Verdict:
    if not effort:
        return _open(claim, certify.Failure("goal"))
    by_fact = {premise.fact: premise for premise in reversed(premises)}
    try:
        found = SEARCH.get()(claim, connected(claim, [p.fact for p in premises]), int(BUDGET * effort), doubt)
    except SEARCH_FAULTS as error:
        return Verdict(Status.OPEN, claim, message=f"{SEARCH_FAILED} ({type(error).__name__}: {error})")
    if isinstance(found, certify.Failure):
        return _open(claim, found)
    try:
        require(found.goal == claim and set(found.hypotheses) <= set(by_fact), "it proves another statement")
        certificate, theorem = _replayed(found)
    except Rejected as error:
        return Verdict(Status.OPEN, claim, message=f"the kernel rejected the proof that was found ({error})")
    used = tuple(by_fact[fact] for fact in certificate.hypotheses)
    absorbed = written_into(claim, premises)
    names = [premise.name for premise in premises if premise in used or premise in absorbed]
    return Verdict(
        Status.CONDITIONAL if certificate.needs else Status.PROVED,
        claim,
        uses=tuple(dict.fromkeys([*names, *theorem.cited])),
        needs=tuple(fact_text(Fact(sign, *_lettered(*sides))) for sign, *sides in certificate.needs),
        certificate=certificate,
        premises=used,
    )


def _is_proved(claim: Fact, hypotheses: Sequence[Fact]) -> bool:
    verdict = _prove(claim, [Premise(fact, "") for fact in hypotheses], 1.0)
    return verdict.status in CERTIFIED


@lru_cache(maxsize=1024)
def _letters(fact: Fact) -> frozenset[object]:
    parts = t.subterms(fact.left, fact.right)
    families = {differentiated(term.data)[0] for term in parts if term.op in ("item", "apply")}
    return frozenset([*(variable for variable in fact.free if variable.op != "generic"), *families])


def connected(claim: Fact, facts: Sequence[Fact]) -> list[Fact]:
    """The facts that a chain of shared letters links to the claim."""
    sizes = {t.dimension(size) for term in t.subterms(claim.left, claim.right) for size in term.shape}
    reached, waiting = {*_letters(claim), *sizes}, {fact: _letters(fact) for fact in facts}
    while linked := [fact for fact, letters in waiting.items() if not letters or not reached.isdisjoint(letters)]:
        reached.update(*map(waiting.pop, linked))
    return [fact for fact in dict.fromkeys(facts) if fact not in waiting]


def _replayed(certificate: Certificate) -> tuple[Certificate, Theorem]:
    """Replay without the hypotheses that only make a letter symmetric, unless the proof needs them."""
    cited = {position for step in certificate.steps for position in step.premises}
    spare = [k for k, fact in enumerate(certificate.hypotheses) if k not in cited and symmetric_symbol(fact)]
    for dropped in [spare, *([k] for k in spare if 1 < len(spare) <= 3)] if spare else ():
        try:
            smaller = _without(certificate, dropped)
            theorem = replay(smaller)
        except Rejected:
            continue
        return (smaller, theorem) if dropped is spare or len(spare) == 2 else _replayed(smaller)
    return certificate, replay(certificate)


def _without(certificate: Certificate, dropped: list[int]) -> Certificate:
    def shifted(position: int) -> int:
        return position - sum(k < position for k in dropped)

    return certificate._replace(
        hypotheses=tuple(fact for k, fact in enumerate(certificate.hypotheses) if k not in dropped),
        steps=tuple(step._replace(premises=tuple(map(shifted, step.premises))) for step in certificate.steps),
    )


def _open(claim: Fact, failure: certify.Failure) -> Verdict:
    message = {
        "budget": "the work budget ran out before a proof or a witness was found; smaller steps would help",
        "domain": "a term could not be shown to be defined",
        "goal": "neither a proof nor a witness was found; a further hypothesis or a smaller step would help",
    }[failure.reason]
    if failure.missing:
        missing = (Fact(sign, *_lettered(*sides)) for sign, *sides in failure.missing)
        message += ". Not known: " + "; ".join(map(fact_text, missing))
    residue = term_latex(*_lettered(failure.residue)) if failure.residue else ""
    return Verdict(Status.OPEN, claim, message=message, residue=residue)


def _lettered(*terms: Term) -> list[Term]:
    """With a spare letter for each variable that the kernel made up."""
    parts = list(t.subterms(*terms))
    taken, done = {part.data for part in parts}, dict[Term, Term]()
    for part in parts:
        if part.op in t.VARIABLES and part.data.startswith("#"):
            name = next((x for x in ("ijklm" if part.op == "index" else "uvszw") if x not in taken), None)
            done[part] = t.make(part.op, (), name or part.data, part.shape)
            taken.add(name)

    def visit(term: Term) -> Term:
        if term not in done:
            args = [_folded(visit(arg)) if term.op == "item" else visit(arg) for arg in term.args]
            done[term] = t.with_args(term, *args) if args else term
        return done[term]

    return list(map(visit, terms))


def _folded(subscript: Term) -> Term:
    """i − 1 for (i + 0) − 1."""
    summands = [subscript]
    while any(part.op == "add" for part in summands):
        summands = [one for part in summands for one in (part.args if part.op == "add" else (part,))]
    shift, rest = sum(t.literal(part) or 0 for part in summands), [x for x in summands if t.literal(x) is None]
    number = t.number(shift) if shift >= 0 else t.neg(t.number(-shift))
    return t.add(*rest, *[number] * bool(shift)) if rest else subscript


def decide(
    claim: Fact,
    premises: Sequence[Premise] = (),
    *,
    world: Sequence[Fact] | None = None,
    ties: Sequence[Premise] = (),
    repair: bool = True,
    effort: float = 1.0,
) -> Verdict:
    """The full verdict. A witness satisfies `world`, which is the premises unless more is in force.

    `ties` are further equations in force. The proof does not use them, but they bear on what a derivative holds fixed.
    """
    from symbound import witness

    world = [premise.fact for premise in premises] if world is None else list(world)
    if isinstance(meant := _as_meant(claim, [*premises, *ties], world), Verdict):
        return meant
    claim = meant

    def refutation(effort: float) -> Verdict | None:
        if not (found := witness.find_counterexample(claim, world, effort=effort)):
            return None
        find_repair = partial(_repair, claim, tuple(premises), world) if repair else None
        return Verdict(Status.REFUTED, claim, counterexample=found, _find_repair=find_repair)

    def at_zero(case: Fact, given: Sequence[Premise], facts: Sequence[Fact]) -> Verdict:
        return decide(case, given, world=facts, repair=False, effort=effort)

    def doubt() -> None:
        if (refuted := refutation(QUICK_LOOK)) is not None:
            raise _Refuted(refuted)

    try:
        verdict = _prove(claim, premises, effort, doubt)
    except _Refuted as early:
        return early.args[0]
    # A witness can stand beside a proof only if that assumed more than every value needs, as a > 0 for aᵏ.
    is_settled = verdict.certificate and all(
        need in necessary(claim) or need in for_each_member(claim) for need in verdict.certificate.needs
    )
    if not is_settled and (refuted := refutation(1.0)) is not None:
        return refuted
    if verdict.status != Status.PROVED and (lack := witness.impossible_condition(claim, world)):
        return Verdict(Status.OPEN, claim, message=f"{NO_VALUE}: it needs {fact_text(lack)}")
    if verdict.certificate and verdict.needs and (lack := _zero_divisor(claim, premises, effort)):
        return Verdict(Status.OPEN, claim, message=f"{NO_VALUE}: it needs {fact_text(lack)}")
    if (
        verdict.certificate
        and verdict.needs
        and witness.has_model([*world, *(need for need in _listable(claim) if need.relation != "exists")]) is False
    ):
        return Verdict(Status.OPEN, claim, message=NO_VALUE)
    if verdict.certificate:
        verdict = replace(verdict, uses=(*(premise.name for premise in written_into(claim, ties)), *verdict.uses))
    verdict = with_low_limits(verdict, premises, world, at_zero, _is_proved)
    return replace(verdict, warnings=(NO_MODEL,)) if world and witness.has_model(world) is False else verdict


def _listable(claim: Fact) -> tuple[Fact, ...]:
    return *assumable(claim), *for_each_member(claim)


def _repair(claim: Fact, premises: Sequence[Premise], world: Sequence[Fact]) -> Repair | None:
    from symbound.checking.edits import likely_repairs

    for edit in islice(likely_repairs(claim, world), MAX_REPAIRS):
        if prove(edit.fact, premises, effort=0.3).status == Status.PROVED:
            return Repair(edit.description, edit.fact)
    return None


def closed_form(term: Term, premises: Sequence[Premise] = ()) -> Term | None:
    """The term with its derivatives, integrals and expectations worked out, equal to it by the kernel's replay."""
    guess = certify.closed_form(term, [premise.fact for premise in premises], BUDGET)
    if guess is None or any(part.op in t.BINDERS and part.op != "sum" for part in t.subterms(guess)):
        return None
    return guess if prove(Fact("=", term, guess), premises).certificate else None


def _zero_divisor(claim: Fact, premises: Sequence[Premise], effort: float) -> Fact | None:
    if not any(part.op == "sum" for part in t.subterms(*claim[1:])):
        return None
    from symbound.checking.definedness import vanishing_divisors  # brings in NumPy

    needs = vanishing_divisors(claim)
    return next((need for need in needs if _prove(need._replace(relation="="), premises, effort).certificate), None)
