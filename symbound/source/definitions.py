"""The commands that define commands and environments, and those that put names together."""

from dataclasses import replace
from functools import partial

from symbound.source.lexer import TOKEN, Token
from symbound.source.macros import Doubt, Macro, Macros, same_meaning
from symbound.source.parameters import (
    OPTION,
    STAR,
    Parameter,
    body_of,
    latex_parameters,
    tex_parameters,
    xparse_parameters,
)
from symbound.source.standard import is_kept
from symbound.source.stream import IN_EXPL3, IN_PACKAGE, text_of

RELAX = Macro((r"\relax",), final=True)
_SCRIPTS = tuple(Parameter("E", (sign,), ()) for sign in "'_^")
_LETTERS = {r"\makeatletter": IN_PACKAGE, r"\ExplSyntaxOn": IN_EXPL3, r"\makeatother": TOKEN, r"\ExplSyntaxOff": TOKEN}


class Definitions:
    """`\\begin{name}` gives one token of that text. That of an environment with a definition is `\\begin:name`."""

    def __init__(self, macros: Macros) -> None:
        self.macros, self.stream = macros, macros.stream
        macros.commands |= {
            **dict.fromkeys((r"\newcommand", r"\providecommand", r"\newcommandPIE"), self._command),
            **dict.fromkeys((r"\def", r"\gdef", r"\edef", r"\xdef"), self._def),
            **dict.fromkeys((r"\NewDocumentCommand", r"\ProvideDocumentCommand"), self._document_command),
            **dict.fromkeys((r"\newenvironment", r"\NewEnviron", r"\NewDocumentEnvironment"), self._environment),
            **dict.fromkeys((r"\begin", r"\end"), self._begin_or_end),
            **dict.fromkeys((r"\long", r"\protected"), lambda _: None),
            **dict.fromkeys(_LETTERS, self._letters),
            **dict.fromkeys((r"\newcommandx", r"\renewcommandx"), self._command_with_defaults),
            r"\global": lambda _: setattr(macros, "is_global", True),
            r"\begingroup": lambda _: macros.enter_group(r"\begingroup"),
            r"\endgroup": lambda _: macros.leave_group(r"\begingroup"),
            r"\let": self._let,
            r"\newif": self._newif,
            r"\DeclarePairedDelimiterXPP": self._paired_delimiter,
            r"\@key": self._key,
        }
        macros.expandable |= {
            r"\csname": self._name,
            r"\detokenize": lambda token: macros.put(token, "".join(self.stream.texts())),
        }

    def _name(self, token: Token) -> None:
        tokens = self.stream.until(token, (r"\endcsname",), (r"\csname",))
        last = next((k for k in reversed(range(len(tokens) - 1)) if tokens[k].text != " "), -1)
        has_expandafter = tokens[last].text == r"\expandafter"
        name = self.macros.text(tokens[: last if has_expandafter else -1])
        # In \csname a\expandafter\endcsname\csname b\endcsname, the second name is made first.
        if has_expandafter and (after := self.stream.visible()) and not self.macros.expand(after):
            self.stream.push([after])
        if tokens[-1].fault or name == "?":
            reason = f"the name that \\csname makes ({token.place}) is not known"
            self.macros.put_in_doubt(token, reason, [token._replace(text="?")])
        else:
            self.macros.named = token._replace(text="\\" + name, final=False)
            self.stream.push([self.macros.named])

    def _define(self, command: Token, name: str, macro: Macro) -> None:
        old = self.macros.table.get(name)
        if "provide" not in command.text.lower() or old == RELAX:
            self.macros.define(name, macro)
        elif self.macros.is_defined(name) is True:
            return
        elif old and not old.is_default and not same_meaning(old, macro):
            doubt = Doubt(f"{command.text} ({command.place}) follows a definition that may not be made", 0)
            self.macros.define(name, replace(macro, doubt=doubt, other=old))
        else:
            self.macros.define(name, macro)

    def _command(self, token: Token) -> None:
        self.stream.accept("*")
        name, parameters = self.stream.word(), latex_parameters(self.stream)
        self._define(token, name, Macro(self.stream.texts(), parameters + _SCRIPTS * token.text.endswith("PIE")))

    def _document_command(self, token: Token) -> None:
        name = self.stream.word()
        self._define(token, name, self._xparse(name))

    def _xparse(self, name: str) -> Macro:
        parameters, body = xparse_parameters(self.stream, name), self.stream.texts()
        if parameters is None:
            return Macro((), fault=f"{name} has arguments of a kind that is not read")
        return Macro(body, parameters)

    def _def(self, token: Token) -> None:
        name, parameters = self.stream.word(), tex_parameters(self.stream)
        body, doubt = self.stream.argument(), None
        if token.text in (r"\edef", r"\xdef"):
            if (expanded := self.macros.expanded(body)) is None:
                doubt = Doubt(f"what {token.text} ({token.place}) expands to is not known", 0)
            body = body if expanded is None else expanded
        macro = Macro(tuple(part.text for part in body), parameters, doubt=doubt)
        self.macros.define(name, macro, is_global=token.text in (r"\gdef", r"\xdef"))

    def _let(self, _: Token) -> None:
        name = self.stream.visible()
        self.stream.accept("=")
        if name and (meaning := self.stream.visible()):
            macro = None if meaning.final else self.macros.table.get(meaning.text)
            self.macros.define(name.text, macro or Macro((meaning.text,), final=True))

    def _newif(self, _: Token) -> None:
        name = self.stream.word()
        self.macros.define(name, Macro((r"\iffalse",), final=True))
        for value in ("true", "false"):
            self.macros.define(f"\\{name[3:]}{value}", Macro((r"\let", name, rf"\if{value}")))

    def _paired_delimiter(self, _: Token) -> None:
        name, parameters = self.stream.word(), latex_parameters(self.stream)
        before, left, right, after, inside = (self.stream.texts() for _ in range(5))
        body = [*before, r"\left", *(left or "."), *inside, r"\right", *(right or "."), *after]
        for at in range(1, len(body)):  # the star and the size come first
            if body[at - 1] == "#" and body[at] in ("1", "2", "3", "4", "5", "6", "7"):
                body[at] = str(int(body[at]) + 2)
        self.macros.define(name, Macro(tuple(body), (STAR, OPTION, *parameters)))

    def _key(self, token: Token) -> None:
        """`\\@key\\name{key}{a=1, key=2}` defines the name as the key's value."""
        name, key = self.stream.word(), self.stream.word()
        self.macros.define(name, Macro(self._values(token, self.stream.argument()).get(key, ())))

    def _values(self, token: Token, options: list[Token]) -> dict[str, tuple[str, ...]]:
        stream, values = self.stream, {}
        with stream.only([*options, token._replace(text=",")]):
            while stream.peek() and not (item := stream.until(token, (",",)))[-1].fault:
                texts = [part.text for part in item]
                at = texts.index("=") if "=" in texts else len(texts)
                value = [part for part in item[at + 1 : -1] if not part.text.isspace()]
                with stream.only(value):
                    inside = stream.texts()
                    values["".join(texts[:at]).strip()] = (
                        tuple(part.text for part in value) if stream.peek() else inside
                    )
        return values

    def _command_with_defaults(self, token: Token) -> None:
        """That of xargs, which LyX writes: `\\newcommandx\\name[2][1=a]{body}`."""
        self.stream.accept("*")
        name, count = self.stream.word(), text_of(self.stream.option() or [])
        defaults = self._values(token, self.stream.option() or [])
        numbers = "123456789"[: "123456789".find(count or "0") + 1]
        own = [OPTION._replace(default=defaults[number]) if number in defaults else Parameter() for number in numbers]
        self.macros.is_global |= defaults.get("addprefix") == (r"\global",)
        self.macros.define(name, Macro(self.stream.texts(), tuple(own)))

    def _letters(self, token: Token) -> None:
        reader = self.stream.readers[-1]
        is_package = reader.is_package and token.text == r"\ExplSyntaxOff"
        reader.pattern = IN_PACKAGE if is_package else _LETTERS[token.text]

    def _environment(self, token: Token) -> None:
        stream = self.stream
        stream.accept("*")
        name = self.macros.word()
        if token.text == r"\NewDocumentEnvironment":
            start, end = self._xparse(name), stream.texts()
        else:
            parameters = latex_parameters(stream)
            start = Macro(stream.texts(), parameters)
            if token.text == r"\NewEnviron":
                start, end = _with_body(start, name), tuple(part.text for part in stream.option() or ())
            else:
                end = stream.texts()
        if is_kept(f"\\{name}", partial(self.macros.is_low_level, Macro(start.body + end))):
            return
        if "#" in end and token.text != r"\newenvironment":  # the end is given the arguments too
            start, end = replace(start, body=(r"\def", rf"\end{name}", "{", *end, "}", *start.body)), ()
        self.macros.define(f"\\{name}", start)
        self.macros.define(rf"\end{name}", Macro(end))

    def _begin_or_end(self, token: Token) -> None:
        name, table = self.macros.word(), self.macros.table
        is_defined = all(table.get(f"\\{side}{name}", RELAX) != RELAX for side in ("", "end"))
        if is_defined and not self.macros.mode and table[f"\\{name}"].in_package:
            is_defined = not self.macros.is_typesetting(Macro(table[f"\\{name}"].body + table[rf"\end{name}"].body))
        mark = f"{token.text}:{name}" if is_defined else f"{token.text}{{{name}}}"
        if name == "document":
            texts = [mark]
        elif token.text == r"\begin":
            texts = [r"\begingroup", mark, *[f"\\{name}"] * is_defined]
        else:
            texts = [*[rf"\end{name}"] * is_defined, mark, r"\endgroup"]
        self.macros.put(token._replace(end=max(token.end, self.stream.position)), texts)


def _with_body(macro: Macro, name: str) -> Macro:
    """An environment that has its body in \\BODY. The body keeps its places unless it is stored."""
    number = ("#", str(len(macro.parameters) + 1))
    if {r"\let", r"\expandafter", r"\edef", r"\xdef"}.isdisjoint(macro.body) and r"\BODY" in macro.body:
        body = tuple(part for text in macro.body for part in (number if text == r"\BODY" else (text,)))
    else:
        body = (r"\def", r"\BODY", "{", *number, "}", *macro.body) if macro.body else ()
    return Macro(body, (*macro.parameters, body_of(name)))
