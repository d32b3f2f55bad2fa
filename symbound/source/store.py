"""Where a document's files come from."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from symbound.source.files import read_text, tidy
from symbound.source.limits import MAX_TEXT_BYTES


class Store:
    """The disk, with an editor's unsaved texts in place of their files."""

    def __init__(self, unsaved: Mapping[str, str] | None = None) -> None:
        self._unsaved = {os.path.realpath(path): text for path, text in (unsaved or {}).items()}

    def real(self, path: str) -> Path:
        return Path(os.path.realpath(path))

    def read(self, path: str, limit: int = MAX_TEXT_BYTES) -> str:
        text = self._unsaved.get(os.path.realpath(path)) if self._unsaved else None
        return read_text(path, limit) if text is None else tidy(text)

    def is_file(self, path: str) -> bool:
        return os.path.isfile(path) or os.path.realpath(path) in self._unsaved

    def is_root(self, folder: Path) -> bool:
        """Whether it is the top of a repository."""
        return any(os.path.exists(folder / mark) for mark in (".git", ".hg", ".jj"))

    def listing(self, folder: str) -> tuple[list[str], list[str]]:
        """The names of its folders and of its files. A link to a folder is neither."""
        _, folders, files = next(os.walk(folder or "."), ("", [], []))
        folders = [name for name in folders if not os.path.islink(os.path.join(folder, name))]
        return sorted(folders), sorted(name for name in files if self.is_file(os.path.join(folder, name)))

    def upwards(self, folder: str) -> Iterator[str]:
        """It and the folders above it, to the top of its repository. They are relative if it is."""
        start = Path(os.path.abspath(folder))
        for one in (start, *start.parents):
            yield os.fspath(one) if os.path.isabs(folder) else os.path.relpath(one)
            if self.is_root(one):
                return


DISK = Store()
