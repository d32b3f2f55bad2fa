"""The reader's front door."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import wraps
from itertools import combinations
from typing import ParamSpec, TypeVar

from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.latex import definitions, randomness
from symbound.latex.builder import Builder
from symbound.latex.context import Context
from symbound.latex.draft import known
from symbound.latex.forks import Choices, Fork
from symbound.latex.hypotheses import Hypotheses
from symbound.latex.inference import infer
from symbound.latex.reading import IllShaped, Reading, finish
from symbound.latex.resolver import Resolver
from symbound.latex.senses import Senses
from symbound.latex.syntax import parse
from symbound.latex.usage import IDENTITIES, Head, Usage, head_of, usage_of
from symbound.verdict import Premise

_P = ParamSpec("_P")
_R = TypeVar("_R")


def _bounded(method: Callable[_P, _R]) -> Callable[_P, _R]:
    """The limits on nesting keep the stack short, unless the caller's own is nearly full."""

    @wraps(method)
    def guarded(*args: _P.args, **kwargs: _P.kwargs) -> _R:
        try:
            return method(*args, **kwargs)
        except RecursionError:
            raise Unread("the formula is nested too deeply") from None

    return guarded


class Scope:
    """What is declared and defined so far. Text that cannot be read raises `Unread` and changes nothing."""

    def __init__(self) -> None:
        self._context = Context()

    def copy(self) -> Scope:
        scope = Scope()
        scope._context = self._context.copy()
        return scope

    def give(self, text: str) -> list[Premise]:
        return self.give_all([text])

    @_bounded
    def give_all(self, texts: Sequence[str], ahead: Sequence[str] = ()) -> list[Premise]:
        """Read hypotheses. The formulas `ahead` settle what they leave open, such as the size of A in A ≻ 0."""
        context = self._context.copy()
        premises = Hypotheses(context, texts, ahead).read()
        self._context = context
        return premises

    @_bounded
    def read(self, text: str) -> Reading:
        """The links of a chain of relations, which must have one plain sense."""
        return self._read(text, Choices())

    @_bounded
    def senses(self, text: str) -> Senses:
        """The same for a claim, which may have several."""
        choices = Choices(())
        first = self._read(text, choices)
        forks, readings = [fork for fork, leans in choices.met.items() if not leans], {}
        for turned in (turned for count in range(len(forks) + 1) for turned in combinations(forks, count)):
            words = " and ".join(fork.second if fork in turned else fork.first for fork in forks)
            readings[words] = self._read(text, Choices(turned)) if turned else first
        unlikely = self._turned(text, [fork for fork in choices.met if fork not in forks])
        return Senses(readings, "; ".join(fork.remedy for fork in forks), unlikely)

    def _turned(self, text: str, forks: Sequence[Fork]) -> Iterator[tuple[Fork, Reading]]:
        for fork in forks:
            with suppress(Unread, RecursionError):
                yield fork, self._read(text, Choices([fork]))

    def _read(self, text: str, choices: Choices) -> Reading:
        resolver = Resolver(self._context, usage_of(text))
        resolver.choices = choices
        relations = definitions.links(resolver, parse(text))
        builder = Builder(self._context, infer(*relations))
        return finish(builder, [builder.fact(relation) for relation in relations], resolver.doubts)

    @_bounded
    def term(self, text: str) -> Term:
        """An expression with no relation in it."""
        draft = Resolver(self._context, usage_of(text)).expression(parse(text))
        builder = Builder(self._context, infer(draft))
        term = builder.term(draft)
        return finish(builder, [Fact("=", term, term)], {}).facts[0].left

    @_bounded
    def define(self, left: str, right: str) -> Premise:
        """Give a name, or a function `h(x)`, a meaning in place of any that it had."""
        usage, context = Usage(), self._context
        usage.add(usage_of(right))
        usage.subscripted |= usage_of(left).subscripted
        head = self.head(left)
        name = head.name if head else ""
        before = context.extract(name)
        try:
            draft = definitions.enter(Resolver(context, usage), parse(left), parse(right))
            randomness.note(context, [draft])
            builder = Builder(context, infer(draft))
            term = builder.term(draft)
            if term.shape == t.MISFIT or builder.mismatch:
                raise IllShaped(f"the shapes in the definition of {name} do not fit", Fact("=", term, term.args[0]))
            if name in IDENTITIES and term.shape != t.SCALAR:
                raise Unread(f"{name} is the identity, and only a scalar can take its name")
            fact = finish(builder, [definitions.premise(term, parse(left))], {}).facts[0]
        except (Unread, RecursionError):
            definitions.forget(context, name)
            context.restore(before)
            raise
        for size in sorted(usage.sizes - usage.indices):
            context.values.setdefault(size, known(t.dimension(size)))
        definitions.settle(builder, draft)
        return Premise(fact, name, "definition")

    def forget(self, name: str) -> None:
        definitions.keep_for_functions(self._context, name)
        definitions.forget(self._context, name)

    def declare(self, *terms: Term) -> None:
        """Count the symbols, sizes and families of finished terms as declared."""
        context = self._context
        free = frozenset[Term]().union(*(term.free for term in terms))
        for part in t.subterms(*terms):
            sizes = [size for size in part.shape if isinstance(size, str)]
            context.matrix_sizes.update(dict.fromkeys(sizes))
            context.values.update({size: known(t.dimension(size)) for size in sizes})
            if part.op == "item":
                context.families[part.data, len(part.args)] = part.shape
            elif part.op == "apply" and part.args:
                context.signatures[part.data] = part.shape
            elif part.op == "named" and len(part.args) == 1:
                context.values[part.data] = known(part)
                context.defined.add(part.data)
            elif part.op in ("symbol", "dimension") and (part in free or part.data not in context.values):
                context.values[part.data] = known(part)

    def adopt(self, facts: Iterable[Fact]) -> None:
        """Note equations that are assumed, so that y counts as random once y = Xβ + ε is."""
        for fact in facts:
            self._context.tie(fact)

    def is_declared(self, name: str) -> bool:
        return self._context.knows(name) and name not in self._context.defined

    def is_defined(self, name: str) -> bool:
        return name in self._context.defined

    def head(self, text: str) -> Head | None:
        """What the text would define if it stood on the left of `:=`."""
        try:
            return head_of(parse(text))
        except (Unread, RecursionError):
            return None

    def mentions(self, text: str) -> tuple[str, ...]:
        """The names in a text, or none if it cannot be parsed."""
        try:
            return tuple(usage_of(text).mentioned)
        except (Unread, RecursionError):
            return ()
