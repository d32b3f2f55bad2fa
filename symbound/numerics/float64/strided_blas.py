"""BLAS on blocks of a larger array, in place.

`scipy.linalg.blas` copies an operand that is not contiguous, which takes a third of the time of a blocked algorithm.
`scipy.linalg.cython_blas` has the same routines with their leading dimensions.
"""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.linalg import cython_blas

# SciPy may be built for 32-bit or 64-bit integers. A pointer to the longer serves both where the low bytes come first.
_Integer = ctypes.c_int64 if sys.byteorder == "little" else ctypes.c_int
_capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


@cache
def _routine(name: str) -> Callable[..., None]:
    capsule = cython_blas.__pyx_capi__[name]
    function = ctypes.CFUNCTYPE(None)(_capsule_pointer(capsule, _capsule_name(capsule)))

    def call(*arguments: bytes | int | float | np.ndarray) -> None:
        passed: list[object] = []
        for argument in arguments:
            if isinstance(argument, np.ndarray):
                passed += ctypes.c_void_p(argument.ctypes.data), ctypes.byref(_Integer(_leading(argument)))
            elif isinstance(argument, bytes):
                passed.append(argument)
            elif isinstance(argument, float):
                passed.append(ctypes.byref(ctypes.c_double(argument)))
            else:
                passed.append(ctypes.byref(_Integer(argument)))
        function(*passed)

    return call


def _is_columnwise(block: np.ndarray) -> bool:
    rows, columns = block.shape
    return (rows <= 1 or block.strides[0] == 8) and (columns <= 1 or block.strides[1] >= 8 * rows)


def _leading(block: np.ndarray) -> int:
    if block.dtype != float or not block.flags.aligned or not _is_columnwise(block):
        raise ValueError("BLAS takes a block of a float64 array in Fortran order")
    return max(block.strides[1] // 8 if block.shape[1] > 1 else len(block), 1)


def _oriented(block: np.ndarray) -> tuple[bytes, np.ndarray]:
    return (b"N", block) if _is_columnwise(block) else (b"T", block.T)


def _require(fits: bool, target: np.ndarray) -> None:
    """BLAS would write past the end of the array."""
    if not (fits and target.flags.writeable):
        raise ValueError("the blocks do not fit, or the target is read-only")


def _product(target: np.ndarray, kept: float, factor: float, left: np.ndarray, right: np.ndarray) -> None:
    _require(target.shape == (len(left), right.shape[1]) and left.shape[1] == len(right), target)
    (flip_a, a), (flip_b, b) = _oriented(left), _oriented(right)
    _routine("dgemm")(flip_a, flip_b, *target.shape, len(right), float(factor), a, b, kept, target)


def set_product(target: np.ndarray, left: np.ndarray, right: np.ndarray) -> None:
    """target = left · right."""
    _product(target, 0.0, 1, left, right)


def add_product(target: np.ndarray, factor: float, left: np.ndarray, right: np.ndarray) -> None:
    """target += factor · left · right."""
    _product(target, 1.0, factor, left, right)


def set_symmetric_product(target: np.ndarray, upper: np.ndarray, right: np.ndarray) -> None:
    """target = M · right, where M is symmetric and has this upper triangle."""
    _require(target.shape == right.shape and upper.shape == (len(right), len(right)), target)
    _routine("dsymm")(b"L", b"U", *target.shape, 1.0, upper, right, 0.0, target)


def add_both_products(upper: np.ndarray, factor: float, left: np.ndarray, right: np.ndarray) -> None:
    """upper += factor · (left · rightᵀ + right · leftᵀ), on and above the diagonal."""
    _require(left.shape == right.shape and upper.shape == (len(left), len(left)), upper)
    _routine("dsyr2k")(b"U", b"N", *left.shape, float(factor), left, right, 1.0, upper)


def solve_lower(lower: np.ndarray, target: np.ndarray) -> None:
    """target = L⁻¹ · target, where L is the lower triangle."""
    _require(lower.shape == (len(target), len(target)), target)
    _routine("dtrsm")(b"L", b"L", b"N", b"N", *target.shape, 1.0, lower, target)
