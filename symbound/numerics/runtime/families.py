"""Arguments with subscripts, x_i. The first axes of the array run over the subscripts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from symbound.numerics.failures import Failure


class Family(NamedTuple):
    entries: np.ndarray
    firsts: Sequence[int]  # the subscripts of the first entry

    def member(self, subscripts: Sequence[Any]) -> Any:
        for subscript, first, length in zip(subscripts, self.firsts, self.entries.shape, strict=False):
            low, high = (subscript, subscript) if type(subscript) is int else (subscript.min(), subscript.max())
            if low < first or high >= first + length:
                raise Failure(
                    "shape",
                    f"the subscript {low if low < first else high} is outside {first}, ..., {first + length - 1}",
                )
        return self.entries[tuple(s - first for s, first in zip(subscripts, self.firsts, strict=True))]
