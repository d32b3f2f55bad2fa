"""The places at which a theory takes part in the search."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from symbound.kernel.algebra import Poly
from symbound.kernel.terms import Fact, Term

from .workspace import Node, Workspace

Hook = Callable[[Workspace, Term], Node | None]


class Hooks(NamedTuple):
    """For one kind of atom, which each hook is given as a term. A binder is in its canonical form."""

    step: Hook | None = None  # atom = something nearer to canonical; an operator's operands are reduced already
    equations: Callable[[Workspace, Term], Iterable[Node | None]] | None = None  # on a canonical atom; asked for once
    sign: Hook | None = None  # atom > 0, or else atom ≥ 0
    nonzero: Hook | None = None  # atom ≠ 0
    bounds: Callable[[Workspace, Term, Poly], Iterable[Node | None]] | None = None  # for a sum whose sign is wanted
    existence: Hook | None = None  # a law that evaluates the atom, or a proof that it exists
    goal: Callable[[Workspace, Term, Fact], Node | None] | None = None  # a last resort for a goal that holds the atom
