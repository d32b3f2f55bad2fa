"""What the rules read of a document while they judge one step, noted so that it can be read again after an edit.

The rules get stand-ins for the environment, the history and the background. So nothing here knows what they will ask.
"""

from collections import deque
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any

from symbound.certificates.exact_terms import ExactTable
from symbound.documents.fingerprints import Fingerprints, NoFingerprint
from symbound.elaborate.document.environment import Environment
from symbound.elaborate.document.record import Source
from symbound.elaborate.reading import Reading
from symbound.kernel.terms import Fact, Term
from symbound.outline.statements import Placed, Statement
from symbound.prose.conventions import Where
from symbound.prose.structure import Role
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.operators import Operator, Template
from symbound.verdict import Counterexample, Premise, Status, Verdict

Path = tuple[str, ...]  # attributes, from one of the roots

_CONTAINERS = (list, set, dict, deque)
_THINGS, _HOLDERS = (Placed, Formula), (tuple, list, deque, dict)
_LOOKUPS = ("__contains__", "__getitem__", "__len__", "__eq__", "get")
_WRITES = ("record",)  # the one method that changes the history
_FIELDS = frozenset(field.name for field in fields(Environment))


def _parsed(text: str, has_sides: bool) -> Formula:
    return with_sides(parse(text)) if has_sides else parse(text)


_BUILT_FROM_PARTS: dict[str, Callable[..., Any]] = {
    "parsed": _parsed,
    **{kind.__name__: lambda *parts, kind=kind: kind(parts) for kind in (list, tuple, set, frozenset, dict)},
    **{kind.__name__: kind for kind in (slice, Fact, Premise, Counterexample, Status, Verdict, Reading, Source)},
    **{kind.__name__: kind for kind in (Template, Operator, Where, Role)},
}


class Questions:
    def __init__(self, fingerprint: Fingerprints, statement: Statement, env: Environment, **roots: object) -> None:
        self._asked: list[tuple[Path, Any, object]] = []
        self.terms = ExactTable()
        self.is_whole = True  # otherwise something was read that could not be noted
        self._fingerprint, self._roots, self._env = fingerprint, roots, env
        self._things: list[object] = [env]  # an argument that is one of these is noted as its place here
        self._places = {id(env): 0}
        self._display = statement.display
        self._meet(statement)

    def stand_in(self, root: str) -> Any:
        return _StandIn(self, (root,), self._roots[root])

    def watched_environment(self) -> Environment:
        env = _Watched(**{name: getattr(self._env, name) for name in _FIELDS})
        unread = set(_FIELDS)

        def read(name: str) -> None:
            if name in unread:
                unread.remove(name)
                self._note(("env", name), None, getattr(self._env, name))

        vars(env)["_read"], self._places[id(env)] = read, 0
        return env

    def asked(self) -> list[Any]:
        """Each as a path, its arguments if it is a call, and the fingerprint of the answer."""
        return [[path, arguments, self._fingerprint(answer)] for path, arguments, answer in self._asked]

    def have_the_same_answers(self, asked: list[Any], terms: list[Term]) -> bool:
        """It raises whatever a damaged question leads to."""
        for (root, *names), arguments, expected in asked:
            if root == "env":
                (name,) = _FIELDS.intersection(names)
                answer = getattr(self._env, name)
            else:
                answer = self._roots[root]
                for name in names:
                    if not _may_ask(answer, name):
                        return False
                    answer = getattr(answer, name)
                if arguments is not None:
                    positional, named = self.restored(arguments, terms)
                    answer = answer(*positional, **named)
                self._meet(answer)
            if self._fingerprint(answer) != expected:
                return False
        return True

    def stored(self, value: Any) -> Any:
        """As JSON."""
        if isinstance(value, Status | Role):
            return [type(value).__name__, value.value]
        if value is None or type(value) in (str, int, bool, float):
            return value
        if type(value) is Template:
            return ["Template", str(value), self.stored(value.operator), value.letter]
        if id(value) in self._places:
            return ["thing", self._places[id(value)]]
        if type(value) is Placed and vars(value) == vars(self._aside(value.name, value.position, value.part)):
            return ["aside", value.name, value.position, value.part]
        if type(value) is Formula and _parsed(value.written, bool(value.sides)).lexemes == value.lexemes:
            return ["parsed", value.written, bool(value.sides)]
        if isinstance(value, Term):
            return ["term", self.terms.term(value)]
        if type(value).__name__ not in _BUILT_FROM_PARTS:
            raise NoFingerprint
        if isinstance(value, slice):
            parts = [value.start, value.stop, value.step]
        elif is_dataclass(value):
            parts = [None if callable(part := getattr(value, field.name)) else part for field in fields(value)]
        else:
            parts = list(value.items() if isinstance(value, dict) else value)
        return [type(value).__name__, *map(self.stored, parts)]

    def restored(self, data: Any, terms: list[Term]) -> Any:
        if type(data) is not list:
            return data
        kind, *parts = data
        if kind in ("thing", "term"):
            return (self._things if kind == "thing" else terms)[int(*parts)]
        build = self._aside if kind == "aside" else _BUILT_FROM_PARTS[kind]
        return build(*[self.restored(part, terms) if type(part) is list else part for part in parts])

    def _aside(self, name: str, position: int, part: int) -> Placed:
        """The place that a rule makes up for a fact which the step gives in passing."""
        return Placed(self._display, name=name, position=position, part=part)

    def _meet(self, value: object) -> None:
        if isinstance(value, _THINGS):
            if id(value) not in self._places:
                self._places[id(value)] = len(self._things)
                self._things.append(value)
                self._meet(value.formula if isinstance(value, Statement) else None)
        elif isinstance(value, _HOLDERS):
            for part in value.items() if isinstance(value, dict) else value:
                if type(part) is not bool and type(part) is not str:
                    self._meet(part)

    def _note(self, path: Path, arguments: object, answer: object) -> None:
        try:
            self._asked.append((path, self.stored(arguments), copy(answer) if type(answer) in _CONTAINERS else answer))
        except NoFingerprint:
            self.is_whole = False
        if path[0] != "env":
            self._meet(answer)

    def attribute(self, path: Path, owner: object, name: str) -> Any:
        value = getattr(owner, name)
        if not _may_ask(owner, name):
            self._note(path, None, owner)  # so the step depends on all of it
            return value
        if not callable(value) and (path == ("background",) or not _is_data(value)):
            return _StandIn(self, (*path, name), value)
        if not callable(value):
            self._note((*path, name), None, value)
            return value

        def call(*positional: object, **named: object) -> object:
            try:
                answer = value(*positional, **named)
            except Exception:
                self.is_whole = False
                raise
            self._note((*path, name), (positional, named), answer)
            return answer

        return call


def _is_data(value: object) -> bool:
    return value is None or isinstance(value, str | int | tuple | frozenset | Enum | Term) or is_dataclass(value)


def _may_ask(owner: object, name: str) -> bool:
    """A question from the cache can only look things up."""
    if isinstance(owner, _CONTAINERS):
        return name in _LOOKUPS
    is_ours = type(owner).__module__.startswith("symbound.")
    return is_ours and not name.startswith("_") and name not in _WRITES


class _Watched(Environment):
    def __getattribute__(self, name: str) -> Any:
        if name in _FIELDS and (read := object.__getattribute__(self, "__dict__").get("_read")):
            read(name)
        return object.__getattribute__(self, name)


class _StandIn:
    def __init__(self, questions: Questions, path: Path, real: object) -> None:
        self._questions, self._path, self._real = questions, path, real

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._real)

    def __getattr__(self, name: str) -> Any:
        return self._questions.attribute(self._path, self._real, name)

    def __contains__(self, item: object) -> Any:
        return self.__getattr__("__contains__")(item)

    def __getitem__(self, key: object) -> Any:
        return self.__getattr__("__getitem__")(key)

    def __eq__(self, other: object) -> Any:
        return self.__getattr__("__eq__")(other)

    def __len__(self) -> Any:
        return self.__getattr__("__len__")()

    def __iter__(self) -> Iterator[Any]:
        return self.__getattr__("__iter__")()  # type: ignore[no-any-return]
