"""The mean of a function of one variable whose law has a name."""

from collections.abc import Iterator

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
