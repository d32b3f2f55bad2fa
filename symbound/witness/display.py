"""A confirmed point as text."""

from __future__ import annotations

from typing import Any

from flint import arb

from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.operators.sets import is_over_named_set
from symbound.precision import working_precision
from symbound.verdict import Counterexample

from .evaluator.matrices import Matrix, Meter, Number, Unknown, is_exact, plus
from .evaluator.points import Point, Scope
from .evaluator.truth import MAX_WORK, PRECISIONS, holds
from .survey import survey, unique

MAX_SHOWN_BITS = 4000
DIGITS = 8


def describe(claim: Fact, relevant: Point, whole: Point, facts: tuple[Fact, ...]) -> Counterexample:
    """The values of the claim's letters, then of those that the `facts` tie to them."""
    integers = relevant.integers
    for bits in PRECISIONS:
        with working_precision(bits):
            scope = Scope(whole._replace(integers=integers), Meter(4 * MAX_WORK))
            if holds(claim, scope) is False or bits == PRECISIONS[-1]:
                return _describe(claim, relevant, scope, facts)
    raise Unknown


def _describe(claim: Fact, relevant: Point, scope: Scope, facts: tuple[Fact, ...]) -> Counterexample:
    values: dict[str, Any] = {name: str(size) for name, size in relevant.sizes.items()}
    for letter in unique([*survey(claim).variables, *relevant.values]):
        if letter.op != "item":
            values[str(letter.data)] = _text(scope.value(letter), letter, DIGITS)
    # Of a family, show the members that are read, and those that a hypothesis on each i ties to them.
    for fact in sorted(facts, key=lambda fact: len(_indices(fact))):
        for k in unique(k for _, subscripts in scope.members for k in subscripts) if _indices(fact) else (1,):
            case = dict.fromkeys(_indices(fact), t.number(k))
            holds(Fact(fact.relation, t.substitute(fact.left, case), t.substitute(fact.right, case)), scope)
    for (name, subscripts), letter in sorted(scope.members.items()):
        values[f"{name}_{{{','.join(map(str, subscripts))}}}"] = _text(scope.value(letter), letter, DIGITS)
    for node in t.subterms(claim.left, claim.right):
        if node.op == "named" and len(node.args) == 1 and node in scope.known:
            values.setdefault(node.data, _text(scope.known[node], node, DIGITS))
    for label in (node.args[2] for node in t.subterms(*claim[1:]) if is_over_named_set(node)):
        values |= {label.data: f"[0, {_text(scope.value(label), label, DIGITS)}]"} if label.op == "symbol" else {}
    if claim.relation == "exists":
        return Counterexample(values, "diverges", "diverges")
    left, right = scope.value(claim.left), scope.value(claim.right)
    digits = DIGITS + _common_digits(left, right)
    return Counterexample(values, _text(left, claim.left, digits), _text(right, claim.right, digits))


def _indices(fact: Fact) -> list[Term]:
    return [variable for variable in survey(fact).variables if variable.op == "index"]


def _common_digits(left: Matrix, right: Matrix) -> int:
    """How many leading digits the two sides share where they differ most."""
    gap = max(arb(entry).abs_lower() for entry in plus(left, -right).entries())
    size = max(arb(entry).abs_upper() for entry in left.entries())
    if not gap > 0 or not size > 1000 * gap:
        return 0
    return int(float((size / gap).log()) / 2.3)


def _text(value: Matrix, term: Term, digits: int) -> Any:
    rows = [[_number(entry, is_exact(value), digits) for entry in row] for row in value.tolist()]
    return rows[0][0] if term.shape == t.SCALAR else rows


def _number(x: Number, exact: bool, digits: int) -> str:
    if exact and x.height_bits() <= MAX_SHOWN_BITS:
        return str(x)
    ball = arb(x)
    if ball.is_exact() and abs(ball) < 2**64 and (whole := ball.unique_fmpz()) is not None:
        return str(whole)
    text = str(ball.str(digits)).replace("[+/-", "[0 +/-")
    return text if text.startswith("[") else f"[{text} +/- 0]"
