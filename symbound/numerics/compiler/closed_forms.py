"""Closed forms of derivatives, integrals and Gaussian means, factored as the formula was.

The search gives them multiplied out, and (x − y)² then cancels where x is close to y. A factored form is only proposed
here. If the kernel does not prove it, the search's form serves.
"""

from __future__ import annotations

from contextlib import suppress

from symbound.checking import decision
from symbound.errors import InputError
from symbound.kernel import domain
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.numerics.compiler.derivatives import NoRule, derivative
from symbound.numerics.compiler.rewriting import EFFORT, Rewriter, whole_number
from symbound.printing import term_text

CALCULUS = {"diff": "derivative", "integral": "integral", "volume": "integral", "expect": "expectation"}
CALCULUS |= {
    name: name.partition("_")[0] for name in ("series", "supremum", "infimum", "limit", "limit_above", "limit_below")
}
POLYNOMIAL = ("add", "neg", "mul", "transpose", "trace", "norm", "abs", "sum")


def has_calculus(*terms: Term) -> bool:
    return any(t.kind(part) in CALCULUS for part in t.subterms(*terms))


class ClosedForms:
    def __init__(self, rewriter: Rewriter) -> None:
        self._rewriter = rewriter
        self._done: dict[Term, Term] = {}
        self.needs: dict[Fact, None] = {}  # for what was written to exist: 1/w has values where log w has none

    def of(self, term: Term) -> Term:
        """The term with a closed form for each derivative, integral and expectation."""
        if not has_calculus(term):
            return term
        if term not in self._done:
            is_calculus = t.kind(term) in CALCULUS
            self._done[term] = self._proved(term) if is_calculus else t.with_args(term, *map(self.of, term.args))
        return self._done[term]

    def _proved(self, term: Term) -> Term:
        closed = None
        with suppress(NoRule):
            closed = self._factored(term)
        if closed is None or not self._rewriter.proves(Fact("=", term, closed), effort=1.0):
            closed = decision.closed_form(term, self._rewriter.premises)
            if closed is None or has_calculus(closed):
                hint = "; it may need a hypothesis, such as that a letter is positive" * (term.op != "diff")
                raise InputError(f"no closed form is proved for the {CALCULUS[t.kind(term)]} {term_text(term)}{hint}")
            self._rewriter.proves(Fact("=", term, closed), effort=1.0)  # for the record: `closed_form` has proved it
        kept = {*domain.conditions(closed), *[premise.fact for premise in self._rewriter.premises]}
        for need in domain.necessary(Fact("=", term, term)):
            # One that always holds is not evaluated: 1 + eᵃ > 0 would overflow.
            if need.relation != "exists" and need not in kept and not self._rewriter.proves(need, effort=EFFORT / 5):
                self.needs[need] = None
        return closed

    def _factored(self, term: Term) -> Term:
        if not has_calculus(term):
            return term
        term = t.with_args(term, *map(self._factored, term.args))
        if term.op == "diff":
            body, variable, point = term.args
            return t.substitute(derivative(body, variable), {variable: point})
        if t.kind(term) not in CALCULUS:
            return term
        if term.op == "binding":
            raise NoRule
        centred = _Centred(term)
        closed = decision.closed_form(centred.term, self._rewriter.premises)
        if closed is None or has_calculus(closed):
            raise NoRule
        return centred.restored(closed)


class _Centred:
    """A mean or an integral about its centre, with a new letter for the value there of each sum in it.

    𝔼(x − y)² becomes 𝔼(v + z)² for v = μ − y and a z of mean 0. The search cannot multiply out a letter.
    """

    def __init__(self, term: Term) -> None:
        self._meanings: dict[str, tuple[tuple[Term, ...], Term]] = {}
        self._done: dict[Term, Term] = {}
        if term.op == "volume" or any(limit in domain.INFINITE for limit in term.args[2:]):
            self.term = term
            return
        self._offset, zero = t.symbol("@offset", term.args[1].shape), t.zero(term.args[1].shape)
        body, self._variable, centre, other = term.args
        self._moved = self._offset if centre is zero else t.add(centre, self._offset)
        self._centre = centre
        if term.op == "integral" and centre is not zero:
            width = t.sub(other, centre)
            other = self._letter(width) if width.free else width
        self.term = t.with_args(term, self._hidden(body), self._offset, zero, other)

    def _letter(self, meaning: Term) -> Term:
        indices = tuple(sorted((part for part in meaning.free if part.op == "index"), key=lambda index: index.data))
        name = f"@value{len(self._meanings)}"
        self._meanings[name] = indices, meaning
        return t.item(name, indices, meaning.shape) if indices else t.symbol(name, meaning.shape)

    def _hidden(self, term: Term) -> Term:
        if term not in self._done:
            self._done[term] = self._hide(term)
        return self._done[term]

    def _hide(self, term: Term) -> Term:
        """Not under a logarithm or in an exponent, say, where the hypotheses on the old letters may be needed."""
        if term.op == "div" or (term.op == "pow" and (whole_number(term.args[1]) or 0) > 0):
            return t.with_args(term, self._hidden(term.args[0]), self._shifted(term.args[1]))
        if term.op not in POLYNOMIAL:
            return self._shifted(term)
        if term.op == "sum":
            return t.with_args(term, self._hidden(term.args[0]), *term.args[1:])
        inner = t.with_args(term, *map(self._hidden, term.args))
        if term.op != "add":
            return inner
        value = self._letter(t.substitute(term, {self._variable: self._centre}))
        return t.add(value, t.sub(inner, t.substitute(inner, {self._offset: t.zero(self._offset.shape)})))

    def _shifted(self, term: Term) -> Term:
        return t.substitute(term, {self._variable: self._moved})

    def restored(self, term: Term) -> Term:
        if term.op in ("symbol", "item") and term.data in self._meanings:
            indices, meaning = self._meanings[term.data]
            return t.substitute(meaning, dict(zip(indices, term.args, strict=True)))
        return t.with_args(term, *map(self.restored, term.args)) if term.args else term
