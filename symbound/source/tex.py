"""Finding the formulas of a LaTeX document, and the prose between them."""

import re
from typing import NamedTuple

from symbound.source.blocks import ITEM, TOPIC, Boundary, Fault, Heading, Math, Words
from symbound.source.formulas import CLOSERS, HEADINGS, OPENERS, RELATIONS, FormulaReader
from symbound.source.lexer import PARAGRAPH, Source, Token
from symbound.source.macros import Macro
from symbound.source.page import Page
from symbound.source.standard import BUILT_IN, INNER_LAYOUTS, MATH_ONLY, VERBATIM, shows_display
from symbound.source.stream import IN_PACKAGE, is_word, text_of

_OPTIONS = re.compile(r"[ \t]*\n?[ \t]*(\*|\[[^]]*\]\s*)*")  # what may stand between a command and its argument
_REFERENCES = {r"\ref", r"\eqref", r"\cref", r"\Cref", r"\autoref"}
_ONLY_A_REFERENCE = re.compile(r"[ (]*\\(?:eq)?ref ?\{([^{}]*)\}[ )]*")
_NOT_PROSE = {r"\cite", r"\citep", r"\citet", r"\phantom"}
_ASIDES = {r"\footnote", r"\footnotetext", r"\caption", r"\marginpar", r"\todo", r"\sout", r"\st", r"\deleted"}
# What an algorithm does in a branch holds only there.
_BRANCHES = dict.fromkeys((r"\If", r"\IF", r"\ElsIf", r"\ELSIF", r"\Else", r"\ELSE", r"\uIf", r"\eIf"), " only if ")
_MARKS = (
    _BRANCHES
    | dict.fromkeys((r"\EndIf", r"\ENDIF"), ". ")
    | {r"\item": f" {ITEM} ", r"\paragraph": f" {TOPIC} ", r"\subparagraph": f" {TOPIC} "}
)
_WITH_VERBATIM = {r"\verb", r"\lstinline", r"\url", r"\href"}
_VERBATIM_ARGUMENT = re.compile(r"\*?(?:\[[^]\n]{0,200}\])?(?:\{[^}\n]{0,2000}\}|(\S).{0,2000}?\1)")
_DELIMITERS = {r"\[": r"\]", r"\(": r"\)", r"\begin{math}": r"\end{math}"}
_DELIMITERS |= {rf"\begin{{{name}}}": rf"\end{{{name}}}" for name in INNER_LAYOUTS}
_CHANGES_MACRO = re.compile(r"macro$|def$|let$|[cC]md$|(app|pre)to|^\\(foreach|read|renew|Renew)")
_HOOK = r"\@begindocumenthook"
_ARITHMETIC = re.compile(r"\^|&\s?=|(?<![\w.-])[A-Za-z] ?[-+] ?[A-Za-z0-9](?![\w-])")
_LAYOUT = re.compile(rf"\\begin\{{({'|'.join(INNER_LAYOUTS)})\}}")


class _Environment(NamedTuple):
    name: str
    kind: str  # of its boundaries. A box has none
    start: int  # among the blocks
    is_defined: bool


class TexReader:
    def __init__(self, page: Page) -> None:
        self.page, self.macros, self.stream = page, page.macros, page.macros.stream
        self._environments: list[_Environment] = []
        self._command: Token | None = None  # an unknown one, whose arguments may come next
        self._owners: list[Token | None] = []  # for each open brace, the command whose argument it is
        self._in_preamble = self._has_begun = False
        self._sign: Token | None = None  # of mathematics in this paragraph's prose
        self._has_relation = False

    def read(self, source: Source, definitions_only: bool = False) -> None:
        page, stream = self.page, self.stream
        page.files.start(source.file)
        with stream.opened(page.files.counted(source)) as reader:
            reader.is_silent = definitions_only
            if source.file.endswith((".sty", ".cls")):
                reader.pattern, reader.is_package = IN_PACKAGE, True
            while True:
                start = stream.position
                if prose := stream.prose():
                    self._prose(Token(prose, stream.readers[-1].source, start, start + len(prose)))
                if (token := self.macros.next()) is None:
                    if not self._run_hook(Token("", source, reader.end, reader.end)):
                        break
                    continue
                if stream.directives:
                    page.take_directives(token)
                self._take(token)
            page.take_directives()
            self._end_paragraph()
            self.macros.close_branches(0)
            for counter in ("equation", "chapter", "section", "subsection") if definitions_only else ():
                page.counters.set(counter, 0)

    @property
    def _hook(self) -> tuple[str, ...]:
        return self.macros.table[_HOOK].body

    def _run_hook(self, token: Token) -> bool:
        if hook := self._hook:
            self.macros.table[_HOOK] = Macro(())
            self.macros.put(token, hook)
        return bool(hook)

    def _take(self, token: Token) -> None:
        text, is_silent = token.text, self.stream.readers[-1].is_silent
        command, self._command = self._command, None
        if token.fault:
            if not is_silent or (text and not self._has_begun):
                self.page.add(Fault(token.place, text.strip() or _written(token), token.fault))
        elif text == "{":
            self._owners.append(command)
            self.macros.groups[-1].argument_of = command
            self._aside(command, opens=True)
        elif text == "}":
            self._command = self._owners.pop() if self._owners else None
            self._aside(self._command, opens=False)
        elif text[:1] != "\\" and text != "$":
            self._command = command
            self._prose(token)
        elif not self._structure(token) and not is_silent and not self._mathematics(token):
            self._other(token)
        if text in _ASIDES or (is_word(text) and text not in BUILT_IN and re.fullmatch(r"\\[A-Za-z@]+", text)):
            self._command = token
            if _CHANGES_MACRO.search(text):
                self.macros.distrust(token)

    def _aside(self, command: Token | None, opens: bool) -> None:
        if command and command.text in _ASIDES and not self.stream.readers[-1].is_silent:
            self.page.add(Boundary("aside", opens))

    def _structure(self, token: Token) -> bool:
        """See to what counts even where nothing is printed. False if the token is something else."""
        text, stream = token.text, self.stream
        name = text[7:-1] if text.startswith(r"\begin{") else ""
        if text == r"\@preamble":
            self._in_preamble = True
        elif text == r"\begin{document}":
            self._in_preamble, self._has_begun = False, True
            self._run_hook(token)
        elif text == r"\end{document}":
            if not self.macros.doubt:
                self.page.includes.end_file()
        elif text == r"\newtheorem":
            self.macros.put(token, [r"\@newtheorem"])
        elif text in _WITH_VERBATIM:
            reader = stream.readers[-1]
            if not reader.pending and (match := _VERBATIM_ARGUMENT.match(reader.source.text, reader.position)):
                reader.position = match.end()
        elif text.startswith(r"\begin:") or (name and text not in OPENERS and text not in _DELIMITERS):
            self._begin(token, name or text[7:], is_defined=not name)
        elif text.startswith((r"\end:", r"\end{")) and text not in CLOSERS:
            self._end(text[5:].removesuffix("}"))
        elif text in (r"\comment", r"\verbatim") and self._environments and self._environments[-1].is_defined:
            self._skip(token, [self._environments[-1].name])
        else:
            return False
        return True

    def _mathematics(self, token: Token) -> bool:
        text, stream = token.text, self.stream
        if (text in _DELIMITERS or text in OPENERS or text == "$") and self._hook and not self._in_preamble:
            stream.push([token])  # a part of a document has no \begin{document}
            self._run_hook(token)
        elif text == "$":
            self._formula(token, "$$" if stream.accept("$", spaces=False) else "$")
        elif text in _DELIMITERS:
            self._formula(token, _DELIMITERS[text], layout[1] if (layout := _LAYOUT.match(text)) else "")
        elif environment := OPENERS.get(text):
            if environment.startswith(("IEEE", "dmath")):
                stream.option(spaces=False)
            if environment.startswith("IEEE") or "alignat" in environment:
                stream.argument()
            self._formula(token, rf"\end{{{environment}}}", environment)
        elif text == r"\ensuremath":
            stream.push([token._replace(text=r"\(", final=True), *stream.argument(), token._replace(text=r"\)")])
        elif text in CLOSERS and not self._in_preamble:
            self.page.unfollowed.append(f"{token.place}: a display ends here whose start was not found")
        else:
            return False
        return True

    def _other(self, token: Token) -> None:
        text = token.text
        if text in HEADINGS or text == r"\title":
            self._heading(text[1:])
        elif text in (*_MARKS, r"\\", "\\ ", r"\par", r"\newline"):
            self.page.add_prose(_MARKS.get(text, " "))
        elif text == r"\label" or text in _REFERENCES:
            labels = "".join(token.text for token in self.stream.argument()).split(",")
            (self.page.labels if text == r"\label" else self.page.references).extend(map(str.strip, labels))
        elif text in _NOT_PROSE:
            self.stream.argument()
        elif text in MATH_ONLY:
            self._sign, self._has_relation = self._sign or token, self._has_relation or text in RELATIONS

    def _prose(self, token: Token) -> None:
        if self._command and not _OPTIONS.fullmatch(token.text):
            self._command = None
        if self.stream.readers[-1].is_silent:
            return
        self.page.add_prose(token.text.replace("~", " "))
        start = token.start
        for at, paragraph in enumerate(token.text.split(PARAGRAPH)):
            if at:
                self._end_paragraph()
            self._has_relation |= "=" in paragraph
            if not self._sign and (match := _ARITHMETIC.search(paragraph)):
                self._sign = token._replace(start=start + match.start())
            start += len(paragraph) + len(PARAGRAPH)

    def _end_paragraph(self) -> None:
        """A relation with a sign that only formulas have shows a display whose commands were not known."""
        if self._sign and self._has_relation and not self._in_preamble:
            cause = "this looks like mathematics, but stands in no display that is known"
            self.page.unfollowed.append(f"{self._sign.place}: {cause}")
        self._sign, self._has_relation = None, False

    def _heading(self, level: str) -> None:
        starred = self.stream.accept("*")
        self.stream.option()
        title = self.stream.word()
        words = re.sub(r"\\(label|thanks|[a-zC]*ref)\{[^{}]*\}|\\[A-Za-z]+|[\\{}$~]", " ", title)
        if level == "title":
            self.page.title = " ".join(words.split())
            return
        self.page.add(Heading(" ".join(words.split()), tuple(re.findall(r"ref\{([^{}]*)\}", title))))
        if not starred:
            self.page.counters.step(level)

    def _begin(self, token: Token, name: str, is_defined: bool) -> None:
        self._end_paragraph()
        kind = name.lower().rstrip("*")
        if rf"\name@{name}" in self.macros.table:
            parts = [text for text in self.macros.table[rf"\name@{name}"].body if text != r"\protect"]
            printed = self.macros.text([token._replace(text=text) for text in parts])
            kind = " ".join(re.sub(r"\\[A-Za-z]+|[{}?]", "", printed).lower().split()) or kind
            self.macros.put(token, [rf"\step@{name}"] if rf"\step@{name}" in self.macros.table else [])
        is_verbatim = not is_defined and VERBATIM.fullmatch(name)
        if is_verbatim or name == "@box" or self.stream.readers[-1].is_silent:
            kind = ""
        if is_verbatim:
            self._skip(token, [name, *(outer.name for outer in self._environments[-1:] if outer.is_defined)])
        self.page.end_words()
        self._environments.append(_Environment(name, kind, len(self.page.blocks), is_defined))
        if kind:
            self.page.add(Boundary(kind, True))

    def _skip(self, token: Token, names: list[str]) -> None:
        start = self.stream.position
        if not self.stream.skip_to_end(names):
            self.page.add(Fault(token.place, rf"\begin{{{names[0]}}}", "this environment is never closed"))
        elif names[0] == "tikzpicture" and shows_display([token.source.text[start : self.stream.position]]):
            self.page.unfollowed.append(f"{token.place}: a display in this picture is not checked")
        self.stream.forget(start, self.stream.position)

    def _end(self, name: str) -> None:
        self._end_paragraph()
        if all(environment.name != name for environment in self._environments[-20:]):
            return
        while True:
            environment = self._environments.pop()
            if not self._is_one_display(environment) and environment.kind:
                self.page.add(Boundary(environment.kind, False))
            if environment.name == name:
                return

    def _is_one_display(self, environment: _Environment) -> bool:
        """An environment that only sets one formula apart is no block of prose, and that formula is a display."""
        is_box, blocks = environment.name in ("@box", "center"), self.page.blocks
        self.page.end_words()
        if not (is_box or environment.is_defined) or len(blocks) - environment.start > 8:
            return False
        inside = blocks[environment.start + bool(environment.kind) :]
        own = [block for block in inside if not (isinstance(block, Words) and not block.text.strip(" \n.,;"))]
        if len(own) != 1 or not isinstance(math := own[0], Math):
            return False
        if math.is_inline and not (is_box and any(token.text in RELATIONS for token in math.tokens)):
            return False
        blocks[environment.start :] = [math._replace(is_inline=False) if block is math else block for block in inside]
        return True

    def _formula(self, opener: Token, closer: str, environment: str = "") -> None:
        doubt = self.macros.doubt
        reader = FormulaReader(self.macros, self.page.counters, closer, environment)
        tokens, numbers, is_closed = reader.read()
        if self.stream.directives and tokens:
            self.page.take_directives(max(tokens, key=lambda token: token.start))
        if is_closed:
            if reader.is_inline and (cited := _ONLY_A_REFERENCE.fullmatch(text_of(tokens))):
                self.page.references.append(cited[1].strip())
                return
            is_inline = reader.is_inline and not _LAYOUT.search(text_of(tokens))
            self.page.add(
                Math(tokens, is_inline, environment.rstrip("*"), numbers, None, doubt.reason if doubt else "")
            )
        elif not reader.is_inline:
            shown = rf"\begin{{{environment}}}" if environment else closer.replace("]", "[")
            faults = [token.fault for token in tokens if token.fault]
            self.page.add(Fault(opener.place, shown, faults[0] if faults else "this display is never closed"))
        elif any(token.text in RELATIONS for token in tokens):
            self.page.unfollowed.append(f"{opener.place}: this formula is never closed")


def _written(token: Token) -> str:
    return " ".join(token.source.text[token.start : min(token.end, token.start + 80)].split())
