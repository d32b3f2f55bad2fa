"""An inequality follows if known bounds, put in one at a time, lead from its one side to the other."""

from collections.abc import Iterator
from itertools import chain, islice

from symbound import witness
from symbound.checking.bounding import Bound, Chain, bounds_of, chains
from symbound.checking.congruence import Part
from symbound.checking.probe import is_faithful, outside_means, probe_within_domain
from symbound.checking.rewriting import Rewritten, general_letters, measured
from symbound.elaborate.document.generality import is_quantified
from symbound.elaborate.document.record import Source, custom
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.review.document.attempt import Attempt, Proof, attempt_at
from symbound.review.document.changed_part import joined, looks_true, proof_of_each
from symbound.review.document.inequalities import Known, fixed_letters
from symbound.syntax.alphabet import core

_MAX_CHAINS = 4  # for each form of the claim
_MAX_TRIES = 2
_RANDOM = tuple("UVWXYZxyzw")
_DRAW = "a draw"


def proofs(one: Attempt) -> Iterator[Proof]:
    if not one.claims or one.case.fact.relation not in ("<=", ">=") or one.divides_by_zero:
        return
    known = _known(one)
    bounds = [bound for k, (fact, source) in enumerate(known) for bound in _bounds(fact, k, source, one)]
    starts = dict.fromkeys([one.claims[0], *one.closest[:2]])
    found = [(whole, each) for whole in starts for each in chains(whole.claim, bounds)[:_MAX_CHAINS]]
    found = [(whole, each) for whole, each in found if not _leaves_a_mean(each.rest, whole.claim)]
    exact = ((whole, each._replace(rest=rest)) for whole, each in found if (rest := _as_an_equation(each.rest, one)))
    slack = ((whole, each) for whole, each in found if _may_hold(each, whole))
    for whole, each in islice(chain(islice(exact, _MAX_TRIES), islice(slack, 1)), _MAX_TRIES):
        proved = _proofs_along(each, whole, one)
        if proved and not witness.impossible_condition(whole.claim, one.case.goal.constraints):
            used = [known[k][1]._replace(is_firm=False) for k in each.sources] or [_standard_bounds(one)]
            yield joined(one, whole, Part(each.rest), proved, *used)


def _known(one: Attempt) -> list[Known]:
    """A mere sign is left to the kernel."""
    known = [(reading.facts[0], source) for source, reading in one.together.results]
    known += [(premise.fact, source) for premise, source in one.together.hypotheses.items()]
    return [(fact, source) for fact, source in known if not (t.ZERO in fact[1:] and len(fact.free) == 1)]


def _bounds(fact: Fact, number: int, source: Source, one: Attempt) -> Iterator[Bound]:
    if fact.relation != "=":
        is_lemma = source.is_lemma or source.is_general or is_quantified(source.place)
        yield from bounds_of(fact, number, general_letters(fact) - fixed_letters(fact, source, one), is_lemma)


def _standard_bounds(one: Attempt) -> Source:
    at = one.case.statement
    return Source(custom(at, f"standard bounds on parts of {at.name}"), at.formula)


def _leaves_a_mean(rest: Fact, claim: Fact) -> bool:
    """Whether a letter that stood only under means stands outside them, where it would be presumed constant."""
    averaged = {part.data for part in t.subterms(*claim[1:]) if part.op in ("symbol", "item")}
    return not (averaged - outside_means(claim[1:])).isdisjoint(outside_means(rest[1:]))


def _as_an_equation(rest: Fact, one: Attempt) -> Fact | None:
    """If it looks like one, with the document's equations put in."""
    equation = rest._replace(relation="=")
    is_even = probe_within_domain(equation).agrees(equation)
    return equation if is_even or attempt_at(one.case._replace(fact=equation), one.together, True).agreeing else None


def _may_hold(each: Chain, whole: Rewritten) -> bool:
    """Samples know nothing of a series or of what the document assumes, so it is enough that a letter has gone."""
    rest = measured(each.rest)
    is_simpler = bool(each.sources) and rest is not None and rest.strangers < whole.strangers
    return is_simpler or (is_faithful(each.rest) and looks_true(each.rest))


def _proofs_along(each: Chain, whole: Rewritten, one: Attempt) -> list[Proof]:
    """The rest comes first, since it is the likeliest to fail."""
    if (proved := proof_of_each(one, _with_draws(each.rest, one), Part(each.rest))) is None:
        return []
    for link in each.links:
        if (found := proof_of_each(one, whole, link)) is None:
            return []
        proved = found + proved
    return proved


def _with_draws(rest: Fact, one: Attempt) -> Rewritten:
    """A letter is presumed constant only beside one that stays under the mean, as the term that was bounded did."""

    def visit(term: Term) -> Term:
        args = tuple(map(visit, term.args))
        if t.kind(term) == "mean" and term not in stated and _is_of_constants(term.args[0]):
            return t.with_args(term, t.mul(t.symbol(_DRAW), args[0]), *term.args[1:])
        return t.with_args(term, *args) if args else term

    stated = set(t.subterms(*(side for fact, _ in _known(one) for side in fact[1:])))
    has_a_mean = any(t.kind(part) == "mean" for part in t.subterms(*rest[1:]))
    return Rewritten(Fact(rest.relation, *map(visit, rest[1:])) if has_a_mean else rest)


def _is_of_constants(operand: Term) -> bool:
    parts = list(t.subterms(operand))
    is_plain = all(part.shape == t.SCALAR and part.op not in ("item", "apply") for part in parts)
    return is_plain and all(core(part.data) not in _RANDOM for part in parts if part.op == "symbol")
