"""What a function returns: values in the caller's types, at the accuracy that was asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import flint
import mpmath
import numpy as np
from mpmath.libmp import dps_to_prec, from_man_exp

from symbound.numerics import inputs, structured
from symbound.numerics.certified import ball_linalg, balls
from symbound.numerics.failures import Failure, Undecided, require_room
from symbound.numerics.float64 import floats
from symbound.numerics.matrices.basic import Diag, Matrix
from symbound.numerics.matrices.composite import Blocks, Kron
from symbound.precision import callers_precision, working_precision

GUARD_BITS = 20
WORD = 64  # Arb works on whole words, so the bits up to the next are free
LEAST_LIMIT = 3400  # bits; a value that still cannot be told from 0 after 1000 further digits is taken for 0
GREATEST_LIMIT = 2**21


def settled(value: Any, shape: tuple[int, ...], keep_structure: bool, flat: bool) -> Any:
    """A scalar broadcast to the sweep's shape, or a matrix as an array or a structure, still in the arithmetic."""
    if isinstance(value, Matrix):
        one = _written(value, keep_structure, flat)
        return Stack([one] * int(np.prod(shape)), shape) if shape else Stack([one], ())
    if isinstance(value, np.ndarray) and value.size and isinstance(value.flat[0], Matrix):
        members = np.broadcast_to(value, shape).ravel()
        return Stack([_written(member, keep_structure, flat) for member in members], shape)
    return value if np.shape(value) == shape else np.broadcast_to(value, shape).copy()


class Stack:
    """One matrix for each value of a sweep."""

    def __init__(self, members: list[Any], shape: tuple[int, ...]) -> None:
        self.members, self.shape = members, shape


def _written(matrix: Matrix, keep_structure: bool, flat: bool = False) -> Any:
    if keep_structure and isinstance(matrix, Diag):
        return structured.Diagonal(np.array(matrix.values))
    if keep_structure and isinstance(matrix, Kron | Blocks):
        kind = structured.Kronecker if isinstance(matrix, Kron) else structured.BlockDiagonal
        return kind(*[_written(part, keep_structure) for part in matrix.parts])
    require_room(matrix.shape, matrix.arithmetic.ENTRY_BYTES)
    array = np.array(matrix.dense.array if keep_structure else matrix.written_out())  # never the caller's own array
    return array.ravel() if flat else array


def arrays_in(value: Any) -> Iterator[np.ndarray]:
    if isinstance(value, Stack):
        parts = list({id(member): member for member in value.members}.values())
    elif isinstance(value, structured.Structured):
        parts = list(value.parts)
    else:
        yield np.asarray(value)
        return
    for part in parts:
        yield from arrays_in(part)


def require_finite(values: list[Any]) -> None:
    for array in (array for value in values for array in arrays_in(value)):
        floats.require_finite(array)


def converted(value: Any, function: Callable[[np.ndarray], Any]) -> Any:
    """The same value, with a function of each of its arrays."""
    if isinstance(value, Stack):
        return Stack([converted(member, function) for member in value.members], value.shape)
    if isinstance(value, structured.Structured):
        return type(value)(*[converted(part, function) for part in value.parts])
    return function(np.asarray(value))


def delivered(value: Any, backend: str, bits: int) -> Any:
    if not isinstance(value, Stack):
        return _numbers(value, backend, bits)
    members = [_matrix(member, backend, bits) for member in value.members]
    if not value.shape:
        return members[0]
    if backend == "numpy" and isinstance(members[0], np.ndarray):
        require_room((len(members), *members[0].shape), 8, copies=2)
        return np.stack(members).reshape(*value.shape, *members[0].shape)
    return np.fromiter(members, object).reshape(value.shape)


def _numbers(value: Any, backend: str, bits: int) -> Any:
    value = np.asarray(value)[()]
    return np.frompyfunc(lambda ball: _rounded(ball, bits), 1, 1)(value) if backend == "mpmath" else value


def _rounded(ball: Any, bits: int) -> Any:
    mantissa, exponent = (0, 0) if ball.contains(0) else map(int, ball.mid().man_exp())
    return mpmath.mp.make_mpf(from_man_exp(mantissa, exponent, bits, "n"))


def _matrix(value: Any, backend: str, bits: int) -> Any:
    if isinstance(value, structured.Diagonal):
        return structured.Diagonal(_numbers(value.values, backend, bits))
    if isinstance(value, structured.Structured):
        return type(value)(*[_matrix(part, backend, bits) for part in value.parts])
    if backend == "numpy":
        return value
    value = _numbers(value, backend, bits)
    return mpmath.matrix(value.tolist()) if backend == "mpmath" else ball_linalg.packed(value)


def explicit_matrix(entries: list[Any], shape: tuple[int, int], backend: str) -> Any:
    """A matrix from delivered entries. Those of a sweep stand on the first axes."""
    array = np.stack([np.asarray(entry) for entry in entries], axis=-1)
    array = array.reshape(*array.shape[:-1], *shape)
    if backend == "numpy" or array.ndim > 2:
        return array
    return mpmath.matrix(array.tolist()) if backend == "mpmath" else ball_linalg.packed(array)


def wanted_bits(backend: str, digits: int | None = None) -> int:
    """Read once, as the call begins: another thread may change the settings while this one waits for its turn."""
    if digits:
        return dps_to_prec(digits)
    return max(mpmath.mp.prec, callers_precision()) if backend == "arb" else mpmath.mp.prec


def refined(evaluate: Callable[[], list[Any]], arguments: Sequence[Any], backend: str, wanted: int) -> list[Any]:
    """Evaluate in balls, with more bits each time, until each number is known to the precision that is asked for.

    A ball round 0 never gets there. The limit on the bits grows with the height of the input and with the extremes
    that the evaluation met, since those set how small a result can be without being 0.
    """
    bits, limit, widest = -(-(wanted + GUARD_BITS) // WORD) * WORD, 0, None
    while True:
        extremes: list[Any] = []
        token, failure = balls.extremes.set(extremes), None
        try:
            with working_precision(bits):
                values = evaluate()
        except Undecided as error:
            failure = error
        finally:
            balls.extremes.reset(token)
        if failure is None:
            entries = (ball for value in values for array in arrays_in(value) for ball in array.flat)
            loose = [ball for ball in entries if ball.rel_accuracy_bits() < wanted + 2]
            if not loose:
                return values
            radius = max(ball.rad() for ball in loose)
            is_stuck = widest is not None and radius.is_finite() and radius > widest / 2
            if is_stuck and not all(map(inputs.is_exact, arguments)):
                if backend == "arb":
                    return values
                raise Failure("precision", "the arguments are balls too wide for the digits that are asked for")
            widest = radius
        limit = limit or LEAST_LIMIT + 2 * wanted + 4 * max(map(inputs.height, arguments), default=0)
        reach = limit + 2 * max((abs(int(ball.mid().man_exp()[1]) + ball.bits()) for ball in extremes), default=0)
        if bits >= min(reach, GREATEST_LIMIT):
            break
        bits = min(3 * bits, reach, GREATEST_LIMIT)
    if failure:
        raise failure
    is_zero = (
        reach <= GREATEST_LIMIT and all(ball.contains(0) for ball in loose) and radius < flint.arb(2) ** (-2 * wanted)
    )
    if not radius.is_finite() or (backend == "mpmath" and not is_zero):
        raise Failure("precision", f"{bits} bits of working precision do not settle the digits that are asked for")
    return values
