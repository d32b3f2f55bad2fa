"""What each theory adds to the search, by the kind of atom: the name of an operator, or one of the core's."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from symbound.kernel import terms as t
from symbound.kernel.calculus import Rejected
from symbound.kernel.derivative import NoDerivative
from symbound.kernel.terms import Term
from symbound.search.hooks import Hooks
from symbound.search.workspace import Node, Workspace

NAMES = (
    "absolute_values",
    "blocks",
    "eigenvalues",
    "entries",
    "error_function",
    "functions",
    "extrema",
    "events",
    "gamma",
    "induced_norms",
    "integrals",
    "intervals",
    "kronecker",
    "limits",
    "matrix_powers",
    "probability",
    "products",
    "trigonometry",
    "weights",
    "series",
    "sums",
)
_HOOKS: dict[str, list[Hooks]] = {}
for _name in NAMES:
    for _kind, _hooks in import_module(f"{__name__}.{_name}").HOOKS.items():
        _HOOKS.setdefault(_kind, []).append(_hooks)


def nodes(hook: str, ws: Workspace, term: Term, *more: Any) -> Iterator[Node]:
    """All that the theories find. A hook may try a law that does not fit, and then finds nothing more."""
    for function in filter(None, (getattr(hooks, hook) for hooks in _HOOKS.get(t.kind(term), ()))):
        try:
            found = function(ws, term, *more)
            yield from filter(None, found if hook in ("equations", "bounds", "hints", "consequences") else [found])
        except (NoDerivative, Rejected):
            continue


def first(hook: str, ws: Workspace, term: Term, *more: Any) -> Node | None:
    return next(nodes(hook, ws, term, *more), None)


def has_hook(hook: str, ws: Workspace, atom: int) -> bool:
    entry = ws.atoms[atom]
    kind = t.kind(entry.data) if entry.op == "term" else entry.data if entry.op == "operator" else entry.op
    return any(getattr(hooks, hook) for hooks in _HOOKS.get(kind, ()))


def of_atom(hook: str, ws: Workspace, atom: int, *more: Any) -> Iterator[Node]:
    """Like `nodes`, without the cost of a term for an atom that no theory knows."""
    if has_hook(hook, ws, atom):
        yield from nodes(hook, ws, ws.atom_term(atom), *more)


BY_ENTRIES = (
    "entry",
    "stack",
    "beside",
    *(kind for kind, all_hooks in _HOOKS.items() if any(h.vanishes for h in all_hooks)),
)
