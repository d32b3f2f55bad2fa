"""An option in a message is spelled as its reader would type it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_on_command_line = ContextVar("on_command_line", default=False)


def option(name: str, value: str = "") -> str:
    """`--decimal comma`, or `decimal="comma"`."""
    if _on_command_line.get():
        return f"--{name.replace('_', '-')} {value}".strip()
    return f'{name}="{value}"' if value.isalpha() else f"{name}={value}"


def is_command_line() -> bool:
    return _on_command_line.get()


@contextmanager
def command_line() -> Iterator[None]:
    token = _on_command_line.set(True)
    try:
        yield
    finally:
        _on_command_line.reset(token)
