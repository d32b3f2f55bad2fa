"""By custom p(x), p(x, y) and p(x | y) all come from one joint law. A claim that is open is tried in that sense."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from symbound.checking.goals import prove
from symbound.elaborate.reading import Reading
from symbound.goal import Goal
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.operators.sets import set_of
from symbound.printing import name_text
from symbound.review.verdicts import withhold
from symbound.syntax.alphabet import core
from symbound.syntax.operators import HOLE, PROBABILITY, operator_named
from symbound.verdict import Premise, Status, Verdict

EFFORT = 0.3
_DENSITIES = ("p", "q", "P", "Q", r"\pi", r"\mathrm{p}", r"\mathrm{P}")


class _Call(NamedTuple):
    """head(variables | given; parameters)"""

    head: str
    variables: tuple[Term, ...]
    given: tuple[Term, ...]
    parameters: tuple[Term, ...]


def _label(term: Term) -> str | None:
    """Which random variable an argument is a value of."""
    if term.op == "item" and len(term.args) == 1 and term.data.startswith(r"\mathcal") and term.args[0].op == "index":
        return term.args[0].data  # an element of a set, under the name of the variable that runs through it
    return term.data if term.op == "symbol" else repr(term) if term.op == "item" else None


def _call(term: Term) -> _Call | None:
    if term.op != "apply" or term.shape != SCALAR or not term.data.endswith(r"\right)"):
        return None
    head, _, inside = term.data.removesuffix(r"\right)").partition(r"\left(")
    values = term.args[: inside.count(HOLE)]
    if head.partition("_")[0] not in _DENSITIES or HOLE in head or len(term.args) != len(values) + 1:
        return None
    random, _, _ = inside.partition(";")
    first, _, second = random.partition(r"\mid")
    if (first + second + inside[len(random) :]).replace(HOLE, "").strip(" ,;"):
        return None
    count, total = first.count(HOLE), random.count(HOLE)
    labels = [_label(value) for value in values[:total]]
    is_plain = count and None not in labels and len(set(labels)) == len(labels)
    return _Call(head, values[:count], values[count:total], values[total:]) if is_plain else None


def _joint(call: _Call, values: tuple[Term, ...], labels: dict[Term, str]) -> Term:
    """The logarithm of the joint density of some variables."""
    ordered = sorted(values, key=labels.__getitem__)
    name = rf"\ell_{{{call.head}, {', '.join(map(labels.__getitem__, ordered))}}}"
    return t.apply(name, (*ordered, *call.parameters)) if values else t.ZERO


class _Joints:
    def __init__(self) -> None:
        self.calls: dict[Term, _Call] = {}
        self.done: dict[Term, Term] = {}

    def rewritten(self, term: Term) -> Term:
        if term not in self.done:
            if call := _call(term):
                self.calls[term] = call
                every = call.variables + call.given
                labels = {value: str(_label(value)) for value in every}
                ratio = t.exp(t.sub(_joint(call, every, labels), _joint(call, call.given, labels)))
                self.done[term] = t.named(term.data, ratio, *term.args[:-1])
            else:
                self.done[term] = t.with_args(term, *map(self.rewritten, term.args)) if term.args else term
        return self.done[term]

    def marginals(self, claim: Fact) -> Iterator[Premise]:
        """For each sum or integral over all values of a variable, and each joint density under it."""
        for total in (part for part in t.subterms(*claim[1:]) if _is_over_all_values(part)):
            for call in (self.calls[part] for part in t.subterms(total.args[0]) if part in self.calls):
                for values in (call.variables + call.given, call.given):
                    moving = [value for value in values if total.args[1] in value.free]
                    labels = {value: str(_label(value)) for value in values}
                    is_own = len(moving) == 1 and labels[moving[0]] == total.args[1].data
                    if is_own and all(total.args[1] not in one.free for one in call.parameters):
                        whole = t.with_args(total, t.exp(_joint(call, values, labels)), *total.args[1:])
                        rest = t.exp(_joint(call, tuple(v for v in values if v not in moving), labels))
                        outer = {v: t.generic(v.data, v.shape) for v in whole.free - claim.free if v.op == "symbol"}
                        fact = Fact(
                            "=", t.substitute(whole, outer), t.ONE if len(values) == 1 else t.substitute(rest, outer)
                        )
                        yield Premise(fact, f"the marginals of {call.head}")


def _is_over_all_values(term: Term) -> bool:
    """As Σₓ and Σ over x ∈ 𝒳 are. Another set may hold only some."""
    if t.kind(term) == "set_integral" or set_of(term):
        name, letter = set_of(term) or term.args[2].data, term.args[1].data.rstrip("'")
        return name in (rf"\mathcal{{{core(letter).upper()}}}", rf"\mathcal{{S}}_{{{letter}}}")
    return term.op == "volume"


def one_joint_law(verdict: Verdict, goal: Goal, reading: Reading) -> Verdict:
    if verdict.status is not Status.OPEN or verdict.suspicion or not goal.claim.fits:
        return verdict
    joints = _Joints()
    claim = Fact(goal.claim.relation, *map(joints.rewritten, goal.claim[1:]))
    marginals = tuple(dict.fromkeys(joints.marginals(goal.claim)))
    is_related = marginals or any(call.given for call in joints.calls.values())
    if not (is_related or sum(len(call.variables) > 1 and call.head != "Q" for call in joints.calls.values()) > 1):
        return verdict
    if claim.relation != "=" and not marginals:  # it might hold only because the densities are taken to be positive
        return verdict
    others = tuple(premise for premise in goal.premises if not _has_density(premise.fact))
    found = prove(Goal(claim, (*others, *marginals), EFFORT))
    if found.certificate is None:
        return verdict
    heads = list(dict.fromkeys(call.head for call in joints.calls.values()))
    uses = (*(f"the product rule for {head}" for head in heads), *found.uses)
    taken = "positive and add up to 1" if set(marginals) & set(found.premises) else "positive"
    needs = (*found.needs, *(f"the densities {name_text(head)} are {taken}" for head in heads))
    return replace(found, status=Status.CONDITIONAL, uses=uses, needs=needs, inferred=verdict.inferred)


def _has_density(fact: Fact) -> bool:
    return any(part.op == "apply" and operator_named(part.data) is PROBABILITY for part in t.subterms(*fact[1:]))


def table_in_a_document(verdict: Verdict, goal: Goal) -> Verdict:
    """A document says more of its densities than that they add up to 1."""
    if verdict.status is Status.REFUTED and _has_density(goal.claim):
        return withhold(verdict, "it does not hold for all densities")
    return verdict
