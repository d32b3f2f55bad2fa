"""Arguments with subscripts, x_i. The first axes of the array run over the subscripts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from symbound.numerics.compiler.subscripts import Axis
from symbound.numerics.failures import Failure


class Family(NamedTuple):
    entries: np.ndarray
    axes: Sequence[Axis]

    def member(self, subscripts: Sequence[Any]) -> Any:
        for subscript, axis, length in zip(subscripts, self.axes, self.entries.shape, strict=False):
            if np.min(subscript) < axis.first or np.max(subscript) >= axis.first + length:
                bad = np.min(subscript) if np.min(subscript) < axis.first else np.max(subscript)
                raise Failure("shape", f"the subscript {bad} is outside {axis.first}, ..., {axis.first + length - 1}")
        return self.entries[tuple(s - axis.first for s, axis in zip(subscripts, self.axes, strict=True))]
