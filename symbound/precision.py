"""The working precision of python-flint, which is one setting for all threads. They take turns with it here.

Nothing in symbound sets mpmath's precision, which threads share too.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flint import ctx


class _Turns:
    def __init__(self) -> None:
        self.turn = threading.RLock()  # held for as long as the precision is changed
        self.record = threading.Lock()  # held while `ctx.prec` and `changes` disagree
        self.changes: list[tuple[int, int, int]] = []  # the thread, and the bits before and after


_turns = _Turns()


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """Compute with balls of this many bits. Blocks may nest; those of other threads wait until the outermost ends."""
    turns = _turns
    with turns.turn:
        with turns.record:
            turns.changes.append((threading.get_ident(), ctx.prec, bits))
            ctx.prec = bits
        try:
            yield
        finally:
            with turns.record:
                ctx.prec = turns.changes.pop()[1]


def callers_precision() -> int:
    """`flint.ctx.prec`, as it would be if no other thread were in `working_precision`."""
    with _turns.record:
        changes, bits = _turns.changes, ctx.prec
        is_anothers = changes and changes[0][0] != threading.get_ident() and changes[-1][2] == bits
        return changes[0][1] if is_anothers else bits


def _after_fork() -> None:
    """The thread whose turn it was may not exist in the new process."""
    global _turns
    if _turns.changes and _turns.changes[0][0] != threading.get_ident():
        ctx.prec = _turns.changes[0][1]
    _turns = _Turns()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
