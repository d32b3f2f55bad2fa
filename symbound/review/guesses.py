"""Rules for what the reader had to guess or leave out: shapes, ranges, and whether a term has a value."""

import re
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace

from symbound import witness
from symbound.checking.goals import prove
from symbound.dependence.graph import is_definition
from symbound.elaborate import substitution
from symbound.elaborate.builder import FREE_SIZE
from symbound.elaborate.reading import SIZE_OF_IDENTITY, Reading
from symbound.goal import SECOND_EFFORT, Goal
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.printing import fact_latex, fact_text, name_text, term_text
from symbound.review.verdicts import explain, soften, warn, withhold
from symbound.syntax.operators import FACTORIAL, GAMMA, operator_named
from symbound.verdict import Premise, Status, Verdict


def with_presumed_limits(goal: Goal, reading: Reading) -> Goal:
    """A letter in the limit of a sum counts from 1, unless an equation gives its value or the sum starts at 0."""
    if reading.counts is None:
        return goal
    facts = [fact for fact in goal.constraints if not is_definition(fact)]
    parts = list(t.subterms(*(side for fact in (goal.claim, *goal.constraints) for side in fact[1:])))
    presumed = [part for part in parts if part.op == "dimension" and part.data not in reading.counts]
    equations = [fact for fact in facts if fact.relation == "=" and not _has_binder(fact)]
    tied = [Fact("integer", n, n) for n in presumed if any(n in fact.free for fact in equations)]
    ends = {part.args[3] for part in parts if t.counts(part) and part.args[3:] and part.args[2] is t.ZERO}
    own = {limit for part in t.subterms(*goal.claim[1:]) if t.counts(part) for limit in part.args[-1].free}
    divisors = {v for part in parts if part.op in ("div", "inv", "log") for v in part.args[-1].free}
    from_zero = [t.sign(">=", n) for n in presumed if n in ends and n not in own | divisors]
    return goal._replace(world=(*goal.constraints, *tied, *from_zero)) if tied or from_zero else goal


def _has_binder(fact: Fact) -> bool:
    return any(part.op in t.BINDERS or part.op == "apply" for part in t.subterms(*fact[1:]))


def hidden_mismatch(verdict: Verdict, goal: Goal, reading: Reading) -> Verdict:
    """Shapes can fail to fit where the terms do not show it, as in the argument of an unknown function."""
    if reading.mismatch:
        return Verdict(Status.MALFORMED, verdict.claim, message=reading.mismatch, warnings=verdict.warnings)
    return verdict


def inferred_shapes(verdict: Verdict, goal: Goal, reading: Reading) -> Verdict:
    return replace(verdict, inferred=tuple(dict.fromkeys(reading.inferred + verdict.inferred)))


def equal_sizes(verdict: Verdict, goal: Goal, reading: Reading) -> Verdict:
    """Two sizes are told apart by their names, though a hypothesis may make them equal."""
    if verdict.status is not Status.MALFORMED:
        return verdict
    sizes = {
        t.dimension(size) for letter in t.subterms(*goal.claim[1:]) for size in letter.shape if isinstance(size, str)
    }
    for fact in goal.constraints:
        if fact.relation == "=" and fact.free & sizes and all(letter.op == "dimension" for letter in fact.free):
            return soften(verdict, f"they may fit since {fact_text(fact)}: use one name for both sizes")
    return verdict


def witness_in_range(verdict: Verdict, goal: Goal, reading: Reading) -> Verdict:
    """The x_i of a claim is one of x_1, ..., x_n."""
    if verdict.status is not Status.REFUTED or not reading.ranges or verdict.claim is None:
        return verdict
    whole = {v: t.dimension(v.data) for fact in reading.ranges for v in fact.free if v.op == "index"}
    claim, *ranges = (
        Fact(fact.relation, *(t.substitute(side, whole) for side in fact[1:]))
        for fact in (verdict.claim, *reading.ranges)
    )
    if found := witness.find_counterexample(claim, [*goal.constraints, *ranges]):
        return replace(verdict, counterexample=found)
    bounds = " and ".join(map(fact_text, dict.fromkeys(reading.ranges)))
    return withhold(verdict, f"neither a proof nor a witness with {bounds} was found")


def proof_in_range(verdict: Verdict, goal: Goal, reading: Reading) -> Verdict:
    """A maximum over x_1, ..., x_n bounds x_j only because j ≤ n."""
    claim = verdict.claim
    whole = {v: t.dimension(v.data) for fact in reading.ranges for v in fact.free if v.op == "index"}
    if verdict.status is not Status.OPEN or claim is None or not whole:
        return verdict
    if not any(t.kind(part) in ("maximum", "minimum") for part in t.subterms(*claim[1:])):
        return verdict
    claim, *ranges = (
        Fact(f.relation, *(t.substitute(side, whole) for side in f[1:])) for f in (claim, *reading.ranges)
    )
    found = prove(Goal(claim, (*goal.premises, *(Premise(fact, fact_latex(fact)) for fact in ranges)), goal.effort))
    return replace(found, inferred=(*verdict.inferred, *map(fact_latex, ranges))) if found.certificate else verdict


def whole_domain_of_gamma(verdict: Verdict, goal: Goal, reading: Reading) -> Verdict:
    """The kernel knows Γ for a > 0 only. What holds of any function holds wherever Γ exists."""
    calls = [part for part in t.subterms(*goal.claim[1:]) if t.kind(part) == "gamma"] if verdict.needs else []
    if not any(fact_text(t.sign(">", call.args[0])) in verdict.needs for call in calls):
        return verdict
    relation, *sides = goal.claim
    for call in calls:
        sides = [substitution.replace(side, call, t.apply(r"\Gamma", call.args)) for side in sides]
    general = prove(goal._replace(claim=Fact(relation, *sides), effort=SECOND_EFFORT))
    if general.certificate:
        return replace(general, inferred=verdict.inferred)
    kinks = (part for part in t.subterms(*goal.claim[1:]) if part.op in ("abs", "sqrt", "norm"))
    if relation == "=" and set(calls).isdisjoint(t.subterms(*kinks)):
        return verdict
    message = f"it holds if {' and '.join(verdict.needs)}, but Γ has values of both signs below 0"
    return Verdict(Status.OPEN, verdict.claim, message=message, inferred=verdict.inferred)


def missing_values(verdict: Verdict, goal: Goal, reading: Reading) -> Verdict:
    """The kernel takes every opaque term to have a value, and a series, a limit or Γ(a) may have none."""
    if verdict.certificate is None or verdict.claim is None:
        return verdict
    assumed = set(t.subterms(*(side for premise in verdict.premises for side in premise.fact[1:])))
    assumed |= {part.args[0] for part in t.subterms(*verdict.claim[1:]) if t.kind(part) == "law"}  # it is a name
    partial = [part for part in t.subterms(*verdict.claim[1:]) if _may_lack_a_value(part) and part not in assumed]
    needs = tuple(dict.fromkeys((*verdict.needs, *(f"{term_text(part)} exists" for part in partial))))
    return replace(verdict, status=Status.CONDITIONAL, needs=needs) if partial else verdict


def _may_lack_a_value(term: Term) -> bool:
    if term.op != "apply" or not term.args or not (operator := operator_named(term.data)).is_partial:
        return False
    return not (operator in (GAMMA, FACTORIAL) and t.is_integer(term.args[0], positive=True))


def one_shape_in_a_chain(verdict: Verdict, goal: Goal, reading: Reading) -> Verdict:
    if verdict.certificate and reading.reshaped:
        why = f"it holds only if {_listed(reading.reshaped)} has another shape here than in the rest of its chain"
        return withhold(verdict, why, reading.suggestions)
    return verdict


def undeclared_letters(verdict: Verdict, goal: Goal, reading: Reading) -> Verdict:
    """An alarm that rests on a guess is only a suspicion."""
    guess = _guess(reading.undeclared)
    if verdict.status is Status.REFUTED and reading.undeclared:
        if reading.undeclared == (SIZE_OF_IDENTITY,) and _has_one_size(verdict, goal):
            return verdict
        verdict = soften(replace(verdict, message="it is false for the shapes that were guessed"), guess)
    elif verdict.status is Status.MALFORMED and (reading.undeclared or reading.has_guessed_shapes):
        verdict = replace(verdict, status=Status.OPEN, message=f"{verdict.message}; but {guess}")
    elif verdict.status is Status.OPEN and reading.varying:
        verdict = explain(verdict, f"{_listed(reading.varying)} may depend on the variable: declare what is constant")
    else:
        return verdict
    return replace(verdict, suggested_givens=tuple(dict.fromkeys(reading.suggestions + verdict.suggested_givens)))


def _guess(undeclared: Sequence[str]) -> str:
    return f"nothing declares {_listed(undeclared)}" if undeclared else "some shapes are guessed"


def less_what_the_text_declares(verdict: Verdict, alone: Reading, undeclared: Set[str]) -> Verdict:
    """The message names no letter that the document declares."""
    rest = [name for name in alone.undeclared if name in undeclared]
    if len(rest) == len(alone.undeclared):
        return verdict
    words = _guess(rest) if rest else f"only the text declares {_listed(alone.undeclared)}"
    return replace(verdict, message=verdict.message.replace(_guess(alone.undeclared), words))


def _has_one_size(verdict: Verdict, goal: Goal) -> bool:
    """A witness in which all sizes are equal stands whichever of them I has."""
    values = verdict.counterexample.values if verdict.counterexample else {}
    sizes = {size for letter in goal.claim.free for size in letter.shape if isinstance(size, str)}
    return bool(sizes) and len({values.get(size) for size in (*sizes, FREE_SIZE)}) == 1 and FREE_SIZE in values


def presumed_constants(verdict: Verdict, goal: Goal, reading: Reading) -> Verdict:
    if verdict.certificate and reading.held:
        variables = _listed(dict.fromkeys(reading.held.values()))
        return warn(verdict, f"{_listed(reading.held)}: not declared, and taken not to depend on {variables}")
    return verdict


def variable_among_members(verdict: Verdict, goal: Goal, reading: Reading) -> Verdict:
    """The variable zₖ was read as a letter of its own, though it is one of the zⱼ, or an entry of z."""
    binders = (part for part in t.subterms(*goal.claim[1:]) if part.op in t.BINDERS and part.args[1].op == "symbol")
    for body, variable, *_ in (one.args for one in binders if verdict.certificate or verdict.status is Status.REFUTED):
        whole = stem_of_member(variable)
        for part in (part for part in _outside_other_members(body, variable) if whole and part.data == whole):
            if part.op == "item" or (part.op == "symbol" and variable.shape == t.SCALAR != part.shape):
                names = name_text(variable.data), name_text(whole)
                return withhold(verdict, "it was read with {} apart from {}, of which it is a part".format(*names))
    return verdict


def _outside_other_members(body: Term, member: Term) -> set[Term]:
    """The parts of a term, but for those under a sum over j ≠ k, where the member is zₖ."""
    others = re.compile(rf"\\sum_\{{\w\\neq {re.escape(member.data.strip()[-2:])} ")
    seen, stack = set[Term](), [body]
    while stack:
        if (term := stack.pop()) not in seen and not (term.op == "apply" and others.match(term.data)):
            seen.add(term)
            stack += term.args
    return seen


def stem_of_member(letter: Term) -> str:
    """The z of a symbol zₖ or z₁. Beside w, w₀ is mostly an intercept."""
    found = re.fullmatch(r"(.+)_\{(?!0\})[\da-z,]{1,3}\} *", letter.data) if letter.op == "symbol" else None
    return found[1] if found else ""


def _listed(names: Iterable[str]) -> str:
    """Names for a message. Some stand among words, as in "the size of A"."""
    return ", ".join(re.sub(r"\S*[\\_^]\S*", lambda name: name_text(name[0]), text) for text in names)
