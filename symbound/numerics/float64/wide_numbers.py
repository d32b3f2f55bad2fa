"""Floats held as a sign and a logarithm, so that a determinant, and what is made of it, does not overflow."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from symbound.numerics.failures import Failure


@dataclass(frozen=True)
class Wide:
    """sign·e^log, where both parts broadcast. Zero has the sign 0 and the logarithm −∞."""

    sign: Any
    log: Any

    @staticmethod
    def of(value: Any) -> Wide:
        if isinstance(value, Wide):
            return value
        if np.min(value, initial=1) > 0:
            return Wide(1.0, np.log(value))
        with np.errstate(divide="ignore"):
            return Wide(np.sign(value), np.log(np.abs(value)))

    def __getitem__(self, index: Any) -> Wide:
        return Wide(self.sign[index], self.log[index])

    def __neg__(self) -> Wide:
        return Wide(-self.sign, self.log)

    def __abs__(self) -> Wide:
        return Wide(abs(self.sign), self.log)

    def __mul__(self, other: Wide) -> Wide:
        return Wide(self.sign * other.sign, self.log + other.log)

    def __truediv__(self, other: Wide) -> Wide:
        other.require_nonzero("it divides by zero")
        return Wide(self.sign * other.sign, self.log - other.log)

    def __add__(self, other: Wide) -> Wide:
        larger = np.maximum(self.log, other.log)
        with np.errstate(divide="ignore", invalid="ignore"):
            gap = np.where(larger == -np.inf, -np.inf, np.minimum(self.log, other.log) - larger)
            ratio = self.sign * other.sign * np.exp(gap)
            change = np.log1p(ratio)
            if np.any(cancels := ratio < -0.5):
                change = np.where(cancels, np.log(-np.expm1(gap)), change)
        log = larger + change
        return Wide(np.where(log == -np.inf, 0.0, np.where(self.log >= other.log, self.sign, other.sign)), log)

    def __sub__(self, other: Wide) -> Wide:
        return self + -other

    def sum(self, count: int) -> Wide:
        """Of its entries, once they are broadcast to this many."""
        signs, logs = (np.broadcast_to(part, count) for part in (self.sign, self.log))
        top = logs.argmax()
        if not signs[top]:
            return Wide(0.0, logs[top])
        ratios = signs * signs[top] * np.exp(logs - logs[top])
        ratios[top] = 0  # so that the others count, however small they are
        rest = ratios.sum()
        return Wide(signs[top], logs[top]) * (Wide(1.0, np.log1p(rest)) if rest > -1 else Wide.of(1 + rest))

    def __pow__(self, exponent: Any) -> Wide:
        if np.all(self.sign > 0):
            return Wide(self.sign, self.log * exponent)
        if np.any((self.sign == 0) & (exponent < 0)):
            self.require_nonzero("it divides by zero")
        if np.any((self.sign < 0) & (exponent % 1 != 0)):
            raise Failure("domain", "it takes a root of a negative number")
        return Wide(self.sign**exponent, np.where(exponent == 0, 0, self.log) * exponent)

    def require_nonzero(self, cause: str) -> None:
        if not np.all(self.sign):
            raise Failure("domain", cause)

    def logarithm(self) -> Any:
        self.require_nonzero("it takes the logarithm of 0")
        if np.any(self.sign < 0):
            raise Failure("domain", "it takes the logarithm of a negative number")
        return self.log

    def narrowed(self) -> Any:
        if np.any(self.log > np.log(np.finfo(float).max)):
            size = f"1e{np.max(self.log) / np.log(10):.0f}"
            raise Failure("overflow", f'it is about {size}, beyond float64; take its logarithm, or backend="mpmath"')
        return self.sign * np.exp(self.log)
