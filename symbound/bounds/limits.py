"""What is refused at once, because it would exhaust memory or never end."""

import os
from contextlib import suppress
from pathlib import Path

from symbound.errors import InputError

MAX_DIGITS = 10_000
MAX_EXPONENT = 10_000  # of a decimal that is taken exactly
MAX_SWEEP = 10_000_000
MAX_LINE = 1 << 28  # characters
DENSE_COPIES = 8  # both inputs, their factors, the eigenvectors and LAPACK's work space


def memory() -> int:
    """The bytes that this process may use: the least of the machine's, the container's and its own limit."""
    limits = [1 << 40]
    with suppress(AttributeError, OSError, ValueError):
        limits.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    with suppress(OSError, ValueError):
        limits.append(int(Path("/sys/fs/cgroup/memory.max").read_text()))
    with suppress(ImportError):
        import resource

        limits.append(resource.getrlimit(resource.RLIMIT_AS)[0])
    return min(limit for limit in limits if limit > 0)


def fits(entries: int) -> bool:
    return entries * 8 * DENSE_COPIES <= memory()


def require_room(name: str, rows: int, columns: int) -> None:
    if not fits(rows * columns):
        raise InputError(
            f"{name}: a dense {rows} × {columns} matrix is too large for memory: working with it takes about "
            f"{rows * columns * 8 * DENSE_COPIES / 2**30:,.0f} GiB, and there are {memory() / 2**30:,.0f} GiB. "
            "Give its diagonal as a single column, or a structured matrix from Python"
        )
