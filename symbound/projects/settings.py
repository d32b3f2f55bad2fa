"""A project's `symbound.toml`, or the table `[tool.symbound]` of its `pyproject.toml`."""

import os
import re
from typing import Any, NamedTuple

from symbound.errors import InputError
from symbound.source.files import EXTENSIONS, Located, given_lines
from symbound.source.store import Store
from symbound.steps import check_codes

NAMES = ("symbound.toml", "pyproject.toml")
KEYS = ("main", "macros", "given", "ignore")


class Settings(NamedTuple):
    file: str = ""
    main: tuple[str, ...] = ()
    macros: tuple[str, ...] = ()
    given: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()


def settings_for(folder: str, store: Store) -> Settings:
    """The nearest, in the folder or above it within its repository."""
    for one in store.upwards(folder):
        for name in NAMES:
            path = os.path.normpath(os.path.join(one, name))
            if store.is_file(path) and (table := _table(path, store.read(path))) is not None:
                return _settings(path, table, store)
    return Settings()


def _table(path: str, text: str) -> Any:
    is_shared = path.endswith("pyproject.toml")
    if is_shared and not re.search(r"""tool["']?\s*\.\s*["']?symbound|\[tool\]""", text):
        return None
    import tomllib

    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = "; put LaTeX in 'single quotes'" if re.search(r'"[^"\n]*\\', text) else ""
        raise InputError(f"{path}: {error}{hint}") from None
    tools = table.get("tool")
    return table if not is_shared else tools.get("symbound") if isinstance(tools, dict) else None


def _settings(path: str, table: Any, store: Store) -> Settings:
    if not isinstance(table, dict):
        raise InputError(f"{path}: tool.symbound must be a table")
    values: dict[str, list[str]] = {key: [] for key in KEYS}
    for key, value in table.items():
        if key not in KEYS:
            raise InputError(f"{path}: there is no key `{key[:40]}`; the keys are {', '.join(KEYS)}")
        values[key] = value if isinstance(value, list) else [value]
        if not all(isinstance(one, str) for one in values[key]):
            raise InputError(f"{path}: `{key}` must be a string or a list of strings")
        if any(re.search(r"[\0\b\t\f\r\x1b]", one) for one in values[key]):  # "\beta" is a backspace and "eta"
            raise InputError(f"{path}: `{key}` holds a control character; put LaTeX in 'single quotes'")
    check_codes(values["ignore"], path)
    main, macros = ([_file(name, key, path, store) for name in values[key]] for key in ("main", "macros"))
    if others := [name for name in main if not name.lower().endswith(EXTENSIONS)]:
        raise InputError(f"{path}: `main` must be a .tex, .md or .ipynb file, and not {others[0]}")
    given: list[str] = []
    for line in values["given"]:
        if line.startswith("@"):
            file = _file(line[1:], "given", path, store)
            given += given_lines(store.read(file), file)
        else:
            given.append(hypothesis := Located(line))
            hypothesis.place = path
    return Settings(path, tuple(main), tuple(macros), tuple(given), tuple(values["ignore"]))


def _file(name: str, key: str, settings: str, store: Store) -> str:
    """Settings come with a document, so they may name only what the document could include."""
    folder = os.path.dirname(settings)
    path, top = os.path.normpath(os.path.join(folder, name)), store.real(list(store.upwards(folder))[-1])
    root = top if store.is_root(top) else store.real(folder)
    if not store.real(path).is_relative_to(root) or ".git" in store.real(path).relative_to(root).parts:
        raise InputError(f"{settings}: `{key}` names {name}, which lies outside the project")
    if not store.is_file(path):
        raise InputError(f"{settings}: `{key}` names {name}, which was not found")
    return path
