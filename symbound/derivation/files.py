"""Running a derivation's file, and the paper that comes with the package."""

from __future__ import annotations

import contextlib
import linecache
import os
import sys
import traceback
from collections.abc import Collection, Iterable, Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from symbound.derivation.entries import Entry
from symbound.derivation.ledger import BUNDLED, Ledger, Progress, bundled_file, recordings
from symbound.derivation.writing import Derivation
from symbound.errors import InputError, NotProved
from symbound.steps import Checked

MAX_BYTES = 16_000_000
_ADVICE = {  # for the errors that SymPy raises where mathematics is written as on paper
    "truth value of Relational": "Python cannot chain relations: write 0 < a < 1 as two",
    "Invalid comparison of non-real": "Use symbound.notation, or Gt(A, B, evaluate=False)",
    "noncommutative scalars in MatMul": "For a matrix exponential in a product, use symbound.notation.exp",
}


def run_file(
    path: str | os.PathLike[str],
    progress: Progress = None,
    without: Collection[str] = (),
    failures: list[str] | None = None,
) -> list[Checked]:
    """Run a Python file as a script, and check each derivation that it writes. What it prints goes to stderr.

    A `require()` that fails ends the run. It is added to `failures`, or without those raised.
    """
    name = os.fspath(path)
    ledgers: dict[Ledger, None] = {}
    stop = ""
    if module := _bundled_module(Path(name)):  # it may have been imported already, and must not be written twice
        namespace, file = vars(import_module(module)), bundled_file(module)
    else:
        recordings.append(ledgers)
        try:
            namespace, file = _run(name), name
        except NotProved as error:
            if failures is None:
                raise
            failures.append(f"{_place(error, name)}: require() failed: {error}")
            namespace, file, stop = {}, name, _place(error, name)
        finally:
            recordings.pop()
    if not (results := checked_in(name, file, ledgers, namespace, without, progress)) and not stop:
        raise InputError(f"{name}: the file holds no symbound.Derivation with anything in it")
    for checked in results[-1:] if stop else ():
        checked.unfollowed.append(f"{stop}: the file was run no further than this require()")
    return results


def checked_in(
    name: str,
    file: str,
    written: Iterable[Ledger],
    namespace: Mapping[str, Any],
    without: Collection[str] = (),
    progress: Progress = None,
) -> list[Checked]:
    """The derivations that a file has written in, or holds under a name, once it has run."""
    ledgers = dict.fromkeys([*written, *(one._ledger for one in namespace.values() if isinstance(one, Derivation))])
    own = {ledger: entries for ledger in ledgers if (entries := _written_by(file, ledger))}
    own = own or {ledger: ledger.entries for ledger in ledgers if ledger.entries}  # it only gathers other files
    return [ledger.checked(ledger.title or name, entries, without, progress) for ledger, entries in own.items()]


def bundled_paper(
    beyond: bool = True, without: Iterable[str] = (), progress: Progress = None, jobs: int = 1
) -> Checked:
    """The paper in derivations/, with or without our additions to it, and with the named hypotheses withdrawn."""
    ledger, entries = bundled_entries(beyond)
    checked = ledger.checked(ledger.title, entries, without, progress, jobs)
    files = list(dict.fromkeys(entry.place.file for entry in entries))
    checked.steps.sort(key=lambda step: files.index(step.file))  # whatever order the modules were imported in
    return checked


def bundled_entries(beyond: bool = True) -> tuple[Ledger, list[Entry]]:
    contents = import_module(BUNDLED + "contents")
    modules = [import_module(BUNDLED + name) for name in contents.PAPER + (contents.BEYOND if beyond else ())]
    ledger = contents.paper._ledger
    return ledger, [entry for module in modules for entry in _written_by(bundled_file(module.__name__), ledger)]


def _written_by(file: str, ledger: Ledger) -> list[Entry]:
    return [e for e in ledger.entries if file == e.place.file or (e.section.parent and file == e.section.place.file)]


def _bundled_module(path: Path) -> str | None:
    folder = Path(import_module(BUNDLED.rstrip(".")).__path__[0]).resolve()
    with contextlib.suppress(OSError, ValueError):
        if path.is_file() and path.suffix == ".py":
            return BUNDLED + ".".join(path.resolve().relative_to(folder).with_suffix("").parts)
    return None


def _run(name: str) -> dict[str, Any]:
    try:
        with open(name, "rb") as file:
            source = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{name}: cannot be read: {error.strerror}") from None
    if len(source) > MAX_BYTES:
        raise InputError(f"{name}: it is larger than {MAX_BYTES // 10**6} MB")
    if source[:2] in (b"\xff\xfe", b"\xfe\xff"):
        raise InputError(f"{name}: it is saved as UTF-16, which Python does not run; save it as UTF-8")
    linecache.checkcache(name)  # reports quote its lines, and it may have been run before an edit
    namespace = {"__name__": "__main__", "__file__": name, "__package__": None}
    try:
        with _as_script(name), contextlib.redirect_stdout(sys.stderr):
            exec(compile(source, name, "exec", dont_inherit=True), namespace)
    except SystemExit as stop:
        if stop.code:
            raise InputError(f"{_place(stop, name)}: the file ended with exit({stop.code!r})") from None
    except SyntaxError as error:
        raise InputError(f"{error.filename or name}:{error.lineno or 1}: {type(error).__name__}: {error.msg}") from None
    except NotProved:
        raise
    except InputError as error:
        raise InputError(str(error) if str(error).startswith(name) else f"{_place(error, name)}: {error}") from None
    except Exception as error:
        advice = next((f". {advice}" for words, advice in _ADVICE.items() if words in str(error)), "")
        raise InputError(f"{_place(error, name)}: {type(error).__name__}: {str(error).strip(' .')}{advice}") from None
    return namespace


def _place(error: BaseException, name: str) -> str:
    """The innermost line of the author's own files."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename == name or _is_beside(frame.filename, name)]
    return f"{own[-1].filename}:{own[-1].lineno}" if own else name


def _is_beside(file: str, script: str) -> bool:
    return file.endswith(".py") and Path(file).resolve().parent == Path(script).resolve().parent


@contextlib.contextmanager
def _as_script(name: str) -> Iterator[None]:
    """Let the file import its neighbours, and forget them afterwards: the next file may have others of those names."""
    path, arguments, loaded, folder = sys.path[:], sys.argv, set(sys.modules), os.getcwd()
    sys.path.insert(0, str(Path(name).resolve().parent))
    sys.argv = [name]
    try:
        yield
    finally:
        os.chdir(folder)
        sys.path[:], sys.argv = path, arguments
        for module in set(sys.modules) - loaded:
            if _is_beside(getattr(sys.modules[module], "__file__", None) or "", name):
                del sys.modules[module]
