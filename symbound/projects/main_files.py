"""Which file of a project is the main one."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from symbound.errors import InputError
from symbound.source.files import EXTENSIONS, TEX
from symbound.source.store import Store

MAX_FILES = 20_000  # in a folder and below it
LEVELS = 4  # of folders in which a chapter's main file is looked for, from its own upwards
_SKIPPED = ("node_modules", "__MACOSX", "__pycache__", "site-packages", "_build", "_site")
_COMMENT = re.compile(r"(?<!\\)%.*")
_CLASS = re.compile(r"\\document(?:class|style)\s*(?:\[[^]]{0,2000}\])?\s*\{\s*([^}\s]*)")
_INCLUDES = re.compile(r"\\(?:input|include|subfile|(?:sub)?import)(?![a-z])")
_ROOT = re.compile(r"^%+ *! *TEX +root *= *(.+?) *$", re.IGNORECASE | re.MULTILINE)
_USUAL = re.compile(r"main|ms|paper|thesis|article|manuscript", re.IGNORECASE)


def documents_in(folder: str, store: Store) -> list[str]:
    found, waiting, count = [], [folder], 0
    while waiting:
        folders, files = store.listing(current := waiting.pop())
        if (count := count + len(folders) + len(files)) > MAX_FILES:
            raise InputError(f"{folder}: it holds more than the limit of {MAX_FILES:,} files; name the main file")
        names = [name for name in files if name.lower().endswith(EXTENSIONS) and not name.lower().endswith(".txt")]
        found += [os.path.normpath(os.path.join(current, name)) for name in names if name[0] != "."]
        waiting += [os.path.join(current, name) for name in folders[::-1] if name[0] != "." and name not in _SKIPPED]
    return found


def _code(path: str, store: Store) -> str:
    """Without comments. A file that cannot be read is no main file."""
    with suppress(InputError):
        return _COMMENT.sub("", store.read(path)) if path.lower().endswith(TEX) else ""
    return ""


def class_of(path: str, store: Store) -> str | None:
    match = _CLASS.search(_code(path, store))
    return match[1] if match else None


def is_main(path: str, store: Store) -> bool:
    """It has a class, and is no figure or chapter that can be compiled alone. Its preamble may be a file of its own."""
    code = _code(path, store)
    kind = match[1] if (match := _CLASS.search(code)) else None
    has_body = r"\begin{document}" in code
    return kind not in ("standalone", "subfiles") and (has_body or bool(kind and _INCLUDES.search(code)))


def usual_first(path: str) -> tuple[int, bool]:
    return path.count(os.sep), not _USUAL.fullmatch(os.path.splitext(os.path.basename(path))[0])


def may_include(path: str, store: Store) -> Iterator[str]:
    """The file that its `% !TEX root` comment names, and then the main files in its folder and above."""
    folder = os.path.dirname(path)
    with suppress(InputError):
        if match := _ROOT.search(store.read(path)[:2000]):
            root = os.path.normpath(os.path.join(folder, match[1]))
            yield from [root] if root.lower().endswith(TEX) and store.is_file(root) else ()
    for one in islice(store.upwards(folder), LEVELS):
        paths = [os.path.normpath(os.path.join(one, name)) for name in store.listing(one)[1]]
        for other in sorted(paths, key=usual_first):
            if _INCLUDES.search(_code(other, store)) and is_main(other, store):
                yield other
