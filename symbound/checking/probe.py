"""Floating-point values at a pseudo-random point, to steer a search. They prove nothing and refute nothing.

A letter is positive, or a definite matrix. An unknown function is some smooth function, and a mean or an integral
over an unknown range is some weighted average. So an identity of algebra agrees, and a slip in one does not.
"""

from __future__ import annotations

import math
import zlib
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from random import Random
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from symbound import witness
from symbound.goal import Goal
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Shape, Term
from symbound.syntax import operators
from symbound.syntax.operators import HOLE, Template, operator_named
from symbound.witness.evaluator.points import Point

Value = Any  # a float, or an array of two dimensions
Bindings = tuple[tuple[Term, Any], ...]

TOLERANCE = 1e-6
MAX_WORK = 60_000  # values of terms
_UNLIKELY = 0.08  # of the work budget
_NOISE = 1e-13  # two sides as small as this may both be 0
_MAX_SEEDS = 8
_STEP = 1e-4
_ORDERS = {">": 1, ">=": 1, "<": -1, "<=": -1}
_WEIGHTS = (0.35, 0.65)
_NODES = list(zip(*np.polynomial.legendre.leggauss(5), strict=True))
_LINEAR = (operators.SUM, operators.SERIES, operators.INTEGRAL, operators.DERIVATIVE, operators.EVALUATION)
_FAILURES = (ArithmeticError, ValueError, LookupError, TypeError, RecursionError, np.linalg.LinAlgError)


@lru_cache(maxsize=20_000)
def _draw(key: str, rows: int, columns: int) -> Value:
    if rows == columns == 1:
        return 0.2 + 0.7 * (zlib.crc32(key.encode()) * 2654435761 % 2**32) / 2**32
    array = np.random.RandomState(zlib.crc32(key.encode())).uniform(-1, 1, (rows, columns))
    return array @ array.T / rows + 0.5 * np.eye(rows) if rows == columns else array


def _plain(array: Value) -> Value:
    return float(array[0, 0]) if type(array) is np.ndarray and array.shape == (1, 1) else array


def _times(left: Value, right: Value) -> Value:
    return _plain(left @ right) if type(left) is type(right) is np.ndarray else left * right


def _spectral(function: Callable[[Any], Any], array: Value) -> Value:
    values, vectors = np.linalg.eig(array)
    return np.real(vectors @ np.diag(function(values.astype(complex))) @ np.linalg.inv(vectors))


def _power(base: Value, exponent: float) -> Value:
    if type(base) is not np.ndarray:
        return base ** int(exponent) if exponent == int(exponent) else abs(base) ** exponent
    if exponent == int(exponent):
        return np.linalg.matrix_power(base, int(exponent))
    return _spectral(lambda values: values**exponent, base)


_ON_SCALARS: dict[str, Callable[[float], float]] = {
    **dict.fromkeys(("transpose", "trace", "det"), float),
    **dict.fromkeys(("abs", "norm"), abs),
    "inv": lambda x: 1 / x,
    "log": lambda x: math.log(abs(x)),
    "exp": math.exp,
    "sqrt": lambda x: math.sqrt(abs(x)),
}
_ON_ARRAYS: dict[str, Callable[[Any], Value]] = {
    "transpose": np.transpose,
    "trace": lambda x: float(np.trace(x)),
    "det": lambda x: float(np.linalg.det(x)),
    "norm": lambda x: float(np.linalg.norm(x)),
    "inv": np.linalg.inv,
    "exp": lambda x: _spectral(np.exp, x),
    "sqrt": lambda x: _spectral(np.sqrt, x),
}


def is_mean(term: Term) -> bool:
    return t.kind(term) == "mean" or (
        term.op == "apply" and bool(term.args) and operator_named(term.data) is operators.MEAN
    )


def outside_means(terms: Iterable[Term]) -> set[str]:
    seen, stack = set[Term](), list(terms)
    while stack:
        if (term := stack.pop()) not in seen and not is_mean(term):
            seen.add(term)
            stack += term.args[:1] if term.op == "named" else term.args
    return {term.data for term in seen if term.op in ("symbol", "item")}


def _sizes(terms: Sequence[Term]) -> dict[str, int]:
    """The X of (XᵀX)⁻¹ has more rows than columns. Were it square, too much would agree."""
    sizes: dict[str, int] = {}
    inverted = [
        part.args[0] for part in t.subterms(*terms) if part.op in ("inv", "det", "pow") and part.args[0].shape != SCALAR
    ]
    for matrix in inverted * 2:
        own = matrix.shape[0]
        for size in {
            size for part in t.subterms(matrix) if part.op == "symbol" and own in part.shape for size in part.shape
        } - {own}:
            if isinstance(size, str) and isinstance(own, str):
                sizes[size] = min(max(sizes.get(size, 3), sizes.setdefault(own, 2) + 2), 6)
    differences = (part for part in t.subterms(*terms) if part.op == "add" and part.args[0].op == "dimension")
    for first, *rest in (part.args for part in differences):  # n − p is not 0
        if any(other.op == "neg" and other.args[0].op == "dimension" for other in rest):
            sizes.setdefault(first.data, 7)
    return sizes


class Probe:
    """A letter that stands outside every mean of the claim is taken for a constant, and any other for random."""

    def __init__(
        self,
        claim: Fact,
        seed: int = 0,
        beside: Sequence[Fact] = (),
        is_wide: bool = False,
        constants: Iterable[str] = (),
        is_signed: bool = False,
    ) -> None:
        self._is_signed = is_signed  # a letter may be negative
        self._is_wide = is_wide  # values spread over two orders of magnitude
        self.is_strained = False  # a root or a logarithm was taken of the size of a negative number
        self._sizes = _sizes([side for fact in (claim, *beside) for side in fact[1:]])
        self._seed, self._constants, self._work = seed, outside_means(claim[1:]).union(constants), 0
        self._known: dict[tuple[Bindings, int], dict[Term, Value]] = {}

    def agrees(self, fact: Fact) -> bool | None:
        """Whether the two sides have one value. None if either has none."""
        if not fact.fits:
            return None
        try:
            with np.errstate(all="raise", under="ignore"):
                left, right = (self._value(side, (), 0) for side in fact[1:])
                gap, size = (float(np.abs(x).max()) for x in (left - right, abs(left) + abs(right)))
        except _FAILURES:
            return None
        is_zero = t.zero(fact.left.shape) in fact[1:] or not np.any(left) or not np.any(right)
        if gap <= TOLERANCE * size + 1e-9 * is_zero:
            return True
        return False if _NOISE < size < math.inf else None

    def holds(self, fact: Fact) -> bool | None:
        """The same for any order between scalars."""
        if fact.relation == "=" or fact.relation not in _ORDERS or not fact.fits or fact.left.shape != SCALAR:
            return self.agrees(fact) if fact.relation == "=" else None
        try:
            with np.errstate(all="raise", under="ignore"):
                left, right = (float(self._value(side, (), 0)) for side in fact[1:])
        except _FAILURES:
            return None
        return _ORDERS[fact.relation] * (left - right) >= -TOLERANCE * (abs(left) + abs(right))

    def _size(self, size: t.Size) -> int:
        return size if isinstance(size, int) else self._sizes.get(size, 3) + self._seed % 2

    def _drawn(self, key: str, shape: Shape) -> Value:
        value = _draw(f"{self._seed}{key}", self._size(shape[0]), self._size(shape[1]))
        value = -value if self._is_signed and Random(f"{key}{self._seed}").random() < 0.5 else value
        return value * 200 ** (_draw(f"{key}{self._seed} scale", 1, 1) - 0.5) if self._is_wide else value

    def _value(self, term: Term, bound: Bindings, outcome: int) -> Value:
        own = tuple(pair for pair in bound if pair[0] in term.free) if bound else ()
        known = self._known.setdefault((own, outcome), {})
        if (value := known.get(term)) is None:
            if (work := self._work + 1) > MAX_WORK:
                raise OverflowError
            self._work, value = work, self._compute(term, own, outcome)
            known[term] = value
        return value

    def _at(self, body: Term, variable: Term, value: Value, bound: Bindings, outcome: int) -> Value:
        key = tuple(value.flat) if type(value) is np.ndarray else value
        return self._value(body, (*(pair for pair in bound if pair[0] is not variable), (variable, key)), outcome)

    def _compute(self, term: Term, bound: Bindings, outcome: int) -> Value:
        op = term.op
        if op in t.VARIABLES:
            return self._variable(term, bound, outcome)
        if op == "named":
            return self._value(term.args[0], bound, outcome)
        if op in t.BINDERS:
            return self._binder(term, bound, outcome)
        if is_mean(term):
            return sum(w * self._value(term.args[0], bound, k) for k, w in enumerate(_WEIGHTS, 1))
        if op == "apply" and term.data == Template(HOLE):  # the operand of an opaque operator, then its variables
            return self._average(term.args[0], term.args[1:], bound, outcome)
        args = [self._value(arg, bound, outcome) for arg in term.args]
        is_partial = op in ("log", "sqrt") or (op == "pow" and args[1] != int(args[1]))
        self.is_strained |= is_partial and type(args[0]) is not np.ndarray and args[0] < 0
        match op:
            case "number":
                return float(term.data)
            case "add":
                return sum(args[1:], args[0])
            case "mul":
                return reduce(_times, args)
            case "neg":
                return -args[0]
            case "div":
                return args[0] / args[1]
            case "pow":
                return _power(*args)
            case "pi":
                return math.pi
            case "identity" | "zero":
                return np.eye(self._size(term.shape[0]), self._size(term.shape[1])) * (op == "identity")
            case "apply" if args and operator_named(term.data) in _LINEAR and term.args[0].shape == term.shape:
                return args[0] * self._drawn(operator_named(term.data).name, SCALAR)
            case "operator" if term.data == "spectral_norm":  # its exact value takes the roots of a polynomial
                return float(np.linalg.norm(np.atleast_2d(args[0]), 2))
            case "operator" if (exact := _exact_value(term, args, self._size)) is not None:
                return exact
            case "item" | "apply" | "operator":
                is_random = op == "item" and term.data not in self._constants
                return self._unknown(f"{term.data}{outcome * is_random}", args, term.shape)
        return (_ON_ARRAYS if type(args[0]) is np.ndarray else _ON_SCALARS)[op](args[0])

    def _variable(self, term: Term, bound: Bindings, outcome: int) -> Value:
        if bound:
            value = bound[0][1]
            return np.array(value).reshape([self._size(size) for size in term.shape]) if type(value) is tuple else value
        if term.op in ("dimension", "index"):
            return float(self._size(term.data)) if term.op == "dimension" else 1.0 + zlib.crc32(term.data.encode()) % 3
        return self._drawn(f"{term.data}{outcome * (term.data not in self._constants)}", term.shape)

    def _unknown(self, name: str, args: list[Value], shape: Shape) -> Value:
        phase = 0.0
        for k, arg in enumerate(args):
            weights = _draw(f"{self._seed}{name}{k}", *(arg.shape if type(arg) is np.ndarray else (1, 1)))
            phase += float((weights * arg).sum()) if type(weights) is np.ndarray else float(weights * arg)
        if self._is_wide:
            return self._drawn(name, shape) * math.exp(math.sin(7 * phase)) + 0.1 * math.cos(5 * phase) * (
                shape != SCALAR
            )
        return self._drawn(name, shape) + 0.15 * math.sin(phase) * self._drawn(f"{name}'", shape)

    def _average(self, body: Term, variables: Sequence[Term], bound: Bindings, outcome: int) -> Value:
        if not variables:
            return self._value(body, bound, outcome)
        (first, *rest), total = variables, 0.0
        for k, weight in enumerate(_WEIGHTS, 1):
            point = float(k) if first.op == "index" else self._drawn(f"point {k}", first.shape)
            key = tuple(point.flat) if type(point) is np.ndarray else point
            inner = (*(pair for pair in bound if pair[0] is not first), (first, key))
            total = total + weight * self._average(body, rest, inner, outcome)
        return total

    def _binder(self, term: Term, bound: Bindings, outcome: int) -> Value:
        body, variable, *parameters = term.args
        is_finite = t.INFINITY not in t.subterms(*parameters)
        values = [self._value(parameter, bound, outcome) for parameter in parameters] if is_finite else []

        def at(point: Value) -> Value:
            return self._at(body, variable, point, bound, outcome)

        kind = t.kind(term)
        if t.counts(term) and len(values) == 2 and values[1] - values[0] < 50:
            members = [at(float(k)) for k in range(int(values[0]), int(values[1]) + 1)]
            if kind in ("sum", "product"):
                return sum(members, 0.0 * self._drawn("", term.shape)) if kind == "sum" else math.prod(members)
            return self._unknown(kind, sorted(members), term.shape)
        if kind == "diff":
            if variable.shape == SCALAR:
                return (at(values[0] + _STEP) - at(values[0] - _STEP)) / (2 * _STEP)
            units = np.eye(values[0].size).reshape(-1, *values[0].shape)
            return sum(u * (at(values[0] + _STEP * u) - at(values[0] - _STEP * u)) / (2 * _STEP) for u in units)
        if kind == "integral" and values:
            middle, half = (values[1] + values[0]) / 2, (values[1] - values[0]) / 2
            return half * sum(float(weight) * at(middle + half * float(node)) for node, weight in _NODES)
        if kind == "expect":  # exact to the third degree
            size = self._size(variable.shape[0])
            spread = np.atleast_2d(_power(values[1] * size, 0.5))
            return sum(at(values[0] + sign * _plain(spread[:, [k]])) for k in range(size) for sign in (1, -1)) / (
                2 * size
            )
        return self._average(body, [variable], bound, outcome) * self._unknown("range", values, SCALAR)


def probe_within_domain(claim: Fact, beside: Sequence[Fact] = (), first_seed: int = 0) -> Probe:
    """One at which the claim's roots and logarithms have real values, if a few tries find that."""
    probes = [Probe(claim, first_seed, beside)]
    while probes[-1].agrees(Fact("=", *claim[1:])) is not None and probes[-1].is_strained:
        if len(probes) == _MAX_SEEDS:
            return probes[0]
        probes.append(Probe(claim, first_seed + len(probes), beside, is_wide=True))
    return probes[-1] if probes[-1].agrees(Fact("=", *claim[1:])) is not None else probes[0]


def is_faithful(claim: Fact) -> bool:
    """Whether the probe gives each term its true value, or one that nothing but a hypothesis could rule out."""
    parts = list(t.subterms(*claim[1:]))
    sides = [{part for part in t.subterms(side) if part.op == "apply" or is_mean(part)} for side in claim[1:]]
    return sides[0] == sides[1] and not any(
        part.op in t.BINDERS and t.kind(part) not in ("sum", "product", "diff") for part in parts
    )


def worth_trying(goal: Goal, probe: Probe | None = None) -> float:
    """The share of the work budget that an equation deserves. Where a letter is missing from one side, it is none."""
    claim = goal.claim
    if claim.relation != "=" or any(
        p.fact.relation != ">" and p.fact.relation != ">=" and p.kind != "definition" for p in goal.premises
    ):
        return goal.effort
    if (probe or probe_within_domain(claim)).agrees(claim) is not False:
        return goal.effort
    kinds = {t.kind(part) for part in t.subterms(*claim[1:])}
    has_analysis = any(
        part.op in t.BINDERS and t.kind(part) not in ("sum", "product", "diff") for part in t.subterms(*claim[1:])
    )
    is_algebra = not has_analysis and not kinds & {"abs", "sqrt", "norm"} and not goal.premises
    left, right = ({v for v in side.free if v.op == "symbol"} for side in claim[1:])
    is_plain = not any(part.op in ("apply", "operator") for part in t.subterms(*claim[1:]))
    return 0.0 if is_algebra and (is_plain or (left != right and "mean" not in kinds)) else min(goal.effort, _UNLIKELY)


def _exact_value(term: Term, args: list[Value], size_of: Callable[[t.Size], int]) -> Value | None:
    """The evaluator's value for an operator of a theory."""
    operands, values = list[Term](), dict[Term, Any]()
    for k, (arg, value) in enumerate(zip(term.args, args, strict=True)):
        array = np.atleast_2d(value)
        if arg.shape == SCALAR and value == int(value):
            operands.append(t.number(int(value)))
            continue
        entries = [fmpq(*Fraction(float(x)).as_integer_ratio()) for x in array.flat]
        operands.append(t.symbol(str(k), arg.shape))
        values[operands[-1]] = fmpq_mat(array.shape[0], array.shape[1], entries)
    sizes = {size: size_of(size) for part in (term, *term.args) for size in part.shape if isinstance(size, str)}
    found = witness.value_at(t.with_args(term, *operands), Point(sizes, values))
    if found is None:
        return None
    return _plain(np.array([float(x) for x in found.entries()]).reshape(found.nrows(), found.ncols()))
