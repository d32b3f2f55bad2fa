"""From a path to the papers to check. The command, the hook and the language server all come through here."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from symbound.errors import InputError
from symbound.source.files import TEX
from symbound.source.lexer import Source
from symbound.source.store import DISK, Store
from symbound.steps import Checked, Step

from .main_files import class_of, documents_in, is_main, may_include, usual_first
from .settings import NAMES, Settings, settings_for

ARCHIVES = (".zip", ".tar.gz", ".tgz", ".tar", ".gz")
MOST_COMPARED = 20  # main files of one folder
_MOST_NAMED = 5


class Paper(NamedTuple):
    main: str
    settings: Settings = Settings()
    store: Store = DISK
    parts: frozenset[Path] = frozenset()  # the files that were asked for, if that is not all of it
    choice: str = ""  # says which file was taken, where the user did not name it

    def silenced(self, step: Step) -> Step:
        return replace(step, ignored=True) if step.verdict.code in self.settings.ignore else step

    def asked_for(self, checked: Checked) -> Checked:
        """The steps of its parts. A part with no steps, such as a file of macros, bears on all of them."""
        real = {file: self.store.real(file) for file in {step.file for step in checked.steps}}
        if not (self.parts and self.parts.issubset(real.values())):
            return checked
        places = tuple(f"{file}:" for file in real if real[file] in self.parts)
        steps = [step for step in checked.steps if real[step.file] in self.parts]
        return replace(checked, steps=steps, unfollowed=[one for one in checked.unfollowed if one.startswith(places)])


def merged(papers: Iterable[Paper]) -> list[Paper]:
    """A paper is checked once, however many of its files are named."""
    found: dict[Path, Paper] = {}
    for paper in papers:
        if (first := found.setdefault(key := paper.store.real(paper.main), paper)) is not paper:
            parts = first.parts | paper.parts if first.parts and paper.parts else frozenset()
            found[key] = first._replace(parts=parts)
    return list(found.values())


class Finder:
    """With `guess`, a chapter's main file is looked for although no settings name it."""

    def __init__(self, store: Store = DISK, guess: bool = True) -> None:
        self._store, self._guess = store, guess
        self._read: dict[str, Mapping[Path, Source]] = {}

    def papers(self, path: str) -> list[Paper]:
        if path.lower().endswith(ARCHIVES) and not os.path.isdir(path):
            from .archives import Archive

            return Finder(Archive(path))._in_folder(path, with_notebooks=False)
        if os.path.basename(path) in NAMES and self._store.is_file(path):
            return self._in_folder(os.path.dirname(path) or ".")
        return self._in_folder(path) if os.path.isdir(path) else [self.paper_of(path)]

    def paper_of(self, path: str) -> Paper:
        store = self._store
        if "\0" in path or not store.is_file(path):
            return Paper(path, store=store)  # reading it says what is wrong
        settings, real = settings_for(os.path.dirname(path), store), store.real(path)
        if real in map(store.real, settings.main):
            return Paper(path, settings, store)
        for main in self._around(path, settings):
            if store.real(main) != real and real in self._sources(main, settings):
                choice = f"{path} is checked as a part of {main}"
                return Paper(main, settings_for(os.path.dirname(main), store), store, frozenset([real]), choice)
        return Paper(path, settings, store)

    def _around(self, path: str, settings: Settings) -> Iterable[str]:
        yield from settings.main
        if self._guess and path.lower().endswith((*TEX, ".sty", ".cls")):
            is_part = not is_main(path, self._store) or class_of(path, self._store) is None
            yield from may_include(path, self._store) if is_part else ()

    def _sources(self, main: str, settings: Settings) -> Mapping[Path, Source]:
        """A main file that cannot be read is an error only if the settings name it."""
        from symbound.source.formats import read_file

        if main not in self._read:
            try:
                sources = read_file(main, settings.macros, self._store).sources
            except InputError:
                if main in settings.main:
                    raise
                sources = {}
            self._read[main] = {self._store.real(path): source for path, source in sources.items()}
        return self._read[main]

    def _in_folder(self, folder: str, with_notebooks: bool = True) -> list[Paper]:
        store = self._store
        while (listing := store.listing(folder))[0] and not (listing[1] or set(listing[0][1:]) - {"__MACOSX"}):
            if listing[0][0].startswith("."):
                break
            folder = os.path.join(folder, listing[0][0])  # it only wraps another, as archives often do
        settings = settings_for(folder, store)
        if named := [main for main in settings.main if store.real(main).is_relative_to(store.real(folder))]:
            return [Paper(main, settings, store, choice=f"Took {main}, as {settings.file} says") for main in named]
        documents = [path for path in documents_in(folder, store) if with_notebooks or not path.endswith(".ipynb")]
        if mains := [path for path in documents if is_main(path, store)]:
            return [self._likeliest(mains, settings)]
        if not documents:
            raise InputError(f"{folder}: there is no .tex{', .ipynb' * with_notebooks} or .md file in it")
        papers = merged(map(self.paper_of, documents))
        choice = f"{folder} has no main file, so each of its {len(documents)} documents is checked"
        return [papers[0]._replace(choice=choice if documents[1:] else f"Took {documents[0]}"), *papers[1:]]

    def _likeliest(self, mains: Sequence[str], settings: Settings) -> Paper:
        """Of those that no other includes, the nearest to the top, then one with a usual name, then the longest."""
        compared = sorted(mains, key=usual_first)[:MOST_COMPARED] if mains[1:] else []
        read = {main: self._sources(main, settings) for main in compared}

        def is_included(path: str) -> bool:
            return any(self._store.real(path) in sources for main, sources in read.items() if main != path)

        def rank(path: str) -> tuple[object, ...]:
            return *usual_first(path), -sum(len(source.text) for source in read.get(path, {}).values())

        main, *others = sorted([path for path in mains if not is_included(path)] or mains, key=rank)
        choice = f"Took {main} as the main file"
        if others:
            names = ", ".join(others[:_MOST_NAMED]) + ", …" * (len(others) > _MOST_NAMED)
            choice += f", and not {names}; `main` in symbound.toml chooses"
        return Paper(main, settings_for(os.path.dirname(main), self._store), self._store, choice=choice)
