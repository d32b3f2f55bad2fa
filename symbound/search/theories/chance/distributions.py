"""The mean of a function of one variable whose law has a name, or that takes two values."""

from collections.abc import Iterator
from fractions import Fraction

from symbound.kernel import terms as t
from symbound.kernel.algebra import constant
from symbound.kernel.terms import Term
from symbound.kernel.theories.distributions import DISTRIBUTIONS
from symbound.kernel.theories.probability import sources
from symbound.search.workspace import Workspace

Attempt = tuple[str, tuple[Term, ...]]  # a law of the kernel, and its terms


def laws_of(ws: Workspace, term: Term) -> Iterator[Term]:
    """The statements on a variable of this mean."""
    for relation, statement in list(ws.granted) if len(term.args) == 1 else ():
        if relation == "exists" and t.kind(statement) in DISTRIBUTIONS and statement.args[0] in sources(term.args[0]):
            yield statement


def tail(ws: Workspace, term: Term, statement: Term) -> Attempt | None:
    """Pr(X ≤ k) and Pr(X ≥ k) as sums. Where nothing asks for a sum, Markov's inequality needs them as they are."""
    body, x = term.args[0], statement.args[0]
    if t.kind(body) != "step" or t.kind(statement) not in ("binomial_law", "poisson_law"):
        return None
    u = body.args[0]
    for law, count in (("mass_at_most", t.add(u, x)), ("mass_at_least", t.sub(x, u))):
        poly = ws.normal(count)
        is_wanted = constant(poly) is not None or ws.stated_parts("sum", "factorial", "binomial", among=ws.written)
        if is_wanted and t.is_integer(count := ws.term(poly)):
            return law, (term, statement, count)
    return None


def two_values(ws: Workspace, term: Term) -> Iterator[Attempt]:
    """For a hypothesis x² = 1, or x² = cx, and a body that is no polynomial in x."""
    equations = [node.poly for node in ws.given_equations if node.shape == t.SCALAR and len(node.poly) == 2]
    for poly in equations if equations and _is_transcendental(term) else ():
        (low, first), (high, second) = sorted(poly.items(), key=lambda item: sum(k for _, k in item[0][0]))
        if len(high[0]) != 1 or high[0][0][1] != 2 or (x := ws.atom_term(high[0][0][0])) not in sources(term.args[0]):
            continue
        if low[0] == ((high[0][0][0], 1),):
            yield "mean_two_point", (term, x, t.ZERO, t.number(-Fraction(first) / second))
        elif not low[0] and first == -second:
            yield "mean_two_point", (term, x, t.number(-1), t.ONE)


def _is_transcendental(term: Term) -> bool:
    return any(t.kind(part) in ("exp", "log", "step", "abs", "sqrt", "apply") for part in t.subterms(term.args[0]))


def with_bars(ws: Workspace, term: Term) -> Term:
    """The normal form writes |u| as the root of a square, which hides where an integral is to be split."""
    sizes = [size for size in ws.stated_parts("abs") if size.free <= term.free and len(ws.normal(size)) == 1]
    bars = {key: (size, value) for size in sizes for key, value in ws.normal(size).items()}

    def visit(part: Term) -> Term:
        if part.op in ("sqrt", "pow") and len(own := ws.normal(part)) == 1 and (found := bars.get(min(own))):
            return t.mul(t.number(Fraction(own[min(own)]) / found[1]), found[0])
        return t.with_args(part, *map(visit, part.args)) if part.args and part.op not in t.BINDERS else part

    return visit(term) if bars else term
