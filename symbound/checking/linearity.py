"""Both sides of a claim under one sum, integral, mean or extremum: ∫a + c∫b = ∫d holds if a + cb = d throughout.

Like `congruence`, this is trusted. It holds wherever both sides are defined.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbound.kernel import terms as t
from symbound.kernel.domain import length
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.kernel.theories.extrema import LOWER, UPPER
from symbound.kernel.theories.probability import family, holds, known, sources
from symbound.syntax.alphabet import core
from symbound.syntax.operators import (
    EXTREMUM,
    HOLE,
    INTEGRAL,
    SERIES,
    SUM,
    Template,
    letters_in_scripts,
    operator_named,
)

LINEAR = ("sum", "series", "integral", "volume", "set_integral", "expect", "mean", "antiderivative")
_COMMUTING = ("add", "neg", "mul", "div", "trace", "transpose", "named", "sum")


class Gathered(NamedTuple):
    operator: Term  # one of those that were taken away
    claim: Fact  # on the operands, in the variable of that one
    conditions: tuple[Fact, ...]


def _shows_its_variable(term: Term) -> bool:
    """Whether it is the operand of an opaque operator. In one that shows no variable, any letter may vary."""
    return term.op == "apply" and term.data == Template(HOLE) and not term.args[0].free.isdisjoint(term.args[1:])


def _is_counted(term: Term) -> bool:
    """Whether it is an opaque sum (low, high, operand), as one up to nᵢ is."""
    is_a_sum = term.op == "apply" and len(term.args) == 3 and operator_named(term.data) is SUM
    return is_a_sum and term.args[2].data == Template(HOLE) and term.args[0].data != Template(HOLE)


def closed_operand(term: Term) -> Term:
    """The operand of an opaque operator, with its variables."""
    return term.args[2 * _is_counted(term)]


def _parameters(term: Term) -> tuple[Term, ...]:
    """All but the operand."""
    if term.op != "apply":
        return term.args[1:]
    return *(arg for arg in term.args if arg is not closed_operand(term)), *closed_operand(term).args[1:]


def variable_of(term: Term) -> Term | None:
    """Of a supremum or an infimum in one variable."""
    if kind_of(term) not in ("supremum", "infimum") or term.shape != SCALAR:
        return None
    return (
        term.args[1]
        if term.op != "apply"
        else closed_operand(term).args[1]
        if len(closed_operand(term).args) == 2
        else None
    )


def is_upper(extremum: Term) -> bool:
    return kind_of(extremum) in UPPER


def extremum_at(extremum: Term, point: Term) -> Fact:
    """Its operand at a point of its set, on the left, beside the extremum."""
    body = closed_operand(extremum).args[0] if extremum.op == "apply" else extremum.args[0]
    value = t.substitute(body, {variable_of(extremum) or point: point})
    return Fact("<=" if is_upper(extremum) else ">=", value, extremum)


def kind_of(term: Term) -> str:
    """An opaque operator counts as the one that it is a case of."""
    if _is_counted(term):
        return "sum"
    if term.op == "apply" and term.args and _shows_its_variable(term.args[0]) and term.shape == SCALAR:
        kinds = {
            SUM: "sum",
            INTEGRAL: "antiderivative",
            EXTREMUM: "supremum" if term.data.startswith((r"\max", r"\sup")) else "infimum",
        }
        return (kinds | {SERIES: "series"} if term.data.startswith(r"\sum") else kinds).get(
            operator_named(term.data), ""
        )
    return t.kind(term)


def _operators(term: Term) -> Iterator[Term]:
    if kind_of(term) in (*LINEAR, *UPPER, *LOWER):
        yield term
    if term.op in _COMMUTING:
        for arg in term.args[:1] if term.op in ("div", "named", "sum") else term.args:
            yield from _operators(arg)


def operand_of(term: Term, like: Term) -> Term | None:
    """Its operand in the variable of `like`, if it is the same operator over the same range."""
    if (term.op, term.data, len(term.args)) != (like.op, like.data, len(like.args)):
        return None
    if term.op in t.BINDERS:
        own, other = term.args[1], like.args[1]
        is_same = term.args[2:] == like.args[2:] and (own.op, own.shape) == (other.op, other.shape)
        return t.substitute(term.args[0], {own: other}) if is_same and other not in term.free else None
    if (
        not term.args
        or kind_of(like) in ("apply", "")
        or kind_of(term) != kind_of(like)
        or _parameters(term) != _parameters(like)
    ):
        return None
    return closed_operand(term).args[0] if term.op == "apply" else term.args[0]


def _letters(term: Term, given: Sequence[Term]) -> Iterator[Term]:
    """If these are constant, so is the term."""
    for part in sources(term, given):
        if part.op in ("item", "apply") and part.args:
            yield family(part)
            yield from (letter for arg in part.args for letter in _letters(arg, given))
        else:
            yield part


def _per_term(total: Term, count: Term) -> Term:
    """The count is cancelled where it shows, since it may be 0."""
    if total.op == "neg":
        return t.neg(_per_term(total.args[0], count))
    if count in (factors := list(total.args) if total.op == "mul" else [total]):
        factors.remove(count)
        return t.mul(t.ONE, *factors)
    return t.div(total, count)


class _Side:
    """One side with the operator taken away."""

    def __init__(self, operator: Term, side: Term, is_bound: bool) -> None:
        self.operator, self.kind = operator, kind_of(operator)
        self.is_spread = (is_bound and operator.op == "sum") or _is_counted(operator)  # c is the sum of n terms c/n
        self.conditions: list[Fact] = []
        self.count = 0  # of the operators
        self.body = self._inside(side)

    def _has(self, term: Term) -> bool:
        return any(operand_of(one, self.operator) for one in _operators(term))

    def _is_constant(self, term: Term) -> bool:
        if self.kind == "mean" and t.literal(term) is None:
            given = self.operator.args[1:]
            self.conditions += [holds(known(letter, *given)) for letter in _letters(term, given)]
        if self.operator.op == "apply":  # it may run over a function, as the supremum over ‖f‖ ≤ 1 does
            if not term.free.isdisjoint(closed_operand(self.operator).args[1:]):
                return False
            names = (part.data for part in t.subterms(term) if part.op in ("apply", "item"))
            return letters_in_scripts(self.operator.data).isdisjoint(map(core, names))
        return self.operator.op not in t.BINDERS or self.operator.args[1] not in term.free

    def _inside(self, term: Term) -> Term | None:
        if (operand := operand_of(term, self.operator)) is not None:
            self.count += 1
            return operand
        if not self._has(term):
            if self.is_spread and term is not t.zero(term.shape) and self._is_constant(term):
                if _is_counted(self.operator):
                    return _per_term(term, self.operator.args[1]) if self.operator.args[0] is t.ONE else None
                self.conditions.append(t.sign(">", length(self.operator)))
                return t.div(term, length(self.operator))
            if self.kind == "integral" and self.operator.args[2:] == (t.ZERO, t.ONE):
                names = {core(part.data) for part in t.subterms(term) if part.op in ("symbol", "item")}
                is_apart = core(self.operator.args[1].data) not in names  # as x₁ is not from the xᵢ
                return term if is_apart and self._is_constant(term) else None
            is_kept = self.kind in ("mean", "expect", *UPPER, *LOWER) or term is t.zero(term.shape)
            return term if is_kept and self._is_constant(term) else None
        if term.op == "named":
            return self._inside(term.args[0])
        if term.op in ("mul", "div"):
            return self._scaled(term)
        if term.op != "add" and self.kind not in LINEAR:
            return None
        if term.op == "sum":
            return self._within(term)
        operands = [self._inside(arg) for arg in term.args]
        return None if None in operands else t.with_args(term, *filter(None, operands))

    def _within(self, total: Term) -> Term | None:
        """A finite sum changes places with an operator whose range has nothing to do with its own."""
        (body, index, *limits), operator = total.args, self.operator
        own = _parameters(operator)
        count = len(self.conditions)
        if any(index in one.free for one in own) or not all(map(self._is_constant, limits)):
            return None
        del self.conditions[count:]  # a limit is an integer, and never random
        operand = self._inside(body)
        return operand and t.with_args(total, operand, index, *limits)

    def _scaled(self, term: Term) -> Term | None:
        k = 0 if term.op == "div" else max(k for k, arg in enumerate(term.args) if self._has(arg))
        others, operand = (*term.args[:k], *term.args[k + 1 :]), self._inside(term.args[k])
        if operand is None or not all(map(self._is_constant, others)):
            return None
        if self.kind not in LINEAR:
            if any(factor.shape != SCALAR for factor in term.args):
                return None
            self.conditions.append(t.sign(">=", t.mul(*others)))
        return t.with_args(term, *term.args[:k], operand, *term.args[k + 1 :])


def _calls(term: Term | None) -> set[str]:
    return {part.data for part in t.subterms(term) if part.op in ("apply", "item")} if term else set()


def operand_within(term: Term, operator: Term) -> tuple[Term | None, tuple[Fact, ...]]:
    """What the term is the operator of, as ∫₀¹ a − c is that of a − c, and the conditions for that."""
    side = _Side(operator, term, False)
    return side.body if side.count else None, tuple(dict.fromkeys(side.conditions))


def gathered(claim: Fact, operators: Sequence[Term] = ()) -> Gathered | None:
    """`claim` has = or ≤. A supremum of a sum is only bounded by the sum of the suprema."""
    for operator in operators or dict.fromkeys([*_operators(claim.left), *_operators(claim.right)]):
        left, right = (_Side(operator, side, claim.relation != "=") for side in claim[1:])
        single = (left, right) if claim.relation == "=" else (left,) if left.kind in UPPER else (right,)
        if left.kind == "antiderivative" and claim.relation != "=":  # or an integral whose limits may be in any order
            continue
        bounded, bounding = (left, right) if left.kind in UPPER else (right, left)
        if left.kind not in LINEAR and not bounded.count and _calls(bounded.body) & _calls(bounding.body):
            continue  # f(a) ≤ sup f is about one point
        if left.body and right.body and (left.kind in LINEAR or all(side.count <= 1 for side in single)):
            conditions = tuple(dict.fromkeys(left.conditions + right.conditions))
            return Gathered(operator, Fact(claim.relation, left.body, right.body), conditions)
    return None
