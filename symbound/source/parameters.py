"""The parameters of a macro. Every way to define one is translated to xparse's kinds."""

from typing import NamedTuple

from symbound.source.lexer import Token
from symbound.source.stream import Stream, is_word

NO_VALUE, TRUE, FALSE = r"\NoValue", r"\BooleanTrue", r"\BooleanFalse"


class Parameter(NamedTuple):
    """Its kind is xparse's letter: m, d (in brackets), t (a flag), e (after a sign), u or l (until), b (the body).

    Two more: E is e with its sign kept, and p is text that must follow and is no argument.
    """

    kind: str = "m"
    marks: tuple[str, ...] = ()
    default: tuple[str, ...] = (NO_VALUE,)
    spaces: bool = True  # may come before it

    def read(self, stream: Stream, use: Token) -> list[Token]:
        kind, marks = self.kind, self.marks
        found: list[Token] | None
        if kind == "m":
            return stream.argument()
        if kind == "t":
            return [use._replace(text=TRUE if stream.accept(marks[0], self.spaces) else FALSE)]
        if kind == "p":
            return [token for mark in marks if (token := stream.accept(mark))]
        if kind == "d":
            found = stream.option(marks[0], marks[1], self.spaces)
        elif kind in "eE":
            sign = stream.accept(marks[0])
            found = stream.argument() if sign else None
            if sign and found and kind == "E":
                found = [sign, use._replace(text="{"), *found, use._replace(text="}")]
        else:
            return self._delimited(stream, use)
        return [use._replace(text=text) for text in self.default] if found is None else found

    def _delimited(self, stream: Stream, use: Token) -> list[Token]:
        if is_word(use.text):
            stream.accept(" ")
        tokens = stream.until(use, self.marks, (r"\begin", *self.marks[1:]) if self.kind == "b" else ())
        if tokens[-1].fault and not tokens[-1].text:
            return tokens
        ending: list[Token] = []
        for mark in reversed(self.marks):
            while tokens[-1].text != mark:
                ending.append(tokens.pop())
            ending.append(tokens.pop())
        if self.kind != "u":
            stream.push(ending[::-1])
        return tokens


OPTION = Parameter("d", ("[", "]"))
STAR = Parameter("t", ("*",))


def body_of(environment: str) -> Parameter:
    return Parameter("b", (r"\end", "{", *environment, "}"))


def latex_parameters(stream: Stream) -> tuple[Parameter, ...]:
    """Those that `[2][default]` states."""
    digit = "".join(token.text for token in stream.option() or ()).strip()
    count, default = int(digit) if len(digit) == 1 and digit in "123456789" else 0, stream.option()
    if default is None or not count:
        return (Parameter(),) * count
    return (OPTION._replace(default=tuple(token.text for token in default)), *[Parameter()] * (count - 1))


def tex_parameters(stream: Stream) -> tuple[Parameter, ...]:
    """Those that `#1,#2;` states, up to the brace that opens the body."""
    parts: list[list[str]] = [[]]
    last = r"\def"
    while (token := stream.take()) and token.text not in ("{", "}"):
        if token.text == "#" and (following := stream.take()):
            if following.text == "{":
                stream.push([following])
                parts[-1].append("{")
            else:
                parts.append([])
        elif token.text != " " or not is_word(last):
            parts[-1].append(token.text)
        last = token.text
    stream.push([token] if token else [])
    prefix, *endings = map(tuple, parts)
    own = [Parameter("l" if ending[-1] == "{" else "u", ending) if ending else Parameter() for ending in endings]
    return (Parameter("p", prefix), *own) if prefix and prefix != ("{",) else tuple(own)


def xparse_parameters(stream: Stream, environment: str) -> tuple[Parameter, ...] | None:
    """Those that `{s O{x} m}` states, or None if one is of a kind that is not read."""
    parameters: list[Parameter] = []
    brackets = {"o": ("[", "]"), "g": ("{", "}")}
    with stream.only(stream.argument()):
        spaces = True
        while token := stream.visible():
            letter, kind = token.text, token.text.lower()
            if kind in "ogdr":
                marks = brackets.get(kind) or (stream.word(), stream.word())
                parameters.append(Parameter("d", marks, stream.texts() if letter.isupper() else (NO_VALUE,), spaces))
            elif letter in ("s", "t"):
                parameters.append(Parameter("t", ("*" if letter == "s" else stream.word(),), spaces=spaces))
            elif letter in ("u", "l"):
                parameters.append(Parameter(letter, (stream.texts() if letter == "u" else ()) or ("{",)))
            elif kind == "e":
                signs = [sign for sign in stream.texts() if sign != " "]
                with stream.only(stream.argument() if letter == "E" else []):
                    parameters += [
                        Parameter("e", (sign,), stream.texts() if stream.peek() else (NO_VALUE,)) for sign in signs
                    ]
            elif letter in ("m", "b"):
                parameters.append(Parameter() if letter == "m" else body_of(environment))
            elif letter not in ("+", "!") and not letter.isspace():
                return None
            spaces = letter != "!"
    return tuple(parameters)


def read_arguments(stream: Stream, use: Token, parameters: tuple[Parameter, ...]) -> list[tuple[list[Token], int, int]]:
    """Each argument with the stretch of the source that it covers."""
    found: list[tuple[list[Token], int, int]] = []
    scripts: list[tuple[int, Parameter]] = []  # those in a row that are still missing, since they come in any order
    for parameter in parameters:
        start = stream.position
        is_missing = parameter.kind in "eE" and not ((token := stream.peek()) and token.text == parameter.marks[0])
        tokens = parameter.read(stream, use)
        if parameter.kind != "p":
            found.append((tokens, start, stream.position))
        if is_missing:
            scripts.append((len(found) - 1, parameter))
            continue
        for at, script in scripts if parameter.kind in "eE" else ():
            found[at] = (script.read(stream, use), start, stream.position)
        scripts = []
    return found
