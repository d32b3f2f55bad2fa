"""Conditionals. Each test is true, false or not known, and then both branches are read and are in doubt."""

import operator
import re
from collections.abc import Callable
from functools import partial

from symbound.source.counters import read_number
from symbound.source.lexer import Token
from symbound.source.macros import CONDITIONAL, UNKNOWN, Macro, Macros, same_meaning
from symbound.source.parameters import NO_VALUE, TRUE
from symbound.source.standard import BUILT_IN
from symbound.source.stream import is_word, text_of

# Those of etoolbox, biblatex and LaTeX that take their branches as arguments, and have no \fi.
_WITH_ARGUMENTS = re.compile(
    r"\\(If|@if|if(def(?!ined)|cs(?!name)|undef|str|num\w|dim\w|bool|list|field|name|entry|blank|in(?:list|str)|rmnum"
    r"|toggle|the|patchable|ltx|mtarg|option))"
)
_ORDERS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_OF_IFTHEN = {r"\equal": r"\if@equal", r"\isempty": r"\if@blank", r"\isodd": r"\ifodd", r"\boolean": r"\if@switch"}
_UNDEFINED = Macro(("",), final=True)


class Conditionals:
    def __init__(self, macros: Macros) -> None:
        self.macros, self.stream = macros, macros.stream
        stream = self.stream
        self._tests: dict[str, Callable[[], bool | None]] = {
            r"\iftrue": lambda: True,
            r"\iffalse": lambda: False,
            r"\ifmmode": lambda: bool(macros.mode),
            r"\ifinner": lambda: macros.mode == "inline" or None,
            r"\ifdefined": lambda: macros.is_defined(stream.word()),
            r"\ifcsname": self._is_named,
            r"\ifx": lambda: self._are_alike(macros.operand(False), macros.operand(False)),
            r"\if": self._are_one_character,
            r"\ifnum": self._are_in_order,
            r"\ifodd": lambda: None if (number := read_number(macros)) is None else number % 2 == 1,
            # The tests of LaTeX and its packages, which latex.tex gives their usual names.
            r"\if@blank": lambda: not stream.word(),
            r"\if@same": lambda: stream.word() == stream.word(),
            r"\if@equal": lambda: None if "?" in (both := (macros.word(), macros.word())) else both[0] == both[1],
            r"\if@within": lambda: stream.word() in stream.word(),
            r"\if@novalue": lambda: stream.word() == NO_VALUE,
            r"\if@boolean": lambda: stream.word() == TRUE,
            r"\if@switch": self._is_on,
            r"\if@undefined": self._is_undefined,
            r"\if@loaded": lambda: macros.word() in macros.packages or (False if macros.sees_all else None),
            r"\if@package": lambda: stream.readers[-1].is_package,
            r"\if@then": self._ifthen,
        }
        macros.conditionals |= {
            **dict.fromkeys((*self._tests, UNKNOWN), self._if),
            **dict.fromkeys((r"\else", r"\or", r"\fi"), self._end_of_branch),
            r"\unless": self._unless,
            r"\ifcase": self._case,
        }
        macros.expandable |= {
            r"\@choose": self._choose,
            r"\@ifnextchar": self._if_next,
            r"\@unknown": lambda token: stream.push([token._replace(text=UNKNOWN, fault=stream.word())]),
            r"\expandafter": self._expand_after,
        }

    def add_test(self, name: str, test: Callable[[], bool | None]) -> None:
        self._tests[name] = test
        self.macros.conditionals[name] = self._if

    def _outcome(self, test: Token | None) -> bool | None:
        if test is None or test.text not in self._tests:
            return None
        self.stream.accept(" ")
        return self._tests[test.text]()

    def _if(self, token: Token, negated: bool = False) -> None:
        if token.text not in self._tests and _WITH_ARGUMENTS.match(token.text):
            groups = list(iter(partial(self.stream.option, "{", "}"), None))
            self.macros.put_in_doubt(token, _reason(token), [part for group in groups for part in group])
        elif (outcome := self._outcome(token)) is None:
            self.macros.open_branch(_reason(token))
        elif outcome != negated or self._skip(token) == r"\else":
            self.macros.open_branch()

    def _unless(self, _: Token) -> None:
        self.stream.accept(" ")
        if test := self._test():
            self._if(test, negated=True)

    def _test(self) -> Token | None:
        """The conditional that comes next, under its own name."""
        while (token := self.stream.visible()) and self.macros.expand(token):
            pass
        return token

    def _case(self, token: Token) -> None:
        if (number := read_number(self.macros)) is None:
            self.macros.open_branch(_reason(token))
            return
        end = r"\or"
        while number and end == r"\or":
            end, number = self._skip(token, r"\or"), number - 1
        if end in (r"\or", r"\else"):
            self.macros.open_branch()

    def _end_of_branch(self, token: Token) -> None:
        branches = self.macros.branches
        if not branches:
            return
        branch = branches[-1]
        self.macros.close_branches(len(branches) - 1)
        if token.text == r"\fi":
            return
        if branch.doubt and not branch.is_known:
            self.macros.open_branch(branch.doubt.reason)
        else:
            while self._skip(token) == r"\else":
                pass

    def _skip(self, opener: Token, *ends: str) -> str:
        """Pass over a branch that is not taken, with the hypotheses in it. Returns what ends it."""
        stream, depth, start, last = self.stream, 0, opener.start, ""
        while token := stream.take():
            macro = self.macros.table.get(token.text)
            text = token.text if macro is None else macro.body[0] if macro.final else ""
            if depth == 0 and text in (r"\else", r"\fi", *ends):
                stream.forget(start, token.start)
                return text
            if text[:3] == r"\if" and last not in (r"\newif", r"\let"):
                depth += CONDITIONAL.match(text) is not None and not _WITH_ARGUMENTS.match(text)
            depth, last = depth - (text == r"\fi"), last if text == " " else text
            stream.prose()
        stream.forget(start, stream.position)
        self.macros.unfollowed.append(
            f"{opener.place}: this conditional has no \\fi, so the rest of the file is not checked"
        )
        return ""

    def _choose(self, token: Token) -> None:
        """`\\@choose\\iftest{yes}{no}`"""
        test = self._test()
        outcome = self._outcome(test)
        self._take(outcome, test or token, *self._branches())

    def _branches(self) -> list[tuple[list[Token], int, int]]:
        found = []
        for _ in range(2):
            start = self.stream.position
            found.append((self.stream.argument(), start, self.stream.position))
        return found

    def _take(self, outcome: bool | None, test: Token, *branches: tuple[list[Token], int, int]) -> None:
        yes, no = branches
        self.stream.spend(len(yes[0]) + len(no[0]))
        if outcome is None:
            self.macros.put_in_doubt(test, _reason(test), [*yes[0], test._replace(text=r"\else", fault=""), *no[0]])
        else:
            taken, other = (yes, no) if outcome else (no, yes)
            self.stream.forget(*other[1:])
            self.stream.push([*(token for token in other[0] if token.fault and not token.text), *taken[0]])

    def _if_next(self, token: Token) -> None:
        wanted, branches = self.stream.visible(), self._branches()
        following = self.stream.peek()
        self._take(following is not None and self._are_alike(wanted, following) is True, token, *branches)

    def _expand_after(self, token: Token) -> None:
        macros, stream = self.macros, self.stream
        firsts = [macros.operand(False)]
        while (second := macros.operand(False)) and second.text == r"\expandafter":
            firsts.append(macros.operand(False))
        held = [first for first in firsts if first]
        if second and second.text in (r"\else", r"\fi") and macros.branches and not macros.branches[-1].is_known:
            if text_of(held) in (r"\@firstoftwo", r"\@secondoftwo"):  # the arguments are the branches
                held = [*stream.argument(), *stream.argument()] if second.text == r"\fi" else []
            stream.push([second])
        elif second and not (macros.expand(second) or macros.branch(second)):
            stream.push([second])
        stream.push(held)

    def _is_named(self) -> bool | None:
        first = self.stream.peek()
        name = self.macros.text(self.stream.until(first, (r"\endcsname",))[:-1]) if first else "?"
        return None if name == "?" else self.macros.is_defined("\\" + name)

    def _is_undefined(self) -> bool | None:
        name = self.macros.word()
        meaning = None if name == "?" else self._meaning("\\" + name)
        return None if meaning is None else meaning.final and meaning.body in (("",), (r"\relax",))

    def _is_on(self) -> bool | None:
        macro = self.macros.table.get(name := r"\if" + self.macros.word())
        name = macro.body[0] if macro and macro.final and not macro.is_doubtful else name
        return {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": bool(self.macros.mode)}.get(name)

    def _meaning(self, name: str) -> Macro | None:
        macro = self.macros.table.get(name)
        if macro and macro.is_doubtful or (is_defined := self.macros.is_defined(name)) is None:
            return None
        return (macro or Macro((name,), final=True)) if is_defined else _UNDEFINED

    def _are_alike(self, *tokens: Token | None) -> bool | None:
        one, other = (token.text if token else "" for token in tokens)
        if one == other:
            return True
        meanings = [self._meaning(one), self._meaning(other)]
        for at, token in enumerate(tokens):
            if token is self.macros.named and meanings[at] == _UNDEFINED:
                meanings[at] = Macro((r"\relax",), final=True)
        if meanings[0] and meanings[1]:
            return same_meaning(meanings[0], meanings[1])
        # A command that a package may define is no character.
        is_character = not (is_word(one) and is_word(other))
        return False if is_character and one not in self.macros.table and other not in self.macros.table else None

    def _are_one_character(self) -> bool | None:
        codes = []
        for _ in range(2):
            token = self.macros.operand()
            if token is None or (is_word(token.text) and token.text not in BUILT_IN):
                self.stream.push([token] if token else [])
                return None
            codes.append(token.text[:1])
        return codes[0] == codes[1]

    def _are_in_order(self) -> bool | None:
        left = read_number(self.macros)
        sign = self.stream.peek()
        if left is None or sign is None or sign.text not in _ORDERS:
            return None
        self.stream.visible()
        right = read_number(self.macros)
        return None if right is None else _ORDERS[sign.text](left, right)

    def _ifthen(self) -> bool | None:
        """The test of \\ifthenelse, which goes from left to right."""
        with self.stream.only(self.stream.argument()):
            outcome = self._ifthen_sequence()
            return None if self.stream.peek() else outcome

    def _ifthen_sequence(self) -> bool | None:
        outcome = self._ifthen_part()
        while (token := self.stream.peek()) and token.text.lower() in (r"\and", r"\or"):
            self.stream.visible()
            both, decides = (outcome, self._ifthen_part()), token.text.lower() == r"\or"
            outcome = decides if decides in both else None if None in both else not decides
        return outcome

    def _ifthen_part(self) -> bool | None:
        if (token := self.stream.visible()) is None:
            return None
        if token.text.lower() == r"\not":
            return None if (outcome := self._ifthen_part()) is None else not outcome
        if token.text == r"\(":
            outcome = self._ifthen_sequence()
            return outcome if self.stream.accept(r"\)") else None
        if token.text == r"\isundefined":
            return None if (outcome := self.macros.is_defined(self.stream.word())) is None else not outcome
        if token.text == r"\isodd":
            self.stream.push(self.stream.argument())
        elif token.text not in _OF_IFTHEN:
            self.stream.push([token])
        return self._tests[_OF_IFTHEN.get(token.text, r"\ifnum")]()


def _reason(test: Token) -> str:
    if test.fault:
        return test.fault
    written = re.match(r"\\[A-Za-z@]+", test.source.text[test.start : test.start + 60])
    return f"it is not known which branch of {written[0] if written else 'the conditional'} ({test.place}) is printed"
