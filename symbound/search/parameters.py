"""The scalars that serve as coefficients, such as a step size, with sample values. The samples prove nothing."""

from collections.abc import Iterable, Sequence
from math import exp, fsum, log
from random import Random

from symbound.kernel.algebra import Monomial, Poly
from symbound.kernel.terms import SCALAR

from .evident import Evident
from .forms import single
from .instances import calls
from .workspace import Node

SAMPLES = 8
MAX_DRAWS = 1500
Split = dict[Monomial, Poly]  # the coefficient, in the parameters, of each product of other atoms


class Parameters:
    def __init__(self, evident: Evident, goal: Poly, facts: Sequence[Node], all_scalars: bool) -> None:
        """A scalar symbol with no known sign that scales no vector is a point, unless `all_scalars`."""
        self.all_scalars, self.has_scalar_points = all_scalars, False
        self.evident, self.ws = evident, evident.ws
        ws = self.ws
        self._kinds: dict[int, bool] = {}
        stepping = [calls(*node.spelled.fact[1:]) for node in ws.general]
        self._sequences = {
            a.data for found in stepping for a in found for b in found if a.data == b.data and a is not b
        }
        monomials = [scalars for poly in (goal, *(node.poly for node in facts)) for scalars, _ in poly]
        self._scaling = {atom for scalars in monomials if any(map(self._is_value, scalars)) for atom, _ in scalars}
        polys = [goal, *(node.poly for node in facts)]
        self.atoms = sorted({atom for poly in polys for atom in ws.all_inside(poly) if self.is_parameter(atom)})
        self.points = self._draw([node.poly for node in facts if all(map(self.is_parameter, ws.atoms_of(node)))])
        self._values: dict[Monomial, list[float]] = {}

    def _is_value(self, factor: tuple[int, object]) -> bool:
        entry = self.ws.atoms[factor[0]]
        return entry.op == "trace" or bool(self.ws.binder(factor[0])) or entry.op == "operator"

    def is_parameter(self, atom: int) -> bool:
        if atom not in self._kinds:
            ws, entry = self.ws, self.ws.atoms[atom]
            if entry.shape != SCALAR or ws.binder(atom):
                answer = False
            elif entry.op == "item" or (entry.op == "term" and entry.data.op == "symbol"):
                is_sequence = entry.op == "item" and entry.data in self._sequences and atom not in self._scaling
                answer = not is_sequence and (
                    self.all_scalars or atom in self._scaling or bool(self.evident.of_atom(atom))
                )
                self.has_scalar_points |= not (answer or is_sequence)
            else:
                inner = ws.inside(atom) - {atom}
                answer = entry.op in ("term", "whole", "pow", "log", "exp") and all(map(self.is_parameter, inner))
            self._kinds[atom] = answer
        return self._kinds[atom]

    def split(self, poly: Poly) -> Split:
        found: Split = {}
        for (scalars, _), value in poly.items():
            own = tuple(factor for factor in scalars if self.is_parameter(factor[0]))
            found.setdefault(tuple(factor for factor in scalars if factor not in own), {})[own, ()] = value
        return found

    def values(self, poly: Poly) -> list[float]:
        """At each sample."""
        for scalars, _ in poly:
            if scalars not in self._values:
                self._values[scalars] = [self._at(single(scalars), point) for point in self.points]
        terms = [[float(value) * x for x in self._values[scalars]] for (scalars, _), value in poly.items()]
        return [
            total if abs(total := fsum(row)) > 1e-11 * max(map(abs, row)) else 0.0 for row in zip(*terms, strict=True)
        ]

    def _at(self, poly: Poly, point: dict[int, float]) -> float:
        total = 0.0
        for (scalars, _), value in poly.items():
            term = float(value)
            for atom, exponent in scalars:
                term *= pow(self._of_atom(atom, point), float(exponent))
            total += term
        if isinstance(total, complex):
            raise ValueError("a root of a negative number")
        return total

    def _of_atom(self, atom: int, point: dict[int, float]) -> float:
        if atom not in point:
            entry = self.ws.atoms[atom]
            args = [self._at(dict(key), point) for key, _ in entry.args]
            if entry.op == "exp":
                point[atom] = exp(self._at(single(entry.data), point))
            else:
                point[atom] = log(args[0]) if entry.op == "log" else args[0] ** args[1] if args[1:] else args[0]
        return point[atom]

    def _draw(self, constraints: Iterable[Poly]) -> list[dict[int, float]]:
        """Values under which the facts on the parameters alone hold. Those that a failure blames are drawn again."""
        ws, rng, found = self.ws, Random(0), list[dict[int, float]]()
        letters = [atom for atom in self.atoms if ws.atoms[atom].op in ("term", "item")]
        tests = [(poly, sorted(ws.all_inside(poly).intersection(letters))) for poly in constraints]
        tests += [(single(((atom, 2),)), sorted(ws.inside(atom).intersection(letters))) for atom in self.atoms]
        point: dict[int, float] = {}
        for draws in range(MAX_DRAWS):
            point |= {atom: self._drawn(atom, rng) for atom in letters if atom not in point}
            full = dict(point)
            blamed = next((own for poly, own in tests if not self._holds(poly, full)), None)
            if blamed is None:
                found.append(full)
            if len(found) == SAMPLES or blamed == []:
                break
            point = {atom: x for atom, x in point.items() if blamed and atom not in blamed and draws % 40}
        ws.spend(draws)
        return found

    def _holds(self, poly: Poly, point: dict[int, float]) -> bool:
        try:
            return 0 <= self._at(poly, point) < 1e60
        except (ArithmeticError, ValueError, TypeError):
            return False

    def _drawn(self, atom: int, rng: Random) -> float:
        entry = self.ws.atoms[atom]
        if entry.op == "term" and entry.data.op != "symbol":
            return 3.141592653589793 if entry.data.op == "pi" else rng.choice((1, 1, 2, 3, 5, 9))
        sign = self.evident.of_atom(atom)
        return exp(rng.uniform(-2, 1.5)) * (sign[0] if sign else rng.choice((1, 1, -1)))
