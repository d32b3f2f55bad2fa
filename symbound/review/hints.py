"""Rules that say what an open claim lacks."""

from collections.abc import Iterator
from dataclasses import replace

from symbound import witness
from symbound.checking.goals import prove
from symbound.elaborate import substitution
from symbound.elaborate.reading import Reading, declaration
from symbound.goal import Goal
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.printing import name_text, term_latex, term_text
from symbound.review.verdicts import explain, soften
from symbound.syntax.operators import HOLE
from symbound.verdict import Premise, Status, Verdict

LONG_SHOT = 0.15  # of the work budget
_SIZE_LETTERS = ("d", "n", "p")
_MAX_SIZES = 3


def unknowns(side: Term) -> list[Term]:
    return [part for part in t.subterms(side) if part.op == "apply" and part.args]


def lone_unknowns(claim: Fact) -> list[Term]:
    """The opaque terms that stand on one side only."""
    left, right = map(unknowns, claim[1:])
    return [part for part in left if part not in right] + [part for part in right if part not in left]


def outermost(parts: list[Term]) -> list[Term]:
    inner = set(t.subterms(*(arg for part in parts for arg in part.args)))
    return [part for part in parts if part not in inner]


def _symbols(fact: Fact) -> set[str]:
    return {variable.data for variable in fact.free if variable.op == "symbol"}


def other_member_of_a_sequence(verdict: Verdict, goal: Goal, reading: Reading) -> Verdict:
    """Hypotheses that bound β_t are most likely meant for β_{t−1} too."""
    if verdict.status is not Status.REFUTED:
        return verdict
    bounds = [_symbols(fact) for fact in goal.constraints if fact.relation not in ("=", "exists")]
    present = _symbols(goal.claim).union(*map(_symbols, goal.constraints))
    timed = [{name[:-4] for name in own if name.endswith(("_{t}", "_{k}"))} for own in bounds]
    for name in sorted(_symbols(goal.claim).difference(*bounds)):
        stem, mark, step = name.partition("_")
        # At another step, a bound that ties x_t to g_t says nothing unless that g is named too.
        if mark and any(stem in stems and {f"{other}_{step}" for other in stems} <= present for stems in timed):
            return soften(verdict, f"a hypothesis on the same sequence may be meant for {name_text(name)}")
    return verdict


def unsaid_symmetry_or_size(verdict: Verdict, goal: Goal, reading: Reading) -> Verdict:
    """Authors leave out that a matrix is symmetric, and that n is its size."""
    if not verdict.suspicion:
        return verdict
    fact = goal.claim
    guessed = sorted((v for v in fact.free if v.op == "symbol" and v.data in reading.undeclared), key=lambda v: v.data)
    squares = [letter for letter in guessed if letter.shape[0] == letter.shape[1] != 1]
    symmetric = [Premise(Fact("=", a, t.transpose(a)), rf"{a.data} = {a.data}^\top") for a in squares]
    for letter, size in [*[(None, "")] * bool(squares), *_namings(guessed)]:
        values = {letter: t.dimension(size)} if letter else {}
        claim = Fact(fact.relation, t.substitute(fact.left, values), t.substitute(fact.right, values))
        found = prove(Goal(claim, (*goal.premises, *symmetric), LONG_SHOT))
        if found.certificate:
            return _with_remedy(verdict, [p for p in symmetric if p in found.premises], letter, size)
    return verdict


def _namings(guessed: list[Term]) -> Iterator[tuple[Term, str]]:
    """Each undeclared d, n or p, with each size that it may stand for."""
    sizes = list(dict.fromkeys(size for letter in guessed for size in letter.shape if isinstance(size, str)))
    for letter in guessed:
        if letter.data in _SIZE_LETTERS and letter.shape == t.SCALAR:
            yield from ((letter, size) for size in sizes[:_MAX_SIZES])


def _with_remedy(verdict: Verdict, symmetric: list[Premise], letter: Term | None, size: str) -> Verdict:
    conditions = [f"{term_text(premise.fact.left)} is symmetric" for premise in symmetric]
    lines = [*verdict.suggested_givens, *(premise.name for premise in symmetric)]
    if letter:
        conditions.append(f"{letter.data} is a size")
        lines = [line.replace(size, letter.data) for line in lines if line != declaration(letter.data, t.SCALAR)]
    message = f"{verdict.message}; it holds if {' and '.join(conditions)}" if conditions else verdict.message
    return replace(verdict, message=message, suggested_givens=tuple(lines))


def _is_unexplained(verdict: Verdict, goal: Goal) -> bool:
    return verdict.status is Status.OPEN and not (verdict.suspicion or verdict.suggested_givens) and goal.claim.fits


def unknown_terms(verdict: Verdict, goal: Goal, reading: Reading) -> Verdict:
    """No smaller step helps where the two sides differ in terms of which nothing is known."""
    if not _is_unexplained(verdict, goal) or not (lone := lone_unknowns(goal.claim)):
        return verdict
    texts = (text for text in map(term_text, outermost(lone)[:3]) if len(text) <= 60 and HOLE not in text)
    shown = "; ".join(texts) or "some of its terms"
    return explain(verdict, f"it does not follow by algebra, and too little is known of {shown}")


def slip_round_unknown_terms(verdict: Verdict, goal: Goal, reading: Reading) -> Verdict:
    """Where both sides have the same unknown terms, values for those show a slip in the algebra round them."""
    relation, *sides = goal.claim
    if not _is_unexplained(verdict, goal) or not (shared := unknowns(sides[0])) or lone_unknowns(goal.claim):
        return verdict
    is_bound = any(part.op in t.BINDERS for part in t.subterms(*sides))
    if is_bound or any(part.op == "apply" for known in goal.constraints for part in t.subterms(*known[1:])):
        return verdict
    for part in outermost(shared):
        sides = [substitution.replace(side, part, t.symbol(term_latex(part), part.shape)) for side in sides]
    found = witness.find_counterexample(Fact(relation, *sides), goal.constraints, effort=LONG_SHOT)
    message = "it is false if its unknown terms can take any value"
    return replace(verdict, suspicion=found, message=message) if found else verdict
