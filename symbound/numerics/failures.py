"""How an evaluation fails."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from symbound.errors import InputError

WORKING_COPIES = 4  # a dense matrix, its factor, and the temporaries of one operation


class ArgumentError(InputError):
    """The values break a hypothesis, or lie where the formula has no value.

    `kind` is one of value, shape, asymmetric, singular, indefinite, hypothesis, domain, overflow, precision and memory.
    """

    def __init__(self, message: str, kind: str = "value", cause: str = "", arguments: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.kind, self.cause, self.arguments = kind, cause or message, arguments


class TooLarge(ArgumentError):
    """A dense matrix would be needed that is too large."""


class Failure(Exception):
    """Raised by an operation, which knows the cause. The function adds the place, and raises an `ArgumentError`."""

    others: tuple[str, ...] = ()  # arguments that it concerns, besides those of its place
    advice = ""  # for a caller of `lambdify`

    def __init__(self, kind: str, cause: str) -> None:
        super().__init__(cause)
        self.kind, self.cause = kind, cause

    def at(self, place: str, arguments: tuple[str, ...]) -> ArgumentError:
        error = TooLarge if self.kind == "memory" else ArgumentError
        return error(f"{place}: {self.cause}{self.advice}", self.kind, self.cause, arguments)


class Undecided(Failure):
    """A failure that more working precision may cure."""


class NegativeRoot(Failure):
    """The square root of a negative number."""


@cache
def memory() -> float:
    """The bytes that this process may use, as far as the system tells."""
    limits = [float("inf")]
    with suppress(AttributeError, ValueError, OSError):
        limits.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    with suppress(ValueError, OSError):
        limits.append(int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return min(limits)


def require_room(shape: tuple[int, ...], entry_bytes: int, copies: int = WORKING_COPIES) -> None:
    needed = float(copies * entry_bytes)
    for size in shape:
        needed *= size
    if needed > memory():
        raise Failure(
            "memory",
            f"a dense {'×'.join(map(str, shape))} array needs about {needed / 1e9:,.0f} GB to work on, and there are "
            f"{memory() / 1e9:,.0f} GB of memory; a matrix can be passed as Diagonal, Kronecker, BlockDiagonal or "
            "LowRank",
        )
