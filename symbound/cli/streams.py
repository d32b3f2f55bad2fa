"""Standard output and error: colour and a progress bar on a terminal, plain text anywhere else."""

from __future__ import annotations

import codecs
import contextlib
import io
import os
import shutil
import sys
import threading
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symbound.report.terminal import Line

PATIENCE = 0.8  # seconds before a progress bar appears

_ASCII = dict(zip("↳△✓◐✗⊘•≡§─−–—·×′’‘“”⎡⎢⎣⎤⎥⎦∣∼⁄", ">!+~x#*=$----*x''''\"[[[]]]|~/", strict=True)) | {
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "…": "...",
    "ᵀ": "^T",
    "√": "sqrt",
    "‖": "||",
    "±": "+/-",
    "\u0302": "hat",
    "\u0303": "tilde",
    "\u0304": "bar",
    "\u0307": "dot",
}


def prepare_streams() -> None:
    """A terminal that lacks a character gets it spelled out."""
    codecs.register_error("symbound", _spell_out)
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # started with it closed
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="symbound")


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    from symbound.printing.alphabet import COMMANDS

    if not isinstance(error, UnicodeEncodeError):
        raise error
    pieces, script = [], ""
    for character in error.object[error.start : error.end]:
        form = unicodedata.decomposition(character).partition(" ")[0]
        mark = {"<super>": "^", "<sub>": "_"}.get(form, "") if character not in _ASCII else ""
        pieces.append(mark if mark != script else "")
        script = mark
        for part in character if character in _ASCII or character in COMMANDS else _decomposed(character):
            pieces.append(part if part.isascii() else _ASCII.get(part) or COMMANDS.get(part, "?"))
    return "".join(pieces), error.end


def _decomposed(character: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", character) if c in _ASCII or not unicodedata.combining(c))


def complain(message: str) -> None:
    from symbound.report.words import harmless

    with contextlib.suppress(OSError):
        print("symbound: " + "\n".join(harmless(line, 4000) for line in message.split("\n")), file=sys.stderr)


def terminal_width() -> int | None:
    return max(40, shutil.get_terminal_size().columns) if sys.stdout.isatty() else None


def show(lines: Iterable[Line]) -> None:
    from symbound.report.terminal import unstyled

    with reader_may_leave():
        if not _is_capable(sys.stdout) or os.environ.get("NO_COLOR"):
            sys.stdout.writelines(unstyled(line) + "\n" for line in lines)
            return
        from rich.console import Console
        from rich.text import Text

        Console(soft_wrap=True).print(Text("\n").join(Text.assemble(*line) for line in lines))


@contextlib.contextmanager
def reader_may_leave() -> Iterator[None]:
    """When `head` closes the pipe, the exit code still tells what was found."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextlib.contextmanager
def stdout_to_stderr() -> Iterator[None]:
    """Keep what a derivation prints, or a program that it starts, out of the report."""
    sys.stdout.flush()
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):
            saved = os.dup(1)
            stack.callback(os.close, saved)
            stack.callback(os.dup2, saved, 1)
            os.dup2(2, 1)
        stack.callback(sys.stdout.flush)
        stack.enter_context(contextlib.redirect_stdout(sys.stderr))
        yield


@contextlib.contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to call with the steps done and their number. Until it is called, the bar only pulses."""
    state: dict[str, Any] = {}
    finished = threading.Event()

    def draw() -> None:
        if finished.wait(PATIENCE):
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

        columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
        console = Console(stderr=True)
        with Progress(*columns, console=console, transient=True, redirect_stdout=False, redirect_stderr=False) as bar:
            task = bar.add_task(title, total=None)
            while not finished.wait(0.1):
                bar.update(task, **state)

    painter = threading.Thread(target=draw, daemon=True)
    if _is_capable(sys.stderr):
        painter.start()
    try:
        yield lambda done, total: state.update(completed=done, total=total)
    finally:
        finished.set()
        if painter.is_alive():
            painter.join()


def _is_capable(stream: Any) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"
