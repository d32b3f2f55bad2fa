"""Text that stands for a value, and is the same in every run in which the value is the same."""

from collections import deque
from dataclasses import fields, is_dataclass
from enum import Enum
from fractions import Fraction
from functools import partial
from hashlib import blake2b
from types import FunctionType, MethodType
from typing import Any

from symbound.elaborate.draft import Draft
from symbound.kernel.terms import Term
from symbound.source.lexer import Token
from symbound.syntax.lexemes import Lexeme

_PLAIN = frozenset((str, int, bool, float, type(None), Fraction, slice))


class NoFingerprint(Exception):
    """The value is of a kind whose content is not known here."""


def digest(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=16).hexdigest()


class Fingerprints:
    """For one outline. Its records must not change, since most are looked at only once."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[object, str]] = {}  # holding the value keeps its id from being used again
        self._latest: dict[type, tuple[object, str]] = {}
        self._entered: dict[int, int] = {}  # the records that are being looked at, each with its depth
        self._outermost = 0  # the least depth to which the latest has led back

    def __call__(self, value: object) -> str:
        try:
            return digest(self._text(value))
        except RecursionError:
            raise NoFingerprint from None

    def _text(self, value: Any) -> str:
        kind = type(value)
        if kind in _PLAIN:
            return repr(value)
        if known := self._known.get(id(value)):
            return known[1]
        if kind in (tuple, list, deque):
            if not value or type(value[0]) is not Token:
                return f"[{','.join(map(self._text, value))}]"
            text = of_tokens(value)
        elif kind is Lexeme:
            inner = self._text((value.inner, value.note)) if value.inner or value.note else ""
            return f"{(value.kind, value.text, value.gap, value.words, *value.span[1:])}{inner}"
        elif kind in (set, frozenset):
            return f"{{{','.join(sorted(map(self._text, value)))}}}"
        elif isinstance(value, dict):
            return f"<{','.join([f'{self._text(key)}:{self._text(one)}' for key, one in value.items()])}>"
        else:
            return self._of_record(value)
        self._known[id(value)] = value, (text := digest(text))
        return text

    def _of_record(self, value: Any) -> str:
        """A record may lead back to one that holds it. Then its text depends on the way there, and is not kept."""
        if (latest := self._latest.get(type(value))) and latest[0] is value:
            return latest[1]
        depth = len(self._entered)
        if (outer := self._entered.setdefault(id(value), depth)) < depth:
            self._outermost = min(self._outermost, outer)
            return f"^{depth - outer}"
        before, self._outermost = self._outermost, depth
        try:
            text = digest(f"{type(value).__qualname__}({','.join(map(self._text, _parts(value)))})")
        finally:
            del self._entered[id(value)]
        is_passing = is_dataclass(value) and type(value).__eq__ is not object.__eq__  # as each scope is
        if self._outermost == depth and is_passing:
            self._latest[type(value)] = value, text
        elif self._outermost == depth:
            self._known[id(value)] = value, text
        self._outermost = min(before, self._outermost)
        return text


def _parts(value: Any) -> list[Any]:
    if isinstance(value, Term):
        return [value.op, value.data, value.shape, *value.args]
    if isinstance(value, Enum):
        return [value.name]
    if isinstance(value, str):
        return [str(value), vars(value)]
    if isinstance(value, Token):
        return [of_tokens([value])]
    if isinstance(value, tuple):
        return list(value)
    if isinstance(value, Draft):
        return [getattr(value, name) for name in Draft.__slots__]
    if isinstance(value, FunctionType):
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        return [value.__module__, value.__qualname__, value.__code__.co_firstlineno, value.__defaults__, *cells]
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if is_dataclass(value):
        parts = ((getattr(value, field.name), field.compare) for field in fields(value))
        return [None if callable(part) and not counts else part for part, counts in parts]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if type(value).__module__.startswith("symbound.") and not hasattr(value, "__slots__"):
        return [vars(value)]
    raise NoFingerprint


def of_tokens(tokens: Any) -> str:
    """With their lines and what stands there, but not with how many characters come before those."""
    return repr(key_of_tokens(tokens))


def key_of_tokens(tokens: Any) -> tuple[object, ...]:
    found: list[object] = []
    for source in dict.fromkeys([token.source for token in tokens]):
        _, _, starts, ends, *_ = zip(*[token for token in tokens if token.source is source], strict=True)
        start = min(starts)
        found += [source.place(start), source.text[start : max(ends)], tuple([at - start for at in starts + ends])]
    return *found, *[token.text for token in tokens]
