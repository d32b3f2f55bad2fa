"""Rewrites for stability and speed. Each is only proposed here, and is applied if the kernel proves it.

No proposal narrows the domain. So one that holds wherever its terms are defined is as good as one that always
holds: each operation checks at run time that it is defined.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from symbound.checking import decision
from symbound.kernel import terms as t
from symbound.kernel.terms import ONE, SCALAR, Fact, Term
from symbound.verdict import Premise, Status, Verdict

EFFORT = 0.25  # the proposals are routine, and one that fails should fail soon


def grouped(product: Term) -> tuple[list[Term], list[Term]]:
    """The numbers and the matrices in a product. A row times a column is a number."""
    numbers: list[Term] = []
    matrices: list[Term] = []
    for factor in product.args if product.op == "mul" else [product]:
        (numbers if factor.shape == SCALAR else matrices).append(factor)
        if matrices and (matrices[0].shape[0], matrices[-1].shape[1]) == SCALAR:
            numbers.append(t.mul(*matrices))
            matrices = []
    return numbers, matrices


def is_inner_product(term: Term) -> bool:
    return term.op == "mul" and term.shape == SCALAR and grouped(term)[0] == [term]


def times(*factors: Term) -> Term:
    return t.mul(*[factor for factor in factors if factor is not ONE] or [ONE])


def whole_number(term: Term) -> int | None:
    value = t.literal(term)
    return int(value) if value is not None and value.denominator == 1 else None


def pulled_apart(matrix: Term) -> tuple[Term, list[Term]]:
    """A number and factors with no number in them, whose product is the matrix."""
    match matrix.op, matrix.args:
        case "mul", _:
            numbers, matrices = grouped(matrix)
            parts = [pulled_apart(factor) for factor in matrices]
            return times(*numbers, *[number for number, _ in parts]), [f for _, factors in parts for f in factors]
        case "neg", [operand]:
            number, factors = pulled_apart(operand)
            return t.neg(number), factors
        case "div", [operand, divisor]:
            number, factors = pulled_apart(operand)
            return t.div(number, divisor), factors
        case "transpose", [operand]:
            number, factors = pulled_apart(operand)
            return number, [f.args[0] if f.op == "transpose" else t.transpose(f) for f in reversed(factors)]
        case "inv", [operand]:
            number, factors = pulled_apart(operand)
            inverses = [t.inv(factor) for factor in reversed(_square_runs(factors))]
            return number if number is ONE else t.div(ONE, number), inverses
        case "pow", [base, exponent] if whole_number(exponent):
            number, factors = pulled_apart(base)
            return number if number is ONE else t.power(number, exponent), [t.power(t.mul(*factors), exponent)]
        case (("add" | "exp" | "sqrt" | "pow" | "sum"), _):
            return ONE, [t.with_args(matrix, *[arg if arg.shape == SCALAR else _tidy(arg) for arg in matrix.args])]
    return ONE, [matrix]


def _tidy(matrix: Term) -> Term:
    number, factors = pulled_apart(matrix)
    return t.neg(t.mul(*factors)) if number is t.neg(ONE) else times(number, *factors)


def _square_runs(factors: Sequence[Term]) -> list[Term]:
    """The factors of a square product, joined no further than it takes to make each square."""
    runs, start = [], 0
    for end, factor in enumerate(factors, 1):
        if factor.shape[1] == factors[0].shape[0]:
            runs.append(t.mul(*factors[start:end]))
            start = end
    return runs


def _det(factor: Term) -> Term:
    match factor.op, factor.args:
        case "inv", [operand]:
            return t.div(ONE, _det(operand))
        case "transpose", [operand]:
            return _det(operand)
        case "pow", [base, exponent] if whole_number(exponent):
            return t.power(_split_det(base), exponent)
        case "exp", [operand]:
            return t.exp(t.trace(operand))
    return t.det(factor)


def _split_det(matrix: Term) -> Term:
    number, factors = pulled_apart(matrix)
    scale = number if number is ONE else t.power(number, t.dimension(matrix.shape[0]))
    return times(scale, *map(_det, _square_runs(factors)))


class Rewriter:
    def __init__(self, premises: Sequence[Premise], swept: Collection[Term]) -> None:
        self.premises, self.swept = list(premises), swept
        self.proofs: list[Verdict] = []
        self._decided: dict[Fact, bool] = {}
        self._done: dict[Term, Term] = {}

    def proves(self, claim: Fact, *extra: Premise, effort: float = EFFORT) -> bool:
        if claim not in self._decided:
            verdict = decision.prove(claim, [*self.premises, *extra], effort=effort)
            self._decided[claim] = verdict.status in (Status.PROVED, Status.CONDITIONAL)
            if self._decided[claim]:
                self.proofs.append(verdict)
        return self._decided[claim]

    def is_symmetric(self, matrix: Term) -> bool:
        return self.proves(Fact("=", matrix, t.transpose(matrix)), effort=EFFORT / 5)

    def improved(self, term: Term) -> Term:
        term = self._numbers_improved(term)
        return term if term.shape == SCALAR else self._adopt(term, _tidy(term))

    def _adopt(self, term: Term, proposal: Term) -> Term:
        return proposal if proposal is term or self.proves(Fact("=", term, proposal)) else term

    def _numbers_improved(self, term: Term) -> Term:
        """Rewrite, from the inside out, each number that is made from matrices."""
        if term not in self._done:
            inner = t.with_args(term, *map(self._numbers_improved, term.args)) if term.args else term
            if term.shape == SCALAR and any(arg.shape != SCALAR for arg in term.args):
                inner = self._adopt(inner, self._proposal(inner))
            self._done[term] = inner
        return self._done[term]

    def _proposal(self, term: Term) -> Term:
        match term.op, term.args:
            case "det", [matrix]:
                return _split_det(matrix)
            case "trace", [matrix]:
                return self._linear(*pulled_apart(matrix))
            case "norm", [matrix]:
                number, factors = pulled_apart(matrix)
                return times(number if number is ONE else t.absolute(number), t.norm(t.mul(*factors)))
            case "mul", _ if is_inner_product(term):
                parts = [pulled_apart(factor) for factor in term.args]
                return self._linear(times(*[number for number, _ in parts]), [f for _, fs in parts for f in fs])
            case "mul", _:
                return t.mul(*map(self._numbers_improved, grouped(term)[0]))
        return term

    def _linear(self, number: Term, factors: list[Term]) -> Term:
        """The trace of a product, spread over a sum if that takes a swept number out of the matrices.

        Two sums are not multiplied out, since ‖x − ty‖² would then cancel.
        """
        varying = [n for n, factor in enumerate(factors) if not factor.free.isdisjoint(self.swept)]
        if len(varying) == 1 and factors[at := varying[0]].op == "add":
            parts = [pulled_apart(summand) for summand in factors[at].args]
            return times(number, t.add(*[self._linear(c, [*factors[:at], *fs, *factors[at + 1 :]]) for c, fs in parts]))
        product = t.mul(*factors)
        return times(number, product if product.shape == SCALAR else t.trace(product))
