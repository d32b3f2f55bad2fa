"""From a claim to the part of it that changes: log(c·a) ≤ log(c·b) holds if a ≤ b and c ≥ 0.

Each step is congruence or monotonicity, and gives the outer claim wherever both its sides are defined. The kernel
proves the parts but not these steps, so they are trusted as the reading of a formula is.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import chain
from operator import and_
from typing import NamedTuple

from symbound.checking.jensen import swapped
from symbound.checking.linearity import extremum_at, gathered, operand_of, variable_of
from symbound.checking.objectives import same_optimisers
from symbound.kernel import terms as t
from symbound.kernel.domain import INFINITE, length
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.kernel.theories.probability import holds, known

_INCREASING = ("exp", "step", "sqrt", "limit", "limit_above", "limit_below")
_MAX_POWER = _MAX_TERMS = 4
_UNITS = (t.ONE, t.neg(t.ONE))
_MARK = "   "  # ends the name of a variable that was bound, which no text can then name


class Part(NamedTuple):
    claim: Fact  # with = or ≤
    conditions: tuple[Fact, ...] = ()  # what must hold besides
    ranges: tuple[Fact, ...] = ()  # what may be assumed of the variables that were bound
    is_enclosed: bool = False  # it stood within more than sums and products


def parts(claim: Fact) -> Iterator[Part]:
    """From the outside in."""
    relation, left, right = claim
    if claim.fits and (relation == "=" or (relation in ("<=", ">=") and left.shape == SCALAR)):
        part = Part(Fact("<=", right, left) if relation == ">=" else claim)
        taken = {variable.data for variable in claim.free}
        while (inner := _inward(part.claim, taken)) and inner.claim.fits:
            if relation != "=" and inner.claim.left.shape != SCALAR:
                return
            taken |= {variable.data for variable in inner.claim.free}
            is_enclosed = part.is_enclosed or inner.is_enclosed
            yield (
                part := Part(inner.claim, part.conditions + inner.conditions, part.ranges + inner.ranges, is_enclosed)
            )


def at_each_outcome(claim: Fact) -> Part | None:
    """A bound between sums of means, with the sums and without the means."""
    relation, left, right = claim
    terms = list(t.subterms(left, right)) if relation in ("<=", ">=") and claim.fits and left.shape == SCALAR else []
    means = [term for term in terms if t.kind(term) == "mean" and not term.args[1:]]
    if not means or all(term.op != "sum" for term in terms):
        return None
    left, right = (right, left) if relation == ">=" else (left, right)
    summands = [_members(_meaning(side), "add") for side in (left, right)]
    rests = (_without(side, Counter(summands[0]) & Counter(summands[1])) or [t.ZERO] for side in summands)
    found = gathered(Fact("<=", *(t.add(*rest) for rest in rests)), means[:1])
    return found and Part(found.claim, found.conditions)


def _meaning(term: Term) -> Term:
    return _meaning(term.args[0]) if term.op == "named" else term


def _members(term: Term, op: str) -> list[Term]:
    return [one for arg in term.args for one in _members(_meaning(arg), op)] if term.op == op else [term]


def _without(members: Sequence[Term], shared: Counter[Term]) -> list[Term]:
    left_out, kept = shared.copy(), []
    for member in members:
        left_out[member] -= 1
        kept += [member] * (left_out[member] < 0)
    return kept


def was_bound(term: Term) -> bool:
    """Whether it is the variable of an operator that was taken away."""
    return term.op == "symbol" and term.data.endswith(_MARK)


def _inward(claim: Fact, taken: set[str]) -> Part | None:
    relation, left, right = claim.relation, _meaning(claim.left), _meaning(claim.right)
    if left is right:
        return None
    summands = [_members(side, "add") for side in (left, right)]
    if shared := Counter(summands[0]) & Counter(summands[1]):
        rests = (_without(side, shared) or [t.zero(left.shape)] for side in summands)
        return Part(Fact(relation, *(t.add(*rest) for rest in rests)))
    return (
        _of_products(relation, left, right)
        or _of_quotients(relation, left, right)
        or _of_logarithms(relation, left, right)
        or _of_a_power(relation, left, right)
        or _of_objectives(relation, left, right)
        or _of_a_partial_sum(relation, left, right, taken)
        or _by_jensen(relation, left, right, taken)
        or _of_operands(relation, left, right, taken)
        or _of_arguments(relation, left, right, taken)
        or _term_by_term(relation, *summands)
    )


def _term_by_term(relation: str, left: Sequence[Term], right: Sequence[Term]) -> Part | None:
    if relation == "=" or not 1 < len(left) == len(right) <= _MAX_TERMS:
        return None
    *others, last = (Fact(relation, one, other) for one, other in zip(left, right, strict=True))
    return Part(last, tuple(others))


def _logarithms(term: Term, weight: Fraction) -> Iterator[tuple[Term | None, Fraction]]:
    """The arguments of a sum of logarithms, with their coefficients. None stands for any other term."""
    term = _meaning(term)
    scale = t.literal(term.args[0]) if term.op == "mul" and len(term.args) == 2 else None
    if term.op in ("add", "neg"):
        yield from (one for arg in term.args for one in _logarithms(arg, -weight if term.op == "neg" else weight))
    elif scale:
        yield from _logarithms(term.args[1], weight * scale)
    elif term is not t.ZERO:
        yield term.args[0] if term.op == "log" else None, weight


def _of_logarithms(relation: str, left: Term, right: Term) -> Part | None:
    """log a − 2 log b = log c holds if a = c b², whatever the signs of their factors."""
    found = [*_logarithms(left, Fraction(1)), *_logarithms(right, Fraction(-1))]
    if len(found) < 2 or any(argument is None for argument, _ in found):
        return None
    unit = min(abs(weight) for _, weight in found)
    counts = [(argument, weight / unit) for argument, weight in found if argument]
    if any(count.denominator != 1 or abs(count) > _MAX_POWER for _, count in counts):
        return None
    sides = ([argument for argument, count in counts for _ in range(sign * int(count))] for sign in (1, -1))
    return Part(Fact(relation, *(t.mul(*side or [t.ONE]) for side in sides)), is_enclosed=True)


def _of_operands(relation: str, left: Term, right: Term, taken: set[str]) -> Part | None:
    if (found := gathered(Fact(relation, left, right))) is None:
        return None
    part = _under(found.operator, found.claim, taken)
    return part and part._replace(conditions=found.conditions + part.conditions)


def _of_a_partial_sum(relation: str, left: Term, right: Term, taken: set[str]) -> Part | None:
    if relation == "=" or (t.kind(left), t.kind(right)) != ("sum", "series") or left.args[2] is not right.args[2]:
        return None
    if right.args[1] in left.free:
        return None
    body = t.substitute(left.args[0], {left.args[1]: right.args[1]})
    return opened(right, Part(Fact("<=", body, right.args[0]), (t.sign(">=", right.args[0]),)), taken)


def _by_jensen(relation: str, left: Term, right: Term, taken: set[str]) -> Part | None:
    found = swapped(Fact(relation, left, right)) if relation != "=" else None
    part = found and _under(found.operator, found.claim, taken)
    return found and part and part._replace(conditions=found.conditions + part.conditions)


def _under(operator: Term, claim: Fact, taken: set[str]) -> Part | None:
    """A claim on the operands of an operator, at any one point of its range."""
    inner = Part(claim, is_enclosed=True)
    if variable := variable_of(operator):  # each other extremum over that set bounds its operand there
        others = (part for part in t.subterms(*claim[1:]) if variable_of(part) and operand_of(part, operator))
        inner = inner._replace(ranges=tuple(extremum_at(one, variable) for one in others if one.op != "apply"))
    part = _monotone(operator, 0, inner) if claim.relation != "=" and operator.op == "integral" else inner
    return opened(operator, part, taken) if part and operator.op in t.BINDERS else part


def _of_a_power(relation: str, left: Term, right: Term) -> Part | None:
    """aⁿ ≤ exp(n b) holds if 0 ≤ a ≤ exp(b)."""
    if (relation, left.op, right.op, left.shape) != ("<=", "pow", "exp", SCALAR) or left.args[1] not in right.free:
        return None
    (base, count), whole = left.args, right.args[0]
    rate = t.substitute(whole, {count: t.ONE})
    conditions = (t.sign(">=", base), t.sign(">=", count), Fact("=", whole, t.mul(count, rate)))
    return Part(Fact("<=", base, t.exp(rate)), conditions)


def _of_objectives(relation: str, left: Term, right: Term) -> Part | None:
    found = same_optimisers(Fact(relation, left, right))
    return found and Part(found[0], found[1:], is_enclosed=True)


def _of_arguments(relation: str, left: Term, right: Term, taken: set[str]) -> Part | None:
    if (left.op, left.data, len(left.args)) != (right.op, right.data, len(right.args)):
        return None
    changed = [k for k, (one, other) in enumerate(zip(left.args, right.args, strict=True)) if one is not other]
    is_operator = left.op in t.BINDERS or (left.op == "operator" and t.SIGNATURES[left.data].averages)
    if not changed or left.op == "diff" or (is_operator and changed != [0]):
        return None
    k, *others = changed
    if others and (relation != "=" or left.op in ("add", "mul")):
        return None
    claim, *besides = (Fact(relation, left.args[n], right.args[n]) for n in changed)
    inner = Part(claim, tuple(besides), is_enclosed=left.op not in ("neg", "div"))
    found = inner if relation == "=" else _monotone(left, k, inner)
    return opened(left, found, taken) if found and left.op in t.BINDERS else found


def _factors(term: Term) -> tuple[Term, ...]:
    if term.op == "neg":
        return t.neg(t.ONE), *_factors(term.args[0])
    return term.args if term.op == "mul" else (term,)


def _of_products(relation: str, left: Term, right: Term) -> Part | None:
    """Without the scalar factors that all their terms share."""
    sides = [
        [_factors(term) for term in _members(side, "add") if term is not t.zero(side.shape)] for side in (left, right)
    ]
    scalars = [Counter(x for x in factors if x.shape == SCALAR and x not in _UNITS) for factors in chain(*sides)]
    if len(scalars) < 2 or not (shared := reduce(and_, scalars)):
        return None

    def rest(factors: Sequence[Term]) -> Term:
        kept = _without(factors, shared)
        is_negated = kept[:1] == [t.neg(t.ONE)]
        return t.neg(t.mul(*kept[1:] or [t.ONE])) if is_negated else t.mul(*kept or [t.ONE])

    rests = (t.add(*map(rest, side)) if side else t.zero(left.shape) for side in sides)
    return Part(Fact(relation, *rests), (t.sign(">=", t.mul(*shared.elements())),) * (relation != "="))


def _of_quotients(relation: str, left: Term, right: Term) -> Part | None:
    """a/d ≤ b/(2d) holds if a ≤ b/2 and d ≥ 0."""
    if not left.op == right.op == "div" or left.args[1] is right.args[1] or left.args[0] is right.args[0]:
        return None
    own, other = (_members(side.args[1], "mul") for side in (left, right))
    shared = Counter(x for x in own if x.free) & Counter(other)
    if not shared or any(factor.shape != SCALAR for factor in (*own, *other)):
        return None
    rests = ((side.args[0], _without(factors, shared)) for side, factors in ((left, own), (right, other)))
    claim = Fact(relation, *(t.div(above, t.mul(*below)) if below else above for above, below in rests))
    return Part(claim, (t.sign(">=", t.mul(*shared.elements())),) * (relation != "="))


def _monotone(outer: Term, k: int, inner: Part) -> Part | None:
    """`outer` is the smaller side, and `inner` says that its argument k is the smaller one."""
    _, smaller, larger = inner.claim
    turned = inner._replace(claim=Fact("<=", larger, smaller))
    match t.kind(outer), k:
        case "neg", 0:
            return turned
        case "div", 0:
            return inner._replace(conditions=(t.sign(">=", outer.args[1]),))
        case "div", 1:
            return turned._replace(conditions=(t.sign(">=", outer.args[0]), t.sign(">", larger)))
        case "pow", 0:
            exponent = t.literal(outer.args[1])
            is_root = exponent is not None and exponent.denominator > 1  # so its base is not negative
            return inner._replace(conditions=(t.sign(">=", outer.args[1]), *[t.sign(">=", smaller)] * (not is_root)))
        case "pow", 1:
            return inner._replace(conditions=(Fact(">=", outer.args[0], t.ONE),))
        case "product", 0:
            return inner._replace(conditions=(t.sign(">=", smaller),))
        case "integral", 0:
            low, high = outer.args[2:]
            if low in INFINITE or high in INFINITE:
                return inner if low is not INFINITE[0] and high is not INFINITE[1] else None
            return inner._replace(conditions=(Fact(">=", high, low),))
    return inner if t.kind(outer) in _INCREASING and k == 0 else None


def _bounds(binder: Term, value: Term) -> Iterator[Fact]:
    """Of the variable of an integral whose limits are seen to be in order, or of an extremum over an interval."""
    if binder.op == "integral":
        low, high = (t.literal(end) for end in binder.args[2:])
        is_interval = low is not None and (binder.args[3] is t.INFINITY or (high is not None and low < high))
    else:
        is_interval = t.kind(binder) in ("supremum", "infimum") and len(binder.args) == 5
    for relation, end in zip((">=", "<="), binder.args[2:4], strict=False) if is_interval else ():
        yield from [Fact(relation, value, end)] * (end not in INFINITE)


def opened(binder: Term, inner: Part, taken: set[str]) -> Part | None:
    """With a new letter for the bound variable."""
    bound = binder.args[1]
    if any(bound in parameter.free for parameter in binder.args[2:]):
        return None
    name = bound.data + _MARK
    while name in taken:
        name += " "
    if bound.op == "index":
        value = count = t.make("dimension", (), name)
        ranges = [Fact(">=", length(binder), count)] if t.counts(binder) and binder.args[3:] else []
        if t.counts(binder) and binder.args[2] is not t.ONE:
            value = t.sub(t.add(count, binder.args[2]), t.ONE)
    else:
        value = t.symbol(name, bound.shape)
        ranges = [holds(known(value)), *_bounds(binder, value)]

    def at(fact: Fact) -> Fact:
        return Fact(fact.relation, *(t.substitute(side, {bound: value}) for side in fact[1:]))

    return Part(at(inner.claim), tuple(map(at, inner.conditions)), (*map(at, inner.ranges), *ranges), True)
