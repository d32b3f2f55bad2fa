"""What is refused at once, because it would exhaust memory or never end."""

from symbound.errors import InputError

MAX_DIGITS = 10_000
MAX_EXPONENT = 10_000  # of a decimal that is taken exactly
MAX_SWEEP = 10_000_000  # settings in floats
MAX_EXACT_SWEEP = 100_000
MAX_CALLS = 100_000_000  # of a function for the empirical risk
MAX_LINE = 1 << 28  # characters
_FLOAT_BYTES, _EXACT_BYTES = 64, 1024  # for an entry of the inputs, their factors, the eigenvectors and work space


def require_room(name: str, rows: int, columns: int, exact: bool = False) -> None:
    from symbound.numerics.failures import memory

    needed = rows * columns * (_EXACT_BYTES if exact else _FLOAT_BYTES)
    if needed > memory():
        raise InputError(
            f"{name}: a dense {rows} × {columns} matrix is too large for memory: working with it takes about "
            f"{needed / 1e9:,.0f} GB, and there are {memory() / 1e9:,.0f} GB. "
            "Give its diagonal as a single column, or a structured matrix from Python"
        )


def require_room_for_draws(count: int, size: int) -> None:
    from symbound.numerics.failures import memory

    if 16 * count * size > memory():
        raise InputError(f"{count:,} draws of {size:,} parameters do not fit in memory: take a few for each seed")
