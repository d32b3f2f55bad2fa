"""Small random rationals and matrices with given traits."""

from __future__ import annotations

from random import Random

from flint import fmpq, fmpq_mat

from .evaluator.matrices import Matrix, eye, has_positive_spectrum, scalar, zeros
from .traits import Trait

# The order in which a stream of draws takes the styles. The first ones catch what is false nearly everywhere.
STYLES = (
    *("plain", "plain", "mixed", "special", "positive", "small", "diagonal", "plain", "special", "large"),
    *("commuting", "mixed", "zero", "one", "square", "mixed", "special", "fraction", "mixed"),
)
_MIXED = ("plain", "plain", "plain", "special", "small", "large", "fraction", "diagonal", "one")


def between(low: fmpq | None, high: fmpq | None) -> fmpq:
    """The simplest rational strictly between two bounds, either of which may be missing."""
    if (low is None or low < 0) and (high is None or high > 0):
        return fmpq(0)
    if low is None or (high is not None and high <= 0):
        return -between(None if high is None else -high, None if low is None else -low)
    whole = fmpq(low.floor())
    if high is None or whole + 1 < high:
        return whole + 1
    return whole + 1 / between(1 / (high - whole), 1 / (low - whole) if low != whole else None)


class Drawer:
    """Draws the letters of one sample in one style."""

    def __init__(self, rng: Random, style: str = "mixed") -> None:
        self.rng, self.style = rng, style
        self._common: dict[int, Matrix] = {}

    def draw(self, trait: Trait, rows: int, columns: int, is_scalar: bool) -> Matrix:
        style = self.rng.choice(_MIXED) if self.style == "mixed" else self.style
        if is_scalar:
            return scalar(self._number(trait, style))
        if trait.kind == "orthonormal" or (trait.kind in ("idempotent", "involution") and rows == columns):
            return self._structured(trait, rows, columns, style)
        for _ in range(4):
            result = self._matrix(trait, rows, columns, style)
            if not trait.invertible or result.det() != 0:
                break
            style = "plain"
        return result * self._scale(style) if style in ("small", "large", "fraction") else result

    def pattern(self, trait: Trait, rows: int, columns: int) -> Matrix:
        """A permutation, a shift or a few scattered entries. Such matrices solve many equations that are not linear."""
        rng, result = self.rng, zeros(rows, columns)
        places = [(i, j) for i in range(rows) for j in range(columns)]
        chosen = rng.choice(
            (
                list(zip(rng.sample(range(rows), rows), range(columns), strict=False)),
                [(i, j) for i, j in places if j == i + 1],
                rng.sample(places, min(len(places), rng.choice((1, 2)))),
                rng.sample(places, rng.randint(1, len(places))),
            )
        )
        signs = rng.choice(((1,), (1,), (1, -1), (2, -2), (1, 2)))
        for i, j in chosen:
            result[i, j] = rng.choice(signs)
            if trait.symmetry:
                result[j, i] = result[i, j] * trait.symmetry
        return (result * result + eye(rows) * int(trait.invertible)) * trait.definite if trait.definite else result

    def _scale(self, style: str) -> fmpq:
        if style == "fraction":
            return fmpq(1, self.rng.choice((2, 3, 5)))
        factor = fmpq(self.rng.choice((10, 10, 100, 1000, 10**6)))
        return {"small": 1 / factor, "large": factor}.get(style, fmpq(1))

    def _number(self, trait: Trait, style: str) -> fmpq:
        low, high, rng = trait.low, trait.high, self.rng
        if style in ("special", "zero", "one"):
            usual = [fmpq(k) for k in {"zero": [0], "one": [1]}.get(style, [0, 1, -1])]
            for options in (usual + [low, high] * (style == "special"), [low, high, fmpq(1)]):
                fitting = [x for x in options if x is not None and _admits(trait, x)]
                if fitting:
                    return rng.choice(fitting)
        step = rng.choice((1, 2, 2, 3, 3, 4, 5)) * self._scale("" if trait.kind and style != "large" else style)
        if style == "square":
            step *= step
        if low is not None and high is not None:
            share = 1 / (1 + step)
            value = low + (high - low) * rng.choice((share, 1 - share))
        elif low is not None:
            value = low + step
        elif high is not None:
            value = high - step
        else:
            value = step if style in ("positive", "square") or rng.random() < 0.6 else -step
        if trait.kind == "integer":
            return fmpq(value.floor()) if _admits(trait, fmpq(value.floor())) else fmpq(value.ceil())
        return value

    def _entries(self, rows: int, columns: int, options: tuple[int, ...]) -> Matrix:
        zeros(rows, columns)  # refuses a size that is too large
        return fmpq_mat(rows, columns, self.rng.choices(options, k=rows * columns))

    def _matrix(self, trait: Trait, rows: int, columns: int, style: str) -> Matrix:
        rng, square = self.rng, rows == columns
        if style == "special":
            style = rng.choice(("zero", "one", "rank one", "rank one", "sparse", "sparse", "singular"))
        if style == "zero" and trait.invertible:
            style = "one"
        options = {"positive": (1, 2, 3), "sparse": (0, 0, 1, -1)}.get(style, (-2, -1, 1, 1, 2, 3))
        result = self._entries(rows, columns, options)
        if style == "zero":
            return result * 0
        if style in ("rank one", "singular"):
            inner = 1 if style == "rank one" else max(1, min(rows, columns) - 1)
            result = self._entries(rows, inner, options) * self._entries(inner, columns, options)
        if square and trait.symmetry >= 0 and style in ("one", "diagonal", "commuting"):
            result = self._commuting(rows, style)
        elif style == "positive" and square and not trait.symmetry:
            result += eye(rows) * 3 * rows
        elif trait.definite:
            if style not in ("rank one", "singular", "sparse"):
                result = self._entries(rows, columns, (-2, -1, 0, 1, 1, 2))
            result = result * result.transpose()
        elif trait.symmetry:
            result += result.transpose() * trait.symmetry
        if trait.definite:
            while not has_positive_spectrum(result, trait.invertible):
                result += eye(rows) * rng.choice((1, 2, rows))
            result = (result * result if style == "square" else result) * trait.definite
        return result

    def _commuting(self, size: int, style: str) -> Matrix:
        if style == "commuting":
            if size not in self._common:
                half = self._entries(size, size, (0, 1))
                self._common[size] = half + half.transpose()
            common = self._common[size]
            return common * self.rng.choice((1, -1, 2)) + common * common * self.rng.choice((0, 1)) + eye(size)
        return _diagonal([1] * size if style == "one" else self.rng.choices((1, 2, 3, 4, -1), k=size))

    def _structured(self, trait: Trait, rows: int, columns: int, style: str) -> Matrix:
        size, rng = max(rows, columns), self.rng
        basis = eye(size)
        if style in ("one", "diagonal", "commuting", "zero"):
            pass
        elif trait.kind == "orthonormal" or trait.symmetry:
            for _ in range(rng.choice((1, 2, 2))):  # Householder reflections are rational
                v = self._entries(size, 1, (-1, 1, 1, 2))
                basis -= basis * v * v.transpose() * (2 / (v.transpose() * v)[0, 0])
        else:
            for i in range(size):
                for j in range(i):
                    basis[i, j] = rng.choice((-1, 1, 2))
        eigenvalues = [rng.choice((1, 0 if trait.kind == "idempotent" else -1)) for _ in range(size)]
        result = basis * _diagonal([1] * size if trait.definite and trait.invertible else eigenvalues)
        if trait.kind != "orthonormal" or trait.symmetry:
            return result * basis.inv()
        return fmpq_mat(rows, columns, [result[i, j] for i in range(rows) for j in range(columns)])


def _admits(trait: Trait, x: fmpq) -> bool:
    inside = (trait.low is None or trait.low <= x) and (trait.high is None or x <= trait.high)
    return inside and x not in trait.excluded


def _diagonal(entries: list[int]) -> Matrix:
    result = eye(len(entries))
    for i, value in enumerate(entries):
        result[i, i] = value
    return result
