"""Certified expansions of a scalar term as its variable nears a point or infinity.

An expansion maps exponents q to numbers c. For each ε in (0, δ] the term is defined, and equals Σ c εᑫ for some
choice of the c within their balls. The distance from the point is ε, and at infinity the variable is ±1/ε.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from flint import arb, arb_series, fmpq

from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Term

from . import matrices
from .matrices import Number, Unknown, scalar
from .meaning import Values, number

Series = dict[fmpq, Number]

ORDER, MOST_TERMS = 4, 7
STEEPEST = 40  # the power of ε that bounds a vanishing exponential
LOG_EXPONENT = fmpq(1, 16)  # |log ε| ≤ 6 ε^(−1/16)
NIL, UNIT = fmpq(0), fmpq(1)
SIGNED, FRACTION = arb(0, 1), arb(0).union(arb(1))
_FUNCTIONS = {"exp": "exp", "log": "log", "sin": "sin", "cos": "cos", "arctan": "atan", "arcsin": "asin", "erf": "erf"}


class Asymptotics:
    def __init__(self, scope: Values, variable: Term, start: Series, delta: fmpq) -> None:
        self.scope, self.variable, self.delta = scope, variable, delta
        self.known: dict[Term, Series] = {variable: self.plus(start)}
        self.oscillates = False  # some part may have no limit, though it is bounded
        self.is_meromorphic = True  # the expansion holds on the other side too

    def hull(self, series: Series, floor: fmpq = NIL) -> arb:
        """A ball for the series over ε to the power `floor`, which is no more than any of its exponents."""
        return sum((c * (1 if q == floor else FRACTION * self.small(q - floor)) for q, c in series.items()), arb(0))

    def small(self, exponent: fmpq) -> arb:
        return arb(self.delta) ** arb(exponent)

    def plus(self, *parts: Series) -> Series:
        return self._sum([pair for part in parts for pair in part.items()])

    def times(self, a: Series, b: Series) -> Series:
        return self._sum([(p + q, c * d) for p, c in a.items() for q, d in b.items()])

    def _sum(self, terms: list[tuple[fmpq, Number]]) -> Series:
        total: list[tuple[fmpq, Number]] = []
        for q, c in sorted(terms, key=lambda term: term[0]):  # an fmpq is slow to hash
            total.append((q, total.pop()[1] + c if total and total[-1][0] == q else c))
        self.scope.meter.charge(1 + len(total) // 8)
        total = [(q, c) for q, c in total if not c == 0]  # noqa: SIM201  # a ball may be neither
        kept, rest = total[: MOST_TERMS - 1], total[MOST_TERMS - 1 :]
        return dict(kept) | ({rest[0][0]: self.hull(dict(rest), rest[0][0])} if rest else {})

    def polynomial(self, coefficients: list[Number], h: Series) -> Series:
        return reduce(lambda rest, c: self.plus({NIL: c}, self.times(rest, h)), reversed(coefficients), {})

    def leading(self, series: Series) -> tuple[fmpq, Number, Series]:
        """q, c and h with series = c εᑫ (1 + h), where c ≠ 0 and 1 + h > 0."""
        if not series or not abs(c := series[min(series)]) > 0:
            raise Unknown
        q = min(series)
        h = {p - q: d / c for p, d in series.items() if p != q}
        if not self.hull(h) > -1:
            raise Unknown
        return q, c, h

    def function(self, name: str, series: Series) -> Series:
        """Taylor's formula with Lagrange's remainder."""
        if min(series, default=NIL) < 0:
            raise Unknown
        centre, h = arb(series.get(NIL, 0)), {q: c for q, c in series.items() if q}
        places = (centre, centre + FRACTION * self.hull(h))
        at, around = (getattr(arb_series([x, 1], prec=ORDER + 1), _FUNCTIONS[name])() for x in places)
        coefficients = [*(at[k] for k in range(ORDER)), around[ORDER]]
        if not all(c.is_finite() for c in coefficients):
            raise Unknown
        return self.polynomial([_exactly(c) for c in coefficients], h)

    def power(self, series: Series, exponent: fmpq) -> Series:
        if exponent.q == 1 and 0 <= exponent <= STEEPEST:
            return reduce(self.times, [series] * int(exponent.p), {NIL: UNIT})
        q, c, h = self.leading(series)
        if abs(exponent) > 1000:
            raise Unknown
        self.is_meromorphic &= exponent.q == 1
        scale = c ** int(exponent.p) if exponent.q == 1 else matrices.real_power(scalar(c), exponent, False)[0, 0]
        terms: list[Number] = [UNIT]
        for k in range(ORDER):
            terms.append(terms[-1] * (exponent - k) / (k + 1))
        terms[-1] *= (1 + FRACTION * self.hull(h)) ** arb(exponent - ORDER)
        return self.times({q * exponent: scale}, self.polynomial(terms, h))

    def logarithm(self, series: Series) -> Series:
        q, c, h = self.leading(series)
        self.is_meromorphic &= q == 0
        own = {NIL: matrices.logarithm(scalar(c))[0, 0], -LOG_EXPONENT: -6 * q * FRACTION}
        return self.plus(own, self.function("log", {NIL: UNIT} | h))

    def exponential(self, series: Series) -> Series:
        if (q := min(series, default=NIL)) >= 0:
            return self.function("exp", series)
        # With r εᑫ at most the negated exponent, exp(−r εᑫ)/εⁿ rises with ε as long as n ≤ r |q| εᑫ.
        rate, self.is_meromorphic = (-self.hull(series, q)).lower() * self.small(q), False
        n = next((n for n in range(STEEPEST, 0, -1) if n < rate * -q), None)
        if n is None:
            raise Unknown
        return {fmpq(n): FRACTION * (-rate).exp() / self.small(fmpq(n))}

    def of(self, term: Term) -> Series:
        if term not in self.known:
            self.known[term] = self._of(term)
        return self.known[term]

    def _of(self, term: Term) -> Series:
        if term.shape != SCALAR:
            raise Unknown
        if self.variable not in term.free:
            return self.plus({NIL: number(self.scope, term)})
        kind, first = t.kind(term), term.args[0]
        if kind in ("mul", "div", "inv", "exp", "pow"):
            return self._product(term)
        if kind == "add":
            return self.plus(*map(self.of, term.args))
        if kind == "item" and len(term.args) == 1 and self.variable.op == "index" and t.is_integer(first):
            members = (number(self.scope, t.with_args(term, t.number(k + 1))) for k in range(self.scope.point.period))
            return self._wild(reduce(arb.union, map(arb, members)))
        if kind in ("named", "neg", "log", "sqrt", "abs", *_FUNCTIONS):
            return self._unary(kind, self.of(first))
        raise Unknown

    def _wild(self, ball: arb) -> Series:
        self.oscillates = True
        return {NIL: ball}

    def _unary(self, kind: str, u: Series) -> Series:
        is_large = min(u, default=NIL) < 0
        match kind:
            case "named" | "neg":
                return u if kind == "named" else self.times({NIL: -UNIT}, u)
            case "log":
                return self.logarithm(u)
            case "sqrt":
                return self.power(u, fmpq(1, 2))
            case "sin" | "cos" if is_large:
                return self._wild(SIGNED)
            case "abs" | "arctan" | "erf" if is_large or kind == "abs":
                sign, self.is_meromorphic = UNIT if self.leading(u)[1] > 0 else -UNIT, False
                if kind == "abs":
                    return self.times({NIL: sign}, u)
                if kind == "arctan":
                    return self.plus(
                        {NIL: sign * arb.pi() / 2}, self._unary("neg", self.function(kind, self.power(u, -UNIT)))
                    )
                return self.plus(
                    {NIL: sign}, self.times({NIL: SIGNED}, self.exponential(self._unary("neg", self.times(u, u))))
                )
        return self.function(kind, u)

    def _product(self, term: Term) -> Series:
        """The exponentials are gathered, since one may grow where the whole vanishes."""
        result: Series = {NIL: UNIT}
        exponent: Series = {}
        for factor, k in self._factors(term, 1):
            kind, moves = t.kind(factor), self.variable in factor.free
            if moves and kind in ("gamma", "factorial") and k < 0:
                # Γ(u) ≥ exp(u (log u − 3/2)) by Stirling's bound, and u is at least its value at δ.
                u = self.of(t.add(factor.args[0], t.ONE) if kind == "factorial" else factor.args[0])
                if not (q := min(u, default=NIL)) < 0 or not (least := self.hull(u, q).lower() * self.small(q)) > 1:
                    raise Unknown
                own, part = self._wild(FRACTION), self.times({NIL: arb(least).log() - fmpq(3, 2)}, u)
            elif moves and kind == "log" and k < 0 and (q := min(u := self.of(factor.args[0]), default=NIL)):
                least = q * arb(self.delta).log() + arb(self.hull(u, q)).log()  # it grows from here, away from 0
                if not q * least < 0:
                    raise Unknown
                own, part, self.is_meromorphic = {NIL: FRACTION / least}, {}, False
            elif moves and kind == "exp":
                own, part = {NIL: UNIT}, self.of(factor.args[0])
            elif moves and kind == "pow":
                own, part = self._power(*factor.args)
                own = own if k > 0 or own.get(NIL) is SIGNED else self.power(own, -UNIT)
            else:
                own, part = self.power(self.of(factor), fmpq(k)), {}
            result, exponent = self.times(result, own), self.plus(exponent, self.times({NIL: fmpq(k)}, part))
        return self.times(result, self.exponential(exponent))

    def _factors(self, term: Term, k: int) -> Iterator[tuple[Term, int]]:
        self.scope.meter.charge(1)
        if term.op in ("mul", "div", "inv") and all(arg.shape == SCALAR for arg in term.args):
            signs = {"mul": [1] * len(term.args), "div": [1, -1], "inv": [-1]}[term.op]
            if k < 0 and term.op != "mul":
                self.leading(self.of(term.args[-1]))  # a divisor that comes back above the line is still not 0
            yield from (
                pair for arg, sign in zip(term.args, signs, strict=True) for pair in self._factors(arg, k * sign)
            )
        else:
            yield term, k

    def _power(self, base: Term, exponent: Term) -> tuple[Series, Series]:
        """A factor, and the exponent of another. For a negative base the factor is ±1, which is its own inverse."""
        u = self.of(base)
        if self.variable not in exponent.free and type(k := number(self.scope, exponent)) is fmpq:
            is_free = t.literal(exponent) is not None or t.is_integer(exponent, positive=True)
            if not is_free and not (self.leading(u)[1] > 0 or t.is_integer(exponent)):
                raise Unknown
            return self.power(u, k), {}
        is_negative = t.is_integer(exponent) and self.leading(u)[1] < 0
        size = self.logarithm(self._unary("neg", u) if is_negative else u)
        return self._wild(SIGNED) if is_negative else {NIL: UNIT}, self.times(self.of(exponent), size)


def _exactly(ball: arb) -> Number:
    if not ball.is_exact() or not (ball == 0 or 2.0**-60 < abs(ball) < 2**60):
        return ball
    mantissa, exponent = ball.man_exp()
    return mantissa * fmpq(2) ** int(exponent)


def approaching(scope: Values, variable: Term, point: Term, direction: int, delta: fmpq) -> Asymptotics:
    """At ±∞, or at point + direction · ε."""
    if point in (t.INFINITY, t.neg(t.INFINITY)):
        return Asymptotics(scope, variable, {-UNIT: UNIT if point is t.INFINITY else -UNIT}, delta)
    start = {NIL: number(scope, point), UNIT: fmpq(direction)}
    return Asymptotics(scope, variable, start, delta)
