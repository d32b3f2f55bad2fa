"""The sizes of matrices: positive integers, named dimensions, and sums and products of those.

A size such as n + 2m is a string in one spelling, `2⊗m⊕n`, so that equal polynomials are equal sizes.
"""

import re
from collections import Counter
from collections.abc import Iterable
from math import prod

Size = int | str
Summand = tuple[int, tuple[str, ...]]  # a count, and the names that it multiplies

PLUS, TIMES = "⊕", "⊗"
MAX_LENGTH = 200  # of a spelling. A longer size is 0, which no term has.
_COUNT = re.compile(r"[1-9][0-9]*")


def is_name(size: Size) -> bool:
    return isinstance(size, str) and (len(size) > MAX_LENGTH or (PLUS not in size and TIMES not in size))


def summands(size: Size) -> list[Summand]:
    if isinstance(size, int) or is_name(size):
        return [(size, ()) if isinstance(size, int) else (1, (size,))]
    parts = [part.split(TIMES) for part in size.split(PLUS)]
    return [
        (prod(int(f) for f in part if _COUNT.fullmatch(f)), tuple(f for f in part if not _COUNT.fullmatch(f)))
        for part in parts
    ]


def names(*sizes: Size) -> list[str]:
    return list(dict.fromkeys(name for size in sizes for _, factors in summands(size) for name in factors))


def of_summands(parts: Iterable[Summand]) -> Size:
    counts = Counter[tuple[str, ...]]()
    for count, factors in parts:
        counts[tuple(sorted(factors))] += count
    kept = sorted((not factors, factors, count) for factors, count in counts.items() if count)
    if any(not 0 < count < 10**9 or any(map(_is_unusable, factors)) for _, factors, count in kept):
        return 0
    if not any(factors for _, factors, _ in kept):
        return counts[()]
    text = PLUS.join(TIMES.join([str(n)] * (n > 1 or not factors) + list(factors)) for _, factors, n in kept)
    return text if len(text) <= MAX_LENGTH else 0


def _is_unusable(name: str) -> bool:
    """It would be read back as a number."""
    return bool(_COUNT.fullmatch(name))


def plus(*sizes: Size) -> Size:
    return of_summands(part for size in sizes for part in summands(size))


def times(first: Size, second: Size) -> Size:
    return of_summands((a * b, f + g) for a, f in summands(first) for b, g in summands(second))
