"""The search's rewriting, used to guess what a term comes to."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from symbound.checking.decision import BUDGET, SEARCH_FAULTS
from symbound.kernel import terms as t
from symbound.kernel.algebra import Exhausted, Poly
from symbound.kernel.domain import assumable, conditions
from symbound.kernel.replay import symmetric_symbol
from symbound.kernel.terms import SCALAR, Fact, Shape, Term
from symbound.search.factoring import factor
from symbound.search.prover import ROUNDS, Prover
from symbound.search.workspace import Node

FAULTS = (Exhausted, RecursionError, *SEARCH_FAULTS)


class Reducer(Prover):
    """A prover that takes every term to be defined, and notes the signs that it asked for in vain."""

    def __init__(self, hypotheses: Sequence[Fact], about: Term) -> None:
        self.wanted: dict[Fact, None] = {}
        self._depth = 0
        symmetries = [fact for fact in assumable(Fact("=", about, about)) if symmetric_symbol(fact)]
        super().__init__([*hypotheses, *symmetries], [about], BUDGET)
        self.use_equations()

    def reduced_forms(self, term: Term) -> Iterator[Term]:
        """The term with only its derivatives taken, and rewritten as far as the search goes."""
        with suppress(*FAULTS):
            poly = self.defined(term)
            yield self.term(self.rewriter.worked_out(poly, term.shape).poly, term.shape)
            yield self.term(self.simplest(poly, term.shape), term.shape)

    def completed_form(self, term: Term) -> Iterator[Term]:
        """With the costly rewrites too, such as Woodbury's identity and QQᵀ = I from QᵀQ = I."""
        with suppress(*FAULTS):
            poly = self.reduce(self.defined(term), term.shape).poly
            if self.has_equations:
                self.thorough, self.version = True, self.version + 1
                for longest in ROUNDS[:2]:
                    self.completion.round(self.reduce(poly, term.shape).poly, term.shape, longest)
                yield self.term(self.reduce(poly, term.shape).poly, term.shape)

    def defined(self, term: Term) -> Poly:
        self.budget = BUDGET // 2
        for condition in conditions(term):
            wanted = dict(self.wanted)
            if node := self.literally(condition) or self.establish(condition):
                self.remember(node)
            else:
                self.assume(condition)
            self.wanted = self.wanted if condition.relation == "exists" else wanted
        return self.normal(term)

    def lacking(self) -> Iterator[Fact]:
        """The signs that were wanted. Of a product that should not be zero, the factors that may be."""
        for fact in list(self.wanted):
            with suppress(*FAULTS):
                self.budget = BUDGET // 10
                if fact.relation != "!=":
                    yield fact
                else:
                    bases = [base for base, k in factor(self, self.normal(fact.left)).factors if k > 0]
                    yield from (t.sign("!=", self.term(base)) for base in bases if not self.nonzero(base))

    def nonneg(self, poly: Poly, shape: Shape = SCALAR, strict: bool = False) -> Node | None:
        ask = super().nonneg
        return self._noted(lambda: ask(poly, shape, strict), ">" if strict else "", poly, shape)

    def nonzero(self, poly: Poly) -> Node | None:
        ask = super().nonzero
        return self._noted(lambda: ask(poly), "!=", poly, SCALAR)

    def _noted(self, ask: Callable[[], Node | None], relation: str, poly: Poly, shape: Shape) -> Node | None:
        self._depth += 1
        try:
            node = ask()
        finally:
            self._depth -= 1
        if relation and not node and not self._depth:
            self.wanted[t.sign(relation, self.term(poly, shape))] = None
        return node


def without_equations(hypotheses: Sequence[Fact]) -> list[Fact]:
    return [fact for fact in hypotheses if fact.relation != "=" or symmetric_symbol(fact)]
