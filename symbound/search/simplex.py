"""Exact linear programming: a sum as a combination of others with weights that are not negative."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TypeVar

from symbound.kernel.algebra import Rational

from .forms import magnitude, ratio

K = TypeVar("K", bound=Hashable)
Row = dict[int, Rational]
RIGHT = -1  # the column of the right-hand side


def _usable(target: Mapping[K, Rational], columns: Sequence[Mapping[K, Rational]]) -> list[int] | None:
    """The columns that are left when those with an entry that nothing can cancel are dropped."""
    numbers: dict[K, int] = {}  # an entry becomes the number of its key, negated if its value is

    def signed(column: Mapping[K, Rational]) -> set[int]:
        return {numbers.setdefault(key, len(numbers) + 1) * (1 if v.numerator > 0 else -1) for key, v in column.items()}

    wanted, own, kept = signed(target), list(map(signed, columns)), list(range(len(columns)))
    while True:
        entries = set[int]().union(*[own[k] for k in kept])
        if not wanted <= entries:
            return None
        cancelled = wanted.union([-entry for entry in entries])
        fewer = [k for k in kept if own[k] <= cancelled]
        if len(fewer) == len(kept):
            return kept
        kept = fewer


def weights(
    target: Mapping[K, Rational], columns: Sequence[Mapping[K, Rational]], spend: Callable[[int], None]
) -> Row | None:
    """The positive weights, by column. This is the first phase of the simplex method, with Bland's rule."""
    spend(len(columns) // 2)
    if (kept := _usable(target, columns)) is None:
        return None
    by_key: dict[K, Row] = {key: {RIGHT: magnitude(value)} for key, value in target.items()}
    for k in kept:
        for key, value in columns[k].items():
            by_key.setdefault(key, {})[k] = -value if target.get(key, 0) < 0 else value
    rows = list(by_key.values())
    basis = [len(columns) + k for k in range(len(rows))]  # artificial variables, which never come back
    shortfall: Row = {}
    for row in rows:
        _subtract(shortfall, -1, row)
    while RIGHT in shortfall:
        entering = min((k for k, value in shortfall.items() if k != RIGHT and value > 0), default=None)
        if entering is None:
            return None
        limits = [
            (ratio(row.get(RIGHT, 0), row[entering]), basis[k], k)
            for k, row in enumerate(rows)
            if row.get(entering, 0) > 0
        ]
        leaving = min(limits)[2]
        scale, basis[leaving] = rows[leaving][entering], entering
        pivot = rows[leaving] = {k: ratio(value, scale) for k, value in rows[leaving].items()}
        for row in (*rows, shortfall):
            if row is not pivot and entering in row:
                spend(1 + len(pivot) // 8)
                _subtract(row, row[entering], pivot)
    return {k: row[RIGHT] for k, row in zip(basis, rows, strict=True) if RIGHT in row}


def _subtract(row: Row, factor: Rational, other: Row) -> None:
    for k, value in other.items():
        if result := row.get(k, 0) - factor * value:
            row[k] = result
        else:
            del row[k]
