"""LaTeX's counters. Each is kept as the macro \\c@name, so that it is in doubt when its branch is."""

from collections import defaultdict
from collections.abc import Callable
from string import ascii_lowercase

from symbound.source.lexer import Token
from symbound.source.macros import Doubt, Macro, Macros

_ROMAN = dict(zip((1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1), "m cm d cd c xc l xl x ix v iv i".split()))  # noqa: B905, SIM905


def _roman(number: int) -> str:
    text, number = "", min(max(number, 0), 9999)
    for value, letters in _ROMAN.items():
        text, number = text + letters * (number // value), number % value
    return text


def _letter(number: int) -> str:
    return ascii_lowercase[number - 1] if 0 < number <= 26 else ""


_STYLES: dict[str, Callable[[int], str]] = {
    **dict.fromkeys((r"\@arabic", r"\number", r"\the"), str),
    r"\@alph": _letter,
    r"\@Alph": lambda number: _letter(number).upper(),
    r"\@roman": _roman,
    r"\@Roman": lambda number: _roman(number).upper(),
}


def read_number(macros: Macros) -> int | None:
    """The integer that comes next, or None if it is not known."""
    sign, digits = 1, ""
    while token := macros.operand():
        if token.text.startswith(r"\c@") and not digits:
            value = _value(macros, token.text[3:])
            return None if value is None else sign * value
        if token.text in ("+", "-", " ") and not digits:
            sign = -sign if token.text == "-" else sign
        elif token.text.isascii() and token.text.isdigit() and len(digits) < 10:
            digits += token.text
        else:
            macros.stream.push([token] if token.text != " " else [])
            if token.fault:
                return None
            break
    return sign * int(digits) if digits else None


def _value(macros: Macros, counter: str) -> int | None:
    macro = macros.table.get(rf"\c@{counter}")
    text = "".join(macro.body) if macro and not macro.is_doubtful else ""
    return int(text) if text.isascii() and text.removeprefix("-").isdigit() and len(text) < 20 else None


class Counters:
    def __init__(self, macros: Macros) -> None:
        self.macros = macros
        self._resets: defaultdict[str, set[str]] = defaultdict(set, chapter={"section"}, section={"subsection"})
        macros.expandable |= dict.fromkeys(_STYLES, self._print)
        macros.commands |= {
            **dict.fromkeys((r"\setcounter", r"\addtocounter"), self._assign),
            **dict.fromkeys((r"\@addtoreset", r"\@removefromreset"), self._reset),
            r"\stepcounter": lambda _: self.step(macros.word()),
        }

    def step(self, counter: str) -> None:
        value = _value(self.macros, counter)
        self.set(counter, None if value is None else value + 1)
        waiting, seen = [counter], {counter}
        while waiting:
            for inner in self._resets[waiting.pop()] - seen:
                self.macros.stream.spend(1)
                self.set(inner, 0)
                waiting.append(inner)
                seen.add(inner)

    def set(self, counter: str, value: int | None) -> None:
        doubt = Doubt(f"the value of the counter {counter} is not known", 0) if value is None else None
        self.macros.define(rf"\c@{counter}", Macro(tuple(str(value or 0)), doubt=doubt), is_global=True)

    def next_equation(self, at: Token) -> str:
        """The number that the next equation gets, or nothing if that is not known."""
        self.step("equation")
        text = self.macros.text([at._replace(text=r"\theequation", final=False, fault="")])
        text = "".join(text.replace(r"\text", "").translate(dict.fromkeys(map(ord, "{}$~"))).split())
        return "" if "\\" in text or "?" in text else text

    def _assign(self, token: Token) -> None:
        stream, counter = self.macros.stream, self.macros.word()
        with stream.only(stream.argument()):
            value = read_number(self.macros)
            value = None if stream.peek() else value
        start = _value(self.macros, counter) if token.text == r"\addtocounter" else 0
        self.set(counter, None if value is None or start is None else start + value)

    def _reset(self, token: Token) -> None:
        inner, outer = self.macros.word(), self.macros.word()
        (set.add if token.text == r"\@addtoreset" else set.discard)(self._resets[outer], inner)

    def _print(self, token: Token) -> None:
        stream = self.macros.stream
        if (argument := stream.option("{", "}")) is None:
            value = read_number(self.macros)
        else:
            with stream.only(argument):
                value = read_number(self.macros)
        if value is None:
            reason = f"the number that {token.text} ({token.place}) prints is not known"
            self.macros.put_in_doubt(token, reason, [token._replace(text="?")])
        else:
            self.macros.put(token, _STYLES[token.text](value))
