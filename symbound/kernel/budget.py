"""A limit on the work of a replay. Terms share their parts, so a few lines can stand for an astronomical formula.

Every loop or recursion that a certificate can make long calls `spend`. Outside `limited` that does nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Exhausted(Exception):
    """The work budget is spent."""


class Meter:
    def __init__(self, left: int) -> None:
        self.left = left


meters: ContextVar[tuple[Meter, ...]] = ContextVar("meters", default=())


def spend(work: int) -> None:
    for meter in meters.get():
        meter.left -= work
        if meter.left < 0:
            raise Exhausted


def arithmetic(bits: int) -> int:
    """The work of one operation on a rational of this size. A greatest common divisor takes quadratic time."""
    return (bits >> 9) ** 2


@contextmanager
def limited(work: int) -> Iterator[Meter]:
    """Raise `Exhausted` when this much is spent. A limit that is already in force stays so."""
    meter = Meter(work)
    token = meters.set((*meters.get(), meter))
    try:
        yield meter
    finally:
        meters.reset(token)
