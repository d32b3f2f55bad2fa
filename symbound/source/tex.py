"""Finding the formulas of a LaTeX document, through the files that it includes."""

import os
import re
from pathlib import Path

from symbound.errors import InputError
from symbound.source.blocks import Boundary, Fault, Heading, Math
from symbound.source.files import PathLike, read_text
from symbound.source.lexer import PARAGRAPH, Source, Token
from symbound.source.limits import MAX_INPUTS, MAX_TEXT_BYTES
from symbound.source.numbering import DISPLAYS, Numbering
from symbound.source.page import Page

_VERBATIM = re.compile(r"([BL]?[Vv]erbatim|lstlisting|minted|comment|filecontents|alltt|tikzpicture)\*?")
_HEADINGS = {r"\part", r"\chapter", r"\section", r"\subsection", r"\subsubsection"}
_INPUTS = {r"\input", r"\include", r"\subfile", r"\import", r"\subimport"}
_OPENS_GROUP, _CLOSES_GROUP = ("{", r"\begingroup", r"\bgroup"), ("}", r"\endgroup", r"\egroup")
_OPTIONS = re.compile(r"[ \t]*\n?[ \t]*(\*|\[[^]]*\]\s*)*")  # what may stand between a command and its argument
_NOT_PROSE = {r"\label", r"\ref", r"\eqref", r"\cref", r"\Cref", r"\cite", r"\citep", r"\citet"}
_ENDS_WITH_ITS_ARGUMENT = {r"\begin", r"\end", r"\documentclass", *_HEADINGS, *_NOT_PROSE}


def read_macro_file(document: Page, path: PathLike) -> None:
    """Take the definitions from a file, and from those that it includes, and nothing else."""
    reader = TexReader(document, os.path.dirname(path))
    reader.read(Source(os.fspath(path), read_text(path)), definitions_only=True)


class TexReader:
    def __init__(self, document: Page, folder: str) -> None:
        self.document, self.folder = document, folder
        self.macros, self.stream = document.macros, document.macros.stream
        self.numbering = Numbering()
        self._open_files: list[tuple[str, bool]] = []  # the real path, and whether only definitions count
        self._packages: set[str] = set()
        self._inputs = self._size = 0
        self._braces: list[bool] = []  # for each open one in prose, whether it is a group and no argument
        self._after_command = False

    def read(self, source: Source, definitions_only: bool = False) -> None:
        self._open(source, definitions_only)
        while self._open_files:
            prose = self.stream.prose()
            self.document.add_prose("" if self._open_files[-1][1] else prose.replace("~", " "))
            self._after_command &= _OPTIONS.fullmatch(prose) is not None
            token = self.stream.take()
            if token is None:
                self.stream.readers.pop()
                self._open_files.pop()
            elif token.text[:1] == "\\" and self.macros.obey(token):
                self.numbering.known &= r"\theequation" not in self.macros
                self._after_command = False
            elif token.text in _INPUTS or token.text in (r"\usepackage", r"\RequirePackage"):
                self._include(token)
            elif token.text == r"\endinput":
                self._end_file()
            elif not self._open_files[-1][1]:
                self._in_prose(token)
            self.document.take_directives()

    def _open(self, source: Source, definitions_only: bool) -> None:
        self._size += len(source.text)
        if self._size > MAX_TEXT_BYTES:
            raise InputError(f"{source.file}: the document is larger than the limit of {MAX_TEXT_BYTES // 10**6} MB")
        self._open_files.append((os.path.realpath(source.file), definitions_only))
        self.stream.open(source, in_package=source.file.endswith((".sty", ".cls")))

    def _end_file(self) -> None:
        reader = self.stream.readers[-1]
        reader.pending.clear()
        reader.position = reader.end

    def _in_prose(self, token: Token) -> None:
        text, stream = token.text, self.stream
        is_argument, self._after_command = (
            self._after_command,
            text[:1] == "\\" and text[1:].isalpha() and text not in _ENDS_WITH_ITS_ARGUMENT,
        )
        if token.fault:
            self.document.add(Fault(token.place, text, token.fault))
        elif text in self.macros and not token.final:
            if self.macros.discards_arguments(text) or self.macros.shapes_document(text):
                self.macros.expand(token)
        elif text == "$":
            self._formula(token, "$$" if stream.accept("$", spaces=False) else "$")
        elif text in (r"\[", r"\("):
            self._formula(token, r"\]" if text == r"\[" else r"\)")
        elif text == r"\begin":
            self._begin(token, stream.word())
        elif text == r"\end":
            self._end(token, stream.word())
        elif text in _OPENS_GROUP:
            self._braces.append(text != "{" or not is_argument)
            if self._braces[-1]:
                self.macros.enter_group()
        elif text in _CLOSES_GROUP:
            if self._braces and self._braces.pop():
                self.macros.leave_group()
            else:
                self._after_command = True
        elif text in (r"\verb", r"\lstinline", r"\url", r"\href"):
            self._skip_verbatim_argument()
        elif text in _HEADINGS or text == r"\title":
            self._heading(text[1:])
        elif text in _NOT_PROSE:
            stream.argument()
        elif text[0] == "\\":
            self._count(text)
        else:
            self.document.add_prose(text)

    def _skip_verbatim_argument(self) -> None:
        reader = self.stream.readers[-1]
        argument = re.compile(r"\*?(?:\[[^]\n]{0,200}\])?(?:\{[^}\n]{0,2000}\}|(\S).{0,2000}?\1)")
        if not reader.pending and (match := argument.match(reader.source.text, reader.position)):
            reader.position = match.end()

    def _heading(self, level: str) -> None:
        starred = self.stream.accept("*")
        self.stream.option()
        words = re.sub(r"\\(label|thanks)\{[^{}]*\}|\\[A-Za-z]+|[\\{}$~]", " ", self.stream.word())
        if level == "title":
            self.document.title = " ".join(words.split())
            return
        self.document.add(Heading(" ".join(words.split())))
        if not starred:
            self.numbering.start(level)

    def _count(self, command: str) -> None:
        """The commands that bear on equation numbers."""
        stream, numbering = self.stream, self.numbering
        if command == r"\appendix":
            numbering.start_appendix()
        elif command == r"\documentclass":
            stream.option()
            if stream.word() in ("book", "report", "memoir", "scrbook", "scrreprt"):
                numbering.within = "chapter"
        elif command in (r"\numberwithin", r"\counterwithin"):
            counter, within = stream.word(), stream.word()
            if counter == "equation":
                numbering.within = within
        elif command in (r"\setcounter", r"\addtocounter"):
            counter, value = stream.word(), stream.word()
            if counter in numbering.counters and re.fullmatch(r"-?[0-9]{1,9}", value):
                numbering.counters[counter] = int(value) + (numbering.counters[counter] if "add" in command else 0)

    def _begin(self, token: Token, name: str) -> None:
        if self.macros.expand(token._replace(text=rf"\begin:{name}", final=False)):
            return
        if _VERBATIM.fullmatch(name):
            if not self.stream.skip_past(rf"\\end\s*\{{{re.escape(name)}\}}"):
                self.document.add(Fault(token.place, rf"\begin{{{name}}}", "this environment is never closed"))
        elif name.rstrip("*") in DISPLAYS or name in ("aligned", "split", "gathered"):
            self._formula(token, name)
        elif name != "document":
            self.macros.enter_group()
            self.document.add(Boundary(name.lower().rstrip("*"), True))
            if name == "subequations":
                self.numbering.start_subequations()

    def _end(self, token: Token, name: str) -> None:
        if self.macros.expand(token._replace(text=rf"\end:{name}", final=False)):
            return
        self.macros.leave_group()
        if name != "document":
            self.document.add(Boundary(name.lower().rstrip("*"), False))
        if name == "subequations":
            self.numbering.end_subequations()
        elif name == "document":
            self._end_file()

    def _formula(self, opener: Token, closer: str) -> None:
        """Read mathematics up to its closer, which is a delimiter or the name of an environment."""
        environment = closer if closer[0].isalpha() else ""
        if environment.rstrip("*") in ("alignat", "IEEEeqnarray"):
            self.stream.argument()
        with self.macros.group():
            tokens, closed = self._mathematics(closer)
        if closer in ("$", r"\)"):
            if closed:
                self.document.add(Math(tokens, is_inline=True))
        elif closed:
            self.document.add(Math(tokens, False, environment.rstrip("*"), self.numbering.assign(environment, tokens)))
        else:
            shown = rf"\begin{{{environment}}}" if environment else closer.replace("]", "[")
            faults = [token.fault for token in tokens if token.fault]
            self.document.add(Fault(opener.place, shown, faults[0] if faults else "this display is never closed"))

    def _mathematics(self, closer: str) -> tuple[list[Token], bool]:
        tokens: list[Token] = []
        depth = 0
        while token := self.macros.next():
            text = token.text
            if text == "{":
                self.macros.enter_group()
            elif text == "}" and depth > 0:
                self.macros.leave_group()
            depth += (text == "{") - (text == "}")
            if text == closer and not closer[0].isalpha() and (text != "$" or depth <= 0):
                return tokens, True
            if text == "$" and closer == "$$" and self.stream.accept("$", spaces=False):
                return tokens, True
            written = [token]
            if text in (r"\begin", r"\end"):
                name = self.stream.word()
                if self.macros.expand(token._replace(text=f"{text}:{name}", final=False)):
                    continue
                if text == r"\end" and name == closer:
                    return tokens, True
                written += [token._replace(text=letter) for letter in f"{{{name}}}"]
                nested = text == r"\begin" and name.rstrip("*") in DISPLAYS and closer not in ("$$", r"\]")
                text = r"\[" if nested or name == "document" else text
            if text == r"\[" or text in _HEADINGS or (text == PARAGRAPH and closer in ("$", "$$", r"\)")):
                self.stream.push(written)
                break
            tokens += written
        return tokens, False

    def _include(self, token: Token) -> None:
        if token.text not in _INPUTS:
            self.stream.option()
            for package in reversed(self.stream.word().split(",")):
                path = os.path.join(self.folder, package.strip() + ".sty")
                if path not in self._packages and os.path.isfile(path) and self._is_inside(path):
                    self._packages.add(path)
                    self._open(Source(path, read_text(path)), definitions_only=True)
            return
        name = self._file_name()
        if token.text in (r"\import", r"\subimport"):
            name = os.path.join(name, self._file_name())
        folders = (self.folder, os.path.dirname(token.source.file))
        paths = [os.path.normpath(os.path.join(folder, name + end)) for folder in folders for end in (".tex", "")]
        inside = [path for path in paths if self._is_inside(path)]
        found = next((path for path in inside if os.path.isfile(path)), None)
        if found is None:
            cause = "was not found" if paths[0] in inside else "lies outside the document's folder"
            self.document.add(Fault(token.place, rf"{token.text}{{{name}}}", f"{name} {cause}, so it is not checked"))
            return
        if any(os.path.realpath(found) == path for path, _ in self._open_files):
            raise InputError(f"{token.place}: {token.text} loop: {found} includes itself")
        self._inputs += 1
        if self._inputs > MAX_INPUTS:
            raise InputError(f"{token.place}: more than the limit of {MAX_INPUTS:,} included files")
        self._open(Source(found, read_text(found)), self._open_files[-1][1])

    def _file_name(self) -> str:
        closers = ("}",) if self.stream.accept("{") else (" ", PARAGRAPH)
        self.stream.accept(" ")
        name = ""
        while len(name) < 1000 and (token := self.macros.next()) and token.text not in closers:
            name += token.text
        return name.strip('" ')

    def _is_inside(self, path: str) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(self.folder))
