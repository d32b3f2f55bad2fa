"""An author's macros: reading their definitions and expanding their uses. TeX is never run."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from symbound.source.lexer import Token
from symbound.source.limits import MAX_EXPANSION
from symbound.source.stream import Stream

_COMMANDS = {r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand", r"\newrobustcmd"}
_DOCUMENT_COMMANDS = {rf"\{verb}DocumentCommand" for verb in ("New", "Renew", "Provide", "Declare")}
_DEFS = {r"\def", r"\gdef", r"\edef", r"\xdef"}
# A style's version of these is typesetting, and their usual meaning is the one that counts.
_KEPT = re.compile(
    r"\\(begin|end|\[|\]|\(|\)|\\|label|tag|nonumber|notag|input|include|appendix|chapter|(sub)*section|left|right"
    r"|frac|text|eqref|ref|(end)?(document|equation|align|gather|multline|eqnarray|split|aligned|comment|proof)\*?)"
)
_STRUCTURE = {r"\begin", r"\end", r"\[", r"\]", "$", r"\input", r"\iffalse", r"\fi", *_COMMANDS, *_DEFS}
_TEX_CONDITIONALS = re.compile(r"\\if(|x|num|dim|odd|case|cat|defined|csname|[hvm]mode|inner|void|eof|pdf|true|false)")


@dataclass(frozen=True)
class Macro:
    body: tuple[str, ...]
    delimiters: tuple[tuple[str, ...], ...] = ()  # for each parameter, the tokens that end it: mostly none
    prefix: tuple[str, ...] = ()  # tokens that must follow the name
    default: tuple[str, ...] | None = None  # of the first parameter, which is then optional
    sized: bool = False  # a star or a size in brackets may come first
    final: bool = False  # the body is a built-in command, under another name
    fault: str = ""


class Macros:
    """The macros in force, on one stream of tokens."""

    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self.warnings: list[str] = []
        self._table: dict[str, Macro] = {}
        self._switches = {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": True}
        self._conditionals: list[bool] = []  # for each open one, whether its \else is to be skipped
        self._groups: list[dict[str, Macro | None]] = []  # for each open group, the meanings that it hides
        self._is_global = False  # of the definition that is being read

    def __contains__(self, name: str) -> bool:
        return name in self._table

    def next(self) -> Token | None:
        """The next token that is neither a macro, a definition nor a conditional."""
        while token := self.stream.take():
            if token.text[:1] != "\\" or not (self.obey(token) or self.expand(token)):
                return token
        return None

    def enter_group(self) -> None:
        self._groups.append({})

    def leave_group(self) -> None:
        for name, macro in self._groups.pop().items() if self._groups else ():
            if macro is None:
                self._table.pop(name, None)
            else:
                self._table[name] = macro

    @contextmanager
    def group(self) -> Iterator[None]:
        """A group that also closes those left open inside it."""
        depth = len(self._groups)
        self.enter_group()
        yield
        while len(self._groups) > depth:
            self.leave_group()

    def shapes_document(self, name: str) -> bool:
        """Whether a macro may open a display, read a file or define another. In prose only those matter."""
        seen, waiting = {name}, [name]
        while waiting:
            macro = self._table.get(waiting.pop())
            body = macro.body if macro else ()
            self.stream.spend(len(body) // 10)
            if not _STRUCTURE.isdisjoint(body):
                return True
            waiting += [text for text in body if text in self._table and text not in seen]
            seen.update(body)
        return False

    def discards_arguments(self, name: str) -> bool:
        macro = self._table.get(name)
        return macro is not None and bool(macro.delimiters) and "#" not in macro.body

    def expand(self, use: Token) -> bool:
        """Replace a macro by its body. False if the token is no macro."""
        macro, stream = self._table.get(use.text), self.stream
        if macro is None or use.final:
            return False
        if macro.fault:
            stream.push([use._replace(final=True, fault=macro.fault)])
            return True
        pushed = stream.pushed
        arguments = self._arguments(use, macro)
        reader = stream.readers[-1]
        end = max(use.end, reader.pending[-1].start if reader.pending else reader.position)
        result: list[Token] = []
        body = iter(macro.body)
        for text in body:
            if text == "#" and (text := next(body, "#")) in "123456789" and 0 < int(text or 0) <= len(arguments):
                result += arguments[int(text) - 1]
            else:
                result.append(Token(text, use.source, use.start, end, macro.final))
            if len(result) > MAX_EXPANSION:
                break
        stream.spend(len(result) + 1)
        stream.pushed = pushed + len(result) + 1
        if stream.pushed > MAX_EXPANSION:
            fault = f"the macro {use.text} expands without end, or to more than the limit of {MAX_EXPANSION:,} tokens"
            self._table[use.text] = Macro((), fault=fault)
            reader.pending[:] = [token for token in reader.pending if token.start >= end]
            result, stream.pushed = [use._replace(final=True, fault=fault)], 0
        stream.push(result)
        return True

    def _arguments(self, use: Token, macro: Macro) -> list[list[Token]]:
        if macro.sized and not self.stream.accept("*"):
            self.stream.option()
        for text in macro.prefix:
            self.stream.accept(text)
        arguments: list[list[Token]] = []
        for delimiter in macro.delimiters:
            if not arguments and macro.default is not None:
                option = self.stream.option()
                arguments.append([use._replace(text=text) for text in macro.default] if option is None else option)
            else:
                arguments.append(self._delimited(use, delimiter) if delimiter else self.stream.argument())
        return arguments

    def _delimited(self, use: Token, delimiter: tuple[str, ...]) -> list[Token]:
        tokens: list[Token] = []
        depth = 0
        while token := self.stream.take():
            tokens.append(token)
            depth += (token.text == "{") - (token.text == "}")
            if depth <= 0 and tuple(last.text for last in tokens[-len(delimiter) :]) == delimiter:
                return tokens[: -len(delimiter)]
        self.stream.spend(len(tokens))
        self.stream.push(tokens)
        return [use._replace(final=True, fault=f"the argument of {use.text} never ends")]

    def obey(self, token: Token) -> bool:
        """Carry out a definition or a conditional. False if the token is neither."""
        name = token.text
        if name == r"\global":
            self._is_global = True
            return True
        self._is_global |= name in (r"\gdef", r"\xdef")
        is_obeyed = self._obey(name)
        self._is_global = False
        return is_obeyed

    def _obey(self, name: str) -> bool:
        if name in _COMMANDS:
            self._command(keep=name == r"\providecommand")
        elif name in _DEFS:
            self._def(at_once=name in (r"\edef", r"\xdef"))
        elif name in _DOCUMENT_COMMANDS:
            self._document_command(keep=name == r"\ProvideDocumentCommand")
        elif name == r"\let":
            self._let()
        elif name == r"\DeclareMathOperator":
            self.stream.accept("*")
            defined = self.stream.word()
            self._set(defined, Macro((r"\operatorname", "{", *self._texts(), "}")))
        elif name == r"\DeclarePairedDelimiter":
            defined, left, right = self.stream.word(), self._texts(), self._texts()
            self._set(defined, Macro((r"\left", *left, "#", "1", r"\right", *right), ((),), sized=True))
        elif name in (r"\newenvironment", r"\renewenvironment"):
            self.stream.accept("*")
            defined = self.stream.word()
            self._set(rf"\begin:{defined}", self._signature_and_body())
            self._set(rf"\end:{defined}", Macro(self._texts()))
        elif name in (r"\makeatletter", r"\makeatother"):
            self.stream.readers[-1].in_package = name == r"\makeatletter"
        else:
            return self._conditional(name)
        return True

    def _texts(self) -> tuple[str, ...]:
        return tuple(token.text for token in self.stream.argument())

    def _set(self, name: str, macro: Macro) -> None:
        if name.startswith("\\") and not _KEPT.fullmatch(re.sub(r"begin:|(?<=end):", "", name)):
            if self._is_global:
                for group in self._groups:
                    group.pop(name, None)
            elif self._groups:
                self._groups[-1].setdefault(name, self._table.get(name))
            self._table[name] = macro

    def _command(self, keep: bool) -> None:
        self.stream.accept("*")
        name, macro = self.stream.word(), self._signature_and_body()
        if not (keep and name in self._table):
            self._set(name, macro)

    def _signature_and_body(self) -> Macro:
        digit = "".join(token.text for token in self.stream.option() or ()).strip()
        default = self.stream.option()
        count = int(digit) if re.fullmatch("[0-9]", digit) else 0
        return Macro(self._texts(), ((),) * count, default=None if default is None else tuple(t.text for t in default))

    def _document_command(self, keep: bool) -> None:
        name, signature, body = self.stream.word(), "".join(self._texts()).replace(" ", ""), self._texts()
        if match := re.fullmatch(r"(?:O\{(\\[A-Za-z]+|\w?)\})?(m*)", signature):
            default = None if match[1] is None else (match[1],)
            macro = Macro(body, ((),) * (len(match[2]) + (default is not None)), default=default)
        else:
            macro = Macro((), fault=f"the macro {name} has arguments of a kind that is not read: {signature}")
        if not (keep and name in self._table):
            self._set(name, macro)

    def _def(self, at_once: bool) -> None:
        name = self.stream.word()
        parts: list[list[str]] = [[]]
        self.stream.accept(" ")
        while (token := self.stream.take()) and token.text != "{":
            if token.text == "#":
                self.stream.take()
                parts.append([])
            else:
                parts[-1].append(token.text)
        if token:
            self.stream.push([token])
            body = self._expanded(self._texts()) if at_once else self._texts()
            if name != r"\csname":
                self._set(name, Macro(body, tuple(map(tuple, parts[1:])), tuple(parts[0])))

    def _expanded(self, body: tuple[str, ...]) -> tuple[str, ...]:
        """The macros without arguments, as they are now. A loop is left for the use to report."""
        result, waiting = list[str](), list(reversed(body))
        for _ in range(MAX_EXPANSION):
            if not waiting:
                return tuple(result)
            macro = self._table.get(text := waiting.pop())
            if macro and not (macro.delimiters or macro.prefix or macro.final or macro.fault):
                self.stream.spend(len(macro.body))
                waiting += reversed(macro.body)
            else:
                result.append(text)
        return body

    def _let(self) -> None:
        name = self.stream.word()
        self.stream.accept("=")
        meaning = self.stream.word()
        if meaning in self._switches:
            self._switches[name] = self._switches[meaning]
        elif meaning in (r"\relax", r"\undefined"):
            self._table.pop(name, None)
        else:
            self._set(name, self._table.get(meaning) or Macro((meaning,), final=True))

    def _conditional(self, name: str) -> bool:
        """Follow \\iffalse and the author's own switches. Of any other conditional, both branches are read."""
        if name == r"\newif":
            self._switches[self.stream.word()] = False
        elif (setting := re.fullmatch(r"\\(.+)(true|false)", name)) and rf"\if{setting[1]}" in self._switches:
            self._switches[rf"\if{setting[1]}"] = setting[2] == "true"
        elif self._switches.get(name):
            self._conditionals.append(True)
        elif name in self._switches or (name == r"\if" and self.stream.accept("0")):
            if self._skip_branch() == r"\else":
                self._conditionals.append(False)
        elif _TEX_CONDITIONALS.fullmatch(name):
            self._conditionals.append(False)
            return False
        elif name in (r"\else", r"\fi"):
            if self._conditionals and (name == r"\fi" or self._conditionals[-1]):
                self._conditionals.pop()
                if name == r"\else":
                    self._skip_branch()
        else:
            return False
        return True

    def _skip_branch(self) -> str:
        """Pass over a branch that is not taken, with the hypotheses in it. Returns what ends it."""
        stream, depth, kept = self.stream, 0, len(self.stream.directives)
        start = stream.readers[-1].source.place(stream.readers[-1].position)
        while token := stream.take():
            if depth == 0 and token.text in (r"\else", r"\fi"):
                del stream.directives[kept:]
                return token.text
            opens = token.text in self._switches or _TEX_CONDITIONALS.fullmatch(token.text) is not None
            depth += opens - (token.text == r"\fi")
            stream.prose()
        del stream.directives[kept:]
        self.warnings.append(f"{start}: this conditional has no \\fi, so the rest of the file is not checked")
        return ""
