"""A run of arithmetic on float64 numbers or arrays. Each entry that rounding has spoilt is computed again in balls."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb

from symbound.numerics.certified import balls
from symbound.numerics.compiler.error_bounds import ON_ARRAYS, Range, bounded_code
from symbound.numerics.compiler.graph import Block
from symbound.numerics.compiler.regions import is_exact, is_wide
from symbound.numerics.failures import Failure, NegativeRoot, Undecided
from symbound.numerics.float64.wide_numbers import Wide
from symbound.precision import working_precision

CHUNK = 2**13  # entries at a time, so that the temporaries stay in the cache
PRECISIONS = (128, 384, 1152, 3456, 10368, 31104)  # in bits
MANY = 256  # entries in doubt, from which it pays to ask whether the problem itself is that sensitive
NUDGE = 2.0**-26
BELOW_FLOATS = arb(2) ** -1080

# What the call that is running has met, and no single operation can mend: "cancellation" and "underflow".
doubts: ContextVar[set[str]] = ContextVar("doubts")


def doubt(cause: str) -> None:
    doubts.get(set()).add(cause)


def is_settled(ball: Any) -> bool:
    return ball.rel_accuracy_bits() >= 54 or ball.abs_upper() < BELOW_FLOATS


def nearest(ball: Any) -> float:
    if ball.contains(0):
        return 0.0
    if abs(value := float(ball)) == np.inf:
        size = float(abs(ball).log() / arb(10).log())
        raise Failure("overflow", f'it is about 1e{size:.0f}, beyond float64; take its logarithm, or backend="mpmath"')
    return value


class Region:
    """`in_balls` is the same block in ball arithmetic."""

    def __init__(self, block: Block, in_balls: Callable[..., list[Any]]) -> None:
        self._block, self._in_balls = block, in_balls
        self._wide = [is_wide(parameter) for parameter in block.parameters]
        self._is_wide = is_wide(block.outputs[0])
        self._has_rounded_operands = not all(map(is_exact, block.parameters))

    def _compiled(self, range_by: Range) -> Any:
        writer, parameters = bounded_code(self._block, range_by)
        return writer.function(parameters, ON_ARRAYS, np.float64)

    @cached_property
    def _quick(self) -> Any:
        return self._compiled("raised")

    @cached_property
    def _careful(self) -> Any:
        return self._compiled("bounded")

    def __call__(self, is_watched: bool, *operands: Any) -> Any:
        parts = [part for one in operands for part in ((one.sign, one.log) if isinstance(one, Wide) else [one])]
        parts = [np.float64(part) if type(part) is float else part for part in parts]
        shape = np.broadcast_shapes(*shapes) if (shapes := {part.shape for part in parts if part.ndim}) else ()
        if not shape:
            values = [np.asarray(value).reshape(())[()] for value in self._entries(parts, 1, is_watched)]
        else:
            parts = [np.broadcast_to(part, shape).ravel() if part.ndim else part for part in parts]
            values = [np.empty(shape) for _ in range(1 + self._is_wide)]
            for start in range(0, values[0].size, CHUNK):
                piece = slice(start, start + CHUNK)
                found = self._entries(_taken(parts, piece), min(CHUNK, values[0].size - start), is_watched)
                for value, entries in zip(values, found, strict=True):
                    value.reshape(-1)[piece] = entries
        return Wide(*values) if self._is_wide else values[0]

    def _entries(self, parts: list[Any], count: int, is_watched: bool) -> Sequence[Any]:
        try:
            with np.errstate(all="raise"):
                is_accurate, *values = self._quick(*parts)
        except FloatingPointError:
            with np.errstate(all="ignore"):
                is_accurate, *values = self._careful(*parts)
            if not is_watched:
                doubt("underflow")
        if is_accurate is True or is_accurate.all():
            return values
        if is_watched and self._has_rounded_operands:
            doubt("cancellation")
        values = [np.array(np.broadcast_to(value, count)) for value in values]
        places = np.flatnonzero(~np.broadcast_to(is_accurate, count))
        if len(places) > MANY and not self._is_wide and not any(self._wide):
            places = places[~self._is_that_sensitive(_taken(parts, places), values[0][places])]
        self._recompute(parts, places, values)
        return values

    def _is_that_sensitive(self, parts: list[Any], values: np.ndarray) -> np.ndarray:
        """Whether rounding the operands would move the value as far as our own rounding can, as in a perfect fit."""
        with np.errstate(all="ignore"):
            nudged = ([*parts[:k], part * (1 + NUDGE), *parts[k + 1 :]] for k, part in enumerate(parts))
            sensitivity = sum(np.abs(self._careful(*moved)[1] - values) for moved in nudged) / NUDGE
            return np.isfinite(sensitivity) & (self._bound(*parts) <= 64 * sensitivity)

    @cached_property
    def _bound(self) -> Any:
        writer, parameters = bounded_code(self._block, "bounded", bound_only=True)
        return writer.function(parameters, ON_ARRAYS, np.float64)

    def _recompute(self, parts: list[Any], places: np.ndarray, values: list[np.ndarray]) -> None:
        try:
            found = self._enclosures(_taken(parts, places), len(places))
        except NegativeRoot:
            if len(places) > 1:
                for half in np.array_split(places, 2):
                    self._recompute(parts, half, values)
            elif not np.isfinite(
                values[-1][places[0]]
            ):  # otherwise it is negative by rounding only, as 1 − 0.1 − 0.9 is
                raise
            return
        with working_precision(PRECISIONS[0]):
            if self._is_wide:
                values[0][places] = [(ball > 0) - (ball < 0) for ball in found]
                values[1][places] = [-np.inf if ball.contains(0) else float(abs(ball).log()) for ball in found]
            else:
                values[0][places] = list(map(nearest, found))

    def _enclosures(self, parts: list[Any], count: int) -> np.ndarray:
        found, waiting = np.empty(count, object), np.arange(count)
        for bits in PRECISIONS:
            if not len(waiting):
                return found
            is_last = bits == PRECISIONS[-1]
            with suppress(*() if is_last else [Undecided]), working_precision(bits), np.errstate(all="ignore"):
                exact = iter([balls.convert(np.asarray(part))[()] for part in _taken(parts, waiting)])
                operands = [next(exact) * balls.exp(next(exact)) if wide else next(exact) for wide in self._wide]
                found[waiting] = self._in_balls(*operands)[0]
                waiting = waiting[[not is_settled(ball) for ball in found[waiting]]]
        if any(not ball.is_finite() for ball in found[waiting]):
            raise Failure("overflow", "a value is beyond the range of float64")
        if len(waiting):
            raise Failure("precision", f"it cancels, and {bits} bits of working precision do not settle it")
        return found


def _taken(parts: list[Any], places: Any) -> list[Any]:
    return [part[places] if part.ndim else part for part in parts]
