"""A whole float64 call again in balls, where matrices or sums have cancelled or left the range, if it is small."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import reduce
from math import prod
from typing import Any
from warnings import warn

import numpy as np
from flint import arb

from symbound.numerics.compiler.program import Program
from symbound.numerics.failures import Failure, Undecided
from symbound.numerics.matrices.basic import Dense, Matrix
from symbound.numerics.runtime import accurate, results
from symbound.numerics.runtime.binding import Binding
from symbound.numerics.runtime.families import Family
from symbound.precision import working_precision

SMALL = 2500  # entries of matrices
LARGEST = (
    400**2
)  # for the closed form of an integral, which is our own doing and may cancel where the integral does not
TOO_LARGE = (
    "the closed form of an integral has lost digits, and the call is too large to be computed again with more bits; "
    'backend="mpmath" gives right digits'
)
EXTREME = 1e60  # five such factors overflow


def watched(
    in_floats: Callable[[], list[Any]], in_balls: Callable[[], list[Any]], binding: Binding, program: Program
) -> list[Any]:
    """The values of a call."""
    is_affordable = _work(binding, program.has_loop) <= (LARGEST if program.has_integral else SMALL)
    is_checked = is_affordable and not program.is_arithmetic  # which mends itself
    causes: set[str] = set()
    token = accurate.doubts.set(causes)
    try:
        values = in_floats()
        results.require_finite(values)
    except (FloatingPointError, Failure) as error:
        kind = error.kind if isinstance(error, Failure) else "overflow"
        # An underflow shows as a division by zero, as the logarithm of 0, or as a² > 0 failing.
        is_zero = kind in ("domain", "hypothesis") and ("underflow" in causes or _has_extreme_scale(binding))
        if is_affordable and (kind == "overflow" or is_zero) and (mended := _recomputed(in_balls, {"range"})):
            return mended
        raise
    finally:
        accurate.doubts.reset(token)
    if "underflow" in causes and not _has_vanished(values):
        causes.remove("underflow")
    if is_checked and _has_extreme_scale(binding):
        causes.add("range")
    if program.has_integral and "cancellation" in causes:
        causes.add("integral")
        if not is_affordable:
            warn(TOO_LARGE, RuntimeWarning, stacklevel=5)
    return (causes and is_affordable and _recomputed(in_balls, causes)) or values


def _work(binding: Binding, has_loop: bool) -> float:
    """In entries of matrices. One of a family costs about a tenth of that."""
    matrices = sum(prod(value.shape) for value in binding.parameters if isinstance(value, Matrix))
    members = sum(value.entries.size for value in binding.parameters if isinstance(value, Family))
    count = prod(binding.sweep)
    return (matrices + members / 10) * (count if has_loop else 1) + 4 * count


def _has_extreme_scale(binding: Binding) -> bool:
    """BLAS reports no underflow, so that is suspected where an argument is very large or small."""
    for value in binding.parameters:
        entries = value.array if isinstance(value, Dense) else value.entries if isinstance(value, Family) else value
        size = np.abs(entries).max() if isinstance(entries, np.ndarray | np.floating) else 0
        if size and not 1 / EXTREME < size < EXTREME:
            return True
    return False


def _has_vanished(values: list[Any]) -> bool:
    return any(np.abs(array).max() < EXTREME**-2 for value in values for array in results.arrays_in(value))


def _recomputed(evaluate: Callable[[], list[Any]], causes: Collection[str]) -> list[Any] | None:
    """The values in floats, or None if balls cannot tell them.

    Where digits have merely cancelled, a value that still cannot be told from 0 with 384 bits is taken for 0.
    """
    precisions = accurate.PRECISIONS[:2] if set(causes) == {"cancellation"} else accurate.PRECISIONS[:5]
    for bits in precisions:
        with working_precision(bits), np.errstate(all="ignore"):
            try:
                values = evaluate()
            except Undecided:
                continue
            except Failure:  # such as for a matrix that is semidefinite only to within rounding
                return None
            groups = [group for value in values for group in _groups(value)]
            if all(map(_is_settled, groups)) or (bits == precisions[-1] and all(map(_is_finite, groups))):
                with suppress(Failure):  # it is truly beyond float64
                    return [results.converted(value, _floats) for value in values]
                return None
    return None


def _groups(value: Any) -> list[Any]:
    """Each number is judged by itself, and the entries of a matrix together."""
    arrays = [array.ravel() for array in results.arrays_in(value)]
    return arrays if isinstance(value, results.Stack) else [[ball] for ball in arrays[0]]


def _is_finite(group: Any) -> bool:
    return all(ball.is_finite() for ball in group)


def _is_settled(group: Any) -> bool:
    size, radius = (reduce(arb.max, map(part, group)) for part in (arb.abs_upper, arb.rad))
    return _is_finite(group) and accurate.is_settled(arb(size, radius))


def _floats(array: np.ndarray) -> Any:
    return np.array(np.frompyfunc(accurate.nearest, 1, 1)(array), float)[()]
