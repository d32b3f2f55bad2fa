"""Matching the parameters of several inputs by their names, where the inputs have any."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

Labels = Sequence[str] | range
_DEFAULT = re.compile(r"[VX]?\d+|\[,?\d+,?\]")  # what pandas and R call a row or column that has no name


@dataclass
class Order:
    """The order of the parameters. Each set of names has that of the first input to use it."""

    notices: list[str] = field(default_factory=list)
    known: list[tuple[str, Labels]] = field(default_factory=list)

    def arranged(self, name: str, values: Any, rows: Labels | None, columns: Labels | None) -> Any:
        """A square matrix, a diagonal or a vector, in this order."""
        if not (rows or columns):
            return values
        if np.ndim(values) == 1 or np.shape(values)[1] == 1:
            places = self.places(name, rows)
            return values if places is None else np.asarray(values)[places]
        if rows and columns and (places := _permutation(rows, columns)) is not None:
            self.notices.append(f"The rows of {name} were matched with its columns by name.")
            values, rows = np.asarray(values)[places], None
        places = self.places(name, columns, rows)  # they may differ: R respells the names of columns, and not of rows
        return values if places is None else np.asarray(values)[np.ix_(places, places)]

    def places(self, name: str, *namings: Labels | None) -> np.ndarray | None:
        """Where each parameter stands under one of these namings, or None if they go by position."""
        own = sorted(filter(None, namings), key=_is_numbered)
        places = self._matched(name, own)
        for labels in own:
            placed = labels if places is None else [str(labels[n]) for n in places]
            if all(placed != wanted for _, wanted in self.known):
                self.known.append((name, placed))
        return places

    def _matched(self, name: str, own: list[Labels]) -> np.ndarray | None:
        pairs = [(labels, leader, wanted) for labels in own for leader, wanted in self.known]
        for labels, leader, wanted in pairs:
            if labels == wanted:
                if _is_numbered(labels):  # no evidence against a name that has moved
                    break
                return None
            if (places := _permutation(labels, wanted)) is not None:
                if name != leader:  # else one chunk against another
                    self._tell(
                        f"The parameters of {name} were matched by name with those of {leader}, in another order."
                    )
                return places
        for labels, leader, wanted in pairs:
            if name != leader and (moved := _moved(labels, wanted)):
                self._tell(
                    f"The parameters of {name} were matched by position with those of {leader}, since their names do "
                    f"not pair off. But {moved!r} stands in another place in each."
                )
                break
        return None

    def _tell(self, notice: str) -> None:
        if notice not in self.notices:  # chunks come one by one
            self.notices.append(notice)


def of_frame(value: Any) -> tuple[Labels | None, Labels | None]:
    """The row and column labels of a pandas frame or series."""
    if not hasattr(value, "iloc"):
        return None, None
    return _of_index(value.index), _of_index(value.columns) if value.ndim == 2 else None


def _of_index(index: Any) -> Labels:
    if type(index).__name__ == "RangeIndex":
        return range(index.start, index.stop, index.step)
    return [" ".join(map(str, label)) if isinstance(label, tuple) else str(label) for label in index]


def _permutation(labels: Labels, wanted: Labels) -> np.ndarray | None:
    """None unless these are the same distinct names in another order."""
    if labels == wanted or len(labels) != len(wanted):
        return None
    where = {str(label): place for place, label in enumerate(labels)}
    places, unmoved = np.array([where.get(str(label), -1) for label in wanted]), np.arange(len(wanted))
    return places if (np.sort(places) == unmoved).all() and (places != unmoved).any() else None


def _moved(labels: Labels, wanted: Labels) -> str | None:
    """A name that both have, in different places. Numbering from 0 in one and from 1 in the other is no such case."""
    if labels == wanted or len(labels) != len(wanted) or _is_numbered(labels) or _is_numbered(wanted):
        return None
    known = set(wanted)
    return next((str(one) for one, other in zip(labels, wanted, strict=True) if one != other and one in known), None)


def _is_numbered(labels: Labels) -> bool:
    return isinstance(labels, range) or all(map(_DEFAULT.fullmatch, labels))
