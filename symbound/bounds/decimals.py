"""Numbers as text: read exactly, and written with no wrong digit."""

import re
from decimal import ROUND_CEILING, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from numbers import Integral, Rational
from typing import Any

from symbound.bounds.limits import MAX_DIGITS, MAX_EXPONENT
from symbound.errors import InputError

_DECIMAL = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE]([+-]?\d{1,9}))?", re.ASCII)


def parse(text: str) -> Fraction:
    """The exact value of a decimal or of a quotient of two: 0.1 is 1/10. Raises ValueError with the cause."""
    top, slash, bottom = text.strip().replace("−", "-").partition("/")
    if not slash:
        return _decimal(top)
    if not (denominator := _decimal(bottom.strip())):
        raise ValueError("divides by zero")
    return _decimal(top.strip()) / denominator


def _decimal(text: str) -> Fraction:
    if not (match := _DECIMAL.fullmatch(text)):
        raise ValueError("is not a finite number")
    if abs(int(match[1] or 0)) > MAX_EXPONENT or len(text) > 2 * MAX_DIGITS:
        raise ValueError(f"is beyond the limits of {2 * MAX_DIGITS} digits and an exponent of ±{MAX_EXPONENT}")
    return Fraction(Decimal(text))


def exact(value: Any, name: str) -> Fraction:
    """A scalar argument as a rational. A float stands for the decimal that it prints as, which is what was typed."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        return Fraction(int(value))
    if isinstance(value, Rational) and not isinstance(value, bool):
        return Fraction(int(value.numerator), int(value.denominator))
    try:
        return parse(str(value))
    except ValueError as error:
        raise InputError(f"{name}: {shortened(str(value))} {error}") from None


def rounded(value: Fraction, digits: int, up: bool = False) -> Decimal:
    """To so many significant digits, with trailing zeros kept."""
    context = Context(prec=digits, rounding=ROUND_CEILING if up else ROUND_HALF_EVEN, Emin=-(10**9), Emax=10**9)
    result = context.divide(Decimal(value.numerator), Decimal(value.denominator))
    return result.quantize(Decimal((0, (1,), result.adjusted() - digits + 1)), context=context) if result else result


def shortened(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:37] + "...")


def as_text(value: float | Decimal | Fraction) -> str:
    """With no digit lost. A rational that is no finite decimal stays a quotient."""
    if isinstance(value, Fraction):
        decimal = Context(prec=value.numerator.bit_length() + value.denominator.bit_length() + 1).divide(
            Decimal(value.numerator), Decimal(value.denominator)
        )
        return as_text(decimal) if decimal == value else f"{Decimal(value.numerator)}/{Decimal(value.denominator)}"
    return str(value).lower()
