"""What is declared and defined at one point, and the reading of formulas there."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from itertools import combinations
from typing import ParamSpec, TypeVar

from symbound.dependence.graph import Dependence
from symbound.elaborate import definitions
from symbound.elaborate.builder import Builder
from symbound.elaborate.context import Context, Sequences
from symbound.elaborate.draft import Draft, known
from symbound.elaborate.hypotheses import functions, randomness
from symbound.elaborate.hypotheses.together import Hypotheses
from symbound.elaborate.notation.table import resolver_for
from symbound.elaborate.reading import IllShaped, Reading, Senses, finish
from symbound.elaborate.senses import Choices, Fork
from symbound.elaborate.shapes.inference import Shapes, infer, infer_together
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.sizes import names
from symbound.kernel.terms import Fact, Shape, Term
from symbound.syntax.alphabet import subscript_letters
from symbound.syntax.formulas import Formula
from symbound.syntax.usage import IDENTITIES, Usage
from symbound.syntax.vocabulary import SCALAR_ORDERS
from symbound.verdict import Premise

_P = ParamSpec("_P")
_R = TypeVar("_R")
_Drafts = tuple[list[Draft], dict[str, str]]  # the links of a formula, and the doubts on them
_MAX_LINKS = 30  # of a chain that are tried one by one, where its shapes do not fit as a whole


def _bounded(method: Callable[_P, _R]) -> Callable[_P, _R]:
    """The limits on nesting keep the stack short, unless the caller's own is nearly full."""

    @wraps(method)
    def guarded(*args: _P.args, **kwargs: _P.kwargs) -> _R:
        try:
            return method(*args, **kwargs)
        except RecursionError:
            raise Unread("the formula is nested too deeply") from None

    return guarded


@dataclass(frozen=True)
class Scope:
    """It never changes: what adds to it gives a new one. A formula that cannot be read raises `Unread`."""

    _context: Context = field(default_factory=Context)

    @classmethod
    def with_sequences(cls, sequences: Sequences) -> Scope:
        return cls(Context(sequences=sequences))

    @property
    def dependence(self) -> Dependence:
        return self._context.dependence

    def is_declared(self, name: str) -> bool:
        return self._context.knows(name) and name not in self._context.defined

    def is_defined(self, name: str) -> bool:
        return name in self._context.defined

    def value(self, name: str) -> Term | None:
        """The symbol, size or finished definition of this name."""
        return self._context.term(name)

    def parameters(self, function: str) -> tuple[str, ...]:
        return found.parameters if (found := self._context.functions.get(function)) else ()

    @_bounded
    def read(self, formula: Formula) -> Reading:
        """The links of a chain of relations, which must have one plain sense."""
        return self._read(formula, Choices(), {})

    @_bounded
    def senses(self, formula: Formula, shapes: Mapping[str, Shape] | None = None) -> Senses:
        """The same for a claim, which may have several. `shapes` are those of the chain that it is a link of."""
        choices, shapes = Choices(()), shapes or {}
        first = self._read(formula, choices, shapes)
        forks, readings = [fork for fork, leans in choices.met.items() if not leans], {}
        for turned in (turned for count in range(len(forks) + 1) for turned in combinations(forks, count)):
            words = " and ".join(fork.second if fork in turned else fork.first for fork in forks)
            readings[words] = self._read(formula, Choices(turned), shapes) if turned else first
        unlikely = self._turned(formula, [fork for fork in choices.met if fork not in forks], shapes)
        return Senses(readings, "; ".join(fork.remedy for fork in forks), unlikely)

    def _turned(
        self, formula: Formula, forks: list[Fork], shapes: Mapping[str, Shape]
    ) -> Iterator[tuple[Fork, Reading]]:
        for fork in forks:
            with suppress(Unread, RecursionError):
                yield fork, self._read(formula, Choices([fork]), shapes)

    def _links(self, formula: Formula, choices: Choices) -> tuple[list[Draft], dict[str, str]]:
        formula, variables = functions.opened_claim(self._context, formula)
        resolver = resolver_for(self._context, formula.usage)
        resolver.choices = choices
        with resolver.binding(variables):
            return definitions.links(resolver, formula.tree), resolver.doubts

    def _read(self, formula: Formula, choices: Choices, shapes: Mapping[str, Shape]) -> Reading:
        relations, doubts = self._links(formula, choices)

        def reading(builder: Builder) -> Reading:
            return finish(builder, [functions.closed_claim(builder.fact(relation)) for relation in relations], doubts)

        alone = reading(Builder(self._context, infer(*relations)))
        others = tuple(key for key, shape in alone.shapes.items() if _kind(shapes.get(key, shape)) != _kind(shape))
        with suppress(Unread):
            if others and (in_chain := infer(*relations, fixed=shapes)).fits:
                return reading(Builder(self._context, in_chain))
        return replace(alone, reshaped=others)

    def shapes_along(self, links: Sequence[Formula]) -> dict[str, Shape]:
        """One shape for each undeclared letter of a chain, which fits as many of its links as it can, from the top."""
        drafts: list[list[Draft]] = []
        for link in links:
            with suppress(Unread, RecursionError):
                drafts.append(self._links(link, Choices(()))[0])
        if (shapes := self._fitting([root for link in drafts for root in link])) is not None:
            return shapes
        roots, shapes = list[Draft](), {}
        for more in drafts[:_MAX_LINKS]:
            if (found := self._fitting(roots + more)) is not None:
                roots, shapes = roots + more, found
        return shapes

    @_bounded
    def together(
        self, formulas: Sequence[Formula], senses: Usage, fixed: Mapping[str, Shape] | None = None
    ) -> list[Reading | None]:
        """With one shape for each letter. None for one that cannot be read, or does not fit with those before it.

        `senses` says which names are factors before a bracket, which are functions, and which are indices or sizes.
        """
        drafts = {k: links for k, one in enumerate(formulas) if (links := self._beside_others(one, senses, not k))}
        if 0 not in drafts:
            return [None] * len(formulas)
        kept, shapes = list(drafts), _inferred((root for roots, _ in drafts.values() for root in roots), fixed)
        if shapes is None:
            kept = []
            for k in drafts:
                if (kept or not k) and (found := _inferred((x for j in (*kept, k) for x in drafts[j][0]), fixed)):
                    kept, shapes = [*kept, k], found
        for roots in (drafts[k][0] for k in kept[1:]):
            if shapes and roots[0].data in SCALAR_ORDERS:
                shapes.share_size(roots, drafts[0][0])
        readings: dict[int, Reading] = {}
        builder = shapes and Builder(self._context, shapes)
        for k in kept if shapes else ():
            with suppress(Unread):
                assert builder
                readings[k] = finish(
                    builder, [builder.fact(root) for root in drafts[k][0]], drafts[k][1], senses.steady
                )
        return [readings.get(k) for k in range(len(formulas))]

    @cached_property
    def _drafts(self) -> dict[tuple[Formula, int, bool], tuple[Usage, _Drafts | None]]:
        """A step is read with one choice of results after another. Holding the senses keeps their id in use."""
        return {}

    def _beside_others(self, formula: Formula, senses: Usage, is_first: bool) -> _Drafts | None:
        if (key := (formula, id(senses), is_first)) not in self._drafts:
            self._drafts[key] = senses, None
            own = formula.usage
            # The t of ηₜ = Σ_{s ≤ t} aₛ is the index of a step that sums the ηₜ.
            head = formula.sides[0].head if formula.sides and not is_first else None
            times = senses.indices.intersection(subscript_letters(head.name) if head else ())
            usage = replace(
                own,
                factors=senses.factors,
                functions=senses.functions,
                weighed=senses.weighed,
                short_products=senses.short_products,
                parametrised=senses.parametrised,
                variables=senses.variables,
                iterates=senses.iterates,
                indices=own.indices | (senses.indices - own.sizes) | times,
                sizes=(own.sizes | (senses.sizes - own.indices)) - times,
                bare=own.bare
                | {
                    name
                    for name in senses.bare
                    if f"|{name}|" in own.mentioned or (name, "i") in own.subscripted & senses.subscripted
                },
                subscripted=own.subscripted | senses.subscripted,
                counted=own.counted | senses.counted,
            )
            with suppress(Unread):
                resolver = resolver_for(self._context, usage)
                resolver.choices = Choices(None if is_first else ())
                # That such a definition has made t a size does not hold for a step that sums over it.
                counted = (x for x in usage.indices - own.indices if self._context.term(x) is t.dimension(x))
                with resolver.binding({letter: known(t.index(letter)) for letter in counted if not is_first}):
                    self._drafts[key] = senses, (definitions.links(resolver, formula.tree), resolver.doubts)
        return self._drafts[key][1]

    def without(self, names: Iterable[str]) -> Scope:
        """With these names undefined again."""
        context = self._context.copy()
        context.defined.difference_update(names := list(names))
        for name in names:
            definitions.forget(context, name)
        return Scope(context)

    def _fitting(self, roots: list[Draft]) -> dict[str, Shape] | None:
        with suppress(Unread, RecursionError):
            if (shapes := infer(*roots)).fits:
                return Builder(self._context, shapes).letter_shapes()
        return None

    @_bounded
    def expression(self, formula: Formula) -> Reading:
        """A formula with no relation in it, as the fact that it equals itself."""
        resolver = resolver_for(self._context, formula.usage)
        draft = resolver.expression(formula.tree)
        builder = Builder(self._context, infer(draft))
        term = builder.term(draft)
        return finish(builder, [Fact("=", term, term)], resolver.doubts)

    def term(self, formula: Formula) -> Term:
        return self.expression(formula).facts[0].left

    @_bounded
    def given(self, hypotheses: Sequence[Formula], ahead: Sequence[Formula] = ()) -> tuple[Scope, list[Premise]]:
        """The formulas `ahead` settle what the hypotheses leave open, such as the size of A in A ≻ 0."""
        context = self._context.copy()
        premises = Hypotheses(context, hypotheses, ahead).read()
        return Scope(context), premises

    @_bounded
    def defining(self, left: Formula, right: Formula) -> tuple[Scope, Premise]:
        """With a name, or a function `h(x)`, given a meaning in place of any that it had."""
        usage, context = Usage(), self._context.copy()
        usage.add(right.usage)
        usage.subscripted |= left.usage.subscripted
        draft = definitions.enter(resolver_for(context, usage), left.tree, right.tree)
        randomness.note(context, [draft])
        builder = Builder(context, infer(draft))
        term, name = builder.term(draft), draft.data
        if term.shape == t.MISFIT or builder.mismatch:
            raise IllShaped(f"the shapes in the definition of {name} do not fit", Fact("=", term, term.args[0]))
        if name in IDENTITIES and term.shape != t.SCALAR:
            raise Unread(f"{name} is the identity, and only a scalar can take its name")
        fact = finish(builder, [definitions.premise(term, left.tree)], {}).facts[0]
        for size in sorted(usage.sizes - usage.indices):
            context.values.setdefault(size, known(t.dimension(size)))
        definitions.settle(builder, draft)
        context.dependence = context.dependence.assuming(fact)
        return Scope(context), Premise(fact, name, "definition")

    def forgetting(self, name: str) -> Scope:
        context = self._context.copy()
        definitions.keep_for_functions(context, name)
        definitions.forget(context, name)
        return Scope(context)

    def loosening(self, name: str, shape: Shape) -> Scope:
        """With nothing left of a name but a guess at its shape."""
        context = self.forgetting(name)._context
        context.values[name] = known(t.symbol(name, shape))
        context.guessed.add(name)
        return Scope(context)

    def declaring(self, *terms: Term, facts: Iterable[Fact] = ()) -> Scope:
        """With the symbols, sizes and families of finished terms declared, and the ties of finished facts noted."""
        context = self._context.copy()
        for fact in facts:
            terms += fact[1:]
            context.dependence = context.dependence.assuming(fact)
        free = frozenset[Term]().union(*(term.free for term in terms))
        for part in t.subterms(*terms):
            sizes = names(*part.shape)
            context.matrix_sizes.update(dict.fromkeys(sizes))
            context.values.update({size: known(t.dimension(size)) for size in sizes})
            context.counts.update(sizes, [part.data] if part.op == "dimension" else [])
            if part.op == "item":
                context.families[part.data, len(part.args)] = part.shape
            elif part.op == "apply" and part.args:
                context.signatures[part.data] = part.shape
            elif part.op == "named" and len(part.args) == 1:
                context.values[part.data] = known(part)
                context.defined.add(part.data)
            elif part.op in ("symbol", "dimension") and (part in free or part.data not in context.values):
                context.values[part.data] = known(part)
        return Scope(context)


def _inferred(roots: Iterable[Draft], fixed: Mapping[str, Shape] | None = None) -> Shapes | None:
    with suppress(Unread):
        return shapes if (shapes := infer_together(*roots, fixed=fixed)).fits else None
    return None


def _kind(shape: Shape) -> tuple[bool, bool, bool]:
    return shape[0] == 1, shape[1] == 1, shape[0] == shape[1]
