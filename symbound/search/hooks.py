"""The places at which a theory takes part in the search."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from symbound.kernel import terms as t
from symbound.kernel.algebra import Poly, merged, minus
from symbound.kernel.terms import Fact, Term

from .forms import raised
from .workspace import Node, Workspace

Hook = Callable[[Workspace, Term], Node | None]


class Hooks(NamedTuple):
    """For one kind of atom, which each hook is given as a term. A binder is in its canonical form."""

    step: Hook | None = None  # atom = something nearer to canonical; an operator's operands are reduced already
    equations: Callable[[Workspace, Term], Iterable[Node | None]] | None = None  # or signs; asked once of an atom
    sign: Hook | None = None  # atom > 0, or else atom ≥ 0
    nonzero: Hook | None = None  # atom ≠ 0
    bounds: Callable[[Workspace, Term, Poly], Iterable[Node | None]] | None = None  # for a sum whose sign is wanted
    existence: Hook | None = None  # a law that evaluates the atom, or a proof that it exists
    goal: Callable[[Workspace, Term, Fact], Node | None] | None = None  # a last resort for a goal that holds the atom


def arguments_of(ws: Workspace, *names: str) -> list[Poly]:
    """The first operands with which these operators have come up so far."""
    found = (k for k, entry in enumerate(ws.atoms) if entry.op == "operator" and entry.data in names)
    return [ws.argument(atom)[0] for atom in found]


def solved_for(ws: Workspace, term: Term, equation: Node) -> Node | None:
    """term = ..., from an equation that is linear in that scalar atom."""
    [(own, _)] = ws.normal(term)
    holding = {key: value for key, value in equation.poly.items() if own[0] in key[0]}
    coefficient: Poly = {(merged(scalars, raised(own, -1)), word): value for (scalars, word), value in holding.items()}
    if not holding or not ws.nonzero(coefficient):
        return None
    divisor = ws.term(coefficient)
    value = t.div(ws.term(minus(holding, equation.poly)), divisor)
    return ws.equation(term, value, term.shape, [lambda holes: t.div(holes(equation), divisor)])


def by_symmetry(ws: Workspace, term: Term) -> Node | None:
    """f(−a) = ±f(a), by the rule `f_neg`, where the operand leads with a minus."""
    poly = ws.normal(term.args[0])
    return ws.derive(f"{term.data}_neg", [ws.term(minus({}, poly))]) if poly and poly[max(poly)] < 0 else None
