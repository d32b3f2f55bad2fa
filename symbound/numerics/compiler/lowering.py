"""From terms to run-time operations. This does no algebra: it picks the operation that computes each node."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from symbound.errors import InputError
from symbound.kernel import terms as t
from symbound.kernel.terms import ONE, SCALAR, Fact, Size, Term
from symbound.numerics.compiler import linear_algebra
from symbound.numerics.compiler.batching import Batch, NotBatched
from symbound.numerics.compiler.graph import (
    BROADCASTING,
    SPECIAL_FUNCTIONS,
    Block,
    Graph,
    Kind,
    Node,
    captured,
    in_order,
    is_arithmetic,
)
from symbound.numerics.compiler.principal_powers import as_congruence
from symbound.numerics.compiler.rewriting import Rewriter, grouped, is_inner_product, whole_number
from symbound.numerics.compiler.unknowns import Equation
from symbound.operators import RECORDS
from symbound.printing import term_text

Lower = Callable[[Term], Node]

MULTIPLICATIVE = ("mul", "div", "neg", "abs", "inv", "sqrt", "pow")
ADDITIVE = ("add", "sum")


def _holds_a_giant(term: Term, under_log: bool) -> bool:
    """Whether a number is made from one that may well be beyond float64, though the result is not."""
    if term.op == "det" and term.args[0].shape != SCALAR:
        return True
    if under_log and (term.op == "exp" or (term.op == "pow" and t.literal(term.args[1]) is None)):
        return True
    if term.op in MULTIPLICATIVE or (under_log and term.op in ADDITIVE):
        return any(_holds_a_giant(arg, under_log) for arg in _operands(term))
    return False


def _operands(term: Term) -> list[Term]:
    """The numbers that give a number its size."""
    return [arg for arg in (term.args[:1] if term.op in ("pow", "sum") else term.args) if arg.shape == SCALAR]


def _holds_an_exponential(term: Term) -> bool:
    return term.op == "exp" or (
        term.op in MULTIPLICATIVE + ADDITIVE and any(map(_holds_an_exponential, _operands(term)))
    )


def _offsets_an_exponential(term: Term) -> bool:
    """Whether it divides by one, or multiplies one by another giant. A softmax is in range where its parts are not."""
    if term.op in ("div", "inv") and _holds_an_exponential(term.args[-1]):
        return True
    if term.op == "pow":
        return (t.literal(term.args[1]) or 0) < 0 and _holds_an_exponential(term.args[0])
    giants = (
        [arg for arg in _operands(term) if _holds_a_giant(arg, under_log=True)] if term.op in ("mul", "div") else []
    )
    return len(giants) > 1 and any(map(_holds_an_exponential, giants))


def _without(total: Term, constant: int) -> list[Term]:
    """The other summands of a sum that holds the constant."""
    at = [n for n, part in enumerate(total.args) if total.op == "add" and t.literal(part) == constant]
    return [part for n, part in enumerate(total.args) if n != at[0]] if at else []


def _negated(term: Term) -> Term:
    return term.args[0] if term.op == "neg" else t.neg(term)


class Lowering:
    def __init__(self, rewriter: Rewriter) -> None:
        self.graph, self.rewriter = Graph(), rewriter
        self.known: dict[Term, Node] = {}  # the arguments and the solved letters, then all that has been lowered
        self.families: dict[str, Node] = {}

    def op(self, op: str, *args: Node, of: Term | Fact | None = None, kind: Kind = "scalar", **constants: Any) -> Node:
        return self.graph.node(op, *args, kind=kind, constants=tuple(constants.values()), place=of)

    def value(self, term: Term) -> Node:
        if term.op in t.THEORY_OPS and (formula := RECORDS[term.data].formula):
            return self.value(formula(*term.args))
        if term not in self.known and term.op == "operator" and term.data in linear_algebra.OPERATORS:
            self.known[term] = linear_algebra.lowered(self, term)
        if term not in self.known:
            self.known[term] = self._scalar(term) if term.shape == SCALAR else self._matrix(term)
        return self.known[term]

    def size(self, size: Size) -> Node:
        return self.integer(t.dimension(size))

    def integer(self, term: Term) -> Node:
        if term.op in ("dimension", "index"):
            return self.graph.parameter(term, "integer")
        if term.op == "number":
            return self.op("integer", kind="integer", value=int(term.data))
        op = {"add": "+", "mul": "*", "neg": "negative"}[term.op]
        return self.op(op, *map(self.integer, term.args), kind="integer")

    def _scalar(self, term: Term) -> Node:
        if (exact := t.literal(term)) is not None:
            parts = {"p": exact.numerator} | ({"q": exact.denominator} if exact.denominator != 1 else {})
            return self.op("number", **parts)  # type: ignore[arg-type]
        if _holds_a_giant(term, under_log=False) or _offsets_an_exponential(term):
            return self.op("narrow", self.wide(term), of=term)
        match term.op, term.args:
            case "pi", _:
                return self.op("pi")
            case (("dimension" | "index"), _):
                return self.op("real", self.integer(term), of=term)
            case "log", [operand] if t.kind(operand) == "factorial":
                return self.op("log_gamma", self.value(t.add(operand.args[0], ONE)), of=term)
            case "log", [operand] if t.kind(operand) in ("gamma", "beta"):  # which may be beyond float64
                return self.op(f"log_{operand.data}", *map(self.value, operand.args), of=term)
            case "operator", operands if term.data in SPECIAL_FUNCTIONS:
                return self.op(term.data, *map(self.value, operands), of=term)
            case "binding", _ if term.data in ("product", "maximum", "minimum"):
                return self._combined(term)
            case "log", [operand] if _holds_a_giant(operand, under_log=True):
                return self.op("log", self.wide(operand, nonzero=True), of=term)
            case "log", [operand] if rest := _without(operand, 1):
                return self.op("log1p", self.value(t.add(*rest)), of=term)
            case "log", [operand]:
                return self.op("log", self.value(operand), of=term)
            case "add", _ if len(rest := _without(term, -1)) == 1 and rest[0].op == "exp":
                return self.op("expm1", self.value(rest[0].args[0]), of=term)
            case "add", _ if len(rest := _without(term, 1)) == 1 and _negated(rest[0]).op == "exp":
                return self.op("negative", self.value(t.sub(_negated(rest[0]), ONE)), of=term)
            case "exp", [operand]:
                return self.op("exp", self.value(operand), of=term)
            case "trace", [operand] if operand.shape != SCALAR:
                numbers, matrices = grouped(operand)
                return self._times(numbers, self.op("trace", *map(self.value, matrices), of=term), term)
            case "norm", [operand]:
                return self.op("abs" if operand.shape == SCALAR else "norm", self.value(operand), of=term)
            case (("trace" | "det" | "transpose"), [operand]):
                return self.value(operand)
            case "mul", _ if is_inner_product(term):
                return self.op("trace", *map(self.value, term.args), of=term)
            case "item", _:
                return self._member(term)
            case "sum", _:
                return self._total(term, self.value)
        return self._arithmetic(term, self.value, self.value)

    def _times(self, numbers: list[Term], node: Node, term: Term) -> Node:
        return self.op("*", *map(self.value, numbers), node, of=term) if numbers else node

    def _arithmetic(self, term: Term, lower: Lower, lower_divisor: Lower) -> Node:
        """The operations that plain and wide numbers share."""
        match term.op, term.args:
            case "add", operands:
                return self.op("+", *map(lower, operands), of=term)
            case "mul", _:
                return self.op("*", *map(lower, grouped(term)[0]), of=term)
            case (("neg" | "abs" | "sqrt"), [operand]):
                return self.op("negative" if term.op == "neg" else term.op, lower(operand), of=term)
            case "div", [numerator, denominator]:
                return self.op("divide", lower(numerator), lower_divisor(denominator), of=term)
            case "inv", [operand]:
                return self.op("divide", lower(ONE), lower_divisor(operand), of=term)
            case "pow", [base, exponent]:
                is_divisor = (t.literal(exponent) or 0) < 0
                return self.op("power", (lower_divisor if is_divisor else lower)(base), self.value(exponent), of=term)
        raise _no_value(term)

    def wide(self, term: Term, nonzero: bool = False) -> Node:
        """A number in a form that does not overflow. Where it must be `nonzero`, a singular matrix in it is named."""
        if not _holds_a_giant(term, under_log=True):
            return self.op("widen", self.value(term), of=term)
        if term.op == "det":
            return self.op("nonzero_det" if nonzero else "det", self.factorable(term.args[0]), of=term)
        if term.op == "exp":
            return self.op("wide_exp", self.value(term.args[0]), of=term)
        if term.op == "sum":
            return self._total(term, self.wide)
        if term.op == "add":  # the plain summands are added as they are, which keeps their digits
            plain = [part for part in term.args if not _holds_a_giant(part, under_log=True)]
            parts = [part for part in term.args if part not in plain] + [t.add(*plain)] if len(plain) > 1 else term.args
            return self.op("+", *map(self.wide, parts), of=term)
        each_nonzero = nonzero and (term.op != "pow" or bool(t.literal(term.args[1])))
        if term.op == "pow" and nonzero:
            base = self.wide(term.args[0], each_nonzero)
            return self.op("wide_power", base, self.value(term.args[1]), of=term)
        return self._arithmetic(term, partial(self.wide, nonzero=each_nonzero), partial(self.wide, nonzero=True))

    def factorable(self, term: Term) -> Node:
        """A matrix, marked if it is proved symmetric: rounding hides that, and Cholesky and `eigh` need it."""
        if term.op in ("add", "mul", "sum") and self.rewriter.is_symmetric(term):
            return self.op("proved_symmetric", self.value(term), of=term, kind="matrix")
        return self.value(term)

    def _radicand(self, term: Term) -> Node:
        """Marked if it is a product that is proved semidefinite, as one that cancels may be all rounding."""
        node = self.factorable(term)
        if term.op == "mul" and node.op == "proved_symmetric" and self.rewriter.proves(t.sign(">=", term)):
            return self.op("proved_semidefinite", node, of=term, kind="matrix")
        return node

    def _matrix(self, term: Term) -> Node:
        def op(name: str, *args: Node) -> Node:
            return self.op(name, *args, of=term, kind="matrix")

        match term.op, term.args:
            case "identity", _:
                return op("identity", self.size(term.shape[0]))
            case "zero", _:
                return op("zeros", *map(self.size, term.shape))
            case "add", operands:
                return op("add", *self._summands([self.value(operand) for operand in operands]))
            case "neg", [operand]:
                return op("scale", self.value(t.neg(ONE)), self.value(operand))
            case "div", [operand, divisor]:
                return op("scale", self.value(t.div(ONE, divisor)), self.value(operand))
            case "mul", _:
                numbers, matrices = grouped(term)
                if numbers:
                    return op("scale", self.value(t.mul(*numbers)), self.value(t.mul(*matrices)))
                return op("chain", *map(self.value, matrices))
            case "transpose", [operand]:
                return op("transpose", self.value(operand))
            case "inv", [operand]:
                return op("solver", self.factorable(operand))
            case "exp", [operand]:
                numbers, matrices = grouped(operand)
                return op("expm", self.value(t.mul(*numbers or [ONE])), self.factorable(t.mul(*matrices)))
            case "pow", [base, exponent] if (whole := whole_number(exponent)) is not None:
                return op("matrix_power", (self.value if whole > 0 else self.factorable)(base), self.value(exponent))
            case (("sqrt" | "pow"), [base, *exponents]):
                power = self.value(exponents[0] if exponents else t.HALF)
                if parts := as_congruence(base, self.rewriter):
                    return op("congruence_power", self.value(parts[0]), self._radicand(parts[1]), power)
                return op("matrix_power", self._radicand(base), power)
            case "item", _:
                return self._member(term)
            case "sum", _:
                return self._total(term, self.value)
        raise _no_value(term)

    def _summands(self, nodes: list[Node]) -> list[Node]:
        """In I + cA, as in A + cI, a sweep over c may use the eigenvalues of A."""
        others = [node for node in nodes if (node.args[1] if node.op == "scale" else node).op != "identity"]
        if len(others) != 1 or others[0].op != "scale" or not others[0].args[0].leaves:
            return nodes
        scaled = self.op("scale_to_shift", *others[0].args, of=others[0].place, kind="matrix")
        return [scaled if node is others[0] else node for node in nodes]

    def _member(self, term: Term) -> Node:
        if not all(map(t.is_integer, term.args)):
            raise InputError(f"the subscripts of {term_text(term)} are not integers")
        op, kind = ("member", "scalar") if term.shape == SCALAR else ("matrix_member", "matrix")
        return self.op(op, self.families[term.data], *map(self.integer, term.args), of=term, kind=kind)  # type: ignore[arg-type]

    def _total(self, term: Term, lower: Lower) -> Node:
        body, index, low, high = term.args
        zero = lower(t.zero(term.shape))
        return self.repeated(lower(body), index, self.integer(low), self.integer(high), term, zero)

    def _combined(self, term: Term) -> Node:
        body, counter = self.value(term.args[0]), self.integer(term.args[1])
        taken = captured([body], lambda node: counter in node.leaves or is_arithmetic(node))
        operands = (*map(self.integer, term.args[2:]), self.value(ONE), *taken)
        block = Block((counter, *taken), (), (body,))
        return self.graph.node("combined", *operands, kind="scalar", constants=(term.data,), place=term, block=block)

    def repeated(
        self, body: Node, index: Term, low: Node, high: Node, place: Term | Fact, zero: Node | None = None
    ) -> Node:
        """The sum of `body`, or a check, for each value of an index. Fixed matrix work is done once."""
        counter = self.integer(index)
        inside = [node for node in in_order([body]) if node.args and counter in node.leaves]
        at_once = all(node.op in BROADCASTING for node in inside) and body.kind != "matrix"
        is_check = body.kind == "other"
        if not (at_once or is_check):
            with suppress(NotBatched):
                body, at_once = Batch(self.graph, counter).body(body), True
        # Arithmetic stays together, so that its rounding can be followed from the arguments on.
        taken = captured([body], lambda node: counter in node.leaves or is_arithmetic(node))
        block = Block((counter, *taken), (body,) if is_check else (), () if is_check else (body,))
        empty = zero or self.op("integer", kind="integer", value=0)
        op = "require_each" if is_check else "total"
        return self.graph.node(
            op, low, high, empty, *taken, kind=body.kind, constants=(at_once,), place=place, block=block
        )

    def solution(self, equation: Equation) -> Node:
        numbers = [self.value(self.rewriter.improved(term.number)) for term in equation.terms]
        side = self.value(self.rewriter.improved(equation.side))
        runs = [[_as_power(run) for run in term[1:]] for term in equation.terms]
        bases = list(dict.fromkeys(base for pair in runs for run in pair for base in run))
        if len(bases) == 1:
            powers = tuple((left.total(), right.total()) for left, right in runs)
            terms = [(number, *pair) for number, pair in zip(numbers, powers, strict=True)]
            balanced = Counter(terms) == Counter((number, q, p) for number, p, q in terms)
            operands = (self.factorable(self.rewriter.improved(bases[0])), side, *numbers)
            return self.op("solve_in_eigenbasis", *operands, of=equation.source, kind="matrix", p=powers, b=balanced)
        sides = [
            self.value(self.rewriter.improved(t.mul(*run)))
            if run
            else self.op("identity", self.size(size), kind="matrix")
            for term in equation.terms
            for run, size in zip(term[1:], equation.letter.shape, strict=True)  # type: ignore[call-overload]
        ]
        return self.op("solve_equation", side, *numbers, *sides, of=equation.source, kind="matrix")


def _as_power(factors: Any) -> Counter[Term]:
    counts: Counter[Term] = Counter()
    for factor in factors:
        exponent = whole_number(factor.args[1]) if factor.op == "pow" else None
        counts.update({factor.args[0]: exponent} if exponent and 0 < exponent <= 8 else [factor])
    return counts


def _no_value(term: Term) -> InputError:
    why = "it is a function of which nothing is known" if term.op == "apply" else "it has no numerical value"
    return InputError(f"{term_text(term)} cannot be evaluated: {why}")
