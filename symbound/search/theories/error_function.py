"""erf is odd, rises, and lies between −1 and 1."""

from collections.abc import Iterator
from itertools import permutations

from symbound.kernel import terms as t
from symbound.kernel.algebra import Poly
from symbound.kernel.terms import Term
from symbound.search.forms import MAX_ALIKE
from symbound.search.hooks import Hooks, arguments_of, by_symmetry
from symbound.search.workspace import Node, Workspace


def _step(ws: Workspace, term: Term) -> Node | None:
    return ws.derive("erf_zero", []) if term.args[0] is t.ZERO else by_symmetry(ws, term)


def _bounds(ws: Workspace, term: Term, _: Poly) -> Iterator[Node | None]:
    others = [t.ZERO, *map(ws.term, arguments_of(ws, "erf")[:MAX_ALIKE])]
    for a in (term.args[0], t.neg(term.args[0])):
        yield from (ws.derive("erf_lt_one", [a]), ws.apply("erf_tail", a))
        for pair in (pair for b in others if b is not a for pair in permutations((a, b))):
            yield ws.apply("erf_lt_erf", *pair) or ws.apply("erf_le_erf", *pair)


HOOKS = {"erf": Hooks(step=_step, bounds=_bounds)}
