"""Arguments as the caller has them, read into an arithmetic. Nothing exact is rounded before the back end does it."""

from __future__ import annotations

import numbers
import re
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from itertools import chain, product, repeat
from typing import Any

import numpy as np
from mpmath import mpf

from symbound.numerics.failures import Failure, require_room
from symbound.numerics.float64.lapack import inner, is_symmetric
from symbound.numerics.matrices.basic import Arithmetic, Dense, Diag

MAX_EXPONENT = 100_000  # of ten, in a number that is written as text
PLAIN_DECIMAL = re.compile(r"[-+]?\d+\.?\d*([eE][-+]?\d\d?)?")


class MadeOfParts:
    """An argument that has no array of entries."""

    parts: tuple[Any, ...]  # all that it was made from


def as_array(value: Any) -> np.ndarray:
    """The entries of anything like an array, still as they were given."""
    if isinstance(value, MadeOfParts):
        raise Failure("shape", f"a {type(value).__name__} is a square matrix, and none is expected here")
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        raise Failure("value", "it has masked entries")
    if isinstance(value, np.ndarray | np.generic | float):
        return np.asarray(value)
    if hasattr(value, "toarray"):  # a sparse matrix
        require_room(value.shape, 8)
        return value.toarray()
    if isinstance(stored := getattr(value, "_matrix__data", None), dict):  # mpmath's indexing is a tenth of a solve
        places = product(range(value.rows), range(value.cols))
        return np.fromiter(map(stored.get, places, repeat(0)), object).reshape(value.rows, value.cols)
    if hasattr(value, "tolist") and (hasattr(value, "nrows") or hasattr(value, "rows")):  # NumPy would round these
        rows = value.tolist()
        return np.fromiter(chain.from_iterable(rows), object).reshape(len(rows), -1 if rows else 0)
    if hasattr(value, "__array__"):
        return np.asarray(value)
    try:
        entries = np.array(value, object)  # not NumPy's choice of type, which makes a float of a long integer
    except ValueError:
        entries = np.array([[]], object)
    if not entries.size or isinstance(entries.flat[0], list | tuple | np.ndarray):
        raise Failure("shape", "it is empty, or its rows differ in length")
    return entries


def _exact(entry: Any) -> Any:
    """An int, a Fraction or an Arb ball."""
    if isinstance(entry, str):
        try:
            numerator, bar, denominator = entry.partition("/")
            return _exact(Decimal(numerator)) / _exact(Decimal(denominator)) if bar else _exact(Decimal(entry))
        except (InvalidOperation, ZeroDivisionError):
            raise Failure("value", f"{entry[:40]!r} is not a number") from None
    if isinstance(entry, Decimal) and entry.is_finite() and abs(entry.adjusted()) > MAX_EXPONENT:
        raise Failure("value", f"the exponent of {entry:.3e} is beyond ±{MAX_EXPONENT}")
    if isinstance(entry, numbers.Integral | np.bool_):
        return int(entry)
    if hasattr(entry, "rad") and hasattr(entry, "man_exp"):  # an Arb ball
        if entry.is_finite():
            return entry
    elif hasattr(entry, "_mpf_") and not callable(getattr(entry, "evalf", None)) or getattr(entry, "is_Float", False):
        sign, mantissa, exponent, _ = entry._mpf_
        if abs(exponent) > 4 * MAX_EXPONENT:
            raise Failure("value", f"the exponent of a number is beyond ±{MAX_EXPONENT}")
        if mantissa or not exponent:
            whole = -int(mantissa) if sign else int(mantissa)
            return whole << exponent if exponent >= 0 else Fraction(whole, 1 << -exponent)
    elif hasattr(entry, "as_integer_ratio"):
        try:
            return Fraction(*entry.as_integer_ratio())
        except (OverflowError, ValueError):
            pass
    elif hasattr(entry, "numerator") and hasattr(entry, "denominator"):
        return Fraction(int(entry.numerator), int(entry.denominator))
    else:
        raise Failure("value", f"{str(entry)[:40]} is a {type(entry).__name__}, not a real number that can be read")
    raise Failure("value", f"it holds {'NaN' if entry != entry else entry}")


def _read_entry(entry: Any) -> Any:
    """As `_exact`, but the common types stay as they are where float64 has the range for them, which is quicker."""
    kind = type(entry)
    if kind is int or kind is Fraction or (kind is float and entry - entry == 0):
        return entry
    if kind is mpf and entry._mpf_[1] and abs(entry._mpf_[2] + entry._mpf_[3]) < 1000:
        return entry
    if kind is str and len(entry) < 300 and PLAIN_DECIMAL.fullmatch(entry):
        entry, kind = Decimal(entry), Decimal
    if kind is Decimal and entry.is_finite() and abs(entry.adjusted()) < 300:
        return entry
    return _exact(entry)


_read_entries = np.frompyfunc(_read_entry, 1, 1)


def array(value: Any, arithmetic: Arithmetic) -> np.ndarray:
    entries = as_array(value)
    require_room(entries.shape, arithmetic.ENTRY_BYTES)
    kind = entries.dtype.kind
    if kind in "OU" or (kind == "f" and entries.itemsize > 8):
        with np.errstate(all="ignore"):
            entries = np.asarray(_read_entries(entries.astype(object) if kind == "U" else entries), object)
    elif kind == "f":
        entries = entries.astype(float, copy=False)
        _require_finite(entries)
    elif kind not in "iub":
        raise Failure("value", f"its entries are {entries.dtype}, and must be real numbers")
    try:
        return arithmetic.convert(entries)
    except OverflowError:
        raise Failure("overflow", 'it holds a number beyond float64; backend="mpmath" takes it') from None


def _require_finite(entries: np.ndarray) -> None:
    with np.errstate(all="ignore"):
        if np.isfinite(inner(entries, entries)):  # one pass, with no temporary
            return
    bad = ~np.isfinite(entries)
    if bad.any():
        place = np.unravel_index(bad.argmax(), entries.shape)
        words = ("row", "column") if entries.ndim == 2 else ("entry",) * entries.ndim
        where = ", ".join(f"{word} {index + 1}" for word, index in zip(words, place, strict=True))
        raise Failure(
            "value", f"it holds {'NaN' if np.isnan(entries[place]) else entries[place]}" + f" at {where}" * bool(where)
        )


def dimension(value: Any) -> int:
    entries = as_array(value)
    size = None if entries.ndim else _exact(entries.item())
    if not isinstance(size, int | Fraction) or size < 1 or size % 1:
        raise Failure("shape", f"it is a size, and must be one positive integer, not {str(value)[:40]}")
    return int(size)


def diagonal(entries: np.ndarray, arithmetic: Arithmetic) -> Diag:
    if entries.dtype == float and not arithmetic.CERTIFIED:
        diagonal = Diag(entries, arithmetic)
        if np.isfinite(diagonal.extremes()).all():  # one pass shows both that and whether it is definite
            return diagonal
    return Diag(array(entries, arithmetic), arithmetic)


def dense(entries: np.ndarray, arithmetic: Arithmetic) -> Dense:
    require_room(entries.shape, arithmetic.ENTRY_BYTES)
    is_square = entries.shape[0] == entries.shape[1]
    if is_square and entries.dtype == float and is_symmetric(entries):  # one pass shows that it is finite too
        return Dense(arithmetic.convert(entries), arithmetic, symmetric=True)
    # Balls that hold decimals cannot be seen to be equal, so symmetry is read off the entries as they were given.
    if is_square and arithmetic.CERTIFIED and entries.dtype.kind in "OU" and _is_written_symmetric(entries):
        upper, whole = np.triu_indices(len(entries)), np.empty(entries.shape, object)
        whole[upper] = whole.T[upper] = array(entries[upper], arithmetic)
        return Dense(whole, arithmetic, symmetric=True)
    return Dense(array(entries, arithmetic), arithmetic)


def _is_written_symmetric(entries: np.ndarray) -> bool:
    """Only for types that compare exactly. An mpf rounds what it meets, and is slow, so its fields stand for it."""
    flat, size = entries.ravel().tolist(), len(entries)
    if not set(map(type, flat)) <= {str, np.str_, int, float, Fraction, Decimal, mpf}:
        return False
    keys = [entry._mpf_ if type(entry) is mpf else entry for entry in flat]
    with suppress(ArithmeticError):  # a signalling NaN, which is refused when it is read
        return all(keys[row * size : row * size + row] == keys[row : row * size : size] for row in range(size))
    return False


def is_exact(value: Any) -> bool:
    """Whether no number in an argument is a ball with a radius."""
    if isinstance(value, MadeOfParts):
        return all(map(is_exact, value.parts))
    entries = as_array(value)
    return entries.dtype != object or not any(hasattr(entry, "rad") and entry.rad() for entry in entries.flat)


def height(value: Any) -> int:
    """The most bits that one of the numbers in an argument takes to write down."""
    if isinstance(value, MadeOfParts):
        return max(map(height, value.parts))
    entries = as_array(value)
    if entries.dtype.kind in "iubf":
        return 64 + int(np.abs(np.frexp(entries)[1]).max(initial=0))
    ratios = (Fraction(exact) for exact in map(_exact, entries.ravel().tolist()) if not hasattr(exact, "rad"))
    return max((max(ratio.numerator.bit_length(), ratio.denominator.bit_length()) for ratio in ratios), default=0)
