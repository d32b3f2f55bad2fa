"""Sample values of the hypotheses, to turn the search away from inequalities that are false. They prove nothing."""

from collections.abc import Sequence
from math import fsum, nan, pow
from typing import Any

from symbound.kernel import terms as t
from symbound.kernel.algebra import Monomial, Poly
from symbound.kernel.terms import SCALAR, Fact, Shape, Term

from .forms import Forms

POINTS = 8
BINDER_COST = 20
TOLERANCE = 1e-9  # relative to the largest term


def _as_float(matrix: Any) -> float:
    try:
        return nan if matrix is None else float(matrix[0, 0])
    except OverflowError:
        return nan


class Samples:
    def __init__(self, forms: Forms, hypotheses: Sequence[Fact], about: Sequence[Term]) -> None:
        from symbound import witness

        self.forms, self.witness = forms, witness
        is_opaque = any(term.op == "apply" for fact in hypotheses for term in t.subterms(*fact[1:]))
        letters = [term for term in t.subterms(*about) if not term.args and any(term in side.free for side in about)]
        letters += [term for term in t.subterms(*about) if term.op in ("identity", "sum")]
        self.points = [] if is_opaque else witness.draw_models(hypotheses, letters, POINTS)
        self._values: dict[int, list[float]] = {}

    def _of_atom(self, atom: int) -> list[float]:
        if atom not in self._values:
            term = self.forms.atom_term(atom)
            self.forms.spend(len(self.points) * (BINDER_COST if self.forms.binder(atom) else 1))
            found = (self._value(term, point) for point in self.points)
            self._values[atom] = [_as_float(value) for value in found]
        return self._values[atom]

    def _value(self, term: Term, point: Any) -> Any:
        known = all(v in point.values or (v.op == "dimension" and v.data in point.sizes) for v in term.free)
        return self.witness.value_at(term, point) if known else None

    def refute(self, poly: Poly, shape: Shape, strict: bool) -> bool:
        """Whether some sample makes it negative, or every sample makes it zero where it should be positive."""
        if not self.points:
            return False
        if shape != SCALAR:
            return self.refute(self.forms.trace(poly, shape[0]), SCALAR, strict) or self._is_indefinite(poly, shape)
        vanishes = strict
        for k in range(len(self.points)):
            try:
                terms = [self._term(scalars, float(value), k) for (scalars, _), value in poly.items()]
                total, margin = fsum(terms), TOLERANCE * fsum(map(abs, terms))
            except (OverflowError, ZeroDivisionError, ValueError):
                total = margin = nan
            if total < -margin:
                return True
            vanishes = vanishes and abs(total) <= margin
        return vanishes

    def _term(self, scalars: Monomial, value: float, k: int) -> float:
        for atom, exponent in scalars:
            value *= pow(self._of_atom(atom)[k], exponent)
        return value

    def _is_indefinite(self, poly: Poly, shape: Shape) -> bool:
        fact = t.sign(">=", self.forms.term(poly, shape))
        self.forms.spend(len(poly) * 3)
        usable = [p for p in self.points if all(v in p.values or v.op == "dimension" for v in fact.free)]
        return any(self.witness.truth_at(fact, point) is False for point in usable[1:4])
