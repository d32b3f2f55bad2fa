"""The meanings in force, and their expansion. TeX is never run."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from symbound.source.lexer import Token
from symbound.source.limits import MAX_EXPANSION
from symbound.source.parameters import Parameter, read_arguments
from symbound.source.standard import BUILT_IN, MATH_ONLY, OF_THEIR_PACKAGES, is_internal, is_kept, shows_display
from symbound.source.stream import Stream, is_word, text_of

UNKNOWN = r"\if?"  # a conditional whose outcome is not known. The token's `fault` says why
CONDITIONAL = re.compile(r"\\(if(?!f$)|If(?=[A-Z])|@if)[A-Za-z@]*$|\\if\?")
_NOTHING = (r"\undefined", r"\@undefined", r"\UnDeFiNeD")

Command = Callable[[Token], object]


@dataclass(eq=False)
class Doubt:
    """A branch that may or may not be taken."""

    reason: str
    number: int  # in the order in which they were opened
    is_open: bool = False


@dataclass(frozen=True)
class Macro:
    body: tuple[str, ...]
    parameters: tuple[Parameter, ...] = ()
    final: bool = False  # the body is a built-in command or a character, under another name
    fault: str = ""
    is_presumed: bool = field(default=False, compare=False)  # it may not be defined, but has no other meaning
    is_default: bool = field(default=False, compare=False)  # from a package that may not be loaded
    in_package: bool = field(default=False, compare=False)
    doubt: Doubt | None = field(default=None, compare=False)  # the branch outside which it may mean something else
    other: "Macro | None" = field(default=None, compare=False)  # that other meaning

    @property
    def is_doubtful(self) -> bool:
        return self.doubt is not None and not self.doubt.is_open


@dataclass
class Branch:
    """An open conditional."""

    doubt: Doubt | None  # its own, or that of one round it
    is_known: bool


@dataclass
class Group:
    kind: str
    hidden: dict[str, Macro | None] = field(default_factory=dict)  # the meanings to put back
    argument_of: Token | None = None  # an unknown command, which may make no group of it


class Macros:
    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self.table: dict[str, Macro] = {}
        self.commands: dict[str, Command] = {}  # those that do something
        self.expandable: dict[str, Command] = {}  # those that stand for other tokens
        self.conditionals: dict[str, Command] = {}  # with \else and \fi
        self.branches: list[Branch] = []
        self.groups: list[Group] = []
        self.unfollowed: list[str] = []
        self.packages: set[str] = set()
        self.sees_all = True  # no file has been loaded whose definitions are not known
        self.is_global = False  # of the definition that comes next
        self.mode = ""  # "inline" or "display" in a formula
        self.doubts = 0  # so far
        self.named: Token | None = None  # the latest that \csname made
        self._open: Counter[str] = Counter()
        self._outermost: Token | None = None  # the latest use of a macro that was written in the source
        self._growth = self._depth = 0  # tokens made since then, and conditionals open then

    def next(self) -> Token | None:
        """The next token that is printed, or that the reader of the document must see to."""
        stream = self.stream
        while True:
            if (token := stream.take()) is None:
                if not stream.readers[-1].is_included:
                    return None
                self.close_branches(stream.readers.pop().branches)
            elif token.text[:1] != "\\":
                if token.text == "{":
                    self.enter_group("{")
                elif token.text == "}":
                    self.leave_group("{")
                return token
            elif not (self.expand(token) or self.branch(token)):
                if token.text not in self.commands:
                    return token
                self.commands[token.text](token)
                self.is_global &= token.text in (r"\global", r"\long", r"\protected")

    def expand(self, use: Token) -> bool:
        """Replace a macro or an expandable command by what it stands for. False if the token is neither."""
        if not use.final and (macro := self.table.get(use.text)):
            if macro.in_package and not self.mode and not use.text.startswith(r"\ds@") and self.is_typesetting(macro):
                return False
            self._substitute(use, macro)
        elif command := self.expandable.get(use.text):
            command(use)
        else:
            return False
        return True

    def branch(self, token: Token) -> bool:
        """Carry out a conditional, an \\else or a \\fi. False if the token is none."""
        command = self.conditionals.get(token.text) or (CONDITIONAL.match(token.text) and self.conditionals[UNKNOWN])
        if command:
            command(token)
        return bool(command)

    def put(self, use: Token, texts: Sequence[str]) -> None:
        self.stream.push([Token(text, use.source, use.start, use.end) for text in texts])

    def put_in_doubt(self, use: Token, reason: str, tokens: Sequence[Token]) -> None:
        self.stream.push([use._replace(text=UNKNOWN, fault=reason), *tokens, use._replace(text=r"\fi")])

    def _substitute(self, use: Token, macro: Macro) -> None:
        stream, doubt = self.stream, macro.doubt if macro.is_doubtful else None
        if doubt and macro.other and len(macro.other.body) > len(macro.body):
            macro = macro.other  # the one that hides less
        if macro.fault:
            stream.push([use._replace(text="", fault=macro.fault)])
            return
        if doubt and macro.final and CONDITIONAL.match(macro.body[0]):
            stream.push([use._replace(text=UNKNOWN, fault=doubt.reason)])
            return
        arguments = read_arguments(stream, use, macro.parameters) if macro.parameters else []
        end = max(use.end, stream.position) if arguments else use.end
        last = self._outermost
        if last is None or use.source is not last.source or use.start > last.start:
            last = self._outermost = use._replace(end=end)
            self._growth, self._depth = 0, len(self.branches)
        result: list[Token] = []
        unused, given = dict(enumerate(arguments)), sum(len(tokens) for tokens, _, _ in arguments)
        body = iter(macro.body)
        for text in body:
            if text == "#" and (text := next(body, "#")) in "123456789" and 0 < int(text or 0) <= len(arguments):
                result += arguments[int(text) - 1][0]
                unused.pop(int(text) - 1, None)
            else:
                result.append(Token(text, use.source, use.start, end, macro.final))
            if len(result) > MAX_EXPANSION + given:
                break
        for tokens, start, stop in unused.values():
            stream.forget(start, stop)
            result += [token for token in tokens if token.fault and not token.text]
        stream.spend(len(result) + 1)
        self._growth += max(len(result) - given, 0) + 1
        if self._growth > MAX_EXPANSION:
            self._abandon(last)
        elif doubt:
            self.put_in_doubt(use, f"the meaning of {use.text} is not known: {doubt.reason}", result)
        else:
            stream.push(result)

    def _abandon(self, use: Token) -> None:
        fault = f"the macro {use.text} expands without end, or to more than the limit of {MAX_EXPANSION:,} tokens"
        self.table[use.text] = Macro((), fault=fault, in_package=self.stream.readers[-1].is_package)
        pending = self.stream.readers[-1].pending
        while pending and pending[-1].start < use.end:
            pending.pop()
        self.close_branches(self._depth)
        self.stream.push([use._replace(text="", fault=fault)])

    def operand(self, expands: bool = True) -> Token | None:
        """The next token as TeX sees it, with no space after a command. Conditionals and counters stay as they are."""
        while token := self.stream.take():
            if is_word(token.text):
                self.stream.accept(" ")
            if not expands or token.text.startswith(r"\c@") or not self.expand(token):
                break
        return token

    def expanded(self, tokens: Sequence[Token]) -> list[Token] | None:
        """What \\edef makes of these tokens, or None if that is not known."""
        result, depth, doubts, stream = list[Token](), len(self.branches), self.doubts, self.stream
        with stream.only(tokens):
            while token := self.operand(expands=False):
                macro = self.table.get(token.text)
                if token.text in (r"\noexpand", r"\protect", r"\unexpanded"):
                    result += stream.argument()
                elif (macro and macro.final and not CONDITIONAL.match(macro.body[0])) or not (
                    token.text[:1] == "\\" and (self.expand(token) or self.branch(token))
                ):
                    result.append(token)
        self.close_branches(depth)
        return result if self.doubts == doubts and not any(token.fault for token in result) else None

    def text(self, tokens: Sequence[Token]) -> str:
        """Tokens as a name, with their macros expanded. It is `?` if that is not known."""
        if not any(token.text[:1] == "\\" for token in tokens):
            return text_of(tokens)
        return "?" if (expanded := self.expanded(tokens)) is None else text_of(expanded)

    def word(self) -> str:
        return self.text(self.stream.argument())

    def is_defined(self, name: str) -> bool | None:
        """None if that is not known."""
        if name in OF_THEIR_PACKAGES and name[1:] in self.packages:
            return True
        if macro := self.table.get(name):
            if (
                macro.is_presumed
                or macro.is_default
                or (macro.is_doubtful and macro.other is None and name not in BUILT_IN)
            ):
                return None
            return not (macro.final and macro.body[0] in _NOTHING)
        if name in BUILT_IN or not is_word(name) or any(name in own for own in self._own):
            return True
        is_of_tex = re.search(r"@|pdf|TeX|version|chapter", name) is not None
        return False if name in _NOTHING or (self.sees_all and not is_of_tex) else None

    @property
    def _own(self) -> tuple[dict[str, Command], ...]:
        return self.commands, self.expandable, self.conditionals

    def define(self, name: str, macro: Macro, is_global: bool = False) -> None:
        if name[:1] != "\\":
            if len(name) == 1 and (name.isalnum() or name in "+-*/=<>|") and not self.stream.readers[-1].is_silent:
                reader = self.stream.readers[-1]
                self.unfollowed.append(f"{reader.source.place(reader.position)}: the new meaning of {name} is not read")
            return
        if is_kept(name, lambda: self.is_low_level(macro)):
            return
        if self.stream.readers[-1].is_package:
            macro = replace(macro, in_package=True)
        if doubt := self.doubt:
            macro = self._either(name, self.table.get(name), macro, doubt)
        if is_global or self.is_global:
            self.stream.spend(len(self.groups) // 10)
            for group in self.groups:
                group.hidden.pop(name, None)
        elif self.groups:
            self.groups[-1].hidden.setdefault(name, self.table.get(name))
        self.table[name] = macro

    def distrust(self, command: Token) -> None:
        """Put in doubt the macro that comes next, which a command that is not followed may change."""
        brace = self.stream.accept("{")
        target = self.stream.peek()
        self.stream.push([brace] if brace else [])
        if target and (macro := self.table.get(target.text)):
            doubt = Doubt(f"{command.text} ({command.place}) may change it", 0)
            self.define(target.text, replace(macro, doubt=doubt), is_global=True)

    def is_low_level(self, macro: Macro) -> bool:
        """Whether it comes down to TeX's or LaTeX's internals, which are not followed."""
        waiting, seen = [macro], set[str]()
        while waiting:
            body = waiting.pop().body
            self.stream.spend(len(body) // 10)
            for last, text in pairwise(("", *body)):
                if text[:1] != "\\" or text in seen:
                    continue
                seen.add(text)
                if inner := self.table.get(text):
                    waiting.append(inner)
                elif (
                    is_internal(text)
                    and not last.endswith(("def", "let"))
                    and not any(text in own for own in self._own)
                ):
                    return True
        return False

    def is_typesetting(self, macro: Macro) -> bool:
        """Outside a formula, such a macro of a package is passed over like a command that is not known."""
        return bool(macro.fault) or (self.is_low_level(macro) and not shows_display(macro.body))

    def _either(self, name: str, old: Macro | None, new: Macro, doubt: Doubt) -> Macro:
        """The meaning after a definition that may not be made."""
        if (old is None or old.is_default) and name not in MATH_ONLY:
            return replace(new, is_presumed=True)
        if old and old.doubt is None and same_meaning(old, new):
            return old
        return replace(new, doubt=doubt, other=old and replace(old, other=None))

    @property
    def doubt(self) -> Doubt | None:
        return self.branches[-1].doubt if self.branches else None

    def open_branch(self, reason: str = "") -> None:
        """With a reason, it is one that may not be taken."""
        self.doubts += bool(reason)
        self.branches.append(Branch(Doubt(reason, self.doubts, True) if reason else self.doubt, not reason))

    def close_branches(self, depth: int) -> None:
        while len(self.branches) > depth:
            if not (branch := self.branches.pop()).is_known and branch.doubt:
                branch.doubt.is_open = False

    def enter_group(self, kind: str) -> None:
        self.groups.append(Group(kind))
        self._open[kind] += 1

    def leave_group(self, kind: str) -> None:
        """Close the innermost group of a kind, with those that were left open inside it."""
        count = self._open[kind]
        while count and self._open[kind] == count:
            self.close_groups(len(self.groups) - 1)

    def close_groups(self, depth: int) -> None:
        while len(self.groups) > depth:
            group = self.groups.pop()
            self._open[group.kind] -= 1
            for name, old in group.hidden.items():
                new = self.table.pop(name, None)
                if old is not None:
                    self.table[name] = old
                if new and (command := group.argument_of):
                    reason = f"it is defined in an argument of {command.text} ({command.place})"
                    self.define(name, self._either(name, old, new, Doubt(reason, 0)))


def same_meaning(one: Macro, other: Macro) -> bool:
    return replace(one, body=_tight(one.body)) == replace(other, body=_tight(other.body))


def _tight(body: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(text for last, text in pairwise(("", *body)) if text != " " or not is_word(last))
