"""The files that a document includes, and the packages that it loads."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path

from symbound.errors import InputError
from symbound.source.files import NOT_CHECKED
from symbound.source.lexer import PARAGRAPH, TOKEN, Place, Source, Token
from symbound.source.limits import MAX_INPUTS, MAX_TEXT_BYTES
from symbound.source.macros import Macros
from symbound.source.standard import PLAIN_PACKAGES
from symbound.source.store import Store
from symbound.source.stream import IN_PACKAGE, Reader

_IMPORTS = [rf"\{sub}{name}" for sub in ("", "sub") for name in ("import", "inputfrom", "includefrom")]
_WITH_CHAPTERS = re.compile(r"book|report|memoir|scrreprt|thesis", re.IGNORECASE)
_OF_TEX_ITSELF = ("glyphtounicode", "xy", "xypic", "epsf", "amssym", "amssym.def", "pdfcolor")


@cache
def package(name: str) -> Source | None:
    """The reader's own account of what a package prints."""
    known = {file.name: file for file in files(__package__).joinpath("packages").iterdir()}
    return Source(f"{name}.sty", known[f"{name}.tex"].read_text("utf-8")) if f"{name}.tex" in known else None


class Files:
    """Those that a document may read: the ones in its repository or else its folder, and those that the user named."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.folder: str | None = None  # of the document. Text that is in no file includes none
        self.sources: dict[str, Source] = {}
        self._roots: list[Path] = []
        self._limit = ""
        self._count = self._size = 0

    def start(self, path: str) -> None:
        self.folder = os.path.dirname(path)
        folder = self._store.real(self.folder)
        root = next((one for one in (folder, *folder.parents) if self._store.is_root(one)), None)
        self._roots += [root or folder, self._store.real(path)]
        self._limit = "repository" if root else "folder"

    def find(self, name: str, folders: Iterable[str], endings: Sequence[str] = ("",)) -> tuple[str, str]:
        """The path, or else why there is none."""
        paths = [os.path.normpath(os.path.join(folder, name + end)) for folder in folders for end in endings]
        inside = [path for path in paths if "\0" not in path and self._is_inside(path)]
        if found := next((path for path in inside if self._store.is_file(path)), ""):
            return found, ""
        cause = "was not found" if inside or not self._roots else f"lies outside the document's {self._limit}"
        return "", f"{name} {cause}{NOT_CHECKED}"

    def _is_inside(self, path: str) -> bool:
        real = self._store.real(path)
        return any(real.is_relative_to(root) and ".git" not in real.relative_to(root).parts for root in self._roots)

    def read(self, path: str, place: Place, command: str, around: Iterable[Source]) -> Source:
        if any(self._store.real(path) == self._store.real(source.file) for source in around):
            raise InputError(f"{place}: {command} loop: {path} includes itself")
        self._count += 1
        if self._count > MAX_INPUTS:
            raise InputError(f"{place}: more than the limit of {MAX_INPUTS:,} included files")
        return self.counted(Source(path, self._store.read(path)))

    def counted(self, source: Source) -> Source:
        self.sources[source.file] = source
        self._size += len(source.text)
        if self._size > MAX_TEXT_BYTES:
            raise InputError(f"{source.file}: the document is larger than the limit of {MAX_TEXT_BYTES // 10**6} MB")
        return source


class Includes:
    """TeX's commands for files. One that cannot be read leaves a token with the fault."""

    def __init__(self, macros: Macros, own: Files) -> None:
        self.macros, self.stream, self.files = macros, macros.stream, own
        self._class_options: list[str] = []
        self._has_class = False
        macros.commands |= {
            **dict.fromkeys((r"\input", r"\include", r"\subfile", r"\subfileinclude", *_IMPORTS), self._input),
            **dict.fromkeys((r"\usepackage", r"\RequirePackage", r"\require", r"\LoadClass"), self._packages),
            **dict.fromkeys((r"\ProcessOptions", r"\ExecuteOptions"), self._options),
            r"\documentclass": self._class,
            r"\endinput": lambda _: self.end_file(rest_of_line=True),
        }

    def end_file(self, rest_of_line: bool = False) -> None:
        reader = self.stream.readers[-1]
        if not rest_of_line:
            reader.pending.clear()
            reader.position = reader.end
        elif not self.macros.doubt and (end := reader.source.text.find("\n", reader.position, reader.end)) >= 0:
            reader.end = end

    def exists(self) -> bool | None:
        """Of a package or the like, TeX may have a copy of its own."""
        name = self.macros.word()
        is_own = name != "?" and self._folders() and os.path.splitext(name)[1] not in (".sty", ".cls", ".def", ".cfg")
        path, cause = self.files.find(name, self._folders(), (".tex", ""))
        return True if path else False if is_own and "was not found" in cause else None

    def _folders(self) -> list[str]:
        if (folder := self.files.folder) is None:
            return []
        reader, macro = self.stream.readers[-1], self.macros.table.get(r"\input@path")
        listed = [os.path.join(folder, one) for one in re.findall(r"[^{}\s]+", "".join(macro.body if macro else ()))]
        return [*reader.folders, folder, *listed[:20], os.path.dirname(reader.source.file)]

    def _input(self, token: Token) -> None:
        imported, folders = self.stream.readers[-1].folders, self._folders()
        if token.text in _IMPORTS:
            self.stream.accept("*")
            folder, name = self.macros.word(), self.macros.word()
        else:
            folder, name = "", self._file_name()
        if folders and (token.text in _IMPORTS or token.text.startswith(r"\subfile")):
            base = imported[0] if imported and token.text.startswith(r"\sub") else self.files.folder or ""
            if token.text not in _IMPORTS:
                folder, name = os.path.split(name)
            imported = (os.path.join(base, folder), *imported[:20])
            folders = [imported[0], os.path.join(folders[-1], folder)]
        path, cause = self.files.find(name, folders, (".tex", ""))
        if path:
            self._open(self._read(path, token)).folders = imported
        elif self.stream.readers[-1].is_package:  # TeX has such files of its own
            self.macros.sees_all = False
        elif name.removesuffix(".tex") not in _OF_TEX_ITSELF:
            self.macros.sees_all = False
            written = f"{token.text}{{{os.path.join(folder, name)}}}"
            self.stream.push([token._replace(text=f" {written}", fault=cause)])

    def _file_name(self) -> str:
        if (tokens := self.stream.option("{", "}")) is not None:
            return self.macros.text(tokens).strip('" ')
        self.stream.accept(" ")
        name = ""
        while len(name) < 1000 and (token := self.macros.operand()):
            if token.text in (" ", PARAGRAPH, "}") or token.text[:1] == "\\":
                self.stream.push([token])
                break
            name += token.text
        return name.strip('"')

    def _read(self, path: str, token: Token) -> Source:
        return self.files.read(path, token.place, token.text, {reader.source for reader in self.stream.readers})

    def _open(self, source: Source, is_silent: bool = False) -> Reader:
        outer = self.stream.readers[-1]
        reader = Reader(source, 0, len(source.text), is_included=True, folders=outer.folders, options=outer.options)
        reader.is_silent, reader.branches = is_silent or outer.is_silent, len(self.macros.branches)
        reader.is_package = outer.is_package or source.file.endswith((".sty", ".cls"))
        reader.pattern = IN_PACKAGE if reader.is_package or outer.pattern is IN_PACKAGE else TOKEN
        self.stream.readers.append(reader)
        return reader

    def _option_list(self) -> list[str]:
        return [option.strip() for option in self.macros.text(self.stream.option() or []).split(",")]

    def _class(self, token: Token) -> None:
        options, name = self._option_list(), self.macros.word()
        if self._has_class and self.stream.readers[-1].is_included:
            return
        self._has_class, self._class_options = True, options
        if name != "subfiles":
            self.macros.put(token, [r"\@preamble", *[r"\@chapters"] * bool(_WITH_CHAPTERS.search(name))])
            self._load(token, name, ".cls", options)
        elif path := self.files.find(options[0], self._folders(), (".tex", ""))[0]:
            source, self._has_class = self._read(path, token), False
            reader = self._open(source, is_silent=True)
            reader.folders = (os.path.dirname(path),)
            reader.end = start if (start := source.text.find(r"\begin{document}")) >= 0 else reader.end
        else:
            self.macros.sees_all = False

    def _packages(self, token: Token) -> None:
        options, (name, _, others) = self._option_list(), self.macros.word().partition(",")
        if others:
            self.macros.put(token, [token.text, "[", ",".join(options), "]", "{", others, "}"])
        if token.text == r"\LoadClass" and _WITH_CHAPTERS.search(name):
            self.macros.put(token, [r"\@chapters"])
        self._load(token, name.strip(), ".cls" if token.text == r"\LoadClass" else ".sty", options)

    def _load(self, token: Token, name: str, ending: str, options: list[str]) -> None:
        if name in self.macros.packages:
            return
        self.macros.packages.add(name)
        path = "" if name in PLAIN_PACKAGES or package(name) else self.files.find(name, self._folders(), (ending,))[0]
        if source := self._read(path, token) if path else package(name):
            self._open(source, is_silent=True).options = [*self._class_options, *options]
        self.macros.sees_all &= bool(path) or name in PLAIN_PACKAGES

    def _options(self, token: Token) -> None:
        """Run the code that \\DeclareOption has stored as \\ds@name."""
        self.stream.accept("*")
        is_listed = token.text == r"\ExecuteOptions"
        options = self.macros.word().replace(" ", "").split(",") if is_listed else self.stream.readers[-1].options
        names = [name for name in self.macros.table if name.startswith(r"\ds@") and name != r"\ds@*"]
        self.stream.spend(len(self.macros.table) // 10)
        for name in reversed(names):
            if not is_listed:
                self.macros.put(token, [r"\let", name, r"\relax"])
            if options is None:
                reason = f"the options of {token.place.file} are not known"
                self.macros.put_in_doubt(token, reason, [token._replace(text=name)])
            elif name[4:] in options:
                self.macros.put(token, [name])
