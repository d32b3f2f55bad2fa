"""A step whose sides differ in one part is proved by that part, as a reader skips what is only copied."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from symbound import witness
from symbound.checking import premises
from symbound.checking.congruence import Part, at_each_outcome, parts
from symbound.checking.multiples import multiples
from symbound.checking.probe import probe_within_domain
from symbound.checking.rewriting import Rewritten
from symbound.elaborate.document.record import Source
from symbound.goal import GUESSING_EFFORT
from symbound.kernel import terms as t
from symbound.kernel.domain import fact_conditions
from symbound.kernel.replay import evident
from symbound.kernel.terms import Fact
from symbound.kernel.theories.probability import mean
from symbound.printing import fact_text
from symbound.review.document import following, inequalities
from symbound.review.document.attempt import Attempt, Proof, attempt_at, equations_used, proof_of
from symbound.review.guesses import missing_values
from symbound.review.verdicts import warn
from symbound.verdict import BY_A_PART, Premise, Status, Verdict

_MAX_MULTIPLES = 12
_USUAL_CONSTANT = r"[BCDGKLbc]|\\(sigma|zeta|mu|lambda|rho|kappa)|\\(eta|gamma|alpha|beta)(_\{[tklg]\})?"
_NO_REGRET = r"(?!R_\{[TtnK]\}|.*Reg).*"  # which is random if what bounds it is
_DEFINED = "both sides are defined"


def proofs(one: Attempt) -> Iterator[Proof]:
    for whole in dict.fromkeys([*one.agreeing[:1], *one.claims[:1]]):
        for part in filter(None, dict.fromkeys([_chosen(list(parts(whole.claim))), at_each_outcome(whole.claim)])):
            found = proof_of_each(one, _showing_constants(whole, part, _USUAL_CONSTANT), part, may_rearrange=True)
            if not found or one.divides_by_zero:
                continue
            if not witness.impossible_condition(whole.claim, one.case.goal.constraints):
                yield joined(one, whole, part, found)


def rearrangements(one: Attempt) -> Iterator[Proof]:
    """An inequality follows from one that it is a multiple of, with a remainder that is not negative."""
    if not one.claims or one.case.fact.relation == "=":
        return
    whole, facts = one.claims[0], inequalities.signs_and_facts(one)[1]
    found = ((part, source) for fact, source in facts for part in multiples(fact, whole.claim))
    has_a_sum = any(term.op == "sum" for term in t.subterms(*whole.claim[1:]))
    rough: list[tuple[Part, Source]] = []
    exact: list[tuple[Part, Source]] = []
    for part, source in islice(found, _MAX_MULTIPLES):
        if probe_within_domain(equation := part.claim._replace(relation="=")).agrees(equation):
            exact.append((part._replace(claim=equation), source))
        elif has_a_sum:  # whose last term may have been dropped
            rough.append((part, source))
    for part, source in [*exact, *rough][:1]:
        if proved := proof_of_each(one, _showing_constants(whole, part, _NO_REGRET), part):
            yield joined(one, whole, part, proved, source._replace(is_firm=False))


def _showing_constants(whole: Rewritten, part: Part, among: str) -> Rewritten:
    """A letter is presumed constant if it stands both under a mean and outside it, as it does in taking that mean."""
    claim = whole.claim
    body = next((term.args[0] for term in t.subterms(*claim[1:]) if t.kind(term) == "mean"), t.ZERO)
    pulled = (fact.left.args for fact in part.conditions if fact.relation == "exists" and body.shape == t.SCALAR)
    pulled = (args for args in pulled if re.fullmatch(among, str(args[0].data)))
    shown = [t.mul(x, mean(t.mul(x, body), *given)) for x, *given in pulled if x.shape == claim.left.shape == t.SCALAR]
    return Rewritten(claim._replace(left=t.add(claim.left, *shown))) if shown else whole


def looks_true(claim: Fact) -> bool:
    return bool(probe_within_domain(claim).holds(claim)) and (
        claim.relation == "=" or not premises.counterexamples(claim)
    )


def _other_claims(part: Part) -> list[Fact]:
    """Its conditions that are no mere signs."""
    return [fact for fact in part.conditions if fact.relation in ("=", "<=")]


def _chosen(found: Sequence[Part]) -> Part | None:
    """The innermost that holds at sample points. Failing that, one that the search would not have come to."""
    likely = (part for part in reversed(found) if all(map(looks_true, (part.claim, *_other_claims(part)))))
    enclosed = (part for part in reversed(found) if part.is_enclosed and part.claim.free and not _other_claims(part))
    return next(likely, None) or next(enclosed, None)


def _is_evident(sign: Fact) -> bool:
    value = t.literal(sign.left)
    return value is not None and sign.right is t.ZERO and evident(sign.relation, value)


def _assumes_a_constant(verdict: Verdict) -> bool:
    """To the kernel, that X is constant is a condition for `known(X)` to be defined."""
    return any(t.kind(need.left) == "known" for need in verdict.certificate.needs) if verdict.certificate else False


def proof_of_each(one: Attempt, whole: Rewritten, part: Part, may_rearrange: bool = False) -> list[Proof] | None:
    """The conditions come first, since most are signs and soon decided."""
    case = one.case._replace(known=(*one.case.known, *(Premise(fact, "") for fact in part.ranges)))
    found = []
    for claim in dict.fromkeys([*(sign for sign in part.conditions if not _is_evident(sign)), part.claim]):
        if claim.relation == "exists":
            tries = proof_of(one._replace(whole=whole.claim), Rewritten(claim), (), GUESSING_EFFORT, one.for_all)
        else:
            inner = attempt_at(case._replace(fact=claim), one.together, True, whole.claim)
            is_rearranged = may_rearrange and claim is part.claim and not part.is_enclosed
            tries = itertools.chain(following.proofs(inner), rearrangements(inner) if is_rearranged else ())
        if (proof := next(tries, None)) is None or _assumes_a_constant(proof[0]):
            return None
        found.append(proof)
    return found


def joined(one: Attempt, whole: Rewritten, part: Part, found: Sequence[Proof], *known: Source) -> Proof:
    verdicts = [verdict for verdict, _ in found]
    put_in = [*known, *equations_used(whole, one.together)]
    used = tuple(dict.fromkeys([*put_in, *(source for _, case in found for source in case.used)]))
    needs = tuple(dict.fromkeys(need for verdict in verdicts for need in verdict.needs))
    needs += (_DEFINED,) * bool(set(fact_conditions(whole.claim)) - set(fact_conditions(part.claim)))
    uses = [*(source.place.name for source in put_in), *(name for verdict in verdicts for name in verdict.uses)]
    verdict = replace(
        verdicts[-1],
        status=Status.CONDITIONAL if needs else Status.PROVED,
        claim=whole.claim,
        needs=needs,
        uses=tuple(dict.fromkeys(filter(None, uses))),
        warnings=tuple(dict.fromkeys(warning for verdict in verdicts for warning in verdict.warnings)),
        premises=tuple(dict.fromkeys(premise for verdict in verdicts for premise in verdict.premises)),
        follows_from=tuple(dict.fromkeys(source.place.name for source in used if not source.is_firm)),
    )
    verdict = warn(verdict, f"{BY_A_PART}: {fact_text(part.claim)}")
    return missing_values(verdict, one.case.goal, one.case.reading), one.case._replace(fact=whole.claim, used=used)
