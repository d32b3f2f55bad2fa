"""Checking the mathematics of a LaTeX, Markdown or notebook file, which is read and never run.

source → syntax → prose → outline → elaborate → checking → review
"""

import os
from collections.abc import Callable, Sequence
from contextlib import closing

from symbound.source.blocks import Document
from symbound.source.files import PathLike, read_given_file
from symbound.source.formats import read_file, read_snippet
from symbound.source.store import DISK, Store
from symbound.steps import Checked, Step

__all__ = ["check_document", "check_text", "read_given_file"]


def check_document(
    path: PathLike,
    given: Sequence[str] = (),
    macros: Sequence[PathLike] = (),
    progress: Callable[[int, int], None] | None = None,
    *,
    store: Store = DISK,
    each: Callable[[Step], None] | None = None,
    jobs: int = 1,
    cache: bool = False,
) -> Checked:
    """One step for each link of each display.

    `progress` is called with the steps done and their total, and `each` with each step as soon as it is decided.
    `jobs` is how many processes may work on it, and `cache` whether the user's cache of searches is used.
    """
    document = read_file(path, [macros] if isinstance(macros, str | os.PathLike) else macros, store)
    return _checked(document, os.fspath(path), given, progress, each, jobs, cache)


def check_text(text: str, given: Sequence[str] = (), name: str = "<cell>") -> Checked:
    """The same for Markdown with formulas, or for the bare rows of one display."""
    return _checked(read_snippet(text, name), name, given)


def _checked(
    document: Document,
    name: str,
    given: Sequence[str],
    progress: Callable[[int, int], None] | None = None,
    each: Callable[[Step], None] | None = None,
    jobs: int = 1,
    cache: bool = False,
) -> Checked:
    from symbound.certificates.cache import Cache, usual_file
    from symbound.checking.decision import SEARCH
    from symbound.documents.checking import check
    from symbound.documents.places import Places
    from symbound.documents.suggestions import fitted

    given, places = [given] if isinstance(given, str) else given, Places(document)
    placed = (lambda step: each(places.placed(step))) if each else None
    checked = check(document, name, given, progress, placed, jobs, file := usual_file() if cache else None)
    with closing(Cache(file, SEARCH.get())) as memory:
        checked.steps = fitted(list(map(places.placed, checked.steps)), document, given, memory)
    return checked
